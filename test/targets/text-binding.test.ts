import { expect, test } from 'vitest';
import { createRatio } from '../../src/logic/values/number.js';
import { createSetValue } from '../../src/logic/values/value.js';
import { getResultVariables } from '../../src/sofl/specification.js';
import {
  decodeResults,
  encodeInputs,
  encodeValues,
  findTextRepresentationError,
  findUnsupportedTextType,
} from '../../src/targets/text-binding.js';
import { parseProcess } from '../support/sofl.js';

const TYPES =
  'type Size = {<S>, <M>}; Item = composed of size: Size tags: set of char end; Table = map int to bool; var total: int; limit: int;';
const parseSignature = (ports: string, ext = '') =>
  parseProcess(`${TYPES} process P${ports} ${ext} post true end_process;`);

test('inputs precede stores, and numbers use decimal notation without an exponent', () => {
  const process = parseSignature('(s: set of int, r: real, word: string) y: int', 'ext rd limit: int');
  expect(encodeInputs(process, [createSetValue([5, -1]), createRatio(1, 10_000_000), ['h', 'i'], 10n ** 20n])).toEqual([
    2,
    -1,
    5,
    '0.0000001',
    2,
    'h',
    'i',
    '100000000000000000000',
  ]);
});

test('results of nested types round-trip through decoding and encoding', () => {
  const process = parseSignature('() items: seq of Item, table: Table', 'ext wr total: int');
  const tokens = [2, 1, 2, 'a', 'b', 0, 0, 1, 7, 1, -3];
  const outcome = decodeResults(process, tokens.map(String));
  expect(outcome.kind === 'returned' && encodeValues(getResultVariables(process), outcome.results)).toEqual(tokens);
});

test('a rest output consumes all tokens except those of the stores', () => {
  expect(decodeResults(parseSignature('() n: int, more: rest seq of int', 'ext wr total: int'), [1, 2, 3, 4])).toEqual({
    kind: 'returned',
    results: [1, [2, 3], 4],
  });
});

test.each([
  ['() a, b: int', [1], 'mismatch', 'wrote 1 value, but P expects 2: a, b'],
  ['() s: seq of int', [1, 5, 6], 'mismatch', 'wrote 3 values, but P expects 2: s (its size, then its elements)'],
  ['() s: seq of int', ['99999999999'], 'mismatch', "'s' needs more"],
  ['() s: seq of int', [-1], 'malformed', 'a size'],
  ['() s: set of int', [2, 4, 4], 'malformed', 'repeats'],
  ['() ok: bool', [2], 'malformed', "in 'ok', value 1 should be 0 or 1, but is '2'"],
  ['() size: Size', [2], 'malformed', 'from 0 to 1'],
  ['() n: int', ['1.5'], 'malformed', 'an integer'],
])('%s with the tokens %j has the outcome %s', (ports, tokens, kind, message) => {
  expect(decodeResults(parseSignature(ports), tokens)).toMatchObject({
    kind,
    message: expect.stringContaining(message),
  });
});

test('unsupported types and unrepresentable tokens are reported', () => {
  expect(findUnsupportedTextType(parseSignature('(x: seq of real) y: int'), { reals: true })).toBeUndefined();
  expect(findUnsupportedTextType(parseSignature('(x: seq of real) y: int'), { reals: false })).toMatch(/'x'.*no real/);
  expect([findTextRepresentationError([1, 'a']), findTextRepresentationError([' '])]).toEqual([
    undefined,
    expect.stringContaining('whitespace'),
  ]);
});
