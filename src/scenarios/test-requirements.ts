import { toDisjunctiveNormalForm } from '../logic/analysis/normal-form.js';
import { and, not, or } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import type { Scenario, ScenarioForm } from './scenario.js';

/** Maximum number of disjuncts of one test condition for which a case is required. */
const MAX_DISJUNCTS = 256;

/**
 * Returns the disjuncts of `condition` in disjunctive normal form, or `undefined` if there are more than
 * `MAX_DISJUNCTS`.
 */
export function getDisjuncts(condition: Term): readonly Term[] | undefined {
  return toDisjunctiveNormalForm(condition, MAX_DISJUNCTS);
}

/** The conditions for which Criterion 2 requires a case. */
export interface TestRequirements {
  readonly gap: Term;
  readonly invalid: Term;
  readonly scenarios: ReadonlyMap<Scenario, { readonly test: Term; readonly disjuncts: readonly Term[] | undefined }>;
}

/**
 * Memoized, so that generation and coverage share term identity and a requirement proved unsatisfiable by one is not
 * solved again by the other.
 */
export const getTestRequirements: (form: ScenarioForm) => TestRequirements = memoizeByIdentity(
  ({ assumption, pre, scenarios }: ScenarioForm) => ({
    gap: and(assumption, pre, not(or(...scenarios.map(({ guard }) => guard)))),
    invalid: and(assumption, not(pre)),
    scenarios: new Map(
      scenarios.map((scenario) => {
        const test = and(pre, scenario.guard);
        return [scenario, { test, disjuncts: getDisjuncts(test) }];
      }),
    ),
  }),
);
