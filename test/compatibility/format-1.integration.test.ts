// The files in format-1/ were written by, or for, release 0.1.0. Never regenerate or edit them.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runVibrato } from '../cli/support.js';

async function runJson(commandLine: string) {
  const cwd = join(ROOT, 'test/compatibility/format-1');
  const { exitCode, stdout } = await runVibrato([...commandLine.split(' '), '--json'], { cwd });
  return { exitCode, result: JSON.parse(String(stdout)) };
}

test('every case of a version 1 JSON suite is replayed', async () => {
  const { exitCode, result } = await runJson('test library.sofl --impl library.ts --suite library.suite.json');
  expect(exitCode).toBe(0);
  expect(result.processes).toMatchObject(
    ['Borrow', 'GiveBack', 'Overdue'].map((name) => ({ name, cases: 20, passed: 20 })),
  );
});

test('a failure saved in a version 1 suite is reproduced', async () => {
  const { exitCode, result } = await runJson(
    'test parking.sofl --impl parking-faulty.snl --suite parking-failures.json',
  );
  expect(exitCode).toBe(1);
  expect(result.processes).toMatchObject([{ cases: 1, failed: 1, failures: [{ inputs: { minutes: 15 } }] }]);
});

test('a version 1 compiler configuration drives its compiler', async () => {
  const { exitCode, result } = await runJson('compiler ../../../specs/compiler/c6.snl --config compiler.json');
  expect(exitCode).toBe(1);
  expect(result.findings).toContainEqual(expect.objectContaining({ kind: 'wrong-output' }));
});
