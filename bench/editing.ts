// Latency of the language server and of watch mode after a small edit.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startClient } from '../test/language-server/client.js';
import { computeMedian, measureBestTime, printTable } from './measure.js';

const CLI = resolve('dist/cli.js');
const EDIT_COUNT = 9;
const MIN_LINE_COUNT = 1000;

function readExample(path: string): string {
  return readFileSync(resolve('specs', path), 'utf8');
}

/** Returns the median time of `applyEdit` over `EDIT_COUNT` calls, in milliseconds. */
async function measureEdits(applyEdit: (editNumber: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let i = 1; i <= EDIT_COUNT; i++) times.push(await measureBestTime(() => applyEdit(i), 1));
  return computeMedian(times);
}

async function measureDiagnostics(): Promise<number> {
  const module = readExample('library/library.sofl');
  const moduleCount = Math.ceil(MIN_LINE_COUNT / module.split('\n').length) + 1;
  const text = Array.from({ length: moduleCount }, (_, i) => module.replace(/module \w+/, `module M${i}`)).join('');
  const { child, openDocument, changeDocument } = await startClient(CLI);
  await openDocument('untitled:bench', text);
  const time = await measureEdits((i) => changeDocument('untitled:bench', text.replace('= 21', `= ${21 + i}`)));
  child.kill();
  return time;
}

/** Returns the time of a cold run with `args`, and of a watch run after `editText` has changed `editedFile`. */
async function measureWatch(args: string[], editedFile: string, editText: (text: string, i: number) => string) {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-bench-'));
  const cwd = directory.path;
  const readFile = (name: string) => readExample(`${name.split('.')[0]}/${name}`);
  for (const name of args.filter((arg) => arg.includes('.'))) writeFileSync(join(cwd, name), readFile(name));
  const coldTime = await measureBestTime(() => spawnSync(process.execPath, [CLI, ...args], { cwd }));
  const child = spawn(process.execPath, [CLI, ...args, '--watch'], { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  let onRun = () => {};
  child.stderr.on('data', (chunk) => String(chunk).includes('Watching') && onRun());
  const waitForRun = () => new Promise<void>((resolveRun) => (onRun = resolveRun));
  await waitForRun();
  const watchTime = await measureEdits((i) => {
    writeFileSync(join(cwd, editedFile), editText(readFile(editedFile), i));
    return waitForRun();
  });
  child.kill();
  return [coldTime, watchTime, watchTime / coldTime];
}

export async function benchmarkEditing(): Promise<void> {
  const startTime = await measureBestTime(() => spawnSync(process.execPath, ['-e', '0']), 9);
  const diagnosticsTime = await measureDiagnostics();
  printTable(
    'Language server',
    ['After an edit to 1,000 lines', 'ms', '× empty Node'],
    [['Diagnostics', diagnosticsTime, diagnosticsTime / startTime]],
  );
  const changeFine = (text: string, i: number) => text.replace('maxFine = 500', `maxFine = ${500 + i}`);
  const appendComment = (text: string, i: number) => `${text}\n/* ${i} */`;
  const appendSpace = (text: string, i: number) => text + ' '.repeat(i);
  const testLibrary = ['test', 'library.sofl', '--impl', 'library.ts'];
  printTable(
    'Watch mode',
    ['Command and edit', 'Cold, ms', 'Watch, ms', 'Ratio'],
    [
      ['`check`, a constant', ...(await measureWatch(['check', 'library.sofl'], 'library.sofl', changeFine))],
      ['`test` of a module, a constant', ...(await measureWatch(testLibrary, 'library.sofl', changeFine))],
      ['`test` of a module, the module', ...(await measureWatch(testLibrary, 'library.ts', appendComment))],
      [
        '`test` of an SNL program, the program',
        ...(await measureWatch(['test', 'parking.sofl', '--impl', 'parking.snl'], 'parking.snl', appendSpace)),
      ],
    ],
  );
}
