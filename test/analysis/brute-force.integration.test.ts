import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkProcess } from '../../src/analysis/check-process.js';
import { and, constant, createMembershipTest, or, reference } from '../../src/logic/terms/build.js';
import { createSetType } from '../../src/logic/terms/type.js';
import { createSetValue } from '../../src/logic/values/value.js';
import { parseInputs, parseResults } from '../../src/scenarios/case-json.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { createSourceFile } from '../../src/source/source-file.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { enumerateEnvironments, getSampleValues, createProcessArbitrary } from '../support/terms.js';

const SPAN = { file: createSourceFile('random.sofl', 'P'), start: 0, end: 1 };

/** Returns `process` with assumptions that restrict its inputs to the brute-force domain. */
function restrictToFiniteDomain(process) {
  const assumptions = process.inputs.map((input) =>
    createMembershipTest(
      reference(input),
      constant(createSetValue(getSampleValues(input.type)), createSetType(input.type)),
    ),
  );
  return { ...process, assumptions, span: SPAN };
}

/** Returns the faults at `inputValues`, found by enumerating every result. */
function findFaults(form, inputValues) {
  const evaluateTerm = (term, results = []) =>
    evaluateReference(term, [...form.inputVariables, ...form.results], [...inputValues, ...results]);
  const pre = evaluateTerm(form.pre);
  const matching = pre === true ? form.scenarios.filter(({ guard }) => evaluateTerm(guard) === true) : [];
  const guarded = pre === true && evaluateTerm(or(...form.scenarios.map(({ guard }) => guard)));
  const allowed = and(form.process.post, ...form.process.obligations);
  const resultCount = enumerateEnvironments(form.results).filter(
    (results) => evaluateTerm(allowed, results) === true,
  ).length;
  return {
    isAllowed: (results) => evaluateTerm(allowed, results) === true,
    severalResults: matching.length > 0 && resultCount > 1,
    met: matching.map(({ id }) => id),
    gap: pre === true && guarded === false,
    overlap: matching.length > 1,
    undefinedGuard: pre === undefined || guarded === undefined,
    noResult: matching.length > 0 && resultCount === 0,
  };
}

test('every verdict and every witness agrees with brute force', async () => {
  const verdictCounts = { proved: 0, refuted: 0, bounded: 0, unknown: 0 };
  const property = fc.property(createProcessArbitrary(), (random) => {
    const process = restrictToFiniteDomain(random);
    const form = deriveScenarios(process);
    const { checks, findings } = checkProcess(process);
    const faultsByInput = enumerateEnvironments(form.inputVariables).map((inputValues) =>
      findFaults(form, inputValues),
    );
    const isLive = (id) => faultsByInput.some(({ met: matching }) => matching.includes(id));
    const isProved = (...kinds) => checks.every(({ kind, verdict }) => !kinds.includes(kind) || verdict === 'proved');
    const hasFault = (fault) => faultsByInput.some((faults) => faults[fault]);

    if (isProved('gap')) expect(hasFault('gap')).toBe(false);
    if (isProved('overlap')) expect(hasFault('overlap')).toBe(false);
    if (isProved('undefined')) expect(hasFault('undefinedGuard')).toBe(false);
    if (isProved('undefined', 'unsatisfiable', 'invariant')) expect(hasFault('noResult')).toBe(false);
    if (isProved('underdetermined')) expect(hasFault('severalResults')).toBe(false);
    if (isProved('dead')) expect(form.scenarios.every(({ id }) => isLive(id))).toBe(true);

    for (const { kind, witness, scenarios } of findings) {
      if (kind === 'dead')
        expect(
          scenarios.length > 0
            ? scenarios.some(isLive)
            : hasFault('gap') || form.scenarios.some(({ id }) => isLive(id)),
        ).toBe(false);
      if (!witness) continue;
      const faults = findFaults(form, parseInputs(process, witness));
      if (kind === 'gap') expect(faults.gap).toBe(true);
      else if (kind === 'underdetermined') {
        const [first, second] = witness.results.map((results) => parseResults(process, results));
        expect([faults.isAllowed(first), faults.isAllowed(second)]).toEqual([true, true]);
        expect(first).not.toEqual(second);
      } else if (kind === 'overlap') expect(faults.met).toEqual(expect.arrayContaining(scenarios));
      else expect(faults.noResult || (kind === 'undefined' && faults.undefinedGuard)).toBe(true);
    }
    for (const { verdict } of checks) verdictCounts[verdict]++;
  });
  await fc.assert(property, createRunParameters(60));
  expect(verdictCounts.refuted).toBeGreaterThan(0.1 * verdictCounts.proved);
  expect(verdictCounts.bounded + verdictCounts.unknown).toBeLessThan(0.05 * verdictCounts.proved);
});
