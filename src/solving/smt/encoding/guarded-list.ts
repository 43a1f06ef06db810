import { UNBOUNDED_INTERVAL } from '../../../logic/analysis/interval.js';
import { createLiteral, isBetween } from '../formulas/arithmetic.js';
import {
  and,
  chargeEncodingSteps,
  disjoinAll,
  exists,
  type Expr,
  not,
  SMT_FALSE,
  SMT_TRUE,
} from '../formulas/formula.js';

/** Maximum size of an integer range or constant that is encoded element by element. */
export const MAX_UNROLLED_ELEMENTS = 1024;

/** An item that is present if its guard is true. */
export interface Guarded<T> {
  readonly guard: Expr;
  readonly item: T;
}

/** An unbounded number of items, represented by an existential quantifier over `predicate`. */
type QuantifiedItems<T> = (predicate: (item: T) => Expr) => Expr;

/** The elements of a symbolic collection, possibly with duplicates. */
export type GuardedList<T> = readonly (Guarded<T> | QuantifiedItems<T>)[];

export function createSingleton<T>(item: T, guard: Expr = SMT_TRUE): Guarded<T>[] {
  return guard === SMT_FALSE ? [] : [{ guard, item }];
}

export function isQuantifierFree<T>(list: GuardedList<T>): list is readonly Guarded<T>[] {
  return list.every((part) => typeof part !== 'function');
}

export function isTrueForSome<T>(list: GuardedList<T>, predicate: (item: T) => Expr): Expr {
  chargeEncodingSteps(list.length);
  return disjoinAll(
    list.map((part) => (typeof part === 'function' ? part(predicate) : and(part.guard, predicate(part.item)))),
  );
}

export function isTrueForAll<T>(list: GuardedList<T>, predicate: (item: T) => Expr): Expr {
  return not(isTrueForSome(list, (item) => not(predicate(item))));
}

export function guardList<T>(list: GuardedList<T>, condition: Expr): GuardedList<T> {
  if (condition === SMT_TRUE) return list;
  if (condition === SMT_FALSE) return [];
  return list.flatMap((part): GuardedList<T> => {
    return typeof part === 'function'
      ? [(predicate) => and(condition, part(predicate))]
      : createSingleton(part.item, and(condition, part.guard));
  });
}

export function flatMapList<T, U>(list: GuardedList<T>, expand: (item: T) => GuardedList<U>): GuardedList<U> {
  chargeEncodingSteps(list.length);
  return list.flatMap((part): GuardedList<U> => {
    if (typeof part !== 'function') return guardList(expand(part.item), part.guard);
    return [(predicate) => part((item) => isTrueForSome(expand(item), predicate))];
  });
}

export function mapList<T, U>(list: GuardedList<T>, transform: (item: T) => U): GuardedList<U> {
  return flatMapList(list, (item) => createSingleton(transform(item)));
}

export function filterList<T>(list: GuardedList<T>, predicate: (item: T) => Expr): GuardedList<T> {
  return flatMapList(list, (item) => createSingleton(item, predicate(item)));
}

export function quantifyNumbers(sort: 'Int' | 'Real', interval = UNBOUNDED_INTERVAL): GuardedList<Expr> {
  return [(predicate) => exists(sort, interval, predicate)];
}

export function listIntegersBetween(low: Expr, high: Expr): GuardedList<Expr> {
  const size = high.high - low.low + 1;
  const candidates =
    size <= MAX_UNROLLED_ELEMENTS
      ? Array.from({ length: size }, (_, i) => ({ guard: SMT_TRUE, item: createLiteral(low.low + i) }))
      : quantifyNumbers('Int', { low: low.low, high: high.high });
  return filterList(candidates, (item) => isBetween(low, item, high));
}
