import { triageFailure } from '../diagnosis/triage-failure.js';
import { diagnoseTextFailure, findReprintedFailure } from '../diagnosis/verbatim-failure.js';
import { getFailureFeatures, type CompilerTestFailure } from '../differential-oracle.js';
import { isDetected, type Detection, type FailureBucket } from '../failure-buckets.js';
import { probeUntestedFeatures } from '../feature-tests/feature-probes.js';
import type { CompilerTestContext } from '../test-context.js';

export interface TriageItem {
  readonly failure: CompilerTestFailure;
  readonly detection: Detection;
}

/** Maximum number of reductions for one program and all its slices. */
const MAX_REDUCTIONS = 4;

/**
 * Assigns the failures of one program and its slices to buckets. Each bucket gets one occurrence, with all oracles that
 * detected it. `mayReduce` can lower the number of reductions.
 */
export async function triageFailures(
  context: CompilerTestContext,
  items: readonly TriageItem[],
  mayReduce: () => boolean = () => true,
): Promise<FailureBucket[]> {
  const { buckets, harness } = context;
  const detections = new Map<FailureBucket, Detection>();
  const sortedItems = items
    .filter(({ failure, detection }) => isDetected(failure, detection))
    .sort((a, b) => b.detection.oracles.length - a.detection.oracles.length);
  let [reductionCount, unclassifiedCount] = [0, 0];

  const classifyFailure = async ({ failure, detection: { origin } }: TriageItem): Promise<FailureBucket[]> => {
    const reprinted = failure.testProgram.verbatim ? await findReprintedFailure(context, failure) : failure;
    if (!reprinted) {
      const diagnosis = await diagnoseTextFailure(context, failure);
      if (typeof diagnosis !== 'string') return [diagnosis];
      const reason = `${origin} was tested only in a rewritten form, since the compiler does not support ${diagnosis}`;
      if (!context.incomplete.some((other) => other.reason === reason))
        context.incomplete.push({ reason, program: origin });
      return [];
    }
    const found = await triageFailure(context, reprinted, {
      origin,
      mayReduce: () => reductionCount++ < MAX_REDUCTIONS && mayReduce(),
      onReduced: (reduced) => probeUntestedFeatures(context, reduced),
    });
    unclassifiedCount += Number(found.length === 0);
    return found;
  };

  // Failures of the same kind that use the same features are classified once.
  const getGroupKey = ({ failure }: TriageItem): string =>
    [failure.kind, failure.testProgram.verbatim, ...getFailureFeatures(failure)].join();
  for (const group of Map.groupBy(sortedItems, getGroupKey).values()) {
    for (const bucket of await classifyFailure(group[0]!)) {
      for (const { detection } of group) {
        const first = detections.get(bucket) ?? detection;
        const oracles = [...first.oracles, ...detection.oracles];
        detections.set(bucket, {
          ...detection,
          ...first,
          oracles,
          isSliceOnly: first.isSliceOnly && detection.isSliceOnly,
        });
      }
    }
  }
  for (const [bucket, detection] of detections) buckets.addOccurrence(bucket, detection);
  if (unclassifiedCount > 0)
    harness.notes.push(`${unclassifiedCount} more failures of ${items[0]!.detection.origin} were not classified.`);
  return [...detections.keys()];
}
