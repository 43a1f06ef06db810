import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compilePredicate } from '../../../src/logic/evaluate.js';
import { getInputVariables, getResultVariables } from '../../../src/sofl/specification.js';
import { createSnlTarget } from '../../../src/targets/snl/snl-target.js';
import { createProgramArbitrary, createSnlFile, enumeratePairs, wrapInProgram } from '../../snl/programs.js';
import { createRunParameters } from '../../support/runs.js';
import { parseProcess } from '../../support/sofl.js';

const IDENTITY = parseProcess('process P(x: int) y: int post y = x end_process;');

/** Explores the program with every path uncovered, and runs the inputs found. */
async function exploreAndRun(specification: string, text: string) {
  const process = parseProcess(specification);
  const target = createSnlTarget(createSnlFile(text), process);
  const allPaths = [...target.flow!.paths.keys()];
  const { inputs, infeasible, bounds } = target.explorePaths!(process, allPaths, []);
  const executions = await target.runCases(inputs);
  const post = compilePredicate(process.post, [...getInputVariables(process), ...getResultVariables(process)]);
  expect(inputs.every(compilePredicate(process.pre, getInputVariables(process)))).toBe(true);
  const covered = new Set(executions.flatMap(({ trace }) => trace!.paths));
  const failing = inputs.filter((inputValues, i) => {
    const { outcome } = executions[i]!;
    return outcome.kind !== 'returned' || !post([...inputValues, ...outcome.results]);
  });
  const unknown = allPaths.filter((path) => !covered.has(path) && !infeasible.includes(path));
  return { target, covered, infeasible, bounds, failing, counts: [covered.size, infeasible.length, unknown.length] };
}

describe('execution', () => {
  test.each([
    ['read(a); write(a)', { kind: 'returned', results: [0] }],
    ['read(a);\nwrite(1 / a)', { kind: 'error', line: 2, file: 'test.snl' }],
    ['read(a);\nwhile a = 0 do b := 1 endwh', { kind: 'timeout', line: 2 }],
    ['read(a); read(b)', { kind: 'mismatch', message: expect.stringContaining('more than 1 value on line 1') }],
    ['write(0)', { kind: 'mismatch', message: 'the program read 0 values, but P supplies 1: x' }],
    ['read(a)', { kind: 'mismatch', message: 'the program wrote 0 values, but P expects 1: y' }],
  ])('%j', async (body, outcome) => {
    expect(await createSnlTarget(createSnlFile(wrapInProgram(body)), IDENTITY).runCases([[0]])).toMatchObject([
      { outcome },
    ]);
  });

  test('invalid programs, unsupported types and out-of-range integers are rejected', () => {
    const file = createSnlFile(wrapInProgram('read(a); write(a)'));
    expect(() => createSnlTarget(createSnlFile(wrapInProgram('z := 1')), IDENTITY)).toThrow('not a valid SNL program');
    expect(() => createSnlTarget(file, parseProcess('process P(x: real) y: int post y = 0 end_process;'))).toThrow(
      'no real',
    );
    const target = createSnlTarget(file, IDENTITY);
    expect([target.findRepresentationError([-(2 ** 31)]), target.findRepresentationError([1], [2 ** 31])]).toEqual([
      undefined,
      "SNL's integers have 32 bits",
    ]);
  });
});

