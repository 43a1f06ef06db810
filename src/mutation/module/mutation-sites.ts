import type { Class, Node, VariableDeclarator } from 'oxc-parser';
import type { ModuleSource } from '../../targets/module/sources.js';
import {
  getBoundNames,
  getChildNodes,
  getDescendantNodes,
  getDottedName,
  getLoadedSpecifier,
  isFunctionNode,
  type FunctionLikeNode,
} from '../../targets/module/syntax.js';
import { mutateNode, type NodeMutation } from './operators.js';

export interface MutationSite {
  readonly node: Node;
  readonly mutations: readonly NodeMutation[];
}

/** Returns the top-level variables and classes of `sources` that `functionNodes` refer to, directly or through others. */
export function findUsedDeclarations(
  sources: readonly ModuleSource[],
  functionNodes: ReadonlySet<FunctionLikeNode>,
): Set<Node> {
  const declarations = sources
    .flatMap(({ program }): Node[] => program.body)
    .map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
    .flatMap((node): (Class | VariableDeclarator)[] =>
      node?.type === 'VariableDeclaration' ? node.declarations : node?.type === 'ClassDeclaration' ? [node] : [],
    );
  const bindings = declarations.flatMap((node) => getBoundNames(node.id!).map((name) => ({ name, node })));
  const bindingsByName = Map.groupBy(bindings, ({ name }) => name);
  const usedNodes = new Set<Node>(functionNodes);
  for (const root of usedNodes) {
    for (const reference of getDescendantNodes(root, (node) => node === root || !isFunctionNode(node)))
      if (reference.type === 'Identifier')
        for (const { node } of bindingsByName.get(reference.name) ?? []) usedNodes.add(node);
  }
  return usedNodes.difference(functionNodes);
}

/** Returns true if neither `node` nor its descendants can be replaced by an expression, or they only affect logging. */
function isExcluded(node: Node, parent: Node): boolean {
  if (parent.type === 'ThrowStatement' || parent.type === 'JSXAttribute' || node.type === 'TSEnumDeclaration')
    return true;
  if ('key' in parent && parent.key === node && !('computed' in parent && parent.computed)) return true;
  if (getLoadedSpecifier(node) !== undefined || ('directive' in node && node.directive)) return true;
  const expression = node.type === 'ExpressionStatement' ? node.expression : node;
  return expression.type === 'CallExpression' && (getDottedName(expression.callee)?.startsWith('console.') ?? false);
}

/** Returns true if wrapping `node` would change the meaning of the original: a `super()` call, or a link of `a?.b.c()`. */
function isUnwrappable(node: Node, parent: Node): boolean {
  if (node.type === 'ExpressionStatement')
    return node.expression.type === 'CallExpression' && node.expression.callee.type === 'Super';
  if (parent.type === 'ChainExpression') return false;
  for (
    let link = node;
    link.type === 'CallExpression' || link.type === 'MemberExpression' || link.type === 'TSNonNullExpression';
  ) {
    if (link.type !== 'TSNonNullExpression' && link.optional) return true;
    link =
      link.type === 'CallExpression' ? link.callee : link.type === 'MemberExpression' ? link.object : link.expression;
  }
  return false;
}

/** Returns the mutable nodes of `source` that are directly inside one of `roots`, in source order. */
export function findMutationSites({ program, file }: ModuleSource, roots: ReadonlySet<Node>): MutationSite[] {
  const sites: MutationSite[] = [];
  const visitChildren = (parent: Node, isSelected: boolean): void => {
    for (const node of getChildNodes(parent)) {
      if (isExcluded(node, parent)) continue;
      const mutations = isSelected && !isUnwrappable(node, parent) ? mutateNode(node, parent, file.text) : [];
      if (mutations.length > 0) sites.push({ node, mutations });
      visitChildren(node, roots.has(node) || (isSelected && !isFunctionNode(node)));
    }
  };
  visitChildren(program, false);
  return sites;
}
