// The set of values of a type, as an interval or as a guarded list.
import { type Interval, UNBOUNDED_INTERVAL } from '../../../logic/analysis/interval.js';
import type { Type } from '../../../logic/terms/type.js';
import { internFieldNames, type Value } from '../../../logic/values/value.js';
import { EncodingError } from '../formulas/formula.js';
import { encodeConstant } from './constants.js';
import { createSingleton, flatMapList, type GuardedList, mapList, quantifyNumbers } from './guarded-list.js';
import { createValue, type SymbolicValue } from './symbolic-value.js';

export const CODE_POINTS: Interval = { low: 0, high: 0x10ffff };

/** Lists all values of `type`, ignoring its invariants. Throws `EncodingError` if `type` contains a collection. */
export function enumerateType(
  type: Type,
  getEnumCode: (literal: string) => number,
  enclosingTypes: readonly Type[] = [],
): GuardedList<SymbolicValue> {
  const interval = getTypeInterval(type);
  if (interval) {
    const kind = type.kind === 'char' ? 'char' : 'number';
    return mapList(quantifyNumbers(type.kind === 'real' ? 'Real' : 'Int', interval), (value) =>
      createValue({ kind, value }),
    );
  }
  const listConstants = (values: readonly Value[]): GuardedList<SymbolicValue> =>
    values.flatMap((value) => createSingleton(encodeConstant(value, getEnumCode)));
  const enumerateMember = (member: Type): GuardedList<SymbolicValue> =>
    enumerateType(member, getEnumCode, [...enclosingTypes, type]);
  if (type.kind === 'bool') return listConstants([false, true]);
  if (type.kind === 'nil' || type.kind === 'sign') return listConstants([type.kind === 'nil' ? null : true]);
  if (type.kind === 'enum') return listConstants(type.literals.toSorted());
  if (type.kind === 'never') return [];
  if (type.kind === 'union' && !enclosingTypes.includes(type)) return type.members.flatMap(enumerateMember);
  if (type.kind !== 'record' || enclosingTypes.includes(type))
    throw new EncodingError('the solver cannot quantify over all collections of a type');
  const rows = type.fields.reduce<GuardedList<SymbolicValue[]>>(
    (prefixes, field) =>
      flatMapList(prefixes, (prefix) => mapList(enumerateMember(field.type), (last) => [...prefix, last])),
    createSingleton([]),
  );
  return mapList(rows, (fields) => createValue({ kind: 'record', names: internFieldNames(type.fields), fields }));
}

/** Returns the interval of a `type` that is encoded as a number, or undefined for other types. */
export function getTypeInterval(type: Type): Interval | undefined {
  if (type.kind === 'int') return { low: type.min ?? -Infinity, high: Infinity };
  if (type.kind === 'given') return { low: 1, high: Infinity };
  return type.kind === 'char' ? CODE_POINTS : type.kind === 'real' ? UNBOUNDED_INTERVAL : undefined;
}
