import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { measureCoverage } from '../../src/api/measure-coverage.js';
import { test as testImplementation } from '../../src/api/test.js';
import { renderLcov } from '../../src/reports/lcov.js';
import { parseValidSpecification } from '../support/sofl.js';

const directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-'));
afterAll(() => directory.remove());
const getPath = (name: string) => join(directory.path, name);
for (const [name, text] of Object.entries({
  'node_modules/identity/package.json': '{"main": "identity.mjs"}',
  'node_modules/identity/identity.mjs': 'export const identity = (x) => (x ? x : 0);',
  'sign.mjs': 'export function sign(x) {\n  if (x > 0)\n    return 1;\n  return -1;\n}',
  'main.mjs': `import { sign } from './sign.mjs'; import { identity } from 'identity';
    export const up = (x) => sign(identity(x)); export const down = (x) => sign(-x);`,
  'binding.mjs': `import { sign } from './sign.mjs';
    export default { create: () => ({}), processes: { Up: (_, { x }) => sign(x), Down: (_, { x }) => sign(-x) } };`,
  'calls.jsonl': '{"process": "Up", "inputs": {"x": 1}}',
})) {
  mkdirSync(dirname(getPath(name)), { recursive: true });
  writeFileSync(getPath(name), text);
}
const PROCESSES = `process Up(x: nat) y: int post y = 1 end_process; process Down(x: nat) y: int post y = -1 end_process;`;
const SPECIFICATION = parseValidSpecification(`module M; ${PROCESSES} end_module;`);
const getFiles = ({ coverage }) => [...new Set(coverage.routines.map(({ file }) => basename(file)))];

test('code that two processes share is counted once, and is covered by both together', async () => {
  const options = { cases: 5, minCoverage: 100, minBranches: 100 };
  expect(await testImplementation(SPECIFICATION, { file: getPath('main.mjs') }, options)).toMatchObject({
    status: 'passed',
    coverage: { paths: { covered: 4, total: 4 }, branches: { covered: 2, total: 2 } },
  });
});

test('include and exclude select the measured files, in a package too', async () => {
  const options = {
    impl: getPath('main.mjs'),
    process: 'Up',
    include: ['node_modules/identity', '*.mjs'],
    exclude: ['main.*'],
  };
  const result = await measureCoverage(SPECIFICATION, getPath('calls.jsonl'), options);
  expect(getFiles(result)).toEqual(['sign.mjs', 'identity.mjs']);
  expect(renderLcov(result.coverage)).toContain(
    'BRDA:2,0,0,1\nBRDA:2,0,1,0\nBRF:2\nBRH:1\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\n',
  );
});

test('a binding is not measured', async () => {
  const system = parseValidSpecification(
    `module M; var n: nat0; process Init() ext wr n post n = 0 end_process; ${PROCESSES} end_module;`,
  );
  expect(getFiles(await testImplementation(system, { binding: getPath('binding.mjs') }, { sequences: 2 }))).toEqual([
    'sign.mjs',
  ]);
});
