import type { TestOptions } from '../conformance/options.js';
import type { Specification } from '../sofl/specification.js';
import { readSource } from '../source/read-source.js';
import { VibratoError } from '../source/vibrato-error.js';
import { getClassName, isInitProcess } from '../stateful/model/system-model.js';
import { isModulePath } from '../targets/module/extensions.js';
import type { Implementation } from '../targets/open-target.js';
import type { LiveImplementation } from '../targets/session/session-target.js';

/** An implementation of single calls, or a binding to a live system: a module's path, an object or a class. */
export type TestSubject = Implementation | Extract<LiveImplementation, { binding: unknown }>;

/** Returns true if the module `file` may export the class of a system. Only loading it can confirm that. */
export function mayExportClass({ processes }: Specification, file: string): boolean {
  if (!isModulePath(file)) return false;
  const { text } = readSource(file);
  const hasClassName = processes.some((process) =>
    new RegExp(`\\b${RegExp.escape(getClassName(process))}\\b`).test(text),
  );
  if (processes.some(isInitProcess)) return hasClassName || /\bclass\b|\bdefault\b/.test(text);
  return /\bdefault\s+class\b/.test(text) || (hasClassName && /\bclass\b/.test(text));
}

/** Returns `implementation` if it or the options ask for call sequences, and otherwise undefined. */
export function selectLiveImplementation(
  implementation: TestSubject,
  { sequences, steps }: TestOptions,
  hasSavedSequences: boolean,
): LiveImplementation | undefined {
  if ('binding' in implementation) return implementation;
  if (sequences === undefined && steps === undefined && !hasSavedSequences) return undefined;
  if ('file' in implementation && isModulePath(implementation.file)) return implementation;
  if ('command' in implementation && implementation.protocol !== 'text') return implementation;
  throw new VibratoError(
    'usage',
    'call sequences need a binding, a module that exports a class, or a command with the JSON protocol',
  );
}
