import type { Diagnostic } from '../../source/diagnostic.js';
import type { VibratoError } from '../../source/vibrato-error.js';
import { SEVERITY_LEVELS } from '../view-model/check.js';
import { splitExcerpt } from '../view-model/excerpt.js';
import { formatCount, truncateList } from '../view-model/format.js';
import { renderHeading, joinParagraphs, applyStyle, getDisplayWidth, type Block } from './text.js';

const MAX_DISPLAYED_DIAGNOSTICS = 50;

export function renderDiagnostic(diagnostic: Diagnostic): Block[] {
  const { severity, code, message, file, line, column, hint } = diagnostic;
  const level = SEVERITY_LEVELS[severity];
  const [before, marked, after] = splitExcerpt(diagnostic);
  const margin = ' '.repeat(String(line).length);
  const carets = '^'.repeat(Math.max(1, getDisplayWidth(marked)));
  return [
    ...renderHeading(level, severity, code, message),
    [margin, applyStyle('dim', '--> '), `${file}:${line}:${column}`],
    [applyStyle('dim', `${line} | `), before, marked, after],
    [
      applyStyle('dim', `${margin} | `),
      ' '.repeat(getDisplayWidth(before)),
      applyStyle(level, carets, hint ? ` ${hint}` : ''),
    ],
  ];
}

/** Renders at most `MAX_DISPLAYED_DIAGNOSTICS` of `diagnostics`. If there are more, errors are listed first. */
export function renderDiagnostics(diagnostics: readonly Diagnostic[]): Block[] {
  const getRank = ({ severity }: Diagnostic): number => Number(severity !== 'error');
  const isTruncated = diagnostics.length > MAX_DISPLAYED_DIAGNOSTICS;
  const { displayed, omittedCount } = truncateList(
    isTruncated ? diagnostics.toSorted((a, b) => getRank(a) - getRank(b)) : diagnostics,
    MAX_DISPLAYED_DIAGNOSTICS,
  );
  return joinParagraphs(
    ...displayed.map(renderDiagnostic),
    omittedCount > 0 ? [`... and ${formatCount(omittedCount, 'more message')}; --json lists all`] : [],
  );
}

export function renderError({ code, message, diagnostics }: VibratoError): Block[] {
  return joinParagraphs(renderDiagnostics(diagnostics), renderHeading('error', 'error', code, message));
}
