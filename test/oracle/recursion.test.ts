import { describe, expect, test } from 'vitest';
import { judge } from '../../src/api/judge.js';
import { hasChoice } from '../../src/logic/analysis/totality.js';
import { getEvaluationStepCount } from '../../src/logic/evaluate.js';
import { ExpectedResultFinder } from '../../src/oracle/expected-result-finder.js';
import { createResultEnumerator } from '../../src/oracle/expected-results.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { parseProcess, parseValidSpecification } from '../support/sofl.js';

const WRONG = 'wrong-result';

function judgeResults(text: string, inputs, ...results: unknown[]) {
  const specification = parseValidSpecification(text);
  return results.map((r) => judge(specification, { inputs }, { outputs: { r } }).kind);
}

// prettier-ignore
test.each([
  ['a sum', 'if n = 0 then 0 else n + F(n - 1)', 200_010_000],
  ['a result that is used twice', 'if n = 0 then 0 else let m = F(n - 1) in if m > 99 then 0 else m + 1', 20_000 % 101],
  ['mutual recursion', 'if n = 0 then 0 else 1 + G(n - 1)', 10_000],
  ['one deep recursion in another', 'if n = 0 then 0 else F(n - 1) + (if n = 7 then Count(6000) else 1)', 25_999],
])('linear recursion of depth 20,000 is evaluated: %s', (_, body, expected) => {
  const text = `process P(n: nat0) r: nat0 post r = F(n) end_process;
    function F(n: nat0): nat0 == ${body} end_function;
    function G(n: nat0): nat0 == if n = 0 then 0 else F(n - 1) end_function;
    function Count(n: nat0): nat0 == if n = 0 then 0 else 1 + Count(n - 1) end_function;`;
  expect(judgeResults(text, { n: 20_000 }, expected, expected + 1)).toEqual(['pass', WRONG]);
});

describe('a fold with get', () => {
  const REST = 'F(diff(s, {get(s)}))';
  const createText = (body: string) => `process P(s: set of nat) r: nat0 post r = F(s) end_process;
    function Larger(a, b: nat0): nat0 == if a < b then b else a end_function;
    function F(s: set of nat): nat0 == ${body} end_function;`;

  // prettier-ignore
  test.each([
    [`if s = {} then 0 else let x = get(s) in let m = F(diff(s, {x})) in if x > m then x else m`, 40],
    [`if s = {} then 0 else Larger(get(s), ${REST})`, 40],
    [`if s = {} then 0 else max(get(s), ${REST})`, 40],
    [`if card(s) = 1 then get(s) else if ${REST} <= get(s) then ${REST} else get(s)`, 1],
    [`let x = get(s) in if diff(s, {x}) = {} then x else Larger(x, F(diff(s, {x})))`, 40],
    [`if s = {} then 0 else if get(s) mod 2 = 1 and get(s) > ${REST} then get(s) else ${REST}`, 39],
    [`if forall[y: s] | y >= get(s) then get(s) else ${REST}`, 1],
  ])('is judged on 40 members: %s', (body, expected) => {
    const s = new Set(Array.from({ length: 40 }, (_, i) => i + 1));
    expect(judgeResults(createText(body), { s }, expected, 20)).toEqual(['pass', WRONG]);
  });

  test.each([
    `if s = {} then 0 else if get(s) mod 10 > ${REST} mod 10 then get(s) else ${REST}`,
    `if card(s) = 1 then 0 else Larger(get(s), ${REST})`,
    `if s = {} then 0 else if get(s) > 5 then Larger(get(s), ${REST}) else min(get(s), ${REST})`,
    `if forall[y: s] | y > get(s) then get(s) else ${REST}`,
  ])('keeps its choices if their order matters: %s', (body) => {
    expect(hasChoice(parseProcess(createText(body)).post)).toBe(true);
  });
});

test('a quantifier over all strings is decided if a recursive predicate bounds it', () => {
  const text = `process P(a, b: string) r: string
    post IsPrefix(r, a) and IsPrefix(r, b) and forall[p: string] | IsPrefix(p, a) and IsPrefix(p, b) => len(p) <= len(r)
    end_process;
    function IsPrefix(p, s: string): bool == p = "" or s <> "" and hd(p) = hd(s) and IsPrefix(tl(p), tl(s)) end_function;`;
  expect(judgeResults(text, { a: 'interval', b: 'internet' }, 'inter', 'inte', 'interv')).toEqual([
    'pass',
    WRONG,
    WRONG,
  ]);
  expect(judgeResults(text, { a: 'same', b: 'same' }, 'same', '')).toEqual(['pass', WRONG]);
});

// prettier-ignore
test.each([
  ['r: int', 'forall[i: inds(q)] | q(i) > 100 => r = q(i) * 7919 + i', [[3, 500]], [3_959_502]],
  ['r: seq of int', 'forall[i: {j | j: inds(q) & q(j) = 5}] | r = conc(q, [i * 1000])', [[4, 5]], [[4, 5, 2000]]],
  ['r: int', 'let i: inds(q) | q(i) > 100 in r = q(i) * 7919', [[3, 500]], [3_959_500]],
  ['x, y: int', 'q(1) * x + q(2) * y = 1', [[17_711, 10_946]], [4181, -6765]],
])('the result %s of %s is computed without a search', (outputs, post, inputValues, results) => {
  const form = deriveScenarios(parseProcess(`process P(q: seq of int) ${outputs} post ${post} end_process;`));
  const enumerateResult = createResultEnumerator(form);
  enumerateResult(inputValues);
  const stepCount = getEvaluationStepCount();
  expect(enumerateResult(inputValues)).toMatchObject({ results });
  expect(getEvaluationStepCount() - stepCount).toBeLessThan(300);
});

test('an expensive search for an allowed result runs once for each cause', () => {
  const text = `process P(n: nat) r: nat0 post r = card({i | i: {1, ..., n} & i mod 2 = 0}) end_process;`;
  const { findResultForFailure } = new ExpectedResultFinder(deriveScenarios(parseProcess(text)));
  const calls = [
    [10, 'a'],
    [10, 'a'],
    [50_000, 'a'],
    [50_000, 'a'],
    [50_000, 'b'],
  ] as const;
  expect(calls.map(([n, cause]) => findResultForFailure([n], cause).kind)).toEqual([
    'result',
    'result',
    'result',
    'unknown',
    'result',
  ]);
});
