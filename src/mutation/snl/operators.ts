// The mutation operators for SNL.
import { getNodeSpan } from '../../snl/check/ir.js';
import { printCondition, printExpression } from '../../snl/syntax/print.js';
import { createNumber, getOperands, listSubexpressions } from '../../snl/syntax/traverse.js';
import type { Condition, Expression, Statement, SyntaxNode } from '../../snl/syntax/tree.js';
import type { Mutant, MutationOperator } from '../mutant.js';

type Mutation = Omit<Mutant, 'id'>;

const OPPOSITE_OPERATORS = { '+': '-', '-': '+', '*': '/', '/': '*' } as const;

function createMutations(node: SyntaxNode, operator: MutationOperator, replacements: readonly string[]): Mutation[] {
  return replacements.map((replacement) => ({ span: getNodeSpan(node), operator, replacement }));
}

function mutateExpression(node: Expression): Mutation[] {
  if (node.kind === 'binary')
    return createMutations(node, 'arithmetic', [printExpression({ ...node, op: OPPOSITE_OPERATORS[node.op] })]);
  if (node.kind !== 'number') return [];
  return createMutations(node, 'number', [String(node.value + 1), node.value > 0 ? String(node.value - 1) : '(0 - 1)']);
}

/** SNL has only `<` and `=`, so `a <= b` is written as `a < b + 1`. */
function mutateCondition(condition: Condition, isLoop: boolean): Mutation[] {
  const { op, left, right } = condition;
  const successor: Expression = { kind: 'binary', op: '+', left: right, right: createNumber(1) };
  const comparisons: Condition[] = [
    { op: '<', left: right, right: left },
    { op: op === '<' ? '=' : '<', left, right },
    ...(op === '<' ? [{ op, left, right: successor }] : []),
  ];
  return [
    ...createMutations(condition, 'condition', isLoop ? ['0 = 1'] : ['0 = 0', '0 = 1']),
    ...createMutations(condition, 'relational', comparisons.map(printCondition)),
  ];
}

/** Returns the mutations of `statement`, without those of its nested statements. Some may not pass the type check. */
export function mutateStatement(statement: Statement): Mutation[] {
  const ownMutations =
    'condition' in statement
      ? mutateCondition(statement.condition, statement.kind === 'while')
      : createMutations(statement, 'statement', statement.kind === 'read' ? [] : ['']);
  const operands = statement.kind === 'return' ? [] : getOperands(statement);
  return [...ownMutations, ...operands.flatMap(listSubexpressions).flatMap(mutateExpression)];
}
