import * as fc from 'fast-check';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// The gaps between cuts in 0..100 add up to 100.
const percents = fc.array(fc.nat(100), { minLength: 1, maxLength: 7 }).map((cuts) => {
  const marks = [0, ...cuts.toSorted((a, b) => a - b), 100];
  return marks
    .slice(1)
    .map((mark, i) => mark - marks[i])
    .sort((a, b) => b - a);
});

export const arbitrary = fc.tuple(fc.nat(1000000), percents);

export const pre = (cents, shares) =>
  cents >= 0 &&
  cents <= 1000000 &&
  shares.length >= 2 &&
  shares.length <= 8 &&
  sum(shares) === 100 &&
  shares.every((share, i) => share >= (shares[i + 1] ?? 0));

export const oracle = ([cents, shares], [parts]) =>
  parts.length === shares.length &&
  sum(parts) === cents &&
  shares.every((share, i) => [Math.floor, Math.ceil].some((round) => parts[i] === round((cents * share) / 100)));

// prettier-ignore
export const faults = [
  ['easy', 'left--;', '', [1, [60, 40]]],
  ['easy', 'Math.floor((cents * percent) / 100)', 'Math.round((cents * percent) / 100)', [2, [40, 30, 30]]],
  ['boundary', 'count > 8', 'count >= 8', [1, [30, 10, 10, 10, 10, 10, 10, 10]]],
  ['boundary', 'cents > 1000000', 'cents >= 1000000', [1000000, [60, 40]]],
  ['shape', '% 100 === 0', '% 100 < 0', [2, [50, 30, 20]]],
  ['shape', 'i < count && left > 0', 'i < 5 && left > 0', [7, [13, 13, 13, 13, 12, 12, 12, 12]]],
  ['internal', 'percents[0] === 100', 'percents[0] >= 99', [100, [99, 1]]],
  ['internal', 'i < cents % count', 'i < cents % 2', [3, [25, 25, 25, 25]]],
  ['internal', 'percents[count - 1]', 'percents[1]', [100, [40, 40, 20]]],
];
