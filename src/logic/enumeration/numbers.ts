import { arithmetic, isConstant, isOperation } from '../terms/build.js';
import { tryWithinStepLimit, chargeSteps } from '../limits.js';
import { add, compareNumbers, divide, fromDouble, isNum, subtract, toDouble, type Num } from '../values/number.js';
import type { Term, Variable } from '../terms/term.js';
import { hasHook } from '../analysis/totality.js';
import { getChildren, hasFreeVariable } from '../terms/traverse.js';
import { isNumeric } from '../terms/type.js';
import { createSetValue, type Value } from '../values/value.js';
import { FeasibleRange } from './feasible-range.js';
import { getConstantNumber, getPolynomialConstraints, type PolynomialConstraint } from './polynomial.js';
import {
  INITIAL_CANDIDATE_LIMIT,
  markUndefined,
  tryAllCandidates,
  tryUnboundedCandidates,
  type CompiledCode,
  type PlanningContext,
  type EnumerationProblem,
  type EnumerationRun,
  type PlanStep,
} from './plan.js';

/** A range of at most this size is enumerated directly, without heuristic candidates first. */
const MAX_DIRECT_RANGE_SIZE = 64;

/** Returns the polynomial constraints on `unknown` whose coefficients contain no unknowns or hooks. */
function getKnownConstraints({ goals, unknowns }: EnumerationProblem, unknown: Variable): PolynomialConstraint[] {
  return goals
    .flatMap((goal) => getPolynomialConstraints(goal, unknown))
    .filter(
      ({ polynomial }) =>
        !polynomial.some((coefficient) => hasFreeVariable(coefficient, unknowns) || hasHook(coefficient)),
    );
}

type Congruence = readonly [dividend: Term, divisor: Term, rest: Term];

/**
 * Returns the goals `dividend mod divisor = rest` in which `unknown` is the operand at `operandIndex` and the other
 * terms are known.
 */
function findCongruences(
  { goals, unknowns }: EnumerationProblem,
  unknown: Variable,
  operandIndex: 0 | 1,
): Congruence[] {
  return goals.flatMap((goal) => {
    const [remainder, rest] = !isOperation(goal, '=')
      ? []
      : isOperation(goal.args[0]!, 'mod')
        ? goal.args
        : goal.args.toReversed();
    if (!remainder || !isOperation(remainder, 'mod') || hasHook(goal)) return [];
    const parts = [...remainder.args, rest!] as unknown as Congruence;
    const matches = parts.every((part, i) =>
      i === operandIndex ? part.kind === 'variable' && part.variable === unknown : !hasFreeVariable(part, unknowns),
    );
    return matches ? [parts] : [];
  });
}

/** Returns the known terms that, according to the goals, `unknown` must divide. */
function findDividends(problem: EnumerationProblem, unknown: Variable): Term[] {
  const isUnknown = (term: Term): boolean => term.kind === 'variable' && term.variable === unknown;
  const isMultiple = (term: Term): boolean =>
    isOperation(term, '*') &&
    term.args.some(isUnknown) &&
    term.args.every(
      (factor) =>
        factor.kind === 'variable' && problem.unknowns.includes(factor.variable) && factor.type.kind === 'int',
    );
  const products = problem.goals.flatMap((goal) =>
    isOperation(goal, '=') && goal.args.some(isMultiple)
      ? goal.args.filter((side) => !hasFreeVariable(side, problem.unknowns) && !hasHook(side))
      : [],
  );
  return [
    ...products,
    ...findCongruences(problem, unknown, 1).flatMap(([dividend, , rest]) => (isConstant(rest, 0) ? dividend : [])),
  ];
}

/**
 * Returns true if the goals probably restrict the integer `unknown` to finitely many values. The actual bounds are
 * known only at run time.
 */
