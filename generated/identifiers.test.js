// Written by `vibrato generate` with seed 1. Generate it again when the specification changes.
// `run` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an `expected` value only where the specification allows no other. `~name` is a store before the call.
import { describe, expect, test } from 'vitest';
import { assertUpToDate, bind, loadSpecification } from 'vibrato/runtime';
import * as implementation from '../specs/identifiers/identifiers.ts';

const specification = loadSpecification([
  {
    name: 'identifiers.sofl',
    text: `/* Account names: a letter, then letters, digits and single inner hyphens, in at most 20 characters. */
module SYSTEM_Identifiers;
const format = "[A-Za-z](-?[A-Za-z0-9])*";
type Verdict = {<Valid>, <TooLong>, <Malformed>};

process Validate(name: string) verdict: Verdict
FSF: matches(name, format) and len(name) <= 20 && verdict = <Valid>
  || matches(name, format) and len(name) > 20 && verdict = <TooLong>
  || others && verdict = <Malformed>
end_process;

/* Names that differ only in case and hyphens have the same key. */
process ToKey(name: string) key: string
pre  matches(name, format)
post key = lower([c | c in name & c <> '-'])
end_process;
end_module;
`,
  },
]);

test('the suite is up to date with its specification', ({ skip }) => {
  const files = [new URL('../specs/identifiers/identifiers.sofl', import.meta.url)];
  const command = 'npx vibrato generate ../specs/identifiers/identifiers.sofl --format vitest --impl ../specs/identifiers/identifiers.ts --cases 30';
  assertUpToDate(specification, files, command, skip);
});

