// Term constructors, each named after the node or operator that it builds, and the matching predicates.
import type { Num } from '../values/number.js';
import type { Binding, Comparison, Operation, Operator, Term, Variable } from './term.js';
import { BOOL, INT, REAL, type Field, type Type } from './type.js';
import type { Value } from '../values/value.js';

export function constant(value: Value, type: Type): Term {
  return { kind: 'constant', value, type };
}

export const TRUE: Term = constant(true, BOOL);
export const FALSE: Term = constant(false, BOOL);

export function numeral(value: Num): Term {
  return constant(value, typeof value === 'object' ? REAL : INT);
}

export function reference(variable: Variable): Term {
  return { kind: 'variable', variable, type: variable.type };
}

export function operation(op: Operator, type: Type, ...args: Term[]): Term {
  return { kind: 'operation', op, type, args };
}

export function isOperation<Op extends Operator>(term: Term, ...ops: Op[]): term is Operation & { readonly op: Op } {
  return term.kind === 'operation' && ops.includes(term.op as Op);
}

export function isVariable(term: Term | undefined, variable: Variable): boolean {
  return term?.kind === 'variable' && term.variable === variable;
}

/** Returns true if `term` has the form `op(variable, ...)` for one of `ops`. */
export function isAppliedTo(term: Term | undefined, variable: Variable, ...ops: Operator[]): boolean {
  return term?.kind === 'operation' && ops.includes(term.op) && isVariable(term.args[0], variable);
}

export function isConstant(term: Term, value: Value): boolean {
  return term.kind === 'constant' && term.value === value;
}

export function compare(op: Comparison, left: Term, right: Term): Term {
  return operation(op, BOOL, left, right);
}

export function arithmetic(op: '+' | '-' | '*', left: Term, right: Term): Term {
  return operation(op, left.type.kind === 'int' && right.type.kind === 'int' ? INT : REAL, left, right);
}

function flattenOperands(op: 'and' | 'or', term: Term): Term[] {
  if (term.kind === 'operation' && term.op === op) return term.args.flatMap((arg) => flattenOperands(op, arg));
  return isConstant(term, op === 'and') ? [] : [term];
}

export function getConjuncts(term: Term): Term[] {
  return flattenOperands('and', term);
}

export function getDisjuncts(term: Term): Term[] {
  return flattenOperands('or', term);
}

function createJunction(op: 'and' | 'or', terms: readonly Term[]): Term {
  const [neutral, absorbing] = op === 'and' ? [TRUE, FALSE] : [FALSE, TRUE];
  const args = [...new Set(terms.flatMap((term) => flattenOperands(op, term)))];
  if (args.some((arg) => isConstant(arg, op === 'or'))) return absorbing;
  return args.length > 1 ? { kind: 'operation', op, type: BOOL, args } : (args[0] ?? neutral);
}

export function and(...terms: Term[]): Term {
  return createJunction('and', terms);
}

export function or(...terms: Term[]): Term {
  return createJunction('or', terms);
}

export const NEGATED_COMPARISONS: Readonly<Record<Comparison, Comparison>> = {
  '=': '<>',
  '<>': '=',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
};

export function isComparison(term: Term): term is Operation & { readonly op: Comparison } {
  return term.kind === 'operation' && Object.hasOwn(NEGATED_COMPARISONS, term.op);
}

export function not(term: Term): Term {
  if (term.kind === 'constant' && typeof term.value === 'boolean') return term.value ? FALSE : TRUE;
  if (isComparison(term)) return { ...term, op: NEGATED_COMPARISONS[term.op] };
  return isOperation(term, 'not') ? term.args[0]! : operation('not', BOOL, term);
}

export function ifThenElse(condition: Term, whenTrue: Term, whenFalse: Term, type: Type = whenTrue.type): Term {
  if (condition.kind === 'constant') return condition.value ? whenTrue : whenFalse;
  return operation('if', type, condition, whenTrue, whenFalse);
}

export function letIn(variable: Variable, value: Term, body: Term): Term {
  return { kind: 'let', variable, value, body, type: body.type };
}

export function createQuantifier(binder: 'forall' | 'exists', bindings: readonly Binding[], condition: Term): Term {
  return bindings.length === 0 ? condition : { kind: 'bound', binder, bindings, condition, yields: [], type: BOOL };
}

export function createFieldAccess(of: Term, { name, type }: Field): Term {
  return { kind: 'field', of, name, type };
}

export function createTypeTest(of: Term, tested: Type): Term {
  return { kind: 'is', of, tested, type: BOOL };
}

export function createMembershipTest(item: Term, set: Term): Term {
  return operation('inset', BOOL, item, set);
}

/** Returns a set membership test `variable inset domain` for each of `bindings` that has a domain. */
export function createDomainConstraints(bindings: readonly Binding[]): Term[] {
  return bindings.flatMap(({ variable, domain }) => (domain ? createMembershipTest(reference(variable), domain) : []));
}

/** Maps each comparison operator to the equivalent operator for swapped operands. */
export const SWAPPED_COMPARISONS: Readonly<Record<Comparison, Comparison>> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};
