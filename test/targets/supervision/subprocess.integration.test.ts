import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, it, vi } from 'vitest';
import { runProgram, startProgram } from '../../../src/targets/supervision/subprocess.js';
import { createTemporaryDirectory } from '../../../src/targets/supervision/temporary-directory.js';
import { isProcessRunning } from '../support.js';

const timeout = 30_000;

describe('runProgram', () => {
  it('passes arguments as text, with input and a working directory', async () => {
    using directory = createTemporaryDirectory();
    const script = 'pwd -P; cat; echo "$0"; echo oops >&2; exit 3';
    const run = await runProgram(['sh', '-c', script, '$(id); *'], { cwd: directory.path, input: 'in\n', timeout });
    expect(run).toMatchObject({ code: 3, stdout: `${realpathSync(directory.path)}\nin\n$(id); *\n`, stderr: 'oops\n' });
    directory.remove();
    expect(existsSync(directory.path)).toBe(false);
  });

  it('kills a program that exceeds the timeout or the output limit', async () => {
    expect(await runProgram(['sleep', '60'], { timeout: 50 })).toMatchObject({ exceededLimit: 'time' });
    expect(await runProgram(['yes'], { timeout, maxOutputBytes: 4 })).toMatchObject({
      exceededLimit: 'output',
      stdout: 'y\ny\n',
    });
  });

  it('kills the descendants of a program that has exited', async () => {
    const run = await runProgram(['sh', '-c', 'sleep 60 & echo $!'], { timeout });
    expect(run.exceededLimit).toBeUndefined();
    await vi.waitFor(() => expect(isProcessRunning(Number(run.stdout))).toBe(false), timeout);
  });

  it('allows a program to exit without reading its input', async () => {
    expect(await runProgram(['true'], { input: 'x'.repeat(2 ** 22), timeout })).toMatchObject({ code: 0 });
  });

  it.each([[['no-such-program-here']], [['']], [[]], [['/']]])('rejects the command %j', async (command) => {
    await expect(runProgram(command, { timeout })).rejects.toMatchObject({ code: 'command-not-started' });
  });
});

describe('an interrupted process', () => {
  it.each(['', "process.on('SIGINT', () => process.exit(130));"])(
    'kills its subprocesses and removes its temporary directories: %s',
    async (handler) => {
      using directory = createTemporaryDirectory();
      const outfile = join(directory.path, 'parent.cjs');
      const contents = `import { startProgram } from './src/targets/supervision/subprocess.js';
      import { createTemporaryDirectory } from './src/targets/supervision/temporary-directory.js'; ${handler}
      startProgram(['sh', '-c', 'sleep 60 & echo $!; wait']).then(({ child }) =>
        child.stdout.on('data', (pid) => console.log(JSON.stringify([Number(pid), createTemporaryDirectory().path]))));`;
      buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', outfile });
      const parent = await startProgram([process.execPath, outfile]);
      const [pid, path] = JSON.parse(await new Promise((resolve) => parent.child.stdout.once('data', resolve)));
      expect([isProcessRunning(pid), existsSync(path)]).toEqual([true, true]);
      parent.child.kill('SIGINT');
      await parent.exited;
      await vi.waitFor(() => expect([isProcessRunning(pid), existsSync(path)]).toEqual([false, false]), timeout);
    },
  );
});
