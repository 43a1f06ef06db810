import { randomUUID } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText } from '../source/read-source.js';
import { VibratoError } from '../source/vibrato-error.js';
import type { OutputKind } from './output-kinds.js';
import { createWriteError } from './write-error.js';

/** Number of bytes of an existing file that are read to recognize its kind. */
const MAX_PREFIX_BYTES = 4 * 2 ** 20;

/** `path` is `undefined` if its option was not given. */
export type Output = readonly [path: string | undefined, kind: OutputKind];

/** Returns `path` with every symbolic link resolved, even if the file or its directories do not exist yet. */
export function resolveOutputPath(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  const resolvedPath = join(resolveOutputPath(dirname(path)), basename(path));
  const isLink = lstatSync(resolvedPath, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolveOutputPath(resolve(dirname(resolvedPath), readlinkSync(resolvedPath))) : resolvedPath;
}

/**
 * Returns true if `path` is a device or a pipe. These are written directly, because a rename would replace them with a
 * regular file.
 */
export function isSpecialFile(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

/**
 * Returns a key that is equal for all paths of one file: its device and inode, or its resolved path if it does not
 * exist.
 */
function getFileKey(path: string): string {
  const resolvedPath = resolveOutputPath(path);
  const stats = statSync(resolvedPath, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.dev}:${stats.ino}` : resolvedPath;
}

export function createTemporaryPath(directory: string): string {
  return join(directory, `.vibrato-${randomUUID()}.tmp`);
}

/**
 * Throws unless `path` is writable. Creates a file in the nearest existing directory, because permission bits alone are
 * not conclusive.
 */
function assertWritable(path: string): void {
  if (path === '') throw new Error('the path is empty');
  if (/[\\/]$/.test(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new Error('it is a directory');
  if (existsSync(path)) accessSync(path, constants.W_OK);
  let directory = dirname(resolveOutputPath(path));
  while (!existsSync(directory)) directory = dirname(directory);
  const temporaryPath = createTemporaryPath(directory);
  writeFileSync(temporaryPath, '');
  rmSync(temporaryPath);
}

/** Returns true if `path` does not exist, holds only whitespace, or is a file of `kind`. */
function isReplaceable(path: string, kind: OutputKind): boolean {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (!size) return true;
  const prefix = Buffer.alloc(Math.min(size, MAX_PREFIX_BYTES));
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, prefix);
  } finally {
    closeSync(descriptor);
  }
  const text = decodeText(prefix);
  return (size === prefix.length && text.trim() === '') || kind.matchesText(text);
}

/**
 * Throws if a path in `outputs` is not writable, is the same file as one of `inputs` or another output, or is an
 * existing file of another kind. Call it before any work is done.
 */
export function validateOutputPaths(outputs: readonly Output[], inputs: readonly (string | undefined)[]): void {
  const existingInputs = inputs
    .filter((input) => input !== undefined)
    .filter((input) => existsSync(input) && !isSpecialFile(input));
  const descriptionsByFileKey = new Map(existingInputs.map((input) => [getFileKey(input), `the input ${input}`]));
  for (const [path, kind] of outputs) {
    let canReplace: boolean;
    if (path === undefined) continue;
    try {
      if (isSpecialFile(path)) continue;
      assertWritable(path);
      canReplace = isReplaceable(path, kind);
    } catch (error) {
      throw createWriteError(path, error);
    }
    const conflict = descriptionsByFileKey.get(getFileKey(path));
    if (conflict) throw new VibratoError('output-conflict', `will not write ${path}, since it is also ${conflict}`);
    if (!canReplace) {
      throw new VibratoError(
        'output-conflict',
        `will not write ${path}, since it exists and is not ${kind.description}; choose another path, or delete the file`,
      );
    }
    descriptionsByFileKey.set(getFileKey(path), `the output ${path}`);
  }
}
