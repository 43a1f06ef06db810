// Lazy greedy maximum coverage, with hill climbing on each selected candidate.
import TinyQueue from 'tinyqueue';
import { getEvaluationStepCount } from '../../logic/evaluate.js';
import { hashTerm, hashValues } from '../../logic/values/hash.js';
import type { Value } from '../../logic/values/value.js';
import type { BoundaryGoal } from '../boundaries/boundary-goals.js';
import type { CaseHashSet } from '../case-hash-set.js';
import type { CompiledSpace } from '../model/compiled-space.js';
import type { Sample } from '../model/input-space.js';
import type { CorpusEntry } from '../seed-corpus.js';
import type { FeatureExtractor } from './feature-extractor.js';
import { FEATURE_WEIGHTS, type FeatureVector } from './feature-vector.js';

/** Average evaluator steps allowed per variant. Fewer variants are tried if they cost more. */
const STEPS_PER_VARIANT = 2500;
/** Probability that a variant derives from the best candidate and not from an emitted sample. */
const BEST_PARENT_PROBABILITY = 0.85;
/** A candidate is selected if its updated gain is at least this fraction of the next upper bound. */
const GAIN_TOLERANCE = 0.9;
/** Maximum number of candidates requeued in one selection. */
const MAX_GAIN_UPDATES = 200;
/** Thresholds on one uniform draw that selects how a variant is made. Mutation takes the rest. */
const VARIANT_THRESHOLDS = {
  boundaryGoalBelow: 0.25,
  redrawAbove: 0.94,
} as const;
const REPAIR_ROUNDS = 6;
/** Maximum number of mutations of a variant after the first. */
const MAX_EXTRA_MUTATIONS = 3;
/** Maximum number of its parent's goals that a variant keeps when it gains a new goal. */
const MAX_INHERITED_GOALS = 3;
/** Number of random goals examined to find an uncovered one. */
const GOAL_SAMPLE_SIZE = 3;

interface Candidate extends Sample {
  readonly goals: readonly BoundaryGoal[];
  readonly features: FeatureVector;
  /** The last computed marginal gain. Gains never increase, so this is an upper bound. */
  gain: number;
}

/**
 * Orders the first cases: each is the candidate with the highest marginal coverage gain, improved by hill climbing on
 * its variants.
 */
export class GreedyPrioritizer {
  private readonly queue = new TinyQueue<Candidate>([], (a, b) => b.gain - a.gain);
  private readonly selectedSamples: Sample[] = [];

  constructor(
    private readonly compiledSpace: CompiledSpace,
    private readonly featureExtractor: FeatureExtractor,
    private readonly goals: readonly BoundaryGoal[],
    private readonly emittedCases: CaseHashSet,
  ) {}

  addCandidate({ goal, isExtreme, ...sample }: CorpusEntry): void {
    const candidate = this.createCandidate(sample, goal ? [goal] : []);
    if (isExtreme) {
      candidate.features.addFeature(hashValues(sample.values), FEATURE_WEIGHTS.decidingBoundary);
      candidate.gain += FEATURE_WEIGHTS.decidingBoundary;
    }
    this.queue.push(candidate);
  }

  /** Marks the features of `sample`, which was emitted without this prioritizer, as covered. */
  recordSample(sample: Sample): void {
    this.selectCandidate(this.createCandidate(sample, []));
  }

  /** Returns the queued candidate with the highest gain, after scoring up to `variantCount` variants of it. */
  nextSample(variantCount: number): Sample | undefined {
    const { random } = this.compiledSpace;
    const initialBest = this.popBestCandidate();
    let best = initialBest;
    const stepLimit = getEvaluationStepCount() + variantCount * STEPS_PER_VARIANT;
    for (let i = 0; i < variantCount && getEvaluationStepCount() < stepLimit; i++) {
      const parent =
        best && random.nextBoolean(BEST_PARENT_PROBABILITY) ? best : random.pickElement(this.selectedSamples);
      const variant = parent && this.createVariant(parent, parent === best ? best.goals : []);
      if (!variant) continue;
      // The candidate with the lower gain is queued if it has a feature that no other case covers.
      const isBetter = !best || variant.gain >= best.gain;
      const displaced = isBetter ? best : variant;
      if (isBetter) best = variant;
      if (displaced && (displaced === initialBest || this.hasUniqueFeature(displaced, best!)))
        this.queue.push(displaced);
    }
    if (best) this.selectCandidate(best);
    return best && { values: best.values, partitionIndex: best.partitionIndex, origin: best.origin };
  }

