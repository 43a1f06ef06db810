import { getItems } from '../../logic/values/items.js';
import { createMapValue, createSetValue, MapValue, RecordValue, type Value } from '../../logic/values/value.js';
import { resolveUnionMember, type InputNode } from './input-node.js';

/** One component of a case, at any depth. */
export interface ValueSlot {
  readonly node: InputNode;
  readonly value: Value;
  /** Returns the case with this component replaced. */
  readonly replaceValue: (replacement: Value) => Value[];
}

export function getComponents(node: InputNode, value: Value): (readonly [InputNode, Value])[] {
  if (node.isString) return [];
  if (value instanceof RecordValue) return value.fields.map((field, i) => [node.children[i] ?? node, field]);
  const items = getItems(value).map((item) => [node.children[0] ?? node, item] as const);
  return value instanceof MapValue
    ? [...items, ...value.values.map((item) => [node.children[1]!, item] as const)]
    : items;
}

/** Returns a value of the same kind as `original`, from `components` in the order of `getComponents`. */
function assembleValue(node: InputNode, original: Value, components: Value[]): Value {
  if (original instanceof RecordValue) return new RecordValue(original.names, components);
  if (original instanceof MapValue)
    return createMapValue(original.keys.map((_, i) => [components[i]!, components[original.keys.length + i]!]));
  return node.kind === 'set' ? createSetValue(components) : components;
}

/** Returns the slots of `values` in breadth-first order. The characters of a string are not slots. */
export function getValueSlots(roots: readonly InputNode[], values: readonly Value[]): ValueSlot[] {
  const slots = roots.map((root, i): ValueSlot => ({
    node: resolveUnionMember(root, values[i]!),
    value: values[i]!,
    replaceValue: (replacement) => values.with(i, replacement),
  }));
  for (const { node, value, replaceValue } of slots) {
    const components = getComponents(node, value);
    const items = components.map(([, item]) => item);
    components.forEach(([child, item], i) =>
      slots.push({
        node: resolveUnionMember(child, item),
        value: item,
        replaceValue: (replacement) => replaceValue(assembleValue(node, value, items.with(i, replacement))),
      }),
    );
  }
  return slots;
}

/** Returns `values` with each slot replaced by the result of `replace`. For `undefined`, its components are visited. */
export function mapValueSlots(
  roots: readonly InputNode[],
  values: readonly Value[],
  replace: (node: InputNode, value: Value) => Value | undefined,
): Value[] {
  const visitValue = (declaredNode: InputNode, value: Value): Value => {
    const node = resolveUnionMember(declaredNode, value);
    const replacement = replace(node, value);
    if (replacement !== undefined) return replacement;
    const components = getComponents(node, value);
    const items = components.map(([child, item]) => visitValue(child, item));
    return items.some((item, i) => item !== components[i]![1]) ? assembleValue(node, value, items) : value;
  };
  return roots.map((root, i) => visitValue(root, values[i]!));
}
