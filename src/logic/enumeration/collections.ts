import {
  compare,
  ifThenElse,
  isAppliedTo,
  isOperation,
  isVariable,
  createMembershipTest,
  numeral,
  operation,
  reference,
  TRUE,
  createTypeTest,
} from '../terms/build.js';
import { chargeSteps } from '../limits.js';
import type { Bound, Operator, Term, Variable } from '../terms/term.js';
import { hasHook } from '../analysis/totality.js';
import {
  getFreeVariables,
  hasFreeVariable,
  getReachableTerms,
  rewriteTerm,
  substituteVariables,
} from '../terms/traverse.js';
import { NAT, NAT0, createSetType, type Type } from '../terms/type.js';
import {
  compareValues,
  isSeq,
  MapValue,
  RecordValue,
  binarySearch,
  createSetValue,
  SetValue,
  sortValues,
  type Value,
} from '../values/value.js';
import { getConstantNumber } from './polynomial.js';
import {
  tryAllCandidates,
  tryUnboundedCandidates,
  type PlanningContext,
  type EnumerationProblem,
  type EnumerationRun,
  type PlanStep,
} from './plan.js';

/**
 * For each goal `op(a, b)` whose operand at one of `positions` satisfies `matches`, returns the other operand if it has
 * no unknowns or hooks.
 */
function findOppositeOperands(
  { goals, unknowns }: EnumerationProblem,
  ops: Operator[],
  positions: number[],
  matches: (side: Term) => boolean,
): Term[] {
  return goals
    .flatMap((goal) =>
      isOperation(goal, ...ops) ? positions.filter((i) => matches(goal.args[i]!)).map((i) => goal.args[1 - i]!) : [],
    )
    .filter((operand) => !hasFreeVariable(operand, unknowns) && !hasHook(operand));
}

function getUniversalGoals({ goals }: EnumerationProblem): Bound[] {
  return goals.flatMap((goal) =>
    goal.kind === 'bound' && goal.binder === 'forall' && goal.bindings.length === 1 ? goal : [],
  );
}

function instantiateQuantifier({ bindings, condition }: Bound, member: Variable): Term {
  return substituteVariables(condition, new Map([[bindings[0]!.variable, reference(member)]]));
}

/**
 * Returns the constraints that the goals impose on `member`, an arbitrary element of the set term that satisfies
 * `matches`.
 */
function deriveMemberGoals(problem: EnumerationProblem, member: Variable, matches: (set: Term) => boolean): Term[] {
  const supersets = [
    ...findOppositeOperands(problem, ['='], [0, 1], matches),
    ...findOppositeOperands(problem, ['subset', 'psubset'], [0], matches),
  ];
  const quantifiers = getUniversalGoals(problem).filter(
    ({ bindings: [binding] }) => binding!.domain && matches(binding!.domain),
  );
  return [
    ...supersets.map((set) => createMembershipTest(reference(member), set)),
    ...quantifiers.map((quantifier) => instantiateQuantifier(quantifier, member)),
  ];
}

/**
 * Creates the subproblem for one `component` of a collection, from those of `goals` that depend on no other unknown.
 */
function createComponentProblem(
  { unknowns }: EnumerationProblem,
  component: Variable,
  goals: readonly Term[],
  next: PlanStep,
): EnumerationProblem {
  return {
    unknowns: [component],
    goals: goals.filter((goal) => !hasFreeVariable(goal, unknowns) && !hasHook(goal)),
    expanded: new Set(),
    next,
  };
}

function* enumerateSubsets(items: readonly Value[], size: number, startIndex = 0): Generator<Value[]> {
  if (size === 0) yield [];
  for (let i = startIndex; size > 0 && i + size <= items.length; i++) {
    for (const rest of enumerateSubsets(items, size - 1, i + 1)) yield [items[i]!, ...rest];
  }
}

/**
 * Plans the enumeration of the set `unknown`: each candidate has all required elements and a subset of the permitted
 * ones.
 */
