import { availableParallelism } from 'node:os';
import type { Value } from '../../logic/values/value.js';
import type { Signature } from '../../sofl/specification.js';
import { createTimeoutFailure, toLimitUsage } from '../supervision/timeouts.js';
import { truncateText } from '../reply.js';
import type { AttemptResult, CaseRunner } from '../supervision/supervised-runner.js';
import { describeExit, runProgram, type ProgramResult } from '../supervision/subprocess.js';
import type { Execution } from '../target.js';
import { decodeResults, encodeInputs } from '../text-binding.js';
import { OUTPUT_LIMIT_FAILURE, appendStderr } from './failures.js';

/** Starts one process per case, with up to `availableParallelism()` processes at a time. */
export class TextRunner implements CaseRunner {
  readonly concurrency: number = availableParallelism();
  /** Duration of the fastest successful run, used as an estimate of the startup time. */
  private minElapsedMs = Infinity;

  constructor(
    private readonly command: readonly string[],
    private readonly signature: Signature,
  ) {}

  private toExecution(result: ProgramResult, elapsedMs: number, timeoutMs: number): Execution {
    if (result.exceededLimit)
      return appendStderr(
        result.exceededLimit === 'time' ? createTimeoutFailure(timeoutMs) : OUTPUT_LIMIT_FAILURE,
        result.stderr,
      );
    if (result.code !== 0) return appendStderr({ kind: 'error', message: describeExit(result) }, result.stderr);
    const outcome = decodeResults(this.signature, result.stdout.match(/\S+/g) ?? []);
    if (outcome.kind === 'malformed')
      return appendStderr({ ...outcome, actual: truncateText(result.stdout) }, result.stderr);
    if (outcome.kind !== 'returned') return appendStderr(outcome, result.stderr);
    this.minElapsedMs = Math.min(this.minElapsedMs, elapsedMs);
    return { outcome, limitUsage: toLimitUsage((elapsedMs - this.minElapsedMs) / timeoutMs) };
  }

  async attemptCases([inputValues]: readonly (readonly Value[])[], timeoutMs: number): Promise<AttemptResult> {
    const input = encodeInputs(this.signature, inputValues!)
      .map((token) => `${token}\n`)
      .join('');
    const startTime = performance.now();
    const result = await runProgram(this.command, { input, timeout: timeoutMs });
    return { kind: 'executed', executions: [this.toExecution(result, performance.now() - startTime, timeoutMs)] };
  }
}
