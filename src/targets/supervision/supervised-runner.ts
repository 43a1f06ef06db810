// A decorator that applies one timeout and retry policy to every kind of case runner.
import { addAbortListener } from 'node:events';
import pLimit from 'p-limit';
import type { Value } from '../../logic/values/value.js';
import type { Execution, FailureOutcome, Target, TargetOptions } from '../target.js';
import { DEFAULT_TIMEOUT_MS } from './timeouts.js';

/** Maximum number of timeouts and other resource-limit failures in a batch. Later cases get the outcome `skipped`. */
const MAX_LIMIT_FAILURES_PER_BATCH = 8;
/** Exceeding the time limit is the slowest kind of failure, so it counts as this many. */
const TIME_LIMIT_FAILURE_WEIGHT = 4;
/** A reduced timeout is at least this long, so that scheduling delays do not exceed it. */
const MIN_REDUCED_TIMEOUT_MS = 200;

const SKIPPED_EXECUTION: Execution = {
  outcome: {
    kind: 'skipped',
    message: 'cases were skipped after repeated timeouts or crashes in one batch',
  },
};

const ABORTED_EXECUTION: Execution = { outcome: { kind: 'skipped', message: 'the run was interrupted' } };

type Cases = readonly (readonly Value[])[];

export type AttemptResult =
  /** The executions of a prefix of the cases. The remaining cases are attempted again. */
  | { readonly kind: 'executed'; readonly executions: readonly Execution[] }
  /** The runner's process failed during an unknown one of the cases, and their results are lost. */
  | { readonly kind: 'crashed'; readonly execution: Execution & { readonly outcome: FailureOutcome } };

/** Executes cases without a failure policy. After a crash or a timeout, the next attempt starts a new process. */
export interface CaseRunner {
  /** Maximum length of `cases` in one `attemptCases` call. Default: 1. */
  readonly maxCasesPerAttempt?: number;
  /** Maximum number of concurrent `attemptCases` calls. Default: 1. */
  readonly concurrency?: number;
  /** Executes `cases`, each within `timeoutMs`. `isolateCases` is true after a crash; `cases` then has one element. */
  attemptCases(cases: Cases, timeoutMs: number, isolateCases: boolean): Promise<AttemptResult>;
  close?(): Promise<void>;
}

interface Batch {
  readonly cases: Cases;
  readonly timeoutMs: number;
  /** Indexed like `cases`; sparse while attempts are in progress. */
  readonly executions: Execution[];
  readonly limitFailureIndexes: number[];
  /** The first case that no attempt has been assigned. */
  nextIndex: number;
  /** A crash during a multi-case attempt, and the index of that attempt's first case. */
  crash?: { readonly message: string; readonly startIndex: number };
}

/** Returns the number of limit failures that `execution` counts as. A stack overflow is fast and counts as none. */
function getLimitFailureWeight({ outcome }: Execution): number {
  if (!('cause' in outcome) || outcome.cause === undefined || outcome.cause === 'stack-overflow') return 0;
  return outcome.cause === 'time-limit' ? TIME_LIMIT_FAILURE_WEIGHT : 1;
}

/** Returns true if the cases before `index` already have the maximum number of limit failures. */
function isSkipped({ limitFailureIndexes }: Batch, index: number): boolean {
  return limitFailureIndexes.filter((failureIndex) => failureIndex < index).length >= MAX_LIMIT_FAILURES_PER_BATCH;
}

/** Fails the first case of a crashed attempt if every case from that one on succeeded when it was retried. */
function recordUnreproducedCrash({ crash, executions }: Batch): void {
  if (!crash || crash.startIndex >= executions.length) return;
  if (executions.slice(crash.startIndex).some(({ outcome }) => outcome.kind !== 'returned')) return;
  const message = `failed once, in this case or a later one, but not when run again: ${crash.message}`;
  executions[crash.startIndex] = { ...executions[crash.startIndex], outcome: { kind: 'error', message } };
}

/**
 * Runs batches on a `CaseRunner`, one batch at a time. It retries the cases of a crashed attempt individually, to
 * attribute the crash to one case, and skips the rest of a batch after `MAX_LIMIT_FAILURES_PER_BATCH` limit failures.
 */
class SupervisedRunner {
  private readonly runExclusively = pLimit(1);
  private isolateCases = false;

