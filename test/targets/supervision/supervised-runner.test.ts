import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { superviseRunner } from '../../../src/targets/supervision/supervised-runner.js';
import { createRunParameters } from '../../support/runs.js';

const OUTCOMES = {
  pass: { kind: 'returned', results: [] },
  error: { kind: 'error', message: 'error' },
  overflow: { kind: 'timeout', cause: 'stack-overflow', message: 'overflow' },
  timeout: { kind: 'timeout', cause: 'time-limit', message: 'timeout' },
  memory: { kind: 'error', cause: 'memory-limit', message: 'memory' },
  crash: { kind: 'error', message: 'crash' },
};

/** A runner whose cases are `[key of OUTCOMES, delay in microtasks]`. It executes at most 3 cases per attempt. */
function createFakeRunner(options) {
  return {
    ...options,
    async attemptCases(cases) {
      for (let remaining = cases[0][1]; remaining > 0; remaining--) await Promise.resolve();
      const executions = cases.slice(0, 3).map(([key]) => ({ outcome: OUTCOMES[key] }));
      const crash = executions.find(({ outcome }) => outcome === OUTCOMES.crash);
      return crash ? { kind: 'crashed', execution: crash } : { kind: 'executed', executions };
    },
  };
}

it('attributes each failure to its case and skips after 2 timeouts or 8 other limit failures, for any concurrency', async () => {
  const cases = fc.array(fc.tuple(fc.constantFrom(...Object.keys(OUTCOMES)), fc.nat(20)), {
    maxLength: 80,
    size: 'max',
  });
  const options = fc.record({
    concurrency: fc.integer({ min: 1, max: 4 }),
    maxCasesPerAttempt: fc.integer({ min: 1, max: 9 }),
  });
  let skippedBatchCount = 0;
  const property = fc.asyncProperty(cases, options, async (cases, options) => {
    const executions = await superviseRunner(createFakeRunner(options), {}).runCases(cases);
    let failureWeight = 0;
    const expected = cases.map(([key]) => {
      if (failureWeight >= 8) return { kind: 'skipped' };
      failureWeight += { timeout: 4, memory: 1 }[key] ?? 0;
      return OUTCOMES[key];
    });
    if (failureWeight >= 8) skippedBatchCount++;
    expect(executions.map(({ outcome }) => outcome)).toMatchObject(expected);
  });
  await fc.assert(property, createRunParameters(200));
  expect(skippedBatchCount).toBeGreaterThan(20);
});

it('runs batches and close one at a time, in order', async () => {
  const events = [];
  const runner = {
    async attemptCases([[name]], timeoutMs) {
      events.push(`start ${name} ${timeoutMs}`);
      await new Promise(setImmediate);
      events.push(`end ${name}`);
      return { kind: 'executed', executions: [{ outcome: OUTCOMES.pass }] };
    },
    close: async () => void events.push('close'),
  };
  const { runCases, close } = superviseRunner(runner, { timeout: 7 });
  await Promise.all([runCases([['a']]), runCases([['b']]), close()]);
  expect(events).toEqual(['start a 7', 'end a', 'start b 7', 'end b', 'close']);
});
