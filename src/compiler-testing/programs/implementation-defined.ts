import type { CheckedProgram, Procedure } from '../../snl/check/ir.js';
import { isScalar } from '../../snl/check/type-layout.js';
import { flattenStatements, getOperands, listSubexpressions } from '../../snl/syntax/traverse.js';
import type { Expression, Statement } from '../../snl/syntax/tree.js';
import { resolveStorage } from '../features/usage-helpers.js';

/**
 * Evaluates a constant `expression`. Returns NaN on overflow or division by zero, and undefined if it is not constant.
 */
function foldConstant(expression: Expression): number | undefined {
  if (expression.kind !== 'binary') return expression.kind === 'number' ? expression.value : undefined;
  const [left, right] = [foldConstant(expression.left), foldConstant(expression.right)];
  if (expression.op === '/' && right === 0) return NaN;
  if (left === undefined || right === undefined) return undefined;
  const value = { '+': left + right, '-': left - right, '*': left * right, '/': Math.trunc(left / right) };
  return value[expression.op] === (value[expression.op] | 0) ? value[expression.op] : NaN;
}

function isCompositeWrite(statement: Statement, procedure: Procedure): boolean {
  if (statement.kind !== 'write' || statement.value.kind !== 'variable' || statement.value.index) return false;
  const { name, field } = statement.value;
  const { layout } = resolveStorage(procedure, name)!;
  return !isScalar(layout.kind === 'record' && field !== undefined ? layout.fields.get(field)!.layout : layout);
}

/**
 * Returns the statements of a valid program that a conforming compiler may reject. The SNL textbook defines neither
 * character literals nor `write` of a whole array or record, and constant folding may report a fault in a statement
 * that never executes.
 */
export function findImplementationDefined({ procedures }: CheckedProgram): Statement[] {
  const isImplementationDefined = (subexpression: Expression): boolean =>
    subexpression.kind === 'character' || Number.isNaN(foldConstant(subexpression));
  return procedures.flatMap((procedure) =>
    flattenStatements(procedure.source.body).filter(
      (statement) =>
        isCompositeWrite(statement, procedure) ||
        getOperands(statement).flatMap(listSubexpressions).some(isImplementationDefined),
    ),
  );
}
