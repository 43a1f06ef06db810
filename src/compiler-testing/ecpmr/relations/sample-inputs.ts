import type { Interval } from '../../../logic/analysis/interval.js';
import { generateSamples } from '../../../generation/samples.js';
import { and, getConjuncts, isOperation } from '../../../logic/terms/build.js';
import type { Term, Variable } from '../../../logic/terms/term.js';
import { getReachableTerms } from '../../../logic/terms/traverse.js';
import { isNum, toDouble } from '../../../logic/values/number.js';
import type { Value } from '../../../logic/values/value.js';
import { INTEGER_RANGE } from '../../../snl/check/semantics.js';
import { createRangeConstraint } from '../../../snl/symbolic/path-search.js';

/** An input range in which products of inputs are unlikely to overflow. */
const SMALL_RANGE: Interval = { low: -40, high: 40 };

export interface InputSamplingOptions<T> {
  readonly count: number;
  readonly seed: number;
  /** Additional terms whose atoms are vibrated. */
  readonly observedTerms?: readonly Term[];
  /** Maps sampled `values` to a result. Returns undefined to discard them, for example if their run overflows. */
  readonly evaluateSample: (values: readonly Value[]) => T | undefined;
}

/**
 * Returns true if `term` has no product or quotient of two non-constants. Only linear boundaries are cheap to solve
 * for.
 */
export function isLinear(term: Term): boolean {
  const isProduct = (subterm: Term): boolean =>
    isOperation(subterm, '*', 'quot') && subterm.args.every(({ kind }) => kind !== 'constant');
  return ![...getReachableTerms(term)].some(isProduct);
}

/**
 * Samples values that satisfy `condition` by vibration, over the 32-bit range. If most are discarded, also samples from
 * `SMALL_RANGE`.
 */
export function* sampleInputs<T>(
  variables: readonly Variable[],
  condition: Term,
  { count, seed, observedTerms, evaluateSample }: InputSamplingOptions<T>,
): Generator<T> {
  const integers = variables.filter(({ type }) => type.kind === 'int');
  const atoms = observedTerms?.flatMap(getConjuncts).filter(isLinear);
  let usableCount = 0;
  for (const range of isLinear(condition) ? [INTEGER_RANGE, SMALL_RANGE] : [SMALL_RANGE]) {
    const bounded = and(condition, ...integers.map((variable) => createRangeConstraint({ variable, ...range })));
    let sampleCount = 0;
    for (const values of generateSamples(variables, bounded, { seed, observedTerms: atoms, extremes: -range.low })) {
      const result = evaluateSample(values);
      if (result !== undefined) yield result;
      usableCount += Number(result !== undefined);
      if (++sampleCount === count) break;
    }
    if (2 * usableCount >= sampleCount) return;
  }
}

/**
 * Reorders `items` to start with the first item, the item with the minimum number, and the item with the maximum
 * number.
 */
export function moveExtremesFirst<T>(items: readonly T[], getValues: (item: T) => readonly Value[]): T[] {
  const getNumbers = (item: T): number[] => getValues(item).filter(isNum).map(toDouble);
  const lowest = items.toSorted((a, b) => Math.min(0, ...getNumbers(a)) - Math.min(0, ...getNumbers(b)));
  const highest = items.toSorted((a, b) => Math.max(0, ...getNumbers(b)) - Math.max(0, ...getNumbers(a)));
  return [...new Set([...items.slice(0, 1), ...lowest.slice(0, 1), ...highest.slice(0, 1), ...items])];
}
