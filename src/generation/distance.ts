import { distance as editDistance } from 'fastest-levenshtein';
import type { Type } from '../logic/terms/type.js';
import { hashValue } from '../logic/values/hash.js';
import { isNum, subtract, toDouble } from '../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  areValuesEqual,
  binarySearch,
  isSeq,
  type Value,
} from '../logic/values/value.js';

/** The edit distance compares at most this many leading elements. */
const MAX_COMPARED_LENGTH = 64;
/** Reduces a 32-bit hash to 15 bits, which is one UTF-16 code unit and never a surrogate. */
const HASH_SHIFT = 17;

/** Returns the number of members of `a` that are not in `b`. Both must be sorted in ascending order. */
export function countMissingMembers(a: readonly Value[], b: readonly Value[]): number {
  let count = 0;
  for (const member of a) if (binarySearch(b, member) < 0) count++;
  return count;
}

function toHashString(items: readonly Value[]): string {
  return String.fromCharCode(...items.slice(0, MAX_COMPARED_LENGTH).map((item) => hashValue(item) >>> HASH_SHIFT));
}

/**
 * Returns the distance between `a` and `b`, which is 0 only if they are equal: the absolute difference of numbers, code
 * points or enumeration indices, the size of the symmetric difference of sets and maps, the edit distance of sequences,
 * and the sum over the fields of records.
 */
export function getDistance(a: Value, b: Value, type?: Type): number {
  if (a === b || (!(isSeq(a) && isSeq(b) && a.length !== b.length) && areValuesEqual(a, b))) return 0;
  if (isNum(a) && isNum(b)) return Math.abs(toDouble(subtract(a, b)));
  if (isSeq(a) && isSeq(b)) {
    return a.length === 0 || b.length === 0 ? a.length + b.length : editDistance(toHashString(a), toHashString(b)) || 1;
  }
  if (a instanceof SetValue && b instanceof SetValue)
    return countMissingMembers(a.items, b.items) + countMissingMembers(b.items, a.items);
  if (a instanceof MapValue && b instanceof MapValue) {
    const equalKeys = a.keys.filter((key, i) => {
      const index = binarySearch(b.keys, key);
      return index >= 0 && areValuesEqual(a.values[i]!, b.values[index]!);
    });
    return a.keys.length - equalKeys.length + countMissingMembers(b.keys, a.keys);
  }
  if (a instanceof RecordValue && b instanceof RecordValue && a.names === b.names) {
    const types = type?.kind === 'record' ? type.fields : [];
    return a.fields.reduce<number>((sum, field, i) => sum + getDistance(field, b.fields[i]!, types[i]?.type), 0);
  }
  if (typeof a !== 'string' || typeof b !== 'string') return 1;
  const getOrdinal = (value: string): number =>
    type?.kind === 'enum' ? type.literals.indexOf(value) : value.codePointAt(0)!;
  return Math.abs(getOrdinal(a) - getOrdinal(b)) || 1;
}
