import { expect, test } from 'vitest';
import { toDisjunctiveNormalForm } from '../../../src/logic/analysis/normal-form.js';
import { printTerm } from '../../../src/logic/terms/print.js';
import { simplifyTerm } from '../../../src/logic/analysis/simplify.js';
import { parseProcess } from '../../support/sofl.js';

const parsePredicate = (text: string) =>
  parseProcess(`process P(x, y: int, z: real, c: {<A>, <B>}, q: seq of int) r: int pre ${text} post r = 1 end_process;`)
    .pre;

test.each([
  ['x + 10 - 3 < 20', 'x < 13'],
  ['x - y - 800 < 0', 'x < y + 800'],
  ['10 - x >= 2 * 3', 'x <= 4'],
  ['2 * (x + 1) + 2 * y < 7', 'x + y <= 2'],
  ['2 * z < 5', 'z < 2.5'],
  ['2 * x = 5', 'false'],
  ['q(1 + x - 2 * y + x - 4) = 0', 'q(2 * x - 2 * y - 3) = 0'],
  ['q(20 - (x + 5)) = 0', 'q(15 - x) = 0'],
  ['x > 0 and x > 5 and x < 9 and x <> 12', 'x > 5 and x < 9'],
  ['x > 2 and x < 4', 'x = 3'],
  ['x < y and y < x', 'false'],
  ['x < 3 or x < 7', 'x < 7'],
  ['c <> <B> and c = <A>', 'c = <A>'],
  ['if 1 < 2 then x = y else false', 'x = y'],
  ['hd(q) - hd(q) = 0', 'hd(q) - hd(q) = 0'],
  ['hd(q) > 1 and hd(q) < 0', 'hd(q) > 1 and hd(q) < 0'],
])('%s simplifies to %s', (text, expected) => {
  expect(printTerm(simplifyTerm(parsePredicate(text)))).toBe(expected);
});

test('toDisjunctiveNormalForm returns undefined above its limit', () => {
  const createClauses = (count: number) =>
    parsePredicate(Array.from({ length: count }, (_, i) => `(x = ${i} or y = ${i})`).join(' and '));
  expect(toDisjunctiveNormalForm(createClauses(3), 8)).toHaveLength(8);
  expect(toDisjunctiveNormalForm(createClauses(60), 1000)).toBeUndefined();
});
