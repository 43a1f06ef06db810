// Narrowing, as in functional logic languages: a recursive predicate that consumes an unknown sequence in step with a
// known one is unfolded one element at a time, so the known sequence bounds the enumeration.
import { hasHook } from '../analysis/totality.js';
import {
  arithmetic,
  constant,
  isAppliedTo,
  isOperation,
  isVariable,
  numeral,
  operation,
  reference,
} from '../terms/build.js';
import type { Call, Term, Variable } from '../terms/term.js';
import { getReachableTerms, hasFreeVariable, inlineFunction, rewriteTerm } from '../terms/traverse.js';
import { BOOL, isSubtype, type Type } from '../terms/type.js';
import { isSeq } from '../values/value.js';
import { markUndefined, type EnumerationProblem, type PlanningContext, type PlanStep } from './plan.js';

/**
 * Returns true if `goal` calls a predicate on `unknown` and on known arguments, and the predicate equates the head of
 * `unknown` with a term and recurses on the tails of both `unknown` and a known sequence.
 */
function isBoundingCall(goal: Term, unknown: Variable, unknowns: readonly Variable[]): goal is Call {
  if (goal.kind !== 'call' || hasHook(goal)) return false;
  const { func, args } = goal;
  const index = args.findIndex((arg) => isVariable(arg, unknown));
  if (index < 0 || args.some((arg, i) => i !== index && hasFreeVariable(arg, unknowns))) return false;
  const terms = [...getReachableTerms(func.body)];
  const calls = terms.filter((term): term is Call => term.kind === 'call' && term.func === func);
  const consumed = func.parameters.filter((parameter, i) =>
    calls.every((call) => isAppliedTo(call.args[i], parameter, 'tl')),
  );
  const parameter = func.parameters[index]!;
  return (
    calls.length > 0 &&
    consumed.length > 1 &&
    consumed.includes(parameter) &&
    isSubtype(unknown.type, parameter.type) &&
    terms.some((term) => isOperation(term, '=') && term.args.some((side) => isHeadOf(side, parameter)))
  );
}

function isHeadOf(term: Term, sequence: Variable): boolean {
  if (isAppliedTo(term, sequence, 'hd')) return true;
  const index = isOperation(term, 'index') && isVariable(term.args[0], sequence) ? term.args[1]! : undefined;
  return index?.kind === 'constant' && index.value === 1;
}

function isEmptySequence(term: Term): boolean {
  if (term.kind === 'constant') return isSeq(term.value) && term.value.length === 0;
  return isOperation(term, 'seq') && term.args.length === 0;
}

/** Rewrites `goal` for `sequence = conc([head], tail)`, which is `whole`, reducing the operations on `sequence`. */
function substituteNonEmpty(goal: Term, sequence: Variable, head: Term, tail: Term, whole: Term): Term {
  return rewriteTerm(goal, (term) => {
    if (!hasFreeVariable(term, [sequence])) return term;
    if (term.kind === 'variable') return whole;
    if (isHeadOf(term, sequence)) return head;
    if (isAppliedTo(term, sequence, 'tl')) return tail;
    if (isAppliedTo(term, sequence, 'len')) return arithmetic('+', operation('len', term.type, tail), numeral(1));
    const isEmptinessTest =
      isOperation(term, '=', '<>') &&
      term.args.some(isEmptySequence) &&
      term.args.some((side) => isVariable(side, sequence));
    return isEmptinessTest ? constant(term.op === '<>', BOOL) : undefined;
  });
}

/** Plans the sequence `unknown` as either empty, or a head and a tail that satisfy the unfolded bounding calls. */
export function planNarrowing(
  planner: PlanningContext,
  problem: EnumerationProblem,
  unknown: Variable,
): PlanStep | undefined {
  if (unknown.type.kind !== 'seq') return undefined;
  const calls = problem.goals.filter((goal) => isBoundingCall(goal, unknown, problem.unknowns));
  if (calls.length === 0) return undefined;
  // The tail need not satisfy the invariants of the sequence type.
  const type: Type = { kind: 'seq', of: unknown.type.of };
  const [head, tail] = [
    { name: unknown.name, type: type.of },
    { name: unknown.name, type },
  ];
  const whole = operation('conc', type, operation('seq', type, reference(head)), reference(tail));

  // Each known argument is bound to a variable, so that terms do not grow with the depth of unfolding.
  const argumentSteps: PlanStep[] = [];
  const unfoldCall = ({ func, args }: Call): Term =>
    inlineFunction(
      func,
      args.map((arg, i) => {
        if (isVariable(arg, unknown)) return arg;
        const variable = { ...func.parameters[i]! };
        const [slot, evaluate] = [planner.getSlot(variable), planner.compileTerm(arg)];
        const checkType = planner.getTypeCheck(variable.type);
        argumentSteps.push(({ values }) => checkType((values[slot] = evaluate(values))));
        return reference(variable);
      }),
    );
  const goals = problem.goals
    .map((goal) => (calls.includes(goal as Call) ? unfoldCall(goal as Call) : goal))
    .map((goal) => substituteNonEmpty(goal, unknown, reference(head), reference(tail), whole));
  const tryCandidate = planner.planAssignment(problem, unknown);
  const tryNonEmpty = planner.planSubstitution({ ...problem, goals }, unknown, whole, [head, tail]);
  return (run) =>
    tryCandidate(run, []) || (argumentSteps.every((bind) => bind(run)) ? tryNonEmpty(run) : markUndefined(run));
}
