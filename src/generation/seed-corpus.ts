import { isOutOfRange } from '../logic/analysis/propagate-intervals.js';
import { getEvaluationStepCount } from '../logic/evaluate.js';
import { TRUE, and, getConjuncts } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { LocalSearchBudget } from '../solving/local-search/restart-solver.js';
import { getSolverStepCount } from '../solving/smt/solve.js';
import type { SolverResult } from '../solving/solver-result.js';
import { BoundaryGoalCollector, type BoundaryGoal } from './boundaries/boundary-goals.js';
import type { CompiledSpace } from './model/compiled-space.js';
import type { GoalOptions } from './model/goal-solver.js';
import type { Sample, SampleOrigin } from './model/input-space.js';

const RANDOM_DRAW_COUNT = 200;
const RANDOM_DRAW_STEPS = 3_000_000;
const SEEDS_PER_PARTITION = 8;
const MAX_GOALS = 2500;
/**
 * Evaluator step budget for all boundary goals of a space. `GOAL_SOLVER_STEPS` is the SMT budget for the goals that
 * local search misses.
 */
const GOAL_STEPS = { flat: 10_000_000, recursive: 200_000 };
const GOAL_SOLVER_STEPS = { scalar: 200_000, compound: 40_000 };
/** Fraction of the default SMT budget for one boundary goal. */
const GOAL_BUDGET_FACTOR = 0.02;
const SEARCH_BUDGETS = {
  /** For every boundary goal. */
  boundary: { attemptCount: 2, maxRounds: 12 },
  /** For a boundary that the first pass reached in no context. */
  boundaryRetry: { attemptCount: 3, maxRounds: 30 },
} as const;
/** The portfolio for a partition or a disjunct. */
const REQUIRED_GOAL_STAGES: GoalOptions = {
  presolve: true,
  localSearch: { attemptCount: 4, maxRounds: 30 },
  construction: { attemptCount: 40, maxSteps: 1_500_000 },
  enumeration: { maxSteps: 20_000 },
  smt: {},
  localSearchRetry: { attemptCount: 30, maxRounds: 150 },
  isRequired: true,
};
/** The sources of start values, which successive attempts of a local search cycle through. */
const START_SOURCES = ['samePartition', 'anyPartition', 'random'] as const;
/** Local search rounds for repairing one start value into a partition. */
const SEED_REPAIR_ROUNDS = 60;

/** A valid sample, with the boundary goal it was generated for. */
export interface CorpusEntry extends Sample {
  readonly goal?: BoundaryGoal | undefined;
  /** True if the sample has a property that no feature expresses, such as a result of the maximum size. */
  readonly isExtreme?: boolean;
}

/** Finds the initial samples for each partition, disjunct and boundary goal, with the solver portfolio. */
export class SeedCorpus {
  readonly entries: CorpusEntry[] = [];
  readonly inputsByPartition: (readonly Value[])[][];
  /** The solver result for each partition without a sample, by partition index. */
  readonly uncoveredPartitions = new Map<number, SolverResult>();
  /** The disjuncts that were proved unsatisfiable. */
  readonly unsatisfiableDisjuncts: Term[] = [];

