// If-then-else on symbolic values, and the lookups that are built from it.
import { createLiteral, isEqualTo, unifySorts } from '../formulas/arithmetic.js';
import { and, chargeEncodingSteps, type Expr, ite, not, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import {
  createSingleton,
  type Guarded,
  type GuardedList,
  guardList,
  isQuantifierFree,
  mapList,
} from './guarded-list.js';
import {
  createMapVariant,
  createSeqVariant,
  createSetVariant,
  encodeEquality,
  guardValue,
  hasSameKind,
  type MapVariant,
  type SeqVariant,
  type SetVariant,
  type SymbolicEntry,
  type SymbolicValue,
  UNDEFINED,
  type Variant,
} from './symbolic-value.js';

/** Returns the first item whose guard holds, or an unspecified value if no guard holds. */
export function selectFirst(candidates: readonly Guarded<SymbolicValue>[]): SymbolicValue {
  const unconditionalIndex = candidates.findIndex(({ guard }) => guard === SMT_TRUE);
  const reachable = candidates.slice(0, unconditionalIndex + 1 || undefined).filter(({ guard }) => guard !== SMT_FALSE);
  const last = reachable.pop()?.item ?? UNDEFINED;
  return reachable.reduceRight((otherwise, { guard, item }) => mergeValues(guard, item, otherwise), last);
}

/** Returns the item at the 1-based `position`, out of `capacity` items. */
export function selectAtPosition(
  position: Expr,
  capacity: number,
  getItem: (index: number) => SymbolicValue,
): SymbolicValue {
  const candidates: Guarded<SymbolicValue>[] = [];
  for (let i = Math.max(1, position.low); i <= Math.min(capacity, position.high); i++)
    candidates.push({ guard: isEqualTo(position, createLiteral(i)), item: getItem(i - 1) });
  return selectFirst(candidates);
}

export function createSeqFromItems(items: readonly SymbolicValue[]): SeqVariant {
  return createSeqVariant(createLiteral(items.length), (position) =>
    selectAtPosition(position, items.length, (index) => items[index]!),
  );
}

/** Creates a map from `entries`. Entries with equal keys must have equal values. */
export function createMapFromEntries(entries: readonly Guarded<SymbolicEntry>[], size?: Expr): MapVariant {
  const keys = createSetVariant(() => mapList(entries, ([key]) => key), undefined, size);
  return createMapVariant(keys, (lookupKey) =>
    selectFirst(
      entries.flatMap(({ guard, item: [key, value] }) =>
        createSingleton(value, and(guard, encodeEquality(key, lookupKey))),
      ),
    ),
  );
}

export function mergeValues(condition: Expr, a: SymbolicValue, b: SymbolicValue): SymbolicValue {
  if (condition === SMT_TRUE || a === b) return a;
  if (condition === SMT_FALSE) return b;
  chargeEncodingSteps(1);
  const shared = a.cases.flatMap(({ guard, item }) => {
    const other = b.cases.find((match) => hasSameKind(item, match.item));
    return createSingleton(
      other ? mergeVariants(condition, item, other.item) : item,
      ite(condition, guard, other?.guard ?? SMT_FALSE),
    );
  });
  const rest = b.cases.filter(({ item }) => !a.cases.some((match) => hasSameKind(item, match.item)));
  return { cases: [...shared, ...guardValue(not(condition), { cases: rest }).cases] };
}

function mergeVariants(condition: Expr, a: Variant, other: Variant): Variant {
  if (a === other) return a;
  switch (a.kind) {
    case 'nil':
      return a;
    case 'bool': {
      const b = other as typeof a;
      const truth = ite(condition, a.truth, b.truth);
      const twoValued = a.falsity === not(a.truth) && b.falsity === not(b.truth);
      return { kind: 'bool', truth, falsity: twoValued ? not(truth) : ite(condition, a.falsity, b.falsity) };
    }
    case 'number':
    case 'char':
    case 'enum':
      return { kind: a.kind, value: ite(condition, ...unifySorts(a.value, (other as typeof a).value)) };
    case 'record':
      return {
        ...a,
        fields: a.fields.map((field, i) => mergeValues(condition, field, (other as typeof a).fields[i]!)),
      };
    case 'set':
      return mergeSets(condition, a, other as SetVariant);
    case 'seq': {
      const b = other as SeqVariant;
      return createSeqVariant(ite(condition, a.length, b.length), (position) =>
        mergeValues(condition, a.at(position), b.at(position)),
      );
    }
    case 'map': {
      const b = other as MapVariant;
      return createMapVariant(mergeSets(condition, a.keys, b.keys), (key) =>
        mergeValues(condition, a.at(key), b.at(key)),
      );
    }
  }
}

/** Merges the members pairwise, so that nested merges have no more members than the largest input set. */
function mergeSets(condition: Expr, a: SetVariant, b: SetVariant): SetVariant {
  const getMembers = (): GuardedList<SymbolicValue> => {
    const [left, right] = [a.members(), b.members()];
    if (!isQuantifierFree(left) || !isQuantifierFree(right))
      return [...guardList(left, condition), ...guardList(right, not(condition))];
    return Array.from({ length: Math.max(left.length, right.length) }, (_, i) => {
      const [x, y] = [left[i], right[i]];
      return {
        guard: ite(condition, x?.guard ?? SMT_FALSE, y?.guard ?? SMT_FALSE),
        item: mergeValues(condition, (x ?? y)!.item, (y ?? x)!.item),
      };
    });
  };
  const merged = createSetVariant(getMembers, undefined, a.size && b.size && ite(condition, a.size, b.size));
  return {
    ...merged,
    has: (item) => (isQuantifierFree(merged.members()) ? merged.has(item) : ite(condition, a.has(item), b.has(item))),
  };
}
