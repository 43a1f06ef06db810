import { createIntegerProbe, PAIR_TYPE_DECLARATION, VEC_TYPE_DECLARATION, type Feature } from './feature.js';

// prettier-ignore
export const DATA_FEATURES = {
  array: {
    name: 'arrays',
    failureTitle: 'An array element does not hold what was assigned to it',
    probes: [
      ['var integer x; array [0..2] of integer xs; integer y; begin read(x, y); xs[0] := x; xs[2] := y; xs[1] := 7; write(xs[0]); write(xs[1]); write(xs[2]); write(x); write(y) end', [3, 5]],
      ['var array [0..1] of integer xs, ys; begin xs[0] := 3; xs[1] := 5; ys[0] := 7; ys[1] := 9; write(xs[0] + ys[1]); write(xs[1] * ys[0]) end', []],
      ['var array [0..0] of integer xs; integer y; begin read(y); xs[0] := 7; write(xs[0]); write(y) end', [3]],
    ],
  },
  'computed-index': {
    name: 'computed indexes',
    failureTitle: 'A computed index selects the wrong element',
    probes: [
      ['var integer i; array [0..2] of integer xs; begin read(i); xs[0] := 3; xs[1] := 5; xs[2] := 7; write(xs[i]); xs[i + 1] := 9; write(xs[1]); write(xs[2]) end', [0], [1]],
      ['var integer i; array [0..2] of integer xs; begin read(i); xs[0] := 2; xs[1] := 0; xs[2] := 1; write(xs[xs[i]]); xs[xs[i]] := xs[i] + 7; write(xs[0]); write(xs[2]) end', [0], [1]],
      ['var integer i, k; array [0..1] of integer xs; begin read(i, k); xs[i] := 3; write(xs[i] + 7); xs[k] := 5; write(xs[i] + 7) end', [1, 1], [0, 1]],
    ],
  },
  'low-bound': {
    name: 'arrays that do not start at 0',
    failureTitle: 'An array that does not start at 0 is laid out wrongly',
    probes: [
      ['var integer x; array [1..2] of integer xs; integer y; begin read(x, y); xs[1] := 7; xs[2] := 9; write(xs[1]); write(xs[2]); write(x); write(y) end', [3, 5]],
      ['var integer i; array [0..3] of integer ws; array [3..4] of integer xs; array [0..3] of integer ys; begin read(i); ws[0] := 1; ws[1] := 2; ws[2] := 3; ws[3] := 4; ys[0] := 5; ys[1] := 6; ys[2] := 7; ys[3] := 8; xs[3] := 9; xs[4] := 10; xs[i] := 11; write(xs[3]); write(xs[4]); write(ws[0]); write(ws[1]); write(ws[2]); write(ws[3]); write(ys[0]); write(ys[1]); write(ys[2]); write(ys[3]) end', [3], [4]],
    ],
  },
  'large-array': {
    name: 'large arrays',
    failureTitle: 'A large array overlaps itself or another variable',
    probes: [['var integer i; array [0..199] of integer xs; integer y; begin read(i, y); xs[0] := 3; xs[64] := 5; xs[128] := 7; xs[199] := 9; xs[i] := 11; write(xs[0]); write(xs[64]); write(xs[128]); write(xs[199]); write(i); write(y) end', [128, 13], [199, 13]]],
  },
  record: {
    name: 'records',
    failureTitle: 'A field does not hold what was assigned to it',
    probes: [
      ['var integer x; record integer f; integer g; end rec; integer y; begin read(x, y); rec.f := x; rec.g := y; write(rec.f); write(rec.g); write(x); write(y) end', [3, 5]],
      ['var record integer f, g; end one; record integer h, g, f; end two; integer f; begin read(f); one.f := 3; one.g := 5; two.f := 7; two.g := 9; two.h := 11; write(one.f + two.g); write(one.g * two.f); write(two.h); write(f) end', [20]],
    ],
  },
  'array-field': {
    name: 'arrays inside records',
    failureTitle: 'An array inside a record is laid out wrongly',
    probes: [['var integer i; record integer f; array [0..1] of integer xs; integer g; end rec; begin read(i); rec.f := 3; rec.g := 5; rec.xs[0] := 7; rec.xs[1] := 9; write(rec.f); write(rec.g); write(rec.xs[i]) end', [0], [1]],
      ['var integer i; record integer f; array [1..3] of integer xs; integer g; end rec; begin read(i); rec.f := 3; rec.g := 5; rec.xs[1] := 7; rec.xs[3] := 9; rec.xs[i] := 11; write(rec.f); write(rec.g); write(rec.xs[1]); write(rec.xs[3]) end', [1], [3]],
      ['var record array [0..1] of integer xs, ys; integer g; end rec; begin rec.xs[0] := 3; rec.xs[1] := 5; rec.ys[0] := 7; rec.ys[1] := 9; rec.g := 11; write(rec.xs[0]); write(rec.xs[1]); write(rec.ys[0]); write(rec.ys[1]); write(rec.g) end', []]],
  },
  'type-name': {
    name: 'named types',
    failureTitle: 'A variable of a named type is laid out wrongly',
    probes: [
      ['type num = integer; count = num; var num x; count y; begin read(x); y := x + 3; write(y) end', [4]],
      [`${VEC_TYPE_DECLARATION} var vec xs, ys; begin xs[0] := 3; xs[2] := 5; ys[0] := 7; ys[2] := 9; write(xs[0]); write(xs[2]); write(ys[0]); write(ys[2]) end`, []],
      [`${PAIR_TYPE_DECLARATION} var pair one, two; begin one.f := 3; one.g := 5; two.f := 7; two.g := 9; write(one.f); write(one.g); write(two.f); write(two.g) end`, []],
    ],
  },
  'unnamed-type': {
    name: 'arrays and records whose type has no name',
    failureTitle: 'An array or a record whose type has no name is laid out wrongly',
    verbatim: true,
    probes: [
      ['var array [0..2] of integer xs;\nbegin\n  xs[1] := 7;\n  write(xs[1])\nend', []],
      ['var record integer f; end rec;\nbegin\n  rec.f := 7;\n  write(rec.f)\nend', []],
    ],
  },
  'array-assignment': {
    name: 'assigning a whole array',
    failureTitle: 'Assigning a whole array does not copy it',
    probes: [[`${VEC_TYPE_DECLARATION} var vec xs, ys; begin xs[0] := 3; xs[1] := 5; xs[2] := 7; ys := xs; xs[1] := 9; write(ys[0]); write(ys[1]); write(ys[2]) end`, []]],
  },
  'record-assignment': {
    name: 'assigning a whole record',
    failureTitle: 'Assigning a whole record does not copy it',
    probes: [[`${PAIR_TYPE_DECLARATION} var pair one, two; begin one.f := 3; one.g := 5; two := one; one.g := 9; write(two.f); write(two.g) end`, []],
      ['var record integer f; array [0..2] of integer xs; integer g; end one, two; begin one.f := 3; one.xs[0] := 5; one.xs[1] := 7; one.xs[2] := 9; one.g := 11; two := one; write(two.f); write(two.xs[2]); write(two.g) end', []]],
  },
  character: {
    name: 'reading and writing characters',
    isUnspecified: true,
    probes: [['var char c, d, e; integer x; begin read(c, d, x, e); write(e); write(x); write(d); write(c) end', ['k', 'Q', 5, 'z']]],
  },
  'character-data': {
    name: 'characters in variables, arrays and records',
    failureTitle: 'A character is stored or compared wrongly',
    probes: [
      ['var char c; integer x; array [0..2] of char cs; integer y; begin read(c); x := 1000; y := 2000; cs[0] := c; cs[2] := cs[0]; write(x); write(cs[2]); write(y) end', ['k']],
      ['var char c; record char f; integer g; end rec; begin read(c); rec.g := 1000; rec.f := c; write(rec.g); write(rec.f) end', ['k']],
      ['var char c, d, e; begin read(c, d); e := c; if e = d then write(1) else write(2) fi; write(e) end', ['k', 'k'], ['k', 'm']],
      ['var char c, d; array [0..2] of char cs; record char f; integer g; char h; end rec; begin read(c, d); cs[0] := c; cs[1] := d; cs[2] := c; rec.f := d; rec.g := 1000; rec.h := c; write(cs[0]); write(cs[1]); write(cs[2]); write(rec.f); write(rec.g); write(rec.h) end', ['k', 'm']],
    ],
  },
} satisfies Record<string, Feature>;

