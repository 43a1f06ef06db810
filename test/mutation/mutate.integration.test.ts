import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import schema from '../../schemas/mutate.schema.json' with { type: 'json' };
import { CLAMP_FILES, createTestDirectory, runVibrato } from '../cli/support.js';
import { findMutant, mutateFiles } from './support.js';

const CLAMP = 'process Clamp(x: int) y: int pre 0 <= x <= 200 post y = (if x > 100 then 100 else x) end_process;';

test('a sort without a permutation clause is underspecified, with a shrunk witness', async () => {
  const process =
    'process Sort(s: seq of int) t: seq of int pre len(s) <= 4 post forall[i: {2, ..., len(t)}] | t(i - 1) <= t(i) end_process;';
  const result = await mutateFiles(
    process,
    { 'sort.ts': 'export const sort = (s: number[]) => [...s].sort((a, b) => a - b);' },
    { cases: 50 },
  );
  expect(findMutant(result, '[...s]', '[]')).toMatchObject({
    status: 'underspecified',
    witness: { inputs: { s: [0] }, original: { outputs: { t: [0] } }, mutant: { outputs: { t: [] } }, fault: null },
  });
  expect(findMutant(result, 'a - b', 'a + b').status).toBe('killed');
});

test.each([
  ['mjs', 'import { LIMIT } from "./limit.mjs"; export const clamp =', 'export const LIMIT = 100;'],
  [
    'cjs',
    'const { LIMIT } = require("./limit.cjs"); exports.clamp =',
    'const LIMIT = 100; module.exports = { LIMIT };',
  ],
])('each mutant of a .%s module gets new constants and an empty cache', async (extension, head, constants) => {
  const main = `const cache = new Map(); ${head} (x) => cache.getOrInsertComputed(x, () => Math.min(x, LIMIT));`;
  const { mutants } = await mutateFiles(CLAMP, { [`main.${extension}`]: main, [`limit.${extension}`]: constants });
  expect(mutants.map(({ replacement, status }) => [replacement, status])).toEqual([
    ['Math.max(x, LIMIT)', 'killed'],
    ['101', 'killed'],
    ['99', 'killed'],
  ]);
});

test('the mutant schema preserves optional chains, labels and lines without semicolons', async () => {
  const text = `export async function clamp(x) {
    'use strict'
    let y = 0
    const none = { 'a': undefined }
    y = await none.a?.slice(1).length ?? y
    outer: while (true) { for (const _ of [1]) if (y >= x || y === 100) break outer; else y++ }
    if (x < 0) throw new Error('negative')
    return y
  }`;
  const result = await mutateFiles(CLAMP, { 'clamp.mjs': text }, { cases: 20 });
  expect(findMutant(result, 'y++', 'y--').status).toBe('timeout');
  expect(findMutant(result, 'x < 0', 'false')).toMatchObject({ status: 'survived', reached: true });
  expect(findMutant(result, "throw new Error('negative')", '')).toMatchObject({ reached: false, caseCount: 0 });
  expect(findMutant(result, 'x < 0', 'true')).toMatchObject({ status: 'killed', caseCount: 1 });
});

test('a result that the original chooses at random is not attributed to a mutant', async () => {
  const process = 'process Pick(x: bool) y: bool post y or not y end_process;';
  const text =
    'export function pick(x) { const unused = 1 + 2; return Boolean(Math.round(Math.random()) | unused & ~unused); }';
  const result = await mutateFiles(process, { 'pick.mjs': text });
  expect(result.mutants.filter(({ original }) => /^[12]/.test(original)).map(({ status }) => status)).toEqual(
    Array(5).fill('survived'),
  );
});

test('a suite is scored by its own cases, and a survivor has the case that the suite lacks', async () => {
  const cases = [{ scenario: null, origin: 'input', inputs: { x: 5 }, state: {} }];
  const suite = JSON.stringify({
    format: 'vibrato-suite',
    version: 1,
    seed: 1,
    processes: [{ name: 'Clamp', scenarios: [], cases }],
  });
  const result = await mutateFiles(
    CLAMP,
    { 'p.snl': CLAMP_FILES['right.snl'], 's.json': suite },
    { suite: 's.json', minScore: 90 },
  );
  expect(result).toMatchObject({ ok: false, caseCount: 1 });
  expect(findMutant(result, '100 < x', '0 = 1')).toMatchObject({ status: 'survived', witness: { inputs: { x: 101 } } });
  expect(findMutant(result, '100 < x', '100 < x + 1').status).toBe('equivalent');
});

test('a relation between two processes kills the mutants of both', async () => {
  const processes = `process Encode(x: int) y: int pre 0 <= x <= 9 end_process; process Decode(y: int) z: int end_process;
    relation RoundTrip(e: Encode, d: Decode) pre d.y = e.y post d.z = e.x end_relation;`;
  const text = 'export const encode = (x) => x + 3; export const decode = (y) => y - 3;';
  const { counts } = await mutateFiles(processes, { 'codec.mjs': text }, { cases: 10 });
  expect(counts).toMatchObject({ killed: 6, underspecified: 0, survived: 0 });
});

test('a class field is mutated', async () => {
  const text = 'class Limits { static MAX = 100; } export const clamp = (x) => Math.min(x, Limits.MAX);';
  expect(findMutant(await mutateFiles(CLAMP, { 'clamp.mjs': text }), '100', '101').status).toBe('killed');
});

test('a failing original has no score', async () => {
  const result = await mutateFiles(CLAMP, { 'p.snl': CLAMP_FILES['wrong.snl'] });
  expect(result).toMatchObject({
    ok: false,
    score: null,
    mutants: [],
    failedProcesses: [{ failures: [{ inputs: { x: 101 } }] }],
  });
});

test('the command writes each report, and fails below --min-score', async () => {
  const cwd = createTestDirectory(CLAMP_FILES);
  const args = 'mutate clamp.sofl --impl right.mjs --json --html m.html --junit m.xml --report m.json --min-score 100';
  const { exitCode, stdout } = await runVibrato(args.split(' '), { cwd });
  const readReport = (name: string) => readFileSync(join(cwd, name), 'utf8');
  const result = JSON.parse(stdout);
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  expect([exitCode, validate(result), validate.errors]).toEqual([1, true, null]);
  const { id } = findMutant(result, 'x > 100', 'x >= 100');
  expect(readReport('m.html')).toContain(`href="#mutant-${id}"`);
  expect(readReport('m.xml')).toMatch(/x &#62;= 100"[^>]*>\s*<failure type="survived"/);
  expect(JSON.parse(readReport('m.json')).files['right.mjs'].mutants[id]).toMatchObject({
    status: 'Survived',
    location: { start: { line: 1, column: 30 }, end: { line: 1, column: 37 } },
  });
});
