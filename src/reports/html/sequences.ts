import type { SequenceResult } from '../../conformance/result.js';
import { createElement, type Markup } from '../markup.js';
import { formatNumber, truncateList } from '../view-model/format.js';
import { formatSequenceCounts } from '../view-model/sequences.js';
import { formatPath, getSystemRows } from '../view-model/test.js';
import { renderOmittedCount, renderRowList, renderSection, renderTable } from './components.js';

const MAX_SCENARIOS = 80;
const MAX_PATHS = 200;

/** Renders the coverage of a live system, and a matrix of how often each scenario followed each other. */
export function renderSystemCard(sequences: SequenceResult): Markup {
  const { transitions, coverage } = sequences;
  const counts = new Map(transitions.map(({ from, to, count }) => [`${from}\n${to}`, formatNumber(count)]));
  const { displayed, omittedCount } = truncateList(
    [...new Set([...transitions.map(({ from }) => from), ...transitions.map(({ to }) => to)])],
    MAX_SCENARIOS,
  );
  const rows = displayed.map((from, i) => [
    `${i + 1}. ${from}`,
    ...displayed.map((to) => counts.get(`${from}\n${to}`) ?? ''),
  ]);
  const paths = truncateList(coverage.paths?.list.filter(({ status }) => status === 'unknown') ?? [], MAX_PATHS);
  return createElement(
    'section.card',
    createElement('h2', 'System ', createElement('span.muted', formatSequenceCounts(sequences))),
    renderRowList(getSystemRows(sequences), 'span'),
    renderSection(
      'Which scenario followed which',
      renderTable('Consecutive scenarios', ['Followed by', ...displayed.map((_, i) => String(i + 1))], rows),
      renderOmittedCount(omittedCount, 'scenario'),
    ),
    paths.displayed.length > 0 &&
      renderSection(
        'Paths that no call took',
        renderRowList(
          paths.displayed.map((path) => ({ label: path.routine, text: formatPath(path) })),
          'span',
        ),
        renderOmittedCount(paths.omittedCount, 'path'),
      ),
  );
}
