// Infers the domain of a bound variable from the comparisons in the condition of its binder.
import { toNegationNormalForm } from '../../../logic/analysis/normal-form.js';
import {
  getConjuncts,
  isComparison,
  isOperation,
  not as negation,
  SWAPPED_COMPARISONS,
} from '../../../logic/terms/build.js';
import type { Binding, Bound, Term, Variable } from '../../../logic/terms/term.js';
import { hasFreeVariable, memoizeByIdentity } from '../../../logic/terms/traverse.js';
import { addConstant, createLiteral, floor, negate } from '../formulas/arithmetic.js';
import { and, type Expr, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import { cutOffUnless, requireEncodable } from './approximate.js';
import { encodeIntegerRange, extractOperand } from './operands.js';
import type { EncodingContext } from './context.js';
import { createSingleton, type GuardedList, listIntegersBetween, mapList } from './guarded-list.js';
import type { EncodingScope } from './scope.js';
import {
  assumeDefined,
  createNumberValue,
  createSetVariant,
  createValue,
  findCase,
  guardValue,
  isDefined,
  type SymbolicValue,
} from './symbolic-value.js';
import { enumerateType } from './type-domains.js';

/** Returns conjuncts that must be true or undefined for an instance to affect the binder's result. */
const getRelevanceConditions = memoizeByIdentity(({ binder, condition }: Bound): Term[] =>
  getConjuncts(toNegationNormalForm(binder === 'forall' ? negation(condition) : condition)),
);

/** Returns the conjuncts of the form `variable op limit` in which `limit` contains no variable of `bindings`. */
function findVariableLimits(
  variable: Variable,
  term: Bound,
  bindings: readonly Binding[],
): { op: string; limit: Term }[] {
  const unboundVariables = bindings.map((binding) => binding.variable);
  return getRelevanceConditions(term).flatMap((goal) => {
    if (!isComparison(goal) && !isOperation(goal, 'inset')) return [];
    return [goal.op, goal.op === 'inset' ? undefined : SWAPPED_COMPARISONS[goal.op]].flatMap((op, side) => {
      const [operand, limit] = [goal.args[side]!, goal.args[1 - side]!];
      const isLimit =
        operand.kind === 'variable' && operand.variable === variable && !hasFreeVariable(limit, unboundVariables);
      return op && isLimit ? [{ op, limit }] : [];
    });
  });
}

/**
 * For a variable that ranges over a type, returns a superset of the values that affect the result. It is finite if the
 * condition bounds the variable.
 */
export function inferDomain(
  context: EncodingContext,
  term: Bound,
  bindings: readonly Binding[],
  scope: EncodingScope,
): SymbolicValue {
  const { variable } = bindings[0]!;
  const { type } = variable;
  const limits = findVariableLimits(variable, term, bindings);
  const createSet = (members: GuardedList<SymbolicValue>): SymbolicValue =>
    createValue(createSetVariant(() => members));
  const directLimit = limits.find(({ op }) => op === '=') ?? limits.find(({ op }) => op === 'inset');
  if (directLimit) {
    const value = scope.encodeTerm(directLimit.limit);
    const set =
      directLimit.op === '=' ? guardValue(isDefined(value), createSet(createSingleton(assumeDefined(value)))) : value;
    return requireEncodable(context, findCase(set, 'set')?.guard ?? SMT_FALSE, set);
  }
  if (type.kind !== 'int') return createSet(enumerateType(type, context.freshValues.getEnumCode));
  const lowerBounds = type.min === undefined ? [] : [createLiteral(type.min)];
  const upperBounds: Expr[] = [];
  let definedness = SMT_TRUE;
  for (const { op, limit } of limits) {
    const bound = op === '<>' ? undefined : extractOperand(scope.encodeTerm(limit), 'number');
    if (!bound) continue;
    definedness = and(definedness, bound.guard);
    const [roundedDown, roundedUp] = [floor(bound.item), negate(floor(negate(bound.item)))];
    if (op.startsWith('<')) upperBounds.push(op === '<' ? addConstant(roundedUp, -1) : roundedDown);
    else lowerBounds.push(op === '>' ? addConstant(roundedDown, 1) : roundedUp);
  }
  if (lowerBounds.length === 0 || upperBounds.length === 0)
    return createSet(enumerateType(type, context.freshValues.getEnumCode));
  const low = lowerBounds.reduce((a, b) => (a.low >= b.low ? a : b));
  const high = upperBounds.reduce((a, b) => (a.high <= b.high ? a : b));
  if (term.binder === 'forall' || term.binder === 'exists')
    return requireEncodable(
      context,
      definedness,
      createSet(mapList(listIntegersBetween(low, high), createNumberValue)),
    );
  const { members, isExact } = encodeIntegerRange(low, high, context.sizeBound);
  return cutOffUnless(isExact, requireEncodable(context, definedness, createSet(members())));
}
