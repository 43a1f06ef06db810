import { inlineHeadLet, inlineCall } from '../logic/analysis/normal-form.js';
import { evaluateTerm } from '../logic/evaluate.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../logic/limits.js';
import { getConjuncts, getDisjuncts, isOperation, not, reference } from '../logic/terms/build.js';
import { printTerm, printValue } from '../logic/terms/print.js';
import type { Binding, Term, Variable } from '../logic/terms/term.js';
import {
  getBoundVariables,
  getChildren,
  getFreeVariables,
  isRecursive,
  hasFreeVariable,
} from '../logic/terms/traverse.js';
import { BUILTINS } from '../logic/values/builtins.js';
import type { ShadowScope } from './nondeterministic/binders.js';
import type { NondeterministicInterpreter } from './nondeterministic/interpreter.js';
import { getSetMembers } from './nondeterministic/shadow-value.js';
import { roundToDoubles } from './tolerance.js';

const MAX_DISPLAYED_VALUES = 10;

export interface Violation {
  /**
   * The smallest violated subterm, printed. It contains no values of the case, so it can serve as a deduplication key.
   */
  readonly violated: string;
  readonly values: { readonly term: string; readonly value: string }[];
}

type ScopedTerm = readonly [Term, ShadowScope];

/** Returns the smallest violated subterm of `predicate`, which must be false or undefined, and the values in it. */
export function explainViolation(
  predicate: Term,
  results: readonly Variable[],
  interpreter: NondeterministicInterpreter,
): Violation {
  const isViolated = ([term, scope]: ScopedTerm): boolean => !interpreter.mayHold(term, scope);
  const mentionsResults = (term: Term): boolean => hasFreeVariable(term, results);

  /** Returns the subterms and instances of `term` whose violation would explain that of `term`. */
  const getCandidates = ([term, scope]: ScopedTerm): ScopedTerm[] => {
    const toScopedTerms = (terms: readonly Term[]): ScopedTerm[] => terms.map((part) => [part, scope]);
    const top = inlineHeadLet(term);
    if (top !== term) return getCandidates([top, scope]).concat(term.kind === 'let' ? toScopedTerms([top]) : []);
    if (isOperation(term, 'and')) return toScopedTerms(getConjuncts(term));
    if (isOperation(term, 'if')) {
      const truths = interpreter.getTruthValues(term.args[0]!, scope);
      return toScopedTerms(truths[0] === undefined ? [] : [term.args[truths[0] ? 1 : 2]!]);
    }
    if (isOperation(term, 'or')) {
      const applicable = getDisjuncts(term).filter((disjunct) =>
        getConjuncts(disjunct).every((part) => mentionsResults(part) || !isViolated([part, scope])),
      );
      return applicable.length === 1 ? toScopedTerms(applicable) : [];
    }
    if (term.kind === 'bound' && term.binder === 'forall' && term.bindings[0]?.domain) {
      const [{ variable, domain }, ...bindings] = term.bindings as [Binding, ...Binding[]];
      const rest = bindings.length > 0 ? { ...term, bindings } : term.condition;
      const members = getSetMembers(interpreter.getOutcomes(domain!, scope)[0]!) ?? [];
      return members.map((member) => [rest, new Map(scope).set(variable, member)]);
    }
    const call = isOperation(term, 'not') ? term.args[0]! : term;
    return call.kind === 'call' && !isRecursive(call.func)
      ? toScopedTerms([inlineCall(call, (body) => (call === term ? body : not(body)))])
      : [];
  };

  let violation: ScopedTerm = [predicate, interpreter.scope];
  // If the step limit is reached, the subterm found so far is still a valid explanation.
  tryWithinStepLimit(() => {
    for (
      let inner = getCandidates(violation).find(isViolated);
      inner;
      inner = getCandidates(violation).find(isViolated)
    )
      violation = inner;
  }, undefined);
  return { violated: printTerm(violation[0]), values: getTermValues(violation) };
}

/** Returns the printed values of the operands of `condition`, then of its free variables. */
function getTermValues([condition, scope]: ScopedTerm): Violation['values'] {
  const subject = isOperation(condition, 'not') ? condition.args[0]! : condition;
  const operands = getChildren(subject).filter(
    (part) => !hasFreeVariable(part, getBoundVariables(subject)) && getFreeVariables(part).size > 0,
  );
  const parts = new Map(
    [...operands, ...[...getFreeVariables(condition)].map(reference)].map((part) => [printTerm(part), part]),
  );
  return [...parts].slice(0, MAX_DISPLAYED_VALUES).flatMap(([text, part]) => {
    const value = tryWithinStepLimit(
      (term) => evaluateTerm(term, { get: (variable) => scope.get(variable)?.exact }),
      part,
    );
    if (value instanceof EvaluationLimitError) return [];
    return {
      term: text,
      value: value === undefined ? 'undefined' : printValue(roundToDoubles(value, part.type), part.type),
    };
  });
}

/**
 * Returns an operand of a conjunct of `predicate` that is undefined for all results and choices, which makes the
 * conjunct undefined.
 */
export function findUndefinedOperand(
  predicate: Term,
  results: readonly Variable[],
  interpreter: NondeterministicInterpreter,
): Term | undefined {
  const isUndefined = (term: Term): boolean =>
    !hasFreeVariable(term, results) &&
    tryWithinStepLimit(
      (part) => interpreter.getOutcomes(part, interpreter.scope).every(({ exact }) => exact === undefined),
      term,
    ) === true;
  const findInnermost = (term: Term): Term => {
    const inner = term.kind === 'operation' && term.op in BUILTINS ? term.args.find(isUndefined) : undefined;
    return inner ? findInnermost(inner) : term;
  };
  const part = getConjuncts(predicate)
    .flatMap((conjunct) => (conjunct.kind === 'operation' && conjunct.op in BUILTINS ? conjunct.args : conjunct))
    .find(isUndefined);
  return part && interpreter.incompleteReason === undefined ? findInnermost(part) : undefined;
}
