import { expect, test } from 'vitest';
import { check, judge, loadSpecification } from '../../src/index.js';

async function checkDeterminacy(process: string) {
  const specification = loadSpecification({
    name: 'm.sofl',
    text: `module M; process P${process} end_process; end_module;`,
  });
  const { ok, processes } = await check(specification, { strict: true });
  const isUnderdetermined = ({ kind }) => kind === 'underdetermined';
  const [{ checks, findings }] = processes;
  return {
    specification,
    ok,
    verdict: checks.find(isUnderdetermined)!.verdict,
    finding: findings.find(isUnderdetermined),
  };
}

test.for([
  '(s: seq of int) t: seq of int post forall[i: inds(t)] | i = 1 or t(i - 1) <= t(i)',
  '(x: int) y: int post y * y = x * x',
  '(x: nat) y: nat post if x = 123456 then y > 7 else y = x',
  '(s: set of nat) y: nat pre s <> {} post y = get(s)',
])('P%s has an input with two allowed results, which is only a notice', async (process) => {
  const { specification, ok, finding } = await checkDeterminacy(process);
  expect({ ok, severity: finding?.severity }).toEqual({ ok: true, severity: 'notice' });
  const { inputs, results } = finding!.witness!;
  expect(results![0]).not.toEqual(results![1]);
  const nativeInputs = process.includes('set of') ? { s: new Set(inputs.s as number[]) } : inputs;
  for (const { outputs } of results!)
    expect(judge(specification, { inputs: nativeInputs }, { outputs }).kind).toBe('pass');
});

test.for([
  ['(x: int) y, z: int post z = y + 1 and y = x', 'proved'],
  ['(x: int) y: int post 2 * y <= x and x < 2 * y + 2', 'proved'],
  ['(x: int) y: int post x >= 0 and y = x or x <= 0 and y = -x', 'proved'],
  ['(s: set of nat) y: nat pre card(s) = 1 post y = get(s)', 'unknown'],
])('the determinacy of P%s is %s', async ([process, verdict]) => {
  expect(await checkDeterminacy(process)).toMatchObject({ verdict, finding: undefined });
});
