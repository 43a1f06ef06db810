import { InvalidArgumentError, Option } from 'commander';
import { MAX_JOBS } from '../concurrency/job-options.js';
import { MAX_TIMEOUT_MS } from '../conformance/options.js';
import type { ProcessSelection } from '../scenarios/select-processes.js';
import { DEFAULT_LOOP_BOUND, DEFAULT_MAX_CLASSES } from '../snl/limits.js';
import {
  DEFAULT_SEED,
  DEFAULT_SEQUENCES,
  DEFAULT_STEPS,
  MAX_SEQUENCES,
  MAX_SEQUENCE_STEPS,
  MAX_CASES,
  MAX_SEED,
  STRATEGIES,
} from '../suites/options.js';

const MAX_PARTITION_BOUND = 100_000;

export interface JsonFlag {
  readonly json?: boolean;
}

export interface AllowIncompleteFlag {
  readonly allowIncomplete?: boolean;
}

export interface ReportFlags extends JsonFlag, AllowIncompleteFlag {
  readonly html?: string;
  readonly junit?: string;
}

export function createIntegerParser(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be an integer from ${min} to ${max}.`);
  };
}

export function parsePercentage(text: string): number {
  if (/^\d+(\.\d+)?%?$/.test(text) && parseFloat(text) <= 100) return parseFloat(text);
  throw new InvalidArgumentError('It must be a percentage from 0 to 100.');
}

function parseShard(text: string): ProcessSelection['shard'] {
  const [index = 0, count = 0] = /^\d{1,6}\/\d{1,6}$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be i/n with i from 1 to n, such as 2/4.');
}

/**
 * Returns the parser of a repeatable option with comma-separated values. If `choices` is set, each value must be one of
 * them.
 */
export function createListParser(choices?: readonly string[]): (text: string, previous?: string[]) => string[] {
  return (text, previous = []) => {
    const values = text.split(',').map((value) => value.trim());
    if (!choices || values.every((value) => choices.includes(value))) return [...previous, ...values];
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`);
  };
}

export function createJsonOption(): Option {
  return new Option('--json', 'print only the JSON result on standard output');
}

export function createAllowIncompleteOption(): Option {
  return new Option('--allow-incomplete', 'exit with 0 instead of 3 if something was not tested');
}

export function createReportOptions(): Option[] {
  return [
    createJsonOption(),
    new Option('--html <file>', 'write a self-contained HTML report'),
    new Option('--junit <file>', 'write a JUnit XML report'),
  ];
}

export function createSelectionOptions(): Option[] {
  return [
    new Option('--process <name>', 'select a process; may be repeated').argParser(createListParser()),
    new Option('--shard <i/n>', 'select the i-th of n shards of the processes').argParser(parseShard),
    new Option('--jobs <n>', 'maximum number of worker threads (default: one per core, up to 8)').argParser(
      createIntegerParser(1, MAX_JOBS),
    ),
  ];
}

export function appendArgument(text: string, previous: string[] = []): string[] {
  return [...previous, text];
}

export function createCoverageOptions(): Option[] {
  return [
    new Option('--include <glob>', 'measure only these files, in node_modules too; may be repeated').argParser(
      appendArgument,
    ),
    new Option('--exclude <glob>', 'do not measure these files; may be repeated').argParser(appendArgument),
    new Option('--min-coverage <percent>', 'fail if scenario or path coverage of a process is lower').argParser(
      parsePercentage,
    ),
    new Option('--min-scenarios <percent>', 'fail if scenario coverage is lower').argParser(parsePercentage),
    new Option('--min-branches <percent>', 'fail if branch coverage is lower').argParser(parsePercentage),
    new Option('--lcov <file>', 'write line, function and branch coverage as LCOV'),
  ];
}

export function createSeedOption(): Option {
  const description = `random seed (default: ${DEFAULT_SEED})`;
  return new Option('--seed <n>', description).argParser(createIntegerParser(0, MAX_SEED));
}

export function createCasesOption(description: string): Option {
  return new Option('--cases <n>', description).argParser(createIntegerParser(1, MAX_CASES));
}

function createSequenceOptions(): Option[] {
  return [
    new Option('--binding <file>', 'a module that connects the processes to a live system').conflicts('impl'),
    new Option(
      '--sequences <n>',
      `number of call sequences for a live system (default: ${DEFAULT_SEQUENCES})`,
    ).argParser(createIntegerParser(1, MAX_SEQUENCES)),
    new Option('--steps <n>', `maximum number of calls per sequence (default: ${DEFAULT_STEPS})`).argParser(
      createIntegerParser(1, MAX_SEQUENCE_STEPS),
    ),
  ];
}

export function createGenerationOptions(defaultCaseCount: number): Option[] {
  return [
    createCasesOption(`maximum number of cases per process (default: ${defaultCaseCount})`),
    createSeedOption(),
    new Option('--strategy <name>', 'case generation strategy').choices(STRATEGIES),
    new Option('--extremes', "generate unbounded integers up to the target's limits, and astral characters"),
    ...createSequenceOptions(),
  ];
}

export function createToleranceOption(): Option {
  return new Option('--tolerance <x>', 'relative error allowed in reals, in addition to rounding').argParser((text) => {
    if (/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number(text) < 1) return Number(text);
    throw new InvalidArgumentError('It must be a number from 0 to less than 1, such as 1e-9.');
  });
}

export function createTimeoutOption(description: string): Option {
  return new Option('--timeout <ms>', description).argParser(createIntegerParser(1, MAX_TIMEOUT_MS));
}

export function createPartitionOptions(): Option[] {
  return [
    new Option(
      '--max-classes <n>',
      `maximum number of equivalence classes (default: ${DEFAULT_MAX_CLASSES})`,
    ).argParser(createIntegerParser(1, MAX_PARTITION_BOUND)),
    new Option(
      '--loop-bound <n>',
      `maximum number of loop iterations to explore (default: ${DEFAULT_LOOP_BOUND})`,
    ).argParser(createIntegerParser(1, MAX_PARTITION_BOUND)),
    createJsonOption(),
    createSeedOption().hideHelp(),
  ];
}
