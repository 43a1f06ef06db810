import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Variable } from '../../src/logic/terms/term.js';
import { createPredicateOracle, createOracle } from '../../src/oracle/oracle.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { fromJson } from '../support/json.js';
import { createRunParameters } from '../support/runs.js';
import { parseProcess } from '../support/sofl.js';

const parseValues = (json: unknown[], variables: readonly Variable[]) =>
  json.map((value, i) => fromJson(value, variables[i]!.type));

function createTestOracle(signature: string, post: string, before = '', after = '') {
  const form = deriveScenarios(parseProcess(`${before} process P${signature} post ${post} end_process; ${after}`));
  const oracle = createOracle(form);
  const judge = (inputValues: unknown[], ...results: unknown[]) =>
    oracle(parseValues(inputValues, form.inputVariables), parseValues(results, form.results));
  return Object.assign((inputValues: unknown[], ...results: unknown[]) => judge(inputValues, ...results).kind, {
    judge,
  });
}

const WRONG = 'wrong-result';
const createSumText = (type: string, body: string) =>
  `function Sum(s: set of ${type}): ${type} == if s = {} then 0 else ${body} end_function;`;

describe('verdicts', () => {
  test('overlapping guards allow the result of either', () => {
    const getKind = createTestOracle('(a: int) r: int', 'a > 0 and r = 1 or a > 5 and r = 2');
    expect([getKind([9], 1), getKind([9], 2), getKind([3], 2), getKind([0], 2)]).toEqual([
      'pass',
      'pass',
      WRONG,
      'unspecified',
    ]);
    expect(getKind.judge([9], 2)).toMatchObject({ scenario: { id: 'S2' } });
  });

  test('a case outside the precondition is not judged', () => {
    expect(createTestOracle('(a: int) r: int pre a > 0', 'r = a').judge([0], 5)).toEqual({
      kind: 'unspecified',
      why: 'invalid',
    });
  });

  test('types and invariants of results are checked', () => {
    expect(createTestOracle('(a: int) r: nat', 'r < a').judge([5], 0)).toMatchObject({
      kind: WRONG,
      violated: 'is_nat(r)',
    });
    const small = createTestOracle('(a: int) r: Small', 'r > a', 'type Small = int; inv forall[s: Small] | s < 10;');
    expect(small.judge([5], 10)).toMatchObject({ kind: WRONG, violated: 'r < 10' });
    const store = createTestOracle('(a: int) ext wr n', 'n > ~n', 'var n: int; inv n <= 9;');
    expect([store([0, 1], 9), store([0, 1], 10), store([0, 9], 10)]).toEqual(['pass', WRONG, 'spec-fault']);
  });

  test.each([
    ['r = 1 + hd(q)', 'hd(q) has no value'],
    ['r = get(elems(q))', 'get(elems(q)) has no value'],
    ['hd(q) > 0 and r = 1', 'the guard of S1 is undefined'],
    ['r > 0 and r < len(q)', 'no result meets'],
    ['r = case len(q) of 1 -> 1; 2 -> 2 end_case', 'undefined'],
  ])('%s is at fault on an empty sequence', (post, reason) => {
    expect(createTestOracle('(q: seq of int) r: int', post).judge([[]], 0)).toMatchObject({
      kind: 'spec-fault',
      reason: expect.stringContaining(reason),
    });
  });

  test('a result that makes the condition undefined is wrong', () => {
    expect(createTestOracle('(q: seq of int) i: nat', 'q(i) = 7').judge([[7]], 2)).toMatchObject({
      kind: WRONG,
      values: expect.arrayContaining([{ term: 'q(i)', value: 'undefined' }]),
    });
  });

  test('reaching a limit is inconclusive, and a failure with no known result is flagged', () => {
    expect(createTestOracle('(n: nat) r: bool', 'r = (forall[i: {1, ..., n}] | i > 0)')([1e12], false)).toBe(
      'inconclusive',
    );
    expect(createTestOracle('(n: nat) r, s: nat', 'r * r = 2 * s * s * n').judge([1], 3, 2)).toMatchObject({
      kind: WRONG,
      expected: { kind: 'unknown' },
    });
  });

  test('a false conjunct decides, though another cannot be evaluated', () => {
    const getKind = createTestOracle('(x: real) r: real, n: int', 'card({k | k: nat & k > n}) > r and r = x');
    expect([getKind([1], 1, 0), getKind([1], 2, 0)]).toEqual(['inconclusive', WRONG]);
  });

  test('a failure names the smallest false part and its values', () => {
    const ordered =
      'function Ordered(s: seq of int): bool == forall[i: {2, ..., len(s)}] | s(i - 1) <= s(i) end_function;';
    const { judge } = createTestOracle(
      '(q: seq of int) r: seq of int',
      'elems(r) = elems(q) and Ordered(r)',
      '',
      ordered,
    );
    expect(judge([[3, 1, 2]], [1, 3, 2])).toMatchObject({
      violated: 'r(i - 1) <= r(i)',
      values: [
        { term: 'r(i - 1)', value: '3' },
        { term: 'r(i)', value: '2' },
        { term: 'r', value: '[1, 3, 2]' },
        { term: 'i', value: '3' },
      ],
    });
  });
});

