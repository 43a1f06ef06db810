import {
  joinRepeated,
  PAIR_TYPE_DECLARATION,
  VEC_TYPE_DECLARATION,
  type Feature,
  type FeatureProbe,
} from './feature.js';

function createManyParametersProbe(count: number, mode: string): FeatureProbe {
  const joinParameters = (separator: string, createText: (i: number) => string): string =>
    joinRepeated(count, separator, createText);
  const body = mode ? joinParameters('; ', (i) => `u${i} := ${3 * i}`) : joinParameters('; ', (i) => `write(u${i})`);
  const call = `p(${joinParameters(', ', (i) => (mode ? `x${i}` : `${3 * i}`))})`;
  return [
    `${mode && `var integer ${joinParameters(', ', (i) => `x${i}`)};`} procedure p(${joinParameters('; ', (i) => `${mode} integer u${i}`)});
     begin ${body} end begin ${call}${mode && joinParameters('', (i) => `; write(x${i})`)} end`,
    [],
  ];
}

/** Creates two probes, which use each of `names` as a variable name and as a procedure name. */
function createNameProbes(names: readonly string[]): FeatureProbe[] {
  const joinNames = (separator: string, createText: (name: string, i: number) => string): string =>
    names.map(createText).join(separator);
  return [
    [
      `var integer ${names.join(', ')}; begin ${joinNames('; ', (name, i) => `${name} := ${i + 3}`)}; ${joinNames('; ', (name) => `if ${name} < 99 then write(${name} * 3 + 5) else write(0) fi`)} end`,
      [],
    ],
    [
      `${joinNames(' ', (name, i) => `procedure ${name}(); begin write(${i + 3}) end`)} begin ${joinNames('; ', (name) => `${name}()`)} end`,
      [],
    ],
  ];
}

export const C_NAMES = ['int', 'for', 'void', 'switch', 'static', 'printf', 'class', 'exit', 'main'];
export const MIPS_NAMES = ['add', 'b', 'j', 'move', 'div', 'abs', 'li', 'syscall', 'sp', 'ra', 'v0'];
export const LABEL_NAMES = ['t0', 't1', 'temp1', 'l1', 'label1', 'else0', 'loop', 'newline', 'L0', 'L1'];

