import { combineHashes } from '../../logic/values/hash.js';

/** The gain of the first case that covers a feature, by kind of feature. */
export const FEATURE_WEIGHTS = {
  partition: 1e6,
  disjunct: 400,
  decidingBoundary: 100,
  decidingSide: 50,
  boundaryInPartition: 16,
  goal: 10,
  variableRelation: 12,
  decisionVector: 12,
  textClass: 10,
  value: 6,
  scale: 4,
  operand: 4,
  novelty: 4,
  detail: 2,
  evaluationCount: 1,
  coarseElement: 1,
  fineElement: 0.5,
  /** The magnitude of the distance of a predicate that does not affect the outcome. */
  maskedScale: 0.5,
} as const;
const MAX_PAIRWISE_FEATURES = 48;
/** Keeps the key of a feature within a partition distinct from the other keys derived from that feature. */
const PARTITION_KEY_OFFSET = 1000;

export function getPartitionKey(key: number, partitionIndex: number): number {
  return combineHashes(key, partitionIndex + PARTITION_KEY_OFFSET);
}

/**
 * The hashed coverage features of one case, with their weights. `pairwiseFeatures` are coarse features that are covered
 * in pairs.
 */
export class FeatureVector {
  readonly keys: number[] = [];
  readonly weights: number[] = [];
  readonly pairwiseFeatures: number[] = [];
  /**
   * Indices of the partition's disjuncts that the case satisfies. They are test requirements, so they are stored
   * exactly and not hashed.
   */
  readonly disjuncts: number[] = [];

  /** Total number of keys and value fields in the maps of unbounded size. */
  sizePenalty: number = 0;

  constructor(readonly partitionIndex: number) {}

  addFeature(key: number, weight: number): void {
    this.keys.push(key);
    this.weights.push(weight);
  }

  addPartitionFeature(key: number, weight: number): void {
    this.addFeature(getPartitionKey(key, this.partitionIndex), weight);
  }

  /** Halves every weight below `FEATURE_WEIGHTS.goal`, which leaves the boundary features unchanged. */
  discountWeights(): void {
    this.weights.forEach((weight, i) => weight < FEATURE_WEIGHTS.goal && (this.weights[i] = weight / 2));
  }

  addPairwiseFeature(key: number): void {
    if (this.pairwiseFeatures.length < MAX_PAIRWISE_FEATURES) this.pairwiseFeatures.push(key);
  }
}
