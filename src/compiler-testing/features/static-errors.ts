import type { Random } from '../../solving/random.js';

/** Declarations and a statement that together contain exactly one static error. */
type RuleViolation = readonly [declarations: string, statement: string];

export interface StaticRule {
  readonly id: string;
  /** Noun phrase for the error, used in the title "A program with ... is accepted". */
  readonly name: string;
  readonly violations: readonly RuleViolation[];
}

const INTEGER_DECLARATION = 'var integer x;';
const CHAR_DECLARATION = 'var integer x; char c;';
const ARRAY_DECLARATION = 'var array [2..4] of integer xs;';
const RECORD_DECLARATION = 'var record integer f; end rec;';
const declareProcedure = (parameters: string, locals = ''): string =>
  `procedure p(${parameters});${locals && `\n${locals}`}\nbegin write(2) end`;

// prettier-ignore
export const STATIC_RULES: readonly StaticRule[] = [
  { id: 'bad-character', name: 'a character that SNL lacks', violations: [['', 'write(7 @)'], [INTEGER_DECLARATION, 'x := ? 7']] },
  {
    id: 'bad-syntax',
    name: 'a syntax error',
    violations: [[INTEGER_DECLARATION, 'x := 7 +'], ['', 'write((7 + 5)'], [INTEGER_DECLARATION, 'x = 7'], ['', 'write(7) write(5)'], ['', 'while 7 < 5 write(3) endwh']],
  },
  { id: 'undeclared-variable', name: 'an undeclared variable', violations: [['', 'y := 7'], ['', 'write(y + 7)'], ['', 'read(y)']] },
  { id: 'undeclared-procedure', name: 'an undeclared procedure', violations: [['', 'p(7)']] },
  { id: 'undeclared-type', name: 'an undeclared type', violations: [['var num x;', 'write(7)']] },
  {
    id: 'out-of-scope',
    name: 'a name used outside its scope',
    violations: [[declareProcedure('', 'var integer u;'), 'u := 7'], [declareProcedure('integer u'), 'u := 7'], [declareProcedure('', 'procedure r();\nbegin write(3) end'), 'r()']],
  },
  {
    id: 'duplicate-name',
    name: 'a name declared twice',
    violations: [
      ['var integer x, x;', 'x := 7'],
      ['type num = integer; num = char;', 'write(7)'],
      [`${declareProcedure('')}\n${declareProcedure('')}`, 'p()'],
      [declareProcedure('integer u; integer u'), 'write(7)'],
      [declareProcedure('integer u', 'var integer u;'), 'p(7)'],
    ],
  },
  { id: 'duplicate-field', name: 'a field declared twice', violations: [['var record integer f; integer f; end rec;', 'write(7)']] },
  {
    id: 'wrong-kind',
    name: 'a name of the wrong kind',
    violations: [[INTEGER_DECLARATION, 'x(7)'], ['type num = integer;', 'num := 7'], [declareProcedure(''), 'p := 7'], ['var integer x; x y;', 'x := 7']],
  },
  {
    id: 'mixed-assignment',
    name: 'an assignment between different types',
    violations: [[CHAR_DECLARATION, 'c := 7'], [CHAR_DECLARATION, 'x := c'], [ARRAY_DECLARATION, 'xs := 7'], [`${RECORD_DECLARATION} integer x;`, 'x := rec'],
      [`${ARRAY_DECLARATION} array [2..5] of integer ys;`, 'xs := ys'], [`${ARRAY_DECLARATION} array [2..4] of char ys;`, 'xs := ys'],
      [`${RECORD_DECLARATION} record char f; integer g; end other;`, 'rec := other']],
  },
  {
    id: 'mixed-operands',
    name: 'an operand of the wrong type',
    violations: [[CHAR_DECLARATION, 'x := c + 7'], [ARRAY_DECLARATION, 'write(xs * 7)'], [CHAR_DECLARATION, 'if c < 7 then write(3) else write(5) fi']],
  },
  { id: 'empty-range', name: 'array bounds in the wrong order', violations: [['var array [4..2] of integer xs;', 'write(7)'], ['var array [3..2] of integer xs;', 'write(7)']] },
  { id: 'constant-index', name: 'a constant index out of range', violations: [[ARRAY_DECLARATION, 'xs[5] := 7'], [ARRAY_DECLARATION, 'xs[1] := 7']] },
  { id: 'bad-index', name: 'a wrong use of an index', violations: [[INTEGER_DECLARATION, 'x[1] := 7'], [`${ARRAY_DECLARATION} char c;`, 'xs[c] := 7']] },
  { id: 'bad-field', name: 'a field that does not exist', violations: [[RECORD_DECLARATION, 'rec.g := 7'], [INTEGER_DECLARATION, 'x.f := 7']] },
  {
    id: 'argument-count',
    name: 'the wrong number of arguments',
    violations: [[declareProcedure('integer u'), 'p(7, 5)'], [declareProcedure('integer u, v'), 'p(7)'], [declareProcedure('integer u'), 'p()']],
  },
  {
    id: 'argument-type',
    name: 'an argument of the wrong type',
    violations: [[declareProcedure('char u'), 'p(7)'], [`${ARRAY_DECLARATION}\n${declareProcedure('integer u')}`, 'p(xs)'],
      [`${CHAR_DECLARATION}\n${declareProcedure('integer u; var integer v')}`, 'p(7, c)']],
  },
  {
    id: 'var-argument',
    name: 'a value given for a var parameter',
    violations: [[declareProcedure('var integer u'), 'p(7)'], [`${INTEGER_DECLARATION}\n${declareProcedure('var integer u')}`, 'x := 5; p(x + 7)']],
  },
];

/** Nested contexts that a faulty checker may skip. Each is executed when the program runs. */
const NESTING_CONTEXTS: readonly ((statement: string) => RuleViolation)[] = [
  (statement) => ['', `if 5 < 3 then write(4) else ${statement} fi`],
  (statement) => ['', `if 3 < 5 then write(4); ${statement} else write(6) fi`],
  (statement) => [`procedure q();\nbegin ${statement} end`, 'q()'],
  (statement) => [`procedure q(integer n);\nbegin while n < 1 do ${statement}; n := n + 1 endwh end`, 'q(0)'],
];

/**
 * Creates a program with one rule violation. It first writes 1, so that its output shows acceptance. With `random`, the
 * statement is placed in one of `NESTING_CONTEXTS`.
 */
export function createInvalidProgram([declarations, statement]: RuleViolation, random?: Random): string {
  const [extraDeclarations, body] = random ? random.pickElement(NESTING_CONTEXTS)(statement) : ['', statement];
  const lines = ['program demo', declarations, extraDeclarations, 'begin', '  write(1);', `  ${body}`, 'end.'];
  return `${lines.filter((line) => line !== '').join('\n')}\n`;
}
