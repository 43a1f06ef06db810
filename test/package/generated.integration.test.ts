import { expect, test } from 'vitest';
import { ROOT, startProcess } from '../cli/support.js';

test('the suites in generated/ are what the examples give today', async () => {
  const run = await startProcess(process.execPath, ['scripts/generated.js', '--check'], { cwd: ROOT });
  expect(run).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});
