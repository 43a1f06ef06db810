// Entry points of the SMT solver: single queries, and incremental sessions.
import { hasChoice } from '../../logic/analysis/totality.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getFreeVariables } from '../../logic/terms/traverse.js';
import type { SolverResult } from '../solver-result.js';
import { type Assertion, createModelValidator } from './assertion.js';
import { minimizeModel } from './minimize-model.js';
import {
  type AssertionOptions,
  DEFAULT_STEP_BUDGET,
  type IncrementalQueryOptions,
  INITIAL_SIZE_BOUND,
  QUICK_BUDGET_FRACTION,
  type SolveOptions,
} from './options.js';
import { presolveFormulas } from './presolver/presolve.js';
import { EncodedProblem } from './problem.js';
import { catchEncodingError, getModel, INVALID_MODEL, SizeBoundSearch, UNSAT } from './size-bound-search.js';
import { Z3Session } from './z3/session.js';

export { getSolverStepCount } from './z3/step-counter.js';
export type { AssertionOptions } from './options.js';

/** An incremental session stops retrying undecided queries with the full budget once this many retries end `unknown`. */
const MAX_UNKNOWN_RETRIES = 2;
const MAX_PRESOLVER_ENCODING_STEPS = 10_000;

/** Searches for values of `variables` that make `condition` true. */
export function solveCondition(condition: Term, variables: readonly Variable[], options?: SolveOptions): SolverResult {
  return solveAssertions([{ term: condition, is: 'true' }], variables, options);
}

export function solveAssertions(
  assertions: readonly Assertion[],
  variables: readonly Variable[],
  options: AssertionOptions = {},
): SolverResult {
  const result = new SizeBoundSearch(assertions, variables, { ...options, anyChoice: false }).findResult();
  if (result.kind !== 'unsat' || !options.anyChoice || !assertions.some(({ term }) => hasChoice(term))) return result;
  const anyChoiceResult = new SizeBoundSearch(assertions, variables, options).findResult();
  return anyChoiceResult.kind === 'unsat'
    ? anyChoiceResult
    : { kind: 'unknown', reason: 'the result may depend on a nondeterministic choice' };
}

/** Returns true if the presolver proves that `condition` is never true, at any collection size. It never loads Z3. */
export function isRefutedByPresolver(condition: Term, variables: readonly Variable[]): boolean {
  const options = { sizeBound: Infinity, anyChoice: false, intervals: new Map() };
  const problem = new EncodedProblem(variables, getFreeVariables(condition), options);
  const formulas = catchEncodingError(() =>
    problem.encodeAssertions([{ term: condition, is: 'true' }], MAX_PRESOLVER_ENCODING_STEPS),
  );
  return !('kind' in formulas) && !problem.isTruncated && presolveFormulas([formulas.overApproximation]) === 'unsat';
}

export type CheckSat = (extra: Term, options?: IncrementalQueryOptions) => SolverResult;

/**
 * Calls `callback` with an incremental solver for many small queries. Each `checkSat(extra)` solves `base and extra`.
 */
export function runSolverSession<T>(
  variables: readonly Variable[],
  base: Term,
  callback: (checkSat: CheckSat) => T,
): T {
  const problem = new EncodedProblem(variables, new Set(variables), {
    sizeBound: INITIAL_SIZE_BOUND,
    anyChoice: false,
    intervals: new Map(),
  });
  const baseAssertion: Assertion = { term: base, is: 'true' };
  const satisfiesBase = createModelValidator([baseAssertion], variables);
  const formulas = catchEncodingError(() => problem.encodeAssertions([baseAssertion], DEFAULT_STEP_BUDGET));
  const solveNonIncrementally = (extra: Term, options?: SolveOptions): SolverResult =>
    solveAssertions([baseAssertion, { term: extra, is: 'true' }], variables, options);
  if ('kind' in formulas || problem.isTruncated || formulas.underApproximation !== formulas.overApproximation)
    return callback(solveNonIncrementally);

  using session = new Z3Session(formulas.underApproximation, 'incremental');
  let unknownRetryCount = 0;
  return callback((extra, options = {}) => {
    const assertions: Assertion[] = [{ term: extra, is: 'true' }];
    const steps = DEFAULT_STEP_BUDGET * QUICK_BUDGET_FRACTION * (options.budgetFactor ?? 1);
    const added = catchEncodingError(() => problem.encodeAssertions(assertions, DEFAULT_STEP_BUDGET));
    if ('kind' in added) return added;
    const outcome = session.checkSat(added.underApproximation, steps);
    if (outcome.kind === 'unsat' && added.underApproximation === added.overApproximation && !problem.isTruncated)
      return UNSAT;
    if (outcome.kind === 'unknown' && unknownRetryCount >= MAX_UNKNOWN_RETRIES) return outcome;
    if (outcome.kind !== 'sat') {
      const result = solveNonIncrementally(extra, options);
      if (result.kind === 'unknown') unknownRetryCount++;
      return result;
    }
    const satisfiesExtra = createModelValidator(assertions, variables);
    const values = minimizeModel(
      problem,
      outcome.model,
      options.preferSmall ?? false,
      (candidate) => satisfiesExtra(candidate) && satisfiesBase(candidate),
      (softConstraint) =>
        getModel(session.checkSat(problem.conjoinFormulas(added.underApproximation, softConstraint), steps)),
      options.skipValidation ? satisfiesBase : undefined,
    );
    return values ? { kind: 'sat', values } : INVALID_MODEL;
  });
}
