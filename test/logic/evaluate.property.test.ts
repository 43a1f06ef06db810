import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { and, compare, numeral, operation, reference } from '../../src/logic/terms/build.js';
import { compileTerm, evaluateTerm } from '../../src/logic/evaluate.js';
import { EvaluationLimitError } from '../../src/logic/limits.js';
import { printTerm } from '../../src/logic/terms/print.js';
import type { Term, Variable } from '../../src/logic/terms/term.js';
import { isTotal } from '../../src/logic/analysis/totality.js';
import { BOOL, INT, NAT, NAT0, createSetType } from '../../src/logic/terms/type.js';
import { getNestedValues, type Value } from '../../src/logic/values/value.js';
import { bindVariables, ReferenceEvaluator, evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import {
  DIGIT,
  createEnvironmentArbitrary,
  createGeneratorArbitrary,
  MAYBE,
  createPredicateArbitrary,
  createTermArbitrary,
  VARIABLES,
  type TermGenerator,
} from '../support/terms.js';

const environmentLists = fc.array(createEnvironmentArbitrary(), { minLength: 8, maxLength: 8 });

test('compiled code agrees with the reference evaluator', async () => {
  await fc.assert(
    fc.property(
      fc.oneof(createTermArbitrary({ depth: 4 }), createTermArbitrary({ depth: 1 }), createPredicateArbitrary()),
      environmentLists,
      (term, rows) => {
        const compiled = compileTerm(term, VARIABLES);
        for (const values of rows) {
          const expected = evaluateReference(term, VARIABLES, values);
          expect(compiled(values)).toEqual(expected);
          expect(evaluateTerm(term, bindVariables(VARIABLES, values))).toEqual(expected);
          if (isTotal(term)) expect(expected).toBeDefined();
        }
      },
    ),
    createRunParameters(1200),
  );
});

/** Returns a binder over infinite types, with a condition in one of the forms that the planner supports. */
function createUnboundedBinder(generator: TermGenerator): Term {
  const variables = Array.from({ length: generator.pickOption([1, 1, 2]) }, () =>
    generator.createVariable(generator.pickOption([INT, INT, NAT, NAT0, DIGIT, MAYBE])),
  );
  const pickUnknown = () => reference(generator.pickOption(variables));
  const createAtom = (scope: readonly Variable[]): Term => {
    const createKnownTerm = () => generator.generateTerm(INT, scope, generator.pickOption([0, 0, 1]));
    const createOperand = generator.pickOption([
      pickUnknown,
      pickUnknown,
      () =>
        operation(
          generator.pickOption(['+', '-', '*']),
          INT,
          pickUnknown(),
          generator.pickOption([createKnownTerm, pickUnknown])(),
        ),
      () => operation('abs', INT, operation('-', INT, createKnownTerm(), pickUnknown())),
    ]);
    return generator.pickOption([
      () => compare(generator.pickOption(['=', '=', '<', '<=', '>', '>=']), createOperand(), createKnownTerm()),
      () => and(compare('<=', createKnownTerm(), pickUnknown()), compare('<', createOperand(), createKnownTerm())),
      () => operation('inset', BOOL, pickUnknown(), generator.generateTerm(setOfInt, scope, 1)),
      () => compare('=', operation('mod', INT, createKnownTerm(), pickUnknown()), numeral(0)),
      () => generator.generateTerm(BOOL, [...scope, ...variables], 1),
    ])();
  };
  const body = and(generator.generateFormula(createAtom, VARIABLES, 2), createAtom(VARIABLES));
  const binder = generator.pickOption(['exists', 'forall', 'unique', 'set'] as const);
  return {
    kind: 'bound',
    binder,
    bindings: variables.map((variable) => ({ variable, domain: undefined })),
    condition: binder === 'forall' ? operation('=>', BOOL, body, createAtom(VARIABLES)) : body,
    yields: binder === 'set' ? [operation('seq', INT, ...variables.map(reference))] : [],
    type: binder === 'set' ? createSetType(INT) : BOOL,
  };
}

const setOfInt = VARIABLES.find(({ name }) => name === 's')!.type;

const createBoundedEvaluator = (size: number) =>
  new ReferenceEvaluator(() => [null, ...Array.from({ length: 2 * size + 1 }, (_, i) => i - size)]);

test('a binder over an infinite type has the same value as over a sufficiently large finite subset', async () => {
  let [decidedCount, totalCount] = [0, 0];
  await fc.assert(
    fc.property(
      createGeneratorArbitrary(createUnboundedBinder, printTerm, false),
      createEnvironmentArbitrary(),
      (term, values) => {
        totalCount++;
        let actual: Value | undefined;
        try {
          actual = compileTerm(term, VARIABLES)(values);
        } catch (error) {
          if (error instanceof EvaluationLimitError) return;
          throw error;
        }
        decidedCount++;
        if (getNestedValues(actual ?? 0).some((value) => typeof value === 'number' && Math.abs(value) > 50)) return;
        const evaluateBounded = (size: number) =>
          createBoundedEvaluator(size).evaluateTerm(term, bindVariables(VARIABLES, values));
        // The small universe is fast to evaluate and nearly always sufficient.
        if (JSON.stringify(evaluateBounded(8)) !== JSON.stringify(actual)) expect(actual).toEqual(evaluateBounded(90));
      },
    ),
    createRunParameters(400),
  );
  expect(decidedCount / totalCount).toBeGreaterThan(0.7);
});
