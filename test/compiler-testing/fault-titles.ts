import { isDeepStrictEqual } from 'node:util';
import type { FAULTS } from '../../specs/compiler/faults.js';
import type { Finding } from '../../src/compiler-testing/result.js';
import { compileAndRun } from './example-compiler.js';

/** For each fault of the example compiler, the titles that describe it truly. */
export const TRUE_TITLES: Record<keyof typeof FAULTS, RegExp> = {
  'compare-by-subtraction': /^A comparison overflows/,
  'unchecked-index': /^An index out of range is not caught/,
  'unchecked-division': /^Division by zero is not caught/,
  'right-grouping': /groups to the right|equal precedence without parentheses$/,
  'floor-division': /^Division does not truncate toward zero$/,
  'short-constants': /large constant/,
  'lost-spill': /deep expression/,
  'ignored-low-bound': /does not start at 0|low bound is .* rather than 0$/,
  'dynamic-link': /^A procedure that another one calls cannot access/,
  'shared-arguments': /passed by value/,
  'stale-after-read': /stale after read$/,
  'stale-after-branch': /stale after if$|starts as a constant is wrong in or after a loop/,
  'uncounted-arguments': /wrong number of arguments is accepted$/,
  'low-bound-one': /low bound is .* rather than 1$/,
  'register-leak': /: the number of statements/,
  'left-literal': /rejected: a literal as the left operand$/,
  'write-field': /rejected: a record field as the argument of write$/,
  'return-value': /^return\(0\) (does not leave|in the main program does not end it)/,
  'ignored-return': /^return (does not leave|in the main program does not end it)/,
  'dynamic-scope': /call between procedures, together with one name declared in two scopes$/,
  'var-by-value': /^A var parameter does not alias/,
  'minimum-misprinted': /: the value -2147483648$/,
  'no-multiplication': /rejected: multiplication$/,
  'no-comments': /rejected: comments$/,
  'ignored-case': /capital letters in names$/,
  'keyword-prefix': /names that start with a keyword$/,
  'short-names': /long names$/,
  'swapped-division': /^Division (gives a wrong quotient|by zero is not caught at run time)$/,
  'reversed-arguments': /^Arguments do not reach their own parameters$/,
  'flat-precedence': /do not bind tighter/,
  'empty-call-crash': /compiler crashes(: a call without arguments| on an invalid program)$/,
  'partial-copy': /whole (array|record)/,
};

/** Returns true if `finding` has a true title for `fault`, and its program behaves differently without that fault. */
export function isFindingOf({ title, program, input }: Finding, fault: string, faults: readonly string[]): boolean {
  const runWith = (enabled: readonly string[]) => compileAndRun(program, input.join('\n'), enabled);
  const others = faults.filter((other) => other !== fault);
  return TRUE_TITLES[fault].test(title) && !isDeepStrictEqual(runWith(faults), runWith(others));
}
