// Conservative call-graph reachability, with methods resolved by name.
import type { Class, Node } from 'oxc-parser';
import { ALL_EXPORTS, ModuleSymbols, type ModuleBinding } from './module-symbols.js';
import type { ModuleSource } from './sources.js';
import {
  unwrapExpression,
  getBoundNames,
  getChildNodes,
  getDottedName,
  isFunctionNode,
  getStaticKey,
  getLoadedSpecifier,
  type FunctionLikeNode,
} from './syntax.js';

/**
 * The context of an AST traversal. `isLoadTime` marks code that runs only during module loading, and so is not
 * reachable from a call.
 */
interface WalkContext {
  readonly source: ModuleSource;
  readonly isLoadTime: boolean;
  /** Local variables that shadow the file's top-level names. */
  readonly shadowedNames: ReadonlySet<string>;
}

const NO_SHADOWED_NAMES: ReadonlySet<string> = new Set();
const EXPORTS_OBJECT_NAMES = new Set(['exports', 'module.exports']);
/** Methods that the language calls implicitly. */
const IMPLICIT_METHODS = ['constructor', 'toString', 'valueOf', 'toJSON', 'then', 'next', 'return'];

function getLocalNames({ params, body }: FunctionLikeNode): string[] {
  const statements = body?.type === 'BlockStatement' ? body.body : [];
  const declared = statements.flatMap((node) => (node.type === 'VariableDeclaration' ? node.declarations : []));
  return [...params, ...declared.map(({ id }) => id)].flatMap(getBoundNames);
}

/** Computes the functions reachable from one export. Every reference to a function is treated as a call. */
class ReachabilityAnalysis {
  readonly reachableFunctions = new Set<FunctionLikeNode>();
  private readonly symbolTables: ReadonlyMap<ModuleSource, ModuleSymbols>;
  private readonly visitedBindings = new Set<unknown>();
  private readonly loadTimeFunctions = new Set<FunctionLikeNode>();
  /** Property names that occur in reachable code. A method stays in `pendingMethods` until its name is among them. */
  private readonly referencedKeys = new Set(IMPLICIT_METHODS);
  private pendingMethods: { readonly node: Node; readonly context: WalkContext }[] = [];
  private callsComputedKey = false;

  constructor(sources: readonly ModuleSource[], names: readonly string[]) {
    this.symbolTables = new Map(
      sources.map((source) => [source, new ModuleSymbols(source.program.body, source.file.text)]),
    );
    const entry = sources[0]!;
    for (const name of names) this.referencedKeys.add(name);
    if (!names.some((name) => this.visitExport(entry, name))) this.visitExport(entry, ALL_EXPORTS);
    for (const [source, { sideEffects }] of this.symbolTables)
      for (const node of sideEffects) this.visitBinding(source, node);
    for (
      let referencedMethods = this.takeReferencedMethods();
      referencedMethods.length > 0;
      referencedMethods = this.takeReferencedMethods()
    ) {
      for (const { node, context } of referencedMethods) this.visitNode(node, context);
    }
  }

  private takeReferencedMethods(): typeof this.pendingMethods {
    const isReferenced = ({ node }: { node: Node }): boolean =>
      this.callsComputedKey || this.referencedKeys.has(getStaticKey(node)!);
    const referencedMethods = this.pendingMethods.filter(isReferenced);
    this.pendingMethods = this.pendingMethods.filter((method) => !isReferenced(method));
    return referencedMethods;
  }

  private visitBinding(source: ModuleSource, binding: ModuleBinding): void {
    if (this.visitedBindings.has(binding)) return;
    this.visitedBindings.add(binding);
    if (binding.type === 'import') this.visitImport(source, binding.specifier, binding.name);
    else this.visitNode(binding, { source, isLoadTime: true, shadowedNames: NO_SHADOWED_NAMES });
  }

  private findImportedSource({ dependencies }: ModuleSource, specifier: string): ModuleSource | undefined {
    return dependencies.find((dependency) => dependency.specifier === specifier)?.source;
  }

  private visitImport(source: ModuleSource, specifier: string, name: string): void {
    const other = this.findImportedSource(source, specifier);
    if (other && !this.visitExport(other, name)) this.visitExport(other, ALL_EXPORTS);
  }

