import { MagnitudeMonitor } from '../generation/model/magnitude-guard.js';
import { createScenarioPartition } from '../generation/model/scenario-partition.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { findValue, type Scalar } from '../logic/values/traverse.js';
import type { Value } from '../logic/values/value.js';
import { getTestCondition } from '../scenarios/derive.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { clampUnboundedInputs } from '../generation/unbounded-inputs.js';

/** Generation already limits products. A sum overflows only if an input is within this factor of the maximum. */
const MAX_TERM_COUNT = 2048;

/**
 * Returns a function that gives a reason if the specification's own arithmetic exceeds `maxInteger` only because an
 * unbounded input is large. No fixed-width implementation covers such an input. An overflow within explicit bounds has
 * no reason, so its case is run. `areProductsLimited` is false for inputs that were generated from another condition,
 * such as the runs of a relation, which can overflow at any magnitude.
 */
export function createOverflowCheck(
  form: ScenarioForm,
  areProductsLimited: boolean = true,
): (inputValues: readonly Value[], scenario: Scenario, maxInteger: number) => string | undefined {
  const monitor = new MagnitudeMonitor();
  const getEvaluators = memoizeByIdentity((scenario: Scenario) => {
    const { guard, resultSubterms } = createScenarioPartition(form, scenario);
    return [guard, ...resultSubterms].map((term) => monitor.compileMonitored(term, form.inputVariables));
  });
  return (inputValues, scenario, maxInteger) => {
    const isLarge = (scalar: Scalar): boolean =>
      typeof scalar === 'number' && (!areProductsLimited || Math.abs(scalar) > maxInteger / MAX_TERM_COUNT);
    const hasOverflow = (values: readonly Value[]): boolean => {
      monitor.maxMagnitude = 0;
      for (const evaluate of getEvaluators(scenario)) evaluate(values);
      return monitor.maxMagnitude > maxInteger && monitor.maxMagnitude < Infinity;
    };
    if (findValue(inputValues, isLarge) === undefined || !hasOverflow(inputValues)) return undefined;
    return hasOverflow(clampUnboundedInputs(form.inputVariables, getTestCondition(form, scenario), inputValues))
      ? undefined
      : `an unbounded input takes the specification's own arithmetic beyond ${maxInteger}`;
  };
}
