import type {
  Failure,
  ProcessResult,
  SequenceFailure,
  SequenceResult,
  TestResult,
  UnjudgedCases,
} from '../../conformance/result.js';
import type { Coverage, MissedRequirement, PathResult, CoverageStatus, StatusCounts } from '../../coverage/result.js';
import { isError } from '../../source/diagnostic.js';
import {
  joinWithCommas,
  formatCount,
  createRows,
  formatNumber,
  createRepeatRow,
  formatCase,
  formatResult,
  formatTermValues,
  truncateList,
  type ReportRow,
  type StatusLevel,
  type RunSummary,
} from './format.js';
import { summarizeIncompleteReasons } from './incomplete.js';
import { formatSequenceCounts, getCallRows, getReplayCodeRows, getStateDiffRows } from './sequences.js';

/** Data that a test report needs and that is not part of `TestResult`. */
export interface TestReportContext {
  /** Returns the command line that reproduces the run of `process`. */
  readonly getRepeatCommand: (process: ProcessResult) => string;
  /** For a live system, the arguments of `replaySequence` that precede the sequence. */
  readonly replayArguments?: readonly unknown[] | undefined;
  readonly minCoverage?: number | undefined;
  readonly allowIncomplete?: boolean | undefined;
}

export const STATUS_LEVELS: Readonly<Record<CoverageStatus, StatusLevel>> = {
  covered: 'success',
  infeasible: 'neutral',
  unknown: 'warning',
};

export const RUN_STATUS_LEVELS: Readonly<Record<TestResult['status'], StatusLevel>> = {
  passed: 'success',
  failed: 'error',
  incomplete: 'warning',
};

const FAILURE_TITLES: Readonly<Record<Failure['kind'], string>> = {
  'wrong-result': 'returned a wrong result',
  error: 'stopped with an error',
  timeout: 'timed out',
  'spec-fault': 'has a fault in its specification',
};

const UNJUDGED_LABELS: Readonly<Record<UnjudgedCases['kind'], string>> = {
  inconclusive: 'inconclusive',
  'set-aside': 'set aside',
  stale: 'stale',
};

const MAX_MISSED_ROWS = 20;
const MISSED_LABELS: Readonly<Record<MissedRequirement['kind'], string>> = {
  scenario: 'scenario',
  disjunct: 'a disjunct of',
  boundary: 'boundary',
  gap: 'no guard',
  invalid: 'outside pre',
};

export function formatFailureTitle({ name }: ProcessResult, { kind, scenario, relation, runs }: Failure): string {
  const failedRun = runs?.find(({ actual }) => actual === null);
  const suspects = failedRun ? [failedRun] : runs;
  const subject = suspects ? [...new Set(suspects.map(({ process }) => process))].join(' and ') : name;
  if (relation && kind === 'wrong-result') return `${subject} violated the relation ${relation}`;
  return `${subject} ${FAILURE_TITLES[kind]}${relation ? ` in ${relation}` : scenario ? ` in scenario ${scenario}` : ''}`;
}

export function getFailureRows(
  process: ProcessResult,
  failure: Failure,
  { getRepeatCommand, replayArguments }: TestReportContext,
): ReportRow[] {
  const sequence = 'calls' in failure ? (failure as SequenceFailure) : undefined;
  const unit = sequence ? 'sequence' : 'case';
  const { actual, expected, runs, file, line, flaky } = failure;
  const scenario = process.scenarios.find(({ id }) => id === failure.scenario);
  const caseRows = runs?.flatMap((run) =>
    createRows(`run ${run.name}`, formatCase(run) + (run.actual ? ` returned ${formatResult(run.actual)}` : '')),
  ) ?? [
    ...createRows('input', formatCase(failure)),
    ...createRows('returned', actual && formatResult(actual), 'error'),
  ];
  return [
    ...createRows('scenario', scenario && `${scenario.id}, when ${scenario.test}`),
    ...(sequence ? getCallRows(sequence) : caseRows),
    ...createRows('allowed', expected && formatResult(sequence ? { ...expected, state: {} } : expected), 'success'),
    ...createRows('violated', failure.violated, 'error'),
    ...createRows('where', formatTermValues(failure.values)),
    ...createRows('cause', failure.message, 'error'),
    ...createRows('at', file && (line ? `${file}:${line}` : file)),
    ...(sequence ? getStateDiffRows(sequence) : []),
    ...createRows(
      'seen',
      `in ${formatCount(failure.count, unit)}, first in ${unit} ${formatNumber(failure.firstCase)}`,
    ),
    ...createRows('flaky', flaky && 'the failure did not reproduce, so this input is not shrunk', 'warning'),
    createRepeatRow(getRepeatCommand(process)),
    ...(sequence && replayArguments ? getReplayCodeRows(sequence, replayArguments) : []),
  ];
}

