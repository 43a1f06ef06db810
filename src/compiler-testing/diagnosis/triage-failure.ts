// Assigns a failure to the bucket of its cause, so that a known fault neither hides a new one nor is reported twice.
import { getFailingProgram, getFailureFeatures, type CompilerTestFailure } from '../differential-oracle.js';
import { isDetected, type Detection, type FailureBucket } from '../failure-buckets.js';
import { reduceAndConfirm } from '../reduction/reduce-and-confirm.js';
import { createReferenceDetection, type CompilerTestContext } from '../test-context.js';
import { avoidCauses, findTriggeredCauses, type Cause } from './cause.js';
import { diagnoseFailure, type ProbeOrigin } from './diagnose-failure.js';

export interface TriageOptions {
  /** The program's name in a finding. */
  readonly origin: string;
  readonly probe?: ProbeOrigin;
  /** Called before each reduction. If it returns false, the failure stays unclassified. */
  readonly mayReduce?: () => boolean;
  /** Called with a reduced failure before it is diagnosed. */
  readonly onReduced?: (failure: CompilerTestFailure) => Promise<void>;
}

/** Maximum number of new causes sought in one program. */
const MAX_CAUSES_PER_PROGRAM = 3;

interface Retry {
  /** The known bucket that explains the failure. */
  readonly bucket?: FailureBucket | undefined;
  /** The failure that remains without the known causes. */
  readonly residual?: CompilerTestFailure | undefined;
}

/** Tests the program of `failure` again without the known causes that it triggers. */
async function retryWithoutKnownCauses(
  { harness, buckets }: CompilerTestContext,
  failure: CompilerTestFailure,
): Promise<Retry> {
  const testProgram = getFailingProgram(failure);
  // The properties of a cause may also occur with other features than those with which they were confirmed.
  const candidates = buckets.findCompatibleBuckets(failure).flatMap((bucket) => {
    const cause: Cause = bucket.cause!.properties.length > 0 ? { ...bucket.cause!, features: [] } : bucket.cause!;
    return findTriggeredCauses([cause], testProgram).length > 0 ? { bucket, cause } : [];
  });
  if (candidates.length === 0) return { residual: failure };
  const certain = candidates.find(({ bucket }) => buckets.isCertainCause(bucket))?.bucket;
  if (failure.kind === 'missing-check') return { bucket: candidates[0]!.bucket };
  const variant = avoidCauses([...candidates.map(({ cause }) => cause), ...buckets.causes], testProgram);
  if (!variant) return certain ? { bucket: certain } : { residual: failure };
  const [residual] = (await harness.runExperiment(variant, false)).failures;
  if (residual) return { residual };
  const bucket = certain ?? candidates.find(({ cause }) => cause.properties.length > 0)?.bucket;
  return bucket ? { bucket } : { residual: failure };
}

/** Returns the buckets of the faults that the program of `start` shows. Only new buckets get an example. */
export async function triageFailure(
  context: CompilerTestContext,
  start: CompilerTestFailure,
  { origin, probe, mayReduce = () => true, onReduced }: TriageOptions,
): Promise<FailureBucket[]> {
  const { buckets } = context;
  const found = new Set<FailureBucket>();
  while (found.size < MAX_CAUSES_PER_PROGRAM) {
    const { bucket: known, residual } = await retryWithoutKnownCauses(context, start);
    if (known && found.size === 0) found.add(known);
    if (!residual || (residual === start && found.size > 0) || !mayReduce()) break;
    const reduced = await reduceAndConfirm(context, residual, origin);
    await onReduced?.(reduced);
    const usedFeatures = getFailureFeatures(reduced);
    const probedFeature = probe && usedFeatures.includes(probe.feature) ? probe.feature : undefined;
    const bucket =
      buckets.findBucketByFeatures(reduced, probedFeature) ??
      buckets.findOrCreateBucket(reduced, await diagnoseFailure(context, reduced, residual, probe));
    if (found.has(bucket)) break;
    found.add(bucket);
    buckets.proposeExample(bucket, reduced);
  }
  return [...found];
}

/** Triages the failure of a generated program, and counts it in its buckets. */
export async function reportFailure(
  context: CompilerTestContext,
  failure: CompilerTestFailure,
  options: TriageOptions,
): Promise<FailureBucket[]> {
  const detection: Detection = createReferenceDetection(context, failure, options.origin);
  const found = await triageFailure(context, failure, options);
  if (isDetected(failure, detection)) for (const bucket of found) context.buckets.addOccurrence(bucket, detection);
  return found;
}

/** Maximum number of reductions in one call of `reportIncidentalFailures`. */
const MAX_INCIDENTAL_REDUCTIONS = 6;

/** Reports the failures that reductions have met, and that differ from the failure being reduced. */
export async function reportIncidentalFailures(context: CompilerTestContext): Promise<void> {
  let reductionCount = 0;
  const mayReduce = (): boolean => reductionCount++ < MAX_INCIDENTAL_REDUCTIONS;
  for (let item; (item = context.incidentalFailures.shift());) {
    const { failure, origin } = item;
    const isConfirmed =
      failure.kind !== 'timeout' ||
      (await context.harness.runExperiment(failure.testProgram, false)).failures[0]?.kind === 'timeout';
    if (isConfirmed) await reportFailure(context, failure, { origin: `a reduction of ${origin}`, mayReduce });
  }
}
