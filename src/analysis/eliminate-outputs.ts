// Existential quantifier elimination over the result variables: the one-point rule, case splitting and heuristic
// instantiation.
import { inlineHeadLet } from '../logic/analysis/normal-form.js';
import { findEvaluableDefinition, findLinearDefinitions } from '../logic/enumeration/rewrites.js';
import {
  and,
  getConjuncts,
  constant,
  ifThenElse,
  isOperation,
  letIn,
  or,
  createQuantifier,
  reference,
  createTypeTest,
} from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { hasFreeVariable, substituteVariables } from '../logic/terms/traverse.js';
import { BOOL, isSubtype, getUnionMembers, type Type } from '../logic/terms/type.js';
import { MapValue, SetValue, type Value } from '../logic/values/value.js';
import { hasCollections } from '../solving/smt/encoding/fresh-values.js';

/** Maximum number of case splits for one defining condition. */
const MAX_SPLITS = 256;

const EMPTY_VALUES: Readonly<Partial<Record<Type['kind'], Value>>> = {
  nil: null,
  seq: [],
  set: new SetValue([]),
  map: new MapValue([], []),
};

/** A predicate on the inputs that implies that some results satisfy a condition. */
export interface FeasibilityCondition {
  readonly term: Term;
  /**
   * True if `term` is equivalent to the existence of such results; false if a collection was instantiated
   * heuristically.
   */
  readonly isExact: boolean;
}

/**
 * Eliminates `results` from `condition`: by substitution where an equation defines one, and otherwise by an existential
 * quantifier or, for a collection, by candidate witnesses. `getResultType` returns the type that each result must have.
 */
export function eliminateOutputs(
  condition: Term,
  results: readonly Variable[],
  inputVariables: readonly Variable[],
  getResultType: (result: Variable) => Type,
): FeasibilityCondition {
  let splitCount = 0;
  let isExact = true;

  const eliminateUnknowns = (terms: readonly Term[], candidates: readonly Variable[]): Term => {
    const goals = terms.flatMap((term) => flattenGoals(term, candidates));
    const unknowns = candidates.filter((unknown) => goals.some((goal) => hasFreeVariable(goal, [unknown])));
    if (unknowns.length === 0) return and(...goals);
    const groups = groupIndependentGoals(goals, unknowns);
    if (groups.length > 1) return and(...groups.map((group) => eliminateUnknowns(group, unknowns)));
    const replaceGoal = (goal: Term, replacement: Term): Term =>
      eliminateUnknowns([replacement, ...goals.filter((other) => other !== goal)], unknowns);
    const bindUnknown = (unknown: Variable, value: Term, rest: readonly Term[]): Term =>
      letIn(
        unknown,
        value,
        and(
          createTypeTest(reference(unknown), getResultType(unknown)),
          eliminateUnknowns(
            rest,
            unknowns.filter((other) => other !== unknown),
          ),
        ),
      );

    const findLinearCandidates = (): ReturnType<typeof findLinearDefinitions> =>
      findLinearDefinitions({ goals, unknowns, expanded: new Set(), next: () => false });
    const definition =
      goals.flatMap((goal) => findEvaluableDefinition(goal, unknowns) ?? [])[0] ??
      findLinearCandidates().find(({ value }) => !hasFreeVariable(value, unknowns));
    if (definition)
      return bindUnknown(
        definition.unknown,
        definition.value,
        goals.filter((goal) => goal !== definition.goal),
      );

    for (const goal of goals.filter((each) => hasFreeVariable(each, unknowns))) {
      if (isOperation(goal, 'or') && (splitCount += goal.args.length) <= MAX_SPLITS)
        return or(...goal.args.map((disjunct) => replaceGoal(goal, disjunct)));
      if (isOperation(goal, 'if') && !hasFreeVariable(goal.args[0]!, unknowns) && (splitCount += 2) <= MAX_SPLITS)
        return ifThenElse(goal.args[0]!, replaceGoal(goal, goal.args[1]!), replaceGoal(goal, goal.args[2]!), BOOL);
    }

    const collection = unknowns.find(({ type }) => hasCollections(type));
    if (!collection) {
      const bindings = unknowns.map((unknown) => ({
        variable: { ...unknown, type: getResultType(unknown) },
        domain: undefined,
      }));
      const renamed = new Map(unknowns.map((unknown, i) => [unknown, reference(bindings[i]!.variable)]));
      return createQuantifier('exists', bindings, substituteVariables(and(...goals), renamed));
    }
    isExact = false;
    return or(
      ...getWitnessCandidates(collection.type, inputVariables).flatMap((candidate) =>
        ++splitCount <= MAX_SPLITS ? bindUnknown(collection, candidate, goals) : [],
      ),
    );
  };

  return { term: eliminateUnknowns([condition], results), isExact };
}

/**
 * Partitions `goals` into groups that share no unknown, so that the number of case splits is a sum and not a product.
 */
function groupIndependentGoals(goals: readonly Term[], unknowns: readonly Variable[]): Term[][] {
  return unknowns.reduce(
    (groups, unknown) => {
      const linked = groups.filter((group) => group.some((goal) => hasFreeVariable(goal, [unknown])));
      return linked.length > 1 ? [...groups.filter((group) => !linked.includes(group)), linked.flat()] : groups;
    },
    goals.map((goal) => [goal]),
  );
}

function flattenGoals(term: Term, unknowns: readonly Variable[]): Term[] {
  const top = hasFreeVariable(term, unknowns) ? inlineHeadLet(term) : term;
  return isOperation(top, 'and')
    ? getConjuncts(top).flatMap((part) => flattenGoals(part, unknowns))
    : getConjuncts(top);
}

/** Returns the candidate witnesses of `type`: its empty values, and each of `inputVariables` that has that type. */
function getWitnessCandidates(type: Type, inputVariables: readonly Variable[]): Term[] {
  const empties = getUnionMembers(type).flatMap((member) =>
    member.kind in EMPTY_VALUES ? constant(EMPTY_VALUES[member.kind] as Value, member) : [],
  );
  return [...empties, ...inputVariables.filter((variable) => isSubtype(variable.type, type)).map(reference)];
}
