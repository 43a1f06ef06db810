import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printValue } from '../../src/logic/terms/print.js';
import { conformsToType } from '../../src/logic/values/type-membership.js';
import { areValuesEqual } from '../../src/logic/values/value.js';
import { buildInputModel } from '../../src/solving/input-model/input-node.js';
import { getValueSlots } from '../../src/solving/input-model/value-slots.js';
import { createRunParameters } from '../support/runs.js';
import { createEnvironmentArbitrary, VARIABLES } from '../support/terms.js';
import { generateCases, generateValidCases } from './support.js';

const generateTexts = (options = {}) =>
  generateValidCases('process P(s: string) n: nat0 post n = len(s) end_process;', 60, options).map(({ s }) => s);

test('the first 60 strings have whitespace, digits, non-ASCII letters and a key of Object.prototype', () => {
  const texts = generateTexts();
  for (const pattern of [/^\s+\S/, /\S\s+$/, /^\s+$/, /\n|\r/, /^\d+$/, /[A-Z]/, /[^\0-\xa0]/, /^__proto__$/])
    expect(texts).toContainEqual(expect.stringMatching(pattern));
});

test('astral characters need `extremes`, and a token-based target gets only visible ASCII', () => {
  const astral = /[^\0-\uffff]/u;
  expect(generateTexts().join('')).not.toMatch(astral);
  expect(generateTexts({ extremes: 1000 }).join('')).toMatch(astral);
  expect(generateTexts({ extremes: 1000, isTokenBased: true }).join('')).toMatch(/^[!-~]+$/);
});

test('a string with a line break is printed on one line', () => {
  expect(printValue(['a', '\r', '\n'])).toBe(String.raw`['a', '\r', '\n']`);
});

test('pairs of strings differ only in case, by padding and by a suffix', () => {
  const pairs = generateValidCases('process P(a, b: string) same: bool post same = (a = b) end_process;', 100).filter(
    ({ a, b }) => a !== b && a.trim() && b.trim(),
  );
  expect(pairs.some(({ a, b }) => a.toLowerCase() === b.toLowerCase())).toBe(true);
  expect(pairs.some(({ a, b }) => a.trim() === b.trim())).toBe(true);
  expect(pairs.some(({ a, b }) => a.startsWith(b) || b.startsWith(a))).toBe(true);
});

test.each([
  ['x: int', 'x >= 4000', ({ x }) => x === 3999],
  ['x, y: nat', 'x + y < 700', ({ x, y }) => x + y === 700],
  ['x: real', 'x <= 2.5', ({ x }) => x > 2.5 && x < 2.6],
  ['x: seq of int', 'len(x) <= 5', ({ x }) => x.length === 6],
  ['x: string', 'len(x) >= 8', ({ x }) => Array.from(x).length === 7],
])('the invalid case for %s is just outside %s', (inputs, pre, isAdjacent) => {
  const cases = generateCases(`process P(${inputs}) r: int pre ${pre} post r = 0 end_process;`, 5);
  expect(cases.find(({ origin }) => origin === 'invalid')).toSatisfy(isAdjacent);
});

test('every slot holds a value of its type, and replacing it with that value changes nothing', async () => {
  const { roots } = buildInputModel(VARIABLES.map(({ type }) => type));
  const property = fc.property(createEnvironmentArbitrary(), (values) => {
    for (const { node, value, replaceValue } of getValueSlots(roots, values)) {
      expect(conformsToType(value, node.type)).toBe(true);
      expect(areValuesEqual(replaceValue(value), values)).toBe(true);
    }
  });
  await fc.assert(property, createRunParameters(50));
});
