import { ARITHMETIC } from './arithmetic.js';
import { chargeAllocation, chargeSteps } from '../limits.js';
import { add, isInteger, isNum, subtract } from './number.js';
import { STANDARD_LIBRARY } from './standard-library.js';
import type { Binder, Builtin } from '../terms/term.js';
import {
  compareValues,
  areValuesEqual,
  isSeq,
  MapValue,
  binarySearch,
  createSetValue,
  SetValue,
  sortValues,
  type Value,
} from './value.js';

type Result = Value | undefined;
type List = readonly Value[];

function createUnarySetOperator(applyOperator: (items: List) => Result): (set: Value) => Result {
  return (set) => (set instanceof SetValue ? applyOperator(set.items) : undefined);
}

function createBinarySetOperator(applyOperator: (a: List, b: List) => Result): (a: Value, b: Value) => Result {
  return (a, b) => (a instanceof SetValue && b instanceof SetValue ? applyOperator(a.items, b.items) : undefined);
}

function createSequenceOperator(applyOperator: (items: List) => Result): (seq: Value) => Result {
  return (seq) => (isSeq(seq) ? applyOperator(seq) : undefined);
}

function createBinaryMapOperator(applyOperator: (a: MapValue, b: MapValue) => Result): (a: Value, b: Value) => Result {
  return (a, b) => (a instanceof MapValue && b instanceof MapValue ? applyOperator(a, b) : undefined);
}

function containsValue(items: List, item: Value): boolean {
  return binarySearch(items, item) >= 0;
}

function collectSet(items: List): SetValue {
  chargeAllocation(items.length);
  return createSetValue(items);
}

function computeUnion(a: List, b: List): SetValue {
  chargeAllocation(a.length + b.length);
  const items: Value[] = [];
  let i = 0;
  let j = 0;
  while (i < a.length || j < b.length) {
    const order = i === a.length ? 1 : j === b.length ? -1 : compareValues(a[i]!, b[j]!);
    items.push(order <= 0 ? a[i++]! : b[j]!);
    if (order >= 0) j++;
  }
  return new SetValue(items);
}

function filterByMembership(items: List, others: List, keepMembers: boolean): SetValue {
  chargeSteps(items.length);
  const kept: Value[] = [];
  for (const item of items) if (containsValue(others, item) === keepMembers) kept.push(item);
  return new SetValue(kept);
}

export function areAllContained(items: List, sortedValues: List): boolean {
  chargeSteps(items.length);
  for (const item of items) if (!containsValue(sortedValues, item)) return false;
  return true;
}

function createDistributedOperator(
  combine: (a: List, b: List) => SetValue,
  emptyResult: Result,
): (sets: Value) => Result {
  return createUnarySetOperator((sets) => {
    if (!sets.every((set) => set instanceof SetValue)) return undefined;
    return sets.length === 0 ? emptyResult : sets.reduce((a, b) => combine(a.items, b.items));
  });
}

function computePowerSet(items: List): SetValue {
  chargeAllocation(2 ** items.length);
  chargeSteps(2 ** items.length * items.length);
  const subsets: SetValue[] = [];
  const addSubsets = (subset: List, startIndex: number): void => {
    subsets.push(new SetValue(subset));
    for (let i = startIndex; i < items.length; i++) addSubsets([...subset, items[i]!], i + 1);
  };
  addSubsets([], 0);
  return new SetValue(subsets);
}

function createIntegerRange(low: Value, high: Value): Value[] | undefined {
  if (!isInteger(low) || !isInteger(high)) return undefined;
  const size = Math.max(0, Number(subtract(high, low)) + 1);
  chargeAllocation(size);
  const items: Value[] = [];
  for (let i = 0; i < size; i++) items.push(add(low, i));
  return items;
}

function sliceSequence(seq: Value, from: Value, to: Value): Result {
  if (!isSeq(seq) || !isInteger(from) || !isInteger(to)) return undefined;
  if (to < from) return [];
  if (from < 1 || to > seq.length) return undefined;
  chargeSteps((Number(to) - Number(from)) >> 3);
  return seq.slice(Number(from) - 1, Number(to));
}

function concatenateSequences(seqs: List): Result {
  if (!seqs.every(isSeq)) return undefined;
  chargeAllocation(seqs.reduce((size, seq) => size + seq.length, 0));
  const items: Value[] = [];
  for (const seq of seqs) for (const item of seq) items.push(item);
  return items;
}

function lookUpKey(map: Value, key: Value): Result {
  if (!(map instanceof MapValue)) return undefined;
  const index = binarySearch(map.keys, key);
  return index < 0 ? undefined : map.values[index];
}

function filterEntries(map: MapValue, shouldKeep: (index: number) => boolean): MapValue {
  chargeSteps(map.keys.length);
  return new MapValue(
    map.keys.filter((_, index) => shouldKeep(index)),
    map.values.filter((_, index) => shouldKeep(index)),
  );
}

