import type { Binding, Bound, Term } from '../../../logic/terms/term.js';
import { and, conjoinAll, disjoinAll, type Expr, not, or, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import {
  createEntrySet,
  createUninterpretedCollection,
  encodeChoice,
  encodeMapConstruction,
  requireEncodable,
} from './approximate.js';
import { inferDomain } from './binder-domains.js';
import { sortByKey } from './canonical-order.js';
import type { EncodingContext } from './context.js';
import {
  createSingleton,
  filterList,
  flatMapList,
  type GuardedList,
  isQuantifierFree,
  isTrueForAll,
  isTrueForSome,
  mapList,
} from './guarded-list.js';
import { mergeValues } from './merge.js';
import type { EncodingScope } from './scope.js';
import {
  assumeDefined,
  createBooleanValue,
  createMapVariant,
  createSetVariant,
  createTuple,
  createValue,
  encodeEquality,
  findCase,
  guardValue,
  isDefined,
  isFalse,
  isTrue,
  type MapVariant,
  type SetVariant,
  type SymbolicEntry,
  type SymbolicValue,
  UNDEFINED,
} from './symbolic-value.js';

/**
 * One assignment of values to a binder's variables. An undefined domain yields one instance with an undefined
 * `condition`.
 */
interface Instance {
  readonly values: SymbolicValue;
  readonly condition: SymbolicValue;
  readonly yields: readonly SymbolicValue[];
}

export function encodeBinder(context: EncodingContext, term: Bound, scope: EncodingScope): SymbolicValue {
  const instances = enumerateInstances(context, term, term.bindings, scope, []);
  const satisfying = filterList(instances, ({ condition }) => isTrue(condition));
  const folded = combineInstances(context, term, instances, satisfying);
  const result = isQuantifierFree(instances) ? folded : addDirectLookup(term, scope, folded);
  const yieldCutoff = isTrueForSome(satisfying, ({ yields }) =>
    disjoinAll(yields.map(({ cutoff }) => cutoff ?? SMT_FALSE)),
  );
  const cutoff = disjoinAll([
    result.cutoff ?? SMT_FALSE,
    yieldCutoff,
    isTrueForSome(instances, ({ condition }) => condition.cutoff ?? SMT_FALSE),
  ]);
  // An instance that was cut off could be the canonical choice, so for `choose` a cutoff takes precedence over a value.
  return { ...(term.binder === 'choose' ? guardValue(not(cutoff), result) : result), cutoff };
}

/**
 * If the element or key of a set or map comprehension is its only variable, encodes membership and lookup by
 * substitution, without a quantifier.
 */
function addDirectLookup(
  { binder, bindings, condition, yields }: Bound,
  scope: EncodingScope,
  result: SymbolicValue,
): SymbolicValue {
  const [{ variable, domain }] = bindings as [Binding];
  const [key, value] = yields as [Term, Term];
  if (binder !== 'set' && binder !== 'map') return result;
  if (bindings.length > 1 || key.kind !== 'variable' || key.variable !== variable) return result;
  const source = domain && findCase(scope.encodeTerm(domain), 'set')?.item;
  const [match] = result.cases;
  if (!source || !match) return result;
  const encodeAtItem = (item: SymbolicValue, term: Term): SymbolicValue =>
    scope.bindVariables([[variable, item]]).encodeTerm(term);
  const hasMember = (item: SymbolicValue): Expr => and(source.has(item), isTrue(encodeAtItem(item, condition)));
  const variant = match.item as SetVariant | MapVariant;
  const item =
    variant.kind === 'set'
      ? { ...variant, has: hasMember }
      : createMapVariant({ ...variant.keys, has: hasMember }, (lookupKey) => encodeAtItem(lookupKey, value));
  return { ...result, cases: [{ ...match, item }] };
}

function combineInstances(
  context: EncodingContext,
  term: Bound,
  instances: GuardedList<Instance>,
  satisfying: GuardedList<Instance>,
): SymbolicValue {
  const holdsForAll = (predicate: (condition: SymbolicValue) => Expr): Expr =>
    isTrueForAll(instances, ({ condition }) => predicate(condition));
  const holdsForSome = (predicate: (condition: SymbolicValue) => Expr): Expr =>
    not(holdsForAll((condition) => not(predicate(condition))));
  const areConditionsDefined = holdsForAll((condition) => findCase(condition, 'bool')?.guard ?? SMT_FALSE);
  const createTruthValue = (truth: Expr, falsity: () => Expr): SymbolicValue =>
    areConditionsDefined === SMT_TRUE ? createBooleanValue(truth) : createBooleanValue(truth, falsity());
  const isFullyDefined = (): Expr =>
    and(
      areConditionsDefined,
      isTrueForAll(satisfying, ({ yields }) => conjoinAll(yields.map(isDefined))),
    );
  const listEntries = (key: (instance: Instance) => SymbolicValue): GuardedList<SymbolicEntry> =>
    mapList(satisfying, (instance) => [assumeDefined(key(instance)), assumeDefined(instance.yields.at(-1)!)]);
  const listItems = (): GuardedList<SymbolicValue> => mapList(satisfying, ({ yields }) => assumeDefined(yields[0]!));
  switch (term.binder) {
    case 'forall':
      return createTruthValue(holdsForAll(isTrue), () => holdsForSome(isFalse));
    case 'exists':
      return createTruthValue(holdsForSome(isTrue), () => holdsForAll(isFalse));
    case 'unique': {
      const hasMultiple = isTrueForSome(satisfying, (a) =>
        isTrueForSome(satisfying, (b) => not(encodeEquality(a.values, b.values))),
      );
      return createTruthValue(conjoinAll([areConditionsDefined, holdsForSome(isTrue), not(hasMultiple)]), () =>
        or(hasMultiple, holdsForAll(isFalse)),
      );
    }
    case 'set':
      return createValue(createSetVariant(listItems), isFullyDefined());
    case 'map':
      return guardValue(
        isFullyDefined(),
        encodeMapConstruction(
          context,
          listEntries(({ yields }) => yields[0]!),
          term.type,
        ),
      );
    case 'seq':
      return guardValue(
        isFullyDefined(),
        encodeSeqComprehension(
          context,
          term,
          listEntries(({ values }) => values),
        ),
      );
    case 'choose': {
      const choiceValue = encodeChoice(
        context,
        term,
        listEntries(({ values }) => values),
        term.type,
      );
      const total = isTrueForAll(satisfying, ({ yields }) => isDefined(yields[0]!));
      const result = guardValue(holdsForSome(isTrue), choiceValue);
      return requireEncodable(context, total, result);
    }
  }
}

/** Sorts numeric items in ascending order, and other items by the values of the bound variables. */
function encodeSeqComprehension(
  context: EncodingContext,
  { type }: Bound,
  entries: GuardedList<SymbolicEntry>,
): SymbolicValue {
  const items = mapList(entries, ([, item]) => item);
  if (isQuantifierFree(entries)) {
    const distinctEntries = entries.flatMap(({ guard, item }, i) =>
      createSingleton(
        item,
        and(
          guard,
          isTrueForAll(entries.slice(0, i), ([values]) => not(encodeEquality(values, item[0]))),
        ),
      ),
    );
    const numeric = isTrueForAll(items, (item) => findCase(item, 'number')?.guard ?? SMT_FALSE);
    const keyed = distinctEntries.map(({ guard, item: [values, item] }) => ({
      guard,
      item: [mergeValues(numeric, item, values), item] as const,
    }));
    const seq = sortByKey(keyed, context.encodePrecedence);
    if (seq) return createValue(seq);
  }
  return createUninterpretedCollection(context, 'sorted', createEntrySet(entries), items, type);
}

function enumerateInstances(
  context: EncodingContext,
  term: Bound,
  bindings: readonly Binding[],
  scope: EncodingScope,
  values: readonly SymbolicValue[],
): GuardedList<Instance> {
  const [binding, ...remainingBindings] = bindings;
  if (!binding) {
    const condition = scope.encodeTerm(term.condition);
    const yields = term.yields.map((part) => (isTrue(condition) === SMT_FALSE ? UNDEFINED : scope.encodeTerm(part)));
    return createSingleton({ values: createTuple(values), condition, yields });
  }
  const { variable } = binding;
  const domain = binding.domain ? scope.encodeTerm(binding.domain) : inferDomain(context, term, bindings, scope);
  const set = findCase(domain, 'set');
  const members = set ? flatMapList([set], (variant) => variant.members()) : [];
  const typed = binding.domain ? members : filterList(members, (item) => context.isMemberOfType(item, variable.type));
  return [
    ...flatMapList(typed, (item) =>
      enumerateInstances(context, term, remainingBindings, scope.bindVariables([[variable, item]]), [...values, item]),
    ),
    ...createSingleton(
      { values: UNDEFINED, condition: { cases: [], cutoff: domain.cutoff }, yields: [] },
      not(set?.guard ?? SMT_FALSE),
    ),
  ];
}