describe('choices', () => {
  test('any element is allowed, but a `let` chooses once', () => {
    const getKind = createTestOracle('(s: set of int) a, b: int', 'let x = get(s) in a = x and b = x + 1');
    expect([getKind([[1, 5]], 5, 6), getKind([[1, 5]], 1, 6), getKind([[1, 5]], 3, 4)]).toEqual(['pass', WRONG, WRONG]);
    expect(createTestOracle('(s: set of int) a, b: int', 'a = get(s) and b = get(s)')([[1, 5]], 5, 1)).toBe('pass');
  });

  test('a choice may pick the scenario', () => {
    const getKind = createTestOracle('(s: set of int) r: int', 'let x = get(s) in if x > 2 then r = x else r = 0');
    expect([getKind([[1, 5]], 5), getKind([[1, 5]], 0), getKind([[1, 5]], 1)]).toEqual(['pass', 'pass', WRONG]);
  });

  test('infinitely many choices are judged without enumeration', () => {
    const direct = createTestOracle('(a: int) r: int', 'let x: int | x > a in r = x');
    const called = createTestOracle(
      '(a: int) r: int',
      'r = Above(a)',
      '',
      'function Above(n: int): int post Above > n end_function;',
    );
    for (const getKind of [direct, called]) expect([getKind([3], 987654), getKind([3], 3)]).toEqual(['pass', WRONG]);
  });

  test.each([
    'let x = get(s) in x + Sum(diff(s, {x}))',
    'get(s) + Sum(diff(s, {get(s)}))',
    'let x: s in x + Sum(diff(s, {x}))',
  ])('a sum by %s is judged decisively', (body) => {
    const getKind = createTestOracle('(s: set of int) r: int', 'r = Sum(s)', '', createSumText('int', body));
    const dozen = Array.from({ length: 12 }, (_, i) => 3 ** i);
    expect([getKind([dozen], 265720), getKind([dozen], 265721)]).toEqual(['pass', WRONG]);
  });

  test.each([
    ['int', 40, 1],
    ['real', 12, 0.1],
  ])('a sum of %s over %i elements is judged decisively', (type, length, unit) => {
    const getKind = createTestOracle(
      `(s: set of ${type}) r: ${type}`,
      'r = Sum(s)',
      '',
      createSumText(type, 'let x = get(s) in x + Sum(diff(s, {x}))'),
    );
    const items = Array.from({ length }, (_, i) => (i * i + 1) * unit);
    const total = items.reduce((a, b) => a + b);
    expect([getKind([items], total), getKind([items], total + 1)]).toEqual(['pass', WRONG]);
  });

  test('a recursion whose value may depend on the order is explored', () => {
    const alternating = createTestOracle(
      '(s: set of int) r: int',
      'r = Sum(s)',
      '',
      createSumText('int', 'let x = get(s) in x - Sum(diff(s, {x}))'),
    );
    expect([9, -9, 11].map((r) => alternating([[1, 10]], r))).toEqual(['pass', 'pass', WRONG]);
    const weighted = createTestOracle(
      '(s: set of int) r: int',
      'r = Sum(s)',
      '',
      createSumText('int', 'let x = get(s) in x * card(s) + Sum(diff(s, {x}))'),
    );
    expect([12, 21, 11].map((r) => weighted([[1, 10]], r))).toEqual(['pass', 'pass', WRONG]);
    const largest = 'let x = get(s) in let rest = Sum(diff(s, {x})) in if x > rest then x else rest';
    const maximum = createTestOracle('(s: set of int) r: int', 'r = Sum(s)', '', createSumText('int', largest));
    expect([12, 11].map((r) => maximum([Array.from({ length: 12 }, (_, i) => i + 1)], r))).toEqual(['pass', WRONG]);
  });

  test('a commutative fold over a map is judged without enumerating orders', () => {
    const total = `function Total(m: map int to nat, rate: nat): nat0
      == if m = {->} then 0 else let k = get(dom(m)) in rate * m(k) + Total(domrb({k}, m), rate) end_function;`;
    const getKind = createTestOracle('(m: map int to nat) r: nat0', 'r = Total(m, 2)', '', total);
    const entries = Array.from({ length: 50 }, (_, i) => [i, 3]);
    expect([getKind([entries], 300), getKind([entries], 299)]).toEqual(['pass', WRONG]);
  });

  test('the elements of a set may be listed in any order', () => {
    const list =
      'function List(s: set of int): seq of int == if s = {} then [] else let x = get(s) in conc([x], List(diff(s, {x}))) end_function;';
    const getKind = createTestOracle('(s: set of int) r: seq of int', 'r = List(s)', '', list);
    expect([getKind([[1, 2, 3]], [3, 1, 2]), getKind([[1, 2, 3]], [3, 1, 1])]).toEqual(['pass', WRONG]);
  });
});

