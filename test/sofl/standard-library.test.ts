import { expect, test } from 'vitest';
import { printTerm } from '../../src/logic/terms/print.js';
import { parseProcess } from '../support/sofl.js';
import { evaluateExpression, getDiagnosticCodes, lowerExpression } from './support.js';

const INPUTS = 'n: int, x: real, c: char, w: string, q: seq of int, m: map int to int';

test.each([
  ['[sum([]), sum([1, 1, 0.5]), sum({1, 1})]', '[0, 2.5, 1]'],
  ['[min(2, 1.5), max(1, 3, 2), ceil(-1.5), ceil(2)]', '[1.5, 3, -1, 2]'],
  ['max([])', 'undefined'],
  ['[min({"b", "ab"}), max("a", "B")]', '["ab", "a"]'],
  ['[sorted([]), sorted([1, 1]), sorted("ba"), sorted(["a", "ab"])]', '[true, true, false, true]'],
  ['[permutation([1, 1, 2], [1, 2, 2]), permutation("ab", "ba")]', '[false, true]'],
  ['chr(1114112)', 'undefined'],
  ['[upper("straße"), [upper(\'ß\')], lower("É")]', '["STRASSE", "ß", "é"]'],
  ['["" < "a" < "aa" < "b", \'Z\' < \'a\', "｡" < "😀"]', '[true, true, true]'],
  ['[matches("ab", "a|ab"), matches("abc", "ab")]', '[true, false]'],
])('%s is %s', (expression, value) => expect(evaluateExpression(expression)).toBe(value));

test.each([
  'min(n, 1) + max(q) + ceil(x) + sum(q) + count(q, n)',
  "'a' <= c and w > \"k\" and c inset {'0', ..., '9'}",
  'matches(lower(w), "\\d+") and permutation(reverse(q), q)',
])('%s prints as written', (text) => expect(printTerm(lowerExpression(text, '', INPUTS))).toBe(text));

test.each([
  ['sum(w)', 'type-mismatch'],
  ['sum(m)', 'type-mismatch'],
  ['max(n)', 'type-mismatch'],
  ['max(c, 1)', 'type-mismatch'],
  ['min()', 'argument-count'],
  ['sorted([true])', 'type-mismatch'],
  ['c < w', 'type-mismatch'],
  ['q < q', 'type-mismatch'],
  ['count(q, c)', 'type-mismatch'],
  ['matches(w, w)', 'bad-pattern'],
  ['matches(w, "(")', 'bad-pattern'],
  ['unchanged(n)', 'not-a-store'],
])('%s is a %s error', (expression, code) =>
  expect(getDiagnosticCodes(`process P(${INPUTS}) y: universal post y = (${expression}) end_process;`)).toEqual([code]),
);

test('a declaration shadows the built-in of its name', () => {
  expect(evaluateExpression('sum(1, 2)', 'function sum(a, b: int): int == a * b end_function;')).toBe('2');
  expect(evaluateExpression('count(1)', 'const count = [7];')).toBe('7');
  expect(evaluateExpression('let max = 1 in max(max, 2)')).toBe('2');
});

test('unchanged compares each store, or part of one, with its old value', () => {
  const text = `var a: int; m: map int to int; process P(k: int) ext wr a wr m post unchanged(a, m(k)) end_process;`;
  expect(printTerm(parseProcess(text, 'P').post)).toBe('a = ~a and m(k) = ~m(k)');
});
