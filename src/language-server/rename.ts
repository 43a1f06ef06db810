import { LSPErrorCodes, ResponseError, type Range, type WorkspaceEdit } from 'vscode-languageserver';
import { indexSpecification, type IndexedSpecification } from '../sofl/load.js';
import { containsOffset, type NameKey } from '../sofl/source-index.js';
import { FIXED_TOKEN_TYPES, Identifier } from '../sofl/syntax/tokens.js';
import { isError } from '../source/diagnostic.js';
import { getLineNumber, getOffset, type Span } from '../source/source-file.js';
import { getSpanText, toRange } from './positions.js';
import type { CheckedDocument } from './workspace.js';

const IDENTIFIER = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u;

function createRenameError(reason: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, `cannot rename: ${reason}`);
}

/** Returns the span of a name without the angle brackets of an enumeration literal. */
function removeBrackets(span: Span): Span {
  return getSpanText(span).startsWith('<') ? { ...span, start: span.start + 1, end: span.end - 1 } : span;
}

/** Returns a value that is equal for two specifications if they differ only in the spelling of their names. */
function getBindingStructure({ specification, index }: IndexedSpecification): string {
  const ordinals = new Map<NameKey, number>();
  const bindings = specification.files.flatMap((file) =>
    index.getOccurrences(file).map(({ key }) => ordinals.getOrInsert(index.findRootKey(key), ordinals.size)),
  );
  const { diagnostics, processes } = specification;
  return JSON.stringify([
    bindings,
    diagnostics.map(({ code, line }) => [code, line]),
    processes.map(({ status }) => status),
  ]);
}

/** Throws if a declaration that has an error mentions `name`, because the checker may not have resolved that use. */
function assertUsesAreKnown({ specification, trees, index }: IndexedSpecification, name: string): void {
  const pattern = new RegExp(`(?<=^|[^\\p{L}\\p{N}_]|mk_|is_)${RegExp.escape(name)}(?![\\p{L}\\p{N}_])`, 'gu');
  const errors = specification.diagnostics.filter(isError);
  for (const { span } of trees.flatMap(({ modules }) => modules).flatMap(({ declarations }) => declarations)) {
    const { file, start } = span;
    const nextTokenEnd = span.end + 1 + file.text.slice(span.end).search(/\S|$/);
    if (
      !errors.some(
        (error) => error.file === file.name && containsOffset({ start, end: nextTokenEnd }, getOffset(file, error)),
      )
    )
      continue;
    if (
      getSpanText(span)
        .matchAll(pattern)
        .some((match) => !index.findOccurrence(file, start + match.index + 1))
    )
      throw createRenameError(`the declaration on line ${getLineNumber(span)} uses '${name}' and has an error`);
  }
}

export function getRenameRange({ file, index }: CheckedDocument, offset: number): Range | undefined {
  const occurrence = index.findOccurrence(file, offset);
  return occurrence && toRange(removeBrackets(occurrence.span));
}

/** Returns the edits that rename the name at `offset`. Throws if the result would not check as the original does. */
export function renameSymbol(document: CheckedDocument, offset: number, requestedName: string): WorkspaceEdit {
  const { file, index, specification } = document;
  const occurrence = index.findOccurrence(file, offset);
  const sameName = occurrence ? index.findSameName(occurrence) : [];
  if (!occurrence || !sameName.some(({ declaration }) => declaration))
    throw createRenameError('there is no declared name at the cursor');
  const newText = requestedName.replace(/^<(.*)>$/, '$1');
  if (!IDENTIFIER.test(newText)) throw createRenameError(`'${requestedName}' is not an identifier`);
  if (FIXED_TOKEN_TYPES.get(newText)?.CATEGORIES?.includes(Identifier) === false)
    throw createRenameError(`'${newText}' is a keyword`);
  assertUsesAreKnown(document, getSpanText(removeBrackets(occurrence.span)));
  const spansByFile = Map.groupBy(
    sameName.map(({ span }) => removeBrackets(span)),
    (span) => span.file,
  );
  const renamedFiles = specification.files.map((original) => ({
    name: original.name,
    text: (spansByFile.get(original) ?? []).reduceRight(
      (text, { start, end }) => text.slice(0, start) + newText + text.slice(end),
      original.text,
    ),
  }));
  if (getBindingStructure(indexSpecification(renamedFiles)) !== getBindingStructure(document))
    throw createRenameError(`'${newText}' would conflict with another name`);
  const changes = [...spansByFile].map(([{ name }, spans]) => [
    name,
    spans.map((span) => ({ range: toRange(span), newText })),
  ]);
  return { changes: Object.fromEntries(changes) };
}
