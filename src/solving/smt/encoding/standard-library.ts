// Encodings of the built-ins of `logic/values/standard-library.ts`. Each is exact on quantifier-free lists. On a
// collection of unbounded size, it is an uninterpreted function with axioms that hold for the actual value.
import { type Automaton, MAX_CODE_POINT } from '../../../logic/patterns/automaton.js';
import { findTestedPattern } from '../../../logic/patterns/pattern.js';
import type { LibraryBuiltin, Operation } from '../../../logic/terms/term.js';
import { BOOL, CHAR, INT, NAT0, REAL, STRING, type Type } from '../../../logic/terms/type.js';
import * as math from '../formulas/arithmetic.js';
import { addConstant, createLiteral, isBetween, isEqualTo, isLessOrEqual } from '../formulas/arithmetic.js';
import {
  addAxiom,
  and,
  chargeEncodingSteps,
  disjoinAll,
  type Expr,
  implies,
  ite,
  not,
  or,
  SMT_FALSE,
  SMT_TRUE,
} from '../formulas/formula.js';
import { cutOffUnless, requireEncodable } from './approximate.js';
import { selectMinimum } from './canonical-order.js';
import { removeDuplicates } from './collections.js';
import type { EncodingContext } from './context.js';
import { type BuiltinEncoding, defineOperation, encodeIntegerRange, listItems } from './operands.js';
import {
  type GuardedList,
  isQuantifierFree,
  isTrueForAll,
  isTrueForSome,
  listIntegersBetween,
  mapList,
} from './guarded-list.js';
import { selectFirst } from './merge.js';
import {
  createBooleanValue,
  createNumberValue,
  createSeqVariant,
  createValue,
  encodeEquality,
  findCase,
  guardValue,
  isDefined,
  isTrue,
  listPositions,
  type SeqVariant,
  type SymbolicEntry,
  type SymbolicValue,
  type Variant,
} from './symbolic-value.js';

type Items = GuardedList<SymbolicValue>;

const MAX_ASCII_CODE_POINT = 127;

const hasKind = (value: SymbolicValue, kind: Variant['kind']): Expr => findCase(value, kind)?.guard ?? SMT_FALSE;
const getScalar = (value: SymbolicValue, kind: 'number' | 'char'): Expr =>
  findCase(value, kind)?.item.value ?? createLiteral(0);
const createCharacter = (value: Expr): SymbolicValue => createValue({ kind: 'char', value });
const isText = (seq: SeqVariant): Expr => isTrueForAll(listItems(seq), (item) => hasKind(item, 'char'));

function isTextValue(value: SymbolicValue): Expr {
  const seq = findCase(value, 'seq');
  return seq ? and(seq.guard, isText(seq.item)) : SMT_FALSE;
}

/** Encodes that `items` are all numbers, all characters or all strings. */
function areOrdered(items: Items): Expr {
  return disjoinAll([
    isTrueForAll(items, (item) => hasKind(item, 'number')),
    isTrueForAll(items, (item) => hasKind(item, 'char')),
    isTrueForAll(items, isTextValue),
  ]);
}

function createUninterpretedTruth(context: EncodingContext, tag: string, ...operands: SymbolicValue[]): Expr {
  return isTrue(context.freshValues.createUninterpreted(tag, operands, BOOL));
}

/** Encodes `a < b` for two numbers, characters or strings. */
function isBefore(context: EncodingContext, a: SymbolicValue, b: SymbolicValue): Expr {
  const exact = context.encodePrecedence(a, b);
  if (exact) return exact;
  const [forward, backward] = [
    createUninterpretedTruth(context, 'before', a, b),
    createUninterpretedTruth(context, 'before', b, a),
  ];
  const isTrichotomous = ite(encodeEquality(a, b), not(or(forward, backward)), ite(forward, not(backward), backward));
  addAxiom(implies(and(isTextValue(a), isTextValue(b)), isTrichotomous));
  return forward;
}

/** Returns the value of the first of `branches` whose guard holds. The guards must exclude each other. */
function selectBranch(...branches: (readonly [guard: Expr, encode: () => SymbolicValue])[]): SymbolicValue {
  const possible = branches
    .filter(([guard]) => guard !== SMT_FALSE)
    .map(([guard, encode]) => ({ guard, item: encode() }));
  const selected = guardValue(
    disjoinAll(possible.map(({ guard, item }) => and(guard, isDefined(item)))),
    selectFirst(possible),
  );
  return cutOffUnless(
    not(disjoinAll(possible.map(({ guard, item }) => and(guard, item.cutoff ?? SMT_FALSE)))),
    selected,
  );
}

/** Defines an operation on the distinct members of a set or on the items of a sequence. */
function defineAggregate(
  encode: (items: Items, collection: SymbolicValue, context: EncodingContext, term: Operation) => SymbolicValue,
): BuiltinEncoding {
  return defineOperation(['any'], (collection, context, term) => {
    const [set, seq] = [findCase(collection, 'set'), findCase(collection, 'seq')];
    const listMembers = (members: Items): Items => (isQuantifierFree(members) ? removeDuplicates(members) : members);
    return selectBranch(
      [
        hasKind(collection, 'set'),
        () => encode(listMembers(set!.item.members()), createValue(set!.item), context, term),
      ],
      [hasKind(collection, 'seq'), () => encode(listItems(seq!.item), createValue(seq!.item), context, term)],
    );
  });
}

