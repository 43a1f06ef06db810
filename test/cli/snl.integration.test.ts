import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLAMP_FILES, getExamplePath, createTestDirectory, runVibrato } from './support.js';

const FILES = {
  ...CLAMP_FILES,
  'divide.snl': 'program p var integer a, b; begin read(a); write(a); read(b); write(a / b) end.',
  'sum.snl': `program p var integer n, x, s;
    begin read(n); s := 0; while 0 < n do read(x); s := s + x; n := n - 1 endwh; write(s) end.`,
};

test.for([
  ['plain', Buffer.from('12\n4\n')],
  ['without a final newline', Buffer.from('12 4')],
  ['with a byte order mark and CRLF', Buffer.from('\ufeff12\r\n4\r\n')],
  ['in UTF-16', Buffer.from('\ufeff12\r\n4\r\n', 'utf16le')],
] as const)('run reads input that is %s', async ([, input]) => {
  const run = await runVibrato(['snl', 'run', 'divide.snl'], { cwd: createTestDirectory(FILES), input });
  expect(run).toMatchObject({ exitCode: 0, stdout: '12\n3\n', stderr: '' });
});

test('run reads tokens that cross chunk boundaries', async () => {
  const input = `100000 ${'1234 '.repeat(100_000)}`;
  expect((await runVibrato(['snl', 'run', 'sum.snl'], { cwd: createTestDirectory(FILES), input })).stdout).toBe(
    '123400000\n',
  );
});

test('run writes output and exits before standard input is closed', async () => {
  const child = runVibrato(['snl', 'run', 'divide.snl'], { cwd: createTestDirectory(FILES), stdin: 'pipe' });
  child.stdin!.write('12\n');
  expect(String(await once(child.stdout, 'data'))).toBe('12\n');
  child.stdin!.write('4\n');
  expect(await child).toMatchObject({ exitCode: 0, stdout: '12\n3\n' });
});

test('a run-time error exits with 1 after flushing earlier output', async () => {
  const options = { cwd: createTestDirectory(FILES), input: '12 0' };
  const run = await runVibrato(['snl', 'run', 'divide.snl'], options);
  expect(run).toMatchObject({ exitCode: 1, stdout: '12\n', stderr: expect.stringContaining('divide.snl:1:') });
  const { stdout } = await runVibrato(['snl', 'run', 'divide.snl', '--json'], options);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, output: [12], diagnostics: [{ code: 'division-by-zero' }] });
});

test('a program with an error cannot be run', async () => {
  const cwd = createTestDirectory({ 'bad.snl': 'program p begin write(x) end.' });
  expect(await runVibrato(['snl', 'run', 'bad.snl'], { cwd })).toMatchObject({ exitCode: 2, stdout: '' });
});

test('paths lists each class with its condition and an input', async () => {
  const { stdout } = await runVibrato(['snl', 'paths', 'right.snl'], { cwd: createTestDirectory(FILES) });
  expect(stdout.match(/Class C\d\n +when +.*x.*\n +writes .*\n +input +x = -?\d+/g)).toHaveLength(2);
  expect(stdout).toContain('2 paths (2 covered) and 2 classes');
});

test('each slice produces the program output on the input of its class', async () => {
  const cwd = createTestDirectory(FILES);
  const { slices } = JSON.parse(
    (await runVibrato(['snl', 'slice', 'right.snl', '--out', 'a/b', '--json'], { cwd })).stdout,
  );
  expect(readdirSync(join(cwd, 'a/b'))).toEqual(['right.C1.snl', 'right.C2.snl']);
  for (const { file, input } of slices) {
    expect((await runVibrato(['snl', 'run', file], { cwd, input: input.join(' ') })).stdout).toBe(
      `${Math.min(input[0], 100)}\n`,
    );
  }
});

test('relations prints a specification that the program satisfies', async () => {
  const program = getExamplePath('compiler/c6.snl');
  const { stdout } = await runVibrato(['snl', 'relations', program]);
  expect(stdout).toContain('end_relation');
  const cwd = createTestDirectory({ 'inferred.sofl': stdout });
  expect((await runVibrato(['test', 'inferred.sofl', '--impl', program, '--cases', '100'], { cwd })).exitCode).toBe(0);
});
