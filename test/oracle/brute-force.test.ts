import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { and } from '../../src/logic/terms/build.js';
import type { Term } from '../../src/logic/terms/term.js';
import { hasFreeVariable } from '../../src/logic/terms/traverse.js';
import type { Value } from '../../src/logic/values/value.js';
import { createResultEnumerator, createUniquenessCheck } from '../../src/oracle/expected-results.js';
import { createOracle } from '../../src/oracle/oracle.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import type { Process } from '../../src/sofl/specification.js';
import { bindVariables, ReferenceEvaluator, evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { enumerateEnvironments, createProcessArbitrary } from '../support/terms.js';

/** Returns every input that satisfies `pre` with its allowed results, and all candidate results. */
function enumerateCases(process: Process) {
  const variables = [...process.inputs, ...process.outputs];
  const isTrue = (term: Term, inputValues: Value[], results: Value[] = []) =>
    evaluateReference(term, variables, [...inputValues, ...results]) === true;
  const candidates = enumerateEnvironments(process.outputs);
  const required = and(process.post, ...process.obligations);
  const cases = enumerateEnvironments(process.inputs)
    .filter((inputValues) => isTrue(process.pre, inputValues))
    .map((inputValues) => ({
      inputValues,
      allowed: candidates.filter((results) => isTrue(required, inputValues, results)),
    }));
  return { holds: isTrue, candidates, cases };
}

test('the scenario form is equivalent to the postcondition', async () => {
  await fc.assert(
    fc.property(createProcessArbitrary(), (process) => {
      const { scenarios } = deriveScenarios(process);
      const { holds: isTrue, candidates, cases } = enumerateCases(process);
      expect(scenarios.filter(({ guard }) => hasFreeVariable(guard, process.outputs))).toEqual([]);
      for (const { inputValues } of cases) {
        const matching = scenarios.filter(({ guard }) => isTrue(guard, inputValues));
        const derived = candidates.map((results) =>
          matching.some(({ defining }) => isTrue(defining, inputValues, results)),
        );
        expect(derived).toEqual(candidates.map((results) => isTrue(process.post, inputValues, results)));
      }
    }),
    createRunParameters(150),
  );
});

test('expected results and uniqueness agree with brute force, and are never unknown on finite types', async () => {
  await fc.assert(
    fc.property(createProcessArbitrary(), (process) => {
      const form = deriveScenarios(process);
      const [findExpected, hasUniqueResult] = [createResultEnumerator(form), createUniquenessCheck(form)];
      for (const { inputValues, allowed } of enumerateCases(process).cases) {
        const expectedResult = findExpected(inputValues);
        if (expectedResult.kind === 'result') expect(allowed).toContainEqual(expectedResult.results);
        else expect([expectedResult.kind, allowed]).toEqual(['none', []]);
        expect(hasUniqueResult(inputValues)).toBe(allowed.length === 1);
      }
    }),
    createRunParameters(150),
  );
});

test('the oracle passes exactly the allowed results, and reports spec-fault if there are none', async () => {
  await fc.assert(
    fc.property(createProcessArbitrary(), fc.nat(), (process, pick) => {
      const oracle = createOracle(deriveScenarios(process));
      const { candidates, cases } = enumerateCases(process);
      for (const { inputValues, allowed } of cases.filter((_, i) => i % 4 === pick % 4)) {
        for (const results of candidates) {
          const verdict = oracle(inputValues, results);
          if (allowed.includes(results)) expect(verdict.kind).toBe('pass');
          else if (allowed.length > 0) expect(verdict).toMatchObject({ kind: 'wrong-result' });
          else expect(['spec-fault', 'unspecified']).toContain(verdict.kind);
          expect(verdict.expected?.kind).not.toBe('unknown');
        }
      }
    }),
    createRunParameters(100),
  );
});

test('the oracle accepts the result of every choice strategy', async () => {
  await fc.assert(
    fc.property(createProcessArbitrary({ choice: true }), fc.nat(5), (process, pick) => {
      const oracle = createOracle(deriveScenarios(process));
      const chooser = new ReferenceEvaluator(undefined, (options) => pick % options);
      const required = and(process.post, ...process.obligations);
      const { candidates, cases } = enumerateCases(process);
      for (const { inputValues } of cases) {
        for (const results of candidates) {
          const env = bindVariables([...process.inputs, ...process.outputs], [...inputValues, ...results]);
          if (chooser.evaluateTerm(required, env) === true) expect(oracle(inputValues, results).kind).toBe('pass');
        }
      }
    }),
    createRunParameters(100),
  );
});
