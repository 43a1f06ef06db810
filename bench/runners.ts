// Overhead of running an implementation, relative to a minimal equivalent.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { loadSpecification } from '../src/api/load-specification.js';
import { test } from '../src/api/test.js';
import { Random } from '../src/solving/random.js';
import { requireProgram } from '../src/snl/load.js';
import { createRunner } from '../src/snl/runtime/run.js';
import { createSourceFile } from '../src/source/source-file.js';
import { measureBestTime, printTable, measureWarmCost } from './measure.js';

const ARRAY_LENGTH = 3000;
const SORT_PROGRAM = `program sort
var integer i, j, t; array [1..${ARRAY_LENGTH}] of integer a;
begin
  i := 1;
  while i < ${ARRAY_LENGTH + 1} do read(t); a[i] := t; i := i + 1 endwh;
  i := ${ARRAY_LENGTH};
  while 1 < i do
    j := 1;
    while j < i do
      if a[j + 1] < a[j] then t := a[j]; a[j] := a[j + 1]; a[j + 1] := t else t := 0 fi;
      j := j + 1
    endwh;
    i := i - 1
  endwh;
  i := 1;
  while i < ${ARRAY_LENGTH + 1} do write(a[i]); i := i + 1 endwh
end.`;

function bubbleSort(a: number[]): number[] {
  for (let i = a.length - 1; i > 0; i--) {
    for (let j = 0; j < i; j++) {
      if (a[j + 1] >= a[j]) continue;
      const t = a[j];
      a[j] = a[j + 1];
      a[j + 1] = t;
    }
  }
  return a;
}

async function measureSortRatio(): Promise<number> {
  const random = new Random(1);
  const numbers = Array.from({ length: ARRAY_LENGTH }, () => random.nextInt(-1e6, 1e6));
  const run = createRunner(requireProgram(createSourceFile('sort.snl', SORT_PROGRAM)));
  if (run(numbers).output.join() !== bubbleSort([...numbers]).join()) throw new Error('the two sorts disagree');
  return (await measureBestTime(() => run(numbers), 10)) / (await measureBestTime(() => bubbleSort([...numbers]), 10));
}

const ADD_SPECIFICATION = 'module M; process Add(a, b: int) sum: int post sum = a + b end_process; end_module;';
const ADD_SCRIPT = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { a, b } = JSON.parse(line).inputs;
  console.log(JSON.stringify({ outputs: { sum: a + b } }));
})`;
const REQUEST_COUNT = 30_000;

async function measurePipeRatio(): Promise<number> {
  const child = spawn(process.execPath, ['--eval', ADD_SCRIPT]);
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const baselineMs = await measureBestTime(async () => {
    for (let a = 0; a < REQUEST_COUNT; a++) {
      child.stdin.write(`${JSON.stringify({ process: 'Add', inputs: { a, b: 1 }, state: {} })}\n`);
      JSON.parse((await replies.next()).value);
    }
  });
  child.stdin.end();
  const specification = loadSpecification({ name: 'add.sofl', text: ADD_SPECIFICATION });
  const vibratoMs = await measureWarmCost(REQUEST_COUNT, (options) =>
    test(specification, { command: [process.execPath, '--eval', ADD_SCRIPT] }, options),
  );
  return vibratoMs / (baselineMs / REQUEST_COUNT);
}

export async function benchmarkRunners(): Promise<void> {
  printTable(
    'Running an implementation',
    ['Workload', 'Peer', 'Time ÷ the peer’s'],
    [
      [
        `SNL bubble sort of ${ARRAY_LENGTH.toLocaleString('en')} numbers`,
        'The same in JavaScript',
        await measureSortRatio(),
      ],
      ['A case generated, sent to a JSON command and judged', 'A minimal pipe loop', await measurePipeRatio()],
    ],
  );
}
