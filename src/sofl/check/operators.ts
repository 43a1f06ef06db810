import { compare, constant, operation } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import type { Builtin, Term } from '../../logic/terms/term.js';
import {
  BOOL,
  getElementType,
  INT,
  getUnionMembers,
  NAT,
  NAT0,
  NIL,
  REAL,
  createSeqType,
  createSetType,
  type Type,
} from '../../logic/terms/type.js';
import { isEnumLiteral } from '../../logic/values/value.js';
import { findSimilarName, suggestSimilarName } from '../../source/diagnostic.js';
import type { Span } from '../../source/source-file.js';
import { CompileError } from '../diagnostic-collector.js';
import {
  isDynamicType,
  joinTypes,
  hasTypeOverlap,
  narrowType,
  joinNumericTypes,
  type TypeCategory,
} from './type-algebra.js';

const CATEGORY_NAMES: Readonly<Record<TypeCategory, string>> = {
  number: 'a number',
  set: 'a set',
  seq: 'a sequence',
  map: 'a map',
};
const MISMATCH_HINTS: Readonly<Record<string, string>> = {
  'set seq': "'elems' returns a sequence's members, and 'len' its length",
  'set map': "'dom' returns a map's keys, and 'rng' its values",
  'seq set': "'card' returns a set's size",
  'number seq': "sequences are joined with 'conc', and only strings have an order",
  'number set': "sets are combined with 'union', 'inter' and 'diff'",
  'number char': "'ord' returns a character's code point",
  'number enum': 'literals have no order; list them, as in e inset {<A>, <B>}',
};

/**
 * Returns the part of `type` that is in `category`. Throws a `type-mismatch` error that names `operatorName` if there
 * is none.
 */
export function requireCategory(
  term: Term,
  category: TypeCategory,
  operatorName: string,
  type: Type = term.type,
): Type {
  const part = narrowType(type, category);
  if (part) return part;
  const message = `${operatorName} needs ${CATEGORY_NAMES[category]} here, but this is ${printType(type)}`;
  throw new CompileError('type-mismatch', message, term.span!, MISMATCH_HINTS[`${category} ${type.kind}`]);
}

function getEnumLiterals(type: Type): readonly string[] {
  return getUnionMembers(type).flatMap((member) => (member.kind === 'enum' ? member.literals : []));
}

/** Returns `term` if its type overlaps `expected`, and throws a `CompileError` otherwise. */
export function requireOverlap(term: Term, expected: Type): Term {
  const literal = term.kind === 'constant' && isEnumLiteral(term.value) ? (term.value as string) : undefined;
  const expectedLiterals = getEnumLiterals(expected);
  if (literal && expectedLiterals.length > 0 && !expectedLiterals.includes(literal) && !isDynamicType(expected)) {
    const message = `${literal} is not a value of ${printType(expected)}`;
    throw new CompileError(
      'unknown-literal',
      message,
      term.span!,
      suggestSimilarName(literal, expectedLiterals),
      findSimilarName(literal, expectedLiterals),
    );
  }
  if (hasTypeOverlap(term.type, expected)) return term;
  throw new CompileError(
    'type-mismatch',
    `expected ${printType(expected)}, but this is ${printType(term.type)}`,
    term.span!,
  );
}

/** Returns the term `term <> nil`, which is SOFL's `bound(term)`. */
export function createBoundTest(term: Term): Term {
  return compare('<>', term, constant(null, NIL));
}

const getKeyType = (map: Type): Type => (map.kind === 'map' ? map.key : map);
const getValueType = (map: Type): Type => (map.kind === 'map' ? map.value : map);
const createMapType = (key: Type, value: Type): Type => ({ kind: 'map', key, value });
const toUnnamedMapType = (map: Type): Type => createMapType(getKeyType(map), getValueType(map));
const joinElementTypes = (a: Type, b: Type): Type => joinTypes([getElementType(a), getElementType(b)]);
const isNatural = (type: Type): boolean => type.kind === 'int' && type.min !== undefined;

interface OperatorSignature {
  readonly categories: readonly TypeCategory[];
  readonly result: (a: Type, b: Type) => Type;
  /** Returns the type that the second operand must overlap, from the type of the first. */
  readonly second?: (a: Type) => Type;
}

const SETS = { categories: ['set', 'set'], second: (a: Type) => a } as const;
const NUMBERS = { categories: ['number', 'number'] } as const;
const BY_KEY = {
  categories: ['set', 'map'],
  result: (_: Type, map: Type) => toUnnamedMapType(map),
  second: (set: Type) => createMapType(getElementType(set), NIL),
} as const;
const BY_VALUE = {
  categories: ['map', 'set'],
  result: toUnnamedMapType,
  second: (map: Type) => createSetType(getValueType(map)),
} as const;

/**
 * Collection result types are constructed anew, because a result need not satisfy the invariants of an operand's named
 * type.
 */
