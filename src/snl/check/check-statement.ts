import { checkExpression } from './check-expression.js';
import type { CallArgument, Step, BranchCondition } from './ir.js';
import { lowerArgument, lowerAssignment, lowerRead, lowerWrite } from './semantics.js';
import type { SymbolTable } from './symbol-table.js';
import { formatLayout, isScalar, isSameLayout } from './type-layout.js';
import type { Condition, Statement } from '../syntax/tree.js';

/** Reserves `count` consecutive branch ids and returns the first. */
export type BranchIdAllocator = (count: number) => number;

function checkCondition(source: Condition, scope: SymbolTable, branch: number): BranchCondition | undefined {
  const left = checkExpression(source.left, scope);
  const right = checkExpression(source.right, scope);
  if (!left || !right) return undefined;
  if (isScalar(left.layout) && isSameLayout(left.layout, right.layout)) {
    return { op: source.op, left: left.value, right: right.value, branch, source };
  }
  const message = `cannot compare ${formatLayout(left.layout)} with ${formatLayout(right.layout)}`;
  return scope.reportError('comparison-mismatch', message, source, 'compare two integers or two characters');
}

function checkCall(source: Statement & { kind: 'call' }, scope: SymbolTable): Step | undefined {
  const callee = scope.resolveSymbol('procedure', source);
  const operands = source.args.map((arg) => checkExpression(arg, scope));
  if (!callee) return undefined;
  const { length } = callee.parameters;
  if (length !== operands.length) {
    const message = `'${source.name}' takes ${length} argument${length === 1 ? '' : 's'}, but is given ${operands.length}`;
    return scope.reportError('argument-count', message, source);
  }
  const args = callee.parameters.map((parameter, i): CallArgument | undefined => {
    const operand = operands[i];
    if (!operand || !parameter) return undefined;
    const role = `parameter '${parameter.source.name}' of '${source.name}'`;
    if (parameter.byReference && source.args[i]!.kind !== 'variable') {
      return scope.reportError('var-argument', `the var ${role} needs a variable, not a value`, source.args[i]!);
    }
    if (isSameLayout(operand.layout, parameter.layout)) return lowerArgument(operand, parameter.byReference);
    const message = `the ${role} is ${formatLayout(parameter.layout)}, but is given ${formatLayout(operand.layout)}`;
    return scope.reportError('argument-mismatch', message, source.args[i]!);
  });
  return args.every((arg) => arg !== undefined) ? { kind: 'call', source, callee: callee.procedure, args } : undefined;
}

function checkStatement(source: Statement, scope: SymbolTable, allocateBranchIds: BranchIdAllocator): Step | undefined {
  switch (source.kind) {
    case 'assign': {
      const target = checkExpression(source.target, scope);
      const value = checkExpression(source.value, scope);
      if (!target || !value) return undefined;
      if (isSameLayout(target.layout, value.layout)) return lowerAssignment(source, target, value);
      const message = `cannot assign ${formatLayout(value.layout)} to ${formatLayout(target.layout)}`;
      return scope.reportError('assignment-mismatch', message, source);
    }
    case 'call':
      return checkCall(source, scope);
    case 'if': {
      const test = checkCondition(source.condition, scope, allocateBranchIds(2));
      const thenSteps = checkStatements(source.then, scope, allocateBranchIds);
      const elseSteps = checkStatements(source.else, scope, allocateBranchIds);
      return test && { kind: 'if', source, test, then: thenSteps, else: elseSteps };
    }
    case 'while': {
      const test = checkCondition(source.condition, scope, allocateBranchIds(3));
      const body = checkStatements(source.body, scope, allocateBranchIds);
      return test && { kind: 'while', source, test, body };
    }
    case 'read': {
      const target = checkExpression(source.target, scope);
      if (!target) return undefined;
      const isPlainName = source.target.field === undefined && !source.target.index;
      if (isPlainName && isScalar(target.layout)) return lowerRead(source, target, target.layout);
      const message = "'read' takes only the name of an integer or char variable";
      return scope.reportError('invalid-read', message, source.target, 'read into such a variable, then assign it');
    }
    case 'write': {
      const value = checkExpression(source.value, scope);
      return value && lowerWrite(source, value);
    }
    case 'return':
      if (source.value) checkExpression(source.value, scope);
      return { kind: 'return', source };
  }
}

/** Type-checks `sources` and lowers them to IR steps. Statements with errors are reported to `scope` and omitted. */
export function checkStatements(
  sources: readonly Statement[],
  scope: SymbolTable,
  allocateBranchIds: BranchIdAllocator,
): Step[] {
  return sources.flatMap((source) => checkStatement(source, scope, allocateBranchIds) ?? []);
}
