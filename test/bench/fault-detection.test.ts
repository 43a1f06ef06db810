// A regression floor on the fault-detection power of case generation, measured on the basic benchmark subjects.
import { expect, test } from 'vitest';
import { countDetectedFaults } from '../../bench/faults.js';
import { GENERATORS } from '../../bench/generators.js';
import { generateMutants } from '../../bench/mutants.js';
import { prepareSubject } from '../../bench/subject.js';
import { loadSubjects } from '../../bench/subjects/load.js';

const CASE_COUNT = 100;
const SEED = 1;
/** The lowest totals of release 0.1.0 over seeds 1 to 3. Random testing detects about 65 faults and 115 mutants. */
const MIN_DETECTED_FAULTS = 91;
const MIN_KILLED_MUTANTS = 177;

const subjects = (await loadSubjects()).filter(({ group }) => group === 'basic').map(prepareSubject);

/** Returns how many of `faults` the generated suite detects, and asserts that it passes on the correct source. */
async function measureDetection(subject, faults) {
  const suite = await GENERATORS.Vibrato(subject, CASE_COUNT, SEED);
  expect(await subject.findFirstFailure(subject.source, suite), subject.name).toBe(Infinity);
  return countDetectedFaults(subject, faults, suite);
}

test(`${CASE_COUNT} cases per subject detect at least ${MIN_DETECTED_FAULTS} of the 101 seeded faults`, async () => {
  expect(subjects.flatMap(({ faults }) => faults)).toHaveLength(101);
  const counts: Record<string, number> = {};
  for (const subject of subjects.filter(({ faults }) => faults.length > 0))
    counts[subject.name] = await measureDetection(subject, subject.faults);
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  expect(total, JSON.stringify(counts)).toBeGreaterThanOrEqual(MIN_DETECTED_FAULTS);
});

test(`${CASE_COUNT} cases kill at least ${MIN_KILLED_MUTANTS} of the 184 mutants of loan`, async () => {
  const loan = subjects.find(({ name }) => name === 'loan');
  const mutants = generateMutants(loan.source);
  expect(mutants).toHaveLength(184);
  expect(await measureDetection(loan, mutants)).toBeGreaterThanOrEqual(MIN_KILLED_MUTANTS);
});
