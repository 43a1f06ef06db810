import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/support.js';

/** Each layer may import only from itself and from the layers before it. */
const LAYERS = [
  'source',
  'logic',
  'solving',
  'flow',
  'sofl',
  'snl',
  'scenarios',
  'oracle',
  'analysis',
  'generation',
  'shrinking',
  'targets',
  'coverage',
  'suites',
  'concurrency',
  'conformance',
  'mutation',
  'stateful',
  'recording',
  'compiler-testing',
  'reports',
  'api',
  'workers',
  'language-server',
  'runtime',
  'index',
  'cli',
];

const SOURCE_DIRECTORY = join(ROOT, 'src');
const getLayer = (path: string) => path.split(/[\\/.]/)[0]!;

/** Returns the source files that `file` imports, including type-only and dynamic imports. */
function readImports(file: string) {
  const text = readFileSync(join(SOURCE_DIRECTORY, file), 'utf8');
  const specifiers = text.match(/(?<=(?:from |import ?\(?)')\.[^']*\.js(?=')/g) ?? [];
  return specifiers.map((specifier) => join(dirname(file), specifier.replace(/\.js$/, '.ts')));
}

const importsByFile = new Map(
  readdirSync(SOURCE_DIRECTORY, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file, readImports(file)]),
);

test('every directory of src is a layer', () => {
  expect(readdirSync(SOURCE_DIRECTORY).map(getLayer).sort()).toEqual(LAYERS.toSorted());
});

test('no file imports a value or a type from a later layer', () => {
  const edges = [...importsByFile].flatMap(([file, imports]) => imports.map((imported) => [file, imported] as const));
  expect(edges.length).toBeGreaterThan(importsByFile.size);
  expect(edges.filter(([from, to]) => LAYERS.indexOf(getLayer(to)) > LAYERS.indexOf(getLayer(from)))).toEqual([]);
});

test('there is no import cycle, including type-only imports', () => {
  const visited = new Set<string>();
  const cycles: string[] = [];
  function visitFile(file: string, stack: string[]) {
    if (stack.includes(file)) cycles.push([...stack.slice(stack.indexOf(file)), file].join(' -> '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of importsByFile.get(file) ?? []) visitFile(imported, [...stack, file]);
  }
  for (const file of importsByFile.keys()) visitFile(file, []);
  expect(cycles).toEqual([]);
});

test.for([
  ['runtime.ts', /^src\/solving\/smt\//],
  ['cli/commands/snl-run.ts', /^src\/(solving|sofl)\//],
  ['cli/program.ts', /^src\/(solving|sofl|logic|reports)\//],
  ['cli/commands/test.ts', /^src\/reports\/(html|junit)/],
] as const)('%s statically imports no file that matches %s', async ([entry, excludedPattern]) => {
  const options = {
    bundle: true,
    write: false,
    metafile: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  } as const;
  const { metafile } = await build({ ...options, absWorkingDir: ROOT, entryPoints: [`src/${entry}`] });
  const loaded = new Set([`src/${entry}`]);
  for (const file of loaded) {
    for (const { path, kind, external } of metafile.inputs[file]!.imports) {
      if (kind === 'import-statement' && !external) loaded.add(path);
    }
  }
  expect(loaded.size).toBeGreaterThan(3);
  expect([...loaded].filter((file) => excludedPattern.test(file))).toEqual([]);
});
