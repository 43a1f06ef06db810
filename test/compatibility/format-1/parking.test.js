// Written by `vibrato generate` with seed 1. Generate it again when the specification changes.
// `run` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an `expected` value only where the specification allows no other. `~name` is a store before the call.
import { describe, expect, test } from 'vitest';
import { bind, loadSpecification } from 'vibrato/runtime';

const implementation = new URL('./parking.snl', import.meta.url);

const specification = loadSpecification([
  {
    name: 'parking.sofl',
    text: `/* What a car park charges, in cents, for a stay of up to a week. */
module SYSTEM_Parking;

const grace = 15; hourly = 250; dailyCap = 1800; day = 1440;

process Fee(minutes: nat0, resident: bool) cents: nat0
pre  minutes <= 7 * day
post if minutes <= grace then cents = 0
     else if resident then cents = Tariff(minutes) div 2
     else cents = Tariff(minutes)
end_process;

/* Each hour that is begun is charged, up to a cap for each day. */
function Tariff(minutes: nat0): nat0
== let hours = (minutes mod day + 59) div 60
   in (minutes div day) * dailyCap + (if hours * hourly < dailyCap then hours * hourly else dailyCap)
end_function;

end_module;
`,
  },
]);

describe('Fee', () => {
  const run = bind(specification, 'SYSTEM_Parking.Fee', implementation);

  describe('S1: when minutes <= grace then cents = 0', () => {
    test.for([
      { given: { minutes: 0, resident: true }, expected: { cents: 0 } },
      { given: { minutes: 15, resident: false }, expected: { cents: 0 } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S2: when minutes > grace and resident then cents = Tariff(minutes) div 2', () => {
    test.for([
      { given: { minutes: 10080, resident: true }, expected: { cents: 6300 } },
      { given: { minutes: 3361, resident: true }, expected: { cents: 2700 } },
      { given: { minutes: 1439, resident: true }, expected: { cents: 900 } },
      { given: { minutes: 16, resident: true }, expected: { cents: 125 } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S3: when minutes > grace and not resident then cents = Tariff(minutes)', () => {
    test.for([
      { given: { minutes: 16, resident: false }, expected: { cents: 250 } },
      { given: { minutes: 10080, resident: false }, expected: { cents: 12600 } },
      { given: { minutes: 6480, resident: false }, expected: { cents: 9000 } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});
