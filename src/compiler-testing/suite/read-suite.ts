import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeSystemError, readSource } from '../../source/read-source.js';
import type { SourceFile } from '../../source/source-file.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { RunCase } from '../driver/compile-job.js';
import type { IoValue } from '../result.js';
import { getOwningProgram, INVALID_DIRECTORY, readManifest, type SuiteEntry } from './suite-layout.js';

export interface StoredProgram extends SuiteEntry {
  readonly isValid: boolean;
  /** Absent if the manifest lists a file that does not exist. */
  readonly source?: SourceFile & { readonly bytes: Uint8Array };
  readonly runs: readonly RunCase[];
}

function listFiles(directory: string): string[] {
  try {
    return readdirSync(directory)
      .filter((name) => !name.startsWith('.'))
      .sort(new Intl.Collator('en', { numeric: true }).compare);
  } catch (error) {
    throw new VibratoError('unreadable-file', `cannot read ${directory}: ${describeSystemError(error)}`);
  }
}

function readValues(path: string): IoValue[] {
  return (readSource(path).text.match(/\S+/g) ?? []).map((token) =>
    /^[+-]?\d+$/.test(token) ? Number(token) + 0 : token,
  );
}

/** Reads the programs that the manifest of `directory` lists, and then those that were added without it. */
export function readSuite(directory: string): StoredProgram[] {
  const names = listFiles(directory);
  const invalidFiles = names.includes(INVALID_DIRECTORY)
    ? listFiles(join(directory, INVALID_DIRECTORY)).map((name) => `${INVALID_DIRECTORY}/${name}`)
    : [];
  const entries = new Map(readManifest(directory).programs.map((entry) => [entry.file, entry]));
  for (const file of [...names, ...invalidFiles]) if (file.endsWith('.snl')) entries.getOrInsert(file, { file });
  if (entries.size === 0)
    throw new VibratoError('nothing-to-test', `there is no SNL program in the suite ${directory}`);
  // A run that lacks its input or its output file is an error, and is not skipped.
  const runFiles = Map.groupBy(
    names.filter((name) => /\.\d+\.(in|out)$/.test(name)),
    getOwningProgram,
  );
  return Array.from(entries.values(), (entry): StoredProgram => {
    const path = join(directory, entry.file);
    const prefixes = new Set(runFiles.get(entry.file)?.map((name) => join(directory, name.replace(/\.\w+$/, ''))));
    return {
      ...entry,
      isValid: !entry.file.startsWith(`${INVALID_DIRECTORY}/`),
      source: existsSync(path) ? { ...readSource(path), bytes: readFileSync(path) } : undefined,
      runs: Array.from(prefixes, (prefix) => ({
        input: readValues(`${prefix}.in`),
        expected: readValues(`${prefix}.out`),
      })),
    };
  });
}
