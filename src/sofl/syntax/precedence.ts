// Operator-precedence parsing with the shunting-yard algorithm.
import type { SourceFile, Span } from '../../source/source-file.js';
import { createSpellingVariant, CompileError } from '../diagnostic-collector.js';
import { getEndOffset, OPERATOR_LEVELS, type Token } from './tokens.js';
import type { Expr, ExprOf, Name } from './tree.js';

/**
 * One segment of an expression: a binary `operator` (undefined in the first segment), then `prefixes`, then an
 * `operand`.
 */
export interface ExpressionSegment {
  readonly operator: Token | undefined;
  readonly prefixes: readonly Token[];
  readonly operand: Expr;
}

const STANDARD_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ['&', 'and'],
  ['==', '='],
  [':=', '='],
  ['in', 'inset'],
]);
const SET_FUNCTION = /^(union|inter|diff|p?subset)$/;

function getPrecedence(op: string): number {
  return OPERATOR_LEVELS.findIndex((level: readonly string[]) => level.includes(op));
}

function recordOperatorVariant(token: Token): void {
  const { text } = token;
  if (text === ':=') {
    token.variant = {
      code: 'assignment',
      message: "':=' is read as the comparison '='; a store's old value needs '~'",
      replacement: '=',
    };
  } else if (STANDARD_SPELLINGS.has(text)) {
    token.variant = createSpellingVariant('operator-spelling', text, STANDARD_SPELLINGS.get(text)!);
  } else if (SET_FUNCTION.test(text)) {
    token.variant = { code: 'infix-function', message: `'a ${text} b' is read as '${text}(a, b)'` };
  }
}

function extendComparisonChain(left: ExprOf<'comparison'>, op: Name, right: Expr, span: Span): Expr {
  const direction = /^[<>](?==?$)/;
  const previousOperator = left.ops.at(-1)!.text;
  if (direction.test(op.text) && direction.test(previousOperator) && previousOperator[0] === op.text[0]) {
    return { kind: 'comparison', ops: [...left.ops, op], operands: [...left.operands, right], span };
  }
  const hint = "use parentheses or 'and'; a chain must be all ascending or all descending, as in 'low <= x < high'";
  throw new CompileError(
    'mixed-chain',
    `'${op.text}' cannot follow '${previousOperator}' in one comparison`,
    op.span,
    hint,
  );
}

/** Builds the expression tree of `segments`. It is iterative, so a long operator chain cannot overflow the stack. */
export function applyPrecedence(segments: readonly ExpressionSegment[], file: SourceFile): Expr {
  const operands: Expr[] = [];
  const operatorStack: { token: Token; level: number; prefix: boolean }[] = [];
  /**
   * Maps each node built here to its operands. A node that is not in the map was a primary or parenthesized expression.
   */
  const unparenthesized = new Map<Expr, Expr[]>();
  const isUnparenthesized = (expr: Expr, op: string): boolean =>
    unparenthesized.has(expr) && expr.kind === 'operator' && expr.op === op;

  const reduceOperator = (): void => {
    const { token, level, prefix } = operatorStack.pop()!;
    const right = operands.pop()!;
    const left = prefix ? undefined : operands.pop()!;
    const span = { file, start: left?.span.start ?? token.startOffset, end: right.span.end };
    const op = prefix && token.text === '-' ? 'negate' : (STANDARD_SPELLINGS.get(token.text) ?? token.text);
    const name = { text: op, span: { file, start: token.startOffset, end: getEndOffset(token) } };
    const nodeOperands = !left
      ? []
      : (op === 'and' || op === 'or') && isUnparenthesized(left, op)
        ? unparenthesized.get(left)!
        : [left];
    nodeOperands.push(right);
    let node: Expr = { kind: 'operator', op, operands: nodeOperands, span };
    if (SET_FUNCTION.test(op)) {
      node = { kind: 'apply', of: { kind: 'name', name, old: false, span: name.span }, args: nodeOperands, span };
    } else if (left && level === getPrecedence('=')) {
      const continuesChain = unparenthesized.has(left) && left.kind === 'comparison';
      node = continuesChain
        ? extendComparisonChain(left, name, right, span)
        : { kind: 'comparison', ops: [name], operands: nodeOperands, span };
    } else if (op === '**' && isUnparenthesized(left!, 'negate')) {
      token.variant = { code: 'negated-power', message: "'-a ** b' is read as '(-a) ** b'; add parentheses" };
    } else if (op === '=>' && isUnparenthesized(right, '=>')) {
      token.variant = {
        code: 'repeated-implication',
        message: "'a => b => c' is read as 'a => (b => c)'; add parentheses",
      };
    }
    unparenthesized.set(node, nodeOperands);
    operands.push(node);
  };

  for (const { operator, prefixes, operand } of segments) {
    if (operator) {
      const level = getPrecedence(operator.text);
      const isRightAssociative = operator.text === '**' || operator.text === '=>';
      while (operatorStack.length > 0 && operatorStack.at(-1)!.level >= level + (isRightAssociative ? 0.1 : 0))
        reduceOperator();
      recordOperatorVariant(operator);
      operatorStack.push({ token: operator, level, prefix: false });
    }
    for (const token of prefixes) {
      operatorStack.push({ token, level: token.text === 'not' ? getPrecedence('and') + 0.5 : Infinity, prefix: true });
    }
    operands.push(operand);
  }
  while (operatorStack.length > 0) reduceOperator();
  return operands[0]!;
}
