import type { Outcome } from './target.js';

/**
 * If a passing shrink candidate used this fraction of the limit, the timeout is attributed to input size and not to
 * non-termination.
 */
export const MIN_SIZE_RELATED_LIMIT_USAGE = 0.1;

export function isStackOverflow(outcome: Outcome): boolean {
  return 'cause' in outcome && outcome.cause === 'stack-overflow';
}
