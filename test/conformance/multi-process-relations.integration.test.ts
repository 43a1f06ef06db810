import { expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { testCompiler } from '../../src/api/test-compiler.js';
import { buildFailureSuite } from '../../src/conformance/failure-suite.js';
import { RunHistory } from '../../src/conformance/run-history.js';
import { formatFailureTitle } from '../../src/reports/view-model/test.js';
import { parseValidSpecification } from '../support/sofl.js';
import { writeTemporaryFile } from './support.js';

// The two signatures differ in their numbers of inputs and outputs.
const createSpecification = ({ splitPost = '', joinPre = '' } = {}) =>
  parseValidSpecification(`
    process Split(n: nat0) tens, ones: nat0 pre n < 1000 ${splitPost} end_process;
    process Join(high, low: nat0) joined: nat0 ${joinPre} end_process;
    relation RoundTrip(s: Split, j: Join) pre j.high = s.tens and j.low = s.ones post j.joined = s.n end_relation;`);
const SPLIT_POST = 'post tens = n div 10 and ones = n mod 10';
const split = (n) => ({ tens: Math.floor(n / 10), ones: n % 10 });
const FAULTY_JOIN = '(high % 50) * 10 + low';

const writeModule = (joinExpression) => ({
  file: writeTemporaryFile(
    'digits.mjs',
    `export const split = ${String(split)};\nexport const join = (high, low) => ${joinExpression};`,
  ),
});

test('a round trip through two functions of a module passes', async () => {
  const result = await runTest(createSpecification(), writeModule('low > 4 ? high * 10 + low : low + high * 10'), {
    cases: 100,
  });
  expect(result).toMatchObject({ status: 'passed', skipped: [] });
  expect(result.processes).toMatchObject([
    { name: 'Split', relations: [{ name: 'RoundTrip', cases: 100 }], coverage: { paths: { covered: 1, total: 1 } } },
  ]);
});

test('a violation is shrunk, saved and replayed', async () => {
  const result = await runTest(createSpecification(), writeModule(FAULTY_JOIN), { cases: 100 });
  const runs = [
    { name: 's', process: 'Split', inputs: { n: 500 }, actual: { outputs: { tens: 50, ones: 0 } } },
    { name: 'j', process: 'Join', inputs: { high: 50, low: 0 }, actual: { outputs: { joined: 0 } } },
  ];
  expect(result.processes[0].failures).toMatchObject([{ relation: 'RoundTrip', runs }]);
  const suite = writeTemporaryFile('suite.json', JSON.stringify(buildFailureSuite(result)));
  const replay = (implementation) => runTest(createSpecification(), implementation, { suite });
  expect((await replay(writeModule(FAULTY_JOIN))).processes).toMatchObject([{ cases: 1, failures: [{ runs }] }]);
  expect(await replay(writeModule('high * 10 + low'))).toMatchObject({ status: 'passed', processes: [{ cases: 1 }] });
});

test('an error is attributed to the process that threw it', async () => {
  const { processes } = await runTest(createSpecification(), writeModule('high.missing.field'), { cases: 10 });
  expect(formatFailureTitle(processes[0], processes[0].failures[0])).toMatch(/^Join .* in RoundTrip$/);
});

test('a JSON command receives the name of the process of each run', async () => {
  const file = writeTemporaryFile(
    'digits-command.mjs',
    `import { createInterface } from 'node:readline';
    for await (const line of createInterface({ input: process.stdin })) {
      const { process: name, inputs: { n, high, low } } = JSON.parse(line);
      console.log(JSON.stringify({ outputs: name === 'Split' ? (${String(split)})(n) : { joined: ${FAULTY_JOIN} } }));
    }`,
  );
  const { processes } = await runTest(createSpecification(), { command: [process.execPath, file] }, { cases: 100 });
  expect(processes[0].failures).toMatchObject([{ kind: 'wrong-result', inputs: { n: 500 } }]);
});

test('an edit to the process of a later run invalidates the last result', async () => {
  const options = { cases: 10, history: new RunHistory(), jobs: 1 };
  const implementation = writeModule('high * 10 + low');
  const reuseCounts = [];
  for (const joinPre of ['', '', 'pre low < 10']) {
    await runTest(createSpecification({ joinPre }), implementation, options);
    reuseCounts.push(options.history.reuseCount);
  }
  expect(reuseCounts).toEqual([0, 1, 1]);
});

const UNTESTED = [{ kind: 'untested-relation', message: expect.stringContaining('RoundTrip has runs of Split, Join') }];

test('an implementation of one process leaves the relation untested', async () => {
  const result = await runTest(createSpecification({ splitPost: SPLIT_POST }), { function: split }, { cases: 20 });
  expect(result).toMatchObject({ status: 'incomplete', incomplete: UNTESTED });
  await expect(runTest(createSpecification(), { function: split })).rejects.toThrow('RoundTrip has runs of');
});

test('a compiler test has a note on the relation', async () => {
  const program = writeTemporaryFile(
    'split.snl',
    'program split var integer n; begin read(n); write(n / 10); write(n - n / 10 * 10) end.',
  );
  const { notes } = await testCompiler({
    compiler: { config: 'specs/compiler/snlc.json' },
    programs: [program],
    specification: createSpecification({ splitPost: SPLIT_POST }),
    cases: 2,
  });

  expect(notes).toContainEqual(expect.stringContaining('RoundTrip was not tested'));
});
