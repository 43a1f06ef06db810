import { extname } from 'node:path';
import type { Signature } from '../sofl/specification.js';
import { readSource } from '../source/read-source.js';
import { VibratoError } from '../source/vibrato-error.js';
import type { Protocol } from './command/command-target.js';
import { getReturnedOutputs } from './function/lone-sign.js';
import { isModulePath } from './module/extensions.js';
import type { Target, TargetOptions } from './target.js';

export type Implementation =
  | { readonly file: string }
  | { readonly command: readonly string[]; readonly protocol?: Protocol }
  | { readonly function: Function };

const COMPILED_LANGUAGE_EXTENSION = /^\.(?:c|cc|cpp|cs|exe|go|hs|java|kt|rs|swift)$/;
const INTERPRETERS = new Map([
  ['.py', 'python3'],
  ['.rb', 'ruby'],
  ['.pl', 'perl'],
  ['.php', 'php'],
  ['.lua', 'lua'],
  ['.sh', 'sh'],
  ['.jar', 'java -jar'],
]);

/** Returns true if `implementation` dispatches on the process name, and so can implement several processes. */
export function supportsMultipleProcesses(implementation: Implementation): boolean {
  if ('file' in implementation) return isModulePath(implementation.file);
  return 'command' in implementation && implementation.protocol !== 'text';
}

async function openFileTarget(file: string, signature: Signature, options: TargetOptions): Promise<Target> {
  if (isModulePath(file))
    return (await import('./module/module-target.js')).createModuleTarget(
      file,
      { ...signature, outputs: getReturnedOutputs(signature) },
      options,
    );
  const extension = extname(file).toLowerCase();
  const interpreter = INTERPRETERS.get(extension);
  if (interpreter || COMPILED_LANGUAGE_EXTENSION.test(extension)) {
    const hint = interpreter
      ? `test it as a command: -- ${interpreter} ${file}`
      : 'test the built program as a command: -- ./PROGRAM';
    throw new VibratoError('unsupported-language', `${file} is not SNL, JavaScript or TypeScript; ${hint}`);
  }
  return (await import('./snl/snl-target.js')).createSnlTarget(readSource(file), signature);
}

/**
 * Opens `implementation` as a target for `signature`. Each kind of target is imported lazily, since some load a parser
 * or a solver.
 */
export async function openTarget(
  implementation: Implementation,
  signature: Signature,
  options: TargetOptions = {},
): Promise<Target> {
  if ('file' in implementation) return openFileTarget(implementation.file, signature, options);
  if ('function' in implementation) {
    return (await import('./function/function-target.js')).createFunctionTarget(
      implementation.function,
      signature,
      options,
    );
  }
  const { command, protocol } = implementation;
  return (await import('./command/command-target.js')).createCommandTarget(command, signature, {
    ...options,
    protocol,
  });
}
