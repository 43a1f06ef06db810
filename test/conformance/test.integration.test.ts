import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { createTestDirectory } from '../cli/support.js';
import { loadSpecificationText, parseValidSpecification } from '../support/sofl.js';
import { writeTemporaryFile, createSnlImplementation } from './support.js';

const MAX = parseValidSpecification(
  'process Max(a, b: int) m: int pre a <> 5 post a >= b and m = a or a < b and m = b end_process;',
);
const SAME = parseValidSpecification('process Same(x: nat0) y: nat0 post y = x end_process;');
const testFirstProcess = async (...args: Parameters<typeof runTest>) => (await runTest(...args)).processes[0];

describe('verdicts', () => {
  test('a correct program passes, with every SPC condition covered or proved infeasible', async () => {
    const program = createSnlImplementation(
      'a, b',
      'read(a); read(b); if a < b then write(b) else if a < b then write(0) else write(a) fi fi',
    );
    const result = await runTest(MAX, program, { cases: 100 });
    expect(result).toMatchObject({ ok: true, processes: [{ cases: 100, passed: 100, failures: [] }] });
    expect(result.processes[0].coverage).toMatchObject({
      paths: { covered: 2, infeasible: 1, unknown: 0, fromSpecification: 2 },
      conditions: { scenarios: 'covered', gap: 'infeasible', invalid: 'covered', paths: 'covered' },
      spc: true,
      criterion2: true,
    });
  });

  test('a function re-exported from another package has no path coverage', async () => {
    const directory = createTestDirectory({
      'max.mjs': "export { max } from 'maths';",
      'node_modules/maths/index.js': 'exports.max = (a, b) => (a < b ? b : a);',
    });
    expect(await testFirstProcess(MAX, { file: join(directory, 'max.mjs') }, { cases: 20 })).toMatchObject({
      passed: 20,
      coverage: { paths: null, spc: false },
      notes: [expect.stringContaining('black box')],
    });
  });

  test('a branch guarded by several equalities on two strings is reached', async () => {
    const spec = parseValidSpecification(`process Same(a, b: string) same: bool
      pre len(a) <= 12 and len(b) <= 12 and subset(elems(conc(a, b)), elems("0123456789:")) post same = (a = b) end_process;`);
    const file = writeTemporaryFile(
      'same.mjs',
      `const fields = (text) => text.split(':').length;
      export const same = (a, b) => (a.length === 8 && b.length === 8 && fields(a) === 4 && fields(b) === 4) || a === b;`,
    );
    const { failures, passed, failed } = await testFirstProcess(spec, { file });
    const eightCharactersInFourFields = expect.stringMatching(/^(?=.{8}$)(\d*:){3}\d*$/);
    expect(failures).toMatchObject([{ inputs: { a: eightCharactersInFourFields, b: eightCharactersInFourFields } }]);
    expect(failures[0].inputs.a).not.toBe(failures[0].inputs.b);
    expect(passed).toBeGreaterThan(failed);
  });

  test('failures with one key share a bucket and are shrunk, and the result matches its schema', async () => {
    const result = await runTest(MAX, { function: (a, b) => (b > a + 100 ? a : Math.max(a, b)) });
    const [{ failures, failed, coverage }] = result.processes;
    expect(failures).toMatchObject([
      { kind: 'wrong-result', scenario: 'S2', violated: 'm = b', count: failed, flaky: false },
    ]);
    expect(failures[0].inputs.b - failures[0].inputs.a).toBe(101);
    expect(coverage).toMatchObject({ paths: null, spc: false });
    const validate = new Ajv({ allowUnionTypes: true }).compile(
      JSON.parse(readFileSync('schemas/test.schema.json', 'utf8')),
    );
    for (const testResult of [
      result,
      await runTest(SAME, createSnlImplementation('x', 'read(x); write(1 / x)'), { cases: 20 }),
    ]) {
      expect(validate(JSON.parse(JSON.stringify(testResult))) || validate.errors).toBe(true);
    }
  });

  test('behaviour outside the precondition is reported, and is not a failure', async () => {
    const result = await testFirstProcess(
      MAX,
      createSnlImplementation('a, b', 'read(a); read(b); write((a - 5) / (a - 5) * 0 + a)'),
      { cases: 30 },
    );
    expect(result.outside).toMatchObject([
      { origin: 'invalid', inputs: { a: 5 }, behaviour: expect.stringContaining('zero') },
    ]);
    expect(result.failures.map(({ kind }) => kind)).toEqual(['wrong-result']);
  });

  test('a failure that is not reproduced is marked flaky', async () => {
    let callCount = 0;
    const { failures } = await testFirstProcess(
      SAME,
      { function: (x) => (++callCount === 7 ? x + 1 : x) },
      { cases: 20 },
    );
    expect(failures).toMatchObject([{ flaky: true, count: 1, firstCase: 7 }]);
  });

  test('an undefined postcondition is a spec-fault', async () => {
    const spec = parseValidSpecification('process Share(a, b: nat0) q: nat0 post q = a div b end_process;');
    const { failures } = await testFirstProcess(
      spec,
      createSnlImplementation('a, b', 'read(a); read(b); write(a / b)'),
      { cases: 100 },
    );
    expect(failures).toMatchObject([{ kind: 'spec-fault', inputs: { a: 0, b: 0 } }]);
  });

  test('an infinite loop is a timeout with its line number, and later cases still run', async () => {
    const result = await testFirstProcess(
      SAME,
      createSnlImplementation('x', 'read(x);\nwhile 1000 < x do x := x endwh;\nwrite(x)'),
      { cases: 40 },
    );
    expect(result.failures).toMatchObject([{ kind: 'timeout', line: 5, inputs: { x: 1001 } }]);
    expect(result.passed).toBeGreaterThan(10);
  });

  test('a size-related timeout is inconclusive', async () => {
    const loops = 'i := 0; while i < x do j := 0; while j < x do j := j + 1 endwh; i := i + 1 endwh';
    const result = await testFirstProcess(SAME, createSnlImplementation('x, i, j', `read(x); ${loops}; write(x)`), {
      cases: 40,
    });
    expect(result).toMatchObject({
      status: 'incomplete',
      failed: 0,
      unjudged: [{ kind: 'inconclusive', count: result.inconclusive }],
    });
    expect(result.inconclusive).toBeGreaterThan(0);
  });

  test('a case whose expected result is not representable in the target is set aside', async () => {
    const spec = parseValidSpecification(
      'process Scale(x: nat) y: nat pre x <= 3000000000 post y = 2 * x end_process;',
    );
    const result = await testFirstProcess(spec, createSnlImplementation('x', 'read(x); write(2 * x)'), { cases: 200 });
    expect(result.failed).toBe(0);
    expect(result.unjudged.map(({ kind }) => kind)).toContain('set-aside');
  });

  test('floating-point rounding does not fail a correct implementation', async () => {
    const spec = parseValidSpecification(
      'process Over(a, b: real) y: real pre 0 <= a <= 1 and 0 <= b <= 1 post if a + b > 0.3 then y = a + b - 0.3 else y = 7 end_process;',
    );
    expect(
      await testFirstProcess(spec, { function: (a, b) => (a + b > 0.3 ? a + b - 0.3 : 7) }, { cases: 3000 }),
    ).toMatchObject({
      failed: 0,
    });
  });

  test('a run that judged no case throws', async () => {
    const spec = parseValidSpecification('process Never(x: nat) y: nat pre x < 0 post y = x end_process;');
    await expect(runTest(spec, { function: (x) => x })).rejects.toThrow('no input meets any test condition');
    await expect(runTest(MAX, { function: Math.max }, { process: 'Mux' })).rejects.toThrow("did you mean 'Max'?");
  });

  test('a process with an error is skipped, and the others are tested', async () => {
    const spec = loadSpecificationText(
      'process Bad(x: int) y: int post y = z end_process; process Good(x: int) y: int post y = x end_process;',
    );
    const result = await runTest(spec, { function: (x) => x }, { cases: 10 });
    expect(result).toMatchObject({ ok: false, skipped: [{ name: 'Bad' }], processes: [{ name: 'Good', passed: 10 }] });
  });

  test('coverage below minCoverage fails the run', async () => {
    expect((await runTest(MAX, { function: Math.max }, { cases: 1, minCoverage: 80 })).ok).toBe(false);
    expect((await runTest(MAX, { function: Math.max }, { cases: 10, minCoverage: 80 })).ok).toBe(true);
  });
});

