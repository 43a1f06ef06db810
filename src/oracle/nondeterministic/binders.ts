import { inlineHeadLet } from '../../logic/analysis/normal-form.js';
import { hasChoice } from '../../logic/analysis/totality.js';
import { backend } from '../../logic/compiler/compiler.js';
import { planEnumeration, type Enumerator } from '../../logic/enumeration/enumerate.js';
import { getFiniteValues } from '../../logic/enumeration/finite.js';
import { getPolynomialConstraints } from '../../logic/enumeration/polynomial.js';
import { findEvaluableDefinition } from '../../logic/enumeration/rewrites.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import { and, getConjuncts, createDomainConstraints, isOperation, not } from '../../logic/terms/build.js';
import type { Binding, Bound, Term, Variable } from '../../logic/terms/term.js';
import { createSubtermTest, getFreeVariables, memoizeByIdentity } from '../../logic/terms/traverse.js';
import type { Type } from '../../logic/terms/type.js';
import { COMPREHENSIONS } from '../../logic/values/builtins.js';
import { add, ceiling, divide, floor, isNum, negate, subtract, type Num } from '../../logic/values/number.js';
import { areValuesEqual, createSetValue, type Value } from '../../logic/values/value.js';
import { hasReals } from '../tolerance.js';
import {
  createExactValue,
  applyToShadowValues,
  checkOutcomeLimit,
  getSetMembers,
  type ShadowValue,
} from './shadow-value.js';

export type ShadowScope = ReadonlyMap<Variable, ShadowValue>;
export type Truth = boolean | undefined;

/** The part of the interpreter that binder evaluation calls back into. */
export interface TermInterpreter {
  getOutcomes(term: Term, scope: ShadowScope): ShadowValue[];
  getTruthValues(term: Term, scope: ShadowScope): Truth[];
  conformsTo(value: ShadowValue, type: Type): boolean;
  /** Values that occur in the implementation's results, used as candidate witnesses. */
  readonly hints: readonly ShadowValue[];
  /** Records that the set of outcomes may be incomplete. */
  markIncomplete(reason: string): void;
}

/** Maximum number of instances enumerated for a binder over an infinite type. */
const MAX_INSTANCES = 2000;

/** Kleene's `or` if `deciding` is true, and `and` if it is false. */
export function combineKleene(deciding: boolean, a: Truth, b: Truth): Truth {
  return a === deciding || b === deciding ? deciding : a === undefined ? a : b;
}

