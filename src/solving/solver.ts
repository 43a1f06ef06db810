// The interface that construction, enumeration, local search and SMT implement.
import type { Term, Variable } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { SolverResult } from './solver-result.js';

export type SolverKind = 'construction' | 'enumeration' | 'localSearch' | 'smt';

/** A search for values of `variables` that make all `conditions` true. */
export interface Query {
  readonly variables: readonly Variable[];
  /** Enumeration caches its plan by the identity of this array. */
  readonly conditions: readonly Term[];
  /** Values for some of `variables`, which every solution keeps. `unsat` then holds for these values only. */
  readonly fixedValues?: ReadonlyMap<Variable, Value> | undefined;
  /** If true, `unsat` holds for every choice that `get` and a nondeterministic `let` can make. */
  readonly anyChoice?: boolean | undefined;
  /** Returns why the caller cannot use the solution `values`, if so. A rejected solution never leads to `unsat`. */
  readonly findRejectionReason?: ((values: readonly Value[], solverKind: SolverKind) => string | undefined) | undefined;
}

export interface Solver {
  solve(query: Query): SolverResult;
}

/** Returns the variables of `query` that have no fixed value. */
export function getUnknowns({ variables, fixedValues }: Query): readonly Variable[] {
  return variables.filter((variable) => !fixedValues?.has(variable));
}

/**
 * Returns the result for a solution whose `unknownValues` are in the order of `getUnknowns`: `sat` with a value for
 * every variable, or `unknown` if the caller rejects it.
 */
export function createSolutionResult(
  { variables, fixedValues, findRejectionReason }: Query,
  unknownValues: readonly Value[],
  solverKind: SolverKind,
): SolverResult {
  let unknownIndex = 0;
  const values = variables.map((variable) =>
    fixedValues?.has(variable) ? fixedValues.get(variable) : unknownValues[unknownIndex++],
  ) as Value[];
  const reason = findRejectionReason?.(values, solverKind);
  return reason === undefined ? { kind: 'sat', values } : { kind: 'unknown', reason };
}
