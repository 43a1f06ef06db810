import { join } from 'node:path';
import { expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { createTestDirectory } from '../cli/support.js';
import { parseValidSpecification } from '../support/sofl.js';

const NAMES = ['P1', 'P2', 'P3', 'P4', 'P5', 'P6'];
const declareProcess = (name) => `process ${name}(x: int) y: int post y = x end_process;`;

test('with one external store, only the faulty process of a parallel run fails', async () => {
  const directory = createTestDirectory({
    'store.mjs': `import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
const file = new URL('store.txt', import.meta.url);
async function copy(x) {
  writeFileSync(file, String(x));
  await setTimeout(5);
  return Number(readFileSync(file, 'utf8'));
}
export { copy as p1, copy as p2, copy as p3, copy as p4, copy as p5 };
export const p6 = (x) => x + 1;`,
  });
  const specification = parseValidSpecification(NAMES.map(declareProcess).join('\n'));
  const { processes } = await runTest(specification, { file: join(directory, 'store.mjs') }, { cases: 30, jobs: 2 });
  expect(processes.map(({ failed }) => failed)).toEqual([0, 0, 0, 0, 0, 30]);
});

test('a text-protocol command with one external store passes', async () => {
  const file = join(createTestDirectory(), 'store.txt');
  const command = ['sh', '-c', 'cat > "$0"; sleep 0.02; cat "$0"', file];
  const specification = parseValidSpecification(declareProcess('P'));
  const result = await runTest(specification, { command, protocol: 'text' }, { cases: 10 });
  expect(result).toMatchObject({ status: 'passed', processes: [{ passed: 10 }] });
});
