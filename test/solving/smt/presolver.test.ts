import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRatio } from '../../../src/logic/values/number.js';
import * as math from '../../../src/solving/smt/formulas/arithmetic.js';
import * as logic from '../../../src/solving/smt/formulas/formula.js';
import { presolveFormulas } from '../../../src/solving/smt/presolver/presolve.js';
import { Z3Context } from '../../../src/solving/smt/z3/context.js';
import { ARITHMETIC_PRINTER, printAssertion, printDeclaration } from '../../../src/solving/smt/z3/smtlib-printer.js';
import { createRunParameters } from '../../support/runs.js';

const UNKNOWNS = {
  x: ['Int', { low: -Infinity, high: Infinity }],
  y: ['Int', { low: 1, high: Infinity }],
  z: ['Int', { low: -2, high: 4 }],
  r: ['Real'],
  s: ['Real'],
  p: ['Bool'],
};

const createUnknown = (name) => logic.createNode('unknown', name, UNKNOWNS[name][0], [], UNKNOWNS[name][1]);

/** Nodes can be created only inside a workspace, so each arbitrary yields a function that creates one. */
const applyOperator = (operator, ...operands) =>
  fc.tuple(...operands).map((builders) => () => operator(...builders.map((build) => build())));
const pickUnknown = (...names) => fc.constantFrom(...names).map((name) => () => createUnknown(name));
const toLiteral = (value) => () => math.createLiteral(value);
const integerLiteral = fc.integer({ min: -5, max: 5 }).map(toLiteral);
const fractionLiteral = fc.integer({ min: -9, max: 9 }).map((numerator) => toLiteral(createRatio(numerator, 4)));

const { formula: formulaArbitrary } = fc.letrec((tie) => ({
  integer: fc.oneof(
    { maxDepth: 2 },
    { weight: 6, arbitrary: fc.oneof(pickUnknown('x', 'y', 'z'), integerLiteral) },
    applyOperator(math.add, tie('integer'), tie('integer')),
    ...[math.multiply, math.div, math.mod].map((operator) => applyOperator(operator, tie('integer'), integerLiteral)),
    applyOperator(math.abs, tie('integer')),
    applyOperator(math.floor, tie('real')),
    applyOperator(logic.ite, tie('formula'), tie('integer'), tie('integer')),
  ),
  real: fc.oneof(
    { maxDepth: 2 },
    { weight: 3, arbitrary: fc.oneof(pickUnknown('r', 's'), fractionLiteral) },
    tie('integer'),
    applyOperator(math.subtract, tie('real'), tie('real')),
    applyOperator(math.multiply, tie('real'), fractionLiteral),
  ),
  formula: fc.oneof(
    { maxDepth: 2 },
    pickUnknown('p'),
    ...[math.isLessOrEqual, math.isLessThan, math.isEqualTo].flatMap((operator) =>
      ['integer', 'real'].map((sort) => applyOperator(operator, tie(sort), tie(sort))),
    ),
    applyOperator(logic.not, tie('formula')),
    ...[logic.or, logic.implies].map((operator) => applyOperator(operator, tie('formula'), tie('formula'))),
    applyOperator(logic.ite, tie('formula'), tie('formula'), tie('formula')),
  ),
}));

function createBinding([name, value]) {
  const unknown = createUnknown(name);
  if (typeof value !== 'boolean') return math.isEqualTo(unknown, math.createLiteral(value));
  return value ? unknown : logic.not(unknown);
}

test('Z3 confirms every refutation and every model, and nine in ten linear formulas are decided', async () => {
  using context = new Z3Context();
  const checkWithZ3 = (formula) => {
    const declarations = Object.keys(UNKNOWNS).map((name) => printDeclaration(createUnknown(name), ARITHMETIC_PRINTER));
    const script = `(push)${declarations.join('')}${printAssertion(formula, ARITHMETIC_PRINTER)}(check-sat)(pop)`;
    return context.evaluateScript(script, '', 60_000).trim();
  };
  const counts = { sat: 0, unsat: 0 };
  const property = fc.property(fc.array(formulaArbitrary, { minLength: 2, maxLength: 6 }), (builders) =>
    logic.runInWorkspace(new logic.Workspace(Infinity), () => {
      const formulas = builders.map((build) => build());
      const result = presolveFormulas(formulas);
      if (!result) return;
      const [kind, bindings] = result === 'unsat' ? [result, []] : ['sat', [...result].map(createBinding)];
      expect(checkWithZ3(logic.conjoinAll([...formulas, ...bindings]))).toBe(kind);
      counts[kind]++;
    }),
  );
  const parameters = createRunParameters(200);
  await fc.assert(property, parameters);
  expect(counts.sat + counts.unsat).toBeGreaterThan(0.9 * parameters.numRuns);
  expect(Math.min(counts.sat, counts.unsat)).toBeGreaterThan(0.2 * parameters.numRuns);
});

test('a nonlinear term is abstracted, which can refute a formula but gives no model', () => {
  logic.runInWorkspace(new logic.Workspace(Infinity), () => {
    const product = math.multiply(createUnknown('x'), createUnknown('y'));
    const isAbove = (limit) => math.isLessThan(math.createLiteral(limit), product);
    expect(presolveFormulas([isAbove(7)])).toBeUndefined();
    expect(presolveFormulas([isAbove(7), logic.not(isAbove(3))])).toBe('unsat');
  });
});
