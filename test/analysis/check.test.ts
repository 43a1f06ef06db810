import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { checkProcess } from '../../src/analysis/check-process.js';
import { check as checkSpecification } from '../../src/api/check.js';
import { getEvaluationStepCount } from '../../src/logic/evaluate.js';
import { solveExpectedResult } from '../../src/oracle/solve-result.js';
import { deriveScenarios } from '../../src/scenarios/derive.js';
import { getSolverStepCount } from '../../src/solving/smt/solve.js';
import { loadSpecificationText, parseProcess, parseValidSpecification } from '../support/sofl.js';

/** Returns the analysis of the process in `text` without `underdetermined`, which determinacy.test.ts covers. */
function checkText(text) {
  const { findings, checks, ...result } = checkProcess(parseProcess(text));
  const isFault = ({ kind }) => kind !== 'underdetermined';
  return { ...result, findings: findings.filter(isFault), checks: checks.filter(isFault) };
}

const getFindingKinds = (text) => checkText(text).findings.map(({ kind }) => kind);
const getVerdicts = ({ checks }) => Object.fromEntries(checks.map(({ kind, verdict }) => [kind, verdict]));
const getUnprovedChecks = (text) => checkText(text).checks.filter(({ verdict }) => verdict !== 'proved');

function getOnlyFinding(text) {
  const { findings } = checkText(text);
  expect(findings).toHaveLength(1);
  return findings[0];
}

describe('guards', () => {
  test('a gap has a witness input', () => {
    const finding = getOnlyFinding('process P(x: int) y: int post x > 7 and y = 1 or x < 7 and y = 2 end_process;');
    expect(finding).toMatchObject({
      kind: 'gap',
      severity: 'warning',
      witness: { inputs: { x: 7 } },
      example: 'x = 7',
    });
  });

  test.each([
    ['y = 7 - x', 'yes'],
    ['y = 0 - x', 'no'],
  ])('an overlap says whether the results can disagree: %s', (defining, disagree) => {
    const finding = getOnlyFinding(
      `process P(x: int) y: int\nFSF: x >= 0 && y = x\n|| x <= 0 && ${defining} end_process;`,
    );
    expect(finding).toMatchObject({
      kind: 'overlap',
      scenarios: ['S1', 'S2'],
      disagree,
      example: 'x = 0',
      line: 3,
      column: 4,
    });
  });

  test('a witness satisfies the invariants of its type and of its base types', () => {
    const finding = getOnlyFinding(
      `type Base = composed of low: int end; Sub / Base = composed of high: int end;
       inv forall[b: Base] | b.low > 5; forall[s: Sub] | s.high > s.low;
       process P(s: Sub) y: int FSF: s.low < 900 && y = 1 || s.low > 0 and s.low < 900 && y = 1 || others && y = 2 end_process;`,
    );
    const { low, high } = finding.witness.inputs.s;
    expect([finding.kind, low > 5, high > low]).toEqual(['overlap', true, true]);
  });

  test('a guard that is expensive to evaluate is not evaluated on every small input', () => {
    const before = getEvaluationStepCount();
    const result = checkText(
      'process P(x: nat) y: int post y = if forall[i, j: {1, ..., 100000}] | i + j + x > 0 then 1 else 0 end_process;',
    );
    expect(result.findings.filter(({ kind }) => kind !== 'dead')).toEqual([]);
    expect(getEvaluationStepCount() - before).toBeLessThan(60_000_000);
  });

  test('every overlapping pair is reported', () => {
    const { findings } = checkText(
      'process P(x: int) y: int FSF: x <= 1 && y = 1 || 1 <= x <= 5 && y = 2 || x >= 5 or x = 0 && y = 3 end_process;',
    );
    expect(findings.map(({ scenarios }) => scenarios.join()).sort()).toEqual(['S1,S2', 'S1,S3', 'S2,S3']);
  });

  test('a scenario that contradicts the precondition is dead', () => {
    const finding = getOnlyFinding(
      'process P(q: seq of int) y: int pre len(q) > 1 FSF: q = [] && y = 0 || others && y = hd(q) end_process;',
    );
    expect(finding).toMatchObject({ kind: 'dead', scenarios: ['S1'] });
  });

  test('an unsatisfiable precondition is reported once', () => {
    const finding = getOnlyFinding(
      'process P(x: nat) y: int pre x < 1 post if x = 3 then y = 0 else y = 1 end_process;',
    );
    expect(finding).toMatchObject({ kind: 'dead', scenarios: [], message: 'no input meets the precondition' });
  });

  test('a scenario that needs a very large input is not reported as dead', () => {
    const result =
      checkText(`process P(q: seq of int) y: int FSF: Count(q) = 5000 && y = 0 || others && y = 1 end_process;
      function Count(q: seq of int): nat0 == if q = [] then 0 else 1 + Count(tl(q)) end_function;`);
    expect(result.findings).toEqual([]);
    expect(result.checks.find(({ kind }) => kind === 'dead')).toMatchObject({
      verdict: 'unknown',
      reason: expect.stringMatching(/up to size \d+ meets S1/),
    });
  });

  test('solver steps for `others` grow linearly with the number of guards', () => {
    const countSolverSteps = (count) => {
      const guards = Array.from({ length: count }, (_, i) => `a = ${i} and (b > ${i} or c < ${i}) && y = ${i}`);
      const before = getSolverStepCount();
      expect(
        getUnprovedChecks(
          `process P(a, b, c: int) y: int FSF: ${guards.join(' || ')} || others && y = -1 end_process;`,
        ),
      ).toEqual([]);
      return getSolverStepCount() - before;
    };
    expect(countSolverSteps(40)).toBeLessThan(5 * countSolverSteps(10));
  });
});

