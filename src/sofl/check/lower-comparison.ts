import { and, compare, operation } from '../../logic/terms/build.js';
import type { Comparison, Term } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { BOOL, getElementType, getUnionMembers } from '../../logic/terms/type.js';
import type { ExprOf } from '../syntax/tree.js';
import { resolveAsType } from './lower-binders.js';
import { requireOverlap, requireCategory } from './operators.js';
import type { Scope } from './scope.js';
import { createComparisonBuilder } from './standard-library.js';

function lowerEquation(scope: Scope, op: '=' | '<>', left: Term, right: Term): Term {
  const { context, environment } = scope;
  if (left.kind === 'constant' && right.kind !== 'constant') requireOverlap(left, right.type);
  else if (left.type.kind !== 'enum' || left.kind !== 'constant') requireOverlap(right, left.type);
  for (const [target, value] of [
    [left, right],
    [right, left],
  ] as const) {
    context.nilInference.recordValueFlow(context.nilInference.findTarget(target), target.type, value);
    if (op !== '=' || target.kind !== 'variable' || !environment.results?.includes(target.variable)) continue;
    const { name } = target.variable;
    if (environment.outputs?.includes(target.variable)) {
      const isPortVariable = value.kind === 'variable' && !context.nilInference.getDeclarationNode(value.variable);
      if (!isPortVariable && getUnionMembers(value.type).some(({ kind }) => kind === 'nil'))
        context.nilInference.markNullable(target.variable, target.type);
    } else if (target === left && hasFreeVariable(value, [target.variable])) {
      const message = `'${name}' is the new value on both sides; the old value is written '~${name}'`;
      context.diagnostics.addVariant({ code: 'missing-old-state', message }, target.span!);
    }
  }
  return compare(op, left, right);
}

function lowerMembership(scope: Scope, { operands: [item, collection] }: ExprOf<'comparison'>, op: string): Term {
  const of = scope.lowerExpression(item!);
  const testedType = resolveAsType(scope, collection!);
  if (testedType) return { kind: 'is', of, tested: testedType, type: BOOL };
  const set = scope.lowerExpression(collection!);
  return operation('inset', BOOL, requireOverlap(of, getElementType(requireCategory(set, 'set', `'${op}'`))), set);
}

export function lowerComparison(scope: Scope, expr: ExprOf<'comparison'>): Term {
  const firstOperator = expr.ops[0]!.text;
  if (firstOperator === 'inset') return lowerMembership(scope, expr, firstOperator);
  if (firstOperator === 'notin')
    return operation('not', BOOL, { ...lowerMembership(scope, expr, firstOperator), span: expr.span });
  const terms = scope.lowerExpressions(expr.operands);
  if (firstOperator === '=' || firstOperator === '<>') return lowerEquation(scope, firstOperator, terms[0]!, terms[1]!);
  const createComparison = createComparisonBuilder(terms, `'${firstOperator}'`);
  return and(
    ...expr.ops.map(({ text }, i): Term => {
      const span = { ...expr.operands[i]!.span, end: expr.operands[i + 1]!.span.end };
      return { ...createComparison(text as Comparison, terms[i]!, terms[i + 1]!), span };
    }),
  );
}
