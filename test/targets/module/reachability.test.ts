import { expect, it } from 'vitest';
import { compileModule } from '../../../src/targets/module/compile.js';
import { writeProject } from '../support.js';

it.each([
  [
    'excludes other exports and their helpers',
    {
      'a.ts':
        'const used = () => 1, unused = () => 2; export function p(q: number) { return used() + q } export function q() { return unused() }',
    },
    ['used', 'p'],
  ],
  [
    'follows imports, namespaces and re-exports',
    {
      'a.mjs': `export * from './b.mjs'; export function q() {}`,
      'b.mjs': `import * as c from './c.mjs'; import { e as f } from './c.mjs'; const r = () => c.d(f); export { r as p };`,
      'c.mjs': 'export function d() {} export function e() {} export function unused() {}',
    },
    ['r', 'd', 'e'],
  ],
  [
    'reads CommonJS',
    {
      'a.js': `const { d } = require('./b'); function q() {} function main() { q() }
        module.exports = { p() { return this.r(d) }, q, r: function () {} }; if (require.main === module) main();`,
      'b.js': 'exports.d = () => exports.e(); exports.e = () => 1; module.exports.unused = () => 2;',
    },
    ['p', 'r', 'd', 'e'],
  ],
  [
    'excludes load-time functions, but includes the closures that they return',
    {
      'a.mjs':
        'function table() { return [] } function wrap(f) { const wrapper = () => f(); return wrapper } const t = table(); function inner() { return t } export const p = wrap(inner);',
    },
    ['wrapper', 'inner'],
  ],
  [
    'includes registered callbacks and every entry of a dispatch table',
    {
      'a.mjs':
        'const rules = [], byName = { a() {}, b() {} }; rules.push(function rule() {}); export const p = (k) => rules[0](byName[k]);',
    },
    ['a', 'b', 'rule', 'p'],
  ],
  [
    'includes only the methods whose names are referenced',
    {
      'a.mjs':
        'class A { constructor() {} m() { this.#n() } #n() {} other() {} } export const p = () => new A().m(), q = () => new A().other();',
    },
    ['constructor', 'm', 'n', 'p'],
  ],
  [
    'includes all exports if the tested export is not statically visible',
    { 'a.cjs': `function p() {} function q() {} Object.assign(exports, { p, q });` },
    ['p', 'q'],
  ],
  [
    'excludes other packages',
    {
      'a.mjs': `import { d } from 'd'; export const p = () => d();`,
      'node_modules/d/index.js': 'exports.d = () => 1;',
    },
    ['p'],
  ],
])('%s', async (_, files, routines) => {
  const { graphs } = await compileModule(writeProject(files), ['P', 'p']);
  expect(graphs.map(({ routine }) => routine)).toEqual(routines);
});

it('branch spans refer to the original TypeScript source', async () => {
  const text = '// 😀\ntype N = number;\nexport function p(x: N): N {\n  return (x as N) > 1 ? 1 : 0;\n}';
  const { graphs } = await compileModule(writeProject({ 'a.ts': text }), ['p']);
  const spans = graphs[0].edges.flatMap(({ branch }) =>
    branch ? [text.slice(branch.span.start, branch.span.end)] : [],
  );
  expect(spans).toEqual(['(x as N) > 1', '(x as N) > 1']);
});
