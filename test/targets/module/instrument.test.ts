import { compileFunction, runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { parseSync } from 'oxc-parser';
import { describe, expect, it } from 'vitest';
import { createProgramFlow } from '../../../src/flow/paths.js';
import { Recorder } from '../../../src/flow/recorder.js';
import { createSourceFile } from '../../../src/source/source-file.js';
import { instrumentSources } from '../../../src/targets/module/instrument.js';
import { Probes, PROBES_GLOBAL } from '../../../src/targets/module/probes.js';
import { getDescendantNodes, isFunctionNode } from '../../../src/targets/module/syntax.js';
import { createRunParameters } from '../../support/runs.js';
import { programs } from './random-program.js';

/** Instruments every function of a script that declares `f`. */
function instrumentScript(text) {
  const { program, errors } = parseSync('a.js', text, { sourceType: 'script' });
  expect(errors).toEqual([]);
  const source = { file: createSourceFile('a.js', text), program };
  const { graphs, texts } = instrumentSources(
    [source],
    new Set(getDescendantNodes(program).filter(isFunctionNode)),
    true,
  );
  const flow = createProgramFlow(graphs);
  const recorder = new Recorder(flow);
  const code = texts.get(source);
  const f = compileFunction(`${code}\nreturn f`, [PROBES_GLOBAL])(new Probes(recorder, Infinity, undefined));
  const describePath = (id) =>
    flow.paths[id].edges.flatMap((edge) => graphs[flow.paths[id].graph].edges[edge].branch?.label ?? []).join(' ');
  return { f, flow, recorder, code, describePath };
}

async function recordBehavior(f, args) {
  const log = [];
  const logValue = (value) => (log.push(typeof value === 'function' ? value.name : value), value);
  try {
    let result = f(logValue, ...args);
    if (result?.next) result = [...result];
    return { log, result: await result };
  } catch (thrown) {
    return { log, thrown: String(thrown) };
  }
}

describe('random programs', () => {
  it('behave the same when instrumented, and each completed call records a path consistent with its branches', async () => {
    const inputs = fc.array(fc.tuple(fc.integer({ min: -1, max: 3 }), fc.integer({ min: -1, max: 3 })), {
      minLength: 6,
    });
    const property = fc.asyncProperty(programs, inputs, async (text, cases) => {
      const { f, flow, recorder, code } = instrumentScript(text);
      const original = compileFunction(`${text}\nreturn f`)();
      expect(code.split('\n')).toHaveLength(text.split('\n').length);
      for (const args of cases) {
        const expected = await recordBehavior(original, args);
        expect(await recordBehavior(f, args)).toEqual(expected);
        const { paths, branches } = recorder.finishTrace();
        const entryPaths = paths.map((id) => flow.paths[id]).filter(({ graph }) => graph === 0);
        for (const path of entryPaths) expect(branches).toEqual(expect.arrayContaining(path.branches));
        // An exception from a callee ends the call between two branches, so no path is recorded.
        if (!expected.log.includes('callee threw') && flow.reduced.length === 0) expect(entryPaths).not.toEqual([]);
      }
    });
    await fc.assert(property, createRunParameters(400));
  });
});

describe('paths', () => {
  it.each([
    ['if (x > 0 && x < 5) return 1; return 0', { 1: ['true true'], 9: ['true false'], 0: ['false'] }],
    ['return x ? 1 : 2', { 1: ['then'], 0: ['else'] }],
    ['return [1][x] ?? 5', { 0: ['defined'], 1: ['nullish'] }],
    ['while (x > 0) x--', { 0: ['skip'], 3: ['enter leave'] }],
    ['do x--; while (x > 0)', { 1: ['skip'], 3: ['enter leave'] }],
    ['for (;;) if (x-- === 0) break', { 0: ['then'], 2: ['then', 'else repeat'] }],
    ['for (const n of [0, 1].slice(x)) if (!n) break', { 0: ['enter then'], 1: ['enter else leave'], 2: ['skip'] }],
    ['switch (x) { case 1: x++; default: x++; case 2: }', { 1: ['case 1'], 2: ['case 2'], 3: ['default'] }],
    ['try { return [[]][x].length } catch { return 0 }', { 0: ['no exception'], 1: ['catch'] }],
    ['try { if (x) return } finally { x &&= 1 }', { 0: ['else'], 1: ['then'] }],
  ])('of %s', (body, expected) => {
    const { f, flow, recorder, describePath } = instrumentScript(`function f(x) { ${body} }`);
    for (const [x, paths] of Object.entries(expected)) {
      f(Number(x));
      expect(recorder.finishTrace().paths.map(describePath).sort()).toEqual(paths.toSorted());
    }
    expect(flow.paths).toHaveLength(new Set(Object.values(expected).flat()).size);
  });
});

describe('instrumentation preserves the semantics of', () => {
  it.each([
    `function f() { 'use strict'\n return this === undefined }`,
    `function f() { const o = { m() { return this === o } }; return [(o.m)(), (o.m || 0)(), o?.m()] }`,
    `function f() { let a = 1, b = a\n a && b++\n return(a)&&b }`,
    `function f() { const g = (() => 1) ?? 0, h = () => ({}); return [g.name, h.name, h.length, h()] }`,
    `function f() { let n = 0; const o = { valueOf: () => ++n }; return [o < 2, o == 2, n] }`,
    `function f() { var g = 1; function g() {} return g }`,
    `function f(g) { const before = typeof g; function g() {} return before }`,
    `function f() { const fs = []; for (let i = 0; i < 2; i++) fs.push(() => i); for (var j in fs); return [fs.map((g) => g()), j] }`,
    `function f() { class A { x = 1 < 2 ? 3 : 4; static { this.y = 0 || 1 } } class B extends A { constructor(z = 1 < 2 && 5) { super(); this.z = z } } return [{ ...new B() }, A.y] }`,
    `function f() { function* g() { try { yield 1 } finally { yield 2 } } const i = g(); return [i.next(), i.return(5), i.next()] }`,
    `function f() { a: b: for (const x of [1, 2]) { for (;;) continue a } if (0) for (;;); else return 1 }`,
    `function f() {}`,
  ])('%s', (text) => {
    expect(JSON.stringify(instrumentScript(text).f.call(undefined))).toEqual(
      JSON.stringify(runInNewContext(`${text}; f()`)),
    );
  });
});

describe('string probes', () => {
  it.each([
    `return [a === 'x', 'x' != b, a.concat(b).startsWith(log(b)), log(a).includes(...[b])]`,
    `const o = { x: 1, get y() { return log('getter') } }; return [o[a], b in o, Object.hasOwn(o, a), o[log(a), b]]`,
    `const o = new Proxy({}, { ownKeys: () => log([]) }); o[a] = 1; return delete o[a]`,
    `const o = a === 'x' ? undefined : { p: 'xy' }; return [o?.p.includes(log(b)), o?.[log(a)]]`,
    `const o = { x() { return this === o } }; switch (a) { case 'x': return o[a](); case log(b): return 2 }`,
    `const m = new Map([['x', 'y']]); return m.get(m.has(a) ? a : b)?.endsWith(b)`,
  ])('preserve the behaviour of %s', async (body) => {
    const text = `function f(log, a, b) { ${body} }`;
    const [original, { f }] = [compileFunction(`${text}\nreturn f`)(), instrumentScript(text)];
    for (const args of [
      ['x', 'y'],
      ['y', 'y'],
      ['', 'x'],
    ])
      expect(await recordBehavior(f, args)).toEqual(await recordBehavior(original, args));
  });
});
