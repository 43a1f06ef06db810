import type { ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { VibratoError } from '../../source/vibrato-error.js';
import { STARTUP_TIMEOUT_MS, createTimeoutFailure } from '../supervision/timeouts.js';
import { describeExit, startNode, type Subprocess } from '../supervision/subprocess.js';
import type { FailureOutcome } from '../target.js';
import { Watchdog } from '../supervision/watchdog.js';
import type { ExecutionsReply, CrashReply, LoadReply, WorkerReply, WorkerRequest, WorkerSetup } from './messages.js';

const MAX_HEAP_MB = 1024;
/** Three times Node's default stack size, since instrumentation enlarges stack frames. */
const STACK_SIZE_KB = 3000;
const OUT_OF_MEMORY_FAILURE: FailureOutcome = {
  kind: 'error',
  cause: 'memory-limit',
  message: `ran out of memory (the limit is ${MAX_HEAP_MB} MB), or aborted in native code`,
};

/** The signals with which V8 aborts when the heap is exhausted or an array exceeds its maximum size. */
const ABORT_SIGNALS = ['SIGABRT', 'SIGTRAP'];

/** The host's handle to the child process that runs a module. */
export class ModuleProcess {
  private onReply: ((reply: WorkerReply) => void) | undefined;
  private crash: CrashReply | undefined;

  private constructor(private readonly program: Subprocess<ChildProcess>) {
    program.child.on('message', (reply: WorkerReply) => {
      if (reply.kind === 'crashed') this.killWithFailure(reply.failure);
      else if (!this.crash) this.onReply?.(reply);
    });
    void program.exited.then((exit) => {
      const isAborted = ABORT_SIGNALS.includes(exit.signal ?? '');
      this.killWithFailure(
        isAborted ? OUT_OF_MEMORY_FAILURE : { kind: 'error', message: `its process ${describeExit(exit)}` },
      );
      this.onReply?.(this.crash!);
    });
  }

  private killWithFailure(failure: FailureOutcome): void {
    this.crash ??= { kind: 'crashed', failure };
    this.program.kill();
  }

  static async start(setup: WorkerSetup): Promise<ModuleProcess> {
    const script = createRequire(import.meta.url).resolve('#workers/module');
    const flags = [`--max-old-space-size=${MAX_HEAP_MB}`, `--stack-size=${STACK_SIZE_KB}`];
    const worker = new ModuleProcess(await startNode([...flags, script]));
    const reply = await worker.sendRequest(setup, STARTUP_TIMEOUT_MS + setup.timeout);
    if (reply.kind === 'ready') return worker;
    await worker.stop();
    if (reply.kind === 'load-failed') throw new VibratoError(reply.code, reply.message);
    throw new VibratoError('module-not-loaded', `cannot load ${setup.files[0]!.name}: ${reply.failure.message}`);
  }

  /** Sends `message` and resolves with the reply. The process is killed if it sends nothing for `timeout` ms. */
  sendRequest(message: WorkerSetup, timeout: number): Promise<LoadReply | CrashReply>;
  sendRequest(message: WorkerRequest, timeout: number): Promise<ExecutionsReply | CrashReply>;
  sendRequest(message: WorkerSetup | WorkerRequest, timeout: number): Promise<WorkerReply> {
    if (this.crash) return Promise.resolve(this.crash);
    return new Promise((resolve) => {
      const watchdog = new Watchdog(timeout, () => this.killWithFailure(createTimeoutFailure(timeout)));
      this.onReply = (reply) => {
        if (reply.kind === 'heartbeat') return watchdog.reset();
        watchdog.stop();
        resolve(reply);
      };
      // A send error is ignored: it is followed by the exit of the process, which is reported instead.
      this.program.child.send(message, () => {});
    });
  }

  async stop(): Promise<void> {
    this.program.kill();
    await this.program.exited;
  }
}
