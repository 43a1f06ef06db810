import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { ProgramResult } from '../../targets/supervision/subprocess.js';
import type { CompileJob, CompileJobResult, CompilerProfile, JobExecution } from './compile-job.js';
import type { CompilerSetup } from './config.js';
import { ExecutionParser } from './execution-parser.js';
import { Workspace } from './workspace.js';

/** A timeout is conclusive only if the control job then takes less than this fraction of the timeout. */
const MAX_CONTROL_TIME_FRACTION = 1 / 8;
const MAX_TIMEOUT_DOUBLINGS = 4;

/** Compiles and runs programs, at most `setup.jobs` concurrently. */
export class CompilerDriver {
  private readonly limit: LimitFunction;
  private readonly parser: ExecutionParser;
  private readonly pending = new Set<Promise<unknown>>();
  private closed = false;

  constructor(
    readonly setup: CompilerSetup,
    private readonly profile: CompilerProfile,
    private readonly signal?: AbortSignal,
  ) {
    this.limit = pLimit(setup.jobs);
    this.parser = new ExecutionParser(setup, profile);
    // Each running subprocess adds an abort listener.
    if (signal) setMaxListeners(0, signal);
  }

  /**
   * Compiles and runs `job`. A timeout must recur with a doubled limit. `useShortTimeout` uses `shortTimeoutMs` and
   * skips that retry; the caller must then confirm a timeout before reporting it.
   */
  runJob(job: CompileJob, useShortTimeout = false): Promise<CompileJobResult> {
    const jobResult = this.limit(async (): Promise<CompileJobResult> => {
      for (let doublings = 0; !this.closed && doublings <= MAX_TIMEOUT_DOUBLINGS; doublings++) {
        const timeoutMs = (useShortTimeout ? this.profile.shortTimeoutMs : this.profile.timeoutMs) * 2 ** doublings;
        const execution = await this.executeJob(job, timeoutMs);
        const timedOut = [execution.compilation, ...execution.runs].some((run) => run?.exceededLimit === 'time');
        if (!timedOut) return this.parser.parseExecution(job, execution);
        if ((useShortTimeout || doublings > 0) && (await this.isControlRunFast(timeoutMs)))
          return this.parser.parseExecution(job, execution);
      }
      return { undecided: true, observations: [] };
    });
    const settled: Promise<unknown> = Promise.allSettled([jobResult]).then(() => this.pending.delete(settled));
    this.pending.add(settled);
    return jobResult;
  }

  /** Cancels queued jobs and waits for running jobs to finish. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.pending);
  }

  /** Compiles `text` in a new `Workspace` and executes `runs`, without queueing or retrying. */
  async executeJob({ text, bytes, runs }: CompileJob, timeoutMs: number): Promise<JobExecution> {
    this.signal?.throwIfAborted();
    const { compile, run } = this.setup;
    using workspace = new Workspace(this.setup, text, this.signal, bytes);
    const compilation = compile && (await workspace.compileProgram(compile, timeoutMs));
    const results: ProgramResult[] = [];
    if (!run || (compilation && this.parser.findCompileFailure(compilation))) return { compilation, runs: results };
    for (const { input } of runs) {
      const result = await workspace.runCompiledProgram(run, input, timeoutMs);
      results.push(this.profile.hasArbitraryExitCode && !result.signal ? { ...result, code: 0 } : result);
      if (result.exceededLimit) break;
    }
    return { compilation, runs: results };
  }

  private async isControlRunFast(timeoutMs: number): Promise<boolean> {
    const start = performance.now();
    await this.executeJob(this.profile.controlJob, timeoutMs);
    return performance.now() - start < timeoutMs * MAX_CONTROL_TIME_FRACTION;
  }
}
