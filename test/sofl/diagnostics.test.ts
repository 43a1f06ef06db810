import { describe, expect, test } from 'vitest';
import { loadSpecificationText } from '../support/sofl.js';
import { getDiagnosticCodes, getProcessStatuses } from './support.js';

const CONTEXT = `type Acc = composed of balance: int end; Mode = {<On>, <Off>}; Pair = int * int; var total: int;`;
const wrapInPostcondition = (post) =>
  `process P(x: int, a: Acc, m: Mode, q: seq of int, t: Pair) y: int post ${post} end_process;`;

/** The expected error span is enclosed in « and ». */
describe('exactly one error, at the expected location', () => {
  test.each([
    [wrapInPostcondition('y = a.«balence»'), 'unknown-field', "did you mean 'balance'?"],
    [wrapInPostcondition('y = «totl»'), 'unknown-name', "did you mean 'total'?"],
    [wrapInPostcondition('y = «lenn»(q)'), 'unknown-function', "did you mean 'len'?"],
    [wrapInPostcondition('m = «<Of>»'), 'unknown-literal'],
    [wrapInPostcondition('a = mk_«Ac»(1)'), 'unknown-type', "did you mean 'Acc'?"],
    [wrapInPostcondition('a = «mk_Acc(1, 2)»'), 'argument-count'],
    [wrapInPostcondition('y = «"one"»'), 'type-mismatch'],
    [
      wrapInPostcondition('y = card(«q»)'),
      'type-mismatch',
      "'elems' returns a sequence's members, and 'len' its length",
    ],
    [wrapInPostcondition('«m» < <On>'), 'type-mismatch'],
    [wrapInPostcondition('y = «x»(1)'), 'not-applicable'],
    [wrapInPostcondition('y = t(«x»)'), 'tuple-position'],
    [wrapInPostcondition('y = t(«3»)'), 'unknown-field'],
    [wrapInPostcondition('y = ~«x»'), 'not-a-store'],
    [wrapInPostcondition('y = 1 and «x + 1»'), 'not-a-predicate'],
    [wrapInPostcondition('y = «Mode»'), 'type-as-value'],
    [wrapInPostcondition('y inset {«k» | k * k = 4}'), 'unknown-range'],
    [wrapInPostcondition('0 < x «>» y'), 'mixed-chain'],
    [wrapInPostcondition('y = «(»x + 1'), 'unclosed-bracket'],
    [wrapInPostcondition('y = x + 1«)»'), 'unopened-bracket'],
    [wrapInPostcondition('y = x + «*» 1'), 'missing-expression'],
    [wrapInPostcondition('«!»(y = x)'), 'missing-expression', "negation is written 'not'"],
    [wrapInPostcondition('y = x «m» = <On>'), 'missing-terminator', "is an operator such as 'and' missing before it?"],
    [wrapInPostcondition('y = x «len»(q) = 1'), 'missing-terminator'],
    [wrapInPostcondition('y = x «%» 2'), 'stray-character'],
    [wrapInPostcondition('y > 0 «&&» x > 0'), 'missing-terminator'],
    [wrapInPostcondition('x > 0 «adn» y = 1'), 'missing-terminator', "did you mean 'and'?"],
    [wrapInPostcondition('if x > 0 «thn» y = 1 else y = 2'), 'unexpected-token', "did you mean 'then'?"],
    [wrapInPostcondition('q = «"»no end here\n'), 'unclosed-string'],
    [wrapInPostcondition('q = «"caf\ufffd"»'), 'bad-encoding'],
    [wrapInPostcondition('y = «gr\ufffde»'), 'bad-encoding'],
    ['process P(x: int) y: int pre «y» > 0 post y = x end_process;', 'output-in-condition'],
    ['process P(x: int) y: int FSF: «y» > 0 && y = x end_process;', 'output-in-condition'],
    ['process P(x: int) y: int FSF: «others» && y = 1 || x > 0 && y = 2 end_process;', 'misplaced-others'],
    ['process P(x: «itn») y: int post y = x.f + x(1) + card(x) end_process;', 'unknown-type'],
    ['process P(x, «x»: int) y: int post y = x end_process;', 'duplicate-name'],
    ['process P(x: int) «x»: int post x = 1 end_process;', 'duplicate-name'],
    ['process P() ext wr «totel» post totel = ~totel + 1 end_process;', 'unknown-store', "did you mean 'total'?"],
    ['process P() ext wr total: «bool» post total = 1 end_process;', 'store-type-mismatch'],
    ['process P() «q»: rest seq of int, y: int end_process;', 'misplaced-rest'],
    ['process P equal «Q» end_process;', 'unknown-process'],
    ['process P equal «P» end_process;', 'circular-alias'],
    [
      'process S() y: int ext rd total post y = total end_process; function F(): int == «S»().y end_function;',
      'stateful-call',
    ],
    ['function F(): int == «total» end_function;', 'store-out-of-place'],
    ['function F(n: int): int post «n > 0» end_function;', 'result-not-mentioned'],
    ['const a = b; b = «a» + 1;', 'circular-constant'],
    ['const a = «1 / 0»;', 'undefined-constant'],
    ['const a = 1; «a» = 2;', 'duplicate-name'],
    ['type «A» = nat | A;', 'circular-type'],
    ['type «A» = A;', 'circular-type'],
    ['type A / «Mode» = composed of n: nat end;', 'bad-base-type'],
    ['type A = composed of n: nat; m «nat»; k: nat end; B = A;', 'unexpected-token'],
    ['inv «~total» > 0;', 'old-value-in-invariant'],
    [
      'process P(n: int) y: int end_process; relation R(s, f: P) pre «s.n = f.y» post f.y = s.y end_relation;',
      'output-in-condition',
    ],
    ['process P(n: int) y: int end_process; relation R(s, f: P) post f.y = s.«z» end_relation;', 'unknown-field'],
    [
      'process P() y: int end_process; process Q() z: int end_process; relation R(s: P, f: Q) post s.y = f.«y» end_relation;',
      'unknown-field',
    ],
  ])('%s', (marked, code, hint?) => {
    const { diagnostics } = loadSpecificationText(`${CONTEXT}\n${marked.replace(/[«»]/g, '')}`);
    const location = {
      line: 2,
      column: marked.indexOf('«') + 1,
      length: marked.indexOf('»') - marked.indexOf('«') - 1,
    };
    expect(diagnostics).toMatchObject([{ severity: 'error', code, ...location, ...(hint && { hint }) }]);
  });
});

