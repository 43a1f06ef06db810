import { and, compare, createDomainConstraints, isOperation, not, or, reference } from '../terms/build.js';
import { chargeSteps } from '../limits.js';
import type { Term } from '../terms/term.js';
import { hasHook, isTotal } from '../analysis/totality.js';
import {
  getBoundVariables,
  getFreeVariables,
  inlineFunction,
  isRecursive,
  hasFreeVariable,
} from '../terms/traverse.js';
import type { Type } from '../terms/type.js';
import { isSeq } from '../values/value.js';
import { createArgumentCheck, deriveComponentEquations, skolemizeExistential } from './rewrites.js';
import {
  replaceGoal,
  addGoals,
  markUndefined,
  type PlanningContext,
  type EnumerationProblem,
  type PlanStep,
} from './plan.js';

// Planning rules that match on the form of a goal. Each returns `undefined` if it does not apply.

/**
 * Plans an `if` with a known condition, or an `or` with known operands, by evaluating them and continuing with the
 * selected branch.
 */
export function planKnownCondition(
  planner: PlanningContext,
  problem: EnumerationProblem,
  goal: Term,
): PlanStep | undefined {
  if (!isOperation(goal, 'if', 'or')) return undefined;
  const isKnown = (term: Term): boolean => !hasFreeVariable(term, problem.unknowns) && !hasHook(term);
  const [condition, ...arms] =
    goal.op === 'if'
      ? goal.args
      : [or(...goal.args.filter(isKnown)), and(), or(...goal.args.filter((arg) => !isKnown(arg)))];
  if (!isKnown(condition!) || (goal.op === 'or' && !goal.args.some(isKnown))) return undefined;
  const test = planner.compileTerm(condition!);
  const [whenTrue, whenFalse] = arms.map((arm) => planner.planProblem(replaceGoal(problem, goal, arm))) as [
    PlanStep,
    PlanStep,
  ];
  return (run) => {
    const conditionValue = test(run.values);
    if (typeof conditionValue === 'boolean') return conditionValue ? whenTrue(run) : whenFalse(run);
    return markUndefined(run) || (goal.op === 'or' && whenFalse(run));
  };
}

export function planCaseSplit(planner: PlanningContext, problem: EnumerationProblem, goal: Term): PlanStep | undefined {
  if (!isOperation(goal, 'if', 'or')) return undefined;
  const [condition, whenTrue, whenFalse] = goal.args as [Term, Term, Term];
  const alternatives = goal.op === 'or' ? goal.args : [and(condition, whenTrue), and(not(condition), whenFalse)];
  const steps = alternatives.map((alternative) => planner.planProblem(replaceGoal(problem, goal, alternative)));
  const step: PlanStep = (run) => steps.some((alternative) => alternative(run));
  return goal.op === 'or' ? step : trackDefinedness(planner, condition, problem, step);
}

/**
 * Wraps the `step` of a rule that assumes `assumedDefined` is defined. If it may not be, `run.isTwoValued` is cleared,
 * because the original goal can be undefined where its replacement is false.
 */
function trackDefinedness(
  planner: PlanningContext,
  assumedDefined: Term,
  { unknowns }: EnumerationProblem,
  step: PlanStep,
): PlanStep {
  const isTotalTerm = isTotal(assumedDefined);
  const slots = [...getFreeVariables(assumedDefined)]
    .filter((freeVariable) => !unknowns.includes(freeVariable))
    .map((freeVariable) => planner.getSlot(freeVariable));
  return (run) => {
    if (!isTotalTerm || slots.some((slot) => run.values[slot] === undefined)) run.isTwoValued = false;
    return step(run);
  };
}

export function planExistential(
  planner: PlanningContext,
  problem: EnumerationProblem,
  goal: Term,
  onlyFinite: boolean,
): PlanStep | undefined {
  if (goal.kind !== 'bound' || (goal.binder !== 'exists' && goal.binder !== 'unique') || problem.expanded.has(goal))
    return undefined;
  if (onlyFinite && goal.bindings.some(({ domain }) => !domain || hasFreeVariable(domain, problem.unknowns)))
    return undefined;
  const { variables, goal: inner } = skolemizeExistential(goal);
  const extendedProblem =
    goal.binder === 'exists' ? replaceGoal(problem, goal, inner) : addGoals(problem, goal, [inner]);
  const step = planner.planProblem({ ...extendedProblem, unknowns: [...variables, ...problem.unknowns] });
  // An undefined domain makes the quantifier undefined, even if its body is false.
  return trackDefinedness(
    planner,
    and(...createDomainConstraints(goal.bindings)),
    { ...problem, unknowns: [...problem.unknowns, ...getBoundVariables(goal)] },
    step,
  );
}

/**
 * Adds the inlined body of a call, or the component equations of an equation between compound values. `goal` is kept,
 * because the added goals may be weaker.
 */
export function planUnfolding(planner: PlanningContext, problem: EnumerationProblem, goal: Term): PlanStep | undefined {
  if (problem.expanded.has(goal)) return undefined;
  const call = isOperation(goal, 'not') ? goal.args[0]! : goal;
  if (call.kind !== 'call') {
    const equations = deriveComponentEquations(goal, problem.unknowns);
    return equations.length > 0
      ? trackDefinedness(planner, goal, problem, planner.planProblem(addGoals(problem, goal, equations)))
      : undefined;
  }
  if (isRecursive(call.func)) return undefined;
  const body = inlineFunction(call.func, call.args);
  return trackDefinedness(
    planner,
    createArgumentCheck(call),
    problem,
    planner.planProblem(addGoals(problem, goal, [call === goal ? body : not(body)])),
  );
}

/** Plans a goal that equates a known sequence with a concatenation of unknown ones, by trying each split index. */
export function planConcatenationSplit(
  planner: PlanningContext,
  problem: EnumerationProblem,
  goal: Term,
): PlanStep | undefined {
  if (!isOperation(goal, '=') || hasHook(goal) || problem.expanded.has(goal)) return undefined;
  const hasUnknowns = (term: Term): boolean => hasFreeVariable(term, problem.unknowns);
  const [concatenation, knownSequence] = (hasUnknowns(goal.args[0]!) ? goal.args : goal.args.toReversed()) as [
    Term,
    Term,
  ];
  if (hasUnknowns(knownSequence) || knownSequence.type.kind !== 'seq' || !isOperation(concatenation, 'conc'))
    return undefined;
  const [first, ...others] = concatenation.args as [Term, ...Term[]];
  const rest = others.length === 1 ? others[0]! : { ...concatenation, args: others };
  // A subsequence need not satisfy the invariants of the sequence type.
  const type: Type = { kind: 'seq', of: knownSequence.type.of };
  const [prefix, suffix] = [
    { name: 'front', type },
    { name: 'back', type },
  ];
  const [prefixSlot, suffixSlot, code] = [
    planner.getSlot(prefix),
    planner.getSlot(suffix),
    planner.compileTerm(knownSequence),
  ];
  const next = planner.planProblem(
    replaceGoal(problem, goal, compare('=', first, reference(prefix)), compare('=', rest, reference(suffix))),
  );
  return trackDefinedness(planner, goal, problem, (run) => {
    const items = code(run.values);
    if (!isSeq(items)) return markUndefined(run);
    for (let splitIndex = 0; splitIndex <= items.length; splitIndex++) {
      chargeSteps(2 + (items.length >> 2));
      run.values[prefixSlot] = items.slice(0, splitIndex);
      run.values[suffixSlot] = items.slice(splitIndex);
      if (next(run)) return true;
    }
    return false;
  });
}