export function planSet(planner: PlanningContext, problem: EnumerationProblem, unknown: Variable, of: Type): PlanStep {
  const isUnknown = (term: Term): boolean => isVariable(term, unknown);
  const tryCandidate = planner.planAssignment(problem, unknown);
  const [member, collectedMembers] = [
    planner.createComponentVariable(unknown, of),
    planner.createComponentVariable(unknown, unknown.type),
  ];
  const collectMember: PlanStep = ({ values }) => {
    (values[planner.getSlot(collectedMembers)] as Value[]).push(values[planner.getSlot(member)]!);
    return false;
  };
  const findMembers = planner.planProblem(
    createComponentProblem(problem, member, deriveMemberGoals(problem, member, isUnknown), collectMember),
  );
  const required = [
    ...findOppositeOperands(problem, ['inset'], [1], isUnknown).map((item) => operation('set', unknown.type, item)),
    ...findOppositeOperands(problem, ['subset', 'psubset'], [1], isUnknown),
  ].map((set) => planner.compileTerm(set));
  const sizes = findOppositeOperands(problem, ['='], [0, 1], (term) => isAppliedTo(term, unknown, 'card')).map((size) =>
    planner.compileTerm(size),
  );
  const definitions = getUniversalGoals(problem)
    .flatMap((quantifier) => toSetComprehension(problem, quantifier, unknown) ?? [])
    .map((set) => planner.compileTerm(set));

  return (run) => {
    if (!run.exhaustive && definitions.some((code) => tryCandidate(run, code(run.values)))) return true;
    const requiredItems = createSetValue(
      required.map((code) => code(run.values)).flatMap((set) => (set instanceof SetValue ? set.items : [])),
    ).items;
    const members: Value[] = (run.values[planner.getSlot(collectedMembers)] = []);
    const { complete } = run;
    run.complete = true;
    if (findMembers(run)) return true;
    const areMembersComplete = run.complete;
    run.complete &&= complete;
    const optional = createSetValue(members).items.filter((item) => binarySearch(requiredItems, item) < 0);
    const size = sizes[0]?.(run.values);
    function* generateCandidates(): Generator<Value> {
      const [minCount, maxCount] =
        typeof size === 'number' ? [size - requiredItems.length, size - requiredItems.length] : [0, optional.length];
      for (let optionalCount = minCount; optionalCount <= maxCount; optionalCount++) {
        for (const items of enumerateSubsets(optional, optionalCount))
          yield createSetValue([...requiredItems, ...items]);
        if (optionalCount === 0 && !run.exhaustive)
          yield* [
            createSetValue([...requiredItems, ...optional]),
            ...planner.getValuePool(run).filter((v) => v instanceof SetValue),
          ];
      }
    }
    return (areMembersComplete ? tryAllCandidates : tryUnboundedCandidates)(run, generateCandidates(), tryCandidate);
  };
}

/** Returns the comprehension `{e | e: D & P}` for a goal of the form `forall[e: D] | e inset unknown <=> P`. */
function toSetComprehension({ unknowns }: EnumerationProblem, quantifier: Bound, unknown: Variable): Term | undefined {
  const { variable } = quantifier.bindings[0]!;
  if (!isOperation(quantifier.condition, '<=>')) return undefined;
  const sides = quantifier.condition.args;
  const membershipIndex = sides.findIndex(
    (side) => isAppliedTo(side, variable, 'inset') && isOperation(side, 'inset') && isVariable(side.args[1], unknown),
  );
  const set: Term | undefined =
    membershipIndex < 0
      ? undefined
      : {
          ...quantifier,
          binder: 'set',
          condition: sides[1 - membershipIndex]!,
          yields: [reference(variable)],
          type: unknown.type,
        };
  return set && !hasFreeVariable(set, unknowns) ? set : undefined;
}

/**
 * Yields the orderings of `items` that specifications commonly require: sorted, reversed, deduplicated and sorted by a
 * field.
 */