describe('rounding', () => {
  const tenths = fc.integer({ min: -9, max: 9 }).map((n) => n / 10);
  const POINT = 'type Point = composed of x: real n: int end; Share = real; inv forall[s: Share] | s >= 0;';

  // prettier-ignore
  test.each<[string, string, (a: number, b: number, c: number) => unknown]>([
    ['real', 'r = a + b - c', (a, b, c) => a - c + b],
    ['real', 'r - a - b = 0', (a, b) => a + b],
    ['real', 'r = (a + b - c) * 1000000', (a, b, c) => (a + b - c) * 1e6],
    ['real', 'r >= a + b and r <= a + b', (a, b) => a + b],
    ['real', 'r inset {a + b, 7}', (a, b) => a + b],
    ['real', 'r = a + b and floor(r * 10) = r * 10', (a, b) => a + b],
    ['real', 'r = abs(a) ** 0.5', (a) => Math.sqrt(Math.abs(a))],
    ['real', 'r >= 0 and r * r = abs(a)', (a) => Math.sqrt(Math.abs(a))],
    ['real', 'exists[t: real] | t = a + b - c and r = 3 * t', (a, b, c) => 3 * (a + b - c)],
    ['real', 'r = 1 + (if a + b > c then 5 else 0)', (a, b, c) => (a + b > c ? 6 : 1)],
    ['int', 'if a + b > 0.3 then r = 1 else r = 0', (a, b) => Number(a + b > 0.3)],
    ['int', 'a + b = c and r = 1 or a + b <> c and r = 0', (a, b, c) => Number(a + b === c)],
    ['int', 'r = floor((a + b) * 10)', (a, b) => Math.floor((a + b) * 10)],
    ['int', 'r = card({x | x: {a, b} & x * 3 >= c})', (a, b, c) => [...new Set([a, b])].filter((x) => x * 3 >= c).length],
    ['bool', 'r <=> a * b <= c / 10', (a, b, c) => a * b <= c / 10],
    ['Share', 'if a - b - c >= 0 then r = a - b - c else r = 0', (a, b, c) => (Math.round((a - b - c) * 10) >= 0 ? a - b - c : 0)],
    ['Point', 'r = mk_Point(a + b - c, 1)', (a, b, c) => ({ x: a + b - c, n: 1 })],
    ['seq of real', 'r = [a * b, a + b - c]', (a, b, c) => [a * b, a + b - c]],
    ['set of real', 'r = {a + b, c}', (a, b, c) => [...new Set([a + b + 0, c + 0])]],
    ['map real to real', 'r = {a + b -> a * c}', (a, b, c) => [[a + b, a * c]]],
    ['map real to real', 'card(dom(r)) = 1 and r(a + b) = c', (a, b, c) => [[a + b, c]]],
  ])('doubles never fail r: %s with %s', async (type, post, implementation) => {
    const { judge } = createTestOracle(`(a, b, c: real) r: ${type}`, post, POINT);
    const examples: [number, number, number][] = [[0.1, 0.2, 0.3], [0.3, 0.1, 0.2], [0.7, 0.1, 0.8], [0.1, 0.1, 0.1]];
    await fc.assert(
      fc.property(tenths, tenths, tenths, (a, b, c) => {
        expect(judge([a, b, c], implementation(a, b, c))).toMatchObject({ kind: 'pass' });
      }),
      { ...createRunParameters(100), examples },
    );
  });

  test('a sum may be accumulated from the left or from the right', () => {
    const total = 'function Total(q: seq of real): real == if q = [] then 0 else hd(q) + Total(tl(q)) end_function;';
    const getKind = createTestOracle('(q: seq of real) r: bool', 'r = (Total(q) > 0.6)', '', total);
    expect([getKind([[0.1, 0.2, 0.3]], 0.1 + 0.2 + 0.3 > 0.6), getKind([[0.25, 0.1, 0.25]], true)]).toEqual([
      'pass',
      WRONG,
    ]);
  });

  test('a wrong comparison fails if no rounding occurs', () => {
    const getKind = createTestOracle('(a, b: real) r: int', 'if a + b >= 200.0 then r = 1 else r = 0');
    expect([getKind([200, 0], 0), getKind([150.1, 49.9], 0), getKind([199.9999999999, 0], 1)]).toEqual([
      WRONG,
      WRONG,
      WRONG,
    ]);
  });

  test('the tolerance is relative, and does not apply to integers', () => {
    const scaled = createTestOracle('(a: real) r: real', 'r = a / 1000000000000');
    expect([
      scaled([1], 1e-12 + 1e-27),
      scaled([1], 0),
      scaled([1e24], 1e12 + 0.001),
      scaled([1e24], 1e12 + 1),
    ]).toEqual(['pass', WRONG, 'pass', WRONG]);
    expect(createTestOracle('(n: int) r: int', 'r = n * 1.0')([1e12], 1e12 + 1)).toBe(WRONG);
    expect(createTestOracle('(n: int) r: Point', 'r = mk_Point(n, n)', POINT)([1e12], { x: 1e12, n: 1e12 + 1 })).toBe(
      WRONG,
    );
    expect(createTestOracle('(a: real) r: real', 'r > a')([2], 2)).toBe(WRONG);
  });

  test('a state invariant allows for cancellation', () => {
    const getKind = createTestOracle(
      '(a, b: real) ext wr left',
      'left = ~left - a - b',
      'var left: real; inv left >= 0;',
    );
    expect([getKind([0.1, 0.2, 0.3], 0.3 - 0.1 - 0.2), getKind([0.1, 0.2, 0.3], -0.001)]).toEqual(['pass', WRONG]);
  });

  test('a case that violates the precondition in double arithmetic is inconclusive', () => {
    expect(createTestOracle('(a, b: real) r: int pre a + b <= 0.3', 'r = 1')([0.1, 0.2], -1)).toBe('inconclusive');
  });
});

