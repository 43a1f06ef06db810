import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

export const arbitrary = fc.integer({ min: 1, max: 20 }).chain((nodeCount) => {
  const node = fc.integer({ min: 1, max: nodeCount });
  const edge = fc.tuple(node, node, fc.nat(20)).map(([origin, target, weight]) => ({ origin, target, weight }));
  return fc.tuple(fc.constant(nodeCount), fc.array(edge, { maxLength: 3 * nodeCount, size: 'max' }), node);
});

export const pre = (nodeCount, edges, source) =>
  [source, ...edges.flatMap(({ origin, target }) => [origin, target])].every(
    (node) => node >= 1 && node <= nodeCount,
  ) && edges.every(({ weight }) => weight >= 0);

export function oracle([, edges, source], [distances]) {
  const expected = new Map([[source, 0]]);
  const isShorter = ({ origin, target, weight }) => expected.get(origin) + weight < (expected.get(target) ?? Infinity);
  for (let edge; (edge = edges.find(isShorter));) expected.set(edge.target, expected.get(edge.origin) + edge.weight);
  return isDeepStrictEqual(distances, expected);
}

/** A graph with source 1, from rows of origin, target and weight. */
const createGraph = (nodeCount, ...rows) => [
  nodeCount,
  rows.map(([origin, target, weight]) => ({ origin, target, weight })),
  1,
];
const createChain = (nodeCount) =>
  createGraph(nodeCount, ...Array.from({ length: nodeCount - 1 }, (_, i) => [i + 1, i + 2, 1]));

export const faults = [
  ['easy', 'distances.get(node) + weight', 'weight', createChain(3)],
  ['easy', 'outgoing.get(node) ?? []', 'outgoing.get(node)?.slice(0, 1) ?? []', createGraph(3, [1, 2, 1], [1, 3, 1])],
  ['boundary', 'round < nodeCount', 'round < Math.max(2, nodeCount - 2)', createChain(4)],
  [
    'boundary',
    'distances.get(target) <= distance',
    'distances.get(target) <= distance + 1',
    createGraph(2, [1, 2, 2], [1, 2, 1]),
  ],
  ['shape', 'isKnown && distances.get(target) <= distance', 'isKnown', createGraph(2, [1, 2, 2], [1, 2, 1])],
  [
    'shape',
    'changed.add(target)',
    'if (!isKnown) changed.add(target)',
    createGraph(4, [1, 2, 5], [1, 3, 1], [3, 2, 1], [2, 4, 1]),
  ],
  ['shape', 'distances.has(target)', 'distances.get(target) > 0', createGraph(1, [1, 1, 1])],
  ['shape', 'changed.add(target)', 'if (weight > 0) changed.add(target)', createGraph(3, [1, 2, 0], [2, 3, 1])],
  ['internal', 'round < nodeCount', 'round < 10', createChain(12)],
  [
    'internal',
    'distances.set(target, distance)',
    'distances.set(target, distance & 0xffff)',
    createGraph(2, [1, 2, 65_536]),
  ],
];