function* generateOrderings(items: readonly Value[]): Generator<readonly Value[]> {
  chargeSteps(items.length);
  const ascending = sortValues(items);
  yield* [ascending, items, ascending.toReversed(), items.toReversed()];
  const distinctItems = items.filter((item, i) => items.findIndex((other) => compareValues(item, other) === 0) === i);
  if (distinctItems.length < items.length) yield* [sortValues(distinctItems), distinctItems];
  if (!items.every((item) => item instanceof RecordValue && item.names === (items[0] as RecordValue).names)) return;
  for (let i = 0; i < ((items[0] as RecordValue | undefined)?.fields.length ?? 0); i++) {
    for (const sign of [1, -1]) {
      yield items.toSorted(
        (a, b) => sign * compareValues((a as RecordValue).fields[i]!, (b as RecordValue).fields[i]!),
      );
    }
  }
}

/**
 * Plans the enumeration of a sequence or map: first its length or key set, then the element at each index or key, from
 * the pointwise goals.
 */
export function planIndexed(
  planner: PlanningContext,
  problem: EnumerationProblem,
  unknown: Variable,
  keyType: Type | undefined,
  of: Type,
): PlanStep {
  const tryCandidate = planner.planAssignment(problem, unknown);
  const createComponent = (type: Type): Variable => planner.createComponentVariable(unknown, type);
  const [shape, key, item, prefix] = [
    createComponent(keyType ? createSetType(keyType) : NAT0),
    createComponent(keyType ?? NAT),
    createComponent(of),
    createComponent(unknown.type),
  ];
  const [shapeSlot, keySlot, itemSlot, prefixSlot] = [
    planner.getSlot(shape),
    planner.getSlot(key),
    planner.getSlot(item),
    planner.getSlot(prefix),
  ];
  const isContent = (term: Term): boolean => isAppliedTo(term, unknown, 'elems', 'rng');
  const shapedProblem: EnumerationProblem = {
    ...problem,
    goals: problem.goals.map((goal) => substituteShape(goal, unknown, shape)),
  };
  const pointwise = derivePointwiseGoals(shapedProblem, unknown, key, item, prefix);

  const fillElements = (run: EnumerationRun, items: readonly Value[]): boolean => {
    const shapeValue = run.values[shapeSlot] as SetValue | number;
    const keys = typeof shapeValue === 'number' ? undefined : shapeValue.items;
    if (items.length === (keys?.length ?? shapeValue))
      return tryCandidate(run, keys ? new MapValue(keys, items) : items);
    chargeSteps(items.length >> 3);
    run.values[keySlot] = keys ? keys[items.length] : items.length + 1;
    run.values[prefixSlot] = items;
    return findItem(run);
  };
  const findItem = planner.planProblem(
    createComponentProblem(
      problem,
      item,
      [...pointwise, ...deriveMemberGoals(shapedProblem, item, isContent)],
      (run) => {
        // The recursive call for later indexes overwrites the slots of this plan, so they are saved and restored.
        const values = run.values.slice();
        if (fillElements(run, [...(values[prefixSlot] as Value[]), values[itemSlot]!])) return true;
        for (let slot = 0; slot < values.length; slot++) run.values[slot] = values[slot];
        return false;
      },
    ),
  );
  const buildCollection = planner.planProblem(
    createComponentProblem(problem, shape, shapedProblem.goals, (run) => fillElements(run, [])),
  );

  const isItemDefined = [...getReachableTerms(...pointwise)].some(
    (term) => isOperation(term, '=') && term.args.some((arg) => isVariable(arg, item)),
  );
  const contents = findOppositeOperands(problem, ['='], [0, 1], isContent).map((set) => planner.compileTerm(set));
  function* generateHeuristicCandidates(run: EnumerationRun): Generator<Value> {
    if (keyType) return yield* planner.getValuePool(run).filter((value) => value instanceof MapValue);
    const getElementLists = (values: readonly (Value | undefined)[]): (readonly Value[])[] =>
      values
        .map((value) => (value instanceof SetValue ? value.items : isSeq(value) ? value : []))
        .filter((items) => items.length > 0);
    for (const items of getElementLists(contents.map((code) => code(run.values)))) yield* generateOrderings(items);
    for (const items of getElementLists(planner.getValuePool(run))) yield* generateOrderings(items);
    const [first, second] = planner.getValuePool(run).filter(isSeq);
    if (first && second) yield* generateOrderings([...first, ...second]);
  }
  if (isItemDefined || !problem.goals.some((goal) => hasFreeVariable(goal, [unknown]))) return buildCollection;
  return (run) =>
    (!run.exhaustive && tryAllCandidates(run, generateHeuristicCandidates(run), tryCandidate)) || buildCollection(run);
}

