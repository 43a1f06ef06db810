import { describe, expect, test } from 'vitest';
import {
  and,
  arithmetic,
  compare,
  constant,
  ifThenElse,
  numeral,
  operation,
  or,
  createQuantifier,
  reference,
} from '../../src/logic/terms/build.js';
import { compileTerm, compilePredicate, getEvaluationStepCount } from '../../src/logic/evaluate.js';
import { EvaluationLimitError } from '../../src/logic/limits.js';
import { printValue } from '../../src/logic/terms/print.js';
import type { Term } from '../../src/logic/terms/term.js';
import { BOOL, INT, createSetType, STRING } from '../../src/logic/terms/type.js';
import type { Value } from '../../src/logic/values/value.js';
import { parseProcess } from '../support/sofl.js';

/** Compiles `expression` to a function of the integer `n`. */
function compileExpression(expression: string, types = '', functions = '') {
  const { post, inputs } = parseProcess(
    `${types} process P(n: int) r: universal post r = (${expression}) end_process; ${functions}`,
  );
  return compileTerm((post as Term & { args: Term[] }).args[1]!, inputs);
}

function evaluateToText(expression: string, n: Value = 0, types = '', functions = '') {
  const value = compileExpression(expression, types, functions)([n]);
  return value === undefined ? 'undefined' : printValue(value);
}

test.each([
  ['[-7 div 2, -7 mod 2, 7 div -2, -7 div -2, -7 mod -2]', '[-4, 1, -3, 4, 1]'],
  ['(n + 9007199254740991) + 2 - 3', '9007199254740990'],
  ['(n + 4294967296) * 4294967297', '18446744078004518912'],
  ['0.1 + 0.2 = n + 0.3', 'true'],
  ['[(n + 2) ** -2, 4 ** 0.5, (8 / 27) ** (2 / 3), n ** 0, (-1) ** 1000000000001]', '[0.25, 2, 4 / 9, 1, -1]'],
  ['n ** -1', 'undefined'],
  ['1 / n > 0 or true', 'true'],
  ['1 / n > 0 and false', 'false'],
  ['not 1 / n > 0', 'undefined'],
  ['let x = 1 / n in if n = 0 then 5 else x', '5'],
  ['{x * x | x: nat & x < 4}', '{1, 4, 9}'],
  ['{x | x: int & x * x < 5}', '{-2, -1, 0, 1, 2}'],
  ['{x * 10 + y | x, y: nat & x + y <= 3}', '{11, 12, 21}'],
  ['{s | s: set of int & subset(s, {1, 2}) and s <> {}}', '{{1}, {1, 2}, {2}}'],
  ['card({q | q: seq of bool & len(q) <= 3})', '15'],
  ['[10 - x | x: {1, 2, 3} & true]', '[7, 8, 9]'],
  ['1000000000000 inset {x | x: nat & x mod 2 = 0}', 'true'],
  ['49 inset {x * x | x: nat & true} and 50 notin {x * x | x: nat & true}', 'true'],
  ['5 inset {n, ..., 1000000000000}', 'true'],
  ['exists[x: {n, ..., 1000000000000}] | x = 7', 'true'],
  ['exists[x: int] | x > 1000000 and x mod 7 = 3', 'true'],
  ['exists[x: real] | n < x and x < 0.001', 'true'],
  ['exists![x: int] | x * x = 9', 'false'],
  ['exists[x: int] | x = 1 / n', 'undefined'],
  ['forall[x: nat] | x < 4 => x * x < 10', 'true'],
  ['exists[a, b: nat] | a > 1 and b > 1 and a * b = 9973', 'false'],
  ['exists[a, b: nat] | a > 1 and b > 1 and a * b = 9991', 'true'],
  ['forall[d: nat] | 97 mod d = 0 => d = 1 or d = 97', 'true'],
])('%s is %s', (expression, value) => {
  expect(evaluateToText(expression)).toBe(value);
});

test('a variable used only in equality tests ranges over the known values and one fresh value', () => {
  const count = `function Count(q: seq of int, x: int): nat0
    == if q = [] then 0 else (if hd(q) = x then 1 else 0) + Count(tl(q), x) end_function;`;
  const evaluateForall = (predicate: string) =>
    evaluateToText(`let a = [n, 700, n], b = [700, 900, 900] in forall[x: int] | ${predicate}`, 900, '', count);
  expect(evaluateForall('Count(a, x) = Count(b, x)')).toBe('true');
  expect(evaluateForall('Count(tl(a), x) = Count(b, x)')).toBe('false');
  expect(evaluateForall('Count(a, x) > 0')).toBe('false');
  expect(evaluateForall('Count([n * n], x) = 0')).toBe('false');
});

