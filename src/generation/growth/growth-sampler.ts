// Vibrates the size, depth and path length of structured inputs, by constructing them at sizes up to `MAX_SIZE`.
import { getEvaluationStepCount } from '../../logic/evaluate.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import { getConjuncts, isOperation } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { getReachableTerms } from '../../logic/terms/traverse.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import { getNestedValues, type Value } from '../../logic/values/value.js';
import type { InputNode } from '../../solving/input-model/input-node.js';
import { tryWithinBudget } from '../../solving/step-budget.js';
import type { CaseHashSet } from '../case-hash-set.js';
import type { CompiledSpace } from '../model/compiled-space.js';
import type { Sample } from '../model/input-space.js';
import { OperationWalk } from './operation-walk.js';

/** The target size is log-uniform between `min` and a limit that grows by `growth` with each attempt. */
const SIZES = { min: 6, initial: 20, growth: 12 } as const;
const MAX_SIZE = 300;
/** Successive multiples of this number, modulo 1, are a low-discrepancy sequence. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** After an attempt exceeds `MAX_STEPS`, later sizes are at most this fraction of its size. */
const SIZE_REDUCTION = 0.7;
/** Evaluator steps for one construction, for one of a small part, and for validating one sample and computing its results. */
const MAX_STEPS = { construction: 200_000, part: 3000, evaluation: 100_000 } as const;
/** Steps that the sampler may spend: initially, for each of the first `earlySampleCount` samples, and for later ones. */
const STEP_CREDITS = { initial: 1_000_000, early: 1000, late: 1, earlySampleCount: 1200 } as const;
/** One sample in this many is constructed, by how much the mutation of random values would miss. */
const SAMPLE_INTERVALS = { recursive: 2, related: 2, independent: 10 } as const;
const ATTEMPTS_PER_SAMPLE = 8;
const SEED_ATTEMPTS = 30;
const PARTS_PER_CONSTRUCTION = 8;
const MAX_SEED_SIZE = 12;
const MAX_PART_SIZE = 12;
/** Thresholds on one uniform draw that selects the step. Construction takes the rest. */
const STEP_THRESHOLDS = { varyArgumentBelow: 0.3, applyOperationBelow: 0.4 } as const;
/** Numbers of variants among which new arguments are selected, chosen uniformly. */
const ARGUMENT_CANDIDATE_COUNTS = [1, 1, 4, 8, 16];
const MAX_OPERATION_COUNT = 16;
/** A sample with more nested values is not mutated further, because that would slow every later case. */
const MAX_SMALL_VALUE_COUNT = 60;

function isInCollection({ parent }: InputNode): boolean {
  return parent !== undefined && ((parent.sizeNode !== undefined && !parent.isString) || isInCollection(parent));
}

/** Returns `Infinity` if the specification bounds every size within the range of random values. */
function getSampleInterval({ inputModel: { nodes }, valueConstructor, conditions }: CompiledSpace): number {
  if (valueConstructor.pool.hasRecursiveType) return SAMPLE_INTERVALS.recursive;
  const unboundedNodes = nodes.filter(
    (node) => node.sizeNode && !isInCollection(node) && node.sizeNode.high > node.sizeNode.maxMagnitude,
  );
  const hasLargeMinimum = nodes.some(({ sizeNode }) => sizeNode && sizeNode.low > MAX_SEED_SIZE);
  if (unboundedNodes.length === 0 && !hasLargeMinimum) return Infinity;
  const hasRelatedElements =
    nodes.some((node) => isInCollection(node) && [...node.comparedNodes, ...node.sameTypeNodes].some(isInCollection)) ||
    [...getReachableTerms(...conditions)].some((term) => term.kind === 'bound' || isOperation(term, 'sorted', 'sum'));
  return hasRelatedElements ? SAMPLE_INTERVALS.related : SAMPLE_INTERVALS.independent;
}

export function isSmallSample({ values }: Sample): boolean {
  return getNestedValues(values).length <= MAX_SMALL_VALUE_COUNT;
}

export class GrowthSampler {
  /** Small samples that nest two constructors of a recursive type in a new way. The caller removes them. */
  readonly novelSamples: Sample[] = [];
  private readonly constructorPairs = new Set<number>();
  private readonly sampleInterval: number;
  private readonly walk: OperationWalk;
  /** The conditions of the space, alone and with the guard of each partition that has a sample. */
  private readonly goals: (readonly Term[])[];
  private stepBalance: number = STEP_CREDITS.initial;
  private sizeLimit: number = MAX_SIZE;
  private attemptCount: number = 0;
  private lastSample: Sample | undefined;

  constructor(
    private readonly compiledSpace: CompiledSpace,
    private readonly emittedCases: CaseHashSet,
    coveredPartitionIndices: readonly number[],
  ) {
    const { conditions, space } = compiledSpace;
    this.sampleInterval = coveredPartitionIndices.length > 0 ? getSampleInterval(compiledSpace) : Infinity;
    this.walk = new OperationWalk(compiledSpace);
    this.goals = coveredPartitionIndices.flatMap((index) => [
      conditions,
      [...conditions, ...getConjuncts(space.partitions[index]!.guard)],
    ]);
  }

  /** Returns small constructed samples, from which the boundary goals and the mutations start. */
  createSeeds(): Sample[] {
    const attemptCount = this.sampleInterval <= SAMPLE_INTERVALS.related ? SEED_ATTEMPTS : 0;
    return Array.from({ length: attemptCount }, (_, i) =>
      this.spendSteps(() => this.constructSample(1 + Math.floor((MAX_SEED_SIZE * i) / attemptCount))),
    ).filter((sample): sample is Sample => sample !== undefined && isSmallSample(sample));
  }

