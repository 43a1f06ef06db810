import { ValueReader, serializeValue } from './codec.js';
import type { Type } from '../terms/type.js';
import type { Value } from './value.js';

/**
 * Converts `value` to a new JavaScript value, which the caller may mutate. An integer beyond 2^53 becomes a `bigint`.
 */
export function toNative(value: Value, type: Type): unknown {
  return serializeValue(value, type, 'native');
}

/**
 * Converts `native` to a value of `type`. Checks the structure, but not ranges or invariants, and throws `ShapeError`
 * on a mismatch.
 */
export function fromNative(native: unknown, type: Type): Value {
  return new ValueReader('native').readValue(native, type);
}
