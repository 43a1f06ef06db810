import { expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { renderTestJunit } from '../../src/reports/junit.js';
import { REPORT_CONTEXT } from '../reports/results.js';
import { parseValidSpecification } from '../support/sofl.js';
import { createSnlImplementation } from './support.js';

const SPECIFICATION = parseValidSpecification(`process P(x: int) y: int pre abs(x) < 99
  post x < 0 and y = 1 or 0 <= x < 10 and y = 2 or x >= 10 and y = 3 end_process;`);

test.each([
  ['one wrong branch that two scenarios take', 'if x < 0 then write(1) else write(7) fi', 1],
  ['two wrong branches', 'if x < 0 then write(1) else if x < 10 then write(7) else write(8) fi fi', 2],
])('%s: each cause is reported once, and every failing case is counted', async (_, body, causeCount) => {
  const result = await runTest(SPECIFICATION, createSnlImplementation('x', `read(x); ${body}`), { cases: 30 });
  const [{ failures, failed, scenarios }] = result.processes;
  expect(failures).toHaveLength(causeCount);
  expect(scenarios.map((scenario) => scenario.failed > 0)).toEqual([false, true, true]);
  expect(failed).toBe(scenarios[1].failed + scenarios[2].failed);
  expect(renderTestJunit(result, REPORT_CONTEXT).match(/<failure /g)).toHaveLength(2);
});
