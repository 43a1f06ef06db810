import { PathCoverage } from '../coverage/path-coverage.js';
import type { ProgramFlow } from '../flow/graph.js';
import type { Value } from '../logic/values/value.js';
import { inputsToJson, type CaseData } from '../scenarios/case-json.js';
import type { Scenario } from '../scenarios/scenario.js';
import { getFailureKey } from './describe-failure.js';
import { toInputValues, type Operation, type SystemModel } from './model/system-model.js';
import { getTransitionRelation } from './model/transition-relation.js';
import { isFailedRun, type FailedRun, type SequenceRun } from './run-sequence.js';
import { getCallSignature } from './sequence-json.js';

export interface SequenceBucket {
  run: FailedRun;
  count: number;
  /** The 1-based number of the first sequence. */
  readonly firstCase: number;
  readonly flaky: boolean;
}

/** Adds `bucket` to the one with the same cause, which keeps the shorter run. */
export function mergeBucket(buckets: Map<string, SequenceBucket>, bucket: SequenceBucket): void {
  const existing = buckets.getOrInsert(getFailureKey(bucket.run), bucket);
  if (existing === bucket) return;
  existing.count += bucket.count;
  if (bucket.run.calls.length < existing.run.calls.length) existing.run = bucket.run;
}

/** Accumulates the counts, failure buckets and coverage of executed sequences. */
export class SequenceCollector {
  sequenceCount: number = 0;
  /** Excludes the calls of `Init`. */
  callCount: number = 0;
  expensiveFailureCount: number = 0;
  readonly buckets = new Map<string, SequenceBucket>();
  readonly passedCounts = new Map<Operation, number>();
  readonly scenarioCounts = new Map<Scenario, { cases: number; failed: number }>();
  readonly inconclusiveReasons = new Map<Operation, { readonly reason: string; count: number }>();
  /** Keyed by `from * scenarioCount + to`, for the numbers of two consecutive scenarios. */
  readonly transitionCounts = new Map<number, number>();
  readonly pathCoverage: PathCoverage | undefined;
  private readonly operationsByInputs = new WeakMap<readonly Value[], Operation>();

  constructor(
    readonly model: SystemModel,
    flow: ProgramFlow | undefined,
  ) {
    this.pathCoverage = flow && new PathCoverage(flow);
  }

  /** Converts the inputs that `pathCoverage` keeps as examples. */
  readonly toCaseData = (inputs: readonly Value[]): CaseData =>
    inputsToJson(getCallSignature(this.operationsByInputs.get(inputs)!), inputs);

  recordRun(run: SequenceRun): void {
    const { calls, verdict } = run;
    if (calls.length === 0) return;
    this.sequenceCount++;
    this.callCount += calls.length - 1;
    let previousNumber: number | undefined;
    for (const call of calls) {
      const { operation, inputs, stateBefore, scenarioIndex, trace } = call;
      const isLast = call === calls.at(-1);
      if (isLast && verdict.kind === 'inconclusive') {
        this.inconclusiveReasons.getOrInsert(operation, { reason: verdict.reason, count: 0 }).count++;
        break;
      }
      const hasFailed = isLast && verdict.kind === 'fail';
      if (!hasFailed) this.passedCounts.set(operation, (this.passedCounts.get(operation) ?? 0) + 1);
      operation.form.scenarios.forEach((scenario, i) => {
        // Guards may overlap, so one call can be the first case of several scenarios.
        const isFirstCase = (): boolean =>
          !this.scenarioCounts.has(scenario) &&
          getTransitionRelation(operation).isInScenario(toInputValues(operation, inputs, stateBefore), i);
        if (i !== scenarioIndex && !isFirstCase()) return;
        const counts = this.scenarioCounts.getOrInsert(scenario, { cases: 0, failed: 0 });
        counts.cases++;
        if (hasFailed && i === scenarioIndex) counts.failed++;
      });
      const scenarioNumber = operation.firstScenarioNumber + scenarioIndex;
      if (previousNumber !== undefined) {
        const key = previousNumber * this.model.scenarioCount + scenarioNumber;
        this.transitionCounts.set(key, (this.transitionCounts.get(key) ?? 0) + 1);
      }
      previousNumber = scenarioNumber;
      if (!trace) continue;
      this.operationsByInputs.set(inputs, operation);
      // The first sequence is planned before any trace is known.
      this.pathCoverage?.recordTrace(inputs, trace, this.sequenceCount > 1, this.sequenceCount);
    }
    if (!isFailedRun(run)) return;
    if (run.verdict.isExpensive) this.expensiveFailureCount++;
    mergeBucket(this.buckets, { run, count: 1, firstCase: this.sequenceCount, flaky: false });
  }
}
