import { tryWithinStepLimit } from '../../../logic/limits.js';
import type { Builtin, Operation } from '../../../logic/terms/term.js';
import { INT, REAL } from '../../../logic/terms/type.js';
import { ARITHMETIC } from '../../../logic/values/arithmetic.js';
import { isNum } from '../../../logic/values/number.js';
import * as math from '../formulas/arithmetic.js';
import { addConstant, createLiteral, isBetween, isEqualTo, isLessOrEqual, isLessThan } from '../formulas/arithmetic.js';
import { and, conjoinAll, type Expr, not, or, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import {
  createUninterpretedCollection,
  cutOffUnless,
  encodeCardinality,
  encodeChoice,
  encodeMapConstruction,
} from './approximate.js';
import {
  encodeDifference,
  encodeUnion,
  filterSet,
  flattenSequences,
  isNonEmpty,
  sliceSequence,
} from './collections.js';
import type { EncodingContext } from './context.js';
import {
  createSingleton,
  filterList,
  flatMapList,
  type Guarded,
  type GuardedList,
  isQuantifierFree,
  isTrueForAll,
  isTrueForSome,
  mapList,
} from './guarded-list.js';
import { createSeqFromItems, mergeValues, selectFirst } from './merge.js';
import { type BuiltinEncoding, defineOperation, encodeIntegerRange, extractOperand, listItems } from './operands.js';
import { LIBRARY_ENCODINGS } from './standard-library.js';
import {
  assumeDefined,
  createBooleanValue,
  createMapVariant,
  createNumberValue,
  createSetVariant,
  createValue,
  encodeEquality,
  findCase,
  guardValue,
  isDefined,
  isSubset,
  listPositions,
  type MapVariant,
  type SeqVariant,
  type SetVariant,
  type SymbolicEntry,
  type SymbolicValue,
  UNDEFINED,
  type VariantOfKind,
} from './symbolic-value.js';

/** Maximum exponent that is expanded into repeated multiplication. */
const MAX_EXPONENT = 64;
const MAX_POWER_SET_BASE_SIZE = 8;

function defineVariadicOperation(
  encode: (items: SymbolicValue[], context: EncodingContext, term: Operation) => SymbolicValue,
): BuiltinEncoding {
  return (args, context, term) =>
    guardValue(conjoinAll(args.map(isDefined)), encode(args.map(assumeDefined), context, term));
}

function defineArithmetic(compute: (a: Expr, b: Expr) => Expr): BuiltinEncoding {
  return defineOperation(['number', 'number'], (a, b) => createNumberValue(compute(a, b)));
}

function defineDivision(kind: 'number' | 'integer', compute: (a: Expr, b: Expr) => Expr): BuiltinEncoding {
  return defineOperation([kind, kind], (a, b) =>
    guardValue(not(isEqualTo(b, createLiteral(0))), createNumberValue(compute(a, b))),
  );
}

function defineComparison(compare: (a: Expr, b: Expr) => Expr): BuiltinEncoding {
  const [compareNumbers, compareCharacters] = (['number', 'char'] as const).map((kind) =>
    defineOperation([kind, kind], (a, b) => createBooleanValue(compare(a, b))),
  );
  return (...call) => {
    const [numberResult, characterResult] = [compareNumbers!(...call), compareCharacters!(...call)];
    return characterResult.cases.length === 0
      ? numberResult
      : mergeValues(isDefined(numberResult), numberResult, characterResult);
  };
}

function encodePower(base: Expr, exponent: Expr, { sizeBound, freshValues }: EncodingContext): SymbolicValue {
  if (base.kind === 'literal' && exponent.kind === 'literal') {
    const value = tryWithinStepLimit(() => ARITHMETIC['**'](base.value!, exponent.value!), undefined);
    if (value === undefined || isNum(value))
      return value === undefined ? UNDEFINED : createNumberValue(createLiteral(value));
  }
  const maxExponent =
    base.kind === 'literal' || exponent.high < Infinity ? MAX_EXPONENT : Math.min(MAX_EXPONENT, sizeBound);
  const integer = math.floor(exponent);
  const [low, high] = [Math.max(integer.low, -maxExponent), Math.min(integer.high, maxExponent)];
  const isCovered = and(math.isIntegral(exponent), isBetween(createLiteral(low), integer, createLiteral(high)));
  const definedness = not(and(isEqualTo(base, createLiteral(0)), isLessThan(integer, createLiteral(0))));
  if (sizeBound === Infinity && isCovered !== SMT_TRUE) {
    const type = base.sort === 'Int' && integer.low >= 0 ? INT : REAL;
    return cutOffUnless(
      math.isIntegral(exponent),
      guardValue(
        definedness,
        freshValues.createUninterpreted('power', [createNumberValue(base), createNumberValue(integer)], type),
      ),
    );
  }
  const powers = [createLiteral(1)];
  while (powers.length <= Math.max(-low, high) && low <= high) powers.push(math.multiply(powers.at(-1)!, base));
  const results = Array.from({ length: high - low + 1 }, (_, i) => low + i).flatMap((n) =>
    createSingleton(
      createNumberValue(n < 0 ? math.divide(createLiteral(1), powers[-n]!) : powers[n]!),
      isEqualTo(integer, createLiteral(n)),
    ),
  );
  if (math.isIntegral(exponent) !== SMT_TRUE) freshValues.coveredSize = -1;
  return cutOffUnless(isCovered, guardValue(definedness, selectFirst(results)));
}

function createIntegerSet(low: Expr, high: Expr, members: () => GuardedList<SymbolicValue>): SymbolicValue {
  const hasMember = (item: SymbolicValue): Expr => {
    const integer = extractOperand(item, 'integer');
    return integer ? and(integer.guard, isBetween(low, integer.item, high)) : SMT_FALSE;
  };
  return createValue(
    createSetVariant(
      members,
      hasMember,
      math.clampToInterval(addConstant(math.subtract(high, low), 1), { low: 0, high: Infinity }),
    ),
  );
}

function listEntries(map: MapVariant): GuardedList<SymbolicEntry> {
  return mapList(map.keys.members(), (key) => [key, map.at(key)]);
}

/** Returns the `items` that are collections of `kind`, and the condition that all of them are. */
function extractCollections<Kind extends 'set' | 'seq'>(
  items: GuardedList<SymbolicValue>,
  kind: Kind,
): [GuardedList<VariantOfKind<Kind>>, Expr] {
  const extractCollection = (item: SymbolicValue): GuardedList<VariantOfKind<Kind>> =>
    [findCase(item, kind) ?? []].flat();
  return [
    flatMapList(items, extractCollection),
    isTrueForAll(items, (item) => findCase(item, kind)?.guard ?? SMT_FALSE),
  ];
}

function encodePowerSet(set: SetVariant, context: EncodingContext, { type }: Operation): SymbolicValue {
  const members = set.members();
  if (!isQuantifierFree(members) || members.length > MAX_POWER_SET_BASE_SIZE)
    return createUninterpretedCollection(context, 'subsets', createValue(set), createSingleton(createValue(set)), type);
  const subsets = members.reduce<Guarded<SymbolicValue>[][]>(
    (sets, member) => [...sets, ...sets.map((subset) => [...subset, member])],
    [[]],
  );
  return createValue(
    createSetVariant(() => subsets.flatMap((subset) => createSingleton(createValue(createSetVariant(() => subset))))),
  );
}

function filterKeys(map: MapVariant, predicate: (key: SymbolicValue) => Expr): SymbolicValue {
  return createValue({ ...map, keys: filterSet(map.keys, predicate) });
}

function encodeIndexing(seq: SeqVariant, position: Expr): SymbolicValue {
  const isInBounds = isBetween(createLiteral(1), position, seq.length);
  return isInBounds === SMT_FALSE ? UNDEFINED : guardValue(isInBounds, seq.at(position));
}

/** Encodes a set range whose members are never enumerated, so it needs no size bound. */
export const encodeUnboundedSetRange = defineOperation(['integer', 'integer'], (low, high) =>
  createIntegerSet(low, high, encodeIntegerRange(low, high, Infinity).members),
);

export const BUILTIN_ENCODINGS: Readonly<Record<Builtin, BuiltinEncoding>> = {
  ...LIBRARY_ENCODINGS,
  '=': defineOperation(['any', 'any'], (a, b) => createBooleanValue(encodeEquality(a, b))),
  '<>': defineOperation(['any', 'any'], (a, b) => createBooleanValue(not(encodeEquality(a, b)))),
  '<': defineComparison(isLessThan),
  '<=': defineComparison(isLessOrEqual),
  '>': defineComparison((a, b) => isLessThan(b, a)),
  '>=': defineComparison((a, b) => isLessOrEqual(b, a)),
  '+': defineArithmetic(math.add),
  '-': defineArithmetic(math.subtract),
  '*': defineArithmetic(math.multiply),
  '/': defineDivision('number', math.divide),
  div: defineDivision('integer', math.div),
  mod: defineDivision('integer', math.mod),
  quot: defineDivision('integer', math.quot),
  '**': defineOperation(['number', 'number'], encodePower),
  negate: defineOperation(['number'], (a) => createNumberValue(math.negate(a))),
  abs: defineOperation(['number'], (a) => createNumberValue(math.abs(a))),
  floor: defineOperation(['number'], (a) => createNumberValue(math.floor(a))),

  inset: defineOperation(['any', 'set'], (item, set) => createBooleanValue(set.has(item))),
  card: defineOperation(['set'], (set, context) => encodeCardinality(context, set)),
  get: defineOperation(['set'], (set, context, term) =>
    guardValue(
      isNonEmpty(set),
      encodeChoice(
        context,
        term,
        mapList(set.members(), (item) => [item, item]),
        term.type,
      ),
    ),
  ),
  union: defineOperation(['set', 'set'], (a, b) => createValue(encodeUnion(a, b))),
  inter: defineOperation(['set', 'set'], (a, b) => createValue(filterSet(a, b.has))),
  diff: defineOperation(['set', 'set'], (a, b) => createValue(encodeDifference(a, b))),
  subset: defineOperation(['set', 'set'], (a, b) => createBooleanValue(isSubset(a, b))),
  psubset: defineOperation(['set', 'set'], (a, b) => createBooleanValue(and(isSubset(a, b), not(isSubset(b, a))))),
  dunion: defineOperation(['set'], (outer) => {
    const [sets, definedness] = extractCollections(outer.members(), 'set');
    return createValue(
      createSetVariant(
        () => flatMapList(sets, (set) => set.members()),
        (item) => isTrueForSome(sets, (set) => set.has(item)),
      ),
      definedness,
    );
  }),
  dinter: defineOperation(['set'], (outer) => {
    const [sets, definedness] = extractCollections(outer.members(), 'set');
    const getCommonMembers = (): GuardedList<SymbolicValue> =>
      filterList(
        flatMapList(sets, (set) => set.members()),
        (item) => isTrueForAll(sets, (set) => set.has(item)),
      );
    return createValue(createSetVariant(getCommonMembers), and(definedness, isNonEmpty(outer)));
  }),
  power: defineOperation(['set'], encodePowerSet),

  len: defineOperation(['seq'], ({ length }) => createNumberValue(length)),
  index: defineOperation(['seq', 'integer'], encodeIndexing),
  slice: defineOperation(['seq', 'integer', 'integer'], (seq, from, to) =>
    createValue(
      sliceSequence(seq, from, to),
      or(isLessThan(to, from), and(isLessOrEqual(createLiteral(1), from), isLessOrEqual(to, seq.length))),
    ),
  ),
  hd: defineOperation(['seq'], (seq) => encodeIndexing(seq, createLiteral(1))),
  tl: defineOperation(['seq'], (seq) =>
    createValue(sliceSequence(seq, createLiteral(2), seq.length), isLessOrEqual(createLiteral(1), seq.length)),
  ),
  elems: defineOperation(['seq'], (seq) => createValue(createSetVariant(() => listItems(seq)))),
  inds: defineOperation(['seq'], (seq) =>
    createIntegerSet(createLiteral(1), seq.length, () => mapList(listPositions(seq), createNumberValue)),
  ),
  conc: defineVariadicOperation((items) => {
    const [seqs, definedness] = extractCollections(
      items.flatMap((item) => createSingleton(item)),
      'seq',
    );
    return createValue(
      flattenSequences((seqs as Guarded<SeqVariant>[]).map(({ item }) => ({ guard: SMT_TRUE, item }))),
      definedness,
    );
  }),
  dconc: defineOperation(['seq'], (outer, context, { type }) => {
    const [seqs, definedness] = extractCollections(listItems(outer), 'seq');
    return guardValue(
      definedness,
      isQuantifierFree(seqs)
        ? createValue(flattenSequences(seqs))
        : createUninterpretedCollection(context, 'flat', createValue(outer), flatMapList(seqs, listItems), type),
    );
  }),

  lookup: defineOperation(['map', 'any'], (map, key) => guardValue(map.keys.has(key), map.at(key))),
  dom: defineOperation(['map'], ({ keys }) => createValue(keys)),
  rng: defineOperation(['map'], (map) => createValue(createSetVariant(() => mapList(map.keys.members(), map.at)))),
  domrt: defineOperation(['set', 'map'], (set, map) => filterKeys(map, set.has)),
  domrb: defineOperation(['set', 'map'], (set, map) => createValue({ ...map, keys: encodeDifference(map.keys, set) })),
  rngrt: defineOperation(['map', 'set'], (map, set) => filterKeys(map, (key) => set.has(map.at(key)))),
  rngrb: defineOperation(['map', 'set'], (map, set) => filterKeys(map, (key) => not(set.has(map.at(key))))),
  override: defineOperation(['map', 'map'], (a, b) =>
    createValue(
      createMapVariant(encodeUnion(a.keys, b.keys), (key) => mergeValues(b.keys.has(key), b.at(key), a.at(key))),
    ),
  ),
  comp: defineOperation(['map', 'map'], (a, b) =>
    createValue(
      createMapVariant(
        filterSet(a.keys, (key) => b.keys.has(a.at(key))),
        (key) => b.at(a.at(key)),
      ),
    ),
  ),
  inverse: defineOperation(['map'], (map, context, { type }) =>
    encodeMapConstruction(
      context,
      mapList(listEntries(map), ([key, value]) => [value, key]),
      type,
    ),
  ),

  set: defineVariadicOperation((items) =>
    createValue(createSetVariant(() => items.flatMap((item) => createSingleton(item)))),
  ),
  seq: defineVariadicOperation((items) => createValue(createSeqFromItems(items))),
  map: defineVariadicOperation((items, context, { type }) =>
    encodeMapConstruction(
      context,
      items.flatMap((key, i) => (i % 2 === 0 ? createSingleton<SymbolicEntry>([key, items[i + 1]!]) : [])),
      type,
    ),
  ),
  setRange: defineOperation(['integer', 'integer'], (low, high, { sizeBound }) => {
    const { members, isExact } = encodeIntegerRange(low, high, sizeBound);
    return cutOffUnless(isExact, createIntegerSet(low, high, members));
  }),
  seqRange: defineOperation(['integer', 'integer'], (low, high, { sizeBound }) => {
    const { seq, isExact } = encodeIntegerRange(low, high, sizeBound);
    return cutOffUnless(isExact, createValue(seq));
  }),
  undefined: () => UNDEFINED,
};
