// Type rules of the functions that Vibrato adds to SOFL, and of the order on characters and strings.
import { findPatternError } from '../../logic/patterns/pattern.js';
import { compare, numeral, operation } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import { createCeiling, createNumberExtremum } from '../../logic/terms/scalar-functions.js';
import type { Comparison, Term } from '../../logic/terms/term.js';
import {
  BOOL,
  CHAR,
  createSeqType,
  createSetType,
  getElementType,
  INT,
  NAT0,
  REAL,
  STRING,
  type Type,
} from '../../logic/terms/type.js';
import { isText } from '../../logic/values/standard-library.js';
import type { Span } from '../../source/source-file.js';
import { CompileError } from '../diagnostic-collector.js';
import { MAX_NESTING } from '../limits.js';
import { requireArgumentCount, requireCategory, requireOverlap } from './operators.js';
import { hasTypeOverlap, joinNumericTypes, joinTypes, narrowType } from './type-algebra.js';

/** Checks the arguments of a call of the function `name`, and returns its term. */
type LibraryRule = (args: readonly Term[], span: Span) => Term;

/** The types that have an order, in the order in which a union is tried. */
const ORDERED_TYPES = [REAL, CHAR, STRING];

function findOrderedType(types: readonly Type[]): Type | undefined {
  return ORDERED_TYPES.find((ordered) => types.every((type) => type.kind !== 'nil' && hasTypeOverlap(type, ordered)));
}

/** Returns the part of `type` that has an order. Throws a `type-mismatch` error at `term` if there is none. */
function requireOrdered(name: string, term: Term, type: Type): Type {
  const ordered = findOrderedType([type]);
  if (ordered) return ordered === REAL ? narrowType(type, 'number')! : ordered;
  const message = `'${name}' needs numbers, characters or strings, but ${printType(type)} has no order`;
  throw new CompileError('type-mismatch', message, term.span!);
}

/** Returns the element type of the set or sequence `term`. */
function requireCollection(name: string, term: Term): Type {
  const collections = (['set', 'seq'] as const).flatMap((category) => narrowType(term.type, category) ?? []);
  if (collections.length > 0) return joinTypes(collections.map(getElementType));
  const message = `'${name}' needs a set or a sequence here, but this is ${printType(term.type)}`;
  const hint = term.type.kind === 'map' ? `for the values of a map, write '${name}([m(k) | k: dom(m)])'` : undefined;
  throw new CompileError('type-mismatch', message, term.span!, hint);
}

function requireSequence(name: string, term: Term): Type {
  return getElementType(requireCategory(term, 'seq', `'${name}'`));
}

/** Defines the rule of a function that has one argument for each parameter of `lower`. */
function defineFunction(name: string, lower: (...args: Term[]) => Term): [string, LibraryRule] {
  return [
    name,
    (args, span) => {
      requireArgumentCount(`'${name}'`, lower.length, args.length, span);
      return lower(...args);
    },
  ];
}

function defineExtremum(name: 'min' | 'max'): [string, LibraryRule] {
  const [, lowerAggregate] = defineFunction(name, (collection) =>
    operation(name, requireOrdered(name, collection, requireCollection(name, collection)), collection),
  );
  const lowerPair = (a: Term, b: Term): Term => {
    const type = requireOrdered(name, a, a.type);
    if (type === CHAR || type === STRING)
      return operation(name, type, operation('seq', createSeqType(type), a, requireOverlap(b, type)));
    const numberType = joinNumericTypes(type, requireCategory(b, 'number', `'${name}'`));
    return createNumberExtremum(name, numberType === REAL ? REAL : INT, a, b);
  };
  return [
    name,
    (args, span) =>
      args.length > 1 && args.length <= MAX_NESTING ? args.reduce(lowerPair) : lowerAggregate(args, span),
  ];
}

function defineCaseConversion(name: 'lower' | 'upper'): [string, LibraryRule] {
  return defineFunction(name, (text) => {
    const types = [CHAR, STRING].filter((type) => hasTypeOverlap(text.type, type));
    return operation(name, joinTypes(types), types.length > 0 ? text : requireOverlap(text, STRING));
  });
}

function requirePattern(pattern: Term): Term {
  if (pattern.kind !== 'constant' || !isText(pattern.value))
    throw new CompileError(
      'bad-pattern',
      "the pattern of 'matches' must be a string literal or a constant",
      pattern.span!,
    );
  const error = findPatternError(pattern.value.join(''));
  if (!error) return pattern;
  const hint = "the syntax is that of a JavaScript regular expression with the 'u' flag";
  throw new CompileError('bad-pattern', `this is not a regular expression: ${error}`, pattern.span!, hint);
}

export const LIBRARY_RULES: ReadonlyMap<string, LibraryRule> = new Map([
  defineFunction('sum', (numbers) => {
    const type = requireCategory(numbers, 'number', "each member for 'sum'", requireCollection('sum', numbers));
    return operation('sum', joinNumericTypes(type, NAT0), numbers);
  }),
  defineExtremum('min'),
  defineExtremum('max'),
  defineFunction('ceil', (number) => (requireCategory(number, 'number', "'ceil'"), createCeiling(number))),
  defineFunction('reverse', (seq) => operation('reverse', createSeqType(requireSequence('reverse', seq)), seq)),
  defineFunction('count', (seq, value) =>
    operation('count', NAT0, seq, requireOverlap(value, requireSequence('count', seq))),
  ),
  defineFunction('sorted', (seq) => {
    requireOrdered('sorted', seq, requireSequence('sorted', seq));
    return operation('sorted', BOOL, seq);
  }),
  defineFunction('permutation', (a, b) =>
    operation('permutation', BOOL, a, requireOverlap(b, createSeqType(requireSequence('permutation', a)))),
  ),
  defineFunction('ord', (character) => operation('ord', NAT0, requireOverlap(character, CHAR))),
  defineFunction('chr', (code) => operation('chr', CHAR, requireOverlap(code, NAT0))),
  defineCaseConversion('lower'),
  defineCaseConversion('upper'),
  defineFunction('matches', (text, pattern) =>
    operation('matches', BOOL, requireOverlap(text, STRING), requirePattern(pattern)),
  ),
]);

/**
 * Checks that `operands` are all numbers, all characters or all strings, and returns the constructor of their
 * comparisons. Characters and strings are compared through integers, so that `<` is always on numbers.
 */
export function createComparisonBuilder(operands: readonly Term[], operatorName: string): typeof compare {
  const type = findOrderedType(operands.map((operand) => operand.type));
  const toCodePoint = (character: Term): Term => operation('ord', NAT0, character);
  if (type === CHAR) return (op: Comparison, a, b) => compare(op, toCodePoint(a), toCodePoint(b));
  if (type === STRING) return (op: Comparison, a, b) => compare(op, operation('textOrder', INT, a, b), numeral(0));
  const firstType = findOrderedType([operands[0]!.type]) ?? REAL;
  for (const operand of operands) {
    if (firstType === REAL) requireCategory(operand, 'number', operatorName);
    else requireOverlap(operand, firstType);
  }
  return compare;
}

/** Lowers a range whose ends are characters. Returns undefined for a range of anything else. */
export function lowerCharacterRange(op: 'setRange' | 'seqRange', ends: readonly Term[]): Term | undefined {
  if (findOrderedType([ends[0]!.type]) !== CHAR) return undefined;
  const range = operation('charRange', STRING, ends[0]!, requireOverlap(ends[1]!, CHAR));
  return op === 'seqRange' ? range : operation('elems', createSetType(CHAR), range);
}
