import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import schema from '../../../schemas/paths.schema.json' with { type: 'json' };
import { and } from '../../../src/logic/terms/build.js';
import { compileTerm, compilePredicate } from '../../../src/logic/evaluate.js';
import { partitionInputs } from '../../../src/snl/paths/equivalence-classes.js';
import { buildSnlFlow } from '../../../src/snl/runtime/flow-graph.js';
import { listPaths, listSlices } from '../../../src/snl/paths/paths-result.js';
import { printProgram } from '../../../src/snl/syntax/print.js';
import { createRunner } from '../../../src/snl/runtime/run.js';
import { sliceProgram } from '../../../src/snl/paths/slice.js';
import { createRunParameters } from '../../support/runs.js';
import { wrapInProgram, createSnlFile, enumeratePairs, loadSnlProgram, createProgramArbitrary } from '../programs.js';

const listPathsForBody = (body: string, declarations?: string, options?: object) =>
  listPaths(createSnlFile(wrapInProgram(body, declarations)), options);

describe('equivalence classes', () => {
  test('a comparison produces two classes, and an avoidable overflow produces none', () => {
    const result = listPathsForBody('read(a); if a < 7 then write(a - 5) else write(2 * a + a) fi');
    expect(result.classes.map(({ condition, outputs }) => [condition, outputs])).toEqual([
      ['a < 7', ['a - 5']],
      ['a >= 7', ['3 * a']],
    ]);
    expect(result.complete).toBe(true);
    expect(result.faults.map(({ kind }) => kind)).toEqual(['overflow', 'overflow', 'overflow']);
  });

  test('runs that fail a run-time check form classes, with the outputs written before the fault', () => {
    const result = listPathsForBody(
      'read(a); write(a); v[a] := 6 / (a - 2); write(v[3])',
      'array [1..3] of integer v;',
    );
    expect(result.classes.map(({ fault, outputs }) => [fault?.kind, outputs.length])).toEqual([
      ['index-out-of-range', 1],
      [undefined, 2],
      ['division-by-zero', 1],
    ]);
    expect(result.classes[2]!.input).toEqual([2]);
    expect(new Ajv().validate(schema, JSON.parse(JSON.stringify(result)))).toBe(true);
  });

  test('an overflow on every input of a path is the fault of its class', () => {
    const { classes } = listPathsForBody('read(a); if 2000000000 < a then write(a + a) else write(0) fi');
    expect(classes.map(({ fault }) => fault?.kind)).toEqual(['overflow', undefined]);
  });

  test('uninitialized locals, characters and large arrays are executed symbolically', () => {
    const unset = listPathsForBody(
      'read(a); q()',
      'procedure q(); var array [1..2] of integer l; begin l[1] := 4; write(l[a]) end',
    );
    expect(unset.classes.find(({ fault }) => fault?.kind === 'unset-variable')?.input).toEqual([2]);
    expect(
      listPathsForBody("read(k); if k = 'Q' then write(k) else write(0) fi", 'char k;').classes[0]!.output,
    ).toEqual(['Q']);
    const huge = listPathsForBody(
      'read(a); v[a] := 1; if v[777777] = 1 then write(1) else write(0) fi',
      'array [1..1000000] of integer v;',
    );
    expect(huge.classes.map(({ input }) => input[0])).toContain(777_777);
  });

  test('a path is infeasible only if the partition is complete', () => {
    const twoConditions = 'read(a); if a < 0 then b := 1 else b := 2 fi; if a < 5 then b := 3 else b := 4 fi';
    expect(listPathsForBody(twoConditions).paths.map(({ status }) => status)).toEqual([
      'covered',
      'infeasible',
      'covered',
      'covered',
    ]);
    const looping = listPathsForBody(`${twoConditions}; read(c); while 0 < c do c := c - 1 endwh`, '', {
      loopBound: 3,
    });
    expect(looping.paths.filter(({ status }) => status === 'unknown')).toHaveLength(2);
    expect(looping.bounds).toEqual([expect.stringContaining('3 times')]);
  });

  test('a loop does not starve the edges after it', () => {
    const body = 'read(a); read(b); while 0 < a do a := a - 1 endwh; if b = 4242 then write(1) else write(0) fi';
    expect(listPathsForBody(body, '', { maxClasses: 4 }).classes.map(({ output }) => output[0])).toContain(1);
  });

  test('the search terminates on thirty ifs and on three nested loops, and reports the bounds that it reached', () => {
    const ifs = listPathsForBody(
      Array.from({ length: 30 }, () => 'read(a); if a < 0 then b := b + 1 else c := c + 1 fi').join(';'),
      '',
      { maxClasses: 20 },
    );
    expect([ifs.reduced, ifs.paths.length, ifs.bounds]).toEqual([['p'], 2, [expect.stringContaining('20 classes')]]);
    const loops = listPathsForBody(
      'read(a); read(b); read(c); while 0 < a do d := b; while 0 < d do e := c; while 0 < e do e := e - 1 endwh; d := d - 1 endwh; a := a - 1 endwh',
      '',
      { maxClasses: 20 },
    );
    expect(loops.paths.every(({ status }) => status === 'covered')).toBe(true);
    expect(loops.complete).toBe(false);
  });

  test('an infinite loop is reported, and terms that double in each iteration are printed with sharing', () => {
    expect(listPathsForBody('while 0 < 1 do a := 1 endwh').bounds).toEqual([expect.stringContaining('too long')]);
    const { classes } = listPathsForBody('read(a); while b < 40 do a := a / 2 + a / 3; b := b + 1 endwh; write(a)');
    expect(classes[0]!.outputs[0]!.length).toBeLessThan(5000);
  });

  test('repeated squaring does not stall the solver', () => {
    const squares = 'b := 0; while b < c - d do a := a * a; b := b + 1 endwh; a := a + 1';
    const program = loadSnlProgram(wrapInProgram(`read(c); read(d); a := c; ${squares}; ${squares}; write(a)`));
    expect(partitionInputs(program, { maxClasses: 10, loopBound: 4 }).classes.length).toBeGreaterThan(3);
  });

  test('classes are disjoint, members take the path of their class, and slices behave like the program', async () => {
    let memberCount = 0;
    const property = fc.property(createProgramArbitrary(), (text) => {
      const program = loadSnlProgram(text);
      const run = createRunner(program, buildSnlFlow(program));
      const { classes, bounds, faults } = partitionInputs(program, { maxClasses: 10, loopBound: 4 });
      for (const { input, kind } of faults) expect(run(input).fault?.kind).toBe(kind);
      const compiledClasses = classes.map((equivalenceClass) => {
        const variables = equivalenceClass.inputs.map(({ variable }) => variable);
        return {
          one: equivalenceClass,
          meets: compilePredicate(equivalenceClass.condition, variables),
          holds: compilePredicate(and(equivalenceClass.condition, equivalenceClass.domain), variables),
          outputs: equivalenceClass.outputs.map(({ term }) => compileTerm(term, variables)),
          slice: createRunner(loadSnlProgram(printProgram(sliceProgram(program, equivalenceClass).program))),
        };
      });
      for (const { one: equivalenceClass, holds } of compiledClasses) expect(holds(equivalenceClass.values)).toBe(true);
      for (const input of [...enumeratePairs(-2, 5), ...classes.map(({ values }) => values)]) {
        expect(compiledClasses.filter(({ meets }) => meets(input)).length).toBeLessThanOrEqual(1);
        const { output, fault, trace } = run(input);
        const compiledClass = compiledClasses.find(({ holds }) => holds(input));
        if (bounds.length === 0 && fault?.kind !== 'overflow') expect(compiledClass).toBeDefined();
        if (!compiledClass) continue;
        memberCount++;
        expect(new Set(trace!.branches)).toEqual(compiledClass.one.branches);
        expect(fault && { kind: fault.kind, line: fault.line }).toEqual(compiledClass.one.fault);
        expect(compiledClass.outputs.map((value) => value(input))).toEqual(output);
        const sliced = compiledClass.slice(input);
        expect([sliced.output, sliced.fault?.kind]).toEqual([output, fault?.kind]);
      }
    });
    await fc.assert(property, createRunParameters(30));
    expect(memberCount).toBeGreaterThan(500);
  });
});

