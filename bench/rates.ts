// Throughput of case generation and execution, after warm-up.
import * as fc from 'fast-check';
import { pathToFileURL } from 'node:url';
import { test } from '../src/api/test.js';
import { CaseGenerator } from '../src/generation/case-generator.js';
import { CaseHashSet } from '../src/generation/case-hash-set.js';
import { generateJsonSuite } from '../src/api/generate-json-suite.js';
import { GENERATORS, collectFastCheckInputs } from './generators.js';
import { WARM_UP_CASES, measureBestTime, computeGeometricMean, printTable, measureWarmCost } from './measure.js';
import type { Subject } from './subject.js';

const TIMED_CASES = 100_000;
const TIMED_STRUCTURED_CASES = 10_000;

function countDistinctCases(suite): number {
  const caseSet = new CaseHashSet();
  for (const inputValues of suite) caseSet.add(inputValues);
  return caseSet.count;
}

/** Returns the number of distinct valid inputs that Vibrato generates per second. */
async function measureGenerationRate({ form }: Subject, timedCount = TIMED_CASES): Promise<number> {
  const cases = new CaseGenerator(form, { seed: 1 });
  const generateCases = (count: number) => {
    for (let i = 0; i < count; i++)
      if (!cases.nextCase()) throw new Error(`${form.process.name} has too few cases to time`);
  };
  generateCases(WARM_UP_CASES);
  return (timedCount * 1000) / (await measureBestTime(() => generateCases(timedCount)));
}

/** Returns the milliseconds per case, after warm-up, to generate a JSON suite with expected results. */
async function measureSuiteCost({ parsedSpecification }: Subject): Promise<number> {
  let [start, count, warmUpCount] = [0, 0, 0];
  for await (const text of generateJsonSuite(parsedSpecification, {
    cases: WARM_UP_CASES + TIMED_CASES,
    onNote: () => {},
  })) {
    const bytes = Buffer.from(text);
    for (let offset = 0; (offset = bytes.indexOf(10, offset) + 1) > 0;) count++;
    if (count <= WARM_UP_CASES) [start, warmUpCount] = [performance.now(), count];
    if (performance.now() - start > 5000 && count > WARM_UP_CASES) break;
  }
  return (performance.now() - start) / (count - warmUpCount);
}

async function benchmarkStructuredGeneration(subjects: Subject[]): Promise<void> {
  const rows = [];
  for (const subject of subjects) {
    const fastCheckTime = await measureBestTime(() => collectFastCheckInputs(subject, TIMED_STRUCTURED_CASES, 1));
    const rate = await measureGenerationRate(subject, TIMED_STRUCTURED_CASES);
    rows.push([subject.name, rate, rate / ((TIMED_STRUCTURED_CASES * 1000) / fastCheckTime)]);
  }
  const means = ['**Geometric mean**', ...[1, 2].map((i) => computeGeometricMean(rows.map((row) => row[i])))];
  printTable(
    'Generation of structured inputs, after warm-up',
    ['Subject', 'Inputs a second', '× fast-check'],
    [...rows, means],
  );
}

export async function benchmarkGeneration(subjects: Subject[]): Promise<void> {
  await benchmarkStructuredGeneration(subjects.filter(({ group }) => group !== 'basic'));
  const rows = [];
  for (const subject of subjects.filter(({ group }) => group === 'basic')) {
    const fastCheckTime = await measureBestTime(() => collectFastCheckInputs(subject, TIMED_CASES, 1));
    const fastCheck =
      (countDistinctCases(await GENERATORS['fast-check'](subject, TIMED_CASES, 1)) * 1000) / fastCheckTime;
    const vibratoRate = await measureGenerationRate(subject);
    let modelCount = 0;
    const loopTime = await measureBestTime(
      async () => (modelCount = countDistinctCases(await GENERATORS['Z3 loop'](subject, 100, 1))),
      1,
    );
    rows.push([
      subject.name,
      vibratoRate,
      vibratoRate / fastCheck,
      vibratoRate / ((modelCount * 1000) / loopTime),
      (await measureSuiteCost(subject)) / (fastCheckTime / TIMED_CASES),
    ]);
  }
  const means = ['**Geometric mean**', ...[1, 2, 3, 4].map((i) => computeGeometricMean(rows.map((row) => row[i])))];
  printTable(
    'Generation, after warm-up',
    [
      'Subject',
      'Distinct inputs a second',
      '× fast-check',
      '× Z3 loop',
      'Cost of a complete case ÷ a fast-check input',
    ],
    [...rows, means],
  );
}

export async function benchmarkExecution(subjects: Subject[]): Promise<void> {
  const rows = [];
  for (const subject of subjects.filter(({ group, language }) => group === 'basic' && language === 'js')) {
    const { inputs, outputs, stores } = subject.form.process;
    const implementation = Object.values(await import(pathToFileURL(subject.implementation).href))[0] as Function;
    const property = fc.property(subject.arbitrary, (inputValues: unknown[]) => {
      fc.pre(subject.pre(...inputValues));
      const copy = stores.length > 0 ? structuredClone(inputValues) : inputValues;
      const state = Object.fromEntries(stores.map(({ name }, i) => [name, copy[inputs.length + i]]));
      const returned = implementation(...copy.slice(0, inputs.length), state);
      const results = outputs.length === 1 ? [returned] : outputs.map(({ name }) => returned[name]);
      return subject.oracle(inputValues, [
        ...results,
        ...stores.filter(({ after }) => after).map(({ name }) => state[name]),
      ]);
    });
    const peer = (await measureBestTime(() => fc.assert(property, { seed: 1, numRuns: TIMED_CASES }), 2)) / TIMED_CASES;
    const measureTarget = (target) =>
      measureWarmCost(TIMED_CASES, (options) => test(subject.parsedSpecification, target, options));
    const [module, plain] = [
      await measureTarget({ file: subject.implementation }),
      await measureTarget({ function: implementation }),
    ];
    rows.push([subject.name, module * 1000, module / peer, plain / peer]);
  }
  const means = ['**Geometric mean**', ...[1, 2, 3].map((i) => computeGeometricMean(rows.map((row) => row[i])))];
  printTable(
    'Generating, running and judging a case, after warm-up',
    ['Subject', 'Module with coverage, µs', 'Module ÷ `fc.assert`', 'Plain function ÷ `fc.assert`'],
    [...rows, means],
  );
}