export function isLikelyBounded(problem: EnumerationProblem, unknown: Variable): boolean {
  if (unknown.type.kind !== 'int') return false;
  const sides = getKnownConstraints(problem, unknown).map(({ op, polynomial }) => {
    const leading = getConstantNumber(polynomial.at(-1)!);
    if (op === '=' || leading === undefined) return 'both';
    const isLeadingPositive = compareNumbers(leading, 0) > 0;
    return polynomial.length % 2 === 0
      ? isLeadingPositive
        ? 'above'
        : 'below'
      : isLeadingPositive
        ? 'both'
        : 'neither';
  });
  const hasLowerBound = unknown.type.min !== undefined || sides.includes('below');
  return (
    sides.includes('both') || (hasLowerBound && sides.includes('above')) || findDividends(problem, unknown).length > 0
  );
}

/** Returns the positive and negative divisors of `dividend`, and 0, at which `mod` is undefined. */
function getDivisors(dividend: number): readonly Value[] {
  const divisors = [0];
  chargeSteps(Math.floor(Math.sqrt(dividend) / 4));
  for (let d = 1; d * d <= dividend; d++) if (dividend % d === 0) divisors.push(d, -d, dividend / d, -dividend / d);
  return createSetValue(divisors).items;
}

/**
 * Returns numbers near the first sign change of `getSign` from zero in `direction`, found by exponential search and
 * bisection.
 */
function findSignChange(getSign: (x: number) => number | undefined, direction: number, integral: boolean): number[] {
  let inner = getSign(0) === undefined ? direction : 0;
  const sign = getSign(inner);
  let outer = 2 * direction;
  for (
    let outerSign = getSign(outer);
    outerSign === sign || outerSign === undefined;
    outerSign = getSign((outer *= 2))
  ) {
    if (outerSign === undefined || Math.abs(outer) > 2 ** 50) return [];
    inner = outer;
  }
  for (let bisectionCount = 0; bisectionCount < 60 && Math.abs(outer - inner) > (integral ? 1 : 0); bisectionCount++) {
    const middle = integral ? Math.trunc((inner + outer) / 2) : (inner + outer) / 2;
    if (getSign(middle) === sign) inner = middle;
    else outer = middle;
  }
  return integral
    ? [inner, outer, inner - direction, outer + direction]
    : [1, 3, 6, 9, 12, 15].map((digits) => Number(outer.toPrecision(digits)));
}

/** Returns the terms whose sign determines a nonlinear comparison in which `unknown` is the only unknown. */
function findSignChangeTerms({ goals, unknowns }: EnumerationProblem, unknown: Variable): Term[] {
  const otherUnknowns = unknowns.filter((variable) => variable !== unknown);
  return goals.flatMap((goal) => {
    if (
      !isOperation(goal, '=', '<', '<=', '>', '>=') ||
      !hasFreeVariable(goal, [unknown]) ||
      hasFreeVariable(goal, otherUnknowns)
    )
      return [];
    if (goal.args.some((arg) => isOperation(arg, 'mod', 'index', 'lookup'))) return [];
    if (
      hasHook(goal) ||
      !isNumeric(goal.args[0]!.type) ||
      getPolynomialConstraints(goal, unknown)[0]?.polynomial.length === 2
    )
      return [];
    return [
      ...goal.args.flatMap((arg) => (isOperation(arg, 'abs') ? getChildren(arg) : [])),
      arithmetic('-', goal.args[0]!, goal.args[1]!),
    ];
  });
}

/**
 * Plans the enumeration of the numeric `unknown` within its feasible range. The enumeration is complete if the range is
 * finite.
 */
