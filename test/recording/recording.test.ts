import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { measureCoverage } from '../../src/api/measure-coverage.js';
import { monitor } from '../../src/api/monitor.js';
import { updateSuite } from '../../src/api/update-suite.js';
import { readLines } from '../../src/source/read-stream.js';
import { formatSuite } from '../../src/suites/format-suite.js';
import { iterateSavedCases, openSuite } from '../../src/suites/streamed-suite.js';
import { createRunParameters } from '../support/runs.js';
import { parseValidSpecification } from '../support/sofl.js';

const directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-'));
afterAll(() => directory.remove());
let fileCount = 0;

function writeFile(content: string | Buffer = ''): string {
  const path = join(directory.path, String(fileCount++));
  writeFileSync(path, content);
  return path;
}

const formatLog = (calls: unknown[]) =>
  calls.map((call) => (typeof call === 'string' ? call : JSON.stringify(call))).join('\n');
const createFeeSpecification = (grace: number) =>
  parseValidSpecification(`module M; process Fee(minutes: nat0) cents: nat0 pre minutes <= 100
    post if minutes <= ${grace} then cents = 0 else cents = minutes end_process; end_module;`);
const FEE = createFeeSpecification(15);
const COUNTER = parseValidSpecification(`module Counter; var total: nat0;
  process Init() ext wr total post total = 0 end_process;
  process Add(n: nat) sum: nat0 ext wr total pre n <= 9 post total = ~total + n and sum = total end_process; end_module;`);

test('each valid line is judged, and each invalid one is reported with its number', async () => {
  const path = writeFile(
    formatLog([
      { process: 'Fee', inputs: { minutes: 5 }, outputs: { cents: 0 } },
      '{"process": "Fee", "inp',
      '',
      { process: 'Fee', inputs: { minutes: 6 }, outputs: { cents: 1 } },
      { process: 'Fees', inputs: {} },
      { process: 'Fee', inputs: { minutes: 7 } },
      { process: 'Fee', inputs: { minutes: 7 }, output: { cents: 1 } },
    ]),
  );
  const {
    status,
    incomplete,
    processes: [fee],
  } = await measureCoverage(FEE, path);
  expect(status).toBe('failed');
  expect(incomplete.map(({ line }) => line)).toEqual([2, 5, 7]);
  expect(fee).toMatchObject({ cases: 3, passed: 1, failed: 1, unchecked: 1, failures: [{ file: path, line: 4 }] });
});

test('an uncovered scenario fails only a minimum, and the missing cases cover every requirement', async () => {
  const path = writeFile(formatLog([{ process: 'Fee', inputs: { minutes: 5 }, outputs: { cents: 0 } }]));
  const { status, processes, missingCases } = await measureCoverage(FEE, path, { closeGaps: true });
  expect(status).toBe('passed');
  expect(processes[0].missed).toContainEqual(expect.objectContaining({ kind: 'scenario', scenario: 'S2' }));
  expect(processes[0].missed).toContainEqual(expect.objectContaining({ kind: 'boundary', condition: 'minutes = 15' }));
  expect((await measureCoverage(FEE, path, { minScenarios: 51 })).status).toBe('failed');
  expect((await measureCoverage(FEE, path, { minBranches: 1 })).status).toBe('failed');
  const closed = await measureCoverage(FEE, [path, writeFile(formatSuite({ processes: [], ...missingCases }))], {
    minScenarios: 100,
  });
  expect(closed).toMatchObject({ status: 'passed', processes: [{ missed: [] }] });
});

test('a log that is empty, or has only calls that are set aside, is an error', async () => {
  await expect(measureCoverage(FEE, writeFile())).rejects.toThrow(/there is no call in/);
  const path = writeFile(formatLog([{ process: 'Fee', inputs: { minutes: -1 } }]));
  await expect(measureCoverage(FEE, path)).rejects.toThrow(/minutes is not a value of nat0/);
});

test('a log without states is judged from Init', async () => {
  const add = (n: number, sum: number) => ({ process: 'Add', inputs: { n }, outputs: { sum } });
  const path = writeFile(formatLog([add(1, 1), add(2, 3), { process: 'Init', inputs: {} }, add(4, 4), add(1, 6)]));
  expect((await measureCoverage(COUNTER, path)).processes[1]).toMatchObject({
    passed: 3,
    failures: [{ line: 5, state: { total: 4 }, actual: { outputs: { sum: 6 } } }],
  });
});

