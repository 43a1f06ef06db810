// Completion asks the checker which names are valid at the cursor. Unfinished text is first repaired so that it parses.
import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver';
import { printType } from '../logic/terms/print.js';
import { indexSpecification } from '../sofl/load.js';
import { containsOffset, type NameKind, type VisibleName } from '../sofl/source-index.js';
import { FIXED_TOKEN_TYPES } from '../sofl/syntax/tokens.js';
import type { Declaration } from '../sofl/syntax/tree.js';
import { getSpanText } from './positions.js';
import type { CheckedDocument } from './workspace.js';

/** Stands for the name that is being typed. */
const PLACEHOLDER = 'cursor_';
const OPENING_TOKEN = /[([{]|[)\]}]|\b(?:if|then|forall|exists|let|in|case|end_case|composed|end)\b|\|/g;
/** The token that each construct still needs, and the text that supplies it. */
const PENDING_TOKENS = new Map<string, readonly [token: string, text: string]>([
  ['(', [')', ')']],
  ['[', [']', ']']],
  ['{', ['}', '}']],
  ['if', ['then', ' then true']],
  ['forall', ['|', ' | true']],
  ['exists', ['|', ' | true']],
  ['let', ['in', ' in true']],
  ['case', ['end_case', ' end_case']],
  ['composed', ['end', ' end']],
]);
const ITEM_KINDS: Record<NameKind, CompletionItemKind> = {
  module: CompletionItemKind.Module,
  type: CompletionItemKind.Struct,
  constant: CompletionItemKind.Constant,
  store: CompletionItemKind.Variable,
  variable: CompletionItemKind.Variable,
  field: CompletionItemKind.Field,
  literal: CompletionItemKind.EnumMember,
  function: CompletionItemKind.Function,
  process: CompletionItemKind.Method,
  relation: CompletionItemKind.Method,
};

/** Returns the text that closes the brackets and constructs that are open at the end of `prefix`. */
function getClosingText(prefix: string): string {
  const pending: (readonly [string, string])[] = [];
  for (const [token] of prefix.replace(/\/\*[^]*?\*\/|"[^"\n]*"|'.'/g, ' ').matchAll(OPENING_TOKEN)) {
    if (PENDING_TOKENS.has(token)) pending.push(PENDING_TOKENS.get(token)!);
    else if (pending.at(-1)?.[0] === token) pending.pop();
  }
  return pending
    .map(([, text]) => text)
    .reverse()
    .join('');
}

function findDeclaration(
  { trees, file }: Pick<CheckedDocument, 'trees' | 'file'>,
  offset: number,
): Declaration | undefined {
  const declarations = trees.flatMap(({ modules }) => modules).flatMap((module) => module.declarations);
  return declarations.findLast(({ span }) => span.file === file && span.start <= offset);
}

/** Yields texts in which the word from `start` to `end` is `PLACEHOLDER`, with increasingly drastic repairs. */
function* getRepairedTexts(document: CheckedDocument, start: number, end: number): Generator<string> {
  const { text } = document.file;
  const prefix = text.slice(0, start) + PLACEHOLDER;
  yield prefix + text.slice(end);
  const declaration = findDeclaration(document, start);
  if (!declaration) return;
  const { kind, span } = declaration;
  const closedPrefix = prefix + getClosingText(prefix.slice(span.start));
  const isRoutine = kind === 'process' || kind === 'function' || kind === 'relation';
  const suffix = `${isRoutine ? ` end_${kind}` : ''};\n${text.slice(Math.max(end, span.end))}`;
  for (const filler of ['', ' && true', ': int']) yield closedPrefix + filler + suffix;
}

function findVisibleNames(document: CheckedDocument, start: number, end: number): readonly VisibleName[] {
  let fallback: readonly VisibleName[] | undefined;
  for (const text of getRepairedTexts(document, start, end)) {
    const file = { name: document.file.name, text };
    const { index, trees } = indexSpecification(
      document.specification.files.map((other) => (other === document.file ? file : other)),
    );
    const names = index.getVisibleNames(file, start + 1);
    const declaration = findDeclaration({ trees, file }, start);
    const { pre, post } = declaration?.body && 'inputs' in declaration.body ? declaration.body : {};
    const isProse = [pre, post].some((clause) => clause?.kind === 'prose' && containsOffset(clause.span, start));
    if (names && declaration?.body && !isProse) return names;
    if (isProse || !fallback) fallback = names;
  }
  return fallback ?? [];
}

export function getCompletions(document: CheckedDocument, offset: number): CompletionItem[] {
  const { file, index, specification } = document;
  const linePrefix = file.text.slice(file.text.lastIndexOf('\n', offset - 1) + 1, offset);
  const start = offset - /(?<![\p{L}\p{N}_])[\p{L}\p{N}_]*$/u.exec(linePrefix)![0].length;
  const end = offset + /^[\p{L}\p{N}_]*/u.exec(file.text.slice(offset))![0].length;
  const previousCharacter = file.text[start - 1];
  const nameItems = findVisibleNames(document, start, end)
    .filter(({ name }) => name !== PLACEHOLDER)
    .map(({ name, kind, type }) => ({ label: name, kind: ITEM_KINDS[kind], detail: type && printType(type) }));
  const literalItems = specification.files
    .flatMap((member) => index.getOccurrences(member))
    .filter(({ declaration }) => declaration?.kind === 'literal')
    .map(({ span }) => {
      const name = getSpanText(span).replace(/^<|>$/g, '');
      const insertText = `${previousCharacter === '<' ? '' : '<'}${name}${file.text[end] === '>' ? '' : '>'}`;
      return { label: `<${name}>`, kind: ITEM_KINDS.literal, filterText: name, insertText };
    });
  const keywordItems = [...FIXED_TOKEN_TYPES.keys()]
    .filter((label) => /^\w+$/.test(label))
    .map((label) => ({ label, kind: CompletionItemKind.Keyword }));
  const items = previousCharacter === '.' ? nameItems : [...nameItems, ...literalItems, ...keywordItems];
  return [...Map.groupBy<string, CompletionItem>(items, ({ label }) => label).values()].map(([first]) => first!);
}
