import { suggestSimilarName } from '../../source/diagnostic.js';
import { getLineNumber } from '../../source/source-file.js';
import { CompileError, type DiagnosticCollector } from '../diagnostic-collector.js';
import type { SourceIndex } from '../source-index.js';
import type { DeclarationKind, FileNode, ModuleNode, Name, QualifiedName } from '../syntax/tree.js';
import { getDeclaredNames } from './index-names.js';
import { createUnknownNameError } from './name-errors.js';
import { DeclaredSymbol, ModuleScope, type Namespace } from './symbol.js';

function getNamespace(kind: DeclarationKind): Namespace {
  return kind === 'type' || kind === 'process' || kind === 'relation' ? kind : 'value';
}

/** The symbol table of all modules in a specification. */
export class SpecificationSymbolTable {
  readonly symbols: DeclaredSymbol[] = [];
  /** Class names, which every module can use as types with unknown values. */
  private readonly classScope = new ModuleScope('');
  private readonly modulesByName = new Map<string, ModuleScope>();
  private readonly symbolsByKind = new Map<DeclarationKind, DeclaredSymbol[]>();

  constructor(
    files: readonly FileNode[],
    private readonly diagnostics: DiagnosticCollector,
    readonly index: SourceIndex | undefined,
  ) {
    for (const name of files.flatMap(({ classes }) => classes)) {
      const symbol = new DeclaredSymbol({ kind: 'type', name, span: name.span }, this.classScope, diagnostics);
      symbol.markUntestable({ kind: 'class' });
      this.symbols.push(symbol);
      this.classScope.names.type.set(name.text, symbol);
    }
    const nodes = files.flatMap((file) => file.modules);
    const modules = nodes.map((node) => this.declareModule(node));
    nodes.forEach(({ parent }, i) => parent && this.linkParent(modules[i]!, parent, modules));
    if (index) this.indexModules(index, nodes, modules);
  }

  private indexModules(index: SourceIndex, nodes: readonly ModuleNode[], modules: readonly ModuleScope[]): void {
    for (const [i, { name, parent }] of nodes.entries()) {
      if (name.text) index.addDeclaration(name, modules[i]!, 'module');
      const parentModule = modules[i]!.parent;
      if (parent && parentModule)
        index.addReference(parent.span, this.findModule(parent.text) ?? parentModule.names.process.get(parent.text)!);
    }
    for (const symbol of this.symbols) {
      const { kind, name, span } = symbol.declaration;
      if (kind === 'invariant') continue;
      index.addDeclaration(name, symbol, kind, undefined, span);
      index.addContext(span, () => [
        ...getDeclaredNames(symbol.module, 'value'),
        ...getDeclaredNames(symbol.module, 'type'),
      ]);
      if (kind === 'store') index.linkKeys(symbol, symbol.module.findSymbol('value', name.text)!);
      const decomposition = symbol.hasKind('process') ? symbol.body?.decom : undefined;
      const module = decomposition && this.findModule(decomposition.text);
      if (module) index.addReference(decomposition.span, module);
    }
  }

  private declareModule({ name, declarations }: ModuleNode): ModuleScope {
    const module = new ModuleScope(name.text);
    if (!this.modulesByName.has(name.text)) this.modulesByName.set(name.text, module);
    else if (name.text)
      this.diagnostics.addDiagnostic('error', 'duplicate-module', `there is already a module ${name.text}`, name.span);
    for (const declaration of declarations) {
      const symbol = new DeclaredSymbol(declaration, module, this.diagnostics);
      this.symbols.push(symbol);
      if (declaration.kind === 'invariant') continue;
      const names = module.names[getNamespace(declaration.kind)];
      const existing = names.get(symbol.name);
      if (!existing) names.set(symbol.name, symbol);
      else if (symbol.body && existing.body) {
        const message = `'${symbol.name}' is already declared on line ${getLineNumber(existing.declaration.span)}`;
        const error = new CompileError('duplicate-name', message, declaration.name.span);
        // A reference to a duplicate type or value is ambiguous, so both declarations are invalid. Of two processes,
        // only the second is.
        for (const duplicate of declaration.kind === 'process' ? [symbol] : [symbol, existing])
          duplicate.reportError(error);
      }
    }
    return module;
  }

  private linkParent(child: ModuleScope, { text, span }: Name, modules: readonly ModuleScope[]): void {
    const parent = this.findModule(text) ?? modules.find(({ names }) => names.process.has(text));
    if (!parent) {
      const hint = suggestSimilarName(text, [...this.modulesByName.keys()]) ?? 'also pass the file that declares it';
      this.diagnostics.addDiagnostic(
        'warning',
        'unknown-parent',
        `the parent module ${text} is in none of the files`,
        span,
        hint,
      );
    } else if (parent.getScopeChain().includes(child)) {
      this.diagnostics.addDiagnostic(
        'error',
        'circular-module',
        `module ${child.name} would be its own ancestor`,
        span,
      );
    } else child.parent = parent;
  }

  findModule(name: string): ModuleScope | undefined {
    return (
      this.modulesByName.get(name) ??
      this.modulesByName.get(`SYSTEM_${name}`) ??
      this.modulesByName.get(name.replace(/^SYSTEM_/, ''))
    );
  }

  /** Resolves a path in the module of `dependent`, and records the result in `dependent.dependencies`. */
  resolveSymbol(
    namespace: Namespace,
    { module, name }: Omit<QualifiedName, 'span'>,
    dependent: DeclaredSymbol,
  ): DeclaredSymbol | undefined {
    const moduleScope = module ? this.findModule(module.text) : dependent.module;
    const found = moduleScope?.findSymbol(namespace, name.text) ?? this.classScope.findSymbol(namespace, name.text);
    if (found) dependent.dependencies.add(found);
    if (moduleScope) this.index?.addContext(name.span, () => getDeclaredNames(moduleScope, namespace));
    if (found) this.index?.addTentativeReference(name.span, found);
    if (found && module && moduleScope) this.index?.addTentativeReference(module.span, moduleScope);
    return found;
  }

  createUnresolvedError(
    namespace: Namespace,
    kindName: string,
    { module, name }: QualifiedName,
    dependent: DeclaredSymbol,
    extraCandidates: readonly string[] = [],
  ): CompileError {
    const moduleScope = module ? this.findModule(module.text) : dependent.module;
    return moduleScope
      ? createUnknownNameError(kindName, name, [...extraCandidates, ...moduleScope.getVisibleNames(namespace)])
      : createUnknownNameError('module', module!, [...this.modulesByName.keys()]);
  }

  getSymbolsOfKind<Kind extends DeclarationKind>(kind: Kind): DeclaredSymbol<Kind>[] {
    const symbols = this.symbolsByKind.getOrInsertComputed(kind, () =>
      this.symbols.filter((symbol) => symbol.hasKind(kind)),
    );
    return symbols as DeclaredSymbol<Kind>[];
  }
}
