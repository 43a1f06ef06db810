// Subsequence matching with a lazily constructed deterministic finite automaton over a trie of paths.
import type { RepresentativePath } from './graph.js';

/** Maximum size of the state cache of one routine, in characters of the cache keys. The cache is cleared beyond it. */
const MAX_STATE_CACHE_SIZE = 2 ** 22;
const STATE_OVERHEAD = 64;

/**
 * The automaton state of one routine activation: which path prefixes it has matched. Only its cache fields are mutable.
 */
export interface Activation {
  readonly automaton: PathAutomaton;
  /** A bit set, 16 bits per character, with one bit for each path prefix whose branches have been taken in order. */
  readonly matchedPrefixes: string;
  /** Cached successor states, indexed by branch slot. */
  transitions: (Activation | undefined)[];
  /** Cached ids of the paths that are traversed if the activation exits in this state. */
  paths: readonly number[] | undefined;
  /** The number of the last run in which an activation exited in this state. */
  lastExitRun: number;
}

function hasPrefix(matchedPrefixes: string, prefix: number): boolean {
  return (matchedPrefixes.charCodeAt(prefix >> 4) & (1 << (prefix & 15))) !== 0;
}

/**
 * Determines which paths of one routine are subsequences of a sequence of branches. States are constructed on demand.
 */
export class PathAutomaton {
  readonly start: Activation;
  /** Maps each branch id of the routine to a slot index that starts at 0, so that transition tables are dense. */
  readonly slots = new Map<number, number>();
  /** For each slot, a map from each prefix that its branch extends to the extended prefix. */
  private readonly extensions: Map<number, number>[] = [];
  private readonly acceptingPrefixes: readonly { readonly path: number; readonly prefix: number }[];
  private readonly states = new Map<string, Activation>();

  constructor(paths: readonly RepresentativePath[]) {
    let prefixCount = 1;
    this.acceptingPrefixes = paths.map(({ id, branches }) => {
      let prefix = 0;
      for (const branch of branches) {
        const slot = this.slots.getOrInsertComputed(branch, () => this.extensions.push(new Map()) - 1);
        prefix = this.extensions[slot]!.getOrInsertComputed(prefix, () => prefixCount++);
      }
      return { path: id, prefix };
    });
    this.start = this.internState('\x01'.padEnd((prefixCount + 15) >> 4, '\0'));
  }

  private internState(matchedPrefixes: string): Activation {
    const cached = this.states.get(matchedPrefixes);
    if (cached) return cached;
    if (this.states.size * (matchedPrefixes.length + this.slots.size + STATE_OVERHEAD) > MAX_STATE_CACHE_SIZE) {
      for (const cachedState of [this.start, ...this.states.values()]) cachedState.transitions = [];
      this.states.clear();
    }
    const state: Activation = { automaton: this, matchedPrefixes, transitions: [], paths: undefined, lastExitRun: 0 };
    this.states.set(matchedPrefixes, state);
    return state;
  }

  /** Computes and caches the transition from state `from` on `slot`, which `from.transitions` does not contain yet. */
  computeTransition(from: Activation, slot: number): Activation {
    let words: string[] | undefined;
    for (const [prefix, extendedPrefix] of this.extensions[slot]!) {
      if (!hasPrefix(from.matchedPrefixes, prefix) || hasPrefix(from.matchedPrefixes, extendedPrefix)) continue;
      words ??= from.matchedPrefixes.split('');
      words[extendedPrefix >> 4] = String.fromCharCode(
        words[extendedPrefix >> 4]!.charCodeAt(0) | (1 << (extendedPrefix & 15)),
      );
    }
    const to = words ? this.internState(words.join('')) : from;
    from.transitions[slot] = to;
    return to;
  }

  getTraversedPaths(state: Activation): readonly number[] {
    return (state.paths ??= this.acceptingPrefixes
      .filter(({ prefix }) => hasPrefix(state.matchedPrefixes, prefix))
      .map(({ path }) => path));
  }
}
