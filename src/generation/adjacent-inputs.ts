import { getItems } from '../logic/values/items.js';
import { add, createRatio, isNum } from '../logic/values/number.js';
import { areValuesEqual, createMapValue, createSetValue, MapValue, type Value } from '../logic/values/value.js';
import { REAL_SCALE } from '../solving/input-model/round-number.js';
import type { ValueGenerator } from '../solving/input-model/value-generator.js';
import { getValueSlots, type ValueSlot } from '../solving/input-model/value-slots.js';
import { getEvaluationStepCount } from '../logic/evaluate.js';
import { conformsToType } from '../logic/values/type-membership.js';
import type { CompiledSpace } from './model/compiled-space.js';

const MAX_CANDIDATES = 3000;
const MAX_EVALUATION_STEPS = 500_000;

/** Returns values that differ from that of `slot` by one unit, one choice, one character or one element. */
function getAdjacentValues({ node, value }: ValueSlot, generator: ValueGenerator): readonly Value[] {
  if (isNum(value)) return [1, -1].map((sign) => add(value, createRatio(sign, node.kind === 'real' ? REAL_SCALE : 1)));
  if (!node.sizeNode) return node.kind === 'record' ? [] : (node.choices ?? [generator.drawValue(node)]);
  const newItem = generator.drawValue(node.children[0]!);
  if (value instanceof MapValue) {
    const entries = value.keys.map((key, i): [Value, Value] => [key, value.values[i]!]);
    const newEntry: [Value, Value] = [newItem, generator.drawValue(node.children[1]!)];
    return [createMapValue(entries.slice(0, -1)), createMapValue([...entries, newEntry])];
  }
  const items = getItems(value);
  const lists = [items.slice(0, -1), [...items, ...items.slice(-1)], [...items, newItem]];
  return node.kind === 'set' ? lists.map((list) => createSetValue(list)) : lists;
}

/**
 * Returns inputs of `outsideSpace` that are one minimal edit away from one of `validInputs`, or undefined if none is
 * found. Earlier inputs are tried first.
 */
export function findAdjacentInputs(
  outsideSpace: CompiledSpace,
  validInputs: Iterable<readonly Value[]>,
): readonly Value[] | undefined {
  const { inputModel, mutator } = outsideSpace;
  const stepLimit = getEvaluationStepCount() + MAX_EVALUATION_STEPS;
  let candidateCount = 0;
  for (const values of validInputs) {
    for (const slot of getValueSlots(inputModel.roots, values)) {
      for (const adjacent of getAdjacentValues(slot, mutator)) {
        if (++candidateCount > MAX_CANDIDATES || getEvaluationStepCount() > stepLimit) return undefined;
        if (areValuesEqual(adjacent, slot.value) || !conformsToType(adjacent, slot.node.type)) continue;
        const candidate = slot.replaceValue(adjacent);
        if (outsideSpace.findPartitionIndex(candidate) >= 0) return candidate;
      }
    }
  }
  return undefined;
}
