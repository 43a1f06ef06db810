import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { buildFailureSuite } from '../../src/conformance/failure-suite.js';
import { planProcess } from '../../src/suites/suite-plan.js';
import { generateSuiteText, writeTemporaryFile } from '../conformance/support.js';
import { evaluateReference } from '../support/reference-evaluator.js';
import { createRunParameters } from '../support/runs.js';
import { parseValidSpecification } from '../support/sofl.js';
import { createProcessArbitrary } from '../support/terms.js';

const createCapSpecification = (limit: number, type = 'nat0') =>
  parseValidSpecification(
    `process Cap(x: ${type}) y: nat0 pre x <= ${limit} post y = (if x > 50 then 50 else x) end_process;`,
  );

test('on random processes, each case satisfies its test condition and each expected result the postcondition', async () => {
  await fc.assert(
    fc.property(createProcessArbitrary(), (process) => {
      const { form, generateCases } = planProcess(process, { cases: 12 });
      for (const { origin, scenario, inputValues, expected } of generateCases()) {
        const isTrue = (term) => evaluateReference(term, form.inputVariables, inputValues) === true;
        expect(isTrue(process.pre)).toBe(origin !== 'invalid');
        if (origin === 'gap') expect(form.scenarios.some(({ guard }) => isTrue(guard))).toBe(false);
        if (scenario) expect(isTrue(scenario.guard)).toBe(true);
        if (expected)
          expect(
            evaluateReference(process.post, [...form.inputVariables, ...form.results], [...inputValues, ...expected]),
          ).toBe(true);
      }
    }),
    createRunParameters(25),
  );
});

describe('replay', () => {
  const correct = { function: (x) => Math.min(x, 50) };
  const faulty = { function: (x) => (x > 51 ? 50 : x) };

  test('judges a saved suite by the current specification, and reports stale cases', async () => {
    const suite = writeTemporaryFile('suite.json', await generateSuiteText(createCapSpecification(100), { cases: 40 }));
    expect(await runTest(createCapSpecification(100), correct, { suite })).toMatchObject({
      ok: true,
      processes: [{ cases: 40, unjudged: [] }],
    });
    const [changed] = (await runTest(createCapSpecification(60, 'nat'), correct, { suite })).processes;
    expect(changed.unjudged.map(({ kind, reason }) => `${kind}: ${reason}`).sort()).toEqual([
      'stale: it does not meet the precondition',
      'stale: x is not a value of nat',
    ]);
    expect(changed.cases + changed.unjudged[0].count + changed.unjudged[1].count).toBe(40);
  });

  test('saved failures fail again until the fault is fixed', async () => {
    const suite = writeTemporaryFile(
      'failures.json',
      JSON.stringify(buildFailureSuite(await runTest(createCapSpecification(100), faulty))),
    );
    expect((await runTest(createCapSpecification(100), faulty, { suite })).processes).toMatchObject([
      { cases: 1, failures: [{ inputs: { x: 51 } }] },
    ]);
    expect((await runTest(createCapSpecification(100), correct, { suite })).ok).toBe(true);
  });

  test('reads a suite of format version 1', async () => {
    const cases = [
      { scenario: 'S1', origin: 'input', inputs: { x: 51 }, state: {}, expected: { outputs: { y: 50 }, state: {} } },
    ];
    const saved = { format: 'vibrato-suite', version: 1, seed: 1, processes: [{ name: 'Cap', scenarios: [], cases }] };
    expect(
      (
        await runTest(createCapSpecification(100), faulty, {
          suite: writeTemporaryFile('v1.json', JSON.stringify(saved)),
        })
      ).processes[0].failed,
    ).toBe(1);
  });

  test('a corrupted suite yields a VibratoError or a verdict, never a crash', async () => {
    const text = await generateSuiteText(createCapSpecification(100), { cases: 4 });
    const edits = fc.tuple(
      fc.nat(text.length),
      fc.nat(12),
      fc.constantFrom('', '"', 'null', '[]', '{}', '-1', '1e999', '"x"', ','),
    );
    await fc.assert(
      fc.asyncProperty(edits, async ([offset, length, insert]) => {
        const suite = writeTemporaryFile('suite.json', text.slice(0, offset) + insert + text.slice(offset + length));
        const outcome = await runTest(createCapSpecification(100), correct, { suite }).then(
          ({ processes: [{ failed }] }) => `failed ${failed}`,
          (error) => error.name,
        );
        expect(['failed 0', 'VibratoError']).toContain(outcome);
      }),
      createRunParameters(60),
    );
  });
});