const encodeSum = defineAggregate((items, collection, context, { type }) => {
  const areNumbers = isTrueForAll(items, (item) => hasKind(item, 'number'));
  const numbers = mapList(items, (item) => getScalar(item, 'number'));
  if (isQuantifierFree(numbers)) {
    const total = numbers.reduce(
      (sum, { guard, item }) => math.add(sum, ite(guard, ...math.unifySorts(item, createLiteral(0)))),
      createLiteral(0),
    );
    return guardValue(areNumbers, createNumberValue(total));
  }
  const isIntegral = type.kind === 'int' && isTrueForAll(numbers, math.isIntegral) === SMT_TRUE;
  const result = context.freshValues.createUninterpreted('sum', [collection], isIntegral ? INT : REAL);
  const total = getScalar(result, 'number');
  const isLowerBound = (number: Expr): Expr => isLessOrEqual(number, total);
  addAxiom(
    implies(
      isTrueForAll(numbers, (number) => isLessOrEqual(createLiteral(0), number)),
      and(isLowerBound(createLiteral(0)), isTrueForAll(numbers, isLowerBound)),
    ),
  );
  addAxiom(
    implies(
      isTrueForAll(numbers, (number) => isLessOrEqual(number, createLiteral(0))),
      isLessOrEqual(total, createLiteral(0)),
    ),
  );
  return guardValue(areNumbers, result);
});

function defineExtremum(op: 'min' | 'max'): BuiltinEncoding {
  const orient = (a: SymbolicValue, b: SymbolicValue): SymbolicEntry => (op === 'min' ? [a, b] : [b, a]);
  return defineAggregate((items, collection, context, { type }) => {
    const definedness = and(
      isTrueForSome(items, () => SMT_TRUE),
      areOrdered(items),
    );
    const entries = mapList(items, (item): SymbolicEntry => [item, item]);
    const exact =
      isQuantifierFree(entries) && selectMinimum(entries, (a, b) => context.encodePrecedence(...orient(a, b)));
    if (exact) return guardValue(definedness, exact);
    const resultType: Type =
      type.kind === 'int' ? INT : type.kind === 'seq' ? STRING : type.kind === 'char' ? CHAR : REAL;
    const result = context.freshValues.createUninterpreted(op, [collection], resultType);
    const areWellTyped = isTrueForAll(items, (item) => context.isMemberOfType(item, resultType));
    const isExtreme = and(
      isTrueForSome(items, (item) => encodeEquality(item, result)),
      isTrueForAll(items, (item) => not(isBefore(context, ...orient(item, result)))),
    );
    addAxiom(implies(and(definedness, areWellTyped), isExtreme));
    return requireEncodable(context, areWellTyped, guardValue(definedness, result));
  });
}

function encodeCount(seq: SeqVariant, value: SymbolicValue, context: EncodingContext): Expr {
  const items = listItems(seq);
  const isOccurrence = (item: SymbolicValue): Expr => encodeEquality(item, value);
  if (isQuantifierFree(items))
    return math.countTrueConditions(items.map(({ guard, item }) => and(guard, isOccurrence(item))));
  const count = getScalar(context.freshValues.createUninterpreted('count', [createValue(seq), value], NAT0), 'number');
  addAxiom(
    ite(
      isTrueForSome(items, isOccurrence),
      isBetween(createLiteral(1), count, seq.length),
      isEqualTo(count, createLiteral(0)),
    ),
  );
  return count;
}

function encodePermutation(a: SeqVariant, b: SeqVariant, context: EncodingContext): Expr {
  const [first, second] = [listItems(a), listItems(b)];
  const haveEqualLength = isEqualTo(a.length, b.length);
  if (isQuantifierFree(first) && isQuantifierFree(second))
    return and(
      haveEqualLength,
      isTrueForAll(first, (item) => isEqualTo(encodeCount(a, item, context), encodeCount(b, item, context))),
    );
  const result = createUninterpretedTruth(context, 'permutation', createValue(a), createValue(b));
  addAxiom(ite(result, haveEqualLength, not(encodeEquality(createValue(a), createValue(b)))));
  return result;
}

