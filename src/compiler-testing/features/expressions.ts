import { createIntegerProbe, joinRepeated, type Feature } from './feature.js';

const [INT32_MIN, INT32_MAX] = [-(2 ** 31), 2 ** 31 - 1];

/** Creates an expression in which all `depth` left operands stay live while the innermost operand is evaluated. */
function createRightNestedExpression(depth: number): string {
  return `${joinRepeated(depth, '', (i) => `x * ${i + 2} ${i % 2 ? '+' : '-'} (`)}y + 3${')'.repeat(depth)}`;
}

function createBalancedExpression(depth: number, leaf = 3): string {
  if (depth === 0) return `x * ${leaf}`;
  return `(${createBalancedExpression(depth - 1, leaf * 2 - 1)}) ${depth % 2 ? '-' : '+'} (${createBalancedExpression(depth - 1, leaf * 2 + 1)})`;
}

// prettier-ignore
export const EXPRESSION_FEATURES = {
  'no-declarations': {
    name: 'a program without declarations',
    failureTitle: 'A program without declarations writes the wrong values',
    probes: [createIntegerProbe('write(0); write(17)', [])],
  },
  assignment: {
    name: 'variables and assignment',
    failureTitle: 'A variable does not hold what was assigned to it',
    probes: [createIntegerProbe('x := 17; y := 0; write(x); write(y)', []), createIntegerProbe('read(x); y := x; z := y; write(z); write(x)', [9], [0])],
  },
  read: {
    name: 'reading several values',
    failureTitle: 'Values are not read one after another',
    probes: [createIntegerProbe('read(x, y, z); write(z); write(x); write(y)', [3, 14, 15]), createIntegerProbe('read(x); write(x); read(x); write(x)', [8, 5])],
  },
  'negative-input': {
    name: 'negative input',
    failureTitle: 'A negative number is read or written wrongly',
    probes: [createIntegerProbe('read(x); write(x)', [-1], [-4096])],
  },
  'large-input': {
    name: '32-bit input',
    failureTitle: 'Integers do not have 32 bits',
    probes: [createIntegerProbe('read(x); y := x; write(y)', [70000], [INT32_MAX], [INT32_MIN])],
  },
  addition: { name: 'addition', failureTitle: 'Addition gives a wrong sum', probes: [createIntegerProbe('read(x, y); write(x + y); write(x + 7); write(9 + y)', [3, 5], [40, -90], [INT32_MAX - 10, 1])] },
  subtraction: { name: 'subtraction', failureTitle: 'Subtraction gives a wrong difference', probes: [createIntegerProbe('read(x, y); write(x - y); write(x - 7); write(9 - y)', [13, 5], [2, 90], [INT32_MIN + 7, -3])] },
  multiplication: { name: 'multiplication', failureTitle: 'Multiplication gives a wrong product', probes: [createIntegerProbe('read(x, y); write(x * y); write(x * 7); write(9 * y)', [3, 5], [-12, 11], [46340, -46341])] },
  division: { name: 'division', failureTitle: 'Division gives a wrong quotient', probes: [createIntegerProbe('read(x, y); write(x / y); write(x / 7); write(99 / y)', [45, 6], [3, 50], [INT32_MAX, 3])] },
  precedence: {
    name: 'precedence',
    failureTitle: 'Multiplication and division do not bind tighter than + and -',
    probes: [createIntegerProbe('read(x, y, z); write(x + y * z); write(x * y - z); write(x + y / z); write(x / z + y)', [14, 9, 3])],
  },
  parentheses: {
    name: 'parentheses',
    failureTitle: 'Parentheses do not group as written',
    probes: [createIntegerProbe('read(x, y, z); write((x + y) * z); write(x - (y - z)); write(x * (y + z)); write(x / (y / z))', [14, 9, 3])],
  },
  'subtraction-chain': {
    name: 'a - b - c',
    failureTitle: 'Subtraction groups to the right: a - b - c must mean (a - b) - c',
    probes: [createIntegerProbe('read(x, y, z); write(x - y - z); write(x - y + z)', [20, 7, 3])],
  },
  'division-chain': {
    name: 'a / b / c',
    failureTitle: 'Division groups to the right: a / b / c must mean (a / b) / c',
    probes: [createIntegerProbe('read(x, y, z); write(x / y / z); write(x / y * z); write(x * y / z)', [100, 7, 3])],
  },
  'negative-division': {
    name: 'division of negative numbers',
    failureTitle: 'Division does not truncate toward zero',
    probes: [
      createIntegerProbe('read(x, y); write(x / y)', [-7, 2], [7, -2], [-7, -2], [INT32_MIN, 3]),
      createIntegerProbe('read(x); write(x / 2); write(x / 8); write((0 - 7) / 2)', [-13], [-1]),
    ],
  },
  'large-constant': {
    name: 'large constants',
    failureTitle: 'A large constant loses bits',
    probes: [
      createIntegerProbe(`read(x); write(32768); write(65536); write(16777217); write(${INT32_MAX})`, [1]),
      createIntegerProbe('read(x); write(x + 40000); write(x - 65535); write(x * 100000); write(2000000011 / x)', [3]),
    ],
  },
  'constant-expression': {
    name: 'constant expressions',
    failureTitle: 'An expression of constants is folded wrongly',
    probes: [createIntegerProbe('read(x); write(7 + 5); write(5 - 7); write(6 * 7); write(45 / 6); write(1 / 2 + 1 / 2); write(30000 * 30000)', [1])],
  },
  identity: {
    name: 'operands 0, 1 and powers of two',
    failureTitle: 'An operation with 0, 1 or a power of two is simplified wrongly',
    probes: [
      createIntegerProbe('read(x); write(0 - x); write(x - 0); write(0 + x); write(x * 0); write(1 * x); write(x / 1); write(1 / x); write(0 / x)', [9]),
      createIntegerProbe('read(x); write(x * 2); write(16 * x); write(x / 4); write(64 / x); write(x - x); write(x / x)', [11]),
    ],
  },
  'deep-expression': {
    name: 'deep expressions',
    failureTitle: 'A deep expression loses an intermediate result',
    probes: [7, 12, 24].map((depth) => createIntegerProbe(`read(x, y); write(${createRightNestedExpression(depth)})`, [3, 1000])).concat([createIntegerProbe(`read(x); write(${createBalancedExpression(5)})`, [7])]),
  },
  'literal-operand': {
    name: 'literals as operands',
    failureTitle: 'An operation on a literal and a variable gives a wrong result',
    probes: [createIntegerProbe('read(x); write(x + 7); write(9 - x); write(5 * x); write(x / 3)', [20])],
  },
} satisfies Record<string, Feature>;

// prettier-ignore
export const CONTROL_FLOW_FEATURES = {
  if: {
    name: 'if with <',
    failureTitle: 'An if with < takes the wrong branch',
    probes: [
      createIntegerProbe('read(x, y); if x < y then write(1) else write(2) fi; write(3)', [1, 2], [2, 2], [3, 2], [-5, 4], [4, -5]),
      createIntegerProbe('read(x); if 5 < x then write(1); write(2) else write(3); write(4) fi; if x < 0 then write(5) else write(6) fi', [5], [6], [-1], [0]),
    ],
  },
  equality: {
    name: 'comparison with =',
    failureTitle: 'A comparison with = has the wrong result',
    probes: [createIntegerProbe('read(x, y); if x = y then write(1) else write(2) fi; if x = 0 then write(3) else write(4) fi', [2, 2], [0, 2], [3, 2], [65536, 0])],
  },
  'computed-condition': {
    name: 'expressions in conditions',
    failureTitle: 'A comparison of two expressions has the wrong result',
    probes: [createIntegerProbe('read(x, y); if x + 3 < y * 5 then write(1) else write(2) fi; if x * 3 = y + 9 then write(3) else write(4) fi', [4, 3], [7, 2], [6, 2])],
  },
  'constant-condition': {
    name: 'constant conditions',
    failureTitle: 'A comparison of constants is folded wrongly',
    probes: [createIntegerProbe('read(x); if 3 < 5 then write(1) else write(2) fi; if 5 < 5 then write(3) else write(4) fi; if 3 = 5 then write(5) else write(6) fi', [1])],
  },
  'extreme-comparison': {
    name: 'comparison of distant values',
    failureTitle: 'A comparison overflows: it subtracts its operands first',
    probes: [
      createIntegerProbe('read(x, y); if x < y then write(1) else write(2) fi', [-2e9, 2e9], [2e9, -2e9], [INT32_MIN, 1], [0, INT32_MIN]),
      createIntegerProbe('read(x); if x < 10 then write(1) else write(2) fi; if x = 10 then write(3) else write(4) fi', [INT32_MIN]),
    ],
  },
  while: {
    name: 'while',
    failureTitle: 'A while loop runs the wrong number of times',
    probes: [
      createIntegerProbe('read(i, n); while i < n do write(i); i := i + 1 endwh; write(i)', [1, 4], [4, 4], [3, 4]),
      createIntegerProbe('read(i, n); while i = n do write(n); n := n + 3 endwh; write(n)', [2, 2], [2, 3]),
    ],
  },
  nesting: {
    name: 'nested branches and loops',
    failureTitle: 'A nested branch or loop jumps to the wrong target',
    probes: [
      createIntegerProbe('read(x); if x < 5 then if x < 3 then write(1) else write(2) fi; write(3) else if x < 7 then write(4) else write(5) fi fi; write(6)', [2], [4], [6], [8]),
      createIntegerProbe('read(i, n); while i < n do if i < 3 then write(1) else write(2) fi; i := i + 1 endwh', [1, 5]),
      createIntegerProbe('read(i, n); while i < n do k := i; while k < n do write(k); k := k + 1 endwh; i := i + 1 endwh', [1, 4]),
      createIntegerProbe('read(i, n); if i < 2 then while i < n do write(i); i := i + 1 endwh else write(9) fi; write(i)', [1, 3], [2, 3]),
      createIntegerProbe(`read(x); ${joinRepeated(12, '', (i) => `if x < ${3 * i} then write(${i}) else `)}write(0)${joinRepeated(12, '', (i) => ` fi; write(${20 + i})`)}`, [1], [17], [34], [40]),
      createIntegerProbe('read(x, n); i := x; while i < n do k := x; while k < n do m := x; while m < n do if m < k then write(i) else write(m) fi; m := m + 1 endwh; k := k + 1 endwh; i := i + 1 endwh', [1, 3]),
    ],
  },
} satisfies Record<string, Feature>;

// prettier-ignore
export const DATAFLOW_FEATURES = {
  'constant-then-read': {
    name: 'a constant replaced by read',
    failureTitle: 'A constant stays stale after read',
    probes: [createIntegerProbe('x := 5; read(x); write(x); write(x + 3)', [8])],
  },
  'constant-in-branch': {
    name: 'a constant changed in a branch',
    failureTitle: 'A constant stays stale after if',
    probes: [
      createIntegerProbe('read(y); if y < 5 then x := 7 else x := 9 fi; write(x); write(x + 3)', [1], [6]),
      createIntegerProbe('read(y); x := 4; if y < 5 then x := y else write(x) fi; write(x + 3)', [1], [6]),
    ],
  },
  'constant-in-loop': {
    name: 'a constant changed in a loop',
    failureTitle: 'A variable that starts as a constant is wrong in or after a loop that changes it',
    probes: [
      createIntegerProbe('read(n); i := 0; while i < n do write(i); i := i + 1 endwh; write(i)', [3], [0]),
      createIntegerProbe('read(i, n); x := 4; while i < n do write(x); x := 9; i := i + 1 endwh; write(x)', [1, 3], [3, 3]),
    ],
  },
  accumulation: {
    name: 'a sum built in a loop',
    failureTitle: 'A loop that adds up values gives the wrong sum',
    probes: [
      createIntegerProbe('read(x, i, n); while i < n do x := x + i; i := i + 1 endwh; write(x)', [0, 1, 5], [9, 0, 400]),
      createIntegerProbe('x := 0; i := 1; while i < 6 do x := x + i; i := i + 1 endwh; write(x)', []),
    ],
  },
  'loop-invariant': {
    name: 'a loop-invariant expression',
    failureTitle: 'An expression is moved out of a loop wrongly',
    probes: [
      createIntegerProbe('read(x, y, i); while i < 3 do write(y); y := x * 5; i := i + 1 endwh; write(y)', [4, 7, 1], [4, 7, 3]),
      createIntegerProbe('read(x, i); while i < 3 do write(90 / x); i := i + 1 endwh; write(i)', [5, 1], [0, 3]),
      createIntegerProbe('read(x, y, i); while i < 4 do if i < 2 then write(y) else y := x * 5 fi; i := i + 1 endwh; write(y)', [4, 7, 0]),
    ],
  },
  'repeated-expression': {
    name: 'an expression computed twice',
    failureTitle: 'An expression is not computed again after its operand changed',
    probes: [
      createIntegerProbe('read(x, y); z := x + y; x := z; write(x + y); read(y); write(x + y)', [3, 5, 20]),
      createIntegerProbe('read(x, y); z := x * y; z := y; write(x * y); write(x - y); write(y - x); write(z)', [3, 5]),
      createIntegerProbe('read(x, y); if x < y then write(x * y) else write(y) fi; write(x * y)', [3, 5], [5, 3]),
    ],
  },
  copy: {
    name: 'a copy whose source changes',
    failureTitle: 'A copy follows its source when the source changes',
    probes: [createIntegerProbe('read(x, y); z := x; x := y; y := z; write(x); write(y)', [3, 5]), createIntegerProbe('read(x); y := x; read(x); write(y); write(x)', [3, 5])],
  },
  'many-statements': {
    name: 'many statements',
    failureTitle: 'A long sequence of statements is miscompiled',
    probes: [createIntegerProbe(`read(x, y); ${joinRepeated(24, '; ', (i) => `x := y + ${i + 2}; write(x)`)}`, [3, 5])],
  },
  'many-variables': {
    name: 'many live variables',
    failureTitle: 'A value is lost when many variables are live',
    probes: [12, 30].map((count) => [
      `var integer ${joinRepeated(count, ', ', (i) => `n${i}`)}, x; begin read(x);
       ${joinRepeated(count, '; ', (i) => `n${i} := x + ${3 * i}`)}; ${joinRepeated(count, '; ', (i) => `write(n${i})`)} end`,
      [100],
    ]),
  },
} satisfies Record<string, Feature>;
