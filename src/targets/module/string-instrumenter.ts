// Inserts the probes for string searches and key lookups. Equality of strings is recorded by the comparison probes.
import type { Node } from 'oxc-parser';
import type { StringComparison } from '../../flow/graph.js';
import { emitValueCapture, TEMPORARY_VARIABLE } from './probe-code.js';
import { PROBES_GLOBAL } from './probes.js';
import type { SourceEdits } from './source-edits.js';
import { getDescendantNodes, getDottedName, getStaticKey } from './syntax.js';

/** The methods that search their receiver for their first argument, with the comparison if the receiver is a string. */
const SEARCH_METHODS: ReadonlyMap<string | undefined, StringComparison['kind']> = new Map([
  ['startsWith', 'prefix'],
  ['endsWith', 'suffix'],
  ...['includes', 'indexOf', 'lastIndexOf', 'split', 'replace', 'replaceAll', 'has', 'get'].map(
    (name) => [name, 'substring'] as const,
  ),
]);

interface Search {
  readonly container: Node;
  readonly key: Node;
  readonly kind: StringComparison['kind'];
  /** True if `container` is evaluated directly before `key`, so that a temporary can hold it. */
  readonly isContainerFirst: boolean;
}

function getSearch(node: Node): Search | undefined {
  if (node.type === 'BinaryExpression' && node.operator === 'in' && node.left.type !== 'PrivateIdentifier')
    return { container: node.right, key: node.left, kind: 'equal', isContainerFirst: false };
  if (node.type === 'MemberExpression' && node.computed && node.property.type !== 'Literal')
    return { container: node.object, key: node.property, kind: 'equal', isContainerFirst: false };
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const [first, second] = node.arguments;
  if (getDottedName(node.callee) === 'Object.hasOwn' && first && second)
    return { container: first, key: second, kind: 'equal', isContainerFirst: false };
  const kind = SEARCH_METHODS.get(getStaticKey(node.callee));
  return kind && first && { container: node.callee.object, key: first, kind, isContainerFirst: true };
}

/** Returns true if wrapping `node` in a call preserves its meaning, which is false for part of an optional chain. */
function canCapture(node: Node): boolean {
  return node.type !== 'Super' && !getDescendantNodes(node).some((part) => 'optional' in part && part.optional);
}

/** If `node` searches a string, a collection or an object for a key, inserts a probe with the site `getSite(node)`. */
export function instrumentStringSearch(node: Node, edits: SourceEdits, getSite: (node: Node) => number): void {
  const search = getSearch(node);
  if (!search || search.key.type === 'SpreadElement') return;
  const { container, key, kind, isContainerFirst } = search;
  // Reading a variable a second time has no side effect.
  const variable = container.type === 'Identifier' ? container.name : undefined;
  if (!variable && !(isContainerFirst && canCapture(container))) return;
  if (!variable) edits.wrapRange(container, ...emitValueCapture());
  const probe = `${PROBES_GLOBAL}.recordSearch(${getSite(node)}, '${kind}', ${variable ?? TEMPORARY_VARIABLE}, (`;
  edits.wrapRange(key, ` ${probe}`, '))');
}
