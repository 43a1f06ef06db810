import { visitorKeys, type ArrowFunctionExpression, type Function as FunctionNode, type Node } from 'oxc-parser';

export type FunctionLikeNode = FunctionNode | ArrowFunctionExpression;

export function isFunctionNode(node: Node): node is FunctionLikeNode {
  const { type } = node;
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression';
}

export function isClassNode(node: Node): boolean {
  return node.type === 'ClassDeclaration' || node.type === 'ClassExpression';
}

const TYPE_KEYS = new Set(['typeAnnotation', 'typeParameters', 'typeArguments', 'returnType', 'implements']);

/** Returns the children of `node` in source order, excluding type annotations. */
export function getChildNodes(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
  const keys = (visitorKeys[node.type] ?? []).filter((key) => !TYPE_KEYS.has(key));
  return keys.flatMap((key) => fields[key]).filter((child) => child !== null && child !== undefined);
}

/**
 * Returns `root` and its descendants in breadth-first order, excluding the children of nodes for which `shouldDescend`
 * is false.
 */
export function getDescendantNodes(root: Node, shouldDescend: (node: Node) => boolean = () => true): Node[] {
  const nodes = [root];
  for (const node of nodes) if (shouldDescend(node)) for (const child of getChildNodes(node)) nodes.push(child);
  return nodes;
}

/** Removes enclosing parentheses and type assertions from `node`. */
export function unwrapExpression(node: Node): Node {
  switch (node.type) {
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
      return unwrapExpression(node.expression);
    default:
      return node;
  }
}

/** Returns the name of an identifier or the value of a string literal, otherwise `undefined`. */
export function getNodeName(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Identifier' || node?.type === 'PrivateIdentifier') return node.name;
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** Returns the key of a member expression, property or method, or `undefined` if it is computed at run time. */
export function getStaticKey(node: Node): string | undefined {
  if (!('computed' in node) || node.type === 'TSEnumMember') return undefined;
  const key = 'key' in node ? node.key : node.property;
  return node.computed && key.type !== 'Literal' ? undefined : getNodeName(key);
}

/** Returns the text of a member chain, such as `module.exports.total`, or `undefined` for another expression. */
export function getDottedName(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  if (node.type !== 'MemberExpression') return undefined;
  const [object, key] = [getDottedName(node.object), getStaticKey(node)];
  return object === undefined || key === undefined ? undefined : `${object}.${key}`;
}

/** Returns the names of the variables that `pattern` binds. */
export function getBoundNames(pattern: Node): string[] {
  if (pattern.type === 'Identifier') return [pattern.name];
  if (pattern.type === 'AssignmentPattern') return getBoundNames(pattern.left);
  return pattern.type === 'Property' ? getBoundNames(pattern.value) : getChildNodes(pattern).flatMap(getBoundNames);
}

/** Returns the string literal argument of `require()` or `import()`, otherwise `undefined`. */
export function getLoadedSpecifier(node: Node): string | undefined {
  const isRequire = node.type === 'CallExpression' && getDottedName(node.callee) === 'require';
  const argument = isRequire ? node.arguments[0] : node.type === 'ImportExpression' ? node.source : undefined;
  return argument?.type === 'Literal' ? getNodeName(argument) : undefined;
}
