import { tryWithinStepLimit, EvaluationLimitError } from '../../logic/limits.js';
import type { Builtin } from '../../logic/terms/term.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { getItems } from '../../logic/values/items.js';
import { fromDouble, isNum, toDouble, type Num } from '../../logic/values/number.js';
import { compareValues, areValuesEqual, getValueKey, SetValue, type Value } from '../../logic/values/value.js';

/** One possible value of a term, exact and with its floating-point shadow, which distinguishes rounding from error. */
export interface ShadowValue {
  readonly exact: Value | undefined;
  /** The value computed in double arithmetic. Defined exactly if `exact` is. */
  readonly rounded: Value | undefined;
  /** A bound on the absolute rounding error of each real in the value, for any order of the operations. */
  readonly errorBound: number;
  /** A bit mask of the implementation's real-valued results on which the value depends. */
  readonly sources: number;
  /** For a sum, its addends as doubles. */
  readonly addends?: readonly number[];
}

/** Maximum number of possible values of one term. */
const MAX_OUTCOMES = 4096;

export function createExactValue(value: Value | undefined): ShadowValue {
  return { exact: value, rounded: value, errorBound: 0, sources: 0 };
}

export function checkOutcomeLimit<T>(outcomes: T[]): T[] {
  if (outcomes.length > MAX_OUTCOMES) throw new EvaluationLimitError(`more than ${MAX_OUTCOMES} choices are open`);
  return outcomes;
}

/** Keeps, for each exact value, only the outcomes with the lowest and the highest `rounded` value. */
export function deduplicateOutcomes(shadowValues: ShadowValue[]): ShadowValue[] {
  if (shadowValues.length < 2) return shadowValues;
  const ranges = new Map<string, [ShadowValue, ShadowValue]>();
  for (const shadowValue of shadowValues) {
    const key = `${shadowValue.sources} ${getValueKey(shadowValue.exact)}`;
    const [low, high] = ranges.get(key) ?? [shadowValue, shadowValue];
    const compareTo = (other: ShadowValue): number => compareValues(shadowValue.rounded ?? null, other.rounded ?? null);
    const lowest = compareTo(low) < 0 ? shadowValue : low;
    const errorBound = Math.max(low.errorBound, shadowValue.errorBound);
    ranges.set(key, [
      errorBound > lowest.errorBound ? { ...lowest, errorBound } : lowest,
      compareTo(high) > 0 ? shadowValue : high,
    ]);
  }
  return checkOutcomeLimit(
    [...ranges.values()].flatMap(([low, high]) =>
      areValuesEqual(low.rounded ?? null, high.rounded ?? null) ? [low] : [low, high],
    ),
  );
}

/** Applies a non-arithmetic operation separately to the `exact` and to the `rounded` values of `operands`. */
export function applyToShadowValues(
  operands: readonly ShadowValue[],
  apply: (values: Value[]) => Value | undefined,
): ShadowValue {
  if (operands.some(({ exact }) => exact === undefined)) return createExactValue(undefined);
  const exact = apply(operands.map((operand) => operand.exact!));
  const areOperandsExact = operands.every((operand) => operand.exact === operand.rounded);
  return {
    exact,
    rounded: areOperandsExact ? exact : apply(operands.map((operand) => operand.rounded!)),
    errorBound: operands.reduce((largest, { errorBound }) => Math.max(largest, errorBound), 0),
    sources: operands.reduce((all, { sources }) => all | sources, 0),
  };
}

/** A double, and a bound on its absolute error. */
type Approximation = readonly [value: number, errorBound: number];

/**
 * Running error analysis (Higham, "Accuracy and Stability of Numerical Algorithms", 3.3). For each real operator, a
 * function from its operands to the double result and the first-order error that the result inherits from them.
 */
