// Linear inequalities, decided by Fourier–Motzkin elimination with integer tightening.
import * as exact from '../../../logic/values/number.js';
import type { Num } from '../../../logic/values/number.js';

/** A variable of a linear sum. Variables are ordered by `id`. */
export interface LinearVariable {
  readonly id: number;
  readonly isInteger: boolean;
}

/** Nonzero coefficients, in ascending order of variable id. */
export type Coefficients = readonly (readonly [LinearVariable, Num])[];

/** States that the sum over `coefficients` is at most `bound`, or less than `bound` if `isStrict`. */
export interface Inequality {
  readonly coefficients: Coefficients;
  readonly bound: Num;
  readonly isStrict: boolean;
}

/** An inequality with the set of decisions that imply it, as a bit mask. */
export interface Premise {
  readonly inequality: Inequality;
  readonly dependencies: bigint;
}

/** Returns `a + factor * b`. */
export function addScaledCoefficients(a: Coefficients, b: Coefficients, factor: Num): Coefficients {
  const sums = new Map(a);
  for (const [variable, coefficient] of b)
    sums.set(variable, exact.add(sums.get(variable) ?? 0, exact.multiply(coefficient, factor)));
  return [...sums].filter((entry) => entry[1] !== 0).sort((x, y) => x[0].id - y[0].id);
}

export function getCoefficientsKey(coefficients: Coefficients): string {
  let key = '';
  for (const [{ id }, coefficient] of coefficients) key += `${id}*${coefficient as exact.Integer} `;
  return key;
}

/** Scales the coefficients to coprime integers. Over integer variables, it also rounds `bound` down. */
export function normalizeInequality({ coefficients, bound, isStrict }: Inequality): Inequality {
  let factor = coefficients.length > 0 ? exact.divide(1, exact.abs(coefficients[0]![1]))! : 1;
  for (const [, coefficient] of coefficients) {
    const scaled = exact.multiply(coefficient, factor);
    if (!exact.isInteger(scaled)) factor = exact.multiply(factor, exact.fromBigInt(exact.getFractionParts(scaled)[1]));
  }
  const scaledCoefficients = factor === 1 ? coefficients : addScaledCoefficients([], coefficients, factor);
  const scaledBound = exact.multiply(bound, factor);
  if (!coefficients.every(([{ isInteger }]) => isInteger))
    return { coefficients: scaledCoefficients, bound: scaledBound, isStrict };
  const integerBound = isStrict ? exact.subtract(exact.ceiling(scaledBound), 1) : exact.floor(scaledBound);
  return { coefficients: scaledCoefficients, bound: integerBound, isStrict: false };
}

export function negateInequality({ coefficients, bound, isStrict }: Inequality): Inequality {
  return normalizeInequality({
    coefficients: addScaledCoefficients([], coefficients, -1),
    bound: exact.subtract(0, bound),
    isStrict: !isStrict,
  });
}

/** Returns true if `a` implies `b`. Both must have the same coefficients. */
export function isAtLeastAsTight(a: Inequality, b: Inequality): boolean {
  const order = exact.compareNumbers(a.bound, b.bound);
  return order < 0 || (order === 0 && (a.isStrict || !b.isStrict));
}

/** Returns the positive combination of `upper` and `lower` in which their common first variable cancels. */
function eliminateFirstVariable(upper: Inequality, lower: Inequality): Inequality {
  const factor = exact.divide(upper.coefficients[0]![1], exact.negate(lower.coefficients[0]![1]))!;
  return normalizeInequality({
    coefficients: addScaledCoefficients(upper.coefficients, lower.coefficients, factor),
    bound: exact.add(upper.bound, exact.multiply(lower.bound, factor)),
    isStrict: upper.isStrict || lower.isStrict,
  });
}

/**
 * An incremental, backtrackable conjunction of normalized inequalities. It is kept closed under elimination of the first
 * variable of each inequality (directional resolution), so that adding one costs only its own combinations.
 */
export class InequalitySystem {
  /** The number of combinations computed so far. */
  stepCount: number = 0;
  /** The premises that bound their first variable from above (index 0) and from below (index 1). */
  private readonly buckets = new Map<LinearVariable, [Premise[], Premise[]]>();
  private readonly trail: Premise[][] = [];

