// Spectrum-based grouping of the wrong results that one fault causes in several scenarios.
import type { Trace } from '../flow/graph.js';
import type { FailingCase } from './failure-buckets.js';
import type { CaseSample } from './report-data.js';
import type { Failure } from './result.js';

interface ShrunkFailure {
  readonly failure: Failure;
  readonly shrunkCase: FailingCase;
}

/** Returns the trace of a reproducible wrong result. Other failures are already grouped by their location. */
function getMergeableTrace({ failure, shrunkCase }: ShrunkFailure): Trace | undefined {
  const isMergeable = failure.kind === 'wrong-result' && failure.scenario !== null && !failure.flaky;
  return isMergeable ? shrunkCase.executions[0]!.trace : undefined;
}

/**
 * Adds each failure to the count of the first one with the same cause. Wrong results have the same cause if their shrunk
 * cases take exactly the same branches, or share a path that no passing case of `samples` traverses.
 */
export function mergeCommonCauses(failures: readonly ShrunkFailure[], samples: readonly CaseSample[]): Failure[] {
  const passingPaths = new Set(samples.flatMap(({ failed, paths }) => (failed ? [] : paths)));
  const hasSameCause = (a: Trace, b: Trace): boolean =>
    new Set(a.branches).symmetricDifference(new Set(b.branches)).size === 0 ||
    a.paths.some((path) => !passingPaths.has(path) && b.paths.includes(path));
  const causes: { failure: Failure; readonly trace: Trace | undefined }[] = [];
  for (const shrunkFailure of failures) {
    const { failure } = shrunkFailure;
    const trace = getMergeableTrace(shrunkFailure);
    const cause = trace && causes.find((other) => other.trace && hasSameCause(other.trace, trace));
    if (cause) cause.failure = { ...cause.failure, count: cause.failure.count + failure.count };
    else causes.push({ failure, trace });
  }
  return causes.map(({ failure }) => failure);
}
