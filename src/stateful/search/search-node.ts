import type { Call } from '../model/keys.js';
import type { ModelState } from '../model/system-model.js';

/** A call and the state after it. Following `parent` gives the sequence that reaches the state. */
export interface SearchNode extends Call {
  /** Undefined for `Init`. */
  readonly parent: SearchNode | undefined;
  /** The number of calls after `Init`. */
  readonly depth: number;
  /** Undefined if the model found no result for the call. */
  readonly state: ModelState | undefined;
  readonly scenarioNumber: number;
  readonly changesState: boolean;
  /** The number of elements in the collections of `state`. */
  readonly size: number;
  /** Hashes of the values of the call's keys. */
  readonly entities: readonly number[];
  /** See `Prediction`. */
  readonly pathHash: number;
  readonly comparisons: readonly number[];
  readonly features: readonly number[];
}

/** Returns `path` without the calls that left the state unchanged, except the last. */
export function omitIdleCalls(path: readonly SearchNode[]): SearchNode[] {
  return path.filter(({ changesState }, i) => changesState || i === path.length - 1);
}

/** Returns the last `maxLength` nodes up to `node`, in call order. */
export function getPath(node: SearchNode, maxLength: number = Infinity): SearchNode[] {
  const path: SearchNode[] = [];
  for (let at: SearchNode | undefined = node; at && path.length < maxLength; at = at.parent) path.push(at);
  return path.reverse();
}
