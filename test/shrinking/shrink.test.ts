import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TRUE } from '../../src/logic/terms/build.js';
import { toJson } from '../../src/logic/values/json.js';
import { conformsToType } from '../../src/logic/values/type-membership.js';
import { getComplexity, isSimpler } from '../../src/shrinking/order.js';
import { Shrinker, shrinkInputs } from '../../src/shrinking/shrink.js';
import { buildInputModel } from '../../src/solving/input-model/input-node.js';
import { fromJson } from '../support/json.js';
import { createRunParameters } from '../support/runs.js';
import { parseProcess } from '../support/sofl.js';
import { VARIABLES, createEnvironmentArbitrary } from '../support/terms.js';

async function shrinkJsonInputs(
  inputs: string,
  pre: string,
  start: unknown[],
  isFailing: (...values: never[]) => boolean,
) {
  const process = parseProcess(`module M; process P(${inputs}) y: int pre ${pre} post y = 0 end_process; end_module;`);
  const types = process.inputs.map(({ type }) => type);
  const toJsonValues = (values) => values.map((value, i) => toJson(value, types[i]));
  const failing = start.map((value, i) => fromJson(value, types[i]));
  return toJsonValues(
    await shrinkInputs(process.inputs, process.pre, failing, async (values) => isFailing(...toJsonValues(values))),
  );
}

function getValidCandidates(shrinker, values) {
  return [...shrinker.getShrinkCandidates(values)].filter((candidate) => candidate !== undefined);
}

test.each([
  ['a threshold', 'x: int', 'true', [987654], (x) => x >= 1234, [1234]],
  ['the condition', 'x: int', 'x > 50', [987654], () => true, [51]],
  ['equal variables', 'a, b: int', 'true', [7331, 7331], (a, b) => a === b && a > 2, [3, 3]],
  ['a fixed distance', 'a, b: nat0', 'true', [90800, 90000], (a, b) => a === b + 800, [800, 0]],
  ['an equation', 'a, b: nat0', 'a = 2 * b + 1', [9001, 4500], (a) => a > 10, [11, 5]],
  ['a duplicate', 'q: seq of int', 'true', [[5, 90, -3, 41, 90, 7]], (q) => new Set(q).size < q.length, [[0, 0]]],
  [
    'a shared character',
    'a, b: string',
    'true',
    ['x%y%', 'q%'],
    (a, b) => b !== '' && a.split(b.at(-1)).length > 2,
    ['aa', 'a'],
  ],
  ['equal strings', 'a, b: string', 'true', ['K9_z', 'K9_z'], (a, b) => a === b && a !== '', ['a', 'a']],
  [
    'two cases of a letter',
    'a, b: string',
    'true',
    ['WX', 'wx'],
    (a, b) => a !== b && a.toLowerCase() === b,
    ['A', 'a'],
  ],
  [
    'distinct names',
    'q: set of string',
    '"" notin q',
    [['Q7', 'zz', '#', '_k', 'M']],
    (q) => q.length > 4,
    [['a', 'b', 'c', 'd', 'e']],
  ],
  ['a string', 's: string', 'true', ['x9_z.k'], (s) => s.includes('.') && s.length > 1, ['a.']],
  ['a real', 'r: real', 'true', [734.218], (r) => r > 2.5, [3]],
  [
    'a key',
    'm: map nat to int, k: nat',
    'k inset dom(m)',
    [
      [
        [4, 9],
        [617, -20],
        [900, 1],
      ],
      617,
    ],
    (m, k) => new Map(m).get(k) < 0,
    [[[1, -1]], 1],
  ],
])('shrinks to the simplest case, given %s', async (_, inputs, pre, start, isFailing, expected) => {
  const result = await shrinkJsonInputs(inputs, pre, start, isFailing);
  // The shrink order does not rank permutations of a string.
  const sortCharacters = (value) => (typeof value === 'string' ? Array.from(value).sort().join('') : value);
  expect(result.map(sortCharacters)).toEqual(expected.map(sortCharacters));
});

test('every shrink candidate is well typed and strictly simpler', async () => {
  const shrinker = new Shrinker(VARIABLES, TRUE);
  const { roots } = buildInputModel(VARIABLES.map(({ type }) => type));
  await fc.assert(
    fc.property(createEnvironmentArbitrary(), (values) => {
      const candidates = getValidCandidates(shrinker, values);
      const complexity = getComplexity(roots, values);
      // `a` is an unconstrained integer, so setting it to 0 is always a candidate.
      if (values[0] !== 0) expect(candidates).toContainEqual(values.with(0, 0));
      expect(candidates.length).toBeGreaterThan(0);
      for (const candidate of candidates) {
        expect(candidate.every((value, i) => conformsToType(value, VARIABLES[i].type))).toBe(true);
        expect(isSimpler(getComplexity(roots, candidate), complexity)).toBe(true);
      }
    }),
    createRunParameters(30),
  );
});

test('a candidate that violates an equation is repaired through the other variable', () => {
  const { inputs, pre } = parseProcess(
    'module M; process P(a, b: nat0) y: int pre a = 2 * b + 1 post y = 0 end_process; end_module;',
  );
  const candidates = getValidCandidates(new Shrinker(inputs, pre), [9001, 4500]);
  expect(candidates).toContainEqual([4501, 2250]);
  expect(candidates.filter(([a, b]) => a !== 2 * b + 1)).toEqual([]);
});

test('repairing a set of unbounded integers draws only safe integers', async () => {
  const keys = Array.from({ length: 30 }, (_, i) => 1000 + 7 * i);
  const pre = 'card(s) >= 30 and (forall[n: s] | n mod 7 = 6)';
  const [shrunkKeys] = await shrinkJsonInputs('s: set of int', pre, [keys], () => true);
  expect(shrunkKeys.filter(Number.isSafeInteger)).toHaveLength(30);
});
