import type { Case } from '../generation/case-generator.js';
import { compilePredicate } from '../logic/evaluate.js';
import { printType } from '../logic/terms/print.js';
import { ShapeError } from '../logic/values/codec.js';
import { conformsToType } from '../logic/values/type-membership.js';
import type { Value } from '../logic/values/value.js';
import { parseInputs, type CaseData } from '../scenarios/case-json.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import type { SavedCase } from './saved-suite.js';

/** Returns a message if an element of `inputValues` is outside the type of its variable. */
export function findTypeViolation({ inputVariables }: ScenarioForm, inputValues: readonly Value[]): string | undefined {
  const variable = inputVariables.find(({ type }, i) => !conformsToType(inputValues[i]!, type));
  return variable && `${variable.name} is not a value of ${printType(variable.type)}`;
}

/** Returns the input values of `saved`, or the reason why they do not match the current signature. */
export function readSavedInputs(form: ScenarioForm, saved: CaseData): Value[] | string {
  try {
    const inputValues = parseInputs(form.process, saved);
    return findTypeViolation(form, inputValues) ?? inputValues;
  } catch (error) {
    if (error instanceof ShapeError) return error.message;
    throw error;
  }
}

/**
 * Returns a function that converts well-typed input values to a case, or returns the reason why they are not one. Where
 * guards overlap, the scenario `preferredId` has priority.
 */
export function createInputClassifier(
  form: ScenarioForm,
): (inputValues: readonly Value[], preferredId?: string | null) => Case | string {
  const assumption = compilePredicate(form.assumption, form.inputVariables);
  const pre = compilePredicate(form.pre, form.inputVariables);
  const guards = form.scenarios.map(({ guard }) => compilePredicate(guard, form.inputVariables));
  return (inputValues, preferredId) => {
    if (!assumption(inputValues)) return 'it breaks an invariant';
    if (!pre(inputValues)) return { scenario: undefined, origin: 'invalid', inputValues };
    const matching = form.scenarios.filter((_, i) => guards[i]!(inputValues));
    const scenario = matching.find(({ id }) => id === preferredId) ?? matching[0];
    return { scenario, origin: scenario ? 'input' : 'gap', inputValues };
  };
}

/** Returns a function that gives a saved case its current scenario, or returns the reason why the case is stale. */
export function createCaseClassifier(form: ScenarioForm): (saved: SavedCase) => Case | string {
  const classifyInputs = createInputClassifier(form);
  return (saved) => {
    const inputValues = readSavedInputs(form, saved);
    const testCase = typeof inputValues === 'string' ? inputValues : classifyInputs(inputValues, saved.scenario);
    if (typeof testCase === 'string' || testCase.scenario || testCase.origin === saved.origin) return testCase;
    return testCase.origin === 'invalid' ? 'it does not meet the precondition' : 'it meets no guard';
  };
}
