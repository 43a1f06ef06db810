import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { INT, createSeqType } from '../../../src/logic/terms/type.js';
import { runInputs, openTestTarget, writeProject, createSignature } from '../support.js';

const openModule = (files, signature?, timeout?) => openTestTarget({ file: writeProject(files) }, signature, timeout);

describe('a failing case', () => {
  const createFailingModule = (code) => ({
    'a.ts': `interface Padding {\n  x: number;\n}\nexport async function twice(x: number) {\n  if (x === 3) { ${code} }\n  return 2 * x;\n}`,
  });

  it.each([
    ['throw new RangeError("bad")', { kind: 'error', message: 'threw RangeError: bad', line: 5 }],
    ['throw { code: 7 }', { kind: 'error', message: 'threw { code: 7 }' }],
    ['try { process.exit(0) } catch {}', { kind: 'error', message: 'called process.exit(0)', line: 5 }],
    ['void Promise.reject(new Error("late"))', { message: 'left an unhandled rejection: Error: late', line: 5 }],
    [
      'setTimeout(() => { throw new Error("late") }, 30)',
      { message: 'left an uncaught exception: Error: late', line: 5 },
    ],
    ['await new Promise(() => setTimeout(() => { throw 1 }))', { message: 'left an uncaught exception: 1' }],
    ['process.kill(process.pid, "SIGKILL")', { kind: 'error', message: 'its process was killed by SIGKILL' }],
    ['const down = (): number => down() + 1; down()', { kind: 'timeout', line: 5 }],
    ['process.abort()', { kind: 'error', message: 'called process.abort()', line: 5 }],
    ['Promise.resolve().then(() => setTimeout(process.exit, 1, 2))', { message: 'called process.exit(2)' }],
    ['return "6"', { kind: 'malformed', message: "output 'y': expected int, found '6'" }],
  ])('fails only the case that executes %s', async (code, outcome) => {
    const target = await openModule(createFailingModule(code));
    expect(await runInputs(target, [1, 2, 3, 4, 3, 5])).toMatchObject([2, 4, outcome, 8, outcome, 10]);
  });

  it.each([
    'for (;;) { try { while (true); } catch {} }',
    'await new Promise(() => {})',
    '/^(a+)+$/.test("a".repeat(99) + "b")',
  ])('times out only in the case that executes %s', async (code) => {
    const target = await openModule(createFailingModule(code), undefined, 400);
    expect(await runInputs(target, [2, 3, 4])).toMatchObject([4, { kind: 'timeout' }, 8]);
  });

  it('fails only the case that runs out of memory', async () => {
    const target = await openModule(
      createFailingModule('const all = []; for (;;) all.push(new Array(2 ** 24).fill(0))'),
    );
    expect(await runInputs(target, [2, 3, 4])).toMatchObject([
      4,
      { message: expect.stringContaining('out of memory') },
      8,
    ]);
  });

  it('reports the imported file that threw', async () => {
    const file = writeProject({
      'a.mjs': `import { by } from './lib/b.mjs'; export const twice = (x) => by(x);`,
      'lib/b.mjs': '\nexport function by(x) {\n  return x.a.b;\n}',
    });
    expect(await runInputs(await openTestTarget({ file }), [1])).toMatchObject([
      { file: join(dirname(file), 'lib/b.mjs'), line: 3 },
    ]);
  });

  it('does not skip cases after stack overflows', async () => {
    const target = await openModule({ 'a.mjs': 'export const twice = (x) => 1 + twice(x);' });
    expect(await runInputs(target, Array(10).fill(1))).toMatchObject(Array(10).fill({ cause: 'stack-overflow' }));
  });

  it('is reported if its crash is not reproducible', async () => {
    const target = await openModule({
      'a.cjs': `const fs = require('fs'), mark = __dirname + '/mark';
        exports.twice = (x) => { if (!fs.existsSync(mark)) { fs.writeFileSync(mark, ''); process.kill(process.pid, 'SIGKILL'); } return 2 * x; };`,
    });
    expect(await runInputs(target, [1, 2])).toMatchObject([{ message: expect.stringContaining('failed once') }, 4]);
  });

  it('skips the rest of a batch after 8 timeouts, and runs the next batch', async () => {
    const target = await openModule(
      { 'a.mjs': 'export function twice(x) { while (x > 0); return 0; }' },
      undefined,
      200,
    );
    const kinds = (await runInputs(target, Array(500).fill(1))).map(({ kind }) => kind);
    expect(kinds).toEqual([...Array(8).fill('timeout'), ...Array(492).fill('skipped')]);
    expect(await runInputs(target, [0])).toEqual([0]);
  });
});

describe('a correct module', () => {
  it('can write to standard output and keep an interval active', async () => {
    const text = `import fs from 'node:fs'; setInterval(() => {}, 5); process.send?.('ready');
      export function twice(x) { console.log('{'.repeat(99999)); fs.writeSync(1, '}'); console.error(x); return 2 * x; }`;
    expect(await runInputs(await openModule({ 'a.mjs': text }, undefined, 2000), [1, 2, 3])).toEqual([2, 4, 6]);
  });

  it('can mutate its inputs and serve concurrent batches', async () => {
    const signature = createSignature({ inputs: { xs: createSeqType(INT) } });
    const target = await openModule({ 'a.mjs': 'export const twice = (xs) => 2 * xs.pop();' }, signature);
    const shared = [1, 2];
    const many = Array(3000).fill(shared);
    expect(await Promise.all([runInputs(target, many), runInputs(target, [[5]])])).toEqual([Array(3000).fill(4), [10]]);
  });

  it('reports the fraction of the step limit that a case used', async () => {
    const target = await openModule(
      { 'a.mjs': 'export function twice(x) { for (let i = 0; i < x; i++); return 0; }' },
      undefined,
      2000,
    );
    expect((await target.runCases([[2e7]]))[0].limitUsage).toBeGreaterThanOrEqual(0.2);
  });

  it('reports its comparisons', async () => {
    const text = `export function twice(x) { switch (x) { case 7331: return 0; case 'a': } return 3 * x + 5 === 10007 || typeof x === 'string' || BigInt(x) > 9n ? 1 : 2; }`;
    const [{ trace }] = await (await openModule({ 'a.mjs': text })).runCases([[4]]);
    const pairs = [0, 3, 6].map((offset) => trace.comparisons.slice(offset + 1, offset + 3));
    expect([trace.comparisons.length, ...pairs]).toEqual([9, [4, 7331], [17, 10007], [4, 9]]);
  });
});
