// Generates the matches of a pattern by random walks on its automaton, and near misses by one edit of a match.
import type { Automaton, CodePointRange, Transition } from '../../logic/patterns/automaton.js';
import type { Pattern } from '../../logic/patterns/pattern.js';
import { tryWithinStepLimit } from '../../logic/limits.js';
import type { Random } from '../random.js';

type Text = readonly string[];

/** Ranges from which a character is drawn, in order of preference. They exclude the surrogates. */
const ALPHABETS: readonly CodePointRange[] = [
  { min: 0x20, max: 0x7e },
  { min: 0xa1, max: 0xd7ff },
  { min: 0xe000, max: 0x10ffff },
  { min: 0, max: 0xa0 },
];
const MAX_ATTEMPTS = 40;
/** A walk heads for a final state after a random number of steps, up to one of these. */
const WALK_LENGTHS = [4, 12, 12, 40];
const PROBABILITIES = {
  /** A character is the first or last of its range. */
  rangeEnd: 0.4,
  /** A character may be outside ASCII, although the transition has ASCII characters. */
  nonAscii: 0.02,
  /** A walk continues for as many steps as the automaton has states, which reaches a length limit such as `{1,64}`. */
  longWalk: 0.1,
} as const;

const distancesByAutomaton = new WeakMap<Automaton, readonly number[]>();

/** Returns the length of the shortest path from each state to a final state, by breadth-first search. */
function getFinalDistances(automaton: Automaton): readonly number[] {
  return distancesByAutomaton.getOrInsertComputed(automaton, ({ states }) => {
    const edges = states.flatMap(({ transitions }, source) => transitions.map(({ target }) => ({ source, target })));
    const edgesByTarget = Map.groupBy(edges, ({ target }) => target);
    const distances = new Map<number, number>(
      states.flatMap(({ isFinal }, index) => (isFinal ? [[index, 0] as const] : [])),
    );
    for (const [index, distance] of distances)
      for (const { source } of edgesByTarget.get(index) ?? []) distances.getOrInsert(source, distance + 1);
    return states.map((_, index) => distances.get(index) ?? Infinity);
  });
}

/** Returns the parts of `ranges` in the first of `alphabets` that they intersect. */
function restrictToAlphabet(
  ranges: readonly CodePointRange[],
  alphabets: readonly CodePointRange[] = ALPHABETS,
): readonly CodePointRange[] {
  for (const alphabet of alphabets) {
    const parts = ranges
      .map(({ min, max }) => ({ min: Math.max(min, alphabet.min), max: Math.min(max, alphabet.max) }))
      .filter(({ min, max }) => min <= max);
    if (parts.length > 0) return parts;
  }
  return ranges;
}

function drawCharacter({ ranges }: Transition, random: Random): string {
  const alphabets = random.nextBoolean(PROBABILITIES.nonAscii) ? [...ALPHABETS.slice(1, -1), ...ALPHABETS] : ALPHABETS;
  const { min, max } = random.pickElement(restrictToAlphabet(ranges, alphabets));
  return String.fromCodePoint(
    random.nextBoolean(PROBABILITIES.rangeEnd) ? random.pickElement([min, max]) : random.nextInt(min, max),
  );
}

/** Returns the transitions of a path from the state `start` to a final state, which is shortest after `freeLength` steps. */
function walkToFinalState(
  automaton: Automaton,
  start: number,
  freeLength: number,
  pickTransition: (transitions: readonly Transition[]) => Transition,
): Transition[] {
  const distances = getFinalDistances(automaton);
  const path: Transition[] = [];
  for (let index = start; ; index = path.at(-1)!.target) {
    const maxDistance = path.length < freeLength ? Infinity : distances[index]!;
    const options = automaton.states[index]!.transitions.filter(({ target }) => distances[target]! < maxDistance);
    if (options.length === 0) return path;
    path.push(pickTransition(options));
  }
}

