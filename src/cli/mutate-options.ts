import { Option } from 'commander';
import { DEFAULT_CASES } from '../suites/options.js';
import {
  createGenerationOptions,
  createReportOptions,
  createSelectionOptions,
  createTimeoutOption,
  createToleranceOption,
  parsePercentage,
} from './flags.js';

/** Shared options that do not apply, since mutants are tested by single calls on one thread. */
const OMITTED_OPTIONS = new Set(['binding', 'sequences', 'steps', 'jobs']);

export function createMutateOptions(): Option[] {
  return [
    new Option('--impl <file>', 'an SNL program, or a JavaScript or TypeScript module').makeOptionMandatory(),
    new Option('--suite <file>', 'score a saved suite instead of generated cases'),
    new Option('--min-score <percent>', 'fail if the mutation score is lower').argParser(parsePercentage),
    ...createGenerationOptions(DEFAULT_CASES.test),
    createTimeoutOption('timeout per case of a module, in ms'),
    createToleranceOption(),
    ...createSelectionOptions(),
    ...createReportOptions(),
    new Option('--report <file>', 'write JSON in the mutation-testing-report-schema format'),
  ].filter((option) => !OMITTED_OPTIONS.has(option.name()));
}
