// Written by `vibrato generate` with seed 1. Generate it again when the specification changes.
// `run` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an `expected` value only where the specification allows no other. `~name` is a store before the call.
import { describe, expect, test } from 'vitest';
import { assertUpToDate, bind, loadSpecification } from 'vibrato/runtime';
import * as implementation from '../specs/triangle/triangle.ts';

const specification = loadSpecification([
  {
    name: 'triangle.sofl',
    text: `/* The triangle example as Liu and Nakajima published it. Its guards overlap, so most
   inputs allow more than one answer; triangle-corrected gives each input exactly one. */
module SYSTEM_Triangle;

process Classify(d1, d2, d3: int) kind: string
pre  true
post d1 = d2 and d2 = d3               and kind = "equilateral triangle"
  or (d1 = d2 or d2 = d3 or d1 = d3)    and kind = "isosceles triangle"
  or (d1 <> d2 or d2 <> d3 or d1 <> d3) and kind = "other triangle"
  or (d1 <= 0 or d2 <= 0 or d3 <= 0)    and kind = "non-triangle"
end_process;

end_module;
`,
  },
]);

test('the suite is up to date with its specification', ({ skip }) => {
  const files = [new URL('../specs/triangle/triangle.sofl', import.meta.url)];
  const command = 'npx vibrato generate ../specs/triangle/triangle.sofl --format vitest --impl ../specs/triangle/triangle.ts --cases 30';
  assertUpToDate(specification, files, command, skip);
});

describe('Classify', () => {
  const run = bind(specification, 'SYSTEM_Triangle.Classify', implementation);

  describe('S1: when d1 = d2 and d2 = d3 then kind = "equilateral triangle"', () => {
    test.for([
      { given: { d1: 30, d2: 30, d3: 30 } },
      { given: { d1: 2, d2: 2, d3: 2 } },
      { given: { d1: 55, d2: 55, d3: 55 } },
    ])('case %# $given', async ({ given }, { skip }) => {
      const { verdict, details } = await run(given, skip);
      expect(verdict, details).toBe('pass');
    });
  });

  describe('S2: when d1 = d2 or d2 = d3 or d1 = d3 then kind = "isosceles triangle"', () => {
    test.for([
      { given: { d1: 1, d2: 1, d3: 1 } },
      { given: { d1: 100, d2: 100, d3: 99 } },
      { given: { d1: -1, d2: 28, d3: 28 } },
      { given: { d1: -27, d2: -27, d3: -26 } },
      { given: { d1: 4, d2: 0, d3: 4 } },
      { given: { d1: 15, d2: 14, d3: 14 } },
    ])('case %# $given', async ({ given }, { skip }) => {
      const { verdict, details } = await run(given, skip);
      expect(verdict, details).toBe('pass');
    });
  });

  describe('S3: when d1 <> d2 or d2 <> d3 or d1 <> d3 then kind = "other triangle"', () => {
    test.for([
      { given: { d1: 1, d2: 589771, d3: 55 }, expected: { kind: 'other triangle' } },
      { given: { d1: 30, d2: 0, d3: 29 } },
      { given: { d1: 0, d2: 52, d3: 53 } },
      { given: { d1: 589772, d2: 589771, d3: -1 } },
      { given: { d1: 5, d2: 6, d3: 6 } },
      { given: { d1: 7, d2: 1, d3: 8 }, expected: { kind: 'other triangle' } },
      { given: { d1: 62, d2: 9, d3: 1 }, expected: { kind: 'other triangle' } },
      { given: { d1: -100, d2: -101, d3: -102 } },
      { given: { d1: -6, d2: -6, d3: -476708 } },
      { given: { d1: 589772, d2: 3, d3: 589772 } },
      { given: { d1: 1, d2: 1555, d3: 1556 }, expected: { kind: 'other triangle' } },
      { given: { d1: 340, d2: 341, d3: 0 } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      if (expected) expect(results).toEqual(expected);
    });
  });

  describe('S4: when d1 <= 0 or d2 <= 0 or d3 <= 0 then kind = "non-triangle"', () => {
    test.for([
      { given: { d1: -58, d2: -57, d3: -55 } },
      { given: { d1: 76, d2: 75, d3: 0 } },
      { given: { d1: 0, d2: 0, d3: 0 } },
      { given: { d1: 99, d2: -1, d3: 100 } },
      { given: { d1: 1, d2: 4, d3: 0 } },
      { given: { d1: 15, d2: 5710, d3: -846 } },
      { given: { d1: 0, d2: 1, d3: 2 } },
      { given: { d1: -1, d2: 6, d3: 5 } },
      { given: { d1: 340, d2: 0, d3: 341 } },
    ])('case %# $given', async ({ given }, { skip }) => {
      const { verdict, details } = await run(given, skip);
      expect(verdict, details).toBe('pass');
    });
  });
});
