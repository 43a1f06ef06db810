import { findTriggeredCauses } from '../diagnosis/cause.js';
import { getFailingProgram, isSameFailure, type CompilerTestFailure } from '../differential-oracle.js';
import type { TestProgram } from '../programs/test-program.js';
import type { CompilerTestContext } from '../test-context.js';
import { reduceFailure } from './reduce.js';

const MAX_REDUCTION_CONCURRENCY = 4;

/**
 * Reduces `start`, rejecting candidates that trigger an additional known cause, to prevent slippage to that fault, and
 * queues the other failures that it meets. A reduced timeout is confirmed with the full timeout; if it does not recur,
 * returns `start`.
 */
export async function reduceAndConfirm(
  { harness, buckets, incidentalFailures }: CompilerTestContext,
  start: CompilerTestFailure,
  origin: string,
): Promise<CompilerTestFailure> {
  const triggered = findTriggeredCauses(buckets.causes, getFailingProgram(start));
  const otherCauses = buckets.causes.filter((cause) => !triggered.includes(cause));
  harness.addProgressSteps(1);
  await harness.advanceProgress('reducing a failure', 0);
  const retestProgram = async (
    testProgram: TestProgram,
    useShortTimeout = true,
  ): Promise<CompilerTestFailure | undefined> =>
    (await harness.runCachedTest(testProgram, useShortTimeout)).failures[0];
  const { failure, attempts, otherFailures } = await reduceFailure(start, {
    isAdmissible: (testProgram) => findTriggeredCauses(otherCauses, testProgram).length === 0,
    retestProgram,
    concurrency: Math.min(MAX_REDUCTION_CONCURRENCY, harness.driver.setup.jobs),
  });
  harness.counts.reductions += attempts;
  incidentalFailures.push(...otherFailures.map((other) => ({ failure: other, origin })));
  const confirmed =
    failure.kind === 'timeout' && failure !== start ? await retestProgram(failure.testProgram, false) : failure;
  await harness.advanceProgress('reducing a failure');
  return confirmed && isSameFailure(confirmed, start) ? confirmed : start;
}
