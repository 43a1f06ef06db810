import { describe, expect, test } from 'vitest';
import { printType } from '../../src/logic/terms/print.js';
import { lowerExpression, evaluateExpression } from './support.js';

const DECLARATIONS = `
const later = early + 1; early = Twice(3); odds = {n | n: nat & n mod 2 = 1}; origin = mk_Point(0, 0);
type
  Point = composed of x, y: int end;
  Pixel / Point = composed of shade: Shade end;
  Shade = {<Dark>, <Pale>, <2>, <Off White>};
  Pair = nat * string;
  Small = nat0; Tiny = Small;
  Rising = seq of int;
  Chain = composed of head: int; tail: Chain end;
inv forall[s: Small] | s < 10 and forall[t: Tiny] | t < 3;
    forall[r: Rising] | Rises(r);
function Twice(n: int): int == 2 * n end_function;
function Rises(r: Rising): bool == forall[i: {2, ..., len(r)}] | r(i - 1) < r(i) end_function;
function Root(n: nat0): nat0 post Root * Root <= n < (Root + 1) * (Root + 1) and Root <= n end_function;
function Half(n: int): int pre n mod 2 = 0 == n div 2 end_function;
function Sign(n: int): int FSF: n < 0 && Sign = -1 || n = 0 && Sign = 0 || others && Sign = 1 end_function;
function Fact(n: nat0): nat post if n = 0 then Fact = 1 else Fact = n * Fact(n - 1) end_function;
function Length(c: Chain): nat0 == if c = nil then 0 else 1 + Length(c.tail) end_function;
function Seven(): nat == 7 end_function;
process Split(n: nat) q, r: nat0 pre n < 100 post q = n div 10 and r = n mod 10 end_process;`;

describe('evaluation', () => {
  test.each([
    ['1 + 2 * 3 - 4 - 5', '-2'],
    ['2 ** 3 ** 2', '512'],
    ['-2 ** 2', '4'],
    ['2 * -3', '-6'],
    ['7 / 2', '3.5'],
    ['[-7 div 2, -7 rem 2, -7 mod 2]', '[-4, 1, 1]'],
    ['123456789012345678901234567890 + 0.5', '123456789012345678901234567890.5'],
    ['not 1 < 2', 'false'],
    ['not false and false', 'false'],
    ['true or true and false', 'true'],
    ['false => false => false', 'true'],
    ['false <=> true => false', 'true'],
    ['1 <= 1 < 2', 'true'],
    ['3 > 2 >= 3', 'false'],
    ['let a = 1, b = 2, c = 4, d = 3 in a<b and c>d', 'true'],
    ['let rem = 1, q = 2 in rem < 3 and q > 0', 'true'],
    ['let s = <Dark> in s inset {<Pale>}', 'false'],
    ['false and 1 / 0 = 1', 'false'],
    ['1 + if false then 1 else 2 + 3', '6'],
    ["case 'b' of 'a', 'b' -> 1; 'b' -> 2; default -> 3 end_case", '1'],
    ['case 2 + 2 of 1 -> 1; 2 -> 2; end_case', 'undefined'],
    ['case <Off   White> of <Off White> -> <2> end_case', '<2>'],
    ['{n * n | n: nat & n < 4}', '{1, 4, 9}'],
    ['{n | n inset {1, 2, 3} and n > early - 5}', '{2, 3}'],
    ['{n + 1 | -1 <= n < 2}', '{0, 1, 2}'],
    ['{k -> k * 2 | k: [1, 2]}', '{1 -> 2, 2 -> 4}'],
    ['[5, ..., 7]', '[5, 6, 7]'],
    ['{5, ..., 2}', '{}'],
    ['exists![a, b: {1, 2}] | a < b', 'true'],
    ['forall[a: {1, 2}] exists[b: {a, ..., 3}] | b > a', 'true'],
    ['card({s | s: Shade & s <> <Dark>})', '3'],
    ['[card({p | p: bool * Shade & true}), card({u | u: bool | Shade}), card({s | s: set of bool})]', '[8, 6, 4]'],
    ['let b: bool | b in b', 'true'],
    ['let n: {4, 5} | n > 4 in n + 1', '6'],
    ['"hello"(2, 4)', '"ell"'],
    ['"hello"(2, ..., 3)', '"el"'],
    ['"añ😀"(3)', "'😀'"],
    ["\"ab\" = ['a', 'b']", 'true'],
    ['conc("a", "b", "c")', '"abc"'],
    ['dconc([[1], [], [2]])', '[1, 2]'],
    ['dinter({{1, 2}, {2}})', '{2}'],
    ['rngrb(domrt({1, 2}, {1 -> "a", 2 -> "b", 3 -> "c"}), {"a"})', '{2 -> "b"}'],
    ['comp({1 -> 2}, inverse({"x" -> 2}))(1)', '"x"'],
    ['override({->}, {1 -> 2})', '{1 -> 2}'],
    ['mk_Pixel(1, 2, <Pale>).y', '2'],
    ['modify(origin, x -> 1, y -> 2)', 'mk_Point(1, 2)'],
    ['modify(mk_Pair(1, "a"), 2 -> "b")(2)', '"b"'],
    ['[is_nat(0), is_Small(9), is_Small(10), is_Tiny(3), 2 inset Tiny]', '[false, true, false, false, true]'],
    ['[is_Rising([1, 2]), is_Rising([2, 1])]', '[true, false]'],
    ['let card = 2, len = "abc" in card + card({1}) + len(len)', '6'],
    ['[later, Root(17), Sign(-4), Fact(4), Seven, Seven()]', '[7, 4, -1, 24, 7, 7]'],
    ['[5 inset odds, 6 inset odds]', '[true, false]'],
    ['Half(3)', 'undefined'],
    ['Length(mk_Chain(1, mk_Chain(2, nil)))', '2'],
    ['Split(42).r', '2'],
    ['Split(100).r', 'undefined'],
    ['SYSTEM_Test.Twice(Test.early)', '12'],
    ['let __proto__ = 1, constructor = 2, größe = 3, 合計 = 4 in __proto__ + constructor + größe + 合計', '10'],
  ])('%s is %s', (expression, value) => expect(evaluateExpression(expression, DECLARATIONS)).toBe(value));

  test('a constant keeps its name', () => {
    expect(lowerExpression('later', DECLARATIONS)).toMatchObject({ kind: 'constant', name: 'later', value: 7 });
  });
});

describe('types', () => {
  test.each([
    ['n + n', 'nat'],
    ['n * s', 'nat0'],
    ['n - 1', 'int'],
    ['n / 1', 'real'],
    ['2 ** s', 'nat'],
    ['2 ** -1', 'real'],
    ['q(1)', 'Tiny'],
    ['tl(q)', 'seq of Tiny'],
    ['{t | t: q}', 'set of Tiny'],
    ['union({}, {n})', 'set of nat'],
    ['if n > 1 then n else <Else>', 'nat | {<Else>}'],
    ['if n > 1 then shade else <Dark>', 'Shade'],
    ['u - 1', 'int'],
  ])('%s has type %s', (expression, type) => {
    const inputs = 'n: nat, s: Small, q: seq of Tiny, shade: Shade, u: nat | Shade';
    expect(printType(lowerExpression(expression, DECLARATIONS, inputs).type)).toBe(type);
  });
});

test('a term has the span of its source text', () => {
  const { span } = lowerExpression('1 + len("ab") * 3').args[1];
  expect(span.file.text.slice(span.start, span.end)).toBe('len("ab") * 3');
});