export function planNumber(planner: PlanningContext, problem: EnumerationProblem, unknown: Variable): PlanStep {
  const { type } = unknown;
  const integral = type.kind !== 'real';
  const min = type.kind === 'given' ? 1 : type.kind === 'int' ? type.min : undefined;
  const tryCandidate = planner.planAssignment(problem, unknown);
  const compileTerms = (terms: readonly Term[]): CompiledCode[] => terms.map((term) => planner.compileTerm(term));
  const constraints = getKnownConstraints(problem, unknown).map(({ op, polynomial }) => ({
    op,
    codes: compileTerms(polynomial),
  }));
  const multiples = compileTerms(integral ? findDividends(problem, unknown) : []);
  const signChangeCodes = compileTerms(findSignChangeTerms(problem, unknown));
  const isConstrained = problem.goals.some((goal) => hasFreeVariable(goal, [unknown]));

  const strides = integral ? findCongruences(problem, unknown, 0).map(([, ...known]) => compileTerms(known)) : [];

  function* generateSignChangePoints(run: EnumerationRun, interval: FeasibleRange): Generator<Num> {
    const { low = -1, high = 1 } = interval;
    const directions = [1, -1].filter((sign) => compareNumbers(sign > 0 ? high : low, 0) === sign);
    for (const code of signChangeCodes) {
      const getSign = (x: number): number | undefined => {
        run.values[planner.getSlot(unknown)] = fromDouble(x);
        const value = tryWithinStepLimit(code, run.values);
        return isNum(value) ? compareNumbers(value, 0) : undefined;
      };
      for (const direction of directions)
        yield* findSignChange(getSign, direction, integral)
          .map(fromDouble)
          .filter((x) => interval.containsNumber(x));
    }
  }

  /** Enumerates the range with a stride equal to the largest modulus for which the remainder of `unknown` is known. */
  const enumerateCongruentIntegers = (run: EnumerationRun, interval: FeasibleRange): Iterable<Num> => {
    const known = strides
      .map((codes) => codes.map((code) => code(run.values)))
      .filter((pair) => pair.every((n) => typeof n === 'number'));
    return interval.enumerateIntegers(
      ...(known.reduce((best, pair) => (pair[0]! > best[0]! ? pair : best), [1, 0]) as [number, number]),
    );
  };

  function* generateHeuristicCandidates(run: EnumerationRun, interval: FeasibleRange): Generator<Num> {
    const { low, high } = interval;
    const midpoints = low !== undefined && high !== undefined ? [divide(add(low, high), 2)!] : [];
    if (!integral) yield* [0, low, high, ...midpoints].filter(isNum).filter((value) => interval.containsNumber(value));
    yield* generateSignChangePoints(run, interval);
    const poolNumbers =
      run.candidateLimit > INITIAL_CANDIDATE_LIMIT && isConstrained ? planner.getValuePool(run).filter(isNum) : [];
    yield* poolNumbers
      .flatMap((value) => [value, add(value, 1), subtract(value, 1)])
      .filter((value) => interval.containsNumber(value));
    yield* enumerateCongruentIntegers(run, interval);
  }

  return (run) => {
    chargeSteps(20);
    const interval = new FeasibleRange(integral);
    let hasUndefinedBound = false;
    if (min !== undefined) interval.addLowerBound(min);
    for (const { op, codes } of constraints) {
      const coefficients = codes.map((code) => code(run.values));
      if (coefficients.every(isNum)) interval.addPolynomialConstraint(op, coefficients);
      else hasUndefinedBound = true;
    }
    if (interval.isEmpty) return false;
    if (hasUndefinedBound) return markUndefined(run);
    const { low, high } = interval;
    const size = low === undefined || high === undefined ? Infinity : toDouble(subtract(high, low));
    if (size === 0) return tryCandidate(run, low);
    if (size > MAX_DIRECT_RANGE_SIZE) {
      const dividend = Math.min(
        ...multiples.map((code) => code(run.values)).map((n) => (typeof n === 'number' && Math.abs(n)) || Infinity),
      );
      if (Math.sqrt(dividend) < size)
        return getDivisors(dividend).some((d) => interval.containsNumber(d as Num) && tryCandidate(run, d));
    }
    if (!integral || size === Infinity)
      return tryUnboundedCandidates(run, generateHeuristicCandidates(run, interval), tryCandidate);
    if (
      size > MAX_DIRECT_RANGE_SIZE &&
      !run.exhaustive &&
      tryAllCandidates(run, generateSignChangePoints(run, interval), tryCandidate)
    )
      return true;
    return tryAllCandidates(run, enumerateCongruentIntegers(run, interval), tryCandidate);
  };
}
