import { hasChoice } from '../logic/analysis/totality.js';
import { backend } from '../logic/compiler/compiler.js';
import { planEnumeration, type Enumerator } from '../logic/enumeration/enumerate.js';
import type { CompiledCode } from '../logic/enumeration/plan.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../logic/limits.js';
import { and } from '../logic/terms/build.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';

/** `none` means that it is proved that no result is allowed, or that the specification is undefined on the input. */
export type ExpectedResult =
  | { readonly kind: 'result'; readonly scenario: Scenario; readonly results: Value[] }
  | { readonly kind: 'none' }
  | { readonly kind: 'unknown' };

type InputValues = readonly Value[];

interface ScenarioPlan {
  readonly scenario: Scenario;
  readonly guard: CompiledCode;
  readonly search: Enumerator;
  /**
   * True if a `get` or a choosing `let` allows other choices than the canonical one, which is the only one that
   * `search` makes.
   */
  readonly isNondeterministic: boolean;
}

const getScenarioPlans = memoizeByIdentity(
  ({ process, inputVariables, results, scenarios }: ScenarioForm): Map<Scenario, ScenarioPlan> => {
    const preferred = new Map(process.stores.flatMap(({ before, after }) => (after ? [[after, before] as const] : [])));
    const planScenario = (scenario: Scenario): ScenarioPlan => {
      const required = and(scenario.defining, ...process.obligations);
      const search = planEnumeration(backend, inputVariables, results, required, { preferred });
      return {
        scenario,
        guard: backend.compileToCode(scenario.guard, inputVariables),
        search,
        isNondeterministic: hasChoice(and(scenario.guard, required)),
      };
    };
    return new Map(scenarios.map((scenario) => [scenario, planScenario(scenario)]));
  },
);

/**
 * Returns a function that finds, by enumeration, one result that `form` allows for input values that satisfy `pre`. If
 * `scenario` is passed, the result is one of that scenario, and the caller must have checked its guard.
 */
export function createResultEnumerator(
  form: ScenarioForm,
): (inputValues: InputValues, scenario?: Scenario) => ExpectedResult {
  const plans = getScenarioPlans(form);
  const [from, to] = [form.inputVariables.length, form.inputVariables.length + form.results.length];

  const findScenarioResult = (
    { scenario, search, isNondeterministic }: ScenarioPlan,
    inputValues: InputValues,
  ): ExpectedResult => {
    let results: Value[] | undefined;
    const coverage = tryWithinStepLimit(
      (values) => search(values, (solution) => Boolean((results = solution.slice(from, to) as Value[]))),
      inputValues,
    );
    if (results) return { kind: 'result', scenario, results };
    return {
      kind: coverage instanceof EvaluationLimitError || !coverage.complete || isNondeterministic ? 'unknown' : 'none',
    };
  };

  return (inputValues, scenario) => {
    if (scenario) return findScenarioResult(plans.get(scenario)!, inputValues);
    let isComplete = true;
    for (const plan of plans.values()) {
      const holds = tryWithinStepLimit(plan.guard, inputValues);
      if (holds instanceof EvaluationLimitError || (holds !== true && hasChoice(plan.scenario.guard)))
        isComplete = false;
      if (holds !== true) continue;
      const expected = findScenarioResult(plan, inputValues);
      if (expected.kind === 'result') return expected;
      if (expected.kind === 'unknown') isComplete = false;
    }
    return { kind: isComplete ? 'none' : 'unknown' };
  };
}

/** Returns a function that finds, by enumeration, two different results that `form` allows for the input values. */
export function createResultPairFinder(form: ScenarioForm): (inputValues: InputValues) => Value[][] | undefined {
  const plans = [...getScenarioPlans(form).values()];
  return (inputValues) => {
    const distinct: Value[][] = [];
    const visitSolution = (solution: readonly (Value | undefined)[]): boolean => {
      const results = solution.slice(inputValues.length, inputValues.length + form.results.length) as Value[];
      if (distinct.length === 0 || !areValuesEqual(distinct[0]!, results)) distinct.push(results);
      return distinct.length > 1;
    };
    for (const { guard, search } of plans)
      if (distinct.length < 2)
        tryWithinStepLimit((values) => guard(values) === true && search(values, visitSolution), inputValues);
    return distinct.length > 1 ? distinct : undefined;
  };
}

/** Returns a predicate that is true only if it is proved that `form` allows exactly one result for the input values. */
export function createUniquenessCheck(form: ScenarioForm): (inputValues: InputValues) => boolean {
  const plans = [...getScenarioPlans(form).values()];
  const hasUniqueResult = (inputValues: InputValues): boolean => {
    let first: Value[] | undefined;
    let hasSeveralResults = false;
    const visitSolution = (solution: readonly (Value | undefined)[]): boolean => {
      const results = solution.slice(inputValues.length, inputValues.length + form.results.length) as Value[];
      return (hasSeveralResults ||= !areValuesEqual((first ??= results), results));
    };
    const isComplete = plans.every(({ scenario, guard, search, isNondeterministic }) =>
      guard(inputValues) === true
        ? !isNondeterministic && search(inputValues, visitSolution, true).complete && !hasSeveralResults
        : !hasChoice(scenario.guard),
    );
    return isComplete && first !== undefined;
  };
  return (inputValues) => tryWithinStepLimit(hasUniqueResult, inputValues) === true;
}
