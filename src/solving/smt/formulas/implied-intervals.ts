// Interval constraint propagation over the top-level comparisons of an SMT formula.
import {
  areIntervalsEqual,
  getAbsOperandInterval,
  intersectIntervals,
  type Interval,
  isEmptyInterval,
  subtractIntervals,
} from '../../../logic/analysis/interval.js';
import { type Expr, isOperator } from './formula.js';

/** Enough rounds to propagate a bound through a short chain, such as `a <= b and b <= c and c <= 1000`. */
const PROPAGATION_ROUNDS = 4;

/** Returns, by name, intervals that contain the integer unknowns in every model of `formula`. */
export function inferImpliedIntervals(formula: Expr): Map<string, Interval> {
  const intervals = new Map<Expr, Interval>();
  const getInterval = (expr: Expr): Interval => intervals.get(expr) ?? expr;
  const toSafeBound = (bound: number, fallback: number): number => (Number.isSafeInteger(bound) ? bound : fallback);
  const narrowInterval = (expr: Expr, { low, high }: Interval): void => {
    const old = getInterval(expr);
    const interval = intersectIntervals(old, { low: toSafeBound(low, -Infinity), high: toSafeBound(high, Infinity) });
    if (isEmptyInterval(interval) || areIntervalsEqual(interval, old)) return;
    intervals.set(expr, interval);
    const [a, b] = expr.args as [Expr, Expr];
    if (isOperator(expr, 'abs')) narrowInterval(a, getAbsOperandInterval(interval));
    if (isOperator(expr, '+')) {
      narrowInterval(a, subtractIntervals(interval, getInterval(b)));
      narrowInterval(b, subtractIntervals(interval, getInterval(a)));
    }
  };
  const propagateComparison = (a: Expr, b: Expr, minDifference: number): void => {
    narrowInterval(a, { low: -Infinity, high: getInterval(b).high - minDifference });
    narrowInterval(b, { low: getInterval(a).low + minDifference, high: Infinity });
  };
  const comparisons = collectAssertedComparisons(formula);
  for (let round = 0; round < PROPAGATION_ROUNDS; round++)
    for (const [a, b, minDifference] of comparisons) propagateComparison(a, b, minDifference);
  const unknowns = [...intervals].filter(([{ kind, args }]) => kind === 'unknown' && args.length === 0);
  return new Map(unknowns.map(([{ name }, interval]) => [name, interval]));
}

/** Returns the integer comparisons that `formula` asserts at top level. Each tuple means `a + minDifference <= b`. */
function collectAssertedComparisons(formula: Expr): [a: Expr, b: Expr, minDifference: number][] {
  const comparisons: [Expr, Expr, number][] = [];
  const [asserted, negated] = [new Set([formula]), new Set<Expr>()];
  const pending: [Expr, boolean][] = [[formula, true]];
  const enqueueLiteral = (expr: Expr, polarity: boolean): void => {
    const seen = polarity ? asserted : negated;
    if (!seen.has(expr)) pending.push([expr, polarity]);
    seen.add(expr);
  };
  for (const [expr, polarity] of pending) {
    const [a, b] = expr.args as [Expr, Expr];
    if (isOperator(expr, 'not')) enqueueLiteral(a, !polarity);
    if (isOperator(expr, polarity ? 'and' : 'or')) for (const arg of expr.args) enqueueLiteral(arg, polarity);
    if (isOperator(expr, '<=') && a.sort === 'Int') comparisons.push(polarity ? [a, b, 0] : [b, a, 1]);
    if (isOperator(expr, '=') && a.sort === 'Int' && polarity) comparisons.push([a, b, 0], [b, a, 0]);
  }
  return comparisons;
}
