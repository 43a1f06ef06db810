import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { parseValidSpecification } from '../support/sofl.js';
import { writeTemporaryFile } from './support.js';

async function testModule(specificationText, code, options = {}) {
  const file = writeTemporaryFile('subject.ts', code);
  return runTest(parseValidSpecification(specificationText), { file }, { cases: 200, ...options });
}

const readExample = (name, extension) =>
  readFileSync(new URL(`../../specs/${name}/${name}.${extension}`, import.meta.url), 'utf8');

test.each([
  ['identifiers', "name.split('-')", 'name.split(/-+/)', { name: expect.stringMatching(/^.--.$/) }],
  ['identifiers', '[A-Za-z0-9]', '[A-z0-9]', { name: expect.stringMatching(/^.{1,2}$/) }],
  ['versions', 'Math.sign(Number(a) - Number(b))', 'a < b ? -1 : a > b ? 1 : 0', expect.anything()],
])('specs/%s finds %s changed to %s', async (name, original, faulty, inputs) => {
  const code = readExample(name, 'ts').replace(original, () => faulty);
  const { processes } = await testModule(readExample(name, 'sofl'), code, { cases: 1000, bail: true });
  expect(processes[0].failures[0].inputs).toEqual(inputs);
});

test('a sort is judged by sorted and permutation, with an expected result', async () => {
  const text = 'process Sort(s: seq of int) r: seq of int post sorted(r) and permutation(r, s) end_process;';
  expect((await testModule(text, 'export const sort = (s) => s.toSorted((a, b) => a - b);')).status).toBe('passed');
  const { processes } = await testModule(text, 'export const sort = (s) => [...new Set(s)].sort((a, b) => a - b);');
  expect(processes[0].failures[0]).toMatchObject({ inputs: { s: [0, 0] }, expected: { outputs: { r: [0, 0] } } });
});

const IDEMPOTENCE = `process Trim(text: string) trimmed: string pre matches(text, "[ a]+") end_process;
  relation Idempotent(once, twice: Trim) pre twice.text = once.trimmed post twice.trimmed = once.trimmed end_relation;`;

test("a relation passes one run's output to the next, if it meets the precondition", async () => {
  const code = "export function trim(text) { if (text === '') throw new Error('empty'); return text.trim(); }";
  expect((await testModule(IDEMPOTENCE, code)).status).toBe('passed');
});

test('a failure of a chained relation shows the computed input', async () => {
  const { processes } = await testModule(IDEMPOTENCE, "export const trim = (text) => text.replace(/^ /, '');");
  const [once, twice] = processes[0].failures[0].runs;
  expect([once.inputs.text, twice.inputs.text]).toEqual(['  ', ' ']);
});
