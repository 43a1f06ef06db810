// Fault detection, mutation score and path coverage of each generator.
import { GENERATORS } from './generators.js';
import { SEEDS, computeMean, printTable } from './measure.js';
import { generateMutants } from './mutants.js';
import type { Subject, Suite } from './subject.js';

const GENERATOR_NAMES = Object.keys(GENERATORS);
/**
 * Number of cases, from each of Vibrato and fast-check, in the reference suite that estimates which paths are reachable
 * and which mutants are killable.
 */
const REFERENCE_CASE_COUNTS = { paths: 1_000_000, mutants: 100_000 };
const REFERENCE_SEED = 99;

const suiteCache = new Map<string, Promise<Suite>>();

/** Returns one memoized suite per seed. The Z3 loop is not seeded, so it has one suite. */
function getSuites(name: string, subject: Subject, count: number): Promise<Suite[]> {
  const suites = (name === 'Z3 loop' ? [1] : SEEDS).map((seed) =>
    suiteCache.getOrInsertComputed([name, subject.name, count, seed].join(), () =>
      GENERATORS[name](subject, count, seed),
    ),
  );
  return Promise.all(suites);
}

/** Returns the number of `faults` whose `source` fails the oracle of `subject` on a case of `suite`. */
export async function countDetectedFaults(
  subject: Subject,
  faults: { source: string }[],
  suite: Suite,
): Promise<number> {
  let count = 0;
  for (const { source } of faults) if ((await subject.findFirstFailure(source, suite)) < Infinity) count++;
  return count;
}

async function computeMeans(
  subject: Subject,
  count: number,
  measure: (suite: Suite) => Promise<number>,
  generatorNames = GENERATOR_NAMES,
): Promise<number[]> {
  const means = [];
  for (const name of generatorNames)
    means.push(computeMean(await Promise.all((await getSuites(name, subject, count)).map(measure))));
  return means;
}

function appendTotalRow(rows: (string | number)[][]): (string | number)[][] {
  return [
    ...rows,
    rows[0].map((_, i) => (i === 0 ? '**Total**' : rows.reduce((sum, row) => sum + (row[i] as number), 0))),
  ];
}

async function generateReferenceSuite(subject: Subject, count: number): Promise<Suite> {
  return [
    ...(await GENERATORS.Vibrato(subject, count, REFERENCE_SEED)),
    ...(await GENERATORS['fast-check'](subject, count, REFERENCE_SEED)),
  ];
}

export async function benchmarkFaults(subjects: Subject[]): Promise<void> {
  for (const [group, members] of Map.groupBy(subjects, (subject) => subject.group))
    await benchmarkFaultGroup(group, members, group === 'basic' ? GENERATOR_NAMES : ['Vibrato', 'fast-check']);
}

async function benchmarkFaultGroup(group: string, subjects: Subject[], generatorNames: string[]): Promise<void> {
  for (const count of [100, 1000]) {
    const rows = [];
    for (const subject of subjects.filter(({ faults }) => faults.length > 0)) {
      const counts = await computeMeans(
        subject,
        count,
        async (suite) => {
          if ((await subject.findFirstFailure(subject.source, suite)) < Infinity)
            throw new Error(`${subject.name}: the correct implementation failed its oracle`);
          return countDetectedFaults(subject, subject.faults, suite);
        },
        generatorNames,
      );
      rows.push([subject.name, subject.faults.length, ...counts]);
    }
    printTable(
      `Faults found with ${count.toLocaleString('en')} cases (${group})`,
      ['Subject', 'Faults', ...generatorNames],
      appendTotalRow(rows),
    );
  }
}

export async function benchmarkMutants(subjects: Subject[]): Promise<void> {
  const loan = subjects.find(({ name }) => name === 'loan')!;
  const allMutants = generateMutants(loan.source);
  const suite = await generateReferenceSuite(loan, REFERENCE_CASE_COUNTS.mutants);
  const killableMutants = [];
  for (const mutant of allMutants) if (await countDetectedFaults(loan, [mutant], suite)) killableMutants.push(mutant);
  const rows = [];
  for (const count of [100, 1000])
    rows.push([
      String(count),
      ...(await computeMeans(loan, count, (cases) => countDetectedFaults(loan, killableMutants, cases))),
    ]);
  printTable(
    `Mutants of loan killed, of the ${killableMutants.length} among ${allMutants.length} that are known to change behaviour`,
    ['Cases', ...GENERATOR_NAMES],
    rows,
  );
}

export async function benchmarkPaths(subjects: Subject[]): Promise<void> {
  const rows = [];
  for (const subject of subjects.filter(({ language }) => language === 'snl')) {
    const target = subject.createTarget(subject.source);
    const countCoveredPaths = async (suite: Suite) => {
      const paths = new Set();
      for (let offset = 0; offset < suite.length; offset += 10_000) {
        for (const { trace } of await target.runCases(suite.slice(offset, offset + 10_000)))
          for (const path of trace.paths) paths.add(path);
      }
      return paths.size;
    };
    rows.push([
      subject.name,
      await countCoveredPaths(await generateReferenceSuite(subject, REFERENCE_CASE_COUNTS.paths)),
      ...(await computeMeans(subject, 1000, countCoveredPaths)),
    ]);
  }
  printTable(
    'Representative paths covered by 1,000 cases',
    ['Subject', 'Reached by a million', ...GENERATOR_NAMES],
    appendTotalRow(rows),
  );
}
