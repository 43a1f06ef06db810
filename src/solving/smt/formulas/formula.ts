// Hash-consed SMT formulas with constant folding and interval annotations.
import { type Interval, joinIntervals, UNBOUNDED_INTERVAL } from '../../../logic/analysis/interval.js';
import type { Num } from '../../../logic/values/number.js';

export type Sort = 'Bool' | 'Int' | 'Real';

/**
 * A node of an SMT formula. Structurally equal nodes are the same object, and `id` is greater than the `id` of every
 * operand. An integer node always lies in `[low, high]`, which allows most comparisons to be constant-folded.
 * Each endpoint is a safe integer or infinite.
 */
export interface Expr extends Interval {
  readonly id: number;
  readonly sort: Sort;
  readonly kind: 'literal' | 'unknown' | 'bound' | 'operator';
  /** The SMT-LIB name. */
  readonly name: string;
  readonly args: readonly Expr[];
  /** The bound variables that occur free in this node. */
  readonly freeVariables: readonly Expr[];
  readonly value: Num | boolean | undefined;
}

/** Thrown if a problem cannot be encoded. The message becomes the `reason` of an `unknown` result. */
export class EncodingError extends Error {}

function createBooleanLiteral(id: number, value: boolean): Expr {
  return {
    id,
    sort: 'Bool',
    kind: 'literal',
    name: `${value}`,
    args: [],
    freeVariables: [],
    value,
    ...UNBOUNDED_INTERVAL,
  };
}

export const SMT_TRUE = createBooleanLiteral(1, true);
export const SMT_FALSE = createBooleanLiteral(0, false);

/** The hash-consing table, axioms and step count of one problem. */
export class Workspace {
  readonly nodes = new Map<string, Expr>();
  /** Formulas that hold in every model. */
  readonly axioms: Expr[] = [];
  /** Nesting depth of the quantifiers under construction. */
  quantifierDepth = 0;
  steps = 0;

  constructor(public stepLimit: number) {}
}

let currentWorkspace: Workspace;

/** Calls `build` with `workspace` as the current workspace. Nodes can be created only inside such a call. */
export function runInWorkspace<T>(workspace: Workspace, build: () => T): T {
  const outer = currentWorkspace;
  currentWorkspace = workspace;
  try {
    return build();
  } finally {
    currentWorkspace = outer;
  }
}

export function chargeEncodingSteps(steps: number): void {
  currentWorkspace.steps += steps;
  if (currentWorkspace.steps > currentWorkspace.stepLimit)
    throw new EncodingError('the condition is too large for the solver');
}

function getNodeKey(name: string, args: readonly Expr[]): string {
  let key = name;
  for (const arg of args) key += ` ${arg.id}`;
  return key;
}

export function createNode(
  kind: Expr['kind'],
  name: string,
  sort: Sort,
  args: readonly Expr[],
  interval: Interval = UNBOUNDED_INTERVAL,
  value?: Num,
): Expr {
  chargeEncodingSteps(1 + (args.length >> 2));
  const key = getNodeKey(name, args);
  let expr = currentWorkspace.nodes.get(key);
  if (expr) return expr;
  const freeVariables: Expr[] = [];
  for (const arg of args)
    for (const variable of arg.freeVariables) if (!freeVariables.includes(variable)) freeVariables.push(variable);
  if (name === 'exists') freeVariables.splice(freeVariables.indexOf(args[0]!), 1);
  const low = interval.low < -Number.MAX_SAFE_INTEGER ? -Infinity : Math.min(interval.low, Number.MAX_SAFE_INTEGER);
  const high = interval.high > Number.MAX_SAFE_INTEGER ? Infinity : Math.max(interval.high, -Number.MAX_SAFE_INTEGER);
  expr = { id: currentWorkspace.nodes.size + 2, sort, kind, name, args, freeVariables, value, low, high };
  if (kind === 'bound') freeVariables.push(expr);
  currentWorkspace.nodes.set(key, expr);
  return expr;
}

export function createOperator(name: string, sort: Sort, args: readonly Expr[], interval?: Interval): Expr {
  return createNode('operator', name, sort, args, interval);
}

export function isOperator(expr: Expr, name: string): boolean {
  return expr.kind === 'operator' && expr.name === name;
}

