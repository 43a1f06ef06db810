import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CHILD_ENV, ROOT, createTestDirectory, startProcess } from '../cli/support.js';

const TYPED_CLIENT = `
import { loadSpecification, test } from 'vibrato';
import { bind, type Run } from 'vibrato/runtime';

const specification = loadSpecification('postage.sofl');
export const run: Run = bind(specification, 'Postage', {});
export const passed: number | undefined = (await test(specification, { function: () => 400 })).processes[0]?.passed;
// @ts-expect-error The file option must be a string; this is an error only if the types have not become any.
await test(specification, { file: 1 });
`;

/** `PATH` without the binaries of this checkout, which could hide a missing dependency of the package. */
const PATH = CHILD_ENV.PATH!.split(':')
  .filter((directory) => !directory.startsWith(ROOT))
  .join(':');

async function runCommand(cwd: string, line: string | string[], expectedExitCode = 0) {
  const [file, ...args] = typeof line === 'string' ? line.split(' ') : line;
  const { exitCode, stdout, stderr } = await startProcess(file!, args, { cwd, env: { PATH } });
  expect(exitCode, `${String(line)}\n${stdout}${stderr}`).toBe(expectedExitCode);
  return stdout;
}

/** Commits a copy of the work tree, without build output, to a new repository and returns its directory. */
async function createRepository() {
  const directory = createTestDirectory();
  const files = (await runCommand(ROOT, 'git ls-files -z --cached --others --exclude-standard')).split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(directory, file));
  await runCommand(directory, 'git init --quiet');
  await runCommand(directory, 'git add .');
  await runCommand(directory, 'git -c user.name=Test -c user.email=test@example.com commit --quiet --message Copy');
  return directory;
}

async function packTarball() {
  const directory = await createRepository();
  await runCommand(directory, 'npm ci --ignore-scripts --prefer-offline --no-audit --no-fund');
  await runCommand(directory, 'npm pack');
  return join(
    directory,
    readdirSync(directory).find((file) => file.endsWith('.tgz'))!,
  );
}

async function createGitUrl() {
  return `git+${pathToFileURL(await createRepository()).href}`;
}

test.for([
  ['a packed tarball', packTarball, []],
  ['a git URL', createGitUrl, ['--allow-git=root']],
] as const)('the package installs and works from %s', async ([, createSource, flags]) => {
  const cwd = createTestDirectory({ 'package.json': '{ "type": "module" }', 'use.ts': TYPED_CLIENT });
  await runCommand(cwd, [
    'npm',
    'install',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    ...flags,
    await createSource(),
  ]);
  const vibrato = 'npx --no vibrato';
  const specs = 'node_modules/vibrato/specs';

  const main = await runCommand(
    cwd,
    `${vibrato} test ${specs}/parking/parking.sofl --impl ${specs}/parking/parking.snl --html report.html`,
  );
  expect(main).toMatch(/SPC +met/);
  const compiler = `compiler ${specs}/compiler/c6.snl --spec ${specs}/compiler/c6.sofl --config ${specs}/compiler/snlc.json`;
  expect(await runCommand(cwd, `${vibrato} ${compiler} --junit junit.xml`, 1)).toContain('finding[wrong-output]');

  await runCommand(cwd, `${vibrato} init --language ts`);
  await runCommand(cwd, `${vibrato} test postage.sofl --impl postage.ts`);
  expect(await runCommand(cwd, `${vibrato} generate postage.sofl --format vitest --impl postage.ts`)).toContain(
    "from 'vibrato/runtime'",
  );

  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  await runCommand(cwd, [tsc, ...'--noEmit --strict --module nodenext --target es2022 use.ts'.split(' ')]);
  await runCommand(cwd, ['node', '--input-type=module', '--eval', "import 'vibrato'; import 'vibrato/runtime';"]);
  expect(readFileSync(join(cwd, 'node_modules/vibrato/dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
    /^chevrotain .*Apache/m,
  );
});
