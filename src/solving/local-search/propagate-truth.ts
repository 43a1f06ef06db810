import { NEGATED_COMPARISONS, isComparison, isOperation } from '../../logic/terms/build.js';
import type { Bound, Comparison, Operation, Term } from '../../logic/terms/term.js';
import { getChildren } from '../../logic/terms/traverse.js';
import { getItems } from '../../logic/values/items.js';
import { add, createRatio, isNum, subtract, type Num } from '../../logic/values/number.js';
import {
  MapValue,
  SetValue,
  areValuesEqual,
  binarySearch,
  createSetValue,
  type Value,
} from '../../logic/values/value.js';
import { insertEntry, removeEntry } from '../input-model/edit-entries.js';
import type { ProvenanceScope } from '../input-model/provenance-scope.js';
import { findInstance, findNearestInstance, growDomain, removeInstance } from './binder-instances.js';
import { tryInRandomOrder, type RepairContext } from './repair-context.js';

/** Minimum difference used to satisfy a strict inequality between reals. */
const REAL_STEP: Num = createRatio(1, 1000);
/** Probabilities of the choices between moves. */
const PROBABILITIES = {
  /** The operands of `and` or `or` are tried in source order. */
  sourceOrder: 0.6,
  /** The taken branch of an `if` is tried before its condition. */
  takenBranchFirst: 0.85,
  /** A counterexample is removed from a quantifier's domain and not repaired. */
  removeCounterexample: 0.1,
  /** A quantifier's domain grows although it has an instance to repair. */
  growDomain: 0.1,
} as const;
/** Maximum call depth at which the cause of an undefined value is searched. */
const MAX_CALL_DEPTH = 4;

/** Makes one move toward giving the predicate `term` the value `truth`. Returns true if a variable changed. */
export function propagateTruth(context: RepairContext, term: Term, truth: boolean, scope: ProvenanceScope): boolean {
  const inner = scope.inlineTerm(term);
  if (inner) return context.propagateTruth(inner[0], truth, inner[1]);
  if (term.kind === 'bound' && term.yields.length === 0) return propagateQuantifierTruth(context, term, truth, scope);
  if (term.kind === 'is') return context.perturbValue(term.of, scope);
  if (term.kind !== 'operation') return context.propagateValue(term, truth, scope);
  const [left, right] = term.args as [Term, Term];
  const createMove = (operand: Term, targetTruth: boolean) => (): boolean =>
    scope.evaluateTerm(operand) !== targetTruth && context.propagateTruth(operand, targetTruth, scope);
  switch (term.op) {
    case 'not':
      return context.propagateTruth(left, !truth, scope);
    case 'and':
    case 'or': {
      const moves = term.args.map((arg) => createMove(arg, truth));
      // If all operands must have the value `truth`, prefer source order: earlier operands often guard the definedness
      // of later ones.
      const inOrder = (term.op === 'and') === truth && context.random.nextBoolean(PROBABILITIES.sourceOrder);
      return inOrder ? moves.some((move) => move()) : tryInRandomOrder(context.random, ...moves);
    }
    case '=>':
      return tryInRandomOrder(context.random, createMove(left, !truth), createMove(right, truth));
    case '<=>':
      return tryInRandomOrder(
        context.random,
        createMove(left, scope.evaluateTerm(right) === truth),
        createMove(right, scope.evaluateTerm(left) === truth),
      );
    case 'if':
      return propagateThroughIf(context, term, scope, (arm) => context.propagateTruth(arm, truth, scope));
    default:
      return propagateAtomTruth(context, term, truth, scope);
  }
}

/**
 * Calls `propagateToBranch` on the branch that the `if` term takes or, with a small probability or on failure, flips
 * its condition.
 */
export function propagateThroughIf(
  context: RepairContext,
  term: Operation,
  scope: ProvenanceScope,
  propagateToBranch: (arm: Term) => boolean,
): boolean {
  const conditionValue = scope.evaluateTerm(term.args[0]!);
  const tryTakenBranch = (): boolean =>
    conditionValue !== undefined && propagateToBranch(term.args[conditionValue ? 1 : 2]!);
  const tryOtherBranch = (): boolean => context.propagateTruth(term.args[0]!, conditionValue !== true, scope);
  return context.random.nextBoolean(PROBABILITIES.takenBranchFirst)
    ? tryTakenBranch() || tryOtherBranch()
    : tryOtherBranch() || tryTakenBranch();
}

function propagateQuantifierTruth(
  context: RepairContext,
  term: Bound,
  truth: boolean,
  scope: ProvenanceScope,
): boolean {
  const { random } = context;
  const isUniversal = term.binder === 'forall';
  if (isUniversal === truth || term.binder === 'unique') {
    const counterexample = findInstance(
      context,
      term,
      scope,
      (inner) => inner.evaluateTerm(term.condition) !== isUniversal,
    );
    if (counterexample) {
      if (random.nextBoolean(PROBABILITIES.removeCounterexample) && removeInstance(context, term, counterexample))
        return true;
      return (
        context.propagateTruth(term.condition, isUniversal, counterexample) ||
        removeInstance(context, term, counterexample)
      );
    }
  }
  const witness = isUniversal
    ? findInstance(context, term, scope, () => true)
    : findNearestInstance(context, term, scope);
  if ((!witness || random.nextBoolean(PROBABILITIES.growDomain)) && growDomain(context, term, scope)) return true;
  return (
    witness !== undefined &&
    (context.propagateTruth(term.condition, !isUniversal, witness) || growDomain(context, term, scope))
  );
}