export function getBinderOutcomes(interpreter: TermInterpreter, term: Bound, scope: ShadowScope): ShadowValue[] {
  /**
   * Folds `step` over the binder's instances, tracking the set of possible states. An undefined domain counts as one
   * undefined instance.
   */
  const foldInstances = <S>(
    initial: S,
    step: (state: S, truth: Truth, instance: ShadowScope) => S[],
    final?: S,
  ): S[] => {
    const foldBindings = (bindings: readonly Binding[], outer: ShadowScope, states: S[]): S[] => {
      const advanceStates = (truths: Truth[]): S[] =>
        checkOutcomeLimit([
          ...new Set(states.flatMap((state) => truths.flatMap((truth) => step(state, truth, outer)))),
        ]);
      if (states.length === 1 && states[0] === final && final !== undefined) return states;
      if (bindings.length === 0) return advanceStates(interpreter.getTruthValues(term.condition, outer));
      const { variable, domain } = bindings[0]!;
      const listed = getFiniteValues(variable.type)?.map(createExactValue);
      if (!domain && !listed)
        return enumerateInstances(interpreter, term, bindings, outer).reduce(
          (before, inner) => foldBindings([], inner, before),
          states,
        );
      const ranges = domain ? interpreter.getOutcomes(domain, outer).map(getSetMembers) : [listed];
      const foldMembers = (members: ShadowValue[]): S[] =>
        members.reduce(
          (before, member) => foldBindings(bindings.slice(1), new Map(outer).set(variable, member), before),
          states,
        );
      return [...new Set(ranges.flatMap((members) => (members ? foldMembers(members) : advanceStates([undefined]))))];
    };
    return foldBindings(term.bindings, scope, [initial]);
  };

  const { binder, yields } = term;
  switch (binder) {
    case 'forall':
    case 'exists': {
      const deciding = binder === 'exists';
      return foldInstances<Truth>(!deciding, (state, truth) => [combineKleene(deciding, state, truth)], deciding).map(
        createExactValue,
      );
    }
    case 'unique': {
      // The state is the number of true instances, capped at 2, plus 0.5 if an instance was undefined.
      const counts = foldInstances(
        0,
        (count, truth) => [Math.min(2, truth === undefined ? Math.floor(count) + 0.5 : count + Number(truth))],
        2,
      );
      return counts.map((count) => createExactValue(Number.isInteger(count) ? count === 1 : undefined));
    }
    case 'choose': {
      const chosen: ShadowValue[] = [];
      const getSolutionRows = foldInstances(false, (state, truth, instance) => {
        if (truth) chosen.push(...interpreter.getOutcomes(yields[0]!, instance));
        return [state || truth === true];
      });
      return getSolutionRows.includes(false) ? [...chosen, createExactValue(undefined)] : chosen;
    }
    default: {
      const lists = foldInstances<ShadowValue[] | undefined>([], (list, truth, instance) => {
        if (!list || !truth) return [truth === false ? list : undefined];
        return getCartesianProduct(yields.map((part) => interpreter.getOutcomes(part, instance))).map((row) => [
          ...list,
          ...row,
        ]);
      });
      return lists.map((list) =>
        list ? applyToShadowValues(list, COMPREHENSIONS[binder]) : createExactValue(undefined),
      );
    }
  }
}

export function getCartesianProduct<T>(lists: readonly (readonly T[])[]): T[][] {
  return lists.reduce<T[][]>(
    (rows, list) => checkOutcomeLimit(rows.flatMap((row) => list.map((item) => [...row, item]))),
    [[]],
  );
}

export const mayRound = createSubtermTest((term) => hasReals(term.type));

/**
 * Returns the goals that a relevant instance satisfies, an `exact` search over all of them, and a `relaxed` search over
 * those that depend on neither choice nor rounding.
 */
const getBinderSearches = memoizeByIdentity((term: Bound) =>
  memoizeByIdentity(({ variable: first }: Binding) => {
    const bindings = term.bindings.slice(term.bindings.findIndex(({ variable }) => variable === first));
    const unknowns = bindings.map(({ variable }) => variable);
    const goals = [
      ...createDomainConstraints(bindings),
      ...getConjuncts(inlineHeadLet(term.binder === 'forall' ? not(term.condition) : term.condition)),
    ];
    const deterministicGoals = goals.filter(
      (goal) => !hasChoice(goal) && (!mayRound(goal) || findEvaluableDefinition(goal, unknowns)),
    );
    const known = [...getFreeVariables(and(...goals))].filter((free) => !unknowns.includes(free));
    const planGoalSearch = (selectedGoals: Term[]): Enumerator =>
      planEnumeration(backend, known, unknowns, and(...selectedGoals));
    return { unknowns, goals, known, relaxed: planGoalSearch(deterministicGoals), exact: planGoalSearch(goals) };
  }),
);

/**
 * Returns the integer values of `unknown` that may satisfy a linear equation over reals in `goals`, such as `price = k
 * / 100`: the floor and ceiling of its root. Returns undefined if the rounding tolerance also admits their neighbours.
 */
