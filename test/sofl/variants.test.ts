import { describe, expect, test } from 'vitest';
import { printTerm, printType } from '../../src/logic/terms/print.js';
import { getInputVariables, getResultVariables } from '../../src/sofl/specification.js';
import { loadSpecificationText } from '../support/sofl.js';
import { getDiagnosticCodes } from './support.js';

const STANDARD = `module SYSTEM_Depot;
const top = 9;
type Tone = {<red>, <blue>};
     Crate = composed of label: string sealed: bool end;
var stock: seq of Crate;
    low: real; high: real;
inv low <= high;
    forall[c: elems(stock)] | c.label <> "none";
process Move(n: int, s: set of int, tone: Tone, go: sign) y: int
ext wr low rd stock
pre n inset s and not (n >= top or n - 1 = 2 * n) and (exists[k: union(s, {1})] | k > 0)
post low = ~low and (stock(1).sealed => y > 0) and
     if tone = <red> then y = 1 else if n > 3 then y = case n of 4 -> 1; default -> 2 end_case else y = 3
end_process;
process Look(k: int) y: char
FSF: k > 0 && y = 'a' || others && y = 'b'
end_process;
function Id(k: int): int == k end_function;
end_module;`;

const summarizeProcesses = (text) =>
  loadSpecificationText(text).processes.map((process) => [
    process.status,
    [...getInputVariables(process), ...getResultVariables(process)].map(
      ({ name, type }) => `${name}: ${printType(type)}`,
    ),
    [...process.assumptions, process.pre, process.post, ...process.obligations].map(printTerm),
  ]);

test('the standard syntax reports no warning', () => expect(getDiagnosticCodes(STANDARD)).toEqual([]));

describe('a syntax variant has the standard semantics, and reports one warning', () => {
  test.each([
    [
      /\b(module|and|if|string|process|post|pre|type|end_process|composed|end)\b/g,
      (word) => word[0].toUpperCase() + word.slice(1),
      'keyword-case',
    ],
    [/\b(then|else|inset|forall|of|seq|ext|wr|end_module|int|union)\b/g, (word) => word.toUpperCase(), 'keyword-case'],
    ['else if', 'ElseIf', 'keyword-spelling'],
    [/;\n/g, '\n', 'loose-separator'],
    [/;\n/g, ';;\n', 'loose-separator'],
    [/\n(ext|pre|post|end_process)/g, ';\n$1', 'loose-separator'],
    [/(pre|post) /g, '$1: ', 'loose-separator'],
    ['low rd', 'low, rd', 'loose-separator'],
    ['low rd', 'low ext rd', 'repeated-ext'],
    ['low: real; high', 'low, high', 'shared-declaration'],
    [/end_/g, 'end ', 'terminator-spelling'],
    [/end_\w+/g, 'End', 'terminator-spelling'],
    ['FSF:', 'functional scenario form:', 'keyword-spelling'],
    ['FSF:', 'FSF', 'missing-colon'],
    [/<(red|blue)>/g, '$1', 'bare-literal'],
    [/\] \|/g, ']', 'missing-bar'],
    [/forall|exists/g, (word) => (word === 'forall' ? 'forevery' : 'forsome'), 'keyword-spelling'],
    [/\b(bool|sign)\b/g, (word) => (word === 'bool' ? 'boolean' : 'signal'), 'type-spelling'],
    ['seq of', 'sequence of', 'keyword-spelling'],
    ['composed of label: string sealed: bool end', 'struct(label: string, sealed: bool)', 'type-spelling'],
    ['<>', '!=', 'operator-spelling'],
    ['<>', '/=', 'operator-spelling'],
    [/y = /g, 'y == ', 'operator-spelling'],
    [
      /<>|and|\bor\b|not|=>|<=|>=/g,
      (op) => ({ '<>': '≠', and: '∧', or: '∨', not: '¬', '=>': '⇒', '<=': '≤', '>=': '≥' })[op],
      'operator-spelling',
    ],
    [/ and/g, ' &', 'operator-spelling'],
    ['inset', 'in', 'operator-spelling'],
    [/->/g, '-->', 'operator-spelling'],
    [/->/g, '—>', 'typographic-character'],
    ['- 1 = 2 *', '– 1 = 2 ∗', 'typographic-character'],
    ['- 1', '− 1', 'typographic-character'],
    [/"none"|'(.)'/g, (_, letter) => (letter ? `‘${letter}’` : '“none”'), 'typographic-character'],
    [/[,:;()]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0), 'typographic-character'],
    ['stock(1)', 'stock[1]', 'square-index'],
    ['union(s, {1})', 's union {1}', 'infix-function'],
    [/\n/g, ' // it\'s "so\n', 'line-comment'],
    ['low = ~low', 'low := ~low', 'assignment'],
    [' rd stock', '', 'unlisted-store'],
  ])('%s as %s', (from, to, code) => {
    const text = STANDARD.replace(from, to);
    expect(getDiagnosticCodes(text)).toEqual([code]);
    expect(summarizeProcesses(text)).toEqual(summarizeProcesses(STANDARD));
  });
});

