import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Process, Specification } from '../sofl/specification.js';
import type { AnalysisRequest, ProcessAnalysis } from './analysis-worker.js';

/** The analysis starts after this long without an edit. */
const IDLE_DELAY_MS = 300;

interface Task {
  readonly specification: Specification;
  readonly process: Process;
  /** Resolves with `undefined` if the task is cancelled or fails. */
  readonly completion: PromiseWithResolvers<ProcessAnalysis | undefined>;
}

/** Analyzes processes one at a time in a worker thread, which is terminated if its process becomes obsolete. */
export class BackgroundAnalysis {
  private readonly results = new WeakMap<Process, ProcessAnalysis>();
  private queue: Task[] = [];
  private runningTask: Task | undefined;
  private worker: Worker | undefined;
  private workerSpecification: Specification | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly onResult: (process: Process) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  getResult(process: Process): ProcessAnalysis | undefined {
    return this.results.get(process);
  }

  /** Makes the testable processes of `specifications` the pending work, and cancels all other work. */
  scheduleSpecifications(specifications: ReadonlySet<Specification>): void {
    for (const { completion } of this.queue) completion.resolve(undefined);
    if (this.runningTask && !specifications.has(this.runningTask.specification)) this.stopWorker();
    this.queue = [...specifications].flatMap((specification) =>
      specification.processes
        .filter((process) => process.status === 'testable')
        .filter((process) => !this.results.has(process) && process !== this.runningTask?.process)
        .map((process) => ({ specification, process, completion: Promise.withResolvers() })),
    );
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.startNextTask(), IDLE_DELAY_MS).unref();
  }

  /** Moves `process` to the front of the queue, and resolves with its result. */
  async waitForResult(process: Process): Promise<ProcessAnalysis | undefined> {
    const queueIndex = this.queue.findIndex((task) => task.process === process);
    if (queueIndex >= 0) this.queue.unshift(...this.queue.splice(queueIndex, 1));
    const task = [this.runningTask, this.queue[0]].find((candidate) => candidate?.process === process);
    this.startNextTask();
    return task ? task.completion.promise : this.results.get(process);
  }

  private stopWorker(): void {
    void this.worker?.removeAllListeners('message').terminate();
    this.runningTask?.completion.resolve(undefined);
    this.worker = this.workerSpecification = this.runningTask = undefined;
  }

  private startWorker(): Worker {
    const worker = new Worker(createRequire(import.meta.url).resolve('#workers/analysis'));
    worker.on('message', (result: ProcessAnalysis) => {
      const { process, completion } = this.runningTask!;
      this.runningTask = undefined;
      this.results.set(process, result);
      completion.resolve(result);
      this.onResult(process);
      this.startNextTask();
    });
    worker.on('error', (error) => {
      if (worker !== this.worker) return;
      this.onError(error);
      this.stopWorker();
      this.startNextTask();
    });
    worker.unref();
    return worker;
  }

  private startNextTask(): void {
    if (this.runningTask || !(this.runningTask = this.queue.shift())) return;
    const { specification, process } = this.runningTask;
    (this.worker ??= this.startWorker()).postMessage({
      files: specification === this.workerSpecification ? undefined : specification.files,
      processIndex: specification.processes.indexOf(process),
    } satisfies AnalysisRequest);
    this.workerSpecification = specification;
  }
}
