import { describe, expect, test } from 'vitest';
import { MAX_DEPTH, MAX_DIAGNOSTICS, MAX_ITEMS, MAX_NESTING } from '../../src/sofl/limits.js';
import { getDiagnosticCodes, getProcessStatuses, evaluateExpression } from './support.js';

const repeatText = (count, createText, separator = '') =>
  Array.from({ length: count }, (_, i) => createText(i)).join(separator);
const createNestingBuilder = (open, close) => (count) => `${open.repeat(count)}1${close.repeat(count)}`;
const wrapInProcess = (expression) =>
  `process P() y: universal post y = (${expression}) end_process; process Q() post true end_process;`;

describe.each([
  ['parentheses', createNestingBuilder('(', ')'), MAX_NESTING, '1'],
  ['calls', createNestingBuilder('abs(', ')'), MAX_NESTING, '1'],
  ['lets', createNestingBuilder('let a = 2 in ', ''), MAX_NESTING, '1'],
  ['then branches', createNestingBuilder('if true then ', ' else 0'), MAX_NESTING, '1'],
  ['case arms in case arms', createNestingBuilder('case 1 of 1 -> ', ' end_case'), MAX_NESTING, '1'],
  ['maps', (n) => `card(dom(${createNestingBuilder('{0 -> 0, 1 -> ', '}')(n)}))`, MAX_NESTING, '2'],
  ['products', (n) => repeatText(n, () => '1', ' * '), MAX_DEPTH, '1'],
  ['powers', (n) => repeatText(n, () => '1', ' ** '), MAX_DEPTH, '1'],
  ['negations', (n) => `${'not not '.repeat(n / 2)}true`, MAX_DEPTH, 'true'],
  ['else-ifs', (n) => `let k = 480 in ${repeatText(n, (i) => `if k = ${i} then ${i} else `)}0`, MAX_DEPTH, '480'],
  ['case arms', (n) => `case 480 of ${repeatText(n, (i) => `${i} -> ${i};`)} end_case`, MAX_DEPTH, '480'],
  ['disjuncts', (n) => repeatText(n, (i) => `${i} = 7`, ' or '), MAX_ITEMS, 'true'],
  ['members', (n) => `len([${repeatText(n, (i) => i, ', ')}]) > 9`, MAX_ITEMS, 'true'],
])('%s', (_, buildExpression, limit, value) => {
  test('are accepted just below the limit', () => expect(evaluateExpression(buildExpression(limit - 10))).toBe(value));

  test('are rejected above the limit, and invalidate only their own process', () => {
    for (const size of [limit + 2, Math.max(2 * limit, 12_000)]) {
      expect(getDiagnosticCodes(wrapInProcess(buildExpression(size)))).toContain(
        limit === MAX_ITEMS ? 'too-long' : 'too-deep',
      );
    }
    expect(getProcessStatuses(wrapInProcess(buildExpression(limit + 2)))).toEqual({ P: 'invalid', Q: 'testable' });
  });
});

test.each([
  ['types in types', `type T = ${'set of '.repeat(5000)}int;`, 'too-deep'],
  ['aliases', `type ${repeatText(2000, (i) => `T${i} = T${i + 1};`)} T2000 = int;`, 'circular-type'],
  ['forward constants', `const ${repeatText(5000, (i) => `c${i} = c${i + 1} + 1;`)} c5000 = 0;`, 'too-deep'],
  ['fields', wrapInProcess(`y${'.f'.repeat(20_000)}`), 'too-deep'],
  ['implications', wrapInProcess(repeatText(5000, () => 'true', ' => ')), 'too-deep'],
  ['errors', `const ${repeatText(MAX_DIAGNOSTICS + 5, (i) => `c${i} = ;`)}`, 'too-many-errors'],
])('too many %s are rejected', (_, text, code) => expect(getDiagnosticCodes(text)).toContain(code));

test('a long chain of functions, or of constants in order, has no limit', () => {
  const functions = repeatText(3000, (i) => `function F${i}(): int == F${i + 1}() end_function;`);
  const constants = repeatText(3000, (i) => `c${i + 1} = c${i} + 1;`);
  expect(getDiagnosticCodes(`${functions} function F3000(): int == 0 end_function;`)).toEqual([]);
  expect(evaluateExpression('c3000', `const c0 = 0; ${constants}`)).toBe('3000');
});
