import { MUTANT_STATUSES, type MutantResult, type MutationResult } from '../../mutation/result.js';
import type { SourceFile } from '../../source/source-file.js';
import { createElement, type Child, type Markup } from '../markup.js';
import { formatNumber, truncateList, truncateText } from '../view-model/format.js';
import { getIncompleteRows } from '../view-model/incomplete.js';
import {
  explainMutantStatus,
  formatMutantLocation,
  formatMutation,
  getUndetectedMutants,
  getWitnessRows,
  MUTANT_LEVELS,
  summarizeMutationRun,
} from '../view-model/mutation.js';
import { formatFailureTitle, getFailureRows, type TestReportContext } from '../view-model/test.js';
import {
  MAX_LINE_CHARACTERS,
  renderBadge,
  renderCode,
  renderCollapsibleCard,
  renderDiagnosticCards,
  renderOmittedCount,
  renderRowList,
  renderScrollRegion,
  renderSourceLine,
  renderTable,
} from './components.js';
import { renderPage } from './page.js';

const MAX_MUTANT_CARDS = 300;
const MAX_OPEN_CARDS = 10;
const MAX_TABLE_ROWS = 1000;
const MAX_SOURCE_LINES = 5000;

/** Renders a line with its shortest undetected mutant marked, a count for each other status, and links to `cardIds`. */
function renderMutatedLine(text: string, mutants: readonly MutantResult[], cardIds: ReadonlySet<number>): Child {
  const linked = mutants.filter(({ id }) => cardIds.has(id));
  const [shortest] = linked.toSorted((a, b) => a.original.length - b.original.length);
  const start = shortest ? shortest.column - 1 : 0;
  const end = start + (shortest?.original.length ?? 0);
  const counts = MUTANT_STATUSES.map((status) => {
    const count = mutants.filter((mutant) => mutant.status === status && !cardIds.has(mutant.id)).length;
    return count > 0 && renderBadge(MUTANT_LEVELS[status], `${formatNumber(count)} ${status}`);
  });
  const links = linked.map((mutant) =>
    createElement(
      `a.badge.${MUTANT_LEVELS[mutant.status]}`,
      { href: `#mutant-${mutant.id}`, title: formatMutation(mutant) },
      `${mutant.status}: ${truncateText(mutant.replacement || 'deleted', 24)}`,
    ),
  );
  return [
    text.slice(0, start),
    shortest && createElement(`mark.${MUTANT_LEVELS[shortest.status]}`, text.slice(start, end)),
    text.slice(end),
    counts,
    links,
  ];
}

function renderSourceCard(
  { name, text }: SourceFile,
  index: number,
  mutants: readonly MutantResult[],
  cardIds: ReadonlySet<number>,
): Markup {
  const mutantsByLine = Map.groupBy(
    mutants.filter(({ file }) => file === name),
    ({ line }) => line,
  );
  const { displayed, omittedCount } = truncateList(text.trimEnd().split('\n'), MAX_SOURCE_LINES);
  const lines = displayed.map((line, i) =>
    renderSourceLine(
      i + 1,
      renderMutatedLine(truncateText(line, MAX_LINE_CHARACTERS), mutantsByLine.get(i + 1) ?? [], cardIds),
    ),
  );
  return renderCollapsibleCard(
    '.process',
    `source-${index}`,
    true,
    createElement('h2', name),
    renderScrollRegion('.listing', name, lines),
    renderOmittedCount(omittedCount, 'line'),
  );
}

function renderMutantCard(mutant: MutantResult, index: number): Markup {
  const level = MUTANT_LEVELS[mutant.status];
  return renderCollapsibleCard(
    `.problem.${level}`,
    `mutant-${mutant.id}`,
    index < MAX_OPEN_CARDS && mutant.witness !== undefined,
    [
      createElement('h3', renderBadge(level, mutant.status), ' ', renderCode(formatMutation(mutant))),
      createElement('span.muted', formatMutantLocation(mutant)),
    ],
    renderRowList([{ label: 'reason', text: explainMutantStatus(mutant) }, ...getWitnessRows(mutant)], 'code'),
  );
}

function renderMutantTable(mutants: readonly MutantResult[]): Child {
  const { displayed, omittedCount } = truncateList(mutants, MAX_TABLE_ROWS);
  const rows = displayed.map((mutant) => [
    formatMutantLocation(mutant),
    renderBadge(MUTANT_LEVELS[mutant.status], mutant.status),
    mutant.operator,
    renderCode(formatMutation(mutant)),
  ]);
  return (
    rows.length > 0 &&
    renderCollapsibleCard(
      '',
      'mutants',
      false,
      createElement('h2', 'All mutants'),
      renderTable('Mutants', ['Location', 'Status', 'Operator', 'Change'], rows),
      renderOmittedCount(omittedCount, 'mutant'),
    )
  );
}

export function renderMutationHtml(result: MutationResult, context: TestReportContext): string {
  const { displayed, omittedCount } = truncateList(getUndetectedMutants(result), MAX_MUTANT_CARDS);
  const cardIds = new Set(displayed.map(({ id }) => id));
  const failureCards = result.failedProcesses.flatMap((process) =>
    process.failures.map((failure) =>
      createElement(
        'section.card.problem.error',
        createElement('h3', formatFailureTitle(process, failure)),
        renderRowList(getFailureRows(process, failure, context), 'code'),
      ),
    ),
  );
  return renderPage(
    'mutate',
    result.implementation,
    summarizeMutationRun(result),
    renderDiagnosticCards(result.diagnostics),
    failureCards,
    result.incomplete.length > 0 &&
      createElement(
        'section.card.problem.warning',
        renderRowList(result.incomplete.flatMap(getIncompleteRows), 'span'),
      ),
    result.sources.map((file, index) => renderSourceCard(file, index, result.mutants, cardIds)),
    displayed.map(renderMutantCard),
    renderOmittedCount(omittedCount, 'mutant'),
    renderMutantTable(result.mutants),
  );
}
