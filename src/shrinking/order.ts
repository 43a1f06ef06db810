import { getItems } from '../logic/values/items.js';
import { isInteger, isNum, toDouble } from '../logic/values/number.js';
import { MapValue, RecordValue, type Value } from '../logic/values/value.js';
import { resolveUnionMember, type InputNode } from '../solving/input-model/input-node.js';

/** Decimal digits counted for a non-integer whose printed form has no decimal point. */
const UNKNOWN_DECIMAL_COUNT = 20;
/** Added to the magnitude of a negative number, which orders it between its negation and the next integer. */
const NEGATIVE_PENALTY = 0.5;
/** The simplest characters, in order. All others follow by code point. */
const CHARACTER_ORDER = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/**
 * The shrink order, compared lexicographically: element count, decimal digit count, then total magnitude. Magnitude is
 * the distance of a number from 0, the rank of a character, or the index of an enumeration value (false before true). A
 * positive number is simpler than its negation.
 */
export type Complexity = [elements: number, decimals: number, magnitude: number];

function getCharacterRank(character: string): number {
  const index = CHARACTER_ORDER.indexOf(character);
  return index >= 0 ? index : CHARACTER_ORDER.length + character.codePointAt(0)!;
}

function addComplexity(declaredNode: InputNode, value: Value, total: Complexity): void {
  const node = resolveUnionMember(declaredNode, value);
  if (isNum(value)) {
    if (!isInteger(value)) total[1] += String(toDouble(value)).split('.')[1]?.length ?? UNKNOWN_DECIMAL_COUNT;
    total[2] += Math.abs(toDouble(value)) + (toDouble(value) < 0 ? NEGATIVE_PENALTY : 0);
  } else if (value instanceof RecordValue) {
    value.fields.forEach((field, i) => addComplexity(node.children[i] ?? node, field, total));
  } else if (node.sizeNode) {
    total[0] += getItems(value).length;
    for (const item of getItems(value)) addComplexity(node.children[0]!, item, total);
    if (value instanceof MapValue) for (const item of value.values) addComplexity(node.children[1]!, item, total);
  } else {
    total[2] += node.kind === 'char' ? getCharacterRank(value as string) : (node.choices?.indexOf(value) ?? 0);
  }
}

export function getComplexity(roots: readonly InputNode[], values: readonly Value[]): Complexity {
  const total: Complexity = [0, 0, 0];
  roots.forEach((node, i) => addComplexity(node, values[i]!, total));
  return total;
}

export function isSimpler(a: Complexity, b: Complexity): boolean {
  return (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) < 0;
}
