import * as fc from 'fast-check';
import Fraction from 'fraction.js';
import { expect, test } from 'vitest';
import {
  add,
  compareNumbers,
  divide,
  floor,
  fromDouble,
  multiply,
  parseDecimal,
  getFractionParts,
  createRatio,
  subtract,
  toDouble,
  type Num,
} from '../../../src/logic/values/number.js';
import { createRunParameters } from '../../support/runs.js';

const integers = fc.oneof(...[20n, 2n ** 27n, 2n ** 33n, 2n ** 54n, 2n ** 80n].map((size) => fc.bigInt(-size, size)));
const fractions = fc
  .tuple(
    integers,
    fc.oneof(
      fc.constant(1n),
      integers.filter((d) => d !== 0n),
    ),
  )
  .map(([n, d]) => new Fraction(n, d));
const toNum = (value: Fraction) => createRatio(value.s * value.n, value.d);

test('arithmetic is exact and canonical on both sides of 2^53', async () => {
  await fc.assert(
    fc.property(fractions, fractions, (p, q) => {
      const [a, b] = [toNum(p), toNum(q)];
      expect([add(a, b), subtract(a, b), multiply(a, b), floor(a)]).toStrictEqual(
        [p.add(q), p.sub(q), p.mul(q), p.floor()].map(toNum),
      );
      expect(divide(a, b)).toStrictEqual(q.n === 0n ? undefined : toNum(p.div(q)));
      expect(compareNumbers(a, b)).toBe(p.compare(q));
      expect(getFractionParts(a)).toEqual([p.s * p.n, p.d]);
    }),
    createRunParameters(2000),
  );
});

test('a double converts to its shortest decimal and round-trips', async () => {
  const doubles = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((n) => n / 1000),
    fc.double({ min: 0.001, max: 1e6, noNaN: true }),
  );
  await fc.assert(
    fc.property(doubles, (double) => {
      expect(fromDouble(double)).toStrictEqual(parseDecimal(String(double)));
      expect(toDouble(fromDouble(double))).toBe(double + 0);
    }),
    createRunParameters(2000),
  );
  expect(fromDouble(-0.35)).toStrictEqual(createRatio(-7, 20));
});

test('toDouble returns the nearest double for long decimals', async () => {
  await fc.assert(
    fc.property(fc.bigInt(-(10n ** 40n), 10n ** 40n), fc.integer({ min: -330, max: 20 }), (digits, exponent) => {
      const text = `${digits}e${exponent}`;
      fc.pre(Math.abs(Number(text)) > 1e-300);
      expect(toDouble(parseDecimal(text) as Num)).toBe(Number(text));
    }),
    createRunParameters(1000),
  );
});
