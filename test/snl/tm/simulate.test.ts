import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleProgram } from '../../../src/snl/tm/assemble.js';
import { simulateProgram } from '../../../src/snl/tm/simulate.js';
import { createSourceFile } from '../../../src/source/source-file.js';
import { createRunParameters } from '../../support/runs.js';

function runProgram(code: string, input: unknown[] = []) {
  const text = code
    .split('; ')
    .map((line, address) => `${address}: ${line}`)
    .join('\r\n* comment\r\n');
  const output: number[] = [];
  const instructions = assembleProgram(createSourceFile('a.tm', text));
  const fault = simulateProgram(instructions, input.map(String).values(), (value) => output.push(value), 1000);
  return { output, fault: fault?.code };
}

test('arithmetic and jumps agree with 32-bit integers', async () => {
  const property = fc.property(fc.integer(), fc.integer().filter(Boolean), (a, b) => {
    const [x, y] = [BigInt(a), BigInt(b)];
    for (const [opcode, exact] of Object.entries({ ADD: x + y, SUB: x - y, MUL: x * y, DIV: x / y }))
      expect(runProgram(`IN 0,0,0; IN 1,0,0; ${opcode} 2,0,1; OUT 2,0,0`, [a, b]).output).toEqual([
        Number(BigInt.asIntN(32, exact)),
      ]);
    const n = a % 2;
    for (const [opcode, isTaken] of Object.entries({
      JLT: n < 0,
      JLE: n <= 0,
      JGT: n > 0,
      JGE: n >= 0,
      JEQ: n === 0,
      JNE: n !== 0,
    }))
      expect(runProgram(`IN 0,0,0; ${opcode} 0,1(7); OUT 0,0,0`, [n]).output).toHaveLength(isTaken ? 0 : 1);
  });
  await fc.assert(property, createRunParameters(20));
});

test('address 0 holds the highest address, and memory keeps a stored value', () => {
  const code =
    'LD 6,0(0) load sp; LDC 1,-9(0); ST 1,-2(6); LDA 2,-3(6); LD 3,1(2); OUT 3,0,0; OUT 6,0,0; HALT 0,0,0; OUT 1,0,0';
  expect(runProgram(code)).toEqual({ output: [-9, 1_048_575], fault: undefined });
});

test.each([
  ['DIV 0,0,0', [], 'division-by-zero'],
  ['LD 0,-1(0)', [], 'memory-fault'],
  ['LDC 7,-1(0)', [], 'memory-fault'],
  ['IN 0,0,0', [], 'end-of-input'],
  ['IN 0,0,0', ['k'], 'invalid-input'],
  ['LDC 7,0(0)', [], 'step-limit'],
])('%s on %j stops with %s', (code, input, fault) => {
  expect(runProgram(code, input).fault).toBe(fault);
});

test.each(['NOP 0,0,0', 'ADD 0,8,0', 'LD 0', 'LDC 0,4294967296(0)'])('%s is a syntax error on its line', (line) => {
  expect(() => runProgram(`HALT 0,0,0; ${line}`)).toThrow(
    expect.objectContaining({ diagnostics: [expect.objectContaining({ line: 3 })] }),
  );
});
