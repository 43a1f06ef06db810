// The files of a conformance suite. docs/grading.md describes them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import schema from '../../../schemas/snl-suite.schema.json' with { type: 'json' };
import { readJson } from '../../source/read-json.js';
import type { ReferenceRun } from '../programs/test-program.js';

export const MANIFEST_FILE = 'manifest.json';
export const INVALID_DIRECTORY = 'invalid';
const MAX_MANIFEST_BYTES = 256 * 2 ** 20;

export interface SuiteEntry {
  /** The program's path in the suite, with `/` as the separator. */
  readonly file: string;
  /** The ID of the feature or static rule that the program tests. */
  readonly feature?: string;
  readonly description?: string;
}

export interface SuiteProgram extends SuiteEntry {
  readonly source: string | Uint8Array;
  readonly runs: readonly ReferenceRun[];
}

export interface SuiteManifest {
  readonly format: 'vibrato-snl-suite';
  readonly version: 1;
  readonly programs: readonly SuiteEntry[];
  /** The SHA-256 of each file as it was written, by which an edited file is recognized. */
  readonly checksums: Readonly<Record<string, string>>;
}

/** Returns the manifest in `directory`, or an empty manifest if there is none. */
export function readManifest(directory: string): SuiteManifest {
  const path = join(directory, MANIFEST_FILE);
  return existsSync(path)
    ? readJson<SuiteManifest>(path, schema, MAX_MANIFEST_BYTES)
    : { format: 'vibrato-snl-suite', version: 1, programs: [], checksums: {} };
}

export function getProgramFile(name: string, isValid: boolean): string {
  return isValid ? `${name}.snl` : `${INVALID_DIRECTORY}/${name}.snl`;
}

/** Returns the program that `file` belongs to: `a.snl` for `a.2.in`. Any other file belongs to itself. */
export function getOwningProgram(file: string): string {
  return file.replace(/\.\d+\.(in|out|error)$/, '.snl');
}
