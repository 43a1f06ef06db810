import { RequirementCoverage } from '../coverage/requirement-coverage.js';
import { ShapeError } from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { judgeCall } from '../oracle/judge-call.js';
import { inputsToJson, parseResults } from '../scenarios/case-json.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import type { Process } from '../sofl/specification.js';
import { createCaseClassifier } from './classify-case.js';
import { toSavedCase } from './format-suite.js';
import { DEFAULT_SEED, type GenerateOptions, type SuiteListeners } from './options.js';
import type { SavedCase, SavedProcess } from './saved-suite.js';
import { planProcess } from './suite-plan.js';

/** Returns the expected result of `saved` if `form` still allows it. */
function findAllowedResult(
  form: ScenarioForm,
  inputValues: readonly Value[],
  { expected }: SavedCase,
): Value[] | undefined {
  try {
    const results = expected && parseResults(form.process, expected);
    return results && judgeCall(form, { inputValues, outcome: { kind: 'returned', results } }).kind === 'pass'
      ? results
      : undefined;
  } catch (error) {
    if (error instanceof ShapeError) return undefined;
    throw error;
  }
}

/**
 * Returns the cases of `saved` that are valid for `process`, with their current scenarios and results. They are followed
 * by the generated cases that cover a requirement which they miss, and by others up to `options.cases`. Without `saved`,
 * every generated case is added.
 */
export function updateProcess(
  process: Process,
  saved: SavedProcess | undefined,
  options: GenerateOptions & SuiteListeners,
): SavedProcess {
  const plan = planProcess(process, options);
  const { form } = plan;
  const requirements = new RequirementCoverage(form, { seed: options.seed ?? DEFAULT_SEED });
  const classifyCase = createCaseClassifier(form);
  const resultFinder = new ExpectedResultFinder(form);
  const getKey = (inputValues: readonly Value[]): string => JSON.stringify(inputsToJson(process, inputValues));
  const keys = new Set<string>();
  const cases: SavedCase[] = [];
  let changedCount = 0;
  for (const savedCase of saved?.cases ?? []) {
    const testCase = classifyCase(savedCase);
    if (typeof testCase === 'string') continue;
    const { scenario, inputValues } = testCase;
    let results = scenario && findAllowedResult(form, inputValues, savedCase);
    if (scenario && !results) {
      const found = resultFinder.findResult(inputValues, scenario);
      if (found.kind === 'result') results = [...found.results];
    }
    const origin = scenario && savedCase.scenario !== null ? savedCase.origin : testCase.origin;
    const updatedCase = {
      ...savedCase,
      expected: undefined,
      ...toSavedCase(process, { ...testCase, origin }, results),
    };
    if (JSON.stringify(updatedCase) !== JSON.stringify(savedCase)) changedCount++;
    cases.push(updatedCase);
    keys.add(getKey(inputValues));
    requirements.recordInputs(inputValues);
  }
  const keptCount = cases.length;
  const newCases = [...plan.generateCases(options.onNote)].filter(({ inputValues }) => !keys.has(getKey(inputValues)));
  const neededCases = new Set(newCases.filter(({ inputValues }) => !saved || requirements.recordInputs(inputValues)));
  for (const testCase of newCases) if (keptCount + neededCases.size < (options.cases ?? 0)) neededCases.add(testCase);
  for (const testCase of neededCases) cases.push(toSavedCase(process, testCase, testCase.expected));
  for (const reason of plan.getIncompleteReasons()) options.onIncomplete?.(reason);
  const removedCount = (saved?.cases.length ?? 0) - keptCount;
  options.onNote(
    `${process.name}: ${keptCount - changedCount} cases kept, ${changedCount} changed, ${removedCount} removed, ${neededCases.size} added`,
  );
  return { ...saved, name: process.name, module: process.module, scenarios: plan.scenarios, cases };
}
