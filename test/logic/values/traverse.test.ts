import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printType, printValue } from '../../../src/logic/terms/print.js';
import { findValue, mapValue } from '../../../src/logic/values/traverse.js';
import { getNestedValues } from '../../../src/logic/values/value.js';
import { fromJson } from '../../support/json.js';
import { createRunParameters } from '../../support/runs.js';
import { parseProcess } from '../../support/sofl.js';
import { createEnvironmentArbitrary } from '../../support/terms.js';

const { type } = parseProcess(`type Row = composed of ids: set of int prices: map nat to seq of real end;
  process P(x: Row) r: int post r = 1 end_process;`).inputs[0];
const row = fromJson({ ids: [-3, -1, 1], prices: [[4, [-0.5, 2]]] }, type);

test('mapValue keeps sets canonical', () => {
  const result = mapValue(row, (scalar) => (typeof scalar === 'number' ? Math.abs(scalar) : scalar));
  expect(printValue(result, type)).toBe('mk_Row({1, 3}, {4 -> [-0.5, 2]})');
});

test('mapValue passes the declared type of each scalar', () => {
  const result = mapValue(row, (_, scalarType) => `<${printType(scalarType)}>`, type);
  expect(printValue(result, type)).toBe('mk_Row({<int>}, {<nat> -> [<real>, <real>]})');
});

test('findValue searches map keys before values, and can return nil', () => {
  expect(findValue(row, (scalar) => typeof scalar === 'number' && scalar > 1)).toBe(4);
  expect(findValue([1, [null]], (scalar) => scalar === null)).toBeNull();
});

test('mapValue preserves a value under the identity, and findValue finds exactly its scalars', async () => {
  const property = fc.property(createEnvironmentArbitrary(), fc.constantFrom(3, -2, 'b', null), (values, target) => {
    expect(mapValue(values, (scalar) => scalar)).toEqual(values);
    const expected = getNestedValues(values).find((value) => value === target);
    expect(findValue(values, (scalar) => scalar === target)).toBe(expected);
  });
  await fc.assert(property, createRunParameters(100));
});