export const KEYWORD_LIKE_NAMES = ['iffy', 'done', 'first', 'ending', 'of2', 'reader', 'typed', 'vary'];

// prettier-ignore
export const LEXICAL_FEATURES = {
  comments: {
    name: 'comments',
    failureTitle: 'A comment changes the program',
    verbatim: true,
    probes: [['var integer x; { two\n  lines }\nbegin\n  write(1); { write(2); }\n  write({ inside } 3)\nend', []]],
  },
  layout: {
    name: 'whitespace and redundant parentheses',
    failureTitle: 'Whitespace or redundant parentheses change the program',
    verbatim: true,
    probes: [['var integer x;begin\n\tread(x);x:=((x)+(3));\n\n  write\n  (\n  (x)\n  )\nend', [4]]],
  },
  'letter-case': {
    name: 'capital letters in names',
    failureTitle: 'Names that differ only in case are confused',
    probes: [['var integer sum, Sum, SUM; begin read(sum, Sum, SUM); write(sum); write(Sum); write(SUM) end', [3, 5, 7]]],
  },
  'keyword-prefix': {
    name: 'names that start with a keyword',
    failureTitle: 'A name that starts with a keyword changes the program',
    probes: [[`var integer ${KEYWORD_LIKE_NAMES.join(', ')}; begin ${KEYWORD_LIKE_NAMES.map((name, i) => `${name} := ${i + 3}; write(${name})`).join('; ')} end`, []]],
  },
  'long-name': {
    name: 'long names',
    failureTitle: 'Long names with a common prefix are confused',
    probes: [['var integer beginningbalance1, beginningbalance2; begin read(beginningbalance1, beginningbalance2); write(beginningbalance1); write(beginningbalance2) end', [3, 5]]],
  },
} satisfies Record<string, Feature>;

