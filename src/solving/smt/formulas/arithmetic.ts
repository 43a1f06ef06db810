import {
  addIntervals,
  areIntervalsDisjoint,
  createPointInterval,
  getAbsInterval,
  getIntervalMagnitude,
  getRemainderInterval,
  type Interval,
  multiplyIntervals,
} from '../../../logic/analysis/interval.js';
import { ARITHMETIC } from '../../../logic/values/arithmetic.js';
import * as exact from '../../../logic/values/number.js';
import type { Integer, Num } from '../../../logic/values/number.js';
import {
  and,
  createNode,
  createOperator,
  type Expr,
  isOperator,
  ite,
  not,
  registerFolding,
  SMT_FALSE,
  SMT_TRUE,
} from './formula.js';

export function createLiteral(value: Num, sort: 'Int' | 'Real' = exact.isInteger(value) ? 'Int' : 'Real'): Expr {
  const absolute = exact.abs(value);
  const magnitude = sort === 'Int' ? `${absolute as Integer}` : `(/ ${exact.getFractionParts(absolute).join('.0 ')}.0)`;
  const interval = sort === 'Int' ? createPointInterval(Number(value)) : undefined;
  return createNode(
    'literal',
    exact.compareNumbers(value, 0) < 0 ? `(- ${magnitude})` : magnitude,
    sort,
    [],
    interval,
    value,
  );
}

function getLiteralValue(expr: Expr): Num | undefined {
  return expr.value as Num | undefined;
}

export function toReal(a: Expr): Expr {
  if (a.sort === 'Real') return a;
  return a.kind === 'literal' ? createLiteral(getLiteralValue(a)!, 'Real') : createOperator('to_real', 'Real', [a]);
}

/** Converts both operands to `Real` if their sorts differ. */
export function unifySorts(a: Expr, b: Expr): [Expr, Expr] {
  return a.sort === b.sort ? [a, b] : [toReal(a), toReal(b)];
}

function foldConstants<T>(a: Expr, b: Expr, compute: (a: Num, b: Num) => T): T | undefined {
  return a.kind === 'literal' && b.kind === 'literal' ? compute(getLiteralValue(a)!, getLiteralValue(b)!) : undefined;
}

/** Orders the operands of a commutative operator: a literal second, otherwise by ascending `id`. */
function normalizeOperandOrder(a: Expr, b: Expr): [Expr, Expr] {
  return a.kind === 'literal' || (b.kind !== 'literal' && b.id < a.id) ? unifySorts(b, a) : unifySorts(a, b);
}

export function add(left: Expr, right: Expr): Expr {
  const sum = foldConstants(left, right, exact.add);
  if (sum !== undefined) return createLiteral(sum);
  const [a, b] = normalizeOperandOrder(left, right);
  if (b.value === 0) return a;
  if (b.kind === 'literal' && isOperator(a, '+') && a.args[1]!.kind === 'literal')
    return add(a.args[0]!, add(a.args[1]!, b));
  return createOperator('+', a.sort, [a, b], addIntervals(a, b));
}

export function addConstant(a: Expr, offset: number): Expr {
  return add(a, createLiteral(offset));
}

export function multiply(left: Expr, right: Expr): Expr {
  const product = foldConstants(left, right, exact.multiply);
  if (product !== undefined) return createLiteral(product);
  const [a, b] = normalizeOperandOrder(left, right);
  if (b.value === 0) return createLiteral(0);
  if (b.value === 1) return a;
  const { low, high } = multiplyIntervals(a, b);
  const interval = { low: a === b ? Math.max(low, 0) : low, high };
  return createOperator('*', a.sort, [a, b], a.sort === 'Int' ? interval : undefined);
}

export function negate(a: Expr): Expr {
  return multiply(a, createLiteral(-1));
}

export function subtract(a: Expr, b: Expr): Expr {
  return a === b ? createLiteral(0) : add(a, negate(b));
}

/** Real division. As with `div` and `mod`, the result is unspecified if `b` is zero. */
export function divide(a: Expr, b: Expr): Expr {
  if (b.kind === 'literal') return multiply(a, createLiteral(exact.divide(1, getLiteralValue(b)!) ?? 0));
  return createOperator('/', 'Real', [toReal(a), toReal(b)]);
}

/**
 * Returns `b`, or 1 if `b` is zero. SMT-LIB leaves division by zero uninterpreted, so the result could lie outside its
 * interval.
 */
function replaceZeroDivisor(b: Expr): Expr {
  return ite(isEqualTo(b, createLiteral(0)), createLiteral(1), b);
}

