import type { Term } from '../../../logic/terms/term.js';
import type { Type } from '../../../logic/terms/type.js';
import type { Expr } from '../formulas/formula.js';
import type { SymbolicOrder } from './canonical-order.js';
import type { FreshValueFactory } from './fresh-values.js';
import type { SymbolicValue } from './symbolic-value.js';

/** The part of the encoder that the encodings of built-ins and binders use. */
export interface EncodingContext {
  /**
   * Bound on collection sizes and recursion depth. If it is Infinity, operations without an exact encoding are
   * uninterpreted.
   */
  readonly sizeBound: number;
  readonly freshValues: FreshValueFactory;
  readonly encodePrecedence: SymbolicOrder;
  /**
   * Returns a unique tag for the nondeterministic `term` if any valid choice is allowed, or undefined if the canonical
   * choice is required.
   */
  getChoiceTag(term: Term): string | undefined;
  isMemberOfType(value: SymbolicValue, type: Type): Expr;
}
