import { MapValue, SetValue, isSeq, type Value } from './value.js';

/** Returns the elements of a set or sequence, the keys of a map, or an empty array for any other `value`. */
export function getItems(value: Value | undefined): readonly Value[] {
  if (isSeq(value)) return value;
  return value instanceof SetValue ? value.items : value instanceof MapValue ? value.keys : [];
}
