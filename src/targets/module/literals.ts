import type { Node } from 'oxc-parser';
import type { ModuleSource } from './sources.js';
import { getDescendantNodes, getNodeName, isFunctionNode, type FunctionLikeNode } from './syntax.js';

const MAX_LITERAL_COUNT = 200;
const MAX_STRING_LENGTH = 64;
/** Generated cases contain smaller integers anyway. */
const MIN_INTEGER_MAGNITUDE = 3;
/** Nodes whose literals are module specifiers, error messages or types. */
const SKIPPED_NODE_TYPES = new Set([
  'ImportDeclaration',
  'ExportAllDeclaration',
  'ThrowStatement',
  'TSTypeAliasDeclaration',
  'TSInterfaceDeclaration',
]);

/** Returns the runs of ordinary characters in the regular expression `pattern`. */
function getLiteralRuns(pattern: string): string[] {
  const runs =
    pattern.match(/\[(?:\\.|[^\]])*\]|\{[\d,]*\}|\(\?<\w+>|\(\?<?[:=!]|\\\w|(?:\\\W|[^\\^$.|?*+()[{])+/g) ?? [];
  return runs.filter((run) => !/^(?:[[{(]|\\\w)/.test(run)).map((run) => run.replace(/\\(.)/g, '$1'));
}

function getOwnLiterals(node: Node): (string | number | null | undefined)[] {
  if (node.type === 'TemplateElement') return [node.value.cooked];
  if (node.type === 'Property' && !node.computed && !node.shorthand) return [getNodeName(node.key)];
  if (node.type === 'UnaryExpression' && node.operator === '-')
    return getOwnLiterals(node.argument).map((value) => (typeof value === 'number' ? -value : undefined));
  if (node.type !== 'Literal') return [];
  if ('regex' in node) return getLiteralRuns(node.regex.pattern);
  return typeof node.value === 'string' || typeof node.value === 'number' ? [node.value] : [];
}

/** Returns the distinct string and number literals of `functionNodes` and of the top level of `sources`. */
export function collectLiterals(
  sources: readonly ModuleSource[],
  functionNodes: ReadonlySet<FunctionLikeNode>,
): (string | number)[] {
  const shouldDescend = (node: Node): boolean =>
    !SKIPPED_NODE_TYPES.has(node.type) && !isFunctionNode(node) && !('directive' in node && node.directive);
  const roots = [...functionNodes.values().map(({ body }) => body!), ...sources.map(({ program }) => program)];
  const literals = roots.flatMap((root) => getDescendantNodes(root, shouldDescend)).flatMap(getOwnLiterals);
  const isUseful = (literal: (typeof literals)[number]): literal is string | number =>
    typeof literal === 'number'
      ? Math.abs(literal) <= Number.MAX_SAFE_INTEGER &&
        (Math.abs(literal) >= MIN_INTEGER_MAGNITUDE || !Number.isInteger(literal))
      : !!literal && literal.length <= MAX_STRING_LENGTH;
  return [...new Set(literals)].filter(isUseful).slice(0, MAX_LITERAL_COUNT);
}
