import { compileTerm } from '../logic/evaluate.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../logic/limits.js';
import { conformsToType } from '../logic/values/type-membership.js';
import type { Value } from '../logic/values/value.js';
import type { Relation } from '../sofl/specification.js';

/**
 * Returns the `values` of a relation's input variables with the chained inputs of run `runIndex` computed from
 * `results`, the concatenated results of the earlier runs. Returns undefined if that run is then not a valid call.
 */
export type ChainedInputResolver = (
  values: readonly Value[],
  runIndex: number,
  results: readonly Value[],
) => readonly Value[] | undefined;

export function createChainedInputResolver({ runs }: Relation): ChainedInputResolver {
  const inputVariables = runs.flatMap((run) => run.inputVariables);
  const variables = [...inputVariables, ...runs.flatMap((run) => run.resultVariables)];
  const chains = runs.map(
    ({ chain }) =>
      chain && {
        inputs: chain.inputs.map(({ variable, value }) => ({ variable, computeValue: compileTerm(value, variables) })),
        isValid: compileTerm(chain.condition, variables),
      },
  );
  return (values, runIndex, results) => {
    const chain = chains[runIndex];
    if (!chain) return values;
    const environment = [...values, ...results];
    for (const { variable, computeValue } of chain.inputs) {
      const value = tryWithinStepLimit(computeValue, environment);
      if (value === undefined || value instanceof EvaluationLimitError || !conformsToType(value, variable.type))
        return undefined;
      environment[inputVariables.indexOf(variable)] = value;
    }
    return tryWithinStepLimit(chain.isValid, environment) === true ? environment.slice(0, values.length) : undefined;
  };
}
