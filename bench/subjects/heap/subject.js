import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

function buildHeap(items) {
  const heap = [...items];
  for (let end = 1; end < heap.length; end++)
    for (let i = end, parent; i > 0 && heap[(parent = (i - 1) >> 1)] > heap[i]; i = parent)
      [heap[i], heap[parent]] = [heap[parent], heap[i]];
  return heap;
}

export const arbitrary = fc
  .tuple(fc.array(fc.integer({ min: -100, max: 100 }), { minLength: 1, maxLength: 60, size: 'max' }), fc.nat())
  .map(([items, index]) => [buildHeap(items), 1 + (index % items.length)]);

const isHeap = (items) => items.every((item, i) => i === 0 || items[(i - 1) >> 1] <= item);
const sortNumbers = (items) => items.toSorted((a, b) => a - b);

export const pre = (heap, index) => index >= 1 && index <= heap.length && isHeap(heap);

export const oracle = ([heap, index], [remaining]) =>
  isHeap(remaining) && isDeepStrictEqual(sortNumbers(remaining), sortNumbers(heap.toSpliced(index - 1, 1)));

const createRange = (count) => Array.from({ length: count }, (_, i) => i + 1);

export const faults = [
  ['easy', 'heap[child + 1] < heap[child]', 'heap[child + 1] > heap[child]', [createRange(4), 1]],
  ['easy', 'heap[hole] = last;', '', [createRange(2), 1]],
  ['boundary', 'hole === heap.length)', 'heap.length === 0)', [createRange(2), 2]],
  ['boundary', 'hole === heap.length)', 'hole >= heap.length - 1)', [createRange(2), 1]],
  ['boundary', 'child + 1 < heap.length', 'child + 2 < heap.length', [[1, 3, 2, 4], 1]],
  ['shape', 'while (hole > 0 &&', 'while (hole < 0 &&', [[1, 5, 2, 6, 7, 3], 4]],
  ['shape', 'while (hole > 0 &&', 'if (hole > 0 &&', [[1, 6, 2, 7, 8, 3, 4, 9, 9, 9, 9, 5], 8]],
  ['shape', 'level = 0; child < heap.length', 'level = 0; child + 1 < heap.length', [createRange(3), 1]],
  ['internal', 'heap[child] >= last)', 'heap[child] >= last || level === 5)', [createRange(70), 1]],
  ['internal', 'child + 1 < heap.length &&', 'heap[child + 1] &&', [[-1, 1, 0, 2], 1]],
];
