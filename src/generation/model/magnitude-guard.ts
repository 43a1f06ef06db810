import { getIntervalMagnitude } from '../../logic/analysis/interval.js';
import { evaluateInterval } from '../../logic/analysis/propagate-intervals.js';
import { compileTerm } from '../../logic/evaluate.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import { isOperation } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getReachableTerms } from '../../logic/terms/traverse.js';
import { isInteger } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import { getMaxConstantMagnitude } from '../../solving/input-model/infer-hints.js';
import type { InputModel } from '../../solving/input-model/input-node.js';
import type { ProvenanceScope } from '../../solving/input-model/provenance-scope.js';
import { walkTerms } from '../../solving/input-model/walk-terms.js';
import { createTermInstrumenter } from './instrument-terms.js';

/**
 * Default limit on intermediate integers. It is below 2^31 because an implementation's intermediate values may exceed
 * the specification's.
 */
const DEFAULT_MAX_MAGNITUDE = 2 ** 28;
/** Ratio of the magnitude limit to the largest constant of a specification, or to the largest integer of a required case. */
export const MAGNITUDE_LIMIT_FACTOR = 4;
/** A set range with an endpoint of larger magnitude may take very many steps to evaluate. */
const MAX_CHEAP_RANGE_ENDPOINT = 10_000;

/** Returns the limit on intermediate integers for the inputs of `inputModel` in `terms`. */
export function getMagnitudeLimit(
  inputModel: InputModel,
  terms: readonly Term[],
  extremes: number | undefined,
): number {
  // If the specification bounds every number, intermediate results of any magnitude are in scope.
  if (inputModel.nodes.every(({ isNumeric, low, high }) => !isNumeric || high - low < Infinity))
    return Number.MAX_VALUE;
  if (extremes !== undefined) return extremes + 1;
  return Math.max(DEFAULT_MAX_MAGNITUDE, MAGNITUDE_LIMIT_FACTOR * getMaxConstantMagnitude(terms));
}

function canIncreaseMagnitude(term: Term): boolean {
  return term.type.kind === 'int' && isOperation(term, '+', '-', '*', '**');
}

/**
 * Returns true if evaluating `root` on generated values may produce an integer above `limit`, or take very many steps.
 */
export function mayExceedLimit(root: Term, outerScope: ProvenanceScope, limit: number): boolean {
  const isExpensive = (term: Term): boolean =>
    isOperation(term, 'power', 'seqRange', '**') ||
    (term.kind === 'bound' && term.bindings.some(({ domain }) => !domain));
  let mayExceed = [...getReachableTerms(root)].some(isExpensive);
  const isComplete = walkTerms(root, outerScope, (term, scope) => {
    const mayExceedMagnitude = (operand: Term, magnitude: number): boolean =>
      getIntervalMagnitude(evaluateInterval(operand, scope, true)) > magnitude;
    if (isOperation(term, '*') || (limit > DEFAULT_MAX_MAGNITUDE && canIncreaseMagnitude(term)))
      mayExceed ||= canIncreaseMagnitude(term) && mayExceedMagnitude(term, limit);
    if (isOperation(term, 'setRange'))
      mayExceed ||= term.args.some((end) => mayExceedMagnitude(end, MAX_CHEAP_RANGE_ENDPOINT));
  });
  return mayExceed || !isComplete;
}

/** Evaluates terms and records the maximum magnitude of their intermediate integers. */
export class MagnitudeMonitor {
  maxMagnitude: number = 0;

  private readonly instrument = createTermInstrumenter((term) =>
    canIncreaseMagnitude(term) ? { kind: 'hook', type: term.type, args: [term], run: this.recordMagnitude } : term,
  );

  private readonly recordMagnitude = (value: Value): Value => {
    const magnitude = isInteger(value) ? Math.abs(Number(value)) : 0;
    if (magnitude > this.maxMagnitude) this.maxMagnitude = magnitude;
    return value;
  };

  /**
   * Compiles `term` with monitoring. Exceeding an evaluation limit calls `onLimitExceeded`, and sets `maxMagnitude` to
   * `Infinity`.
   */
  compileMonitored(
    term: Term,
    variables: readonly Variable[],
    onLimitExceeded?: (values: readonly Value[]) => void,
  ): (values: readonly Value[]) => Value | undefined {
    const evaluate = compileTerm(this.instrument(term), variables);
    return (values) => {
      try {
        return evaluate(values);
      } catch (error) {
        if (!(error instanceof EvaluationLimitError)) throw error;
        onLimitExceeded?.(values);
        this.maxMagnitude = Infinity;
        return undefined;
      }
    };
  }
}
