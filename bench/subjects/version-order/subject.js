import * as fc from 'fast-check';

const number = fc.oneof(fc.nat(3), fc.nat(20), fc.nat(9999));
const parts = fc.tuple(number, number, number, fc.option(fc.stringMatching(/^[a-z]{1,5}$/), { freq: 2 }));
const formatVersion = ([major, minor, patch, label]) => `${major}.${minor}.${patch}${label ? `-${label}` : ''}`;

/** The two versions share their first `sharedCount` parts. */
export const arbitrary = fc
  .tuple(parts, parts, fc.nat(4))
  .map(([a, b, sharedCount]) => [
    formatVersion(a),
    formatVersion([...a.slice(0, sharedCount), ...b.slice(sharedCount)]),
  ]);

export const pre = (...versions) =>
  versions.every((text) => /^(0|[1-9]\d{0,3})(\.(0|[1-9]\d{0,3})){2}(-[a-z]{1,5})?$/.test(text));

export function oracle(versions, [order]) {
  const [a, b] = versions.map((text) =>
    text.replaceAll(/\d+/g, (digits) => digits.padStart(4, '0')).replace(/\d$/, '$&~'),
  );
  return order === Number(a > b) - Number(a < b);
}

export const faults = [
  ['easy', '.map(Number)', '', ['2.0.0', '10.0.0']],
  ['easy', 'i < 3', 'i < 2', ['1.0.1', '1.0.2']],
  ['boundary', 'a.label === b.label', '!a.label && !b.label', ['1.0.0-a', '1.0.0-a']],
  [
    'boundary',
    '(a.numbers[i] !== b.numbers[i])',
    '(a.numbers[i] && a.numbers[i] !== b.numbers[i])',
    ['0.0.0', '1.0.0'],
  ],
  ['shape', 'undefined) return 1', 'undefined) return -1', ['1.0.0', '1.0.0-a']],
  ['shape', 'if (b.label === undefined) return -1;', '', ['1.0.0-a', '1.0.0']],
  ['shape', 'a.label < b.label ?', 'a.label.padStart(5) < b.label.padStart(5) ?', ['1.0.0-b', '1.0.0-aa']],
  ['shape', 'a.label === b.label', 'a.label?.[0] === b.label?.[0]', ['1.0.0-ab', '1.0.0-ac']],
  ['internal', '.map(Number)', '.map((digits) => digits % 1000)', ['1000.0.0', '1.0.0']],
  [
    'internal',
    '.map(Number)',
    '.map((digits, i) => (i === 2 && label ? Number(digits[0]) : Number(digits)))',
    ['1.0.10-a', '1.0.2'],
  ],
];
