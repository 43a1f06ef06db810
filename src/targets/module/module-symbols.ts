import type { Node, VariableDeclarator } from 'oxc-parser';
import {
  unwrapExpression,
  getBoundNames,
  getDescendantNodes,
  getDottedName,
  isFunctionNode,
  getStaticKey,
  getLoadedSpecifier,
  getNodeName,
} from './syntax.js';

/** The export name that denotes all exports of a module. */
export const ALL_EXPORTS = '*';

/** The definition of a name: an AST node in this file, or an export of another module. */
export type ModuleBinding = Node | { readonly type: 'import'; readonly specifier: string; readonly name: string };

const COMMONJS_EXPORT_PATTERN = /^(?:module\.)?exports\.([^.]+)$/;
/** Matches the common tests for whether a file is the program's entry point. */
const MAIN_MODULE_TEST_PATTERN = /require\.main|import\.meta\.main|module\.parent|process\.argv\[1\]/;
const SIDE_EFFECT_NODE_TYPES = new Set([
  'CallExpression',
  'NewExpression',
  'AssignmentExpression',
  'TaggedTemplateExpression',
  'Decorator',
]);

function addBinding(table: Map<string, ModuleBinding[]>, name: string, binding: ModuleBinding): void {
  table.getOrInsertComputed(name, () => []).push(binding);
}

/** The top-level symbol table of an ES module or CommonJS file. */
export class ModuleSymbols {
  readonly names = new Map<string, ModuleBinding[]>();
  readonly exports = new Map<string, ModuleBinding[]>();
  /** Nodes that can have side effects when the file is loaded, regardless of which exports are used. */
  readonly sideEffects: Node[] = [];
  /** The specifiers of `export * from` declarations. */
  readonly reexportedSpecifiers: string[] = [];

  constructor(
    statements: readonly Node[],
    private readonly text: string,
  ) {
    for (const statement of statements) this.visitStatement(statement);
  }

  private defineNames(table: Map<string, ModuleBinding[]>, names: readonly string[], node: Node): string[] {
    for (const name of names) addBinding(table, name, node);
    if (
      getDescendantNodes(node, (inner) => !isFunctionNode(inner)).some(({ type }) => SIDE_EFFECT_NODE_TYPES.has(type))
    )
      this.sideEffects.push(node);
    return [...names];
  }

  private visitDeclarator(node: VariableDeclarator): string[] {
    const { id, init } = node;
    const names = getBoundNames(id);
    const specifier = init?.type === 'CallExpression' ? getLoadedSpecifier(init) : undefined;
    if (specifier === undefined)
      return this.defineNames(this.names, names, id.type === 'Identifier' && init ? unwrapExpression(init) : node);
    for (const part of id.type === 'ObjectPattern' ? id.properties : [id]) {
      const binding = { type: 'import', specifier, name: getStaticKey(part) ?? ALL_EXPORTS } as const;
      for (const name of getBoundNames(part)) addBinding(this.names, name, binding);
    }
    return names;
  }

  /**
   * Records the value of `export default` or `module.exports =`. The properties of an object literal are also recorded
   * as exports.
   */
  private visitDefaultExport(node: Node): void {
    if (node.type === 'ObjectExpression' && node.properties.every((part) => getStaticKey(part) !== undefined)) {
      for (const part of node.properties) this.defineNames(this.exports, [getStaticKey(part)!, 'default'], part);
      return;
    }
    const name = 'id' in node ? getNodeName(node.id) : undefined;
    if (name !== undefined) addBinding(this.names, name, node);
    this.defineNames(this.exports, ['default'], node);
  }

  /** Returns the names that the statement declares. */
  private visitStatement(node: Node): string[] {
    switch (node.type) {
      case 'VariableDeclaration':
        return node.declarations.flatMap((declarator) => this.visitDeclarator(declarator));
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
      case 'TSEnumDeclaration':
        return this.defineNames(this.names, [node.id!.name], node);
      case 'ImportDeclaration':
        for (const part of node.specifiers) {
          const name =
            part.type === 'ImportSpecifier'
              ? getNodeName(part.imported)!
              : part.type === 'ImportDefaultSpecifier'
                ? 'default'
                : ALL_EXPORTS;
          addBinding(this.names, part.local.name, { type: 'import', specifier: node.source.value, name });
        }
        return [];
      case 'TSImportEqualsDeclaration':
        if (node.moduleReference.type !== 'TSExternalModuleReference') break;
        addBinding(this.names, node.id.name, {
          type: 'import',
          specifier: node.moduleReference.expression.value,
          name: ALL_EXPORTS,
        });
        return [];
      case 'ExportNamedDeclaration':
        for (const name of node.declaration ? this.visitStatement(node.declaration) : []) {
          addBinding(this.exports, name, { type: 'Identifier', name, start: node.start, end: node.end });
        }
        for (const { local, exported } of node.specifiers) {
          const specifier = node.source?.value;
          addBinding(
            this.exports,
            getNodeName(exported)!,
            specifier ? { type: 'import', specifier, name: getNodeName(local)! } : local,
          );
        }
        return [];
      case 'ExportAllDeclaration':
        if (!node.exported) this.reexportedSpecifiers.push(node.source.value);
        else
          addBinding(this.exports, getNodeName(node.exported)!, {
            type: 'import',
            specifier: node.source.value,
            name: ALL_EXPORTS,
          });
        return [];
      case 'ExportDefaultDeclaration':
      case 'TSExportAssignment':
        this.visitDefaultExport(unwrapExpression('declaration' in node ? node.declaration : node.expression));
        return [];
      case 'ExpressionStatement': {
        if (node.expression.type !== 'AssignmentExpression') break;
        const target = getDottedName(node.expression.left) ?? '';
        const value = unwrapExpression(node.expression.right);
        if (target === 'module.exports') this.visitDefaultExport(value);
        else if (COMMONJS_EXPORT_PATTERN.test(target))
          this.defineNames(this.exports, [COMMONJS_EXPORT_PATTERN.exec(target)![1]!], value);
        else break;
        return [];
      }
      case 'IfStatement':
        if (!MAIN_MODULE_TEST_PATTERN.test(this.text.slice(node.test.start, node.test.end)) || node.alternate) break;
        return [];
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
      case 'TSDeclareFunction':
        return [];
      default:
    }
    this.sideEffects.push(node);
    return [];
  }
}
