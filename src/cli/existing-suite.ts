import { statSync } from 'node:fs';
import { readSource } from '../source/read-source.js';
import type { SavedSuite } from '../suites/saved-suite.js';

/** A file of at most this size is tested for being blank. */
const MAX_BLANK_BYTES = 1024;

/** Reads the suite that an output will extend. Returns `undefined` if `path` is absent, blank, a device or a pipe. */
export async function readExistingSuite(path: string): Promise<SavedSuite | undefined> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || (stats.size <= MAX_BLANK_BYTES && readSource(path).text.trim() === '')) return undefined;
  return (await import('../suites/saved-suite.js')).readSuite(path);
}
