// The built-in operators on partial values. An operator without a rule here waits for ground operands.
import { chargeSteps } from '../../logic/limits.js';
import type { Builtin, Comparison } from '../../logic/terms/term.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { isNum, toDouble } from '../../logic/values/number.js';
import { areValuesEqual } from '../../logic/values/value.js';
import { EPSILON } from './constraint-store.js';
import {
  Blocked,
  Hole,
  LinearSum,
  PartialCollection,
  PartialRecord,
  combineLinearly,
  getLowerBound,
  isGround,
  isNumericValue,
  isRecord,
  isStuck,
  mapOutcomes,
  resolveValue,
  toCollection,
  toGroundValue,
  type Outcome,
  type PartialValue,
} from './partial-value.js';

/** The margin by which a strict inequality must hold. */
const STRICT_MARGIN = 100 * EPSILON;

/** Returns a sum that is at most 0 exactly if `left op right` holds. */
export function toInequality(op: '<' | '<=' | '>' | '>=', left: PartialValue, right: PartialValue): LinearSum {
  const sign = op.startsWith('<') ? 1 : -1;
  const sum = combineLinearly([left, right], [sign, -sign]);
  return op.length === 2 ? sum : new LinearSum(sum.holes, sum.coefficients, sum.constant + STRICT_MARGIN);
}

function compareNumbers(op: Comparison, left: PartialValue, right: PartialValue): Outcome<boolean> {
  const isEquation = op === '=' || op === '<>';
  const sum = toInequality(isEquation ? '<=' : op, left, right);
  const [low, high] = [getLowerBound(sum, 1), -getLowerBound(sum, -1)];
  if (low > EPSILON) return op === '<>';
  if (isEquation ? high < -EPSILON : high <= EPSILON) return op !== '=';
  return sum.holes[0] ? new Blocked(sum.holes[0]) : op === '=';
}

/** Returns `decisive` if `test` has that result for an index below `count`, and otherwise the first stuck result. */
export function foldTruth(count: number, decisive: boolean, test: (index: number) => Outcome): Outcome<boolean> {
  let result: Outcome<boolean> = !decisive;
  for (let index = 0; index < count; index++) {
    const outcome = test(index);
    if (outcome === decisive) return decisive;
    if (outcome instanceof Hole && !(result instanceof Blocked)) result = new Blocked(outcome);
    else if (isStuck(outcome) && !(result instanceof Blocked)) result = outcome;
  }
  return result;
}

export function testEquality(left: PartialValue, right: PartialValue): Outcome<boolean> {
  const [a, b] = [resolveValue(left), resolveValue(right)];
  if (a === b) return true;
  if (isGround(a) && isGround(b)) return areValuesEqual(a, b);
  if (isNumericValue(a) && isNumericValue(b)) return compareNumbers('=', a, b);
  for (const [hole, other] of [
    [a, b],
    [b, a],
  ])
    if (hole instanceof Hole)
      return other === null && hole.node.kind !== 'union' && hole.node.kind !== 'choice' ? false : new Blocked(hole);
  if (isRecord(a) && isRecord(b)) {
    if (a instanceof PartialRecord && b instanceof PartialRecord && a.owner && a.owner === b.owner) return false;
    return a.names === b.names && foldTruth(a.fields.length, false, (i) => testEquality(a.fields[i]!, b.fields[i]!));
  }
  const [first, second] = [toCollection(a), toCollection(b)];
  if (isStuck(first) || isStuck(second) || first.kind !== second.kind) return false;
  if (first.kind === 'seq')
    return (
      first.items.length === second.items.length &&
      foldTruth(first.items.length, false, (i) => testEquality(first.items[i]!, second.items[i]!))
    );
  if (first.items.length === 0 || second.items.length === 0) return first.items.length === second.items.length;
  return applyToGroundValues('=', [a, b]) as Outcome<boolean>;
}

/** Returns the index of `item` in `items`, or -1. */
function findItemIndex(items: readonly PartialValue[], item: PartialValue): Outcome<number> {
  chargeSteps(items.length >> 3);
  const identicalIndex = items.findIndex((other) => resolveValue(other) === item);
  if (identicalIndex >= 0) return identicalIndex;
  chargeSteps(items.length);
  for (const [index, other] of items.entries()) {
    const isEqual = testEquality(item, other);
    if (isEqual !== false) return isEqual === true ? index : isEqual;
  }
  return -1;
}

