import { compilePredicate } from '../../logic/evaluate.js';
import { and } from '../../logic/terms/build.js';
import { combineHashes, hashValue } from '../../logic/values/hash.js';
import { compareValues, type Value } from '../../logic/values/value.js';
import { buildInputModel, type InputNode } from '../../solving/input-model/input-node.js';
import type { CompiledSpace } from '../model/compiled-space.js';
import { FeatureCoverage } from './feature-coverage.js';
import { FEATURE_WEIGHTS, FeatureVector, getPartitionKey } from './feature-vector.js';
import { getMagnitudeClass } from './number-classes.js';
import {
  AT_BOUNDARY,
  FAR_ABOVE,
  FAR_BELOW,
  PredicateProbes,
  getSideSign,
  type PredicateSite,
} from './predicate-probes.js';
import { addTextFeatures } from './text-features.js';
import { addVariableFeatures } from './value-features.js';

/** The independence test of a predicate is skipped once this many cases in the partition cover its feature. */
const MAX_INDEPENDENCE_HITS = 4;
/** Constants that keep the hash keys of different feature kinds distinct. Some are offsets of a small range. */
const KEY_TAGS = {
  partition: 2,
  pairwisePartition: 3,
  inputs: 5,
  results: 6,
  distanceSign: 10,
  distanceMagnitude: 20,
  memberPosition: 30,
  evaluationCount: 40,
  leftOperand: 50,
  rightOperand: 51,
} as const;
/** Evaluation counts below this are separate features; larger ones are grouped by magnitude. */
const EXACT_COUNT_LIMIT = 24;
/** After this many masked flips, the test runs with a probability inversely proportional to their count. */
const MASKED_FLIP_LIMIT = 16;

/**
 * Computes the feature vector of a case: its distance to each atomic predicate, whether that predicate independently
 * affects the outcome (as in MC/DC), and the classes of its values.
 */
export class FeatureExtractor {
  readonly coverage = new FeatureCoverage();
  private readonly probes: PredicateProbes;
  /**
   * For each partition, true if its results are constants or copies of inputs. Empty if that holds for all partitions.
   */
  private readonly hasTrivialResults: readonly boolean[];
  /** True if some character of the inputs is not restricted to a finite set. */
  private readonly hasFreeText: boolean;
  private readonly resultNodes: readonly InputNode[];
  private readonly disjunctPredicates: readonly (readonly ((values: readonly Value[]) => boolean)[])[];
  /**
   * For each feature and partition, the number of consecutive forced predicate results that left the outcome unchanged.
   */
  private readonly maskedFlipCounts = new Map<number, number>();

  constructor(private readonly compiledSpace: CompiledSpace) {
    const { space } = compiledSpace;
    this.probes = new PredicateProbes(space, and(...compiledSpace.conditions));
    const hasTrivialResults = space.partitions.map(({ resultSubterms }) =>
      resultSubterms.every(({ kind }) => kind === 'constant' || kind === 'variable'),
    );
    this.hasTrivialResults = hasTrivialResults.includes(false) ? hasTrivialResults : [];
    this.hasFreeText = compiledSpace.inputModel.nodes.some(({ kind, choices }) => kind === 'char' && !choices);
    this.resultNodes = buildInputModel(space.outputs?.variables.map(({ type }) => type) ?? []).roots;
    this.disjunctPredicates = space.partitions.map(({ disjuncts }) =>
      disjuncts.length > 1 ? disjuncts.map((term) => compilePredicate(term, space.variables)) : [],
    );
  }

  extractFeatures(values: readonly Value[], partitionIndex: number): FeatureVector {
    const { space, inputModel } = this.compiledSpace;
    const features = new FeatureVector(partitionIndex);
    features.addPartitionFeature(KEY_TAGS.partition, FEATURE_WEIGHTS.boundaryInPartition);
    features.addPairwiseFeature(combineHashes(KEY_TAGS.pairwisePartition, partitionIndex));
    this.disjunctPredicates[partitionIndex]!.forEach(
      (isSatisfied, i) => isSatisfied(values) && features.disjuncts.push(i),
    );
    addVariableFeatures(features, inputModel.roots, values, KEY_TAGS.inputs);
    if (this.hasFreeText) addTextFeatures(features, inputModel.roots, values);
    const results = space.outputs?.computeResults(values, partitionIndex);
    if (results) addVariableFeatures(features, this.resultNodes, results, KEY_TAGS.results);
    const outcomeHash = this.probes.traceOutcome(values);
    for (const site of this.probes.reachedSites) this.addSiteFeatures(features, site, values, outcomeHash);
    if (this.hasTrivialResults[partitionIndex]) features.discountWeights();
    features.addFeature(
      hashDecisionVector(inputModel.roots, values, this.probes.reachedSites),
      FEATURE_WEIGHTS.decisionVector,
    );
    return features;
  }