  /** After `stepLimit` combinations, no further consequence is derived. */
  constructor(private readonly stepLimit: number) {}

  get size(): number {
    return this.trail.length;
  }

  /** Removes the premises that were added since `this.size` was `size`. */
  truncate(size: number): void {
    while (this.trail.length > size) this.trail.pop()!.pop();
  }

  /** Adds `premise`. Returns the dependencies of a contradiction, or undefined if none was derived. */
  addPremise(premise: Premise): bigint | undefined {
    const pending = [premise];
    for (const current of pending) {
      const { inequality, dependencies } = current;
      const first = inequality.coefficients[0];
      if (!first) {
        if (exact.compareNumbers(inequality.bound, 0) < 0) return dependencies;
        continue;
      }
      const isUpper = exact.compareNumbers(first[1], 0) > 0;
      const bucket = this.buckets.getOrInsertComputed(first[0], () => [[], []]);
      const [sameSide, oppositeSide] = isUpper ? bucket : [bucket[1], bucket[0]];
      if (sameSide.some((other) => isSubsumedBy(inequality, other.inequality))) continue;
      sameSide.push(current);
      this.trail.push(sameSide);
      for (const other of oppositeSide) {
        if (++this.stepCount > this.stepLimit) return undefined;
        pending.push({
          inequality: isUpper
            ? eliminateFirstVariable(inequality, other.inequality)
            : eliminateFirstVariable(other.inequality, inequality),
          dependencies: dependencies | other.dependencies,
        });
      }
    }
    return undefined;
  }

  /**
   * Returns a solution by back-substitution, in which each value is 0 or near one of its bounds. Returns undefined if
   * `stepLimit` was exceeded, or the bounds of an integer variable enclose no integer.
   */
  findSolution(): Map<LinearVariable, Num> | undefined {
    if (this.stepCount > this.stepLimit) return undefined;
    const solution = new Map<LinearVariable, Num>();
    for (const [variable, bucket] of [...this.buckets].sort(([a], [b]) => b.id - a.id)) {
      const bounds = bucket.flat().map(({ inequality }) => substituteSolution(inequality, solution));
      const value = selectValue(variable, bounds);
      if (value === undefined) return undefined;
      solution.set(variable, value);
    }
    return solution;
  }
}

/** Returns `inequality` as a bound on its first variable. A variable that is not in `solution` is 0. */
function substituteSolution(inequality: Inequality, solution: ReadonlyMap<LinearVariable, Num>): Inequality {
  const [first, ...others] = inequality.coefficients;
  const bound = others.reduce(
    (rest, [variable, coefficient]) => exact.subtract(rest, exact.multiply(coefficient, solution.get(variable) ?? 0)),
    inequality.bound,
  );
  return normalizeInequality({ ...inequality, coefficients: [first!], bound });
}

/** Returns a value of `variable` within `bounds`, whose coefficients are 1 or -1. It prefers integers near 0. */
function selectValue({ isInteger }: LinearVariable, bounds: readonly Inequality[]): Num | undefined {
  const endpoints = bounds.map(({ coefficients, bound }) => exact.multiply(bound, coefficients[0]![1]));
  const sorted = endpoints.toSorted(exact.compareNumbers);
  const candidates = isInteger
    ? endpoints
    : [
        ...endpoints.flatMap((endpoint) => [-1, 0, 1].map((offset) => exact.add(exact.floor(endpoint), offset))),
        ...endpoints,
        ...sorted.slice(1).map((endpoint, i) => exact.divide(exact.add(endpoint, sorted[i]!), 2)!),
      ];
  return [0, ...candidates].find((value) =>
    bounds.every(({ coefficients, bound, isStrict }) => {
      const order = exact.compareNumbers(exact.multiply(value, coefficients[0]![1]), bound);
      return isStrict ? order < 0 : order <= 0;
    }),
  );
}

function isSubsumedBy(inequality: Inequality, other: Inequality): boolean {
  const [a, b] = [inequality.coefficients, other.coefficients];
  return (
    a.length === b.length &&
    a.every((entry, i) => entry[0] === b[i]![0] && entry[1] === b[i]![1]) &&
    isAtLeastAsTight(other, inequality)
  );
}
