import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import type { CheckedProgram } from '../../snl/check/ir.js';
import { loadProgram } from '../../snl/load.js';
import type { Process, Specification } from '../../sofl/specification.js';
import { isError } from '../../source/diagnostic.js';
import { describeSystemError, readSource } from '../../source/read-source.js';
import type { SourceFile } from '../../source/source-file.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { findUnsupportedTextType } from '../../targets/text-binding.js';
import type { ReferenceRun } from '../programs/test-program.js';
import type { UntestedItem } from '../result.js';

/** A program to test with ECPMR, and the specification process that describes it, if any. */
export interface CollectedProgram {
  readonly name: string;
  readonly origin: 'given' | 'written';
  readonly checked: CheckedProgram;
  readonly process?: Process;
  /** The text and the contents of a given file. */
  readonly source?: { readonly text: string; readonly bytes: Uint8Array };
  /** Runs to include, in addition to those of the classes and relations. */
  readonly runs?: readonly ReferenceRun[];
}

export interface InvalidProgram {
  readonly file: SourceFile;
  readonly bytes: Uint8Array;
  /** The code of the program's first error. */
  readonly errorCode: string;
}

export interface ProgramCollection {
  readonly valid: CollectedProgram[];
  readonly invalid: InvalidProgram[];
  /** The programs that exceed a limit of the reference implementation, and whose validity is therefore unknown. */
  readonly skipped: UntestedItem[];
}

const LIMIT_ERROR_CODES = [
  'program-too-long',
  'nested-too-deeply',
  'expression-too-long',
  'variables-too-large',
  'too-many-parameters',
];

/** Returns the files in `paths`, and the .snl and .txt files found recursively in the directories in `paths`. */
export function findProgramFiles(paths: readonly string[]): string[] {
  const listDirectory = (path: string): string[] =>
    readdirSync(path, { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(snl|txt)$/i.test(name) && !basename(name).startsWith('.'))
      .sort()
      .map((name) => join(path, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const expanded = paths.flatMap((path) => {
    try {
      return statSync(path).isDirectory() ? listDirectory(path) : path;
    } catch (error) {
      throw new VibratoError('unreadable-file', `cannot read ${path}: ${describeSystemError(error)}`);
    }
  });
  return [...new Set(expanded)];
}

function getSupportedProcesses({ processes, diagnostics }: Specification): Process[] {
  const errors = diagnostics.filter(isError);
  if (errors.length > 0) throw new VibratoError('invalid-specification', 'the specification has errors', errors);
  const unsupportedReasons = processes.map((process) => findUnsupportedTextType(process, { reals: false }));
  const supported = processes.filter((_, i) => unsupportedReasons[i] === undefined);
  if (supported.length > 0) return supported;
  throw new VibratoError('nothing-to-test', unsupportedReasons[0] ?? 'the specification has no process');
}

/**
 * ECPMR phase 1: loads the programs in `paths` and matches each with a process, by file name or program name; a single
 * process matches a single program. A .txt file in a directory is ignored unless it contains the keyword `program`.
 */
export function collectPrograms(paths: readonly string[], specification: Specification | undefined): ProgramCollection {
  const [invalid, skipped]: [InvalidProgram[], UntestedItem[]] = [[], []];
  const programs = findProgramFiles(paths).flatMap((name) => {
    const [file, bytes] = [readSource(name), readFileSync(name)];
    const { program, diagnostics } = loadProgram(file);
    if (program) return { name, checked: program, source: { text: file.text, bytes } };
    const { code, message } = diagnostics[0]!;
    if (LIMIT_ERROR_CODES.includes(code)) skipped.push({ reason: `${name} was skipped: ${message}`, program: name });
    else if (paths.includes(name) || /\.snl$/i.test(name) || /\bprogram\b/.test(file.text))
      invalid.push({ file, bytes, errorCode: code });
    return [];
  });
  if (paths.length > 0 && programs.length + invalid.length === 0) {
    throw new VibratoError('nothing-to-test', skipped[0]?.reason ?? `there is no SNL program in ${paths.join(', ')}`);
  }

  const processes = specification ? getSupportedProcesses(specification) : [];
  const collected = programs.map(({ name, checked, source }): CollectedProgram => {
    const findProcess = (processName: string): Process | undefined =>
      processes.find((item) => item.name.toLowerCase() === processName.toLowerCase());
    const onlyProcess = programs.length === 1 && processes.length === 1 ? processes[0] : undefined;
    return {
      name,
      origin: 'given',
      checked,
      source,
      process: findProcess(basename(name, extname(name))) ?? findProcess(checked.main.source.name) ?? onlyProcess,
    };
  });
  if (specification && collected.every(({ process }) => !process)) {
    const names = processes.map(({ name }) => name).join(', ');
    const message = `the specification describes none of the given programs; name a program or its file as one of ${names}`;
    throw new VibratoError('unused-specification', message);
  }
  return { valid: collected, invalid, skipped };
}
