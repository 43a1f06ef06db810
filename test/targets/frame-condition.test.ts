import { expect, test } from 'vitest';
import { loadSpecification, test as runTest } from '../../src/index.js';
import { createRequestSerializer, readJsonReply } from '../../src/targets/command/json-protocol.js';

const specification = loadSpecification({
  name: 'm.sofl',
  text: `module M;
var total: nat0; log: seq of nat; low: int; high: int; isOpen: bool;
inv low < high;
process Add(n: nat) ext wr total post total = ~total + n end_process;
end_module;`,
});

function testAdd(sideEffect: (state) => unknown) {
  const add = (n, state) => void ((state.total += n), sideEffect(state));
  return runTest(specification, { function: add }, { cases: 40 });
}

test('a function receives valid values for stores that share no invariant with its ext list', async () => {
  const { status } = await testAdd(({ low, high, log }) => expect(low < high && Array.isArray(log)).toBe(true));
  expect(status).toBe('passed');
});

test.for([
  ['log', (state) => (state.log.length = 0)],
  ['high', (state) => (state.high = 0)],
  ['low', (state) => (state.low = 'text')],
] as const)('changing the store %s outside the ext list is one failure', async ([name, sideEffect]) => {
  expect((await testAdd(sideEffect)).processes[0]!.failures).toMatchObject([
    { kind: 'wrong-result', message: expect.stringContaining(`'${name}', which is not in the 'ext' list`) },
  ]);
});

test('a JSON reply may echo or omit those stores, and may not change them', () => {
  const [process] = specification.processes;
  const { state } = JSON.parse(createRequestSerializer(process!)([1, 2]));
  const getKind = (after: object) => readJsonReply(process!, [1, 2], '', { state: { ...after, total: 3 } }).kind;
  expect([state, {}, { isOpen: !state.isOpen }].map(getKind)).toEqual(['returned', 'returned', 'malformed']);
});
