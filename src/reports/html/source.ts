import type { ReportData } from '../../conformance/result.js';
import type { CoverageStatus } from '../../coverage/result.js';
import { getPosition, type SourceFile } from '../../source/source-file.js';
import { createElement, type Child, type Markup } from '../markup.js';
import { truncateText } from '../view-model/format.js';
import { MAX_LINE_CHARACTERS, renderScrollRegion, renderSourceLine } from './components.js';

/** A file with more lines than this is displayed only within `CONTEXT_LINES` of its branches. */
const MAX_FULL_LISTING_LINES = 150;
const CONTEXT_LINES = 6;
const MAX_HIGHLIGHTS_PER_LINE = 50;

const STATUS_SYMBOLS: Readonly<Record<CoverageStatus, string>> = { covered: '✓', infeasible: '∅', unknown: '?' };
const STATUS_PRIORITY: readonly CoverageStatus[] = ['unknown', 'infeasible', 'covered'];

/** The part of a branch that is on its first line. `from` and `to` are offsets in that line. */
interface BranchHighlight {
  readonly id: number;
  readonly label: string;
  readonly status: CoverageStatus;
  readonly line: number;
  readonly from: number;
  readonly to: number;
}

function renderBranchBadge(status: CoverageStatus, label: string, id?: number): Markup {
  return createElement(
    `span.badge.${status}`,
    { 'data-branch': id, title: status },
    `${STATUS_SYMBOLS[status]} ${truncateText(label, 30)}`,
  );
}

/** Renders `text` with `highlights`. Where they overlap, the status that is first in `STATUS_PRIORITY` applies. */
function renderHighlightedLine(text: string, highlights: readonly BranchHighlight[]): Child[] {
  const boundaries = [...new Set([0, ...highlights.flatMap(({ from, to }) => [from, to]), text.length])].sort(
    (a, b) => a - b,
  );
  const segments = boundaries.slice(1).map((end, i) => {
    const overlapping = highlights.filter(({ from, to }) => from < end && end <= to);
    const status = STATUS_PRIORITY.find((candidate) => overlapping.some((highlight) => highlight.status === candidate));
    const segment = text.slice(boundaries[i], end);
    return status && segment ? createElement(`mark.${status}`, segment) : segment;
  });
  return [segments, highlights.map(({ status, label, id }) => renderBranchBadge(status, label, id))];
}

function renderSourceListing(file: SourceFile, highlights: readonly BranchHighlight[], maxLines: number): Markup {
  const lines = file.text.trimEnd().split('\n');
  const byLine = Map.groupBy(highlights, ({ line }) => line);
  const isFullListing = lines.length <= Math.min(MAX_FULL_LISTING_LINES, maxLines);
  const isNearBranch = (line: number): boolean =>
    Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, i) => line - CONTEXT_LINES + i).some((other) =>
      byLine.has(other),
    );
  const displayed = lines
    .map((_, i) => i + 1)
    .filter((line) => isFullListing || isNearBranch(line))
    .slice(0, maxLines);
  const ellipsis = renderSourceLine('⋮');
  const rows = displayed.map((line, i) => [
    line > (displayed[i - 1] ?? 0) + 1 && ellipsis,
    renderSourceLine(
      line,
      renderHighlightedLine(
        truncateText(lines[line - 1]!, MAX_LINE_CHARACTERS),
        byLine.get(line)?.slice(0, MAX_HIGHLIGHTS_PER_LINE) ?? [],
      ),
    ),
  ]);
  return renderScrollRegion('.listing', file.name, rows, displayed.at(-1) !== lines.length && ellipsis);
}

/** Renders the implementation's source files, with each branch highlighted as covered, infeasible or unknown. */
export function renderSourceCoverage({ sources, branches }: ReportData, maxLines: number): Child {
  const listings = sources.map((file, index) => {
    const highlights = branches.flatMap(({ label, status, source, start, end }, id): BranchHighlight[] => {
      if (source !== index) return [];
      const { line, column } = getPosition(file, start);
      return [{ id, label, status, line, from: column - 1, to: column - 1 + end - start }];
    });
    return [
      createElement('p.muted', file.name),
      renderSourceListing(file, highlights, Math.ceil(maxLines / sources.length)),
    ];
  });
  return [
    listings,
    createElement(
      'p.legend',
      STATUS_PRIORITY.toReversed().map((status) => renderBranchBadge(status, status)),
    ),
  ];
}
