// The regular expressions of `matches`.
import { chargeSteps } from '../limits.js';
import { isOperation } from '../terms/build.js';
import type { Constant, Term } from '../terms/term.js';
import { buildAutomaton, isInRanges, type Automaton } from './automaton.js';
import { compileBacktrackingMatcher } from './backtracking.js';

export interface Pattern {
  /** Undefined if the pattern is too large for an automaton. */
  readonly automaton: Automaton | undefined;
  /** Returns true if the pattern matches all of `characters`. It charges evaluation steps. */
  readonly isMatch: (characters: readonly string[]) => boolean;
}

const patternsBySource = new Map<string, Pattern>();
const patternsByValue = new WeakMap<readonly string[], Pattern>();

/** Returns why `source` is not a regular expression with the `u` flag, or undefined if it is one. */
export function findPatternError(source: string): string | undefined {
  try {
    RegExp(source, 'u');
    return undefined;
  } catch (error) {
    return (error as SyntaxError).message.split(': ').at(-1)!.toLowerCase();
  }
}

function runAutomaton({ states }: Automaton, characters: readonly string[]): boolean {
  chargeSteps(characters.length);
  let state = states[0]!;
  for (const character of characters) {
    const codePoint = character.codePointAt(0)!;
    const transition = state.transitions.find(({ ranges }) => isInRanges(codePoint, ranges));
    if (!transition) return false;
    state = states[transition.target]!;
  }
  return state.isFinal;
}

function compilePattern(source: string): Pattern {
  const automaton = buildAutomaton(source);
  if (automaton?.isExact) return { automaton, isMatch: (characters) => runAutomaton(automaton, characters) };
  const isTextMatch = compileBacktrackingMatcher(source);
  return { automaton, isMatch: (characters) => isTextMatch(characters.join('')) };
}

/** Returns the compiled form of the SOFL string `source`, which `findPatternError` must have accepted. */
export function getPattern(source: readonly string[]): Pattern {
  return patternsByValue.getOrInsertComputed(source, () =>
    patternsBySource.getOrInsertComputed(source.join(''), compilePattern),
  );
}

/** Returns the operands of `term` if it is `matches(text, pattern)`. */
export function findTestedPattern(term: Term): { readonly text: Term; readonly pattern: Pattern } | undefined {
  if (!isOperation(term, 'matches')) return undefined;
  const [text, source] = term.args as [Term, Constant];
  return { text, pattern: getPattern(source.value as string[]) };
}
