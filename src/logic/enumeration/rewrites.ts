import {
  and,
  compare,
  constant,
  createFieldAccess,
  createDomainConstraints,
  isOperation,
  createMembershipTest,
  numeral,
  operation,
  createQuantifier,
  reference,
  createTypeTest,
} from '../terms/build.js';
import { abs, compareNumbers, divide } from '../values/number.js';
import type { Bound, Call, Term, Variable } from '../terms/term.js';
import { findDirectDefinition, type Definition } from '../analysis/definitions.js';
import { hasHook } from '../analysis/totality.js';
import { hasFreeVariable, rewriteTerm, substituteVariables } from '../terms/traverse.js';
import { BOOL, INT, isNumeric, isSubtype, NAT0, type RecordType } from '../terms/type.js';
import { getFiniteValues } from './finite.js';
import { getConstantNumber, getPolynomialConstraints, addTerms, multiplyTerms } from './polynomial.js';
import type { EnumerationProblem } from './plan.js';

/** Maximum number of goals that one projection adds. */
const MAX_PROJECTED_GOALS = 16;

/** Returns the definition in a `goal` of the form `x = e`, `b` or `not b`, where `e` contains no unknowns or hooks. */
export function findEvaluableDefinition(goal: Term, unknowns: readonly Variable[]): Definition | undefined {
  const [subject, truth] = isOperation(goal, 'not') ? [goal.args[0]!, false] : [goal, true];
  const equation = isOperation(goal, '=') ? goal : compare('=', subject, constant(truth, BOOL));
  const definition = findDirectDefinition(equation, unknowns);
  return definition && !hasHook(definition.value) ? { ...definition, goal } : undefined;
}

/** Returns true if `goal` has the form `unknown = e`, where `e` may contain other unknowns. */
export function isDefinitionOf(unknown: Variable, goal: Term): boolean {
  if (!isOperation(goal, '=') || hasHook(goal)) return false;
  return goal.args.some(
    (side, i) =>
      side.kind === 'variable' && side.variable === unknown && !hasFreeVariable(goal.args[1 - i]!, [unknown]),
  );
}

/**
 * Solves each equation that is linear in a numeric unknown with a constant coefficient. The value may contain other
 * unknowns.
 */
export function findLinearDefinitions({ goals, unknowns }: EnumerationProblem): Definition[] {
  return goals.flatMap((goal) =>
    unknowns.flatMap((unknown) => {
      const [constraint] = isNumeric(unknown.type) && !hasHook(goal) ? getPolynomialConstraints(goal, unknown) : [];
      const slope =
        constraint?.op === '=' && constraint.polynomial.length === 2 && getConstantNumber(constraint.polynomial[1]!);
      return slope
        ? { unknown, value: multiplyTerms(numeral(divide(-1, slope)!), constraint.polynomial[0]!), goal }
        : [];
    }),
  );
}

/** Returns the goal `term >= min` if the variable's type is `nat` or `nat0`. */
export function getRangeGoals({ type }: Variable, term: Term): Term[] {
  return type.kind === 'int' && type.min !== undefined ? [compare('>=', term, numeral(type.min))] : [];
}

/**
 * Eliminates `unknown` from the linear inequalities by Fourier-Motzkin elimination, and returns the implied goals on
 * the other unknowns.
 */
export function projectInequalities({ goals, unknowns }: EnumerationProblem, unknown: Variable): Term[] {
  const bounds = [...goals, ...getRangeGoals(unknown, reference(unknown))]
    .flatMap((goal) => (hasHook(goal) ? [] : getPolynomialConstraints(goal, unknown)))
    .flatMap(({ polynomial: [rest, coefficient, higher] }) => {
      const slope = coefficient && !higher && getConstantNumber(coefficient);
      return slope
        ? { upper: compareNumbers(slope, 0) > 0, rest: multiplyTerms(numeral(divide(1, abs(slope))!), rest!) }
        : [];
    });
  return bounds
    .flatMap((a) =>
      bounds.flatMap((b) => (a.upper && !b.upper ? compare('<=', addTerms(a.rest, b.rest), numeral(0)) : [])),
    )
    .filter((goal) => hasFreeVariable(goal, unknowns))
    .slice(0, MAX_PROJECTED_GOALS);
}

/**
 * Returns the goals on the components of a collection literal, union, concatenation or record that `goal` equates with
 * a known term.
 */
