import { setImmediate } from 'node:timers/promises';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import schema from '../../schemas/compiler.schema.json' with { type: 'json' };
import type { CompilerOptions } from '../../src/compiler-testing/options.js';
import { runCompilerTest } from '../../src/compiler-testing/run-compiler-test.js';
import { requireProgram } from '../../src/snl/load.js';
import { createRunner } from '../../src/snl/runtime/run.js';
import { parseSpecification } from '../../src/sofl/load.js';
import { readSource } from '../../src/source/read-source.js';
import { createSourceFile } from '../../src/source/source-file.js';
import { compileAndRun, InProcessDriver } from './example-compiler.js';
import { createRunParameters } from '../support/runs.js';

const validate = new Ajv().compile(schema);

async function testExampleCompiler(faults: (string | RegExp)[], options: Partial<CompilerOptions> = {}, jobs = 1) {
  const compiler = { command: ['snlc', '{source}'] };
  const result = await runCompilerTest({ compiler, ...options }, async () => new InProcessDriver(faults, jobs));
  validate(JSON.parse(JSON.stringify(result)));
  expect(validate.errors).toBeNull();
  return result;
}

/** Disables relation inference, which dominates the run time and is tested separately. */
const NO_INFERENCE = { oracles: ['reference'] } as const;

function loadExample(name: string) {
  const specification = parseSpecification([readSource(`specs/compiler/${name}.sofl`)]);
  return { programs: [`specs/compiler/${name}.snl`], specification };
}

