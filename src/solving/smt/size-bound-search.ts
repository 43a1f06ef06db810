// Bounded SMT solving with iterative deepening on collection sizes, and an unbounded over-approximation for proofs.
import type { Interval } from '../../logic/analysis/interval.js';
import type { Variable } from '../../logic/terms/term.js';
import { getFreeVariables, getReachableTerms } from '../../logic/terms/traverse.js';
import { getNestedTypes } from '../../logic/terms/type.js';
import { isInteger } from '../../logic/values/number.js';
import { isSeq } from '../../logic/values/value.js';
import type { SolverResult } from '../solver-result.js';
import { addTypeValidation, type Assertion, createModelValidator, type ModelValidator } from './assertion.js';
import { hasCollections, isSizeUnknown } from './encoding/fresh-values.js';
import { collectNodes, EncodingError, type Expr, isNonlinear, SMT_TRUE } from './formulas/formula.js';
import { inferImpliedIntervals } from './formulas/implied-intervals.js';
import { minimizeModel } from './minimize-model.js';
import { type AssertionOptions, DEFAULT_STEP_BUDGET, INITIAL_SIZE_BOUND, QUICK_BUDGET_FRACTION } from './options.js';
import { EncodedProblem } from './problem.js';
import { encodeAsBitVectors } from './z3/bit-vectors.js';
import type { Model } from './z3/model-parser.js';
import { checkSatOnce, type CheckSatResult, createSearchSession, STEP_LIMIT_REASON, Z3Session } from './z3/session.js';
import { chargeSolverSteps, getSolverStepCount } from './z3/step-counter.js';

/** Estimated cost per node of the linear part of a nonlinear problem. */
const LINEAR_STEPS_PER_NODE = 150;
const DEFAULT_MAX_SIZE_LIMITS = { min: 8, max: 64 };
/** Maximum magnitudes of an unbounded unknown in the bit-vector encoding, in the order tried. */
const BIT_VECTOR_MAGNITUDES = [127, 32_767];

export const UNSAT: SolverResult = { kind: 'unsat' };
export const INVALID_MODEL: SolverResult = {
  kind: 'unknown',
  reason: "the solver's model failed validation by the evaluator",
};

const PARTIALLY_ENCODED: SolverResult = {
  kind: 'unknown',
  reason: 'only part of the condition can be encoded for the solver',
};

export function catchEncodingError<T>(encode: () => T): T | SolverResult {
  try {
    return encode();
  } catch (error) {
    if (error instanceof EncodingError) return { kind: 'unknown', reason: error.message };
    throw error;
  }
}

export function getModel(outcome: CheckSatResult): Model | undefined {
  return outcome.kind === 'sat' ? outcome.model : undefined;
}

/** Solves one query at increasing size bounds, with one attempt to prove it unsatisfiable for all sizes. */
export class SizeBoundSearch {
  private readonly budget: number;
  private readonly stepLimit: number;
  private readonly usedVariables: ReadonlySet<Variable>;
  private readonly validate: ModelValidator;
  /** Inferred intervals of the variables' unknowns, by name. */
  private readonly intervals = new Map<string, Interval>();
  /**
   * True if the last bounded formula was exact and quantifier-free, so the over-approximation would be the same
   * formula.
   */
  private isExactEncoding = false;

  constructor(
    private readonly assertions: readonly Assertion[],
    private readonly variables: readonly Variable[],
    private readonly options: AssertionOptions,
  ) {
    this.budget = DEFAULT_STEP_BUDGET * (options.budgetFactor ?? 1);
    this.stepLimit = getSolverStepCount() + this.budget;
    this.usedVariables = new Set(assertions.flatMap(({ term }) => [...getFreeVariables(term)]));
    this.validate = options.validate
      ? addTypeValidation(variables, options.validate)
      : createModelValidator(assertions, variables);
  }

  findResult(): SolverResult {
    let size = Math.min(INITIAL_SIZE_BOUND, this.options.maxSize ?? Infinity);
    const proofFirst = this.options.expectUnsat && [...this.usedVariables].some(({ type }) => hasCollections(type));
    if (proofFirst && this.isOverApproximationUnsat()) return UNSAT;
    let best = this.solveAtSize(size, this.budget / 2);
    if (best.kind === 'sat' || best.kind === 'unsat') return best;
    if (!proofFirst && !this.isExactEncoding && this.isOverApproximationUnsat()) return UNSAT;
    const maxSize = this.options.maxSize ?? this.inferMaxSize();
    let lastCost = 0;
    // Doubling the size at least quadruples the cost, so the loop stops when the remaining budget is below that.
    while (best.kind === 'bounded' && size < maxSize && lastCost * 4 < this.remainingSteps) {
      const before = getSolverStepCount();
      size = Math.min(size * 2, maxSize);
      const result = this.solveAtSize(size, this.remainingSteps);
      if (result.kind === 'unknown') break;
      [best, lastCost] = [result, getSolverStepCount() - before];
    }
    return best.kind === 'bounded' && best.size < 0 ? PARTIALLY_ENCODED : best;
  }

  private get remainingSteps(): number {
    return this.stepLimit - getSolverStepCount();
  }

  private createProblem(size: number): EncodedProblem {
    return new EncodedProblem(this.variables, this.usedVariables, {
      sizeBound: size,
      anyChoice: this.options.anyChoice ?? false,
      intervals: new Map(this.intervals),
    });
  }

