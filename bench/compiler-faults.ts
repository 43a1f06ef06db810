// Measures how well `vibrato compiler` diagnoses the example compiler's faults, alone and in sets of four. The
// environment variable FAULT is a regular expression that selects faults, and SETS is the number of sets.
import { FAULTS } from '../specs/compiler/faults.js';
import { runCompilerTest } from '../src/compiler-testing/run-compiler-test.js';
import { Random } from '../src/solving/random.js';
import { InProcessDriver } from '../test/compiler-testing/example-compiler.js';
import { isFindingOf } from '../test/compiler-testing/fault-titles.js';
import { computeMean, computeMedian, printTable } from './measure.js';

const SET_SIZE = 4;
const SET_COUNT = Number(process.env.SETS ?? 30);
const SELECTED_FAULTS = Object.keys(FAULTS).filter((name) => new RegExp(process.env.FAULT ?? '').test(name));

async function measureFaults(faults: string[]) {
  const driver = new InProcessDriver(faults, 1);
  const { findings, features } = await runCompilerTest({ compiler: { command: [] } }, async () => driver);
  return {
    faults,
    findings,
    missed: faults.filter((fault) => !findings.some((finding) => isFindingOf(finding, fault, faults))),
    untrue: findings.filter((finding) => !faults.some((fault) => isFindingOf(finding, fault, faults))),
    blockedPercent: (100 * features.filter(({ status }) => status === 'blocked').length) / features.length,
    ...driver.counts,
  };
}

async function printMeasurements(title: string, faultSets: string[][]): Promise<void> {
  const results = await Array.fromAsync(faultSets, measureFaults);
  if (results.length === 0) return;
  printTable(
    title,
    ['Faults', 'Findings', 'Blocked %', 'Compilations', 'Starts', 'Missed', 'Other titles'],
    results.map(({ faults, findings, blockedPercent, compilations, starts, missed, untrue }) => [
      faults.join(', '),
      findings.length,
      blockedPercent,
      compilations,
      starts,
      missed.join(', '),
      untrue.map((finding) => finding.title).join('; '),
    ]),
  );
  const computePerFault = (key: 'findings' | 'missed'): number =>
    computeMean(results.map((result) => result[key].length / result.faults.length));
  const findingCounts = results.map(({ findings }) => findings.length);
  printTable(
    `${title}: summary`,
    ['Found %', 'Findings a fault', 'Median findings', 'Most findings', 'Blocked %', 'Compilations', 'Starts'],
    [
      [
        100 * (1 - computePerFault('missed')),
        computePerFault('findings'),
        computeMedian(findingCounts),
        Math.max(...findingCounts),
        ...(['blockedPercent', 'compilations', 'starts'] as const).map((key) =>
          computeMean(results.map((result) => result[key])),
        ),
      ],
    ],
  );
}

export async function benchmarkCompilerFaults(): Promise<void> {
  await printMeasurements(
    'One compiler fault',
    SELECTED_FAULTS.map((fault) => [fault]),
  );
  const random = new Random(1);
  const faultSets = Array.from({ length: SET_COUNT }, () => random.toShuffled(Object.keys(FAULTS)).slice(0, SET_SIZE));
  await printMeasurements('Four compiler faults', faultSets);
}