describe('generated programs', () => {
  test('a correct compiler has no finding, and passes every specified feature', async () => {
    const { seed, numRuns } = createRunParameters(40);
    const result = await testExampleCompiler([], { written: 220 + numRuns, seed, ...NO_INFERENCE });
    expect(result).toMatchObject({ ok: true, findings: [], reductions: 0 });
    const others = result.features.filter(({ status }) => status !== 'right').map(({ id, status }) => [id, status]);
    expect(others).toEqual([
      ['overflow', 'differs'],
      ['unset-local', 'differs'],
    ]);
    expect(result.ecpmr.filter(({ name, classes }) => name.startsWith('mix') && classes.length > 1)).not.toEqual([]);
    expect(result.sliceOnlyFindings).toBe(0);
  });

  test('a correct compiler satisfies the relations inferred for a built-in program', async () => {
    const { ok, ecpmr } = await testExampleCompiler([], { written: 20 });
    const mappings = ecpmr[0].relations.flatMap((relation) => relation.mappings);
    expect(ok).toBe(true);
    expect(mappings.some(({ tuples }) => tuples > 0)).toBe(true);
    expect(mappings.filter(({ broken }) => broken > 0)).toEqual([]);
  });

  test('each injected fault is reported once, with a reduced program that reproduces it', async () => {
    const featuresByFault = {
      'right-grouping': ['subtraction-chain', 'division-chain'],
      'floor-division': ['negative-division'],
      'short-constants': ['large-constant'],
      'compare-by-subtraction': ['extreme-comparison'],
      'stale-after-read': ['constant-then-read'],
      'stale-after-branch': ['constant-in-branch'],
      'shared-arguments': ['array-by-value', 'record-by-value'],
      'dynamic-link': ['static-link'],
      'unchecked-index': ['index-check'],
      'unchecked-division': ['division-check'],
      'uncounted-arguments': ['argument-count'],
    };
    const faults = Object.keys(featuresByFault);
    const { features, findings, ok } = await testExampleCompiler(faults, { written: 300, ...NO_INFERENCE });
    expect(ok).toBe(false);
    expect(features.filter(({ status }) => status === 'wrong').map(({ id }) => id)).toEqual(
      Object.values(featuresByFault).flat(),
    );
    expect(findings).toHaveLength(faults.length);
    const lines = findings.map(({ program }) => program.trimEnd().split('\n').length).sort((a, b) => a - b);
    expect(lines[lines.length >> 1]).toBeLessThanOrEqual(12);
    for (const { program, input, expected, actual } of findings.filter(({ kind }) => kind === 'wrong-output')) {
      const reference = createRunner(requireProgram(createSourceFile('', program)))(input);
      expect(reference).toMatchObject({ output: expected, fault: undefined, unspecifiedBehaviors: [] });
      expect(compileAndRun(program, input.join('\n'), faults).stdout).toBe(
        actual.map((value) => `${value}\n`).join(''),
      );
      expect(actual).not.toEqual(expected);
    }
  });

  test('a rejected construct is one finding, and masks no other fault', async () => {
    const unnamedTypes = /(var|\n) +(array|record) /;
    const twoParameters = /procedure \w+\([^)]*;/;
    const faults = [unnamedTypes, twoParameters, 'lost-spill', 'unchecked-index'];
    const { features, notes, findings } = await testExampleCompiler(faults, { written: 140, ...NO_INFERENCE });
    expect(features.filter(({ status }) => /wrong|rejected/.test(status)).map(({ id }) => id)).toEqual([
      'deep-expression',
      'unnamed-type',
      'several-parameters',
      'index-check',
    ]);
    expect(findings).toHaveLength(4);
    expect(notes.join()).toContain('each type was given a name');
    expect(findings.at(-1).program).toMatch(/type \w+ = array/);
  });

  test('swarm programs detect a fault whose probes did not run', async () => {
    const { findings } = await testExampleCompiler(['dynamic-link', 'ignored-low-bound'], {
      written: 40,
      ...NO_INFERENCE,
    });
    expect(findings[0].title).toMatch(/does not start at 0|rather than 0$/);
    expect(findings[0].program.split('\n').length).toBeLessThan(30);
  });

  test('the result does not depend on the number of concurrent jobs', async () => {
    const results = [];
    for (const jobs of [1, 4])
      results.push(await testExampleCompiler(['right-grouping', 'floor-division'], { written: 19 }, jobs));
    expect(results[0].findings.length).toBeGreaterThan(1);
    expect(JSON.stringify(results[1])).toBe(JSON.stringify(results[0]));
  });

  test('sliced programs run concurrently, and the result does not depend on their completion order', async () => {
    async function runWithDelays(getDelayTurns: (jobIndex: number) => number) {
      const driver = new InProcessDriver(['dynamic-link', 'lost-spill'], 64);
      const executeJob = driver.executeJob.bind(driver);
      let [jobCount, activeCount, maxActiveCount] = [0, 0, 0];
      driver.executeJob = async (job) => {
        activeCount++;
        for (let turn = getDelayTurns(jobCount++); turn > 0; turn--) await setImmediate();
        activeCount--;
        return executeJob(job);
      };
      const onProgress = (_done, _total, label) => {
        if (label.startsWith('slices of mix')) maxActiveCount = Math.max(maxActiveCount, activeCount);
      };
      const options = { compiler: { command: [] }, written: 60, onProgress, ...NO_INFERENCE };
      return { result: await runCompilerTest(options, async () => driver), maxActiveCount };
    }
    const uniform = await runWithDelays(() => 20);
    const shuffled = await runWithDelays((jobIndex) => (jobIndex * 37) % 50);
    // Jobs of earlier programs are active while a later program is sliced.
    expect(uniform.maxActiveCount).toBeGreaterThan(1);
    expect(uniform.result.findings).not.toEqual([]);
    expect(JSON.stringify(shuffled.result)).toBe(JSON.stringify(uniform.result));
  });

  test('an abort while sliced programs are pending returns the partial result', async () => {
    const controller = new AbortController();
    const driver = new InProcessDriver([], 1);
    const executeJob = driver.executeJob.bind(driver);
    driver.executeJob = async (job) => {
      await setImmediate();
      controller.signal.throwIfAborted();
      return executeJob(job);
    };
    const onProgress = (_done, _total, label) => label === 'classes and relations of mix 2' && controller.abort();
    const options = { compiler: { command: [] }, written: 60, signal: controller.signal, onProgress, ...NO_INFERENCE };
    expect(await runCompilerTest(options, async () => driver)).toMatchObject({ interrupted: true, findings: [] });
  });

  test('an ignored kind is counted and does not fail the run', async () => {
    const result = await testExampleCompiler(['right-grouping'], { written: 16, ignore: ['wrong-output'] });
    expect(result).toMatchObject({ ok: true, findings: [], ignored: 1 });
    expect(result.features.find(({ id }) => id === 'subtraction-chain')).toMatchObject({
      status: 'wrong',
      note: 'ignored',
    });
  });

  test('an abort returns the partial result', async () => {
    const controller = new AbortController();
    const onProgress = (_done, _total, label) => label === 'while' && controller.abort();
    const result = await testExampleCompiler(['right-grouping'], { signal: controller.signal, onProgress });
    expect(result).toMatchObject({ ok: false, interrupted: true, ecpmr: [] });
    expect(result.findings).toHaveLength(1);
  });

  test('progress ends at its total', async () => {
    const progressEvents = [];
    await testExampleCompiler(['right-grouping'], {
      written: 16,
      onProgress: (done, total) => progressEvents.push([done, total]),
    });
    expect(progressEvents.every(([done, total]) => done <= total)).toBe(true);
    expect(progressEvents.at(-1)[0]).toBe(progressEvents.at(-1)[1]);
  });
});

