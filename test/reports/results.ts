import { buildRunCoverage } from '../../src/coverage/run-coverage.js';
import type { Failure, ProcessResult, TestResult } from '../../src/conformance/result.js';

export const REPORT_CONTEXT = { getRepeatCommand: () => 'vibrato test' };

export function createFailure(fields: Partial<Failure> = {}): Failure {
  const defaults = { inputs: { x: 1 }, state: {}, actual: null, expected: null, violated: null, values: [] };
  return {
    kind: 'error',
    scenario: 'S1',
    message: 'threw',
    count: 1,
    firstCase: 1,
    flaky: false,
    ...defaults,
    ...fields,
  };
}

export function createProcessResult(fields: Partial<ProcessResult> = {}): ProcessResult {
  const failed = fields.failures?.length ?? 0;
  const oneCovered = { covered: 1, infeasible: 0, unknown: 0, total: 1 };
  const conditions = { scenarios: 'covered', gap: 'infeasible', invalid: 'covered', paths: 'unknown' } as const;
  return {
    name: 'P',
    module: 'M',
    ok: failed === 0,
    status: failed === 0 ? 'passed' : 'failed',
    incomplete: [],
    cases: 10,
    passed: 10 - failed,
    failed,
    inconclusive: 0,
    failures: [],
    unjudged: [],
    outside: [],
    relations: [],
    notes: [],
    scenarios: [{ id: 'S1', test: 'x > 0', defines: 'y = x', status: 'covered', cases: 10, failed }],
    coverage: {
      scenarios: oneCovered,
      disjuncts: oneCovered,
      paths: null,
      branches: null,
      conditions,
      spc: false,
      criterion2: false,
      percent: 100,
    },
    ...fields,
  };
}

export function createTestResult(processes: ProcessResult[], fields: Partial<TestResult> = {}): TestResult {
  const ok = processes.every((process) => process.ok);
  const defaults = { seed: 1, specification: ['a.sofl'], implementation: 'a.js', diagnostics: [], skipped: [] };
  return {
    ok,
    status: ok ? 'passed' : 'failed',
    incomplete: [],
    processes,
    interrupted: false,
    coverage: buildRunCoverage(processes.map(({ coverage }) => coverage)),
    shortfalls: [],
    ...defaults,
    ...fields,
  };
}
