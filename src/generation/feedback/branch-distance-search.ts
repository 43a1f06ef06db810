// Branch-distance search: input-to-state operand substitution, linear models from finite differences, and bisection.
import type { Trace } from '../../flow/graph.js';
import { arithmetic, compare, numeral } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { add, divide, floor, fromDouble, isNum, multiply, subtract } from '../../logic/values/number.js';
import { MapValue, RecordValue, areValuesEqual, isSeq, type Value } from '../../logic/values/value.js';
import { REAL_SCALE, roundToScale } from '../../solving/input-model/round-number.js';
import type { Random } from '../../solving/random.js';
import type { CompiledSpace } from '../model/compiled-space.js';
import { getNumericAccessPaths, type NumericAccessPath } from './numeric-access-paths.js';

const MAX_ACCESS_PATHS = 14;
const MAX_BISECTION_STEPS = 40;
/** Entries per comparison in `Trace.comparisons`: the site, the left operand and the right operand. */
export const COMPARISON_STRIDE = 3;
/** Precision to which traced numbers are rounded, which removes floating-point error. */
const SIGNIFICANT_DIGITS = 12;
/** Maximum number of access paths at which one operand is substituted. */
const MAX_SUBSTITUTED_PATHS = 3;
/** Local search rounds for each kind of goal. */
const REPAIR_ROUNDS = {
  substitution: 8,
  perPreservedCondition: 4,
  linearModel: 25,
  midpoint: 3,
} as const;
/** Maximum number of access paths whose slope is estimated again under the path condition. */
const MAX_RETRIED_PATHS = 3;
/** Fraction of the default SMT budget for a linear model that local search does not solve. */
const SOLVER_BUDGET_FACTOR = 0.02;
const MAX_FAILED_BISECTION_STEPS = 4;

/** The input values of an executed case, with its trace. */
export interface TracedRun {
  readonly values: readonly Value[];
  readonly trace: Trace;
}

/** A coroutine that yields input values to run, and is resumed with the trace of each. */
export type SearchTask<Result = void> = Generator<readonly Value[], Result, Trace | undefined>;

/** Returns the branch distances, out of -1, 0 and 1, that no run has yet produced at the comparison `site`. */
export type UncoveredDistanceLookup = (site: number) => readonly number[];

/** Returns the branch distance (left operand minus right operand) of each comparison in a trace, by site. */
export function getBranchDistances({ comparisons }: Trace): Map<number, number> {
  const branchDistances = new Map<number, number>();
  for (let i = 0; i < comparisons.length; i += COMPARISON_STRIDE) {
    const branchDistance = comparisons[i + 1]! - comparisons[i + 2]!;
    if (Math.abs(branchDistance) <= Number.MAX_SAFE_INTEGER) branchDistances.set(comparisons[i]!, branchDistance);
  }
  return branchDistances;
}

function toDecimalTerm(value: number): Term {
  return numeral(roundToScale(fromDouble(Number(value.toPrecision(SIGNIFICANT_DIGITS)))));
}

/**
 * Input-to-state substitution: where an operand at `site` equals a number in `values`, replaces that number with the
 * other operand.
 */
export function* substituteOperands(
  compiledSpace: CompiledSpace,
  { values, trace }: TracedRun,
  site: number,
  getUncoveredDistances: UncoveredDistanceLookup,
): SearchTask {
  const index = trace.comparisons.findIndex((entry, i) => i % COMPARISON_STRIDE === 0 && entry === site);
  const [left, right] = trace.comparisons.slice(index + 1, index + COMPARISON_STRIDE) as [number, number];
  const matching = getNumericAccessPaths(compiledSpace.space.variables, values).filter(
    ({ value }) => value === left || value === right,
  );
  for (const { term, value } of compiledSpace.random.toShuffled(matching).slice(0, MAX_SUBSTITUTED_PATHS)) {
    for (const branchDistance of getUncoveredDistances(site)) {
      const step = term.type.kind === 'real' ? branchDistance / REAL_SCALE : branchDistance;
      const candidate = compiledSpace.goalSolver.repairInputs(
        [compare('=', term, toDecimalTerm(value === left ? right + step : left - step))],
        values,
        REPAIR_ROUNDS.substitution,
      );
      const candidateTrace = candidate && (yield candidate);
      if (candidateTrace && getUncoveredDistances(site).includes(branchDistance)) break;
    }
  }
}

