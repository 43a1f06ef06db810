import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { test as runTest } from '../../src/api/test.js';
import { createRunParameters } from '../support/runs.js';
import { parseValidSpecification } from '../support/sofl.js';

const STATE_COUNT = 5;
const state = fc.integer({ min: 0, max: STATE_COUNT - 1 });
// A rule applies in state `from` to the input `flag`. It returns `output`, and moves to any state of `targets`.
const rule = fc.record({ output: fc.nat(1), targets: fc.uniqueArray(state, { minLength: 1, maxLength: 2 }) });
const operation = fc.record({
  rules: fc.array(fc.option(rule, { freq: 4 }), { minLength: 2 * STATE_COUNT, maxLength: 2 * STATE_COUNT }),
  style: fc.constantFrom('inset', 'get', 'let'),
});
const machine = fc.array(operation, { minLength: 1, maxLength: 2 });

const getRules = ({ rules }) => rules.flatMap((each, i) => (each ? { ...each, from: i >> 1, flag: i % 2 === 1 } : []));

function renderProcess(operation, index) {
  const renderGuard = ({ from, flag }) => `~s = ${from} and ${flag ? 'flag' : 'not flag'}`;
  const renderMove = ({ targets }) =>
    ({ inset: `s inset {${targets}}`, get: `s = get({${targets}})`, let: `(let t: {${targets}} in s = t)` })[
      operation.style
    ];
  const rules = getRules(operation);
  return `process P${index}(flag: bool) out: nat0 ext wr s
    pre ${rules.map((each) => `(${renderGuard(each).replace('~', '')})`).join(' or ')}
    post ${rules.map((each) => `(${renderGuard(each)} and out = ${each.output} and ${renderMove(each)})`).join(' or ')}
    end_process;`;
}

/** Returns the states that are possible after the call, or undefined if it is invalid in one of `states`. */
function stepStates(operation, states, flag, output) {
  const rules = states.map((from) => operation.rules[2 * from + Number(flag)]);
  if (rules.includes(null)) return undefined;
  return [
    ...new Set(
      rules.filter((each) => output === undefined || each.output === output).flatMap(({ targets }) => targets),
    ),
  ];
}

test('on random state machines there is no false alarm, no invalid call and no wrong proof', async () => {
  const totals = { proofs: 0, failures: 0, ambiguousCalls: 0 };
  const property = fc.asyncProperty(machine, fc.option(state, { freq: 2 }), async (operations, faultyState) => {
    fc.pre(operations.every((each) => getRules(each).length > 0));
    const specification = parseValidSpecification(`var s: nat0;
      process Init() ext wr s post s = 0 end_process; ${operations.map(renderProcess).join('\n')}`);
    let [invalidCount, violationCount, choiceCount] = [0, 0, 0];
    const createHandler =
      (operation) =>
      (system, { flag }) => {
        if (!stepStates(operation, system.possible, flag, undefined)) invalidCount++;
        const { output, targets } = operation.rules[2 * system.state + Number(flag)];
        const returned = system.state === faultyState ? 2 : output;
        system.possible = stepStates(operation, system.possible, flag, returned) ?? [];
        if (system.possible.length === 0) violationCount++;
        if (system.possible.length > 1) totals.ambiguousCalls++;
        system.state = targets[choiceCount++ % targets.length];
        return returned;
      };
    const processes = Object.fromEntries(operations.map((each, i) => [`P${i}`, createHandler(each)]));
    const binding = { create: () => ({ state: 0, possible: [0] }), processes };
    const result = await runTest(specification, { binding }, { sequences: 4, steps: 8 });

    expect(invalidCount).toBe(0);
    expect(result.status === 'failed').toBe(violationCount > 0);
    totals.failures += result.sequences.failures.length;
    const reachable = new Set([0]);
    for (const from of reachable)
      for (const each of operations.flatMap(getRules))
        if (each.from === from) for (const to of each.targets) reachable.add(to);
    operations.forEach((each, i) =>
      result.processes[i + 1].scenarios.forEach(({ status }, j) => {
        if (status !== 'unknown') expect(reachable.has(getRules(each)[j].from)).toBe(status === 'covered');
        if (status === 'infeasible') totals.proofs++;
      }),
    );
  });
  await fc.assert(property, createRunParameters(20));
  expect(Math.min(...Object.values(totals))).toBeGreaterThan(0);
}, 600_000);
