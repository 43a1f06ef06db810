import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUILTINS } from '../../../../src/logic/values/builtins.js';
import * as math from '../../../../src/solving/smt/formulas/arithmetic.js';
import { conjoinAll, createNode, runInWorkspace, Workspace } from '../../../../src/solving/smt/formulas/formula.js';
import { encodeAsBitVectors } from '../../../../src/solving/smt/z3/bit-vectors.js';
import { checkSatOnce, Z3Session } from '../../../../src/solving/smt/z3/session.js';
import { ARITHMETIC_PRINTER } from '../../../../src/solving/smt/z3/smtlib-printer.js';
import { createRunParameters } from '../../../support/runs.js';

const OPERATIONS = {
  '+': math.add,
  '-': math.subtract,
  '*': math.multiply,
  div: math.div,
  mod: math.mod,
  quot: math.quot,
};

test('the integer and bit-vector encodings agree with the evaluator', async () => {
  const operand = fc.oneof(fc.integer({ min: -40, max: 40 }), fc.constantFrom(-64, -32, 31, 63, 64));
  const names = fc.constantFrom(...Object.keys(OPERATIONS));
  const property = fc.property(names, operand, operand.filter(Boolean), (name, a, b) => {
    const formula = runInWorkspace(new Workspace(Infinity), () => {
      const [x, y, z] = ['x', 'y', 'z'].map((unknown) => createNode('unknown', unknown, 'Int', []));
      return conjoinAll([
        math.isEqualTo(x, math.createLiteral(a)),
        math.isEqualTo(y, math.createLiteral(b)),
        math.isEqualTo(z, OPERATIONS[name](x, y)),
      ]);
    });
    const sessions = [
      new Z3Session(formula, 'search', ARITHMETIC_PRINTER),
      new Z3Session(formula, 'bits', encodeAsBitVectors(formula, 5000).printer),
    ];
    for (const session of sessions) expect(checkSatOnce(session, 1_000_000).model.get('z')).toBe(BUILTINS[name](a, b));
  });
  await fc.assert(property, createRunParameters(60));
});

test('the bit-vector encoding is exact only if the formula bounds every unknown', () => {
  runInWorkspace(new Workspace(Infinity), () => {
    const [x, y] = ['x', 'y'].map((name) => createNode('unknown', name, 'Int', [], { low: 0, high: Infinity }));
    const ordered = math.isLessThan(x, y);
    expect(encodeAsBitVectors(ordered, 127).isExact).toBe(false);
    expect(encodeAsBitVectors(conjoinAll([ordered, math.isLessOrEqual(y, math.createLiteral(100))]), 127).isExact).toBe(
      true,
    );
    expect(encodeAsBitVectors(conjoinAll([ordered, math.isLessOrEqual(y, math.createLiteral(200))]), 127).isExact).toBe(
      false,
    );
  });
});