function findIntegersNearRoot(
  interpreter: TermInterpreter,
  unknown: Variable,
  goals: readonly Term[],
  scope: ShadowScope,
): Num[] | undefined {
  if (unknown.type.kind !== 'int') return undefined;
  for (const goal of goals) {
    const [constraint] =
      isOperation(goal, '=') && mayRound(goal) && !hasChoice(goal) ? getPolynomialConstraints(goal, unknown) : [];
    if (constraint?.op !== '=' || constraint.polynomial.length !== 2) continue;
    const [rest, slope] = constraint.polynomial.map((term) => interpreter.getOutcomes(term, scope));
    const [a, b] = [rest![0]?.exact, slope![0]?.exact];
    const root = rest!.length === 1 && slope!.length === 1 && isNum(a) && isNum(b) ? divide(negate(a), b) : undefined;
    if (root === undefined) continue;
    const [low, high] = [floor(root), ceiling(root)];
    const isFalseAt = (value: Num): boolean =>
      interpreter
        .getTruthValues(goal, new Map(scope).set(unknown, createExactValue(value)))
        .every((truth) => truth === false);
    if (isFalseAt(subtract(low, 1)) && isFalseAt(add(high, 1))) return areValuesEqual(low, high) ? [low] : [low, high];
  }
  return undefined;
}

/** Returns a scope for each relevant instance of `bindings`, the first of which has an infinite type. */
function enumerateInstances(
  interpreter: TermInterpreter,
  term: Bound,
  bindings: readonly Binding[],
  scope: ShadowScope,
): ShadowScope[] {
  const { unknowns, goals, known, relaxed, exact } = getBinderSearches(term)(bindings[0]!);
  const toScopes = (rows: ShadowValue[][]): ShadowScope[] =>
    rows
      .filter((row) => row.every((value, i) => interpreter.conformsTo(value, unknowns[i]!.type)))
      .map((row): ShadowScope => new Map([...scope, ...row.map((value, i) => [unknowns[i]!, value] as const)]))
      .filter((inner) =>
        createDomainConstraints(bindings).every((condition) =>
          interpreter.getTruthValues(condition, inner).includes(true),
        ),
      );

  const definitions = unknowns.map((unknown) =>
    goals.map((goal) => findEvaluableDefinition(goal, unknowns)).find((d) => d?.unknown === unknown),
  );
  if (definitions.every((definition) => definition !== undefined)) {
    return toScopes(getCartesianProduct(definitions.map(({ value }) => interpreter.getOutcomes(value, scope))));
  }
  const near = unknowns.length === 1 ? findIntegersNearRoot(interpreter, unknowns[0]!, goals, scope) : undefined;
  if (near) return toScopes(near.map((value) => [createExactValue(value)]));
  const values = known.map((variable) => scope.get(variable)!.exact);
  const rows: Value[][] = [];
  const collectSolutions = (search: Enumerator, exhaustive: boolean): boolean => {
    const maxRowCount = rows.length + MAX_INSTANCES;
    const visitSolution = (solution: readonly (Value | undefined)[]): boolean =>
      rows.push(solution.slice(known.length, known.length + unknowns.length) as Value[]) >= maxRowCount;
    return search(values, visitSolution, exhaustive).complete && rows.length < maxRowCount;
  };
  const getSolutionRows = (): ShadowValue[][] =>
    createSetValue(rows).items.map((row) => (row as Value[]).map(createExactValue));
  if (collectSolutions(relaxed, true)) return toScopes(getSolutionRows());
  rows.length = 0;
  // The exact search is complete only if its goals depend on no choice and on no real result of the implementation.
  const areBoundsExact = !goals.some(hasChoice) && known.every((variable) => scope.get(variable)!.sources === 0);
  if (collectSolutions(exact, false) && areBoundsExact) return toScopes(getSolutionRows());
  interpreter.markIncomplete(`the values of ${unknowns.map(({ name }) => name).join(', ')} cannot be enumerated`);
  if (term.binder !== 'exists' && term.binder !== 'choose')
    throw new EvaluationLimitError('a binder over an infinite type depends on a choice or on rounding');
  return toScopes([...getSolutionRows(), ...(unknowns.length === 1 ? interpreter.hints.map((hint) => [hint]) : [])]);
}
