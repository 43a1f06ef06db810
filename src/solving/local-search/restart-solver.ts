import type { Value } from '../../logic/values/value.js';
import type { SolverResult } from '../solver-result.js';
import { createSolutionResult, type Solver } from '../solver.js';
import type { LocalSearchSolver } from './local-search-solver.js';

export interface LocalSearchBudget {
  /** Number of restarts. */
  readonly attemptCount: number;
  /** Maximum number of moves after each restart. */
  readonly maxRounds: number;
}

export interface LocalSearchOptions extends LocalSearchBudget {
  /** Its variables must be those of the query. */
  readonly search: LocalSearchSolver;
  /** Returns the start values of an attempt. The default draws random values, some copied from the fixed ones. */
  readonly pickStart?: ((attemptIndex: number) => readonly Value[]) | undefined;
}

const NOT_FOUND: SolverResult = { kind: 'unknown', reason: 'local search found no solution' };

/** Returns a solver that runs local search with restarts. It never proves `unsat`. */
export function createLocalSearchSolver({ search, pickStart, attemptCount, maxRounds }: LocalSearchOptions): Solver {
  return {
    solve(query) {
      const { variables, conditions, fixedValues } = query;
      let result = NOT_FOUND;
      for (let attemptIndex = 0; attemptIndex < attemptCount && result.kind !== 'sat'; attemptIndex++) {
        const start = pickStart?.(attemptIndex) ?? search.drawStartValues(fixedValues);
        const values = search.repairValues(conditions, start, maxRounds, fixedValues);
        const unknownValues = values?.filter((_, i) => !fixedValues?.has(variables[i]!));
        if (unknownValues) result = createSolutionResult(query, unknownValues, 'localSearch');
      }
      return result;
    },
  };
}
