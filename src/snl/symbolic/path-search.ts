// Dynamic symbolic execution with generational search: every decision of each new run is negated in turn.
import { and, compare, not, numeral, reference } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getFreeVariables, hasFreeVariable } from '../../logic/terms/traverse.js';
import { type CheckSat, getSolverStepCount, runSolverSession } from '../../solving/smt/solve.js';
import type { SolverResult } from '../../solving/solver-result.js';
import type { CheckedProgram } from '../check/ir.js';
import type { SyntaxNode } from '../syntax/tree.js';
import { type ConcolicRun, type InputSource, type PathDecision, runConcolic, type SymbolicInput } from './concolic.js';

/** Most path conditions are easy. The reduced budget keeps a hard one from consuming the steps of all the others. */
export const PATH_QUERY_BUDGET_FACTOR = 0.2;
const MAX_OVERFLOW_QUERIES = 8;
/** After this many `unknown` results at one source location, its decisions are negated only to cover a new branch. */
const MAX_UNKNOWN_RESULTS = 3;
/** The step budget of symbolic execution (excluding the solver), and the overhead charged per run and per decision. */
const BASE_STEPS = 600_000;
const STEPS_PER_CLASS = 10_000;
const STEPS_PER_RUN = 2000;
const STEPS_PER_DECISION = 50;

export interface SymbolicInputSpace {
  readonly source: InputSource;
  /** Returns the variables to solve for, starting with the inputs in order, and the constraint on them. */
  getSolverScope(run: ConcolicRun): readonly [readonly Variable[], Term];
}

export interface PathSearchLimits {
  readonly maxClasses: number;
  /** A decision that has occurred this many times in a run is negated only to cover a new branch. */
  readonly loopBound: number;
  readonly solverSteps: number;
  /** Enables queries for overflowing inputs, which can cost more than all other queries together. */
  readonly searchOverflow: boolean;
  /** Minimizes inputs and removes implied decisions, for classes that are displayed to the user. */
  readonly minimizeClasses: boolean;
}

/** The limit that left some inputs unexplored. */
export type IncompletenessReason = 'loops' | 'classes' | 'solver' | 'length';

/** A node of the execution tree. Runs with the same decisions so far reach the same node. */
interface DecisionNode {
  /** Indexed by outcome (0 for false). An explored outcome holds the next node. */
  readonly children: (DecisionNode | IncompletenessReason | 'infeasible' | undefined)[];
}

export interface ExploredRun {
  readonly run: ConcolicRun;
  /** The decisions that are not known to be implied by earlier ones. */
  readonly essential: readonly PathDecision[];
}

export interface PathSearchResult {
  /** One run for each path equivalence class. */
  readonly classes: readonly ExploredRun[];
  /** For each run-time check that can fail, input values that make it fail. */
  readonly failures: readonly { readonly inputs: readonly SymbolicInput[]; readonly values: readonly number[] }[];
  readonly incompletenessReasons: ReadonlySet<IncompletenessReason>;
}

type FaultSite = Pick<PathDecision, 'at' | 'fault'>;

interface PendingInput {
  readonly values: readonly number[];
  readonly decision?: PathDecision;
}

export function createRangeConstraint({ variable, low, high }: Omit<SymbolicInput, 'type'>): Term {
  return and(compare('>=', reference(variable), numeral(low)), compare('<=', reference(variable), numeral(high)));
}

/** Executes an input, solves for inputs that negate each of its decisions, and adds them to the worklist. */
class PathSearch implements PathSearchResult {
  readonly classes: ExploredRun[] = [];
  readonly failures: PathSearchResult['failures'][number][] = [];
  readonly incompletenessReasons = new Set<IncompletenessReason>();
  private readonly root: DecisionNode = { children: [] };
  private readonly nodes: DecisionNode[] = [this.root];
  private readonly worklist: PendingInput[];
  private readonly coveredBranches = new Set<number>();
  private readonly targetedBranches = new Set<number>();
  private readonly faultsByLocation = new Map<SyntaxNode, Set<string>>();
  private readonly overflowQueryCounts = new Map<SyntaxNode, number>();
  private readonly unknownCounts = new Map<SyntaxNode, number>();
  private readonly solverStepLimit: number;

