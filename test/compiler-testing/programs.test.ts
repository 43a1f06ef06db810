import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FEATURES, FEATURE_IDS } from '../../src/compiler-testing/features/catalog.js';
import { createProbeProgram } from '../../src/compiler-testing/features/feature.js';
import { STATIC_RULES, createInvalidProgram } from '../../src/compiler-testing/features/static-errors.js';
import { getUsedFeatures } from '../../src/compiler-testing/features/usage.js';
import { findImplementationDefined } from '../../src/compiler-testing/programs/implementation-defined.js';
import { generateSwarmProgram } from '../../src/compiler-testing/programs/generate-swarm-program.js';
import { createTestProgram, parseValidProgram } from '../../src/compiler-testing/programs/test-program.js';
import { reduceFailure } from '../../src/compiler-testing/reduction/reduce.js';
import { Random } from '../../src/solving/random.js';
import { loadProgram } from '../../src/snl/load.js';
import { createSourceFile } from '../../src/source/source-file.js';
import { createRunParameters } from '../support/runs.js';
import { compileAndRun } from './example-compiler.js';

const formatLines = (values) => values.map((value) => `${value}\n`).join('');

describe('probes', () => {
  const specifiedFeatures = FEATURE_IDS.filter((id) => !FEATURES[id].isUnspecified);

  test.each(specifiedFeatures)('the probes of %s use that feature, and every input has defined behaviour', (id) => {
    for (const probe of FEATURES[id].probes) {
      const { checked, runs: referenceRuns } = createProbeProgram(FEATURES[id], probe);
      expect(referenceRuns).toHaveLength(probe.length - 1);
      expect(findImplementationDefined(checked)).toEqual([]);
      if (!FEATURES[id].verbatim) expect(referenceRuns.flatMap((run) => getUsedFeatures(checked, run))).toContain(id);
    }
  });

  test('each invalid program has exactly one error, in any nesting context', () => {
    const random = new Random(1);
    for (const violation of STATIC_RULES.flatMap(({ violations }) => violations)) {
      for (const text of [
        createInvalidProgram(violation),
        ...[1, 2, 3, 4].map(() => createInvalidProgram(violation, random)),
      ]) {
        expect(loadProgram(createSourceFile('', text)).diagnostics, text).toMatchObject([{ severity: 'error' }]);
      }
    }
  });
});

describe('reference runs', () => {
  const getReferenceRuns = (body, input = []) =>
    createTestProgram(parseValidProgram(`program p var integer x; begin ${body} end.`), [input]).runs;

  test('a run with undefined behaviour is discarded', () => {
    expect(getReferenceRuns('write(x)')).toEqual([]);
    expect(getReferenceRuns('read(x); write(x + 1)', [2 ** 31 - 1])).toEqual([]);
    expect(getReferenceRuns('read(x)')).toEqual([]);
    expect(getReferenceRuns('while 0 < 1 do x := 1 endwh')).toEqual([]);
  });

  test('a run that fails a run-time check keeps its output up to the check', () => {
    expect(getReferenceRuns('read(x); write(1); write(1 / x)', [0, 9])).toMatchObject([
      { input: [0], expected: [1], stopsAt: {} },
    ]);
  });

  test.each(['write(x / 0)', 'write(x / (3 - 3))', 'write(65536 * 65536)', "write('a')", 'write(r)', 'write(r.xs)'])(
    '%s is implementation-defined',
    (statement) => {
      const variables = 'integer x; record integer f; array [0..1] of integer xs; end r;';
      const text = `program p var ${variables} begin write(r.f); write(r.xs[0]); ${statement} end.`;
      expect(findImplementationDefined(createTestProgram(parseValidProgram(text), []).checked)).toHaveLength(1);
    },
  );
});

describe('swarm programs', () => {
  test('they avoid faulty features, and an independent compiler matches the reference output', async () => {
    const avoidable = FEATURE_IDS.filter((id) => !['assignment', 'read'].includes(id));
    await fc.assert(
      fc.property(fc.nat(), fc.subarray(avoidable, { maxLength: 8 }), (seed, faultyFeatures) => {
        const { text, checked, runs: referenceRuns } = generateSwarmProgram(new Random(seed), new Set(faultyFeatures));
        expect(text).toMatch(/^[ -~\n]*$/);
        expect(referenceRuns.length).toBeGreaterThan(0);
        for (const run of referenceRuns) {
          expect(getUsedFeatures(checked, run).filter((id) => faultyFeatures.includes(id))).toEqual([]);
          expect(compileAndRun(text, formatLines(run.input))).toMatchObject({
            code: 0,
            stdout: formatLines(run.expected),
          });
        }
      }),
      createRunParameters(40),
    );
  });

  test('a failing program is reduced to a few lines that still fail', async () => {
    const findFailure = (testProgram) => {
      const [run] = testProgram.runs;
      const { code, stdout } = compileAndRun(testProgram.text, formatLines(run.input), ['ignored-low-bound']);
      return code === 0 && stdout !== formatLines(run.expected)
        ? { kind: 'wrong-output', testProgram, run, actual: [] }
        : undefined;
    };
    const random = new Random(1);
    const lineCounts = [];
    while (lineCounts.length < 3) {
      const start = findFailure(generateSwarmProgram(random, new Set()));
      if (!start) continue;
      const { failure } = await reduceFailure(start, {
        isAdmissible: () => true,
        retestProgram: async (candidate) => findFailure(candidate),
        concurrency: 1,
      });
      expect(
        findFailure(createTestProgram(parseValidProgram(failure.testProgram.text), [failure.run.input])),
      ).toBeDefined();
      lineCounts.push(failure.testProgram.text.trimEnd().split('\n').length);
    }
    expect(lineCounts.sort((a, b) => a - b)[1]).toBeLessThanOrEqual(12);
  });
});
