import type { Term, Variable } from '../logic/terms/term.js';
import type { Process } from '../sofl/specification.js';

export interface Scenario {
  /** S1, S2 and so on, in source order. */
  readonly id: string;
  /** Contains no result variable. */
  readonly guard: Term;
  readonly defining: Term;
}

/** The functional scenario form. A scenario's test condition is `assumption and pre and guard`. */
export interface ScenarioForm {
  readonly process: Process;
  readonly inputVariables: readonly Variable[];
  readonly results: readonly Variable[];
  /** The conjunction of the process's assumptions. Cases that violate `pre` also satisfy it. */
  readonly assumption: Term;
  readonly pre: Term;
  readonly scenarios: readonly Scenario[];
}
