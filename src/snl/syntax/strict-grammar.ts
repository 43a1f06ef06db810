import { KEYWORDS, type Expression, type Program, type Statement } from './tree.js';

const ZERO: Expression = { kind: 'number', value: 0 };

/** A no-op that replaces an empty statement list, because the strict grammar has no empty statement. */
const NO_OP: Statement = {
  kind: 'while',
  condition: { op: '<', left: ZERO, right: ZERO },
  body: [{ kind: 'write', value: ZERO }],
};

const NAME_KEYS = ['name', 'field'];
const STATEMENT_KEYS = ['body', 'then', 'else'];

/** Deep-copies `node` without its spans, mapping each property value through `replace`. */
function rewriteTree<T>(node: T, replace: (key: string, value: unknown) => unknown): T {
  if (Array.isArray(node)) return node.map((item: unknown) => rewriteTree(item, replace)) as T;
  if (typeof node !== 'object' || node === null) return node;
  const copy: Record<string, unknown> = {};
  for (const key in node) if (key !== 'span') copy[key] = replace(key, rewriteTree(node[key], replace));
  return copy as T;
}

/** Returns an equivalent program that has no empty statement list and no `_` in an identifier. */
export function toStrictGrammar(program: Program): Program {
  const names = new Set<string>();
  const withNoOps = rewriteTree(program, (key, value) => {
    if (NAME_KEYS.includes(key) && typeof value === 'string') names.add(value);
    return STATEMENT_KEYS.includes(key) && (value as Statement[]).length === 0 ? [NO_OP] : value;
  });
  const renamed = new Map<unknown, string>();
  for (const name of names) {
    if (!name.includes('_')) continue;
    const baseName = name.replaceAll('_', '').replace(/^(?![A-Za-z])/, 'v');
    let freshName = baseName;
    for (let n = 2; names.has(freshName) || KEYWORDS.includes(freshName); n++) freshName = baseName + n;
    names.add(freshName);
    renamed.set(name, freshName);
  }
  if (renamed.size === 0) return withNoOps;
  return rewriteTree(withNoOps, (key, value) => (NAME_KEYS.includes(key) && renamed.get(value)) || value);
}
