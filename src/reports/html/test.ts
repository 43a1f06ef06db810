import type { Failure, ProcessResult, TestResult } from '../../conformance/result.js';
import type { StatusCounts } from '../../coverage/result.js';
import { createElement, type Child, type Markup } from '../markup.js';
import { joinWithCommas, createRows, truncateList, formatNumber, type StatusLevel } from '../view-model/format.js';
import { getIncompleteRows } from '../view-model/incomplete.js';
import {
  formatCaseCounts,
  getConditionRows,
  getCriterion2Row,
  getFailureRows,
  formatFailureTitle,
  formatPathProgress,
  getNoteRows,
  formatStatusCounts,
  getSpcRow,
  RUN_STATUS_LEVELS,
  STATUS_LEVELS,
  summarizeTestRun,
  type TestReportContext,
} from '../view-model/test.js';
import {
  renderBadge,
  renderCode,
  renderDiagnosticCards,
  renderRowList,
  renderCollapsibleCard,
  renderOmittedCount,
  renderSection,
  renderTable,
} from './components.js';
import { renderDistancePlots } from './distance-plot.js';
import { renderPage } from './page.js';
import { renderRoutines } from './paths.js';
import { renderSystemCard } from './sequences.js';
import { renderSourceCoverage } from './source.js';

/** Limits for one page, divided equally among its processes. They keep any report to a few megabytes. */
const PAGE_LIMITS = { scenarios: 2000, points: 12_000, paths: 1000, edges: 1500, lines: 3000 };
const MAX_FAILURES = 100;

function renderTile(
  label: string,
  total: number,
  counts: { success: number } & Partial<Record<StatusLevel, number>>,
  ...notes: (string | false)[]
): Markup {
  const value = createElement('p', createElement('b', formatNumber(counts.success)), ` of ${formatNumber(total)}`);
  const bars = Object.entries(counts).map(
    ([level, count]) => count > 0 && createElement(`i.${level}`, { style: `flex:${count}` }),
  );
  return createElement(
    'div.tile',
    createElement('span.muted', label),
    value,
    createElement('div.meter', bars),
    notes.map((note) => note && createElement('span.muted', note)),
  );
}

function renderCoverageTile(label: string, counts: StatusCounts | null, note: string | false = false): Child {
  if (!counts?.total) return false;
  const { covered, infeasible, unknown, total } = counts;
  const otherCounts = joinWithCommas(
    infeasible > 0 && `${formatNumber(infeasible)} infeasible`,
    unknown > 0 && `${formatNumber(unknown)} unknown`,
  );
  return renderTile(label, total, { success: covered, neutral: infeasible, warning: unknown }, otherCounts, note);
}

function renderTiles({ cases, passed, failed, inconclusive, coverage }: ProcessResult): Markup {
  const { scenarios, disjuncts, paths, branches } = coverage;
  const otherCounts = joinWithCommas(
    failed > 0 && `${formatNumber(failed)} failed`,
    inconclusive > 0 && `${formatNumber(inconclusive)} inconclusive`,
  );
  return createElement(
    'div.tiles',
    renderTile('Cases passed', cases, { success: passed, error: failed, warning: inconclusive }, otherCounts),
    renderCoverageTile('Scenarios covered', scenarios),
    renderCoverageTile('Disjuncts covered', disjuncts),
    renderCoverageTile('Paths covered', paths, paths ? formatPathProgress(paths) : false),
    renderCoverageTile('Branches covered', branches),
  );
}

function renderFailedCount(failed: number): Child {
  return failed > 0 ? createElement('b.coloured.error', formatNumber(failed)) : '0';
}

function renderScenarioTable({ name, scenarios }: ProcessResult, limit: number): Child {
  const { displayed, omittedCount } = truncateList(scenarios, limit);
  const rows = displayed.map(({ id, test, defines, status, cases, failed }) => [
    createElement('b', id),
    renderCode(test),
    renderCode(defines),
    formatNumber(cases),
    renderFailedCount(failed),
    renderBadge(STATUS_LEVELS[status], status),
  ]);
  const headings = ['Scenario', 'Test condition', 'Defining condition', 'Cases', 'Failed', 'Status'];
  return (
    rows.length > 0 &&
    renderSection(
      'Scenarios',
      renderTable(`Scenarios of ${name}`, headings, rows),
      renderOmittedCount(omittedCount, 'scenario'),
    )
  );
}

function renderRelationTable({ name, relations }: ProcessResult): Child {
  const rows = relations.map(({ name, pre, post, cases, failed }) => [
    createElement('b', name),
    renderCode(pre),
    renderCode(post),
    formatNumber(cases),
    renderFailedCount(failed),
  ]);
  return (
    rows.length > 0 &&
    renderSection(
      'Relations',
      renderTable(`Relations of ${name}`, ['Relation', 'Inputs', 'Outputs', 'Tuples', 'Failed'], rows),
    )
  );
}

