import type { IncompleteReason } from '../../scenarios/incomplete.js';
import { createRows, formatNumber, truncateList, truncateText, type ReportRow } from './format.js';

const MAX_SUMMARIZED_REASONS = 3;
const MAX_SUMMARY_CHARACTERS = 120;

export function getIncompleteRows({ message, file, line, column, remedy }: IncompleteReason): ReportRow[] {
  return [
    ...createRows('not tested', message, 'warning'),
    ...createRows('at', `${file}:${line}:${column}`),
    ...createRows('remedy', remedy),
  ];
}

/** Formats the first of `reasons` on one line. */
export function summarizeIncompleteReasons(reasons: readonly IncompleteReason[]): string {
  const { displayed, omittedCount } = truncateList(reasons, MAX_SUMMARIZED_REASONS);
  const messages = displayed.map(({ message }) => truncateText(message, MAX_SUMMARY_CHARACTERS));
  return [...messages, ...(omittedCount > 0 ? [`and ${formatNumber(omittedCount)} more`] : [])].join(', ');
}
