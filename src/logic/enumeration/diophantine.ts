// Solves a linear Diophantine equation in two unknowns by the extended Euclidean algorithm.
import { hasHook } from '../analysis/totality.js';
import { chargeSteps } from '../limits.js';
import type { Term, Variable } from '../terms/term.js';
import { hasFreeVariable, substituteVariables } from '../terms/traverse.js';
import { numeral } from '../terms/build.js';
import { fromBigInt, isInteger } from '../values/number.js';
import { addGoals, type EnumerationProblem, type PlanningContext, type PlanStep } from './plan.js';
import { getPolynomialConstraints } from './polynomial.js';

/** Returns the least `x >= 0` for which `a * x + b * y + c = 0` has an integer solution, and the period of such `x`. */
function solveCongruence(a: bigint, b: bigint, c: bigint): [least: bigint, period: bigint] | undefined {
  let [gcd, remainder, factor, nextFactor] = [a, b, 1n, 0n];
  while (remainder !== 0n) {
    chargeSteps(8);
    const quotient = gcd / remainder;
    [gcd, remainder] = [remainder, gcd - quotient * remainder];
    [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
  }
  if (b === 0n || c % gcd !== 0n) return undefined;
  const period = b / gcd < 0n ? -b / gcd : b / gcd;
  return [(((factor * (-c / gcd)) % period) + period) % period, period];
}

/** Returns the constant term and the coefficient of `unknown`, if `goal` is a linear equation in that integer. */
function getLinearParts(goal: Term, unknown: Variable): readonly Term[] | undefined {
  const [constraint] = unknown.type.kind === 'int' ? getPolynomialConstraints(goal, unknown) : [];
  return constraint?.op === '=' && constraint.polynomial.length === 2 ? constraint.polynomial : undefined;
}

/**
 * Plans `a * x + b * y = c`, with known `a`, `b` and `c`, by first trying the solutions whose `x` is nearest to 0. The
 * other rules then search as if this one had not applied.
 */
export function planDiophantine(
  planner: PlanningContext,
  problem: EnumerationProblem,
  goal: Term,
): PlanStep | undefined {
  const [x, y, third] = problem.unknowns.filter((unknown) => hasFreeVariable(goal, [unknown]));
  if (!x || !y || third || problem.expanded.has(goal) || hasHook(goal)) return undefined;
  const [[rest, a] = [], [, b] = []] = [getLinearParts(goal, x), getLinearParts(goal, y)];
  if (!a || !b || hasFreeVariable(a, [y]) || hasFreeVariable(b, [x])) return undefined;
  const c = substituteVariables(rest!, new Map([[y, numeral(0)]]));
  const coefficients = [a, b, c].map((term) => planner.compileTerm(term));
  const tryCandidate = planner.planAssignment(problem, x);
  const otherwise = planner.planProblem(addGoals(problem, goal, []));
  return (run) => {
    const values = run.exhaustive ? [undefined] : coefficients.map((code) => code(run.values));
    const solution = values.every(isInteger) && solveCongruence(...(values.map(BigInt) as [bigint, bigint, bigint]));
    if (!solution) return otherwise(run);
    const [least, period] = solution;
    const candidates = 2n * least > period ? [least - period, least] : [least, least - period];
    return [...candidates, least + period].some((value) => tryCandidate(run, fromBigInt(value))) || otherwise(run);
  };
}
