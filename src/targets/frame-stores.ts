// The frame condition for stores that a case does not assign: they are passed with sample values, and must not change.
import { backend } from '../logic/compiler/compiler.js';
import { planEnumeration } from '../logic/enumeration/enumerate.js';
import { tryWithinStepLimit } from '../logic/limits.js';
import { and, compare, numeral, operation, reference, TRUE } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { isNumeric } from '../logic/terms/type.js';
import { serializeValue } from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';
import type { FrameStore, Signature, StoreGroup } from '../sofl/specification.js';

/** Number of samples with typical values, and of samples with the simplest values. */
const SAMPLES_PER_CONDITION = 2;

/** Returns a condition that excludes the values to which a fault would typically reset `variable`. */
function createNonDefaultCondition(variable: Variable): Term {
  const { type } = variable;
  if (isNumeric(type)) return compare('>', reference(variable), numeral(1));
  const isCollection = type.kind === 'set' || type.kind === 'seq' || type.kind === 'map';
  return isCollection ? compare('<>', reference(variable), operation(type.kind, type)) : TRUE;
}

function enumerateStates(variables: readonly Variable[], condition: Term): Value[][] {
  const states: Value[][] = [];
  const enumerate = planEnumeration(backend, [], variables, condition);
  const addState = (values: readonly unknown[]): boolean =>
    states.push(values.slice(0, variables.length) as Value[]) >= SAMPLES_PER_CONDITION;
  tryWithinStepLimit(() => enumerate([], addState), undefined);
  return states;
}

/** Returns the stores of a group with samples that satisfy its invariants, or nothing if no such state is found. */
const sampleStoreGroup = memoizeByIdentity(({ variables, invariant }: StoreGroup): FrameStore[] => {
  const conditions = [and(invariant, ...variables.map(createNonDefaultCondition)), invariant];
  const states = conditions.flatMap((condition) => enumerateStates(variables, condition));
  if (states.length === 0) return [];
  return variables.map(({ name, type }, i) => ({
    name,
    type,
    samples: states.map((state) => serializeValue(state[i]!, type, 'json')),
  }));
});

/** Returns the stores that are outside the `ext` list of `signature` and share no invariant with it. */
export function getFrameStores({ frameStores, getFrameGroups }: Signature): readonly FrameStore[] {
  return frameStores ?? getFrameGroups?.().flatMap(sampleStoreGroup) ?? [];
}
