import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readCompilerSetup } from '../../../src/compiler-testing/driver/config.js';
import { CompilerDriver } from '../../../src/compiler-testing/driver/driver.js';
import { openDriver } from '../../../src/compiler-testing/driver/open-driver.js';
import { testCompiler } from '../../../src/api/test-compiler.js';

const FIXTURE_COMPILER = resolve('test/compiler-testing/fixtures/compiler-variants.js');
const directory = mkdtempSync(join(tmpdir(), 'driver-test-'));
afterAll(() => rmSync(directory, { recursive: true }));

let configCount = 0;
function writeConfig(settings) {
  const path = join(directory, `${++configCount}.json`);
  writeFileSync(path, JSON.stringify({ jobs: 1, ...settings }));
  return { config: path };
}

const createCommand = (...args) => ['node', FIXTURE_COMPILER, ...args];
const SUM_JOB = {
  text: 'program p var integer x, y; begin read(x); read(y); write(x + y); write(x) end.',
  runs: [{ input: [-3, 50], expected: [47, -3] }],
};
const INVALID_JOB = { text: 'program p begin write(x) end.', runs: [] };

async function openWorkingDriver(compiler) {
  const driver = await openDriver({ compiler }, []);
  expect((await driver.runJob(SUM_JOB)).observations).toMatchObject([{ values: [47, -3], termination: 'normal' }]);
  return driver;
}

describe('compiler interfaces', () => {
  test('the example works from its own configuration, and as a command with a relative path', async () => {
    const driver = await openWorkingDriver({ config: 'specs/compiler/snlc.json' });
    const text = 'program p var integer x; begin read(x); if x < 10 then write(1) else write(2) fi end.';
    const { observations } = await driver.runJob({ text, runs: [{ input: [-(2 ** 31)], expected: [1] }] });
    expect(observations).toMatchObject([{ values: [2] }]);
    await openWorkingDriver({ command: ['node', 'specs/compiler/snlc.js', '{source}'] });
  });

  test('fixed paths, copied files, an error file and the TM prompt loop', async () => {
    mkdirSync(join(directory, 'data'));
    for (const name of ['table.txt', 'code.txt', 'errors.txt']) writeFileSync(join(directory, 'data', name), 'stale');
    const driver = await openWorkingDriver(
      writeConfig({
        source: 'data/in.txt',
        output: 'data/code.txt',
        copy: ['data'],
        compile: { command: createCommand('useFixedPaths'), cwd: 'build' },
        rejected: { file: 'data/errors.txt' },
        run: { preset: 'tm', command: createCommand('runTmSimulator', '{output}') },
      }),
    );
    expect((await driver.runJob(INVALID_JOB)).compileFailure).toEqual({
      kind: 'rejected',
      message: 'x is not declared',
    });
    expect(readdirSync(join(directory, 'data'))).toHaveLength(3);
  });

  test('source on standard input, and code on standard output', async () => {
    const compile = { command: createCommand('compileStdin'), input: '{text}', outputOnStdout: true };
    await openWorkingDriver(
      writeConfig({ compile, run: { command: createCommand('runCode', '{output}'), input: '{words}' } }),
    );
  });

  test('a front end that rejects only by a diagnostic is tested on acceptance only', async () => {
    const compiler = writeConfig({ compile: { command: createCommand('printDiagnostics', '{source}') } });
    const result = await testCompiler({ compiler, written: 3 });
    expect(result).toMatchObject({ ok: true, runsPrograms: false, runs: 0, programs: 3 });
    expect(result.features[0].status).toBe('accepted');
    const driver = await openDriver({ compiler }, []);
    expect((await driver.runJob(INVALID_JOB)).compileFailure).toMatchObject({ kind: 'rejected' });
  });

  test.skipIf(process.platform === 'win32')(
    'a shell command with paths relative to the current directory',
    async () => {
      const notes = [];
      const before = readdirSync('.');
      await openDriver({ compiler: { command: ['sh', '-c', 'node specs/compiler/snlc.js {source}'] } }, notes);
      expect(notes.join()).toContain('one at a time');
      expect(readdirSync('.')).toEqual(before);
    },
  );

  test('a shell command cannot overwrite a file in a subdirectory, or a large one', async () => {
    const [project, originalDirectory] = [join(directory, 'project'), process.cwd()];
    const contents = { 'build/out.s': 'mine', 'large.s': 'x'.repeat(2 ** 21) };
    mkdirSync(join(project, 'build'), { recursive: true });
    for (const [name, text] of Object.entries(contents)) writeFileSync(join(project, name), text);
    const script = `echo >build/out.s && echo >large.s && node '${resolve('specs/compiler/snlc.js')}' {source}`;
    process.chdir(project);
    try {
      await openDriver({ compiler: { command: ['sh', '-c', script] } }, []);
    } finally {
      process.chdir(originalDirectory);
    }
    for (const [name, text] of Object.entries(contents)) expect(readFileSync(join(project, name), 'utf8')).toBe(text);
  });

  test('a timeout is conclusive only if the control job is fast', async () => {
    const setup = { ...readCompilerSetup(writeConfig({ compile: { command: ['x'] } }).config), compile: undefined };
    const run = { command: createCommand('hangOnLoop', '{source}'), cwd: '.', input: '{lines}' };
    const profile = { baselineDiagnostics: new Set(), timeoutMs: 5, shortTimeoutMs: 5 };
    const nonTerminatingJob = { text: 'while', runs: SUM_JOB.runs };
    const tooSlow = await new CompilerDriver({ ...setup, run }, { ...profile, controlJob: nonTerminatingJob }).runJob(
      nonTerminatingJob,
    );
    expect(tooSlow).toEqual({ undecided: true, observations: [] });

    const controlJob = { text: '', runs: [] };
    const looping = { text: 'while', runs: [...SUM_JOB.runs, ...SUM_JOB.runs] };
    const timedOut = await new CompilerDriver({ ...setup, run }, { ...profile, timeoutMs: 300, controlJob }).runJob(
      looping,
    );
    expect(timedOut.observations).toMatchObject([{ termination: 'limit-exceeded' }]);
  });
});

