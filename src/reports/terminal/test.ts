import type { ProcessResult, TestResult } from '../../conformance/result.js';
import type { Coverage, RunCoverage, StatusCounts } from '../../coverage/result.js';
import {
  formatCount,
  createRows,
  truncateList,
  formatNumber,
  truncateText,
  type ReportRow,
} from '../view-model/format.js';
import {
  formatCaseCounts,
  getConditionRows,
  getCoverageRows,
  getCriterion2Row,
  getFailureRows,
  formatFailureTitle,
  getNoteRows,
  formatPath,
  getSpcRow,
  getStatusCountRows,
  RUN_STATUS_LEVELS,
  summarizeTestRun,
  type TestReportContext,
} from '../view-model/test.js';
import { renderDiagnostics } from './diagnostic.js';
import { renderIncompleteReasons } from './incomplete.js';
import { renderSystemSummary } from './sequences.js';
import {
  renderRows,
  renderHeading,
  joinParagraphs,
  applyStyle,
  renderTextTable,
  renderRunSummary,
  type Block,
  type StyledText,
} from './text.js';

const MAX_UNKNOWN_PATHS = 5;
const MAX_ROWS = 15;
const MAX_NOTE_CHARACTERS = 240;

function getUncoveredRows({ scenarios, coverage: { paths } }: ProcessResult): ReportRow[] {
  const uncoveredIds = scenarios.filter(({ status }) => status === 'unknown').map(({ id }) => id);
  const { displayed, omittedCount } = truncateList(
    paths?.list.filter(({ status }) => status === 'unknown') ?? [],
    MAX_UNKNOWN_PATHS,
  );
  return [
    ...createRows('no case for', uncoveredIds.join(', '), 'warning'),
    ...displayed.flatMap((path) => createRows('unknown path', `${path.routine} in ${path.file}: ${formatPath(path)}`)),
    ...createRows('', omittedCount > 0 && `and ${formatNumber(omittedCount)} more; --html and --json list them`),
  ];
}

function getTruncatedNoteRows(process: ProcessResult): ReportRow[] {
  return [...getUncoveredRows(process), ...getNoteRows(process)].map((row) => ({
    ...row,
    text: truncateText(row.text, MAX_NOTE_CHARACTERS),
  }));
}

function renderProcessSummary(process: ProcessResult): Block[] {
  const { name, coverage, relations } = process;
  const conditions = getConditionRows(coverage).map((row) => ({
    ...row,
    label: '',
    text: `${row.label}: ${row.text}`,
  }));
  const relationRows = relations.flatMap(({ name, cases, failed }) =>
    createRows(
      'relation',
      `${name}: ${formatCount(cases, 'tuple')}, ${formatNumber(failed)} failed`,
      failed > 0 ? 'error' : undefined,
    ),
  );
  const criteria = [getSpcRow(coverage), ...conditions, getCriterion2Row(coverage)];
  return [
    [applyStyle('bold', name), `: ${formatCaseCounts(process)}`],
    ...renderRows([
      ...getCoverageRows(coverage),
      ...getStatusCountRows('boundaries', process.boundaries?.total ? process.boundaries : null),
      ...relationRows,
      ...criteria,
      ...getTruncatedNoteRows(process),
    ]),
  ];
}

function renderCoverageRatio(counts: StatusCounts | null): StyledText {
  if (!counts) return '-';
  return applyStyle(
    counts.unknown > 0 ? 'warning' : undefined,
    `${counts.covered}/${counts.total - counts.infeasible}`,
  );
}

/** Renders `met`, or the numbers of the SPC conditions that are not established. */
function renderSpcCell(coverage: Coverage): StyledText {
  if (coverage.scenarios.total === 0) return '-';
  const unmetConditions = getConditionRows(coverage).flatMap(({ level }, i) => (level === 'success' ? [] : [i + 1]));
  if (coverage.spc) return applyStyle('success', 'met');
  return applyStyle('warning', unmetConditions.length > 0 ? `lacks ${unmetConditions.join(',')}` : 'not shown');
}

