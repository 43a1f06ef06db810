import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

/** Returns the subtrees and the separating key that replace `node` after `key` is added. */
function addKey({ keys, children }, key) {
  const index = keys.filter((other) => other < key).length;
  const added = children.length > 0 ? addKey(children[index], key) : { keys: [key], children: [] };
  const node = {
    keys: keys.toSpliced(index, 0, ...added.keys),
    children: children.toSpliced(index, 1, ...added.children),
  };
  if (node.keys.length <= 3) return { keys: [], children: [node] };
  const left = { keys: node.keys.slice(0, 2), children: node.children.slice(0, 3) };
  return { keys: [node.keys[2]], children: [left, { keys: node.keys.slice(3), children: node.children.slice(3) }] };
}

function buildTree(keys) {
  let root = { keys: [], children: [] };
  for (const key of keys) {
    const added = addKey(root, key);
    root = added.keys.length > 0 ? added : added.children[0];
  }
  return root;
}

const key = fc.integer({ min: -100, max: 100 });

export const arbitrary = fc
  .tuple(fc.uniqueArray(key, { minLength: 1, maxLength: 60, size: 'max' }), key, key)
  .map(([keys, a, b]) => [buildTree(keys), Math.min(a, b), Math.max(a, b)]);

const listKeys = ({ keys, children }) =>
  children.length > 0 ? children.flatMap((child, i) => [...listKeys(child), ...keys.slice(i, i + 1)]) : keys;
const getDepth = ({ children }) => (children.length > 0 ? 1 + getDepth(children[0]) : 1);
const isWellFormed = (node) =>
  [1, 2, 3].includes(node.keys.length) &&
  [0, node.keys.length + 1].includes(node.children.length) &&
  node.children.every((child) => isWellFormed(child) && getDepth(child) === getDepth(node) - 1);

export const pre = (root, low, high) =>
  low <= high && isWellFormed(root) && listKeys(root).every((item, i, keys) => i === 0 || keys[i - 1] < item);

export const oracle = ([root, low, high], [found]) =>
  isDeepStrictEqual(
    found,
    listKeys(root).filter((item) => low <= item && item <= high),
  );

const buildAscending = (count) => buildTree(Array.from({ length: count }, (_, i) => i + 1));

export const faults = [
  ['easy', 'index <= keys.length;', 'index < keys.length;', [buildAscending(4), 1, 4]],
  ['easy', 'found.push(', 'found.unshift(', [buildAscending(2), 1, 2]],
  ['boundary', 'keys[index] < low', 'keys[index] <= low', [buildAscending(1), 1, 1]],
  ['boundary', 'keys[index] > high', 'keys[index] >= high', [buildAscending(1), 1, 1]],
  ['boundary', 'visitNode(root, 1)', 'if (low < high) visitNode(root, 1)', [buildAscending(1), 1, 1]],
  ['shape', 'keys[index] !== low', 'keys[index] !== low && keys[index] !== high', [buildAscending(4), 1, 3]],
  ['shape', 'children.length > 0 &&', 'children.length > 0 && index < 3 &&', [buildAscending(10), 1, 10]],
  ['shape', 'keys[index] !== low', 'keys[index] !== low && keys[index] !== low + 1', [buildAscending(4), 2, 3]],
  ['internal', 'children.length > 0 &&', 'children.length > 0 && depth < 4 &&', [buildAscending(130), 1, 130]],
  ['internal', 'index === keys.length ||', '!keys[index] ||', [buildTree([0]), 0, 0]],
];
