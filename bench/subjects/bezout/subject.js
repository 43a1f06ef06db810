import * as fc from 'fast-check';

const operand = fc.integer({ min: -20000, max: 20000 });

export const arbitrary = fc.tuple(operand, operand);

export const pre = (a, b) => Math.abs(a) <= 20000 && Math.abs(b) <= 20000 && (a !== 0 || b !== 0);

// A common divisor that is also a combination of the two is the greatest.
export const oracle = ([a, b], [g, x, y]) => g > 0 && a % g === 0 && b % g === 0 && a * x + b * y === g;

export const faults = [
  ['easy', 'u - q * v', 'u + q * v', [5, 3]],
  ['easy', 'y * signb', 'y * signa', [5, -3]],
  ['boundary', '20000 < a', '19999 < a', [20000, 3]],
  ['boundary', 'value < 0 then', 'value < 0 - 1 then', [-1, 0]],
  ['shape', 's := 1; t := 0', 's := 1 - depth / 12; t := 0', [610, 377]],
  ['shape', 'g := m; s := 1', 'g := 1; s := 1', [4, 6]],
  ['internal', 's := 0; t := 1', 's := 1; t := 1', [7, 7]],
  ['internal', '24 < depth', '14 < depth', [4181, 2584]],
  ['internal', 'm < n then q := 0', 'm < n - 1 then q := 0', [4, 5]],
];
