import type { Field, Type } from './term.js';

export type { Field, Type };

export type RecordType = Type & { readonly kind: 'record' };

export const INT: Type = { kind: 'int' };
export const NAT0: Type = { kind: 'int', min: 0 };
export const NAT: Type = { kind: 'int', min: 1 };
export const REAL: Type = { kind: 'real' };
export const BOOL: Type = { kind: 'bool' };
export const CHAR: Type = { kind: 'char' };
export const NIL: Type = { kind: 'nil' };
export const NEVER: Type = { kind: 'never' };
export const UNIVERSAL: Type = { kind: 'universal' };
export const STRING: Type = { kind: 'seq', of: CHAR };

export function createSetType(of: Type): Type {
  return { kind: 'set', of };
}

export function createSeqType(of: Type): Type {
  return { kind: 'seq', of };
}

export function isNumeric(type: Type): boolean {
  return type.kind === 'int' || type.kind === 'real';
}

export function isString(type: Type): boolean {
  return type.kind === 'seq' && type.of.kind === 'char';
}

/** Returns the flattened members of a union type, or `[type]` for any other type. */
export function getUnionMembers(type: Type): readonly Type[] {
  return type.kind === 'union' ? type.members.flatMap(getUnionMembers) : [type];
}

/** Returns the element type of a set or sequence type, or of the collection types in a union. */
export function getElementType(type: Type): Type {
  const members = getUnionMembers(type).flatMap((member) => ('of' in member ? [member.of] : []));
  return members.length > 1 ? { kind: 'union', members } : (members[0] ?? UNIVERSAL);
}

/** Returns the direct component types of `type`. */
function getComponentTypes(type: Type): readonly Type[] {
  if (type.kind === 'union') return type.members;
  if (type.kind === 'map') return [type.key, type.value];
  if (type.kind === 'record') return type.fields.map((field) => field.type);
  return 'of' in type ? [type.of] : [];
}

/** Returns the distinct component types of `type` at any depth. They include `type` itself only if it is recursive. */
export function getNestedTypes(type: Type): Type[] {
  const visited = new Set(getComponentTypes(type));
  for (const outer of visited) for (const component of getComponentTypes(outer)) visited.add(component);
  return [...visited];
}

/** Returns true if every value of `inner` provably belongs to `outer`, comparing at most `depth` levels. */
export function isSubtype(inner: Type, outer: Type, depth = 6): boolean {
  if (inner === outer || inner.kind === 'never') return true;
  if (depth === 0 || outer.invariants?.some((invariant) => !inner.invariants?.includes(invariant))) return false;
  const isComponentSubtype = (a: Type, b: Type): boolean => isSubtype(a, b, depth - 1);
  if (inner.kind === 'union') return inner.members.every((member) => isComponentSubtype(member, outer));
  if (outer.kind === 'union') return outer.members.some((member) => isComponentSubtype(inner, member));
  if (outer.kind === 'universal' || (outer.kind === 'real' && inner.kind === 'int')) return true;
  if (inner.kind !== outer.kind) return false;
  if (inner.kind === 'int' && outer.kind === 'int') return (inner.min ?? -1) >= (outer.min ?? -1);
  if (inner.kind === 'enum' && outer.kind === 'enum')
    return inner.literals.every((name) => outer.literals.includes(name));
  const joinFieldNames = (type: Type): string =>
    type.kind === 'record' ? type.fields.map(({ name }) => name).join() : '';
  return (
    joinFieldNames(inner) === joinFieldNames(outer) &&
    getComponentTypes(inner).every((component, i) => isComponentSubtype(component, getComponentTypes(outer)[i]!))
  );
}
