import {
  INT,
  isNumeric,
  getUnionMembers,
  NAT,
  NAT0,
  NEVER,
  NIL,
  REAL,
  UNIVERSAL,
  type Type,
} from '../../logic/terms/type.js';

/** The depth to which `joinTypes` merges recursive types. Deeper types become separate members of a union. */
const MAX_JOIN_DEPTH = 8;

export function isNullable(type: Type): boolean {
  return getUnionMembers(type).some(({ kind }) => kind === 'nil' || kind === 'universal');
}

/**
 * The `nil` of a variable whose port is not bound. It is compared by identity: it marks the absence of a value, so a
 * collection that receives the variable does not become nullable.
 */
export const PORT_NIL: Type = { kind: 'nil' };

export function toNullableType(type: Type, nilType: Type = NIL): Type {
  return { kind: 'union', members: [type, nilType] };
}

/** Returns true if `type` includes `universal` or is `never`. Every use of such a type passes the type check. */
export function isDynamicType(type: Type): boolean {
  return getUnionMembers(type).some(({ kind }) => kind === 'universal') || type.kind === 'never';
}

/** Returns the narrowest basic numeric type that includes both `a` and `b`. */
export function joinNumericTypes(a: Type, b: Type): Type {
  if (a.kind !== 'int' || b.kind !== 'int') return REAL;
  return a.min === undefined || b.min === undefined ? INT : a.min === 1 && b.min === 1 ? NAT : NAT0;
}

function mergeTypes(a: Type, b: Type, depth: number): Type | undefined {
  if (a === b) return a;
  if (isNumeric(a) && isNumeric(b)) return joinNumericTypes(a, b);
  if (a.kind !== b.kind || a.kind === 'record' || depth > MAX_JOIN_DEPTH) return undefined;
  if (a.kind === 'enum' && b.kind === 'enum') {
    const literals = [...new Set([...a.literals, ...b.literals])];
    return (
      [a, b].find((type) => !type.invariants && type.literals.length === literals.length) ?? { kind: 'enum', literals }
    );
  }
  if (a.kind === 'map' && b.kind === 'map') {
    return { kind: 'map', key: joinTypes([a.key, b.key], depth + 1), value: joinTypes([a.value, b.value], depth + 1) };
  }
  return 'of' in a && 'of' in b ? { kind: a.kind, of: joinTypes([a.of, b.of], depth + 1) } : ({ kind: a.kind } as Type);
}

/** Returns a common supertype of `types`. */
export function joinTypes(types: readonly Type[], depth: number = 0): Type {
  const distinct = [...new Set(types)].filter(({ kind }) => kind !== 'never');
  if (distinct.length <= 1) return distinct[0] ?? NEVER;
  if (distinct.some(isDynamicType)) return UNIVERSAL;
  const members: Type[] = [];
  for (const type of distinct.flatMap(getUnionMembers)) {
    const merged = members.map((member) => mergeTypes(member, type, depth));
    const i = merged.findIndex(Boolean);
    members[i < 0 ? members.length : i] = merged[i] ?? type;
  }
  return members.length > 1 ? { kind: 'union', members } : members[0]!;
}

/**
 * Returns true if `left` and `right` can have a common value. Sharing only `nil` or an empty collection does not count,
 * but the type of such a literal overlaps every compatible type.
 */
export function hasTypeOverlap(left: Type, right: Type): boolean {
  const cache = new Map<Type, Map<Type, boolean>>();
  const hasOverlap = (a: Type, b: Type): boolean => {
    if (a === b || [a, b].some((type) => isDynamicType(type) || type.kind === 'nil')) return true;
    const cachedResults = cache.getOrInsertComputed(a, () => new Map());
    if (!cachedResults.has(b)) {
      cachedResults.set(b, true);
      cachedResults.set(
        b,
        getUnionMembers(a).some((x) => x.kind !== 'nil' && getUnionMembers(b).some((y) => hasMemberOverlap(x, y))),
      );
    }
    return cachedResults.get(b)!;
  };
  const hasMemberOverlap = (a: Type, b: Type): boolean => {
    if (a.kind === 'enum' && b.kind === 'enum') return a.literals.some((literal) => b.literals.includes(literal));
    if (a.kind === 'map' && b.kind === 'map') return hasOverlap(a.key, b.key) && hasOverlap(a.value, b.value);
    if ('of' in a && 'of' in b) return a.kind === b.kind && hasOverlap(a.of, b.of);
    if (a.kind === 'record' && b.kind === 'record') {
      const hasFieldOverlap = (i: number): boolean =>
        a.fields[i]!.name === b.fields[i]!.name && hasOverlap(a.fields[i]!.type, b.fields[i]!.type);
      return a.fields.length === b.fields.length && a.fields.every((_, i) => hasFieldOverlap(i));
    }
    return (
      a.kind === b.kind || [a, b].every(isNumeric) || [a, b].every(({ kind }) => kind === 'bool' || kind === 'sign')
    );
  };
  return hasOverlap(left, right);
}

export type TypeCategory = 'number' | 'set' | 'seq' | 'map';

/**
 * Returns the join of the members of `type` that are in `category`, if any. The narrowing of a union is checked only at
 * evaluation time.
 */
export function narrowType(type: Type, category: TypeCategory): Type | undefined {
  if (isDynamicType(type)) {
    const inner = type.kind === 'never' ? NEVER : UNIVERSAL;
    return category === 'number'
      ? REAL
      : category === 'map'
        ? { kind: 'map', key: inner, value: inner }
        : { kind: category, of: inner };
  }
  const members = getUnionMembers(type).filter((member) =>
    category === 'number' ? isNumeric(member) : member.kind === category,
  );
  return members.length > 0 ? joinTypes(members) : undefined;
}
