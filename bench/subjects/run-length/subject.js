import * as fc from 'fast-check';

const repeat = (count, value = 1) => Array(count).fill(value);
const stretch = fc
  .tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: -5, max: 5 }))
  .map(([count, value]) => repeat(count, value));

export const arbitrary = fc.tuple(
  fc.array(stretch, { maxLength: 8 }).map((stretches) => stretches.flat().slice(0, 30)),
);

export const pre = (values) => values.length <= 30;

export const oracle = ([values], [runs]) =>
  runs.every(({ value, count }, i) => count >= 1 && count <= 9 && (count === 9 || runs[i + 1]?.value !== value)) &&
  runs.flatMap(({ value, count }) => repeat(count, value)).join() === values.join();

export const faults = [
  ['easy', 'last.count++', 'last.count = 2', [repeat(3)]],
  ['easy', 'groups.at(-1);', 'groups[0];', [[1, 2, 2]]],
  ['boundary', 'count > 9', 'count >= 9', [repeat(9)]],
  ['boundary', 'count > 9 ?', 'count > 10 ?', [repeat(10)]],
  ['shape', '...split(value, count - 9)', '{ value, count: count - 9 }', [repeat(19)]],
  ['shape', 'last && last.value', 'last?.value && last.value', [[0, 0]]],
  ['shape', 'last.value === value', 'Math.abs(last.value) === Math.abs(value)', [[1, -1]]],
  ['internal', '+= right.shift().count', '+= right.pop().count', [[...repeat(16), 2]]],
  ['internal', 'values.slice(middle)', 'values.slice(-middle)', [repeat(17)]],
];
