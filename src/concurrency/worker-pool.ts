import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Process, Specification } from '../sofl/specification.js';
import type { Diagnostic } from '../source/diagnostic.js';
import { VibratoError } from '../source/vibrato-error.js';
import type { JobOptions } from './job-options.js';

/**
 * Default maximum number of threads. Each loads its own Z3 instance, so further threads cost much memory for little
 * speed-up.
 */
const MAX_THREADS = 8;

/** A task on one process that can run on any thread, since its settings and its result are structured-cloneable. */
export interface ProcessTask<Settings, Result> {
  /** The key by which the worker looks up the task. */
  readonly name: string;
  /** At most one worker thread is started per this many processes, to amortize its start-up. */
  readonly minProcessesPerThread: number;
  run(specification: Specification, process: Process, settings: Settings, job: JobOptions): Result | Promise<Result>;
}

export type WorkerReply<Result> =
  | { readonly result: Result }
  | {
      readonly error: { readonly code: string; readonly message: string; readonly diagnostics: readonly Diagnostic[] };
    };

function sendRequest<Result>(worker: Worker, index: number): Promise<WorkerReply<Result>> {
  return new Promise((resolve) => {
    const onReply = (reply: WorkerReply<Result>): void => {
      worker.off('message', onReply).off('error', onCrash).off('exit', onCrash).unref();
      resolve(reply);
    };
    const onCrash = (cause: unknown): void =>
      onReply({
        error: { code: 'thread-failed', message: `a worker thread stopped: ${String(cause)}`, diagnostics: [] },
      });
    worker.on('message', onReply).on('error', onCrash).on('exit', onCrash).ref();
    worker.postMessage(index);
  });
}

/** Returns the number of worker threads for `processCount` processes. Below 2, the task runs on the calling thread. */
export function getThreadCount(
  { minProcessesPerThread }: Pick<ProcessTask<never, unknown>, 'minProcessesPerThread'>,
  processCount: number,
  jobs: number = Math.min(MAX_THREADS, availableParallelism()),
): number {
  return Math.min(jobs, Math.floor(processCount / minProcessesPerThread));
}

/**
 * Yields the result of `task` for each of `processes`, in order. The results do not depend on the number of threads.
 */
export async function* runTaskPerProcess<Settings, Result>(
  task: ProcessTask<Settings, Result>,
  specification: Specification,
  processes: readonly Process[],
  settings: Settings,
  { jobs, signal, onProgress }: JobOptions,
): AsyncGenerator<Result> {
  const threadCount = getThreadCount(task, processes.length, jobs);
  if (threadCount < 2) {
    for (const [i, process] of processes.entries()) {
      if (signal?.aborted) return;
      onProgress?.(i, processes.length, process.name);
      yield await task.run(specification, process, settings, {
        signal,
        onProgress: processes.length === 1 ? onProgress : undefined,
      });
      // Yields to the event loop, so that a SIGINT handler can run.
      await nextTurn();
    }
    return;
  }

  const file = createRequire(import.meta.url).resolve('#workers/process');
  const workerData = { task: task.name, files: specification.files, settings };
  const workers = Array.from({ length: threadCount }, () => new Worker(file, { workerData }));
  const terminateWorkers = (): Promise<unknown> => Promise.all(workers.map((worker) => worker.terminate()));
  const onAbort = (): void => void terminateWorkers();
  signal?.addEventListener('abort', onAbort);
  const indexes = new Map(specification.processes.map((process, i) => [process, i]));
  const replies = new Map<number, Promise<WorkerReply<Result>>>();
  const idleWorkers = [...workers];
  let [startedCount, yieldedCount] = [0, 0];
  // Backpressure: at most 4 results per thread are pending or buffered ahead of the consumer.
  const dispatchRequests = (): void => {
    while (
      idleWorkers.length > 0 &&
      startedCount < Math.min(processes.length, yieldedCount + 4 * threadCount) &&
      !signal?.aborted
    ) {
      const worker = idleWorkers.pop()!;
      const reply = sendRequest<Result>(worker, indexes.get(processes[startedCount]!)!);
      replies.set(
        startedCount++,
        reply.finally(() => (idleWorkers.push(worker), dispatchRequests())),
      );
    }
  };
  try {
    for (; yieldedCount < processes.length; replies.delete(yieldedCount++)) {
      onProgress?.(yieldedCount, processes.length, processes[yieldedCount]!.name);
      dispatchRequests();
      const reply = await replies.get(yieldedCount);
      if (!reply || signal?.aborted) return;
      if ('error' in reply) throw new VibratoError(reply.error.code, reply.error.message, reply.error.diagnostics);
      yield reply.result;
    }
  } finally {
    startedCount = processes.length;
    signal?.removeEventListener('abort', onAbort);
    await terminateWorkers();
  }
}
