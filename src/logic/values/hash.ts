import { toDouble, type Num } from './number.js';
import type { Term } from '../terms/term.js';
import { getChildren, memoizeByIdentity } from '../terms/traverse.js';
import { MapValue, RecordValue, SetValue, type Value } from './value.js';

/** Separates the hash of a character from that of its code. */
const CHARACTER_SALT = 0x5bd1e995;

export function combineHashes(hash: number, part: number): number {
  const product = Math.imul(Math.imul(hash, 0x85ebca6b) ^ part, 0x9e3779b1);
  return ((product ^ (product >>> 15)) + 0x632be5ab) | 0;
}

export function hashValues(values: readonly Value[], initialHash: number = 1): number {
  let hash = initialHash;
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if (typeof value === 'number' && (value | 0) === value) hash = combineHashes(hash, value);
    else if (typeof value === 'string' && value.length === 1)
      hash = combineHashes(hash, value.charCodeAt(0) ^ CHARACTER_SALT);
    else hash = combineHashes(hash, hashValue(value));
  }
  return combineHashes(hash, values.length);
}

export function hashValue(value: Value): number {
  switch (typeof value) {
    case 'number':
      return combineHashes(combineHashes(2, value | 0), (value / 2 ** 32) | 0);
    case 'boolean':
      return value ? 3 : 4;
    case 'bigint':
      return combineHashes(5, Number(value % 2147483647n));
    case 'string': {
      let hash = 6;
      for (let i = 0; i < value.length; i++) hash = combineHashes(hash, value.charCodeAt(i));
      return hash;
    }
    default:
      if (Array.isArray(value)) return hashValues(value as readonly Value[], 7);
      if (value instanceof RecordValue) return hashValues(value.fields, 8);
      if (value instanceof SetValue) return hashValues(value.items, 9);
      if (value instanceof MapValue) return hashValues(value.values, hashValues(value.keys, 10));
      return value === null ? 11 : hashValue(Math.round(toDouble(value as Num) * 2 ** 21));
  }
}

function getNodeLabel(term: Term): Value {
  switch (term.kind) {
    case 'constant':
      return [term.value];
    case 'variable':
      return term.variable.name;
    case 'operation':
      return term.op;
    case 'call':
      return term.func.name;
    case 'field':
    case 'modify':
      return term.name;
    case 'bound':
      return term.binder;
    default:
      return term.kind;
  }
}

/** Returns a structural hash of `term`. Variables and functions are hashed by name. */
export const hashTerm: (term: Term) => number = memoizeByIdentity((term: Term) =>
  hashValues(getChildren(term).map(hashTerm), hashValue(getNodeLabel(term))),
);
