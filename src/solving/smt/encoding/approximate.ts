import type { Term } from '../../../logic/terms/term.js';
import { getElementType, getUnionMembers, NAT0, type Type, UNIVERSAL } from '../../../logic/terms/type.js';
import { stripInvariants } from '../../../logic/values/type-membership.js';
import { createLiteral, isEqualTo } from '../formulas/arithmetic.js';
import { addAxiom, and, type Expr, implies, ite, not, or, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import { selectMinimum } from './canonical-order.js';
import { getCardinality, isFunctional, isNonEmpty } from './collections.js';
import type { EncodingContext } from './context.js';
import { type GuardedList, isQuantifierFree, isTrueForAll, isTrueForSome, mapList } from './guarded-list.js';
import { createMapFromEntries } from './merge.js';
import {
  createMapVariant,
  createNumberValue,
  createSetVariant,
  createTuple,
  createValue,
  encodeEquality,
  findCase,
  guardValue,
  type SetVariant,
  type SymbolicEntry,
  type SymbolicValue,
} from './symbolic-value.js';

// These operations are exact on quantifier-free lists. On quantified lists, each returns an uninterpreted value,
// constrained by axioms that hold for the actual value.

/** Returns a value that equals `value` if `condition` holds, and is cut off (unknown) otherwise. */
export function cutOffUnless(condition: Expr, value: SymbolicValue): SymbolicValue {
  return { ...guardValue(condition, value), cutoff: or(value.cutoff ?? SMT_FALSE, not(condition)) };
}

/** Like `cutOffUnless`, for a `condition` that does not depend on the size bound, so that no size is fully covered. */
export function requireEncodable(
  { freshValues }: EncodingContext,
  condition: Expr,
  value: SymbolicValue,
): SymbolicValue {
  if (condition !== SMT_TRUE) freshValues.coveredSize = -1;
  return cutOffUnless(condition, value);
}

/**
 * An uninterpreted value can represent only members of its `type`, and static types do not guarantee that `items` are.
 */
function areAllMembersOfType(context: EncodingContext, items: GuardedList<SymbolicValue>, type: Type): Expr {
  return isTrueForAll(items, (item) => context.isMemberOfType(item, stripInvariants(type)));
}

export function encodeCardinality(context: EncodingContext, set: SetVariant): SymbolicValue {
  const exact = getCardinality(set);
  if (exact) return createNumberValue(exact);
  const size = findCase(context.freshValues.createUninterpreted('card', [createValue(set)], NAT0), 'number')!.item
    .value;
  const isEmpty = isEqualTo(size, createLiteral(0));
  addAxiom(ite(isNonEmpty(set), not(isEmpty), isEmpty));
  return createNumberValue(size);
}

/**
 * Returns the value of the entry with the minimum key, or of any entry if the context allows any choice. Unspecified if
 * `entries` is empty.
 */
export function encodeChoice(
  context: EncodingContext,
  term: Term,
  entries: GuardedList<SymbolicEntry>,
  type: Type,
): SymbolicValue {
  const tag = context.getChoiceTag(term);
  const canonical =
    tag === undefined && isQuantifierFree(entries) ? selectMinimum(entries, context.encodePrecedence) : undefined;
  if (canonical) return canonical;
  const items = mapList(entries, ([, item]) => item);
  const chosen = context.freshValues.createUninterpreted(tag ?? 'choice', [createEntrySet(entries)], type);
  const areWellTyped = areAllMembersOfType(context, items, type);
  const isNonEmptyChoice = isTrueForSome(items, (item) => encodeEquality(item, item));
  addAxiom(
    implies(
      and(areWellTyped, isNonEmptyChoice),
      isTrueForSome(items, (item) => encodeEquality(item, chosen)),
    ),
  );
  return requireEncodable(context, areWellTyped, chosen);
}

/** Returns the map of `entries`, which is undefined if one key has two different values. */
export function encodeMapConstruction(
  context: EncodingContext,
  entries: GuardedList<SymbolicEntry>,
  type: Type,
): SymbolicValue {
  const functional = isFunctional(entries);
  if (isQuantifierFree(entries)) return createValue(createMapFromEntries(entries), functional);
  const valueType = getUnionMembers(type).find((member) => member.kind === 'map')?.value ?? UNIVERSAL;
  const areWellTyped = areAllMembersOfType(
    context,
    mapList(entries, ([, value]) => value),
    valueType,
  );
  const entrySet = createEntrySet(entries);
  const getValue = (lookupKey: SymbolicValue): SymbolicValue => {
    const lookupResult = context.freshValues.createUninterpreted('value', [entrySet, lookupKey], valueType);
    addAxiom(
      implies(
        and(functional, areWellTyped),
        isTrueForAll(entries, ([key, value]) =>
          implies(encodeEquality(key, lookupKey), encodeEquality(value, lookupResult)),
        ),
      ),
    );
    return lookupResult;
  };
  return requireEncodable(
    context,
    areWellTyped,
    createValue(
      createMapVariant(
        createSetVariant(() => mapList(entries, ([key]) => key)),
        getValue,
      ),
      functional,
    ),
  );
}

/** Returns an uninterpreted function of `operand` whose result is a collection of `type`. */
export function createUninterpretedCollection(
  context: EncodingContext,
  tag: string,
  operand: SymbolicValue,
  items: GuardedList<SymbolicValue>,
  type: Type,
): SymbolicValue {
  const collection = context.freshValues.createUninterpreted(tag, [operand], type);
  return requireEncodable(context, areAllMembersOfType(context, items, getElementType(type)), collection);
}

export function createEntrySet(entries: GuardedList<SymbolicEntry>): SymbolicValue {
  return createValue(createSetVariant(() => mapList(entries, createTuple)));
}
