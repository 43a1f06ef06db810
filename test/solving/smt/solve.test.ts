import { describe, expect, test } from 'vitest';
import { and } from '../../../src/logic/terms/build.js';
import { printValue } from '../../../src/logic/terms/print.js';
import { getInputVariables } from '../../../src/sofl/specification.js';
import { getSolverStepCount, runSolverSession, solveCondition } from '../../../src/solving/smt/solve.js';
import { parseProcess } from '../../support/sofl.js';

function parseCondition(parameters, condition, declarations = '', functions = '') {
  const process = parseProcess(
    `module M; ${declarations} process P(${parameters}) out: bool pre ${condition} post out end_process; ${functions} end_module;`,
  );
  return { term: and(...process.assumptions, process.pre), variables: getInputVariables(process) };
}

function solveText(parameters, condition, { declarations, functions, ...options } = {}) {
  const { term, variables } = parseCondition(parameters, condition, declarations, functions);
  return solveCondition(term, variables, options);
}

function formatResult(result) {
  return result.kind === 'sat' ? result.values.map((value) => printValue(value)).join(', ') : result.kind;
}

const FACTORIAL = 'function Fact(n: nat0): nat == if n = 0 then 1 else n * Fact(n - 1) end_function;';

describe('conditions with one solution', () => {
  test.each([
    ['x, q, r: int', 'x = -7 and q = x div 2 and r = x mod -2', '-7, -4, 1'],
    ['x: int', 'x div -3 = 3 and x mod 3 = 2', '-7'],
    ['x: real', '4 * x = 1', '0.25'],
    ['x: int', '2 ** x = 1024', '10'],
    ['c: char', "c inset {'x', 'y'} and c <> 'x'", "'y'"],
    ['s: string', 'conc(s, "c") = "abc"', '"ab"'],
    ['s: set of nat', 'card(s) = 3 and subset(s, {1, ..., 3})', '{1, 2, 3}'],
    ['s: set of int, x: int', 's = {x, 4} and get(s) = 4 and x < 5', '{4}, 4'],
    ['m: map nat to bool', 'inverse(m) = {true -> 3}', '{3 -> true}'],
    ['q: seq of int, n: nat', 'q = [i * i | i: nat & i <= n] and len(q) = 3', '[1, 4, 9], 3'],
    ['x: nat | bool', 'x <> true and not is_nat(x)', 'false'],
    ['n: nat0', 'Fact(n) = 720', '6'],
  ])('%s: %s', (parameters, condition, expected) => {
    expect(formatResult(solveText(parameters, condition, { functions: FACTORIAL }))).toBe(expected);
  });
});

describe('conditions with sparse solutions', () => {
  test.each([
    ['x, y: nat', '3 * x + 5 * y = 10007'],
    ['a, b, c: nat', '100 < a < b and b < c <= 1000 and a * a + b * b = c * c'],
    ['s: string', 'len(s) = 100'],
    ['s: set of string', 'card(s) = 12'],
    ['n, m: nat', 'n inset {1, ..., m} and n > 1000'],
    ['x: universal', 'is_string(x) and x <> ""'],
  ])('%s: %s', (parameters, condition) => {
    expect(solveText(parameters, condition).kind).toBe('sat');
  });

  test('twenty ascending numbers with a given sum', () => {
    const functions = 'function Sum(q: seq of int): int == if q = [] then 0 else hd(q) + Sum(tl(q)) end_function;';
    const condition = 'len(q) = 20 and (forall[i: {2, ..., len(q)}] | q(i - 1) < q(i)) and Sum(q) = 1234';
    const [q] = solveText('q: seq of nat', condition, { functions }).values;
    expect(new Set(q).size).toBe(20);
    expect(q.reduce((a, b) => a + b)).toBe(1234);
  });

  test('maps that refer to each other', () => {
    const declarations = `type Loan = composed of reader: nat book: string end; Reader = composed of name: string loans: set of nat end;`;
    const condition = `card(dom(loans)) = 3 and card(dom(readers)) = 2
      and (forall[k: dom(loans)] | k inset readers(loans(k).reader).loans and loans(k).book <> "")
      and (forall[r: dom(readers)] | readers(r).loans <> {} and forall[k: readers(r).loans] | loans(k).reader = r)`;
    const result = solveText('loans: map nat to Loan, readers: map nat to Reader', condition, { declarations });
    expect(result.values.map(({ keys }) => keys.length)).toEqual([3, 2]);
  });

  test('a recursive type', () => {
    const declarations = 'type Tree = composed of label: nat children: seq of Tree end;';
    const result = solveText('t: Tree', 't.children(2).children(1).label = 7', { declarations });
    expect(result.kind).toBe('sat');
  });
});

