// A sequential solver portfolio: the one place that orders the solvers.
import { and } from '../logic/terms/build.js';
import { createConstructiveSolver, type ConstructionOptions } from './constructive/constructive-solver.js';
import { createEnumerationSolver, type EnumerationBudget } from './enumeration-solver.js';
import { createLocalSearchSolver, type LocalSearchOptions } from './local-search/restart-solver.js';
import { createSmtSolver } from './smt-solver.js';
import type { SolveOptions } from './smt/options.js';
import { isRefutedByPresolver } from './smt/solve.js';
import type { SolverResult } from './solver-result.js';
import type { Query } from './solver.js';

/** The budget of each stage, in the order in which the stages run. An absent stage is skipped. */
export interface PortfolioStages {
  /** Tries to refute the query first, for one that is likely to have no solution. */
  readonly presolve?: boolean | undefined;
  /** Runs before the complete solvers, because it is the cheapest and its solutions vary. */
  readonly localSearch?: LocalSearchOptions | undefined;
  /** Builds collections and recursive values that are too large for the other stages. */
  readonly construction?: ConstructionOptions | undefined;
  /** Runs before `smt`, so that Z3 is loaded only for a query that needs it. */
  readonly enumeration?: EnumerationBudget | undefined;
  readonly smt?: SolveOptions | undefined;
  /** A longer search, for a query that no complete solver decided. */
  readonly localSearchRetry?: LocalSearchOptions | undefined;
}

/**
 * Returns the first `sat` or `unsat` of the stages. Otherwise returns the result of `smt`, which is the most specific,
 * or that of the last stage.
 */
export function solveQuery(query: Query, stages: PortfolioStages): SolverResult {
  const { presolve, localSearch, construction, enumeration, smt, localSearchRetry } = stages;
  if (presolve && !query.anyChoice && isRefutedByPresolver(and(...query.conditions), query.variables))
    return { kind: 'unsat' };
  const smtSolver = smt && createSmtSolver(smt);
  const solvers = [
    localSearch && createLocalSearchSolver(localSearch),
    construction && createConstructiveSolver(construction),
    enumeration && createEnumerationSolver(enumeration),
    smtSolver,
    localSearchRetry && createLocalSearchSolver(localSearchRetry),
  ].filter((solver) => solver !== undefined);
  let undecided: SolverResult = { kind: 'unknown', reason: 'no solver was selected' };
  for (const solver of solvers) {
    const result = solver.solve(query);
    if (result.kind === 'sat' || result.kind === 'unsat') return result;
    if (!smtSolver || solver === smtSolver) undecided = result;
  }
  return undecided;
}
