import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePredicate, compileTerm } from '../../../src/logic/evaluate.js';
import { EvaluationLimitError } from '../../../src/logic/limits.js';
import { and, compare, constant, reference } from '../../../src/logic/terms/build.js';
import { printType } from '../../../src/logic/terms/print.js';
import { getFreeVariables, substituteVariables } from '../../../src/logic/terms/traverse.js';
import type { Assertion } from '../../../src/solving/smt/assertion.js';
import { collectNodes } from '../../../src/solving/smt/formulas/formula.js';
import { EncodedProblem } from '../../../src/solving/smt/problem.js';
import { solveAssertions, solveCondition } from '../../../src/solving/smt/solve.js';
import { checkSatOnce, Z3Session } from '../../../src/solving/smt/z3/session.js';
import { createRunParameters } from '../../support/runs.js';
import { parseProcess } from '../../support/sofl.js';
import {
  createEnvironmentArbitrary,
  createPredicateArbitrary,
  createTermArbitrary,
  enumerateEnvironments,
  VARIABLES,
} from '../../support/terms.js';

const STEP_LIMIT = 300_000;

/**
 * Returns assertions that fix the variables to `values`: `right` asserts the evaluator's result for `term`, and `wrong`
 * its negation.
 */
function createAssertions(term, values) {
  const free = getFreeVariables(term);
  const bindings = VARIABLES.flatMap((variable, i) =>
    free.has(variable) ? compare('=', reference(variable), constant(values[i], variable.type)) : [],
  );
  const inputAssertion: Assertion = { term: and(...bindings), is: 'true' };
  let value;
  try {
    value = compileTerm(term, VARIABLES)(values);
  } catch (error) {
    fc.pre(!(error instanceof EvaluationLimitError));
    throw error;
  }
  const equality = compare('=', term, value === undefined ? term : constant(value, term.type));
  const right: Assertion = value === undefined ? { term, is: 'undefined' } : { term: equality, is: 'true' };
  const wrong: Assertion = { term: equality, is: value === undefined ? 'true' : 'untrue' };
  return { right: [inputAssertion, right], wrong: [inputAssertion, wrong] };
}

/** Returns Z3's result for one encoding of `assertions`, without model validation. */
function checkEncoding(assertions, size, side: 'underApproximation' | 'overApproximation') {
  const problem = new EncodedProblem(
    VARIABLES,
    getFreeVariables(and(...assertions.map(({ term }) => compare('=', term, term)))),
    {
      sizeBound: size,
      anyChoice: false,
      intervals: new Map(),
    },
  );
  const formula = problem.encodeAssertions(assertions, 10 * STEP_LIMIT)[side];
  // An uninterpreted value, such as a large power set, is unconstrained.
  fc.pre(
    side === 'overApproximation' ||
      collectNodes([formula]).every(({ kind, name }) => kind !== 'unknown' || /^v\d/.test(name)),
  );
  return checkSatOnce(new Z3Session(formula, size === Infinity ? 'proof' : 'search'), STEP_LIMIT).kind;
}

test('the bounded encoding admits exactly the value that the evaluator computes, including undefined', async () => {
  let exactCount = 0;
  const property = fc.property(createTermArbitrary(), createEnvironmentArbitrary(), (term, values) => {
    const { right, wrong } = createAssertions(term, values);
    expect(checkEncoding(right, 4, 'overApproximation')).not.toBe('unsat');
    expect(checkEncoding(wrong, 4, 'underApproximation')).not.toBe('sat');
    if (checkEncoding(right, 4, 'underApproximation') === 'sat') exactCount++;
  });
  await fc.assert(property, createRunParameters(300));
  expect(exactCount).toBeGreaterThan(0.9 * createRunParameters(300).numRuns);
});

test.each([
  'sum(q)',
  'sum(s)',
  'sum([x, a])',
  'min(q)',
  'max(s)',
  'max(w)',
  'min([w, "b"])',
  'min(a, x)',
  'max(a, b)',
  'ceil(x)',
  'reverse(q)',
  'count(q, a)',
  'sorted(q)',
  'sorted([w, "b"])',
  'permutation(conc(q, [a]), conc([b], q))',
  'ord(ch)',
  'chr(a)',
  'lower(conc(w, "Z["))',
  'upper(w)',
  'upper(ch)',
  'matches(w, "b?a")',
  'matches(conc(w, [ch]), "(?!bab)[a-z]+b")',
  "ch < 'b'",
  'w <= "b"',
  "[ch, ..., 'c']",
  '[k + a | k in q & k <> b]',
])('the evaluator and the solver agree on %s', async (expression) => {
  const { inputs, post } = parseProcess(
    `process P(${VARIABLES.filter(({ type }) => !type.name)
      .map(({ name, type }) => `${name}: ${printType(type)}`)
      .join()}) y: universal post y = (${expression}) end_process;`,
    'P',
  );
  const references = inputs.map((input) => [input, reference(VARIABLES.find(({ name }) => name === input.name))]);
  const term = substituteVariables(post.args[1], new Map(references));
  const property = fc.property(createEnvironmentArbitrary(), (values) => {
    const { right, wrong } = createAssertions(term, values);
    expect(checkEncoding(right, 4, 'underApproximation')).toBe('sat');
    expect(checkEncoding(wrong, 4, 'underApproximation')).toBe('unsat');
    expect(checkEncoding(right, Infinity, 'overApproximation')).not.toBe('unsat');
  });
  await fc.assert(property, createRunParameters(6));
});

test('the over-approximation never excludes the true value', async () => {
  const property = fc.property(createTermArbitrary(), createEnvironmentArbitrary(), (term, values) => {
    expect(checkEncoding(createAssertions(term, values).right, Infinity, 'overApproximation')).not.toBe('unsat');
  });
  await fc.assert(property, createRunParameters(200));
});

test('a satisfiable condition is never unsat, and is sat in over 95% of cases', async () => {
  const variablePairs = fc.subarray(VARIABLES, { minLength: 2, maxLength: 2 });
  const problems = variablePairs.chain((variables) =>
    createPredicateArbitrary({ variables }).map((condition) => [condition, variables] as const),
  );
  const counts = { satisfiable: 0, sat: 0, unsat: 0 };
  const property = fc.property(problems, ([condition, variables]) => {
    const isSatisfied = compilePredicate(condition, variables);
    const result = solveCondition(condition, variables, { budgetFactor: 0.1, maxSize: 4 });
    if (result.kind === 'sat') expect(isSatisfied(result.values)).toBe(true);
    if (result.kind === 'unsat') counts.unsat++;
    if (!enumerateEnvironments(variables).some(isSatisfied)) return;
    expect(result.kind).not.toBe('unsat');
    expect(
      solveAssertions([{ term: condition, is: 'true' }], variables, { budgetFactor: 0.1, anyChoice: true }).kind,
    ).not.toBe('unsat');
    counts.satisfiable++;
    if (result.kind === 'sat') counts.sat++;
  });
  await fc.assert(property, createRunParameters(150));
  expect(counts.sat).toBeGreaterThan(0.95 * counts.satisfiable);
  expect(counts.unsat).toBeGreaterThan(0);
});
