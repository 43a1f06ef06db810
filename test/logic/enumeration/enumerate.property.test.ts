import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  and,
  compare,
  createMembershipTest,
  numeral,
  operation,
  createQuantifier,
  reference,
} from '../../../src/logic/terms/build.js';
import { backend } from '../../../src/logic/compiler/compiler.js';
import { compileTerm } from '../../../src/logic/evaluate.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../../../src/logic/limits.js';
import { printTerm } from '../../../src/logic/terms/print.js';
import { planEnumeration } from '../../../src/logic/enumeration/enumerate.js';
import type { Operator, Term, Variable } from '../../../src/logic/terms/term.js';
import { BOOL, INT, createSeqType, createSetType, type Type } from '../../../src/logic/terms/type.js';
import {
  internFieldNames,
  getValueKey,
  createMapValue,
  RecordValue,
  createSetValue,
  type Value,
} from '../../../src/logic/values/value.js';
import { bindVariables, ReferenceEvaluator } from '../../support/reference-evaluator.js';
import { createRunParameters } from '../../support/runs.js';
import {
  DIGIT,
  createEnvironmentArbitrary,
  createGeneratorArbitrary,
  SET,
  VARIABLES,
  type TermGenerator,
} from '../../support/terms.js';

const DIGITS = [0, 1, 2, 3];
const shortDigitLists = [[], ...DIGITS.map((a) => [a]), ...DIGITS.flatMap((a) => DIGITS.map((b) => [a, b]))];
const fields = ['f', 'g'].map((name) => ({ name, type: DIGIT }));

/** Maps compound types to all their values with at most two elements. */
const UNIVERSES = new Map<Type, Value[]>([
  [createSetType(DIGIT), shortDigitLists.filter(([a, b]) => b === undefined || a! < b).map(createSetValue)],
  [createSeqType(DIGIT), shortDigitLists],
  [
    { kind: 'map', key: DIGIT, value: DIGIT },
    shortDigitLists
      .filter(([a, b]) => b === undefined || a! < b)
      .flatMap((keys) =>
        shortDigitLists
          .filter(({ length }) => length === keys.length)
          .map((values) => createMapValue(keys.map((key, i) => [key, values[i]!]))),
      ),
  ],
  [
    { kind: 'record', fields, tuple: false },
    shortDigitLists.filter(({ length }) => length === 2).map((pair) => new RecordValue(internFieldNames(fields), pair)),
  ],
]);

/** Returns an unknown of a compound type, and a condition that restricts it to the type's entry in `UNIVERSES`. */
function createProblem(generator: TermGenerator): { unknown: Variable; condition: Term } {
  const unknown = generator.createVariable(generator.pickOption([...UNIVERSES.keys()]));
  const { kind } = unknown.type;
  const applyToUnknown = (op: Operator, type: Type, ...otherArgs: Term[]) =>
    operation(op, type, reference(unknown), ...otherArgs);
  const keys = kind === 'set' ? reference(unknown) : applyToUnknown(kind === 'seq' ? 'inds' : 'dom', SET);
  const members =
    kind === 'set' ? keys : generator.pickOption([keys, applyToUnknown(kind === 'seq' ? 'elems' : 'rng', SET)]);
  const size = kind === 'seq' ? applyToUnknown('len', INT) : operation('card', INT, keys);
  const accessElement = (key: Term): Term =>
    kind === 'record'
      ? { kind: 'field', of: reference(unknown), name: generator.pickOption(['f', 'g']), type: INT }
      : kind === 'set'
        ? key
        : applyToUnknown(kind === 'seq' ? 'index' : 'lookup', INT, key);
  const createAtom = (scope: readonly Variable[]): Term => {
    const createKnownTerm = (type = INT, inner = scope) =>
      generator.generateTerm(type, inner, generator.pickOption([0, 0, 1]));
    const createComparison = (a: Term, b: Term) => compare(generator.pickOption(['=', '=', '<', '>=', '<>']), a, b);
    const boundVariable = generator.createVariable(INT);
    const createForall = (domain: Term, body: Term) =>
      createQuantifier('forall', [{ variable: boundVariable, domain }], body);
    const previous = operation('-', INT, reference(boundVariable), numeral(1));
    if (kind === 'record')
      return createComparison(
        accessElement(createKnownTerm()),
        generator.pickOption([
          createKnownTerm,
          () => operation('+', INT, accessElement(createKnownTerm()), createKnownTerm()),
        ])(),
      );
    return generator.pickOption([
      () => createComparison(size, createKnownTerm()),
      () => createComparison(accessElement(createKnownTerm()), createKnownTerm()),
      () => compare('=', members, createKnownTerm(SET)),
      () =>
        operation(
          'subset',
          BOOL,
          ...generator.pickOption([
            [members, createKnownTerm(SET)],
            [createKnownTerm(SET), members],
          ]),
        ),
      () => createMembershipTest(createKnownTerm(), members),
      () =>
        createForall(
          generator.pickOption([keys, keys, createKnownTerm(SET)]),
          createComparison(accessElement(reference(boundVariable)), createKnownTerm(INT, [...scope, boundVariable])),
        ),
      () =>
        createForall(
          createKnownTerm(SET),
          createComparison(accessElement(reference(boundVariable)), accessElement(previous)),
        ),
      () => createForall(members, createComparison(reference(boundVariable), createKnownTerm())),
    ])();
  };
  const sizeBound = kind === 'record' ? and() : compare('<=', size, numeral(2));
  return {
    unknown,
    condition: and(sizeBound, generator.generateFormula(createAtom, VARIABLES, generator.pickOption([0, 1, 1, 2]))),
  };
}

const problems = createGeneratorArbitrary(
  createProblem,
  ({ unknown, condition }) => `${unknown.type.kind}: ${printTerm(condition)}`,
  false,
);
const bruteForceEvaluator = new ReferenceEvaluator((type) => UNIVERSES.get(type)!);

test('the planner enumerates exactly the collections and records that satisfy a condition', async () => {
  await fc.assert(
    fc.property(problems, createEnvironmentArbitrary(), ({ unknown, condition }, values) => {
      const solutionKeys = new Set<string>();
      const visit = (solution: readonly (Value | undefined)[]) =>
        solutionKeys.add(getValueKey(solution[values.length])).size < 0;
      const { complete } = planEnumeration(backend, VARIABLES, [unknown], condition)(values, visit, true);
      const isSolution = (value: Value) =>
        bruteForceEvaluator.evaluateTerm(condition, bindVariables([...VARIABLES, unknown], [...values, value])) ===
        true;
      expect(complete).toBe(true);
      expect(solutionKeys).toEqual(new Set(UNIVERSES.get(unknown.type)!.filter(isSolution).map(getValueKey)));
    }),
    createRunParameters(300),
  );
});

test('a quantifier over collections distinguishes false from undefined, or exceeds a limit', async () => {
  await fc.assert(
    fc.property(problems, createEnvironmentArbitrary(), ({ unknown, condition }, values) => {
      const term = createQuantifier('exists', [{ variable: unknown, domain: undefined }], condition);
      const actual = tryWithinStepLimit(compileTerm(term, VARIABLES), values);
      const expected = bruteForceEvaluator.evaluateTerm(term, bindVariables(VARIABLES, values));
      if (actual instanceof EvaluationLimitError) expect(expected).not.toBe(true);
      else expect(actual).toBe(expected);
    }),
    createRunParameters(300),
  );
});
