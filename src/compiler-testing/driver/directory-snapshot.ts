import { constants, cpSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { createTemporaryDirectory } from '../../targets/supervision/temporary-directory.js';
import type { WorkspaceFile } from './resolve-command-paths.js';

const MAX_SNAPSHOT_BYTES = 2 ** 30;
const MAX_SMALL_FILE_BYTES = 2 ** 20;
const MAX_SNAPSHOT_FILES = 50_000;
/** Directories of installed packages. They are large and can be installed again, so they are linked. */
const PACKAGE_DIRECTORIES = new Set(['node_modules', 'site-packages']);

function copyEntries(source: string, destination: string): void {
  let [byteCount, fileCount] = [0, 0];
  const shouldCopy = (from: string, to: string): boolean => {
    const stats = statSync(from, { throwIfNoEntry: false });
    if (from === destination || basename(from) === '.git' || !(stats?.isFile() || stats?.isDirectory())) return false;
    if ((byteCount += stats.size) > MAX_SNAPSHOT_BYTES || ++fileCount > MAX_SNAPSHOT_FILES)
      throw new Error(`it has more than ${MAX_SNAPSHOT_FILES} files or ${MAX_SNAPSHOT_BYTES / 2 ** 30} GB`);
    if (!PACKAGE_DIRECTORIES.has(basename(from))) return true;
    symlinkSync(from, to);
    return false;
  };
  const options = { recursive: true, dereference: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
  for (const name of readdirSync(source))
    cpSync(join(source, name), join(destination, name), { ...options, filter: shouldCopy });
}

/**
 * Copies `directory` to a temporary one, which lasts until the process exits, and returns its entries as files of a
 * working directory. A small file, or an entry that contains one of `ownFiles`, is copied again for each program.
 * Any other is linked to the snapshot.
 */
export function createDirectorySnapshot(directory: string, ownFiles: readonly WorkspaceFile[]): WorkspaceFile[] {
  const snapshot = createTemporaryDirectory();
  try {
    copyEntries(resolve(directory), snapshot.path);
  } catch (error) {
    snapshot.remove();
    throw error;
  }
  return readdirSync(snapshot.path).map((name) => {
    const from = join(snapshot.path, name);
    const stats = statSync(from);
    const isSmallFile = stats.isFile() && stats.size <= MAX_SMALL_FILE_BYTES;
    return { from, to: name, linked: !isSmallFile && !ownFiles.some(({ to }) => to.split(sep)[0] === name) };
  });
}
