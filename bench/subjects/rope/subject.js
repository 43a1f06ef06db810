import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

const listItems = (rope) => rope.items ?? [...listItems(rope.left), ...listItems(rope.right)];
const createLeaf = (...items) => ({ items });
const join = (left, right) => ({ left, weight: listItems(left).length, right });

const { rope } = fc.letrec((tie) => ({
  rope: fc.oneof(
    { maxDepth: 6, depthSize: 'large' },
    fc.array(fc.integer({ min: -100, max: 100 }), { minLength: 1, maxLength: 6 }).map((items) => createLeaf(...items)),
    { weight: 2, arbitrary: fc.tuple(tie('rope'), tie('rope')).map(([left, right]) => join(left, right)) },
  ),
}));

export const arbitrary = fc.tuple(rope, fc.nat(), fc.nat()).map(([tree, a, b]) => {
  const [from, to] = [a, b].map((pick) => pick % (listItems(tree).length + 1)).sort((x, y) => x - y);
  return [tree, from, to - from];
});

const isValid = (tree) =>
  tree.items
    ? tree.items.length > 0
    : isValid(tree.left) && isValid(tree.right) && tree.weight === listItems(tree.left).length;

export const pre = (tree, skipped, taken) =>
  isValid(tree) && Math.min(skipped, taken) >= 0 && skipped + taken <= listItems(tree).length;

export const oracle = ([tree, skipped, taken], [part]) =>
  isDeepStrictEqual(part, listItems(tree).slice(skipped, skipped + taken));

const pair = join(createLeaf(1, 2), createLeaf(3, 4));
const createSpine = (count) =>
  Array.from({ length: count }, (_, i) => createLeaf(i)).reduce((left, right) => join(left, right));

export const faults = [
  ['easy', 'right, 0, to - weight', 'right, 0, to', [pair, 0, 3]],
  ['easy', 'right, from - weight,', 'right, from,', [pair, 2, 1]],
  ['boundary', 'to <= weight', 'to <= weight + 1', [pair, 0, 3]],
  ['boundary', 'from >= weight', 'from >= weight - 1', [pair, 1, 3]],
  ['boundary', 'slice(from, to)', 'slice(from, to || undefined)', [pair, 0, 0]],
  ['shape', 'left, from, weight,', 'left, left.items ? from : 0, weight,', [join(pair, pair), 1, 4]],
  ['shape', 'right, from - weight,', 'right, depth > 2 ? 0 : from - weight,', [join(pair, join(pair, pair)), 11, 1]],
  [
    'shape',
    'right, 0, to - weight',
    'right, 0, depth > 3 ? to : to - weight',
    [join(pair, join(pair, join(pair, pair))), 12, 3],
  ],
  ['internal', 'if (node.items)', 'if (depth > 12) return [];\n  if (node.items)', [createSpine(14), 0, 1]],
  ['internal', 'skipped + taken,', 'skipped + Math.min(taken, 64),', [createLeaf(...Array(65).keys()), 0, 65]],
];
