import { EvaluationLimitError, tryWithinStepLimit } from '../../logic/limits.js';
import { isOperation } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { fromDouble, toDouble, type Num } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import { createTermInstrumenter } from './instrument-terms.js';

function approximatePower(base: Value, exponent: Value): Value | undefined {
  const exact = tryWithinStepLimit(() => BUILTINS['**'](base, exponent), undefined);
  if (!(exact instanceof EvaluationLimitError)) return exact;
  const double = toDouble(base as Num) ** toDouble(exponent as Num);
  if (!Number.isFinite(double)) throw exact;
  return fromDouble(double);
}

/**
 * Returns a function that copies a term, so that a real power is computed in doubles where it is irrational or exceeds
 * the size limit. The oracle does the same, so it can judge a result that depends on such a power.
 */
export function createPowerApproximator(): (term: Term) => Term {
  return createTermInstrumenter((term) =>
    isOperation(term, '**') && term.type.kind === 'real'
      ? { kind: 'hook', type: term.type, args: term.args, run: approximatePower }
      : term,
  );
}