function renderCriterion2Cell({ criterion2, scenarios }: Coverage): StyledText {
  if (scenarios.total === 0) return '-';
  return criterion2 ? applyStyle('success', 'met') : applyStyle('warning', 'not shown');
}

function renderOverviewRow({ name, ok, status, cases, failed, coverage }: ProcessResult): StyledText[] {
  return [
    applyStyle(ok ? undefined : RUN_STATUS_LEVELS[status], name),
    formatNumber(cases),
    applyStyle(failed > 0 ? 'error' : undefined, formatNumber(failed)),
    renderCoverageRatio(coverage.scenarios),
    renderCoverageRatio(coverage.paths),
    coverage.paths ? formatNumber(coverage.paths.fromSpecification) : '-',
    renderSpcCell(coverage),
    renderCriterion2Cell(coverage),
  ];
}

function renderOverview(processes: readonly ProcessResult[]): Block[] {
  const getRank = ({ ok, coverage }: ProcessResult): number => (ok ? (coverage.spc ? 2 : 1) : 0);
  const sortedProcesses =
    processes.length > MAX_ROWS ? processes.toSorted((a, b) => getRank(a) - getRank(b)) : processes;
  const { displayed, omittedCount } = truncateList(sortedProcesses, MAX_ROWS);
  const header = ['process', 'cases', 'failed', 'scenarios', 'paths', 'spec alone', 'SPC', 'Criterion 2'];
  const omittedText = omittedCount > 0 ? `... and ${formatCount(omittedCount, 'more process')}. ` : '';
  return [
    ...renderTextTable([header.map((title) => applyStyle('dim', title)), ...displayed.map(renderOverviewRow)]),
    applyStyle(
      'dim',
      `${omittedText}Infeasible scenarios and paths are excluded. --process NAME shows the details of one process.`,
    ),
  ];
}

function renderRunCoverage({ scenarios, paths, branches }: RunCoverage): Block[] {
  const rows = Object.entries({ scenarios, paths, branches }).flatMap(([label, counts]) =>
    getStatusCountRows(`all ${label}`, counts?.total ? counts : null),
  );
  return renderRows(rows, '');
}

/** Renders the notes and uncovered items of `process`, which the overview table omits. */
function renderProcessWarnings(process: ProcessResult): Block[] {
  const rows = getTruncatedNoteRows({ ...process, outside: [] });
  return rows.length > 0 ? [applyStyle('bold', process.name), ...renderRows(rows)] : [];
}

/** Renders `result` with the summary and the verdict last, so that they remain visible in the terminal. */
export function renderTestText(result: TestResult, context: TestReportContext): Block[] {
  const { diagnostics, processes, sequences, skipped } = result;
  const failures = processes.flatMap((process) =>
    process.failures.map((failure) => [
      ...renderHeading('error', 'failure', failure.kind, formatFailureTitle(process, failure)),
      ...renderRows(getFailureRows(process, failure, context)),
    ]),
  );
  const skippedLines = renderRows(
    skipped.flatMap(({ name, reason }) => createRows('skipped', `${name}: ${reason}`)),
    '',
  );
  const hasMultipleProcesses = processes.length > 1;
  return joinParagraphs(
    renderDiagnostics(diagnostics),
    skippedLines,
    ...(hasMultipleProcesses && !sequences ? processes.map(renderProcessWarnings) : []),
    ...failures,
    sequences
      ? renderSystemSummary(processes, sequences)
      : hasMultipleProcesses
        ? [...renderOverview(processes), ...renderRunCoverage(result.coverage)]
        : processes.flatMap(renderProcessSummary),
    renderIncompleteReasons(result.incomplete),
    [renderRunSummary(summarizeTestRun(result, context))],
  );
}
