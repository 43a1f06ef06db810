// Compares every status with an exhaustive run of the mutant, on random SNL programs with few valid inputs.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { MutantResult } from '../../src/mutation/result.js';
import { requireProgram } from '../../src/snl/load.js';
import { createRunner } from '../../src/snl/runtime/run.js';
import { createRunParameters } from '../support/runs.js';
import { mutateFiles } from './support.js';

const INPUTS = [-2, -1, 0, 1, 2, 3].flatMap((a) => [0, 1, 2].map((b) => [a, b]));

const operand = fc.constantFrom('a', 'b', 'y', '0', '1', '2');
const expression = fc.oneof(
  operand,
  fc.tuple(operand, fc.constantFrom('+', '-', '*'), operand).map((parts) => parts.join(' ')),
  operand.map((dividend) => `${dividend} / (b + 1)`),
);
const assignment = expression.map((value) => `y := ${value}`);
const statement = fc.oneof(
  assignment,
  fc
    .tuple(expression, fc.constantFrom('<', '='), operand, assignment, assignment)
    .map(([left, op, right, then, otherwise]) => `if ${left} ${op} ${right} then ${then} else ${otherwise} fi`),
  assignment.map((body) => `i := 0; while i < b do ${body}; i := i + 1 endwh`),
);
const program = fc
  .array(statement, { minLength: 1, maxLength: 2 })
  .map((body) => `program p var integer a, b, i, y; begin read(a); read(b); y := 1; ${body.join('; ')}; write(y) end.`);

/** Returns the output of `text` for each of `INPUTS`, or undefined where it has no single output. */
function runExhaustively(text: string) {
  const run = createRunner(requireProgram({ name: 'p.snl', text }));
  return INPUTS.map((input) => {
    const { fault, output } = run(input, { maxSteps: 10_000 });
    return fault || output.length !== 1 ? undefined : (output[0] as number);
  });
}

function applyMutant(text: string, { column, endColumn, original, replacement }: MutantResult) {
  return text.slice(0, column - 1) + (replacement || `while 0 = 1 do ${original} endwh`) + text.slice(endColumn - 1);
}

test('each status agrees with an exhaustive run', { timeout: 600_000 }, async () => {
  const statuses = new Set<string>();
  const property = fc.asyncProperty(program, fc.nat(2), fc.constantFrom(2, 100), async (text, slack, cases) => {
    const expected = runExhaustively(text) as number[];
    const lookup = `[${expected.join(', ')}]((a + 2) * 3 + b + 1)`;
    const process = `process P(a, b: int) y: int pre -2 <= a <= 3 and 0 <= b <= 2
      post let e = ${lookup} in e <= y and y <= e + ${slack} end_process;`;
    const { mutants } = await mutateFiles(process, { 'p.snl': text }, { cases });
    expect(mutants.length).toBeGreaterThan(0);
    for (const mutant of mutants) {
      const actual = runExhaustively(applyMutant(text, mutant));
      const isAllowed = actual.every((y, i) => y !== undefined && expected[i]! <= y && y <= expected[i]! + slack);
      const isEqual = actual.every((y, i) => y === expected[i]);
      const allowedStatuses = isEqual
        ? ['equivalent', 'survived']
        : isAllowed
          ? ['underspecified']
          : ['killed', 'timeout'];
      expect(allowedStatuses, JSON.stringify(mutant)).toContain(mutant.status);
      statuses.add(mutant.status);
      if (mutant.status !== 'underspecified') continue;
      const { inputs, original, mutant: result } = mutant.witness!;
      const index = INPUTS.findIndex(([a, b]) => a === inputs.a && b === inputs.b);
      expect([original!.outputs.y, result!.outputs.y]).toEqual([expected[index], actual[index]]);
      expect(actual[index]).not.toBe(expected[index]);
    }
  });
  await fc.assert(property, { ...createRunParameters(10), endOnFailure: true });
  expect([...statuses]).toEqual(expect.arrayContaining(['equivalent', 'underspecified', 'killed']));
});

test('a difference beyond the unrolling bound is not proved equivalent', async () => {
  const text = `program p var integer n, i, y; begin read(n); i := 0; y := 0;
    while i < n do if i = 700 then y := 1 else y := y fi; i := i + 1 endwh; write(y) end.`;
  const process = 'process P(n: nat0) y: int pre n <= 1000 post 0 <= y <= 2 end_process;';
  const { counts } = await mutateFiles(process, { 'p.snl': text }, { cases: 20 });
  expect(counts.equivalent).toBe(0);
  expect(counts.underspecified).toBeGreaterThan(0);
});
