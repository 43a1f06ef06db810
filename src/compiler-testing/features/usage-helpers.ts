import type { Procedure, Storage } from '../../snl/check/ir.js';
import { listAccesses } from '../../snl/syntax/traverse.js';
import type { Expression, Statement } from '../../snl/syntax/tree.js';
import type { FeatureId } from './catalog.js';

export interface FeatureUse {
  readonly feature: FeatureId;
  readonly statement: Statement | undefined;
}

/** The smallest integer that does not fit in a signed 16-bit immediate. */
export const MIN_LARGE_INTEGER = 2 ** 15;
/** Number of simultaneously live intermediate results from which an expression counts as `deep-expression`. */
const MIN_DEEP_STACK_DEPTH = 5;
export const OPERATIONS = { '+': 'addition', '-': 'subtraction', '*': 'multiplication', '/': 'division' } as const;

export function selectFeatures(flags: Partial<Record<FeatureId, boolean>>): FeatureId[] {
  return (Object.keys(flags) as FeatureId[]).filter((feature) => flags[feature]);
}

export function resolveStorage(procedure: Procedure | undefined, name: string): Storage | undefined {
  const hasName = ({ source }: Storage): boolean => source.name === name;
  return (
    procedure &&
    (procedure.parameters.find(hasName) ?? procedure.variables.find(hasName) ?? resolveStorage(procedure.parent, name))
  );
}

export function resolveCallee(procedure: Procedure | undefined, name: string): Procedure | undefined {
  return (
    procedure &&
    (procedure.procedures.find(({ source }) => source.name === name) ?? resolveCallee(procedure.parent, name))
  );
}

function getStackDepth(expression: Expression): number {
  return expression.kind === 'binary'
    ? Math.max(getStackDepth(expression.left), 1 + getStackDepth(expression.right))
    : 0;
}

function getPrecedence(expression: Expression): number {
  return expression.kind !== 'binary' ? 3 : '+-'.includes(expression.op) ? 1 : 2;
}

/** Returns the features of the root node of `expression`, excluding those of its operands. */
export function getOperatorFeatures(expression: Expression): FeatureId[] {
  if (expression.kind === 'number') return selectFeatures({ 'large-constant': expression.value >= MIN_LARGE_INTEGER });
  if (expression.kind !== 'binary') return [];
  const { op, left, right } = expression;
  const chained = left.kind === 'binary' && getPrecedence(left) === getPrecedence(expression) ? left.op + op : '';
  const isSpecial = (operand: Expression): boolean =>
    operand.kind === 'number' &&
    (getPrecedence(expression) === 1 ? operand.value === 0 : (operand.value & (operand.value - 1)) === 0);
  return [
    OPERATIONS[op],
    ...selectFeatures({
      precedence: getPrecedence(expression) === 1 && (getPrecedence(left) === 2 || getPrecedence(right) === 2),
      parentheses: getPrecedence(left) < getPrecedence(expression) || getPrecedence(right) <= getPrecedence(expression),
      'subtraction-chain': chained.startsWith('-'),
      'division-chain': chained.includes('/'),
      'constant-expression': listAccesses([expression]).length === 0,
      identity: isSpecial(left) || isSpecial(right),
      'literal-operand': (left.kind === 'number') !== (right.kind === 'number'),
      'deep-expression': getStackDepth(expression) >= MIN_DEEP_STACK_DEPTH,
    }),
  ];
}
