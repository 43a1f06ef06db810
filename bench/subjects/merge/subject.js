import * as fc from 'fast-check';

const byValue = (a, b) => a - b;
const list = fc
  .uniqueArray(fc.integer({ min: -50, max: 50 }), { maxLength: 12, size: 'max' })
  .map((xs) => xs.toSorted(byValue));
const range = (from, length) => Array.from({ length }, (_, i) => from + i);

export const arbitrary = fc.tuple(list, list);

export const pre = (...lists) => lists.every((xs) => xs.length <= 12 && xs.every((x, i) => i === 0 || xs[i - 1] < x));

export function oracle([a, b], [merged, shared]) {
  const all = [...new Set([...a, ...b])].sort(byValue);
  return merged.join() === all.join() && shared === a.length + b.length - all.length;
}

// prettier-ignore
export const faults = [
  ['easy', 'while j < n + 1 do', 'while j < n do', [[], [1]]],
  ['easy', 'j := j + 1; shared', 'shared', [[1], [1]]],
  ['boundary', 'list = array [1..12]', 'list = array [1..11]', [range(1, 12), []]],
  ['boundary', 'array [1..24]', 'array [1..23]', [range(1, 12), range(20, 12)]],
  ['shape', 'm * n = 0', 'm * n < 2', [[2], [1]]],
  ['shape', 'shared := shared + 1', 'shared := 1', [[1, 2], [1, 2]]],
  ['internal', 'a[m] < b[1]', 'a[m] < b[1] + 1', [[1, 2], [2, 3]]],
  ['internal', 'b[j + 4] < a[i]', 'b[j + 3] < a[i]', [[5], [1, 2, 3, 4, 6]]],
  ['internal', 'b[j + 4] < a[i] then', 'b[j + 4] < a[i] + 1 then', [[5], [1, 2, 3, 4, 5]]],
];
