import { getEvaluationStepCount } from '../logic/evaluate.js';
import { and } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import { ExpectedResultFinder } from '../oracle/expected-result-finder.js';
import { createResultEnumerator } from '../oracle/expected-results.js';
import { judgeCall, type Fault } from '../oracle/judge-call.js';
import { inputsToJson, resultsToJson } from '../scenarios/case-json.js';
import { getTestCondition } from '../scenarios/derive.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import type { Execution, Target } from '../targets/target.js';
import { createOverflowCheck } from './overflow-check.js';
import { PASS, getActualResult, type Property, type CaseVerdict } from './property.js';

/**
 * Average evaluator steps allowed for computing the result of a case before it runs. Over budget, only its inputs are
 * checked.
 */
const STEPS_PER_RESULT = 5000;
const INITIAL_STEP_BALANCE = 1000 * STEPS_PER_RESULT;

/**
 * The property that each result satisfies the defining condition of a scenario whose test condition the case satisfies.
 */
export class PostconditionProperty implements Property {
  readonly relation: undefined;
  readonly variables: readonly Variable[];
  private readonly resultFinder: ExpectedResultFinder;
  private readonly enumerateResult: ReturnType<typeof createResultEnumerator>;
  private readonly findOverflow: ReturnType<typeof createOverflowCheck>;
  private stepBalance: number = INITIAL_STEP_BALANCE;

  constructor(
    private readonly form: ScenarioForm,
    private readonly tolerance?: number,
    areProductsLimited: boolean = true,
  ) {
    this.enumerateResult = createResultEnumerator(form);
    this.findOverflow = createOverflowCheck(form, areProductsLimited);
    this.variables = form.inputVariables;
    this.resultFinder = new ExpectedResultFinder(form);
  }

  getRunInputs(inputValues: readonly Value[]): readonly (readonly Value[])[] {
    return [inputValues];
  }

  findRepresentationError(target: Target, inputValues: readonly Value[], scenario?: Scenario): string | undefined {
    const inputError =
      target.findRepresentationError(inputValues) ??
      (scenario && this.findOverflow(inputValues, scenario, target.maxInteger));
    if (inputError || !scenario || !target.restrictsResults || (this.stepBalance += STEPS_PER_RESULT) < 0)
      return inputError;
    const initialSteps = getEvaluationStepCount();
    const expected = this.enumerateResult(inputValues, scenario);
    this.stepBalance -= getEvaluationStepCount() - initialSteps;
    return expected.kind === 'result' ? target.findRepresentationError(inputValues, expected.results) : undefined;
  }

  judgeCase(inputValues: readonly Value[], [execution]: readonly Execution[], scenario?: Scenario): CaseVerdict {
    const { outcome } = execution!;
    if (outcome.kind === 'skipped') return { kind: 'set-aside', reason: outcome.message };
    const verdict = judgeCall(this.form, { inputValues, outcome, scenario }, this.resultFinder, this.tolerance);
    return verdict.kind === 'inconclusive' || verdict.kind === 'fail' ? verdict : PASS;
  }

  getShrinkCondition({ scenario }: Fault): Term {
    return and(this.form.assumption, scenario ? getTestCondition(this.form, scenario) : this.form.pre);
  }

  describeFailure(
    inputValues: readonly Value[],
    [execution]: readonly Execution[],
    { scenario }: Fault,
  ): ReturnType<Property['describeFailure']> {
    const { process } = this.form;
    const allowed = this.resultFinder.findResult(inputValues, scenario);
    const expected = allowed.kind === 'result' ? resultsToJson(process, allowed.results) : null;
    return { ...inputsToJson(process, inputValues), actual: getActualResult(process, execution!), expected };
  }
}
