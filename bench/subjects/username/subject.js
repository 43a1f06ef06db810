import * as fc from 'fast-check';

const allowed = fc.string({
  unit: fc.constantFrom(...'abcdefghijklmnopqrstuvwxyz0123456789._'.split('')),
  maxLength: 16,
  size: 'max',
});
const reserved = fc.tuple(fc.constantFrom('root', 'admin'), allowed).map((parts) => parts.join(''));

export const arbitrary = fc.tuple(
  fc.oneof({ arbitrary: allowed, weight: 3 }, fc.string({ maxLength: 16, size: 'max' }), reserved),
);

export const pre = () => true;

const RULES = [
  ['Length', /^.{0,2}$|^.{15}/su],
  ['Character', /[^a-z0-9._]/],
  ['Start', /^[^a-z]/],
  ['Marks', /[._]([._]|$)/],
  ['Reserved', /^root$|^admin/],
  ['Fine', /^/],
];

export const oracle = ([name], [verdict]) => verdict === RULES.find(([, broken]) => broken.test(name))[0];

export const faults = [
  ['easy', '!isLetter(name[0])', 'isMark(name[0])', ['1ab']],
  ['easy', 'doubled || ', '', ['ab..cd']],
  ['boundary', 'length > 14', 'length > 15', ['abcdefghijklmno']],
  ['boundary', 'length < 3', 'length <= 3', ['abc']],
  ['boundary', "c <= 'z'", "c < 'z'", ['abz']],
  ['boundary', "c <= '9'", "c <= ':'", ['ab:']],
  ['shape', 'isMark(characters[i - 1])', 'characters[i - 1] === c', ['ab._cd']],
  ['shape', "startsWith('admin')", "includes('admin')", ['sysadmin']],
  ['shape', "name === 'root'", "name.startsWith('root')", ['roots']],
  ['internal', '2 * marks >= name.length', '2 * marks + 1 >= name.length', ['a.b']],
];
