import { loadProgram } from '../../snl/load.js';
import { createRunner } from '../../snl/runtime/run.js';
import { compareWithReference } from '../differential-oracle.js';
import type { CompilerDriver } from '../driver/driver.js';
import { createReferenceRun } from '../programs/test-program.js';
import type { Finding } from '../result.js';
import type { StoredProgram } from './read-suite.js';

export interface ProgramVerdict {
  readonly runCount: number;
  readonly failure?: Pick<Finding, 'kind' | 'detail'> & Partial<Pick<Finding, 'input' | 'expected' | 'actual'>>;
  /** Why the program has no verdict, as a predicate whose subject is the program. */
  readonly untestedReason?: string;
}

const UNDECIDED: ProgramVerdict = {
  runCount: 0,
  untestedReason: "exceeded the simulator's size limit, or the timeout was too short even for a trivial program",
};

/** Compiles the bytes of a suite's program, and compares its runs with the stored outputs. */
export async function judgeStoredProgram(
  driver: CompilerDriver,
  { source, isValid, runs: storedRuns }: StoredProgram,
): Promise<ProgramVerdict> {
  if (!source) return { runCount: 0, untestedReason: 'is in the manifest, but does not exist' };
  const { text, bytes } = source;
  const hasCompileStep = driver.setup.compile !== undefined;
  if (!isValid) {
    const job = { text, bytes, runs: hasCompileStep ? [] : [{ input: [1], expected: [1] }] };
    const {
      undecided,
      compileFailure,
      diagnosticLine,
      observations: [run],
    } = await driver.runJob(job);
    if (undecided) return UNDECIDED;
    if (compileFailure && compileFailure.kind !== 'rejected')
      return { runCount: 0, failure: { kind: compileFailure.kind, detail: compileFailure.message } };
    const isRejected =
      compileFailure || (diagnosticLine ?? run?.diagnosticLine) !== undefined || run?.termination === 'error';
    return { runCount: 0, failure: isRejected ? undefined : { kind: 'accepted-invalid' } };
  }

  const {
    program: checked,
    diagnostics: [error],
  } = loadProgram(source);
  if (!checked) return { runCount: 0, untestedReason: `is not valid SNL (line ${error!.line}: ${error!.message})` };
  const runner = createRunner(checked);
  const runs = storedRuns.map((run) => ({ ...run, stopsAt: createReferenceRun(runner, run.input)?.stopsAt }));
  const { undecided, compileFailure, observations } = await driver.runJob({ text, bytes, runs });
  if (undecided) return UNDECIDED;
  // With one command that compiles and runs, an expected run-time error is indistinguishable from a rejection.
  const failedRun = runs.find(({ stopsAt }) => !stopsAt);
  if (compileFailure && (hasCompileStep || failedRun))
    return {
      runCount: 0,
      failure: {
        ...(failedRun && { input: failedRun.input, expected: failedRun.expected }),
        kind: compileFailure.kind,
        detail: compileFailure.message,
      },
    };
  const runCount = observations.length;
  const failure = observations
    .map((observation, i) => compareWithReference({ checked, text, runs }, runs[i]!, observation))
    .find(Boolean);
  if (failure) {
    const { kind, detail, actual, run } = failure;
    return { runCount, failure: { kind, detail, actual, input: run!.input, expected: run!.expected } };
  }
  if (observations.some(({ termination }) => termination === 'too-large')) return UNDECIDED;
  return {
    runCount,
    untestedReason: driver.setup.run && runCount === 0 ? 'has no input and expected output' : undefined,
  };
}