function propagateAtomTruth(context: RepairContext, term: Operation, truth: boolean, scope: ProvenanceScope): boolean {
  if (!isComparison(term) && !isOperation(term, 'inset', 'subset', 'psubset'))
    return context.propagateValue(term, truth, scope);
  const [left, right] = term.args as [Term, Term];
  const [a, b] = [scope.evaluateTerm(left), scope.evaluateTerm(right)];
  if (a === undefined || b === undefined) return propagateDefinedness(context, a === undefined ? left : right, scope);
  if (isComparison(term))
    return propagateComparison(context, truth ? term.op : NEGATED_COMPARISONS[term.op], [left, a], [right, b], scope);
  if (!(b instanceof SetValue)) return context.perturbValue(right, scope);
  const { random } = context;
  if (term.op === 'inset' && truth) {
    return tryInRandomOrder(
      random,
      () => b.items.length > 0 && context.propagateValue(left, random.pickElement(b.items), scope),
      () => context.propagateValue(right, insertEntry(b, a, null), scope),
    );
  }
  if (term.op === 'inset') {
    const index = binarySearch(b.items, a);
    return tryInRandomOrder(
      random,
      () => context.perturbValue(left, scope),
      () => index >= 0 && context.propagateValue(right, removeEntry(b, index), scope),
    );
  }
  const members = getItems(a);
  const commonMembers = members.filter((member) => binarySearch(b.items, member) >= 0);
  if (truth && commonMembers.length < members.length) {
    return tryInRandomOrder(
      random,
      () => context.propagateValue(left, new SetValue(commonMembers), scope),
      () => context.propagateValue(right, createSetValue([...b.items, ...members]), scope),
    );
  }
  if (truth) return context.propagateSize(right, b.items.length + 1, scope);
  return tryInRandomOrder(
    random,
    () => context.perturbValue(left, scope),
    () =>
      commonMembers.length > 0 &&
      context.propagateValue(right, removeEntry(b, binarySearch(b.items, random.pickElement(commonMembers))), scope),
  );
}

type Operand = readonly [term: Term, value: Value];

function propagateComparison(
  context: RepairContext,
  op: Comparison,
  [left, a]: Operand,
  [right, b]: Operand,
  scope: ProvenanceScope,
): boolean {
  const { random } = context;
  if (!isNum(a) || !isNum(b)) {
    if (op === '=')
      return tryInRandomOrder(
        random,
        () => context.propagateValue(left, b, scope),
        () => context.propagateValue(right, a, scope),
      );
    return tryInRandomOrder(
      random,
      () => context.perturbValue(left, scope),
      () => context.perturbValue(right, scope),
    );
  }
  const step = left.type.kind === 'real' || right.type.kind === 'real' ? REAL_STEP : 1;
  const minDifference = op === '<=' || op === '>=' ? 0 : step;
  const createMoveBelow = (term: Term, other: Num) => (): boolean =>
    context.propagateRange(term, { high: subtract(other, minDifference) }, scope);
  const createMoveAbove = (term: Term, other: Num) => (): boolean =>
    context.propagateRange(term, { low: add(other, minDifference) }, scope);
  const createMoveTo = (term: Term, other: Num) => (): boolean =>
    context.propagateRange(term, { low: other, high: other }, scope);
  const lessMoves = [createMoveBelow(left, b), createMoveAbove(right, a)];
  const greaterMoves = [createMoveAbove(left, b), createMoveBelow(right, a)];
  if (op === '=') return tryInRandomOrder(random, createMoveTo(left, b), createMoveTo(right, a));
  return tryInRandomOrder(
    random,
    ...(op === '<>' ? [...lessMoves, ...greaterMoves] : op.startsWith('<') ? lessMoves : greaterMoves),
  );
}

/** Makes one move toward making the undefined `term` defined. Returns true if a variable changed. */
export function propagateDefinedness(context: RepairContext, term: Term, scope: ProvenanceScope): boolean {
  if (isOperation(term, 'if'))
    return propagateThroughIf(context, term, scope, (arm) => propagateDefinedness(context, arm, scope));
  const undefinedChild =
    term.kind !== 'bound' &&
    term.kind !== 'let' &&
    getChildren(term).find((child) => scope.evaluateTerm(child) === undefined);
  if (undefinedChild) return propagateDefinedness(context, undefinedChild, scope);
  if (isOperation(term, 'lookup', 'index', 'hd', 'tl', 'get', 'min', 'max')) {
    const [collection, key] = term.args as [Term, Term | undefined];
    const [collectionValue, keyValue] = [scope.evaluateTerm(collection)!, key && scope.evaluateTerm(key)];
    const items = getItems(collectionValue);
    const existingKey =
      collectionValue instanceof MapValue ? context.random.pickElement(items) : context.random.nextInt(1, items.length);
    const valueNode = collectionValue instanceof MapValue && scope.resolveNodes(collection)[0]?.children[1];
    return tryInRandomOrder(
      context.random,
      () =>
        key !== undefined &&
        items.length > 0 &&
        !areValuesEqual(existingKey, keyValue!) &&
        context.propagateValue(key, existingKey, scope),
      () =>
        valueNode
          ? context.propagateValue(
              collection,
              insertEntry(collectionValue, keyValue!, context.drawValue(valueNode)),
              scope,
            )
          : context.propagateSize(
              collection,
              Math.max(items.length + 1, typeof keyValue === 'number' ? keyValue : 0),
              scope,
            ),
    );
  }
  const inner = scope.callDepth < MAX_CALL_DEPTH && scope.inlineTerm(term);
  if (inner && inner[1].evaluateTerm(inner[0]) === undefined) return propagateDefinedness(context, ...inner);
  return context.random.toShuffled(getChildren(term)).some((child) => context.perturbValue(child, scope));
}
