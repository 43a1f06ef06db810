// Backward propagation through the built-ins of the standard library.
import { isInExactInterval, type ExactInterval } from '../../logic/analysis/interval.js';
import { findTestedPattern } from '../../logic/patterns/pattern.js';
import { isOperation, numeral, operation } from '../../logic/terms/build.js';
import type { Operation, Term } from '../../logic/terms/term.js';
import { getElementType } from '../../logic/terms/type.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { getItems } from '../../logic/values/items.js';
import { add, compareNumbers, isNum, subtract, type Num } from '../../logic/values/number.js';
import { areValuesEqual, createSetValue, SetValue, sortValues, type Value } from '../../logic/values/value.js';
import { drawPatternText } from '../input-model/pattern-sampler.js';
import type { ProvenanceScope } from '../input-model/provenance-scope.js';
import { tryInRandomOrder, type RepairContext } from './repair-context.js';

/** Probability that a sum changes through the number of its addends, and not through one of them. */
const RESIZE_PROBABILITY = 0.15;

function swapAdjacent(items: readonly Value[], index: number): Value[] {
  return items.toSpliced(index, 2, ...items.slice(index, index + 2).reverse());
}

/**
 * Makes one move toward giving the defined `term` the value `target`. Returns true if a variable changed, and
 * undefined if there is no move for the operator.
 */
export function propagateLibraryValue(
  context: RepairContext,
  term: Operation,
  target: Value,
  scope: ProvenanceScope,
): boolean | undefined {
  const { random } = context;
  const [left, right] = term.args as [Term, Term];
  const getOperandItems = (operand: Term): readonly Value[] => getItems(scope.evaluateTerm(operand));
  const assign = (operand: Term, value: Value | undefined): boolean =>
    value !== undefined && context.propagateValue(operand, value, scope);
  const perturb = (operand: Term) => (): boolean => context.perturbValue(operand, scope);
  switch (term.op) {
    case 'matches':
      return (
        assign(left, drawPatternText(findTestedPattern(term)!.pattern, target === true, random)) || perturb(left)()
      );
    case 'sorted': {
      const items = getOperandItems(left);
      if (target === true) return assign(left, sortValues(items));
      return assign(left, swapAdjacent(items, random.nextInt(0, Math.max(0, items.length - 2)))) || perturb(left)();
    }
    case 'permutation': {
      const shuffleInto = (to: Term, from: Term) => (): boolean => assign(to, random.toShuffled(getOperandItems(from)));
      return target === true
        ? tryInRandomOrder(random, shuffleInto(left, right), shuffleInto(right, left))
        : tryInRandomOrder(random, perturb(left), perturb(right));
    }
    case 'reverse': {
      const items = getItems(target);
      // If the target is the operand itself, the goal is a palindrome, which reversing never reaches.
      const mirrored = items.map((_, i) => items[Math.min(i, items.length - 1 - i)]!);
      return assign(left, areValuesEqual(target, getOperandItems(left)) ? mirrored : items.toReversed());
    }
    case 'chr':
      return assign(left, BUILTINS.ord(target));
    case 'lower':
    case 'upper':
      return assign(left, random.pickElement([target, BUILTINS[term.op === 'lower' ? 'upper' : 'lower'](target)]));
    case 'min':
    case 'max':
      return isNum(target)
        ? undefined
        : replaceItem(context, left, random.nextInt(0, getOperandItems(left).length), target, scope);
    default:
      return undefined;
  }
}

/** Sets the item of `collection` at the zero-based `index`, which appends `item` if `index` is its size. */
function replaceItem(
  context: RepairContext,
  collection: Term,
  index: number,
  item: Value,
  scope: ProvenanceScope,
): boolean {
  const current = scope.evaluateTerm(collection);
  const items = getItems(current).toSpliced(index, 1, item);
  return context.propagateValue(collection, current instanceof SetValue ? createSetValue(items) : items, scope);
}

