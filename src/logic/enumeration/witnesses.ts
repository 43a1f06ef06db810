// Plans a goal that defines an unknown under a `forall` or a choosing `let`, by instantiating the binder.
import { hasHook } from '../analysis/totality.js';
import { inlineHeadLet } from '../analysis/normal-form.js';
import { and, getDisjuncts, isOperation, not, operation, or, reference } from '../terms/build.js';
import type { Bound, Term, Variable } from '../terms/term.js';
import { getBoundVariables, getChildren, hasFreeVariable, substituteVariables } from '../terms/traverse.js';
import { createSeqType, UNIVERSAL } from '../terms/type.js';
import { isSeq } from '../values/value.js';
import { addGoals, replaceGoal, type EnumerationProblem, type PlanningContext, type PlanStep } from './plan.js';
import { isDefinitionOf } from './rewrites.js';

function containsDefinition(term: Term, unknowns: readonly Variable[]): boolean {
  return (
    hasFreeVariable(term, unknowns) &&
    (unknowns.some((unknown) => isDefinitionOf(unknown, term)) ||
      (term.type.kind === 'bool' && getChildren(term).some((child) => containsDefinition(child, unknowns))))
  );
}

function getAlternatives(condition: Term): Term[] {
  return getDisjuncts(inlineHeadLet(condition)).flatMap((disjunct) =>
    isOperation(disjunct, '=>') ? [not(disjunct.args[0]!), ...getAlternatives(disjunct.args[1]!)] : disjunct,
  );
}

/** Splits `goal` into the `filter` that selects an instance, and the `consequence` that such an instance satisfies. */
function splitBinder(goal: Bound, unknowns: readonly Variable[]): { filter: Term; consequence: Term } {
  if (goal.binder === 'choose') return { filter: goal.condition, consequence: goal.yields[0]! };
  const { known = [], unknown = [] } = Object.groupBy(getAlternatives(goal.condition), (alternative) =>
    hasFreeVariable(alternative, unknowns) ? 'unknown' : 'known',
  );
  return { filter: and(...known.map(not)), consequence: or(...unknown) };
}

/**
 * Plans `forall[i: D] | G(i) => x = e(i)` by adding the equation for the first `i` that satisfies `G`, and
 * `let i: D | G(i) in x = e(i)` by replacing it with that equation, which is the canonical choice.
 */
export function planBinderWitness(
  planner: PlanningContext,
  problem: EnumerationProblem,
  goal: Term,
): PlanStep | undefined {
  const { unknowns, expanded } = problem;
  if (goal.kind !== 'bound' || (goal.binder !== 'forall' && goal.binder !== 'choose')) return undefined;
  if (expanded.has(goal) || hasHook(goal)) return undefined;
  if (goal.binder === 'forall' && goal.bindings.some(({ domain }) => !domain)) return undefined;
  const { filter, consequence } = splitBinder(goal, unknowns);
  const variables = getBoundVariables(goal);
  const tuple = operation('seq', createSeqType(UNIVERSAL), ...variables.map(reference));
  const witness: Term = { ...goal, binder: 'choose', condition: filter, yields: [tuple], type: tuple.type };
  if (hasFreeVariable(witness, unknowns)) return undefined;
  if (goal.binder === 'forall' && !containsDefinition(consequence, unknowns)) return undefined;

  const witnesses = variables.map((variable) => ({ ...variable }));
  const slots = witnesses.map((variable) => planner.getSlot(variable));
  const instance = substituteVariables(
    consequence,
    new Map(variables.map((variable, i) => [variable, reference(witnesses[i]!)])),
  );
  const findWitness = planner.compileTerm(witness);
  const withWitness = planner.planProblem(
    goal.binder === 'choose' ? replaceGoal(problem, goal, instance) : addGoals(problem, goal, [instance]),
  );
  const withoutWitness = planner.planProblem(addGoals(problem, goal, []));
  return (run) => {
    const values = findWitness(run.values);
    if (!isSeq(values)) return goal.binder === 'forall' && withoutWitness(run);
    for (const [i, slot] of slots.entries()) run.values[slot] = values[i];
    return withWitness(run);
  };
}
