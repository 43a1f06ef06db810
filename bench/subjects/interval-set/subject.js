import * as fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';

/** Pairs consecutive `points`. */
const pairPoints = (points) =>
  Array.from({ length: points.length >> 1 }, (_, i) => ({ start: points[2 * i], stop: points[2 * i + 1] }));
const createIntervals = (minLength, maxLength) =>
  fc
    .uniqueArray(fc.integer({ min: -100, max: 100 }), { minLength, maxLength, size: 'max' })
    .map((points) => pairPoints(points.toSorted((a, b) => a - b)));

export const arbitrary = fc.tuple(
  createIntervals(0, 60),
  createIntervals(2, 2).map(([interval]) => interval),
);

const listPoints = (intervals) => intervals.flatMap(({ start, stop }) => [start, stop]);

export const pre = (intervals, { start, stop }) =>
  start < stop && listPoints(intervals).every((point, i, points) => i === 0 || points[i - 1] < point);

export function oracle([intervals, removed], [remaining]) {
  const contains = ({ start, stop }, point) => start <= point && point < stop;
  const isKept = (point) => !contains(removed, point) && intervals.some((interval) => contains(interval, point));
  const points = [...new Set(listPoints([...intervals, removed]))].sort((a, b) => a - b);
  return isDeepStrictEqual(remaining, pairPoints(points.filter((point) => isKept(point) !== isKept(point - 1))));
}

/** `count` intervals of width 3 that start at the multiples of 10, and the interval to remove. */
const createCase = (count, start, stop) => [
  Array.from({ length: count }, (_, i) => ({ start: 10 * i, stop: 10 * i + 3 })),
  { start, stop },
];

export const faults = [
  ['easy', 'end - first, ...', '1, ...', createCase(2, 0, 20)],
  ['easy', 'stop: intervals[end - 1].stop', 'stop: intervals[first].stop', createCase(2, 0, 11)],
  ['boundary', 'intervals[first].start < start', 'intervals[first].start <= start', createCase(1, 0, 1)],
  ['boundary', '(stop < intervals', '(stop <= intervals', createCase(1, 1, 3)],
  ['boundary', 'intervals[low].stop <= point', 'intervals[low].stop <= point + 1', createCase(1, 2, 5)],
  [
    'shape',
    'if (stop < intervals',
    'if ((end > first + 1 || pieces.length === 0) && stop < intervals',
    createCase(1, 1, 2),
  ],
  [
    'shape',
    'end === first)',
    'end === first || (intervals[first].start === start && intervals[first].stop === stop))',
    createCase(1, 0, 3),
  ],
  ['internal', 'else high = middle', 'else high = middle - 1', createCase(18, 85, 92)],
  ['internal', 'intervals[middle].stop <= point', 'intervals[middle].start <= point', createCase(18, 91, 92)],
  [
    'internal',
    'while (end < intervals.length',
    'while (end < first + 32 && end < intervals.length',
    createCase(34, 0, 400),
  ],
];