/** Rewrites `goal` so that the length or key set of `unknown` is replaced by the variable `shape`. */
function substituteShape(goal: Term, unknown: Variable, shape: Variable): Term {
  return rewriteTerm(goal, (term) => {
    if (!hasFreeVariable(term, [unknown])) return term;
    if (isAppliedTo(term, unknown, 'len', 'dom')) return reference(shape);
    if (isOperation(term, '=') && term.args.every((arg) => isOperation(arg, 'inds'))) {
      const [a, b] = term.args.map((arg) => substituteShape({ ...arg, op: 'len', type: NAT0 } as Term, unknown, shape));
      return compare('=', a!, b!);
    }
    return isAppliedTo(term, unknown, 'inds')
      ? operation('setRange', term.type, numeral(1), reference(shape))
      : undefined;
  });
}

/**
 * Returns the constraints on `item`, the element of `unknown` at `key`. For a sequence, `prefix` holds the preceding
 * elements.
 */
function derivePointwiseGoals(
  problem: EnumerationProblem,
  unknown: Variable,
  key: Variable,
  item: Variable,
  prefix: Variable,
): Term[] {
  const substituteElementAccess = (goal: Term, isCurrentKey: (indexTerm: Term) => boolean): Term =>
    rewriteTerm(goal, (term) => {
      if (!isAppliedTo(term, unknown, 'index', 'lookup') || term.kind !== 'operation') return undefined;
      const indexTerm = term.args[1]!;
      if (isCurrentKey(indexTerm)) return reference(item);
      const offset =
        term.op === 'index' &&
        isOperation(indexTerm, '-') &&
        isCurrentKey(indexTerm.args[0]!) &&
        getConstantNumber(indexTerm.args[1]!);
      return typeof offset === 'number' && offset > 0 ? { ...term, args: [reference(prefix), indexTerm] } : undefined;
    });
  const quantifiedGoals = getUniversalGoals(problem).map((quantifier) => {
    const { domain } = quantifier.bindings[0]!;
    const applicable = domain
      ? createMembershipTest(reference(key), domain)
      : createTypeTest(reference(key), quantifier.bindings[0]!.variable.type);
    return ifThenElse(
      applicable,
      substituteElementAccess(instantiateQuantifier(quantifier, key), (indexTerm) => isVariable(indexTerm, key)),
      TRUE,
    );
  });
  const singleIndexGoals = problem.goals.flatMap((goal) => {
    const access =
      goal.kind === 'operation'
        ? [...getReachableTerms(goal)].find((term) => isAppliedTo(term, unknown, 'index', 'lookup'))
        : undefined;
    const indexTerm = access?.kind === 'operation' ? access.args[1]! : undefined;
    if (!indexTerm || [...getFreeVariables(indexTerm)].some((variable) => !getFreeVariables(goal).has(variable)))
      return [];
    return ifThenElse(
      compare('=', reference(key), indexTerm),
      substituteElementAccess(goal, (other) => other === indexTerm),
      TRUE,
    );
  });
  return [...quantifiedGoals, ...singleIndexGoals].filter(
    (goal) => hasFreeVariable(goal, [item]) && !hasFreeVariable(goal, problem.unknowns),
  );
}
