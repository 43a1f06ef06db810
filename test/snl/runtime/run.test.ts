import { describe, expect, test } from 'vitest';
import { buildSnlFlow } from '../../../src/snl/runtime/flow-graph.js';
import { createRunner, getRunDiagnostics, type Token } from '../../../src/snl/runtime/run.js';
import { wrapInProgram, loadSnlProgram } from '../programs.js';

const runStatements = (body: string, declarations = '', input: Token[] = [], options = {}) =>
  createRunner(loadSnlProgram(wrapInProgram(body, declarations)))(input, options);

describe('output', () => {
  test.each<[string, string, string, Token[]]>([
    ['operators are left-associative', 'write(9 - 3 - 2); write(24 / 4 / 2); write(1 + 2 * 3)', '', [4, 3, 7]],
    [
      'division truncates',
      'a := 0 - 7; write(a / 2); write(7 / (0 - 2)); write(a / 9); write(a * 0)',
      '',
      [-3, -3, 0, 0],
    ],
    ['comparison is exact', 'a := 0 - 2147483647 - 1; if a < 5 then write(1) else write(0) fi', '', [1]],
    [
      'an array can have any lower bound',
      'a := 8; v[7] := 1; v[a] := 2; write(v[7] + v[8])',
      'array [7..8] of integer v;',
      [3],
    ],
    ['var parameters alias', 'a := 1; q(a, a)', 'procedure q(var integer s, t); begin s := 5; write(t + a) end', [10]],
    [
      'the address of a var argument is fixed at the call',
      'a := 1; q(v[a]); write(v[1])',
      'array [1..2] of integer v; procedure q(var integer s); begin a := 2; s := 9 end',
      [9],
    ],
    [
      'arrays and records are copied',
      'r.w[1] := 1; s := r; s.w[1] := 2; q(r.w); write(r.w[1]); write(s.w[1])',
      'record char k; array [1..1] of integer w; end r, s; procedure q(array [1..1] of integer w); begin w[1] := 3 end',
      [1, 2],
    ],
    [
      'scope is static, and refers to the latest activation',
      'a := 7; outer(2)',
      `procedure show(); begin write(a) end
       procedure outer(integer a); procedure inner(); begin if 0 < a then outer(a - 1) else show() fi; write(a) end
       begin inner() end`,
      [7, 0, 1, 2],
    ],
    [
      'return leaves a procedure or the program, and its value is not evaluated',
      'q(); write(2); return; write(3)',
      'procedure q(); begin while 0 < 1 do write(1); return(1 / 0) endwh end',
      [1, 2],
    ],
    [
      'recursion may be deep',
      'q(90000); write(a)',
      'procedure q(integer n); begin if 0 < n then q(n - 1); a := n else a := 0 fi end',
      [90_000],
    ],
    [
      'JavaScript property names are valid identifiers',
      '__proto__ := 1; constructor.m := 2; write(__proto__ + constructor.m)',
      'integer __proto__; record integer m; end constructor;',
      [3],
    ],
  ])('%s', (_, body, declarations, output) => {
    expect(runStatements(body, declarations)).toMatchObject({ output, fault: undefined, unspecifiedBehaviors: [] });
  });
});

describe('faults', () => {
  test.each<[string, string, string, Token[]]>([
    ['overflow', 'a := 65536;\nwrite(a * 32768)', '', []],
    ['overflow', 'a := 0 - 2147483647 - 1;\nwrite(a / (0 - 1))', '', []],
    ['overflow', '\nwrite(2147483647 + 1 - 1)', '', []],
    ['division-by-zero', 'a := 0;\nwrite(1 / a)', '', []],
    ['index-out-of-range', 'a := 3;\nv[a] := 1', 'array [1..2] of integer v, w;', []],
    [
      'unset-variable',
      'q(1);\nq(0)',
      'procedure q(integer n); var integer l; begin if n = 1 then l := 1 else\nwrite(l) fi end',
      [],
    ],
    [
      'unset-variable',
      'q()',
      'procedure q(); var array [1..2] of integer l, m; begin m[1] := 1; m := l;\nwrite(m[1]) end',
      [],
    ],
    ['end-of-input', 'read(a);\nread(b)', '', [1]],
    ['invalid-input', '\nread(a)', '', ['1.5']],
    ['invalid-input', '\nread(a)', '', ['2147483648']],
    ['invalid-input', '\nread(k)', 'char k;', ['ab']],
    ['step-limit', '\nwhile 0 < 1 do a := 1 endwh', '', []],
    ['recursion-limit', 'q()', 'procedure q(); begin\nq() end', []],
    ['output-limit', 'while 0 < 1 do\nwrite(1) endwh', '', []],
  ])('%s in %j', (kind, body, declarations, input) => {
    expect(runStatements(body, declarations, input, { maxSteps: 1e6, maxOutput: 10 }).fault).toMatchObject({
      kind,
      line: 2,
    });
  });

  test('a runner resets its state after a fault', () => {
    const runner = createRunner(loadSnlProgram(wrapInProgram('write(b); read(a); b := 6 / a; write(b)')));
    expect([0, 2, 3].map((a) => runner([a]).output)).toEqual([[0], [0, 3], [0, 2]]);
  });
});

test('a run reports its input count and the unspecified behaviour that it depended on', () => {
  const result = runStatements(
    'read(k); read(a); write(k); write(b); v[1] := a; write(v)',
    'char k; array [1..2] of integer v;',
    ['x', '-4', '5'],
  );
  expect(result).toMatchObject({ output: ['x', 0, -4, 0], consumed: 2 });
  expect(result.unspecifiedBehaviors.map(({ kind }) => kind)).toEqual(['char-output', 'unset-global', 'whole-output']);
  expect(getRunDiagnostics(result)).toMatchObject([{ severity: 'warning', code: 'unset-global' }]);
});

test('a trace contains the paths that one activation takes over several iterations', () => {
  const program = loadSnlProgram(
    wrapInProgram(
      'read(a); while b < a do if b = 0 then c := 1 else c := 2 fi; if b = 1 then d := 1 else d := 2 fi; b := b + 1 endwh',
    ),
  );
  const flow = buildSnlFlow(program);
  const countTraversedPaths = (a: number) => createRunner(program, flow)([a]).trace!.paths.length;
  expect([
    flow.paths.length,
    countTraversedPaths(0),
    countTraversedPaths(1),
    countTraversedPaths(2),
    countTraversedPaths(3),
  ]).toEqual([5, 1, 1, 3, 4]);
});
