import { once } from 'node:events';
import { mkdtempDisposableSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { Z3Context } from '../../../../src/solving/smt/z3/context.js';

const TIMEOUT_MS = 60_000;

function solveSquareRoot(n) {
  using context = new Z3Context();
  const script = `(declare-const x Int)(assert (and (< 0 x 1000) (= (* x x) ${n * n})))(check-sat-using smt)`;
  const output = context.evaluateScript(script, '(get-value (x))', TIMEOUT_MS);
  return output.replace(/\s+/g, ' ').trim();
}

// Inside the package, so that the bundle can resolve `#workers/z3`.
const outputDirectory = mkdtempDisposableSync(resolve('dist', 'z3-test-'));
afterAll(() => outputDirectory.remove());

function bundleScript(name, code) {
  const outfile = join(outputDirectory.path, `${name}.mjs`);
  const contents = `import { Z3Context } from './src/solving/smt/z3/context.ts'; const output = new Z3Context().evaluateScript('(check-sat)', '', ${TIMEOUT_MS}); ${code}`;
  buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', format: 'esm', outfile });
  return outfile;
}

test('results are correct under CPU load', async () => {
  const busyWorkers = [1, 2].map(() => new Worker('for (;;);', { eval: true }));
  try {
    await Promise.all(busyWorkers.map((worker) => once(worker, 'online')));
    for (let n = 1; n <= 60; n++) expect(solveSquareRoot(n)).toBe(`sat ((x ${n}))`);
  } finally {
    await Promise.all(busyWorkers.map((worker) => worker.terminate()));
  }
});

test('the Z3 worker does not keep the process alive', async () => {
  const { stdout, stderr } = await execa(process.execPath, [bundleScript('script', 'console.log(output.trim())')]);
  expect({ stdout, stderr }).toEqual({ stdout: 'sat', stderr: '' });
});

test('the caller can be a worker thread', async () => {
  const file = bundleScript(
    'thread',
    "import { parentPort } from 'node:worker_threads'; parentPort.postMessage(output)",
  );
  expect(await once(new Worker(file), 'message')).toEqual(['sat\n']);
});

test('the worker is restarted after a timeout', () => {
  const context = new Z3Context();
  const factors = `(declare-const a (_ BitVec 256))(declare-const b (_ BitVec 256))
    (assert (and (bvult (_ bv1 256) a) (bvult a b) (bvult b (_ bv${2n ** 127n} 256)) (= (bvmul a b) (_ bv${2n ** 127n - 1n} 256))))`;
  expect(context.evaluateScript(`${factors}(check-sat-using (then bit-blast sat))`, '', 200)).toBeUndefined();
  expect(context.isFresh).toBe(true);
  expect(solveSquareRoot(12)).toBe('sat ((x 12))');
});

test('a worker crash throws solver-crash, and the next query succeeds', () => {
  // A script that cannot be converted to a string makes the worker throw, as a WebAssembly trap in Z3 does.
  expect(() => new Z3Context().evaluateScript({ toString: null }, '', TIMEOUT_MS)).toThrow(
    expect.objectContaining({ code: 'solver-crash' }),
  );
  expect(solveSquareRoot(7)).toBe('sat ((x 7))');
});
