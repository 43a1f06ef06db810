import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type CodeActionParams,
  type Diagnostic as ProtocolDiagnostic,
  type TextEdit,
} from 'vscode-languageserver';
import type { Finding } from '../analysis/result.js';
import type { Fix } from '../sofl/diagnostic-collector.js';
import type { Diagnostic } from '../source/diagnostic.js';
import { getSpanText, toOffset, toRange } from './positions.js';
import type { CheckedDocument } from './workspace.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  notice: DiagnosticSeverity.Information,
};

export function toProtocolDiagnostic(diagnostic: Diagnostic | Finding): ProtocolDiagnostic {
  const { code, severity, line, column, length, message, hint } = diagnostic;
  const example = 'example' in diagnostic && diagnostic.example && `for example: ${diagnostic.example}`;
  return {
    source: 'vibrato',
    code,
    severity: SEVERITIES[severity],
    message: [message, example, hint].filter(Boolean).join('\n'),
    range: {
      start: { line: line - 1, character: column - 1 },
      end: { line: line - 1, character: column - 1 + length },
    },
  };
}

/** A keyword that replaces a symbol, as in `a∧b`, needs spaces between itself and adjacent words. */
function toTextEdit({ span, replacement }: Fix): TextEdit {
  const { file, start, end } = span;
  const getSeparator = (left = '', right = ''): string =>
    /^[\p{L}\p{N}_]{2}$/u.test(left + right) && !/^\w/.test(getSpanText(span)) ? ' ' : '';
  const newText =
    getSeparator(file.text[start - 1], replacement[0]) + replacement + getSeparator(replacement.at(-1), file.text[end]);
  return { range: toRange(span), newText };
}

/** Returns a quick fix for each fixable text in `range`, and one for all syntax variants with its code in the file. */
export function getQuickFixes(
  { file, fixes, specification }: CheckedDocument,
  { range, context }: CodeActionParams,
): CodeAction[] {
  const [start, end] = [toOffset(file, range.start), toOffset(file, range.end)];
  const fileFixes = [
    ...new Map(
      fixes.filter(({ span }) => span.file === file).map((fix) => [`${fix.code} ${fix.span.start}`, fix]),
    ).values(),
  ];
  const createAction = (title: string, selected: readonly Fix[]): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: context.diagnostics.filter(({ code }) => code === selected[0]!.code),
    edit: { changes: { [file.name]: selected.map(toTextEdit) } },
  });
  const selectedFixes = fileFixes.filter(({ span }) => span.start <= end && start <= span.end);
  const singleActions = selectedFixes.map((fix) => {
    const title = fix.replacement ? `Change to '${fix.replacement}'` : `Remove '${getSpanText(fix.span)}'`;
    return { ...createAction(title, [fix]), isPreferred: true };
  });
  const fileActions = [...new Set(selectedFixes.map(({ code }) => code))].flatMap((code) => {
    const sameCode = fileFixes.filter((fix) => fix.code === code);
    const isVariant = specification.diagnostics.some((other) => other.code === code && other.severity === 'warning');
    return isVariant && sameCode.length > 1
      ? [createAction(`Fix all ${sameCode.length} of '${code}' in this file`, sameCode)]
      : [];
  });
  return [...singleActions, ...fileActions];
}
