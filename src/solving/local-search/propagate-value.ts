import { isOperation } from '../../logic/terms/build.js';
import type { Bound, Operation, Term } from '../../logic/terms/term.js';
import { getItems } from '../../logic/values/items.js';
import { isNum } from '../../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  areValuesEqual,
  binarySearch,
  compareValues,
  createMapValue,
  createSetValue,
  isSeq,
  type Value,
} from '../../logic/values/value.js';
import { insertEntry, removeEntry } from '../input-model/edit-entries.js';
import type { ProvenanceScope } from '../input-model/provenance-scope.js';
import { findInstance, findNearestInstance, growDomain, removeInstance } from './binder-instances.js';
import { propagateLibraryValue } from './propagate-library.js';
import { propagateDefinedness, propagateThroughIf } from './propagate-truth.js';
import { tryInRandomOrder, type RepairContext } from './repair-context.js';

/** Draws allowed per missing element, since a duplicate does not enlarge a set or map. */
const RESIZE_ATTEMPTS_PER_ELEMENT = 4;
/** Probabilities of the choices between moves. */
const PROBABILITIES = {
  /** A missing element is inserted into a sequence at its sorted position. */
  insertInOrder: 0.5,
  /** An instance of a comprehension is excluded through its domain before its condition. */
  removeInstanceFirst: 0.25,
  /** A comprehension grows through its condition before its domain. */
  includeInstanceFirst: 0.7,
  /** A sorted sequence is sorted again after resizing. */
  keepSorted: 0.7,
} as const;

function hasMember(set: Value, member: Value): boolean {
  return binarySearch(getItems(set), member) >= 0;
}

function getDifference(a: Value, b: Value): Value[] {
  return getItems(a).filter((member) => !hasMember(b, member));
}

/**
 * Makes one move toward giving `term`, which is not an input variable, the value `target`. Returns true if a variable
 * changed.
 */
export function propagateValue(context: RepairContext, term: Term, target: Value, scope: ProvenanceScope): boolean {
  const inner = scope.inlineTerm(term);
  if (inner)
    return isNum(target)
      ? context.propagateRange(term, { low: target, high: target }, scope)
      : context.propagateValue(inner[0], target, inner[1]);
  if (term.kind === 'constant') return false;
  if (isOperation(term, 'if'))
    return propagateThroughIf(context, term, scope, (arm) => context.propagateValue(arm, target, scope));
  const current = scope.evaluateTerm(term);
  if (current === undefined) return propagateDefinedness(context, term, scope);
  if (areValuesEqual(current, target)) return false;
  switch (term.kind) {
    case 'variable': {
      const provenance = scope.getProvenance(term.variable);
      const domain = provenance?.kind === 'member' && provenance.domain;
      if (!domain || isOperation(domain, 'inds', 'setRange')) return false;
      const others = getItems(provenance.scope.evaluateTerm(domain)).filter(
        (member) => !areValuesEqual(member, current),
      );
      return context.propagateValue(domain, createSetValue([...others, target]), provenance.scope);
    }
    case 'field': {
      const { names, fields } = scope.evaluateTerm(term.of) as RecordValue;
      return context.propagateValue(
        term.of,
        new RecordValue(names, fields.with(names.indexOf(term.name), target)),
        scope,
      );
    }
    case 'record':
      return target instanceof RecordValue && propagateToOperands(context, term.args, target.fields, scope);
    case 'bound':
      return typeof target === 'boolean'
        ? context.propagateTruth(term, target, scope)
        : propagateComprehensionValue(context, term, current, target, scope);
    case 'operation':
      return propagateOperationValue(context, term, current, target, scope);
    default:
      return false;
  }
}

function propagateToOperands(
  context: RepairContext,
  terms: readonly Term[],
  values: readonly Value[],
  scope: ProvenanceScope,
): boolean {
  const moves = terms.map((term, i) => (): boolean => context.propagateValue(term, values[i]!, scope));
  return terms.length === values.length && tryInRandomOrder(context.random, ...moves);
}

