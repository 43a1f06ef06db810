import { expect, test } from 'vitest';
import { CaseGenerator } from '../../src/generation/case-generator.js';
import { toNative } from '../../src/logic/values/native.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { parseProcess } from '../support/sofl.js';

/** Returns the native inputs of the first `count` valid cases. */
function generateInputs(declarations, inputs, pre, count = 120) {
  const form = deriveScenarios(
    parseProcess(
      `module M; ${declarations} process P(${inputs}) y: int pre ${pre} post y = 0 end_process; end_module;`,
    ),
  );
  const generator = new CaseGenerator(form, { seed: 1 });
  return Array.from({ length: count }, () => generator.nextCase())
    .filter((next) => next?.scenario)
    .map(({ inputValues }) => inputValues.map((value, i) => toNative(value, form.inputVariables[i].type)));
}

const isAscending = (items) => items.every((item, i) => i === 0 || items[i - 1] < item);
const sortNumbers = (items) => [...items].sort((a, b) => a - b);
const getMaximum = (cases, measure) => Math.max(...cases.map((inputs) => measure(...inputs)));

test('an ascending sequence of 200 integers has cases', () => {
  const cases = generateInputs(
    '',
    'q: seq of int',
    'len(q) = 200 and (forall[i: {2, ..., len(q)}] | q(i - 1) < q(i))',
    5,
  );
  expect(cases.length).toBeGreaterThanOrEqual(4);
  for (const [q] of cases) expect([q.length, isAscending(q)]).toEqual([200, true]);
});

test.each([
  [
    'a permutation',
    'q: seq of nat',
    'len(q) = 60 and elems(q) = {1, ..., 60}',
    (q) => sortNumbers(q).every((item, i) => item === i + 1),
  ],
  [
    'distinct elements',
    'q: seq of nat',
    'len(q) = 90 and card(elems(q)) = len(q) and (forall[x: elems(q)] | x <= 95)',
    (q) => new Set(q).size === 90,
  ],
  [
    'a fixed sum',
    'q: seq of nat',
    'len(q) = 80 and sorted(q) and sum(q) = 1000',
    (q) => q.reduce((a, b) => a + b) === 1000,
  ],
  [
    'a subset of keys',
    's: set of int, m: map int to bool',
    'card(s) >= 50 and subset(s, dom(m))',
    (s, m) => s.size >= 50 && [...s].every((key) => m.has(key)),
  ],
])('a large collection with %s has a case', (_, inputs, pre, isValid) => {
  expect(isValid(...generateInputs('', inputs, pre, 1)[0])).toBe(true);
});

const TREE = `type Tree = composed of left: Tree | nil  key: int  right: Tree | nil end;
  function Keys(t: Tree | nil): seq of int == if t = nil then [] else conc(Keys(t.left), conc([t.key], Keys(t.right))) end_function;
  function Height(t: Tree | nil): nat0 == if t = nil then 0 else 1 + max(Height(t.left), Height(t.right)) end_function;
  function Balanced(t: Tree | nil): bool
  == t = nil or (abs(Height(t.left) - Height(t.right)) <= 1 and Balanced(t.left) and Balanced(t.right)) end_function;`;
const ORDERED = 'let keys = Keys(t) in forall[i: inds(keys)] | i > 1 => keys(i - 1) < keys(i)';
const listKeys = (tree) => (tree ? [...listKeys(tree.left), tree.key, ...listKeys(tree.right)] : []);
const getHeight = (tree) => (tree ? 1 + Math.max(getHeight(tree.left), getHeight(tree.right)) : 0);

test('ordered trees grow in size and in depth', () => {
  const cases = generateInputs(TREE, 't: Tree | nil', ORDERED, 300);
  expect(cases.every(([tree]) => isAscending(listKeys(tree)))).toBe(true);
  expect(getMaximum(cases, (tree) => listKeys(tree).length)).toBeGreaterThanOrEqual(100);
  expect(getMaximum(cases, getHeight)).toBeGreaterThanOrEqual(25);
});

test('a balanced ordered tree of a minimum height has a case', () => {
  const [[tree]] = generateInputs(TREE, 't: Tree | nil', `Height(t) >= 5 and Balanced(t) and (${ORDERED})`, 1);
  expect(getHeight(tree)).toBeGreaterThanOrEqual(5);
  expect(isAscending(listKeys(tree))).toBe(true);
});

test('relations have long paths, long cycles and diamonds', () => {
  const cases = generateInputs(
    'type Edge = composed of source: nat  target: nat end;',
    'nodes: set of nat, edges: set of Edge',
    'forall[e: edges] | e.source inset nodes and e.target inset nodes and e.source <> e.target',
    300,
  );
  const getSuccessors = (edges, node) => [...edges].filter(({ source }) => source === node).map(({ target }) => target);
  /** Returns the nodes that are first reached from `start` by 1, 2 and more edges. */
  const getLevels = (edges, start) => {
    const levels = [];
    const visited = new Set();
    for (let level = getSuccessors(edges, start); level.length > 0;) {
      levels.push(level);
      const fresh = new Set(level).difference(visited);
      for (const node of fresh) visited.add(node);
      level = [...fresh].flatMap((node) => getSuccessors(edges, node)).filter((node) => !visited.has(node));
    }
    return levels;
  };
  const searches = cases.flatMap(([nodes, edges]) =>
    [...nodes].slice(0, 2).map((start) => ({ start, levels: getLevels(edges, start) })),
  );
  expect(searches.some(({ start, levels }) => levels.length >= 20 && !levels.flat().includes(start))).toBe(true);
  expect(searches.some(({ start, levels }) => levels.findIndex((level) => level.includes(start)) >= 20)).toBe(true);
  expect(searches.some(({ levels }) => levels.slice(5).some((level) => new Set(level).size < level.length))).toBe(true);
});
