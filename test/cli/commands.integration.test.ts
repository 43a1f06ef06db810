import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { INJECTION_ENV, INJECTION_FILES } from '../reports/injection.js';
import { CLAMP_FILES, getExamplePath, createTestDirectory, startProcess, runVibrato } from './support.js';

describe('check', () => {
  test('a specification error exits with 1 and is displayed with its source line', async () => {
    const cwd = createTestDirectory({ 'bad.sofl': CLAMP_FILES['clamp.sofl'].replace('y = 100', 'y = z') });
    const { exitCode, stdout } = await runVibrato(['check', 'bad.sofl'], { cwd });
    expect(exitCode).toBe(1);
    expect(stdout).toContain(' --> bad.sofl:4:44\n4 | post x <= 100');
  });

  test('a gap fails the check only with --strict', async () => {
    const cwd = createTestDirectory({ 'gap.sofl': CLAMP_FILES['clamp.sofl'].replace('x <= 100', 'x < 100') });
    const { exitCode, stdout } = await runVibrato(['check', 'gap.sofl'], { cwd });
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/warning\[gap\][^]*x = 100/);
    const strict = await runVibrato(['check', 'gap.sofl', '--strict', '--json'], { cwd });
    expect(strict.exitCode).toBe(1);
    expect(JSON.parse(strict.stdout).processes[0].findings).toMatchObject([{ witness: { inputs: { x: 100 } } }]);
  });
});

describe('generate', () => {
  test('--out writes the same suite as standard output', async () => {
    const cwd = createTestDirectory(CLAMP_FILES);
    const args = ['generate', 'clamp.sofl', '--cases', '20', '--seed', '7'];
    const { stdout } = await runVibrato([...args, '--out', '-'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ seed: 7, processes: [{ cases: { length: 20 } }] });
    expect((await runVibrato([...args, '--out', 'new/directory/suite.json'], { cwd })).exitCode).toBe(0);
    expect(readFileSync(join(cwd, 'new/directory/suite.json'), 'utf8')).toBe(stdout);
  });

  test('an error in one process exits with 1 and still generates cases for the others', async () => {
    const invalidProcess = 'process Broken(x: int) y: int post y = z end_process;\nend_module;';
    const cwd = createTestDirectory({ 'a.sofl': CLAMP_FILES['clamp.sofl'].replace('end_module;', invalidProcess) });
    const { exitCode, stdout, stderr } = await runVibrato(['generate', 'a.sofl', '--cases', '5'], { cwd });
    expect(JSON.parse(stdout).processes).toMatchObject([{ name: 'Clamp' }]);
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining('a.sofl:6:') });
  });

  test('--process may be repeated', async () => {
    const selection = ['--process', 'Overdue', '--process', 'GiveBack'];
    const { stdout } = await runVibrato([
      'generate',
      getExamplePath('library/library.sofl'),
      '--cases',
      '5',
      ...selection,
    ]);
    expect(JSON.parse(stdout).processes).toMatchObject([{ name: 'GiveBack' }, { name: 'Overdue' }]);
  });
});