describe('whitespace and comments do not affect the result', () => {
  test.each([
    ['one line', STANDARD.replace(/\s+/g, ' ')],
    ['a token a line', STANDARD.replace(/ +/g, '\n')],
    ['CRLF, tabs and a byte-order mark', `\ufeff${STANDARD.replace(/\n/g, '\r\n').replace(/ /g, '\t')}`],
    ['wide and unbreakable spaces', STANDARD.replace(/ /g, '\u00a0\u3000')],
    ['undecodable comments', STANDARD.replace(/\n/g, ' /* \ufffd 注释 end_process " */\n')],
    ['a final full stop', STANDARD.replace(/;$/, '.')],
    ['a diagram', STANDARD.replace('process Move', 'behav CDFD No. 1 (top);\nprocess Move')],
    [
      'prose after comment',
      STANDARD.replace(/end_process/g, 'comment It\'s "odd /* if the process ends; see http://x end_process'),
    ],
    [
      'decom and comment with colons',
      STANDARD.replace(/end_process/g, 'decom: Sub\ncomment: post the type\nend_process'),
    ],
  ])('%s', (_, text) => {
    expect(getDiagnosticCodes(text)).toEqual([]);
    expect(summarizeProcesses(text)).toEqual(summarizeProcesses(STANDARD));
  });
});

describe('a keyword can be a name', () => {
  // prettier-ignore
  const words = [
    'to', 'of', 'end', 'type', 'class', 'method', 'comment', 'set', 'map', 'seq', 'sign', 'default', 'local', 'rest',
    'relation', 'process', 'function', 'module', 'rem', 'diff', 'union', 'equal', 'given', 'case', 'others', 'sequence',
    'signal', 'modify', 'Post', 'End', 'Type', 'Set', 'Comment', 'inv', 'var', 'no', 'this', 'post',
  ];
  test.each(words)('%s', (word) => {
    const text = `type R = composed of first: int
        ${word}: int end;
      var m: map nat to set of R;
      process In(from, ${word}: int, r: R) y: int
      pre ${word} > 0 and from < ${word} and r.${word} <> ${word}
      post y = abs(${word}) + modify(r, ${word} -> 1).first * ${word}
      end_process;
      process Out(x: int) ${word}: int
      post ${word} = x rem 2
      end_process;`;
    if (word === 'modify') return expect(getDiagnosticCodes(text.replace(/modify\(r.*\)/, 'r'))).toEqual([]);
    expect(getDiagnosticCodes(text)).toEqual([]);
    expect(printTerm(loadSpecificationText(text).processes[1].post)).toBe(`${word} = x mod 2`);
  });

  test('as the name of a type or a process', () => {
    const text = `type Post = composed of n: nat end; Map = map nat to Post; Set = set of Post; Class = {<A>};
      process Case(p: Post, m: Map, c: Class) s: Set post s = union(rng(m), {p}) end_process;
      process Modify(p: Post) q: Post post q = modify(p, n -> 1) end_process;`;
    expect(getDiagnosticCodes(text)).toEqual([]);
  });
});

test('the merged warning lists the other lines', () => {
  const [warning] = loadSpecificationText(
    'process P(x: int) y: int\npost x != 1\nor x != 2\nor y != 3 end_process;',
  ).diagnostics;
  expect(warning).toMatchObject({ line: 2, column: 8, length: 2, hint: 'also on lines 3, 4' });
});

test.each([
  ['y = -x ** 2', ['negated-power']],
  ['y = (-x) ** 2 and y = -(x ** 2)', []],
  ['x > 0 => x > 1 => y = 1', ['repeated-implication']],
  ['x > 0 => (x > 1 => y = 1)', []],
  ['case <A> of <A> -> y = 1 <A> -> y = 2 end_case', ['loose-separator']],
  ['n = n + 1', ['missing-old-state']],
  ['if x > 0 then y = 1', ['missing-else']],
])('%s reports %j', (post, codes) => {
  expect(getDiagnosticCodes(`var n: int; process P(x: int) y: int ext wr n post ${post} end_process;`)).toEqual(codes);
});
