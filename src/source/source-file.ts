export interface SourceFile {
  /** The file path, as the user specified it. */
  readonly name: string;
  /** The file content, with line endings normalized to LF. */
  readonly text: string;
}

/** Offsets into `file.text`; `end` is exclusive. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** A source position. `line` and `column` are 1-based. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function createSourceFile(name: string, text: string): SourceFile {
  return { name, text: text.replace(/\r\n?/g, '\n') };
}

const lineStartsByFile = new WeakMap<SourceFile, number[]>();

function getLineStarts(file: SourceFile): number[] {
  return lineStartsByFile.getOrInsertComputed(file, () => [
    0,
    ...file.text.matchAll(/\n/g).map((match) => match.index + 1),
  ]);
}

export function getPosition(file: SourceFile, offset: number): Position {
  const starts = getLineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - starts[low]! + 1 };
}

/** The inverse of `getPosition`. A position past the end of its line or of the file is clamped. */
export function getOffset(file: SourceFile, { line, column }: Position): number {
  const starts = getLineStarts(file);
  return Math.min((starts[line - 1] ?? Infinity) + column - 1, (starts[line] ?? file.text.length + 1) - 1);
}

export function getLineNumber(span: Span): number {
  return getPosition(span.file, span.start).line;
}

export function getLineText(file: SourceFile, line: number): string {
  const starts = getLineStarts(file);
  return file.text.slice(starts[line - 1], (starts[line] ?? file.text.length + 1) - 1);
}
