import { and, reference } from '../logic/terms/build.js';
import { getInvariantPredicate } from '../logic/values/type-membership.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { compareNumbers, isNum } from '../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  createMapValue,
  createSetValue,
  isSeq,
  type Value,
} from '../logic/values/value.js';
import { inferHints } from '../solving/input-model/infer-hints.js';
import { resolveUnionMember, type InputNode } from '../solving/input-model/input-node.js';

/** A number or collection size of at most this magnitude is too small to exhaust a limit by itself. */
const SMALL_MAGNITUDE = 8;

function clampValue(declaredNode: InputNode, value: Value): Value {
  const node = resolveUnionMember(declaredNode, value);
  const { low, high, sizeNode, children } = node;
  if (isNum(value)) {
    const max = Math.max(0, Math.ceil(low)) + SMALL_MAGNITUDE;
    const min = Math.min(0, Math.floor(high)) - SMALL_MAGNITUDE;
    if (high === Infinity && compareNumbers(value, max) > 0) return max;
    return low === -Infinity && compareNumbers(value, min) < 0 ? min : value;
  }
  if (children.length === 0) return value;
  const maxSize = sizeNode?.high === Infinity ? sizeNode.low + SMALL_MAGNITUDE : Infinity;
  const clampItems = (items: readonly Value[], itemNode: InputNode): Value[] =>
    items.slice(0, maxSize).map((item) => clampValue(itemNode, item));
  if (isSeq(value)) return clampItems(value, children[0]!);
  // Clamping members or keys would merge them, and so reduce a bounded size.
  if (value instanceof SetValue) return createSetValue(value.items.slice(0, maxSize));
  if (value instanceof MapValue)
    return createMapValue(clampItems(value.values, children[1]!).map((item, i) => [value.keys[i]!, item]));
  if (!(value instanceof RecordValue)) return value;
  return new RecordValue(
    value.names,
    value.fields.map((field, i) => clampValue(children[i]!, field)),
  );
}

/**
 * Returns `values` with every number and collection size that `condition` does not bound reduced to a small one. If a
 * limit is still exceeded on the result, the cause is an input that `condition` explicitly allows.
 */
export function clampUnboundedInputs(
  variables: readonly Variable[],
  condition: Term,
  values: readonly Value[],
): Value[] {
  const fullCondition = and(...variables.map((variable) => getInvariantPredicate(reference(variable))), condition);
  const { roots } = inferHints(variables, fullCondition, [], undefined);
  return values.map((value, i) => clampValue(roots[i]!, value));
}