export function formatCaseCounts({ cases, passed, failed, inconclusive, unchecked = 0 }: ProcessResult): string {
  return joinWithCommas(
    formatCount(cases, 'case'),
    `${formatNumber(passed)} passed`,
    failed > 0 && `${formatNumber(failed)} failed`,
    unchecked > 0 && `${formatNumber(unchecked)} without a result to judge`,
    inconclusive > 0 && `${formatNumber(inconclusive)} inconclusive`,
  );
}

export function formatStatusCounts({ covered, infeasible, unknown, total }: StatusCounts): string {
  return joinWithCommas(
    `${formatNumber(covered)} of ${formatNumber(total)} covered`,
    infeasible > 0 && `${formatNumber(infeasible)} proved infeasible`,
    unknown > 0 && `${formatNumber(unknown)} unknown`,
  );
}

export function getStatusCountRows(label: string, counts: StatusCounts | null): ReportRow[] {
  return counts ? createRows(label, formatStatusCounts(counts), counts.unknown > 0 ? 'warning' : undefined) : [];
}

export function formatPathProgress({
  covered,
  fromSpecification,
  casesNeeded,
}: NonNullable<Coverage['paths']>): string | false {
  return (
    covered > 0 &&
    `${fromSpecification > 0 ? `${formatNumber(fromSpecification)} from the specification alone; ` : ''}coverage took ${formatCount(casesNeeded, 'case')}`
  );
}

export function getCoverageRows({ scenarios, paths, branches }: Coverage): ReportRow[] {
  return [
    ...(scenarios.total > 0 ? getStatusCountRows('scenarios', scenarios) : []),
    ...getStatusCountRows('paths', paths),
    ...createRows('', paths && formatPathProgress(paths)),
    ...getStatusCountRows('branches', branches?.total ? branches : null),
  ];
}

function formatCriterionStatus(isMet: boolean, { paths, scenarios }: Coverage): string {
  if (scenarios.total === 0) return 'does not apply without a postcondition';
  return isMet ? 'met' : paths ? 'not shown' : 'not shown for a black box';
}

export function getSpcRow(coverage: Coverage): ReportRow {
  return {
    label: 'SPC',
    text: formatCriterionStatus(coverage.spc, coverage),
    level: coverage.spc ? 'success' : 'warning',
  };
}

/** Returns the coverage of a live system as a whole. */
export function getSystemRows({ coverage, transitions }: SequenceResult): ReportRow[] {
  return [
    ...getStatusCountRows('scenarios', coverage.scenarios),
    ...createRows('pairs', `${formatCount(transitions.length, 'distinct pair')} of consecutive scenarios`),
    ...getStatusCountRows('paths', coverage.paths),
    ...getStatusCountRows('branches', coverage.branches?.total ? coverage.branches : null),
    getSpcRow(coverage),
  ];
}

export function getCriterion2Row(coverage: Coverage): ReportRow {
  const { criterion2, disjuncts } = coverage;
  if (coverage.scenarios.total === 0) return { ...getSpcRow(coverage), label: 'Criterion 2' };
  const detail = disjuncts ? `disjuncts: ${formatStatusCounts(disjuncts)}` : 'too many disjuncts to list';
  const text = `${formatCriterionStatus(criterion2, coverage)} (${detail})`;
  return { label: 'Criterion 2', text, level: criterion2 ? 'success' : 'warning' };
}

/** Returns one row for each of the four conditions of scenario-path coverage. */
export function getConditionRows({ conditions, paths, scenarios }: Coverage): ReportRow[] {
  if (scenarios.total === 0) return [];
  const createConditionRow = (
    label: string,
    status: CoverageStatus,
    infeasibleReason: string,
    unknown: string = 'not shown',
  ): ReportRow => ({
    label,
    text: { covered: 'yes', infeasible: `not needed, as ${infeasibleReason}`, unknown }[status],
    level: status === 'unknown' ? 'warning' : 'success',
  });
  return [
    createConditionRow('1. a case for each scenario', conditions.scenarios, 'no scenario can occur'),
    createConditionRow('2. a case that meets no guard', conditions.gap, 'the specification is complete'),
    createConditionRow('3. a case that violates pre', conditions.invalid, 'pre always holds'),
    createConditionRow(
      '4. a case for each path',
      conditions.paths,
      'no path can run',
      paths ? 'not shown' : 'not measurable',
    ),
  ];
}

export function formatPath({ branches }: PathResult): string {
  const steps = branches.map(({ line, column, label }) => {
    const needsColumn = branches.some((other) => other.line === line && other.column !== column);
    return `line ${line}${needsColumn ? `:${column}` : ''} ${label}`;
  });
  return steps.join(', ') || 'no branches';
}

