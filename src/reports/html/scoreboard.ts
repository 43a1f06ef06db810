import type { Scoreboard, ScoreboardRow } from '../../compiler-testing/scoreboard/build-scoreboard.js';
import { createElement, type Markup } from '../markup.js';
import { FEATURE_LEVELS, getCompilerFindingRows, type CompilerReportContext } from '../view-model/compiler.js';
import { truncateList } from '../view-model/format.js';
import { getRowStatus, getSummaryCells, summarizeScoreboard, SUMMARY_HEADINGS } from '../view-model/scoreboard.js';
import {
  renderBadge,
  renderCollapsibleCard,
  renderListing,
  renderOmittedCount,
  renderRowList,
  renderSection,
  renderTable,
} from './components.js';
import { renderPage } from './page.js';

const MAX_FINDINGS_PER_COMPILER = 30;

function renderCompilerCard(row: ScoreboardRow, index: number, context: CompilerReportContext): Markup {
  const { displayed, omittedCount } = truncateList(row.result?.findings ?? [], MAX_FINDINGS_PER_COMPILER);
  return renderCollapsibleCard(
    '',
    `compiler-${index}`,
    false,
    [createElement('h2', row.name), createElement('span.muted', getRowStatus(row))],
    row.error && renderListing(`Error of ${row.name}`, row.error.message),
    displayed.map((finding, i) =>
      renderSection(
        `${i + 1}. ${finding.title}`,
        createElement(
          'div.columns',
          renderListing(`Program of finding ${i + 1} of ${row.name}`, finding.program),
          renderRowList(getCompilerFindingRows(finding, context), 'code'),
        ),
      ),
    ),
    renderOmittedCount(omittedCount, 'finding'),
  );
}

export function renderScoreboardHtml(
  scoreboard: Scoreboard,
  getContext: (name: string) => CompilerReportContext,
): string {
  const { compilers, features } = scoreboard;
  const summaryRows = compilers.map((row, index) => [
    createElement('a', { href: `#compiler-${index}` }, row.name),
    ...getSummaryCells(row).slice(1),
  ]);
  const featureRows = features.map(({ group, name }, i) => [
    [name, createElement('p.muted', group)],
    ...compilers.map(({ statuses }) => renderBadge(FEATURE_LEVELS[statuses[i]!], statuses[i]!)),
  ]);
  return renderPage(
    'compiler',
    'Scoreboard',
    summarizeScoreboard(scoreboard),
    createElement('section.card', renderTable('Compilers', SUMMARY_HEADINGS, summaryRows)),
    renderCollapsibleCard(
      '',
      'features',
      true,
      createElement('h2', 'Features'),
      renderTable('Features', ['Feature', ...compilers.map(({ name }) => name)], featureRows),
    ),
    compilers.map((row, index) => renderCompilerCard(row, index, getContext(row.name))),
  );
}
