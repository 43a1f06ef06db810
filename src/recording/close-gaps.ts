// Greedy set cover of the uncovered requirements and paths.
import { CaseExecutor } from '../conformance/case-executor.js';
import type { TestOptions } from '../conformance/options.js';
import { PostconditionProperty } from '../conformance/postcondition-property.js';
import { ResultCollector } from '../conformance/result-collector.js';
import { runGeneratedCases } from '../conformance/schedule-cases.js';
import type { Case } from '../generation/case-generator.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { describeScenarios } from '../scenarios/case-json.js';
import { toSavedCase } from '../suites/format-suite.js';
import { DEFAULT_CASES } from '../suites/options.js';
import type { SavedProcess } from '../suites/saved-suite.js';
import type { ProcessMeasurement } from './process-measurement.js';

/** Returns the cases to choose from, each with the uncovered requirements and path ids that it covers. */
async function findCandidates(
  { checker, target, collector, requirements }: ProcessMeasurement,
  options: TestOptions,
): Promise<Map<Case, Set<unknown>>> {
  const { form } = checker;
  const inputs = [...requirements.witnesses];
  const postcondition = new PostconditionProperty(form, options.tolerance);
  const uncoveredPaths = new Set(collector.pathCoverage?.uncovered);
  const searchesPaths = target !== undefined && uncoveredPaths.size > 0;
  if (searchesPaths) {
    const budget = options.cases ?? DEFAULT_CASES.test;
    const executor = new CaseExecutor(target, new ResultCollector(form, target.flow), budget, options);
    await runGeneratedCases(executor, { postcondition, relations: [] }, budget, options);
    inputs.push(...executor.collector.pathCoverage!.witnesses);
  }
  const cases = inputs
    .map((inputValues) => checker.classifyInputs(inputValues))
    .filter((testCase) => typeof testCase !== 'string')
    .filter(
      ({ inputValues, scenario }) => !target || !postcondition.findRepresentationError(target, inputValues, scenario),
    );
  const executions = searchesPaths ? await target.runCases(cases.map(({ inputValues }) => inputValues)) : [];
  return new Map(
    cases.map((testCase, i) => {
      const paths = testCase.origin === 'invalid' ? [] : (executions[i]?.trace?.paths ?? []);
      const satisfied = requirements.uncovered.filter(({ isSatisfied }) => isSatisfied(testCase.inputValues));
      return [testCase, new Set([...satisfied, ...paths.filter((path) => uncoveredPaths.has(path))])];
    }),
  );
}

/** Returns a small suite entry whose cases cover what the calls of `measurement` miss, as far as inputs are found. */
export async function closeGaps(measurement: ProcessMeasurement, options: TestOptions): Promise<SavedProcess> {
  const { form, process } = measurement.checker;
  const candidates = await findCandidates(measurement, options);
  const resultFinder = new ExpectedResultFinder(form);
  const cases = [];
  while (candidates.size > 0) {
    const [testCase, covered] = candidates
      .entries()
      .reduce((best, entry) => (entry[1].size > best[1].size ? entry : best));
    if (covered.size === 0) break;
    const expected = testCase.scenario && resultFinder.findResult(testCase.inputValues, testCase.scenario);
    cases.push(toSavedCase(process, testCase, expected?.kind === 'result' ? expected.results : undefined));
    for (const [other, items] of candidates) candidates.set(other, items.difference(covered));
  }
  return { name: process.name, module: process.module, scenarios: describeScenarios(form), cases };
}
