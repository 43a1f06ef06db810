import type { CaseOrigin } from '../generation/case-generator.js';
import { inputsToJson, resultsToJson, type CaseData, type ResultData } from '../scenarios/case-json.js';
import type { Specification } from '../sofl/specification.js';
import type { GenerateOptions } from '../suites/options.js';
import { planSuite } from '../suites/suite-plan.js';
import { validateSpecificationAndOptions, GENERATE_OPTION_RULES } from './validate-options.js';

/** A case with native JavaScript values: a set is a `Set`, a map a `Map`, and an enumeration value its name. */
export interface TestCase extends CaseData {
  readonly process: string;
  /** Null for the origins `gap` and `invalid`. */
  readonly scenario: string | null;
  readonly origin: CaseOrigin;
  /** One result that the specification allows. Others may be allowed too, so check results with `judge`. */
  readonly expected?: ResultData | undefined;
}

/** Lazily generates the cases of each selected process, in priority order. */
export function generate(specification: Specification, options: GenerateOptions = {}): Iterable<TestCase> {
  validateSpecificationAndOptions(specification, options, GENERATE_OPTION_RULES);
  const { processes } = planSuite(specification, options);
  return {
    *[Symbol.iterator]() {
      for (const planned of processes) {
        const { process } = planned.form;
        for (const { scenario, origin, inputValues, expected } of planned.generateCases()) {
          const { inputs, state, unlisted } = inputsToJson(process, inputValues, 'native');
          const results = expected && resultsToJson(process, expected, 'native');
          const testCase = {
            process: process.name,
            scenario: scenario?.id ?? null,
            origin,
            inputs,
            state,
            expected: results,
          };
          yield unlisted ? { ...testCase, unlisted } : testCase;
        }
      }
    },
  };
}
