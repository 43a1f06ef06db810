// The canonical order of values, encoded for symbolic values.
import {
  addConstant,
  countTrueConditions,
  createLiteral,
  isEqualTo,
  isLessOrEqual,
  isLessThan,
} from '../formulas/arithmetic.js';
import { and, conjoinAll, disjoinAll, type Expr, implies, ite, not, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import { createSingleton, type Guarded, isQuantifierFree } from './guarded-list.js';
import { selectFirst } from './merge.js';
import {
  createSeqVariant,
  encodeEquality,
  listPositions,
  type SeqVariant,
  type SymbolicEntry,
  type SymbolicValue,
  type Variant,
} from './symbolic-value.js';

/**
 * Encodes whether `a` precedes `b` in the canonical order. Returns undefined for sets, maps and unbounded sequences.
 */
export type SymbolicOrder = (a: SymbolicValue, b: SymbolicValue) => Expr | undefined;

const KINDS: readonly Variant['kind'][] = ['nil', 'bool', 'number', 'char', 'enum', 'seq', 'set', 'map', 'record'];

export function createCanonicalOrder(getSortedEnumCodes: () => readonly number[]): SymbolicOrder {
  const getEnumRank = (code: Expr): Expr =>
    getSortedEnumCodes().reduce(
      (rest, enumCode, i) => ite(isEqualTo(code, createLiteral(enumCode)), createLiteral(i), rest),
      createLiteral(0),
    );

  /** The first pair that is present and unequal decides the order. If there is none, the result is `ifEqual`. */
  const compareLexicographically = (pairs: readonly Guarded<SymbolicEntry>[], ifEqual: Expr): Expr | undefined =>
    pairs.reduceRight<Expr | undefined>((rest, { guard, item: [a, b] }) => {
      const isBefore = rest && encodePrecedence(a, b);
      return isBefore && ite(implies(guard, encodeEquality(a, b)), rest, isBefore);
    }, ifEqual);

  const isVariantBefore = (a: Variant, other: Variant): Expr | undefined => {
    if (a.kind !== other.kind) return KINDS.indexOf(a.kind) < KINDS.indexOf(other.kind) ? SMT_TRUE : SMT_FALSE;
    switch (a.kind) {
      case 'nil':
        return SMT_FALSE;
      case 'bool':
        return and(a.falsity, (other as typeof a).truth);
      case 'number':
      case 'char':
        return isLessThan(a.value, (other as typeof a).value);
      case 'enum':
        return isLessThan(getEnumRank(a.value), getEnumRank((other as typeof a).value));
      case 'record': {
        const b = other as typeof a;
        if (a.names !== b.names) return undefined;
        return compareLexicographically(
          a.fields.flatMap((field, i) => createSingleton<SymbolicEntry>([field, b.fields[i]!])),
          SMT_FALSE,
        );
      }
      case 'seq': {
        const [b, positions] = [other as SeqVariant, listPositions(a)];
        if (!isQuantifierFree(positions)) return undefined;
        const pairs = positions.flatMap(({ guard, item }) =>
          createSingleton<SymbolicEntry>([a.at(item), b.at(item)], and(guard, isLessOrEqual(item, b.length))),
        );
        return compareLexicographically(pairs, isLessThan(a.length, b.length));
      }
      default:
        return undefined;
    }
  };

  const encodePrecedence: SymbolicOrder = (a, b) => {
    const caseOrders = a.cases.flatMap((x) =>
      b.cases.map((y) => {
        const before = isVariantBefore(x.item, y.item);
        return before && conjoinAll([x.guard, y.guard, before]);
      }),
    );
    return caseOrders.includes(undefined) ? undefined : disjoinAll(caseOrders as Expr[]);
  };
  return encodePrecedence;
}

/** Entry `[i][j]` is true if key `j` is present and precedes key `i`. Ties are broken by index. */
function computePrecedenceMatrix(
  keys: readonly Guarded<SymbolicValue>[],
  encodePrecedence: SymbolicOrder,
): Expr[][] | undefined {
  const inverted = keys.map(({ item }, i) => keys.slice(0, i).map((earlier) => encodePrecedence(item, earlier.item)));
  if (inverted.flat().includes(undefined)) return undefined;
  return keys.map((_, i) =>
    keys.map(({ guard }, j) => (i === j ? SMT_FALSE : and(guard, j < i ? not(inverted[i]![j]!) : inverted[j]![i]!))),
  );
}

/** Returns the value of the entry with the minimum key, or undefined if the keys cannot be ordered. */
export function selectMinimum(
  items: readonly Guarded<SymbolicEntry>[],
  encodePrecedence: SymbolicOrder,
): SymbolicValue | undefined {
  const predecessors = computePrecedenceMatrix(getKeys(items), encodePrecedence);
  return (
    predecessors &&
    selectFirst(
      items.flatMap(({ guard, item }, i) => createSingleton(item[1], and(guard, not(disjoinAll(predecessors[i]!))))),
    )
  );
}

/** Returns the entries' values sorted by key, or undefined if the keys cannot be ordered. */
export function sortByKey(
  items: readonly Guarded<SymbolicEntry>[],
  encodePrecedence: SymbolicOrder,
): SeqVariant | undefined {
  const ranks = computePrecedenceMatrix(getKeys(items), encodePrecedence)?.map((predecessors) =>
    addConstant(countTrueConditions(predecessors), 1),
  );
  if (!ranks) return undefined;
  return createSeqVariant(countTrueConditions(items.map(({ guard }) => guard)), (position) =>
    selectFirst(
      items.flatMap(({ guard, item }, i) => createSingleton(item[1], and(guard, isEqualTo(ranks[i]!, position)))),
    ),
  );
}

function getKeys(items: readonly Guarded<SymbolicEntry>[]): Guarded<SymbolicValue>[] {
  return items.map(({ guard, item }) => ({ guard, item: item[0] }));
}
