import type { CompilerOptions } from '../compiler-testing/options.js';
import {
  buildScoreboard,
  type CompilerOutcome,
  type Scoreboard,
} from '../compiler-testing/scoreboard/build-scoreboard.js';
import { createArrayValidator, STRING_VALIDATOR, validateArgument } from '../source/validators.js';
import { VibratoError } from '../source/vibrato-error.js';
import { testCompiler } from './test-compiler.js';

/** Codes of the errors that a compiler or its configuration causes, even if every compiler has the same error. */
const DRIVER_ERROR_CODES = ['compiler-not-driven', 'command-not-started', 'rejection-not-seen', 'no-working-directory'];

/**
 * Tests the compilers that the configuration files `configs` describe, one after another and with the same `options`. A
 * compiler that cannot be driven gets a row with an `error`.
 */
export async function testCompilers(
  configs: readonly string[],
  options: Omit<CompilerOptions, 'compiler'> = {},
): Promise<Scoreboard> {
  validateArgument('the configurations', configs, createArrayValidator({ ...STRING_VALIDATOR, expected: 'a path' }));
  if (configs.length === 0) throw new VibratoError('nothing-to-test', 'no compiler configuration was given');
  const outcomes: CompilerOutcome[] = [];
  const errors: VibratoError[] = [];
  for (const [index, name] of configs.entries()) {
    if (options.signal?.aborted) break;
    const onProgress = (done: number, total: number, label: string): void =>
      options.onProgress?.(index * total + done, configs.length * total, `${name}: ${label}`);
    try {
      outcomes.push({ name, result: await testCompiler({ ...options, compiler: { config: name }, onProgress }) });
    } catch (error) {
      if (!(error instanceof VibratoError)) throw error;
      errors.push(error);
      outcomes.push({ name, error: { code: error.code, message: error.message } });
    }
  }
  // Such an error is in the shared options or programs.
  const isSharedError = ({ code, message }: VibratoError): boolean =>
    message === errors[0]!.message && !DRIVER_ERROR_CODES.includes(code);
  if (errors.length === configs.length && errors.every(isSharedError)) throw errors[0];
  return buildScoreboard(outcomes, options.seed ?? 1, options.signal?.aborted ?? false);
}
