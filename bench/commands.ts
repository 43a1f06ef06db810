// End-to-end time and peak memory of each command and library function, from process start to exit.
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { measureBestTime, computeMedian, printTable } from './measure.js';
import type { Subject } from './subject.js';

const CLI = resolve('dist/cli.js');
const REPORT_MEMORY = `process.on('exit', () => require('fs').writeSync(3, process.resourceUsage().maxRSS + '\\n'))`;

/** A title, and a function that returns Node's arguments for a workload of `scale` times the base size. */
type Workload = [title: string, args: (scale: number) => string[]];

let directory: string;

function writeFixture(name: string, text: string): string {
  writeFileSync(join(directory, name), text);
  return name;
}

async function measureRun(args: string[], repeatCount: number): Promise<{ time: number; megabytes: number }> {
  const preload = `data:text/javascript,import{createRequire}from'module';const require=createRequire('/');${REPORT_MEMORY}`;
  let megabytes = 0;
  const time = await measureBestTime(() => {
    const stdio = ['ignore', 'ignore', 'pipe', 'pipe'] as const;
    const { status, stderr, output } = spawnSync(process.execPath, ['--import', preload, ...args], {
      cwd: directory,
      stdio: [...stdio],
    });
    if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${String(stderr)}`);
    megabytes = Math.max(...String(output[3]).split('\n').map(Number)) / 1024;
  }, repeatCount);
  return { time, megabytes };
}

function repeatLines(count: number, renderLine: (i: number) => string): string {
  return Array.from({ length: count }, (_, i) => renderLine(i + 1)).join('\n');
}

/** Writes an SNL program with a chain of `count` range tests, and returns its file name. */
function writeBranchingProgram(count: number): string {
  const arms = repeatLines(count, (i) => `if x < ${10 * i} then write(x + ${i}) else`);
  return writeFixture(
    `bands${count}.snl`,
    `program p var integer x; begin read(x); ${arms} write(0) ${'fi '.repeat(count)} end.`,
  );
}

function writeSummingProgram(count: number): string {
  const body = `s := 0; i := 0; while i < ${count} do s := s + i / 1000; i := i + 1 endwh; write(s)`;
  return writeFixture(`sum${count}.snl`, `program p var integer s, i; begin ${body} end.`);
}

function createWorkloads(): Workload[] {
  const [sofl, snl, library, module] = [
    'parking/parking.sofl',
    'parking/parking.snl',
    'library/library.sofl',
    'library/library.ts',
  ].map((name) => resolve('specs', name));
  const writeModuleCopies = (count: number) => {
    const text = readFileSync(library, 'utf8');
    return writeFixture(
      `copies${count}.sofl`,
      repeatLines(count, (i) => text.replace(/module \w+/, `module M${i}`)),
    );
  };
  const getCasesFlag = (count: number) => ['--cases', String(count)];
  const writeSuite = (name: string, count: number, ...options: string[]) => {
    spawnSync(process.execPath, [CLI, 'generate', sofl, ...getCasesFlag(count), ...options, '--out', name], {
      cwd: directory,
    });
    return name;
  };
  const getScriptArguments = (body: string) => [
    '--input-type=module',
    '--eval',
    `import * as fc from ${JSON.stringify(import.meta.resolve('fast-check'))};
     import * as v from ${JSON.stringify(pathToFileURL('dist/index.js').href)};
     const spec = v.loadSpecification(${JSON.stringify(sofl)});
     const fee = (m, resident) => m <= 15 ? 0 : Math.floor(
       (Math.floor(m / 1440) * 1800 + Math.min(1800, Math.ceil((m % 1440) / 60) * 250)) / (resident ? 2 : 1));
     ${body}`,
  ];
  const getVitestArguments = (count: number) => {
    const name = writeSuite(`p${count}.test.mjs`, count, '--format', 'vitest', '--impl', snl);
    return [resolve('node_modules/vitest/vitest.mjs'), 'run', name];
  };
  const compiler = ['--', process.execPath, resolve('specs/compiler/snlc.js'), '{source}'];
  return [
    ['`check`, one module', (n) => [CLI, 'check', writeModuleCopies(n)]],
    ['`generate`, 1,000 cases', (n) => [CLI, 'generate', sofl, ...getCasesFlag(1000 * n)]],
    [
      '`generate`, 100,000 cases',
      (n) => [CLI, 'generate', library, '--process', 'Borrow', ...getCasesFlag(100_000 * n)],
    ],
    ['`test`, SNL, 1,000 cases', (n) => [CLI, 'test', sofl, '--impl', snl, ...getCasesFlag(1000 * n)]],
    [
      '`test`, module, 1,000 cases',
      (n) => [CLI, 'test', library, '--impl', module, '--process', 'Borrow', ...getCasesFlag(1000 * n)],
    ],
    [
      '`test --html`, 1,000 cases',
      (n) => [CLI, 'test', sofl, '--impl', snl, '--html', 'r.html', ...getCasesFlag(1000 * n)],
    ],
    [
      '`test --suite`, 1,000 cases',
      (n) => [CLI, 'test', sofl, '--impl', snl, '--suite', writeSuite('s.json', 1000 * n)],
    ],
    ['Vitest suite, 100 cases', (n) => getVitestArguments(100 * n)],
    ['`snl run`, 100,000 iterations', (n) => [CLI, 'snl', 'run', writeSummingProgram(100_000 * n)]],
    ['`snl paths`, 5 branches', (n) => [CLI, 'snl', 'paths', writeBranchingProgram(5 * n)]],
    ['`snl slice`, 5 branches', (n) => [CLI, 'snl', 'slice', writeBranchingProgram(5 * n), '--out', 'slices']],
    ['`snl relations`, 2 branches', (n) => [CLI, 'snl', 'relations', writeBranchingProgram(2 * n)]],
    ['`compiler`, 20 programs', (n) => [CLI, 'compiler', '--programs', String(20 * n), ...compiler]],
    ['Library `check`', () => getScriptArguments('await v.check(spec)')],
    [
      'Library `generate` and `judge`, 1,000 cases',
      (n) =>
        getScriptArguments(
          `for (const c of v.generate(spec, { cases: ${1000 * n} })) if (c.expected) v.judge(spec, c, c.expected)`,
        ),
    ],
    [
      'Library `test`, 1,000 cases',
      (n) => getScriptArguments(`await v.test(spec, { function: fee }, { cases: ${1000 * n} })`),
    ],
    [
      'Library `arbitrary`, 1,000 values',
      (n) => getScriptArguments(`await fc.sample(v.arbitrary(spec), { numRuns: ${1000 * n} })`),
    ],
    ['`--help`', () => [CLI, '--help']],
  ];
}

export async function benchmarkCommands(subjects: Subject[]): Promise<void> {
  using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-bench-'));
  directory = temporaryDirectory.path;
  const baselineMs = (await measureRun(['--eval', ''], 20)).time;
  const rows = [];
  for (const [title, args] of createWorkloads()) {
    const base = await measureRun(args(1), 3);
    const large = args.length > 0 ? await measureRun(args(10), 1) : undefined;
    rows.push([
      title,
      base.time / baselineMs,
      base.megabytes,
      large ? large.time / base.time : '',
      large?.megabytes ?? '',
    ]);
  }
  printTable(
    `End-to-end runs, where an empty Node takes ${Math.round(baselineMs)} ms`,
    ['Workload', '× empty Node', 'Peak MB', 'Ten times the size: × as long', 'Peak MB'],
    rows,
  );

  const subjectRows = [];
  for (const command of ['check', 'test']) {
    const runs = [];
    for (const { specification, implementation } of subjects)
      runs.push(
        await measureRun([CLI, command, specification, ...(command === 'test' ? ['--impl', implementation] : [])], 2),
      );
    const ratios = runs.map(({ time }) => time / baselineMs);
    subjectRows.push([
      `\`${command}\``,
      computeMedian(ratios),
      Math.max(...ratios),
      Math.max(...runs.map(({ megabytes }) => megabytes)),
    ]);
  }
  printTable('End-to-end runs on the subjects', ['Command', 'Median × empty Node', 'Worst', 'Peak MB'], subjectRows);
}
