import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, ROOT, createTestDirectory, startProcess, writeFiles } from './cli/support.js';

/** Creates a user project with the examples, and with Vibrato, fast-check and Vitest installed. */
function createProject() {
  const directory = createTestDirectory();
  cpSync(join(ROOT, 'specs'), join(directory, 'specs'), { recursive: true });
  mkdirSync(join(directory, 'node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, join(directory, 'node_modules/vibrato'));
  symlinkSync(CLI, join(directory, 'node_modules/.bin/vibrato'));
  symlinkSync(join(ROOT, 'dist'), join(directory, 'dist'));
  for (const path of ['node_modules/fast-check', 'node_modules/vitest', 'node_modules/.bin/vitest'])
    symlinkSync(join(ROOT, path), join(directory, path));
  return directory;
}

/** Splits a console `block` into its `$ ` commands, with their continuation lines, and the expected output of each. */
function parseCommands(block: string) {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((text) => {
      const [command] = /^(?:.*\\\n)*.*/.exec(text)!;
      return { command, expectedOutput: text.slice(command.length) };
    });
}

/**
 * Returns the first line of `expectedOutput` that does not occur in `output`, in order. Whitespace is normalized, and
 * `...` matches any text.
 */
function findMissingLine(expectedOutput: string, output: string) {
  const normalizeWhitespace = (text: string) => text.replace(/\s+/g, ' ').trim();
  let rest = normalizeWhitespace(output);
  return expectedOutput
    .split(/\n|\.\.\./)
    .map(normalizeWhitespace)
    .find((fragment) => {
      const index = rest.indexOf(fragment);
      rest = rest.slice(index + fragment.length);
      return index < 0;
    });
}

/** Returns the exit code that `expectedOutput` implies: 1 for a reported fault, 2 for an error, and otherwise 0. */
function getExpectedExitCode(expectedOutput: string) {
  if (/^(failure\[|finding\[|Failed:)/m.test(expectedOutput)) return 1;
  return /^error\[/m.test(expectedOutput) ? 2 : 0;
}

/** Returns the paths and modification times of the files in `directory`, without following symbolic links. */
function getSnapshot(directory: string): string {
  return readdirSync(directory, { withFileTypes: true })
    .map((entry) => {
      const path = join(directory, entry.name);
      if (entry.isDirectory()) return getSnapshot(path);
      return entry.isFile() ? `${path} ${statSync(path).mtimeMs}` : path;
    })
    .join('\n');
}

/** Results of commands that wrote no file, so that a command that occurs on several pages runs once. */
const resultCache = new Map();

/** Runs `command` in `state.cwd`, which is relative to the project `directory`, and returns the next state. */
async function runCommand(command: string, directory: string, state: { cwd: string; exitCode: number }) {
  const cwd = join(directory, state.cwd);
  // Standard error carries only the final working directory, which becomes that of the next command.
  const script = `npx() { "$@"; }\n(exit ${state.exitCode})\n{\n${command}\n} 2>&1\nstatus=$?; pwd >&2; exit $status`;
  const argumentContents = command
    .split(/\s+/)
    .map((argument) => resolve(cwd, argument))
    .map((path) => existsSync(path) && statSync(path).isFile() && readFileSync(path, 'utf8'));
  const key = JSON.stringify([state.cwd, script, argumentContents]);
  if (resultCache.has(key)) return resultCache.get(key);

  const snapshot = getSnapshot(directory);
  const env = { PATH: `${join(directory, 'node_modules/.bin')}:${process.env.PATH}`, NO_COLOR: '1' };
  const { exitCode, stdout, stderr } = await startProcess('bash', ['-c', script], { cwd, env });
  const result = { cwd: relative(directory, stderr.trim()), exitCode, output: stdout };
  if (getSnapshot(directory) === snapshot) resultCache.set(key, result);
  return result;
}

/** Runs the commands of the Markdown `page` in order, asserts their output and exit codes, and returns their count. */
async function runPage(page: string) {
  const directory = createProject();
  let state = { cwd: '', exitCode: 0, output: '' };
  let commandCount = 0;
  for (const [, info, block] of page.matchAll(/^```(.*)\n([^]*?)^```$/gm)) {
    const title = /title="(.+?)"/.exec(info!)?.[1];
    if (title) writeFiles(join(directory, state.cwd), { [title]: block! });
    if (info!.split(' ')[0] !== 'console') continue;
    for (const { command, expectedOutput } of parseCommands(block!)) {
      state = await runCommand(command, directory, state);
      const context = `$ ${command}\n${state.output}`;
      expect(findMissingLine(expectedOutput, state.output), context).toBeUndefined();
      expect(state.exitCode, `exit code of ${context}`).toBe(getExpectedExitCode(expectedOutput));
      commandCount++;
    }
  }
  return commandCount;
}

test.for(['README.md', 'docs/tutorial.md', 'docs/library.md', 'docs/compilers.md'])(
  'the commands of %s have the documented output and exit code',
  { timeout: 600_000 },
  async (file) => {
    expect(await runPage(readFileSync(join(ROOT, file), 'utf8'))).toBeGreaterThan(0);
  },
);

describe('runPage', () => {
  const createFileBlock = (text: string) => `\`\`\`text title="sub/a.txt"\n${text}\n\`\`\`\n`;
  const createPage = (lines: string, fileText = 'one\ntwo\nthree') =>
    `${createFileBlock(fileText)}\`\`\`console\n${lines}\n\`\`\`\n`;

  test('preserves the working directory and the exit code between commands', async () => {
    const lines = '$ cd sub\n$ cat a.txt\none\n...\nthree\n$ npx vibrato check\nerror[usage]...\n$ echo $?\n2';
    expect(await runPage(createPage(lines))).toBe(4);
  });

  test.for([
    ['$ cat sub/a.txt\nthree\none', 'one'],
    ['$ cat absent', 'exit code of $ cat absent'],
    ['$ echo done; false\ndone', 'exit code of'],
    ['$ echo Failed:\nFailed:', 'exit code of'],
  ])('rejects %j', ([lines, message]) => expect(runPage(createPage(lines!))).rejects.toThrow(message));

  test('runs a repeated command once, unless a file that it names has changed', async () => {
    const log = join(createTestDirectory(), 'log');
    const lines = `$ cat sub/a.txt >>${log}`;
    for (const fileText of ['old', 'old', 'new']) await runPage(createPage(lines, fileText));
    expect(readFileSync(log, 'utf8')).toBe('old\nnew\n');
  });
});