  constructor(
    private readonly runner: CaseRunner,
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal | undefined,
    private readonly concurrency: number,
  ) {}

  /** Returns one execution per element of `cases`, in order. */
  runCases(cases: Cases, timeoutFactor: number = 1): Promise<Execution[]> {
    const timeoutMs = Math.min(
      this.timeoutMs,
      Math.max(MIN_REDUCED_TIMEOUT_MS, Math.ceil(timeoutFactor * this.timeoutMs)),
    );
    return this.runExclusively(
      async () => (await this.runBatchUntilAborted(cases, timeoutMs)) ?? cases.map(() => ABORTED_EXECUTION),
    );
  }

  /** Closes the runner after the pending batches. */
  close(): Promise<void> {
    return this.runExclusively(() => this.runner.close?.());
  }

  /** Returns `undefined` as soon as `signal` aborts, without waiting for the attempts in progress. */
  private async runBatchUntilAborted(cases: Cases, timeoutMs: number): Promise<Execution[] | undefined> {
    const { signal } = this;
    if (!signal) return this.runBatch(cases, timeoutMs);
    if (signal.aborted) return undefined;
    const { promise, resolve, reject } = Promise.withResolvers<Execution[] | undefined>();
    using _abortListener = addAbortListener(signal, () => resolve(undefined));
    // An abandoned attempt may have started a process after `close`, so the runner is closed again.
    this.runBatch(cases, timeoutMs)
      .finally(() => (signal.aborted ? this.runner.close?.() : undefined))
      .then(resolve, reject);
    return await promise;
  }

  private async runBatch(cases: Cases, timeoutMs: number): Promise<Execution[]> {
    const batch: Batch = { cases, timeoutMs, executions: [], limitFailureIndexes: [], nextIndex: 0 };
    await Promise.all(Array.from({ length: this.concurrency }, () => this.runUnassignedCases(batch)));
    // Results after the last permitted limit failure are discarded, so that they do not depend on `concurrency`.
    const lastIndex = batch.limitFailureIndexes.sort((a, b) => a - b)[MAX_LIMIT_FAILURES_PER_BATCH - 1];
    if (lastIndex !== undefined) batch.executions.length = lastIndex + 1;
    if (!this.signal?.aborted) recordUnreproducedCrash(batch);
    return cases.map((_, index) => batch.executions[index] ?? SKIPPED_EXECUTION);
  }

  private async runUnassignedCases(batch: Batch): Promise<void> {
    const { cases, executions, limitFailureIndexes } = batch;
    while (batch.nextIndex < cases.length && !isSkipped(batch, batch.nextIndex)) {
      let index = batch.nextIndex;
      const endIndex = Math.min(cases.length, index + (this.runner.maxCasesPerAttempt ?? 1));
      batch.nextIndex = endIndex;
      do {
        if (this.signal?.aborted) return;
        const { isolateCases } = this;
        const attemptedCases = cases.slice(index, isolateCases ? index + 1 : endIndex);
        const result = await this.runner.attemptCases(attemptedCases, batch.timeoutMs, isolateCases);
        if (result.kind === 'crashed' && !isolateCases) {
          const { kind, message } = result.execution.outcome;
          if (kind !== 'timeout') batch.crash = { message, startIndex: index };
          this.isolateCases = true;
          continue;
        }
        for (const execution of result.kind === 'executed' ? result.executions : [result.execution]) {
          limitFailureIndexes.push(...Array<number>(getLimitFailureWeight(execution)).fill(index));
          executions[index++] = execution;
        }
      } while (index < endIndex && !isSkipped(batch, index));
    }
  }
}

/** Returns the `runCases` and `close` methods of a target that executes its cases on `runner`. */
export function superviseRunner(
  runner: CaseRunner,
  { timeout = DEFAULT_TIMEOUT_MS, signal, maxConcurrency = Infinity }: TargetOptions,
): Pick<Target, 'runCases' | 'close'> {
  const supervisedRunner = new SupervisedRunner(
    runner,
    timeout,
    signal,
    Math.min(runner.concurrency ?? 1, maxConcurrency),
  );
  return {
    runCases: (cases, timeoutFactor) => supervisedRunner.runCases(cases, timeoutFactor),
    close: () => supervisedRunner.close(),
  };
}