test('errors in different atomic predicates are all reported', () => {
  expect(getDiagnosticCodes(CONTEXT + wrapInPostcondition('y = z or y = "a" and a.b = 1'))).toEqual([
    'unknown-name',
    'type-mismatch',
    'unknown-field',
  ]);
});

describe('recovery', () => {
  const VALID_PROCESS = 'process Fine(x: int) y: int post y = x end_process;';

  test.each([
    ['process P(x: int y: int post y = x end_process;', 'invalid'],
    ['process P(x: int) y: int post y = ((x end_process;', 'invalid'],
    ['process P(x: int) y: int post y = x\n', 'invalid'],
    ['process P\nend_process;', 'invalid'],
    ['process P(x: int) y: int end_process;', 'unspecified'],
    ['process P(x: int) y: int pre x > 0 post end_process;', 'unspecified'],
    ['process P(x: int) y: int decom Sub end_process;', 'unspecified'],
    [
      'process P(x: int) y: int explicit k: int; begin y := 0; while y < x do y := y + 1 end; end_process;',
      'unspecified',
    ],
    ['process P(x: int) y: int post y = x explicit begin y := x end comment a copy end_process;', 'testable'],
    ['function F(n: int): int == undefined end_function; process P() y: int post y = F(1) end_process;', 'unspecified'],
    ['function F(n: int): int == n + end_function; process P() y: int post y = F(1) end_process;', 'invalid'],
    [
      'function F(): int == G() end_function; function G(): int == z end_function; process P() y: int post y = F() end_process;',
      'invalid',
    ],
    [
      'function F(n: int): bool post the number is lucky end_function; process P() y: bool post y = F(1) end_process;',
      'informal',
    ],
    ['type T = set nat; U = seq of T; process P(u: U) y: int post y = len(u) end_process;', 'invalid'],
    ['type T = {<A>, B C}; process P(t: T) y: bool post y = (t = B) end_process;', 'invalid'],
    ['class C; end_class; process P(c: C) y: int post y = c.Size() end_process;', 'unspecified'],
    ['const c = 1 +; process P() y: int post y = c end_process;', 'invalid'],
    ['var a, b: int; inv a < b; b > (0; process P() y: int ext rd a post y = a end_process;', 'invalid'],
    ['var a: int; b: int; inv b > nothing; process P() y: int ext rd a post y = a end_process;', 'testable'],
    ['type T = nat; inv forall[t: T] | t < ; process P(t: T) y: int post y = t end_process;', 'invalid'],
    ['process Q() y: int post y = z end_process; process P equal Q end_process;', 'invalid'],
    ['var a: int; inv the total never drops; process P() y: int ext rd a post y = a end_process;', 'testable'],
    [
      'class C; var n: int; method Init() post n = 0 end_method; end_class; process P() y: int post y = 1 end_process;',
      'testable',
    ],
  ])('%s is %s, and the next process is still checked', (text, status) => {
    expect(getProcessStatuses(`${text} ${VALID_PROCESS}`)).toMatchObject({ P: status, Fine: 'testable' });
    expect(
      loadSpecificationText(`${text} ${VALID_PROCESS}`).diagnostics.filter(({ severity }) => severity === 'error')
        .length,
    ).toBeLessThan(2);
  });

  test('the reason names the invalid dependency', () => {
    const [process] = loadSpecificationText(
      'process P() y: int post y = F() end_process;\nfunction F(): int == z end_function;',
    ).processes;
    expect(process.reason).toBe("it depends on function F, which has an error on line 2: there is no name 'z'");
  });

  test.each([
    [`class A; method M() end_method; end_class;\nmodule M; ${VALID_PROCESS} end_module;`, ['class-skipped']],
    [`module M; ${VALID_PROCESS}`, ['unexpected-end']],
    [`module M; ${VALID_PROCESS} module N; end_module;`, ['missing-terminator']],
    [`module M; ${VALID_PROCESS} end_module; 42 !`, ['unexpected-token']],
    [`module M; ${VALID_PROCESS} stray words; end_module;`, ['unexpected-token']],
    [`module ; ${VALID_PROCESS} end_module;`, ['unexpected-token']],
    [`module M; ${VALID_PROCESS} end_module; /* open`, ['unclosed-comment']],
    [`module M / Absent; ${VALID_PROCESS} end_module;`, ['unknown-parent']],
    [`module M / N; ${VALID_PROCESS} end_module; module N / M; end_module;`, ['circular-module']],
  ])('%s reports %j', (text, codes) => {
    expect([getDiagnosticCodes(text), getProcessStatuses(text)]).toEqual([codes, { Fine: 'testable' }]);
  });
});

