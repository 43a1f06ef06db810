import { getVerdict, type CompilerVerdict, type UntestedItem } from '../compiler-testing/result.js';
import { buildSuite, type SuiteOptions } from '../compiler-testing/suite/build-suite.js';
import { INVALID_DIRECTORY } from '../compiler-testing/suite/suite-layout.js';
import { validateSuiteDirectory, writeSuite } from '../compiler-testing/suite/write-suite.js';
import { STRING_VALIDATOR, validateArgument, validateOptions } from '../source/validators.js';
import { COMPILER_OPTION_RULES } from './test-compiler.js';

export interface SuiteExport extends CompilerVerdict {
  readonly directory: string;
  /** The number of programs written, of which `invalidPrograms` must be rejected. */
  readonly programs: number;
  readonly invalidPrograms: number;
  readonly runs: number;
}

/** Writes a conformance suite for SNL compilers to `directory`, with expected outputs from the reference interpreter. */
export function exportCompilerSuite(directory: string, options: SuiteOptions = {}): SuiteExport {
  validateArgument('the directory', directory, STRING_VALIDATOR);
  validateOptions(options, COMPILER_OPTION_RULES);
  validateSuiteDirectory(directory);
  const incomplete: UntestedItem[] = [];
  const programs = buildSuite(options, incomplete);
  writeSuite(directory, programs);
  return {
    ...getVerdict(0, incomplete, false),
    directory,
    programs: programs.length,
    invalidPrograms: programs.filter(({ file }) => file.startsWith(`${INVALID_DIRECTORY}/`)).length,
    runs: programs.reduce((sum, { runs }) => sum + runs.length, 0),
  };
}
