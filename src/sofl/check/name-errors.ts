// Name resolution errors that several kinds of declaration report.
import { findSimilarName, suggestSimilarName } from '../../source/diagnostic.js';
import type { Span } from '../../source/source-file.js';
import { CompileError } from '../diagnostic-collector.js';
import type { Name } from '../syntax/tree.js';

const MAX_SUGGESTION_CANDIDATES = 2000;

/** Creates an error with the code `unknown-${kindName}`, whose hint suggests the most similar of `candidates`. */
export function createUnknownNameError(
  kindName: string,
  { text, span }: Name,
  candidates: readonly string[],
  message: string = `there is no ${kindName} '${text}'`,
): CompileError {
  const similarName = findSimilarName(text, candidates.slice(0, MAX_SUGGESTION_CANDIDATES));
  const hint = similarName && suggestSimilarName(text, [similarName]);
  return new CompileError(`unknown-${kindName}`, message, span, hint, similarName);
}

/** Throws a `duplicate-name` error at the first repeated name. `kindName` describes the names in the message. */
export function requireDistinctNames(names: readonly Name[], kindName: string): void {
  const seen = new Set<string>();
  for (const { text, span } of names) {
    if (seen.has(text)) throw new CompileError('duplicate-name', `there is already ${kindName} named '${text}'`, span);
    seen.add(text);
  }
}

export function createNotAStoreError({ text, span }: Name): CompileError {
  return new CompileError('not-a-store', `'~' denotes the old value of a store, and '${text}' is not one`, span);
}

export function createOutputInConditionError(name: string, span: Span): CompileError {
  return new CompileError(
    'output-in-condition',
    `'${name}' is an output, so a precondition or test condition cannot use it`,
    span,
  );
}
