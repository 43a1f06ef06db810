import { collectNodes, type Expr, isNonlinear } from '../formulas/formula.js';

/** Above this number of nonlinear products, the time per Z3 step grows in proportion to the number of products. */
const PRODUCTS_PER_STEP = 3;
/** Above either limit, Z3's polynomial algebra can run for minutes without counting a step. */
const POLYNOMIAL_ALGEBRA_LIMITS = { products: 6, degree: 4 };
/**
 * Above this degree, Z3's big-number arithmetic does not count steps either. The legacy solver is weaker, but counts
 * them.
 */
const MAX_DEGREE = 12;
const ARITHMETIC_SOLVERS = { current: 6, legacy: 2 };

export interface NonlinearSettings {
  /** Multiplier from Z3's reported steps to budget steps. */
  readonly stepWeight: number;
  /** `set-option` commands that start the script. Options are global, so every query sets them. */
  readonly options: string;
  /** True if `options` select the legacy arithmetic solver, to which an incremental session cannot switch. */
  readonly changesSolver: boolean;
}

/**
 * Returns Z3 settings that keep a query within its step budget, based on the number and degree of products in
 * `formulas`.
 */
export function getNonlinearSettings(formulas: readonly Expr[]): NonlinearSettings {
  const degrees = new Map<Expr, number>();
  let [products, degree] = [0, 1];
  for (const expr of collectNodes(formulas)) {
    const argumentDegrees = expr.args.map((arg) => degrees.get(arg)!);
    const isProduct = isNonlinear(expr);
    const nodeDegree = isProduct
      ? argumentDegrees[0]! + argumentDegrees[1]!
      : argumentDegrees.reduce((a, b) => Math.max(a, b), 1);
    degrees.set(expr, expr.sort === 'Bool' ? 1 : nodeDegree);
    if (isProduct) [products, degree] = [products + 1, Math.max(degree, nodeDegree)];
  }
  const isAlgebraic = products <= POLYNOMIAL_ALGEBRA_LIMITS.products && degree <= POLYNOMIAL_ALGEBRA_LIMITS.degree;
  const changesSolver = degree > MAX_DEGREE;
  const settings = [
    ...['grobner', 'horner', 'nra'].map((name) => `nl.${name} ${isAlgebraic}`),
    `solver ${changesSolver ? ARITHMETIC_SOLVERS.legacy : ARITHMETIC_SOLVERS.current}`,
  ];
  return {
    stepWeight: Math.max(1, products / PRODUCTS_PER_STEP),
    options: settings.map((setting) => `(set-option :smt.arith.${setting})`).join(''),
    changesSolver,
  };
}