function renderCriteria(process: ProcessResult): Markup {
  const { coverage } = process;
  const { text, level = 'neutral' } = getSpcRow(coverage);
  const notes = getNoteRows(process);
  return createElement(
    'div.columns',
    renderSection(
      ['Scenario-path coverage ', renderBadge(level, text)],
      renderRowList([...getConditionRows(coverage), getCriterion2Row(coverage)], 'span'),
    ),
    notes.length > 0 && renderSection('Remarks', renderRowList(notes, 'span')),
  );
}

function renderProcessCard(process: ProcessResult, index: number, processes: readonly ProcessResult[]): Markup {
  const { name, ok, status, coverage, detail } = process;
  const id = `process-${index}`;
  const getLimit = (key: keyof typeof PAGE_LIMITS): number => Math.ceil(PAGE_LIMITS[key] / processes.length);
  const plots = detail && renderDistancePlots(detail, getLimit('points'));
  const codeCoverageSections = detail &&
    coverage.paths && [
      renderSection(
        'Paths',
        renderRoutines(detail, coverage.paths.list, id, { paths: getLimit('paths'), edges: getLimit('edges') }),
      ),
      renderSection('Source', renderSourceCoverage(detail, getLimit('lines'))),
    ];
  return renderCollapsibleCard(
    '.process',
    id,
    processes.length === 1 || !ok,
    [
      createElement('h2', name),
      renderBadge(RUN_STATUS_LEVELS[status], status),
      ' ',
      createElement('span.muted', formatCaseCounts(process)),
    ],
    renderTiles(process),
    renderScenarioTable(process, getLimit('scenarios')),
    renderRelationTable(process),
    renderCriteria(process),
    plots && renderSection('Vibration', plots),
    codeCoverageSections,
  );
}

/** Renders a process of a live system, whose paths and criteria belong to the system as a whole. */
function renderOperationCard(process: ProcessResult, _index: number, processes: readonly ProcessResult[]): Markup {
  return createElement(
    'section.card',
    createElement('h2', `${process.name} `, createElement('span.muted', formatCaseCounts(process))),
    renderScenarioTable(process, Math.ceil(PAGE_LIMITS.scenarios / processes.length)),
  );
}

function renderFailureCard(process: ProcessResult, failure: Failure, context: TestReportContext): Markup {
  const title = createElement('h2', formatFailureTitle(process, failure), ' ', renderBadge('error', failure.kind));
  return createElement(
    'section.card.problem.error',
    title,
    renderRowList(getFailureRows(process, failure, context), 'code'),
  );
}

function renderIncompleteCard({ incomplete }: TestResult): Markup {
  const { displayed, omittedCount } = truncateList(incomplete, MAX_FAILURES);
  return createElement(
    'section.card.problem.warning',
    createElement('h2', 'Not tested'),
    renderRowList(displayed.flatMap(getIncompleteRows), 'span'),
    renderOmittedCount(omittedCount, 'reason'),
  );
}

function renderOverview(processes: readonly ProcessResult[]): Markup {
  const rows = processes.map(({ name, cases, failed, coverage }, index) => {
    const { text, level = 'neutral' } = getSpcRow(coverage);
    const paths = coverage.paths ? formatStatusCounts(coverage.paths) : 'black box';
    return [
      createElement('a', { href: `#process-${index}` }, name),
      formatNumber(cases),
      renderFailedCount(failed),
      formatStatusCounts(coverage.scenarios),
      paths,
      renderBadge(level, text),
    ];
  });
  return createElement(
    'nav.card',
    renderTable('Processes', ['Process', 'Cases', 'Failed', 'Scenarios', 'Paths', 'SPC'], rows),
  );
}

export function renderTestHtml(result: TestResult, context: TestReportContext): string {
  const { specification, implementation, diagnostics, processes, skipped } = result;
  const failures = processes.flatMap((process) => process.failures.map((failure) => ({ process, failure })));
  const { displayed, omittedCount } = truncateList(failures, MAX_FAILURES);
  return renderPage(
    'test',
    `${implementation} against ${specification.join(', ')}`,
    summarizeTestRun(result, context),
    processes.length > 1 && !result.sequences && renderOverview(processes),
    displayed.map(({ process, failure }) => renderFailureCard(process, failure, context)),
    renderOmittedCount(omittedCount, 'failure'),
    result.incomplete.length > 0 && renderIncompleteCard(result),
    result.sequences && renderSystemCard(result.sequences),
    result.sequences ? processes.map(renderOperationCard) : processes.map(renderProcessCard),
    skipped.length > 0 &&
      createElement(
        'section.card',
        createElement('h2', 'Skipped'),
        renderRowList(
          skipped.flatMap(({ name, reason }) => createRows(name, reason)),
          'span',
        ),
      ),
    renderDiagnosticCards(diagnostics),
  );
}
