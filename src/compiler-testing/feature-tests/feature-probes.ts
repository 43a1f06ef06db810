import { avoidCauses, findTriggeredCauses, getProgramFeatures } from '../diagnosis/cause.js';
import { reportFailure } from '../diagnosis/triage-failure.js';
import { findReprintedFailure, findTextFeatureBucket } from '../diagnosis/verbatim-failure.js';
import { getFailureFeatures, type CompilerTestFailure } from '../differential-oracle.js';
import { isDetected, type FailureBucket } from '../failure-buckets.js';
import { FEATURES, type FeatureId } from '../features/catalog.js';
import { createProbeProgram, type FeatureProbe } from '../features/feature.js';
import type { TestProgram } from '../programs/test-program.js';
import { createReferenceDetection, getFeatureStats, type CompilerTestContext } from '../test-context.js';

/** A rewritten probe must keep this fraction of the original's output values to count as a test of its feature. */
const MIN_OUTPUT_FRACTION = 0.5;

/** Rewrites a probe of `id` without the known causes. Returns undefined if the result would no longer test `id`. */
function adaptProbe({ buckets }: CompilerTestContext, id: FeatureId, probe: TestProgram): TestProgram | undefined {
  const getOutputLength = ({ runs }: TestProgram): number => Math.max(...runs.map(({ expected }) => expected.length));
  const isAdequate = (variant: TestProgram): boolean =>
    getProgramFeatures(variant).includes(id) &&
    getOutputLength(variant) >= MIN_OUTPUT_FRACTION * getOutputLength(probe);
  return probe.verbatim ? undefined : avoidCauses(buckets.confirmedCauses, probe, isAdequate);
}

/** Runs `testProgram` as a probe of `id`, and records a pass. Returns its failures for the caller to classify. */
async function runProbeProgram(
  context: CompilerTestContext,
  id: FeatureId,
  testProgram: TestProgram,
): Promise<readonly CompilerTestFailure[]> {
  const { harness, buckets } = context;
  const stats = getFeatureStats(context, id);
  // Use the short timeout if the probe triggers a known timeout.
  const timeoutBucket = buckets.all.find(
    (bucket) =>
      bucket.finding.kind === 'timeout' &&
      buckets.isCertainCause(bucket) &&
      findTriggeredCauses([bucket.cause!], testProgram).length > 0,
  );
  const testResult = await harness.runTest(testProgram, timeoutBucket !== undefined);
  if (timeoutBucket && testResult.failures[0]?.kind === 'timeout') {
    stats.buckets.add(timeoutBucket);
    return [];
  }
  if (harness.hasPassed(testResult)) {
    stats.passed++;
    buckets.recordPassingProgram(testProgram);
  }
  return Map.groupBy(testResult.failures, ({ kind }) => kind)
    .values()
    .map(([first]) => first!)
    .toArray();
}

async function runUnspecifiedProbe(context: CompilerTestContext, id: FeatureId, probe: FeatureProbe): Promise<void> {
  const stats = getFeatureStats(context, id);
  if (!context.harness.runsPrograms) return;
  stats.differs = await context.harness.findDeviation(FEATURES[id], probe);
  [stats.programs, stats.passed] = [stats.programs + 1, stats.passed + 1];
}

async function classifyProbeFailure(
  context: CompilerTestContext,
  id: FeatureId,
  isFirst: boolean,
  failure: CompilerTestFailure,
): Promise<FailureBucket[]> {
  const origin = `probe of ${FEATURES[id].name}`;
  if (!FEATURES[id].verbatim) return reportFailure(context, failure, { origin, probe: { feature: id, isFirst } });
  const reprintedFailure = await findReprintedFailure(context, failure);
  if (reprintedFailure) return reportFailure(context, reprintedFailure, { origin });
  const bucket = findTextFeatureBucket(context, failure, id);
  const detection = createReferenceDetection(context, failure, origin);
  if (isDetected(failure, detection)) context.buckets.addOccurrence(bucket, detection);
  return [bucket];
}

/** Classifies the `failures` of a probe of `id`. If they are faults of other features, retries it without those. */
async function classifyAndRetry(
  context: CompilerTestContext,
  id: FeatureId,
  isFirst: boolean,
  failures: readonly CompilerTestFailure[],
): Promise<void> {
  const found: FailureBucket[] = [];
  for (const failure of failures) found.push(...(await classifyProbeFailure(context, id, isFirst, failure)));
  if (failures.length === 0) return;
  const { testProgram } = failures[0]!;
  const adapted = found.some(({ featureRowIds }) => featureRowIds.has(id))
    ? undefined
    : adaptProbe(context, id, testProgram);
  if (adapted && adapted !== testProgram)
    return classifyAndRetry(context, id, isFirst, await runProbeProgram(context, id, adapted));
  for (const bucket of found) {
    // No rewrite separates the feature from a property that belongs to it, so the fault is in this feature too.
    if (bucket.cause!.properties.some(({ features }) => features.includes(id))) bucket.featureRowIds.add(id);
    getFeatureStats(context, id).buckets.add(bucket);
  }
}

/** Runs at most `getProgramCount(id)` probes for each of `features`, avoiding the known causes where possible. */
export async function probeFeatures(
  context: CompilerTestContext,
  features: readonly FeatureId[],
  getProgramCount: (id: string) => number,
): Promise<void> {
  const attempts = features.flatMap((id) =>
    FEATURES[id].probes.slice(0, getProgramCount(id)).map(async (probe, probeIndex) => {
      let failures: readonly CompilerTestFailure[] = [];
      if (FEATURES[id].isUnspecified) await runUnspecifiedProbe(context, id, probe);
      else {
        const testProgram = createProbeProgram(FEATURES[id], probe);
        getFeatureStats(context, id).programs++;
        failures = await runProbeProgram(context, id, adaptProbe(context, id, testProgram) ?? testProgram);
      }
      await context.harness.advanceProgress(FEATURES[id].name);
      return { id, probeIndex, failures };
    }),
  );
  // Probes run concurrently, but their failures are classified in catalog order.
  for (const { id, probeIndex, failures } of await Promise.all(attempts))
    await classifyAndRetry(context, id, probeIndex === 0, failures);
}

/** Runs the probes of each untested feature that the reduced `failure` uses, to identify the faulty one. */
export async function probeUntestedFeatures(context: CompilerTestContext, failure: CompilerTestFailure): Promise<void> {
  const untestedFeatures = getFailureFeatures(failure).filter(
    (id) => !context.featureStats.has(id) && !context.excludedFeatures.has(id),
  );
  context.harness.addProgressSteps(untestedFeatures.reduce((sum, id) => sum + FEATURES[id].probes.length, 0));
  await probeFeatures(context, untestedFeatures, () => Infinity);
}