describe('proofs', () => {
  test.each([
    ['x: int', 'x div 0 = 1 or x div 0 <> 1'],
    ['m: map nat to int, k: nat', 'k inset dom(m) and not subset({k}, dom(m))'],
    ['m: map string to int, k: string', 'm(k) > 0 and forall[v: rng(m)] | v < 0'],
    ['a, b: set of int', 'a = {} and inter(a, b) <> {}'],
    ['a: set of int', 'card(a) = 0 and a <> {}'],
    ['q: seq of int', 'len(q) <= 6 and card(elems(q)) > len(q)'],
    ['q, r: seq of int', 'len(conc(q, r)) < len(q)'],
    ['n: nat0', 'Fact(n) > 5 and Fact(n) < 5'],
    ['n: nat0', 'n <= 6 and Fact(n) = 7'],
    ['a, b, c: nat', 'a < 20 and b < 20 and c < 30 and a * a * a + b * b * b = c * c * c'],
  ])('%s: %s', (parameters, condition) => {
    expect(solveText(parameters, condition, { functions: FACTORIAL }).kind).toBe('unsat');
  });

  test.each([
    ['q: seq of int', 'len(q) > 9'],
    ['s: set of int', 'card(s) * card(s) = 100'],
    ['n: nat0', 'Fact(n) = 3628800'],
    ['n: nat', 'card({i | i: {1, ..., n} & i mod 5 = 0}) = 2'],
  ])('reports bounded, not unsat, at the size bound: %s: %s', (parameters, condition) => {
    expect(solveText(parameters, condition, { functions: FACTORIAL, maxSize: 4 })).toEqual({
      kind: 'bounded',
      size: 4,
    });
  });

  test('the reported size excludes sizes at which values were omitted', () => {
    const declarations = 'type Tree = composed of children: seq of Tree end;';
    expect(solveText('t: Tree', 'len(t.children(1).children) = 3', { declarations })).toEqual({
      kind: 'bounded',
      size: 2,
    });
    expect(solveText('x: universal', 'x = {{1}}').kind).toBe('unknown');
    expect(solveText('x: real', 'x ** 0.5 = 3').kind).toBe('unknown');
  });

  test('returns unknown when the step budget is exhausted', () => {
    const result = solveText('a, b, c: nat', 'a * a * a + b * b * b = c * c * c', { budgetFactor: 0.02 });
    expect(result.kind).toBe('unknown');
  });
});

describe('model minimization', () => {
  test('characters are printable unless the condition requires otherwise', () => {
    const result = solveText('s: string', "len(s) = 4 and s(2) = ' ' and card(elems(s)) = 4");
    expect(result.values[0].join('')).toMatch(/^\w \w\w$/);
  });

  test('reals have at most two decimal digits', () => {
    expect(formatResult(solveText('x, y: real', '3 * x + 7 * y = 1 and 0 < x < y'))).toMatch(
      /^0\.\d{1,2}, 0\.\d{1,2}$/,
    );
  });

  test('preferSmall gives short sequences and one-digit numbers', () => {
    const result = solveText('q: seq of int, x: int', 'q <> [] and hd(q) > x + 3', { preferSmall: true });
    expect(formatResult(result)).toMatch(/^\[-?\d\], -?\d$/);
  });
});

test('a session solves each query in conjunction with its base condition', () => {
  const { term, variables } = parseCondition(
    'x, y: int',
    '0 <= x <= 3 and y = x * x and y = 9 and y = 8 and [5, 6, 7](x) = 6',
  );
  const [low, high, square, ...extras] = term.args;
  const results = runSolverSession(variables, and(low, high, square), (checkSat) =>
    extras.map((extra) => formatResult(checkSat(extra))),
  );
  expect(results).toEqual(['3, 9', 'unsat', '2, 4']);
});

test('a result and its step count do not depend on earlier queries', () => {
  const measureQuery = () => {
    const before = getSolverStepCount();
    return [
      formatResult(solveText('q: seq of nat', 'card(elems(q)) = 5 and q(1) * q(2) = 91')),
      getSolverStepCount() - before,
    ];
  };
  const first = measureQuery();
  solveText('a, b: nat', 'a * b = 9991 and 1 < a < b');
  expect(measureQuery()).toEqual(first);
});
