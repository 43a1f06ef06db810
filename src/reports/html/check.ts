import type { ProcessCheck } from '../../analysis/result.js';
import { isError } from '../../source/diagnostic.js';
import {
  describeCheckOutcome,
  summarizeCheckRun,
  FINDING_LABELS,
  getCheckFindingRows,
  formatProcessStatus,
  formatRelationRuns,
  type CheckReport,
} from '../view-model/check.js';
import { formatCount, truncateList } from '../view-model/format.js';
import { createElement, type Markup } from '../markup.js';
import { renderPage } from './page.js';
import {
  renderBadge,
  renderCode,
  renderDiagnosticCard,
  renderDiagnosticCards,
  renderRowList,
  renderCollapsibleCard,
  renderOmittedCount,
  renderSection,
  renderTable,
} from './components.js';

const MAX_OPEN_PROCESSES = 5;
const MAX_FINDINGS = 50;

function renderProcessCard(process: ProcessCheck, index: number, isOpen: boolean): Markup {
  const { name, file, line, scenarios, checks, findings } = process;
  const summary = [
    createElement('h2', name),
    findings.length > 0 && [
      renderBadge(findings.some(isError) ? 'error' : 'warning', formatCount(findings.length, 'finding')),
      ' ',
    ],
    createElement('span.muted', `${formatProcessStatus(process)} · ${file}:${line}`),
  ];
  if (process.status !== 'testable') return createElement('section.card', createElement('div.heading', summary));
  const rows = scenarios.map(({ id, test, defines }) => [
    createElement('b', id),
    renderCode(test),
    renderCode(defines),
  ]);
  const checkRows = checks.map((check) => ({ label: FINDING_LABELS[check.kind], ...describeCheckOutcome(check) }));
  const { displayed, omittedCount } = truncateList(findings, MAX_FINDINGS);
  return renderCollapsibleCard(
    '',
    `process-${index}`,
    isOpen || findings.length > 0,
    summary,
    renderSection(
      'Scenarios',
      renderTable(`Scenarios of ${name}`, ['Scenario', 'Test condition', 'Defining condition'], rows),
    ),
    renderSection('Faults searched for', renderRowList(checkRows, 'span')),
    displayed.length > 0 &&
      renderSection(
        'Findings',
        displayed.map((finding) => renderDiagnosticCard(finding, getCheckFindingRows(finding))),
        renderOmittedCount(omittedCount, 'finding'),
      ),
  );
}

export function renderCheckHtml(result: CheckReport, files: readonly string[]): string {
  const { diagnostics, processes, relations } = result;
  const rows = relations.map((relation) => [
    createElement('b', relation.name),
    formatRelationRuns(relation, ': '),
    renderCode(relation.pre),
    renderCode(relation.post),
  ]);
  return renderPage(
    'check',
    files.join(', '),
    summarizeCheckRun(result),
    renderDiagnosticCards(diagnostics),
    processes.map((process, index) => renderProcessCard(process, index, processes.length <= MAX_OPEN_PROCESSES)),
    rows.length > 0 &&
      createElement(
        'section.card',
        createElement('h2', 'Relations'),
        renderTable('Relations', ['Relation', 'Runs', 'Inputs', 'Outputs'], rows),
      ),
  );
}
