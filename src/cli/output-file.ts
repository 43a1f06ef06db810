import { rmSync, statSync } from 'node:fs';
import { mkdir, open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { registerCleanup } from '../targets/supervision/register-cleanup.js';
import { createTemporaryPath, isSpecialFile, resolveOutputPath } from './output-path.js';
import { createWriteError } from './write-error.js';

type Content = string | AsyncIterable<string>;

async function writeContent(path: string, content: Content, mode?: number): Promise<void> {
  const file = await open(path, 'w');
  try {
    if (mode !== undefined) await file.chmod(mode);
    for await (const chunk of typeof content === 'string' ? [content] : content) await file.appendFile(chunk);
  } finally {
    await file.close();
  }
}

async function replaceAtomically(target: string, content: Content): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const temporaryPath = createTemporaryPath(dirname(target));
  const cancelCleanup = registerCleanup(temporaryPath);
  try {
    await writeContent(temporaryPath, content, statSync(target, { throwIfNoEntry: false })?.mode);
    await rename(temporaryPath, target);
  } finally {
    rmSync(temporaryPath, { force: true });
    cancelCleanup();
  }
}

/**
 * Writes `content` to `path` atomically, through a temporary file that is renamed on completion. A device or a pipe is
 * written directly.
 */
export async function writeOutput(path: string, content: Content): Promise<void> {
  try {
    await (isSpecialFile(path) ? writeContent(path, content) : replaceAtomically(resolveOutputPath(path), content));
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? createWriteError(path, error) : error;
  }
}
