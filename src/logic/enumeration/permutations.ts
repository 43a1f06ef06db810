import { chargeSteps } from '../limits.js';
import { isOperation } from '../terms/build.js';
import type { Term } from '../terms/term.js';
import { hasFreeVariable } from '../terms/traverse.js';
import { areValuesEqual, isSeq, sortValues, type Value } from '../values/value.js';
import { markUndefined, replaceGoal, type EnumerationProblem, type PlanningContext, type PlanStep } from './plan.js';

/** Generates the distinct permutations of the ascending `items`, in lexicographic order. */
function* generatePermutations(items: readonly Value[]): Generator<readonly Value[]> {
  chargeSteps(1 + items.length);
  if (items.length === 0) yield [];
  for (const [i, item] of items.entries()) {
    if (i > 0 && areValuesEqual(item, items[i - 1]!)) continue;
    for (const rest of generatePermutations(items.toSpliced(i, 1))) {
      chargeSteps(items.length);
      yield [item, ...rest];
    }
  }
}

/**
 * Plans a goal `permutation(unknown, known)`. A further goal `sorted(unknown)` or `sorted(reverse(unknown))` leaves one
 * candidate.
 */
export function planPermutation(
  planner: PlanningContext,
  problem: EnumerationProblem,
  goal: Term,
): PlanStep | undefined {
  if (!isOperation(goal, 'permutation')) return undefined;
  const [target, known] = (hasFreeVariable(goal.args[0]!, problem.unknowns) ? goal.args : goal.args.toReversed()) as [
    Term,
    Term,
  ];
  if (target.kind !== 'variable' || hasFreeVariable(known, problem.unknowns)) return undefined;
  const isTarget = (term: Term): boolean => term.kind === 'variable' && term.variable === target.variable;
  const sortedTerms = problem.goals.flatMap((other) => (isOperation(other, 'sorted') ? other.args : []));
  const isAscending = sortedTerms.some(isTarget);
  const isDescending = sortedTerms.some((term) => isOperation(term, 'reverse') && isTarget(term.args[0]!));
  const code = planner.compileTerm(known);
  const tryCandidate = planner.planAssignment(replaceGoal(problem, goal), target.variable);
  return (run) => {
    const items = code(run.values);
    if (!isSeq(items)) return markUndefined(run);
    const ascending = sortValues(items);
    if (isAscending || isDescending) return tryCandidate(run, isAscending ? ascending : ascending.toReversed());
    return generatePermutations(ascending).some((candidate) => tryCandidate(run, candidate));
  };
}
