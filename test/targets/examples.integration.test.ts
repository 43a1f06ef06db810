import { execFileSync, spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { test } from '../../src/api/test.js';
import { parseSpecification } from '../../src/sofl/load.js';
import { readSource } from '../../src/source/read-source.js';
import { writeProject } from './support.js';

const testExample = (name, implementation, cases = 200) =>
  test(parseSpecification([readSource(`specs/${name}/${name}.sofl`)]), implementation, { cases });

/** Returns true if `program` is not installed. In CI every program is required, so its test fails instead. */
const isUnavailable = (program) => !process.env.CI && spawnSync(program, ['--version']).status !== 0;

function expectPass({ ok, processes }) {
  expect(processes.flatMap(({ failures }) => failures)).toEqual([]);
  for (const { coverage } of processes) expect(coverage.scenarios.covered).toBe(coverage.scenarios.total);
  expect(ok).toBe(true);
}

it.each([
  'triangle.ts',
  'triangle-corrected.snl',
  'vibration.snl',
  'parking.snl',
  'grades.snl',
  'leaderboard.snl',
  'library.ts',
])('%s conforms', async (file) => {
  const [name] = file.split('.');
  expectPass(await testExample(name, { file: `specs/${name}/${file}` }));
});

it.skipIf(isUnavailable('python3'))('shipping.py conforms', async () => {
  expectPass(await testExample('shipping', { command: ['python3', '-B', 'specs/shipping/shipping.py'] }));
});

it.skipIf(isUnavailable('cc'))('calendar.c conforms', async () => {
  const program = writeProject({ calendar: '' });
  execFileSync('cc', ['-o', program, 'specs/calendar/calendar.c']);
  expectPass(await testExample('calendar', { command: [program], protocol: 'text' }, 60));
});

it('parking-faulty.snl fails at the end of the free period', async () => {
  const { processes } = await testExample('parking', { file: 'specs/parking/parking-faulty.snl' });
  expect(processes[0].failures).toMatchObject([{ kind: 'wrong-result', inputs: { minutes: 15 } }]);
});
