import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { CommandPathResolver } from '../../../src/compiler-testing/driver/resolve-command-paths.js';
import { readCompilerSetup } from '../../../src/compiler-testing/driver/config.js';
import { VibratoError } from '../../../src/source/vibrato-error.js';
import { createRunParameters } from '../../support/runs.js';

const directory = mkdtempSync(join(tmpdir(), 'config-test-'));
afterAll(() => rmSync(directory, { recursive: true }));

function readConfig(content) {
  const path = join(directory, 'compiler.json');
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return readCompilerSetup(path);
}

const compile = { command: ['snlc', '{source}', '{output}'] };

test.each([
  ['{\n  "compile": {},\n}', 'is not JSON: unexpected "}" on line 3'],
  ['{ "compile": [1, tru', 'unexpected end of file'],
  ['[]', 'the top level must be an object'],
  [{}, "is missing the required field 'compile'"],
  [{ compile, timout: 5 }, "unknown field 'timout'; did you mean 'timeout'?"],
  [{ compile: { command: 'snlc {source}' } }, "'compile.command' must be an array"],
  [{ compile: { command: ['snlc', 3] } }, "'compile.command[1]' must be a string"],
  [{ compile: { command: [] } }, 'must not be empty'],
  [{ compile, run: { preset: 'qemu' } }, '\'run.preset\' must be "spim" or "mars" or "tm"'],
  [{ compile, run: {} }, "needs a 'command' or a 'preset'"],
  [{ compile, rejected: { pattern: '(' } }, "'rejected.pattern' is not a valid regular expression"],
  [{ compile, source: '../in.snl' }, 'must stay inside the working directory'],
  [{ compile, output: 'out/' }, "'output' must name a file"],
  [{ compile, copy: { '/tables': '.' } }, 'must stay inside the working directory'],
  [{ compile, copy: ['absent.txt'] }, 'does not exist'],
  [{ compile: { command: ['snlc', '{source}'] }, run: { preset: 'spim' } }, "'output' must name the file"],
])('%j is rejected with a message that names the cause', (content, message) => {
  expect(() => readConfig(content)).toThrow(message);
});

test('a file with a BOM, CRLF or UTF-16 gives the same setup', () => {
  const text = JSON.stringify({ compile, run: { preset: 'tm' } }, null, 2);
  const saved = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  expect(readConfig(saved)).toEqual(readConfig(text));
  expect(readConfig(Buffer.from(saved, 'utf16le'))).toEqual(readConfig(text));
});

test.each([
  ['./LICENSE -o LICENSE Main', `${resolve('LICENSE')} -o LICENSE Main`, []],
  [
    `java -cp src${delimiter}absent Main --table=LICENSE`,
    `java -cp ${resolve('src')}${delimiter}absent Main --table=LICENSE`,
    ['LICENSE'],
  ],
  ['node /opt/cli.js docs {output}', 'node /opt/cli.js docs {output}', ['docs']],
  ['python3 -m src test {source}', 'python3 -m src test {source}', []],
  [
    'node scripts/build.js docs LICENSE {source}',
    `node ${resolve('scripts/build.js')} docs LICENSE {source}`,
    ['docs', 'LICENSE'],
  ],
  ...['./snlc', 'snlc', '/opt/snlc', 'node /opt/cli.js', 'python3 -m snlc', 'java -cp /opt Main'].map((compiler) => [
    `${compiler} scripts/build.js {source}`,
    `${compiler} scripts/build.js {source}`,
    ['scripts/build.js'],
  ]),
  ...['venv/bin/python3.14 -u', 'timeout 5 npx tsx', 'node --import tsx', 'uv run'].map((launcher) => [
    `${launcher} scripts/build.js src/cli {source}`,
    `${launcher} ${resolve('scripts/build.js')} src/cli {source}`,
    ['src/cli'],
  ]),
  ['snlc {source} scripts/build.js .', 'snlc {source} scripts/build.js .', ['scripts/build.js']],
])('in %s, code gets an absolute path and a possible output is copied', (command, expected, copies) => {
  const resolver = new CommandPathResolver('.', ['test']);
  expect(resolver.resolveCommand(command.split(' ')).join(' ')).toBe(expected);
  expect(resolver.copies.map(({ to }) => to)).toEqual(copies);
});

test('an argument outside the base directory names a copy inside the working directory', () => {
  const resolver = new CommandPathResolver('src', []);
  expect(resolver.resolveCommand(['snlc', '{source}', '../LICENSE'])[2]).toBe('{dir}/.argument-0/LICENSE');
});

test('every mutated configuration gives a setup or a VibratoError', async () => {
  const text = readFileSync('specs/compiler/snlc.json', 'utf8');
  const splice = fc.tuple(fc.nat(text.length), fc.nat(12), fc.string({ maxLength: 4 }));
  const spliced = splice.map(([index, length, insert]) => text.slice(0, index) + insert + text.slice(index + length));
  const paths =
    'source output copy timeout __proto__ compile compile.cwd compile.command run run.value run.command rejected.file';
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: 'binary-ascii' }), fc.array(fc.string()));
  const changed = fc.tuple(fc.constantFrom(...paths.split(' ')), value).map(([path, replacement]) => {
    const [[outer, inner], config] = [path.split('.'), JSON.parse(text)];
    return JSON.stringify({ ...config, [outer]: inner ? { ...config[outer], [inner]: replacement } : replacement });
  });
  await fc.assert(
    fc.property(fc.oneof(spliced, changed), (content) => {
      try {
        expect(readConfig(content).compile.command.length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(VibratoError);
      }
    }),
    createRunParameters(200),
  );
});
