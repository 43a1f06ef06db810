// The JavaScript fragments with which instrumented code calls `Probes`.
import { PROBES_GLOBAL } from './probes.js';

/**
 * Local variables of an instrumented function: its `Activation`, and a temporary for the most recently captured value.
 */
export const ACTIVATION_VARIABLE = `${PROBES_GLOBAL}A`;
export const TEMPORARY_VARIABLE = `${PROBES_GLOBAL}V`;

/** Returns JavaScript that records a branch. `branch` is its ID, or an expression that evaluates to it. */
export function emitBranchProbe(branch: number | string): string {
  return `${ACTIVATION_VARIABLE} = ${PROBES_GLOBAL}.takeBranch(${ACTIVATION_VARIABLE}, ${branch})`;
}

/**
 * Returns a prefix and suffix that assign an expression to `variable`, evaluate `effect` and yield the expression's
 * value. The prefix starts with an identifier, since a parenthesis could continue a previous line that has no
 * semicolon. The comma operator prevents function name inference.
 */
export function emitValueCapture(effect: string = '', variable: string = TEMPORARY_VARIABLE): [string, string] {
  return [` ${PROBES_GLOBAL}.returnFirst(${variable} = (0, `, `), ${effect})`];
}

/** Elides the probe calls in an error `message`, where V8 quotes the instrumented expression. */
export function removeProbeCalls(message: string): string {
  return message.replace(new RegExp(`${RegExp.escape(PROBES_GLOBAL)}\\.\\w+\\(\\.{3}\\)`, 'g'), '...');
}
