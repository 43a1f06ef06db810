import { expect, test } from 'vitest';
import { generate } from '../../src/api/generate.js';
import { getEvaluationStepCount } from '../../src/logic/evaluate.js';
import { MAX_EVALUATION_STEPS } from '../../src/logic/limits.js';
import { parseValidSpecification } from '../support/sofl.js';

function generateInputs(text: string, cases: number) {
  return [...generate(parseValidSpecification(text), { cases })]
    .filter(({ scenario }) => scenario)
    .map(({ inputs }) => inputs);
}

test.each([
  ['a large range', 'r: bool post r = (n > 1 and (forall[d: {2, ..., n - 1}] | n mod d <> 0))'],
  ['a recursion that diverges if its guard is forced', 'r: nat0 pre n <= 500 post r = Climb(n, 0)'],
])('generation under %s takes a bounded number of steps for each case', (_, declaration) => {
  const stepCount = getEvaluationStepCount();
  const inputs = generateInputs(
    `process P(n: nat) ${declaration} end_process;
     function Climb(n, i: nat0): nat0 == if i >= n then i else Climb(n, i + 1) end_function;`,
    200,
  );
  expect(inputs.length).toBeGreaterThan(190);
  expect((getEvaluationStepCount() - stepCount) / inputs.length).toBeLessThan(200_000);
});

test.each([
  ['nat0', 'x * 0.1 <= 0.3', 3],
  ['nat0', 'x + 0.1 <= 4.1', 4],
  ['real', 'x * 0.1 <= 0.3', 3],
])('x: %s with %s reaches its bound', (type, pre, bound) => {
  const inputs = generateInputs(`process P(x: ${type}) r: int pre ${pre} post r = 0 end_process;`, 20);
  expect(Math.max(...inputs.map(({ x }) => x))).toBe(bound);
});

test('generation reaches the step limit only a few times if a recursion diverges on some inputs', () => {
  const stepCount = getEvaluationStepCount();
  const inputs = generateInputs(
    `process P(n: nat) r: nat0 post r = Countdown(n - 50) end_process;
     function Countdown(n: int): nat0 == if n = 0 then 0 else 1 + Countdown(n - 1) end_function;`,
    50,
  );
  expect(inputs.length).toBeGreaterThan(45);
  expect(getEvaluationStepCount() - stepCount).toBeLessThan(20 * MAX_EVALUATION_STEPS);
});
