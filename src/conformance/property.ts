import type { Term, Variable } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { Fault } from '../oracle/judge-call.js';
import { resultsToJson, type ResultData } from '../scenarios/case-json.js';
import type { Scenario } from '../scenarios/scenario.js';
import type { Signature } from '../sofl/specification.js';
import type { Execution, Target } from '../targets/target.js';
import type { Failure } from './result.js';

export type CaseVerdict =
  | { readonly kind: 'pass' }
  | { readonly kind: 'fail'; readonly fault: Fault }
  | { readonly kind: 'inconclusive' | 'set-aside'; readonly reason: string };

export const PASS: CaseVerdict = { kind: 'pass' };

/**
 * A property that an implementation must satisfy on each case: a process's postcondition, or a metamorphic relation
 * between its runs.
 */
export interface Property {
  /** The relation's name; undefined for the postcondition. */
  readonly relation: string | undefined;
  readonly variables: readonly Variable[];
  /** Splits the `values` of a case into the input values of each of its runs. */
  getRunInputs(values: readonly Value[]): readonly (readonly Value[])[];
  /**
   * Present if a run needs the results of an earlier one, or another target. Executes `cases` in stages, and returns
   * the executions of each case's runs in order.
   */
  readonly runChainedCases?:
    | ((target: Target, cases: readonly (readonly Value[])[], timeoutFactor?: number) => Promise<Execution[]>)
    | undefined;
  /** Returns the reason why `target` cannot represent the case, which is then not run. */
  findRepresentationError(target: Target, values: readonly Value[], scenario?: Scenario): string | undefined;
  judgeCase(values: readonly Value[], executions: readonly Execution[], scenario?: Scenario): CaseVerdict;
  /** Returns the predicate over `variables` that every shrink candidate must satisfy. */
  getShrinkCondition(fault: Fault): Term;
  /** Returns the fields of a `Failure` that hold the inputs, the actual result and the expected result. */
  describeFailure(
    values: readonly Value[],
    executions: readonly Execution[],
    fault: Fault,
  ): Pick<Failure, 'inputs' | 'state' | 'unlisted' | 'actual' | 'expected' | 'relation' | 'runs'>;
}

export function getActualResult(signature: Signature, { outcome }: Execution): ResultData | null {
  return outcome.kind === 'returned' ? resultsToJson(signature, outcome.results) : null;
}
