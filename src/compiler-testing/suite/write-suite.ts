import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeSystemError } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { IoValue } from '../result.js';
import { RUNNER_SCRIPT } from './runner-script.js';
import {
  getOwningProgram,
  MANIFEST_FILE,
  readManifest,
  type SuiteManifest,
  type SuiteProgram,
} from './suite-layout.js';

const RUNNER_FILE = 'run.sh';

type SuiteFile = readonly [file: string, content: string | Uint8Array];

function formatValues(values: readonly IoValue[]): string {
  return values.map((value) => `${value}\n`).join('');
}

function listProgramFiles({ file, source, runs }: SuiteProgram): SuiteFile[] {
  const runFiles = runs.flatMap(({ input, expected, stopsAt }, i): SuiteFile[] => {
    const prefix = file.replace(/snl$/, String(i + 1));
    const errorFiles: SuiteFile[] = stopsAt ? [[`${prefix}.error`, `${stopsAt.message}\n`]] : [];
    return [[`${prefix}.in`, formatValues(input)], [`${prefix}.out`, formatValues(expected)], ...errorFiles];
  });
  return [[file, source], ...runFiles];
}

/** Throws unless `directory` is absent, or is a directory whose manifest, if it has one, is a suite's. */
export function validateSuiteDirectory(directory: string): void {
  if (directory === '' || (existsSync(directory) && !statSync(directory).isDirectory()))
    throw new VibratoError('output-conflict', `will not write a suite to '${directory}', since it is not a directory`);
  readManifest(directory);
}

function updateSuite(directory: string, programs: readonly SuiteProgram[]): void {
  const previous = readManifest(directory);
  const files = new Map(programs.flatMap(listProgramFiles));
  const isReplaceable = (file: string): boolean => {
    const path = join(directory, file);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return !stats;
    return [previous.checksums[file], hash('sha256', files.get(file) ?? '')].includes(
      hash('sha256', readFileSync(path)),
    );
  };
  // Users may adapt the script to their compiler.
  if (isReplaceable(RUNNER_FILE)) files.set(RUNNER_FILE, RUNNER_SCRIPT);
  const staleFiles = Object.keys(previous.checksums).filter(
    (file) => !files.has(file) && files.has(getOwningProgram(file)),
  );
  const conflict = [...files.keys(), ...staleFiles].find((file) => !isReplaceable(file));
  if (conflict !== undefined) {
    const message = `will not replace ${join(directory, conflict)}, since it was edited or is not part of the suite; choose another directory, or delete the file`;
    throw new VibratoError('output-conflict', message);
  }

  const checksums = new Map(Object.entries(previous.checksums));
  for (const file of staleFiles) {
    rmSync(join(directory, file), { force: true });
    checksums.delete(file);
  }
  for (const [file, content] of files) {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), content, { mode: file === RUNNER_FILE ? 0o777 : 0o666 });
    checksums.set(file, hash('sha256', content));
  }
  const entries = programs.map(({ file, feature, description }) => ({ file, feature, description }));
  const manifest: SuiteManifest = {
    ...previous,
    programs: [...new Map([...previous.programs, ...entries].map((entry) => [entry.file, entry])).values()],
    checksums: Object.fromEntries(checksums),
  };
  const temporaryPath = join(directory, `.vibrato-${process.pid}.tmp`);
  writeFileSync(temporaryPath, `${JSON.stringify(manifest, null, 2)}\n`);
  renameSync(temporaryPath, join(directory, MANIFEST_FILE));
}

/**
 * Adds `programs` to the suite in `directory`, replacing those with the same file name. Throws before it writes
 * anything if that would replace an edited file, or one that is not the suite's.
 */
export function writeSuite(directory: string, programs: readonly SuiteProgram[]): void {
  validateSuiteDirectory(directory);
  try {
    updateSuite(directory, programs);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new VibratoError('unwritable-file', `cannot write ${directory}: ${describeSystemError(error)}`);
  }
}
