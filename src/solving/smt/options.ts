import type { ModelValidator } from './assertion.js';

export interface SolveOptions {
  /** Multiplier of the default budget, which is measured in solver steps, not in time. */
  readonly budgetFactor?: number;
  /** Maximum collection size to try. The default is derived from the constants in the condition. */
  readonly maxSize?: number;
  /** Minimizes the model: prefers short collections, numbers near zero, few decimal digits and lowercase letters. */
  readonly preferSmall?: boolean;
  /** Attempts an unsatisfiability proof before searching for a model, which is faster if the result is `unsat`. */
  readonly expectUnsat?: boolean;
}

/** About two seconds of solver time. */
export const DEFAULT_STEP_BUDGET = 2_000_000;
/**
 * Fraction of the budget for proofs, integer encodings of nonlinear problems and incremental queries. More steps rarely
 * change their result.
 */
export const QUICK_BUDGET_FRACTION = 1 / 20;
export const INITIAL_SIZE_BOUND = 2;

export interface AssertionOptions extends SolveOptions {
  /** Validates a well-typed model, replacing the default evaluation of the assertions. */
  readonly validate?: ModelValidator;
  /** If true, `unsat` holds for every choice that `get` and a nondeterministic `let` can make. */
  readonly anyChoice?: boolean;
}

export interface IncrementalQueryOptions extends SolveOptions {
  /**
   * Skips validating the model against `extra`, which avoids compiling it. For callers that execute the values
   * themselves.
   */
  readonly skipValidation?: boolean;
}
