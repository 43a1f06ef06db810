import { isInExactInterval, type ExactInterval } from '../analysis/interval.js';
import {
  abs,
  add,
  ceiling,
  compareNumbers,
  divide,
  floor,
  fromDouble,
  multiply,
  negate,
  subtract,
  toDouble,
  type Num,
} from '../values/number.js';
import type { PolynomialConstraint } from './polynomial.js';

/** The range of numbers that satisfy the constraints added so far. An `undefined` endpoint is infinite. */
export class FeasibleRange implements ExactInterval {
  low: Num | undefined;
  high: Num | undefined;
  private isContradictory = false;

  constructor(private readonly integral: boolean) {}

  get isEmpty(): boolean {
    return (
      this.isContradictory ||
      (this.low !== undefined && this.high !== undefined && compareNumbers(this.low, this.high) > 0)
    );
  }

  containsNumber(value: Num): boolean {
    return isInExactInterval(value, this);
  }

  /**
   * Raises `low` to `bound`. A real range stays closed even if `strict`; evaluating the goals then rejects the
   * endpoint.
   */
  addLowerBound(bound: Num, strict = false): void {
    const low = !this.integral ? bound : strict ? add(floor(bound), 1) : ceiling(bound);
    if (this.low === undefined || compareNumbers(low, this.low) > 0) this.low = low;
  }

  addUpperBound(bound: Num, strict = false): void {
    const high = !this.integral ? bound : strict ? subtract(ceiling(bound), 1) : floor(bound);
    if (this.high === undefined || compareNumbers(high, this.high) < 0) this.high = high;
  }

  addPolynomialConstraint(op: PolynomialConstraint['op'], coefficients: readonly Num[]): void {
    const degree = coefficients.findLastIndex((coefficient) => coefficient !== 0);
    const leading = coefficients[degree] ?? 0;
    const sign = compareNumbers(leading, 0);
    if (degree <= 0) {
      if (sign > 0 || (sign < 0 && op === '=') || (sign === 0 && op === '<')) this.isContradictory = true;
    } else if (degree === 1) {
      const root = negate(divide(coefficients[0]!, leading)!);
      if (op === '=' || sign > 0) this.addUpperBound(root, op === '<');
      if (op === '=' || sign < 0) this.addLowerBound(root, op === '<');
    } else {
      // Fujiwara's bound on polynomial roots: beyond it, the leading term determines the sign.
      const magnitudes = coefficients
        .slice(0, degree)
        .map((c, i) => toDouble(abs(divide(c, leading)!)) ** (1 / (degree - i)));
      const rootBound = Math.ceil(2.001 * Math.max(...magnitudes)) + 1;
      if (rootBound === Infinity) return;
      if (op === '=' || sign > 0) this.addUpperBound(fromDouble(rootBound));
      if (op === '=' || sign * (-1) ** degree > 0) this.addLowerBound(fromDouble(-rootBound));
    }
  }

  /**
   * Yields the integers in the range that are congruent to `remainder` modulo `stride`, outward from the one nearest to
   * zero.
   */
  *enumerateIntegers(stride = 1, remainder = 0): Generator<Num> {
    const { low = 0, high = 0 } = this;
    const nearest = compareNumbers(low, 0) > 0 ? low : compareNumbers(high, 0) < 0 ? high : 0;
    const start = add(multiply(ceiling(divide(subtract(nearest, remainder), stride)!), stride), remainder);
    for (let distance = 0; ; distance += stride) {
      const [up, down] = [add(start, distance), subtract(start, distance + stride)];
      const [hasUp, hasDown] = [this.containsNumber(up), this.containsNumber(down)];
      if (!hasUp && !hasDown) return;
      if (hasUp) yield up;
      if (hasDown) yield down;
    }
  }
}