const OUT_OF_RANGE_DECLARATIONS =
  'var integer i; array [1..3] of integer xs; integer y; begin read(i); xs[1] := 5; xs[2] := 6; xs[3] := 7; y := 8;';

// prettier-ignore
export const CHECK_FEATURES = {
  'index-check': {
    name: 'index out of range',
    failureTitle: 'An index out of range is not caught at run time',
    probes: [[`${OUT_OF_RANGE_DECLARATIONS} write(xs[i]) end`, [4], [0]], [`${OUT_OF_RANGE_DECLARATIONS} xs[i] := 9; write(1) end`, [4], [0]],
      ['var integer i; array [0..2] of integer xs; begin read(i); xs[0] := 5; xs[2] := 7; write(xs[i - 1]) end', [0], [4]],
      ['var integer i; record integer f; array [0..1] of integer xs; integer g; end rec; begin read(i); rec.f := 3; rec.g := 5; write(rec.xs[i]) end', [2], [-1]],
      [`${VEC_TYPE_DECLARATION} var integer i; vec xs; procedure p(var vec us; integer u); begin us[u] := 9; write(1) end begin read(i); p(xs, i) end`, [3], [-1]]],
  },
  'division-check': {
    name: 'division by zero',
    failureTitle: 'Division by zero is not caught at run time',
    probes: [createIntegerProbe('read(x); write(7 / x)', [0]), createIntegerProbe('read(x, y); write(x / y)', [0, 0], [-5, 0])],
  },
  overflow: { name: 'overflow', isUnspecified: true, probes: [createIntegerProbe('read(x); write(x + x)', [2 ** 31 - 1])] },
  'unset-global': { name: 'an uninitialized global', isUnspecified: true, probes: [createIntegerProbe('write(x)', [])] },
  'unset-local': { name: 'an uninitialized local', isUnspecified: true, probes: [['procedure p(); var integer u; begin write(u) end begin p() end', []]] },
  'end-of-input': { name: 'read at the end of the input', isUnspecified: true, probes: [createIntegerProbe('read(x); write(x)', [])] },
} satisfies Record<string, Feature>;