describe('a wrong configuration is one error', () => {
  test.each([
    ['command-not-started', { command: ['no-such-compiler-here', '{source}'] }],
    ['no-source-placeholder', { command: createCommand('compileAndRun') }],
    ['compiler-not-driven', { command: createCommand('printNothing', '{source}') }],
    [
      'compiler-not-driven',
      writeConfig({ compile: { command: createCommand('printNothing', '{source}', '{output}') } }),
    ],
    ['rejection-not-seen', writeConfig({ compile: { command: createCommand('printNothing', '{source}') } })],
  ])('%s', async (code, compiler) => {
    await expect(testCompiler({ compiler })).rejects.toMatchObject({ code });
  });
});

describe.skipIf(spawnSync('spim', ['-version'], { input: '' }).error && !process.env.CI)('the spim preset', () => {
  const printRegister = (register) => `move $a0, ${register}\nli $v0, 1\nsyscall\nli $a0, 10\nli $v0, 11\nsyscall`;
  const start = `.text\nmain:\nli $v0, 5\nsyscall\nmove $t0, $v0\n${printRegister('$t0')}`;

  async function runAssembly(code) {
    const compile = {
      command: ['cat'],
      input: '{text}',
      outputOnStdout: true,
    };
    const setup = readCompilerSetup(writeConfig({ compile, run: { preset: 'spim' } }).config);
    const job = { text: `${start}\n${code}\nli $v0, 10\nsyscall\n`, runs: [{ input: [-7], expected: [-7] }] };
    const driver = new CompilerDriver(setup, { baselineDiagnostics: new Set(), timeoutMs: 30_000, controlJob: job });
    return (await driver.runJob(job)).observations[0];
  }

  test('the banner is not parsed as output', async () => {
    expect(execFileSync('spim', [], { input: 'quit\n', encoding: 'utf8' })).toContain('Loaded:');
    expect(await runAssembly(printRegister('$zero'))).toMatchObject({ values: [-7, 0], termination: 'normal' });
  });

  test.each([
    ['an exception', `lw $t1, 1($zero)\n${printRegister('$zero')}`, [-7]],
    ['an overflow trap', `li $t1, 2147483647\nadd $t1, $t1, $t1\n${printRegister('$zero')}`, [-7]],
    ['an undefined label', 'jal nowhere', expect.anything()],
    ['an assembly error', 'frobnicate $t0', expect.anything()],
  ])('%s is an error, although spim exits with 0', async (_, code, values) => {
    expect(await runAssembly(code)).toMatchObject({ values, termination: 'error' });
  });
});
