import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Case } from '../generation/case-generator.js';
import type { Value } from '../logic/values/value.js';
import { exceededTimeLimit, type Execution, type Target } from '../targets/target.js';
import type { CaseSource } from './case-source.js';
import type { TestOptions } from './options.js';
import type { CaseVerdict, Property } from './property.js';
import type { ResultCollector } from './result-collector.js';

/** The run stops after this many timeouts. A step limit is much cheaper to reach than a time limit. */
const MAX_TIMEOUTS = { stepLimit: 100, timeLimit: 12 };
/** The run also stops after this many cases exceed the time limit itself. */
const MAX_TIME_LIMIT_FAILURES = 2;
/** Batches have the minimum size for this many cases, so that coverage feedback arrives early. */
const SMALL_BATCH_CASE_COUNT = 1200;
const MIN_BATCH_SIZE = 8;
const MAX_BATCH_SIZE = 256;

export interface JudgedCase {
  readonly property: Property;
  readonly testCase: Case;
  readonly executions: readonly Execution[];
  readonly verdict: CaseVerdict;
}

export interface CaseObserver {
  /** Receives each case after it is judged. */
  readonly onCase?: (judgedCase: JudgedCase) => void;
}

interface Batch {
  readonly cases: Case[];
  /** The input values of every run of `cases`, in order. */
  readonly runs: (readonly Value[])[];
}

/** Executes cases on a target in batches, and passes the executions to a `ResultCollector`. */
export class CaseExecutor {
  private drawnCount: number = 0;
  private timeLimitFailureCount: number = 0;
  private setAsideCount: number = 0;

  /** `caseBudget` is the total that is reported to `job.onProgress`. */
  constructor(
    readonly target: Target,
    readonly collector: ResultCollector,
    private readonly caseBudget: number,
    private readonly job: Pick<TestOptions, 'signal' | 'onProgress' | 'bail'> & CaseObserver,
  ) {}

  get isActive(): boolean {
    return this.collector.stopReason === undefined && !this.job.signal?.aborted;
  }

  /**
   * Executes up to `limit` cases of `source`, and returns the number drawn from it. Execution is pipelined: while the
   * target runs one batch, the previous one is judged and the next one is drawn.
   */
  async executeCases(property: Property, source: CaseSource, limit: number): Promise<number> {
    const { target, collector, job } = this;
    const start = this.drawnCount;
    const end = start + limit;
    const runBatch = ({ cases, runs }: Batch): Promise<readonly Execution[]> =>
      property.runChainedCases?.(
        target,
        cases.map(({ inputValues }) => inputValues),
      ) ?? target.runCases(runs);
    let batch = this.drawBatch(property, source, end);
    let pendingExecutions = batch && runBatch(batch);
    while (batch && pendingExecutions) {
      const nextBatch = this.drawBatch(property, source, end);
      const executions = await pendingExecutions;
      if (job.signal) await yieldToEventLoop();
      if (job.signal?.aborted) break;
      // If this batch can stop the run, the next one starts only after it is judged.
      const mayStop =
        job.bail || executions.some(({ outcome }) => outcome.kind === 'timeout' || outcome.kind === 'skipped');
      pendingExecutions = mayStop ? undefined : nextBatch && runBatch(nextBatch);
      this.recordBatch(property, source, batch, executions);
      job.onProgress?.(this.drawnCount, this.caseBudget, collector.form.process.name);
      this.timeLimitFailureCount += executions.filter(exceededTimeLimit).length;
      if (
        (collector.timeoutCount > 0 && this.timeLimitFailureCount >= MAX_TIME_LIMIT_FAILURES) ||
        collector.timeoutCount >= MAX_TIMEOUTS[target.capabilities.hasDeterministicLimits ? 'stepLimit' : 'timeLimit']
      )
        collector.stopReason ??= `${collector.timeoutCount} cases exceeded the step limit or timeout`;
      if (mayStop && this.isActive) pendingExecutions = nextBatch && runBatch(nextBatch);
      batch = nextBatch;
    }
    return this.drawnCount - start;
  }

  /** Draws the next batch, up to case number `end`. Batches grow with `drawnCount`, to save round trips. */
  private drawBatch(property: Property, source: CaseSource, end: number): Batch | undefined {
    const batch: Batch = { cases: [], runs: [] };
    const batchSize =
      this.drawnCount < SMALL_BATCH_CASE_COUNT ? MIN_BATCH_SIZE : Math.min(MAX_BATCH_SIZE, this.drawnCount >> 4);
    while (this.isActive && this.drawnCount < end && batch.cases.length < batchSize) {
      const testCase = source.nextCase();
      if (!testCase) break;
      // A case that is set aside is replaced by another, up to `caseBudget` times.
      if (this.addCase(property, testCase, batch) || this.setAsideCount++ >= this.caseBudget) this.drawnCount++;
    }
    return batch.cases.length > 0 ? batch : undefined;
  }

  /** Adds `testCase` to `batch`. If the target cannot represent it, records it as `set-aside` and returns false. */
  private addCase(property: Property, testCase: Case, batch: Batch): boolean {
    const { inputValues, scenario } = testCase;
    const runs = property.getRunInputs(inputValues);
    const representationError = property.findRepresentationError(this.target, inputValues, scenario);
    if (representationError !== undefined) {
      this.collector.recordUnjudged('set-aside', representationError, () => this.collector.toCaseData(runs[0]!));
      return false;
    }
    batch.cases.push(testCase);
    batch.runs.push(...runs);
    return true;
  }

  private recordBatch(property: Property, source: CaseSource, batch: Batch, executions: readonly Execution[]): void {
    const runsPerCase = batch.runs.length / batch.cases.length;
    for (const [i, testCase] of batch.cases.entries()) {
      const caseExecutions = executions.slice(i * runsPerCase, (i + 1) * runsPerCase);
      const verdict = this.collector.recordCase(property, testCase, caseExecutions);
      this.job.onCase?.({ property, testCase, executions: caseExecutions, verdict });
      if (verdict.kind === 'fail' && this.job.bail) {
        this.collector.stopReason ??= '--bail stops at the first failure';
        return;
      }
      const { trace } = caseExecutions[0]!;
      if (trace && verdict.kind !== 'set-aside' && testCase.origin !== 'invalid') source.recordTrace?.(testCase, trace);
    }
  }
}
