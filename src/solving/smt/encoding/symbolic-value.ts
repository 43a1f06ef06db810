import { internFieldNames } from '../../../logic/values/value.js';
import { createLiteral, isEqualTo } from '../formulas/arithmetic.js';
import {
  and,
  conjoinAll,
  createOperator,
  disjoinAll,
  type Expr,
  ite,
  not,
  SMT_FALSE,
  SMT_TRUE,
} from '../formulas/formula.js';
import {
  createSingleton,
  type Guarded,
  type GuardedList,
  guardList,
  isTrueForAll,
  isTrueForSome,
  listIntegersBetween,
} from './guarded-list.js';

export interface SetVariant {
  readonly kind: 'set';
  readonly members: () => GuardedList<SymbolicValue>;
  readonly has: (item: SymbolicValue) => Expr;
  /** The cardinality, if it is available without counting the members. */
  readonly size: Expr | undefined;
  /** Returns the cardinality, if it can be derived from that of a set that differs by a finite list of members. */
  readonly deriveSize?: () => Expr | undefined;
}

/** `at` returns an unspecified value for a position outside the sequence, or for a key outside a map's domain. */
export interface SeqVariant {
  readonly kind: 'seq';
  readonly length: Expr;
  readonly at: (position: Expr) => SymbolicValue;
}

export interface MapVariant {
  readonly kind: 'map';
  readonly keys: SetVariant;
  readonly at: (key: SymbolicValue) => SymbolicValue;
}

export type Variant =
  | { readonly kind: 'nil' }
  /**
   * If the case's guard holds, `falsity` is the negation of `truth`. Storing both keeps three-valued formulas small.
   */
  | { readonly kind: 'bool'; readonly truth: Expr; readonly falsity: Expr }
  /** A character is encoded as its code point, and an enumeration literal as its index in the literal table. */
  | { readonly kind: 'number' | 'char' | 'enum'; readonly value: Expr }
  | { readonly kind: 'record'; readonly names: readonly string[]; readonly fields: readonly SymbolicValue[] }
  | SetVariant
  | SeqVariant
  | MapVariant;

export type VariantOfKind<Kind> = Variant & { readonly kind: Kind };

/** A guarded union with one case for each kind that the value can have. The value is undefined if no guard holds. */
export interface SymbolicValue {
  readonly cases: readonly Guarded<Variant>[];
  /** True if no guard holds because the encoding was truncated at a bound. The actual value is then unknown. */
  readonly cutoff?: Expr;
}

export const UNDEFINED: SymbolicValue = { cases: [] };

export function createValue(variant: Variant, guard: Expr = SMT_TRUE): SymbolicValue {
  return { cases: createSingleton(variant, guard) };
}

export function createNumberValue(value: Expr): SymbolicValue {
  return createValue({ kind: 'number', value });
}

export function createBooleanValue(truth: Expr, falsity: Expr = not(truth)): SymbolicValue {
  return createValue(
    { kind: 'bool', truth, falsity },
    falsity === not(truth) ? SMT_TRUE : disjoinAll([truth, falsity]),
  );
}

export function isDefined({ cases }: SymbolicValue): Expr {
  return disjoinAll(cases.map(({ guard }) => guard));
}

export function findCase<Kind extends Variant['kind']>(
  value: SymbolicValue,
  kind: Kind,
): Guarded<VariantOfKind<Kind>> | undefined {
  return value.cases.find(({ item }) => item.kind === kind) as Guarded<VariantOfKind<Kind>> | undefined;
}

export function isTrue(value: SymbolicValue): Expr {
  const match = findCase(value, 'bool');
  return match ? and(match.guard, match.item.truth) : SMT_FALSE;
}

export function isFalse(value: SymbolicValue): Expr {
  const match = findCase(value, 'bool');
  return match ? and(match.guard, match.item.falsity) : SMT_FALSE;
}

/** Returns a value that equals `value` if `condition` holds, and is undefined otherwise. */
export function guardValue(condition: Expr, value: SymbolicValue): SymbolicValue {
  return condition === SMT_TRUE ? value : { ...value, cases: guardList(value.cases, condition) as Guarded<Variant>[] };
}

/**
 * Drops the definedness guard of `value`. Valid only where it is known to be defined, such as for a collection element.
 */
export function assumeDefined(value: SymbolicValue): SymbolicValue {
  const [first, second] = value.cases;
  if (first && !second && first.guard !== SMT_TRUE) return createValue(first.item);
  return value.cutoff ? { cases: value.cases } : value;
}

export function memoizeThunk<T>(compute: () => T): () => T {
  let result: [T] | undefined;
  return () => (result ??= [compute()])[0];
}

function memoizeLookup<A>(
  getKey: (argument: A) => Expr,
  compute: (argument: A) => SymbolicValue,
): (argument: A) => SymbolicValue {
  const results = new Map<Expr, SymbolicValue>();
  return (argument) => results.getOrInsertComputed(getKey(argument), () => assumeDefined(compute(argument)));
}

