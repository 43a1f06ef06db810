import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openTestTarget, runInputs, writeProject } from '../support.js';

describe('loading', () => {
  const cjsPackage = { 'node_modules/old/index.js': 'Object.assign(exports, { ["t" + "wo"]: 2 });' };
  const esmPackage = {
    'node_modules/new/package.json': '{"type": "module", "exports": {"import": "./main.js"}}',
    'node_modules/new/main.js': 'export const two = 2;',
  };
  const projects = {
    'an ES module with JSON and a package': {
      'a.mjs': `import n from './n.json' with { type: 'json' }; import { two } from 'new'; export const twice = (x) => x * two * n;`,
      'n.json': '1',
      ...esmPackage,
    },
    'an ES module that reads a file with top-level await': {
      'a b#c/a.js': `import { readFile } from 'node:fs/promises';
        const n = Number(await readFile(new URL('n.txt', import.meta.url), 'utf8'));
        export async function Twice(x) { return x * n * (await import('./one.cjs')).one; }`,
      'a b#c/n.txt': '2',
      'a b#c/one.cjs': 'exports.one = 1;',
    },
    'sloppy CommonJS with a computed require': {
      'a.js': `#!/usr/bin/env node\nmodule.exports = { twice(x) { n = require(__dirname + '/n.json'); return this.by(x, n); }, by: (x, n) => x * n }; return;`,
      'n.json': '2',
    },
    'a function assigned to module.exports': { 'a.cjs': 'module.exports = function twice(x) { return 2 * x; };' },
    'CommonJS that requires an ES module': {
      'a.cjs': `const { by } = require('./b.mjs'); exports.twice = (x) => by(x);`,
      'b.mjs': 'export const by = (x) => 2 * x;',
    },
    'a default export': { 'a.mjs': 'export default function Twice(x) { return 2 * x; }' },
    'TypeScript outside a package': {
      'a.ts': `import { two } from 'old'; import * as fresh from 'new'; import { Unit, type T } from './lib'; import type { U } from './none';
        import { existsSync } from 'node:fs';
        export const twice = (x: T): number => x * (two + fresh.two - 2) * Unit.One * +existsSync(new URL('lib', import.meta.url)) * +existsSync(__dirname + '/lib');`,
      'lib/index.ts': 'export enum Unit { One = 1 } export type T = number;',
      ...cjsPackage,
      ...esmPackage,
    },
    'TypeScript in an ES module package, with aliases': {
      'src/a.ts': `import { Box } from './b.js'; import n from '@/n.json'; export function twice(x: number) { return new Box(x).value * n.two * +(__filename === import.meta.filename); }`,
      'src/b.ts': 'class Base {} export class Box<T> extends Base { constructor(readonly value: T) { super(); } }',
      'src/n.json': '{"two": 2}',
      'package.json': '{"type": "module"}',
      'tsconfig.json': '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    },
    'a TypeScript script that declares require and __dirname': {
      'a.ts': `#!/usr/bin/env tsx
        import { createRequire } from 'node:module'; import { fileURLToPath } from 'node:url';
        const require = createRequire(import.meta.url), __dirname = fileURLToPath(new URL('.', import.meta.url));
        class Two { static self() { return Two; } }
        export function twice(this: void, x: number) { return Two.self().name === 'Two' && x * require(__dirname + 'n.json'); }`,
      'n.json': '2',
    },
    'TypeScript with export =': {
      'a.cts': `import b = require('./b.cjs'); export = { twice: (x: number) => x * b.two };`,
      'b.cts': 'export const two: number = 2;',
    },
    'TypeScript with a default import from a package that sets __esModule': {
      'a.ts': `import double from 'double'; export const twice = (x: number) => double(x);`,
      'node_modules/double/index.js': 'exports.__esModule = true; exports.default = (x) => 2 * x;',
    },
    'TypeScript with a namespace import of undetectable CommonJS exports': {
      'a.ts': `import * as old from 'old'; export const twice = (x: number) => old.two * x;`,
      ...cjsPackage,
    },
    'TypeScript with a named import from JSON': {
      'a.ts': `import { two } from './n.json'; export const twice = (x: number) => two * x;`,
      'n.json': '{"two": 2}',
    },
    'TypeScript that re-exports a type without the type modifier': {
      'a.ts': `export { Amount, twice } from './b';`,
      'b.ts': 'export type Amount = number; export const twice = (x: Amount) => 2 * x;',
    },
    'TypeScript that mixes imports with require, in an import cycle': {
      'a.ts': `import by from './b'; export const two = require('./n.json'); export const twice = (x: number) => by(x);
        if (require.main === module) throw new Error('main');`,
      'b.ts': `import { two } from './a'; export default (x: number) => two * x;`,
      'n.json': '2',
    },
    'TypeScript with require and a dynamic import of a default export': {
      'a.ts': `const two = require('./n.json'); export const twice = async (x: number) => (await import('./b')).default(x, two);`,
      'b.ts': 'export default (x: number, n: number) => n * x;',
      'n.json': '2',
    },
    'TSX that assigns module.exports': {
      'a.tsx': `import { by } from './b'; module.exports = { twice: (x: number) => by(x) };`,
      'b.jsx': 'const React = { createElement: () => 2 }; export const by = (x) => x * <b />;',
    },
    'a TypeScript file in node_modules': {
      'node_modules/p/a.ts': 'export const twice = (x: number) => 2 * x;',
    },
    'a file saved as UTF-16 with CRLF': {
      'a.mjs': Buffer.from('\ufeff// é😀\r\nexport function twice(x) {\r\n return "😀" && 2 * x\r\n}\r\n', 'utf16le'),
    },
  };

  it.each(Object.entries(projects))('runs %s without writing to its directory', async (_, files) => {
    const file = writeProject(files);
    const before = readdirSync(dirname(file), { recursive: true });
    const target = await openTestTarget({ file });
    const [execution] = await target.runCases([[21]]);
    expect(execution.outcome).toEqual({ kind: 'returned', results: [42] });
    expect(new Set(execution.trace.paths.map((id) => target.flow.paths[id].graph)).size).toBe(
      target.flow.graphs.length,
    );
    expect(readdirSync(dirname(file), { recursive: true })).toEqual(before);
  });

  it('rejects an invalid package.json', async () => {
    const file = writeProject({ 'a.js': 'exports.twice = (x) => 2 * x;', 'package.json': '{' });
    await expect(openTestTarget({ file })).rejects.toMatchObject({
      code: 'module-not-loaded',
      message: expect.stringContaining('package.json'),
    });
  });

  it.each([
    ['export const twise = 1, other = 2;', 'missing-export', /it exports other, twise; did you mean 'twise'/],
    ['export const twice = 1;', 'missing-export', /is not a function/],
    ['\nthrow new TypeError("no");', 'module-not-loaded', /threw TypeError: no \(.*a.ts:2\)/],
    ['process.exit(0);', 'module-not-loaded', /called process.exit\(0\)/],
    ['import "nowhere";', 'module-not-loaded', /Cannot find package 'nowhere'/],
    ['export function twice( {', 'module-not-loaded', /syntax error/],
    ['const a = 1, a = 2;', 'module-not-loaded', /already been declared/],
  ])('rejects %s', async (text, code, message) => {
    await expect(openTestTarget({ file: writeProject({ 'a.ts': text }) })).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });
});

// Node is the oracle: in each project, `twice(21)` depends on the module semantics, and must equal Node's own result.
describe('module semantics are those of Node for', () => {
  const FORMAT_PROBE = `+(typeof require === 'undefined') + 2 * +(this === undefined)`;
  const COUNTER = 'export let count = 0; export const increment = () => ++count;';
  const projects = {
    "require of an export named 'module.exports'": {
      'a.cjs': `const by = require('./b.mjs'); exports.twice = (x) => by(x);`,
      'b.mjs': `const by = (x) => 2 * x; export { by as 'module.exports' };`,
    },
    'require of TypeScript with import.meta.resolve': {
      'a.cjs': `exports.twice = require('./b.ts').by;`,
      'b.ts': `export const by = (x: number) => x * +import.meta.resolve('./c').endsWith('/c');`,
    },
    'import.meta.resolve in TypeScript that imports CommonJS': {
      'a.ts': `import { two } from './b.cjs'; export const twice = (x: number) => two * +import.meta.resolve('./c').endsWith('/c');`,
      'b.cjs': 'exports.two = 2;',
      'package.json': '{}',
    },
    'TypeScript with exports, outside a package': {
      'a.ts': `const n: number = ${FORMAT_PROBE}; export const twice = () => n;`,
    },
    'TypeScript without exports': { 'a.ts': `const n: number = ${FORMAT_PROBE}; exports.twice = () => n;` },
    'a script in an ES module package whose package.json has a byte order mark': {
      'a.js': `import './b.js'; export const twice = () => globalThis.n;`,
      'b.js': `globalThis.n = ${FORMAT_PROBE};`,
      'package.json': '\ufeff{"type": "module"}',
    },
    'a package.json with a nested "type" field': {
      'a.ts': `exports.twice = (x: number) => x;`,
      'package.json': '{"config": {"type": "module"}}',
    },
    'a module that is both imported and required': {
      'a.mjs': `import { count } from './b.mjs'; import c from './c.cjs'; export const twice = () => (c.increment(), count);`,
      'b.mjs': COUNTER,
      'c.cjs': `module.exports = require('./b.mjs');`,
    },
    'an import with a query': {
      'a.mjs': `import { count } from './b.mjs'; import { increment } from './b.mjs?copy'; export const twice = () => 10 * increment() + count;`,
      'b.mjs': COUNTER,
    },
    'a default import of CommonJS that sets __esModule and has no default': {
      'a.ts': `import b from './b.cjs'; export const twice = (x: number) => b.two * x;`,
      'b.cjs': 'exports.__esModule = true; exports.two = 2;',
    },
    'a package with conditional exports and top-level await': {
      'a.ts': `import { n } from 'dual'; export const twice = (x: number) => n * x;`,
      'node_modules/dual/package.json': '{"exports": {"import": "./a.mjs", "require": "./a.cjs"}}',
      'node_modules/dual/a.mjs': 'export const n = await 2;',
      'node_modules/dual/a.cjs': 'exports.n = 3;',
    },
    'the module-sync condition': {
      'a.cjs': `exports.twice = (x) => require('#n').n * x;`,
      'package.json': '{"imports": {"#n": {"module-sync": "./b.mjs", "default": "./c.cjs"}}}',
      'b.mjs': 'export const n = 2;',
      'c.cjs': 'exports.n = 3;',
    },
    'require without an extension, beside TypeScript of the same name': {
      'a.js': `exports.twice = (x) => require('./b').n * x;`,
      'b.js': 'exports.n = 2;',
      'b.ts': 'export const n = 3;',
    },
  };

  it.each(Object.entries(projects))('%s', async (_, files) => {
    const file = writeProject(files);
    const script = 'const m = await import(process.argv[1]); process.stdout.write(String(m.twice(21)));';
    const expected = execFileSync(process.execPath, ['--no-warnings', '-e', script, file], { encoding: 'utf8' });
    expect(await runInputs(await openTestTarget({ file }), [21])).toEqual([Number(expected)]);
  });
});

it('loads both formats without a deprecation warning', async () => {
  vi.stubEnv('NODE_OPTIONS', '--throw-deprecation --pending-deprecation');
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = writeProject({
    'a.mts': `import { two } from './b.cts'; export const twice = (x: number) => two * x;`,
    'b.cts': 'export const two: number = 2;',
  });
  expect(await runInputs(await openTestTarget({ file }), [21])).toEqual([42]);
});
