import { Option } from 'commander';
import {
  appendArgument,
  createAllowIncompleteOption,
  createCasesOption,
  createCoverageOptions,
  createReportOptions,
  createSeedOption,
  createSelectionOptions,
  createTimeoutOption,
  createToleranceOption,
} from './flags.js';

export function createCoverageCommandOptions(): Option[] {
  return [
    new Option('--calls <file>', 'a call log in JSON Lines, or a suite; may be repeated')
      .argParser(appendArgument)
      .makeOptionMandatory(),
    new Option('--impl <file>', 'a module or SNL program on which to run the calls, to measure its paths'),
    new Option('--out <file>', 'write a suite of cases for what the calls miss'),
    createCasesOption('number of cases with which --out searches for uncovered paths'),
    createSeedOption(),
    createTimeoutOption('timeout per call of a module, in ms'),
    createToleranceOption(),
    createAllowIncompleteOption(),
    ...createCoverageOptions(),
    ...createSelectionOptions(),
    ...createReportOptions(),
  ];
}