const ERROR_PROPAGATION: Partial<Record<Builtin, (a: Approximation, b: Approximation) => Approximation>> = {
  '+': ([x, errorX], [y, errorY]) => [x + y, errorX + errorY],
  '-': ([x, errorX], [y, errorY]) => [x - y, errorX + errorY],
  '*': ([x, errorX], [y, errorY]) => [x * y, errorX * Math.abs(y) + errorY * Math.abs(x) + errorX * errorY],
  '/': ([x, errorX], [y, errorY]) => [x / y, (errorX + errorY * Math.abs(x / y)) / Math.abs(y)],
  '**': ([x, errorX], [y, errorY]) => {
    const [base, power] = [Math.abs(x), x ** y];
    if (base <= errorX) return [power, y > 0 ? (base + errorX) ** y : 0];
    return [power, Math.abs(power) * ((Math.abs(y) * errorX) / base + Math.abs(Math.log(base)) * errorY)];
  },
};

/**
 * Returns the outcomes of `op` on real `operands`, or an empty array if `op` does not round. A sum is also accumulated
 * from the left and from the right, as a loop in the implementation may do.
 */
export function applyRealArithmetic(op: Builtin, operands: readonly ShadowValue[]): ShadowValue[] {
  const [a, b] = operands;
  if (op === 'sum') return sumElements(a!);
  const propagateError = ERROR_PROPAGATION[op];
  if (!propagateError || !isNum(a?.rounded) || !isNum(b?.rounded)) return [];
  const [x, y] = [toDouble(a.rounded), toDouble(b.rounded)];
  // An input or a constant is rounded when it is converted to a double.
  const [double, inheritedError] = propagateError(
    [x, Math.max(a.errorBound, Number.EPSILON * Math.abs(x))],
    [y, Math.max(b.errorBound, Number.EPSILON * Math.abs(y))],
  );
  const computed = tryWithinStepLimit(() => BUILTINS[op](a.exact!, b.exact!), undefined);
  // If the exact result is irrational or exceeds the size limit, the double approximates it.
  if (computed instanceof EvaluationLimitError && !Number.isFinite(double)) throw computed;
  const exact = computed instanceof EvaluationLimitError ? fromDouble(double) : computed;
  const sign = op === '+' ? 1 : op === '-' ? -1 : 0;
  const addends = sign === 0 ? [double] : [...(a.addends ?? [x]), ...(b.addends ?? [y]).map((addend) => sign * addend)];
  const sources = a.sources | b.sources;
  return createSumOutcomes({ exact, sources }, [double], addends, inheritedError + getAdditionError(addends));
}

/** Returns the outcomes of `sum(collection)`, with the error bound of a chain of additions in any order. */
function sumElements(collection: ShadowValue): ShadowValue[] {
  const plain = applyToShadowValues([collection], ([value]) => BUILTINS.sum(value!));
  if (plain.exact === undefined) return [plain];
  const addends = (getItems(collection.rounded) as Num[]).map(toDouble);
  const inheritedError = addends.length * collection.errorBound;
  return createSumOutcomes(plain, [], addends, inheritedError + addends.length * getAdditionError(addends));
}

/** Bounds the error of one addition. In any order, no partial sum exceeds the sum of the absolute values. */
function getAdditionError(addends: readonly number[]): number {
  return Number.EPSILON * addends.reduce((sum, addend) => sum + Math.abs(addend), 0);
}

/** Returns an outcome for each of `doubles`, and for the sums of `addends` from the left and from the right. */
function createSumOutcomes(
  { exact, sources }: Pick<ShadowValue, 'exact' | 'sources'>,
  doubles: readonly number[],
  addends: readonly number[],
  errorBound: number,
): ShadowValue[] {
  const sums = [addends.reduce((p, q) => p + q, 0), addends.reduceRight((p, q) => p + q, 0)];
  return [...new Set([...doubles, ...sums])].map((rounded) => ({
    exact,
    rounded: Number.isFinite(rounded) ? fromDouble(rounded) : exact,
    errorBound: Number.isFinite(errorBound) ? errorBound : 0,
    sources,
    addends,
  }));
}

/**
 * Returns the elements of `set`. If rounding changes its cardinality, the exact elements are also used as the rounded
 * ones.
 */
export function getSetMembers(set: ShadowValue): ShadowValue[] | undefined {
  const { exact, rounded } = set;
  if (!(exact instanceof SetValue && rounded instanceof SetValue)) return undefined;
  const doubles = rounded.items.length === exact.items.length ? rounded.items : exact.items;
  return exact.items.map((item, i) => ({ ...set, exact: item, rounded: doubles[i] }));
}
