import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getDistance } from '../../src/generation/distance.js';
import { areValuesEqual, createMapValue, createSetValue } from '../../src/logic/values/value.js';
import { createRunParameters } from '../support/runs.js';
import { COLOUR, createEnvironmentArbitrary } from '../support/terms.js';

test('distance is defined for every type', () => {
  expect(getDistance(3, -4)).toBe(7);
  expect(getDistance('<Red>', '<Blue>', COLOUR)).toBe(2);
  expect(getDistance(Array.from('kitten'), Array.from('sitting'))).toBe(3);
  expect(getDistance(createSetValue([1, 2, 3]), createSetValue([3, 4]))).toBe(3);
  expect(
    getDistance(
      createMapValue([
        [1, 1],
        [2, 2],
      ]),
      createMapValue([
        [2, 3],
        [5, 5],
      ]),
    ),
  ).toBe(3);
});

test('distance is symmetric, and 0 only for equal values', async () => {
  await fc.assert(
    fc.property(createEnvironmentArbitrary(), createEnvironmentArbitrary(), (a, b) => {
      a.forEach((value, i) => {
        expect(getDistance(value, b[i]) === 0).toBe(areValuesEqual(value, b[i]));
        expect(getDistance(value, b[i])).toBe(getDistance(b[i], value));
      });
    }),
    createRunParameters(100),
  );
});
