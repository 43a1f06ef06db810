import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printTerm, printType } from '../../src/logic/terms/print.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { loadSpecificationText } from '../support/sofl.js';
import {
  createEnvironmentArbitrary,
  createPredicateArbitrary,
  createTermArbitrary,
  VARIABLES,
} from '../support/terms.js';

/** The types and functions that the generated terms reference. */
const DECLARATIONS = `
type Colour = {<Red>, <Green>, <Blue>}; Digit = nat0; Point = composed of x: int n: nat0 end; Pair = Colour * bool;
inv forall[d: Digit] | d <= 3;
function Half(n: nat0): nat == n div 2 end_function;
function Below(m, n: int): bool == m < n end_function;
function Total(s: seq of int): int == if s = [] then 0 else hd(s) + Total(tl(s)) end_function;`;
const INPUTS = VARIABLES.map(({ name, type }) => `${name}: ${printType(type)}`).join(', ');

test('a printed term parses to a term with the same values', async () => {
  await fc.assert(
    fc.property(
      fc.oneof(createTermArbitrary(), createPredicateArbitrary()),
      fc.array(createEnvironmentArbitrary(), { minLength: 6, maxLength: 6 }),
      (term, rows) => {
        const text = `${DECLARATIONS} process P(${INPUTS}) y: universal post y = (${printTerm(term)}) end_process;`;
        const { diagnostics, processes } = loadSpecificationText(text);
        // The generator may produce the literal `nil` as a numeric operand, which the checker correctly rejects.
        fc.pre(!diagnostics.some(({ message }) => message.endsWith('but this is nil')));
        expect(diagnostics.filter(({ code }) => code !== 'sorted-comprehension')).toEqual([]);
        const [{ inputs, post }] = processes;
        for (const values of rows)
          expect(evaluateReference(post.args[1], inputs, values)).toEqual(evaluateReference(term, VARIABLES, values));
      },
    ),
    createRunParameters(1000),
  );
});
