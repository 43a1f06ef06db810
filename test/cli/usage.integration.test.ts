import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLAMP_FILES, ROOT, createTestDirectory, runVibrato } from './support.js';

const COMMANDS = [
  'init',
  'check',
  'generate',
  'test',
  'mutate',
  'compiler',
  'snl run',
  'snl paths',
  'snl slice',
  'snl relations',
  'snl suite',
  'snl tm',
];

test.for(COMMANDS)('the help of %s has examples, and the manual has each of its options', async (command) => {
  const { exitCode, stdout } = await runVibrato([...command.split(' '), '--help']);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`Examples:\n  vibrato ${command}`);
  const manual = readFileSync(join(ROOT, 'docs/commands.md'), 'utf8');
  const options = stdout.match(/(?<=^ {2})--[\w-]+/gm)!;
  expect(options.filter((option) => !manual.includes(`\`${option}`))).toEqual([]);
});

test('--help ignores a closed standard output', async () => {
  const child = runVibrato(['--help']);
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
});

test('--version prints the package version', async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(await runVibrato(['--version'])).toMatchObject({ exitCode: 0, stdout: `${version}\n` });
});

test.for([
  ['', 'missing command'],
  ['snl', 'missing command'],
  ['chekc a', 'Did you mean check?'],
  ['check', "missing required argument 'spec'"],
  ['check absent.sofl', 'cannot read absent.sofl: no such file'],
  ['check clamp.sofl --process Clmap', "did you mean 'Clamp'?"],
  ['generate clamp.sofl --cases 0', 'integer from 1'],
  ['generate clamp.sofl --seed 1.5', 'integer from 0'],
  ['generate clamp.sofl --shard 3/2', 'i from 1 to n'],
  ['generate clamp.sofl --strategy best', 'all, input, output, vibration'],
  ['generate clamp.sofl --format vitest', 'needs --impl'],
  ['test clamp.sofl', 'missing implementation'],
  ['test clamp.sofl --impl right.mjs -- cat', 'conflicting implementations'],
  ['test clamp.sofl --impl right.mjs --min-coverage 101', 'from 0 to 100'],
  ['test clamp.sofl -- ./absent', "cannot start './absent'"],
  ['compiler', 'missing compiler'],
  ['compiler --ignore typos -- cat', 'Allowed choices are wrong-output'],
  ['snl slice right.snl', '--out'],
])('"%s" exits with 2 and says %j', async ([line, message]) => {
  const { exitCode, stdout, stderr } = await runVibrato(line!.split(' ').filter(Boolean), {
    cwd: createTestDirectory(CLAMP_FILES),
  });
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.for([
  ['check absent.sofl --json', 'unreadable-file'],
  ['check clamp.sofl --json --bogus', 'usage'],
])('"%s" prints its error as JSON', async ([line, code]) => {
  const { exitCode, stdout } = await runVibrato(line!.split(' '), { cwd: createTestDirectory(CLAMP_FILES) });
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: { code } });
});

test('options after -- are passed to the external command', async () => {
  const { stdout } = await runVibrato(['test', 'clamp.sofl', '--', './absent', '--json', '--help'], {
    cwd: createTestDirectory(CLAMP_FILES),
  });
  expect(stdout).toBe('');
});

test('colour requires a terminal or FORCE_COLOR, and NO_COLOR disables it', async () => {
  const isColoured = async (env: Record<string, string>) =>
    (await runVibrato(['check', 'absent'], { env })).stderr.includes('\u001b[');
  expect(await isColoured({ CI: 'true' })).toBe(false);
  expect(await isColoured({ FORCE_COLOR: '1' })).toBe(true);
  expect(await isColoured({ FORCE_COLOR: '1', NO_COLOR: '1' })).toBe(false);
});