  /** Visits the export `name` of `source`. Returns false if no such export is statically visible. */
  private visitExport(source: ModuleSource, name: string, visitedSources: Set<ModuleSource> = new Set()): boolean {
    if (visitedSources.has(source)) return false;
    visitedSources.add(source);
    const { exports, reexportedSpecifiers } = this.symbolTables.get(source)!;
    const bindings = name === ALL_EXPORTS ? [...exports.values()].flat() : (exports.get(name) ?? []);
    for (const binding of bindings) this.visitBinding(source, binding);
    const others = reexportedSpecifiers.flatMap((specifier) => this.findImportedSource(source, specifier) ?? []);
    return others.filter((other) => this.visitExport(other, name, visitedSources)).length + bindings.length > 0;
  }

  private lookUpBindings(node: Node, { source, shadowedNames }: WalkContext): readonly ModuleBinding[] {
    return node.type === 'Identifier' && !shadowedNames.has(node.name)
      ? (this.symbolTables.get(source)!.names.get(node.name) ?? [])
      : [];
  }

  private visitFunction(routine: FunctionLikeNode, context: WalkContext, isLoadTime: boolean): void {
    const visitedFunctions = isLoadTime ? this.loadTimeFunctions : this.reachableFunctions;
    if (visitedFunctions.has(routine) || !routine.body) return;
    visitedFunctions.add(routine);
    const inner = {
      source: context.source,
      isLoadTime: isLoadTime,
      shadowedNames: new Set([...context.shadowedNames, ...getLocalNames(routine)]),
    };
    for (const node of [...routine.params, routine.body]) this.visitNode(node, inner);
  }

  private visitClass(node: Class, context: WalkContext): void {
    for (const part of [...node.decorators, ...(node.superClass ? [node.superClass] : []), ...node.body.body]) {
      // A base class can call any method from code that is not analysed, so the methods of a subclass are always
      // reachable.
      const isDeferred = part.type === 'MethodDefinition' && !node.superClass && getStaticKey(part) !== undefined;
      if (isDeferred) this.pendingMethods.push({ node: part, context });
      else this.visitNode(part, { ...context, isLoadTime: false });
    }
  }

  /** If this is a load-time call and `callee` resolves to a single function, visits that function and returns true. */
  private visitCallee(callee: Node, context: WalkContext): boolean {
    if (callee.type === 'MemberExpression' && getStaticKey(callee) === undefined) this.callsComputedKey = true;
    if (!context.isLoadTime) return false;
    const [binding, ...others] = isFunctionNode(callee) ? [callee] : this.lookUpBindings(callee, context);
    if (!binding || others.length > 0 || binding.type === 'import' || !isFunctionNode(binding)) return false;
    this.visitFunction(binding, binding === callee ? context : { ...context, shadowedNames: NO_SHADOWED_NAMES }, true);
    return true;
  }

  /** If `object.key` selects one export of a module, visits that export and returns true. */
  private visitExportAccess(object: Node, key: string, context: WalkContext): boolean {
    const owner = getDottedName(object) ?? '';
    if (owner === 'this' || EXPORTS_OBJECT_NAMES.has(owner)) return this.visitExport(context.source, key);
    const [binding, ...others] = this.lookUpBindings(object, context);
    if (binding?.type !== 'import' || others.length > 0 || binding.name !== ALL_EXPORTS) return false;
    this.visitImport(context.source, binding.specifier, key);
    return true;
  }

  private visitNode(node: Node, context: WalkContext): void {
    if (isFunctionNode(node)) return this.visitFunction(node, context, false);
    if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') return this.visitClass(node, context);
    const { source } = context;
    for (const binding of this.lookUpBindings(node, context)) this.visitBinding(source, binding);
    if (EXPORTS_OBJECT_NAMES.has(getDottedName(node) ?? '')) this.visitExport(source, ALL_EXPORTS);
    const specifier = getLoadedSpecifier(node);
    if (specifier !== undefined) this.visitImport(source, specifier, ALL_EXPORTS);
    const key = getStaticKey(node);
    if (key !== undefined) this.referencedKeys.add(key);
    let parts = getChildNodes(node);
    if (node.type === 'CallExpression' && this.visitCallee(unwrapExpression(node.callee), context))
      parts = node.arguments;
    else if (key !== undefined && node.type === 'MemberExpression') {
      parts = this.visitExportAccess(node.object, key, context) ? [] : [node.object];
    } else if (key !== undefined && 'key' in node)
      parts = parts.filter((part) => part !== node.key || part === (node as { value?: Node }).value);
    for (const part of parts) this.visitNode(part, context);
  }
}

/** Returns the functions reachable from an export of `sources[0]`. `names` are the candidate names of that export. */
export function findReachableFunctions(
  sources: readonly ModuleSource[],
  names: readonly string[],
): ReadonlySet<FunctionLikeNode> {
  return new ReachabilityAnalysis(sources, names).reachableFunctions;
}