function restrictMap(map: Value, side: 'keys' | 'values', set: Value, keepMembers: boolean): Result {
  if (!(map instanceof MapValue && set instanceof SetValue)) return undefined;
  return filterEntries(map, (index) => containsValue(set.items, map[side][index]!) === keepMembers);
}

function overrideMap(base: MapValue, changes: MapValue): MapValue {
  const { items: keys } = computeUnion(base.keys, changes.keys);
  let i = 0;
  let j = 0;
  const values = keys.map((key) => {
    const baseValue = i < base.keys.length && areValuesEqual(base.keys[i]!, key) ? base.values[i++] : undefined;
    return j < changes.keys.length && areValuesEqual(changes.keys[j]!, key) ? changes.values[j++]! : baseValue!;
  });
  return new MapValue(keys, values);
}

function composeMaps(first: MapValue, second: MapValue): MapValue {
  const { keys, values } = filterEntries(first, (index) => containsValue(second.keys, first.values[index]!));
  return new MapValue(
    keys,
    values.map((value) => lookUpKey(second, value)!),
  );
}

/** Builds a map from alternating keys and values. Returns `undefined` if a key has two different values. */
function createMapFromPairs(keysAndValues: List): Result {
  const { items: keys } = collectSet(keysAndValues.filter((_, i) => i % 2 === 0));
  const values: Result[] = keys.map(() => undefined);
  for (let i = 0; i < keysAndValues.length; i += 2) {
    const index = binarySearch(keys, keysAndValues[i]!);
    const previousValue = values[index];
    if (previousValue !== undefined && !areValuesEqual(previousValue, keysAndValues[i + 1]!)) return undefined;
    values[index] = keysAndValues[i + 1];
  }
  return new MapValue(keys, values as List);
}

/** Builds the result of each kind of comprehension from the yielded values, which are in iteration order. */
export const COMPREHENSIONS: Readonly<Record<Binder & ('set' | 'seq' | 'map'), (yielded: List) => Result>> = {
  set: collectSet,
  seq: (items) => (items.every(isNum) ? sortValues(items) : items),
  map: createMapFromPairs,
};

export const BUILTINS: Readonly<Record<Builtin, (...args: Value[]) => Result>> = {
  ...ARITHMETIC,
  ...STANDARD_LIBRARY,
  '=': areValuesEqual,
  '<>': (a, b) => !areValuesEqual(a, b),

  inset: (item, set) => (set instanceof SetValue ? containsValue(set.items, item) : undefined),
  card: createUnarySetOperator((items) => items.length),
  get: createUnarySetOperator((items) => items[0]),
  union: createBinarySetOperator(computeUnion),
  inter: createBinarySetOperator((a, b) => filterByMembership(a, b, true)),
  diff: createBinarySetOperator((a, b) => filterByMembership(a, b, false)),
  subset: createBinarySetOperator(areAllContained),
  psubset: createBinarySetOperator((a, b) => a.length < b.length && areAllContained(a, b)),
  dunion: createDistributedOperator(computeUnion, new SetValue([])),
  dinter: createDistributedOperator((a, b) => filterByMembership(a, b, true), undefined),
  power: createUnarySetOperator(computePowerSet),

  len: createSequenceOperator((items) => items.length),
  index: (seq, index) => (isSeq(seq) && typeof index === 'number' && index > 0 ? seq[index - 1] : undefined),
  slice: sliceSequence,
  hd: createSequenceOperator((items) => items[0]),
  tl: createSequenceOperator((items) => (items.length === 0 ? undefined : sliceSequence(items, 2, items.length))),
  elems: createSequenceOperator(collectSet),
  inds: createSequenceOperator((items) => new SetValue(createIntegerRange(1, items.length)!)),
  conc: (...seqs) => concatenateSequences(seqs),
  dconc: createSequenceOperator(concatenateSequences),

  lookup: lookUpKey,
  dom: (map) => (map instanceof MapValue ? new SetValue(map.keys) : undefined),
  rng: (map) => (map instanceof MapValue ? collectSet(map.values) : undefined),
  domrt: (set, map) => restrictMap(map, 'keys', set, true),
  domrb: (set, map) => restrictMap(map, 'keys', set, false),
  rngrt: (map, set) => restrictMap(map, 'values', set, true),
  rngrb: (map, set) => restrictMap(map, 'values', set, false),
  override: createBinaryMapOperator(overrideMap),
  comp: createBinaryMapOperator(composeMaps),
  inverse: (map) =>
    map instanceof MapValue
      ? createMapFromPairs(map.keys.flatMap((key, index) => [map.values[index]!, key]))
      : undefined,

  set: (...items) => createSetValue(items),
  seq: (...items) => items,
  map: (...keysAndValues) => createMapFromPairs(keysAndValues),
  setRange: (low, high) => {
    const items = createIntegerRange(low, high);
    return items && new SetValue(items);
  },
  seqRange: createIntegerRange,
  undefined: () => undefined,
};
