import type { Diagnostic } from '../../source/diagnostic.js';

/** Maximum number of characters displayed from a source line. */
const MAX_EXCERPT_CHARACTERS = 100;
const MIN_PREFIX_CHARACTERS = 30;

function truncateEnd(text: string, limit: number): string {
  return text.length > limit + 3 ? `${text.slice(0, limit).replace(/\p{Cs}$/u, '')}...` : text;
}

function truncateStart(text: string, limit: number): string {
  return text.length > limit + 3 ? `...${text.slice(-limit).replace(/^\p{Cs}/u, '')}` : text;
}

/**
 * Splits `excerpt` into the text before, in and after the diagnostic's span, truncated to about
 * `MAX_EXCERPT_CHARACTERS` in total.
 */
export function splitExcerpt({ excerpt, column, length }: Diagnostic): [before: string, marked: string, after: string] {
  const start = column - 1;
  const before = truncateStart(
    excerpt.slice(0, start),
    Math.max(MIN_PREFIX_CHARACTERS, MAX_EXCERPT_CHARACTERS - (excerpt.length - start)),
  );
  const spanText = excerpt.slice(start, start + length);
  const marked = truncateEnd(spanText, MAX_EXCERPT_CHARACTERS - before.length);
  const remainingLength = Math.max(0, MAX_EXCERPT_CHARACTERS - before.length - marked.length);
  return [before, marked, marked === spanText ? truncateEnd(excerpt.slice(start + length), remainingLength) : ''];
}