test('a monitored function throws on a violation, and its log gives the same verdicts', async () => {
  const log = writeFile();
  const { fee } = monitor(
    FEE,
    Object.freeze({
      async fee(minutes) {
        if (!(minutes <= 100)) throw new RangeError('too long');
        return minutes < 15 ? 0 : minutes;
      },
    }),
    { log },
  );
  expect(await fee(20)).toBe(20);
  await expect(fee(15)).rejects.toThrow(/Fee violated its specification in scenario S1/);
  await expect(fee(101)).rejects.toThrow(RangeError);
  await expect(fee('text')).rejects.toThrow(RangeError);
  expect((await measureCoverage(FEE, log)).processes[0]).toMatchObject({
    passed: 2,
    failed: 1,
    unjudged: [{ kind: 'set-aside', count: 1 }],
    coverage: { conditions: { invalid: 'covered' } },
  });
});

test('a state argument is read before and after the call', () => {
  const add = monitor(COUNTER, (n, state) => (n === 3 ? state.total + n : (state.total += n)), { process: 'Add' });
  expect(add(2, { total: 5 })).toBe(7);
  expect(() => add(3, { total: 5 })).toThrow(/violated/);
});

test('each monitored instance has its own state, and fails at exactly its first wrong output', async () => {
  class Counter {
    #total = 0;
    add(n) {
      return (this.#total = Math.min(20, this.#total + n));
    }
  }
  const log = writeFile();
  const Monitored = monitor(COUNTER, Counter, { log });
  const counts = { passed: 0, failed: 0 };
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(1), fc.integer({ min: 1, max: 9 }))), (calls) => {
      const [counters, totals] = [
        [new Monitored(), monitor(COUNTER, new Counter(), { log })],
        [0, 0],
      ];
      for (const [i, n] of calls) {
        if (totals[i] > 20) continue;
        totals[i] += n;
        counts[totals[i] > 20 ? 'failed' : 'passed']++;
        if (totals[i] > 20) expect(() => counters[i].add(n)).toThrow(/violated/);
        else expect(counters[i].add(n)).toBe(totals[i]);
      }
    }),
    createRunParameters(30),
  );
  expect(counts.failed).toBeGreaterThan(0);
  expect(await measureCoverage(COUNTER, log)).toMatchObject({ incomplete: [], processes: [{ failed: 0 }, counts] });
});

test('an update changes nothing for the same specification, and only the affected cases for another constant', () => {
  const options = { cases: 30, onNote() {} };
  const suite = updateSuite(FEE, { format: 'vibrato-suite', version: 1, seed: 1, processes: [] }, options);
  expect(updateSuite(FEE, suite, options)).toEqual(suite);
  const before = suite.processes[0].cases;
  const after = updateSuite(createFeeSpecification(40), suite, options).processes[0].cases;
  for (const [i, saved] of before.entries()) {
    const isAffected = saved.inputs.minutes > 15 && saved.inputs.minutes <= 40;
    expect(after[i]).toEqual(
      isAffected ? { ...saved, scenario: 'S1', expected: { outputs: { cents: 0 }, state: {} } } : saved,
    );
  }
  expect(after.map(({ inputs }) => inputs.minutes)).toEqual(expect.arrayContaining([39, 40, 41]));
  expect(after.length).toBeLessThanOrEqual(33);
});

test('a streamed suite has the cases of the parsed one, in any layout', async () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', '[', ']', '{', '}', ',', 'é', '"cases":') });
  await fc.assert(
    fc.property(
      fc.array(fc.array(text), { minLength: 1, maxLength: 3 }),
      fc.nat(2),
      fc.nat(200),
      (lists, indent, repeatCount) => {
        const processes = lists.map((list, i) => ({
          name: `${list[0]}${i}`,
          cases: list.flatMap((value) =>
            Array(repeatCount).fill({ scenario: null, origin: 'gap', inputs: { cases: [value] }, state: {} }),
          ),
          scenarios: [],
        }));
        const path = writeFile(
          JSON.stringify({ format: 'vibrato-suite', version: 1, seed: 1, processes }, null, indent),
        );
        const streamed = openSuite(path, 0).processes;
        expect(streamed.map(({ caseIndex }) => caseIndex.count)).toEqual(processes.map(({ cases }) => cases.length));
        expect(JSON.stringify(streamed.map((saved) => [...iterateSavedCases(saved)]))).toBe(
          JSON.stringify(processes.map(({ cases }) => cases)),
        );
      },
    ),
    createRunParameters(15),
  );
});

test.each(['utf8', 'utf16le'])('lines in %s are the same wherever a chunk ends', (encoding) => {
  const lines = Array.from({ length: 40_000 }, (_, i) => 'é'.repeat(i % 3) + i);
  const path = writeFile(Buffer.from(`\uFEFF${lines.join('\r\n')}`, encoding));
  expect(readFileSync(path).length).toBeGreaterThan(2 ** 18);
  expect([...readLines(path)].join('\n')).toBe(lines.join('\n'));
});