/** Moves the item of `collection` at the zero-based `index` into `range`. */
function propagateItemRange(
  context: RepairContext,
  collection: Term,
  index: number,
  range: ExactInterval,
  scope: ProvenanceScope,
): boolean {
  const type = getElementType(collection.type);
  const current = scope.evaluateTerm(collection);
  if (!(current instanceof SetValue))
    return context.propagateRange(operation('index', type, collection, numeral(index + 1)), range, scope);
  const ends = [range.low, range.high].filter((end) => end !== undefined);
  return ends.length > 0 && replaceItem(context, collection, index, context.random.pickElement(ends), scope);
}

/** Like `propagateLibraryValue`, for a number that must be in `range`. */
export function propagateLibraryRange(
  context: RepairContext,
  term: Operation,
  range: ExactInterval,
  scope: ProvenanceScope,
): boolean | undefined {
  if (!isOperation(term, 'sum', 'min', 'max', 'count', 'ord', 'textOrder')) return undefined;
  const { random } = context;
  const [left, right] = term.args as [Term, Term];
  const [current, items] = [scope.evaluateTerm(term), getItems(scope.evaluateTerm(left))];
  const resize = (change: number): boolean => context.propagateSize(left, items.length + change, scope);
  if (!isNum(current)) return items.length === 0 && term.op !== 'ord' ? resize(1) : context.perturbValue(left, scope);
  const isTooLow = range.low !== undefined && compareNumbers(current, range.low) < 0;
  const nearest = (isTooLow ? range.low : range.high) ?? current;
  const index = random.nextInt(0, Math.max(0, items.length - 1));
  switch (term.op) {
    case 'sum': {
      const change = subtract(nearest, current);
      if (items.length === 0 || random.nextBoolean(RESIZE_PROBABILITY))
        return resize(isTooLow || items.length === 0 ? 1 : -1);
      const exact = add(items[index] as Num, change);
      const moveItem = (itemRange: ExactInterval): boolean =>
        propagateItemRange(context, left, index, itemRange, scope);
      // If one item cannot absorb the change, it moves part of the way.
      return (
        moveItem({ low: exact, high: exact }) ||
        moveItem(
          isTooLow
            ? { low: add(items[index] as Num, 1), high: exact }
            : { low: exact, high: subtract(items[index] as Num, 1) },
        ) ||
        resize(isTooLow ? 1 : -1)
      );
    }
    case 'min':
    case 'max': {
      // One item can push the extremum outward. To pull it inward, the extreme item must move.
      const isOutward = isTooLow === (term.op === 'max');
      return propagateItemRange(
        context,
        left,
        isOutward ? index : items.findIndex((item) => areValuesEqual(item, current)),
        range,
        scope,
      );
    }
    case 'count': {
      const value = scope.evaluateTerm(right)!;
      const indexes = [...items.keys()].filter((i) => areValuesEqual(items[i]!, value) !== isTooLow);
      if (isTooLow) return replaceItem(context, left, random.pickElement([...indexes, items.length]), value, scope);
      return indexes.length > 0 && context.propagateValue(left, items.toSpliced(random.pickElement(indexes), 1), scope);
    }
    case 'ord': {
      const code = add(nearest, (isTooLow ? 1 : -1) * random.nextInt(0, 1) * random.nextLogUniform(25));
      const character = BUILTINS.chr(isInExactInterval(code, range) ? code : nearest);
      return character !== undefined && context.propagateValue(left, character, scope);
    }
    default: {
      // A text precedes its extensions.
      const [smaller, larger] = isTooLow ? [right, left] : [left, right];
      const copy = (to: Term, from: Term, edit: (text: readonly Value[]) => Value) => (): boolean =>
        context.propagateValue(to, edit(getItems(scope.evaluateTerm(from))), scope);
      const isEqualityAllowed = isInExactInterval(0, range);
      return tryInRandomOrder(
        random,
        copy(larger, smaller, (text) => (isEqualityAllowed ? text : [...text, 'a'])),
        copy(smaller, larger, (text) => (isEqualityAllowed ? text : text.slice(0, -1))),
      );
    }
  }
}