  constructor(
    program: CheckedProgram,
    space: SymbolicInputSpace,
    seeds: readonly (readonly number[])[],
    private readonly limits: PathSearchLimits,
    visit?: (run: ConcolicRun, checkSat: CheckSat) => void,
  ) {
    this.solverStepLimit = getSolverStepCount() + limits.solverSteps;
    this.worklist = seeds.map((values) => ({ values }));
    let steps = BASE_STEPS + STEPS_PER_CLASS * limits.maxClasses;
    while (steps > 0 && this.worklist.length > 0 && this.classes.length < limits.maxClasses) {
      const run = runConcolic(program, space.source, this.takeNextInput().values);
      steps -= run.builder.stepCount + STEPS_PER_RUN + STEPS_PER_DECISION * run.decisions.length;
      const path = this.insertRun(run);
      if (!path) continue;
      runSolverSession(...space.getSolverScope(run), (checkSat) => {
        this.expandRun(run, path, checkSat);
        if (!run.exceededLimit && getSolverStepCount() < this.solverStepLimit) visit?.(run, checkSat);
      });
    }
    for (const child of this.nodes.flatMap(({ children }) => children)) {
      if (typeof child === 'string' && child !== 'infeasible') this.incompletenessReasons.add(child);
    }
  }

  /**
   * Lower values run first: seeds, then uncovered branches, then by `occurrence`, so that loops cannot starve other
   * decisions.
   */
  private getPriority(decision: PathDecision | undefined): number {
    if (!decision) return -2;
    const { otherBranch, occurrence } = decision;
    return otherBranch !== undefined && !this.coveredBranches.has(otherBranch) ? -1 : occurrence;
  }

  private takeNextInput(): PendingInput {
    const best = this.worklist.reduce((a, b) => (this.getPriority(b.decision) < this.getPriority(a.decision) ? b : a));
    return this.worklist.splice(this.worklist.indexOf(best), 1)[0]!;
  }

  /**
   * Returns true if the pending inputs with at least the priority of `decision` already suffice to reach `maxClasses`.
   */
  private exceedsClassLimit(decision: PathDecision): boolean {
    const priority = this.getPriority(decision);
    const precedingInputs = this.worklist.filter((pending) => this.getPriority(pending.decision) <= priority);
    return precedingInputs.length >= this.limits.maxClasses - this.classes.length && priority >= 0 && !decision.fault;
  }

  /**
   * Adds the run to the execution tree. Returns the node of each decision, or undefined if the path was already
   * explored.
   */
  private insertRun({ decisions, branches }: ConcolicRun): DecisionNode[] | undefined {
    for (const branch of branches) this.coveredBranches.add(branch);
    let isNew = this.nodes.length === 1 && this.classes.length === 0;
    let node = this.root;
    const path = decisions.map(({ outcome }) => {
      const parent = node;
      const child = parent.children[Number(outcome)];
      node = typeof child === 'object' ? child : { children: [] };
      if (node !== child) this.nodes.push((parent.children[Number(outcome)] = node));
      isNew ||= node !== child;
      return parent;
    });
    return isNew ? path : undefined;
  }

  private hasFailed({ at, fault }: FaultSite): boolean {
    return this.faultsByLocation.get(at)?.has(fault!) ?? false;
  }

  private recordFailure(decision: FaultSite, inputs: readonly SymbolicInput[], values: readonly number[]): void {
    if (this.hasFailed(decision)) return;
    this.faultsByLocation.getOrInsertComputed(decision.at, () => new Set()).add(decision.fault!);
    this.failures.push({ inputs, values });
  }

