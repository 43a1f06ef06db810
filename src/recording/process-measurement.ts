import { buildProcessResult } from '../conformance/build-process-result.js';
import { CaseExecutor } from '../conformance/case-executor.js';
import type { TestOptions } from '../conformance/options.js';
import { PostconditionProperty } from '../conformance/postcondition-property.js';
import type { CaseVerdict, Property } from '../conformance/property.js';
import { ResultCollector } from '../conformance/result-collector.js';
import type { ProcessResult } from '../conformance/result.js';
import { exploreTarget } from '../conformance/schedule-cases.js';
import { RequirementCoverage } from '../coverage/requirement-coverage.js';
import type { Case } from '../generation/case-generator.js';
import { resultsToJson } from '../scenarios/case-json.js';
import { DEFAULT_SEED } from '../suites/options.js';
import { describeBlackBox } from '../targets/module/file-filter.js';
import type { Execution, Outcome, Target } from '../targets/target.js';
import type { CallChecker, RecordedOutcome } from './call-checker.js';
import type { DecodedCall } from './call-decoder.js';
import type { LoggedCall } from './read-calls.js';

const BATCH_SIZE = 256;
const NO_RESULT: Outcome = { kind: 'malformed', message: 'no result was recorded', actual: null };
const PARTIAL_RESULT: Outcome = { kind: 'malformed', message: 'it returned', actual: null };

interface PendingCall {
  readonly testCase: Case;
  readonly outcome: RecordedOutcome | undefined;
  readonly location: { readonly file: string; readonly line: number };
}

/** An execution that carries its verdict, since a recorded outcome can be partial or absent. */
interface JudgedExecution extends Execution {
  readonly verdict: CaseVerdict;
  readonly recorded: RecordedOutcome | undefined;
}

/** Accumulates the verdicts and the coverage of the recorded calls of one process. */
export class ProcessMeasurement {
  readonly collector: ResultCollector;
  readonly requirements: RequirementCoverage;
  private readonly property: Property;
  private batch: PendingCall[] = [];
  private uncheckedCount: number = 0;

  /** With `target`, each call is also run on it, for its trace and its result. */
  constructor(
    readonly checker: CallChecker,
    readonly target: Target | undefined,
    private readonly options: TestOptions,
  ) {
    const { form, statelessSignature } = checker;
    this.collector = new ResultCollector(form, target?.flow);
    if (target?.capabilities.supportsInstrumentation && !target.flow)
      this.collector.notes.push(describeBlackBox(options));
    this.requirements = new RequirementCoverage(form, {
      seed: options.seed ?? DEFAULT_SEED,
      isTokenBased: target?.isTokenBased,
    });
    this.property = new (class extends PostconditionProperty {
      override judgeCase(...[, [execution]]: Parameters<Property['judgeCase']>): CaseVerdict {
        return (execution as JudgedExecution).verdict;
      }

      override describeFailure(
        ...args: Parameters<Property['describeFailure']>
      ): ReturnType<Property['describeFailure']> {
        const { recorded } = args[1][0] as JudgedExecution;
        const description = super.describeFailure(...args);
        return recorded?.kind === 'partial'
          ? { ...description, actual: resultsToJson(statelessSignature, recorded.outputs) }
          : description;
      }
    })(form);
  }

  /** Adds a call. Returns true if `flushCalls` must be awaited before the next. */
  addCall(
    { inputs, state = {} }: LoggedCall,
    { inputValues, outcome }: DecodedCall,
    location: PendingCall['location'],
  ): boolean {
    const { checker } = this;
    if (typeof inputValues === 'string') {
      this.collector.recordUnjudged('set-aside', inputValues, () => ({ inputs, state }));
      return false;
    }
    const testCase = checker.classifyInputs(inputValues);
    // `isFeedbackDirected` keeps a recorded call out of the paths that are covered from the specification alone.
    if (typeof testCase === 'string') this.collector.recordUnjudged('set-aside', testCase, () => ({ inputs, state }));
    else this.batch.push({ testCase: { ...testCase, isFeedbackDirected: true }, outcome, location });
    return this.batch.length >= (this.target ? BATCH_SIZE : 1);
  }

  /** Runs the pending calls on the target, and records them. Returns a promise only if there is a target. */
  flushCalls(): Promise<void> | undefined {
    const { batch, target } = this;
    this.batch = [];
    if (target) return this.runCalls(target, batch);
    for (const call of batch) this.recordCall(call, undefined);
    return undefined;
  }

  private async runCalls(target: Target, batch: readonly PendingCall[]): Promise<void> {
    const runnable = batch.filter(
      ({ testCase }) =>
        this.collector.stopReason === undefined &&
        !this.property.findRepresentationError(target, testCase.inputValues, testCase.scenario),
    );
    const executions =
      runnable.length > 0 ? await target.runCases(runnable.map(({ testCase }) => testCase.inputValues)) : [];
    const executionsByCall = new Map(runnable.map((call, i) => [call, executions[i]!]));
    for (const call of batch) this.recordCall(call, executionsByCall.get(call));
  }

  /** The recorded outcome is judged first. If it passes, so must the outcome of `execution`. */
  private recordCall(
    { testCase, outcome: loggedOutcome, location }: PendingCall,
    execution: Execution | undefined,
  ): void {
    const { checker, collector } = this;
    let recorded = loggedOutcome;
    let verdict: CaseVerdict = recorded ? checker.judgeOutcome(testCase, recorded) : { kind: 'pass' };
    if (verdict.kind === 'fail') verdict = { kind: 'fail', fault: { ...verdict.fault, ...location } };
    else if (execution?.outcome.kind === 'skipped') collector.stopReason ??= execution.outcome.message;
    else if (execution) verdict = checker.judgeOutcome(testCase, (recorded = execution.outcome));
    if (!recorded) this.uncheckedCount++;
    const outcome = !recorded ? NO_RESULT : recorded.kind === 'partial' ? PARTIAL_RESULT : (recorded as Outcome);
    const judged: JudgedExecution = { ...execution, outcome, verdict, recorded };
    if (collector.recordCase(this.property, testCase, [judged]).kind !== 'inconclusive')
      this.requirements.recordInputs(testCase.inputValues);
  }

  /** Call it after the last `flushCalls`. */
  buildResult(): ProcessResult {
    const { collector, target, options, uncheckedCount } = this;
    if (target && collector.pathCoverage?.uncovered.length)
      exploreTarget(new CaseExecutor(target, collector, 0, options));
    const result = buildProcessResult(collector, [], { ...options, reportsUntested: false });
    return {
      ...result,
      passed: result.passed - uncheckedCount,
      unchecked: uncheckedCount,
      ...this.requirements.buildSummary(),
    };
  }
}