describe('undefined values', () => {
  test.each([
    ['a, b: int', 'post y = a div (b - 3)', /in S1, 'a div \(b - 3\)' is undefined: the divisor is zero/],
    [
      'q: seq of int',
      'post if hd(q) > 0 then y = 1 else y = 2',
      /in a guard, 'hd\(q\)' is undefined: the sequence is empty/,
    ],
    ['m: map nat to int, k: nat', 'pre m(k) > 0 post y = k', /in the precondition, 'm\(k\)' is undefined: the key/],
    ['s: set of int', 'post y = card({6 / x | x: s & x < 9})', /'6 \/ x' is undefined/],
    ['a: int', 'post y = Half(a)', /'Half\(a\)' is undefined: an argument/],
    ['a: nat0', 'post y = Share(a)', /'60 div n' is undefined, in 'Share\(a\)'/],
  ])('%s: %s', (inputs, behaviour, message) => {
    const finding = getOnlyFinding(`process P(${inputs}) y: int ${behaviour} end_process;
      function Half(n: nat0): nat0 == n div 2 end_function; function Share(n: nat0): nat0 == 60 div n end_function;`);
    expect(finding).toMatchObject({ kind: 'undefined', severity: 'error', message: expect.stringMatching(message) });
  });

  test('are not reported if another conjunct determines the guard', () => {
    const text =
      'process P(q: seq of int) y: int FSF: hd(q) > 0 and q <> [] && y = hd(q) || others && y = 0 end_process;';
    expect(getUnprovedChecks(text)).toEqual([]);
  });
});

