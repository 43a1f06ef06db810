// Lowering of `e(args)`, `e.field` and `modify(...)`.
import { and, compare, operation } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import type { Func, Term, Variable } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { BOOL, getUnionMembers, UNIVERSAL, type Field, type Type } from '../../logic/terms/type.js';
import type { Span } from '../../source/source-file.js';
import { createSpellingVariant, CompileError } from '../diagnostic-collector.js';
import { MAX_NESTING } from '../limits.js';
import { toQualifiedName, type Expr, type ExprOf, type Name, type QualifiedName } from '../syntax/tree.js';
import { indexField } from './index-names.js';
import { createUnknownNameError } from './name-errors.js';
import {
  applyBuiltin,
  getOperatorFunctionNames,
  createBoundTest,
  requireArgumentCount,
  requireOverlap,
  type TypedBuiltin,
} from './operators.js';
import type { Scope } from './scope.js';
import { LIBRARY_RULES } from './standard-library.js';
import { isDynamicType, joinTypes, hasTypeOverlap, narrowType } from './type-algebra.js';

function findFields(of: Term, name: Name): Field[] {
  const fields = getUnionMembers(of.type).flatMap((type) => (type.kind === 'record' ? type.fields : []));
  const matches = fields.filter((field) => field.name === name.text);
  if (matches.length > 0) return matches;
  if (isDynamicType(of.type)) return [{ name: name.text, type: UNIVERSAL }];
  const fieldNames = fields.map((field) => field.name);
  throw createUnknownNameError('field', name, fieldNames, `${printType(of.type)} has no field '${name.text}'`);
}

export function selectField(of: Term, name: Name): Term {
  return { kind: 'field', of, name: name.text, type: joinTypes(findFields(of, name).map(({ type }) => type)) };
}

export function lowerModify(scope: Scope, { of, changes }: ExprOf<'modify'>): Term {
  return scope.runAtDepth(changes.length, of.span, () =>
    changes.reduce((record: Term, { name, value }): Term => {
      if (scope.context.index) indexField(scope.context.index, record.type, name);
      const to = checkArgument(scope, scope.lowerExpression(value), findFields(record, name)[0]!);
      return { kind: 'modify', of: record, name: name.text, to, type: record.type };
    }, scope.lowerExpression(of)),
  );
}

function checkArgument(scope: Scope, value: Term, parameter: Variable | Field): Term {
  scope.context.nilInference.recordValueFlow(parameter, parameter.type, value);
  return requireOverlap(value, parameter.type);
}

function checkArguments(
  scope: Scope,
  calleeName: string,
  parameters: readonly Variable[],
  args: readonly Term[],
  span: Span,
): Term[] {
  requireArgumentCount(calleeName, parameters.length, args.length, span);
  return args.map((arg, i) => checkArgument(scope, arg, parameters[i]!));
}

/** Lowers a call of `func`. `func` is undefined if its declaration has a syntax error; the call is then not checked. */
export function lowerCall(scope: Scope, func: Func | undefined, args: readonly Term[], span: Span): Term {
  if (!func) return operation('undefined', UNIVERSAL);
  return { kind: 'call', func, args: checkArguments(scope, func.name, func.parameters, args, span), type: func.result };
}

function isIndexable(type: Type): boolean {
  return (
    isDynamicType(type) ||
    getUnionMembers(type).some(
      (member) => member.kind === 'seq' || member.kind === 'map' || (member.kind === 'record' && member.tuple),
    )
  );
}

function lowerIndexing(of: Term, args: readonly Term[], span: Span): Term {
  const [key] = args;
  if (!isIndexable(of.type)) {
    const message = `this is ${printType(of.type)}, but only a function, map, sequence or tuple can be applied`;
    throw new CompileError('not-applicable', message, of.span!);
  }
  if (isDynamicType(of.type) && args.length !== 1 && args.length !== 2) return operation('undefined', UNIVERSAL);
  const [map, seq] = [narrowType(of.type, 'map'), narrowType(of.type, 'seq')];
  if (seq && args.length === 2) return applyBuiltin('slice', [of, ...args], span);
  requireArgumentCount(printType(of.type), 1, args.length, span);
  if (map?.kind === 'map' && !(seq && narrowType(key!.type, 'number'))) {
    return operation('lookup', map.value, of, requireOverlap(key!, map.key));
  }
  if (seq) return applyBuiltin('index', [of, key!], span);
  if (key!.kind === 'constant' && typeof key!.value === 'number')
    return selectField(of, { text: `${key!.value}`, span: key!.span! });
  throw new CompileError('tuple-position', 'a tuple index must be a constant number', key!.span!);
}

/**
 * Lowers `mk_T(...)` and `is_T(e)`, where the prefix is part of the first identifier of `path`. Returns undefined for
 * any other name.
 */
function lowerTypeFunction(scope: Scope, path: QualifiedName, args: readonly Term[], span: Span): Term | undefined {
  const first = path.module ?? path.name;
  if (!/^(mk|is)_/.test(first.text)) return undefined;
  const unprefixedName = { text: first.text.slice(3), span: { ...first.span, start: first.span.start + 3 } };
  const typePath = path.module ? { ...path, module: unprefixedName } : { ...path, name: unprefixedName };
  const type = scope.context.types.findType(typePath, scope.symbol);
  if (!type) throw scope.context.types.createUnresolvedError(typePath, scope.symbol);
  if (first.text.startsWith('is')) {
    requireArgumentCount(first.text, 1, args.length, span);
    return { kind: 'is', of: args[0]!, tested: type, type: BOOL };
  }
  if (type.kind === 'record')
    return { kind: 'record', args: checkArguments(scope, first.text, type.fields, args, span), type };
  if (isDynamicType(type) && scope.context.symbolTable.resolveSymbol('type', typePath, scope.symbol)?.untestableReason)
    return operation('undefined', UNIVERSAL);
  throw new CompileError(
    'not-a-record',
    `'mk_' builds a record or a tuple, and ${printType(type)} is neither`,
    path.span,
  );
}

