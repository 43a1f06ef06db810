import { styleText } from 'node:util';
import { getStringWidth } from '../display-width.js';
import type { ReportRow, StatusLevel, RunSummary } from '../view-model/format.js';
import { escapeControlCharacters } from '../escape-control-characters.js';

const MIN_TEXT_COLUMNS = 30;
const STYLE_FORMATS = { success: 'green', error: 'red', warning: 'yellow', bold: 'bold', dim: 'dim' } as const;

type TextStyle = StatusLevel | 'bold' | 'dim';

/** A tree of styled text. Only `renderBlocks` emits escape sequences, and it escapes those in the strings. */
export type StyledText = string | { readonly style: TextStyle; readonly text: StyledText } | readonly StyledText[];

/** A line, or a paragraph with a hanging indent of the width of `prefix`. */
export type Block =
  StyledText | { readonly prefix: StyledText; readonly body: string; readonly style?: TextStyle | undefined };

export interface RenderOptions {
  readonly colour: boolean;
  /**
   * The width at which paragraphs wrap. `Infinity` for a file or a pipe, so that other programs can search whole lines.
   */
  readonly columns: number;
}

export function applyStyle(style: TextStyle | undefined, ...text: StyledText[]): StyledText {
  return style ? { style, text } : text;
}

function serializeText(text: StyledText, colour: boolean): string {
  if (typeof text === 'string') return escapeControlCharacters(text).replaceAll('\t', '    ').replaceAll('\n', '\\n');
  if (!('style' in text)) return text.map((part) => serializeText(part, colour)).join('');
  const inner = serializeText(text.text, colour);
  if (!colour || text.style === 'neutral') return inner;
  // The caller has decided whether the destination stream supports colour.
  return styleText(STYLE_FORMATS[text.style], inner, { validateStream: false });
}

/** Returns the width of `text` in terminal columns. */
export function getDisplayWidth(text: StyledText): number {
  return getStringWidth(serializeText(text, false));
}

function wrapLine(line: string, columns: number): string[] {
  if (columns === Infinity) return [line];
  const lines = [''];
  let usedColumns = 0;
  for (const word of line.split(/(?<= )(?=\S)/)) {
    if (usedColumns > 0 && usedColumns + getDisplayWidth(word.trimEnd()) > columns) {
      lines.push('');
      usedColumns = 0;
    }
    lines[lines.length - 1] += word;
    usedColumns += getDisplayWidth(word);
  }
  return lines.map((part) => part.trimEnd());
}

function layOutBlock(block: Block, columns: number): StyledText[] {
  if (typeof block === 'string' || !('body' in block)) return [block];
  const indent = getDisplayWidth(block.prefix);
  return block.body
    .split('\n')
    .flatMap((line) => wrapLine(line, Math.max(MIN_TEXT_COLUMNS, columns - indent)))
    .map((line, i) => [i === 0 ? block.prefix : ' '.repeat(indent), applyStyle(block.style, line)]);
}

export function renderBlocks(blocks: readonly Block[], { colour, columns }: RenderOptions): string {
  const lines = blocks.flatMap((block) => layOutBlock(block, columns));
  return lines.map((line) => `${serializeText(line, colour).trimEnd()}\n`).join('');
}

function padText(text: StyledText, width: number): StyledText {
  return [text, ' '.repeat(width - getDisplayWidth(text))];
}

function getMaxWidth(texts: readonly StyledText[]): number {
  return texts.reduce<number>((maxWidth, text) => Math.max(maxWidth, getDisplayWidth(text)), 0);
}

export function renderRows(rows: readonly ReportRow[], indent: string = '  '): Block[] {
  const width = getMaxWidth(rows.map(({ label }) => label));
  return rows.map(({ label, text, level, verbatim }) => {
    const prefix = [indent, applyStyle('dim', padText(label, width)), '  '];
    return verbatim ? [prefix, text] : { prefix, body: text, style: level };
  });
}

export function renderTextTable(rows: readonly (readonly StyledText[])[], indent: string = ''): StyledText[] {
  const widths = (rows[0] ?? []).map((_, column) => getMaxWidth(rows.map((row) => row[column]!)));
  return rows.map((row) => [indent, row.map((cell, column) => [padText(cell, widths[column]!), '  '])]);
}

/** Concatenates the non-empty `parts`, separated by blank lines. */
export function joinParagraphs(...parts: readonly (readonly Block[])[]): Block[] {
  return parts.filter((part) => part.length > 0).flatMap((part, i) => (i === 0 ? part : ['', ...part]));
}

/** Renders a heading such as `error[unknown-field]: Account has no field 'balence'`. */
export function renderHeading(level: StatusLevel, label: string, code: string, message: string): Block[] {
  const [first = '', ...rest] = message.split('\n');
  return [applyStyle('bold', applyStyle(level, `${label}[${code}]`), ': ', first), ...rest.map((line) => ['  ', line])];
}

export function renderRunSummary({ level, outcome, text }: RunSummary): Block {
  return { prefix: [applyStyle('bold', applyStyle(level, outcome)), ': '], body: text };
}
