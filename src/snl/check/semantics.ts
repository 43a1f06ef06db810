import { isInInterval, type Interval } from '../../logic/analysis/interval.js';
import type {
  Address,
  CallArgument,
  RuntimeCheck,
  IrExpression,
  IrOperator,
  Procedure,
  Step,
  AssignmentSource,
} from './ir.js';
import { isScalar, type ArrayLayout, type ScalarLayout, type TypeLayout } from './type-layout.js';
import type * as Syntax from '../syntax/tree.js';

// The dynamic semantics of SNL, defined once, as a lowering to the IR.

export const INTEGER_RANGE: Interval = { low: -(2 ** 31), high: 2 ** 31 - 1 };
/** The code points used in generated inputs: printable ASCII without the space. */
export const CHARACTER_RANGE: Interval = { low: 33, high: 126 };

/** An input or output value of a program: an integer, a character, or a string that `read` has not parsed yet. */
export type IoToken = number | string;

/**
 * The implementation of each operator. The result is exact if it fits in 32 bits, and is outside the 32-bit range
 * whenever the exact result is.
 */
export const OPERATORS: Readonly<Record<IrOperator, (left: number, right: number) => number>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right + 0,
  quot: (left, right) => Math.trunc(left / right) + 0,
};

/**
 * The initialization state of a cell. An uninitialized cell contains 0; loading it is a fault only in the state
 * `unsetLocal`.
 */
export const CELL_STATES = { set: 0, unsetGlobal: 1, unsetLocal: 2 } as const;

/** Returns the state in which the variables of `owner` start. */
export function getInitialCellState(owner: Procedure): number {
  return owner.parent ? CELL_STATES.unsetLocal : CELL_STATES.unsetGlobal;
}

/**
 * Converts `token` to the cell value that `read` stores. Returns undefined if `token` is not a valid value of `type`.
 */
export function parseIoToken(token: IoToken, type: ScalarLayout['kind']): number | undefined {
  if (type === 'char') return /^.$/su.test(String(token)) ? String(token).codePointAt(0) : undefined;
  const value = typeof token === 'number' || /^[+-]?\d+$/.test(token) ? Number(token) + 0 : NaN;
  return Number.isInteger(value) && isInInterval(value, INTEGER_RANGE) ? value : undefined;
}

export function toIoToken(cell: number, type: ScalarLayout['kind']): IoToken {
  return type === 'char' ? String.fromCodePoint(cell) : cell;
}

/** Wraps `value` in a run-time check for `fault`, unless `value` is a constant that passes the check. */
function addRuntimeCheck(
  value: IrExpression,
  fault: RuntimeCheck['fault'],
  range: Interval,
  source: Syntax.Expression,
): IrExpression {
  const check = { fault, low: range.low, high: range.high, excluded: fault === 'division-by-zero', source };
  return value.kind === 'constant' && isInInterval(value.value, range) !== check.excluded
    ? value
    : { kind: 'checked', value, check };
}

/** Lowers a binary operation. Integers have 32 bits and overflow is a fault. Division truncates toward zero. */
export function lowerArithmetic(
  source: Syntax.BinaryExpression,
  left: IrExpression,
  operand: IrExpression,
): IrExpression {
  const op = source.op === '/' ? 'quot' : source.op;
  const right = op === 'quot' ? addRuntimeCheck(operand, 'division-by-zero', { low: 0, high: 0 }, source) : operand;
  const unchecked: IrExpression =
    left.kind === 'constant' && right.kind === 'constant'
      ? { kind: 'constant', value: OPERATORS[op](left.value, right.value) }
      : { kind: 'arithmetic', op, left, right };
  return addRuntimeCheck(unchecked, 'overflow', INTEGER_RANGE, source);
}

/** Returns the address of element `index` of `array`, with a bounds check. */
export function lowerElementAddress(array: Address, layout: ArrayLayout, index: IrExpression): Address {
  const offset = array.offset - layout.low;
  const value = addRuntimeCheck(index, 'index-out-of-range', layout, array.source);
  return value.kind === 'constant' ? { ...array, offset: offset + value.value } : { ...array, offset, index: value };
}

/** A type-checked expression. Only a variable can have an array or record type, so `value` is then always a `load`. */
export interface TypedExpression {
  readonly layout: TypeLayout;
  readonly value: IrExpression;
}

function getAddress({ value }: TypedExpression): Address {
  return (value as IrExpression & { kind: 'load' }).from;
}

/** Arrays and records are copied, both in an assignment and when passed by value. */
function lowerAssignmentSource(operand: TypedExpression): AssignmentSource {
  const { layout, value } = operand;
  return isScalar(layout) ? { kind: 'value', value } : { kind: 'copy', from: getAddress(operand), size: layout.size };
}

export function lowerAssignment(source: Syntax.Statement, target: TypedExpression, value: TypedExpression): Step {
  return { kind: 'store', source, to: getAddress(target), transfer: lowerAssignmentSource(value) };
}

export function lowerRead(source: Syntax.Statement, target: TypedExpression, layout: ScalarLayout): Step {
  const value: IrExpression = { kind: 'input', type: layout.kind, source: getAddress(target).source };
  return lowerAssignment(source, target, { layout, value });
}

/**
 * Lowers a call argument. The address of a `var` argument is computed once, at the call, so two parameters may alias.
 */
export function lowerArgument(operand: TypedExpression, byReference: boolean): CallArgument {
  return byReference ? { kind: 'address', from: getAddress(operand) } : lowerAssignmentSource(operand);
}

/** Lowers `write`. An array or a record is written one cell at a time. */
export function lowerWrite(source: Syntax.Statement, operand: TypedExpression): Step {
  const { layout, value } = operand;
  if (isScalar(layout)) return { kind: 'write', source, value, type: layout.kind };
  const from = getAddress(operand);
  const parts = layout.kind === 'array' ? [{ layout: layout, offset: 0 }] : [...layout.fields.values()];
  const runs = parts.map(({ layout: part, offset }) => ({
    from: { ...from, offset: from.offset + offset },
    size: part.size,
    type: part.kind === 'array' ? part.of.kind : part.kind,
  }));
  return { kind: 'dump', source, runs };
}
