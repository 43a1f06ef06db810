// Operand extraction and integer ranges, which the encodings of all built-ins share.
import type { Operation } from '../../../logic/terms/term.js';
import * as math from '../formulas/arithmetic.js';
import { addConstant, createLiteral, isLessOrEqual } from '../formulas/arithmetic.js';
import { and, conjoinAll, type Expr, SMT_TRUE } from '../formulas/formula.js';
import type { EncodingContext } from './context.js';
import {
  createSingleton,
  type Guarded,
  type GuardedList,
  listIntegersBetween,
  mapList,
  MAX_UNROLLED_ELEMENTS,
} from './guarded-list.js';
import {
  assumeDefined,
  createNumberValue,
  createSeqVariant,
  findCase,
  guardValue,
  isDefined,
  listPositions,
  type MapVariant,
  type SeqVariant,
  type SetVariant,
  type SymbolicValue,
  UNDEFINED,
} from './symbolic-value.js';

interface Operands {
  any: SymbolicValue;
  number: Expr;
  integer: Expr;
  char: Expr;
  set: SetVariant;
  seq: SeqVariant;
  map: MapVariant;
}

export type BuiltinEncoding = (
  args: readonly SymbolicValue[],
  context: EncodingContext,
  term: Operation,
) => SymbolicValue;

/** Returns the case of `value` that has `kind`, with its guard, or undefined if there is none. */
export function extractOperand<Kind extends keyof Operands>(
  value: SymbolicValue,
  kind: Kind,
): Guarded<Operands[Kind]> | undefined;
export function extractOperand(value: SymbolicValue, kind: keyof Operands): Guarded<unknown> | undefined {
  if (kind === 'any') return createSingleton(assumeDefined(value), isDefined(value))[0];
  const match = findCase(value, kind === 'integer' ? 'number' : kind);
  if (!match || !('value' in match.item)) return match;
  const { value: scalar } = match.item;
  return kind === 'integer'
    ? createSingleton(math.floor(scalar), and(match.guard, math.isIntegral(scalar)))[0]
    : { ...match, item: scalar };
}

/** Defines an operation that is undefined unless its operands have the given `kinds`. */
export function defineOperation<const Kinds extends readonly (keyof Operands)[]>(
  kinds: Kinds,
  encode: (...args: [...{ [I in keyof Kinds]: Operands[Kinds[I]] }, EncodingContext, Operation]) => SymbolicValue,
): BuiltinEncoding {
  return (args, context, term) => {
    const operands = kinds.map((kind, i) => extractOperand(args[i]!, kind));
    if (!operands.every((match) => match !== undefined)) return UNDEFINED;
    const result = (encode as (...items: unknown[]) => SymbolicValue)(
      ...operands.map(({ item }) => item),
      context,
      term,
    );
    const areOperandsValid = conjoinAll(operands.map(({ guard }) => guard));
    return guardValue(
      areOperandsValid,
      result.cutoff ? { ...result, cutoff: and(areOperandsValid, result.cutoff) } : result,
    );
  };
}

/**
 * Encodes the integers from `low` to `high`. If the range is too large to unroll, the encoding is exact only up to
 * `sizeBound` elements, which `isExact` expresses.
 */
export function encodeIntegerRange(
  low: Expr,
  high: Expr,
  sizeBound: number,
): { seq: SeqVariant; members: () => GuardedList<SymbolicValue>; isExact: Expr } {
  const span = addConstant(math.subtract(high, low), 1);
  const isBounded = sizeBound < Infinity && span.high > MAX_UNROLLED_ELEMENTS;
  const seq = createSeqVariant(
    math.clampToInterval(span, { low: 0, high: isBounded ? sizeBound : Infinity }),
    (position) => createNumberValue(math.add(position, addConstant(low, -1))),
  );
  const getMembers = (): GuardedList<SymbolicValue> =>
    isBounded ? listItems(seq) : mapList(listIntegersBetween(low, high), createNumberValue);
  return { seq, members: getMembers, isExact: isBounded ? isLessOrEqual(span, createLiteral(sizeBound)) : SMT_TRUE };
}

export function listItems(seq: SeqVariant): GuardedList<SymbolicValue> {
  return mapList(listPositions(seq), seq.at);
}