/** Returns true if `expr` is a product, quotient or remainder whose second operand is not a literal. */
export function isNonlinear(expr: Expr): boolean {
  return ['*', '/', 'div', 'mod'].some((name) => isOperator(expr, name)) && expr.args[1]!.kind !== 'literal';
}

/**
 * Makes later constructions of the operator `name` on `args` return `result`. The axioms must imply that they are
 * equal.
 */
export function registerFolding(result: Expr, name: string, args: readonly Expr[]): void {
  currentWorkspace.nodes.set(getNodeKey(name, args), result);
}

export function not(a: Expr): Expr {
  if (a.kind === 'literal') return a === SMT_TRUE ? SMT_FALSE : SMT_TRUE;
  return isOperator(a, 'not') ? a.args[0]! : createOperator('not', 'Bool', [a]);
}

function createJunction(name: 'and' | 'or', operands: readonly Expr[]): Expr {
  const [neutral, absorbing, dual] = name === 'and' ? [SMT_TRUE, SMT_FALSE, 'or'] : [SMT_FALSE, SMT_TRUE, 'and'];
  if (operands.includes(absorbing)) return absorbing;
  const distinct = new Set(operands);
  distinct.delete(neutral);
  const args: Expr[] = [];
  for (const arg of distinct) {
    if (isOperator(arg, 'not') && distinct.has(arg.args[0]!)) return absorbing;
    if (!(isOperator(arg, dual) && arg.args.some((inner) => distinct.has(inner)))) args.push(arg);
  }
  return args.length > 1 ? createOperator(name, 'Bool', args) : (args[0] ?? neutral);
}

export function conjoinAll(operands: readonly Expr[]): Expr {
  return createJunction('and', operands);
}

export function disjoinAll(operands: readonly Expr[]): Expr {
  return createJunction('or', operands);
}

export function and(a: Expr, b: Expr): Expr {
  return a === SMT_TRUE ? b : b === SMT_TRUE ? a : conjoinAll([a, b]);
}

export function or(a: Expr, b: Expr): Expr {
  return a === SMT_FALSE ? b : b === SMT_FALSE ? a : disjoinAll([a, b]);
}

export function implies(a: Expr, b: Expr): Expr {
  return or(not(a), b);
}

/** If-then-else. `a` and `b` must have the same sort. */
export function ite(condition: Expr, a: Expr, b: Expr): Expr {
  if (condition === SMT_TRUE || a === b) return a;
  if (condition === SMT_FALSE) return b;
  if (isOperator(condition, 'not')) return ite(condition.args[0]!, b, a);
  if (a === SMT_TRUE || a === condition) return or(condition, b);
  if (a === SMT_FALSE) return and(not(condition), b);
  if (b === SMT_TRUE) return implies(condition, a);
  if (b === SMT_FALSE || b === condition) return and(condition, a);
  return createOperator('ite', a.sort, [condition, a, b], joinIntervals(a, b));
}

/**
 * Existential quantifier. The variable is named by its nesting depth, so alpha-equivalent formulas are the same node.
 */
export function exists(sort: Sort, interval: Interval, buildBody: (variable: Expr) => Expr): Expr {
  const variable = createNode(
    'bound',
    `b${currentWorkspace.quantifierDepth++}${sort}_${interval.low}_${interval.high}`,
    sort,
    [],
    interval,
  );
  try {
    return bindVariable(variable, buildBody(variable));
  } finally {
    currentWorkspace.quantifierDepth--;
  }
}

function bindVariable(variable: Expr, body: Expr): Expr {
  return body.freeVariables.includes(variable) ? createOperator('exists', 'Bool', [variable, body]) : body;
}

/** Adds the universal closure of `axiom` to the axioms of the current workspace. */
export function addAxiom(axiom: Expr): void {
  const counterexample = axiom.freeVariables.reduce((body, variable) => bindVariable(variable, body), not(axiom));
  if (counterexample !== SMT_FALSE) currentWorkspace.axioms.push(not(counterexample));
}

/**
 * Returns the nodes reachable from `roots`, operands first. It skips the operands of a node for which `shouldDescend`
 * is false.
 */
export function collectNodes(roots: readonly Expr[], shouldDescend: (expr: Expr) => boolean = () => true): Expr[] {
  const visited = new Set(roots);
  for (const expr of visited) if (shouldDescend(expr)) for (const arg of expr.args) visited.add(arg);
  return [...visited].sort((a, b) => a.id - b.id);
}
