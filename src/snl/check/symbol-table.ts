import { createDiagnostic, suggestSimilarName, type Diagnostic } from '../../source/diagnostic.js';
import { getLineNumber } from '../../source/source-file.js';
import { getNodeSpan, type Procedure, type Storage } from './ir.js';
import { MAX_DIAGNOSTICS } from '../limits.js';
import type { TypeLayout } from './type-layout.js';
import type { SyntaxNode } from '../syntax/tree.js';

/** The value bound to a name, for each kind of symbol. */
interface SymbolValues {
  readonly type: TypeLayout;
  readonly variable: Storage;
  /** An element of `parameters` is undefined if the type of that parameter has an error. */
  readonly procedure: { readonly procedure: Procedure; readonly parameters: readonly (Storage | undefined)[] };
}

interface SymbolEntry {
  readonly kind: keyof SymbolValues;
  /** Undefined if the declaration has an error, so that uses of the name report no further errors. */
  readonly value: unknown;
  readonly node: SyntaxNode;
}

/** The symbol table of one routine. It also appends errors to `diagnostics`. */
export class SymbolTable {
  private readonly entries = new Map<string, SymbolEntry>();
  private readonly reportedUndeclaredNames = new Set<string>();

  constructor(
    readonly procedure: Procedure,
    private readonly outer: SymbolTable | undefined,
    private readonly diagnostics: Diagnostic[],
  ) {}

  reportError(code: string, message: string, node: SyntaxNode, hint?: string): undefined {
    if (this.diagnostics.length < MAX_DIAGNOSTICS) {
      this.diagnostics.push(createDiagnostic('error', code, message, getNodeSpan(node), hint));
    }
  }

  declareSymbol<Kind extends keyof SymbolValues>(
    kind: Kind,
    node: SyntaxNode & { name: string },
    value?: SymbolValues[Kind],
  ): void {
    const existing = this.entries.get(node.name);
    if (!existing) this.entries.set(node.name, { kind, value, node });
    else {
      const message = `'${node.name}' is already declared as a ${existing.kind} on line ${getLineNumber(getNodeSpan(existing.node))}`;
      this.reportError('duplicate-name', message, node);
    }
  }

  resolveSymbol<Kind extends keyof SymbolValues>(
    kind: Kind,
    node: SyntaxNode & { name: string },
  ): SymbolValues[Kind] | undefined {
    const { name } = node;
    const entry = this.findEntry(name);
    if (entry?.kind === kind) return entry.value as SymbolValues[Kind] | undefined;
    if (entry) return this.reportError(`not-a-${kind}`, `'${name}' is a ${entry.kind}, not a ${kind}`, node);
    if (this.reportedUndeclaredNames.has(name) || this.diagnostics.length >= MAX_DIAGNOSTICS) return undefined;
    this.reportedUndeclaredNames.add(name);
    const hint = this.isDeclaredLater(name)
      ? 'a procedure must be declared before the one that calls it'
      : suggestSimilarName(name, [...this.getVisibleNames(kind), ...(kind === 'type' ? ['integer', 'char'] : [])]);
    return this.reportError('undeclared-name', `the ${kind} '${name}' is not declared`, node, hint);
  }

  private findEntry(name: string): SymbolEntry | undefined {
    return this.entries.get(name) ?? this.outer?.findEntry(name);
  }

  private isDeclaredLater(name: string): boolean {
    return this.procedure.source.procedures.some((other) => other.name === name) || !!this.outer?.isDeclaredLater(name);
  }

  private getVisibleNames(kind: keyof SymbolValues): string[] {
    const localNames = [...this.entries].flatMap(([name, entry]) => (entry.kind === kind ? [name] : []));
    return localNames.concat(this.outer?.getVisibleNames(kind) ?? []);
  }
}
