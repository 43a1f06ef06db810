import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { conformsToType, getInvariantPredicate } from '../../../src/logic/values/type-membership.js';
import { reference } from '../../../src/logic/terms/build.js';
import { compileTerm } from '../../../src/logic/evaluate.js';
import { ShapeError } from '../../../src/logic/values/codec.js';
import { toJson } from '../../../src/logic/values/json.js';
import { fromNative, toNative } from '../../../src/logic/values/native.js';
import { printTerm, printType } from '../../../src/logic/terms/print.js';
import type { Term } from '../../../src/logic/terms/term.js';
import { getReachableTerms } from '../../../src/logic/terms/traverse.js';
import { REAL } from '../../../src/logic/terms/type.js';
import { fromJson } from '../../support/json.js';
import { evaluateReference } from '../../support/reference-evaluator.js';
import { createRunParameters } from '../../support/runs.js';
import { loadSpecificationText, parseProcess } from '../../support/sofl.js';
import {
  createEnvironmentArbitrary,
  createPredicateArbitrary,
  createTermArbitrary,
  VARIABLES,
} from '../../support/terms.js';

const parseType = (type: string, declarations = '') =>
  parseProcess(`${declarations} process P(x: ${type}) r: int post r = 1 end_process;`).inputs[0]!.type;

const TYPES = `type Item = composed of name: string constructor: nat | {<None>} end; Pair = char * bool;
  Tree = composed of size: Size parts: seq of Tree end; Size = int; Sizes = map Size to (Size | bool);
  inv forall[s: Size] | s < 10; forall[t: Tree] | len(t.parts) <= t.size;`;

test('values round-trip through JSON and native JavaScript values', async () => {
  await fc.assert(
    fc.property(createTermArbitrary({ depth: 2 }), createEnvironmentArbitrary(), (term, values) => {
      const value = evaluateReference(term, VARIABLES, values);
      fc.pre(value !== undefined && term.type !== REAL);
      expect(fromJson(JSON.parse(JSON.stringify(toJson(value!, term.type))), term.type)).toEqual(value);
      expect(fromNative(structuredClone(toNative(value!, term.type)), term.type)).toEqual(value);
    }),
    createRunParameters(500),
  );
});

test.each<[string, unknown, unknown]>([
  ['int', '-9007199254740993', -9007199254740993n],
  ['real', 0.1, 0.1],
  ['string', 'a😀', 'a😀'],
  ['seq of string', ['', 'x'], ['', 'x']],
  ['{<On Hold>, <2>}', 'On Hold', 'On Hold'],
  ['set of Pair', [['a', true]], new Set([['a', true]])],
  ['map string to set of int', [['__proto__', [1]]], new Map([['__proto__', new Set([1])]])],
  ['Item', { name: '', constructor: 'None' }, { name: '', constructor: 'None' }],
  ['string | seq of int | Item', [1], [1]],
  ['seq of int | string', 'ab', 'ab'],
  ['universal', { a: [1, 'text', null] }, { a: [1, 'text', null] }],
])('%s has the documented JSON and native representations', (text, json, native) => {
  const type = parseType(text, TYPES);
  expect(toNative(fromJson(json, type), type)).toEqual(native);
  expect(toJson(fromNative(native, type), type)).toEqual(json);
});

test.each<[string, unknown, string]>([
  ['int', 1.5, 'expected int, found 1.5'],
  ['int', '12', "expected int, found '12'"],
  ['real', NaN, 'expected real, found NaN'],
  ['{<A>, <B>}', 'C', "expected one of 'A', 'B', found 'C'"],
  ['seq of Item', [{ name: 'a' }], 'at [0].constructor: expected nat | {<None>}, found undefined'],
  ['set of int', [1, 1], 'a set repeats a member'],
  ['map int to int', { 1: 2 }, 'an array of [key, value]'],
  [
    'map int to int',
    [
      [1, 2],
      [1, 3],
    ],
    'a map repeats a key',
  ],
])('invalid data for %s is rejected with a specific message', (text, json, message) => {
  expect(() => fromJson(json, parseType(text, TYPES))).toThrow(message);
});

test('a cyclic object is rejected', () => {
  const tree = { size: 1, parts: [] as unknown[] };
  tree.parts.push(tree);
  expect(() => fromNative(tree, parseType('Tree', TYPES))).toThrow(ShapeError);
});

test.each<[string, unknown, boolean]>([
  ['Tree', { size: 1, parts: [{ size: 0, parts: [] }] }, true],
  ['Tree', { size: 1, parts: [{ size: 1, parts: [{ size: 10, parts: [] }] }] }, false],
  ['Tree', { size: 1, parts: [{ size: 0, parts: [{ size: 0, parts: [] }] }] }, false],
  [
    'Sizes',
    [
      [1, true],
      [2, 9],
    ],
    true,
  ],
  ['Sizes', [[1, 10]], false],
  ['Sizes', [[10, true]], false],
])('invariants apply to the components of %s', (text, json, expected) => {
  const variable = { name: 'x', type: parseType(text, TYPES) };
  const value = fromJson(json, variable.type);
  expect(conformsToType(value, variable.type)).toBe(expected);
  expect(compileTerm(getInvariantPredicate(reference(variable)), [variable])([value])).toBe(expected);
});

test('a printed term parses to a term with the same value', async () => {
  const declarations = `type Colour = {<Red>, <Green>, <Blue>}; Digit = nat0; Point = composed of x: int n: nat0 end; Pair = Colour * bool;
    inv forall[d: Digit] | d <= 3;`;
  const functions = `function Half(n: nat0): nat == n div 2 end_function; function Below(m, n: int): bool == m < n end_function;
    function Total(s: seq of int): int == if s = [] then 0 else hd(s) + Total(tl(s)) end_function;`;
  // SOFL has no syntax for a type that admits `nil`, or for the `undefined` operation.
  const variables = VARIABLES.filter(({ name }) => name !== 'o');
  const isPrintable = (term: Term) =>
    [...getReachableTerms(term)].every(
      (subterm) => subterm.type.kind !== 'union' && !(subterm.kind === 'operation' && subterm.op === 'undefined'),
    );
  const inputs = variables.map(({ name, type }) => `${name}: ${printType(type)}`).join(', ');
  await fc.assert(
    fc.property(
      createPredicateArbitrary({ variables }).filter(isPrintable),
      createEnvironmentArbitrary(variables),
      (term, values) => {
        const { processes, diagnostics } = loadSpecificationText(
          `${declarations} process P(${inputs}) r: int pre ${printTerm(term)} post r = 1 end_process; ${functions}`,
        );
        expect(diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual([]);
        expect(evaluateReference(processes[0]!.pre, processes[0]!.inputs, values)).toEqual(
          evaluateReference(term, variables, values),
        );
      },
    ),
    createRunParameters(200),
  );
});
