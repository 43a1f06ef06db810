import type { Value } from '../../logic/values/value.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { createTimeoutFailure, STARTUP_TIMEOUT_MS, toLimitUsage } from '../supervision/timeouts.js';
import { truncateText } from '../reply.js';
import type { AttemptResult, CaseRunner } from '../supervision/supervised-runner.js';
import { describeExit, startProgram } from '../supervision/subprocess.js';
import type { Execution, FailureOutcome } from '../target.js';
import { LineChannel, type ChannelResponse } from './line-channel.js';
import { parseReply, type JsonCodec } from './json-protocol.js';
import { OUTPUT_LIMIT_FAILURE, appendStderr } from './failures.js';

/** Time allowed for a program to reply or exit after its standard input is closed. */
const EXIT_TIMEOUT_MS = 500;
const STDERR_HINT = 'standard output is for replies only, so send anything else to standard error';

/** Runs cases on a persistent process, which is restarted after a crash, a timeout or an unexpected line. */
export class JsonRunner implements CaseRunner {
  private channel: LineChannel | undefined;
  /** True if the current process has replied. */
  private isWarm = false;
  /** True if any process of this runner has replied. */
  private hasEverReplied = false;

  constructor(
    private readonly command: readonly string[],
    private readonly codec: JsonCodec,
    /** Time added to the timeout for the first reply of a process. It is adjusted after the first request. */
    private startupTimeoutMs: number = STARTUP_TIMEOUT_MS,
  ) {}

  async startProcess(): Promise<LineChannel> {
    this.isWarm = false;
    return (this.channel = new LineChannel(await startProgram(this.command)));
  }

  async attemptCases([inputValues]: readonly (readonly Value[])[], timeoutMs: number): Promise<AttemptResult> {
    const execution = await this.runCase(inputValues!, timeoutMs);
    return { kind: 'executed', executions: execution ? [execution] : [] };
  }

  /** Returns `undefined` if the process exited without reading the request, which must then be sent again. */
  private async runCase(inputValues: readonly Value[], timeoutMs: number): Promise<Execution | undefined> {
    const channel = this.channel ?? (await this.startProcess());
    const { isWarm } = this;
    const requestTime = performance.now();
    if (isWarm) channel.program.clearStderr();
    const response = await channel.sendRequest(
      this.codec.serializeRequest(inputValues),
      timeoutMs + (isWarm ? 0 : this.startupTimeoutMs),
    );
    const reply = response.kind === 'line' && channel.unexpectedLine === undefined && parseReply(response.line);
    if (reply) {
      const elapsedMs = performance.now() - requestTime;
      if (!this.hasEverReplied) this.startupTimeoutMs = 3 * elapsedMs;
      this.isWarm = this.hasEverReplied = true;
      const outcome = this.codec.readReply(inputValues, response.line, reply);
      if (outcome.kind !== 'malformed')
        return { outcome, limitUsage: isWarm ? toLimitUsage(elapsedMs / timeoutMs) : undefined };
      // Standard error that was written before the reply is read in the same iteration of the event loop.
      await new Promise(setImmediate);
      return appendStderr(outcome, channel.program.getStderr());
    }
    const outcome = await this.toFailure(response, channel, timeoutMs).finally(() => this.killProcess());
    // A program may handle one request per process, and exit with code 0 after its reply.
    if (isWarm && response.kind === 'exit' && response.exit.code === 0) return undefined;
    return appendStderr(outcome, channel.program.getStderr());
  }

  private async toFailure(response: ChannelResponse, channel: LineChannel, timeoutMs: number): Promise<FailureOutcome> {
    const cause = this.hasEverReplied ? undefined : 'startup-failure';
    switch (response.kind) {
      case 'exit':
        return { kind: 'error', cause, message: `${describeExit(response.exit)} before it answered` };
      case 'output-limit':
        return OUTPUT_LIMIT_FAILURE;
      case 'line': {
        const actual = truncateText(response.line);
        const message = parseReply(response.line)
          ? `the reply was followed by another line: ${truncateText(channel.unexpectedLine ?? '')}`
          : `the reply is not a JSON object on one line: ${actual}`;
        return { kind: 'malformed', cause, message: `${message}\n${STDERR_HINT}`, actual };
      }
      case 'timeout':
        if (!this.hasEverReplied) {
          this.startupTimeoutMs = timeoutMs;
          const lateResponse = await channel.closeInput(EXIT_TIMEOUT_MS);
          if (lateResponse.kind === 'line' && parseReply(lateResponse.line)) throw this.createNotFlushedError();
        }
        return createTimeoutFailure(timeoutMs);
    }
  }

  private createNotFlushedError(): VibratoError {
    return new VibratoError(
      'reply-not-flushed',
      `'${this.command.join(' ')}' answered only when its input was closed. It must read one line at a time, end each ` +
        'reply with a newline and flush it: print(..., flush=True) in Python, fflush(stdout) in C',
    );
  }

  private async killProcess(): Promise<void> {
    const program = this.channel?.program;
    this.channel = undefined;
    program?.kill();
    await program?.exited;
  }

  /** Closes standard input before killing the process, so that it can write files such as a coverage profile. */
  async close(): Promise<void> {
    await this.channel?.closeInput(EXIT_TIMEOUT_MS);
    await this.killProcess();
  }
}
