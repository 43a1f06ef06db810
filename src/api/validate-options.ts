import { MAX_JOBS } from '../concurrency/job-options.js';
import { MAX_TIMEOUT_MS, type TestOptions } from '../conformance/options.js';
import {
  createArrayValidator,
  validateArgument,
  validateOptions,
  createUnionValidator,
  BOOLEAN_VALIDATOR,
  FUNCTION_VALIDATOR,
  createEnumValidator,
  createObjectValidator,
  STRING_VALIDATOR,
  createIntegerValidator,
  type Validator,
} from '../source/validators.js';
import { MAX_CASES, MAX_SEED, MAX_SEQUENCES, MAX_SEQUENCE_STEPS, STRATEGIES } from '../suites/options.js';

const ARRAY: Validator = { expected: 'an array', accepts: Array.isArray };
const COUNT = createIntegerValidator(1, Number.MAX_SAFE_INTEGER);
export const PERCENTAGE: Validator = {
  expected: 'a number from 0 to 100',
  accepts: (value) => typeof value === 'number' && value >= 0 && value <= 100,
};
const SHARD = createObjectValidator('{ index, count } with index from 1 to count', { index: COUNT, count: COUNT });
const NON_EMPTY_STRING_ARRAY: Validator = {
  ...ARRAY,
  accepts: (value) => createArrayValidator(STRING_VALIDATOR).accepts(value) && (value as string[]).length > 0,
};

export const SPECIFICATION = createObjectValidator('a Specification from loadSpecification', {
  processes: ARRAY,
  diagnostics: ARRAY,
});
export const SOURCE = createUnionValidator(
  { ...STRING_VALIDATOR, expected: 'a path' },
  createObjectValidator('{ name, text }', { name: STRING_VALIDATOR, text: STRING_VALIDATOR }),
);
export const COMMAND = createObjectValidator("{ command: ['program', ...] }", { command: NON_EMPTY_STRING_ARRAY });

export const OPTION_RULES: Readonly<Record<Exclude<keyof TestOptions, 'history'> | 'strict', Validator>> = {
  process: createUnionValidator(STRING_VALIDATOR, createArrayValidator(STRING_VALIDATOR)),
  shard: {
    ...SHARD,
    accepts: (value) =>
      SHARD.accepts(value) && (value as { index: number }).index <= (value as { count: number }).count,
  },
  cases: createIntegerValidator(1, MAX_CASES),
  sequences: createIntegerValidator(1, MAX_SEQUENCES),
  steps: createIntegerValidator(1, MAX_SEQUENCE_STEPS),
  seed: createIntegerValidator(0, MAX_SEED),
  strategy: createEnumValidator(STRATEGIES),
  extremes: BOOLEAN_VALIDATOR,
  jobs: createIntegerValidator(1, MAX_JOBS),
  onProgress: FUNCTION_VALIDATOR,
  signal: { expected: 'an AbortSignal', accepts: (value) => value instanceof AbortSignal },
  strict: BOOLEAN_VALIDATOR,
  suite: { ...STRING_VALIDATOR, expected: 'a path' },
  timeout: createIntegerValidator(1, MAX_TIMEOUT_MS),
  minCoverage: PERCENTAGE,
  minScenarios: PERCENTAGE,
  minBranches: PERCENTAGE,
  include: createArrayValidator(STRING_VALIDATOR),
  exclude: createArrayValidator(STRING_VALIDATOR),
  tolerance: {
    expected: 'a number from 0 to less than 1',
    accepts: (value) => typeof value === 'number' && value >= 0 && value < 1,
  },
  bail: BOOLEAN_VALIDATOR,
  detail: BOOLEAN_VALIDATOR,
};

/** `generate` is lazy, so it also accepts `cases: Infinity`. */
export const GENERATE_OPTION_RULES = {
  ...OPTION_RULES,
  cases: createUnionValidator(OPTION_RULES.cases, createEnumValidator([Infinity])),
};

export function validateSpecificationAndOptions(
  specification: unknown,
  options: object,
  rules: Readonly<Record<string, Validator>> = OPTION_RULES,
): void {
  validateArgument('the specification', specification, SPECIFICATION);
  validateOptions(options, rules);
}

export function validateImplementation(implementation: object): void {
  const file = createObjectValidator('{ file: path }', { file: STRING_VALIDATOR });
  const inProcess = createObjectValidator('{ function: a function }', { function: FUNCTION_VALIDATOR });
  const binding = createObjectValidator('{ binding: a path, an object or a class }', {
    binding: { expected: 'a binding', accepts: (value) => typeof value === 'string' || Object(value) === value },
  });
  validateArgument('the implementation', implementation, createUnionValidator(inProcess, file, COMMAND, binding));
  validateOptions(implementation, { protocol: createEnumValidator(['json', 'text']) });
}
