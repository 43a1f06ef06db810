import {
  add,
  addConstant,
  clampToInterval,
  countTrueConditions,
  createLiteral,
  isLessOrEqual,
  isLessThan,
  subtract,
} from '../formulas/arithmetic.js';
import { and, type Expr, implies, ite, not, or, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import {
  createSingleton,
  filterList,
  type Guarded,
  type GuardedList,
  isQuantifierFree,
  isTrueForAll,
  isTrueForSome,
} from './guarded-list.js';
import { createSeqFromItems, mergeValues } from './merge.js';
import {
  createSeqVariant,
  createSetVariant,
  encodeEquality,
  memoizeThunk,
  type SeqVariant,
  type SetVariant,
  type SymbolicEntry,
  type SymbolicValue,
} from './symbolic-value.js';

/** Strengthens each guard so that only the first of several equal items is present. */
export function removeDuplicates(items: readonly Guarded<SymbolicValue>[]): Guarded<SymbolicValue>[] {
  return items.flatMap(({ guard, item }, i) =>
    createSingleton(
      item,
      and(
        guard,
        isTrueForAll(items.slice(0, i), (other) => not(encodeEquality(other, item))),
      ),
    ),
  );
}

function getKnownSize(set: SetVariant): Expr | undefined {
  return set.size ?? set.deriveSize?.();
}

/**
 * Returns `combine(size of base, number of members of delta that satisfy predicate)`, or undefined if either is not
 * available.
 */
function adjustSize(
  base: SetVariant,
  combine: typeof add,
  delta: SetVariant,
  predicate: (item: SymbolicValue) => Expr,
): Expr | undefined {
  const [size, members] = [getKnownSize(base), delta.members()];
  if (!size || !isQuantifierFree(members)) return undefined;
  return combine(
    size,
    countTrueConditions(removeDuplicates(members).map(({ guard, item }) => and(guard, predicate(item)))),
  );
}

export function getCardinality(set: SetVariant): Expr | undefined {
  const knownSize = getKnownSize(set);
  if (knownSize) return knownSize;
  const members = set.members();
  return isQuantifierFree(members)
    ? countTrueConditions(removeDuplicates(members).map(({ guard }) => guard))
    : undefined;
}

export function isNonEmpty(set: SetVariant): Expr {
  return set.size ? isLessThan(createLiteral(0), set.size) : isTrueForSome(set.members(), () => SMT_TRUE);
}

export function encodeUnion(a: SetVariant, b: SetVariant): SetVariant {
  const getUnionSize = (base: SetVariant, delta: SetVariant): Expr | undefined =>
    adjustSize(base, add, delta, (item) => not(base.has(item)));
  const combined = createSetVariant(
    () => [...a.members(), ...b.members()],
    (item) => or(a.has(item), b.has(item)),
  );
  return { ...combined, deriveSize: memoizeThunk(() => getUnionSize(a, b) ?? getUnionSize(b, a)) };
}

export function encodeDifference(a: SetVariant, b: SetVariant): SetVariant {
  return {
    ...filterSet(a, (item) => not(b.has(item))),
    deriveSize: memoizeThunk(() => adjustSize(a, subtract, b, a.has)),
  };
}

export function filterSet(set: SetVariant, predicate: (item: SymbolicValue) => Expr): SetVariant {
  return createSetVariant(
    () => filterList(set.members(), predicate),
    (item) => and(set.has(item), predicate(item)),
  );
}

function concatenateSequences(a: SeqVariant, b: SeqVariant): SeqVariant {
  return createSeqVariant(add(a.length, b.length), (position) => {
    const inFirst = isLessOrEqual(position, a.length);
    return inFirst === SMT_TRUE
      ? a.at(position)
      : mergeValues(inFirst, a.at(position), b.at(subtract(position, a.length)));
  });
}

export function sliceSequence(seq: SeqVariant, from: Expr, to: Expr): SeqVariant {
  const length = clampToInterval(addConstant(subtract(to, from), 1), { low: 0, high: seq.length.high });
  return createSeqVariant(length, (position) => seq.at(add(position, addConstant(from, -1))));
}

export function flattenSequences(seqs: readonly Guarded<SeqVariant>[]): SeqVariant {
  return seqs.reduce(
    (prefix, { guard, item }) =>
      concatenateSequences(prefix, { ...item, length: ite(guard, item.length, createLiteral(0)) }),
    createSeqFromItems([]),
  );
}

export function isFunctional(entries: GuardedList<SymbolicEntry>): Expr {
  return isTrueForAll(entries, ([key, value]) =>
    isTrueForAll(entries, ([otherKey, other]) => {
      const sameKey = encodeEquality(key, otherKey);
      return sameKey === SMT_FALSE ? SMT_TRUE : implies(sameKey, encodeEquality(value, other));
    }),
  );
}
