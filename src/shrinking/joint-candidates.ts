// Shrink candidates that change several components at once, for failures that depend on their equality or order.
import { REAL } from '../logic/terms/type.js';
import { hashValue } from '../logic/values/hash.js';
import { compareNumbers, isInteger, isNum, subtract, type Num } from '../logic/values/number.js';
import { mapValue } from '../logic/values/traverse.js';
import { areValuesEqual, createSetValue, isEnumLiteral, isSeq, type Value } from '../logic/values/value.js';
import { buildInputModel, type InputNode } from '../solving/input-model/input-node.js';
import { getValueSlots, mapValueSlots } from '../solving/input-model/value-slots.js';
import { getShrinkSteps, shrinkValue, SIMPLEST_CHARACTERS } from './candidates.js';

const MAX_JOINT_NUMBERS = 12;
/** Pairs of numbers are shrunk together only if a case has at most this many distinct numbers. */
const MAX_NUMBERS_FOR_PAIRS = 6;
const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz');

function getDistinctScalars(values: readonly Value[]): readonly Value[] {
  const scalars: Value[] = [];
  mapValue(values, (scalar) => (scalars.push(scalar), scalar));
  return createSetValue(scalars).items;
}

function replaceScalars(values: readonly Value[], replacements: ReadonlyMap<Value, Value>): Value[] {
  return mapValue(values, (scalar) => replacements.get(scalar) ?? scalar) as Value[];
}

/** Replaces the integers with consecutive ones from 0 or 1, which preserves their equality and order. */
function* renumberIntegers(values: readonly Value[]): Generator<Value[]> {
  const integers = getDistinctScalars(values).filter(isInteger);
  for (const first of [0, 1]) yield replaceScalars(values, new Map(integers.map((integer, i) => [integer, first + i])));
}

/** Replaces every occurrence of one character, with or without its other case, with a simple or an unused one. */
function* renameCharacters(values: readonly Value[]): Generator<Value[]> {
  const characters = getDistinctScalars(values).filter(
    (scalar): scalar is string => typeof scalar === 'string' && !isEnumLiteral(scalar),
  );
  const unusedLetter = LETTERS.find((letter) => !characters.includes(letter)) ?? 'a';
  for (const character of characters) {
    const uppercase = character.toUpperCase();
    for (const replacement of new Set([unusedLetter, ...SIMPLEST_CHARACTERS])) {
      const replacements = new Map([[character, replacement]]);
      yield replaceScalars(values, replacements);
      if (uppercase !== character && characters.includes(uppercase))
        yield replaceScalars(values, replacements.set(uppercase, replacement.toUpperCase()));
    }
  }
}

/** Shrinks all occurrences of a compound value in the same way, and renames a string to an unused letter. */
function* shrinkEqualValues(roots: readonly InputNode[], values: readonly Value[]): Generator<Value[]> {
  const slots = getValueSlots(roots, values).filter(({ node }) => node.children.length > 0);
  const groups = Map.groupBy(slots, ({ value }) => hashValue(value));
  const unusedName = LETTERS.map((letter) => [letter]).find((name) => !groups.has(hashValue(name)));
  for (const group of groups.values()) {
    const { node, value } = group[0]!;
    const replaceAll = (replacement: Value): Value[] =>
      mapValueSlots(roots, values, (_, other) => (areValuesEqual(other, value) ? replacement : undefined));
    if (node.isString && unusedName) yield replaceAll(unusedName);
    for (const replacement of group.length > 1 ? shrinkValue(node, value) : []) yield replaceAll(replacement);
  }
}

/** Removes the element at one index from all sequences of one length, for sequences that correspond index by index. */
function* shortenSequencesTogether(roots: readonly InputNode[], values: readonly Value[]): Generator<Value[]> {
  const sequences = getValueSlots(roots, values)
    .map(({ value }) => value)
    .filter(isSeq);
  for (const [length, group] of Map.groupBy(sequences, (sequence) => sequence.length))
    for (let index = 0; index < length && group.length > 1; index++)
      yield mapValueSlots(roots, values, (_, value) =>
        isSeq(value) && value.length === length ? value.toSpliced(index, 1) : undefined,
      );
}

/** Shrinks several numbers by the same step, for failures that depend on their equality or difference. */
function* shrinkNumbersTogether(values: readonly Value[]): Generator<Value[]> {
  const numbers = getDistinctScalars(values).filter(isNum).slice(-MAX_JOINT_NUMBERS).toReversed();
  const unboundedNode = buildInputModel([REAL]).roots[0]!;
  const mapNumbers = (transform: (number: Num) => Num): Value[] =>
    mapValue(values, (scalar) => (isNum(scalar) ? transform(scalar) : scalar)) as Value[];
  for (const number of numbers) {
    for (const step of [...getShrinkSteps(unboundedNode, number)].flatMap((baseStep, i) =>
      i === 0 ? [baseStep, subtract(baseStep, compareNumbers(baseStep, 0))] : [baseStep],
    )) {
      const sign = compareNumbers(number, 0);
      yield mapNumbers((other) => (areValuesEqual(other, number) ? subtract(other, step) : other));
      yield mapNumbers((other) => (compareNumbers(other, number) !== -sign ? subtract(other, step) : other));
      for (const secondNumber of numbers.length <= MAX_NUMBERS_FOR_PAIRS ? numbers : []) {
        if (secondNumber === number) continue;
        yield mapNumbers((other) =>
          areValuesEqual(other, number) || areValuesEqual(other, secondNumber) ? subtract(other, step) : other,
        );
      }
    }
  }
}

/** Yields candidates that may be ill-typed, invalid or more complex than `values`. */
export function* shrinkJointly(roots: readonly InputNode[], values: readonly Value[]): Generator<Value[]> {
  yield* shrinkEqualValues(roots, values);
  yield* shortenSequencesTogether(roots, values);
  yield* renameCharacters(values);
  yield* renumberIntegers(values);
  yield* shrinkNumbersTogether(values);
}
