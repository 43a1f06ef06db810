import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runInThisContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toLiteral, toTemplateLiteral } from '../../src/reports/vitest/literal.js';
import { CLAMP_FILES, ROOT, createTestDirectory, startProcess, runVibrato, writeFiles } from '../cli/support.js';
import { createRunParameters } from '../support/runs.js';
import { INJECTION_FILES, CONTROL_CHARACTER } from './injection.js';

const NONDETERMINISTIC_FILES = {
  'loose.sofl': `module SYSTEM_Loose;
process Above(x: int) y: int post y > x end_process;
process Third(x: int) y: real post y = x / 3 end_process;
process Add(x: nat0) ext wr s: set of nat0 post s = union(~s, {x}) end_process;
process Root(x: nat) y: real post y > 0 and y * y = 2 * x * x end_process;
var s: set of nat0;
end_module;`,
  'loose.ts': `export const above = async (x: number) => x + 77;
export const root = (x: number) => x * Math.SQRT2;
export const third = (x: number) => x * (1 / 3);
export function add(x: number, state: { s: Set<number> }) { state.s.add(x); }`,
};

test('a literal evaluates to its value', async () => {
  const text = fc.string({
    unit: fc.constantFrom(...Array.from('a\\\'"`${}\n\r\0\u2028😀'), '@vitest', '# source', '\ud800'),
  });
  const key = fc.oneof(text, fc.constant('__proto__'));
  const values = [text, fc.integer(), fc.bigInt(), fc.boolean(), fc.constant(null)];
  await fc.assert(
    fc.property(fc.anything({ key, values, withSet: true, withMap: true }), text, (value, source) => {
      expect(runInThisContext(`(${toLiteral(value)})`)).toEqual(value);
      expect(runInThisContext(toTemplateLiteral(source))).toBe(source);
    }),
    createRunParameters(300),
  );
});

test('exported suites pass correct implementations and fail faulty ones under plain Vitest', async () => {
  const { 'right.mjs': echo, 'wrong.mjs': faultyEcho, 'echo.sofl': echoSpecification } = INJECTION_FILES;
  const cwd = createTestDirectory({
    ...CLAMP_FILES,
    ...NONDETERMINISTIC_FILES,
    'echo.sofl': echoSpecification,
    'echo.mjs': echo,
    'bad-echo.mjs': faultyEcho,
  });
  writeFiles(cwd, {
    'odd #name.snl': CLAMP_FILES['right.snl'],
    'low.mjs': `export * from './loose.ts'; export const above = (x) => x;`,
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(cwd, 'node_modules/vitest'));
  const suites = [
    ['clamp.sofl', 'wrong.mjs', 'wrong.test.js', 'returned: y = 101\ninput: x = 101'],
    ['clamp.sofl', 'odd #name.snl', 'deep/snl.test.js', undefined],
    ['clamp.sofl', 'wrong.snl', 'wrong-snl.test.js', 'violated: y = 100'],
    ['loose.sofl', 'loose.ts', 'deep/loose.test.ts', undefined],
    ['loose.sofl', 'low.mjs', 'low.test.js', 'violated: y > x'],
    ['echo.sofl', 'echo.mjs', 'echo.test.js', undefined],
    ['echo.sofl', 'bad-echo.mjs', 'bad-echo.test.js', 'violated: constructor ='],
  ] as const;
  for (const [spec, impl, out] of suites) {
    const { exitCode, stderr } = await runVibrato(
      ['generate', spec, '--format', 'vitest', '--impl', impl, '--out', out, '--cases', '20'],
      { cwd },
    );
    expect(exitCode, stderr).toBe(0);
    expect(readFileSync(join(cwd, out), 'utf8')).not.toMatch(CONTROL_CHARACTER);
  }

  const vitest = join(ROOT, 'node_modules/vitest/vitest.mjs');
  await startProcess(
    process.execPath,
    [vitest, 'run', '--reporter=json', '--outputFile=results.json', '--maxWorkers=1', '--no-isolate'],
    { cwd },
  );
  type File = { name: string; status: string; assertionResults: { status: string; failureMessages: string[] }[] };
  const files: File[] = JSON.parse(readFileSync(join(cwd, 'results.json'), 'utf8')).testResults;
  for (const [, , out, expectedMessage] of suites) {
    const { assertionResults } = files.find(({ name }) => name === join(cwd, out))!;
    expect(assertionResults.length, out).toBeGreaterThan(10);
    const messages = assertionResults.flatMap(({ failureMessages }) => failureMessages).join();
    if (expectedMessage) expect(messages.includes(expectedMessage), messages.slice(0, 500)).toBe(true);
    else
      expect(
        assertionResults.filter(({ status }) => status !== 'passed'),
        out,
      ).toEqual([]);
    expect(messages).not.toMatch(CONTROL_CHARACTER);
  }

  const [, above, third, add, root] = readFileSync(join(cwd, 'deep/loose.test.ts'), 'utf8').split(/^describe/m);
  expect([above, third, add].map((part) => part!.includes('expected:'))).toEqual([false, false, true]);
  // An irrational result has no `expected` literal, but the oracle can still judge it.
  expect(root!.match(/given: /g)).toHaveLength(20);
});