describe('the six phases', () => {
  test("C6's published relations are confirmed or refuted, and alone find the comparison overflow", async () => {
    const { ecpmr, findings } = await testExampleCompiler(['compare-by-subtraction'], {
      ...loadExample('c6'),
      oracles: ['relation'],
    });
    const [{ relations, classes }] = ecpmr;
    expect(Object.fromEntries(relations.map(({ name, status }) => [name, status]))).toEqual({
      R1: 'proved',
      R2a: 'proved',
      R2b: 'refuted',
      R2c: 'proved',
      R2dPrinted: 'refuted',
      R2d: 'proved',
    });
    const [source, followUp] = relations[2].counterexample;
    expect(followUp.input[0]).toBe(source.input[0] + 20);
    expect(followUp.output[0]).not.toBe(source.output[0] + 20);
    expect(classes.map(({ condition }) => condition)).toEqual(['n < 10', 'n >= 10']);
    expect(relations[0].mappings.map((mapping) => mapping.classes.join()).sort()).toEqual(['C1,C2', 'C2,C1']);
    expect(findings).toMatchObject([
      {
        kind: 'wrong-output',
        title: expect.stringContaining('overflows'),
        oracles: ['relation'],
        relation: { name: 'R2d' },
      },
    ]);
    expect(findings[0].program.trimEnd().split('\n').length).toBeLessThanOrEqual(12);
  });

  test('a finding lists all three oracles when all detect it', async () => {
    const { findings } = await testExampleCompiler(['compare-by-subtraction'], loadExample('c6'));
    expect(findings.map(({ oracles }) => oracles)).toEqual([['relation', 'reference', 'specification']]);
  });

  test.each([
    ['declared', loadExample('c1')],
    ['inferred', { programs: ['specs/compiler/c1.snl'] }],
  ])('%s relations alone find the unchecked index of C1', async (_, options) => {
    const { findings, ecpmr } = await testExampleCompiler(['unchecked-index'], { ...options, oracles: ['relation'] });
    expect(findings).toMatchObject([{ kind: 'missing-check', oracles: ['relation'], origin: 'specs/compiler/c1.snl' }]);
    expect(ecpmr[0].classes.filter(({ stopsAt }) => stopsAt)).toHaveLength(1);
  });

  test("the triangle's relation crosses classes, and holds for a correct compiler", async () => {
    const { programs, specification } = loadExample('area');
    const relations = specification.relations.filter(({ name }) => name === 'OtherDiagonal');
    const { ok, ecpmr } = await testExampleCompiler([], { programs, specification: { ...specification, relations } });
    const [diagonal] = ecpmr[0].relations;
    expect(ok).toBe(true);
    expect(diagonal.status).toMatch(/proved|tested/);
    expect(diagonal.mappings.some(({ classes, tuples }) => classes[0] !== classes[1] && tuples > 0)).toBe(true);
  });

  test('a specification that describes no given program is an error', async () => {
    const options = { ...loadExample('c6'), programs: ['specs/compiler/c1.snl', 'specs/compiler/area.snl'] };
    await expect(testExampleCompiler([], options)).rejects.toMatchObject({ code: 'unused-specification' });
  });

  test('an empty set of programs is an error', async () => {
    await expect(testExampleCompiler([], { written: 0 })).rejects.toMatchObject({ code: 'nothing-to-test' });
    await expect(testExampleCompiler([], { programs: ['schemas'] })).rejects.toMatchObject({ code: 'nothing-to-test' });
  });
});
