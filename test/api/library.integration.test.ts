import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTestDirectory, ROOT, startProcess } from '../cli/support.js';

const PREAMBLE = `import { arbitrary, check, loadSpecification } from 'vibrato';
const text = 'module M; process Same(x: nat0) y: nat0 post y = x end_process; end_module;';
const specification = loadSpecification({ name: 'same.sofl', text });`;

/** Runs `script` in a project that has the built package and its dependencies, without fast-check, plus `files`. */
async function runScript(script: string, files = {}) {
  const cwd = createTestDirectory({ ...files, 'main.mjs': `${PREAMBLE}\n${script}` });
  mkdirSync(join(cwd, 'node_modules/vibrato'), { recursive: true });
  for (const name of ['package.json', 'dist'])
    cpSync(join(ROOT, name), join(cwd, 'node_modules/vibrato', name), { recursive: true });
  for (const name of readdirSync(join(ROOT, 'node_modules')))
    if (name !== 'fast-check') symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  const { exitCode, stdout, stderr } = await startProcess(process.execPath, ['main.mjs'], { cwd });
  expect(exitCode, stderr).toBe(0);
  return stdout.trim().split('\n');
}

test('without fast-check, only arbitrary throws, and the script exits without process.exit', async () => {
  const lines = await runScript(`console.log(String((await check(specification)).ok));
    try { arbitrary(specification); } catch ({ code, message }) { console.log(code, message); }`);
  expect(lines).toEqual(['true', expect.stringMatching(/^missing-dependency .*npm install --save-dev fast-check/)]);
});

test("arbitrary extends the project's fast-check, and shrinks to a Stream if that version exports one", async () => {
  const version4Mock = {
    'node_modules/fast-check/package.json': '{ "type": "module", "main": "lib/fast-check.js" }',
    'node_modules/fast-check/lib/fast-check.js': `export class Arbitrary {}
      export class Stream {}
      export class Value { constructor(value, context) { Object.assign(this, { value, context }); } }`,
  };
  const script = `import { Arbitrary, Stream } from 'fast-check';
    const cases = arbitrary(specification);
    const { value, context } = cases.generate({ nextInt: () => 1 });
    console.log([cases instanceof Arbitrary, cases.shrink(value, context) instanceof Stream].join());`;
  expect(await runScript(script, version4Mock)).toEqual(['true,true']);
});
