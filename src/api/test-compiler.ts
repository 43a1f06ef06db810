import { MAX_GENERATED_PROGRAMS, MAX_TIME_LIMIT_SECONDS, type CompilerOptions } from '../compiler-testing/options.js';
import { FINDING_KINDS, ORACLES, type CompilerResult } from '../compiler-testing/result.js';
import { runCompilerTest } from '../compiler-testing/run-compiler-test.js';
import { runSuite } from '../compiler-testing/suite/run-suite.js';
import { applyTimeLimit } from '../compiler-testing/time-limit.js';
import { spansMultipleProcesses } from '../sofl/specification.js';
import {
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createObjectValidator,
  createUnionValidator,
  STRING_VALIDATOR,
  validateArgument,
  validateOptions,
} from '../source/validators.js';
import { VibratoError } from '../source/vibrato-error.js';
import { COMMAND, OPTION_RULES, SPECIFICATION } from './validate-options.js';

export const COMPILER_OPTION_RULES = {
  ...OPTION_RULES,
  programs: createArrayValidator({ ...STRING_VALIDATOR, expected: 'a path' }),
  specification: SPECIFICATION,
  written: createIntegerValidator(0, MAX_GENERATED_PROGRAMS),
  ignore: createArrayValidator(createEnumValidator(FINDING_KINDS)),
  oracles: createArrayValidator(createEnumValidator(ORACLES)),
  features: createArrayValidator(STRING_VALIDATOR),
  skipFeatures: createArrayValidator(STRING_VALIDATOR),
  timeLimit: createIntegerValidator(1, MAX_TIME_LIMIT_SECONDS),
};

/** Throws `VibratoError` if `options` has a value of the wrong type, or options that conflict. */
function validateCompilerOptions(options: CompilerOptions): void {
  validateOptions(options, COMPILER_OPTION_RULES);
  const { suite, programs, written, specification, cases, oracles } = options;
  if (suite !== undefined && (programs?.length || written || specification || cases || oracles))
    throw new VibratoError(
      'usage',
      'a suite is run as it is stored, so it takes no programs, specification, cases or oracles',
    );
  validateArgument(
    "the option 'compiler'",
    options.compiler,
    createUnionValidator(COMMAND, createObjectValidator('{ config: path }', { config: STRING_VALIDATOR })),
  );
}

/** Tests the SNL compiler `options.compiler`, and reports one reduced program for each group of failures. */
export async function testCompiler(options: CompilerOptions): Promise<CompilerResult> {
  validateCompilerOptions(options);
  const declared = options.specification?.relations ?? [];
  const specification = options.specification && {
    ...options.specification,
    relations: declared.filter((relation) => !spansMultipleProcesses(relation)),
  };
  const result = await applyTimeLimit(options, (signal) =>
    options.suite === undefined
      ? runCompilerTest({ ...options, specification, signal })
      : runSuite(options.suite, { ...options, signal }),
  );
  const notes = declared
    .filter(spansMultipleProcesses)
    .map(
      ({ name }) =>
        `The relation ${name} was not tested: it has runs of several processes, and a program implements one.`,
    );
  return { ...result, notes: [...result.notes, ...notes] };
}
