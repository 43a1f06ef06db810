import { hasChoice } from '../logic/analysis/totality.js';
import { backend } from '../logic/compiler/compiler.js';
import { planEnumeration, type Enumerator } from '../logic/enumeration/enumerate.js';
import { EvaluationLimitError } from '../logic/limits.js';
import { and } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import type { Value } from '../logic/values/value.js';
import type { SolverResult } from './solver-result.js';
import { createSolutionResult, getUnknowns, type Query, type Solver } from './solver.js';
import { tryWithinBudget } from './step-budget.js';

export interface EnumerationBudget {
  /** Maximum number of evaluator steps. */
  readonly maxSteps: number;
}

const INCOMPLETE: SolverResult = { kind: 'unknown', reason: 'the enumeration is incomplete' };

interface CachedPlan {
  readonly query: Query;
  readonly enumerate: Enumerator;
}

const getCachedPlans = memoizeByIdentity((_conditions: readonly Term[]): CachedPlan[] => []);

/** Returns the plan for `query`, which takes the fixed values in the order of `query.variables`. */
function getPlan(query: Query): Enumerator {
  const { variables, conditions, fixedValues } = query;
  const plans = getCachedPlans(conditions);
  const cached = plans.find(
    ({ query: other }) =>
      other.variables === variables &&
      variables.every((variable) => !other.fixedValues?.has(variable) === !fixedValues?.has(variable)),
  );
  if (cached) return cached.enumerate;
  const knownVariables = variables.filter((variable) => fixedValues?.has(variable));
  const enumerate = planEnumeration(backend, knownVariables, getUnknowns(query), and(...conditions));
  plans.push({ query: { ...query, fixedValues: new Map(fixedValues) }, enumerate });
  return enumerate;
}

/** Returns a solver that finds the simplest solution by backtracking, and proves `unsat` if its search is complete. */
export function createEnumerationSolver({ maxSteps }: EnumerationBudget): Solver {
  return {
    solve(query) {
      const { variables, conditions, fixedValues, anyChoice } = query;
      const knownValues = variables.filter((variable) => fixedValues?.has(variable)).map((v) => fixedValues!.get(v));
      let result: SolverResult | undefined;
      const visitSolution = (slots: readonly (Value | undefined)[]): boolean => {
        const unknownValues = slots.slice(knownValues.length, variables.length) as Value[];
        return (result = createSolutionResult(query, unknownValues, 'enumeration')).kind === 'sat';
      };
      const run = tryWithinBudget(maxSteps, () => getPlan(query)(knownValues, visitSolution));
      if (result) return result;
      const isProved =
        !(run instanceof EvaluationLimitError) && run.complete && !(anyChoice && conditions.some(hasChoice));
      return isProved ? { kind: 'unsat' } : INCOMPLETE;
    },
  };
}