  private addSiteFeatures(
    features: FeatureVector,
    site: PredicateSite,
    values: readonly Value[],
    outcomeHash: number,
  ): void {
    let affectsOutcome = false;
    for (let side = FAR_BELOW; side <= FAR_ABOVE; side++) {
      if (!(site.sideMask & (1 << side))) continue;
      const isNearBoundary = side !== FAR_BELOW && side !== FAR_ABOVE;
      const actualSign = getSideSign(side);
      if (isNearBoundary)
        features.addPartitionFeature(
          combineHashes(site.id, side),
          side === AT_BOUNDARY ? FEATURE_WEIGHTS.value : FEATURE_WEIGHTS.detail,
        );
      for (let sign = site.isNumeric ? -1 : 0; sign <= 1; sign++) {
        if (site.truthMasks[sign + 1] === site.truthMasks[actualSign + 1]) continue;
        const isBoundary = isNearBoundary && site.isNumeric && Math.abs(sign - actualSign) === 1;
        const key = combineHashes(
          combineHashes(site.id, isBoundary || !site.isNumeric ? side : KEY_TAGS.distanceSign + actualSign),
          sign,
        );
        if (!this.hasIndependentEffect(key, features.partitionIndex, values, outcomeHash, site, side, sign)) continue;
        affectsOutcome = true;
        features.addFeature(key, isBoundary ? FEATURE_WEIGHTS.decidingBoundary : FEATURE_WEIGHTS.decidingSide);
        features.addPartitionFeature(key, isNearBoundary ? FEATURE_WEIGHTS.boundaryInPartition : FEATURE_WEIGHTS.value);
        if (isNearBoundary) features.addPairwiseFeature(key);
      }
    }
    const scaleKey = combineHashes(site.id, KEY_TAGS.distanceMagnitude + getMagnitudeClass(site.nearestDistance));
    features.addFeature(scaleKey, FEATURE_WEIGHTS.scale);
    features.addPartitionFeature(scaleKey, affectsOutcome ? FEATURE_WEIGHTS.detail : FEATURE_WEIGHTS.maskedScale);
    if (site.isNumeric) {
      features.addPartitionFeature(
        combineHashes(combineHashes(site.id, KEY_TAGS.leftOperand), getMagnitudeClass(site.left) >> 1),
        FEATURE_WEIGHTS.operand,
      );
      features.addPartitionFeature(
        combineHashes(combineHashes(site.id, KEY_TAGS.rightOperand), getMagnitudeClass(site.right) >> 1),
        FEATURE_WEIGHTS.operand,
      );
    }
    if (site.memberPosition >= 0)
      features.addPartitionFeature(
        combineHashes(
          combineHashes(site.id, KEY_TAGS.memberPosition + site.memberPosition),
          site.sideMask & (1 << AT_BOUNDARY),
        ),
        FEATURE_WEIGHTS.value,
      );
    if (site.evaluationCount > 1) {
      for (const [kind, count] of [
        site.positiveCount,
        site.zeroCount,
        site.evaluationCount - site.positiveCount - site.zeroCount,
      ].entries()) {
        features.addPartitionFeature(
          combineHashes(
            combineHashes(site.id, KEY_TAGS.evaluationCount + kind),
            count < EXACT_COUNT_LIMIT ? count : getMagnitudeClass(count),
          ),
          FEATURE_WEIGHTS.evaluationCount,
        );
      }
    }
  }

  private hasIndependentEffect(
    key: number,
    partitionIndex: number,
    values: readonly Value[],
    outcomeHash: number,
    site: PredicateSite,
    side: number,
    sign: number,
  ): boolean {
    const partitionKey = combineHashes(key, partitionIndex);
    if (this.coverage.getHitCount(getPartitionKey(key, partitionIndex)) >= MAX_INDEPENDENCE_HITS) return false;
    const maskedFlipCount = this.maskedFlipCounts.get(partitionKey) ?? 0;
    if (
      maskedFlipCount > MASKED_FLIP_LIMIT &&
      !this.compiledSpace.random.nextBoolean(MASKED_FLIP_LIMIT / maskedFlipCount)
    )
      return false;
    const affectsOutcome = this.probes.hashForcedOutcome(values, site, side, sign) !== outcomeHash;
    this.maskedFlipCounts.set(partitionKey, affectsOutcome ? 0 : maskedFlipCount + 1);
    return affectsOutcome;
  }
}

/**
 * Hashes the results of all decisions together, including those that do not affect this case's outcome, because
 * implementations often evaluate them all.
 */
function hashDecisionVector(
  roots: readonly InputNode[],
  values: readonly Value[],
  sites: readonly PredicateSite[],
): number {
  let hash = 0;
  for (const { id, isNumeric, truthMasks, nearestDistance } of sites)
    if (isNumeric) hash = (hash + combineHashes(id, truthMasks[Math.sign(nearestDistance) + 1]!)) | 0;
  roots.forEach((node, i) => {
    const value = values[i]!;
    if (node.choices) hash = combineHashes(hash, hashValue(value));
    if (!node.isNumeric) return;
    for (const constantValue of node.constantPool)
      hash = combineHashes(hash, Number(compareValues(value, constantValue) < 0));
    for (const other of node.comparedNodes)
      if (!other.parent) hash = combineHashes(hash, Math.sign(compareValues(value, values[other.index]!)));
  });
  return hash;
}
