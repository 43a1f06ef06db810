import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { and, compare, isOperation, numeral, operation, or, reference } from '../../../src/logic/terms/build.js';
import { toDisjunctiveNormalForm, toNegationNormalForm } from '../../../src/logic/analysis/normal-form.js';
import { printTerm } from '../../../src/logic/terms/print.js';
import { simplifyTerm } from '../../../src/logic/analysis/simplify.js';
import type { Term } from '../../../src/logic/terms/term.js';
import { INT, REAL } from '../../../src/logic/terms/type.js';
import { evaluateReference } from '../../support/reference-evaluator.js';
import { createRunParameters } from '../../support/runs.js';
import {
  createEnvironmentArbitrary,
  createGeneratorArbitrary,
  createPredicateArbitrary,
  createTermArbitrary,
  VARIABLES,
  type TermGenerator,
} from '../../support/terms.js';

const environmentLists = fc.array(createEnvironmentArbitrary(), { minLength: 10, maxLength: 10 });
const evaluateExpected = (term: Term, values: never) => evaluateReference(term, VARIABLES, values);

/** Returns a predicate with many bounds on few subjects, to exercise the merging of bounds. */
function createBoundsPredicate(generator: TermGenerator) {
  const [a, b, , x] = VARIABLES.map(reference) as [Term, Term, Term, Term];
  const subjects = [
    a,
    a,
    x,
    operation('-', INT, b, a),
    operation('*', INT, numeral(-2), a),
    operation('/', REAL, a, numeral(2)),
    generator.generateTerm(INT, VARIABLES, 1),
  ];
  const createAtom = () =>
    compare(
      generator.pickOption(['<', '<=', '>', '>=', '=', '<>']),
      generator.pickOption(subjects),
      generator.pickOption([numeral(generator.pickOption([0, 1, 2])), generator.pickOption(subjects)]),
    );
  return generator.pickOption([and, or])(
    createAtom(),
    createAtom(),
    generator.generateFormula(createAtom, VARIABLES, 1),
  );
}

test('simplifyTerm preserves the value, including undefinedness', async () => {
  await fc.assert(
    fc.property(
      fc.oneof(
        createTermArbitrary(),
        createPredicateArbitrary(),
        createGeneratorArbitrary(createBoundsPredicate, printTerm),
      ),
      environmentLists,
      (term, rows) => {
        const simplified = simplifyTerm(term);
        for (const values of rows)
          expect(evaluateExpected(simplified, values), printTerm(simplified)).toEqual(evaluateExpected(term, values));
      },
    ),
    createRunParameters(1200),
  );
});

const isCompound = (term: Term) => isOperation(term, 'and', 'or', 'not', '=>', '<=>', 'if') || term.kind === 'let';

function isNormal(term: Term): boolean {
  if (isOperation(term, 'and', 'or', 'if')) return term.args.every(isNormal);
  if (term.kind === 'let') return isNormal(term.body);
  return isOperation(term, 'not') ? !isCompound(term.args[0]!) : !isCompound(term);
}

test('negation normal form preserves the value', async () => {
  await fc.assert(
    fc.property(createPredicateArbitrary(), environmentLists, (term, rows) => {
      const normal = toNegationNormalForm(term);
      expect(isNormal(normal), printTerm(normal)).toBe(true);
      for (const values of rows) expect(evaluateExpected(normal, values)).toEqual(evaluateExpected(term, values));
    }),
    createRunParameters(400),
  );
});

test('some disjunct is true exactly where the term is', async () => {
  await fc.assert(
    fc.property(createPredicateArbitrary({ depth: 2 }), environmentLists, (term, rows) => {
      const form = toDisjunctiveNormalForm(term, 200);
      fc.pre(form !== undefined);
      for (const values of rows)
        expect(form!.some((disjunct) => evaluateExpected(disjunct, values) === true)).toBe(
          evaluateExpected(term, values) === true,
        );
    }),
    createRunParameters(400),
  );
});