/** The partial derivative of a branch distance with respect to each access path that it depends on. */
type Slopes = [NumericAccessPath, number][];

/**
 * Changes the number at `accessPath` by 1 under `preservedConditions`, and returns the finite-difference slope of each
 * comparison that is still reached.
 */
function* estimateSlopes(
  compiledSpace: CompiledSpace,
  { values, trace }: TracedRun,
  accessPath: NumericAccessPath,
  preservedConditions: readonly Term[],
): SearchTask<Map<number, number>> {
  const branchDistances = getBranchDistances(trace);
  const slopes = new Map<number, number>();
  for (const step of [1, -1]) {
    const candidate = compiledSpace.goalSolver.repairInputs(
      [compare('=', accessPath.term, toDecimalTerm(accessPath.value + step)), ...preservedConditions],
      values,
      1 + REPAIR_ROUNDS.perPreservedCondition * preservedConditions.length,
    );
    const candidateTrace = candidate && (yield candidate);
    for (const [site, branchDistance] of candidateTrace ? getBranchDistances(candidateTrace) : [])
      if (branchDistances.has(site)) slopes.set(site, (branchDistance - branchDistances.get(site)!) / step);
    if (slopes.size === branchDistances.size) break;
  }
  return slopes;
}

function buildLinearModel(slopes: Slopes, branchDistance: number): Term {
  const intercept = slopes.reduce((sum, [{ value }, slope]) => sum - slope * value, branchDistance);
  return slopes.reduce(
    (sum, [{ term }, slope]) => arithmetic('+', arithmetic('*', toDecimalTerm(slope), term), sum),
    toDecimalTerm(intercept),
  );
}

/**
 * Fits a linear model of each branch distance in `run` by finite differences, then solves it for the uncovered
 * distances.
 */
export function* solveComparisons(
  compiledSpace: CompiledSpace,
  run: TracedRun,
  getUncoveredDistances: UncoveredDistanceLookup,
): SearchTask {
  const allAccessPaths = compiledSpace.random.toShuffled(
    getNumericAccessPaths(compiledSpace.space.variables, run.values),
  );
  const accessPaths = allAccessPaths
    .sort((a, b) => getAccessDepth(a.term) - getAccessDepth(b.term))
    .slice(0, MAX_ACCESS_PATHS);
  const slopesByAccessPath: Map<number, number>[] = [];
  for (const accessPath of accessPaths)
    slopesByAccessPath.push(yield* estimateSlopes(compiledSpace, run, accessPath, []));
  // A comparison is reached only if the earlier comparisons keep their results.
  const pathCondition: Term[] = [];
  for (const [site, branchDistance] of getBranchDistances(run.trace)) {
    const slopes = accessPaths.flatMap((accessPath, i): Slopes =>
      slopesByAccessPath[i]!.get(site) ? [[accessPath, slopesByAccessPath[i]!.get(site)!]] : [],
    );
    const divergingAccessPaths =
      slopes.length === 0 && pathCondition.length > 0 && getUncoveredDistances(site).length > 0
        ? accessPaths.filter((_, i) => !slopesByAccessPath[i]!.has(site))
        : [];
    for (const accessPath of divergingAccessPaths.slice(0, MAX_RETRIED_PATHS)) {
      const slope =
        slopes.length === 0 && (yield* estimateSlopes(compiledSpace, run, accessPath, pathCondition)).get(site);
      if (slope) slopes.push([accessPath, slope]);
    }
    if (slopes.length === 0) continue;
    const model = buildLinearModel(slopes, branchDistance);
    for (const target of getUncoveredDistances(site)) {
      const exact = compare('=', model, toDecimalTerm(model.type.kind === 'real' ? target / REAL_SCALE : target));
      const crossingGoals =
        target * branchDistance < 0 ? [[compare(target < 0 ? '<' : '>', model, numeral(0)), ...pathCondition]] : [];
      const candidate = solveFirstGoal(
        compiledSpace,
        [[exact, ...pathCondition], [exact], ...crossingGoals],
        run.values,
        slopes.length > 1,
      );
      const candidateTrace = candidate && (yield candidate);
      const hasCrossed = candidateTrace && (getBranchDistances(candidateTrace).get(site) ?? 0) * branchDistance < 0;
      if (hasCrossed && getUncoveredDistances(site).includes(0))
        yield* bisectBoundary(compiledSpace, run, candidate, (trace) =>
          Math.sign(getBranchDistances(trace).get(site) ?? NaN),
        );
    }
    pathCondition.push(compare(branchDistance < 0 ? '<' : branchDistance > 0 ? '>' : '=', model, numeral(0)));
  }
}

