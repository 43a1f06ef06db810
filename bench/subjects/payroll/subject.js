import * as fc from 'fast-check';

export const arbitrary = fc.tuple(fc.nat(80), fc.integer({ min: 1200, max: 9000 }), fc.nat(8), fc.boolean());

export const pre = (hours, rate, children) =>
  hours >= 0 && hours <= 80 && rate >= 1200 && rate <= 9000 && children >= 0 && children <= 8;

export function oracle([hours, rate, children, night], [gross, tax]) {
  const weighted = hours + Math.max(0, hours - 38) / 2 + Math.max(0, hours - 50) / 2;
  const earned = Math.floor(weighted * rate) + (night && hours >= 20 ? 3500 : 0);
  const taxable = Math.max(0, earned - 25000 - 4000 * Math.min(children, 3));
  return gross === earned && tax === Math.floor(taxable > 90000 ? 20000 + ((taxable - 90000) * 2) / 5 : taxable / 5);
}

export const faults = [
  ['easy', 'left * 4', 'left * 3', [60, 2000, 0, false]],
  ['easy', '4000 * children', '400 * children', [30, 2000, 1, false]],
  ['boundary', '19 < hours', '20 < hours', [20, 2000, 0, true]],
  ['boundary', 'taxable < 90001', 'taxable < 90000', [25, 4600, 0, false]],
  ['boundary', '3 < children', '4 < children', [30, 2000, 4, false]],
  ['boundary', 'band(12, 3', 'band(13, 3', [51, 2000, 0, false]],
  ['shape', 'taxable < 1 ', 'gross < 25001 ', [20, 1300, 2, false]],
  ['internal', 'halves + 96', 'halves + 94', [74, 2000, 0, false]],
  ['internal', 'halves * (rate - 8192) / 2', 'halves * ((rate - 8192) / 2)', [10, 8193, 0, false]],
];
