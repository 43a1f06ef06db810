import type { Type } from '../logic/terms/type.js';
import { serializeValue, ValueReader, type Notation } from '../logic/values/codec.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';

/**
 * Returns true if a call modified a read-only store of `type`: `after`, decoded from `notation`, differs from `before`.
 * In a union type, an unchanged value can decode as a different member (a `char` as a `string`), so `after` is also
 * compared with the round trip of `before`.
 */
export function isStoreModified(before: Value, after: Value, type: Type, notation: Notation): boolean {
  return (
    !areValuesEqual(after, before) &&
    !areValuesEqual(after, new ValueReader(notation).readValue(serializeValue(before, type, notation), type))
  );
}