// prettier-ignore
export const PROCEDURE_FEATURES = {
  procedure: {
    name: 'procedures',
    failureTitle: 'A call does not run its procedure and return',
    probes: [['procedure p(); begin write(1) end procedure q(); begin write(2) end begin q(); write(3); p(); q() end', []]],
  },
  'value-parameter': {
    name: 'value parameters',
    failureTitle: 'A value parameter does not receive its argument',
    probes: [
      ['var integer x; procedure p(integer u); begin write(u) end begin read(x); p(x); p(7); write(x) end', [3]],
      ['var integer x; procedure p(integer u); begin write(u) end begin read(x); p(x * 5 + 7) end', [3]],
    ],
  },
  'several-parameters': {
    name: 'two or more parameters',
    failureTitle: 'Arguments do not reach their own parameters',
    probes: [
      ['procedure p(integer u, v); begin write(u); write(v) end begin p(3, 5) end', []],
      ['var integer x, y; procedure p(integer u, v; integer w); begin write(u); write(v); write(w) end begin read(x, y); p(x + y, x * y, y) end', [3, 5]],
    ],
  },
  'changed-parameter': {
    name: 'changing a value parameter',
    failureTitle: 'Changing a value parameter is miscompiled, or changes the argument',
    probes: [['var integer x; procedure p(integer u); begin u := u + 7; write(u) end begin read(x); p(x); write(x) end', [3]]],
  },
  local: {
    name: 'local variables',
    failureTitle: 'A local variable shares its address with another variable',
    probes: [['var integer x; procedure p(integer u); var integer v, w; begin v := u + 7; w := u * 5; write(u); write(v); write(w) end begin read(x); p(x); write(x) end', [3]]],
  },
  'control-in-procedure': {
    name: 'branches and loops in procedures',
    failureTitle: 'A branch or a loop in a procedure is miscompiled',
    probes: [['procedure p(integer u); begin if u < 5 then write(1) else write(2) fi end procedure q(integer u); begin while u < 5 do write(u); u := u + 1 endwh end begin p(3); p(7); q(3) end', []]],
  },
  global: {
    name: 'globals in procedures',
    failureTitle: 'A procedure cannot access a global variable',
    probes: [
      ['var integer x, y; procedure p(); begin write(y); write(x) end begin read(x, y); p() end', [3, 5]],
      ['var integer x, y; procedure p(integer u); begin y := u end begin read(x, y); p(7); write(x); write(y) end', [3, 5]],
      ['var array [0..1] of integer xs; procedure p(integer u); begin xs[u] := xs[0] + 7 end begin xs[0] := 3; p(1); write(xs[1]) end', []],
    ],
  },
  'inner-call': {
    name: 'calls from procedures',
    failureTitle: "A call from a procedure loses the caller's state",
    probes: [
      ['procedure p(integer u, v); begin write(u); write(v) end procedure q(integer u, v); var integer w; begin w := u + v; p(v, u); write(u); write(v); write(w) end begin q(3, 5); write(1) end', []],
    ],
  },
  'call-in-loop': {
    name: 'calls in loops',
    failureTitle: 'A call in a loop corrupts the loop\'s state',
    probes: [['var integer i, n; procedure p(integer u); var integer v; begin v := u * 7; write(v) end begin read(i, n); while i < n do p(i); i := i + 1 endwh; write(n) end', [1, 4]]],
  },
  'var-parameter': {
    name: 'var parameters',
    failureTitle: 'A var parameter does not alias its argument',
    probes: [
      ['var integer x; procedure p(var integer u); begin write(u); u := u + 7 end begin read(x); p(x); write(x) end', [3]],
      ['var integer x, y; procedure p(integer u; var integer v, w; integer n); begin v := u; w := n end begin read(x, y); p(7, x, y, 9); write(x); write(y) end', [3, 5]],
      ['procedure p(var integer u); begin u := u + 7 end procedure q(integer v); var integer w; begin w := v * 5; p(v); p(w); write(v); write(w) end begin q(3) end', []],
    ],
  },
  'parameter-group': {
    name: 'parameters that share a type',
    failureTitle: 'In a list of parameters, the type or var does not apply to every name',
    verbatim: true,
    probes: [['var integer x, y;\nprocedure p(var integer u, v; integer m, n);\nbegin\n  u := m;\n  v := n\nend\nbegin\n  p(x, y, 3, 5);\n  write(x);\n  write(y)\nend', []]],
  },
  'character-parameter': {
    name: 'character parameters',
    failureTitle: 'A character is passed wrongly',
    probes: [['var char c, e; procedure p(char d; integer u; var char h); begin write(u); h := d end begin read(c); p(c, 1000, e); write(e) end', ['k']]],
  },
  'var-passed-on': {
    name: 'a var parameter passed on',
    failureTitle: 'A var parameter that is passed on no longer aliases its argument',
    probes: [
      ['var integer x; procedure p(var integer u); begin u := u + 7 end procedure q(var integer v); begin p(v) end begin read(x); q(x); write(x) end', [3]],
      ['var integer x; procedure p(integer u); begin write(u) end procedure q(var integer v); begin p(v) end begin read(x); q(x) end', [3]],
    ],
  },
  'var-component': {
    name: 'an element or a field as a var argument',
    failureTitle: 'An element or a field is not passed by address',
    probes: [
      ['var integer i; array [0..1] of integer xs; procedure p(var integer u); begin u := u + 7 end begin read(i); xs[0] := 3; xs[1] := 5; p(xs[i]); write(xs[0]); write(xs[1]) end', [0], [1]],
      ['var record integer f; integer g; end rec; procedure p(var integer u); begin u := u + 7 end begin rec.f := 3; rec.g := 5; p(rec.g); write(rec.f); write(rec.g) end', []],
      ['var integer i; array [0..1] of integer xs; procedure p(var integer u, v); begin u := 1; v := 9 end begin read(i); xs[0] := 3; xs[1] := 5; p(i, xs[i]); write(xs[0]); write(xs[1]) end', [0]],
    ],
  },
  'read-in-procedure': {
    name: 'read in procedures',
    failureTitle: 'read in a procedure stores to the wrong address',
    probes: [
      ['procedure p(); var integer u; begin read(u); write(u) end begin p() end', [3]],
      ['var integer x; procedure p(var integer u); begin read(u) end begin read(x); p(x); write(x) end', [3, 5]],
    ],
  },
  aliasing: {
    name: 'two names for one variable',
    failureTitle: 'A change through one name is not seen through the other',
    probes: [
      ['var integer x; procedure p(var integer u, v); begin write(v * 5); u := u + 7; write(v * 5); v := 9; u := 11; write(v) end begin read(x); p(x, x); write(x) end', [3]],
      ['var integer x; procedure p(var integer u); begin u := u + 7; write(x); x := x * 5; write(u) end begin read(x); p(x) end', [3]],
      ['var integer x; procedure p(var integer u, v); begin while u < 6 do write(v * 5); u := u + 1 endwh end begin read(x); p(x, x) end', [3]],
    ],
  },
  'changed-by-call': {
    name: 'a known value changed by a call',
    failureTitle: 'A value stays stale after a call that changes it',
    probes: [
      ['var integer x; procedure p(var integer u); begin u := u + 7 end begin x := 3; p(x); write(x); write(x + 5) end', []],
      ['var integer x; procedure p(); begin x := x + 7 end begin x := 3; p(); write(x); write(x + 5) end', []],
      ['var integer x, i; procedure p(var integer u); begin u := u + 7 end begin read(x, i); write(x * 5); while i < 3 do p(x); write(x * 5); i := i + 1 endwh end', [3, 1]],
    ],
  },
  'many-parameters': {
    name: 'many parameters',
    failureTitle: 'An argument is lost when there are many',
    probes: [createManyParametersProbe(5, ''), createManyParametersProbe(12, ''), createManyParametersProbe(6, 'var')],
  },
  'local-compound': {
    name: 'local arrays, records and types',
    failureTitle: 'A local array or record overlaps another variable',
    probes: [
      ['procedure p(integer u); var integer v; array [0..2] of integer xs; integer w; begin v := u + 7; w := u * 5; xs[0] := 1; xs[1] := 2; xs[2] := 4; write(xs[0]); write(xs[u]); write(u); write(v); write(w) end begin p(2); write(9) end', []],
      [`procedure q(integer v); begin write(v) end procedure p(integer u); ${PAIR_TYPE_DECLARATION} var pair rec; begin rec.f := u; rec.g := 5; q(7); write(rec.f); write(rec.g) end begin p(3) end`, []],
    ],
  },
  'var-compound': {
    name: 'arrays and records as var parameters',
    failureTitle: 'An array or a record is not passed by address',
    probes: [
      [`${VEC_TYPE_DECLARATION} var vec xs; procedure p(var vec us; integer u); begin us[u] := us[0] + 7 end begin xs[0] := 3; p(xs, 2); write(xs[2]) end`, []],
      [`${PAIR_TYPE_DECLARATION} var pair rec; procedure p(var pair own); begin own.g := own.f + 7 end begin rec.f := 3; p(rec); write(rec.g) end`, []],
      ['type row = array [2..4] of integer; var row xs; procedure p(var row us; var integer u); begin u := us[2] + 7 end procedure q(var row vs); begin p(vs, vs[4]) end begin xs[2] := 3; q(xs); write(xs[4]) end', []],
    ],
  },
  'array-by-value': {
    name: 'arrays by value',
    failureTitle: 'An array passed by value is not copied',
    probes: [[`${VEC_TYPE_DECLARATION} var vec xs; procedure p(vec us; integer u); begin write(us[0]); write(us[2]); write(u); us[1] := 9 end begin xs[0] := 3; xs[1] := 5; xs[2] := 7; p(xs, 11); write(xs[1]) end`, []]],
  },
  'record-by-value': {
    name: 'records by value',
    failureTitle: 'A record passed by value is not copied',
    probes: [[`${PAIR_TYPE_DECLARATION} var pair rec; procedure p(pair own; integer u); begin write(own.f); write(own.g); write(u); own.g := 9 end begin rec.f := 3; rec.g := 5; p(rec, 11); write(rec.g) end`, []],
      ['type box = record array [0..2] of integer xs; integer g; end; var box rec; procedure p(integer u; box own; integer v); begin write(u); write(own.xs[2]); write(own.g); write(v) end begin rec.xs[0] := 3; rec.xs[1] := 5; rec.xs[2] := 7; rec.g := 9; p(11, rec, 13) end', []]],
  },
  'structural-types': {
    name: 'types equivalent by structure',
    failureTitle: 'Types of the same structure are laid out differently',
    probes: [[`${VEC_TYPE_DECLARATION} row = array [0..2] of integer; var row xs; procedure p(var vec us); begin us[2] := 7 end begin p(xs); write(xs[2]) end`, []]],
  },
  recursion: {
    name: 'recursion',
    failureTitle: 'Recursive calls share their variables, or do not return',
    probes: [
      ['var integer x; procedure p(integer u); var integer v; begin v := u * 5; if 0 < u then p(u - 1) else write(7) fi; write(u); write(v) end begin read(x); p(x) end', [0], [3], [20]],
      ['var integer x, y; procedure p(integer u; var integer v); var integer m, n; begin if u < 2 then v := u else p(u - 1, m); p(u - 2, n); v := m + n fi end begin read(x); p(x, y); write(y) end', [7]],
      ['procedure p(integer u); var array [0..1] of integer xs; begin xs[0] := u; xs[1] := u * 5; if 0 < u then p(u - 1) else write(7) fi; write(xs[0]); write(xs[1]) end begin p(2) end', []],
    ],
  },
  shadowing: {
    name: 'shadowing',
    failureTitle: 'An inner name does not shadow the outer one',
    probes: [
      ['var integer x, y; procedure p(integer x); var integer y; begin y := x * 5; write(x); write(y) end begin read(x, y); p(7); write(x); write(y) end', [3, 4]],
      [`${VEC_TYPE_DECLARATION} var integer x; procedure p(); type vec = integer; var vec u; array [0..1] of integer x; begin u := 5; x[1] := u; write(x[1]) end procedure q(); var vec us; begin us[2] := 7; write(us[2]) end begin read(x); p(); q(); write(x) end`, [3]],
    ],
  },
  'nested-procedure': {
    name: 'nested procedures',
    failureTitle: 'A nested procedure is called wrongly',
    probes: [
      ['procedure p(integer u); procedure q(integer v); begin write(v) end begin q(u + 7); write(u) end begin p(3); write(1) end', []],
      ['var integer x; procedure p(); procedure q(); begin x := x + 7 end begin q() end begin read(x); p(); write(x) end', [3]],
    ],
  },
  'same-procedure-name': {
    name: 'one procedure name in two scopes',
    failureTitle: 'Procedures of the same name in different scopes are confused',
    probes: [['procedure p(); procedure r(); begin write(1) end begin r() end procedure q(); procedure r(); begin write(2) end begin r() end begin p(); q() end', []]],
  },
  'enclosing-variable': {
    name: 'variables of enclosing procedures',
    failureTitle: 'A nested procedure cannot access the variables of its enclosing scopes',
    probes: [
      ['procedure p(integer u); var integer v; procedure q(); begin write(u); v := v + 7 end begin v := u * 5; q(); write(v) end begin p(3) end', []],
      ['var integer x; procedure p(var integer u); procedure q(integer v); procedure r(integer w); begin u := v * w end begin r(5) end begin q(7) end begin read(x); p(x); write(x) end', [3]],
      [`${joinRepeated(5, ' ', (i) => `procedure p${i}(integer u${i});`)} begin ${joinRepeated(5, '; ', (i) => `write(u${i})`)} end ${joinRepeated(5, ' ', (i) => `begin p${6 - i}(${3 * i}) end`)}`, []],
    ],
  },
  'static-link': {
    name: 'outer variables after a call between procedures',
    failureTitle: 'A procedure that another one calls cannot access the variables of its enclosing scopes',
    probes: [
      ['var integer x; procedure p(); begin write(x) end procedure q(integer u); begin p(); write(u) end begin read(x); q(7) end', [3]],
      ['var integer x; procedure p(); begin write(x) end procedure q(integer x); begin p(); write(x) end begin read(x); q(7) end', [3]],
      ['procedure p(integer u); procedure q(); begin write(u) end procedure r(integer v); begin q(); write(v) end begin r(7) end begin p(3) end', []],
      ['procedure p(integer u); var integer v; procedure q(); begin write(u); write(v) end procedure r(integer u); var integer v; begin v := 9; q(); write(v) end begin v := 5; r(7) end begin p(3) end', []],
      ['procedure p(integer u); procedure q(integer v); begin if 0 < v then q(v - 1) else write(u) fi end begin q(2) end begin p(7) end', []],
      ['procedure p(integer u); procedure q(); begin if 0 < u then p(u - 1) else write(7) fi; write(u) end begin q() end begin p(2) end', []],
    ],
  },
  return: {
    name: 'return from a procedure',
    failureTitle: 'return does not leave the procedure',
    probes: [
      ['procedure p(integer u); begin if u < 5 then return else write(1) fi; write(u) end begin p(3); p(7); write(2) end', []],
      ['procedure p(integer u); begin while u < 9 do if u = 5 then return else write(u) fi; u := u + 1 endwh; write(1) end begin p(3); write(2) end', []],
    ],
  },
  'return-from-program': {
    name: 'return from the program',
    failureTitle: 'return in the main program does not end it',
    probes: [['var integer x; begin read(x); write(x); if x < 5 then return else write(1) fi; write(2) end', [3], [7]]],
  },
  'c-name': { name: 'names that C reserves', failureTitle: 'A name that C reserves changes the program', probes: createNameProbes(C_NAMES) },
  'mips-name': { name: 'names that MIPS reserves', failureTitle: 'A name that MIPS reserves changes the program', probes: createNameProbes(MIPS_NAMES) },
  'label-name': { name: 'names like those of labels and temporaries', failureTitle: "A name clashes with one of the compiler's own", probes: createNameProbes(LABEL_NAMES) },
} satisfies Record<string, Feature>;
