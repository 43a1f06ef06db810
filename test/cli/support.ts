import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, type Options } from 'execa';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');

/** The environment for child processes, without the colour settings and the variables of the enclosing Vitest run. */
export const CHILD_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(FORCE_COLOR|NO_COLOR|VITEST.*|NODE_PATH)$/.test(name)),
);

export function getExamplePath(path: string) {
  return join(ROOT, 'specs', path);
}

export function writeFiles(directory: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

/** Creates a temporary directory with `files`, outside the checkout. It is removed when the current test finishes. */
export function createTestDirectory(files: Record<string, string | Uint8Array> = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'vibrato-test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFiles(directory, files);
  return directory;
}

export function startProcess(file: string, args: string[], { env, ...options }: Options = {}) {
  const stdin = options.input === undefined ? 'ignore' : 'pipe';
  const defaults = { stdin, reject: false, stripFinalNewline: false, extendEnv: false } as const;
  return execa(file, args, { ...defaults, env: { ...CHILD_ENV, ...env }, ...(options as {}) });
}

export function runVibrato(args: string[], options: Options = {}) {
  return startProcess(process.execPath, [CLI, ...args], options);
}

export const CLAMP_FILES = {
  'clamp.sofl': `module SYSTEM_Clamp;
process Clamp(x: int) y: int
pre x > -1000
post x <= 100 and y = x or x > 100 and y = 100
end_process;
end_module;
`,
  'right.mjs': 'export const clamp = (x) => (x > 100 ? 100 : x);\n',
  'wrong.mjs': 'export const clamp = (x) => (x > 101 ? 100 : x);\n',
  'right.snl': 'program p var integer x; begin read(x); if 100 < x then write(100) else write(x) fi end.\n',
  'wrong.snl': 'program p var integer x; begin read(x); if 101 < x then write(100) else write(x) fi end.\n',
};
