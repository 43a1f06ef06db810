import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { loadSpecification } from '../../src/api/load-specification.js';
import { test as runTest } from '../../src/api/test.js';

const BOOKINGS = loadSpecification('specs/booking/bookings.sofl');
const SMALL = { sequences: 10, steps: 10 };
const hasPython = Boolean(process.env.CI) || spawnSync('python3', ['--version']).status === 0;

test.for([
  { file: 'specs/booking/bookings.mjs' },
  { binding: 'specs/booking/http-binding.mjs' },
  ...(hasPython ? [{ command: ['python3', 'specs/booking/bookings.py'] }] : []),
])('the example %o passes', async (implementation) => {
  expect(await runTest(BOOKINGS, implementation, SMALL)).toMatchObject({
    status: 'passed',
    sequences: { callCount: 100 },
  });
});

test.for([
  ['process.exit(1)', 'error'],
  ['for (;;);', 'timeout'],
])('%s fails one sequence, and the run goes on', async ([statement, kind]) => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-'));
  const file = join(directory.path, 'bookings.mjs');
  writeFileSync(
    file,
    readFileSync('specs/booking/bookings.mjs', 'utf8').replace('cancel(id) {', `cancel(id) { ${statement};`),
  );
  const { sequences } = await runTest(BOOKINGS, { file }, { sequences: 4, steps: 20, timeout: 200 });
  expect(sequences.count).toBe(4);
  expect(sequences.failures[0]).toMatchObject({ kind, calls: [{ process: 'Cancel' }] });
});

test('the starter passes, and a saved failure and a generated suite replay', () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-'));
  const runCli = (line) =>
    spawnSync(process.execPath, [resolve('dist/cli.js'), ...line.split(' ')], { cwd: directory.path }).status;
  expect(runCli('init --stateful')).toBe(0);
  const source = readFileSync(join(directory.path, 'history.mjs'), 'utf8');
  writeFileSync(join(directory.path, 'faulty.mjs'), source.replace('.shift()', '.pop()'));
  expect(runCli('test history.sofl --impl faulty.mjs --sequences 10 --save suite.json --html report.html')).toBe(1);
  expect(readFileSync(join(directory.path, 'report.html'), 'utf8')).toContain('Which scenario followed which');
  expect(runCli('test history.sofl --impl faulty.mjs --suite suite.json')).toBe(1);
  expect(runCli('generate history.sofl --sequences 5 --out all.json')).toBe(0);
  expect(runCli('test history.sofl --impl history.mjs --suite all.json')).toBe(0);
  // A live system cannot replay the single cases of a mixed suite, so the run is incomplete.
  expect(runCli('generate history.sofl --cases 2 --out mixed.json')).toBe(0);
  const readSuite = (name) => JSON.parse(readFileSync(join(directory.path, name), 'utf8'));
  const mixedSuite = { ...readSuite('all.json'), processes: readSuite('mixed.json').processes };
  writeFileSync(join(directory.path, 'mixed.json'), JSON.stringify(mixedSuite));
  expect(runCli('test history.sofl --impl history.mjs --suite mixed.json')).toBe(3);
});
