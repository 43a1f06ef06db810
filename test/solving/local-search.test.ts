import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getConjuncts } from '../../src/logic/terms/build.js';
import { conformsToType } from '../../src/logic/values/type-membership.js';
import { inferHints } from '../../src/solving/input-model/infer-hints.js';
import { Mutator } from '../../src/solving/input-model/mutator.js';
import { LocalSearchSolver } from '../../src/solving/local-search/local-search-solver.js';
import { Random } from '../../src/solving/random.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { parseProcess } from '../support/sofl.js';
import { VARIABLES, createEnvironmentArbitrary, createPredicateArbitrary } from '../support/terms.js';

function parsePrecondition(inputs: string, pre: string) {
  return parseProcess(`module M; process P(${inputs}) y: int pre ${pre} post y = 0 end_process; end_module;`);
}

function repairValues(variables, condition, start) {
  const { roots } = inferHints(variables, condition, []);
  const solver = new LocalSearchSolver(variables, roots, new Mutator(roots, new Random(1)));
  return solver.repairValues(getConjuncts(condition), start, 30);
}

test.each([
  ['x: int', 'x > 3 and x <= 10', [[4, 10]]],
  ['x: int', 'abs(x - 5) <= 2', [[3, 7]]],
  ['x: nat', 'x * 3 < 100', [[1, 33]]],
  ['x: int', 'x inset {-4, ..., 9}', [[-4, 9]]],
  ['x: int', 'x < 0 or x > 10', [[-Infinity, Infinity]]],
  // prettier-ignore
  ['a, b: nat', 'a < b and a + b <= 10', [[1, 8], [2, 9]]],
])('interval propagation bounds `%s` under `%s`', (declarations, condition, expected) => {
  const { inputs, pre } = parsePrecondition(declarations, condition);
  expect(inferHints(inputs, pre, []).roots.map(({ low, high }) => [low, high])).toEqual(expected);
});

test.each([
  ['x: int', '3 * x + 7 = 3007', [0], [1000]],
  ['q: seq of int', 'len(q) = 2 and q(1) = 417 and q(2) = q(1) + 1', [[]], [[417, 418]]],
  ['x: nat', 'x < 0', [5], undefined],
])('local search solves `%s` for `%s`', (declarations, condition, start, expected) => {
  const { inputs, pre } = parsePrecondition(declarations, condition);
  expect(repairValues(inputs, pre, start)).toEqual(expected);
});

test('local search returns only well-typed solutions, and does not change a valid start', async () => {
  const parameters = createRunParameters(100);
  let repairedCount = 0;
  await fc.assert(
    fc.property(createPredicateArbitrary({ choice: false }), createEnvironmentArbitrary(), (condition, start) => {
      const values = repairValues(VARIABLES, condition, start);
      if (evaluateReference(condition, VARIABLES, start) === true) {
        expect(values).toBe(start);
      } else if (values) {
        repairedCount++;
        expect(values.every((value, i) => conformsToType(value, VARIABLES[i].type))).toBe(true);
        expect(evaluateReference(condition, VARIABLES, values)).toBe(true);
      }
    }),
    parameters,
  );
  expect(repairedCount).toBeGreaterThan(parameters.numRuns / 5);
});
