import { describe, expect, test } from 'vitest';
import { toJson } from '../../src/logic/values/json.js';
import { createResultEnumerator, createUniquenessCheck } from '../../src/oracle/expected-results.js';
import { createOracle } from '../../src/oracle/oracle.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { fromJson } from '../support/json.js';
import { parseProcess } from '../support/sofl.js';

function loadCase(text: string, json: unknown[]) {
  const form = deriveScenarios(parseProcess(text));
  return { form, inputValues: json.map((value, i) => fromJson(value, form.inputVariables[i]!.type)) };
}

/** Returns the expected results as JSON, after asserting that the oracle accepts them; or `none` or `unknown`. */
function findExpectedJson(text: string, ...json: unknown[]) {
  const { form, inputValues } = loadCase(text, json);
  const expected = createResultEnumerator(form)(inputValues);
  if (expected.kind !== 'result') return expected.kind;
  expect(createOracle(form)(inputValues, expected.results).kind).toBe('pass');
  return expected.results.map((value, i) => toJson(value, form.results[i]!.type));
}

const createProcessText = (signature: string, post: string) => `process P${signature} post ${post} end_process;`;
const POINT = 'type Point = composed of x: int y: nat end;';
const COUNT = 'function Count(s: seq of int, x: int): nat0 == card({i | i: inds(s) & s(i) = x}) end_function;';
const ORDERED = '(forall[i: {2, ..., len(r)}] | r(i - 1) <= r(i))';

