// Compiles a JavaScript regular expression to a finite automaton over code points, with refa.
import { createRequire } from 'node:module';
import type { Element, NFA, NoParent, TransitionIterator } from 'refa';

/** Maximum number of states, and of syntax nodes, in one construction. */
const MAX_NODE_COUNT = 5000;
/** The start of a group such as `(?i:...)`, which refa does not support. */
const MODIFIER_GROUP = /\(\?[-ims]+:/g;
export const MAX_CODE_POINT = 0x10ffff;

export interface CodePointRange {
  readonly min: number;
  readonly max: number;
}

export interface Transition {
  readonly ranges: readonly CodePointRange[];
  readonly target: number;
}

export interface AutomatonState {
  readonly isFinal: boolean;
  readonly transitions: readonly Transition[];
}

export interface Automaton {
  /** The initial state is the first. */
  readonly states: readonly AutomatonState[];
  /**
   * If true, the automaton is deterministic and accepts exactly the matches. Otherwise it only approximates them, for
   * generation.
   */
  readonly isExact: boolean;
}

/** Loads refa on first use, which most specifications never make. */
function loadRefa(): typeof import('refa') {
  return createRequire(import.meta.url)('refa');
}

function listStates<Node>({ initial, getOut, isFinal }: TransitionIterator<Node>): AutomatonState[] {
  const indexes = new Map([[initial, 0]]);
  return Array.from(indexes.keys(), (node) => ({
    isFinal: isFinal(node),
    transitions: Array.from(getOut(node), ([target, { ranges }]) => ({
      ranges,
      target: indexes.getOrInsert(target, indexes.size),
    })),
  }));
}

/**
 * Returns the automaton of `elements` followed by `suffix`. A lookahead intersects the suffix. Throws for any other
 * assertion, except a `^` for which `isAtStart` holds, and for a lookahead under a quantifier.
 */
function buildSequence(elements: readonly NoParent<Element>[], suffix: NFA, isAtStart: boolean): NFA {
  const refa = loadRefa();
  const options = { maxCharacter: suffix.maxCharacter };
  const createFactory = (): NFA.LimitedNodeFactory => new refa.NFA.LimitedNodeFactory(MAX_NODE_COUNT);
  return elements.reduceRight((rest: NFA, element, index): NFA => {
    const isFirst = isAtStart && elements.slice(0, index).every(({ type }) => type === 'Assertion');
    if (element.type !== 'Alternation' && element.type !== 'Assertion') {
      const prefix = refa.NFA.fromRegex(element, options, { assertions: 'throw', unknowns: 'throw' }, createFactory());
      prefix.append(rest, createFactory());
      return prefix;
    }
    if (element.type === 'Assertion' && element.kind === 'behind') {
      const consumesInput = element.alternatives.every(({ elements: [first] }) => first?.type === 'CharacterClass');
      if (isFirst && consumesInput) return element.negate ? rest : refa.NFA.empty(options);
      throw new Error('a lookbehind has no automaton');
    }
    const union = refa.NFA.empty(options);
    const continuation = element.type === 'Alternation' ? rest : refa.NFA.all(options);
    for (const alternative of element.alternatives)
      union.unionInto(buildSequence(alternative.elements, continuation.copy(), isFirst), createFactory());
    const deterministic = refa.DFA.fromFA(union, new refa.DFA.LimitedNodeFactory(MAX_NODE_COUNT));
    deterministic.minimize();
    if (element.type === 'Alternation') return refa.NFA.fromFA(deterministic);
    if (element.negate) deterministic.complement();
    return refa.NFA.fromIntersection(deterministic, rest, createFactory());
  }, suffix);
}

function buildExactStates(source: string): AutomatonState[] {
  const { JS, NFA, DFA } = loadRefa();
  if (source.search(MODIFIER_GROUP) >= 0) throw new Error('a modifier has no automaton');
  const { expression, maxCharacter } = JS.Parser.fromLiteral({ source, flags: 'u' }).parse({
    backreferences: 'throw',
    maxNodes: MAX_NODE_COUNT,
  });
  const root = { type: 'Alternation', alternatives: expression.alternatives } as const;
  const automaton = DFA.fromFA(buildSequence([root], NFA.emptyWord({ maxCharacter }), true));
  automaton.minimize();
  return listStates(automaton.transitionIterator());
}

/** Ignores assertions and modifiers, and replaces a backreference with a copy of its group. */
function buildApproximateStates(originalSource: string): AutomatonState[] {
  const source = originalSource.replaceAll(MODIFIER_GROUP, '(?:');
  const { JS, NFA } = loadRefa();
  const parser = JS.Parser.fromLiteral({ source, flags: 'u' });
  const groupSources = new Map<string, string>();
  parser.parse({
    assertions: 'ignore',
    backreferences: 'unknown',
    maxBackreferenceWords: 0,
    getUnknownId: (element) => {
      if (element.type === 'Backreference')
        groupSources.set(
          element.raw,
          [element.resolved]
            .flat()[0]!
            .alternatives.map(({ raw }) => raw)
            .join('|'),
        );
      return element.raw;
    },
  });
  const expanded = source.replaceAll(/\\(?:k<[^>]*>|\d+|.)/gsu, (escape) =>
    groupSources.has(escape) ? `(?:${groupSources.get(escape)})` : escape,
  );
  const { expression, maxCharacter } = JS.Parser.fromLiteral({ source: expanded, flags: 'u' }).parse({
    assertions: 'ignore',
    backreferences: 'disable',
    maxNodes: MAX_NODE_COUNT,
  });
  const automaton = NFA.fromRegex(expression, { maxCharacter }, {}, new NFA.LimitedNodeFactory(MAX_NODE_COUNT));
  return listStates(automaton.transitionIterator());
}

/** Returns the automaton of the valid pattern `source`, or undefined if even an approximation has too many states. */
export function buildAutomaton(source: string): Automaton | undefined {
  for (const isExact of [true, false]) {
    try {
      return { states: (isExact ? buildExactStates : buildApproximateStates)(source), isExact };
    } catch {
      // refa throws a plain `Error` for a construct that it does not support, and at a node limit.
    }
  }
  return undefined;
}

export function isInRanges(codePoint: number, ranges: readonly CodePointRange[]): boolean {
  return ranges.some(({ min, max }) => min <= codePoint && codePoint <= max);
}
