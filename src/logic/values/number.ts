import Fraction from 'fraction.js';
import { chargeSteps } from '../limits.js';

/**
 * An exact number in its one canonical form: a safe integer is a `number` (never -0), a larger one a
 * `bigint`, and only a non-integer is a Fraction. So equal integers are `===`.
 */
export type Num = number | bigint | Fraction;
export type Integer = number | bigint;
type FractionParts = [numerator: bigint, denominator: bigint];

const MAX_SAFE = Number.MAX_SAFE_INTEGER;

export function isNum(value: unknown): value is Num {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof Fraction;
}

export function isInteger(value: unknown): value is Integer {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function fromBigInt(value: bigint): Integer {
  return value >= -MAX_SAFE && value <= MAX_SAFE ? Number(value) : value;
}

/**
 * A `Fraction` whose numerator and denominator are safe integers. Storing them as doubles avoids BigInt arithmetic for
 * typical decimals.
 */
class SmallFraction {
  constructor(
    readonly numerator: number,
    readonly denominator: number,
  ) {}

  get s(): bigint {
    return this.numerator < 0 ? -1n : 1n;
  }

  get n(): bigint {
    return BigInt(Math.abs(this.numerator));
  }

  get d(): bigint {
    return BigInt(this.denominator);
  }
}
Object.setPrototypeOf(SmallFraction.prototype, Fraction.prototype);

function createSmallFraction(numerator: number, denominator: number): Num {
  return denominator === 1 ? numerator + 0 : (new SmallFraction(numerator, denominator) as unknown as Fraction);
}

// Returns NaN for a large number, which then fails every `isInSafeRange` test.
function getSmallNumerator(value: unknown): number {
  return typeof value === 'number' ? value : value instanceof SmallFraction ? value.numerator : NaN;
}

function getSmallDenominator(value: unknown): number {
  return value instanceof SmallFraction ? value.denominator : 1;
}

function isInSafeRange(value: number): boolean {
  return value <= MAX_SAFE && value >= -MAX_SAFE;
}

function computeGcd(a: number, b: number): number {
  while (b > 0x7fffffff || (a > 0x7fffffff && b > 0)) {
    const remainder = a % b;
    a = b;
    b = remainder;
  }
  if (b === 0) return a;
  // A separate loop, so that V8 keeps its variables in 32-bit integers.
  let x = a | 0;
  let y = b | 0;
  while (y !== 0) {
    const remainder = (x % y) | 0;
    x = y;
    y = remainder;
  }
  return x;
}

function reduceFraction(numerator: number, denominator: number): Num {
  const divisor = computeGcd(Math.abs(numerator), Math.abs(denominator)) * Math.sign(denominator);
  return createSmallFraction(numerator / divisor, denominator / divisor);
}

/** Returns `numerator / denominator`, which must be in lowest terms with a positive `denominator`. */
export function createReducedRatio(numerator: bigint, denominator: bigint): Num {
  const signed = fromBigInt(numerator);
  if (denominator === 1n || signed === 0) return signed;
  if (typeof signed === 'number' && denominator <= MAX_SAFE) return createSmallFraction(signed, Number(denominator));
  const fraction = Object.create(Fraction.prototype) as Fraction;
  fraction.s = numerator < 0n ? -1n : 1n;
  fraction.n = numerator < 0n ? -numerator : numerator;
  fraction.d = denominator;
  return fraction;
}

/** Returns the bit length of `value`, rounded up to a multiple of 4. */
export function estimateBitLength(value: bigint): number {
  return 4 * value.toString(16).length;
}

/** Euclid's algorithm for a positive `b`. It charges steps for each BigInt division, by the length of the operands. */
function computeLargeGcd(a: bigint, b: bigint): bigint {
  if (a < 0n) a = -a;
  let divisionCost = 0;
  for (let count = 0; a > MAX_SAFE || b > MAX_SAFE; count++) {
    if (b === 0n) return a;
    if (count % 64 === 2) divisionCost = estimateBitLength(b) >> 7;
    chargeSteps(8 + divisionCost);
    [a, b] = [b, a % b];
  }
  return BigInt(computeGcd(Number(a), Number(b)));
}

/** Multiplies `a / b` by `c / d`. Cancelling crosswise first (Knuth, TAOCP 4.5.1) keeps the GCD operands small. */
function multiplyLarge([a, b]: FractionParts, [c, d]: FractionParts): Num {
  const [first, second] = [computeLargeGcd(a, d), computeLargeGcd(c, b)];
  return createReducedRatio((a / first) * (c / second), (b / second) * (d / first));
}

/** Adds `a / b` and `c / d`. Only a common factor of `b` and `d` can cancel in the sum (Knuth, TAOCP 4.5.1). */
function addLarge([a, b]: FractionParts, [c, d]: FractionParts): Num {
  const common = computeLargeGcd(b, d);
  const numerator = a * (d / common) + c * (b / common);
  const divisor = computeLargeGcd(numerator, common);
  return createReducedRatio(numerator / divisor, (b / common) * (d / divisor));
}

/** Returns `numerator / denominator`, for a nonzero `denominator`. */
export function createRatio(numerator: Integer, denominator: Integer): Num {
  if (typeof numerator === 'number' && typeof denominator === 'number') return reduceFraction(numerator, denominator);
  return divide(fromBigInt(BigInt(numerator)), fromBigInt(BigInt(denominator)))!;
}

/** Returns true if arithmetic on `value` needs no BigInt. */
export function isSmallNumber(value: Num): boolean {
  return typeof value === 'number' || value instanceof SmallFraction;
}

/** Returns the numerator and denominator of `value` in lowest terms, with the sign on the numerator. */
export function getFractionParts(value: Num): FractionParts {
  return isInteger(value) ? [BigInt(value), 1n] : [value.s * value.n, value.d];
}

/** Parses a decimal such as `-12`, `0.25` or `1e-7` exactly. Returns `undefined` if `text` is not one. */
export function parseDecimal(text: string): Num | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, integerDigits = '', fractionDigits = '', exponent = '0'] = match;
  if (integerDigits === '' && fractionDigits === '') return undefined;
  const digits = BigInt(sign + integerDigits + fractionDigits);
  const shift = Number(exponent) - fractionDigits.length;
  return shift >= 0 ? fromBigInt(digits * 10n ** BigInt(shift)) : createDecimal(digits, -shift);
}

