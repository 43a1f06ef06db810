import type { Interval } from '../../logic/analysis/interval.js';
import type { Span } from '../../source/source-file.js';
import type { ScalarLayout, TypeLayout } from './type-layout.js';
import type * as Syntax from '../syntax/tree.js';

/**
 * A checked program in the intermediate representation (IR): exact arithmetic on memory cells, with every run-time
 * check explicit. semantics.ts builds it, so concrete and symbolic execution encode none of SNL's rules.
 */
export interface CheckedProgram {
  readonly main: Procedure;
  /** The main program, then the procedures in source order. A procedure's index is also the index of its flow graph. */
  readonly procedures: readonly Procedure[];
}

export interface Procedure {
  readonly index: number;
  readonly source: Syntax.Routine;
  readonly parent: Procedure | undefined;
  readonly parameters: Storage[];
  readonly variables: Storage[];
  readonly procedures: Procedure[];
  /** The number of cells in the stack frame. A `var` parameter occupies one cell, which stores the address. */
  size: number;
  body: readonly Step[];
}

/**
 * A variable or parameter. At run time it refers to the most recent activation of `owner`, which implements static
 * scoping.
 */
export interface Storage {
  readonly source: Syntax.Declaration;
  readonly layout: TypeLayout;
  readonly owner: Procedure;
  readonly offset: number;
  readonly byReference: boolean;
}

/** The cell at `offset + index` from the start of `storage`. */
export interface Address {
  readonly storage: Storage;
  readonly offset: number;
  readonly index?: IrExpression;
  readonly source: Syntax.VariableAccess;
}

/** A run-time check. It raises `fault` if the value is outside `low..high` or, when `excluded` is true, inside it. */
export interface RuntimeCheck extends Interval {
  readonly fault: 'overflow' | 'division-by-zero' | 'index-out-of-range';
  readonly excluded: boolean;
  readonly source: Syntax.Expression;
}

export type IrOperator = '+' | '-' | '*' | 'quot';

/** An IR expression. Operands are evaluated from left to right. A character is represented by its code point. */
export type IrExpression =
  | { readonly kind: 'constant'; readonly value: number }
  | { readonly kind: 'load'; readonly from: Address }
  | { readonly kind: 'arithmetic'; readonly op: IrOperator; readonly left: IrExpression; readonly right: IrExpression }
  | { readonly kind: 'checked'; readonly value: IrExpression; readonly check: RuntimeCheck }
  | { readonly kind: 'input'; readonly type: ScalarLayout['kind']; readonly source: Syntax.VariableAccess };

/**
 * The condition of an `if` or `while`. Its branches have consecutive ids starting at `branch`: then and else, or enter,
 * skip and leave. `branch` is taken when the condition is true, and `branch + 1` when its first evaluation is false.
 * `branch` is also the id of the comparison site.
 */
export interface BranchCondition {
  readonly op: '<' | '=';
  readonly left: IrExpression;
  readonly right: IrExpression;
  readonly branch: number;
  readonly source: Syntax.Condition;
}

/** The source of an assignment: a scalar value, or a copy of `size` cells that preserves their initialization state. */
export type AssignmentSource =
  | { readonly kind: 'value'; readonly value: IrExpression }
  | { readonly kind: 'copy'; readonly from: Address; readonly size: number };
export type CallArgument = AssignmentSource | { readonly kind: 'address'; readonly from: Address };

export type Step = { readonly source: Syntax.Statement } & (
  | { readonly kind: 'store'; readonly to: Address; readonly transfer: AssignmentSource }
  | { readonly kind: 'write'; readonly value: IrExpression; readonly type: ScalarLayout['kind'] }
  /** Loads and writes each range of consecutive cells in `runs`. */
  | { readonly kind: 'dump'; readonly runs: readonly { from: Address; size: number; type: ScalarLayout['kind'] }[] }
  | { readonly kind: 'call'; readonly callee: Procedure; readonly args: readonly CallArgument[] }
  | {
      readonly kind: 'if';
      readonly test: BranchCondition;
      readonly then: readonly Step[];
      readonly else: readonly Step[];
    }
  | { readonly kind: 'while'; readonly test: BranchCondition; readonly body: readonly Step[] }
  | { readonly kind: 'return' }
);

export type StepOf<Kind extends Step['kind']> = Step & { readonly kind: Kind };

/** Appends `steps` and all of their nested steps to `result` in preorder, and returns `result`. */
export function flattenSteps(steps: readonly Step[], result: Step[] = []): Step[] {
  for (const step of steps) {
    result.push(step);
    if (step.kind === 'if') flattenSteps(step.else, flattenSteps(step.then, result));
    else if (step.kind === 'while') flattenSteps(step.body, result);
  }
  return result;
}

function collectAddresses(node: IrExpression | CallArgument): Address[] {
  if ('from' in node) return [node.from, ...(node.from.index ? collectAddresses(node.from.index) : [])];
  if (node.kind === 'arithmetic') return [...collectAddresses(node.left), ...collectAddresses(node.right)];
  return node.kind === 'checked' || node.kind === 'value' ? collectAddresses(node.value) : [];
}

/** Returns the addresses that `step` accesses directly, excluding those of its nested steps. */
export function getStepAddresses(step: Step): Address[] {
  switch (step.kind) {
    case 'store':
      return [...collectAddresses({ kind: 'load', from: step.to }), ...collectAddresses(step.transfer)];
    case 'write':
      return collectAddresses(step.value);
    case 'dump':
      return step.runs.map(({ from }) => from);
    case 'call':
      return step.args.flatMap(collectAddresses);
    case 'if':
    case 'while':
      return [step.test.left, step.test.right].flatMap(collectAddresses);
    case 'return':
      return [];
  }
}

const EMPTY_SPAN: Span = { file: { name: '', text: '' }, start: 0, end: 0 };

/**
 * Returns the span of a syntax node. A generated node has none, so it gets an empty span on line 1 of an unnamed file.
 */
export function getNodeSpan({ span }: Syntax.SyntaxNode): Span {
  return span ?? EMPTY_SPAN;
}
