import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Ajv } from 'ajv';
import { afterAll, expect, test } from 'vitest';
import scoreboardSchema from '../../schemas/scoreboard.schema.json' with { type: 'json' };
import { exportCompilerSuite } from '../../src/api/export-compiler-suite.js';
import { testCompilers } from '../../src/api/test-compilers.js';
import { readCompilerSetup } from '../../src/compiler-testing/driver/config.js';
import { Workspace } from '../../src/compiler-testing/driver/workspace.js';

const directory = mkdtempSync(join(tmpdir(), 'grading-test-'));
afterAll(() => rmSync(directory, { recursive: true }));
const suite = join(directory, 'a suite');
exportCompilerSuite(suite, { features: ['subtraction', 'undeclared-type'], written: 0 });
const SNLC = resolve('specs/compiler/snlc.js');

function writeConfig(name, config) {
  writeFileSync(join(directory, name), JSON.stringify(config));
  return join(directory, name);
}

test('the script of a suite passes a correct compiler, and fails one that prints nothing', () => {
  const runScript = (...command) => spawnSync('sh', [join(suite, 'run.sh'), ...command], { encoding: 'utf8' });
  expect(runScript('node', SNLC, '{source}')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^\d+ passed, 0 failed/),
  });
  expect(runScript('true')).toMatchObject({ status: 1, stdout: expect.stringMatching(/^0 passed/m) });
});

test('the script of a suite reads files saved on Windows, and fails a program with no run', () => {
  const edited = join(directory, 'edited');
  mkdirSync(edited);
  const files = {
    'run.sh': readFileSync(join(suite, 'run.sh')),
    'echo.snl': '',
    'echo.1.in': '\uFEFF1\r\n2\r\n',
    'echo.1.out': '\uFEFF1 2\r\n',
    'lone.snl': '',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(edited, name), text);
  const { stdout } = spawnSync('sh', [join(edited, 'run.sh'), 'sh', '-c', 'read a; read b; echo $((a)) $((b))']);
  expect(String(stdout)).toBe('FAIL lone: not tested, since lone.1.out is missing\n1 passed, 1 failed\n');
});

test('a compiler that cannot be driven costs only its own row', async () => {
  const working = writeConfig('working.json', {
    compile: { command: ['node', SNLC, '{source}', '-o', '{output}'] },
    jobs: 1,
  });
  const broken = writeConfig('broken.json', { compile: { command: ['./absent', '{source}'] } });
  const scoreboard = await testCompilers([broken, join(directory, 'absent.json'), working], { suite });
  expect(scoreboard.compilers.map(({ share, error }) => error?.code ?? share)).toEqual([
    'command-not-started',
    'unreadable-file',
    1,
  ]);
  expect(new Ajv({ allowUnionTypes: true }).validate(scoreboardSchema, scoreboard)).toBe(true);
});

test('compile steps share env and files, keep the user’s files, and feed the built-in TM', async () => {
  writeFileSync(join(directory, 'out.s'), 'mine');
  const compile = [
    { command: ['cp', '{source}', 'out.s'] },
    { command: ['sh', '-c', 'cat out.s; echo "1: $OPCODE 0,0,0"'], outputOnStdout: true },
  ];
  const setup = readCompilerSetup(writeConfig('tm.json', { env: { OPCODE: 'OUT' }, compile, run: { preset: 'tm' } }));
  using workspace = new Workspace(setup, '0: IN 0,0,0\n', undefined);
  expect(await workspace.compileProgram(setup.compile, 60_000)).toMatchObject({ code: 0, lacksOutput: false });
  expect((await workspace.runCompiledProgram(setup.run, [42], 60_000)).stdout).toBe('42\n');
  expect(readFileSync(join(directory, 'out.s'), 'utf8')).toBe('mine');
});

test('a failing compile step stops the later steps', async () => {
  const setup = readCompilerSetup(
    writeConfig('steps.json', { compile: [{ command: ['false'] }, { command: ['true'] }] }),
  );
  using workspace = new Workspace(setup, '', undefined);
  expect((await workspace.compileProgram(setup.compile, 60_000)).code).toBe(1);
});