function applyToGroundValues(op: Builtin, args: readonly PartialValue[]): Outcome {
  const values = mapOutcomes(args, toGroundValue);
  return isStuck(values) ? values : BUILTINS[op](...values);
}

function concatenateCollections(kind: 'seq' | 'set', parts: readonly PartialValue[]): Outcome {
  const collections = mapOutcomes(parts, toCollection);
  if (isStuck(collections)) return collections;
  const items = ([] as PartialValue[]).concat(...collections.map((collection) => collection.items));
  chargeSteps(items.length >> 3);
  return new PartialCollection(kind, items);
}

function applyCollectionOperator(op: Builtin, args: readonly PartialValue[]): Outcome {
  const collection = toCollection(args[0]);
  if (isStuck(collection)) return collection;
  const { items, values, isDistinct } = collection;
  const [, second, third] = args as [PartialValue, PartialValue, PartialValue];
  if (op === 'len' || (op === 'card' && isDistinct)) return items.length;
  if (op === 'index' && typeof second === 'number') return items[second - 1];
  if (
    op === 'slice' &&
    typeof second === 'number' &&
    typeof third === 'number' &&
    second >= 1 &&
    second <= third &&
    third <= items.length
  )
    return new PartialCollection('seq', items.slice(second - 1, third));
  switch (op) {
    case 'hd':
      return items[0];
    case 'tl':
      return items.length > 0 ? new PartialCollection('seq', items.slice(1)) : undefined;
    case 'inds':
      return BUILTINS.setRange(1, items.length);
    case 'elems':
    case 'dom':
      return new PartialCollection('set', items, op === 'dom');
    case 'rng':
      return new PartialCollection('set', values);
    case 'dconc':
    case 'dunion':
      return concatenateCollections(op === 'dconc' ? 'seq' : 'set', items);
    case 'reverse':
      return new PartialCollection('seq', items.toReversed());
    case 'sum':
      if (collection.kind === 'set' && !isDistinct) return applyToGroundValues(op, args);
      return combineLinearly(
        items,
        items.map(() => 1),
      );
    case 'lookup': {
      const index = findItemIndex(items, second);
      return isStuck(index) ? index : values[index];
    }
    default:
      return op === 'index' && second instanceof Hole ? new Blocked(second) : applyToGroundValues(op, args);
  }
}

/** Applies `op` to `args`, which must be resolved. */
export function applyOperator(op: Builtin, args: readonly PartialValue[]): Outcome {
  if (args.every(isGround)) return BUILTINS[op](...args);
  const [a, b] = args as [PartialValue, PartialValue];
  const isArithmetic = args.every(isNumericValue);
  switch (op) {
    case '=':
    case '<>': {
      const isEqual = testEquality(a, b);
      return isStuck(isEqual) ? isEqual : isEqual === (op === '=');
    }
    case '<':
    case '<=':
    case '>':
    case '>=':
      if (isArithmetic) return compareNumbers(op, a, b);
      break;
    case '+':
    case '-':
    case 'negate':
      if (isArithmetic) return combineLinearly(args, op === 'negate' ? [-1] : [1, op === '+' ? 1 : -1]);
      break;
    case '*':
      if (isArithmetic && isNum(a)) return combineLinearly([b], [toDouble(a)]);
      if (isArithmetic && isNum(b)) return combineLinearly([a], [toDouble(b)]);
      break;
    case 'seq':
    case 'set':
      return new PartialCollection(op, args, args.length === 1);
    case 'conc':
    case 'union':
      return concatenateCollections(op === 'conc' ? 'seq' : 'set', args);
    case 'inset': {
      const set = toCollection(b);
      const index = isStuck(set) ? set : findItemIndex(set.items, a);
      return isStuck(index) ? index : index >= 0;
    }
    case 'len':
    case 'card':
      return a instanceof Hole && a.size ? a.size : applyCollectionOperator(op, args);
    // prettier-ignore
    case 'index':
    case 'slice':
    case 'hd':
    case 'tl':
    case 'inds':
    case 'elems':
    case 'dom':
    case 'rng':
    case 'dconc':
    case 'dunion':
    case 'lookup':
    case 'reverse':
    case 'sum':
      return applyCollectionOperator(op, args);
    default:
      break;
  }
  return applyToGroundValues(op, args);
}
