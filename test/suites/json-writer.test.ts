import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { INT } from '../../src/logic/terms/type.js';
import { toJson } from '../../src/logic/values/json.js';
import { Utf8Buffer, createObjectWriter } from '../../src/suites/json-writer.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { VARIABLES, createEnvironmentArbitrary, createTermArbitrary } from '../support/terms.js';

function serializeField(type, value) {
  const out = new Utf8Buffer();
  createObjectWriter('', [{ name: 'é"', type }], 0)(out, [value]);
  return out.drainText();
}

test('integers of every length are serialized as by JSON.stringify', async () => {
  const nearPower = fc.tuple(fc.nat(15), fc.integer({ min: -1, max: 1 }), fc.constantFrom(1, -1));
  const integers = fc.oneof(
    fc.integer(),
    fc.maxSafeInteger(),
    nearPower.map(([n, delta, sign]) => sign * (10 ** n + delta) + 0),
  );
  await fc.assert(
    fc.property(integers, (value) => {
      expect(serializeField(INT, value)).toBe(JSON.stringify({ 'é"': value }));
    }),
    createRunParameters(1000),
  );
});

test('any value is serialized as its toJson form', async () => {
  await fc.assert(
    fc.property(createTermArbitrary({ depth: 2 }), createEnvironmentArbitrary(), (term, values) => {
      const value = evaluateReference(term, VARIABLES, values);
      fc.pre(value !== undefined);
      expect(serializeField(term.type, value)).toBe(JSON.stringify({ 'é"': toJson(value, term.type) }));
    }),
    createRunParameters(300),
  );
});

test('the buffer grows for text longer than its initial capacity', () => {
  const value = Array.from({ length: 50_000 }, (_, i) => i);
  expect(JSON.parse(serializeField({ kind: 'seq', of: INT }, value))).toEqual({ 'é"': value });
});
