import { expect, test } from 'vitest';
import { buildProcessResult } from '../../src/conformance/build-process-result.js';
import { PostconditionProperty } from '../../src/conformance/postcondition-property.js';
import { ResultCollector } from '../../src/conformance/result-collector.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { parseProcess } from '../support/sofl.js';

const form = deriveScenarios(
  parseProcess('process Abs(x: int) y: int post x >= 0 and y = x or x < 0 and y = -x end_process;'),
);

/** Records `[x, outcome]` pairs, all of scenario S1, without a target. */
function collectCalls(calls) {
  const collector = new ResultCollector(form);
  const property = new PostconditionProperty(form);
  for (const [x, outcome] of calls)
    collector.recordCase(property, { scenario: form.scenarios[0], origin: 'input', inputValues: [x] }, [{ outcome }]);
  return collector;
}

test('recorded calls yield counts, failure buckets and coverage without a target', () => {
  const outcome = { kind: 'returned', results: [1] };
  const collector = collectCalls([1, 90, 7].map((x) => [x, outcome]));
  expect(buildProcessResult(collector, [], {})).toMatchObject({
    ok: false,
    cases: 3,
    passed: 1,
    failures: [{ inputs: { x: 7 }, expected: { outputs: { y: 7 } }, count: 2, firstCase: 2 }],
    scenarios: [{ status: 'covered' }, { status: 'unknown' }],
    coverage: { percent: 50, paths: null },
  });
});

test('a skipped execution sets stopReason, and is not counted', () => {
  const collector = collectCalls([[1, { kind: 'skipped', message: 'too many timeouts' }]]);
  expect(collector.stopReason).toBe('too many timeouts');
  expect(buildProcessResult(collector, [], {})).toMatchObject({
    ok: false,
    cases: 0,
    incomplete: expect.arrayContaining([expect.objectContaining({ kind: 'stopped-early' })]),
  });
});