  constructor(
    private readonly compiledSpace: CompiledSpace,
    seedsPerPartition: number = SEEDS_PER_PARTITION,
  ) {
    const { partitions } = compiledSpace.space;
    this.inputsByPartition = partitions.map(() => []);
    const stepLimit = getEvaluationStepCount() + RANDOM_DRAW_STEPS;
    for (let i = 0; i < RANDOM_DRAW_COUNT && getEvaluationStepCount() < stepLimit; i++) {
      const values = compiledSpace.mutator.drawInputs();
      const partitionIndex = compiledSpace.findCandidatePartitionIndex(values, i % partitions.length);
      if (partitionIndex >= 0 && this.inputsByPartition[partitionIndex]!.length < seedsPerPartition)
        this.addEntry(values, partitionIndex, 'input');
    }
    partitions.forEach(({ guard }, partitionIndex) => {
      for (let i = this.inputsByPartition[partitionIndex]!.length; i < seedsPerPartition; i++) {
        const values = compiledSpace.goalSolver.repairInputs(
          getConjuncts(guard),
          i % 2 ? this.pickStartValues(partitionIndex) : compiledSpace.mutator.drawInputs(),
          SEED_REPAIR_ROUNDS,
        );
        if (values) this.addEntry(values, partitionIndex, 'input');
      }
      if (this.inputsByPartition[partitionIndex]!.length > 0) return;
      const solverResult = this.findInputs([guard], partitionIndex);
      if (solverResult.kind !== 'sat') this.uncoveredPartitions.set(partitionIndex, solverResult);
    });
  }

  addEntry(values: readonly Value[], likelyPartitionIndex: number, origin: SampleOrigin, goal?: BoundaryGoal): void {
    const partitionIndex = this.compiledSpace.findPartitionIndex(values, likelyPartitionIndex);
    if (partitionIndex < 0) return;
    this.entries.push({ values, partitionIndex, origin, goal });
    this.inputsByPartition[partitionIndex]!.push(values);
  }

  coverDisjuncts(): void {
    this.compiledSpace.space.partitions.forEach(({ disjuncts }, partitionIndex) => {
      if (disjuncts.length < 2 || this.uncoveredPartitions.has(partitionIndex)) return;
      for (const term of disjuncts) {
        if (this.inputsByPartition[partitionIndex]!.some((values) => this.compiledSpace.isSatisfied(term, values)))
          continue;
        if (this.findInputs(getConjuncts(term), partitionIndex).kind === 'unsat')
          this.unsatisfiableDisjuncts.push(term);
      }
    });
  }

  /** Searches for a sample for every boundary goal, and returns the goals that were satisfied. */
  coverBoundaries(): BoundaryGoal[] {
    const { compiledSpace } = this;
    const { hasRecursiveType } = compiledSpace.valueConstructor.pool;
    const goals = this.collectBoundaryGoals();
    const stepLimit = getEvaluationStepCount() + GOAL_STEPS[hasRecursiveType ? 'recursive' : 'flat'];
    const satisfiedGoals = new Set<BoundaryGoal>();
    const satisfiedGoalKeys = new Set<number>();
    const recordSolution = ({ goal, partitionIndex }: PendingGoal, values: readonly Value[] | undefined): void => {
      if (!values) return;
      this.addEntry(values, partitionIndex, 'vibration', goal);
      satisfiedGoals.add(goal);
      satisfiedGoalKeys.add(goal.goalKey);
    };
    const getUnsatisfiedGoals = (): PendingGoal[] => goals.filter(({ goal }) => !satisfiedGoals.has(goal));
    for (const pendingGoal of goals)
      if (getEvaluationStepCount() < stepLimit)
        recordSolution(
          pendingGoal,
          this.searchLocally(pendingGoal.goal.conditions, pendingGoal.partitionIndex, SEARCH_BUDGETS.boundary),
        );
    for (const pendingGoal of getUnsatisfiedGoals()) {
      if (getEvaluationStepCount() < stepLimit && !satisfiedGoalKeys.has(pendingGoal.goal.goalKey))
        recordSolution(
          pendingGoal,
          this.searchLocally(pendingGoal.goal.conditions, pendingGoal.partitionIndex, SEARCH_BUDGETS.boundaryRetry),
        );
    }
    const solverStepLimit =
      getSolverStepCount() +
      GOAL_SOLVER_STEPS[compiledSpace.inputModel.nodes.some(({ sizeNode }) => sizeNode) ? 'compound' : 'scalar'];
    const solverGoals = getUnsatisfiedGoals().filter(({ goal }) => !satisfiedGoalKeys.has(goal.goalKey));
    // The SMT encoding of a recursive type is large, and has only the shallow values that construction also finds.
    if (solverGoals.length > 0 && !hasRecursiveType)
      compiledSpace.goalSolver.solveGoals(GOAL_BUDGET_FACTOR, (solveGoal) => {
        for (const pendingGoal of solverGoals) {
          if (satisfiedGoalKeys.has(pendingGoal.goal.goalKey) || getSolverStepCount() > solverStepLimit) continue;
          recordSolution(pendingGoal, solveGoal(pendingGoal.goal.conditions));
        }
      });
    return [...satisfiedGoals];
  }

