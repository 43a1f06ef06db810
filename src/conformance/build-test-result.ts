import {
  applySharedCoverage,
  buildRunCoverage,
  findShortfalls,
  type CoverageMinimums,
} from '../coverage/run-coverage.js';
import { getRunStatus, type IncompleteReason } from '../scenarios/incomplete.js';
import type { ProcessResult, TestResult } from './result.js';

function clearCriteria(process: ProcessResult): ProcessResult {
  return { ...process, coverage: { ...process.coverage, spc: false, criterion2: false } };
}

function applyMinCoverage(process: ProcessResult, minCoverage: number = 0): ProcessResult {
  const { coverage, notes, incomplete } = process;
  if (coverage.percent >= minCoverage) return process;
  const note = `coverage is ${coverage.percent}%, below the required ${minCoverage}%`;
  return { ...process, ...getRunStatus(true, incomplete), notes: [...notes, note] };
}

/**
 * Adds the coverage and the verdict of the whole run to `fields`. `runReasons` are the reasons that no element of
 * `fields.processes` lists. No coverage criterion is met in a run that has a reason.
 */
export function buildTestResult(
  fields: Omit<TestResult, 'ok' | 'status' | 'incomplete' | 'coverage' | 'shortfalls'>,
  runReasons: readonly IncompleteReason[],
  hasSpecificationError: boolean,
  minimums: CoverageMinimums = {},
): TestResult {
  const { sequences } = fields;
  const coverage = buildRunCoverage((sequences ? [sequences] : fields.processes).map((part) => part.coverage));
  const processes = sequences
    ? fields.processes
    : fields.processes.map((process) =>
        applyMinCoverage(
          { ...process, coverage: applySharedCoverage(process.coverage, coverage) },
          minimums.minCoverage,
        ),
      );
  const shortfalls = findShortfalls(coverage, minimums);
  const incomplete = [...processes.flatMap((process) => process.incomplete), ...runReasons];
  const hasFailed =
    hasSpecificationError || shortfalls.length > 0 || processes.some(({ status }) => status === 'failed');
  return {
    ...getRunStatus(hasFailed, incomplete),
    incomplete,
    ...fields,
    processes: incomplete.length > 0 ? processes.map(clearCriteria) : processes,
    coverage,
    shortfalls,
  };
}
