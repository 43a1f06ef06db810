import { getElementType, getUnionMembers, UNIVERSAL, type RecordType, type Type } from '../terms/type.js';
import type { Num } from './number.js';
import {
  createMapValue,
  createSetValue,
  internFieldNames,
  isSeq,
  MapValue,
  RecordValue,
  SetValue,
  type Value,
} from './value.js';

/** A value that has no components. */
export type Scalar = Num | boolean | string | null;

/**
 * Returns `value` with `replace` applied to each scalar in it, at any depth. `replace` also receives the scalar's
 * declared type, derived from `type`. Sets and map keys are sorted and deduplicated again.
 */
export function mapValue(value: Value, replace: (scalar: Scalar, type: Type) => Value, type: Type = UNIVERSAL): Value {
  const mapItems = (items: readonly Value[], itemType?: Type): Value[] =>
    items.map((item) => mapValue(item, replace, itemType));
  if (isSeq(value)) return mapItems(value, getElementType(type));
  if (value instanceof SetValue) return createSetValue(mapItems(value.items, getElementType(type)));
  if (value instanceof MapValue) {
    const mapType = getUnionMembers(type).find((member) => member.kind === 'map');
    const values = mapItems(value.values, mapType?.value);
    return createMapValue(mapItems(value.keys, mapType?.key).map((key, i) => [key, values[i]!]));
  }
  if (!(value instanceof RecordValue)) return replace(value, type);
  const recordType = findRecordType(value, type);
  return new RecordValue(
    value.names,
    value.fields.map((field, i) => mapValue(field, replace, recordType?.fields[i]!.type)),
  );
}

/** Returns the member of `type` that is a record type with the field names of `record`. */
export function findRecordType(record: RecordValue, type: Type): RecordType | undefined {
  return getUnionMembers(type)
    .filter((member) => member.kind === 'record')
    .find(({ fields }) => internFieldNames(fields) === record.names);
}

/** Returns the first scalar in `value` that satisfies `matches`, in depth-first order with map keys before values. */
export function findValue(value: Value, matches: (scalar: Scalar) => boolean): Scalar | undefined {
  if (typeof value !== 'object') return matches(value) ? value : undefined;
  if (isSeq(value)) {
    for (const item of value) {
      const match = findValue(item, matches);
      if (match !== undefined) return match;
    }
    return undefined;
  }
  if (value instanceof SetValue) return findValue(value.items, matches);
  if (value instanceof MapValue) return findValue([value.keys, value.values], matches);
  if (value instanceof RecordValue) return findValue(value.fields, matches);
  return matches(value) ? value : undefined;
}
