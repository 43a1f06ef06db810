// Interval arithmetic, shared by all range analyses.
import { compareNumbers, type Num } from '../values/number.js';

/** A closed interval, which is empty if `low > high`. With `number` endpoints, an unbounded side is infinite. */
export interface Interval<Endpoint = number> {
  readonly low: Endpoint;
  readonly high: Endpoint;
}

/** An interval with exact rational endpoints, for uses that must not round. An unbounded side is `undefined`. */
export type ExactInterval = Partial<Interval<Num | undefined>>;

export const UNBOUNDED_INTERVAL: Interval = { low: -Infinity, high: Infinity };

export function createPointInterval(value: number): Interval {
  return { low: value, high: value };
}

/** Returns true if `low > high`, or if an endpoint is NaN. */
export function isEmptyInterval({ low, high }: Interval): boolean {
  return !(low <= high);
}

export function isInInterval(value: number, { low, high }: Interval): boolean {
  return low <= value && value <= high;
}

export function isInExactInterval(value: Num, { low = value, high = value }: ExactInterval): boolean {
  return compareNumbers(low, value) <= 0 && compareNumbers(value, high) <= 0;
}

export function areIntervalsEqual(a: Interval, b: Interval): boolean {
  return a.low === b.low && a.high === b.high;
}

/** Returns true if the non-empty intervals `a` and `b` have no number in common. */
export function areIntervalsDisjoint(a: Interval, b: Interval): boolean {
  return a.high < b.low || b.high < a.low;
}

/** Returns the largest absolute value in a non-empty interval. */
export function getIntervalMagnitude({ low, high }: Interval): number {
  return Math.max(-low, high);
}

/** Returns the intersection of `a` and `b`, which may be empty. */
export function intersectIntervals(a: Interval, b: Interval): Interval {
  return { low: Math.max(a.low, b.low), high: Math.min(a.high, b.high) };
}

/** Returns the convex hull of `a` and `b`: the smallest interval that contains both. */
export function joinIntervals(a: Interval, b: Interval): Interval {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

/** Returns the smallest interval that contains all of `values`. */
export function encloseNumbers(values: readonly number[]): Interval {
  return { low: Math.min(...values), high: Math.max(...values) };
}

export function negateInterval({ low, high }: Interval): Interval {
  return { low: -high, high: -low };
}

export function addIntervals(a: Interval, b: Interval): Interval {
  return { low: a.low + b.low, high: a.high + b.high };
}

export function subtractIntervals(a: Interval, b: Interval): Interval {
  return { low: a.low - b.high, high: a.high - b.low };
}

/** Returns the interval of products. An endpoint of 0 times an infinite endpoint counts as 0. */
export function multiplyIntervals(a: Interval, b: Interval): Interval {
  return encloseNumbers([a.low * b.low || 0, a.low * b.high || 0, a.high * b.low || 0, a.high * b.high || 0]);
}

/** Returns an interval from 0 that contains `abs(x)` for every `x` in `operand`. */
export function getAbsInterval(operand: Interval): Interval {
  return { low: 0, high: getIntervalMagnitude(operand) };
}

/** Returns an interval that contains every `x` for which `abs(x)` is in `result`. */
export function getAbsOperandInterval(result: Interval): Interval {
  return { low: -result.high, high: result.high };
}

/** Returns an interval that contains `x mod d` for every integer `x` and every nonzero integer `d` in `divisor`. */
export function getRemainderInterval(divisor: Interval): Interval {
  return { low: 0, high: getIntervalMagnitude(divisor) - 1 };
}
