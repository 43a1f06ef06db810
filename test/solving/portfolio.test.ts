import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { getConjuncts } from '../../src/logic/terms/build.js';
import { createSetValue } from '../../src/logic/values/value.js';
import { ValueConstructor } from '../../src/solving/constructive/value-constructor.js';
import { inferHints } from '../../src/solving/input-model/infer-hints.js';
import { Mutator } from '../../src/solving/input-model/mutator.js';
import { LocalSearchSolver } from '../../src/solving/local-search/local-search-solver.js';
import { solveQuery } from '../../src/solving/portfolio.js';
import { Random } from '../../src/solving/random.js';
import { getSolverStepCount } from '../../src/solving/smt/solve.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { parseProcess } from '../support/sofl.js';
import { VARIABLES, createEnvironmentArbitrary, createPredicateArbitrary } from '../support/terms.js';

function createStages(variables, condition) {
  const inputModel = inferHints(variables, condition, []);
  const mutator = new Mutator(inputModel.roots, new Random(1));
  const search = new LocalSearchSolver(variables, inputModel.roots, mutator);
  return {
    localSearch: { search, attemptCount: 4, maxRounds: 30 },
    construction: {
      valueConstructor: new ValueConstructor(variables, inputModel, mutator),
      attemptCount: 4,
      maxSteps: 20_000,
    },
    enumeration: { maxSteps: 20_000 },
    smt: { budgetFactor: 0.05 },
  };
}

/** Returns a query for `pre` in which the first input has `fixedValue`, and every stage of the portfolio. */
function parseQuery(declarations, condition, fixedValue) {
  const { inputs, pre } = parseProcess(
    `module M; process P(${declarations}) y: int pre ${condition} post y = 0 end_process; end_module;`,
  );
  const query = { variables: inputs, conditions: getConjuncts(pre), fixedValues: new Map([[inputs[0], fixedValue]]) };
  return { query, stages: createStages(inputs, pre) };
}

describe.each(['localSearch', 'construction', 'enumeration', 'smt'])('%s', (stage) => {
  test('keeps a fixed value', () => {
    const keys = createSetValue([3, 41, 70]);
    const { query, stages } = parseQuery('s: set of int, x: int', 'x inset s and x > 10 and x < 50', keys);
    expect(solveQuery(query, { [stage]: stages[stage] })).toEqual({ kind: 'sat', values: [keys, 41] });
  });

  test('does not change a fixed value to find a solution', () => {
    const { query, stages } = parseQuery('limit, x: nat', 'x < limit', 1);
    expect(solveQuery(query, { [stage]: stages[stage] }).kind).toBe(
      ['enumeration', 'smt'].includes(stage) ? 'unsat' : 'unknown',
    );
  });

  test('reports a rejected solution as unknown', () => {
    const { query, stages } = parseQuery('limit, x: nat, s: set of nat', 'x < limit and s = {}', 3);
    const result = solveQuery({ ...query, findRejectionReason: () => 'rejected' }, { [stage]: stages[stage] });
    expect(result).toEqual({ kind: 'unknown', reason: 'rejected' });
  });

  test('returns only solutions, and never refutes a query that has one', async () => {
    const arbitraries = [createPredicateArbitrary({ choice: false }), createEnvironmentArbitrary()];
    await fc.assert(
      fc.property(...arbitraries, fc.nat(2), (condition, witness, unknownClass) => {
        const fixedValues = new Map(
          VARIABLES.map((variable, i) => [variable, witness[i]]).filter((_, i) => i % 3 !== unknownClass),
        );
        const result = solveQuery(
          { variables: VARIABLES, conditions: [condition], fixedValues },
          { [stage]: createStages(VARIABLES, condition)[stage] },
        );
        if (result.kind === 'unsat') expect(evaluateReference(condition, VARIABLES, witness)).not.toBe(true);
        if (result.kind !== 'sat') return;
        expect(evaluateReference(condition, VARIABLES, result.values)).toBe(true);
        for (const [variable, value] of fixedValues) expect(result.values[VARIABLES.indexOf(variable)]).toBe(value);
      }),
      createRunParameters(stage === 'smt' ? 8 : 40),
    );
  });
});

test('the portfolio does not query Z3 for what enumeration refutes', () => {
  const { query, stages } = parseQuery('limit, x: nat', 'x < limit and x * x = 50', 100);
  const initialStepCount = getSolverStepCount();
  expect(solveQuery(query, stages)).toEqual({ kind: 'unsat' });
  expect(getSolverStepCount()).toBe(initialStepCount);
});
