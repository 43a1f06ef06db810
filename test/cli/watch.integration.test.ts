import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTestDirectory, runVibrato } from './support.js';

const SPECIFICATION = `module M;
const step = 1;
process Next(x: nat) y: nat post y = x + step end_process;
process Same(x: nat) y: nat post y = x end_process;
end_module;`;

/** Starts a watch command. `waitForRun` returns the JSON result and the closing note of its next run. */
function startWatch(args: string[], files: Record<string, string>) {
  const cwd = createTestDirectory(files);
  const child = runVibrato([...args, '--watch', '--json'], { cwd });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => (output[name] += chunk));
  const waitForRun = async (changedFiles: Record<string, string> = {}) => {
    for (const [name, text] of Object.entries(changedFiles)) {
      writeFileSync(join(cwd, 'saving'), text);
      renameSync(join(cwd, 'saving'), join(cwd, name));
    }
    await vi.waitUntil(() => output.stderr.includes('Watching') && output.stdout.endsWith('\n}\n'), {
      timeout: 60_000,
      interval: 5,
    });
    const run = { result: JSON.parse(output.stdout), note: output.stderr };
    output.stdout = output.stderr = '';
    return run;
  };
  return { child, waitForRun };
}

test('test --watch follows imports, starts with the last failure, and survives an error', async () => {
  const impl = "import { step } from './step.mjs'; export const next = (x) => x + step(x), same = (x) => x;";
  const files = {
    'm.sofl': SPECIFICATION,
    'm.mjs': impl,
    'step.mjs': 'export const step = (x) => (x === 4321 ? 0 : 1);',
  };
  const { child, waitForRun } = startWatch(['test', 'm.sofl', '--impl', 'm.mjs', '--cases', '100'], files);
  const failure = { processes: [{ failures: [{ inputs: { x: 4321 } }] }, { ok: true }] };
  expect((await waitForRun()).result).toMatchObject(failure);
  // Without a comparison to follow, only the replay of the last failure finds this fault.
  expect(
    (await waitForRun({ 'step.mjs': 'export const step = (x) => Math.sign(Math.abs(x * x - 18671041));' })).result,
  ).toMatchObject(failure);
  expect((await waitForRun({ 'step.mjs': 'export const step = (' })).result.error.code).toBe('module-not-loaded');
  expect((await waitForRun({ 'step.mjs': 'export const step = () => 1;' })).result.status).toBe('passed');
  const { result, note } = await waitForRun({ 'm.sofl': SPECIFICATION.replace('step = 1', '\nstep = 2') });
  expect(result.processes).toMatchObject([{ ok: false }, { ok: true }]);
  expect(note).toContain('not run again: 1.');
  child.kill('SIGINT');
  expect((await child).exitCode).toBe(130);
});

test('check --watch reuses results across a move, and relocates findings', async () => {
  const withGap = SPECIFICATION.replace('post y = x end', 'post x > 1 and y = x end');
  const { waitForRun } = startWatch(['check', 'm.sofl'], { 'm.sofl': withGap });
  await waitForRun();
  const { result, note } = await waitForRun({ 'm.sofl': `\n${withGap}` });
  expect(result.processes).toMatchObject([
    { line: 4, findings: [] },
    { line: 5, findings: [{ kind: 'gap', line: 5 }] },
  ]);
  expect(note).toContain('not run again: 1.');
});