/** Returns `digits / 10 ** decimalPlaces`. Only the factors 2 and 5 can cancel, which avoids a slow GCD computation. */
function createDecimal(digits: bigint, decimalPlaces: number): Num {
  let [n, d] = [digits < 0n ? -digits : digits, 10n ** BigInt(decimalPlaces)];
  for (const prime of [2n, 5n])
    for (let i = 0; i < decimalPlaces && n % prime === 0n; i++) [n, d] = [n / prime, d / prime];
  return createReducedRatio(digits < 0n ? -n : n, d);
}

/** Converts the finite double `value` to its shortest round-trip decimal: 0.1 becomes 1/10. */
export function fromDouble(value: number): Num {
  if (Number.isSafeInteger(value)) return value + 0;
  // Distinct decimals of up to 15 digits round to distinct doubles, so one that round-trips is the shortest.
  for (let scale = 100; scale <= 1e14 && Math.abs(value) * scale < 1e15; scale *= 1000) {
    const digits = Math.round(value * scale);
    if (digits / scale === value) return reduceFraction(digits, scale);
  }
  return parseDecimal(String(value))!;
}

/** Returns the double nearest to `value`. */
export function toDouble(value: Num): number {
  if (typeof value !== 'object') return Number(value);
  if (isSmallNumber(value)) return getSmallNumerator(value) / getSmallDenominator(value);
  // A quotient of more than 64 bits, with a sticky bit for a nonzero remainder, rounds to the same double as the
  // fraction.
  const shift = 72 + estimateBitLength(value.d) - estimateBitLength(value.n);
  const [numerator, denominator] =
    shift > 0 ? [value.n << BigInt(shift), value.d] : [value.n, value.d << BigInt(-shift)];
  const quotient = (numerator / denominator) | (numerator % denominator === 0n ? 0n : 1n);
  const half = shift >> 1;
  return Number(value.s * quotient) * 2 ** -half * 2 ** (half - shift);
}

