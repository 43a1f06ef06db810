import { fromDouble, isNum, toDouble } from '../logic/values/number.js';
import { printValue } from '../logic/terms/print.js';
import { findValue, type Scalar } from '../logic/values/traverse.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';

function isBigInt(scalar: Scalar): boolean {
  return typeof scalar === 'bigint';
}

/** Returns true if `scalar` is a fraction that changes when it is converted to a double. */
function isInexactAsDouble(scalar: Scalar): boolean {
  if (typeof scalar !== 'object' || !isNum(scalar)) return false;
  const double = toDouble(scalar);
  return !(Number.isFinite(double) && areValuesEqual(fromDouble(double), scalar));
}

/**
 * Returns an error message if a real in `inputValues` is not exactly representable as a double. The implementation
 * would receive the rounded value, while the oracle judges the exact one.
 */
export function findInexactReal(inputValues: readonly Value[]): string | undefined {
  const real = findValue(inputValues, isInexactAsDouble);
  return real === undefined ? undefined : `${printValue(real)} has no exact form as a double`;
}

/**
 * Returns an error message if a JavaScript number cannot represent a value in `inputValues`. Every result is
 * representable, since it may be a `bigint`.
 */
export function findJavaScriptRepresentationError(inputValues: readonly Value[]): string | undefined {
  const integer = findValue(inputValues, isBigInt);
  return integer === undefined
    ? findInexactReal(inputValues)
    : `${printValue(integer)} is beyond JavaScript's safe integers`;
}
