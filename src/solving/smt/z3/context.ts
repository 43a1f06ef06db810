import { createRequire } from 'node:module';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { isInterrupted } from '../../../source/interruption.js';
import { VibratoError } from '../../../source/vibrato-error.js';

export interface Z3Channel {
  readonly port: MessagePort;
  /** Element 0 is set to 1 after a reply has been posted to `port`. */
  readonly replyFlag: Int32Array;
}

export interface Z3Request {
  readonly context: number;
  readonly script: string;
  /** Evaluated after `script` if its output starts with `sat`. */
  readonly scriptIfSat: string;
  /** Contexts to delete before evaluating `script`. */
  readonly releasedContextIds: readonly number[];
}

export type Z3Reply = { readonly output: string } | { readonly crash: string };

interface Z3Thread extends Z3Channel {
  readonly worker: Worker;
  readonly releasedContextIds: number[];
}

/** Interval at which a caller that waits for Z3 checks for an interrupt. */
const INTERRUPT_POLL_MS = 100;

let thread: Z3Thread | undefined;
let lastContextId = 0;

function getOrStartThread(): Z3Thread {
  if (thread) return thread;
  const { port1, port2 } = new MessageChannel();
  const replyFlag = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(createRequire(import.meta.url).resolve('#workers/z3'), {
    workerData: { port: port2, replyFlag } satisfies Z3Channel,
    transferList: [port2],
    execArgv: [],
    resourceLimits: { stackSizeMb: 64 },
  });
  // Worker errors are detected as a missing reply, because a synchronous caller cannot receive the `error` event.
  worker.on('error', () => {}).unref();
  return (thread = { worker, port: port1, replyFlag, releasedContextIds: [] });
}

/** Synchronous handle to a Z3 context in the worker thread. Contexts are isolated from each other. */
export class Z3Context implements Disposable {
  private readonly id = ++lastContextId;
  private ownerThread: Z3Thread | undefined;

  /** True if the context has no state: it is unused, or its worker thread was terminated. */
  get isFresh(): boolean {
    return this.ownerThread === undefined || this.ownerThread !== thread;
  }

  /** Returns the output of `script`, or undefined if Z3 exceeded `timeoutMs` or the command was interrupted. */
  evaluateScript(script: string, scriptIfSat: string, timeoutMs: number): string | undefined {
    if (isInterrupted()) return undefined;
    const { worker, port, replyFlag, releasedContextIds } = (this.ownerThread = getOrStartThread());
    Atomics.store(replyFlag, 0, 0);
    port.postMessage({
      context: this.id,
      script,
      scriptIfSat,
      releasedContextIds: releasedContextIds.splice(0),
    } satisfies Z3Request);
    // A notification for the previous reply can arrive late, so the flag is checked again after each wake-up.
    const deadline = performance.now() + timeoutMs;
    while (Atomics.load(replyFlag, 0) === 0 && performance.now() < deadline && !isInterrupted())
      Atomics.wait(replyFlag, 0, 0, Math.min(INTERRUPT_POLL_MS, timeoutMs));
    const reply = receiveMessageOnPort(port)?.message as Z3Reply | undefined;
    if (reply && 'output' in reply) return reply.output;
    thread = undefined;
    void worker.terminate();
    if (reply) throw new VibratoError('solver-crash', `the solver crashed: ${reply.crash}`);
    return undefined;
  }

  /** Schedules the deletion of the context, which the worker performs with the next request. */
  [Symbol.dispose](): void {
    this.ownerThread?.releasedContextIds.push(this.id);
    this.ownerThread = undefined;
  }
}