function propagateOperationValue(
  context: RepairContext,
  term: Operation,
  current: Value,
  target: Value,
  scope: ProvenanceScope,
): boolean {
  const { random } = context;
  const [left, right] = term.args as [Term, Term];
  const [a = null, b = null] = term.args.slice(0, 2).map((arg) => scope.evaluateTerm(arg));
  const createMove = (operand: Term, value: Value) => (): boolean => context.propagateValue(operand, value, scope);
  const moved = propagateLibraryValue(context, term, target, scope);
  if (moved !== undefined) return moved;
  switch (term.op) {
    case 'index':
    case 'lookup': {
      const keys = a instanceof MapValue ? a.keys : getItems(a).map((_, i) => i + 1);
      const matching = keys.filter((_, i) =>
        areValuesEqual((a instanceof MapValue ? a.values : getItems(a))[i]!, target),
      );
      const changed = a instanceof MapValue ? insertEntry(a, b, target) : getItems(a).with((b as number) - 1, target);
      return tryInRandomOrder(
        random,
        createMove(left, changed),
        () => matching.length > 0 && createMove(right, random.pickElement(matching))(),
      );
    }
    case 'hd':
      return createMove(left, getItems(a).with(0, target))();
    case 'get':
      return createMove(left, createSetValue(getItems(a).with(0, target)))();
    case 'tl':
      return isSeq(target) && createMove(left, [getItems(a)[0]!, ...target])();
    case 'slice':
      return (
        isSeq(target) &&
        createMove(left, getItems(a).toSpliced((b as number) - 1, getItems(current).length, ...target))()
      );
    case 'conc': {
      const index = random.pickElement([getItems(a).length, Math.max(0, getItems(target).length - getItems(b).length)]);
      return (
        isSeq(target) && propagateToOperands(context, term.args, [target.slice(0, index), target.slice(index)], scope)
      );
    }
    case 'seq':
      return isSeq(target) && propagateToOperands(context, term.args, target, scope);
    default:
      if (target instanceof SetValue && current instanceof SetValue)
        return propagateSetValue(context, term, current, target, scope);
      if (typeof target === 'boolean') return context.propagateTruth(term, target, scope);
      if (isNum(target)) return context.propagateRange(term, { low: target, high: target }, scope);
      if (isOperation(term, 'override')) return createMove(left, target)();
      return isOperation(term, 'domrt', 'domrb') && createMove(right, target)();
  }
}

function propagateSetValue(
  context: RepairContext,
  term: Operation,
  current: SetValue,
  target: SetValue,
  scope: ProvenanceScope,
): boolean {
  const { random } = context;
  const [left, right] = term.args as [Term, Term];
  const [a = null, b = null] = term.args.slice(0, 2).map((arg) => scope.evaluateTerm(arg));
  const [missing, extra] = [getDifference(target, current), createSetValue(getDifference(current, target))];
  const createMove = (operand: Term, value: Value, added: readonly Value[], removed: Value) => (): boolean =>
    context.propagateValue(operand, createSetValue([...getDifference(value, removed), ...added]), scope);
  // Replaces each element of `extra` with the next element of `missing`, at the same index.
  const replaceExtra = (value: Value): Value[] => (hasMember(extra, value) ? missing.splice(0, 1) : [value]);
  switch (term.op) {
    case 'union':
    case 'inter':
      return tryInRandomOrder(random, createMove(left, a, missing, extra), createMove(right, b, missing, extra));
    case 'diff':
      return tryInRandomOrder(
        random,
        createMove(left, a, missing, extra),
        createMove(right, b, extra.items, createSetValue(missing)),
      );
    case 'set': {
      const replaceableArgs = term.args.filter(
        (arg, _, all) => all.length > current.items.length || hasMember(extra, scope.evaluateTerm(arg)!),
      );
      const targetMember = random.pickElement(missing.length > 0 ? missing : target.items);
      return (
        targetMember !== undefined &&
        random.toShuffled(replaceableArgs).some((arg) => context.propagateValue(arg, targetMember, scope))
      );
    }
    case 'dunion':
      return (
        isOperation(left, 'set') &&
        tryInRandomOrder(random, ...left.args.map((arg) => createMove(arg, scope.evaluateTerm(arg)!, missing, extra)))
      );
    case 'inds':
      return context.propagateSize(left, target.items.length, scope);
    case 'elems': {
      const items = getItems(a).flatMap(replaceExtra);
      for (const item of missing)
        items.splice(
          random.nextBoolean(PROBABILITIES.insertInOrder)
            ? ~binarySearch(items, item)
            : random.nextInt(0, items.length),
          0,
          item,
        );
      return context.propagateValue(left, items, scope);
    }
    case 'dom':
    case 'rng': {
      const { keys, values } = a as MapValue;
      const [keyNode, valueNode] = scope.resolveNodes(left)[0]?.children ?? [];
      const entries = keys.flatMap((key, i): [Value, Value][] =>
        term.op === 'dom'
          ? replaceExtra(key).map((to) => [to, values[i]!])
          : replaceExtra(values[i]!).map((to) => [key, to]),
      );
      if (!keyNode || !valueNode) return false;
      for (const item of missing)
        entries.push(term.op === 'dom' ? [item, context.drawValue(valueNode)] : [context.drawValue(keyNode), item]);
      return context.propagateValue(left, createMapValue(entries), scope);
    }
    default:
      return false;
  }
}