function solveFirstGoal(
  compiledSpace: CompiledSpace,
  goals: readonly Term[][],
  start: readonly Value[],
  allowSolver: boolean,
): readonly Value[] | undefined {
  const { goalSolver, inputModel } = compiledSpace;
  const pickStart = (): readonly Value[] => start;
  for (const goal of goals) {
    const localSearch = { attemptCount: 2, maxRounds: REPAIR_ROUNDS.linearModel };
    const result = goalSolver.findInputs(goal, { pickStart, localSearch });
    if (result.kind === 'sat') return result.values;
  }
  const solverResult =
    allowSolver && inputModel.nodes.every(({ sizeNode }) => !sizeNode)
      ? goalSolver.findInputs(goals[0]!, { pickStart, smt: { budgetFactor: SOLVER_BUDGET_FACTOR } })
      : undefined;
  return solverResult?.kind === 'sat' ? solverResult.values : undefined;
}

function getAccessDepth(term: Term): number {
  if (term.kind === 'field') return getAccessDepth(term.of);
  return term.kind === 'operation' && (term.op === 'index' || term.op === 'lookup')
    ? 1 + getAccessDepth(term.args[0]!)
    : 0;
}

/**
 * Bisects between `insideRun` and `outsideValues` to find the boundary at which the result of `classifyTrace` changes.
 */
export function* bisectBoundary(
  compiledSpace: CompiledSpace,
  insideRun: TracedRun,
  outsideValues: readonly Value[],
  classifyTrace: (trace: Trace) => unknown,
): SearchTask {
  let [inside, outside] = [insideRun.values, outsideValues];
  for (
    let stepCount = 0, failedStepCount = 0;
    stepCount < MAX_BISECTION_STEPS && failedStepCount < MAX_FAILED_BISECTION_STEPS;
    stepCount++
  ) {
    const midpoint = inside.map((value, i) =>
      getMidpoint(value, outside[i]!, compiledSpace.space.variables[i]!.type.kind === 'real', compiledSpace.random),
    );
    const repairedMidpoint =
      areValuesEqual(midpoint, inside) || areValuesEqual(midpoint, outside)
        ? undefined
        : compiledSpace.goalSolver.repairInputs([], midpoint, REPAIR_ROUNDS.midpoint);
    const trace = repairedMidpoint && (yield repairedMidpoint);
    if (!trace) failedStepCount++;
    else if (classifyTrace(trace) === classifyTrace(insideRun.trace)) inside = repairedMidpoint;
    else outside = repairedMidpoint;
  }
}

function getMidpoint(a: Value, b: Value, isReal: boolean, random: Random): Value {
  const getMidpoints = (from: readonly Value[], to: readonly Value[]): Value[] =>
    from.map((item, i) => getMidpoint(item, to[i] ?? item, false, random));
  if (isNum(a) && isNum(b)) {
    const mean = divide(add(a, b), 2)!;
    if (isReal) return divide(floor(multiply(mean, REAL_SCALE)), REAL_SCALE)!;
    return random.nextBoolean() ? floor(mean) : subtract(0, floor(subtract(0, mean)));
  }
  if (isSeq(a) && isSeq(b))
    return getMidpoints(a.length > b.length ? a : b, a.length > b.length ? b : a).slice(
      0,
      (a.length + b.length + random.nextInt(0, 1)) >> 1,
    );
  if (a instanceof RecordValue && b instanceof RecordValue && a.names === b.names)
    return new RecordValue(a.names, getMidpoints(a.fields, b.fields));
  if (a instanceof MapValue && b instanceof MapValue && areValuesEqual(a.keys, b.keys))
    return new MapValue(a.keys, getMidpoints(a.values, b.values));
  return random.nextBoolean() ? a : b;
}