describe('the reason of an untestable declaration', () => {
  const CALLER = 'process P() y: int post y = F() end_process;';

  test.each([
    ['process P() y: int end_process;', 'it has no postcondition'],
    ['process P() y: int decom Sub end_process;', 'it has no postcondition, and is decomposed into Sub'],
    ['process P() y: int explicit y := 1 end_process;', "it has no postcondition, and has only an 'explicit' body"],
    ['process P() y: int post the sum is positive end_process;', 'it has prose on line 1'],
    ['class C; end_class; process P(c: C) post true end_process;', 'it depends on type C, which is a class'],
    [
      `${CALLER} function F(): int == G() end_function; function G(): int == undefined end_function;`,
      'it depends on function G, which has no definition yet',
    ],
    [
      `${CALLER} function F(): int == G() + c end_function; function G(): int == undefined end_function; const c = z;`,
      "it depends on constant c, which has an error on line 1: there is no name 'z'",
    ],
  ])('%s', (text, reason) => expect(loadSpecificationText(text).processes[0].reason).toBe(reason));

  test.each([
    ['', 'post s.z = 1', []],
    ['', '', ['it has no postcondition']],
    ['post z', 'post true', ['process P is invalid']],
    ['pre the input is valid', 'post true', ['process P has an error, or prose for a precondition']],
    ['', 'post s.y = F()', ['it depends on function F, which has no definition yet']],
  ])('a relation with the process clauses %j and the clauses %j is skipped', (processClauses, clauses, reasons) => {
    const { diagnostics, relations } = loadSpecificationText(
      `process P() y: int ${processClauses} end_process; relation R(s: P) ${clauses} end_relation;
      function F(): int == undefined end_function;`,
    );
    expect(relations).toEqual([]);
    expect(diagnostics.filter(({ code }) => code === 'relation-skipped').map(({ message }) => message)).toEqual(
      reasons.map((reason) => `relation R is not tested: ${reason}`),
    );
  });
});

describe('prose', () => {
  const getStatusForTestCondition = (test) =>
    getProcessStatuses(`process P(x, 数量: int) y: int\nFSF: ${test} && y = 1\n|| others && y = 2\nend_process;`).P;

  test.each([
    'the ticket has expired',
    "the owner's card isn't valid (or is lost), e.g. 50% used",
    'x > 0 and the queue is empty',
    'the process is in a set of modules. The end',
    'a comment is posted if the type of function is default',
    'customer exists',
    'members may post notes with explicit consent',
    'others are waiting',
    '用户已登录',
    'x > 0 and 库存充足，且已付款',
  ])('%s is prose', (text) => {
    expect(getStatusForTestCondition(text)).toBe('informal');
    expect(getDiagnosticCodes(`process P(x: int) y: int\nFSF: ${text} && y = 1 end_process;`)).toEqual([]);
  });

  test.each([
    'x >',
    'x > > 0',
    'x 0',
    '(the ticket has expired',
    'x > 0 and and x < 5',
    'expired',
    'x inst {1}',
    '数量 >',
  ])('%s is an invalid formula', (text) => expect(getStatusForTestCondition(text)).toBe('invalid'));
});