describe('results', () => {
  test('a result outside its type is unsatisfiable, and the hint contains its value', () => {
    const finding = getOnlyFinding('process P(x: nat0) y: nat post y = x end_process;');
    expect(finding).toMatchObject({
      kind: 'unsatisfiable',
      example: 'x = 0',
      hint: 'y would be 0, which is not of type nat',
    });
  });

  test.each([
    ['a, b: int', 'y: int', 'a < y and y < b'],
    ['a: int', 'y: int', '2 * y = a'],
    ['s: set of int', 'y: int', 'y inset s'],
    [
      'q: seq of int',
      'r: seq of int',
      'len(r) = len(q) and elems(r) = elems(q) and forall[i: {2, ..., len(r)}] | r(i - 1) < r(i)',
    ],
    ['q: seq of int', 'r: seq of int', 'len(r) = 1 and elems(r) = elems(q)'],
  ])('no result for some %s: %s, %s', (inputs, outputs, post) => {
    expect(getFindingKinds(`process P(${inputs}) ${outputs} post ${post} end_process;`)).toEqual(['unsatisfiable']);
  });

  test.each([
    ['a: int', 'y: int', 'y > a'],
    ['a, b: real', 'y: real', 'a <= y <= b or b <= y <= a'],
    ['a: nat0, b: nat', 'q, r: nat0', 'q = a div b and r = a - q * b'],
    ['a: nat0', 'q, r: nat0', 'a = 7 * q + r and r < 7'],
    ['s: set of int', 'y: int', 'if s = {} then y = 0 else y inset s'],
  ])('a result for every %s: %s, %s', (inputs, outputs, post) => {
    expect(getUnprovedChecks(`process P(${inputs}) ${outputs} post ${post} end_process;`)).toEqual([]);
  });

  test('an overlapping scenario may supply the result', () => {
    expect(
      getFindingKinds('process P(x: int) y: nat FSF: x >= 0 && y = x || x <= 0 && y = 1 - x end_process;'),
    ).toEqual(['overlap']);
  });

  test('a result that requires a non-canonical choice is not a fault', () => {
    const result = checkText('process P(s: set of int) y: nat pre exists[x: s] | x > 0 post y = get(s) end_process;');
    expect(result.findings).toEqual([]);
  });

  const STOCK = 'var stock: map nat to nat0; inv forall[k: dom(stock)] | stock(k) <= 9;';
  const createRestockText = (pre) => `${STOCK} process Add(k: nat) ext wr stock pre k inset dom(stock) ${pre}
    post stock = override(~stock, {k -> ~stock(k) + 1}) end_process;`;

  test('a violated invariant is reported with a witness state', () => {
    const finding = getOnlyFinding(createRestockText(''));
    expect(finding).toMatchObject({ kind: 'invariant', witness: { inputs: { k: 1 }, state: { stock: [[1, 9]] } } });
    expect(finding.message).toContain('stock(k) <= 9');
  });

  test('a preserved invariant is proved for maps of any size', () => {
    expect(getUnprovedChecks(createRestockText('and stock(k) < 9'))).toEqual([]);
  });

  test.each([
    ['', ['invariant']],
    ['pre card(seats) < 100', []],
  ])('a capacity far above the sizes tried: %s', (pre, expected) => {
    const text = `var seats: set of nat; inv card(seats) <= 100;
      process Book(k: nat) ext wr seats ${pre} post seats = union(~seats, {k}) end_process;`;
    expect(getUnprovedChecks(text).map(({ kind, verdict }) => verdict === 'refuted' && kind)).toEqual(expected);
  });

  test('independent conditionals do not cause exponential case splitting', () => {
    const joinItems = (write, separator) => Array.from({ length: 12 }, (_, i) => write(i)).join(separator);
    const post = joinItems((i) => `(if a${i} > 0 then y${i} = a${i} else y${i} = 1)`, ' and ');
    expect(
      getUnprovedChecks(
        `process P(${joinItems((i) => `a${i}`, ', ')}: int) ${joinItems((i) => `y${i}`, ', ')}: nat post ${post} end_process;`,
      ),
    ).toEqual([]);
  });

  test.each([
    ['q: Pair post q = CHANGED', 'q would be mk_Pair(5, 5)'],
    ['n: int post n = CHANGED.a', "'CHANGED' is outside its type"],
  ])("a record that is built against its type's invariant breaks it: %s", (rest, message) => {
    const substituteModify = (text) => text.replace('CHANGED', 'modify(p, a -> p.a - 1, b -> p.b - 1)');
    const finding = getOnlyFinding(
      `type Pair = composed of a, b: int end; inv forall[p: Pair] | p.a = p.b and p.a > 5;
       process P(p: Pair) ${substituteModify(rest)} end_process;`,
    );
    expect(finding).toMatchObject({ kind: 'invariant', example: 'p = mk_Pair(6, 6)' });
    expect(finding.message).toContain(substituteModify(message));
  });

  test('a violated type invariant is reported', () => {
    const finding = getOnlyFinding(
      'type Mark = nat0; inv forall[m: Mark] | m <= 10; process P(a: Mark) b: Mark post b = a + 1 end_process;',
    );
    expect(finding).toMatchObject({
      kind: 'invariant',
      example: 'a = 10',
      message: expect.stringContaining('b would be 11'),
    });
  });

  test('unbounded recursion yields a bounded verdict', () => {
    const result = checkText(`process P(q: seq of nat) y: nat0 post y = Sum(q) end_process;
      function Sum(q: seq of nat): int == if q = [] then 0 else hd(q) + Sum(tl(q)) end_function;`);
    expect(getVerdicts(result)).toMatchObject({ gap: 'proved', unsatisfiable: 'bounded' });
  });

  test('a store that a scenario does not mention is unconstrained', () => {
    const finding = getOnlyFinding(
      'var n: int; process P(x: int) ok: bool ext wr n FSF: x > 0 && n = x and ok || others && not ok end_process;',
    );
    expect(finding).toMatchObject({
      kind: 'unconstrained',
      scenarios: ['S2'],
      hint: expect.stringContaining('n = ~n'),
    });
  });

  test('the outputs of another port are not unconstrained', () => {
    expect(
      getUnprovedChecks('process P(x: int) y: nat | why: string post if x > 0 then y = x else why = "no" end_process;'),
    ).toEqual([]);
  });

  test('the solver decides a case that enumeration cannot', () => {
    const form = deriveScenarios(
      parseProcess('process P(n: int) a, b: int post 1000003 * a + 2000006 * b = n and a > 50000 end_process;'),
    );
    expect(solveExpectedResult(form, [5]).kind).toBe('none');
    const { results } = solveExpectedResult(form, [1000003]);
    expect(results[0] + 2 * results[1]).toBe(1);
  });
});

