import { and, constant, letIn } from '../logic/terms/build.js';
import type { SolveOptions } from './smt/options.js';
import { solveAssertions } from './smt/solve.js';
import { createSolutionResult, getUnknowns, type Solver } from './solver.js';

/** Returns a solver that queries Z3, which is loaded by the first query. */
export function createSmtSolver(options: SolveOptions): Solver {
  return {
    solve(query) {
      const term = [...(query.fixedValues ?? [])].reduceRight(
        (body, [variable, value]) => letIn(variable, constant(value, variable.type), body),
        and(...query.conditions),
      );
      const result = solveAssertions([{ term, is: 'true' }], getUnknowns(query), {
        ...options,
        anyChoice: query.anyChoice ?? false,
      });
      return result.kind === 'sat' ? createSolutionResult(query, result.values, 'smt') : result;
    },
  };
}
