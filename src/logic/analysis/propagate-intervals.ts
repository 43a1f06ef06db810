// Interval constraint propagation: forward interval evaluation and backward narrowing, as in HC4.
import { isComparison, isOperation } from '../terms/build.js';
import type { Binding, Term } from '../terms/term.js';
import { getFreeVariables } from '../terms/traverse.js';
import { isNumeric, type Type } from '../terms/type.js';
import { getItems } from '../values/items.js';
import { isNum, toDouble } from '../values/number.js';
import { conformsToType } from '../values/type-membership.js';
import type { Value } from '../values/value.js';
import {
  UNBOUNDED_INTERVAL,
  addIntervals,
  areIntervalsDisjoint,
  createPointInterval,
  getAbsInterval,
  getAbsOperandInterval,
  getRemainderInterval,
  intersectIntervals,
  isEmptyInterval,
  joinIntervals,
  multiplyIntervals,
  negateInterval,
  subtractIntervals,
  type Interval,
} from './interval.js';

/** Calls nested deeper than this are not inlined. */
const MAX_CALL_DEPTH = 3;
const PROPAGATION_ROUNDS = 3;
/** The rounding error that is assumed in a computed endpoint. The minimum allows for cancellation. */
const RELATIVE_ENDPOINT_ERROR = 1e-9;
const MIN_ENDPOINT_ERROR = 1e-3;

/** A variable or a component of one, whose range and finite domain the propagation narrows in place. */
export interface IntervalNode {
  readonly type: Type;
  /** The bounds of an `'int'` node are rounded to integers. The `choices` of a `'choice'` node are never replaced. */
  readonly kind: string;
  readonly isNumeric: boolean;
  /** The magnitude that `evaluateInterval` can use in place of an infinite bound. */
  readonly maxMagnitude: number;
  low: number;
  high: number;
  choices: readonly Value[] | undefined;
}

/** Resolves terms to the nodes that they read. */
export interface IntervalScope {
  readonly callDepth: number;
  /** With `mustCoverAll`, returns only nodes for which `term` ranges over every value. */
  resolveNodes(term: Term, mustCoverAll?: boolean): readonly IntervalNode[];
  resolveElementNodes(term: Term, mustCoverAll?: boolean): readonly IntervalNode[];
  inlineTerm(term: Term): readonly [Term, IntervalScope] | undefined;
  addBindings(bindings: readonly Binding[]): IntervalScope;
  evaluateTerm(term: Term): Value | undefined;
}

function limitToMaxMagnitude({ low, high, maxMagnitude }: IntervalNode): Interval {
  return { low: Number.isFinite(low) ? low : -maxMagnitude, high: Number.isFinite(high) ? high : maxMagnitude };
}

/**
 * Returns an interval that contains every value of `term`. With `useMaxMagnitude`, an infinite bound of a node is
 * replaced by its `maxMagnitude`.
 */
export function evaluateInterval(term: Term, scope: IntervalScope, useMaxMagnitude: boolean = false): Interval {
  if (term.kind === 'constant')
    return isNum(term.value) ? createPointInterval(toDouble(term.value)) : UNBOUNDED_INTERVAL;
  const nodes = scope.resolveNodes(term);
  if (nodes.length > 0) {
    // The bounds are copied, because narrowing changes a node in place.
    return nodes.map(useMaxMagnitude ? limitToMaxMagnitude : ({ low, high }) => ({ low, high })).reduce(joinIntervals);
  }
  const inner = scope.callDepth < MAX_CALL_DEPTH && scope.inlineTerm(term);
  if (inner) return evaluateInterval(...inner, useMaxMagnitude);
  if (term.kind === 'operation') {
    const evaluateOperand = (index: number): Interval => evaluateInterval(term.args[index]!, scope, useMaxMagnitude);
    if (term.op === 'if') return joinIntervals(evaluateOperand(1), evaluateOperand(2));
    if (term.op === 'negate') return negateInterval(evaluateOperand(0));
    if (term.op === 'abs') return getAbsInterval(evaluateOperand(0));
    if (term.op === 'mod') return getRemainderInterval(evaluateOperand(1));
    if (term.op === '+') return addIntervals(evaluateOperand(0), evaluateOperand(1));
    if (term.op === '-') return subtractIntervals(evaluateOperand(0), evaluateOperand(1));
    if (term.op === '*') return multiplyIntervals(evaluateOperand(0), evaluateOperand(1));
  }
  return { low: (term.type.kind === 'int' ? term.type.min : undefined) ?? -Infinity, high: Infinity };
}

/**
 * Rounds `target` to integers. Its endpoints were computed in doubles, so an integer that is just outside it is
 * included: `0.3 / 0.1` is below 3.
 */
function roundToIntegers({ low, high }: Interval): Interval {
  const getSlack = (endpoint: number): number =>
    Math.min(0.5, Math.max(MIN_ENDPOINT_ERROR, RELATIVE_ENDPOINT_ERROR * Math.abs(endpoint)));
  return { low: Math.ceil(low - getSlack(low)) + 0, high: Math.floor(high + getSlack(high)) };
}

