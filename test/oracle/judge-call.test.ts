import { expect, test, vi } from 'vitest';
import { ExpectedResultFinder } from '../../src/oracle/expected-result-finder.js';
import { judgeCall } from '../../src/oracle/judge-call.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { parseProcess } from '../support/sofl.js';

const form = deriveScenarios(parseProcess('process P(x: nat) a, b: int post 2 * a + 4 * b = 2 * x + 1 end_process;'));

test.each([
  [{ kind: 'returned', results: [0, 0] }, 'wrong-result'],
  [{ kind: 'malformed', message: 'a is missing' }, 'wrong-result'],
  [{ kind: 'mismatch', message: 'wrote 1 value' }, 'error'],
  [{ kind: 'timeout', message: 'exceeded the step limit' }, 'timeout'],
])('the solver attributes %j to the specification if no result is allowed', (outcome, kindWithoutSolver) => {
  const call = { inputValues: [1], outcome };
  expect(judgeCall(form, call).fault.kind).toBe(kindWithoutSolver);
  expect(judgeCall(form, call, new ExpectedResultFinder(form)).fault.kind).toBe('spec-fault');
});

test('the solver is called only for a failing result', () => {
  const identity = deriveScenarios(parseProcess('process P(x: int) y: int post y = x end_process;'));
  const solver = { findResultForFailure: vi.fn(new ExpectedResultFinder(identity).findResultForFailure) };
  const judgeResult = (y) =>
    judgeCall(identity, { inputValues: [3], outcome: { kind: 'returned', results: [y] } }, solver);
  expect(judgeResult(3)).toMatchObject({ kind: 'pass', scenario: { id: 'S1' } });
  expect(judgeResult(4)).toMatchObject({ kind: 'fail', fault: { violated: 'y = x' }, expectedResults: [3] });
  expect(solver.findResultForFailure).toHaveBeenCalledOnce();
});