describe('implicit specifications', () => {
  // prettier-ignore
  test.each<[string, string, string, unknown[], unknown]>([
    ['rearranged', '(a, b: int) r: int', '2 * r + a = b - r', [1, 22], [7]],
    ['by a known factor', '(a, b: real) r: real', 'r * a = b', [0.5, 0.2], [0.4]],
    ['a chain', '(a: int) r, s, t: int', 't = s + 1 and s + r = a and r = 2 * a', [5], [10, -5, -4]],
    ['two equations', '(a, b: int) r, s: int', 'r + s = a and r - s = b', [1000000, 2], [500001, 499999]],
    ['a bare boolean', '(a: int) r, s: bool', 'r and not s', [0], [true, false]],
    ['square root', '(n: nat0) r: nat0', 'r * r <= n and n < (r + 1) * (r + 1)', [2147483647], [46340]],
    ['cube root', '(n: int) r: int', 'r ** 3 = n', [-1000000000], [-1000]],
    ['logarithm', '(n: nat) r: nat0', '2 ** r <= n and n < 2 ** (r + 1)', [1000000], [19]],
    ['real root', '(x: real) r: real', 'r >= 0 and r * r = x', [2.25], [1.5]],
    ['approximate root', '(x: real) r: real', 'r >= 0 and abs(r * r - x) < 0.001', [2], [expect.closeTo(1.414, 3)]],
    ['between reals', '(x: real) r: real', 'x < r and r < x + 0.1', [2.2], [2.25]],
    ['division', '(a: int, b: nat) q: int, r: nat0', 'a = q * b + r and r < b', [-999999937, 100003], [-10000, 30063]],
    ['gcd', '(a, b: nat) g: nat', 'a mod g = 0 and b mod g = 0 and (forall[d: nat] | a mod d = 0 and b mod d = 0 => d <= g)', [720720, 999999], [9009]],
    ['lcm', '(a, b: nat) m: nat', 'm mod a = 0 and m mod b = 0 and (forall[k: nat] | k < m => k mod a <> 0 or k mod b <> 0)', [840, 1001], [120120]],
    ['next multiple', '(a, b: nat) m: nat', 'm mod b = 0 and m >= a and m - a < b', [1000001, 1000], [1001000]],
    ['maximum', '(q: seq of int) m: int', '(forall[i: inds(q)] | q(i) <= m) and (exists[i: inds(q)] | q(i) = m)', [[3, 900, -2]], [900]],
    ['maximum of a set', '(s: set of int) m: int', 'm inset s and (forall[x: s] | x <= m)', [[3, 900, -2]], [900]],
    ['an upper bound', '(s: set of int) m: int', 'forall[x: s] | x < m', [[3, 900000]], [900001]],
    ['index of', '(q: seq of int, x: int) i: nat', 'i <= len(q) and q(i) = x and (forall[j: nat] | j < i => q(j) <> x)', [[5, 7, 7], 7], [2]],
    ['index without a bound', '(q: seq of int, x: int) i: nat', 'q(i) = x', [[5, 6, 7], 7], [3]],
    ['two positions', '(q: seq of int, t: int) i, j: nat', 'i < j and j <= len(q) and q(i) + q(j) = t', [[1, 5, 9, 20], 25], [2, 4]],
    ['coins', '(n: nat) a, b: nat0', '3 * a + 5 * b = n', [10007], [3334, 1]],
    ['pointwise', '(q: seq of int) r: seq of int', 'len(r) = len(q) and (forall[i: inds(r)] | r(i) = 2 * q(len(q) + 1 - i))', [[1, 3, 2]], [[4, 6, 2]]],
    ['running sums', '(q: seq of int) r: seq of int', 'inds(r) = inds(q) and r(1) = q(1) and (forall[i: {2, ..., len(q)}] | r(i) = r(i - 1) + q(i))', [[4, 1, 10]], [[4, 5, 15]]],
    ['distinct and descending', '(q: seq of int) r: seq of int', 'elems(r) = elems(q) and (forall[i, j: inds(r)] | i < j => r(i) > r(j))', [[2, 9, 2, 5]], [[9, 5, 2]]],
    ['merge', '(a, b: seq of int) r: seq of int', `len(r) = len(a) + len(b) and elems(r) = union(elems(a), elems(b)) and ${ORDERED}`, [[1, 4, 7, 9, 30, 31, 32], [2, 4, 8, 10, 11, 12]], [[1, 2, 4, 4, 7, 8, 9, 10, 11, 12, 30, 31, 32]]],
    ['a partition', '(s: set of int) a, b: set of int', 'union(a, b) = s and (forall[x: a] | x < 0) and (forall[x: b] | x >= 0)', [[-70, -5, 0, 400]], [[-70, -5], [0, 400]]],
    ['a suffix', '(p, w: string) r: string', 'conc(p, r) = w', ['ab', 'abcd'], ['cd']],
    ['head and tail', '(q: seq of int) h: int, t: seq of int', 'q = conc([h], t)', [[7, 8, 9]], [7, [8, 9]]],
    ['a map', '(s: set of int) m: map int to int', 'dom(m) = s and (forall[k: s] | m(k) = k * k)', [[2, 3]], [[[2, 4], [3, 9]]]],
    ['a subset', '(s: set of int, t: int) r: set of int', 'subset(r, s) and card(r) = 2 and t inset r', [[1, 2, 3], 3], [[1, 3]]],
    ['a set by its members', '(n: nat) r: set of nat', 'forall[x: nat] | x inset r <=> x <= n and n mod x = 0', [12], [[1, 2, 3, 4, 6, 12]]],
    ['a fresh key', '(s: set of nat) r: nat', 'r notin s', [[1, 2, 3]], [4]],
    ['any text', '(n: nat) r: string', 'len(r) > n', [2], ['aaa']],
    ['through a disjunction', '(a: int) r: int', '(r = a or r = -a) and r >= 0', [-123456], [123456]],
    ['defaults', '(a: int) r: nat, s: string, t: set of int, u: bool, v: real', 'a > 0', [1], [1, '', [], false, 0]],
    ['no result', '(a: int) r: nat0', 'r < a and r > a - 5', [0], 'none'],
    ['no root', '(n: int) r: int', 'r * r = n', [50], 'none'],
    ['undefined', '(q: seq of int) r: int', 'r = hd(q)', [[]], 'none'],
    ['beyond the search', '(n: nat) r, s: nat', 'r * r = 2 * s * s * n', [1], 'unknown'],
  ])('%s', (_, signature, post, inputValues, results) => {
    expect(findExpectedJson(createProcessText(signature, post), ...inputValues)).toEqual(results);
  });

  test.each(['elems(q)', 'int'])('sorting as an ordered permutation, counted over %s', (range) => {
    const post = `len(r) = len(q) and ${ORDERED} and (forall[x: ${range}] | Count(r, x) = Count(q, x))`;
    const items = Array.from({ length: 40 }, (_, i) => (i * 37) % 23);
    expect(findExpectedJson(createProcessText('(q: seq of int) r: seq of int', post) + COUNT, items)).toEqual([
      items.toSorted((a, b) => a - b),
    ]);
  });

  test('a record given field by field, inside a sequence too', () => {
    expect(findExpectedJson(POINT + createProcessText('(a: int) p: Point', 'p.x = a and p.y > p.x'), 70000)).toEqual([
      { x: 70000, y: 70001 },
    ]);
    const post = 'len(r) = len(q) and (forall[i: inds(q)] | r(i).x = q(i) and r(i).y = i)';
    expect(findExpectedJson(POINT + createProcessText('(q: seq of int) r: seq of Point', post), [8, 9])).toEqual([
      [
        { x: 8, y: 1 },
        { x: 9, y: 2 },
      ],
    ]);
  });

  test('type and state invariants constrain the result', () => {
    expect(
      findExpectedJson(
        `type Big = int; inv forall[b: Big] | b > 5000000; ${createProcessText('(a: int) r: Big', 'r > a')}`,
        1,
      ),
    ).toEqual([5000001]);
    const store = 'var n: int; inv n <= 9; process P(a: int) ext wr n post n = ~n + a end_process;';
    expect([findExpectedJson(store, 1, 8), findExpectedJson(store, 2, 8)]).toEqual([[9], 'none']);
  });

  test('a store that nothing constrains keeps its value', () => {
    expect(
      findExpectedJson(
        'var n: int; b: bool; process P(a: int) r: int ext wr n wr b post r = a end_process;',
        1,
        42,
        true,
      ),
    ).toEqual([1, 42, true]);
  });

  test('a map that changes at one key', () => {
    const text = `var m: map int to int; process P(k: int) ext wr m
      post dom(m) = union(dom(~m), {k}) and m(k) = 0 and (forall[j: dom(~m)] | j <> k => m(j) = ~m(j)) end_process;`;
    expect(
      findExpectedJson(text, 2, [
        [1, 50],
        [3, 70],
      ]),
    ).toEqual([
      [
        [1, 50],
        [2, 0],
        [3, 70],
      ],
    ]);
  });

  test('one output port is produced', () => {
    const text = createProcessText('(a: int) r: int | why: string', 'if a > 0 then r = a else why = "no"');
    expect([findExpectedJson(text, 3), findExpectedJson(text, 0)]).toEqual([
      [3, null],
      [null, 'no'],
    ]);
  });
});

