import { compilePredicate } from '../logic/evaluate.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';
import { shrinkInputs } from '../shrinking/shrink.js';
import { isStackOverflow, MIN_SIZE_RELATED_LIMIT_USAGE } from '../targets/limit-usage.js';
import { exceededTimeLimit, type Execution, type Target } from '../targets/target.js';
import { mergeCommonCauses } from './common-cause.js';
import { getFailureKey, toFailure, type FailingCase, type FailureBucket } from './failure-buckets.js';
import type { ResultCollector } from './result-collector.js';
import type { Failure } from './result.js';
import { clampUnboundedInputs } from '../generation/unbounded-inputs.js';

/** Maximum number of failure buckets to shrink, in order of first occurrence. */
const MAX_SHRUNK_FAILURES = 24;
const FLAKINESS_RERUN_COUNT = 3;
export const SIZE_RELATED_TIMEOUT_REASON =
  'an unbounded input exceeds the step limit or timeout; a smaller input used at least 10% of the limit';
/** Maximum number of shrink candidates per failure, by the cost of one execution. */
const MAX_SHRINK_RUNS = { cheap: 1500, expensive: 300 };
/** Maximum number of shrink candidates per failure that exceed the target's limit. */
const MAX_SHRINK_TIMEOUTS = { stepLimit: 30, timeLimit: 7 };
/** A case that exceeds the time limit is first shrunk with this fraction of the limit. */
const PROBE_TIMEOUT_FACTOR = 1 / 10;
const MAX_PROBE_TIMEOUTS = 14;

interface MinimizedFailure {
  readonly failure: Failure;
  readonly shrunkCase: FailingCase;
  /**
   * True if the failure is a timeout that depends on a large unbounded input, and a smaller input passed while using at
   * least `MIN_SIZE_RELATED_LIMIT_USAGE` of the limit.
   */
  readonly isSizeRelatedTimeout: boolean;
}

/**
 * Reruns the simplest case of `bucket` to detect flakiness, then shrinks it while `shouldShrink` returns true.
 * `maxLimitUsage`, the largest limit usage of any finished case, is used if the target skips further runs.
 */
export async function minimizeFailure(
  bucket: Omit<FailureBucket, 'complexity'>,
  target: Target,
  maxLimitUsage: number,
  shouldShrink: () => boolean,
): Promise<MinimizedFailure> {
  const { property } = bucket;
  const { hasDeterministicLimits, hasExpensiveExecutions } = target.capabilities;
  const maxTimeouts = MAX_SHRINK_TIMEOUTS[hasDeterministicLimits ? 'stepLimit' : 'timeLimit'];
  const key = getFailureKey(bucket.simplest.fault);
  let best: FailingCase = bucket.simplest;
  let timeoutCount = 0;
  let limitUsage = 0;

  const reproducesFailure = async (values: readonly Value[], timeoutFactor: number = 1): Promise<boolean> => {
    if (
      timeoutCount >= maxTimeouts ||
      !shouldShrink() ||
      property.findRepresentationError(target, values, best.fault.scenario)
    )
      return false;
    // One run at a time, so that no other run can cause the failure.
    const executions: Execution[] = [];
    if (property.runChainedCases) executions.push(...(await property.runChainedCases(target, [values], timeoutFactor)));
    else
      for (const run of property.getRunInputs(values))
        executions.push(...(await target.runCases([run], timeoutFactor)));
    if (executions.some(({ outcome }) => outcome.kind === 'timeout' && !isStackOverflow(outcome)))
      timeoutCount += timeoutFactor;
    if (executions.some(({ outcome }) => outcome.kind === 'skipped')) timeoutCount = Infinity;
    const verdict = property.judgeCase(values, executions, best.fault.scenario);
    if (verdict.kind === 'pass' && timeoutFactor === 1)
      limitUsage = Math.max(limitUsage, ...executions.map((execution) => execution.limitUsage ?? 0));
    if (verdict.kind !== 'fail' || getFailureKey(verdict.fault) !== key) return false;
    best = { values, executions, fault: verdict.fault };
    return true;
  };

  const timedOut = best.fault.kind === 'timeout';
  let flaky = false;
  for (let i = 0; i < (timedOut ? 1 : FLAKINESS_RERUN_COUNT) && !flaky; i++)
    flaky = !(await reproducesFailure(best.values)) && shouldShrink() && timeoutCount < Infinity;
  const condition = property.getShrinkCondition(best.fault);
  let isWithinBounds = false;
  if (timedOut) {
    const rerunLimitUsage = limitUsage;
    limitUsage = 0;
    const clamped = clampUnboundedInputs(property.variables, condition, best.values);
    isWithinBounds =
      areValuesEqual(clamped, best.values) ||
      (compilePredicate(condition, property.variables)(clamped) &&
        // The limit varies between runs, so the bounded inputs are also the cause if they alone come close to it.
        ((await reproducesFailure(clamped)) || limitUsage >= MIN_SIZE_RELATED_LIMIT_USAGE));
    limitUsage = Math.max(limitUsage, rerunLimitUsage);
  }
  const shrinkBest = (stillFails: (values: readonly Value[]) => Promise<boolean>): Promise<unknown> =>
    shrinkInputs(
      property.variables,
      condition,
      best.values,
      stillFails,
      MAX_SHRINK_RUNS[hasExpensiveExecutions ? 'expensive' : 'cheap'],
    );

  /** Shrinks with a short timeout. Returns false, and restores `best`, if the result finishes within the full one. */
  const shrinkWithShortTimeout = async (): Promise<boolean> => {
    const original = best;
    const timeoutCountLimit = timeoutCount + MAX_PROBE_TIMEOUTS * PROBE_TIMEOUT_FACTOR;
    await shrinkBest(
      async (values) => timeoutCount < timeoutCountLimit && (await reproducesFailure(values, PROBE_TIMEOUT_FACTOR)),
    );
    if (best === original) return false;
    const { values } = best;
    best = original;
    return reproducesFailure(values);
  };
  if (!flaky && shouldShrink() && !(best.executions.some(exceededTimeLimit) && (await shrinkWithShortTimeout())))
    await shrinkBest(reproducesFailure);

  return {
    failure: { ...toFailure({ ...bucket, simplest: best }), flaky },
    shrunkCase: best,
    isSizeRelatedTimeout:
      timedOut &&
      !isWithinBounds &&
      (timeoutCount < Infinity ? limitUsage : Math.max(limitUsage, maxLimitUsage)) >= MIN_SIZE_RELATED_LIMIT_USAGE,
  };
}

/**
 * Shrinks each failure bucket of `collector` by running candidates on `target`. A size-related timeout is recorded in
 * `collector` as inconclusive, and is not returned.
 */
export async function minimizeFailures(
  collector: ResultCollector,
  target: Target,
  signal: AbortSignal | undefined,
): Promise<Failure[]> {
  const failures: MinimizedFailure[] = [];
  for (const [i, bucket] of collector.failureBuckets.toArray().entries()) {
    const shouldShrink = (): boolean => i < MAX_SHRUNK_FAILURES && !signal?.aborted;
    const minimized = await minimizeFailure(bucket, target, collector.maxLimitUsage, shouldShrink);
    if (minimized.isSizeRelatedTimeout)
      collector.recordUnjudged(
        'inconclusive',
        SIZE_RELATED_TIMEOUT_REASON,
        () => collector.toCaseData(bucket.property.getRunInputs(bucket.simplest.values)[0]!),
        bucket.firstCase,
        bucket.count,
      );
    else failures.push(minimized);
  }
  return mergeCommonCauses(failures, collector.samples);
}