  private collectBoundaryGoals(): PendingGoal[] {
    const { conditions, space, extremes } = this.compiledSpace;
    const collector = new BoundaryGoalCollector();
    const pendingGoals: PendingGoal[] = [];
    const collectGoals = (
      term: Term,
      requiredTruth: boolean | undefined,
      pathCondition: Term,
      partitionIndex: number,
    ): void => {
      if (pendingGoals.length < MAX_GOALS) collector.collectGoals(term, requiredTruth, pathCondition);
      for (const goal of collector.goals.slice(pendingGoals.length)) pendingGoals.push({ goal, partitionIndex });
    };
    collector.addCornerGoals(conditions);
    if (extremes !== undefined) collector.addExtremeGoals(space.variables, extremes);
    space.partitions.forEach(({ guard }, partitionIndex) =>
      collectGoals(guard, space.partitions.length === 1 ? true : undefined, TRUE, partitionIndex),
    );
    space.partitions.forEach(({ guard, resultSubterms }, partitionIndex) => {
      for (const subterm of this.uncoveredPartitions.has(partitionIndex) ? [] : resultSubterms)
        collectGoals(subterm, undefined, guard, partitionIndex);
    });
    for (const condition of conditions) collectGoals(and(condition), true, TRUE, 0);
    return pendingGoals.filter(
      ({ goal }) => !goal.conditions.some((condition) => isOutOfRange(condition, this.compiledSpace.scope)),
    );
  }

  private pickStartValues(partitionIndex: number): readonly Value[] {
    const { random, mutator } = this.compiledSpace;
    return (
      random.pickElement(this.inputsByPartition[partitionIndex]!) ??
      random.pickElement(this.entries)?.values ??
      mutator.drawInputs()
    );
  }

  private pickSearchStart(partitionIndex: number, attemptIndex: number): readonly Value[] {
    const { random, mutator } = this.compiledSpace;
    const source = START_SOURCES[attemptIndex % START_SOURCES.length];
    if (source === 'random') return mutator.drawInputs();
    return this.pickStartValues(
      source === 'samePartition' ? partitionIndex : random.nextInt(0, this.inputsByPartition.length - 1),
    );
  }

  private solveGoal(goal: readonly Term[], partitionIndex: number, options: GoalOptions): SolverResult {
    return this.compiledSpace.goalSolver.findInputs(goal, {
      ...options,
      pickStart: (attemptIndex) => this.pickSearchStart(partitionIndex, attemptIndex),
    });
  }

  private searchLocally(
    goal: readonly Term[],
    partitionIndex: number,
    localSearch: LocalSearchBudget,
  ): readonly Value[] | undefined {
    const solverResult = this.solveGoal(goal, partitionIndex, { localSearch });
    return solverResult.kind === 'sat' ? solverResult.values : undefined;
  }

  private findInputs(goal: readonly Term[], partitionIndex: number): SolverResult {
    const solverResult = this.solveGoal(goal, partitionIndex, REQUIRED_GOAL_STAGES);
    if (solverResult.kind === 'sat') this.addEntry(solverResult.values, partitionIndex, 'input');
    return solverResult;
  }
}

interface PendingGoal {
  readonly goal: BoundaryGoal;
  /** The partition whose samples are preferred as start values. */
  readonly partitionIndex: number;
}
