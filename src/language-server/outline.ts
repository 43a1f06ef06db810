import { SymbolKind, type DocumentSymbol } from 'vscode-languageserver';
import type { Declaration, DeclarationKind } from '../sofl/syntax/tree.js';
import { toRange } from './positions.js';
import type { CheckedDocument } from './workspace.js';

const SYMBOL_KINDS: Record<DeclarationKind, SymbolKind> = {
  constant: SymbolKind.Constant,
  type: SymbolKind.Struct,
  store: SymbolKind.Variable,
  invariant: SymbolKind.Boolean,
  process: SymbolKind.Method,
  function: SymbolKind.Function,
  relation: SymbolKind.Interface,
};

function toSymbol({ kind, name, span }: Declaration): DocumentSymbol {
  // The protocol requires `range` to contain `selectionRange`, which the span of an unparsed declaration may not.
  const range = toRange({ ...span, end: Math.max(span.end, name.span.end) });
  return { name: name.text, detail: kind, kind: SYMBOL_KINDS[kind], range, selectionRange: toRange(name.span) };
}

/** Returns the modules of the document, each with its named declarations. */
export function getOutline({ file, trees, specification }: CheckedDocument): DocumentSymbol[] {
  return trees[specification.files.indexOf(file)]!.modules.flatMap(({ name, declarations }) => {
    const children = declarations.filter(({ kind }) => kind !== 'invariant').map(toSymbol);
    if (!name.text) return children;
    const selectionRange = toRange(name.span);
    const range = { start: selectionRange.start, end: children.at(-1)?.range.end ?? selectionRange.end };
    return [{ name: name.text, kind: SymbolKind.Module, range, selectionRange, children }];
  });
}