  /**
   * Checks the unbounded over-approximation, and records the intervals (including sizes) that it implies in `intervals`.
   */
  private isOverApproximationUnsat(): boolean {
    const problem = this.createProblem(Infinity);
    const formulas = catchEncodingError(() => problem.encodeAssertions(this.assertions, this.budget / 4));
    if ('kind' in formulas || problem.isTruncated) return false;
    const { overApproximation } = formulas;
    const { maxSize = Infinity } = this.options;
    for (const [name, { low, high }] of inferImpliedIntervals(overApproximation))
      if (name.startsWith('v'))
        this.intervals.set(name, { low: isSizeUnknown(name) ? Math.min(low, maxSize) : low, high });
    const steps = this.budget * QUICK_BUDGET_FRACTION * 2;
    return checkSatOnce(new Z3Session(overApproximation, 'proof'), steps).kind === 'unsat';
  }

  /** Returns one more than the largest constant or inferred minimum that could be a collection size. */
  private inferMaxSize(): number {
    const types = this.variables.flatMap(({ type }) => [type, ...getNestedTypes(type)]);
    const invariants = types.flatMap((type) => type.invariants ?? []).map(({ body }) => body);
    const sizes = [...getReachableTerms(...this.assertions.map(({ term }) => term), ...invariants)].map((term) => {
      if (term.kind !== 'constant') return 0;
      return isSeq(term.value) ? term.value.length : isInteger(term.value) ? Number(term.value) : 0;
    });
    const minimumSizes = [...this.intervals].flatMap(([name, { low }]) => (isSizeUnknown(name) ? low : []));
    return [...sizes.filter((size) => size <= DEFAULT_MAX_SIZE_LIMITS.max), ...minimumSizes].reduce(
      (largest, size) => Math.max(largest, size + 1),
      DEFAULT_MAX_SIZE_LIMITS.min,
    );
  }

  private solveAtSize(size: number, steps: number): SolverResult {
    return catchEncodingError((): SolverResult => {
      const problem = this.createProblem(size);
      const stepLimit = getSolverStepCount() + steps;
      const { underApproximation, overApproximation } = problem.encodeAssertions(this.assertions, steps);
      this.isExactEncoding =
        !problem.isTruncated &&
        underApproximation === overApproximation &&
        !collectNodes([underApproximation]).some(({ kind }) => kind === 'bound');
      const result = this.solveFormula(problem, underApproximation, stepLimit);
      if (result.kind !== 'unsat') return result;
      const isProof =
        !problem.isTruncated &&
        (underApproximation === overApproximation ||
          checkSatOnce(createSearchSession(overApproximation), (stepLimit - getSolverStepCount()) / 4).kind ===
            'unsat');
      return isProof ? result : { kind: 'bounded', size: problem.coveredSize };
    });
  }

  /**
   * Solves `formula` over the integers, then over bit-vectors if that exhausts its budget. `unsat` applies only to this
   * formula.
   */
  private solveFormula(problem: EncodedProblem, formula: Expr, stepLimit: number): SolverResult {
    const checkInSession = (newSession: Z3Session, steps: number, useSoftConstraints: boolean): SolverResult => {
      using session = newSession;
      const before = getSolverStepCount();
      const outcome = session.checkSat(SMT_TRUE, steps);
      if (outcome.kind !== 'sat') return outcome.kind === 'unsat' ? UNSAT : outcome;
      const softConstraintSteps = 2 * (getSolverStepCount() - before) + (this.budget * QUICK_BUDGET_FRACTION) / 4;
      const values = minimizeModel(
        problem,
        outcome.model,
        this.options.preferSmall ?? false,
        this.validate,
        (softConstraint) =>
          useSoftConstraints ? getModel(session.checkSat(softConstraint, softConstraintSteps)) : undefined,
      );
      return values ? { kind: 'sat', values } : INVALID_MODEL;
    };
    const getRemainingSteps = (): number => stepLimit - getSolverStepCount();
    const nodes = collectNodes([formula]);
    const vectorEncodings = nodes.some(isNonlinear)
      ? BIT_VECTOR_MAGNITUDES.flatMap((maxMagnitude) => encodeAsBitVectors(formula, maxMagnitude) ?? []).filter(
          ({ setupSteps }) => setupSteps < getRemainingSteps() / 2,
        )
      : [];
    const quickSteps = Math.min(
      getRemainingSteps() / 2,
      Math.max(getRemainingSteps() * QUICK_BUDGET_FRACTION, nodes.length * LINEAR_STEPS_PER_NODE),
    );
    const result = checkInSession(
      createSearchSession(formula),
      vectorEncodings.length > 0 ? quickSteps : getRemainingSteps(),
      true,
    );
    if (result.kind !== 'unknown' || result.reason !== STEP_LIMIT_REASON || vectorEncodings.length === 0) return result;
    for (const { printer, isExact, setupSteps } of vectorEncodings) {
      if (setupSteps >= getRemainingSteps() / 2) break;
      chargeSolverSteps(setupSteps);
      const vectorResult = checkInSession(new Z3Session(formula, 'bits', printer), getRemainingSteps() / 2, false);
      if (vectorResult.kind === 'sat' || (isExact && vectorResult.kind === 'unsat')) return vectorResult;
      if (isExact) break;
    }
    return checkInSession(createSearchSession(formula), getRemainingSteps() / 2, true);
  }
}
