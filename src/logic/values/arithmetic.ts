import { EvaluationLimitError, MAX_NUMBER_BITS, chargeSteps } from '../limits.js';
import {
  abs,
  add,
  compareNumbers,
  divide,
  floor,
  fromBigInt,
  isInteger,
  isNum,
  isSmallNumber,
  multiply,
  negate,
  getFractionParts,
  createReducedRatio,
  estimateBitLength,
  subtract,
  type Num,
} from './number.js';
import { compareValues, isEnumLiteral, type Value } from './value.js';

type BinaryOperator = (a: Value, b: Value) => Value | undefined;

function throwNumberSizeLimit(): never {
  throw new EvaluationLimitError(`a number has more than ${MAX_NUMBER_BITS} bits`);
}

/**
 * Charges steps for a large `value` according to its bit length, so that the step limit also bounds time. Returns
 * `value`.
 */
function chargeForNumber(value: Num | undefined): Num | undefined {
  if (value === undefined || isSmallNumber(value)) return value;
  const bits = Math.max(...getFractionParts(value).map(estimateBitLength));
  if (bits > MAX_NUMBER_BITS) throwNumberSizeLimit();
  chargeSteps((isInteger(value) ? 16 : 64) + (bits >> 4));
  return value;
}

function createNumericOperator(applyOperator: (a: Num, b: Num) => Num | undefined): BinaryOperator {
  return (a, b) => (isNum(a) && isNum(b) ? chargeForNumber(applyOperator(a, b)) : undefined);
}

function createOrderingOperator(acceptsOrder: (order: number) => boolean): BinaryOperator {
  return (a, b) => {
    if (isNum(a) && isNum(b)) return acceptsOrder(compareNumbers(a, b));
    const areCharacters = typeof a === 'string' && typeof b === 'string' && !isEnumLiteral(a) && !isEnumLiteral(b);
    return areCharacters ? acceptsOrder(compareValues(a, b)) : undefined;
  };
}

function createDivisionOperator(applyOperator: (a: bigint, b: bigint) => bigint): BinaryOperator {
  return (a, b) =>
    isInteger(a) && isInteger(b) && b !== 0
      ? chargeForNumber(fromBigInt(applyOperator(BigInt(a), BigInt(b))))
      : undefined;
}

function computeEuclideanRemainder(a: bigint, b: bigint): bigint {
  const truncatedRemainder = a % b;
  return truncatedRemainder >= 0n ? truncatedRemainder : b > 0n ? truncatedRemainder + b : truncatedRemainder - b;
}

function computeExactRoot(value: bigint, degree: bigint): bigint {
  let root = 0n;
  for (let bit = BigInt(estimateBitLength(value)) / degree; bit >= 0n && degree <= MAX_NUMBER_BITS; bit--) {
    chargeSteps(10);
    if ((root | (1n << bit)) ** degree <= value) root |= 1n << bit;
  }
  if (value > 1n && root ** degree !== value)
    throw new EvaluationLimitError('a power is irrational, so it has no exact value');
  return value > 1n ? root : value;
}

function computePower(base: Num, exponent: Num): Num | undefined {
  const [exponentNumerator, degree] = getFractionParts(exponent);
  if (exponentNumerator < 0n) return base === 0 ? undefined : computePower(divide(1, base)!, negate(exponent));
  const [numerator, denominator] = getFractionParts(base);
  if (degree > 1n)
    return numerator < 0n
      ? undefined
      : computePower(
          createReducedRatio(computeExactRoot(numerator, degree), computeExactRoot(denominator, degree)),
          exponentNumerator,
        );
  if (base === 0 || base === 1 || base === -1)
    return exponentNumerator === 0n ? 1 : exponentNumerator % 2n === 0n ? base * base : base;
  const baseBits = Math.log2(Math.min(Number.MAX_VALUE, Math.max(Math.abs(Number(numerator)), Number(denominator))));
  if (baseBits * Number(exponentNumerator) > MAX_NUMBER_BITS) throwNumberSizeLimit();
  // Powers of coprime integers are coprime.
  return createReducedRatio(numerator ** exponentNumerator, denominator ** exponentNumerator);
}

export const ARITHMETIC = {
  '<': createOrderingOperator((order) => order < 0),
  '<=': createOrderingOperator((order) => order <= 0),
  '>': createOrderingOperator((order) => order > 0),
  '>=': createOrderingOperator((order) => order >= 0),
  '+': createNumericOperator(add),
  '-': createNumericOperator(subtract),
  '*': createNumericOperator(multiply),
  '/': createNumericOperator(divide),
  '**': createNumericOperator(computePower),
  div: createDivisionOperator((a, b) => (a - computeEuclideanRemainder(a, b)) / b),
  mod: createDivisionOperator(computeEuclideanRemainder),
  quot: createDivisionOperator((a, b) => a / b),
  negate: (a: Value) => (isNum(a) ? negate(a) : undefined),
  abs: (a: Value) => (isNum(a) ? abs(a) : undefined),
  floor: (a: Value) => (isNum(a) ? floor(a) : undefined),
};
