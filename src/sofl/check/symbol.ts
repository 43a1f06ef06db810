import { getLineNumber, type Span } from '../../source/source-file.js';
import { CompileError, type DiagnosticCollector } from '../diagnostic-collector.js';
import type { ProcessStatus } from '../specification.js';
import type { Body, Declaration, DeclarationKind } from '../syntax/tree.js';
import { getUntestableStatus, STATUSES_BY_SEVERITY, type UntestableReason } from './untestable-reason.js';

/** A declaration during checking, with its `dependencies` and its `untestableReason`, if it has one. */
export class DeclaredSymbol<Kind extends DeclarationKind = DeclarationKind> {
  readonly dependencies = new Set<DeclaredSymbol>();
  untestableReason: UntestableReason | undefined;
  readonly name: string;
  readonly body: Body<Kind> | undefined;

  constructor(
    readonly declaration: Declaration<Kind>,
    readonly module: ModuleScope,
    private readonly diagnostics: DiagnosticCollector,
  ) {
    this.name = declaration.name.text;
    this.body = declaration.body;
    if (declaration.error) this.reportError(declaration.error);
  }

  hasKind<Other extends DeclarationKind>(kind: Other): this is DeclaredSymbol<Other> {
    return (this.declaration.kind as DeclarationKind) === kind;
  }

  get label(): string {
    const { kind, span } = this.declaration;
    return kind === 'invariant' ? `the invariant on line ${getLineNumber(span)}` : `${kind} ${this.name}`;
  }

  get status(): ProcessStatus {
    return this.untestableReason ? getUntestableStatus(this.untestableReason) : 'testable';
  }

  /** Sets `untestableReason`, unless the symbol already has one of the same or a higher severity. */
  markUntestable(reason: UntestableReason): void {
    const getRank = (other: UntestableReason): number => STATUSES_BY_SEVERITY.indexOf(getUntestableStatus(other));
    if (!this.untestableReason || getRank(reason) < getRank(this.untestableReason)) this.untestableReason = reason;
  }

  reportError(error: CompileError): void {
    this.diagnostics.addError(error);
    this.markUntestable({ kind: 'compile-error', error });
  }

  /**
   * Returns the result of `check`. If it throws a `CompileError`, reports the error and returns `fallback`, so that
   * checking continues.
   */
  runWithRecovery<T>(fallback: T, check: () => T): T {
    try {
      return check();
    } catch (error) {
      // A chain of dependent declarations can overflow the stack although no single declaration exceeds a limit.
      if (error instanceof RangeError)
        this.reportError(new CompileError('too-deep', `${this.label} nests too deeply`, this.declaration.name.span));
      else if (error instanceof CompileError) this.reportError(error);
      else throw error;
      return fallback;
    }
  }
}

/**
 * Types, processes and relations each have a namespace. Constants, stores and functions share the namespace `value`.
 */
export type Namespace = 'type' | 'process' | 'relation' | 'value';

/** The symbols that one module declares, with a link to the scope of its parent module. */
export class ModuleScope {
  parent: ModuleScope | undefined;
  readonly ignoredInvariants: Span[] = [];
  readonly names: Readonly<Record<Namespace, Map<string, DeclaredSymbol>>> = {
    type: new Map(),
    process: new Map(),
    relation: new Map(),
    value: new Map(),
  };

  constructor(readonly name: string) {}

  /** Returns this module followed by its ancestors, innermost first. */
  getScopeChain(): ModuleScope[] {
    const modules = new Set<ModuleScope>([this]);
    for (const { parent } of modules) if (parent) modules.add(parent);
    return [...modules];
  }

  /**
   * Resolves `name` in this module and its ancestors. A store declared `ext` resolves to the enclosing module's store
   * of that name, if there is one.
   */
  findSymbol(namespace: Namespace, name: string): DeclaredSymbol | undefined {
    const found = this.getScopeChain().flatMap(({ names }) => names[namespace].get(name) ?? []);
    const [innermost] = found;
    if (!innermost?.hasKind('store')) return innermost;
    const stores = found.filter((symbol) => symbol.hasKind('store'));
    return stores.find(({ body }) => !body?.external) ?? stores.findLast(({ body }) => body?.type) ?? innermost;
  }

  getVisibleNames(namespace: Namespace): string[] {
    return this.getScopeChain().flatMap(({ names }) => [...names[namespace].keys()]);
  }
}