describe('feedback', () => {
  const SUM = parseValidSpecification('process Sum(x, y: int) z: int post z = x + y end_process;');

  test.each([
    ['a constant', (x) => x === 7331],
    ['an equation', (x, y) => 3 * x + 5 * y === 10007],
    ['nested conditions', (x, y) => x - y === 4711 && y === -90210],
    ['a square', (x, y) => x * x === 1522756 && y > 0],
    ['a narrow band', (x, y) => x + 2 * y > 500000 && x + 2 * y < 500003],
    ['a remainder', (x) => x % 9973 === 4242],
  ])('finds a fault guarded by %s', async (_, isFaulty) => {
    const condition = String(isFaulty).split('=>')[1];
    const file = writeTemporaryFile(
      'sum.mjs',
      `export function Sum(x, y) { if (${condition}) return 0.5; return x + y; }`,
    );
    const { failures, passed, failed } = await testFirstProcess(SUM, { file });
    expect(failures).toMatchObject([{ kind: 'wrong-result', inputs: expect.toSatisfy(({ x, y }) => isFaulty(x, y)) }]);
    expect(passed).toBeGreaterThan(failed);
  });

  test('bisects to a boundary that appears in no comparison', async () => {
    const file = writeTemporaryFile(
      'same.mjs',
      'export function Same(x) { if (Math.max(0, x - 54320)) return Math.max(x, 54322); return x; }',
    );
    expect((await testFirstProcess(SAME, { file })).failures).toMatchObject([{ inputs: { x: 54321 } }]);
  });

  test('vibration from the specification alone covers the paths of the published example', async () => {
    const spec = loadSpecificationText(readFileSync('specs/vibration/vibration.sofl', 'utf8'));
    const { paths } = (await testFirstProcess(spec, { file: 'specs/vibration/vibration.snl' })).coverage;
    expect(paths.fromSpecification).toBe(paths.total);
  });
});

describe('relations', () => {
  const spec = parseValidSpecification(`process Sine(x: int) y: int end_process;
    relation Odd(s, f: Sine) pre f.x = -s.x post f.y = -s.y end_relation;`);

  test('test an implementation that has no postcondition', async () => {
    expect(await testFirstProcess(spec, { function: (x) => x * 3 }, { cases: 50 })).toMatchObject({
      ok: true,
      relations: [{ name: 'Odd', cases: 50 }],
    });
    const { failures } = await testFirstProcess(spec, { function: (x) => Math.min(x, 40) }, { cases: 50 });
    expect(failures).toMatchObject([{ relation: 'Odd', violated: 'f.y = -s.y' }]);
    expect(failures[0].runs.map(({ inputs }) => Math.abs(inputs.x))).toEqual([41, 41]);
  });
});