/** Returns the names of all built-in functions. */
export function getBuiltinNames(): string[] {
  return [...getOperatorFunctionNames(), ...LIBRARY_RULES.keys(), 'bound', 'unchanged'];
}

/** Returns `operand` with a `~` before the store that it starts with, or undefined if it is not a part of a store. */
function toOldValue(operand: Expr): Expr | undefined {
  if (operand.kind === 'name') return operand.old ? undefined : { ...operand, old: true };
  const of = operand.kind === 'field' || operand.kind === 'apply' ? toOldValue(operand.of) : undefined;
  return of && ({ ...operand, of } as Expr);
}

/** Lowers `unchanged(a, b.f)` to `a = ~a and b.f = ~b.f`. */
function lowerUnchanged(scope: Scope, operands: readonly Expr[], args: readonly Term[], span: Span): Term {
  if (args.length === 0) requireArgumentCount("'unchanged'", 1, 0, span);
  return and(
    ...operands.map((operand, i): Term => {
      const oldValue = toOldValue(operand);
      if (!oldValue) throw new CompileError('not-a-store', "'unchanged' takes stores, without '~'", operand.span);
      return { ...compare('=', args[i]!, scope.lowerExpression(oldValue)), span };
    }),
  );
}

function lowerNamedBuiltin(
  scope: Scope,
  { text, span: nameSpan }: Name,
  operands: readonly Expr[],
  args: readonly Term[],
  span: Span,
): Term | undefined {
  const op = text.toLowerCase();
  if (!getBuiltinNames().includes(op)) return undefined;
  if (op !== text) scope.context.diagnostics.addVariant(createSpellingVariant('keyword-case', text, op), nameSpan);
  scope.context.index?.removeReference(nameSpan);
  if (op === 'bound') {
    requireArgumentCount("'bound'", 1, args.length, span);
    scope.context.nilInference.markNullable(scope.context.nilInference.findTarget(args[0]!), args[0]!.type);
    return createBoundTest(args[0]!);
  }
  if (op === 'unchanged') return lowerUnchanged(scope, operands, args, span);
  if (LIBRARY_RULES.has(op)) return LIBRARY_RULES.get(op)!(args, span);
  const isVariadic = /^(union|inter|conc|override)$/.test(op) && args.length > 2 && args.length <= MAX_NESTING;
  const applyOperator = (...terms: Term[]): Term => applyBuiltin(op as TypedBuiltin, terms, span);
  return isVariadic ? args.reduce((left, right) => applyOperator(left, right)) : applyOperator(...args);
}

/**
 * In the postcondition of `func`, its name denotes its result, so `F(i)` is ambiguous. Returns true if it indexes the
 * result, and false if it is a recursive call.
 */
function isResultIndexing(func: Func, args: readonly Term[]): boolean {
  const matchesParameters =
    args.length === func.parameters.length &&
    args.every((arg, i) => hasTypeOverlap(arg.type, func.parameters[i]!.type));
  return !matchesParameters || !args.some((arg) => hasFreeVariable(arg, func.parameters));
}

export function lowerApply(scope: Scope, { of, args: operands, span }: ExprOf<'apply'>): Term {
  const { context, symbol } = scope;
  const args = scope.lowerExpressions(operands);
  const path = toQualifiedName(of);
  if (!path || (of.kind === 'name' && of.old) || (path.module && scope.isValueName(path.module)))
    return lowerIndexing(scope.lowerExpression(of), args, span);
  const isLocal = !path.module && scope.hasVariable(path.name.text);
  const declared = context.symbolTable.resolveSymbol('value', path, symbol);
  const value = isLocal || (declared && !declared.hasKind('function')) ? scope.lowerExpression(of) : undefined;
  const indexable = value !== undefined && isIndexable(value.type);
  if (declared?.hasKind('function')) {
    const func = context.references.getFunction(declared);
    if (!indexable || (declared === symbol && func && !isResultIndexing(func, args))) {
      context.index?.addReference(path.name.span, declared);
      return lowerCall(scope, func, args, span);
    }
  }
  // A variable may be named like a built-in, such as `card` or `len`, so `len(len)` calls the built-in.
  if (indexable && !args.some((arg) => arg.kind === 'variable' && arg.variable.name === path.name.text))
    return lowerIndexing(value, args, span);
  const process = context.symbolTable.resolveSymbol('process', path, symbol);
  if (process?.hasKind('process') && !value)
    return lowerCall(scope, context.references.getProcessFunction(process, path.span), args, span);
  const builtin =
    lowerTypeFunction(scope, path, args, span) ??
    (path.module ? undefined : lowerNamedBuiltin(scope, path.name, operands, args, span));
  if (builtin) return builtin;
  if (value) return lowerIndexing(value, args, span);
  throw context.symbolTable.createUnresolvedError('value', 'function', path, symbol, [
    ...getBuiltinNames(),
    ...scope.getVariableNames(),
  ]);
}
