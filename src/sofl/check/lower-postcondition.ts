import { findDirectDefinition } from '../../logic/analysis/definitions.js';
import {
  and,
  getConjuncts,
  FALSE,
  isOperation,
  letIn,
  not,
  or,
  createQuantifier,
  reference,
  TRUE,
} from '../../logic/terms/build.js';
import type { Binding, Term, Variable } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { BOOL } from '../../logic/terms/type.js';
import { CompileError } from '../diagnostic-collector.js';
import type { Process } from '../specification.js';
import type { ConditionClauses } from '../syntax/tree.js';
import { requireDistinctNames } from './name-errors.js';
import type { Scope } from './scope.js';

/**
 * Binds `locals` around `body`: with `let` if an equation in `conditions` defines the local (the one-point rule), and
 * otherwise with `exists`. If `includeConditions` is true, the remaining `conditions` are conjoined with `body`.
 */
function bindLocals(
  locals: readonly Variable[],
  conditions: readonly Term[],
  body: Term,
  includeConditions: boolean,
): Term {
  const used = locals.filter(
    (local) => hasFreeVariable(body, [local]) || conditions.some((term) => hasFreeVariable(term, [local])),
  );
  const getOtherLocals = (local: Variable): Variable[] => used.filter((other) => other !== local);
  const findMemberships = (term: Term): [Variable, Term][] => {
    if (!isOperation(term, 'inset')) return [];
    const [member, set] = term.args as [Term, Term];
    return member.kind === 'variable' && used.includes(member.variable) && !hasFreeVariable(set, used)
      ? [[member.variable, set]]
      : [];
  };
  if (used.length === 0) return includeConditions ? and(...conditions, body) : body;
  for (const equation of conditions) {
    const definition = findDirectDefinition(equation, used);
    if (!definition) continue;
    const { unknown: local, value } = definition;
    const typeConstraint: Term =
      value.type === local.type ? TRUE : { kind: 'is', of: reference(local), tested: local.type, type: BOOL };
    const inner = bindLocals(
      getOtherLocals(local),
      [typeConstraint, ...conditions.filter((term) => term !== equation)],
      body,
      includeConditions,
    );
    return hasFreeVariable(inner, [local]) ? letIn(local, value, inner) : inner;
  }
  const [variable, domain] = conditions.flatMap(findMemberships)[0] ?? [used[0]!, undefined];
  const binding: Binding = { variable, domain };
  const typeConstraint: Term = domain
    ? { kind: 'is', of: reference(variable), tested: variable.type, type: BOOL }
    : TRUE;
  return createQuantifier(
    'exists',
    [binding],
    bindLocals(getOtherLocals(variable), [typeConstraint, ...conditions], body, true),
  );
}

/** Lowers the postcondition of a process or function, and its scenarios if it has a functional scenario form. */
export function lowerPostcondition(
  { post, locals = [], scenarios }: ConditionClauses,
  preScope: Scope,
  postScope: Scope,
): Pick<Process, 'post' | 'declaredScenarios'> {
  if (!scenarios) return { post: post ? postScope.lowerPredicate(post, FALSE) : TRUE, declaredScenarios: undefined };
  const names = locals.map(({ name }) => name);
  requireDistinctNames(names, 'a variable');
  const duplicate = names.find(({ text }) => preScope.hasVariable(text));
  if (duplicate)
    throw new CompileError('duplicate-name', `there is already a variable named '${duplicate.text}'`, duplicate.span);
  const variables = preScope
    .requireItemLimit(names)
    .map((_, i) => preScope.context.types.resolveVariable(locals[i]!, preScope.symbol));
  const guards: Term[] = [];
  const declaredScenarios = preScope.requireItemLimit(scenarios).map(({ test, defining, span }, i) => {
    if (!test && i < scenarios.length - 1)
      throw new CompileError('misplaced-others', "'others' must be the last scenario", {
        ...span,
        end: span.start + 6,
      });
    const condition = test ? preScope.bindVariables(variables).lowerPredicate(test, FALSE) : and(...guards.map(not));
    const result = postScope.bindVariables(variables).lowerPredicate(defining, FALSE);
    const guardLocals = variables.filter((variable) => hasFreeVariable(condition, [variable]));
    const resultLocals = variables.filter((variable) => !guardLocals.includes(variable));
    const guard = guardLocals.length > 0 ? bindLocals(guardLocals, getConjuncts(condition), TRUE, true) : condition;
    const closedResult = hasFreeVariable(result, resultLocals)
      ? bindLocals(resultLocals, getConjuncts(result), TRUE, true)
      : result;
    guards.push(guard);
    return {
      guard,
      defining: hasFreeVariable(closedResult, guardLocals)
        ? bindLocals(guardLocals, getConjuncts(condition), closedResult, false)
        : closedResult,
      others: !test,
    };
  });
  return { post: or(...declaredScenarios.map(({ guard, defining }) => and(guard, defining))), declaredScenarios };
}