describe('a whole specification', () => {
  const GAP = 'process Sign(x: int) y: int FSF: x > 0 && y = 1 end_process;';

  test('gaps fail only if strict', async () => {
    expect((await checkSpecification(parseValidSpecification(GAP))).ok).toBe(true);
    expect((await checkSpecification(parseValidSpecification(GAP), { strict: true })).ok).toBe(false);
  });

  test('the result and step count of a process do not depend on the order of processes', () => {
    const { processes } = parseValidSpecification(`var held: set of nat; inv card(held) <= 5;
      process Hold(tag: nat) ext wr held post held = union(~held, {tag}) end_process;
      process Root(x: nat0) y: nat0 post y * y = x end_process;
      process Drop(tag: nat) ext wr held post held = {x | x: ~held & x <> tag} end_process;`);
    const checkAndCountSteps = (process) => {
      const before = getSolverStepCount();
      return [checkProcess(process), getSolverStepCount() - before];
    };
    expect(processes.toReversed().map(checkAndCountSteps).reverse()).toEqual(processes.map(checkAndCountSteps));
  });

  test('an unknown process is rejected', async () => {
    await expect(checkSpecification(parseValidSpecification(GAP), { process: 'Sing' })).rejects.toThrow("'Sing'");
  });

  test('the result matches its schema', async () => {
    const validate = new Ajv().compile(JSON.parse(readFileSync('schemas/check.schema.json', 'utf8')));
    const specification = loadSpecificationText(`${GAP}
      process Shift(n: int) shifted: int end_process;
      process Broken(x: int) y: int post y = z end_process;
      process Both(x: int) y, z: nat FSF: x >= 0 && y = x || x <= 0 && y = 1 div x end_process;
      relation Mirror(s, f: Shift) pre f.n = -s.n post f.shifted = -s.shifted end_relation;`);
    const result = JSON.parse(JSON.stringify(await checkSpecification(specification)));
    expect(validate(result) ? [] : validate.errors).toEqual([]);
    expect(result.processes.map(({ status }) => status)).toEqual(['testable', 'unspecified', 'invalid', 'testable']);
    expect(result.processes[0].scenarios).toEqual([{ id: 'S1', test: 'x > 0', defines: 'y = 1' }]);
    expect(result.relations).toMatchObject([{ name: 'Mirror', process: 'Shift', runs: ['s', 'f'] }]);
    expect(
      validate({ ...result, processes: [{ ...result.processes[0], checks: [{ kind: 'gap', verdict: 'bounded' }] }] }),
    ).toBe(false);
    expect((await checkSpecification(specification, { process: 'Both' })).processes).toEqual([result.processes[3]]);
  });
});

test('contradictory invariants are an error at the line of the last one', () => {
  const text = 'var n: int;\ninv n > 5;\nn < 3;\nprocess P() y: int ext rd n post y = n end_process;';
  expect(getOnlyFinding(text)).toMatchObject({ kind: 'invariant', severity: 'error', line: 3 });
});

test('outputs of two ports are reported as a port conflict', () => {
  const { message } = getOnlyFinding('process P() a: bool | b: int post a = true and b = 1 end_process;');
  expect(message).toContain("has 'a' and 'b', but a call returns the outputs of exactly one port");
});

test('an informal process fails only a strict check', async () => {
  const specification = parseValidSpecification('process P() y: int post the result is good end_process;');
  expect((await checkSpecification(specification)).ok).toBe(true);
  expect(await checkSpecification(specification, { strict: true })).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'informal-process', severity: 'error' }],
  });
});