/** Defines `lower` or `upper`, which adds `offset` to the letters from `firstLetter`. It is exact only for ASCII. */
function defineCaseConversion(firstLetter: string, offset: number): BuiltinEncoding {
  const start = firstLetter.codePointAt(0)!;
  const isAscii = (value: SymbolicValue): Expr =>
    isLessOrEqual(getScalar(value, 'char'), createLiteral(MAX_ASCII_CODE_POINT));
  const convertCharacter = (value: SymbolicValue): SymbolicValue => {
    const code = getScalar(value, 'char');
    return createCharacter(
      ite(isBetween(createLiteral(start), code, createLiteral(start + 25)), addConstant(code, offset), code),
    );
  };
  return defineOperation(['any'], (value, context, { op }) => {
    const restrictToAscii = (condition: Expr, exact: SymbolicValue, type: Type): SymbolicValue =>
      context.sizeBound < Infinity
        ? requireEncodable(context, condition, exact)
        : selectBranch(
            [condition, () => exact],
            [not(condition), () => context.freshValues.createUninterpreted(op, [value], type)],
          );
    const convertText = (seq: SeqVariant): SymbolicValue =>
      restrictToAscii(
        isTrueForAll(listItems(seq), isAscii),
        createValue(createSeqVariant(seq.length, (position) => convertCharacter(seq.at(position)))),
        STRING,
      );
    return selectBranch(
      [hasKind(value, 'char'), () => restrictToAscii(isAscii(value), convertCharacter(value), CHAR)],
      [isTextValue(value), () => convertText(findCase(value, 'seq')!.item)],
    );
  });
}

/** Unrolls `automaton` over the bounded `text`, with one formula for each state that a prefix can reach. */
function encodeAcceptance({ states }: Automaton, text: SeqVariant): Expr {
  const acceptances: Expr[] = [];
  let reached = new Map([[0, SMT_TRUE]]);
  for (let length = 0; length <= text.length.high && reached.size > 0; length++) {
    const next = new Map<number, Expr>();
    for (const [index, condition] of reached) {
      const { isFinal, transitions } = states[index]!;
      if (isFinal) acceptances.push(and(condition, isEqualTo(text.length, createLiteral(length))));
      for (const { ranges, target } of length < text.length.high ? transitions : []) {
        chargeEncodingSteps(ranges.length);
        const code = getScalar(text.at(createLiteral(length + 1)), 'char');
        const isTaken = disjoinAll(
          ranges.map(({ min, max }) => isBetween(createLiteral(min), code, createLiteral(max))),
        );
        if (isTaken !== SMT_FALSE) next.set(target, or(next.get(target) ?? SMT_FALSE, and(condition, isTaken)));
      }
    }
    reached = next;
  }
  return disjoinAll(acceptances);
}

function encodeMatch(text: SeqVariant, _: SeqVariant, context: EncodingContext, term: Operation): SymbolicValue {
  const { pattern } = findTestedPattern(term)!;
  const isExact = pattern.automaton?.isExact && isQuantifierFree(listPositions(text));
  const truth = isExact
    ? encodeAcceptance(pattern.automaton, text)
    : createUninterpretedTruth(context, `matches_${context.freshValues.getTag(pattern)}`, createValue(text));
  return guardValue(isText(text), createBooleanValue(truth));
}

export const LIBRARY_ENCODINGS: Readonly<Record<LibraryBuiltin, BuiltinEncoding>> = {
  sum: encodeSum,
  min: defineExtremum('min'),
  max: defineExtremum('max'),
  reverse: defineOperation(['seq'], (seq) =>
    createValue(
      createSeqVariant(seq.length, (position) => seq.at(addConstant(math.subtract(seq.length, position), 1))),
    ),
  ),
  count: defineOperation(['seq', 'any'], (seq, value, context) => createNumberValue(encodeCount(seq, value, context))),
  sorted: defineOperation(['seq'], (seq, context) => {
    const hasDescent = isTrueForSome(listIntegersBetween(createLiteral(2), seq.length), (position) =>
      isBefore(context, seq.at(position), seq.at(addConstant(position, -1))),
    );
    return guardValue(areOrdered(listItems(seq)), createBooleanValue(not(hasDescent)));
  }),
  permutation: defineOperation(['seq', 'seq'], (a, b, context) => createBooleanValue(encodePermutation(a, b, context))),
  ord: defineOperation(['char'], (code) => createNumberValue(code)),
  chr: defineOperation(['integer'], (code) =>
    guardValue(isBetween(createLiteral(0), code, createLiteral(MAX_CODE_POINT)), createCharacter(code)),
  ),
  lower: defineCaseConversion('A', 32),
  upper: defineCaseConversion('a', -32),
  matches: defineOperation(['seq', 'seq'], encodeMatch),
  textOrder: defineOperation(['seq', 'seq'], (first, second, context) => {
    const [a, b] = [createValue(first), createValue(second)];
    const order = ite(
      encodeEquality(a, b),
      createLiteral(0),
      ite(isBefore(context, a, b), createLiteral(-1), createLiteral(1)),
    );
    return guardValue(and(isText(first), isText(second)), createNumberValue(order));
  }),
  charRange: defineOperation(['char', 'char'], (first, last, { sizeBound }) => {
    const { seq, isExact } = encodeIntegerRange(first, last, sizeBound);
    const getCharacter = (position: Expr): SymbolicValue => createCharacter(getScalar(seq.at(position), 'number'));
    return cutOffUnless(isExact, createValue(createSeqVariant(seq.length, getCharacter)));
  }),
};