test.each([
  ['r = a + 1', true],
  ['r * r = a and r > 0', true],
  ['r * r = a', false],
  ['r > a', false],
  ['r = get({1, a})', false],
  ['a > 0 and r = 1 or a > 1 and r = 1', true],
  ['a > 0 and r = 1 or a > 1 and r = 2', false],
])('uniqueness of %s', (post, unique) => {
  const { form, inputValues } = loadCase(createProcessText('(a: int) r: int', post), [9]);
  expect(createUniquenessCheck(form)(inputValues)).toBe(unique);
});

test('a store defined by an equation follows from the choice of a fresh key', () => {
  const text = `var names: map nat to string; next: nat; inv forall[k: dom(names)] | k < next;
    process P(name: string) id: nat ext wr names wr next
    post id notin dom(~names) and names = override(~names, {id -> name}) and next > id and next >= ~next end_process;`;
  expect(findExpectedJson(text, 'b', [[1, 'a']], 2)).toEqual([
    2,
    [
      [1, 'a'],
      [2, 'b'],
    ],
    expect.toSatisfy((next) => next > 2),
  ]);
  expect(findExpectedJson(text, 'b', [[1, 'a']], 900_000)).toEqual([
    2,
    [
      [1, 'a'],
      [2, 'b'],
    ],
    900_000,
  ]);
});

test('a known sequence is split into unknown subsequences', () => {
  const blanks = "subset(elems(conc(a, b)), {' '}) and (t = [] or t(1) <> ' ' and t(len(t)) <> ' ')";
  const trim = createProcessText(
    '(s: string) t: string',
    `exists[a, b: string] | s = conc(a, conc(t, b)) and ${blanks}`,
  );
  expect(['  two words   ', '', ' '].map((s) => findExpectedJson(trim, s))).toEqual([['two words'], [''], ['']]);
  const halves = createProcessText('(s: string) t: string', 's = conc(t, t)');
  expect([findExpectedJson(halves, 'murmur'), findExpectedJson(halves, 'murmer')]).toEqual([['mur'], 'none']);
});
