import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../../src/api/judge.js';
import { createRunParameters } from '../support/runs.js';
import { parseValidSpecification } from '../support/sofl.js';

const TOTAL = 'function Total(q: seq of real): real == if q = [] then 0 else hd(q) + Total(tl(q)) end_function;';

function createJudge(inputs: string, formula: string) {
  const specification = parseValidSpecification(
    `process P(${inputs}) r: real post r = ${formula} end_process; ${TOTAL}`,
  );
  return (inputValues, r: number, options = {}) =>
    judge(specification, { inputs: inputValues }, { outputs: { r } }, options).kind;
}

const reals = fc
  .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -6, max: 6 }))
  .map(([digits, exponent]) => Number(`${digits}e${exponent}`));
const sumValues = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

describe('the default tolerance', () => {
  test('rejects a small absolute error in a large value', () => {
    const getKind = createJudge('now: real', 'now + 1.5');
    const now = 1_800_000_000.1;
    expect([now + 1.5, now, now + 1.499].map((r) => getKind({ now }, r))).toEqual([
      'pass',
      'wrong-result',
      'wrong-result',
    ]);
  });

  test('accepts toFixed at a tie, but only on the side of the binary value', async () => {
    const [getKind, getProductKind] = ['x', 'x * 1.1'].map((amount) =>
      createJudge('x: real', `floor(${amount} * 100 + 0.5) / 100`),
    );
    await fc.assert(
      fc.property(fc.nat(99_999), (count) => {
        const [tie, x] = [Number(`${count}5e-3`), Number(`${count}5e-2`)];
        expect(getKind({ x: tie }, Number(tie.toFixed(2)))).toBe('pass');
        expect(getProductKind({ x }, Number((x * 1.1).toFixed(2)))).toBe('pass');
      }),
      createRunParameters(60),
    );
    expect([getKind({ x: 1.045 }, 1.04), getKind({ x: 0.125 }, 0.12), getKind({ x: 8.345 }, 8.34)]).toEqual([
      'pass',
      'wrong-result',
      'wrong-result',
    ]);
  });

  test.each(['Total(q)', 'sum(q)'])(
    'accepts %s in any order, and rejects an error beyond rounding',
    async (formula) => {
      const getKind = createJudge('q: seq of real', formula);
      await fc.assert(
        fc.property(fc.array(reals, { minLength: 1, maxLength: 40, size: 'max' }), (values) => {
          const q = [...values, ...values.slice(1).map((value) => 0 - value)];
          for (const order of [q, q.toReversed(), q.toSorted((a, b) => a - b)])
            expect(getKind({ q }, sumValues(order))).toBe('pass');
          expect(getKind({ q }, values[0] + 1e-10 * (1 + sumValues(q.map(Math.abs))))).toBe('wrong-result');
        }),
        createRunParameters(15),
      );
    },
  );

  // prettier-ignore
  test.each<[string, (a: number, b: number, c: number) => number]>([
    ['a * (b - c)', (a, b, c) => a * b - a * c],
    ['a + (b - a) * c', (a, b, c) => a * (1 - c) + b * c],
    ['(a - 32) * 5 / 9', (a) => a / 1.8 - 160 / 9],
    ['(a + b + c) / 3', (a, b, c) => c / 3 + b / 3 + a / 3],
    ['a * b * c', (a, b, c) => Number((c * a * b).toPrecision(15))],
    ['a * 1.05 ** 300', (a) => Array(300).fill(1.05).reduce((total, rate) => total * rate, a)],
    ['(a * a + b * b) ** 0.5', (a, b) => Math.hypot(a, b)],
  ])('accepts an equivalent formula for %s', async (formula, implementation) => {
    const getKind = createJudge('a, b, c: real', formula);
    await fc.assert(
      fc.property(reals, reals, reals, (a, b, c) => {
        expect(getKind({ a, b, c }, implementation(a, b, c))).toBe('pass');
      }),
      createRunParameters(60),
    );
  });
});

test('the option tolerance allows a relative error', () => {
  const getKind = createJudge('a: real', 'a / 3');
  expect([undefined, 1e-7, 1e-5].map((tolerance) => getKind({ a: 1 }, 0.333333, { tolerance }))).toEqual([
    'wrong-result',
    'wrong-result',
    'pass',
  ]);
  expect(() => getKind({ a: 1 }, 0, { tolerance: 1 })).toThrow(/tolerance/);
});