describe('Validate', () => {
  const run = bind(specification, 'SYSTEM_Identifiers.Validate', implementation);

  describe('S1: when matches(name, format) and len(name) <= 20 then verdict = <Valid>', () => {
    test.for([
      { given: { name: 'a-z' }, expected: { verdict: 'Valid' } },
      { given: { name: 'n95v-d-Y-9XF0yTaaf-s' }, expected: { verdict: 'Valid' } },
      { given: { name: 'aA' }, expected: { verdict: 'Valid' } },
      { given: { name: 'arW-5IZ-9-6-B-sk9aV' }, expected: { verdict: 'Valid' } },
      { given: { name: 'vrkZz-7i0-s-zy-Ama-Z' }, expected: { verdict: 'Valid' } },
      { given: { name: 'A' }, expected: { verdict: 'Valid' } },
      { given: { name: 'yyyyyyyyy' }, expected: { verdict: 'Valid' } },
      { given: { name: 'a0' }, expected: { verdict: 'Valid' } },
      { given: { name: 'aa' }, expected: { verdict: 'Valid' } },
      { given: { name: 'A-OQi0xf-e-9' }, expected: { verdict: 'Valid' } },
      { given: { name: 'a-a' }, expected: { verdict: 'Valid' } },
      { given: { name: 'Z' }, expected: { verdict: 'Valid' } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S2: when matches(name, format) and len(name) > 20 then verdict = <TooLong>', () => {
    test.for([
      { given: { name: 'Z9-Z-mg-0z-6-g-9-9L-A' }, expected: { verdict: 'TooLong' } },
      { given: { name: 'H-z-A-zz-9-8-zZ-z4d-E-z-5-ah-P-Z-99-zkt-P' }, expected: { verdict: 'TooLong' } },
      { given: { name: 'z-aA0-9Am3-z-9-z-W2-A-A9-jZW-wz-Pr' }, expected: { verdict: 'TooLong' } },
      { given: { name: 'Z9-Z-0g-0z-6-g-1-9L-9' }, expected: { verdict: 'TooLong' } },
      { given: { name: 'EN6-91A-01M-r-Mp9-a4mZ-45-4' }, expected: { verdict: 'TooLong' } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S3: when not (matches(name, format) and len(name) <= 20) and not (matches(name, format) and len(name) > 20) then verdict = <Malformed>', () => {
    test.for([
      { given: { name: 'ir\\kİx中Brüw{üb8931,qb' }, expected: { verdict: 'Malformed' } },
      { given: { name: ' \'*ZZZ0-L\\é' }, expected: { verdict: 'Malformed' } },
      { given: { name: 'zl@@\u000d' }, expected: { verdict: 'Malformed' } },
      { given: { name: 'vx  fqpiZ y q	y' }, expected: { verdict: 'Malformed' } },
      { given: { name: 'a:' }, expected: { verdict: 'Malformed' } },
      { given: { name: '' }, expected: { verdict: 'Malformed' } },
      { given: { name: '`' }, expected: { verdict: 'Malformed' } },
      { given: { name: 'a.a' }, expected: { verdict: 'Malformed' } },
      { given: { name: ' dhx' }, expected: { verdict: 'Malformed' } },
      { given: { name: '[' }, expected: { verdict: 'Malformed' } },
      { given: { name: '0\nY{1>Ym02m:aC^y5ob中8^8[n' }, expected: { verdict: 'Malformed' } },
      { given: { name: '27722727' }, expected: { verdict: 'Malformed' } },
      { given: { name: 'a`' }, expected: { verdict: 'Malformed' } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});

describe('ToKey', () => {
  const run = bind(specification, 'SYSTEM_Identifiers.ToKey', implementation);

  describe('S1: when true then key = lower([c | c in name & c <> \'-\'])', () => {
    test.for([
      { given: { name: 'a-z' }, expected: { key: 'az' } },
      {
        given: { name: 'y-1fftqtig-5iziiattl-5a9mzllyy5txssm-1-00-0-0-l' },
        expected: { key: 'y1fftqtig5iziiattl5a9mzllyy5txssm10000l' },
      },
      { given: { name: 'J-06-Z' }, expected: { key: 'j06z' } },
      { given: { name: 'a9' }, expected: { key: 'a9' } },
      { given: { name: 'A' }, expected: { key: 'a' } },
      { given: { name: 'valueOf' }, expected: { key: 'valueof' } },
      { given: { name: 'hV-B' }, expected: { key: 'hvb' } },
      { given: { name: 'D-7-62-Q' }, expected: { key: 'd762q' } },
      { given: { name: 'aa' }, expected: { key: 'aa' } },
      { given: { name: 'A-rUf-0Zzy-0-9-s' }, expected: { key: 'aruf0zzy09s' } },
      { given: { name: 'ow-9-9-R8' }, expected: { key: 'ow99r8' } },
      { given: { name: 'A-A-x-ZZ-99-M' }, expected: { key: 'aaxzz99m' } },
      { given: { name: 'mA-e-t-pHzRK' }, expected: { key: 'maetphzrk' } },
      { given: { name: 'az' }, expected: { key: 'az' } },
      { given: { name: 'aaE-Q' }, expected: { key: 'aaeq' } },
      { given: { name: 'z' }, expected: { key: 'z' } },
      { given: { name: 'a00' }, expected: { key: 'a00' } },
      { given: { name: 'Az-X-4-Za-ZXA1' }, expected: { key: 'azx4zazxa1' } },
      { given: { name: 'd9-1ra-s0-2E-8-P-I' }, expected: { key: 'd91ras02e8pi' } },
      { given: { name: 'a-0' }, expected: { key: 'a0' } },
      { given: { name: 'Z0' }, expected: { key: 'z0' } },
      { given: { name: 'b-U-r6-A2aZ-9-wz-N-Z' }, expected: { key: 'bur6a2az9wznz' } },
      { given: { name: 'p90-a-57-0-H-0j-Z-U-6Q' }, expected: { key: 'p90a570h0jzu6q' } },
      { given: { name: 'aA' }, expected: { key: 'aa' } },
      { given: { name: 'C5-g0M3-z-F' }, expected: { key: 'c5g0m3zf' } },
      { given: { name: 'a-a' }, expected: { key: 'aa' } },
      { given: { name: 'bMA-8-99-y' }, expected: { key: 'bma899y' } },
      { given: { name: 'aZ' }, expected: { key: 'az' } },
      { given: { name: 'a0' }, expected: { key: 'a0' } },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});
