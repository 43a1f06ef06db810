import { PathCoverage } from '../coverage/path-coverage.js';
import { ScenarioCoverage } from '../coverage/scenario-coverage.js';
import type { ProgramFlow } from '../flow/graph.js';
import type { Case } from '../generation/case-generator.js';
import { formatAssignments } from '../logic/terms/print.js';
import type { Value } from '../logic/values/value.js';
import { inputsToJson, type CaseData } from '../scenarios/case-json.js';
import type { IncompleteReason } from '../scenarios/incomplete.js';
import type { ScenarioForm } from '../scenarios/scenario.js';
import type { Execution, Outcome } from '../targets/target.js';
import { FailureBuckets } from './failure-buckets.js';
import { PASS, type CaseVerdict, type Property } from './property.js';
import type { CaseSample } from './report-data.js';
import type { ProcessResult, UnjudgedCases } from './result.js';

/** Maximum number of example cases per reason, by kind. */
const MAX_UNJUDGED_EXAMPLES: Readonly<Record<UnjudgedCases['kind'], number>> = {
  inconclusive: 5,
  'set-aside': 5,
  stale: 100,
};
const MAX_SAMPLES = 5000;
const MAX_UNSPECIFIED_BEHAVIOURS = 6;

interface UnjudgedEntry extends UnjudgedCases {
  count: number;
  readonly examples: UnjudgedCases['examples'][number][];
}

/**
 * Judges the executed cases of one process, and accumulates their counts, failure buckets and coverage. It needs no
 * target, so the executions can also be recorded ones.
 */
export class ResultCollector {
  /** The number of cases that passed, failed or were inconclusive. */
  caseCount: number = 0;
  passedCount: number = 0;
  /** The number of cases that satisfy a test condition or an input relation, and that passed or failed. */
  judgedCount: number = 0;
  timeoutCount: number = 0;
  /** The largest fraction of a step or time limit that a completed execution used. */
  maxLimitUsage: number = 0;
  /** The reason why the run stopped before its case budget was used; undefined if it did not. */
  stopReason: string | undefined;
  readonly failureBuckets = new FailureBuckets();
  readonly unjudged = new Map<string, UnjudgedEntry>();
  readonly scenarioCoverage: ScenarioCoverage;
  readonly pathCoverage: PathCoverage | undefined;
  readonly relationCaseCounts = new Map<Property, number>();
  /** The outcomes of the first cases with the origin `gap` or `invalid`. */
  readonly unspecifiedBehaviours: ProcessResult['outside'][number][] = [];
  /** The first `MAX_SAMPLES` cases that belong to a scenario. */
  readonly samples: CaseSample[] = [];
  readonly notes: string[] = [];
  /** The reasons why valid inputs or whole relations were excluded from the run. */
  readonly exclusionReasons: IncompleteReason[] = [];

  /** Path coverage is measured only if the implementation's `flow` is passed. */
  constructor(
    readonly form: ScenarioForm,
    flow?: ProgramFlow,
  ) {
    this.scenarioCoverage = new ScenarioCoverage(form);
    this.pathCoverage = flow && new PathCoverage(flow);
  }

  readonly toCaseData = (inputValues: readonly Value[]): CaseData => inputsToJson(this.form.process, inputValues);

  /**
   * Judges `testCase` by `property`, records the verdict and returns it. `executions` has one element per run of the
   * case. If one was skipped, the case is not counted and `stopReason` is set.
   */
  recordCase(property: Property, testCase: Case, executions: readonly Execution[]): CaseVerdict {
    const { inputValues, scenario, origin } = testCase;
    for (const { outcome, limitUsage } of executions) {
      if (outcome.kind === 'skipped') {
        this.stopReason ??= outcome.message;
        return { kind: 'set-aside', reason: outcome.message };
      }
      if (limitUsage !== undefined) this.maxLimitUsage = Math.max(this.maxLimitUsage, limitUsage);
    }
    const isUnspecified = origin === 'gap' || origin === 'invalid';
    const verdict = isUnspecified ? PASS : property.judgeCase(inputValues, executions, scenario);
    this.recordVerdict(property, inputValues, executions, verdict);
    // A case without a verdict covers nothing.
    if (verdict.kind === 'set-aside' || verdict.kind === 'inconclusive') return verdict;
    if (!isUnspecified) this.judgedCount++;
    if (isUnspecified && this.unspecifiedBehaviours.length < MAX_UNSPECIFIED_BEHAVIOURS) {
      const behaviour = this.describeOutcome(executions[0]!.outcome);
      this.unspecifiedBehaviours.push({ origin, ...this.toCaseData(inputValues), behaviour });
    }
    this.recordCoverage(property, testCase, executions, verdict.kind === 'fail');
    return verdict;
  }

  /** Records `count` cases that have no verdict. Reasons that differ only in their numbers share one entry. */
  recordUnjudged(
    kind: UnjudgedCases['kind'],
    reason: string,
    getCaseData: () => CaseData,
    caseNumber: number = this.caseCount,
    count: number = 1,
  ): void {
    const key = kind + reason.replace(/-?\d+/g, '');
    const entry = this.unjudged.getOrInsertComputed(key, () => ({ kind, reason, count: 0, examples: [] }));
    entry.count += count;
    if (entry.examples.length < MAX_UNJUDGED_EXAMPLES[kind])
      entry.examples.push({ number: caseNumber, ...getCaseData() });
  }

  private recordVerdict(
    property: Property,
    values: readonly Value[],
    executions: readonly Execution[],
    verdict: CaseVerdict,
  ): void {
    if (verdict.kind !== 'set-aside') this.caseCount++;
    if (verdict.kind === 'pass') {
      this.passedCount++;
    } else if (verdict.kind === 'fail') {
      if (verdict.fault.kind === 'timeout') this.timeoutCount++;
      this.failureBuckets.addFailure(property, { values, executions, fault: verdict.fault }, this.caseCount);
    } else {
      this.recordUnjudged(verdict.kind, verdict.reason, () => this.toCaseData(property.getRunInputs(values)[0]!));
    }
  }

  private recordCoverage(property: Property, testCase: Case, executions: readonly Execution[], failed: boolean): void {
    const { inputValues, scenario, origin, isFeedbackDirected = false } = testCase;
    if (property.relation === undefined) this.scenarioCoverage.recordCase(testCase, failed);
    else this.relationCaseCounts.set(property, (this.relationCaseCounts.get(property) ?? 0) + 1);
    if (scenario && this.samples.length < MAX_SAMPLES) {
      const paths = executions[0]!.trace?.paths ?? [];
      this.samples.push({ case: this.caseCount, scenario, inputValues, paths, failed });
    }
    // An input that violates the precondition does not count towards path coverage.
    if (!this.pathCoverage || origin === 'invalid') return;
    const runs = property.getRunInputs(inputValues);
    for (const [i, { trace }] of executions.entries())
      if (trace) this.pathCoverage.recordTrace(runs[i]!, trace, isFeedbackDirected, this.caseCount);
  }

  private describeOutcome(outcome: Outcome): string {
    if (outcome.kind !== 'returned') return outcome.message.split('\n')[0]!;
    return formatAssignments(this.form.results, outcome.results) || 'it returned';
  }
}