function propagateComprehensionValue(
  context: RepairContext,
  term: Bound,
  current: Value,
  target: Value,
  scope: ProvenanceScope,
): boolean {
  const [head] = term.yields as [Term];
  const targetSet = createSetValue(getItems(target));
  const extra = findInstance(context, term, scope, (inner) => {
    return inner.evaluateTerm(term.condition) === true && !hasMember(targetSet, inner.evaluateTerm(head) ?? null);
  });
  if (extra) return excludeInstance(context, term, extra);
  const missing = context.random.pickElement(getDifference(targetSet, createSetValue(getItems(current))));
  if (missing === undefined) return false;
  const source = findInstance(context, term, scope, (inner) =>
    areValuesEqual(inner.evaluateTerm(head) ?? null, missing),
  );
  if (source) return context.propagateTruth(term.condition, true, source);
  const anyInstance = findInstance(context, term, scope, () => true);
  return (
    (anyInstance !== undefined && context.propagateValue(head, missing, anyInstance)) ||
    growDomain(context, term, scope)
  );
}

function excludeInstance(context: RepairContext, term: Bound, instance: ProvenanceScope): boolean {
  if (context.random.nextBoolean(PROBABILITIES.removeInstanceFirst) && removeInstance(context, term, instance))
    return true;
  return context.propagateTruth(term.condition, false, instance) || removeInstance(context, term, instance);
}

/** Makes one move toward giving the collection `term` exactly `size` elements. Returns true if a variable changed. */
export function propagateSize(context: RepairContext, term: Term, size: number, scope: ProvenanceScope): boolean {
  const { random } = context;
  const inner = scope.inlineTerm(term);
  if (inner) return context.propagateSize(inner[0], size, inner[1]);
  let value = scope.evaluateTerm(term);
  if (value === undefined) return propagateDefinedness(context, term, scope);
  const sizeDifference = size - getItems(value).length;
  if (isOperation(term, 'inds', 'dom')) return context.propagateSize(term.args[0]!, size, scope);
  if (isOperation(term, 'setRange', 'seqRange')) {
    const [low, high] = term.args.map((arg) => scope.evaluateTerm(arg)) as [number, number];
    return tryInRandomOrder(
      random,
      () => context.propagateValue(term.args[1]!, low + size - 1, scope),
      () => context.propagateValue(term.args[0]!, high - size + 1, scope),
    );
  }
  if (term.kind === 'bound') {
    const member =
      sizeDifference < 0 &&
      findInstance(context, term, scope, (instance) => instance.evaluateTerm(term.condition) === true);
    if (member) return excludeInstance(context, term, member);
    const excludedInstance =
      random.nextBoolean(PROBABILITIES.includeInstanceFirst) && findNearestInstance(context, term, scope);
    return (
      (excludedInstance && context.propagateTruth(term.condition, true, excludedInstance)) ||
      growDomain(context, term, scope)
    );
  }
  const element = random.pickElement(scope.resolveElementNodes(term));
  const valueNode = scope.resolveNodes(term)[0]?.children[1];
  const isSorted =
    isSeq(value) &&
    value.every((item, i, all) => i === 0 || compareValues(all[i - 1]!, item) <= 0) &&
    element?.kind !== 'char';
  for (
    let attemptCount = 0;
    getItems(value).length !== size && attemptCount < RESIZE_ATTEMPTS_PER_ELEMENT * Math.abs(sizeDifference);
    attemptCount++
  ) {
    const count: number = getItems(value).length;
    if (sizeDifference > 0 && !element) return false;
    const item = sizeDifference > 0 ? context.drawValue(element!) : null;
    if (isSeq(value)) {
      value =
        sizeDifference < 0
          ? value.toSpliced(random.nextInt(0, count - 1), 1)
          : value.toSpliced(random.nextInt(0, count), 0, item);
    } else if (value instanceof SetValue || value instanceof MapValue) {
      value =
        sizeDifference < 0
          ? removeEntry(value, random.nextInt(0, count - 1))
          : insertEntry(value, item, valueNode ? context.drawValue(valueNode) : null);
    }
  }
  return context.propagateValue(
    term,
    isSorted && random.nextBoolean(PROBABILITIES.keepSorted) ? getItems(value).toSorted(compareValues) : value,
    scope,
  );
}
