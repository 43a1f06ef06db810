import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HTML_REPORT, JSON_SUITE, JUNIT_REPORT, VITEST_SUITE } from '../../src/cli/output-kinds.js';
import { validateOutputPaths } from '../../src/cli/output-path.js';
import { CLAMP_FILES, createTestDirectory, runVibrato } from './support.js';

test('an output replaces a blank file or one of its own kind, and no other file', async () => {
  const userFiles = {
    'index.html': '<!doctype html><h1>Vibrato</h1>',
    'data.json': '{"format": 1}',
    'pom.xml': '<a/>',
  };
  const cwd = createTestDirectory({ ...CLAMP_FILES, ...userFiles, empty: '', blank: '\r\n' });
  await runVibrato('check clamp.sofl --html html --junit junit'.split(' '), { cwd });
  await runVibrato('generate clamp.sofl --cases 3 --out json'.split(' '), { cwd });
  await runVibrato('generate clamp.sofl --cases 3 --out vitest --format vitest --impl right.mjs'.split(' '), { cwd });
  const kinds = { html: HTML_REPORT, junit: JUNIT_REPORT, json: JSON_SUITE, vitest: VITEST_SUITE };
  for (const [ownFile, kind] of Object.entries(kinds)) {
    for (const file of [...Object.keys({ ...kinds, ...CLAMP_FILES, ...userFiles }), 'empty', 'blank']) {
      const validatePath = () => validateOutputPaths([[join(cwd, file), kind]], []);
      if ([ownFile, 'empty', 'blank'].includes(file)) expect(validatePath, file).not.toThrow();
      else expect(validatePath, file).toThrow(`exists and is not ${kind.description}`);
    }
  }
});

test('--save appends new failures to the cases in its file, once each', async () => {
  const cwd = createTestDirectory({ ...CLAMP_FILES, 'zero.mjs': 'export const clamp = (x) => Math.min(x || 1, 100);' });
  for (const impl of ['wrong.mjs', 'zero.mjs', 'wrong.mjs'])
    await runVibrato(['test', 'clamp.sofl', '--impl', impl, '--cases', '50', '--save', 'saved.json'], { cwd });
  const { processes } = JSON.parse(readFileSync(join(cwd, 'saved.json'), 'utf8'));
  expect(processes).toMatchObject([{ cases: [{ inputs: { x: 101 } }, { inputs: { x: 0 } }] }]);
});

test('snl slice replaces the slices of an earlier program, and keeps an edited slice', async () => {
  const cwd = createTestDirectory(CLAMP_FILES);
  const writeSlices = () => runVibrato(['snl', 'slice', 'right.snl', '--out', 'slices'], { cwd });
  const slicePath = join(cwd, 'slices/right.C2.snl');
  await writeSlices();
  writeFileSync(join(cwd, 'right.snl'), CLAMP_FILES['wrong.snl']);
  expect((await writeSlices()).exitCode).toBe(0);
  expect(readFileSync(slicePath, 'utf8')).toContain('101 < x');
  appendFileSync(slicePath, '{ my note }');
  expect(await writeSlices()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('not an unedited slice') });
  expect(readFileSync(slicePath, 'utf8')).toContain('{ my note }');
});
