import type { Term, Variable } from '../../logic/terms/term.js';
import type { Span } from '../../source/source-file.js';
import type { Expr, ExprOf, Name } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import type { DeclaredSymbol } from './symbol.js';

/**
 * The value of a missing `else` or `case` arm in the predicate being lowered. If undefined, the missing branch lowers
 * to the term `undefined`.
 */
export type MissingBranchValue = Term | undefined;

/** The names that one kind of clause can use, in addition to its bound variables and the module's declarations. */
export interface ClauseEnvironment {
  readonly names?: readonly string[];
  /** Resolves one of `names`. `field` is the field that follows it, if the name is a run of a relation. */
  readonly resolveVariable?: (use: ExprOf<'name'>, field?: Name) => Term;
  readonly resolveStore?: (store: DeclaredSymbol<'store'>, use: Pick<ExprOf<'name'>, 'old' | 'span'>) => Term;
  readonly namesAreRuns?: boolean;
  readonly results?: readonly Variable[];
  readonly outputs?: readonly Variable[];
}

/**
 * A lexical scope in the declaration `symbol`, in which expressions are type-checked and lowered to terms. The function
 * that lowers one kind of expression calls this interface for its subexpressions.
 */
export interface Scope {
  readonly context: CheckContext;
  readonly symbol: DeclaredSymbol;
  readonly environment: ClauseEnvironment;

  /** Returns a nested scope in which `variables` shadow the names of this one. */
  bindVariables(variables: readonly Variable[]): Scope;
  getVariableNames(): string[];
  hasVariable(name: string): boolean;
  /**
   * Returns true if the name resolves to a variable, constant or store, which shadows a module or type of that name.
   */
  isValueName(name: Name): boolean;
  /** Returns true if `name` is not a variable, a declared value or a process. */
  isUndeclared(name: Name): boolean;

  /**
   * Runs `lower` with the expression depth increased by `levels`. Throws a `too-deep` error at `span` above
   * `MAX_DEPTH`.
   */
  runAtDepth<T>(levels: number, span: Span, lower: () => T): T;
  /** Returns `items`. Throws a `too-long` error if there are more than `MAX_ITEMS`. */
  requireItemLimit<T extends { readonly span: Span }>(items: readonly T[]): readonly T[];

  /** Type-checks `expr` and lowers it to a term with the same span. Throws a `CompileError` if it is invalid. */
  lowerExpression(expr: Expr, missingBranch?: MissingBranchValue): Term;
  lowerExpressions(exprs: readonly Expr[]): Term[];
  /**
   * Lowers `expr` as a Boolean term. An error is reported here instead of thrown, so that the sibling predicates are
   * still checked.
   */
  lowerPredicate(expr: Expr, missingBranch?: MissingBranchValue): Term;
}