const SIGNATURES = {
  '+': { ...NUMBERS, result: joinNumericTypes },
  '*': { ...NUMBERS, result: joinNumericTypes },
  '-': { ...NUMBERS, result: (a, b) => joinNumericTypes(joinNumericTypes(a, b), INT) },
  '/': { ...NUMBERS, result: () => REAL },
  '**': { ...NUMBERS, result: (a, b) => (isNatural(b) ? joinNumericTypes(a, a) : REAL) },
  div: { ...NUMBERS, result: () => INT },
  mod: { ...NUMBERS, result: () => NAT0 },
  negate: { categories: ['number'], result: (a) => joinNumericTypes(a, INT) },
  abs: { categories: ['number'], result: (a) => (a.kind === 'int' ? NAT0 : REAL) },
  floor: { categories: ['number'], result: () => INT },
  setRange: { ...NUMBERS, result: (a) => createSetType(a.kind === 'int' ? joinNumericTypes(a, a) : INT) },
  seqRange: { ...NUMBERS, result: (a) => createSeqType(a.kind === 'int' ? joinNumericTypes(a, a) : INT) },
  card: { categories: ['set'], result: () => NAT0 },
  get: { categories: ['set'], result: getElementType },
  union: { categories: ['set', 'set'], result: (a, b) => createSetType(joinElementTypes(a, b)) },
  inter: { ...SETS, result: (a) => createSetType(getElementType(a)) },
  diff: { ...SETS, result: (a) => createSetType(getElementType(a)) },
  subset: { ...SETS, result: () => BOOL },
  psubset: { ...SETS, result: () => BOOL },
  dunion: { categories: ['set'], result: (a) => createSetType(getElementType(a)) },
  dinter: { categories: ['set'], result: (a) => createSetType(getElementType(a)) },
  power: { categories: ['set'], result: (a) => createSetType(createSetType(getElementType(a))) },
  len: { categories: ['seq'], result: () => NAT0 },
  index: { categories: ['seq', 'number'], result: getElementType },
  slice: { categories: ['seq', 'number', 'number'], result: (a) => createSeqType(getElementType(a)) },
  hd: { categories: ['seq'], result: getElementType },
  tl: { categories: ['seq'], result: (a) => createSeqType(getElementType(a)) },
  elems: { categories: ['seq'], result: (a) => createSetType(getElementType(a)) },
  inds: { categories: ['seq'], result: () => createSetType(NAT) },
  conc: { categories: ['seq', 'seq'], result: (a, b) => createSeqType(joinElementTypes(a, b)) },
  dconc: { categories: ['seq'], result: (a) => createSeqType(getElementType(a)) },
  dom: { categories: ['map'], result: (a) => createSetType(getKeyType(a)) },
  rng: { categories: ['map'], result: (a) => createSetType(getValueType(a)) },
  domrt: BY_KEY,
  domrb: BY_KEY,
  rngrt: BY_VALUE,
  rngrb: BY_VALUE,
  override: {
    categories: ['map', 'map'],
    result: (a, b) =>
      createMapType(joinTypes([getKeyType(a), getKeyType(b)]), joinTypes([getValueType(a), getValueType(b)])),
  },
  comp: {
    categories: ['map', 'map'],
    result: (a, b) => createMapType(getKeyType(a), getValueType(b)),
    second: (a) => createMapType(getValueType(a), NIL),
  },
  inverse: { categories: ['map'], result: (a) => createMapType(getValueType(a), getKeyType(a)) },
} satisfies Partial<Record<Builtin, OperatorSignature>>;

export type TypedBuiltin = keyof typeof SIGNATURES;

const NON_FUNCTION_OPERATORS = /^(\W+|div|mod|negate|se[tq]Range|index|slice)$/;

/** Returns the operators of `applyBuiltin` that are written as functions. */
export function getOperatorFunctionNames(): string[] {
  return Object.keys(SIGNATURES).filter((name) => !NON_FUNCTION_OPERATORS.test(name));
}

export function requireArgumentCount(calleeName: string, expected: number, actual: number, span: Span): void {
  if (expected === actual) return;
  throw new CompileError(
    'argument-count',
    `${calleeName} takes ${expected} value${expected === 1 ? '' : 's'}, not ${actual}`,
    span,
  );
}

export function applyBuiltin(op: TypedBuiltin, args: readonly Term[], span: Span): Term {
  const { categories, result, second }: OperatorSignature = SIGNATURES[op];
  const operatorName =
    op === 'negate'
      ? "'-'"
      : op.endsWith('Range')
        ? 'a range'
        : op === 'index' || op === 'slice'
          ? 'an index'
          : `'${op}'`;
  requireArgumentCount(operatorName, categories.length, args.length, span);
  let types = args.map((arg, i) => requireCategory(arg, categories[i]!, operatorName));
  const isDistributed = op === 'dunion' || op === 'dinter' || op === 'dconc';
  if (isDistributed)
    types = [requireCategory(args[0]!, categories[0]!, `each member for ${operatorName}`, getElementType(types[0]!))];
  const [a, b] = types as [Type, Type];
  if (second && !hasTypeOverlap(b, second(a))) {
    throw new CompileError(
      'type-mismatch',
      `${operatorName} cannot combine ${printType(a)} with ${printType(b)}`,
      span,
    );
  }
  return { ...operation(op, result(a, b), ...args), span };
}