/** Euclidean division: the remainder is non-negative. */
export function div(a: Expr, divisor: Expr): Expr {
  const b = replaceZeroDivisor(divisor);
  if (a.kind === 'literal' && b.kind === 'literal') return divide(subtract(a, mod(a, b)), b);
  const interval = { low: a.low >= 0 && b.low >= 0 ? 0 : -getIntervalMagnitude(a), high: getIntervalMagnitude(a) };
  return b.value === 1 ? a : createOperator('div', 'Int', [a, b], interval);
}

export function mod(a: Expr, divisor: Expr): Expr {
  const b = replaceZeroDivisor(divisor);
  const remainder = foldConstants(a, b, ARITHMETIC.mod) as Num | undefined;
  return remainder === undefined
    ? createOperator('mod', 'Int', [a, b], getRemainderInterval(b))
    : createLiteral(remainder);
}

/** Integer division that truncates toward zero. */
export function quot(a: Expr, b: Expr): Expr {
  return ite(isLessOrEqual(createLiteral(0), a), div(a, b), negate(div(negate(a), b)));
}

export function abs(a: Expr): Expr {
  if (a.kind === 'literal') return createLiteral(exact.abs(getLiteralValue(a)!));
  if (a.low >= 0) return a;
  return createOperator('abs', a.sort, [a], a.sort === 'Int' ? getAbsInterval(a) : undefined);
}

export function floor(a: Expr): Expr {
  if (a.sort === 'Int') return a;
  if (a.kind === 'literal') return createLiteral(exact.floor(getLiteralValue(a)!));
  return isOperator(a, 'to_real') ? a.args[0]! : createOperator('to_int', 'Int', [a]);
}

export function isIntegral(a: Expr): Expr {
  return isEqualTo(a, floor(a));
}

export function isLessOrEqual(left: Expr, right: Expr): Expr {
  const order = foldConstants(left, right, exact.compareNumbers);
  if (order !== undefined) return order <= 0 ? SMT_TRUE : SMT_FALSE;
  const [a, b] = unifySorts(left, right);
  if (a === b || a.high <= b.low) return SMT_TRUE;
  return a.low > b.high ? SMT_FALSE : createOperator('<=', 'Bool', [a, b]);
}

export function isLessThan(a: Expr, b: Expr): Expr {
  return not(isLessOrEqual(b, a));
}

export function isBetween(low: Expr, a: Expr, high: Expr): Expr {
  return and(isLessOrEqual(low, a), isLessOrEqual(a, high));
}

export function isEqualTo(left: Expr, right: Expr): Expr {
  const order = foldConstants(left, right, exact.compareNumbers);
  if (order !== undefined) return order === 0 ? SMT_TRUE : SMT_FALSE;
  const [a, b] = normalizeOperandOrder(left, right);
  if (a === b) return SMT_TRUE;
  return areIntervalsDisjoint(a, b) ? SMT_FALSE : createOperator('=', 'Bool', [a, b]);
}

/** Makes `isEqualTo(a, b)` fold to false. The caller must add an axiom that `a` and `b` differ. */
export function markDistinct(a: Expr, b: Expr): void {
  registerFolding(SMT_FALSE, '=', normalizeOperandOrder(a, b));
}

/** Returns the value nearest to `a` in the non-empty interval `[low, high]`. */
export function clampToInterval(a: Expr, { low, high }: Interval): Expr {
  if (a.high <= low || a.low >= high) return createLiteral(a.high <= low ? low : high);
  const clampedBelow =
    a.low >= low
      ? a
      : createOperator('ite', 'Int', [isLessThan(a, createLiteral(low)), createLiteral(low), a], { ...a, low });
  if (a.high <= high) return clampedBelow;
  return createOperator('ite', 'Int', [isLessOrEqual(a, createLiteral(high)), clampedBelow, createLiteral(high)], {
    ...clampedBelow,
    high,
  });
}

export function countTrueConditions(conditions: readonly Expr[]): Expr {
  return conditions.reduce(
    (sum, condition) => add(sum, ite(condition, createLiteral(1), createLiteral(0))),
    createLiteral(0),
  );
}

export function encodeIntervalConstraint(value: Expr, { low, high }: Interval): Expr {
  return and(
    low > -Infinity ? isLessOrEqual(createLiteral(low), value) : SMT_TRUE,
    high < Infinity ? isLessOrEqual(value, createLiteral(high)) : SMT_TRUE,
  );
}