  private selectCandidate(candidate: Candidate): void {
    this.emittedCases.add(candidate.values);
    this.featureExtractor.coverage.recordFeatures(candidate.features);
    this.selectedSamples.push(candidate);
  }

  private hasUniqueFeature({ features }: Candidate, other: Candidate): boolean {
    const { coverage } = this.featureExtractor;
    return features.keys.some(
      (key, i) =>
        features.weights[i]! >= FEATURE_WEIGHTS.value &&
        coverage.getHitCount(key) === 0 &&
        !other.features.keys.includes(key),
    );
  }

  private popBestCandidate(): Candidate | undefined {
    for (let staleCount = 0, top = this.queue.pop(); top; top = this.queue.pop()) {
      if (this.emittedCases.has(top.values)) continue;
      top.gain = this.featureExtractor.coverage.computeGain(top.features);
      if (top.gain >= GAIN_TOLERANCE * (this.queue.peek()?.gain ?? 0) || ++staleCount > MAX_GAIN_UPDATES) return top;
      this.queue.push(top);
    }
    return undefined;
  }

  private createVariant(parent: Sample, goals: readonly BoundaryGoal[]): Candidate | undefined {
    const { compiledSpace } = this;
    const { random, mutator } = compiledSpace;
    const randomDraw = random.nextFloat();
    const goal = randomDraw < VARIANT_THRESHOLDS.boundaryGoalBelow ? this.pickUncoveredGoal() : undefined;
    let values: readonly Value[] | undefined = parent.values;
    if (goal) values = compiledSpace.goalSolver.repairCandidate(goal.conditions, values, REPAIR_ROUNDS);
    else if (randomDraw > VARIANT_THRESHOLDS.redrawAbove) values = mutator.drawInputs();
    else
      for (let mutationCount = 1 + random.nextLogUniform(MAX_EXTRA_MUTATIONS); mutationCount > 0; mutationCount--)
        values = mutator.mutateInputs(values);
    if (values && compiledSpace.findCandidatePartitionIndex(values, parent.partitionIndex) < 0)
      values = compiledSpace.goalSolver.repairCandidate([], values, REPAIR_ROUNDS);
    if (!values || this.emittedCases.has(values) || hashValues(values) === hashValues(parent.values)) return undefined;
    const partitionIndex = compiledSpace.findCandidatePartitionIndex(values, parent.partitionIndex);
    if (partitionIndex < 0) return undefined;
    const preservedGoals = goals.filter(
      (parentGoal) =>
        parentGoal !== goal && parentGoal.conditions.every((condition) => compiledSpace.isSatisfied(condition, values)),
    );
    const origin =
      parent.origin === 'output' && this.hasSameResults(parent, values, partitionIndex) ? 'output' : 'vibration';
    return this.createCandidate(
      { values, partitionIndex, origin },
      goal ? [...preservedGoals.slice(-MAX_INHERITED_GOALS), goal] : preservedGoals,
    );
  }

  private hasSameResults(parent: Sample, values: readonly Value[], partitionIndex: number): boolean {
    const { computeResults } = this.compiledSpace.space.outputs!;
    return (
      hashValues(computeResults(values, partitionIndex) ?? []) ===
      hashValues(computeResults(parent.values, parent.partitionIndex) ?? [])
    );
  }

  private pickUncoveredGoal(): BoundaryGoal | undefined {
    const { random } = this.compiledSpace;
    const sampledGoals = Array.from({ length: GOAL_SAMPLE_SIZE }, () => random.pickElement(this.goals));
    return (
      sampledGoals.find((goal) => goal && this.featureExtractor.coverage.getHitCount(goal.goalKey) === 0) ??
      sampledGoals[0]
    );
  }

  private createCandidate(sample: Sample, goals: readonly BoundaryGoal[]): Candidate {
    const features = this.featureExtractor.extractFeatures(sample.values, sample.partitionIndex);
    for (const goal of goals) {
      features.addFeature(goal.goalKey, FEATURE_WEIGHTS.goal);
      features.addFeature(hashValues(goal.conditions.map(hashTerm)), FEATURE_WEIGHTS.goal);
    }
    return {
      values: sample.values,
      partitionIndex: sample.partitionIndex,
      origin: sample.origin,
      goals,
      features,
      gain: this.featureExtractor.coverage.computeGain(features),
    };
  }
}
