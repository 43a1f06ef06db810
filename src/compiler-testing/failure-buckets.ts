// Failure bucketing: one bucket, and so one finding, for each cause.
import { isDeepStrictEqual } from 'node:util';
import type { CompilerHarness, NegativeTestFailure } from './compiler-harness.js';
import { includesAll, type Cause, type Diagnosis } from './diagnosis/cause.js';
import { getFailureFeatures, type CompilerTestFailure } from './differential-oracle.js';
import type { FeatureId } from './features/catalog.js';
import type { StaticRule } from './features/static-errors.js';
import { getUsedFeatures } from './features/usage.js';
import type { TestProgram } from './programs/test-program.js';
import { ORACLES, type Finding, type Oracle, type ViolatedRelation } from './result.js';

/** A group of failures that have the same cause. */
export interface FailureBucket {
  /** Absent for a bucket of invalid programs. */
  readonly cause?: Cause;
  readonly isCompileFailure?: boolean | undefined;
  /** All features used by the bucket's first reduced program. */
  readonly usedFeatures: readonly FeatureId[];
  /** IDs of the feature table rows that this bucket marks as failing. */
  readonly featureRowIds: Set<string>;
  /** Reported only if `finding.occurrences` is positive. */
  finding: Finding;
}

/** The program in which a failure was detected, and the oracles that detected it. */
export interface Detection {
  readonly origin: string;
  readonly oracles: readonly Oracle[];
  readonly relation?: ViolatedRelation;
  readonly detail?: string;
  /** True if a slice failed, while the whole program passed on the same input. */
  readonly isSliceOnly?: boolean | undefined;
}

/** Returns true if an oracle detected the failure, or its `kind` (such as a crash or a rejection) needs no oracle. */
export function isDetected({ kind }: CompilerTestFailure, { oracles }: Detection): boolean {
  return oracles.length > 0 || (kind !== 'wrong-output' && kind !== 'missing-check');
}

/** Returns a key that is equal for diagnoses of one cause. */
function getCauseKey({ features, properties }: Cause, title: string): unknown {
  if (properties.length > 0) return properties.map(({ id }) => id);
  return features.length > 0 ? new Set(features) : title;
}

export class FailureBuckets {
  readonly all: FailureBucket[] = [];
  private readonly passingFeatureSets: (readonly FeatureId[])[] = [];

  constructor(private readonly harness: CompilerHarness) {}

  /** The causes of all failures of valid programs, except those of missing run-time checks. */
  get causes(): Cause[] {
    return this.all.flatMap(({ cause, finding }) => (finding.kind !== 'missing-check' && cause) || []);
  }

  /** The `causes` that a variation confirmed, or whose features have never worked together. */
  get confirmedCauses(): Cause[] {
    return this.causes.filter((cause) => cause.properties.length > 0 || this.isCertainCause({ cause }));
  }

  recordPassingProgram({ checked, runs }: TestProgram): void {
    this.passingFeatureSets.push(...runs.map((run) => getUsedFeatures(checked, run)));
  }

  /** Returns the number of passing probe runs that used all of `features`. */
  countPassingPrograms(features: readonly FeatureId[]): number {
    return this.passingFeatureSets.filter((passed) => includesAll(passed, features)).length;
  }

  /** Returns true if `bucket` is identified by features alone, which fail in their simplest use or have never passed together. */
  isCertainCause({ cause }: Pick<FailureBucket, 'cause'>): boolean {
    return cause?.properties.length === 0 && (cause.isFundamental || this.countPassingPrograms(cause.features) === 0);
  }

  /**
   * Returns the buckets whose fault could also produce `failure`. Miscompiled code can write wrong values, crash or
   * hang, but a wrong output is never attributed to a crash or a timeout.
   */
  findCompatibleBuckets({ kind, isCompileFailure }: CompilerTestFailure): FailureBucket[] {
    const isAbnormalExit = !isCompileFailure && (kind === 'crash' || kind === 'timeout');
    return this.all.filter(
      ({ cause, finding, isCompileFailure: isBucketCompileFailure }) =>
        cause &&
        isBucketCompileFailure === isCompileFailure &&
        (finding.kind === kind || (isAbnormalExit && finding.kind !== 'missing-check')),
    );
  }

  /**
   * Returns a compatible bucket that is identified by features alone, all of which the reduced `failure` still uses. If
   * reduction could not remove `probedFeature`, the bucket must be certain, or its example must use that feature too.
   */
  findBucketByFeatures(failure: CompilerTestFailure, probedFeature: FeatureId | undefined): FailureBucket | undefined {
    const usedFeatures = getFailureFeatures(failure);
    return this.findCompatibleBuckets(failure).findLast((bucket) => {
      const { features, properties } = bucket.cause!;
      const isMatch = properties.length === 0 && features.length > 0 && includesAll(usedFeatures, features);
      return isMatch && (!probedFeature || bucket.usedFeatures.includes(probedFeature) || this.isCertainCause(bucket));
    });
  }

