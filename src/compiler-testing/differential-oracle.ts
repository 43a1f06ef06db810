// Differential testing: compares a compiled program's run with the reference interpreter's.
import { isDeepStrictEqual } from 'node:util';
import type { Observation } from './driver/output.js';
import type { FeatureId } from './features/catalog.js';
import { getUsedFeatures } from './features/usage.js';
import type { ReferenceRun, TestProgram } from './programs/test-program.js';
import type { FindingKind, IoValue } from './result.js';

export interface CompilerTestFailure {
  readonly kind: FindingKind;
  readonly testProgram: TestProgram;
  /** True if compilation failed; otherwise the compiled program failed. */
  readonly isCompileFailure?: boolean;
  readonly run?: ReferenceRun;
  readonly actual: readonly IoValue[];
  readonly detail?: string;
}

/** Returns the program of `failure` with only its failing run. */
export function getFailingProgram({ testProgram, run }: CompilerTestFailure): TestProgram {
  return { ...testProgram, runs: run ? [run] : [] };
}

/**
 * Returns the features used by the failing program and its run. A compile failure does not depend on the input, so its
 * run is ignored.
 */
export function getFailureFeatures({ testProgram, run, isCompileFailure }: CompilerTestFailure): FeatureId[] {
  return getUsedFeatures(testProgram.checked, isCompileFailure ? undefined : run);
}

export function isSameFailure(a: CompilerTestFailure, b: CompilerTestFailure): boolean {
  return a.kind === b.kind && a.isCompileFailure === b.isCompileFailure;
}

function startsWith(sequence: readonly IoValue[], prefix: readonly IoValue[]): boolean {
  return isDeepStrictEqual(sequence.slice(0, prefix.length), prefix);
}

/**
 * Compares `observation` with the reference `run`. Returns undefined if they agree or the observation is inconclusive.
 */
export function compareWithReference(
  testProgram: TestProgram,
  run: ReferenceRun,
  observation: Observation,
): CompilerTestFailure | undefined {
  const { expected, stopsAt } = run;
  const { values, termination, diagnosticLine, message } = observation;
  // A non-terminating run is killed at a machine-dependent point, so truncate its output to keep the result
  // deterministic.
  const actual = termination === 'limit-exceeded' ? values.slice(0, expected.length + 1) : values;
  const createFailure = (kind: FindingKind, detail: string): CompilerTestFailure => ({
    kind,
    testProgram,
    run,
    actual,
    ...(detail && { detail }),
  });

  if (termination === 'too-large') return undefined;
  if (stopsAt) {
    // Any form of termination passes, even if buffered output is lost.
    const continuedPastCheck = startsWith(values, expected) && typeof values[expected.length] === 'number';
    return continuedPastCheck && termination === 'normal' && diagnosticLine === undefined
      ? createFailure('missing-check', stopsAt.message)
      : undefined;
  }
  if (termination === 'limit-exceeded') return createFailure('timeout', message);
  if (termination === 'error') return createFailure('crash', message);
  if (isDeepStrictEqual(values, expected)) return undefined;
  return createFailure(
    diagnosticLine !== undefined && startsWith(expected, values) ? 'crash' : 'wrong-output',
    message,
  );
}