/** Returns rows for the cases outside every scenario, the unjudged cases and the notes of a process. */
export function getNoteRows({ outside, unjudged, notes, missed = [] }: ProcessResult): ReportRow[] {
  const formatExamples = ({ examples: [first], kind, examples: allExamples }: UnjudgedCases): string => {
    if (!first) return '';
    return kind === 'stale'
      ? ` (case ${allExamples.map((entry) => entry.number).join(', ')})`
      : ` (such as ${formatCase(first)})`;
  };
  const { displayed, omittedCount } = truncateList(missed, MAX_MISSED_ROWS);
  return [
    ...displayed.flatMap(({ kind, scenario, condition, example }) =>
      createRows(
        'missed',
        `${MISSED_LABELS[kind]}${scenario ? ` ${scenario}` : ''}: ${condition} (such as ${formatCase(example)})`,
        'warning',
      ),
    ),
    ...createRows('', omittedCount > 0 && `and ${formatNumber(omittedCount)} more; --json lists them`),
    ...outside.flatMap((entry) =>
      createRows(entry.origin === 'gap' ? 'no guard' : 'outside pre', `${formatCase(entry)}: ${entry.behaviour}`),
    ),
    ...unjudged.flatMap((entry) =>
      createRows(
        UNJUDGED_LABELS[entry.kind],
        `${formatCount(entry.count, 'case')}: ${entry.reason}${formatExamples(entry)}`,
        'warning',
      ),
    ),
    ...notes.flatMap((note) => createRows('note', note)),
  ];
}

/** Returns a message if the coverage of the process is below `minCoverage`, and otherwise `undefined`. */
export function describeCoverageShortfall(
  { name, coverage: { percent } }: Pick<ProcessResult, 'name' | 'coverage'>,
  { minCoverage = 0 }: TestReportContext,
): string | undefined {
  if (percent >= minCoverage) return undefined;
  return `coverage of ${name} is ${Math.floor(percent * 10) / 10}%, below the required ${minCoverage}%`;
}

function describeFailureReason(
  { processes, sequences, diagnostics, shortfalls }: TestResult,
  context: TestReportContext,
): string {
  const errorCount = diagnostics.filter(isError).length;
  return (
    (sequences ? [{ name: 'the system', ...sequences }] : processes).flatMap(
      (process) => describeCoverageShortfall(process, context) ?? [],
    )[0] ??
    shortfalls[0] ??
    `the specification has ${formatCount(errorCount, 'error')}`
  );
}

export function summarizeTestRun(result: TestResult, context: TestReportContext): RunSummary {
  const { processes, sequences, skipped, seed, incomplete } = result;
  const sumProcesses = (key: 'cases' | 'passed' | 'failed' | 'inconclusive' | 'unchecked'): number =>
    processes.reduce((sum, process) => sum + (process[key] ?? 0), 0);
  const failureCount = processes.flatMap(({ failures }) => failures).length;
  const setAsideCount = processes
    .flatMap(({ unjudged }) => unjudged)
    .reduce((sum, { kind, count }) => sum + (kind === 'set-aside' ? count : 0), 0);
  const counts = joinWithCommas(
    sequences
      ? `${formatSequenceCounts(sequences)}, ${failureCount > 0 ? `${formatNumber(sumProcesses('failed'))} failed, for ${formatCount(failureCount, 'cause')}` : 'none failed'}`
      : sumProcesses('failed') > 0
        ? `${formatNumber(sumProcesses('failed'))} of ${formatCount(sumProcesses('cases'), 'case')} failed, for ${formatCount(failureCount, 'cause')}`
        : `${formatCount(sumProcesses('passed'), 'case')} passed`,
    sumProcesses('inconclusive') > 0 && `${formatNumber(sumProcesses('inconclusive'))} inconclusive`,
    sumProcesses('unchecked') > 0 && `${formatNumber(sumProcesses('unchecked'))} without a result to judge`,
    setAsideCount > 0 && `${formatNumber(setAsideCount)} set aside`,
    skipped.length > 0 && `${formatCount(skipped.length, 'process')} skipped`,
  );
  const untested = incomplete.length > 0 ? `; not tested: ${summarizeIncompleteReasons(incomplete)}` : '';
  const text = `${counts} (seed ${seed})${untested}`;
  if (result.interrupted) return { level: 'warning', outcome: 'Interrupted', text: `so far, ${text}` };
  if (result.status === 'incomplete') return { level: 'warning', outcome: 'Incomplete', text };
  if (result.ok) return { level: 'success', outcome: 'Passed', text };
  return {
    level: 'error',
    outcome: 'Failed',
    text: failureCount > 0 ? text : `${describeFailureReason(result, context)}; ${text}`,
  };
}
