import { and, createDomainConstraints, not, TRUE } from '../terms/build.js';
import { EvaluationLimitError } from '../limits.js';
import type { Bound, Variable } from '../terms/term.js';
import { areValuesEqual, createSetValue, type Value } from '../values/value.js';
import { planRepresentatives } from './representatives.js';
import type { CompilerBackend } from './plan.js';
import { planEnumeration } from './enumerate.js';

type Values = (Value | undefined)[];

/** Maximum number of arbitrary instances sampled to find one at which the condition is undefined. */
const MAX_UNDEFINED_SAMPLES = 50;

/**
 * Plans the enumeration of the instances that determine the value of a binder over infinite types, in ascending order.
 * Each row holds the value of the condition, then the values of the bound variables. The returned function throws
 * `EvaluationLimitError` if an instance that was not enumerated could change the binder's value.
 */
export function planInstances(
  backend: CompilerBackend,
  term: Bound,
  knownVariables: readonly Variable[],
): (values: Values) => Values[] {
  const { binder, bindings } = term;
  const unknowns = bindings.map(({ variable }) => variable);
  const targetValue = binder !== 'forall';
  const condition = and(...createDomainConstraints(bindings), targetValue ? term.condition : not(term.condition));
  const evaluateCondition = backend.compileToCode(condition, [...knownVariables, ...unknowns]);
  const enumerateSolutions = planEnumeration(backend, knownVariables, unknowns, condition, { lenient: true });
  const sampleInstances = planEnumeration(backend, knownVariables, unknowns, TRUE);
  const requiredCount =
    binder === 'unique' ? 2 : binder === 'forall' || binder === 'exists' || binder === 'choose' ? 1 : Infinity;
  const isUnaryQuantifier = (binder === 'forall' || binder === 'exists') && unknowns.length === 1;
  const representatives = isUnaryQuantifier
    ? planRepresentatives(backend, condition, unknowns[0]!, knownVariables)
    : undefined;

  return (values) => {
    const solutions: Value[][] = [];
    let undefinedInstance: Values | undefined;
    const visit = (candidate: readonly (Value | undefined)[]): boolean => {
      const value = evaluateCondition(candidate);
      if (value === false) return false;
      const instance = candidate.slice(knownVariables.length, knownVariables.length + unknowns.length) as Value[];
      if (value !== true) undefinedInstance = instance;
      else if (solutions.length !== 1 || !areValuesEqual(solutions[0]!, instance)) solutions.push(instance);
      return solutions.length >= requiredCount || (undefinedInstance !== undefined && requiredCount === Infinity);
    };
    const representativeValues = representatives?.(values);
    representativeValues?.some((value) => visit([...values, value]));
    const { complete, isTwoValued } = representativeValues
      ? { complete: true, isTwoValued: true }
      : enumerateSolutions(values, visit, requiredCount === Infinity);
    const isDecided = (): boolean =>
      solutions.length >= requiredCount ||
      (undefinedInstance ? complete || requiredCount === Infinity : complete && (isTwoValued || binder === 'choose'));
    let remainingSamples = MAX_UNDEFINED_SAMPLES;
    if (!isDecided() && !isTwoValued)
      sampleInstances(values, (candidate) => visit(candidate) || isDecided() || --remainingSamples === 0);
    if (!isDecided()) {
      throw new EvaluationLimitError(
        `the values of ${unknowns.map(({ name }) => name).join(', ')} cannot be enumerated`,
      );
    }
    const rows: Values[] = createSetValue(solutions).items.map((instance) => [targetValue, ...(instance as Value[])]);
    return undefinedInstance ? [...rows, [undefined, ...undefinedInstance]] : rows;
  };
}