  /** Returns the bucket with the cause of `diagnosis`, creating it with the reduced `failure` as its example if needed. */
  findOrCreateBucket(failure: CompilerTestFailure, { cause, title, needs, featureRowIds }: Diagnosis): FailureBucket {
    const hasSameCause = (bucket: FailureBucket): boolean =>
      !!bucket.cause && isDeepStrictEqual(getCauseKey(bucket.cause, bucket.finding.title), getCauseKey(cause, title));
    const description = { ...this.createFindingExample(failure), title, ...(needs.length > 0 && { needs }) };
    let bucket = this.findCompatibleBuckets(failure).find(hasSameCause);
    if (!bucket && failure.kind === 'wrong-output') {
      // A wrong output replaces a run-time crash or timeout that has the same cause as the finding's example.
      bucket = this.all.find((other) => !other.isCompileFailure && hasSameCause(other));
      if (bucket) {
        const { origin, oracles, occurrences } = bucket.finding;
        bucket.finding = { ...description, origin, oracles, occurrences };
      }
    }
    if (!bucket) {
      bucket = {
        cause,
        isCompileFailure: failure.isCompileFailure,
        usedFeatures: getFailureFeatures(failure),
        featureRowIds: new Set(),
        finding: { ...description, origin: '', oracles: [], occurrences: 0 },
      };
      this.all.push(bucket);
    }
    for (const id of featureRowIds) bucket.featureRowIds.add(id);
    return bucket;
  }

  /** Makes `reduced` the example of `bucket`, if no oracle has detected the current example. */
  proposeExample(bucket: FailureBucket, reduced: CompilerTestFailure): void {
    const { finding } = bucket;
    if (finding.occurrences === 0 && reduced.kind === finding.kind)
      bucket.finding = { ...finding, ...this.createFindingExample(reduced) };
  }

  /** Counts one failing program in `bucket`. */
  addOccurrence(bucket: FailureBucket, { origin, oracles, relation, detail, isSliceOnly }: Detection): void {
    const { onlyInSlices, ...finding } = bucket.finding;
    const isFirst = finding.occurrences === 0;
    bucket.finding = {
      ...(isFirst && detail && { detail }),
      ...finding,
      ...(isFirst && { origin }),
      ...(relation && !finding.relation && { relation }),
      ...(isSliceOnly && (isFirst || onlyInSlices) && { onlyInSlices: true }),
      oracles: ORACLES.filter((oracle) => finding.oracles.includes(oracle) || oracles.includes(oracle)),
      occurrences: finding.occurrences + 1,
    };
  }

  /**
   * Records the failure of an invalid program, whose first error is `error`. Each unenforced rule gets its own bucket;
   * crashes on invalid programs share one, as do timeouts.
   */
  addNegativeTestFailure(
    { id, name }: Pick<StaticRule, 'id' | 'name'>,
    { program, error, origin }: { program: string; error: string; origin: string },
    { kind, message }: NegativeTestFailure,
  ): FailureBucket {
    const isAccepted = kind === 'accepted-invalid';
    let bucket = this.all.find(
      ({ cause, featureRowIds, finding }) => !cause && finding.kind === kind && (!isAccepted || featureRowIds.has(id)),
    );
    if (!bucket) {
      const title = isAccepted
        ? `A program with ${name} is accepted`
        : `The compiler ${kind === 'crash' ? 'crashes' : 'does not terminate'} on an invalid program`;
      const example = { program, input: [], expected: [], actual: [], detail: `${error}${message && `; ${message}`}` };
      const finding = { kind, title, ...example, origin: '', oracles: [], occurrences: 0 };
      this.all.push((bucket = { usedFeatures: [], featureRowIds: new Set(), finding }));
    }
    bucket.featureRowIds.add(id);
    this.addOccurrence(bucket, { origin, oracles: [] });
    return bucket;
  }

  private createFindingExample(
    failure: CompilerTestFailure,
  ): Omit<Finding, 'title' | 'origin' | 'oracles' | 'occurrences'> {
    const { kind, testProgram, actual, isCompileFailure, detail } = failure;
    const { input = [], expected = [] } = (!isCompileFailure && failure.run) || {};
    return {
      kind,
      program: this.harness.applyDialect(testProgram),
      input,
      expected,
      actual,
      ...(detail && { detail }),
    };
  }
}
