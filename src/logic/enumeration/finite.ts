import { memoizeByIdentity } from '../terms/traverse.js';
import type { Type } from '../terms/type.js';
import { createSetValue, type Value } from '../values/value.js';

/**
 * Returns the values of a Boolean, enumeration, unit or empty type in declaration order, ignoring invariants; otherwise
 * `undefined`.
 */
export function getLiteralValues(type: Type): readonly Value[] | undefined {
  switch (type.kind) {
    case 'bool':
      return [false, true];
    case 'sign':
      return [true];
    case 'nil':
      return [null];
    case 'never':
      return [];
    case 'enum':
      return type.literals;
    default:
      return undefined;
  }
}

/**
 * Returns the values, ascending, of a type that `getLiteralValues` supports or a union of such types. Returns
 * `undefined` if `type` has invariants.
 */
export const getFiniteValues: (type: Type) => readonly Value[] | undefined = memoizeByIdentity((type: Type) => {
  if (type.invariants?.length) return undefined;
  const lists = type.kind === 'union' ? type.members.map(getFiniteValues) : [getLiteralValues(type)];
  return lists.includes(undefined) ? undefined : createSetValue(lists.flatMap((list) => list!)).items;
});
