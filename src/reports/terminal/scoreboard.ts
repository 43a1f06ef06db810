import type { Scoreboard } from '../../compiler-testing/scoreboard/build-scoreboard.js';
import { FEATURE_LEVELS } from '../view-model/compiler.js';
import { getSummaryCells, summarizeScoreboard, SUMMARY_HEADINGS } from '../view-model/scoreboard.js';
import { applyStyle, joinParagraphs, renderHeading, renderRunSummary, renderTextTable, type Block } from './text.js';

const COMPILERS_PER_TABLE = 6;

/** Renders the features that are not right in every compiler of `indexes`, with a column for each compiler. */
function renderFeatureTable({ features, compilers }: Scoreboard, indexes: readonly number[]): Block[] {
  const rows = features.flatMap(({ id }, featureIndex) => {
    const statuses = indexes.map((index) => compilers[index]!.statuses[featureIndex]!);
    return statuses.every((status) => status === 'right')
      ? []
      : [[id, ...statuses.map((status) => applyStyle(FEATURE_LEVELS[status], status))]];
  });
  const headings = ['Feature', ...indexes.map((index) => `#${index + 1}`)].map((text) => applyStyle('bold', text));
  return rows.length > 0 ? renderTextTable([headings, ...rows]) : [];
}

export function renderScoreboardText(scoreboard: Scoreboard): Block[] {
  const { compilers } = scoreboard;
  const drivenIndexes = compilers.flatMap(({ result }, index) => (result ? index : []));
  const indexGroups = Map.groupBy(drivenIndexes, (_, i) => Math.floor(i / COMPILERS_PER_TABLE)).values();
  return joinParagraphs(
    ...compilers.map(({ name, error }) =>
      error ? renderHeading('error', 'error', error.code, `${name}: ${error.message}`) : [],
    ),
    ...indexGroups.map((indexes) => renderFeatureTable(scoreboard, indexes)),
    renderTextTable([
      ['', ...SUMMARY_HEADINGS].map((text) => applyStyle('bold', text)),
      ...compilers.map((row, index) => [`#${index + 1}`, ...getSummaryCells(row)]),
    ]),
    [renderRunSummary(summarizeScoreboard(scoreboard))],
  );
}
