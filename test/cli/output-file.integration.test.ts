import { once } from 'node:events';
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeOutput } from '../../src/cli/output-file.js';
import { NEW_FILE } from '../../src/cli/output-kinds.js';
import { validateOutputPaths } from '../../src/cli/output-path.js';
import { CLAMP_FILES, CLI, createTestDirectory, startProcess, runVibrato } from './support.js';

describe('validateOutputPaths', () => {
  test.for(['in.txt', './sub/../in.txt', 'soft', 'hard', 'here/in.txt', 'absent/../in.txt'])(
    'rejects the path %s, which is an alias of an input',
    (name) => {
      const directory = createTestDirectory({ 'in.txt': 'mine', 'sub/other': '' });
      symlinkSync('in.txt', join(directory, 'soft'));
      symlinkSync('.', join(directory, 'here'));
      linkSync(join(directory, 'in.txt'), join(directory, 'hard'));
      expect(() => validateOutputPaths([[`${directory}/${name}`, NEW_FILE]], [join(directory, 'in.txt')])).toThrow(
        /also the input/,
      );
    },
  );

  test('rejects two outputs that resolve to the same nonexistent file', () => {
    const directory = createTestDirectory();
    symlinkSync('new/out', join(directory, 'dangling'));
    expect(() =>
      validateOutputPaths(
        [
          [join(directory, 'new/out'), NEW_FILE],
          [join(directory, 'dangling'), NEW_FILE],
        ],
        [],
      ),
    ).toThrow(/also the output/);
    expect(readdirSync(directory)).toEqual(['dangling']);
  });

  test.for([
    ['sub', 'it is a directory'],
    ['new/', 'it is a directory'],
    ['sub/file/out', 'not a directory'],
    ['loop', 'symbolic links'],
    ['x'.repeat(300), 'too long'],
  ])('rejects unwritable path %#', ([name, reason]) => {
    const directory = createTestDirectory({ 'sub/file': '' });
    symlinkSync('loop', join(directory, 'loop'));
    expect(() => validateOutputPaths([[`${directory}/${name}`, NEW_FILE]], [])).toThrow(
      new RegExp(`^cannot write .*${reason}`),
    );
  });
});

describe('writeOutput', () => {
  test('preserves the existing file and removes the temporary file if the content iterator throws', async () => {
    const directory = createTestDirectory({ out: 'old' });
    async function* generateContent() {
      yield 'half';
      throw new Error('stopped');
    }
    await expect(writeOutput(join(directory, 'out'), generateContent())).rejects.toThrow('stopped');
    expect(readdirSync(directory)).toEqual(['out']);
    expect(readFileSync(join(directory, 'out'), 'utf8')).toBe('old');
  });

  test('follows a symbolic link and preserves the file mode', async () => {
    const directory = createTestDirectory({ out: 'old' });
    chmodSync(join(directory, 'out'), 0o600);
    symlinkSync('out', join(directory, 'link'));
    await writeOutput(join(directory, 'link'), 'new');
    expect(lstatSync(join(directory, 'link')).isSymbolicLink()).toBe(true);
    expect(readFileSync(join(directory, 'out'), 'utf8')).toBe('new');
    expect(statSync(join(directory, 'out')).mode & 0o777).toBe(0o600);
  });

  test('writes to a named pipe without replacing it', async () => {
    const pipe = join(createTestDirectory(), 'pipe');
    await startProcess('mkfifo', [pipe]);
    const reader = startProcess('cat', [pipe]);
    await writeOutput(pipe, 'text');
    expect((await reader).stdout).toBe('text');
    expect(statSync(pipe).isFIFO()).toBe(true);
  });
});

describe('the command line', () => {
  test('rejects an output that would overwrite an input before starting the implementation', async () => {
    const cwd = createTestDirectory({ ...CLAMP_FILES, 'server.sh': 'touch started' });
    const { exitCode } = await runVibrato(['test', 'clamp.sofl', '--html', 'server.sh', '--', 'sh', 'server.sh'], {
      cwd,
    });
    expect(exitCode).toBe(2);
    expect(existsSync(join(cwd, 'started'))).toBe(false);
  });

  test('rejects an output that would overwrite a program in an input directory', async () => {
    const cwd = createTestDirectory({ 'programs/a.snl': CLAMP_FILES['right.snl'] });
    const { stderr } = await runVibrato(
      ['compiler', 'programs', '--html', 'programs/a.snl', '--', 'true', '{source}'],
      {
        cwd,
      },
    );
    expect(stderr).toContain('also the input');
  });

  test.for(['--out suite.json', '> suite.json'])(
    'reports one error if %s exceeds the file size limit',
    async (output) => {
      const cwd = createTestDirectory(CLAMP_FILES);
      const script = `ulimit -f 8; "$@" ${output}`;
      const command = [process.execPath, CLI, 'generate', 'clamp.sofl', '--cases', '2000'];
      const { exitCode, stderr } = await startProcess('bash', ['-c', script, 'bash', ...command], { cwd });
      expect(exitCode).toBe(2);
      expect(stderr).toMatch(/^error\[unwritable-file\]: cannot write .*: file too large\n$/);
      if (output.startsWith('--out')) expect(readdirSync(cwd).sort()).toEqual(Object.keys(CLAMP_FILES).sort());
    },
  );

  test.for(['generate clamp.sofl --cases 1000000', 'snl run endless.snl'])(
    '%s reports one error if standard output is closed',
    async (line) => {
      const cwd = createTestDirectory({
        ...CLAMP_FILES,
        'endless.snl': 'program p begin while 0 < 1 do write(1) endwh end.',
      });
      const child = runVibrato(line.split(' '), { cwd });
      await once(child.stdout, 'data');
      child.stdout.destroy();
      const stderr = 'error[closed-pipe]: standard output was closed before everything was written\n';
      expect(await child).toMatchObject({ exitCode: 2, stderr });
    },
  );
});

test('a report does not replace a file that the module imports', async () => {
  const cwd = createTestDirectory({ ...CLAMP_FILES, 'entry.mjs': "export * from './right.mjs';" });
  const run = await runVibrato(['test', 'clamp.sofl', '--impl', 'entry.mjs', '--junit', 'right.mjs'], { cwd });
  expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('will not write right.mjs') });
  expect(readFileSync(join(cwd, 'right.mjs'), 'utf8')).toBe(CLAMP_FILES['right.mjs']);
});

test('--save writes to a suite but not to other JSON files', async () => {
  const cwd = createTestDirectory({
    ...CLAMP_FILES,
    'same.mjs': 'export const clamp = (x) => x;',
    'rates.json': '{ "rate": 3 }',
  });
  const runWithSave = (file: string) =>
    runVibrato(['test', 'clamp.sofl', '--impl', 'same.mjs', '--cases', '20', '--save', file], { cwd });
  expect(await runWithSave('rates.json')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not a JSON suite'),
  });
  expect(readFileSync(join(cwd, 'rates.json'), 'utf8')).toBe('{ "rate": 3 }');
  expect((await runWithSave('failures.json')).exitCode).toBe(1);
  expect((await runWithSave('failures.json')).exitCode).toBe(1);
});
