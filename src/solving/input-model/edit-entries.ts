import { getItems } from '../../logic/values/items.js';
import { MapValue, SetValue, binarySearch, type Value } from '../../logic/values/value.js';

/** Returns `collection` with `key` added. A map stores `value` under `key`; a set ignores `value`. */
export function insertEntry(collection: SetValue | MapValue, key: Value, value: Value): SetValue | MapValue {
  const index = binarySearch(getItems(collection), key);
  if (collection instanceof SetValue)
    return index < 0 ? new SetValue(collection.items.toSpliced(~index, 0, key)) : collection;
  if (index >= 0) return new MapValue(collection.keys, collection.values.with(index, value));
  return new MapValue(collection.keys.toSpliced(~index, 0, key), collection.values.toSpliced(~index, 0, value));
}

/** Returns `collection` without the element or entry at `index`. */
export function removeEntry(collection: SetValue | MapValue, index: number): SetValue | MapValue {
  if (collection instanceof SetValue) return new SetValue(collection.items.toSpliced(index, 1));
  return new MapValue(collection.keys.toSpliced(index, 1), collection.values.toSpliced(index, 1));
}
