import { expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { writeTemporaryFile } from '../conformance/support.js';
import { parseValidSpecification } from '../support/sofl.js';

/** Returns the shrunk inputs on which `condition` is true. `TABLE` has keys that occur nowhere in the source. */
async function findInputs(inputs, parameters, condition) {
  const specification = parseValidSpecification(`process P(${inputs}) y: bool post y = false end_process;`);
  const source = `const TABLE = Object.fromEntries([41, 42].map((n) => [(n ** 5).toString(36), 1]));
    export const P = (${parameters}) => Boolean(${condition});`;
  const result = await runTest(specification, { file: writeTemporaryFile('p.mjs', source) }, { cases: 400 });
  return result.processes[0].failures[0]?.inputs;
}

test.each([
  [`s.trim().toLowerCase() === 'ad' + 'min'`, 'admin'],
  [`s.startsWith('tmp-') && s.endsWith('.bak') && s.includes('#old')`, 'tmp-#old.bak'],
  [`s[0] === 'P' && s[1] === 'K' && s[2] === '!'`, 'PK!'],
  [`TABLE[s] === 1 && s.endsWith('t')`, (41 ** 5).toString(36)],
  [`/^draft:/.test(s)`, 'draft:'],
])('feedback satisfies %s', async (condition, s) => {
  expect(await findInputs('s: string', 's', condition)).toEqual({ s });
});

test('a literal reaches a map key and a number that no traced comparison reads', async () => {
  expect(await findInputs('m: map string to nat', 'm', `m.has('root')`)).toEqual({ m: [['root', 1]] });
  expect(await findInputs('n: nat', 'n', '[70423].includes(n)')).toEqual({ n: 70423 });
});

test('an error message does not quote a probe', async () => {
  const specification = parseValidSpecification('process P(s: string) y: bool post y = false end_process;');
  const file = writeTemporaryFile(
    'p.mjs',
    'const handlers = Object.create(null); export const P = (s) => handlers[s]();',
  );
  const { processes } = await runTest(specification, { file }, { cases: 2 });
  expect(processes[0].failures[0].message).toBe('threw TypeError: handlers[...] is not a function');
});
