// Places strings and numbers of the implementation into cases: a fuzzing dictionary, and input-to-state substitution for
// string comparisons.
import type { StringComparison } from '../../flow/graph.js';
import { fromDouble } from '../../logic/values/number.js';
import { areValuesEqual, type Value } from '../../logic/values/value.js';
import { canHoldText, type InputNode } from '../../solving/input-model/input-node.js';
import { getValueSlots, mapValueSlots, type ValueSlot } from '../../solving/input-model/value-slots.js';
import type { CompiledSpace } from '../model/compiled-space.js';
import type { SearchTask } from './branch-distance-search.js';

const REPAIR_ROUNDS = 6;
/** Maximum number of cases that are run for one comparison of one run. */
const MAX_SUBSTITUTIONS = 2;

/** For each kind of comparison, returns a text like `subject` for which the comparison with `pattern` holds. */
const SATISFYING_EDITS: Readonly<Record<StringComparison['kind'], (subject: string, pattern: string) => string>> = {
  equal: (_, pattern) => pattern,
  prefix: (subject, pattern) => pattern + subject,
  suffix: (subject, pattern) => subject + pattern,
  // Repeating `subject` preserves the prefix, suffix and substrings that earlier comparisons have matched.
  substring: (subject, pattern) => subject + pattern + subject,
};

function getText({ node, value }: ValueSlot): string | undefined {
  return node.isString ? (value as string[]).join('') : node.kind === 'char' ? (value as string) : undefined;
}

/** Returns the value of `node` that `literal` denotes, or undefined if `node` cannot hold it. */
function convertLiteral(node: InputNode, literal: string | number): Value | undefined {
  if (typeof literal === 'string')
    return canHoldText(node, literal) ? (node.isString ? Array.from(literal) : literal) : undefined;
  const isInRange = node.isNumeric && literal >= node.low && literal <= node.high;
  return isInRange && (node.kind === 'real' || Number.isInteger(literal)) ? fromDouble(literal) : undefined;
}

/**
 * Returns valid inputs in which `slot` has the value `replacement`, if possible. If replacing only that slot is invalid,
 * as for a key that must be in a map, all equal values are replaced, and then the result is repaired.
 */
function substituteValue(
  compiledSpace: CompiledSpace,
  values: readonly Value[],
  slot: ValueSlot,
  replacement: Value,
): readonly Value[] | undefined {
  const single = slot.replaceValue(replacement);
  const joint = mapValueSlots(compiledSpace.inputModel.roots, values, (node, value) =>
    (node === slot.node || slot.node.comparedNodes.includes(node)) && areValuesEqual(value, slot.value)
      ? replacement
      : undefined,
  );
  const candidates = compiledSpace.random.toShuffled([single, joint]);
  return (
    candidates.find((candidate) => compiledSpace.findPartitionIndex(candidate) >= 0) ??
    compiledSpace.goalSolver.repairInputs([], single, REPAIR_ROUNDS)
  );
}

/**
 * Returns `values` with `literal` in a random slot that can hold it, or undefined if there is none. With `isSpliced`, a
 * string is inserted into the text of the slot.
 */
export function insertLiteral(
  compiledSpace: CompiledSpace,
  values: readonly Value[],
  literal: string | number,
  isSpliced: boolean,
): readonly Value[] | undefined {
  const { random, inputModel } = compiledSpace;
  const slots = getValueSlots(inputModel.roots, values);
  const slot = random.pickElement(slots.filter(({ node }) => convertLiteral(node, literal) !== undefined));
  if (!slot) return undefined;
  const spliced =
    isSpliced && typeof literal === 'string' && slot.node.isString
      ? convertLiteral(slot.node, random.pickElement(Object.values(SATISFYING_EDITS))(getText(slot)!, literal))
      : undefined;
  return substituteValue(compiledSpace, values, slot, spliced ?? convertLiteral(slot.node, literal)!);
}

/**
 * Finds an operand of the failed `comparison` in the strings of `values`, ignoring case, and edits it so that the
 * comparison holds. Slots that consist of the operand alone are tried first.
 */
export function* satisfyStringComparison(
  compiledSpace: CompiledSpace,
  values: readonly Value[],
  { kind, subject, pattern }: StringComparison,
): SearchTask {
  const edits = [[subject, SATISFYING_EDITS[kind](subject, pattern)]];
  if (kind === 'equal') edits.push([pattern, subject]);
  // In `'aeiou'.includes(character)`, it is the pattern that comes from the input.
  else edits.push([pattern, Array.from(subject).slice(0, Array.from(pattern).length).join('')]);
  const slots = compiledSpace.random.toShuffled(getValueSlots(compiledSpace.inputModel.roots, values));
  const substitutions = edits.flatMap(([operand, replacement]) => {
    const operandPattern = new RegExp(operand === '' ? '$' : RegExp.escape(operand!), 'iu');
    return slots.flatMap((slot) => {
      const text = getText(slot);
      if (text === undefined || !operandPattern.test(text)) return [];
      const edited = text.replace(operandPattern, () => replacement!);
      // If the edited text is too long for the slot, the pattern alone may fit.
      const value = convertLiteral(slot.node, edited) ?? convertLiteral(slot.node, pattern);
      return value === undefined ? [] : [{ slot, value, isWhole: text.length === operand!.length }];
    });
  });
  substitutions.sort((a, b) => Number(b.isWhole) - Number(a.isWhole));
  for (const { slot, value } of substitutions.slice(0, MAX_SUBSTITUTIONS)) {
    const candidate = substituteValue(compiledSpace, values, slot, value);
    if (candidate) yield candidate;
  }
}