test('type constraints are checked at calls and in record constructors', () => {
  const types = 'type Range = composed of low: nat high: nat end; inv forall[r: Range] | r.low <= r.high;';
  const half = 'function Half(x: nat): nat == x div 2 end_function;';
  expect([0, 1, 2].map((n) => evaluateToText('Half(n)', n, '', half))).toEqual(['undefined', 'undefined', '1']);
  expect([0, 1, 3].map((n) => evaluateToText('mk_Range(n, 2).low', n, types))).toEqual(['undefined', '1', 'undefined']);
  expect(evaluateToText('modify(mk_Range(1, 2), low -> 5, high -> 6).low', 0, types)).toBe('5');
});

describe('limits', () => {
  const down = 'function Down(x: nat0): nat0 == if x = 0 then 0 else 1 + Down(x - 1) end_function;';
  const functions = `${down}
    function Twice(q: seq of int, k: nat0): seq of int == if k = 0 then q else Twice(conc(q, q), k - 1) end_function;
    function Square(x: real, k: nat0): real == if k = 0 then x else Square(x * x + 1, k - 1) end_function;
    function Forks(k, x: nat0): nat == if k = 0 then 1 else Forks(k - 1, 2 * x) + Forks(k - 1, 2 * x + 1) end_function;`;

  test.each([
    'forall[x: {1, ..., n}] | x > 0',
    'card({1, ..., n})',
    'power({1, ..., 40})',
    '2 ** n',
    '2 ** 0.5',
    'Down(n)',
    'Twice([1], 100)',
    'Square(2, 100)',
    'Square(1 / 3, 100)',
    'Forks(40, 0)',
    '{x | x: nat & x > 3}',
    'exists[x: nat] | x mod 2 = 0 and (x + 1) mod 2 = 0',
  ])('%s exceeds an evaluation limit', (expression) => {
    expect(() => compileExpression(expression, '', functions)([1e12])).toThrow(EvaluationLimitError);
  });

  test('deep recursion succeeds after an evaluation that exceeded the step limit', () => {
    const run = compileExpression('Down(n)', '', down);
    expect(() => run([1e7])).toThrow(EvaluationLimitError);
    expect(run([200_000])).toBe(200_000);
  });

  test('a function with multiple recursion is memoized', () => {
    const fibonacci = 'function Fib(k: nat0): nat0 == if k < 2 then k else Fib(k - 1) + Fib(k - 2) end_function;';
    expect(evaluateToText('Fib(n)', 90, '', fibonacci)).toBe('2880067194370816120');
  });

  test('a let variable is evaluated lazily', () => {
    const lazy = 'function F(x: int): int == let rest = F(x - 1) in if x = 0 then 0 else rest + rest + 1 end_function;';
    expect(evaluateToText('F(n)', 50, '', lazy)).toBe(String(2 ** 50 - 1));
  });
});

describe('terms as graphs', () => {
  const n = { name: 'n', type: INT };
  const x = reference(n);

  test('a shared subterm is evaluated once', () => {
    let term = x;
    for (let i = 0; i < 200; i++) {
      const createGuardedTerm = (k: number) => ifThenElse(compare('<>', x, numeral(k)), term, numeral(0));
      term = arithmetic('+', createGuardedTerm(-1), createGuardedTerm(-2));
    }
    const initialStepCount = getEvaluationStepCount();
    expect(compileTerm(term, [n])([1])).toBe(2n ** 200n);
    expect(getEvaluationStepCount() - initialStepCount).toBeLessThan(10_000);
  });

  test('a predicate that overflows the stack is not true', () => {
    let term = x;
    for (let i = 0; i < 100_000; i++) term = arithmetic('+', term, x);
    expect(compilePredicate(compare('>', term, x), [n])([1])).toBe(false);
  });

  test('a hook runs in every evaluation and iteration that reaches it', () => {
    const hookArguments: Value[] = [];
    const createHook = (arg: Term): Term => ({
      kind: 'hook',
      run: (value) => hookArguments.push(value) > 0,
      args: [arg],
      type: BOOL,
    });
    const range = operation('setRange', createSetType(INT), numeral(1), x);
    const loop = createQuantifier(
      'forall',
      [{ variable: { name: 'i', type: INT }, domain: range }],
      createHook(numeral(7)),
    );
    const run = compileTerm(or(and(createHook(x), loop), createHook(numeral(9))), [n]);
    run([2]);
    run([2]);
    expect(hookArguments).toEqual([2, 7, 7, 2, 7, 7]);
  });

  test('variable names and strings are not injected into generated code', () => {
    const text = Array.from('`${1}`\\");\n*/ \u2028');
    const injectionVariable = { name: 'meter; throw 1', type: STRING };
    expect(
      compileTerm(compare('=', reference(injectionVariable), constant(text, STRING)), [injectionVariable])([[...text]]),
    ).toBe(true);
  });
});
