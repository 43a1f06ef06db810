import type { Value } from '../logic/values/value.js';

export type SolverResult =
  /** `values` has one value per variable, in order, each a member of its type. The evaluator has validated them. */
  | { readonly kind: 'sat'; readonly values: readonly Value[] }
  /** The condition is proved unsatisfiable for values of every size. */
  | { readonly kind: 'unsat' }
  /** No model has collection sizes and recursion depths of at most `size`. Larger models may exist. */
  | { readonly kind: 'bounded'; readonly size: number }
  | { readonly kind: 'unknown'; readonly reason: string };
