// Mutants per second of `mutate`, against Stryker on the exported Vitest suite. STRYKER_DIRECTORY names a directory in
// which @stryker-mutator/core, @stryker-mutator/vitest-runner and vitest are installed.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempDisposableSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { computeGeometricMean, printTable } from './measure.js';
import type { Subject } from './subject.js';

const CLI = resolve('dist/cli.js');
const REPORT_FILE = 'report.json';
const STRYKER_CONFIGURATION = {
  testRunner: 'vitest',
  plugins: ['@stryker-mutator/vitest-runner'],
  mutate: ['impl.js'],
  inPlace: true,
  concurrency: 1,
  reporters: ['json'],
  jsonReporter: { fileName: REPORT_FILE },
};

/** Runs a Node.js program that writes `REPORT_FILE`, and returns its mutants per CPU second, child processes included. */
function measureMutantRate(cwd: string, args: string[]): number {
  const script = '"$@" >/dev/null && times';
  const output = execFileSync('bash', ['-c', script, 'bash', process.execPath, ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const seconds = output
    .matchAll(/(\d+)m([\d.]+)s/g)
    .reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
  return JSON.parse(readFileSync(join(cwd, REPORT_FILE), 'utf8')).files['impl.js'].mutants.length / seconds;
}

function measureSubject({ specification, implementation }: Subject, strykerDirectory: string): number[] {
  using directory = mkdtempDisposableSync(join(strykerDirectory, 'subject-'));
  const cwd = directory.path;
  copyFileSync(specification, join(cwd, 'spec.sofl'));
  copyFileSync(implementation, join(cwd, 'impl.js'));
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(cwd, 'stryker.config.json'), JSON.stringify(STRYKER_CONFIGURATION));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/vibrato'));
  for (const args of [
    ['--out', 'suite.json'],
    ['--format', 'vitest', '--impl', 'impl.js', '--out', 'impl.test.ts'],
  ])
    execFileSync(process.execPath, [CLI, 'generate', 'spec.sofl', ...args], { cwd, stdio: 'pipe' });
  const mutateArgs = [CLI, 'mutate', 'spec.sofl', '--impl', 'impl.js', '--report', REPORT_FILE];
  const strykerRate = measureMutantRate(cwd, [
    join(strykerDirectory, 'node_modules/@stryker-mutator/core/bin/stryker.js'),
    'run',
  ]);
  const rates = [measureMutantRate(cwd, [...mutateArgs, '--suite', 'suite.json']), measureMutantRate(cwd, mutateArgs)];
  return [strykerRate, ...rates.flatMap((rate) => [rate, rate / strykerRate])];
}

export function benchmarkMutationSpeed(subjects: Subject[]): void {
  const { STRYKER_DIRECTORY } = process.env;
  if (!STRYKER_DIRECTORY) return console.error('The part stryker is skipped, since STRYKER_DIRECTORY is not set.');
  const modules = subjects.filter(({ language }) => language === 'js');
  const rows = modules.map((subject) => measureSubject(subject, resolve(STRYKER_DIRECTORY)));
  const means = rows[0].map((_, column) => computeGeometricMean(rows.map((row) => row[column])));
  printTable(
    'Mutants per CPU second',
    ['Subject', 'Stryker', '`mutate --suite`', 'Ratio', '`mutate`', 'Ratio'],
    [...rows.map((row, i) => [modules[i].name, ...row]), ['Geometric mean', ...means]],
  );
}