/** Widens `target` to include a short decimal that an endpoint misses only by rounding. */
function widenToDecimals({ low, high }: Interval): Interval {
  const roundEndpoint = (endpoint: number): number => Number(endpoint.toPrecision(12));
  return { low: Math.min(low, roundEndpoint(low)), high: Math.max(high, roundEndpoint(high)) };
}

/** Intersects the range of a numeric `node` with `target`, unless the intersection is empty. */
function narrowNode(node: IntervalNode, target: Interval): void {
  if (!node.isNumeric) return;
  const rounded = node.kind === 'int' ? roundToIntegers(target) : widenToDecimals(target);
  const narrowed = intersectIntervals(rounded, node);
  if (isEmptyInterval(narrowed)) return;
  node.low = narrowed.low;
  node.high = narrowed.high;
}

/** Narrows the nodes in `term`, given that its value is in `target`. */
function narrowTerm(term: Term, target: Interval, scope: IntervalScope): void {
  for (const node of scope.resolveNodes(term, true)) narrowNode(node, target);
  if (isOperation(term, 'abs')) narrowTerm(term.args[0]!, getAbsOperandInterval(target), scope);
  if (!isOperation(term, '+', '-', '*')) return;
  const [left, right] = term.args as [Term, Term];
  const [a, b] = [evaluateInterval(left, scope), evaluateInterval(right, scope)];
  if (term.op === '+') {
    narrowTerm(left, subtractIntervals(target, b), scope);
    narrowTerm(right, subtractIntervals(target, a), scope);
  } else if (term.op === '-') {
    narrowTerm(left, addIntervals(target, b), scope);
    narrowTerm(right, subtractIntervals(a, target), scope);
  } else if (target.high >= 0) {
    if (b.low > 0) narrowTerm(left, { low: -Infinity, high: target.high / b.low }, scope);
    if (a.low > 0) narrowTerm(right, { low: -Infinity, high: target.high / a.low }, scope);
  }
}

function assumeOrdered(smaller: Term, larger: Term, isStrict: boolean, scope: IntervalScope): void {
  const minDifference = isStrict && smaller.type.kind === 'int' && larger.type.kind === 'int' ? 1 : 0;
  narrowTerm(smaller, { low: -Infinity, high: evaluateInterval(larger, scope).high - minDifference }, scope);
  narrowTerm(larger, { low: evaluateInterval(smaller, scope).low + minDifference, high: Infinity }, scope);
}

function assumeMembership(nodes: readonly IntervalNode[], set: Term, scope: IntervalScope): void {
  if (isOperation(set, 'setRange')) {
    const range = { low: evaluateInterval(set.args[0]!, scope).low, high: evaluateInterval(set.args[1]!, scope).high };
    for (const node of nodes) narrowNode(node, range);
    return;
  }
  const members = getFreeVariables(set).size === 0 ? getItems(scope.evaluateTerm(set)) : [];
  for (const node of nodes) {
    const choices = members.filter((value) => conformsToType(value, node.type));
    if (choices.length > 0 && node.kind !== 'choice') node.choices = choices;
  }
}

function assumeCondition(term: Term, scope: IntervalScope): void {
  const inner = scope.callDepth < MAX_CALL_DEPTH && scope.inlineTerm(term);
  if (inner) return assumeCondition(...inner);
  if (term.kind === 'bound' && term.binder === 'forall')
    return assumeCondition(term.condition, scope.addBindings(term.bindings));
  if (term.kind !== 'operation') return;
  const [left, right] = term.args as [Term, Term];
  if (term.op === 'and') for (const arg of term.args) assumeCondition(arg, scope);
  if (term.op === 'inset') assumeMembership(scope.resolveNodes(left, true), right, scope);
  if (term.op === 'subset') assumeMembership(scope.resolveElementNodes(left, true), right, scope);
  if (isComparison(term) && term.op !== '<>' && isNumeric(left.type) && isNumeric(right.type)) {
    if (!term.op.startsWith('>')) assumeOrdered(left, right, term.op === '<', scope);
    if (!term.op.startsWith('<')) assumeOrdered(right, left, term.op === '>', scope);
  }
}

/** Narrows the ranges and choices of the nodes in `scope` to those that `condition` implies. */
export function propagateIntervals(condition: Term, scope: IntervalScope): void {
  for (let round = 0; round < PROPAGATION_ROUNDS; round++) assumeCondition(condition, scope);
}

/** Returns true if `term` is an integer equation whose sides have disjoint intervals. */
export function isOutOfRange(term: Term, scope: IntervalScope): boolean {
  if (!isOperation(term, '=') || !term.args.every(({ type }) => type.kind === 'int')) return false;
  return areIntervalsDisjoint(evaluateInterval(term.args[0]!, scope), evaluateInterval(term.args[1]!, scope));
}