export function createSetVariant(
  members: () => GuardedList<SymbolicValue>,
  has?: SetVariant['has'],
  size?: Expr,
): SetVariant {
  const getMembers = memoizeThunk(members);
  return {
    kind: 'set',
    members: getMembers,
    has: has ?? ((item) => isTrueForSome(getMembers(), (member) => encodeEquality(member, item))),
    size,
  };
}

export function createSeqVariant(length: Expr, at: SeqVariant['at']): SeqVariant {
  return { kind: 'seq', length, at: memoizeLookup((position) => position, at) };
}

export function createMapVariant(keys: SetVariant, at: MapVariant['at']): MapVariant {
  return { kind: 'map', keys, at: memoizeLookup(getFingerprint, at) };
}

export function listPositions({ length }: SeqVariant): GuardedList<Expr> {
  return listIntegersBetween(createLiteral(1), length);
}

export function createTuple(fields: readonly SymbolicValue[]): SymbolicValue {
  return createValue({ kind: 'record', names: internFieldNames(fields.map((_, i) => ({ name: `${i + 1}` }))), fields });
}

export type SymbolicEntry = readonly [key: SymbolicValue, value: SymbolicValue];

export function hasSameKind(a: Variant, b: Variant): boolean {
  return a.kind === 'record' ? b.kind === 'record' && a.names === b.names : a.kind === b.kind;
}

/** Returns a formula that is true if `a` and `b` are both defined and equal. */
export function encodeEquality(a: SymbolicValue, b: SymbolicValue): Expr {
  if (a === b) return isDefined(a);
  return isTrueForSome(a.cases, (x) =>
    isTrueForSome(b.cases, (y) => (hasSameKind(x, y) ? encodeVariantEquality(x, y) : SMT_FALSE)),
  );
}

export function isSubset(a: SetVariant, b: SetVariant): Expr {
  return a === b ? SMT_TRUE : isTrueForAll(a.members(), b.has);
}

function encodeVariantEquality(a: Variant, other: Variant): Expr {
  if (a === other) return SMT_TRUE;
  switch (a.kind) {
    case 'nil':
      return SMT_TRUE;
    case 'bool':
      return ite(a.truth, (other as typeof a).truth, (other as typeof a).falsity);
    case 'number':
    case 'char':
    case 'enum':
      return isEqualTo(a.value, (other as typeof a).value);
    case 'record':
      return conjoinAll(a.fields.map((field, i) => encodeEquality(field, (other as typeof a).fields[i]!)));
    case 'set':
      return and(isSubset(a, other as SetVariant), isSubset(other as SetVariant, a));
    case 'seq': {
      const b = other as SeqVariant;
      const sameLength = isEqualTo(a.length, b.length);
      if (sameLength === SMT_FALSE) return SMT_FALSE;
      const positions = listPositions(a.length.high <= b.length.high ? a : b);
      return and(
        sameLength,
        isTrueForAll(positions, (position) => encodeEquality(a.at(position), b.at(position))),
      );
    }
    case 'map': {
      const b = other as MapVariant;
      return and(
        encodeVariantEquality(a.keys, b.keys),
        isTrueForAll(a.keys.members(), (key) => encodeEquality(a.at(key), b.at(key))),
      );
    }
  }
}

const fingerprints = new WeakMap<Variant, Expr>();

/**
 * Returns a node that is identical for two values only if they are structurally equal. It is a cache key, and is never
 * sent to Z3.
 */
export function getFingerprint({ cases }: SymbolicValue): Expr {
  const parts = cases.flatMap(({ guard, item }) => {
    const createLabelNode = (): Expr =>
      createOperator(getFingerprintLabel(item), 'Bool', getFingerprintComponents(item));
    return [guard, fingerprints.getOrInsertComputed(item, createLabelNode)];
  });
  return createOperator('cases', 'Bool', parts);
}

function getFingerprintLabel(variant: Variant): string {
  return variant.kind === 'record' ? `record(${variant.names.join()})` : variant.kind;
}

function getFingerprintComponents(variant: Variant): Expr[] {
  const getEntryFingerprint = (key: SymbolicValue, value: SymbolicValue): Expr =>
    getFingerprint(createTuple([key, value]));
  switch (variant.kind) {
    case 'nil':
      return [];
    case 'bool':
      return [variant.truth];
    case 'number':
    case 'char':
    case 'enum':
      return [variant.value];
    case 'record':
      return variant.fields.map(getFingerprint);
    case 'set':
      return [isTrueForSome(variant.members(), getFingerprint)];
    case 'seq':
      return [
        variant.length,
        isTrueForSome(listPositions(variant), (position) =>
          getEntryFingerprint(createNumberValue(position), variant.at(position)),
        ),
      ];
    case 'map':
      return [isTrueForSome(variant.keys.members(), (key) => getEntryFingerprint(key, variant.at(key)))];
  }
}
