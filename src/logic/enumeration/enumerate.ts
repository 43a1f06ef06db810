// Constraint enumeration by backtracking search with iterative broadening.
import type { Term, Variable } from '../terms/term.js';
import type { Value } from '../values/value.js';
import { Planner, type EnumerationOptions } from './planner.js';
import { INITIAL_CANDIDATE_LIMIT, MAX_CANDIDATES, type CompilerBackend, type EnumerationRun } from './plan.js';

/**
 * Whether the enumeration skipped no solution (`complete`), and no candidate with an undefined condition
 * (`isTwoValued`).
 */
export type EnumerationResult = Readonly<Pick<EnumerationRun, 'complete' | 'isTwoValued'>>;

/**
 * Calls `visit` with `knownValues` followed by the values of the unknowns, until it returns true. A solution may be
 * visited more than once. If `exhaustive` is set, the enumeration stops as soon as it cannot be complete.
 */
export type Enumerator = (
  knownValues: readonly (Value | undefined)[],
  visit: EnumerationRun['visit'],
  exhaustive?: boolean,
) => EnumerationResult;

export function planEnumeration(
  backend: CompilerBackend,
  knownVariables: readonly Variable[],
  unknowns: readonly Variable[],
  condition: Term,
  options: EnumerationOptions = {},
): Enumerator {
  const planner = new Planner(backend, knownVariables, unknowns, condition, options);
  const rootStep = planner.planProblem({
    unknowns,
    goals: [condition],
    expanded: new Set(),
    next: (run) => run.visit(run.values),
  });
  return (values, visit, exhaustive = false) => {
    const run: EnumerationRun = {
      values: values.slice(),
      visit,
      exhaustive,
      candidateLimit: INITIAL_CANDIDATE_LIMIT,
      candidateCount: 0,
      complete: true,
      isTwoValued: true,
      valuePool: undefined,
    };
    // Iterative broadening: the candidate limit grows each round, so that an inner unbounded enumeration does not
    // starve outer ones.
    while (!rootStep(run) && !run.complete && run.candidateLimit < MAX_CANDIDATES) run.candidateLimit *= 8;
    return run;
  };
}
