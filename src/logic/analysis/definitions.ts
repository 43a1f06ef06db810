import { isOperation } from '../terms/build.js';
import type { Term, Variable } from '../terms/term.js';
import { hasFreeVariable } from '../terms/traverse.js';

/** States that `goal` defines `unknown` as equal to `value`. */
export interface Definition {
  readonly unknown: Variable;
  readonly value: Term;
  readonly goal: Term;
}

/** Matches a `goal` of the form `x = e` or `e = x`, where `x` is one of `unknowns` and `e` contains none of them. */
export function findDirectDefinition(goal: Term, unknowns: readonly Variable[]): Definition | undefined {
  if (!isOperation(goal, '=')) return undefined;
  for (const [side, value] of [goal.args, goal.args.toReversed()] as [Term, Term][]) {
    if (side.kind === 'variable' && unknowns.includes(side.variable) && !hasFreeVariable(value, unknowns)) {
      return { unknown: side.variable, value, goal };
    }
  }
  return undefined;
}