  /** Returns a new sample if one is due at `sampleIndex` and the step budget allows it. */
  nextSample(sampleIndex: number): Sample | undefined {
    const isEarly = sampleIndex < STEP_CREDITS.earlySampleCount;
    this.stepBalance += isEarly ? STEP_CREDITS.early : STEP_CREDITS.late;
    if (sampleIndex % this.sampleInterval !== 0 || this.sampleInterval === Infinity) return undefined;
    for (let attempt = 0; attempt < ATTEMPTS_PER_SAMPLE && this.stepBalance > 0; attempt++) {
      const sample = this.spendSteps(() => this.takeStep());
      if (sample && this.emittedCases.add(sample.values)) return (this.lastSample = sample);
    }
    return undefined;
  }

  private spendSteps(createSample: () => Sample | undefined): Sample | undefined {
    if (this.stepBalance <= 0) return undefined;
    const initialSteps = getEvaluationStepCount();
    const sample = createSample();
    this.stepBalance -= getEvaluationStepCount() - initialSteps;
    return sample;
  }

  private takeStep(): Sample | undefined {
    const { lastSample, walk } = this;
    const { random } = this.compiledSpace;
    const draw = random.nextFloat();
    if (lastSample && walk.hasArgument && draw < STEP_THRESHOLDS.varyArgumentBelow)
      return this.varyArguments(lastSample);
    if (lastSample && walk.hasOperation && draw < STEP_THRESHOLDS.applyOperationBelow)
      return this.applyOperations(lastSample);
    const maxSize = Math.min(this.sizeLimit, SIZES.initial + SIZES.growth * this.attemptCount++);
    const sample = this.constructSample(
      Math.round(SIZES.min * (maxSize / SIZES.min) ** ((this.attemptCount * GOLDEN_RATIO) % 1)),
    );
    return (sample && walk.hasArgument && random.nextBoolean() && this.varyArguments(sample)) || sample;
  }

  /** Returns the variant of `start` whose results take the most steps, because it reaches the most of the structure. */
  private varyArguments(start: Sample): Sample | undefined {
    let best: { sample: Sample; stepCount: number } | undefined;
    for (let count = this.compiledSpace.random.pickElement(ARGUMENT_CANDIDATE_COUNTS); count > 0; count--) {
      const values = this.walk.varyArgument((best?.sample ?? start).values);
      const initialSteps = getEvaluationStepCount();
      const sample = this.emittedCases.has(values) ? undefined : this.validateValues(values)?.sample;
      const stepCount = getEvaluationStepCount() - initialSteps;
      if (sample && stepCount > (best?.stepCount ?? 0)) best = { sample, stepCount };
    }
    return best?.sample;
  }

  private applyOperations(start: Sample): Sample | undefined {
    const { random, valueConstructor } = this.compiledSpace;
    let current = this.validateValues(start.values);
    for (let count = 1 + random.nextLogUniform(MAX_OPERATION_COUNT); count > 0 && current?.results; count--) {
      const values = this.walk.applyResults(current.sample.values, current.results);
      current = this.validateValues(this.walk.varyArgument(values)) ?? current;
    }
    if (current) valueConstructor.addShapes(current.sample.values);
    return current?.sample;
  }

  private constructSample(size: number): Sample | undefined {
    const { random, valueConstructor } = this.compiledSpace;
    for (let i = 0; valueConstructor.pool.hasRecursiveType && i < PARTS_PER_CONSTRUCTION; i++) this.constructPart(size);
    const values = valueConstructor.constructValues(random.pickElement(this.goals), size, MAX_STEPS.construction);
    if (values instanceof EvaluationLimitError) this.reduceSizeLimit(size);
    return values && !(values instanceof EvaluationLimitError) ? this.validateValues(values, size)?.sample : undefined;
  }

  /** Adds a small value to the pool, because large recursive values are only as varied as their parts. */
  private constructPart(maxSize: number): void {
    const { random, valueConstructor, conditions } = this.compiledSpace;
    const values = valueConstructor.constructValues(
      conditions,
      random.nextInt(1, Math.min(maxSize, MAX_PART_SIZE)),
      MAX_STEPS.part,
    );
    if (!values || values instanceof EvaluationLimitError) return;
    const pairCount = this.constructorPairs.size;
    for (const pair of valueConstructor.addShapes(values)) this.constructorPairs.add(pair);
    const sample = this.constructorPairs.size > pairCount && this.validateValues(values)?.sample;
    if (sample) this.novelSamples.push(sample);
  }

  private reduceSizeLimit(size: number): void {
    this.sizeLimit = Math.max(SIZES.min, Math.min(this.sizeLimit, SIZE_REDUCTION * Math.max(size, this.sizeLimit / 2)));
  }

  /** Accepts only valid `values` whose results are cheap to compute. If they are not, reduces the limit below `size`. */
  private validateValues(
    values: readonly Value[],
    size?: number,
  ): { sample: Sample; results: readonly Value[] | undefined } | undefined {
    const { compiledSpace } = this;
    const { variables, outputs } = compiledSpace.space;
    const stepLimit = getEvaluationStepCount() + MAX_STEPS.evaluation;
    const validated = tryWithinBudget(MAX_STEPS.evaluation, () => {
      if (!variables.every(({ type }, i) => conformsToType(values[i]!, type))) return undefined;
      const partitionIndex = compiledSpace.findCandidatePartitionIndex(values, 0);
      if (partitionIndex < 0) return undefined;
      return {
        sample: { values, partitionIndex, origin: 'vibration' as const },
        results: outputs?.findResults(values, partitionIndex),
      };
    });
    if (!(validated instanceof EvaluationLimitError) && getEvaluationStepCount() < stepLimit) return validated;
    if (size !== undefined) this.reduceSizeLimit(size);
    return undefined;
  }
}
