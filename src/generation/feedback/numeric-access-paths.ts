import { constant, numeral, operation, reference } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { NAT0, createSetType, getElementType, getUnionMembers, type Type } from '../../logic/terms/type.js';
import { isNum, toDouble } from '../../logic/values/number.js';
import { MapValue, RecordValue, SetValue, isSeq, type Value } from '../../logic/values/value.js';

/** A number or a collection size in a case, with the term that accesses it. */
export interface NumericAccessPath {
  readonly term: Term;
  readonly value: number;
}

function findMemberType<Kind extends Type['kind']>(type: Type, kind: Kind): (Type & { kind: Kind }) | undefined {
  return getUnionMembers(type).find((member): member is Type & { kind: Kind } => member.kind === kind);
}

function* enumerateAccessPaths(term: Term, value: Value): Generator<NumericAccessPath> {
  if (isNum(value))
    yield {
      term: { ...term, type: findMemberType(term.type, 'real') ?? findMemberType(term.type, 'int') ?? NAT0 },
      value: toDouble(value),
    };
  if (value instanceof RecordValue) {
    for (const [i, { name, type }] of findMemberType(term.type, 'record')?.fields.entries() ?? []) {
      yield* enumerateAccessPaths({ kind: 'field', of: term, name, type }, value.fields[i] ?? null);
    }
  }
  if (isSeq(value)) {
    yield { term: operation('len', NAT0, term), value: value.length };
    for (const [i, item] of value.entries())
      yield* enumerateAccessPaths(operation('index', getElementType(term.type), term, numeral(i + 1)), item);
  }
  if (value instanceof SetValue) {
    yield { term: operation('card', NAT0, term), value: value.items.length };
    if (value.items.length > 0)
      yield* enumerateAccessPaths(operation('get', getElementType(term.type), term), value.items[0]!);
  }
  const map = findMemberType(term.type, 'map');
  if (value instanceof MapValue && map) {
    yield { term: operation('card', NAT0, operation('dom', createSetType(map.key), term)), value: value.keys.length };
    for (const [i, key] of value.keys.entries()) {
      yield* enumerateAccessPaths(operation('lookup', map.value, term, constant(key, map.key)), value.values[i]!);
    }
  }
}

export function getNumericAccessPaths(variables: readonly Variable[], values: readonly Value[]): NumericAccessPath[] {
  return variables.flatMap((variable, i) => [...enumerateAccessPaths(reference(variable), values[i]!)]);
}
