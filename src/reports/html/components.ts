import type { Diagnostic } from '../../source/diagnostic.js';
import { SEVERITY_LEVELS } from '../view-model/check.js';
import { splitExcerpt } from '../view-model/excerpt.js';
import { formatCount, truncateList, truncateText, type ReportRow, type StatusLevel } from '../view-model/format.js';
import { createElement, type Child, type Markup } from '../markup.js';

const MAX_DIAGNOSTICS = 200;
const MAX_PROGRAM_LINES = 200;
export const MAX_LINE_CHARACTERS = 300;

export function renderBadge(level: StatusLevel, text: string): Markup {
  return createElement(`span.badge.${level}`, text);
}

export function renderCode(text: string): Markup {
  return createElement('code', truncateText(text));
}

/** Renders a scrollable container that is keyboard-focusable and has `label` as its accessible name. */
export function renderScrollRegion(classes: string, label: string, ...children: Child[]): Markup {
  return createElement(`div.scroll${classes}`, { tabindex: 0, role: 'group', 'aria-label': label }, children);
}

export function renderSection(title: Child, ...children: Child[]): Markup {
  return createElement('section.part', createElement('h3', title), children);
}

export function renderOmittedCount(omittedCount: number, noun: string): Child {
  return (
    omittedCount > 0 &&
    createElement('p.muted', `This page omits ${formatCount(omittedCount, `more ${noun}`)}, which --json lists.`)
  );
}

/** Renders `rows` as a description list. `tag` is `code` for values and conditions, and `span` for prose. */
export function renderRowList(rows: readonly ReportRow[], tag: 'code' | 'span'): Child {
  const items = rows.map(({ label, text, level, verbatim }) => [
    createElement('dt', label),
    createElement('dd', createElement(tag + (level ? `.coloured.${level}` : verbatim ? '.copy' : ''), text)),
  ]);
  return items.length > 0 && createElement('dl', items);
}

export function renderTable(label: string, headings: readonly string[], rows: readonly (readonly Child[])[]): Child {
  const head = createElement(
    'thead',
    createElement(
      'tr',
      headings.map((heading) => createElement('th', { scope: 'col' }, heading)),
    ),
  );
  const body = createElement(
    'tbody',
    rows.map((cells) =>
      createElement(
        'tr',
        cells.map((cell, i) => createElement('td', { 'data-label': headings[i] }, createElement('div', cell))),
      ),
    ),
  );
  return rows.length > 0 && renderScrollRegion('', label, createElement('table', head, body));
}

export function renderSourceLine(line: number | string, ...children: Child[]): Markup {
  return createElement('div.line', { 'data-line': line }, children);
}

export function renderListing(label: string, program: string): Markup {
  const { displayed, omittedCount } = truncateList(program.trimEnd().split('\n'), MAX_PROGRAM_LINES);
  const lines = displayed.map((line, i) => renderSourceLine(i + 1, truncateText(line, MAX_LINE_CHARACTERS)));
  return renderScrollRegion(
    '.listing',
    label,
    lines,
    omittedCount > 0 && renderSourceLine('', `... and ${formatCount(omittedCount, 'more line')}`),
  );
}

export function renderDiagnosticCard(diagnostic: Diagnostic, rows: readonly ReportRow[] = []): Markup {
  const { severity, code, message, file, line, column, hint } = diagnostic;
  const level = SEVERITY_LEVELS[severity];
  const [before, marked, after] = splitExcerpt(diagnostic);
  const location = `${file}:${line}:${column}`;
  return createElement(
    `section.card.problem.${level}`,
    createElement(
      'h3',
      renderBadge(level, `${severity}: ${code}`),
      ' ',
      truncateText(message),
      ' ',
      createElement('span.muted', location),
    ),
    renderScrollRegion(
      '.listing',
      location,
      renderSourceLine(line, before, createElement('mark', marked || ' '), after),
    ),
    hint && createElement('p', hint),
    renderRowList(rows, 'code'),
  );
}

export function renderDiagnosticCards(diagnostics: readonly Diagnostic[]): Child {
  const { displayed, omittedCount } = truncateList(diagnostics, MAX_DIAGNOSTICS);
  return [displayed.map((diagnostic) => renderDiagnosticCard(diagnostic)), renderOmittedCount(omittedCount, 'message')];
}

/** Renders a `details` element. `PAGE_SCRIPT` opens it when a link to `id` is followed. */
export function renderCollapsibleCard(
  classes: string,
  id: string,
  open: boolean,
  summary: Child,
  ...children: Child[]
): Markup {
  return createElement(
    `details.card${classes}`,
    { id, open },
    createElement('summary', summary),
    createElement('div.stack', children),
  );
}
