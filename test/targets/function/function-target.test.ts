import { expect, it } from 'vitest';
import { createRatio } from '../../../src/logic/values/number.js';
import { BOOL, INT, NIL, REAL, createSeqType } from '../../../src/logic/terms/type.js';
import { createMapValue, createSetValue } from '../../../src/logic/values/value.js';
import { runInputs, openTestTarget, createSignature } from '../support.js';

async function runFunction(implementation, signature, inputValues) {
  const [{ outcome }] = await (
    await openTestTarget({ function: implementation }, createSignature(signature))
  ).runCases([inputValues]);
  return outcome.results ?? outcome.message;
}

it('accepts a single output as a value, an object property or a promise', async () => {
  for (const implementation of [
    (x) => 2 * x,
    (x) => ({ y: 2 * x }),
    async (x) => BigInt(2 * x),
    () => ({ then: (resolve) => resolve(8) }),
  ]) {
    expect(await runFunction(implementation, {}, [4])).toEqual([8]);
  }
});

it('reads several outputs by name, and a missing output as nil', async () => {
  const outputs = { y: REAL, constructor: { kind: 'union', members: [BOOL, NIL] } };
  expect(await runFunction(() => ({ y: 0.1 }), { outputs }, [1])).toEqual([createRatio(1, 10), null]);
  expect(await runFunction(() => [1, true], { outputs }, [1])).toMatch(
    /object with the keys y, constructor.*\[ 1, true \]/,
  );
});

it('reads writable stores, and reports a modified read-only store', async () => {
  const signature = { outputs: {}, rd: { limits: createSeqType(INT) }, wr: { ['__proto__']: INT } };
  expect(await runFunction((x, state) => (state.__proto__ += x), signature, [1, [5], 2])).toEqual([3]);
  expect(await runFunction((x, state) => state.limits.push(x), signature, [1, [5], 2])).toBe(
    "the read-only store 'limits' was changed to [5, 1]",
  );
});

it('fails a case that throws, rejects or times out, and runs the later cases', async () => {
  const behaviours = [
    () => JSON.parse(''),
    () => Promise.reject(new Error('no')),
    () => new Promise(() => {}),
    () => NaN,
    () => 1,
  ];
  expect(
    await runInputs(await openTestTarget({ function: (x) => behaviours[x]() }, undefined, 20), [0, 1, 2, 3, 4]),
  ).toMatchObject([
    { kind: 'error', message: expect.stringContaining('SyntaxError') },
    { kind: 'error', message: 'threw Error: no' },
    { kind: 'timeout' },
    { kind: 'malformed', message: "output 'y': expected int, found NaN" },
    1,
  ]);
});

it('reports numbers that JavaScript cannot represent, at any nesting depth', async () => {
  const target = await openTestTarget({ function: () => 0 });
  expect(target.findRepresentationError([2 ** 53 - 1, [createRatio(1, 10)]], [createRatio(1, 3)])).toBeUndefined();
  expect(target.findRepresentationError([createMapValue([[1, createSetValue([createRatio(1, 3)])]])])).toMatch(
    /no exact form/,
  );
  expect(target.findRepresentationError([1], [[2n ** 60n]])).toBeUndefined();
});

it.each([
  ['fee.py', /-- python3 fee.py/],
  ['fee.C', /built program/],
])('suggests a command for %s', async (file, message) => {
  await expect(openTestTarget({ file })).rejects.toMatchObject({
    code: 'unsupported-language',
    message: expect.stringMatching(message),
  });
});
