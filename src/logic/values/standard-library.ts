// The built-ins that Vibrato adds to SOFL.
import { chargeAllocation, chargeSteps } from '../limits.js';
import { MAX_CODE_POINT } from '../patterns/automaton.js';
import { getPattern } from '../patterns/pattern.js';
import type { LibraryBuiltin } from '../terms/term.js';
import { ARITHMETIC } from './arithmetic.js';
import { isNum } from './number.js';
import { areValuesEqual, compareValues, isEnumLiteral, isSeq, SetValue, sortValues, type Value } from './value.js';

type Result = Value | undefined;
type List = readonly Value[];

export function isCharacter(value: Result): value is string {
  return typeof value === 'string' && !isEnumLiteral(value);
}

export function isText(value: Result): value is readonly string[] {
  return isSeq(value) && value.every(isCharacter);
}

/** Returns true if `items` are all numbers, all characters or all strings. */
function areOrdered(items: List): boolean {
  return items.every(isNum) || items.every(isCharacter) || items.every(isText);
}

/** Creates an operator on the members of a set or the items of a sequence, which costs a step for each. */
function createAggregate(aggregate: (items: List) => Result): (collection: Value) => Result {
  return (collection) => {
    const items = collection instanceof SetValue ? collection.items : collection;
    if (!isSeq(items)) return undefined;
    chargeSteps(items.length);
    return aggregate(items);
  };
}

function createExtremum(sign: 1 | -1): (collection: Value) => Result {
  return createAggregate((items) =>
    items.length > 0 && areOrdered(items)
      ? items.reduce((best, item) => (sign * compareValues(item, best) > 0 ? item : best))
      : undefined,
  );
}

/** A character whose conversion has several code points, such as the upper case of `ß`, is left unchanged. */
function createCaseConversion(convert: (text: string) => string): (value: Value) => Result {
  return (value) => {
    if (isCharacter(value)) return Array.from(convert(value)).length === 1 ? convert(value) : value;
    if (!isText(value)) return undefined;
    chargeAllocation(value.length);
    return Array.from(convert(value.join('')));
  };
}

function createCharacterRange(first: Value, last: Value): Result {
  if (!isCharacter(first) || !isCharacter(last)) return undefined;
  const start = first.codePointAt(0)!;
  const length = Math.max(0, last.codePointAt(0)! - start + 1);
  chargeAllocation(length);
  return Array.from({ length }, (_, i) => String.fromCodePoint(start + i));
}

const countOccurrences = (seq: Value, value: Value): Result =>
  createAggregate((items) => items.filter((item) => areValuesEqual(item, value)).length)(seq);
const reverseItems = createAggregate((items) => items.toReversed());
const isAscending = createAggregate((items) =>
  areOrdered(items) ? items.every((item, i) => i === 0 || compareValues(items[i - 1]!, item) <= 0) : undefined,
);

export const STANDARD_LIBRARY: Readonly<Record<LibraryBuiltin, (...args: Value[]) => Result>> = {
  sum: createAggregate((items) =>
    items.every(isNum) ? items.reduce((total: Value, item) => ARITHMETIC['+'](total, item)!, 0) : undefined,
  ),
  min: createExtremum(-1),
  max: createExtremum(1),
  reverse: (seq) => (isSeq(seq) ? reverseItems(seq) : undefined),
  count: (seq, value) => (isSeq(seq) ? countOccurrences(seq, value) : undefined),
  sorted: (seq) => (isSeq(seq) ? isAscending(seq) : undefined),
  permutation: (a, b) => {
    if (!isSeq(a) || !isSeq(b)) return undefined;
    if (a.length !== b.length) return false;
    chargeSteps(a.length * Math.ceil(Math.log2(a.length + 1)));
    return areValuesEqual(sortValues(a), sortValues(b));
  },
  ord: (character) => (isCharacter(character) ? character.codePointAt(0) : undefined),
  chr: (code) =>
    typeof code === 'number' && code >= 0 && code <= MAX_CODE_POINT ? String.fromCodePoint(code) : undefined,
  lower: createCaseConversion((text) => text.toLowerCase()),
  upper: createCaseConversion((text) => text.toUpperCase()),
  matches: (text, source) => (isText(text) && isText(source) ? getPattern(source).isMatch(text) : undefined),
  textOrder: (a, b) => {
    if (!isText(a) || !isText(b)) return undefined;
    chargeSteps((a.length + b.length) >> 3);
    return Math.sign(compareValues(a, b));
  },
  charRange: createCharacterRange,
};
