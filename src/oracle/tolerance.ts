import { isOperation } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { memoizeByIdentity, hasFreeVariable, rewriteTerm } from '../logic/terms/traverse.js';
import { BOOL, getUnionMembers, getNestedTypes, type Type } from '../logic/terms/type.js';
import { compareNumbers, fromDouble, isNum, toDouble, type Num } from '../logic/values/number.js';
import { mapValue } from '../logic/values/traverse.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';

/** The relative error that is always allowed. It also covers a result that is printed with 15 significant digits. */
const MIN_RELATIVE_ERROR = 32 * Number.EPSILON;
/** The factor on a computed rounding error bound, which allows for an algebraically equivalent formula. */
const ERROR_BOUND_FACTOR = 8;
/** The smallest normal double. Below it, a double has no relative precision. */
const UNDERFLOW_THRESHOLD = 2 ** -1022;

/** The difference that is allowed between two reals, in addition to `MIN_RELATIVE_ERROR`. */
export interface Tolerance {
  /** The user's `tolerance` option, relative to the larger of the two. */
  readonly relative: number;
  /** An absolute bound on the rounding error of the computations that produced them. */
  readonly errorBound: number;
}

export const hasReals = memoizeByIdentity((type: Type) =>
  [type, ...getNestedTypes(type)].some(({ kind }) => kind === 'real'),
);

function isClose(a: number, b: number, { relative, errorBound }: Tolerance): boolean {
  const relativeError = (MIN_RELATIVE_ERROR + relative) * Math.max(Math.abs(a), Math.abs(b));
  return (
    Math.abs(a - b) <= relativeError + ERROR_BOUND_FACTOR * errorBound + UNDERFLOW_THRESHOLD && Number.isFinite(a - b)
  );
}

/**
 * Applies `replace` to each number in `value`. Its argument `real` is true if `type` allows a real at that position.
 */
function mapNumbers(value: Value, type: Type, replace: (number: Num, real: boolean) => Num): Value {
  const allowsReal = (scalarType: Type): boolean => getUnionMembers(scalarType).some(({ kind }) => kind === 'real');
  return mapValue(
    value,
    (scalar, scalarType) => (isNum(scalar) ? replace(scalar, allowsReal(scalarType)) : scalar),
    type,
  );
}

/** Returns `value` with each real rounded to the nearest double. */
export function roundToDoubles(value: Value, type: Type): Value {
  const roundNumber = (number: Num): Num => (Number.isFinite(toDouble(number)) ? fromDouble(toDouble(number)) : number);
  return hasReals(type) ? mapNumbers(value, type, (number, real) => (real ? roundNumber(number) : number)) : value;
}

/**
 * Returns `values` with each cluster of reals within `tolerance` replaced by one representative. Numbers of integer
 * types are unchanged.
 */
export function unifyCloseReals(values: readonly Value[], types: readonly Type[], tolerance: Tolerance): Value[] {
  const numbers: { number: Num; real: boolean }[] = [];
  values.forEach((value, i) =>
    mapNumbers(value, types[i]!, (number, real) => (numbers.push({ number, real }), number)),
  );
  numbers.sort((a, b) => compareNumbers(a.number, b.number));
  const clusters = new Map<Num, { first: number; representative: Num }>();
  let cluster: { first: number; representative: Num } | undefined;
  for (const { number, real } of numbers) {
    const double = toDouble(number);
    if (!cluster || !isClose(cluster.first, double, tolerance)) cluster = { first: double, representative: number };
    if (!real) cluster.representative = number;
    clusters.set(number, cluster);
  }
  return values.map((value, i) =>
    mapNumbers(value, types[i]!, (number, real) => (real ? clusters.get(number)!.representative : number)),
  );
}

/** Applies `change` to the subterms of `predicate` that have positive polarity. */
export function rewritePositive(predicate: Term, change: (part: Term) => Term): Term {
  return rewriteTerm(predicate, (term, visit) => {
    if (isOperation(term, 'and', 'or')) return undefined;
    if (isOperation(term, 'if', '=>')) return { ...term, args: [term.args[0]!, ...term.args.slice(1).map(visit)] };
    if (term.kind === 'let') return { ...term, body: visit(term.body) };
    const quantifier = term.kind === 'bound' && (term.binder === 'forall' || term.binder === 'exists');
    return quantifier ? { ...term, condition: visit(term.condition) } : change(term);
  });
}

/**
 * Replaces each positive equation on a real variable of `results` with an approximate comparison. It does not account
 * for accumulated error or cancellation, which the interpreter does.
 */
export function addTolerance(predicate: Term, results: readonly Variable[], relative: number): Term {
  const tolerance = { relative, errorBound: 0 };
  const reals = results.filter(({ type }) => hasReals(type));
  if (reals.length === 0) return predicate;
  return rewritePositive(predicate, (term) => {
    if (!isOperation(term, '=') || !term.args.some((side) => hasReals(side.type) && hasFreeVariable(side, reals)))
      return term;
    const types = term.args.map(({ type }) => type);
    const isApproximatelyEqual = (a: Value, b: Value): boolean =>
      isNum(a) && isNum(b)
        ? isClose(toDouble(a), toDouble(b), tolerance) || areValuesEqual(a, b)
        : areValuesEqual(a, b) || areValuesEqual(...(unifyCloseReals([a, b], types, tolerance) as [Value, Value]));
    return { kind: 'hook', run: isApproximatelyEqual, args: term.args, type: BOOL };
  });
}
