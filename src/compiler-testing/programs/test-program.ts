import { checkProgram } from '../../snl/check/check-program.js';
import type { CheckedProgram } from '../../snl/check/ir.js';
import { requireProgram } from '../../snl/load.js';
import { createRunner, type Fault, type ProgramRun, type ProgramRunner } from '../../snl/runtime/run.js';
import { printProgram } from '../../snl/syntax/print.js';
import type { Program } from '../../snl/syntax/tree.js';
import { createSourceFile } from '../../source/source-file.js';
import type { IoValue } from '../result.js';

/**
 * Step limit of a reference run. Longer runs are discarded, because a slow simulator would be indistinguishable from
 * non-termination.
 */
export const MAX_RUN_STEPS = 20_000;
const MAX_RUN_OUTPUT = 2_000;

/** A reference interpreter run whose behaviour is defined until it terminates or fails the run-time check `stopsAt`. */
export interface ReferenceRun {
  readonly input: readonly IoValue[];
  readonly expected: readonly IoValue[];
  readonly stopsAt?: Fault;
}

/** A valid program and the reference runs that its compiled form must match. */
export interface TestProgram {
  readonly checked: CheckedProgram;
  readonly text: string;
  /** If true, the test is about `text` itself, so dialect rewrites must not be applied. */
  readonly verbatim?: boolean;
  /** The contents of a given file, which are compiled instead of `text`. */
  readonly bytes?: Uint8Array | undefined;
  readonly runs: readonly ReferenceRun[];
}

export function parseValidProgram(text: string): Program {
  return requireProgram(createSourceFile('demo.snl', text)).main.source;
}

export function runWithLimits(runner: ProgramRunner, input: readonly IoValue[]): ProgramRun {
  return runner(input, { maxSteps: MAX_RUN_STEPS, maxOutput: MAX_RUN_OUTPUT });
}

/** Returns true if the fault is an index or division check, so that the run's behaviour is defined up to the fault. */
export function isRuntimeCheck({ kind }: Pick<Fault, 'kind'>): boolean {
  return kind === 'index-out-of-range' || kind === 'division-by-zero';
}

/**
 * Returns the first unspecified behaviour of a run, or else a fault other than a run-time check. Returns undefined if
 * the run is usable as a reference.
 */
export function findUndefinedBehavior({
  unspecifiedBehaviors,
  fault,
}: ProgramRun): Pick<Fault, 'message' | 'line'> | undefined {
  return (
    unspecifiedBehaviors.find(({ kind }) => kind !== 'char-output') ??
    (fault && !isRuntimeCheck(fault) ? fault : undefined)
  );
}

export function createReferenceRun(runner: ProgramRunner, input: readonly IoValue[]): ReferenceRun | undefined {
  const run = runWithLimits(runner, input);
  if (findUndefinedBehavior(run)) return undefined;
  const { output, consumed, fault } = run;
  return { input: input.slice(0, consumed), expected: output, ...(fault && { stopsAt: fault }) };
}

/**
 * Type-checks `program` and runs it on `inputs`, omitting runs with undefined behaviour. Returns undefined if `program`
 * is invalid.
 */
export function createTestProgram(program: Program, inputs: readonly (readonly IoValue[])[]): TestProgram | undefined {
  const checked = checkProgram(program).program;
  if (!checked) return undefined;
  const runner = createRunner(checked);
  const runs = inputs.flatMap((input) => createReferenceRun(runner, input) ?? []);
  const distinct = new Map(runs.map((run) => [JSON.stringify(run.input), run]));
  return { checked, text: printProgram(program), runs: [...distinct.values()] };
}
