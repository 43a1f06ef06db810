import { createDiagnostic, type Diagnostic, type Severity } from '../source/diagnostic.js';
import { getLineNumber, type SourceFile, type Span } from '../source/source-file.js';
import { MAX_DIAGNOSTICS } from './limits.js';

/** An error that is thrown to abort the parsing or checking of one declaration or one atomic predicate. */
export class CompileError {
  constructor(
    readonly code: string,
    readonly message: string,
    readonly span: Span,
    readonly hint?: string,
    /** The text that probably should stand at `span`. */
    readonly replacement?: string,
  ) {}
}

/** Non-standard syntax that is accepted. All occurrences of one `code` in a file are merged into one warning. */
export interface SyntaxVariant {
  readonly code: string;
  readonly message: string;
  /** The standard syntax for the text at the variant's span, if replacing that text suffices. */
  readonly replacement?: string | undefined;
}

/** A text edit that resolves one occurrence of the diagnostic `code`. */
export interface Fix {
  readonly code: string;
  readonly span: Span;
  readonly replacement: string;
}

/** Returns the variant for text that is `written` in place of its `standard` spelling. */
export function createSpellingVariant(code: string, written: string, standard: string): SyntaxVariant {
  return { code, message: `'${written}' is read as '${standard}'`, replacement: standard };
}

const MAX_LISTED_LINES = 5;

/** Collects the diagnostics of a specification, deduplicated by code and location. */
export class DiagnosticCollector {
  readonly fixes: Fix[] = [];
  private readonly diagnosticsByKey = new Map<string, Diagnostic>();
  private readonly variants = new Map<string, { message: string; code: string; span: Span }[]>();

  addDiagnostic(severity: Severity, code: string, message: string, span: Span, hint?: string): void {
    const key = `${code} ${span.start} ${span.file.name}`;
    if (this.diagnosticsByKey.size < MAX_DIAGNOSTICS)
      this.diagnosticsByKey.set(key, createDiagnostic(severity, code, message, span, hint));
    else if (severity === 'error' && !this.diagnosticsByKey.has('')) {
      const limitMessage = `there are more than ${MAX_DIAGNOSTICS} diagnostics; the rest are omitted`;
      this.diagnosticsByKey.set('', createDiagnostic(severity, 'too-many-errors', limitMessage, span));
    }
  }

  addError({ code, message, span, hint, replacement }: CompileError): void {
    if (replacement !== undefined) this.fixes.push({ code, span, replacement });
    this.addDiagnostic('error', code, message, span, hint);
  }

  addVariant({ code, message, replacement }: SyntaxVariant, span: Span): void {
    if (replacement !== undefined) this.fixes.push({ code, span, replacement });
    const key = `${code} ${span.file.name}`;
    this.variants.getOrInsert(key, []).push({ code, message, span });
  }

  clone(): DiagnosticCollector {
    const copy = new DiagnosticCollector();
    for (const [key, entry] of this.diagnosticsByKey) copy.diagnosticsByKey.set(key, entry);
    for (const [key, occurrences] of this.variants) copy.variants.set(key, [...occurrences]);
    for (const fix of this.fixes) copy.fixes.push(fix);
    return copy;
  }

  getDiagnostics(): Diagnostic[] {
    const warnings = [...this.variants.values()].map((occurrences) => {
      const sorted = occurrences.toSorted((a, b) => a.span.start - b.span.start);
      const { code, message, span } = sorted[0]!;
      const lines = [...new Set(sorted.map((occurrence) => getLineNumber(occurrence.span)))].slice(1);
      return createDiagnostic('warning', code, message, span, formatOtherLines(lines));
    });
    return [...this.diagnosticsByKey.values(), ...warnings];
  }
}

function formatOtherLines(lines: readonly number[]): string | undefined {
  if (lines.length === 0) return undefined;
  const more = lines.length > MAX_LISTED_LINES ? ` and ${lines.length - MAX_LISTED_LINES} more` : '';
  return `also on line${lines.length > 1 ? 's' : ''} ${lines.slice(0, MAX_LISTED_LINES).join(', ')}${more}`;
}

export function sortDiagnostics(diagnostics: readonly Diagnostic[], files: readonly SourceFile[]): Diagnostic[] {
  const fileIndexes = new Map(files.map(({ name }, i) => [name, i]));
  return diagnostics.toSorted(
    (a, b) => fileIndexes.get(a.file)! - fileIndexes.get(b.file)! || a.line - b.line || a.column - b.column,
  );
}
