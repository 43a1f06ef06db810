import { closest, distance } from 'fastest-levenshtein';
import { getLineText, getPosition, type Span } from './source-file.js';

export type Severity = 'error' | 'warning' | 'notice';

export interface Diagnostic {
  /** A specific identifier in kebab case, such as `unknown-field`. */
  readonly code: string;
  readonly severity: Severity;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
  /** The text of the source line. `length` is the number of characters to underline, starting at `column`. */
  readonly excerpt: string;
  readonly length: number;
  readonly hint?: string;
}

export function createDiagnostic(
  severity: Severity,
  code: string,
  message: string,
  span: Span,
  hint?: string,
): Diagnostic {
  const { line, column } = getPosition(span.file, span.start);
  const excerpt = getLineText(span.file, line);
  const length = Math.max(1, Math.min(span.end - span.start, excerpt.length - column + 1));
  return { code, severity, file: span.file.name, line, column, message, excerpt, length, ...(hint && { hint }) };
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === 'error';
}

/** Returns the candidate that `name` is probably a misspelling of. */
export function findSimilarName(name: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const closestName =
    candidates.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, candidates);
  const isSimilar = distance(name.toLowerCase(), closestName.toLowerCase()) <= Math.min(2, (name.length + 1) / 3);
  return isSimilar ? closestName : undefined;
}

export function suggestSimilarName(name: string, candidates: readonly string[]): string | undefined {
  const similarName = findSimilarName(name, candidates);
  return similarName && `did you mean '${similarName}'?`;
}
