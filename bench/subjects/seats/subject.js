import * as fc from 'fast-check';

// Mostly free, or large parties would hardly ever be seated.
const seat = fc.nat(3).map((n) => n === 3);
const row = (picture) => picture.split('').map((mark) => mark === 'x');

export const arbitrary = fc.tuple(
  fc.array(seat, { minLength: 1, maxLength: 16, size: 'max' }),
  fc.integer({ min: 1, max: 6 }),
);

export const pre = (taken, party) => taken.length >= 1 && taken.length <= 16 && party >= 1 && party <= 6;

export function oracle([taken, party], [first]) {
  const fits = (start) => {
    const block = taken.slice(start - 1, start - 1 + party);
    return block.length === party && !block.includes(true) && !(taken.length > 10 && start <= 6 && start + party > 7);
  };
  const starts = taken.map((_, i) => i + 1).filter(fits);
  return starts.length === 0 ? first === 0 : starts.includes(first);
}

export const faults = [
  ['easy', 'at - party + 1', 'at - party', [row('x..'), 2]],
  ['easy', 'then run := 0 else', 'then run := run else', [row('.x.'), 2]],
  ['boundary', '10 < size', '9 < size', [row('xxxxx..xxx'), 2]],
  ['boundary', 'scan(1, 6)', 'scan(1, 7)', [row('xxxxx..xxxx'), 2]],
  ['boundary', 'scan(7, size)', 'scan(8, size)', [row('xxxxxx..xxx'), 2]],
  ['shape', 'scan(1, size)', 'scan(1, size - 1)', [row('xx..'), 2]],
  ['shape', 'free < party', 'free < party + 1', [row('x..x'), 2]],
  ['internal', 'party < size - 5', 'party < size - 4', [row('...........'), 6]],
  ['internal', 'first := size - party + 1', 'first := size - party', [row('...'), 3]],
];
