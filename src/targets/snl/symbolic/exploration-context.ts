import type { ProgramFlow } from '../../../flow/graph.js';
import { and, FALSE } from '../../../logic/terms/build.js';
import type { Term } from '../../../logic/terms/term.js';
import { getReachableTerms } from '../../../logic/terms/traverse.js';
import { isNum, toDouble } from '../../../logic/values/number.js';
import type { Value } from '../../../logic/values/value.js';
import type { CheckedProgram } from '../../../snl/check/ir.js';
import { tryWithinComplexityLimit } from '../../../snl/symbolic/expression-builder.js';
import { PathQueryPlanner } from '../../../snl/symbolic/path-query-planner.js';
import { createRangeConstraint, PATH_QUERY_BUDGET_FACTOR } from '../../../snl/symbolic/path-search.js';
import type { Signature } from '../../../sofl/specification.js';
import { type CheckSat, getSolverStepCount } from '../../../solving/smt/solve.js';
import type { SolverResult } from '../../../solving/solver-result.js';
import type { Contract, Execution } from '../../target.js';
import type { FixedSizeInputs } from './fixed-size-inputs.js';

/**
 * Magnitude limit for inputs in a failure search. It is raised to four times the largest constant in the specification.
 */
const MIN_FAILURE_SEARCH_MAGNITUDE = 1_000_000;
/** Proving that no input fails is expensive, so failure queries have a budget separate from that for paths. */
const FAILURE_STEP_BUDGET = 800_000;

type FailureKind = 'fault' | 'overflow' | 'result';

export interface ExplorationSubject {
  readonly program: CheckedProgram;
  readonly flow: ProgramFlow;
  readonly signature: Signature;
  readonly execute: (inputValues: readonly Value[]) => Execution;
}

/** State shared by the stages of one exploration: the solver budgets, and the inputs found. */
export class ExplorationContext {
  readonly inputs: (readonly Value[])[] = [];
  readonly planner: PathQueryPlanner;
  /** Number of queries that returned neither `sat` nor `unsat`, or were skipped. */
  undecidedCount = 0;
  /** The branches and failures that `inputs` already exercise. */
  private readonly observedSignatures = new Set<number | string>();
  private readonly maxFailureMagnitude: number;
  private solverStepLimit = 0;
  private remainingFailureSteps = 0;
  /**
   * Queries are ordered by increasing difficulty, so a kind of failure is not queried again after an `unknown` result.
   */
  private readonly undecidedFailureKinds = new Set<FailureKind>();

  constructor(
    readonly subject: ExplorationSubject,
    readonly contract: Contract,
    targetPaths: readonly number[],
  ) {
    this.planner = new PathQueryPlanner(subject.flow, targetPaths);
    const constants = [...getReachableTerms(contract.pre, contract.post)].flatMap((term) =>
      term.kind === 'constant' && isNum(term.value) ? [Math.ceil(Math.abs(toDouble(term.value)))] : [],
    );
    this.maxFailureMagnitude = constants.reduce(
      (largest, magnitude) => Math.max(largest, 4 * magnitude),
      MIN_FAILURE_SEARCH_MAGNITUDE,
    );
  }

  /** Sets the budget for path queries to `steps`, and resets the budget for failure queries. */
  resetBudget(steps: number): void {
    this.solverStepLimit = getSolverStepCount() + steps;
    this.remainingFailureSteps = Math.min(steps, FAILURE_STEP_BUDGET);
    this.undecidedFailureKinds.clear();
  }

  /** Reduces the remaining budget for path queries to at most `steps`. */
  capBudget(steps: number): void {
    this.solverStepLimit = Math.min(this.solverStepLimit, getSolverStepCount() + steps);
  }

  get hasFailureBudget(): boolean {
    return this.remainingFailureSteps > 0;
  }

  /** Returns whether `condition` is satisfiable, or undefined if that is unknown. */
  isFeasible(checkSat: CheckSat, condition: Term): boolean | undefined {
    if (this.isBudgetExhausted) return undefined;
    const { kind } = checkSat(condition, { budgetFactor: PATH_QUERY_BUDGET_FACTOR / 2, skipValidation: true });
    return kind === 'sat' || kind === 'unsat' ? kind === 'sat' : undefined;
  }

  get isBudgetExhausted(): boolean {
    return getSolverStepCount() >= this.solverStepLimit;
  }

  runQuery(checkSat: CheckSat, buildCondition: () => Term, preferSmall: boolean = false): SolverResult {
    const term = this.isBudgetExhausted ? undefined : tryWithinComplexityLimit(buildCondition);
    if (term === FALSE) return { kind: 'unsat' };
    const result: SolverResult = term
      ? checkSat(term, { budgetFactor: PATH_QUERY_BUDGET_FACTOR, preferSmall, skipValidation: true })
      : { kind: 'unknown', reason: 'the query exceeds the step budget' };
    if (result.kind === 'unknown' || result.kind === 'bounded') this.undecidedCount++;
    return result;
  }

  /**
   * Executes the input that `model` encodes, and keeps it if it covers a new path, branch or failure. Returns true if
   * the run returned a result.
   */
  executeModel(symbolicInputs: FixedSizeInputs, model: readonly Value[]): boolean {
    const inputValues = symbolicInputs.decodeInputValues(model);
    const { outcome, trace } = this.subject.execute(inputValues);
    const failure = outcome.kind === 'returned' ? [] : [`${outcome.kind} ${'line' in outcome ? outcome.line : ''}`];
    const isWithinMagnitude = symbolicInputs.inputs.every(
      (_, i) => Math.abs(Number(model[i])) <= this.maxFailureMagnitude,
    );
    if (failure.length > 0 && !isWithinMagnitude) return false;
    const { size } = this.observedSignatures;
    for (const signature of [...trace!.branches, ...failure]) this.observedSignatures.add(signature);
    if (this.planner.markCovered(trace!.paths) || this.observedSignatures.size > size) this.inputs.push(inputValues);
    return failure.length === 0;
  }

  /**
   * Solves for a minimized input within `maxFailureMagnitude` that satisfies `buildCondition()`, and keeps it for the
   * oracle.
   */
  searchForFailure(
    symbolicInputs: FixedSizeInputs,
    checkSat: CheckSat,
    kind: FailureKind,
    buildCondition: () => Term,
  ): void {
    if (!this.hasFailureBudget || this.undecidedFailureKinds.has(kind)) {
      this.undecidedCount++;
      return;
    }
    const start = getSolverStepCount();
    const range = { low: -this.maxFailureMagnitude, high: this.maxFailureMagnitude };
    const wideInputs = symbolicInputs.inputs.filter(({ low, high }) => low < range.low || high > range.high);
    const result = this.runQuery(
      checkSat,
      () => and(buildCondition(), ...wideInputs.map(({ variable }) => createRangeConstraint({ variable, ...range }))),
      true,
    );
    if (result.kind === 'sat') this.inputs.push(symbolicInputs.decodeInputValues(result.values));
    if (result.kind === 'unknown') this.undecidedFailureKinds.add(kind);
    this.remainingFailureSteps -= getSolverStepCount() - start;
    this.solverStepLimit += getSolverStepCount() - start;
  }
}