/** Returns the characters that are just outside `ranges`. */
function getAdjacentCharacters(ranges: readonly CodePointRange[]): string[] {
  return restrictToAlphabet(ranges)
    .flatMap(({ min, max }) => [min - 1, max + 1])
    .filter((code) => code >= ALPHABETS[0]!.min && code <= ALPHABETS[0]!.max)
    .map((code) => String.fromCodePoint(code));
}

/** Returns `text`, which follows `path`, with one character deleted, repeated, replaced, inserted or changed in case. */
function editText(text: Text, path: readonly Transition[], random: Random): Text {
  const index = random.pickElement([0, Math.max(0, text.length - 1), random.nextInt(0, Math.max(0, text.length - 1))]);
  const character = text[index] ?? 'a';
  const other = random.pickElement([...getAdjacentCharacters(path[index]?.ranges ?? []), '0', 'a', ' ', '\n']);
  const otherCase = character === character.toLowerCase() ? character.toUpperCase() : character.toLowerCase();
  const replacements = [
    [],
    [character, character],
    [other],
    [other, character],
    [character, other],
    Array.from(otherCase),
  ];
  return random.pickElement([...replacements.map((part) => text.toSpliced(index, 1, ...part)), text.slice(0, index)]);
}

/** Returns a text that matches `pattern` if `shouldMatch`, and otherwise a near miss. Returns undefined if none is found. */
export function drawPatternText(
  { automaton, isMatch }: Pattern,
  shouldMatch: boolean,
  random: Random,
): Text | undefined {
  for (let attempt = 0; automaton && attempt < MAX_ATTEMPTS; attempt++) {
    const freeLength = random.nextBoolean(PROBABILITIES.longWalk)
      ? automaton.states.length
      : random.nextInt(0, random.pickElement(WALK_LENGTHS));
    const path = walkToFinalState(automaton, 0, freeLength, (transitions) => random.pickElement(transitions));
    // An approximate automaton has copies of groups in place of backreferences, so equal classes repeat a character.
    const repeated = !automaton.isExact && random.nextBoolean() ? new Map<string, string>() : undefined;
    const walked = path.map((transition) => {
      const character = drawCharacter(transition, random);
      return repeated?.getOrInsert(JSON.stringify(transition.ranges), character) ?? character;
    });
    const text = shouldMatch ? walked : editText(walked, path, random);
    const result = tryWithinStepLimit(isMatch, text);
    if (result === shouldMatch) return text;
    if (typeof result !== 'boolean') break;
  }
  return undefined;
}

/**
 * Returns texts on both sides of the boundary of the language of `automaton`. `lengths` end in each state, and go one
 * character past it. `characters` take each transition with the ends of its ranges, and with their neighbours.
 */
export function listBoundaryTexts(automaton: Automaton): Record<'lengths' | 'characters', Text[]> {
  const getFirstCharacter = ({ ranges }: Transition): string =>
    String.fromCodePoint(restrictToAlphabet(ranges).at(-1)!.min);
  const prefixes = new Map<number, Text>([[0, []]]);
  const [lengths, characters]: [Text[], Text[]] = [[], []];
  const seenRanges = new Set<string>();
  for (const [index, prefix] of prefixes) {
    const { transitions } = automaton.states[index]!;
    lengths.push(prefix);
    if (transitions.length === 0) lengths.unshift([...prefix, prefix.at(-1) ?? 'a'], prefix);
    for (const transition of transitions) {
      prefixes.getOrInsertComputed(transition.target, () => [...prefix, getFirstCharacter(transition)]);
      // The states of a counted repetition have the same ranges, so only the first is used.
      const key = JSON.stringify([transition.ranges, transitions.map(({ ranges }) => ranges)]);
      if (seenRanges.has(key)) continue;
      seenRanges.add(key);
      const suffix = walkToFinalState(automaton, transition.target, 0, ([first]) => first!).map(getFirstCharacter);
      const ends = restrictToAlphabet(transition.ranges).flatMap(({ min, max }) =>
        [min, max].map((code) => String.fromCodePoint(code)),
      );
      for (const character of new Set([...ends, ...getAdjacentCharacters(transition.ranges)]))
        characters.push([...prefix, character, ...suffix]);
    }
  }
  return { lengths, characters };
}
