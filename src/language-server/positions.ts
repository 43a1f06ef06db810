// Conversions between source offsets and protocol positions. Both count UTF-16 code units.
import type { Location, Position, Range } from 'vscode-languageserver';
import { getOffset, getPosition, type SourceFile, type Span } from '../source/source-file.js';

function toProtocolPosition(file: SourceFile, offset: number): Position {
  const { line, column } = getPosition(file, offset);
  return { line: line - 1, character: column - 1 };
}

export function toRange({ file, start, end }: Span): Range {
  return { start: toProtocolPosition(file, start), end: toProtocolPosition(file, end) };
}

/** In the language server, the name of a source file is its URI. */
export function toLocation(span: Span): Location {
  return { uri: span.file.name, range: toRange(span) };
}

export function toOffset(file: SourceFile, { line, character }: Position): number {
  return getOffset(file, { line: line + 1, column: character + 1 });
}

export function getSpanText({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}
