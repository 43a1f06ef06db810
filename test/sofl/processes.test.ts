import { describe, expect, test } from 'vitest';
import { and } from '../../src/logic/terms/build.js';
import { printTerm, printType } from '../../src/logic/terms/print.js';
import { getFreeVariables } from '../../src/logic/terms/traverse.js';
import { createSetValue } from '../../src/logic/values/value.js';
import { parseSpecification } from '../../src/sofl/load.js';
import { getInputVariables, getResultVariables } from '../../src/sofl/specification.js';
import { createSourceFile } from '../../src/source/source-file.js';
import { parseProcess, parseValidSpecification } from '../support/sofl.js';
import { getDiagnosticCodes, evaluateProcessTerm } from './support.js';

const formatVariables = (variables) => variables.map(({ name, type }) => `${name}: ${printType(type)}`);

describe('state', () => {
  const STATE = `var a, b, c, apart: int; inv a < b; b < c and apart > 0;
    process Bump(x: int) ext wr a rd b pre a > x post a = ~a + ~b end_process;
    process Init() ext wr a post a = 0 end_process;`;

  test('a wr store has pre-state and post-state variables, and an rd store has one variable', () => {
    const { pre, post } = parseProcess(STATE);
    expect([pre, post].map(printTerm)).toEqual(['~a > x', 'a = ~a + b']);
  });

  test('only connected invariants are assumed, and only affected ones are required', () => {
    const { assumptions, obligations, unlisted } = parseProcess(STATE);
    expect([assumptions.map(printTerm), obligations.map(printTerm), formatVariables(unlisted)]).toEqual([
      ['~a < b', 'b < c'],
      ['a < b'],
      ['c: int'],
    ]);
  });

  test('Init does not assume the invariants of the stores that it writes', () => {
    const { assumptions, obligations } = parseProcess(STATE, 'Init');
    expect([assumptions.map(printTerm), obligations.map(printTerm)]).toEqual([['b < c'], ['a < b']]);
  });

  test('a store omitted from ext is wr only if the postcondition defines it or uses its old value', () => {
    const { stores } = parseProcess('var a, b, c: int; process P() y: int post a = 0 and y = b + c - ~c end_process;');
    expect(stores.map(({ before }) => before.name)).toEqual(['~a', 'b', '~c']);
  });

  test('an invariant over a type that mentions a store is a state invariant', () => {
    const text = 'type Id = nat; var used: set of Id; inv forall[i: Id] | i < 50 and (i inset used => i > 2);';
    const { inputs, assumptions } = parseProcess(`${text} process P(i: Id) ext rd used post true end_process;`);
    expect(inputs[0].type.invariants.map(({ body }) => printTerm(body))).toEqual(['i < 50']);
    expect(assumptions.map(printTerm)).toEqual(['forall[i: Id] | i inset used => i > 2']);
  });

  test.each([
    ['type T = nat; inv forall[a, b: T] | a = b;', 'unused-invariant'],
    ['type T = nat * nat; inv forall[a: T] | not exists[b: T] | a <> b and a(1) = b(1);', 'unused-invariant'],
    ['const c = 1; inv c > 1;', 'false-invariant'],
    ['inv every order is paid;', 'informal-invariant'],
  ])('%s reports a warning', (text, code) => expect(getDiagnosticCodes(text)).toEqual([code]));
});

describe('ports', () => {
  const process = parseProcess(`process P(id: nat, a: int | bool, go: sign | id: nat, b: int) y: int | fault: string
    post if go then y = 1 else if bound(b) then y = b else fault = "no" end_process;`);

  test('only variables that are not in every port are nullable', () => {
    expect(formatVariables(process.inputs)).toEqual([
      'id: nat',
      'a: int | bool | nil',
      'go: sign | nil',
      'b: int | nil',
    ]);
  });

  test.each([
    [{ a: 1, go: true, b: null }, true],
    [{ a: null, go: null, b: 1 }, true],
    [{ a: 1, go: true, b: 1 }, false],
    [{ a: 1, go: null, b: null }, false],
    [{ a: null, go: null, b: null }, false],
  ])('exactly one input port: %j is %s', (values, expected) => {
    expect(evaluateProcessTerm(process, and(...process.assumptions), values)).toBe(expected);
  });

  test('a signal is sent by bound, by its name alone, or as !', () => {
    const { post } = parseProcess('process P() a: sign | b: sign | c: sign post bound(a) or b or c = ! end_process;');
    expect(printTerm(post)).toBe('a <> nil or b <> nil or c = true');
  });

  test('exactly one output port', () => {
    expect(process.obligations.map(printTerm)).toEqual(['y <> nil and fault = nil or y = nil and fault <> nil']);
  });
});

describe('nil', () => {
  test('is in a type only if the specification uses it there', () => {
    const process = parseProcess(`type R = composed of kept, lost, asked: int end; var s, t: int; m: map nat to int;
      function Find(k: int): int == if k > 0 then k else nil end_function;
      process P(a, b, c: int, r: R) x, y, z: int, out: R ext wr s wr t wr m
      pre a <> nil or bound(b) or r.asked = nil
      post x = Find(c) and y = c and z = nil and s = nil and t = a and out = mk_R(1, nil, 2) and m = override(~m, {1 -> nil})
      end_process;`);
    const getNullableNames = (variables) =>
      formatVariables(variables)
        .filter((text) => text.includes('nil'))
        .map((text) => text.split(':')[0]);
    expect(getNullableNames(getInputVariables(process))).toEqual(['a', 'b', '~s', '~m']);
    expect(getNullableNames(getResultVariables(process))).toEqual(['x', 'z', 's', 'm']);
    expect(getNullableNames(process.inputs[3].type.fields)).toEqual(['lost', 'asked']);
  });
});

