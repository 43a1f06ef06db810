import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addIntervals,
  areIntervalsDisjoint,
  encloseNumbers,
  getAbsInterval,
  getAbsOperandInterval,
  getRemainderInterval,
  intersectIntervals,
  isEmptyInterval,
  isInExactInterval,
  isInInterval,
  joinIntervals,
  multiplyIntervals,
  negateInterval,
  subtractIntervals,
  UNBOUNDED_INTERVAL,
} from '../../../src/logic/analysis/interval.js';
import { createRatio } from '../../../src/logic/values/number.js';
import { createRunParameters } from '../../support/runs.js';

const distances = fc.constantFrom(0, 1, 2, 7, Infinity);
const samples = fc
  .tuple(fc.integer({ min: -9, max: 9 }), distances, distances)
  .map(([value, below, above]) => [value, { low: value - below, high: value + above }] as const);

test('each operation contains the result for every pair of operands', async () => {
  const property = fc.property(samples, samples, ([x, a], [y, b]) => {
    const divisor = Math.abs(y);
    const results = [
      [x + y, addIntervals(a, b)],
      [x - y, subtractIntervals(a, b)],
      [x * y, multiplyIntervals(a, b)],
      [-x, negateInterval(a)],
      [Math.abs(x), getAbsInterval(a)],
      [x, getAbsOperandInterval(getAbsInterval(a))],
      [x, joinIntervals(a, b)],
      [y, joinIntervals(a, b)],
      ...(y === 0 ? [] : [[((x % divisor) + divisor) % divisor, getRemainderInterval(b)]]),
    ];
    expect(results.filter(([value, interval]) => !isInInterval(value, interval))).toEqual([]);
    expect(isInInterval(x, intersectIntervals(a, b))).toBe(isInInterval(x, b));
    expect(areIntervalsDisjoint(a, b)).toBe(isEmptyInterval(intersectIntervals(a, b)));
  });
  await fc.assert(property, createRunParameters(300));
});

test('arithmetic on intervals is tight', () => {
  const [a, b] = [encloseNumbers([3, -2, 0]), encloseNumbers([-5, 4])];
  expect(addIntervals(a, b)).toEqual({ low: -7, high: 7 });
  expect(subtractIntervals(a, b)).toEqual({ low: -6, high: 8 });
  expect(multiplyIntervals(a, b)).toEqual({ low: -15, high: 12 });
  expect(getRemainderInterval(b)).toEqual({ low: 0, high: 4 });
  expect(multiplyIntervals({ low: 0, high: 0 }, UNBOUNDED_INTERVAL)).toEqual({ low: 0, high: 0 });
});

test('an exact interval distinguishes numbers that round to the same double', () => {
  const low = 2n ** 60n;
  expect([low - 1n, low].map((value) => isInExactInterval(value, { low }))).toEqual([false, true]);
  expect(isInExactInterval(createRatio(1, 3), { high: createRatio(1, 4) })).toBe(false);
});
