import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { getCompletions } from '../../src/language-server/completion.js';
import { getQuickFixes } from '../../src/language-server/diagnostics.js';
import { getOutline } from '../../src/language-server/outline.js';
import { getSpanText, toRange } from '../../src/language-server/positions.js';
import { renameSymbol } from '../../src/language-server/rename.js';
import { Workspace } from '../../src/language-server/workspace.js';
import { ROOT } from '../cli/support.js';

const URI = 'untitled:spec';
const RUN_FACTOR = Number(process.env.VIBRATO_RUNS ?? 1);
const EXAMPLES = globSync('specs/**/*.sofl', { cwd: ROOT }).map((path) => [
  path,
  readFileSync(join(ROOT, path), 'utf8'),
]);
const HEADER = `module M;
const limit = 3;
type Colour = {<red>, <green>}; Point = composed of x: int y: int end;
var points: seq of Point;
`;

function checkText(text: string) {
  const workspace = new Workspace();
  workspace.setOpenText(URI, text);
  return workspace.checkDocument(URI)!;
}

function applyEdit(text: string, edit) {
  return TextDocument.applyEdits(TextDocument.create(URI, 'sofl', 0, text), edit.changes[URI]);
}

/** Renames the name that follows the `§` in `markedText`. */
function renameMarked(markedText: string, newName: string) {
  const text = markedText.replace('§', '');
  return applyEdit(text, renameSymbol(checkText(text), markedText.indexOf('§'), newName));
}

describe('completion', () => {
  test.for([
    ['process P(count: int) total: int\npost total = §', ['count', 'total', 'limit', 'points', 'len', '<red>']],
    ['process P(count: int) b: bool\npost if (cou§\nend_process;\nend_module;', ['count']],
    ['process P(s: set of Point) b: bool\npost forall[p: s] | §', ['p', 's']],
    ['process P(s: set of int) b: bool\npost b = (let n = card(s) in §\nprocess Q() end_process;', ['n']],
    ['process P(count: int) b: bool\nFSF: count > §', ['count']],
    ['process P(c: §', ['Colour', 'nat0']],
    ['function F(depth: int): int == §', ['depth', 'F']],
    ['process P()\next wr §', ['points']],
    ['inv len(§', ['points']],
  ] as const)('in %j includes %j', ([marked, expected]) => {
    const items = getCompletions(checkText(HEADER + marked.replace('§', '')), HEADER.length + marked.indexOf('§'));
    expect(items.map(({ label }) => label)).toEqual(expect.arrayContaining([...expected]));
  });

  test('after a dot lists only the fields', () => {
    const text = `${HEADER}process P(i: nat) b: bool\npost b = (points(i).`;
    expect(getCompletions(checkText(text), text.length).map(({ label }) => label)).toEqual(['x', 'y']);
  });
});

describe('rename', () => {
  test.for([
    ['type §T = composed of a: int end; process P() t: T post t = mk_T(1) and is_T(t) end_process;', /T\b/g],
    ['type T = composed of §a: int end; process P(t: T) u: T post u = modify(t, a -> t.a) end_process;', /\ba\b/g],
    ['var §s: int; inv s > 0; process P() ext wr s post s = ~s + 1 end_process;', /\bs\b/g],
    ['type C = {<§red>, <tan>}; process P(c: C) b: bool post b = (c = <red>) end_process;', /\bred\b/g],
    ['function §F(n: int): int post F > n end_function; const k = F(1);', /F/g],
    [
      'process P(§n: int) m: int post m = n end_process; relation R(a, b: P) pre a.n = b.n post a.m = b.m end_relation;',
      /\bn\b/g,
    ],
    ['type T = int; inv forall[§t: T] | t > 0 and t < 9;', /\bt\b/g],
  ] as const)('changes every use in %s', ([marked, pattern]) => {
    const wrapInModule = (text: string) => `module M; ${text} end_module;`;
    expect(renameMarked(wrapInModule(marked), 'fresh')).toBe(
      wrapInModule(marked.replace('§', '').replace(pattern, 'fresh')),
    );
  });

  test('keeps a name that shadows the renamed one', () => {
    expect(renameMarked('module M; const §n = 1; k = card({n | n: {n}}); end_module;', 'm')).toBe(
      'module M; const m = 1; k = card({n | n: {m}}); end_module;',
    );
  });

  test.for([
    ['const §a = 1; function F(b: int): int == a + b end_function;', 'b', 'would conflict'],
    ['const §a = 1; b = a;', 'end_module', 'keyword'],
    ['const §a = 1;', '1 + 1', 'not an identifier'],
    ['const §a = 1; b = (a + ;', 'c', 'has an error'],
  ])('in %s to %s is refused', ([marked, newName, message]) => {
    expect(() => renameMarked(`module M; ${marked} end_module;`, newName)).toThrow(message);
  });

  test.for(EXAMPLES)('of names in %s succeeds, and leaves no use unresolved', ([, text]) => {
    const document = checkText(text);
    const declarations = document.index.getOccurrences(document.file).filter(({ declaration }) => declaration);
    expect(declarations.length).toBeGreaterThan(0);
    for (const { span } of declarations.filter((_, i) => RUN_FACTOR > 1 || i % 5 === 1)) {
      const { specification } = checkText(applyEdit(text, renameSymbol(document, span.start + 1, 'Renamed')));
      const getCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
      expect(getCodes(specification), getSpanText(span)).toEqual(getCodes(document.specification));
    }
  });
});

test.for([
  ['n != 1 and n != 2', 'n <> 1 and n <> 2'],
  ['b∧b', 'b and b'],
  ['IF b then n = 1 else n = 2', 'if b then n = 1 else n = 2'],
  ['c = red', 'c = <red>'],
  ['c = <gren>', 'c = <green>'],
  ['n = limt', 'n = limit'],
  ['forall[i: {1}] n > i', 'forall[i: {1}] | n > i'],
  ['n = 1 // one', 'n = 1 /* one */'],
])('the quick fix of %s is %s', ([written, expected]) => {
  const createText = (post: string) =>
    `${HEADER}process P(c: Colour, b: bool) n: int\npost ${post}\nend_process; end_module;`;
  const document = checkText(createText(written));
  const range = toRange({ file: document.file, start: 0, end: document.file.text.length });
  const actions = getQuickFixes(document, { textDocument: { uri: URI }, range, context: { diagnostics: [] } });
  expect(applyEdit(createText(written), actions.at(-1)!.edit)).toBe(createText(expected));
  expect(checkText(createText(expected)).specification.diagnostics).toEqual([]);
});

// With VIBRATO_RUNS=40, every prefix is tried.
test.for(EXAMPLES)('prefixes of %s have an outline and completions', ([, text]) => {
  for (let length = 0; length <= text.length; length += Math.ceil(40 / RUN_FACTOR) * 2 - 1) {
    const document = checkText(text.slice(0, length));
    for (const { range, selectionRange } of getOutline(document))
      expect(range.start.line).toBeLessThanOrEqual(selectionRange.start.line);
    const labels = getCompletions(document, length).map(({ label }) => label);
    expect(new Set(labels).size).toBe(labels.length);
  }
});
