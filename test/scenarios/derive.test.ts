import { expect, test } from 'vitest';
import { printTerm } from '../../src/logic/terms/print.js';
import { parseInputs, inputsToJson, parseResults, resultsToJson } from '../../src/scenarios/case-json.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { parseProcess } from '../support/sofl.js';

const FUNCTIONS = `function Even(n: int): bool == n mod 2 = 0 end_function;
  function Clamped(n, out: int): bool == if n > 9 then out = 9 else out = n end_function;`;

function printScenarios(behaviour: string) {
  const process = parseProcess(
    `process P(x, y: int, m: map int to int, q: seq of int) r, s: int, ok: bool ${behaviour} end_process; ${FUNCTIONS}`,
  );
  return deriveScenarios(process).scenarios.map(
    ({ guard, defining }) => `${printTerm(guard)} && ${printTerm(defining)}`,
  );
}

// prettier-ignore
test.each<[string, string[]]>([
  ['if x < 0 then r = 0 else if x < 5 then r = 1 else r = 2', ['x < 0 && r = 0', 'x >= 0 and x < 5 && r = 1', 'x >= 5 && r = 2']],
  ['r = case x of 1, 2 -> 7; default -> 8 end_case', ['x = 1 or x = 2 && r = 7', 'x <> 1 and x <> 2 && r = 8']],
  ['let d = x - y in d > 0 and r = d or d <= 0 and r = 0', ['x - y > 0 && r = x - y', 'x - y <= 0 && r = 0']],
  ['(x < 0 => r = -1) and (x = 0 => r = 0) and (x > 0 => r = 1)', ['x < 0 && r = -1', 'x = 0 && r = 0', 'x > 0 && r = 1']],
  ['(Even(x) => r = 0) and (not Even(x) => r = 1)', ['Even(x) && r = 0', 'not Even(x) && r = 1']],
  ['x inset dom(m) and m(x) > 0 => r = 1', ['x inset dom(m) and m(x) > 0 && r = 1', 'not (x inset dom(m) and m(x) > 0) && true']],
  ['hd(q) > 0 => r = 1', ['true && hd(q) > 0 => r = 1']],
  ['if q = [] then r = 0 else (hd(q) > 0 => r = 1)', ['q = [] && r = 0', 'q <> [] and hd(q) > 0 && r = 1', 'q <> [] and hd(q) <= 0 && true']],
  ['ok <=> x > y', ['x > y && ok', 'x <= y && not ok']],
  ['not (x > 0 and r <> 1) and s = 2', ['x <= 0 && s = 2', 'x > 0 && r = 1 and s = 2']],
  ['(x = 1 or y = 1) and r = 1', ['x = 1 or y = 1 && r = 1']],
  ['x > 0 and y > 0 and r = 1 or y > 0 and x > 0 and r = 2', ['x > 0 and y > 0 && r = 1 or r = 2']],
  ['Clamped(x, r)', ['x > 9 && r = 9', 'x <= 9 && r = x']],
  ['if r > 0 then s = x else s = y', ['true && if r > 0 then s = x else s = y']],
])('post %s', (post, scenarios) => {
  expect(printScenarios(`post ${post}`)).toEqual(scenarios);
});

test('explicit FSF scenarios are not split', () => {
  expect(printScenarios('FSF: x > 0 && y > 0 and (if y > 5 then r = 1 else r = 2) || x > 0 && r = 3')).toEqual([
    'x > 0 && y > 0 and (if y > 5 then r = 1 else r = 2)',
    'x > 0 && r = 3',
  ]);
});

test('the expansion of independent conditionals stops at 64 scenarios', () => {
  const scenarios = printScenarios(
    `post ${Array.from({ length: 40 }, (_, i) => `(if ${i} inset dom(m) then r > ${i} else s > ${i})`).join(' and ')}`,
  );
  expect(scenarios).toHaveLength(64);
  expect(scenarios[0]).toContain('if 39 inset dom(m)');
});

test('a long case expression yields a scenario for each arm', () => {
  const scenarios = printScenarios(
    `post case x of ${Array.from({ length: 150 }, (_, i) => `${i} -> r = ${i};`).join(' ')} end_case`,
  );
  expect([scenarios.length, scenarios[149]]).toEqual([150, 'x = 149 && r = 149']);
});

test('cases round-trip through objects keyed by variable name', () => {
  const process = parseProcess(
    'var n: int; seen: set of int; process P(constructor: bool) r: int ext rd n wr seen post r = n end_process;',
  );
  const inputValues = { inputs: { constructor: true }, state: { n: 1, seen: [2] } };
  expect(inputsToJson(process, parseInputs(process, inputValues))).toEqual(inputValues);
  const results = parseResults(process, { outputs: { r: 1 }, state: { seen: [] } });
  expect(resultsToJson(process, results, 'native')).toEqual({ outputs: { r: 1 }, state: { seen: new Set() } });
  expect(() => parseInputs(process, { state: inputValues.state })).toThrow(
    'at inputs.constructor: expected bool, found undefined',
  );
});