  private expandRun(run: ConcolicRun, path: readonly DecisionNode[], checkSat: CheckSat): void {
    const { decisions, inputs } = run;
    const getSibling = (i: number): DecisionNode['children'][number] =>
      path[i]!.children[Number(!decisions[i]!.outcome)];
    decisions.forEach((decision, i) => {
      if (getSibling(i) !== undefined) return;
      const prefix = decisions.slice(0, i).map(({ term }) => term);
      const exceedsClassLimit = this.exceedsClassLimit(decision);
      // Beyond the class limit, a query is useful only to show that earlier decisions imply this one.
      const variables = [...getFreeVariables(decision.term)];
      if (
        exceedsClassLimit &&
        !(this.limits.minimizeClasses && prefix.some((term) => hasFreeVariable(term, variables)))
      ) {
        path[i]!.children[Number(!decision.outcome)] = 'classes';
        return;
      }
      const solveNegation = (): SolverResult =>
        getSolverStepCount() < this.solverStepLimit
          ? checkSat(and(...prefix, not(decision.term)), {
              preferSmall: this.limits.minimizeClasses && !exceedsClassLimit,
              skipValidation: decision.fault === undefined,
              budgetFactor: PATH_QUERY_BUDGET_FACTOR,
            })
          : { kind: 'unknown', reason: 'the solver step budget is exhausted' };
      if (decision.fault === 'overflow' && decision.outcome)
        path[i]!.children[0] = this.searchForOverflow(decision, inputs, solveNegation);
      else path[i]!.children[Number(!decision.outcome)] = this.negateDecision(decision, inputs, solveNegation);
    });
    const last = decisions.at(-1);
    const failedCheck = last?.fault !== undefined && !last.outcome;
    if (run.fault) this.recordFailure({ at: run.fault.at, fault: run.fault.kind }, inputs, run.values);
    if (run.exceededLimit) this.incompletenessReasons.add('length');
    // An overflowing run forms a class only if no input avoids the overflow. Otherwise it lies on the boundary of
    // another class.
    else if (!failedCheck || last.fault !== 'overflow' || getSibling(decisions.length - 1) === 'infeasible') {
      this.classes.push({ run, essential: decisions.filter((_, i) => getSibling(i) !== 'infeasible') });
    }
  }

  private searchForOverflow(
    decision: PathDecision,
    inputs: readonly SymbolicInput[],
    solveNegation: () => SolverResult,
  ): 'infeasible' | undefined {
    const queryCount = this.overflowQueryCounts.get(decision.at) ?? 0;
    if (!this.limits.searchOverflow || queryCount >= MAX_OVERFLOW_QUERIES || this.hasFailed(decision)) return undefined;
    this.overflowQueryCounts.set(decision.at, queryCount + 1);
    const result = solveNegation();
    if (result.kind === 'sat') this.recordFailure(decision, inputs, result.values.map(Number));
    return result.kind === 'unsat' ? 'infeasible' : undefined;
  }

  /**
   * Solves for the opposite outcome of `decision`. Returns the status of that outcome, which applies until a run
   * explores it.
   */
  private negateDecision(
    decision: PathDecision,
    inputs: readonly SymbolicInput[],
    solveNegation: () => SolverResult,
  ): IncompletenessReason | 'infeasible' {
    const { otherBranch: branch, occurrence } = decision;
    const isNewEdge = branch !== undefined && !this.coveredBranches.has(branch) && !this.targetedBranches.has(branch);
    if (occurrence >= this.limits.loopBound && !isNewEdge && decision.fault !== 'overflow') return 'loops';
    const unknownCount = this.unknownCounts.get(decision.at) ?? 0;
    if (unknownCount >= MAX_UNKNOWN_RESULTS && !isNewEdge) return 'solver';
    const result = solveNegation();
    if (result.kind === 'unsat') return 'infeasible';
    if (result.kind !== 'sat') return (this.unknownCounts.set(decision.at, unknownCount + 1), 'solver');
    const values = result.values.map(Number);
    if (branch !== undefined) this.targetedBranches.add(branch);
    if (decision.fault && decision.outcome) this.recordFailure(decision, inputs, values);
    this.worklist.push({ values, decision });
    return 'classes';
  }
}

/** Explores the paths of a program. `visit` is called with each new run, and can make its own solver queries. */
export function searchPaths(...args: ConstructorParameters<typeof PathSearch>): PathSearchResult {
  return new PathSearch(...args);
}