export function deriveComponentEquations(goal: Term, unknowns: readonly Variable[]): Term[] {
  if (!isOperation(goal, '=')) return [];
  const [constructed, knownTerm] = (hasFreeVariable(goal.args[0]!, unknowns) ? goal.args : goal.args.toReversed()) as [
    Term,
    Term,
  ];
  if (hasFreeVariable(knownTerm, unknowns)) return [];
  if (constructed.kind === 'record') {
    return (constructed.type as RecordType).fields.map((field, i) =>
      compare('=', constructed.args[i]!, createFieldAccess(knownTerm, field)),
    );
  }
  if (isOperation(constructed, 'set')) return constructed.args.map((item) => createMembershipTest(item, knownTerm));
  if (isOperation(constructed, 'union'))
    return constructed.args.map((part) => operation('subset', BOOL, part, knownTerm));
  if (isOperation(constructed, 'seq')) {
    return constructed.args.map((item, i) =>
      compare('=', item, operation('index', item.type, knownTerm, numeral(i + 1))),
    );
  }
  if (!isOperation(constructed, 'conc') || constructed.args.length !== 2) return [];
  const [prefix, suffix] = constructed.args as [Term, Term];
  const getLengthTerm = (seq: Term): Term =>
    isOperation(seq, 'seq') ? numeral(seq.args.length) : operation('len', NAT0, seq);
  const splitIndex = hasFreeVariable(getLengthTerm(prefix), unknowns)
    ? addTerms(getLengthTerm(knownTerm), multiplyTerms(numeral(-1), getLengthTerm(suffix)))
    : getLengthTerm(prefix);
  if (hasFreeVariable(splitIndex, unknowns)) return [];
  return [
    compare('=', prefix, operation('slice', knownTerm.type, knownTerm, numeral(1), splitIndex)),
    compare(
      '=',
      suffix,
      operation('slice', knownTerm.type, knownTerm, addTerms(splitIndex, numeral(1)), getLengthTerm(knownTerm)),
    ),
  ];
}

/**
 * Returns fresh variables for the bindings of an `exists`, and its condition over them. They must be fresh because the
 * term may be shared.
 */
export function skolemizeExistential({ bindings, condition }: Bound): { variables: Variable[]; goal: Term } {
  const variables = bindings.map(({ variable }) => ({ ...variable }));
  const renamed = new Map(bindings.map(({ variable }, i) => [variable, reference(variables[i]!)]));
  return { variables, goal: substituteVariables(and(...createDomainConstraints(bindings), condition), renamed) };
}

/**
 * Substitutes `value` for `variable` in `goal`. If `value` is a record constructor, a field access reduces to the
 * field's term.
 */
export function substituteUnknown(goal: Term, variable: Variable, value: Term): Term {
  return rewriteTerm(goal, (term) => {
    if (!hasFreeVariable(term, [variable])) return term;
    if (term.kind === 'variable') return value;
    if (term.kind !== 'field' || term.of.kind !== 'variable' || value.kind !== 'record') return undefined;
    return value.args[(value.type as RecordType).fields.findIndex(({ name }) => name === term.name)];
  });
}

/** Returns a term that is total only if the arguments of `call` provably belong to the parameter types. */
export function createArgumentCheck(call: Call): Term {
  const areSubtypes = call.args.every((arg, i) => isSubtype(arg.type, call.func.parameters[i]!.type));
  return areSubtypes ? and(...call.args.map((arg) => createTypeTest(arg, arg.type))) : call;
}

/**
 * Rewrites `item inset set`, for a range or an infinite comprehension, as a predicate that does not construct the set.
 */
export function rewriteMembership(item: Term, set: Term): Term | undefined {
  if (isOperation(set, 'setRange') && item.type.kind === 'int') {
    const [low, high] = set.args as [Term, Term];
    // A single atom, so that it is undefined if either endpoint is undefined.
    return compare(
      '<=',
      operation('abs', INT, addTerms(multiplyTerms(numeral(2), item), multiplyTerms(numeral(-1), addTerms(low, high)))),
      addTerms(high, multiplyTerms(numeral(-1), low)),
    );
  }
  if (
    set.kind !== 'bound' ||
    set.binder !== 'set' ||
    set.bindings.every(({ variable, domain }) => domain || getFiniteValues(variable.type))
  )
    return undefined;
  return createQuantifier('exists', set.bindings, and(set.condition, compare('=', item, set.yields[0]!)));
}
