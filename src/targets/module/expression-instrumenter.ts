import type { Node } from 'oxc-parser';
import type { CfgBuilder, DanglingEdge } from './cfg-builder.js';
import { emitBranchProbe, emitValueCapture, TEMPORARY_VARIABLE } from './probe-code.js';
import type { SourceEdits } from './source-edits.js';
import { unwrapExpression, getChildNodes, isClassNode, isFunctionNode } from './syntax.js';

export interface ConditionEdges {
  readonly whenTrue: DanglingEdge[];
  readonly whenFalse: DanglingEdge[];
}

type BranchLabels = readonly [whenTrue: string, whenFalse: string];

const BOOLEAN_LABELS: BranchLabels = ['true', 'false'];
export const THEN_ELSE_LABELS: BranchLabels = ['then', 'else'];

/**
 * Returns the operands that are evaluated whenever `node` is, in evaluation order. Branches in its other operands are
 * not instrumented.
 */
function getUnconditionalOperands(node: Node): Node[] {
  switch (node.type) {
    case 'VariableDeclarator':
      return node.init ? [node.init] : [];
    case 'AssignmentExpression':
      if (node.left.type.endsWith('Pattern')) return [node.right];
      return ['&&=', '||=', '??='].includes(node.operator) ? [node.left] : [node.left, node.right];
    case 'ChainExpression': {
      let head = unwrapExpression(node.expression);
      while (head.type === 'MemberExpression' || head.type === 'CallExpression') {
        head = unwrapExpression(head.type === 'CallExpression' ? head.callee : head.object);
      }
      return [head];
    }
    case 'TSEnumDeclaration':
      return [];
    default:
      return isFunctionNode(node) || isClassNode(node) ? [] : getChildNodes(node);
  }
}

/** Returns the truthiness of `node` if it is a literal, otherwise `undefined`. */
export function getLiteralTruthValue(node: Node): boolean | undefined {
  const inner = unwrapExpression(node);
  return inner.type === 'Literal' && !('regex' in inner) && !('bigint' in inner) ? Boolean(inner.value) : undefined;
}

/**
 * Returns true if `node` is a possibly negated `&&` or `||` expression, which `visitCondition` splits into its
 * operands.
 */
export function isCompoundCondition(node: Node): boolean {
  const inner = unwrapExpression(node);
  if (inner.type === 'UnaryExpression' && inner.operator === '!') return isCompoundCondition(inner.argument);
  return inner.type === 'LogicalExpression' && inner.operator !== '??';
}

/** Builds the control-flow graph of one function's expressions, and inserts the probes that record their branches. */
export class ExpressionInstrumenter {
  constructor(
    private readonly builder: CfgBuilder,
    private readonly edits: SourceEdits,
  ) {}

  /**
   * Adds a condition node for `node` and inserts its probe. `test` is the JavaScript expression that selects the first of
   * `labels`.
   */
  private instrumentCondition(node: Node, edges: DanglingEdge[], labels: BranchLabels, test: string): ConditionEdges {
    if (edges.length === 0) return { whenTrue: [], whenFalse: [] };
    const [whenTrue, whenFalse] = [this.builder.getBranch(node, labels[0]), this.builder.getBranch(node, labels[1])];
    this.edits.wrapRange(node, ...emitValueCapture(emitBranchProbe(`${test} ? ${whenTrue.id} : ${whenFalse.id}`)));
    const createOutEdges = this.builder.addNode(this.visitExpression(node, edges), 'condition', node);
    return { whenTrue: createOutEdges(whenTrue), whenFalse: createOutEdges(whenFalse) };
  }

  /** Adds the control flow of the condition `node`, and returns its true and false edges. */
  visitCondition(node: Node, edges: DanglingEdge[], labels: BranchLabels = BOOLEAN_LABELS): ConditionEdges {
    const constant = getLiteralTruthValue(node);
    if (constant !== undefined)
      return constant ? { whenTrue: edges, whenFalse: [] } : { whenTrue: [], whenFalse: edges };
    const inner = unwrapExpression(node);
    if (isCompoundCondition(inner) && inner.type === 'UnaryExpression') {
      const { whenTrue, whenFalse } = this.visitCondition(inner.argument, edges);
      return { whenTrue: whenFalse, whenFalse: whenTrue };
    }
    if (!isCompoundCondition(inner) || inner.type !== 'LogicalExpression')
      return this.instrumentCondition(inner, edges, labels, TEMPORARY_VARIABLE);
    const left = this.visitCondition(inner.left, edges);
    const isAnd = inner.operator === '&&';
    const { whenTrue, whenFalse } = this.visitCondition(inner.right, isAnd ? left.whenTrue : left.whenFalse);
    return isAnd
      ? { whenTrue, whenFalse: [...left.whenFalse, ...whenFalse] }
      : { whenTrue: [...left.whenTrue, ...whenTrue], whenFalse };
  }

  /** Adds the control flow of `node`, evaluated for its value, and returns its outgoing edges. */
  visitExpression(node: Node, edges: DanglingEdge[]): DanglingEdge[] {
    if (node.type === 'ConditionalExpression') {
      const { whenTrue, whenFalse } = this.visitCondition(node.test, edges, THEN_ELSE_LABELS);
      return [...this.visitExpression(node.consequent, whenTrue), ...this.visitExpression(node.alternate, whenFalse)];
    }
    if (node.type !== 'LogicalExpression')
      return getUnconditionalOperands(node).reduce((next, part) => this.visitExpression(part, next), edges);
    const { whenTrue, whenFalse } =
      node.operator === '??'
        ? this.instrumentCondition(
            node.left,
            edges,
            ['nullish', 'defined'],
            `${TEMPORARY_VARIABLE} === null || ${TEMPORARY_VARIABLE} === void 0`,
          )
        : this.visitCondition(node.left, edges);
    const [rightOperandEdges, shortCircuitEdges] =
      node.operator === '||' ? [whenFalse, whenTrue] : [whenTrue, whenFalse];
    return [...this.visitExpression(node.right, rightOperandEdges), ...shortCircuitEdges];
  }
}