describe('a missing branch', () => {
  const printPostcondition = (post) =>
    printTerm(parseProcess(`process P(x: int, s: set of int) y, z: int post ${post} end_process;`).post);

  test.each([
    ['if x > 0 then y = 1', 'if x > 0 then y = 1 else false'],
    ['case x of 1, 2 -> y = 1 end_case', 'if x = 1 or x = 2 then y = 1 else false'],
    ['y = if x > 0 then 1', 'y = (if x > 0 then 1 else undefined)'],
    ['if y > 0 then z = 1', 'if y > 0 then z = 1 else true'],
    ['forall[k: s] | if k > 0 then y > k', 'forall[k: s] | if k > 0 then y > k else true'],
    [
      '(if x > 0 then y = 1) and (if x < 0 then y = 2)',
      '(x > 0 or x < 0) and (if x > 0 then y = 1 else true) and (if x < 0 then y = 2 else true)',
    ],
  ])('%s', (post, expected) => expect(printPostcondition(post)).toBe(expected));
});

describe('declared scenarios', () => {
  const process =
    parseProcess(`var n: int; process P(x: int, s: set of int) y: int ext wr n local d: nat; k: int; w: int
    FSF: d = x - n and d < 5 && y = d and n = ~n
      || k inset s and k > x && y = k and w = y + 1 and n = w
      || others && y = 0 and n = 0
    end_process;`);

  test('have no free locals', () => {
    const inputVariables = getInputVariables(process);
    for (const { guard, defining } of process.declaredScenarios) {
      expect(inputVariables).toEqual(expect.arrayContaining([...getFreeVariables(guard)]));
      expect([...inputVariables, ...getResultVariables(process)]).toEqual(
        expect.arrayContaining([...getFreeVariables(defining)]),
      );
    }
  });

  test.each([
    [{ x: 3, y: 2, n: 1 }, true],
    [{ x: 3, y: 3, n: 1 }, false],
    [{ x: 3, y: 7, n: 8 }, true],
    [{ x: 3, y: 2, n: 3 }, false],
    [{ x: 3, y: 0, n: 0 }, false],
    [{ x: 9, y: 0, n: 0 }, true],
  ])('share locals between the test condition and the defining condition: %j is %s', (values, expected) => {
    expect(evaluateProcessTerm(process, process.post, { s: createSetValue([2, 7]), '~n': 1, ...values })).toBe(
      expected,
    );
  });

  test('a local is constrained by its type', () => {
    expect(evaluateProcessTerm(process, process.declaredScenarios[0].guard, { x: 1, '~n': 1 })).toBe(false);
  });

  test('others negates the other guards', () => {
    const { declaredScenarios } = parseProcess(
      'process P(x: int) y: int FSF: x > 0 && y = 1 || x inset {0} && y = 2 || others && y = 3 end_process;',
    );
    expect([printTerm(declaredScenarios[2].guard), declaredScenarios.map(({ others }) => others)]).toEqual([
      'x <= 0 and x notin {0}',
      [false, false, true],
    ]);
  });
});

test('modules in several files resolve names in their ancestors and in each other', () => {
  const { diagnostics, processes } = parseSpecification([
    createSourceFile(
      'child',
      `module Child / Top; const step = 2; var ext total: Count; ext #clock: nat;
      process Add(p: Tools.Point) ext wr total rd clock post total = ~total + step + Top.step + Tools.Norm(p) end_process;
      process Again equal Add end_process; end_module;`,
    ),
    createSourceFile(
      'top',
      'module SYSTEM_Top; const step = 1; type Count = nat0; var total: Count; inv total < 99; end_module;',
    ),
    createSourceFile(
      'tools',
      'module Tools; type Point = int * int; function Norm(p: Point): int == p(1) end_function; end_module.',
    ),
  ]);
  expect(diagnostics).toEqual([]);
  expect(processes.map(({ module, name, status }) => `${module}.${name} ${status}`)).toEqual([
    'Child.Add testable',
    'Child.Again testable',
  ]);
  expect(processes[1].obligations.map(printTerm)).toEqual(['total < 99']);
  expect(printTerm(processes[0].post)).toBe('total = ~total + step + step + Norm(p)');
  expect(processes[0].post.args[1].args[0].args.at(-1).value).toBe(1);
});

test('a relation has a copy of the variables for each run', () => {
  const { relations, processes } = parseValidSpecification(`var k: int; inv k > 0;
    process Scale(n: int) first: int, tail: rest seq of int ext wr k pre n < 9 end_process;
    relation Grows(s, f: Scale) pre f.n = s.n + 1 and f.k = s.k post f.first > s.first and f.k > ~f.k end_relation;`);
  const [{ process, runs, pre, post }] = relations;
  expect([process === processes[0], process.status, process.rest]).toEqual([true, 'unspecified', true]);
  expect(
    runs.map(({ inputVariables, resultVariables }) =>
      [...inputVariables, ...resultVariables].map(({ name }) => name).join(),
    ),
  ).toEqual(['s.n,~s.k,s.first,s.tail,s.k', 'f.n,~f.k,f.first,f.tail,f.k']);
  expect(printTerm(pre)).toBe('~s.k > 0 and s.n < 9 and ~f.k > 0 and f.n < 9 and f.n = s.n + 1 and ~f.k = ~s.k');
  expect(printTerm(post)).toBe('f.first > s.first and f.k > ~f.k');
});
