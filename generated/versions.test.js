// Written by `vibrato generate` with seed 1. Generate it again when the specification changes.
// `run` calls the implementation, and its verdict is 'pass' if the result meets the defining condition.
// A case has an `expected` value only where the specification allows no other. `~name` is a store before the call.
import { describe, expect, test } from 'vitest';
import { assertUpToDate, bind, loadSpecification } from 'vibrato/runtime';
import * as implementation from '../specs/versions/versions.ts';

const specification = loadSpecification([
  {
    name: 'versions.sofl',
    text: `/* Precedence of semantic versions, by section 11 of Semantic Versioning 2.0.0 (semver.org). */
module SYSTEM_Versions;
const
  numeric = "0|[1-9][0-9]{0,8}";
  alphanumeric = "[0-9]*[A-Za-z-][0-9A-Za-z-]*";
type
  Label = string;
  Version = composed of major: nat0  minor: nat0  patch: nat0  prerelease: seq of Label end;
inv forall[label: Label] | matches(label, numeric) or matches(label, alphanumeric);

function CompareNumbers(a, b: nat0): int
== max(-1, min(1, a - b))
end_function;

/* Numeric labels have no leading zero, so the shorter one is the smaller. They precede all other labels. */
function CompareLabels(a, b: Label): int
== if a = b then 0
   else if matches(a, numeric) <> matches(b, numeric) then (if matches(a, numeric) then -1 else 1)
   else if matches(a, numeric) and len(a) <> len(b) then CompareNumbers(len(a), len(b))
   else if a < b then -1
   else 1
end_function;

function ComparePrereleases(a, b: seq of Label): int
== if a = [] or b = [] then CompareNumbers(len(a), len(b))
   else if hd(a) = hd(b) then ComparePrereleases(tl(a), tl(b))
   else CompareLabels(hd(a), hd(b))
end_function;

process Compare(a, b: Version) order: int
post if a.major <> b.major then order = CompareNumbers(a.major, b.major)
     else if a.minor <> b.minor then order = CompareNumbers(a.minor, b.minor)
     else if a.patch <> b.patch then order = CompareNumbers(a.patch, b.patch)
     /* A release follows its prereleases. */
     else if a.prerelease = [] or b.prerelease = [] then order = CompareNumbers(len(b.prerelease), len(a.prerelease))
     else order = ComparePrereleases(a.prerelease, b.prerelease)
end_process;
end_module;
`,
  },
]);

test('the suite is up to date with its specification', ({ skip }) => {
  const files = [new URL('../specs/versions/versions.sofl', import.meta.url)];
  const command = 'npx vibrato generate ../specs/versions/versions.sofl --format vitest --impl ../specs/versions/versions.ts --cases 30';
  assertUpToDate(specification, files, command, skip);
});

