import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

const getHeight = (tree) => (tree ? 1 + Math.max(getHeight(tree.left), getHeight(tree.right)) : 0);
const listKeys = (tree) => (tree ? [...listKeys(tree.left), tree.key, ...listKeys(tree.right)] : []);
const join = (left, key, right) => ({ left, key, height: 1 + Math.max(left?.height ?? 0, right?.height ?? 0), right });
const mirror = (tree) => tree && { ...tree, left: mirror(tree.right), right: mirror(tree.left) };

function rebalance(tree) {
  const { left, key, right } = tree;
  const balance = (left?.height ?? 0) - (right?.height ?? 0);
  if (balance < -1) return mirror(rebalance(mirror(tree)));
  if (balance <= 1) return tree;
  if (getHeight(left.left) >= getHeight(left.right)) return join(left.left, left.key, join(left.right, key, right));
  return join(join(left.left, left.key, left.right.left), left.right.key, join(left.right.right, key, right));
}

function addKey(tree, key) {
  if (!tree || tree.key === key) return tree ?? join(null, key, null);
  return rebalance(
    key < tree.key
      ? join(addKey(tree.left, key), tree.key, tree.right)
      : join(tree.left, tree.key, addKey(tree.right, key)),
  );
}

const buildTree = (...keys) => keys.reduce(addKey, null);
const key = fc.integer({ min: -100, max: 100 });

export const arbitrary = fc.tuple(
  fc.array(key, { maxLength: 60, size: 'max' }).map((keys) => buildTree(...keys)),
  key,
);

const isBalanced = (tree) =>
  !tree ||
  (tree.height === getHeight(tree) &&
    Math.abs(getHeight(tree.left) - getHeight(tree.right)) <= 1 &&
    isBalanced(tree.left) &&
    isBalanced(tree.right));

export const pre = (tree) => isBalanced(tree) && listKeys(tree).every((item, i, keys) => i === 0 || keys[i - 1] < item);

export const oracle = ([tree, key], [updated]) => isDeepStrictEqual(updated, addKey(tree, key));

const buildAscending = (count) => buildTree(...Array.from({ length: count }, (_, i) => i + 1));

export const faults = [
  ['easy', 'height: 1, right', 'height: 0, right', [null, 1]],
  ['easy', 'pivot.right = updateHeight(node)', 'pivot.right = node', [buildTree(3, 2), 1]],
  ['boundary', 'node.key === key)', 'node.key === key && node.height > 1)', [buildTree(1), 1]],
  ['boundary', 'node.key === key)', 'node.key === key && node !== tree)', [buildTree(1), 1]],
  ['shape', 'node.left = rotateLeft(child)', 'node.left = child', [buildTree(3, 1), 2]],
  ['shape', 'node.right = pivot.left', 'node.right = null', [buildAscending(5), 6]],
  [
    'shape',
    'balance < -1 && key < child.key',
    'balance < -1 && key < child.key && child.height < 3',
    [buildTree(2, 1, 6, 4, 7), 5],
  ],
  [
    'shape',
    'child = balance > 1 ?',
    'child = balance > 1 && node.height < 4 ?',
    [buildTree(11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1), 0],
  ],
  ['internal', 'path.push(node)', 'if (path.length < 6) path.push(node)', [buildAscending(64), 65]],
  ['internal', 'if (node.key === key)', 'if (node.key && node.key === key)', [buildTree(0), 0]],
];