function addSigned(a: Num, b: Num, sign: 1 | -1): Num {
  const leftDenominator = getSmallDenominator(a);
  const rightDenominator = getSmallDenominator(b);
  const left = getSmallNumerator(a) * rightDenominator;
  const right = sign * getSmallNumerator(b) * leftDenominator;
  if (
    isInSafeRange(left) &&
    isInSafeRange(right) &&
    isInSafeRange(left + right) &&
    isInSafeRange(leftDenominator * rightDenominator)
  ) {
    return leftDenominator === 1 || rightDenominator === 1
      ? createSmallFraction(left + right, leftDenominator * rightDenominator)
      : reduceFraction(left + right, leftDenominator * rightDenominator);
  }
  if (isInteger(a) && isInteger(b)) return fromBigInt(BigInt(a) + BigInt(sign) * BigInt(b));
  const [numerator, denominator] = getFractionParts(b);
  return addLarge(getFractionParts(a), [sign > 0 ? numerator : -numerator, denominator]);
}

export function add(a: Num, b: Num): Num {
  return typeof a === 'number' && typeof b === 'number' && isInSafeRange(a + b) ? a + b : addSigned(a, b, 1);
}

export function subtract(a: Num, b: Num): Num {
  return typeof a === 'number' && typeof b === 'number' && isInSafeRange(a - b) ? a - b : addSigned(a, b, -1);
}

export function multiply(a: Num, b: Num): Num {
  const numerator = getSmallNumerator(a) * getSmallNumerator(b);
  const denominator = getSmallDenominator(a) * getSmallDenominator(b);
  if (isInSafeRange(numerator) && isInSafeRange(denominator))
    return denominator === 1 ? numerator + 0 : reduceFraction(numerator, denominator);
  if (isInteger(a) && isInteger(b)) return fromBigInt(BigInt(a) * BigInt(b));
  return multiplyLarge(getFractionParts(a), getFractionParts(b));
}

export function divide(a: Num, b: Num): Num | undefined {
  if (b === 0) return undefined;
  const numerator = getSmallNumerator(a) * getSmallDenominator(b);
  const denominator = getSmallDenominator(a) * getSmallNumerator(b);
  if (isInSafeRange(numerator) && isInSafeRange(denominator)) return reduceFraction(numerator, denominator);
  const [c, d] = getFractionParts(b);
  return multiplyLarge(getFractionParts(a), c < 0n ? [-d, -c] : [d, c]);
}

export function negate(value: Num): Num {
  return subtract(0, value);
}

export function abs(value: Num): Num {
  return compareNumbers(value, 0) < 0 ? negate(value) : value;
}

export function floor(value: Num): Integer {
  if (isInteger(value)) return value;
  if (!isSmallNumber(value)) return fromBigInt(value.s < 0n ? -(value.n / value.d) - 1n : value.n / value.d);
  const numerator = getSmallNumerator(value);
  return (numerator - (numerator % getSmallDenominator(value))) / getSmallDenominator(value) - (numerator < 0 ? 1 : 0);
}

export function ceiling(value: Num): Integer {
  return negate(floor(negate(value))) as Integer;
}

/** Returns -1, 0 or 1 if `a` is less than, equal to or greater than `b`. */
export function compareNumbers(a: Num, b: Num): number {
  if (isInteger(a) && isInteger(b)) return a < b ? -1 : a > b ? 1 : 0;
  const left = getSmallNumerator(a) * getSmallDenominator(b);
  const right = getSmallNumerator(b) * getSmallDenominator(a);
  if (isInSafeRange(left) && isInSafeRange(right)) return left < right ? -1 : left > right ? 1 : 0;
  const [[p, q], [r, s]] = [getFractionParts(a), getFractionParts(b)];
  return q === s ? compareNumbers(p, r) : compareNumbers(p * s, r * q);
}
