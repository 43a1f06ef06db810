// Random-walk sampling with adaptive operator selection (probability matching), and solver restarts with blocking
// clauses.
import { compare, constant, getConjuncts, or, reference } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { CaseHashSet } from './case-hash-set.js';
import type { CompiledSpace } from './model/compiled-space.js';
import type { Sample, SampleOrigin } from './model/input-space.js';

/** Number of random walks per partition, small enough that their current values fit in the CPU cache. */
const CHAINS_PER_PARTITION = 96;
const OPERATORS = ['mutate', 'mutateTwice', 'redraw', 'crossOver', 'repair'] as const;
/** Added to the squared success rate, so that no operator's weight reaches 0. */
const MIN_OPERATOR_SCORE = 1e-4;
/** Factor applied to an operator's counts whenever the schedule is recomputed. */
const STATISTICS_DECAY = 0.7;
/** Total operator cost allowed for finding one new sample. */
const ATTEMPT_BUDGET = {
  max: 400_000,
  base: 8000,
  perEmittedCase: 400,
} as const;
/** Above this cost without a new sample, `repair` is chosen with `STALLED_REPAIR_PROBABILITY`. */
const STALL_COST = 2000;
const STALLED_REPAIR_PROBABILITY = 0.3;
const FAILED_REPAIR_COST_DIVISOR = 6;
/** Fraction of the default SMT budget for a solver restart. */
const SOLVER_BUDGET_FACTOR = 0.25;
const REPAIR_ROUNDS = 10;

type Operator = (typeof OPERATORS)[number];
/** Prior weight of each operator, by the diversity of its results. `OPERATOR_COSTS` has the relative running times. */
const OPERATOR_PRIORS: Readonly<Record<Operator, number>> = {
  mutate: 6,
  mutateTwice: 4,
  redraw: 1,
  crossOver: 0.2,
  repair: 1,
};
const OPERATOR_COSTS: Readonly<Record<Operator, number>> = {
  mutate: 1,
  mutateTwice: 1.3,
  redraw: 2,
  crossOver: 3,
  repair: 60,
};
const SCHEDULE_LENGTH = 256;
/** The schedule is recomputed at increasing intervals, up to this many passes over it. */
const MAX_SCHEDULE_REPEATS = 32;
/** The solver is queried for a new case only while at most this many cases have been emitted. */
const MAX_CASES_FOR_SOLVER_RESTART = 64;

/** The random walks of one partition, with the success rate of each operator in it. */
class PartitionWalk {
  readonly chains: (readonly Value[])[] = [];
  readonly attemptCounts: number[] = OPERATORS.map(() => 1);
  readonly successCounts: number[] = OPERATORS.map(() => 1);
  private schedule: number[] = [];
  private revisionCount: number = 0;
  private remainingRepeats: number = 0;
  private scheduleIndex: number = 0;

  nextOperatorIndex(compiledSpace: CompiledSpace): number {
    if (this.scheduleIndex >= this.schedule.length && --this.remainingRepeats > 0) this.scheduleIndex = 0;
    if (this.scheduleIndex >= this.schedule.length) {
      this.remainingRepeats = Math.min(MAX_SCHEDULE_REPEATS, 2 * ++this.revisionCount);
      const weights = OPERATORS.map(
        (operator, i) =>
          (OPERATOR_PRIORS[operator] / OPERATOR_COSTS[operator]) *
          ((this.successCounts[i]! / this.attemptCounts[i]!) ** 2 + MIN_OPERATOR_SCORE),
      );
      const total = weights.reduce((sum, weight) => sum + weight);
      const slotCounts = weights.map((weight, i) =>
        Math.max(OPERATORS[i] === 'repair' ? 0 : 1, Math.round((SCHEDULE_LENGTH * weight) / total)),
      );
      this.schedule = compiledSpace.random.toShuffled(
        slotCounts.flatMap((slotCount, i) => Array<number>(slotCount).fill(i)),
      );
      for (const counts of [this.attemptCounts, this.successCounts])
        counts.forEach((count, i) => (counts[i] = slotCounts[i] ? count * STATISTICS_DECAY : count));
      this.scheduleIndex = 0;
    }
    return this.schedule[this.scheduleIndex++]!;
  }
}

/** Generates samples at high throughput by random walks from valid samples, visiting the partitions round-robin. */
export class RandomWalkSampler {
  private readonly walks: PartitionWalk[];
  private readonly activePartitions: number[] = [];
  private roundRobinIndex: number = 0;
  private isExhausted: boolean = false;

  constructor(
    private readonly compiledSpace: CompiledSpace,
    private readonly emittedCases: CaseHashSet,
    private readonly origin: SampleOrigin,
  ) {
    this.walks = compiledSpace.space.partitions.map(() => new PartitionWalk());
  }