describe('slices', () => {
  test('a slice keeps the condition and its executed branch, and removes declarations that only other classes use', () => {
    const { slices } = listSlices(
      createSnlFile(`program p type count = integer; row = array [1..2] of char; var count n, spare; row never;
        procedure low(); begin write(n + 1) end
        procedure high(); begin spare := n; write(spare) end
        begin read(n); if n < 3 then low() else high() fi end.`),
    );
    expect(slices[0]!.text.replace(/\s+/g, ' ').replace(/(?<=checksum )\w+/, 'N')).toBe(
      'program p type count = integer; var count n; procedure low(); begin write(n + 1) end ' +
        'begin read(n); if n < 3 then low() else write(30001) fi end. { slice checksum N } ',
    );
    expect(slices[1]!.text).toMatch(/n, spare;[^]*high\(\)/);
    expect(slices[1]!.text).not.toMatch(/low|row/);
  });

  test('markers replace the statements after a fault and the body of a loop that is never entered', () => {
    const { slices } = listSlices(
      createSnlFile(wrapInProgram('read(a); while a * 0 < 0 do b := 1 endwh; c := 1 / a; write(c)')),
    );
    const faultingSlice = slices.find(({ fault }) => fault)!;
    expect(faultingSlice.markers).toEqual([30_001, 30_002]);
    expect(faultingSlice.text).toMatch(/do\s+write\(30001\)[^]*1 \/ a;\s+write\(30002\)\s+end\./);
  });
});
