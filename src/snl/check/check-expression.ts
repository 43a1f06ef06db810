import { isInInterval } from '../../logic/analysis/interval.js';
import { suggestSimilarName } from '../../source/diagnostic.js';
import type { Address, IrExpression } from './ir.js';
import { MAX_EXPRESSION_DEPTH } from '../limits.js';
import { lowerArithmetic, lowerElementAddress, INTEGER_RANGE, type TypedExpression } from './semantics.js';
import type { SymbolTable } from './symbol-table.js';
import { formatLayout, SCALAR_LAYOUTS } from './type-layout.js';
import type { VariableAccess, Expression } from '../syntax/tree.js';

/** Checks that `source` is an integer expression. `role` names it in the error message. */
function checkInteger(source: Expression, role: string, scope: SymbolTable, depth: number): IrExpression | undefined {
  const operand = checkExpression(source, scope, depth + 1);
  if (!operand || operand.layout.kind === 'integer') return operand?.value;
  return scope.reportError(
    'not-an-integer',
    `${role} must be an integer, but is ${formatLayout(operand.layout)}`,
    source,
  );
}

function checkAccess(source: VariableAccess, scope: SymbolTable, depth: number): TypedExpression | undefined {
  const storage = scope.resolveSymbol('variable', source);
  const index = source.index && checkInteger(source.index, 'an index', scope, depth);
  if (!storage) return undefined;
  let { layout } = storage;
  let address: Address = { storage, offset: 0, source };
  let name = source.name;
  if (source.field !== undefined) {
    if (layout.kind !== 'record') {
      return scope.reportError('not-a-record', `'${name}' is ${formatLayout(layout)}, so it has no fields`, source);
    }
    const field = layout.fields.get(source.field);
    if (!field) {
      const hint = suggestSimilarName(source.field, [...layout.fields.keys()]);
      return scope.reportError('unknown-field', `'${name}' has no field '${source.field}'`, source, hint);
    }
    layout = field.layout;
    address = { ...address, offset: field.offset };
    name += `.${source.field}`;
  }
  if (!source.index) return { layout, value: { kind: 'load', from: address } };
  if (layout.kind !== 'array') {
    return scope.reportError('not-an-array', `'${name}' is ${formatLayout(layout)}, so it takes no index`, source);
  }
  if (index?.kind === 'constant' && !isInInterval(index.value, layout)) {
    const message = `index ${index.value} is outside the bounds ${layout.low}..${layout.high} of '${name}'`;
    scope.reportError('index-out-of-range', message, source.index);
  }
  return index && { layout: layout.of, value: { kind: 'load', from: lowerElementAddress(address, layout, index) } };
}

/** Type-checks `source` and lowers it to the IR. Returns undefined if an error was reported to `scope`. */
export function checkExpression(
  source: Expression,
  scope: SymbolTable,
  depth: number = 0,
): TypedExpression | undefined {
  switch (source.kind) {
    case 'number':
      if (isInInterval(source.value, INTEGER_RANGE)) {
        return { layout: SCALAR_LAYOUTS.integer, value: { kind: 'constant', value: source.value } };
      }
      return scope.reportError('number-too-large', `the largest integer is ${INTEGER_RANGE.high}`, source);
    case 'character':
      return { layout: SCALAR_LAYOUTS.char, value: { kind: 'constant', value: source.value.codePointAt(0)! } };
    case 'variable':
      return checkAccess(source, scope, depth);
    case 'binary': {
      if (depth >= MAX_EXPRESSION_DEPTH) {
        const message = `an expression may chain at most ${MAX_EXPRESSION_DEPTH} operators`;
        return scope.reportError(
          'expression-too-long',
          message,
          source,
          'compute part of it in a statement of its own',
        );
      }
      const role = `an operand of '${source.op}'`;
      const left = checkInteger(source.left, role, scope, depth);
      const right = checkInteger(source.right, role, scope, depth);
      return left && right && { layout: SCALAR_LAYOUTS.integer, value: lowerArithmetic(source, left, right) };
    }
  }
}
