import type { Signature } from '../../sofl/specification.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { findInexactReal } from '../representability.js';
import { superviseRunner } from '../supervision/supervised-runner.js';
import type { Target, TargetCapabilities, TargetOptions } from '../target.js';
import { encodeCase, findTextRepresentationError, findUnsupportedTextType } from '../text-binding.js';
import { createJsonCodec } from './json-protocol.js';
import { JsonRunner } from './json-runner.js';
import { TextRunner } from './text-runner.js';

export type Protocol = 'json' | 'text';

/** Programs that use the text protocol usually parse integers as 32-bit `int`. */
const MAX_TEXT_INTEGER = 2 ** 31 - 1;
const CAPABILITIES: TargetCapabilities = {
  hasDeterministicLimits: false,
  hasExpensiveExecutions: true,
  supportsInstrumentation: false,
};

/** Creates an uninstrumented target that runs `command` with the JSON or text protocol. */
export async function createCommandTarget(
  command: readonly string[],
  signature: Signature,
  { protocol = 'json', ...options }: TargetOptions & { readonly protocol?: Protocol } = {},
): Promise<Target> {
  if (protocol === 'text') {
    const unsupportedType = findUnsupportedTextType(signature, { reals: true });
    if (unsupportedType) throw new VibratoError('no-text-form', `${unsupportedType}; use the JSON protocol`);
    return {
      capabilities: CAPABILITIES,
      flow: undefined,
      maxInteger: MAX_TEXT_INTEGER,
      isTokenBased: true,
      restrictsResults: true,
      findRepresentationError: (inputValues, results) =>
        findInexactReal(inputValues) ?? findTextRepresentationError(encodeCase(signature, inputValues, results)),
      ...superviseRunner(new TextRunner(command, signature), options),
    };
  }
  const runner = new JsonRunner(command, createJsonCodec(signature));
  await runner.startProcess();
  return {
    capabilities: CAPABILITIES,
    flow: undefined,
    maxInteger: Number.MAX_SAFE_INTEGER,
    findRepresentationError: findInexactReal,
    ...superviseRunner(runner, options),
  };
}
