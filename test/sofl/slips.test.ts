import { describe, expect, test } from 'vitest';
import { printTerm, printType } from '../../src/logic/terms/print.js';
import { loadSpecificationText, parseProcess } from '../support/sofl.js';
import { evaluateExpression, getDiagnosticCodes, getProcessStatuses, lowerExpression } from './support.js';

const createProcess = (post) => `process P(x: int, p, q: bool) y: int\npost ${post}\nend_process;`;
const createScenarios = (remark) =>
  `process P(x: int) y: int\nFSF: x > 0 && y = 1 ${remark}\n|| others && y = 2\nend_process;`;

test.each([
  [createProcess('x > 0 implies y = x'), "write 'a => b'"],
  [createProcess('p implies q'), "write 'a => b'"],
  [createProcess('x > 0 implies abs x = y'), "write 'a => b'"],
  [createProcess('if x > 0 then y = 1 elif x < 0 then y = -1 else y = 0'), "write 'else if'"],
  [createProcess('y = abs x'), "'abs(x)'"],
  [createProcess('y = 1 whenever x > 0'), "an operator such as 'and'"],
  ['var a: int; inv a > 0 iff a > 1;', "write 'a <=> b'"],
  ['process P(x: int) returns (y: int) post y = x end_process;', "no 'returns'"],
  ['process P(x: int)\nreturns (y: int) post y = x end_process;', "no 'returns'"],
  ['function F(x: int) returns int == x end_function;', "no 'returns'"],
  [createProcess('y = struct(a: 1, b: 2)'), 'mk_Name'],
  [createProcess('y = struct(a = 1, b = 2)'), 'mk_Name'],
  [`consts\n k = 1;\n m = 2;\n${createProcess('y = k + m')}`, "'const'"],
  ['const k = 1;\ntypes\n T = nat;\nprocess P(x: T) y: T post y = x end_process;', "'type'"],
  ['type R = composed of\n a = int;\n b = nat;\n end;\n T = nat;\nvar r: R; t: T;', "'a: int'"],
  ['type R = struct(\n a = int,\n b = nat);\nvar r: R;', "'a: int'"],
  [createProcess('exists!(p) and y = 1'), "'bound(x)'"],
  [createProcess('y = #x'), "'len(s)'"],
  ...[
    '-- the usual path',
    '(the usual path)',
    '# usual path',
    '; the usual path',
    '\n the usual path',
    'comment usual',
  ].map((remark) => [createScenarios(remark), "'/*'"]),
  ['type K = nat; var m: map K to int; inv forall[k: K] | m(k) <= 99;', "'forall[k: dom(m)]'"],
  ['var m: map string to int; inv forall[k: string] | m(k) > 0 => m(k) < 9;', "'forall[k: dom(m)]'"],
  ['var s: seq of int; inv forall[i, j: nat] | s(i) >= 0 and s(j) < 9;', "'forall[i: inds(s)]'"],
])('one error with a remedy: %s', (text, remedy) => {
  const errors = loadSpecificationText(text).diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ hint }) => hint)).toEqual([expect.stringContaining(remedy)]);
});

test.each(['y = the sum of x', 'x is positive', 'x > 0 implies y is positive', 'y = x and\n the log is kept'])(
  '%s is prose',
  (post) => expect(getProcessStatuses(createProcess(post))).toEqual({ P: 'informal' }),
);

test.each([
  ['/* a\n/* b */', ['nested-comment']],
  ['/* a */ /* b /*/', []],
  [
    'var n: int; inv n > 0;\ngui G;\n screen "a;\nend_gui;\ncdfd\n a -> b\nend_cdfd',
    ['block-skipped', 'block-skipped'],
  ],
  ['var\n gui: int;\n refine: int;', []],
  ['var ext #s: seq of nat; inv len(#s) < 5;', ['hash-prefix']],
  ['inv not (p and q);', ['data-flow-invariant']],
  ['var s: set of int; inv forall[a in s] | exists[b: inset s] | a <= b;', ['membership-binder']],
  ['var m: map nat to int; inv forall[k: nat] | k inset dom(m) => m(k) < 9;', []],
  ['type H = nat; var m: map H to int; inv forall[h: H] | h < 4; forall[h: H] | m(h) < 9;', []],
])('%s leaves the process testable', (declarations, codes) => {
  const text = `${declarations}\n${createProcess('y = x')}`;
  expect(getDiagnosticCodes(text)).toEqual(codes);
  expect(getProcessStatuses(text)).toEqual({ P: 'testable' });
});

test('an invariant on a store and a parameter is an error', () => {
  expect(getDiagnosticCodes(`var n: int; inv n > x; ${createProcess('y = x')}`)).toEqual(['unknown-name']);
});

test.each([
  ['{added}', 'set of string'],
  ['{added, nil}', 'set of (string | nil)'],
])('a store that receives %s is a %s', (members, type) => {
  const text = `var names: set of string;
    process P() added: string | full: sign ext wr names post names = union(~names, ${members}) end_process;`;
  expect(printType(parseProcess(text, 'P').stores[0].before.type)).toBe(type);
});

describe('sequence comprehensions', () => {
  test.each([
    ['[x * 2 | x in [3, 1, 3, 2] & x = 3 or x = 2]', '[6, 6, 4]'],
    ['[c | c in "banana" & c <> \'a\']', '"bnn"'],
    ['[x | x in {3, 1} & x > 0]', '[1, 3]'],
    ['[a + b | a in {1} & b inset {2, 3}]', '[3, 4]'],
    ['{count | count inset {1, 2}}', '{1, 2}'],
  ])('%s is %s', (expression, value) => expect(evaluateExpression(expression)).toBe(value));

  test.each(['[x + 1 | x in s & x > 0]', '[x | x in tl(s)]'])('%s prints as written', (expression) =>
    expect(printTerm(lowerExpression(expression, '', 's: seq of int'))).toBe(expression),
  );

  test.each([
    ['[s(i) | i: inds(s) & true]', true],
    ['[-i | i: inds(s) & true]', true],
    ['[x | x: s & x > 0]', true],
    ['[x | x: elems(s) & x > 0]', false],
    ['[2 * i * i - 1 | i: inds(s) & true]', false],
    ['[x | x in s]', false],
  ])('%s warns of sorting: %s', (expression, warns) =>
    expect(getDiagnosticCodes(`process P(s: seq of int) y: seq of int post y = ${expression} end_process;`)).toEqual(
      warns ? ['sorted-comprehension'] : [],
    ),
  );
});
