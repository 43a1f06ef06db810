import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadProgram } from '../../src/snl/load.js';
import { parseProgram } from '../../src/snl/syntax/parse.js';
import { printProgram } from '../../src/snl/syntax/print.js';
import { createRunner } from '../../src/snl/runtime/run.js';
import { createRunParameters } from '../support/runs.js';
import { wrapInProgram, createSnlFile, loadSnlProgram, createProgramArbitrary } from './programs.js';

const getDiagnostics = (text: string) => loadProgram(createSnlFile(text)).diagnostics;
const serializeWithoutSpans = (tree: unknown) =>
  JSON.stringify(tree, (key, value) => (key === 'span' ? undefined : value));

const DECLARATIONS = `char k; array [1..3] of integer v; record integer size; end r;
  procedure q(integer n; var integer out); begin out := n end`;

describe('errors', () => {
  test.each([
    ['undeclared-name', 'z := 1'],
    ['not-a-variable', 'q := 1'],
    ['not-a-procedure', 'a()'],
    ['not-an-array', 'a[1] := 1'],
    ['not-a-record', 'a.size := 1'],
    ['unknown-field', 'r.sise := 1'],
    ['not-an-integer', 'a := k + 1'],
    ['not-an-integer', 'v[k] := 1'],
    ['index-out-of-range', 'v[2 + 2] := 1'],
    ['assignment-mismatch', 'a := k'],
    ['comparison-mismatch', 'if v = v then a := 1 else a := 2 fi'],
    ['argument-count', 'q(1)'],
    ['argument-mismatch', 'q(k, a)'],
    ['var-argument', 'q(1, 2)'],
    ['invalid-read', 'read(v[1])'],
    ['number-too-large', 'a := 2147483648'],
    ['syntax-error', 'a := -1'],
    ['syntax-error', 'a := 1 b := 2'],
    ['syntax-error', 'v[1](2)'],
    ['invalid-character', 'if a > 1 then a := 1 else a := 2 fi'],
    ['invalid-character-literal', "k := 'ab'"],
    ['unclosed-comment', '{ a := 1'],
    ['nested-too-deeply', `a := ${'('.repeat(5000)}1${')'.repeat(5000)}`],
    ['program-too-long', 'a := 1; '.repeat(130_000)],
    ['expression-too-long', `a := 1${' + 1'.repeat(5000)}`],
  ])('%s (%#)', (code, statement) => {
    expect(getDiagnostics(wrapInProgram(`\n${statement}`, DECLARATIONS))).toMatchObject([
      { code, line: 3, severity: 'error' },
    ]);
  });

  test.each([
    ['duplicate-name', 'char a;'],
    ['duplicate-field', 'record integer f; char f; end r;'],
    ['invalid-bounds', 'array [2..1] of integer v, w;'],
    ['not-a-type', 'a z;'],
    ['variables-too-large', 'array [1..2000000000] of integer v;'],
    ['undeclared-name', 'procedure f(); begin g() end procedure g(); begin f() end'],
  ])('%s in declarations', (code, declarations) => {
    expect(getDiagnostics(wrapInProgram('a := 1', declarations))).toMatchObject([{ code }]);
  });

  test('independent errors are all reported, and cascading errors are not', () => {
    const checked = getDiagnostics('program p var intger n;\nbegin n := 1;\nm := n; m := 2;\nwrite(n[k]) end.');
    expect(checked.map(({ line, hint }) => [line, hint])).toEqual([
      [1, "did you mean 'integer'?"],
      [3, undefined],
      [4, undefined],
    ]);
    expect(getDiagnostics(wrapInProgram('a = 1;\nb := 2;\nc := ;\nd := 4')).map(({ line }) => line)).toEqual([1, 3]);
  });

  test('a program nested up to the limits runs', () => {
    const deep = `${'if a < 1 then '.repeat(250)}write(1${' + 1'.repeat(990)})${' else a := 1 fi'.repeat(250)}`;
    expect(
      createRunner(loadSnlProgram(printProgram(loadSnlProgram(wrapInProgram(deep)).main.source)))([]).output,
    ).toEqual([991]);
  });
});

describe('grammar extensions', () => {
  const LENIENT_SOURCE = `program my_p { 注释 } var integer a_b, ab;; # note
    procedure q();; begin end;
    begin a_b := 1; ab := 2;; // note
    if ab < a_b then else q(); fi; write(a_b); write(ab); return(0); end`;

  test('are parsed, with a warning for a missing period or trailing text', () => {
    expect(getDiagnostics(LENIENT_SOURCE)).toMatchObject([{ code: 'missing-period', severity: 'warning' }]);
    expect(getDiagnostics(`${LENIENT_SOURCE}. input: 3 @ {`)).toMatchObject([
      { code: 'text-after-end', severity: 'warning' },
    ]);
  });

  test('are printed in the strict grammar with the same semantics', () => {
    const printed = printProgram(loadSnlProgram(LENIENT_SOURCE).main.source);
    expect(printed).toMatch(/^[ -~\n]+$/);
    expect(printed).not.toMatch(/_|return\(|;\s*(;|end|fi|else)|(begin|then)\s+(end|else)/);
    expect(createRunner(loadSnlProgram(printed))([]).output).toEqual([1, 2]);
  });
});

test('parsing a printed program returns the same tree', async () => {
  const property = fc.property(createProgramArbitrary(), (text) => {
    const { program } = parseProgram(createSnlFile(text));
    expect(serializeWithoutSpans(parseProgram(createSnlFile(printProgram(program!))).program)).toBe(
      serializeWithoutSpans(program),
    );
  });
  await fc.assert(property, createRunParameters(60));
});

test('mutated source text produces a runnable program, or errors with locations', async () => {
  const words =
    "program type var procedure begin end if then else fi while do endwh record array of read return ( ) [ ] . .. , ; := = < { } ' @ 0 99999999999 x p v r integer char \0 é".split(
      ' ',
    );
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(3), fc.constantFrom('', '', ...words));
  const property = fc.property(
    createProgramArbitrary(),
    fc.array(edit, { minLength: 1, maxLength: 4 }),
    (text, edits) => {
      const tokens = text.match(/\w+|:=|\.\.|\S|\n/g)!;
      for (const [position, count, word] of edits) tokens.splice(position % tokens.length, count, word);
      const { program, diagnostics } = loadProgram(createSnlFile(tokens.join(' ')));
      expect(diagnostics.some(({ severity }) => severity === 'error')).toBe(!program);
      expect(
        diagnostics.every(({ line, column, message }) => line >= 1 && column >= 1 && !message.includes('undefined')),
      ).toBe(true);
      if (program) createRunner(program)([1, 2], { maxSteps: 10_000 });
    },
  );
  await fc.assert(property, createRunParameters(500));
});

test('a syntax error in a file that is not UTF-8 names the encoding', () => {
  // In GBK, the second byte of a character can be `}`.
  const createText = (comment) =>
    new TextDecoder().decode(Buffer.from(`{${comment}} program p begin write(1) end.`, 'latin1'));
  expect(getDiagnostics(createText('\x81} note'))[0]).toMatchObject({
    code: 'bad-encoding',
    hint: 'save the file as UTF-8',
  });
  expect(getDiagnostics(createText('\xd6\xd0'))).toEqual([]);
});