describe('Compare', () => {
  const run = bind(specification, 'SYSTEM_Versions.Compare', implementation);

  describe('S1: when a.major <> b.major then order = CompareNumbers(a.major, b.major)', () => {
    test.for([
      {
        given: { a: { major: 13, minor: 62, patch: 6, prerelease: [] }, b: { major: 0, minor: 395, patch: 100, prerelease: [] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 5, minor: 25, patch: 85, prerelease: ['9380', '9', 'b', '9100', '0'] }, b: { major: 6, minor: 7, patch: 5, prerelease: ['19', 'aa', 'a0'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 1736, minor: 37, patch: 96, prerelease: ['Z-LlG', '901290609', '999995092', '12705x', '7', '689140920', '999939a', '--f', '8'] }, b: { major: 1, minor: 19, patch: 63, prerelease: ['Ad6', 'H-Z', '0', '397914950', '799379e', '126994400', '0', '17', '0'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 54, minor: 342, patch: 16, prerelease: ['0', '0', '8100', '1zkt', '0', '-', '0-'] }, b: { major: 53, minor: 343, patch: 16, prerelease: ['0', '0', '8100', '1zkt', '0', '-', '0-'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 100, minor: 37, patch: 96, prerelease: ['Z-LlG', '901290609', '999995092', '12705x', '7', '689140920', '999939a', '--f', '8'] }, b: { major: 1, minor: 19, patch: 63, prerelease: ['Ad6', 'H-Z', '0', '397914950', '799379e', '126994400', '0', '17', '0'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 520601, minor: 183, patch: 434, prerelease: ['100287004', '0', '0', 'Z--0E--', '320981032', 'd', '0', '10037', '705928980', '0', 'Aa', '0', '8P-AWG1Va-', '99', '0', '0', '8777A', '990980090', '0', 'aS9-96z4zFA3-dsK66r-0mtk09-Js9-----1-Z', '45870099', '999449537', '389', '0', 'B', '790959928', '0', '14870905', '0', '0ap', '1755022', '0', '316252766'] }, b: { major: 2, minor: 98, patch: 3, prerelease: ['8-AiOp9ZA', '606418999', 'a3', '9', '199D', 'W-', '94', '--Jt7--a', '0', '0', 'a907969059', 'aZ', '1', '0', '0x10', '0z0--', '0', '9-', 'a', '16', '0', '9993', 'b', '24498a0', '0', '0', '960---39iZ', '0'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 0, minor: 0, patch: 6, prerelease: ['3000', '-aN--E-', '50943', '79', '-3qMzA0a9', '600', '0'] }, b: { major: 47, minor: 0, patch: 2, prerelease: ['3000', '600', '-aN--E-', '-3qMzA0a9', '50943', '79', '0'] } },
        expected: { order: -1 },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S2: when a.major = b.major and a.minor <> b.minor then order = CompareNumbers(a.minor, b.minor)', () => {
    test.for([
      {
        given: { a: { major: 2, minor: 0, patch: 60, prerelease: ['z9-do', '99', '49s', 'N-', '039U', '9He--'] }, b: { major: 2, minor: 100, patch: 60, prerelease: ['0a6L-q5zM0', 'c', '0', '-', 'a0', '900690929', '9A', 'aZzAZz', '998849006', '0', 'zb', '9-0k-j-D', '60g', 'Z', '-3--oz-A', '696901979', '0', '19605'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 10, minor: 1203, patch: 1, prerelease: ['17', '9oT-yg-Z-axqP-iAPpaaW--0--7'] }, b: { major: 10, minor: 1202, patch: 1, prerelease: ['c0-', '6130', '7', '-9z90Z9-Q2D', 'constructor'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 0, minor: 0, patch: 20, prerelease: ['559035209'] }, b: { major: 0, minor: 1, patch: 20, prerelease: ['559035209'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 15, minor: 67, patch: 20, prerelease: ['1090', '0', 'C-BaTV-93-0-', '-', '800695975', '909302000', '5', '0', '0', '4M', '2', '1', '0', '69x-z--aZy', '0', 'OZZ06-as-e0a7PG-08PaZE-61a5A9-UL-Az-', 'a'] }, b: { major: 15, minor: 66, patch: 20, prerelease: ['0', '-', '3', '0', '1996', '0', '40', '00A', '0', '0', '7', '17', '307568190', '-z-A-', '5F4', 'A9z9'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 43, minor: 19, patch: 17, prerelease: ['0', 'ZZ', '629300999'] }, b: { major: 43, minor: 17, patch: 24, prerelease: ['1000000', 'QZ', 'A'] } },
        expected: { order: 1 },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S3: when a.major = b.major and a.minor = b.minor and a.patch <> b.patch then order = CompareNumbers(a.patch, b.patch)', () => {
    test.for([
      {
        given: { a: { major: 2, minor: 2, patch: 0, prerelease: ['1000000', '990hY5-Z-088', '0', '9-5', '0'] }, b: { major: 2, minor: 2, patch: 2, prerelease: ['1000000', '990hY5-Z-088', '0', '9-5', '0'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 100, minor: 93, patch: 4, prerelease: ['0', '0', '800200Z', '0'] }, b: { major: 100, minor: 93, patch: 3, prerelease: ['9', '0', '9'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 3, minor: 0, patch: 226, prerelease: ['907Z', '393', '79', 'a0'] }, b: { major: 3, minor: 0, patch: 227, prerelease: ['907Z', '393', '79', 'a0'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 0, minor: 41, patch: 99, prerelease: ['0a', '0', 'hasOwnProperty'] }, b: { major: 0, minor: 41, patch: 0, prerelease: ['aq', '0ud'] } },
        expected: { order: 1 },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S4: when a.major = b.major and a.minor = b.minor and a.patch = b.patch and (a.prerelease = [] or b.prerelease = []) then order = CompareNumbers(len(b.prerelease), len(a.prerelease))', () => {
    test.for([
      {
        given: { a: { major: 31, minor: 0, patch: 63, prerelease: [] }, b: { major: 31, minor: 0, patch: 63, prerelease: ['10000000', '190-0f0AZ-3n99'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 37, minor: 73, patch: 12, prerelease: ['Z', '59d80'] }, b: { major: 37, minor: 73, patch: 12, prerelease: [] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 2, minor: 473663, patch: 5, prerelease: [] }, b: { major: 2, minor: 473663, patch: 5, prerelease: [] } },
        expected: { order: 0 },
      },
      {
        given: { a: { major: 26, minor: 29, patch: 33, prerelease: ['693900809', '0', '409619309', '0', 'o0--oNN0Az-a', '0', '168839077', '5', '0', '0', '0', '99Z', 'a', '692100959', '236', 'E0', '12010', '0', '0t', '0', '926017940', '0', '0', '9', '10929499', '0', 'a390909019', '0', '100599099', '0', '3Dt2z-0--zZ', '0', '0', '0', '0', '156290902', 'constructor', '89'] }, b: { major: 26, minor: 29, patch: 33, prerelease: [] } },
        expected: { order: -1 },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });

  describe('S5: when a.major = b.major and a.minor = b.minor and a.patch = b.patch and a.prerelease <> [] and b.prerelease <> [] then order = ComparePrereleases(a.prerelease, b.prerelease)', () => {
    test.for([
      {
        given: { a: { major: 0, minor: 0, patch: 0, prerelease: ['950045059', '489099938'] }, b: { major: 0, minor: 0, patch: 0, prerelease: ['950045059', '950045059'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 1, minor: 2, patch: 2, prerelease: ['0', '9', '1'] }, b: { major: 1, minor: 2, patch: 2, prerelease: ['0', '1', '0'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 3, minor: 0, patch: 127, prerelease: ['907Z', '393', '79', 'a0'] }, b: { major: 3, minor: 0, patch: 127, prerelease: ['907Z', '393', '79', 'a0'] } },
        expected: { order: 0 },
      },
      {
        given: { a: { major: 37, minor: 73, patch: 12, prerelease: ['906'] }, b: { major: 37, minor: 73, patch: 12, prerelease: ['82'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 0, minor: 0, patch: 0, prerelease: ['1', '9'] }, b: { major: 0, minor: 0, patch: 0, prerelease: ['1', '15', '0', '0', 'i', '90', '0', 'vG0ZZ6-y7', 'valueOf', 'V', '0', '0', '139', '0', '-', '950203990'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 41746, minor: 9350, patch: 59, prerelease: ['3--', '0--', '49808'] }, b: { major: 41746, minor: 9350, patch: 59, prerelease: ['3--'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 9, minor: 0, patch: 0, prerelease: ['-a', '940900', '995927089', '1', '-', '0', '295', '0', '0', '0', '0', '939100525', '1090'] }, b: { major: 9, minor: 0, patch: 0, prerelease: ['a', '0', '400838052', 'Z-', '0', '90599', 'Y-azaZ0oLf-', '709116099', '153993930', '16901', '0', '9', '0952Z8ZZ'] } },
        expected: { order: -1 },
      },
      {
        given: { a: { major: 7, minor: 7, patch: 5, prerelease: ['9380', '100000', 'b', '9100', '0'] }, b: { major: 7, minor: 7, patch: 5, prerelease: ['9380', '5', 'CC-40ZZFs', '0', 'a0'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 65, minor: 74, patch: 0, prerelease: ['0', '10000000'] }, b: { major: 65, minor: 74, patch: 0, prerelease: ['0', '2999990'] } },
        expected: { order: 1 },
      },
      {
        given: { a: { major: 0, minor: 0, patch: 0, prerelease: ['1', '1', 'znqk', '70915', '0', '901', 'null', '0', '00-p', '00-', '0', 'Kzaa6--0Rz--', '100', '0'] }, b: { major: 0, minor: 0, patch: 0, prerelease: ['1', '9', '70915', '0', 'l', 'null', '0', '00-p', '00-', '0', 'Kzaa6--0Rz--', '345190919', '0'] } },
        expected: { order: -1 },
      },
    ])('case %# $given', async ({ given, expected }, { skip }) => {
      const { verdict, details, results } = await run(given, skip);
      expect(verdict, details).toBe('pass');
      expect(results).toEqual(expected);
    });
  });
});
