import { compareNumbers, isNum, getFractionParts, type Num } from './number.js';

/**
 * Values are immutable. A character is a string of one code point, an enumeration value is its literal
 * with the angle brackets, a sequence (so a SOFL string too) is an array, and `nil` is null. A `given`
 * value is a positive integer and a `sign` is true.
 */
export type Value = Num | boolean | string | null | readonly Value[] | SetValue | MapValue | RecordValue;

export class SetValue {
  /** `items` must be distinct and ascending; `createSetValue` ensures this. */
  constructor(readonly items: readonly Value[]) {}
}

export class MapValue {
  /** `keys` must be distinct and ascending; `createMapValue` ensures this. */
  constructor(
    readonly keys: readonly Value[],
    readonly values: readonly Value[],
  ) {}
}

export class RecordValue {
  /** `names` are in declaration order, and must come from `internFieldNames`. */
  constructor(
    readonly names: readonly string[],
    readonly fields: readonly Value[],
  ) {}
}

const internedNames = new Map<string, readonly string[]>();
const namesByFields = new WeakMap<object, readonly string[]>();

/**
 * Returns the interned array of the names of `fields`, so that records with the same fields compare by identity of
 * `names`.
 */
export function internFieldNames(fields: readonly { readonly name: string }[]): readonly string[] {
  const cached = namesByFields.get(fields);
  // The cached names may be stale, because the fields of a recursive type are appended after its construction.
  if (cached?.length === fields.length) return cached;
  const names = fields.map(({ name }) => name);
  const interned = internedNames.getOrInsert(JSON.stringify(names), names);
  namesByFields.set(fields, interned);
  return interned;
}

export function isSeq(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isEnumLiteral(value: Value | undefined): boolean {
  return typeof value === 'string' && value.length > 2;
}

function isAscending(items: readonly Value[]): boolean {
  for (let i = 1; i < items.length; i++) if (compareValues(items[i - 1]!, items[i]!) >= 0) return false;
  return true;
}

/**
 * Returns a copy of `items` in ascending order. Short arrays, the common case, use insertion sort, which is several
 * times faster.
 */
export function sortValues(items: readonly Value[]): Value[] {
  if (items.length > 24) return items.toSorted(compareValues);
  const result = items.slice();
  for (let i = 1; i < result.length; i++) {
    const item = result[i]!;
    let index = i;
    for (; index > 0 && compareValues(result[index - 1]!, item) > 0; index--) result[index] = result[index - 1]!;
    result[index] = item;
  }
  return result;
}

export function createSetValue(items: readonly Value[]): SetValue {
  if (isAscending(items)) return new SetValue(items.slice());
  return new SetValue(sortValues(items).filter((item, i, all) => i === 0 || !areValuesEqual(item, all[i - 1]!)));
}

/** Creates a map from `entries`. A later entry replaces an earlier one with the same key. */
export function createMapValue(entries: readonly (readonly [Value, Value])[]): MapValue {
  const uniqueEntries = entries
    .toSorted(([a], [b]) => compareValues(a, b))
    .filter(([key], i, all) => i === all.length - 1 || !areValuesEqual(key, all[i + 1]![0]));
  return new MapValue(
    uniqueEntries.map(([key]) => key),
    uniqueEntries.map(([, value]) => value),
  );
}

/**
 * Returns the index of `value` in `sortedValues` or, if it is absent, the bitwise complement of its insertion index.
 */
export function binarySearch(sortedValues: readonly Value[], value: Value): number {
  let low = 0;
  let high = sortedValues.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    const order = compareValues(sortedValues[middle]!, value);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return ~low;
}

export function areValuesEqual(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  if (isSeq(a)) return isSeq(b) && a.length === b.length && compareLists(a, b) === 0;
  return compareValues(a, b) === 0;
}

function getKindRank(value: Value): number {
  if (value === null) return 0;
  if (typeof value === 'boolean') return 1;
  if (typeof value === 'string') return isEnumLiteral(value) ? 4 : 3;
  if (typeof value !== 'object') return 2;
  if (isSeq(value)) return 5;
  return value instanceof RecordValue ? 8 : value instanceof SetValue ? 6 : value instanceof MapValue ? 7 : 2;
}

function compareLists(a: readonly Value[], b: readonly Value[]): number {
  const commonLength = Math.min(a.length, b.length);
  for (let i = 0; i < commonLength; i++) {
    const order = a[i] === b[i] ? 0 : compareValues(a[i]!, b[i]!);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** The total order that makes sets and maps canonical. Compound values compare lexicographically. */
export function compareValues(a: Value, b: Value): number {
  if (a === b) return 0;
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a === 'string' && typeof b === 'string' && a.length === 1 && b.length === 1) return a < b ? -1 : 1;
  const kindOrder = getKindRank(a) - getKindRank(b);
  if (kindOrder !== 0) return kindOrder;
  if (isSeq(a)) return compareLists(a, b as readonly Value[]);
  if (a instanceof SetValue) return compareLists(a.items, (b as SetValue).items);
  if (a instanceof MapValue) {
    return compareLists(a.keys, (b as MapValue).keys) || compareLists(a.values, (b as MapValue).values);
  }
  if (a instanceof RecordValue) {
    const { names, fields } = b as RecordValue;
    return (a.names === names ? 0 : compareLists(a.names, names)) || compareLists(a.fields, fields);
  }
  if (isNum(a)) return compareNumbers(a, b as Num);
  if (typeof a === 'string' && !isEnumLiteral(a)) return a.codePointAt(0)! - (b as string).codePointAt(0)!;
  return a! < b! ? -1 : 1;
}

/** Returns the direct components of `value`. For a map, the keys precede the values. */
function getComponentValues(value: Value): readonly Value[] {
  if (isSeq(value)) return value;
  if (value instanceof SetValue) return value.items;
  if (value instanceof MapValue) return [...value.keys, ...value.values];
  return value instanceof RecordValue ? value.fields : [];
}

/** Returns `value` and its components at any depth, in breadth-first order. */
export function getNestedValues(value: Value): Value[] {
  const all = [value];
  for (const outer of all) for (const component of getComponentValues(outer)) all.push(component);
  return all;
}

export function getFieldValue(record: Value | undefined, name: string): Value | undefined {
  return record instanceof RecordValue ? record.fields[record.names.indexOf(name)] : undefined;
}

export function replaceFieldValue(record: Value | undefined, name: string, value: Value): Value | undefined {
  if (!(record instanceof RecordValue) || !record.names.includes(name)) return undefined;
  return new RecordValue(record.names, record.fields.with(record.names.indexOf(name), value));
}

/** Returns a string key for `value`. Two values have the same key if and only if they are equal. */
export function getValueKey(value: Value | undefined): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (isNum(value)) return getFractionParts(value).join('/');
  const kind = value instanceof RecordValue ? `{${value.names.join()}}` : getKindRank(value);
  return `${kind}(${getComponentValues(value).map(getValueKey).join()})`;
}
