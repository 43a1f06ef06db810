import { getEvaluationStepCount } from '../../logic/evaluate.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import { isComparison } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { isNumeric } from '../../logic/terms/type.js';
import type { SolverResult } from '../solver-result.js';
import { createSolutionResult, type Solver } from '../solver.js';
import type { ValueConstructor } from './value-constructor.js';

export interface ConstructionBudget {
  readonly attemptCount: number;
  /** Maximum number of evaluator steps of all attempts. */
  readonly maxSteps: number;
}

export interface ConstructionOptions extends ConstructionBudget {
  /** Its variables must be those of the query. */
  readonly valueConstructor: ValueConstructor;
}

/** The maximum target size grows by this much with each attempt. */
const SIZE_STEP = 2;
const NOT_FOUND: SolverResult = { kind: 'unknown', reason: 'no solution was constructed' };

/** Returns true for a condition such as a minimum size or depth, which the parts of a solution need not satisfy. */
function isNumericComparison(condition: Term): boolean {
  return isComparison(condition) && isNumeric(condition.args[0]!.type);
}

/** Returns a solver that constructs values of increasing size. It never proves `unsat`. */
export function createConstructiveSolver({ valueConstructor, attemptCount, maxSteps }: ConstructionOptions): Solver {
  return {
    solve(query) {
      const { variables, conditions, fixedValues } = query;
      const { generator, pool, hasStructure } = valueConstructor;
      const stepLimit = getEvaluationStepCount() + maxSteps;
      const relaxedConditions = conditions.filter((condition) => !isNumericComparison(condition));
      let result = NOT_FOUND;
      for (
        let attempt = 1;
        hasStructure && attempt <= attemptCount && getEvaluationStepCount() < stepLimit;
        attempt++
      ) {
        const size = generator.random.nextInt(1, SIZE_STEP * attempt);
        const remainingSteps = stepLimit - getEvaluationStepCount();
        if (pool.hasRecursiveType)
          valueConstructor.constructValues(relaxedConditions, size, remainingSteps, fixedValues);
        const values = valueConstructor.constructValues(conditions, size, remainingSteps, fixedValues);
        if (!values || values instanceof EvaluationLimitError) continue;
        result = createSolutionResult(
          query,
          values.filter((_, i) => !fixedValues?.has(variables[i]!)),
          'construction',
        );
        if (result.kind === 'sat') return result;
      }
      return result;
    },
  };
}
