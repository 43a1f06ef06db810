import { getEvaluationStepCount } from '../logic/evaluate.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { createResultEnumerator, type ExpectedResult } from './expected-results.js';
import { solveExpectedResult } from './solve-result.js';

/**
 * The solver is not called again after this many consecutive `unknown` results, since each costs far more than running
 * a case.
 */
const MAX_CONSECUTIVE_UNKNOWNS = 5;
const MAX_SOLVER_CALLS = 2000;
/** A search of at most this many steps costs about as much as judging a case, so it is repeated for each failure. */
const MAX_REPEATED_SEARCH_STEPS = 20_000;

/** Finds a result that the specification allows for a case, by enumeration and then by SMT. */
export class ExpectedResultFinder {
  private readonly enumerateResult: ReturnType<typeof createResultEnumerator>;
  private solverCallCount: number = 0;
  private consecutiveUnknownCount: number = 0;
  private readonly expensiveCauses = new Set<string>();

  constructor(private readonly form: ScenarioForm) {
    this.enumerateResult = createResultEnumerator(form);
  }

  /**
   * Like `findResult`, but an expensive search is made only once for each `cause`, unless it proves that no result is
   * allowed. Later calls return `unknown`.
   */
  readonly findResultForFailure = (inputValues: readonly Value[], cause: string): ExpectedResult => {
    if (this.expensiveCauses.has(cause)) return { kind: 'unknown' };
    const [stepCount, solverCallCount] = [getEvaluationStepCount(), this.solverCallCount];
    const expected = this.findResult(inputValues);
    const isExpensive =
      this.solverCallCount > solverCallCount || getEvaluationStepCount() - stepCount > MAX_REPEATED_SEARCH_STEPS;
    if (isExpensive && expected.kind !== 'none') this.expensiveCauses.add(cause);
    return expected;
  };

  findResult(inputValues: readonly Value[], scenario?: Scenario): ExpectedResult {
    const enumerated = this.enumerateResult(inputValues, scenario);
    if (
      enumerated.kind !== 'unknown' ||
      this.consecutiveUnknownCount >= MAX_CONSECUTIVE_UNKNOWNS ||
      this.solverCallCount++ >= MAX_SOLVER_CALLS
    )
      return enumerated;
    const solved = solveExpectedResult(this.form, inputValues);
    this.consecutiveUnknownCount = solved.kind === 'unknown' ? this.consecutiveUnknownCount + 1 : 0;
    return solved;
  }
}