describe('test', () => {
  test('a passing run prints the coverage criteria in fewer than 24 lines', async () => {
    const { exitCode, stdout } = await runVibrato(['test', 'clamp.sofl', '--impl', 'right.snl'], {
      cwd: createTestDirectory(CLAMP_FILES),
    });
    expect(exitCode).toBe(0);
    expect(stdout.split('\n').length).toBeLessThan(24);
    expect(stdout).toMatch(/paths +2 of 2 covered\n +2 from the specification alone/);
    expect(stdout).toMatch(/SPC +met\n +1\..*\n +2\..*\n +3\..*\n +4\..*\n +Criterion 2 +met/);
    expect(stdout).toMatch(/Passed: 1,000 cases passed \(seed 1\)\n$/);
  });

  test('a failure reports its input, the violated conjunct and a command that reproduces it', async () => {
    const cwd = createTestDirectory({ ...CLAMP_FILES, "it's wrong.snl": CLAMP_FILES['wrong.snl'] });
    const args = ['test', 'clamp.sofl', '--impl', "it's wrong.snl", '--seed', '5', '--cases', '50'];
    const { exitCode, stdout } = await runVibrato(args, { cwd });
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/scenario +S2.*\n +input +x = 101\n +returned +y = 101\n[^]*violated +y = 100\n/);
    const repeated = await startProcess('bash', ['-c', /repeat +(.*)/.exec(stdout)![1]!], { cwd });
    expect(repeated.stdout).toBe(stdout);
  });

  test('--suite replays saved failures, and a passing run does not overwrite them', async () => {
    const cwd = createTestDirectory(CLAMP_FILES);
    const getExitCode = async (...args: string[]) =>
      (await runVibrato(['test', 'clamp.sofl', '--cases', '20', '--impl', ...args], { cwd })).exitCode;
    expect(await getExitCode('wrong.snl', '--save', 'saved.json')).toBe(1);
    expect(await getExitCode('right.snl', '--save', 'saved.json')).toBe(0);
    expect(await getExitCode('wrong.snl', '--suite', 'saved.json')).toBe(1);
    expect(await getExitCode('right.snl', '--suite', 'saved.json')).toBe(0);
  });

  test('coverage below --min-coverage fails the run and the JUnit report', async () => {
    const cwd = createTestDirectory({
      ...CLAMP_FILES,
      'dead.mjs': 'export const clamp = (x) => (x !== x ? 0 : Math.min(x, 100));',
    });
    const args = [
      'test',
      'clamp.sofl',
      '--impl',
      'dead.mjs',
      '--cases',
      '50',
      '--junit',
      'junit.xml',
      '--min-coverage',
    ];
    expect((await runVibrato([...args, '50'], { cwd })).exitCode).toBe(0);
    const { exitCode, stdout } = await runVibrato([...args, '90'], { cwd });
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/unknown path +clamp in \S+: line 1 /);
    expect(stdout).toContain('Failed: coverage of Clamp is 50%, below the required 90%');
    expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('<failure type="coverage"');
  });

  test('--html does not change the JSON result', async () => {
    const cwd = createTestDirectory(CLAMP_FILES);
    const args = ['test', 'clamp.sofl', '--impl', 'wrong.snl', '--cases', '50', '--json'];
    const { stdout } = await runVibrato([...args, '--html', 'report.html'], { cwd });
    expect(stdout).toBe((await runVibrato(args, { cwd })).stdout);
    expect(existsSync(join(cwd, 'report.html'))).toBe(true);
  });
});

test('compiler --ignore omits findings of the listed kinds', async () => {
  const args = ['compiler', 'program.snl', '--cases', '2', '--json', '--ignore', 'crash,rejected'];
  const options = { cwd: createTestDirectory(INJECTION_FILES), env: INJECTION_ENV };
  const { exitCode, stdout } = await runVibrato([...args, '--', 'sh', 'compiler.sh', '{source}'], options);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, findings: [], ignored: 1 });
  expect(exitCode).toBe(0);
});

describe('init', () => {
  test.for(['js', 'ts', 'snl'])(
    'the %s template passes, and fails after the edit that its comment suggests',
    async (language) => {
      const cwd = createTestDirectory();
      const { files } = JSON.parse(
        (await runVibrato(['init', 'trial', '--language', language, '--json'], { cwd })).stdout,
      );
      const args = ['test', files[0], '--cases', '100', '--min-coverage', '100', '--impl'];
      expect((await runVibrato([...args, files[1]], { cwd })).exitCode).toBe(0);
      const name = files[1].replace('trial/', '');
      const changed = createTestDirectory({
        [name]: readFileSync(join(cwd, files[1]), 'utf8').replaceAll('500', '510'),
      });
      expect((await runVibrato([...args, join(changed, name)], { cwd })).exitCode).toBe(1);
    },
  );

  test('writes nothing if one of its files exists', async () => {
    const cwd = createTestDirectory({ 'postage.mjs': 'mine' });
    expect((await runVibrato(['init'], { cwd })).exitCode).toBe(2);
    expect(readdirSync(cwd)).toEqual(['postage.mjs']);
    expect(readFileSync(join(cwd, 'postage.mjs'), 'utf8')).toBe('mine');
  });
});
