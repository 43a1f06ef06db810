import { compilePredicate } from '../logic/evaluate.js';
import { and, or } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { solveQuery } from '../solving/portfolio.js';
import { type ExpectedResult, createResultEnumerator } from './expected-results.js';

const QUERY_BUDGET_FACTOR = 0.1;

/**
 * Returns a result that `form` allows for `inputValues`, found by enumeration or else by SMT. `none` holds for every
 * nondeterministic choice.
 */
export function solveExpectedResult(form: ScenarioForm, inputValues: readonly Value[]): ExpectedResult {
  const enumerated = createResultEnumerator(form)(inputValues);
  if (enumerated.kind !== 'unknown') return enumerated;
  const variables = [...form.inputVariables, ...form.results];
  const toScenarioCondition = ({ guard, defining }: Scenario): Term => and(guard, defining);
  const solverResult = solveQuery(
    {
      variables,
      conditions: [or(...form.scenarios.map(toScenarioCondition)), ...form.process.obligations],
      fixedValues: new Map(form.inputVariables.map((variable, i) => [variable, inputValues[i] as Value])),
      anyChoice: true,
    },
    { smt: { budgetFactor: QUERY_BUDGET_FACTOR } },
  );
  if (solverResult.kind !== 'sat') return { kind: solverResult.kind === 'unsat' ? 'none' : 'unknown' };
  const { values } = solverResult;
  const scenario = form.scenarios.find((each) => compilePredicate(toScenarioCondition(each), variables)(values))!;
  return { kind: 'result', scenario, results: values.slice(inputValues.length) };
}
