import type { CompilerHarness } from './compiler-harness.js';
import type { CompilerTestFailure } from './differential-oracle.js';
import type { Detection, FailureBucket, FailureBuckets } from './failure-buckets.js';
import { FEATURE_IDS, FEATURES } from './features/catalog.js';
import { STATIC_RULES } from './features/static-errors.js';
import type { UntestedItem, Oracle } from './result.js';

/** Results of the programs that test one feature or static rule. */
export interface FeatureStats {
  programs: number;
  /** Number of programs that were judged and passed. */
  passed: number;
  readonly buckets: Set<FailureBucket>;
  differs?: string;
}

/** State shared by all stages of a compiler test. */
export interface CompilerTestContext {
  readonly harness: CompilerHarness;
  readonly buckets: FailureBuckets;
  readonly featureStats: Map<string, FeatureStats>;
  readonly oracles: readonly Oracle[];
  readonly seed: number;
  /** IDs of the features and static rules that the feature filters exclude. */
  readonly excludedFeatures: ReadonlySet<string>;
  /** Failures met while reducing a different failure of the program `origin`, and not yet triaged. */
  readonly incidentalFailures: { readonly failure: CompilerTestFailure; readonly origin: string }[];
  readonly incomplete: UntestedItem[];
}

export function getFeatureStats({ featureStats }: CompilerTestContext, id: string): FeatureStats {
  return featureStats.getOrInsertComputed(id, () => ({ programs: 0, passed: 0, buckets: new Set() }));
}

/** Creates the `Detection` for a generated program, whose only oracle is the reference interpreter. */
export function createReferenceDetection(
  { oracles }: CompilerTestContext,
  { isCompileFailure }: CompilerTestFailure,
  origin: string,
): Detection {
  return { origin, oracles: oracles.filter((oracle) => oracle === 'reference' && !isCompileFailure) };
}

/**
 * Returns one feature or rule ID per probe or negative test, in round-robin order, so that any prefix covers as many
 * IDs as possible.
 */
export function scheduleCatalogPrograms(): string[] {
  const sizes = [
    ...FEATURE_IDS.map((id) => [id, FEATURES[id].probes.length] as const),
    ...STATIC_RULES.map(({ id, violations }) => [id, violations.length + 1] as const),
  ];
  const slots = sizes.flatMap(([id, size]) => Array.from({ length: size }, (_, round) => ({ id, round })));
  return slots.sort((a, b) => a.round - b.round).map(({ id }) => id);
}
