import type { Scoreboard } from '../compiler-testing/scoreboard/build-scoreboard.js';
import { formatSharePercent, getRowStatus } from './view-model/scoreboard.js';

/** Quotes `text` as RFC 4180 does. An apostrophe keeps a spreadsheet from reading it as a formula, a number or a date. */
function formatTextCell(text: string): string {
  const cell = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]|^[\d\s.,:/%eE+-]+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** Returns a row for each compiler and a column for each feature. The byte order mark makes Excel decode UTF-8. */
export function renderScoreboardCsv({ compilers, features }: Scoreboard): string {
  const headings = [
    'compiler',
    'status',
    'percent',
    'working',
    'features',
    'findings',
    'error',
    ...features.map(({ id }) => id),
  ];
  const rows = compilers.map((row) => [
    formatTextCell(row.name),
    getRowStatus(row),
    formatSharePercent(row),
    row.result ? row.workingCount : '',
    features.length,
    row.result?.findings.length ?? '',
    formatTextCell(row.error?.message.split('\n')[0] ?? ''),
    ...row.statuses,
  ]);
  return `\uFEFF${[headings, ...rows].map((cells) => `${cells.join(',')}\r\n`).join('')}`;
}
