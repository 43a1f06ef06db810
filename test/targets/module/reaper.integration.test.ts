import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, it, vi } from 'vitest';
import { startProgram } from '../../../src/targets/supervision/subprocess.js';
import { isProcessRunning, writeProject, createSignature } from '../support.js';

it('kills a blocked module process after its parent receives SIGKILL', async () => {
  const path = writeProject({ 'a.cjs': '' });
  const code = `require('fs').writeFileSync(__filename, String(process.pid)); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000);`;
  const script = `require('child_process').fork(process.argv[1], { execArgv: [], detached: true, stdio: 'ignore', serialization: 'advanced' }).send({
    files: [{ ...${JSON.stringify({ path, name: path, format: 'commonjs', code })}, imports: new Map() }],
    flow: { graphs: [], paths: [] }, signature: ${JSON.stringify(createSignature())}, timeout: 1000 });`;
  const parent = await startProgram([
    process.execPath,
    '-e',
    script,
    createRequire(import.meta.url).resolve('#workers/module'),
  ]);
  await vi.waitFor(() => expect(readFileSync(path, 'utf8')).not.toBe(''), 30_000);
  const pid = Number(readFileSync(path, 'utf8'));
  expect(isProcessRunning(pid)).toBe(true);
  parent.kill();
  await vi.waitFor(() => expect(isProcessRunning(pid)).toBe(false), 30_000);
});