  /** Adds the valid `values` as the current state of a walk in the partition. */
  addStartValues(values: readonly Value[], partitionIndex: number): void {
    const { chains } = this.walks[partitionIndex]!;
    if (chains.length === 0) this.activePartitions.push(partitionIndex);
    chains[
      chains.length < CHAINS_PER_PARTITION
        ? chains.length
        : this.compiledSpace.random.nextInt(0, CHAINS_PER_PARTITION - 1)
    ] = values;
  }

  /** Returns a new sample, or `undefined` if the attempt budget is exhausted and the solver finds none. */
  nextSample(): Sample | undefined {
    const { compiledSpace, activePartitions } = this;
    if (this.isExhausted) return undefined;
    const attemptBudget = Math.min(
      ATTEMPT_BUDGET.max,
      ATTEMPT_BUDGET.base + ATTEMPT_BUDGET.perEmittedCase * this.emittedCases.count,
    );
    for (let totalCost = 0; totalCost < attemptBudget && activePartitions.length > 0;) {
      this.roundRobinIndex = this.roundRobinIndex + 1 < activePartitions.length ? this.roundRobinIndex + 1 : 0;
      const sourcePartitionIndex = activePartitions[this.roundRobinIndex]!;
      const walk = this.walks[sourcePartitionIndex]!;
      // After many failures the cheap operators are unlikely to find a new sample, so use `repair` more often.
      const operatorIndex =
        totalCost > STALL_COST && compiledSpace.random.nextBoolean(STALLED_REPAIR_PROBABILITY)
          ? OPERATORS.indexOf('repair')
          : walk.nextOperatorIndex(compiledSpace);
      const values = this.applyOperator(OPERATORS[operatorIndex]!, walk.chains, sourcePartitionIndex);
      const partitionIndex = values ? compiledSpace.findCandidatePartitionIndex(values, sourcePartitionIndex) : -1;
      walk.attemptCounts[operatorIndex]!++;
      if (values && partitionIndex >= 0 && this.emittedCases.add(values)) {
        walk.successCounts[operatorIndex]!++;
        this.addStartValues(values, partitionIndex);
        return { values, partitionIndex, origin: this.origin };
      }
      // A failed repair indicates a tightly constrained space and is charged less; a duplicate indicates an exhausted
      // space.
      totalCost += OPERATOR_COSTS[OPERATORS[operatorIndex]!] / (values ? 1 : FAILED_REPAIR_COST_DIVISOR);
    }
    const solverSample = this.solveForNewCase();
    this.isExhausted = !solverSample;
    return solverSample;
  }

  /**
   * Queries the solver for a sample distinct from all known ones, for spaces whose solutions are too sparse for random
   * walks.
   */
  private solveForNewCase(): Sample | undefined {
    const { compiledSpace } = this;
    const knownInputs = this.walks.flatMap(({ chains }) => chains);
    if (knownInputs.length === 0 || this.emittedCases.count > MAX_CASES_FOR_SOLVER_RESTART) return undefined;
    const createBlockingClause = (values: readonly Value[]): Term =>
      or(
        ...compiledSpace.space.variables.map((variable, i) =>
          compare('<>', reference(variable), constant(values[i]!, variable.type)),
        ),
      );
    const solverResult = compiledSpace.goalSolver.findInputs(
      [or(...compiledSpace.space.partitions.map(({ guard }) => guard)), ...knownInputs.map(createBlockingClause)],
      { smt: { budgetFactor: SOLVER_BUDGET_FACTOR } },
    );
    if (solverResult.kind !== 'sat' || !this.emittedCases.add(solverResult.values)) return undefined;
    const partitionIndex = compiledSpace.findPartitionIndex(solverResult.values);
    this.addStartValues(solverResult.values, partitionIndex);
    return { values: solverResult.values, partitionIndex, origin: this.origin };
  }

  private applyOperator(
    operator: Operator,
    chains: readonly (readonly Value[])[],
    partitionIndex: number,
  ): readonly Value[] | undefined {
    const { mutator, random, space } = this.compiledSpace;
    const parent = random.pickElement(chains);
    switch (operator) {
      case 'mutate':
        return mutator.mutateInputs(parent);
      case 'mutateTwice':
        return mutator.mutateInputs(mutator.mutateInputs(parent));
      case 'redraw':
        return mutator.drawInputs();
      case 'crossOver':
        return mutator.crossOver(parent, random.pickElement(chains));
      case 'repair':
        return this.compiledSpace.goalSolver.repairCandidate(
          getConjuncts(space.partitions[partitionIndex]!.guard),
          mutator.mutateInputs(parent),
          REPAIR_ROUNDS,
        );
    }
  }
}
