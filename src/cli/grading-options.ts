import { Option } from 'commander';
import { MAX_GENERATED_PROGRAMS, MAX_TIME_LIMIT_SECONDS } from '../compiler-testing/options.js';
import {
  createAllowIncompleteOption,
  createCasesOption,
  createIntegerParser,
  createJsonOption,
  createListParser,
  createSeedOption,
} from './flags.js';

function createScopeOptions(): Option[] {
  return [
    new Option('--features <list>', 'test only these features or groups, such as procedures').argParser(
      createListParser(),
    ),
    new Option('--skip-features <list>', 'leave out these features or groups').argParser(createListParser()),
    createAllowIncompleteOption(),
  ];
}

/** Returns the options of `compiler` for suites, scoreboards and narrower runs. */
export function createGradingOptions(): Option[] {
  return [
    new Option('--suite <dir>', 'run a conformance suite, each file byte for byte'),
    new Option('--save <dir>', 'add the findings to a conformance suite'),
    new Option('--csv <file>', 'write the scoreboard as CSV'),
    new Option('--time-limit <seconds>', 'time limit for each compiler').argParser(
      createIntegerParser(1, MAX_TIME_LIMIT_SECONDS),
    ),
    ...createScopeOptions(),
  ];
}

export function createSuiteExportOptions(): Option[] {
  return [
    new Option('--out <dir>', 'output directory').makeOptionMandatory(),
    new Option('--spec <file>', 'add cases from each scenario of the specified programs'),
    new Option('--programs <n>', 'number of random programs, beside the feature probes (default: 40)').argParser(
      createIntegerParser(0, MAX_GENERATED_PROGRAMS),
    ),
    createCasesOption('maximum number of inputs per specified program (default: 24)'),
    createSeedOption(),
    ...createScopeOptions(),
    createJsonOption(),
  ];
}
