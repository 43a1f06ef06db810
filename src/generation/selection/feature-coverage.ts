import { FEATURE_WEIGHTS, type FeatureVector } from './feature-vector.js';

/** Weight of the feature pairs of a case, whose gain is divided by the number of pairwise features. */
const PAIRWISE_WEIGHT = 6;
/**
 * A `sizePenalty` of this value halves the gain of a case, because large cases are harder to read and slower to run.
 */
const HALF_GAIN_SIZE_PENALTY = 150;

/** Maps a feature key to an index of a hit count table. */
const TABLE_MASK = 2 ** 18 - 1;
/** Hit counts are stored in one byte, and saturate at this value. */
const MAX_HIT_COUNT = 255;
const DECAY_RATE = 2;
const DECAY_EXPONENT = 1.5;
/** The fraction of its weight that a feature contributes, by hit count. */
const DECAY = Float64Array.from(
  { length: MAX_HIT_COUNT + 1 },
  (_, count) => 1 / (1 + DECAY_RATE * count) ** DECAY_EXPONENT,
);

/** The hit count of each feature and feature pair, from which the marginal gain of a case is computed. */
export class FeatureCoverage {
  private readonly hitCounts = new Uint8Array(TABLE_MASK + 1);
  private readonly pairHitCounts = new Uint8Array(TABLE_MASK + 1);

  /** The covered disjunct indices of each partition; `undefined` for a partition without a case. */
  private readonly coveredDisjuncts: (Set<number> | undefined)[] = [];

  getHitCount(key: number): number {
    return this.hitCounts[key & TABLE_MASK]!;
  }

  computeGain({ partitionIndex, disjuncts, keys, weights, pairwiseFeatures, sizePenalty }: FeatureVector): number {
    const { hitCounts, pairHitCounts } = this;
    const coveredDisjuncts = this.coveredDisjuncts[partitionIndex];
    let requirementGain = coveredDisjuncts ? 0 : FEATURE_WEIGHTS.partition;
    for (const disjunct of disjuncts) if (!coveredDisjuncts?.has(disjunct)) requirementGain += FEATURE_WEIGHTS.disjunct;
    let gain = 0;
    for (let i = 0; i < keys.length; i++) gain += weights[i]! * DECAY[hitCounts[keys[i]! & TABLE_MASK]!]!;
    let pairGain = 0;
    for (let i = 1; i < pairwiseFeatures.length; i++) {
      for (let j = 0; j < i; j++)
        pairGain += DECAY[pairHitCounts[(pairwiseFeatures[i]! + pairwiseFeatures[j]!) & TABLE_MASK]!]!;
    }
    return (
      requirementGain +
      (gain + (PAIRWISE_WEIGHT * pairGain) / Math.max(1, pairwiseFeatures.length)) /
        (1 + sizePenalty / HALF_GAIN_SIZE_PENALTY)
    );
  }

  recordFeatures({ partitionIndex, disjuncts, keys, pairwiseFeatures }: FeatureVector): void {
    const coveredDisjuncts = (this.coveredDisjuncts[partitionIndex] ??= new Set());
    for (const disjunct of disjuncts) coveredDisjuncts.add(disjunct);
    const incrementCount = (table: Uint8Array, key: number): void => {
      if (table[key & TABLE_MASK]! < MAX_HIT_COUNT) table[key & TABLE_MASK]!++;
    };
    for (const key of keys) incrementCount(this.hitCounts, key);
    for (let i = 1; i < pairwiseFeatures.length; i++)
      for (let j = 0; j < i; j++) incrementCount(this.pairHitCounts, pairwiseFeatures[i]! + pairwiseFeatures[j]!);
  }
}
