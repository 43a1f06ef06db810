import {
  add,
  compareNumbers,
  divide,
  floor,
  isInteger,
  isNum,
  multiply,
  subtract,
  type Num,
} from '../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  createMapValue,
  createSetValue,
  isSeq,
  type Value,
} from '../logic/values/value.js';
import { resolveUnionMember, type InputNode } from '../solving/input-model/input-node.js';

/** A non-integer is rounded down and up to multiples of 1 / `scale`, for each of these scales. */
const ROUNDING_SCALES = [1, 10, 100];
/** The first letters, and one character of each other class on which a failure commonly depends. */
export const SIMPLEST_CHARACTERS: readonly string[] = ['a', 'b', 'c', 'A', '0', ' ', 'é'];

/**
 * Yields the steps by which to move `value` toward the point of `node`'s range nearest to 0: the full distance, then
 * successive halves.
 */
export function* getShrinkSteps(node: InputNode, value: Num): Generator<Num> {
  const origin = Math.max(Math.ceil(node.low), Math.min(Math.floor(node.high), 0));
  const offset = subtract(value, origin);
  const sign = compareNumbers(offset, 0);
  if (sign !== 0) yield offset;
  for (let size = floor(divide(multiply(offset, sign), 2)!); size !== 0; size = floor(divide(size, 2)!))
    yield multiply(size, sign);
}

function* shrinkNumber(node: InputNode, value: Num): Generator<Num> {
  for (const scale of isInteger(value) ? [] : ROUNDING_SCALES) {
    const roundedDown = floor(multiply(value, scale));
    for (const units of [roundedDown, add(roundedDown, 1)]) yield divide(units, scale)!;
  }
  for (const step of getShrinkSteps(node, value)) yield subtract(value, step);
  if (compareNumbers(value, 0) < 0 && node.high > 0) yield subtract(0, value);
}

function* shrinkList<Item>(items: readonly Item[], shrinkItem: (item: Item) => Iterable<Item>): Generator<Item[]> {
  for (let chunkLength = items.length; chunkLength > 0; chunkLength >>= 1) {
    for (let index = 0; index + chunkLength <= items.length; index += chunkLength)
      yield items.toSpliced(index, chunkLength);
  }
  for (const [i, item] of items.entries()) for (const other of shrinkItem(item)) yield items.with(i, other);
}

/** Yields values of the same type that differ from `value` in one component, largest reduction first. */
export function* shrinkValue(declaredNode: InputNode, value: Value): Generator<Value> {
  const node = resolveUnionMember(declaredNode, value);
  const [first, second] = node.children as [InputNode, InputNode];
  if (node.choices) yield* node.choices.slice(0, Math.max(0, node.choices.indexOf(value)));
  else if (isNum(value)) yield* shrinkNumber(node, value);
  else if (typeof value === 'string') yield* SIMPLEST_CHARACTERS;
  else if (isSeq(value)) yield* shrinkList(value, (item) => shrinkValue(first, item));
  else if (value instanceof SetValue) {
    for (const items of shrinkList(value.items, (item) => shrinkValue(first, item))) yield createSetValue(items);
  } else if (value instanceof MapValue) {
    const entries = value.keys.map((key, i): [Value, Value] => [key, value.values[i]!]);
    const shrinkEntry = function* ([key, item]: [Value, Value]): Generator<[Value, Value]> {
      for (const other of shrinkValue(second, item)) yield [key, other];
      for (const other of shrinkValue(first, key)) yield [other, item];
    };
    for (const shrunkEntries of shrinkList(entries, shrinkEntry)) yield createMapValue(shrunkEntries);
  } else if (value instanceof RecordValue) {
    for (const [i, field] of value.fields.entries()) {
      for (const other of shrinkValue(node.children[i] ?? node, field))
        yield new RecordValue(value.names, value.fields.with(i, other));
    }
  }
}
