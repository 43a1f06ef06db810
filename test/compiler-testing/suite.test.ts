import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { exportCompilerSuite } from '../../src/api/export-compiler-suite.js';
import { getExcludedFeatures } from '../../src/compiler-testing/features/select-features.js';
import { runCompilerTest } from '../../src/compiler-testing/run-compiler-test.js';
import { buildScoreboard } from '../../src/compiler-testing/scoreboard/build-scoreboard.js';
import { readSuite } from '../../src/compiler-testing/suite/read-suite.js';
import { runSuite } from '../../src/compiler-testing/suite/run-suite.js';
import { saveFindings } from '../../src/compiler-testing/suite/save-findings.js';
import { applyTimeLimit } from '../../src/compiler-testing/time-limit.js';
import { renderScoreboardCsv } from '../../src/reports/scoreboard-csv.js';
import { InProcessDriver } from './example-compiler.js';

const root = mkdtempSync(join(tmpdir(), 'suite-test-'));
afterAll(() => rmSync(root, { recursive: true }));

const createDirectory = () => mkdtempSync(join(root, 'suite-'));
const replaySuite = (directory, faults = [], options = {}) =>
  runSuite(directory, options, async () => new InProcessDriver(faults, 1));
const SMALL_SUITE = { features: ['addition', 'subtraction'], written: 0 };

test('a correct compiler passes a whole suite, and a fault fails its feature', async () => {
  const directory = createDirectory();
  const exported = exportCompilerSuite(directory, { written: 3 });
  expect(await replaySuite(directory)).toMatchObject({
    status: 'passed',
    programs: exported.programs,
    runs: exported.runs,
  });
  const { features } = await replaySuite(directory, ['unchecked-index'], { features: ['run-time-faults'] });
  expect(
    features
      .filter(({ status }) => status !== 'untested')
      .map(({ id, status }) => `${id} ${status}`)
      .sort(),
  ).toEqual(['division-check right', 'index-check wrong']);
});

test('saved findings fail until the fault is fixed, and earlier findings and edits are kept', async () => {
  const directory = createDirectory();
  const findFaults = (faults) =>
    runCompilerTest(
      { features: ['run-time-faults', 'subtraction'], written: 10 },
      async () => new InProcessDriver(faults, 1),
    );
  const first = await findFaults(['unchecked-index']);
  saveFindings(directory, first);
  const path = join(directory, readSuite(directory)[0].file);
  writeFileSync(path, `{ edited }\n${readFileSync(path, 'utf8')}`);
  saveFindings(directory, first, await findFaults([/ - /]));
  expect(readFileSync(path, 'utf8')).toMatch(/^\{ edited/);
  expect((await replaySuite(directory, ['unchecked-index'])).findings[0].kind).toBe('missing-check');
  expect((await replaySuite(directory, [/ - /])).findings.map(({ kind }) => kind)).toContain('rejected');
  expect((await replaySuite(directory)).status).toBe('passed');
});

test('an export replaces neither an edited file nor a foreign one', () => {
  const directory = createDirectory();
  exportCompilerSuite(directory, SMALL_SUITE);
  writeFileSync(join(directory, 'run.sh'), 'adapted');
  exportCompilerSuite(directory, SMALL_SUITE);
  expect(readFileSync(join(directory, 'run.sh'), 'utf8')).toBe('adapted');
  writeFileSync(join(directory, 'subtraction-1.1.out'), '99\n');
  expect(() => exportCompilerSuite(directory, SMALL_SUITE)).toThrow('subtraction-1.1.out, since it was edited');
  const foreign = createDirectory();
  writeFileSync(join(foreign, 'manifest.json'), '{"name": "app"}');
  expect(() => exportCompilerSuite(foreign, SMALL_SUITE)).toThrow('manifest.json');
  expect(existsSync(join(foreign, 'run.sh'))).toBe(false);
});

test('a given program is stored byte for byte, and a missing or unjudged one makes a run incomplete', async () => {
  const [directory, path] = [createDirectory(), join(root, 'given.snl')];
  const bytes = Buffer.from('program p { \xd6\xd0 }\r\nbegin write(3) end.', 'latin1');
  writeFileSync(path, bytes);
  exportCompilerSuite(directory, { programs: [path] });
  expect(readSuite(directory)).toMatchObject([{ source: { bytes }, runs: [{ input: [], expected: [3] }] }]);
  rmSync(join(directory, 'given.snl'));
  writeFileSync(join(directory, 'added.snl'), bytes);
  const { status, incomplete } = await replaySuite(directory);
  expect([status, incomplete.length]).toEqual(['incomplete', 2]);
});

test('a run that the time limit stops is incomplete', async () => {
  const directory = createDirectory();
  exportCompilerSuite(directory, SMALL_SUITE);
  const result = await applyTimeLimit({ timeLimit: 0.001 }, async (signal) => {
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    return replaySuite(directory, [], { signal });
  });
  expect(result).toMatchObject({ ok: false, status: 'incomplete', interrupted: false });
});

test('a scoreboard has one denominator, and its names stay text in CSV', async () => {
  const directory = createDirectory();
  exportCompilerSuite(directory, SMALL_SUITE);
  const outcomes = [
    { name: '=1+1', result: await replaySuite(directory) },
    { name: 'a,"b"', result: await replaySuite(directory, [/ - /]) },
    { name: '007', error: { code: 'compiler-not-driven', message: '@failed\nmore' } },
  ];
  expect(
    renderScoreboardCsv(buildScoreboard(outcomes, 1, false))
      .split('\r\n')
      .slice(1),
  ).toEqual([
    "'=1+1,passed,100,2,2,0,,right,right",
    expect.stringMatching(/^"a,""b""",failed,50,1,2,\d+,,right,rejected$/),
    "'007,not driven,,,2,,'@failed,untested,untested",
    '',
  ]);
});

test('an unknown feature is an error with a suggestion', () => {
  expect(() => getExcludedFeatures({ skipFeatures: ['substraction'] })).toThrow("did you mean 'subtraction'");
});