test('any predicate can be checked with the same tolerance', () => {
  const {
    process,
    inputVariables: inputValues,
    results,
  } = deriveScenarios(parseProcess('process P(a: real) r, s: real post r + s = a and r > 0 end_process;'));
  const check = createPredicateOracle(process.post, inputValues, results);
  expect(check(parseValues([0], inputValues), parseValues([0.1 + 0.2, -0.3], results))).toEqual({ kind: 'pass' });
  expect(check([0], [-1, 1])).toEqual({ kind: WRONG, violated: 'r > 0', values: [{ term: 'r', value: '-1' }] });
});

test('an existential over an integer number of cents is decided', () => {
  const getKind = createTestOracle('(x: real) r: real', 'exists[k: int] | r = k / 100 and abs(r - x) <= 0.005');
  expect([0.3, 0.1 + 0.2, 0.301, 0.31, 0.29].map((r) => getKind([0.301], r))).toEqual([
    'pass',
    'pass',
    WRONG,
    WRONG,
    WRONG,
  ]);
  // Here the tolerance spans many values of `k`, so the two nearest integers do not decide the verdict.
  expect(createTestOracle('(x: real) r: real', 'exists[k: int] | r = k / 100 and k mod 7 = 3')([0], 7e12)).not.toBe(
    WRONG,
  );
});
