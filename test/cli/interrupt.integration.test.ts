import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLAMP_FILES, CLI, getExamplePath, createTestDirectory, runVibrato } from './support.js';

const OLD_SUITE = '{ "format": "vibrato-suite" }';

const waitUntil = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

/**
 * A JSON-protocol command that returns wrong results above 100. It writes `pid` on request number `argv[2]`.
 */
const SERVER = `
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
let count = 0;
for await (const line of createInterface({ input: process.stdin })) {
  if (++count === Number(process.argv[2])) writeFileSync('pid', String(process.pid));
  console.log(JSON.stringify({ outputs: { y: JSON.parse(line).inputs.x } }));
}`;

async function waitForExit(pid: number) {
  const readStatus = () => (existsSync(`/proc/${pid}/stat`) ? readFileSync(`/proc/${pid}/stat`, 'utf8') : ') Z');
  return waitUntil(() => readStatus().includes(') Z'));
}

test('SIGINT during a test reports partial results and terminates the implementation', async () => {
  const cwd = createTestDirectory({ ...CLAMP_FILES, 'server.mjs': SERVER });
  const args = ['test', 'clamp.sofl', '--cases', '100000000', '--json', '--junit', 'junit.xml'];
  const child = runVibrato([...args, '--', process.execPath, 'server.mjs', '500'], { cwd });
  await waitUntil(() => existsSync(join(cwd, 'pid')));
  child.kill('SIGINT');
  const { exitCode, stdout } = await child;
  expect(exitCode).toBe(130);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    interrupted: true,
    processes: [{ failures: [{ scenario: 'S2' }] }],
  });
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('<failure');
  expect(await waitForExit(Number(readFileSync(join(cwd, 'pid'), 'utf8')))).toBe(true);
});

test('one SIGINT ends a hung case, and the command is not started again', async () => {
  const cwd = createTestDirectory({ ...CLAMP_FILES, 'hang.sh': 'echo $$ >> pid; exec sleep 3600' });
  const child = runVibrato(['test', 'clamp.sofl', '--json', '--timeout', '3600000', '--', 'sh', 'hang.sh'], { cwd });
  const readPids = () => (existsSync(join(cwd, 'pid')) ? readFileSync(join(cwd, 'pid'), 'utf8') : '');
  await waitUntil(() => readPids() !== '');
  child.kill('SIGINT');
  expect((await child).exitCode).toBe(130);
  expect(readPids()).toMatch(/^\d+\n$/);
  expect(await waitForExit(Number(readPids()))).toBe(true);
});

test.for(['SIGINT', 'SIGTERM'] as const)('one %s ends a command that is blocked in a system call', async (signal) => {
  const cwd = createTestDirectory(CLAMP_FILES);
  // Standard output is never read after its first chunk, so the pipe fills and the write blocks.
  const child = spawn(process.execPath, [CLI, 'generate', 'clamp.sofl', '--cases', '100000000'], { cwd });
  await once(child.stdout, 'readable');
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual(signal === 'SIGINT' ? [130, null] : [null, signal]);
});

test.for(['SIGINT', 'SIGTERM'] as const)(
  '%s during suite output preserves the existing file and removes the temporary file',
  async (signal) => {
    const cwd = createTestDirectory({ ...CLAMP_FILES, 'out/suite.json': OLD_SUITE });
    const child = runVibrato(['generate', 'clamp.sofl', '--cases', '100000000', '--out', 'out/suite.json'], { cwd });
    const listTemporaryFiles = () => readdirSync(join(cwd, 'out')).filter((name) => name !== 'suite.json');
    await waitUntil(() =>
      listTemporaryFiles().some(
        (name) => existsSync(join(cwd, 'out', name)) && readFileSync(join(cwd, 'out', name)).length > 0,
      ),
    );
    child.kill(signal);
    expect(await child).toMatchObject(signal === 'SIGINT' ? { exitCode: 130 } : { signal });
    expect(listTemporaryFiles()).toEqual([]);
    expect(readFileSync(join(cwd, 'out/suite.json'), 'utf8')).toBe(OLD_SUITE);
  },
);

test('SIGINT during a compiler test removes the temporary directory', async () => {
  const TMPDIR = join(createTestDirectory(), 'tmp');
  mkdirSync(TMPDIR);
  const child = runVibrato(['compiler', '--', process.execPath, getExamplePath('compiler/snlc.js'), '{source}'], {
    env: { TMPDIR },
  });
  await waitUntil(() => readdirSync(TMPDIR).length > 0);
  child.kill('SIGINT');
  expect((await child).exitCode).toBe(130);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('SIGINT exits without waiting for a hung compiler', async () => {
  const cwd = createTestDirectory();
  const hang = `fs.writeFileSync(${JSON.stringify(join(cwd, 'pid'))}, String(process.pid)); setInterval(() => {}, 1000)`;
  const child = runVibrato(['compiler', '--timeout', '3600000', '--', process.execPath, '-e', hang, '{source}'], {
    cwd,
  });
  await waitUntil(() => existsSync(join(cwd, 'pid')));
  child.kill('SIGINT');
  expect((await child).exitCode).toBe(130);
});