describe('symbolic exploration', () => {
  test('infeasibility proofs assume the precondition, and the only input that violates the postcondition is found', async () => {
    const { counts, failing, bounds } = await exploreAndRun(
      'process P(x: nat0) y: int pre x <= 9999 post y = x end_process;',
      wrapInProgram('read(a); if a < 0 then a := 0 else b := 3 * a fi; write(a + b / 29997)'),
    );
    expect([counts, failing, bounds]).toEqual([[1, 1, 0], [[9999]], []]);
  });

  test('a decimal bound in the precondition does not exclude its boundary value', async () => {
    const { counts } = await exploreAndRun(
      'process P(x: nat0) y: int pre x * 0.1 <= 0.3 post y >= 0 end_process;',
      wrapInProgram('read(a); if a = 3 then write(1) else write(0) fi'),
    );
    expect(counts).toEqual([2, 0, 0]);
  });

  test('bounded unrolling proves a path infeasible from the elements of a bounded sequence', async () => {
    const { counts, bounds } = await exploreAndRun(
      'process P(s: seq of nat) y: int pre len(s) = 1 post y = 0 end_process;',
      wrapInProgram('read(a); read(b); if b < 1 then write(1) else write(0) fi'),
    );
    expect([counts, bounds]).toEqual([[1, 1, 0], []]);
  });

  test('a path that needs more iterations than the unrolling bound is not reported as infeasible', async () => {
    const { counts, bounds } = await exploreAndRun(
      'process P(x: nat0) y: int post y >= 0 end_process;',
      wrapInProgram(
        'read(a); while b < a do if b = 70 then c := 1 else d := 1 fi; if b = 90 then c := 2 else d := 2 fi; b := b + 1 endwh; write(c)',
      ),
    );
    expect([counts[1], bounds]).toEqual([0, [expect.stringContaining('depth of 32')]]);
  });

  test('the unrolling bound is lowered for nested quotients, and loop abstraction still proves infeasibility', async () => {
    const { counts, bounds } = await exploreAndRun(
      'process P(x, y: nat) z: nat pre x <= 30000 and y <= 30000 post x mod z = 0 end_process;',
      wrapInProgram('read(a); read(b); while 0 < b do c := a - a / b * b; a := b; b := c endwh; write(a)'),
    );
    expect(counts).toEqual([1, 1, 0]);
    expect(bounds[0]).toMatch(/depth of \d,/);
  });

  test('invariants prove paths after an unbounded loop infeasible', async () => {
    const { counts } = await exploreAndRun(
      'process P(x: nat0) y: int post y >= 0 end_process;',
      wrapInProgram(`read(a); while b < a do b := b + 1; c := c + 2 endwh;
        if b = a then d := 1 else d := 2 fi; if c < b then d := 3 else d := 4 fi; if c = 0 then write(0) else write(1) fi`),
    );
    expect(counts).toEqual([2, 14, 0]);
  });

  test('input after a sequence of unbounded length keeps its constraints', async () => {
    const { counts } = await exploreAndRun(
      'process P(s: seq of int, k: nat) y: int post y = k end_process;',
      wrapInProgram(
        'read(a); while b < a do read(c); b := b + 1 endwh; read(d); if d < 1 then write(0) else write(d) fi',
      ),
    );
    expect(counts).toEqual([2, 2, 0]);
  });

  test('unbounded recursion is over-approximated', async () => {
    const { counts } = await exploreAndRun(
      'process P(x: nat0) y: int post y >= 0 end_process;',
      wrapInProgram(
        'read(a); q(a); write(0)',
        'procedure q(integer n); begin if 0 < n then q(n - 1) else b := 0 fi; if n < 5 then b := 1 else b := 2 fi end',
      ),
    );
    expect(counts).toEqual([4, 1, 0]);
  });

  test('sets, records, enumerations, characters and stores are solved for', async () => {
    const { counts, failing } = await exploreAndRun(
      `type Kind = {<A>, <B>}; Item = composed of kind: Kind letter: char end; var total: int;
       process P(s: set of nat, item: Item) out: seq of int ext wr total: int
       pre card(s) <= 2 post len(out) = card(s) and elems(out) = s and total = ~total end_process;`,
      wrapInProgram(
        `read(a); write(a); while b < a do read(c); write(c); b := b + 1; e := e + c endwh; read(d); read(k); read(c);
         if k = 'z' then c := c + d * (e / 500) * (a / 2) else c := c fi; write(c)`,
        'char k;',
      ),
    );
    expect(counts).toEqual([4, 0, 0]);
    expect(failing[0]).toMatchObject([{ items: { length: 2 } }, { fields: ['<B>', 'z'] }, expect.any(Number)]);
  });

  test('every feasible branch of 30 consecutive if statements is covered', async () => {
    const ifs = Array.from({ length: 30 }, (_, i) => `if a = ${i * 1000} then b := ${i} else c := 0 fi;`).join('');
    const target = createSnlTarget(createSnlFile(wrapInProgram(`read(a); ${ifs} write(a)`)), IDENTITY);
    const executions = await target.runCases(target.explorePaths!(IDENTITY, [0, 1], []).inputs);
    expect(new Set(executions.flatMap(({ trace }) => trace!.branches)).size).toBe(60);
  });

  test('exploration agrees with exhaustive testing', async () => {
    let proofCount = 0;
    const property = fc.asyncProperty(createProgramArbitrary(false), async (text) => {
      const specification = 'process P(x, y: int) z: int pre -1 <= x <= 3 and -1 <= y <= 2 post z <> 7 end_process;';
      const { target, covered, infeasible, bounds, failing } = await exploreAndRun(specification, text);
      const executions = await target.runCases(enumeratePairs(-1, 3, -1, 2));
      const traversed = new Set(executions.flatMap(({ trace }) => trace!.paths));
      proofCount += infeasible.length;
      expect(infeasible.filter((path) => traversed.has(path))).toEqual([]);
      if (bounds.length > 0) return;
      const fails = executions.some(({ outcome }) => outcome.kind !== 'returned' || outcome.results[0] === 7);
      expect(failing.length > 0).toBe(fails);
      if (!fails) expect([covered, covered.size + infeasible.length]).toEqual([traversed, target.flow!.paths.length]);
    });
    await fc.assert(property, createRunParameters(15));
    expect(proofCount).toBeGreaterThan(20);
  });
});
