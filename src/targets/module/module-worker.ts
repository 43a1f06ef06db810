// Entry point of the child process that runs a module. A process, unlike a thread, isolates the host from the module's
// output and from every kind of crash.
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { Recorder } from '../../flow/recorder.js';
import { VibratoError } from '../../source/vibrato-error.js';
import {
  createCallAdapter,
  formatThrownValue,
  findExport,
  toThrownOutcome,
  type CallAdapter,
} from '../function/call-adapter.js';
import { createSessionAdapter, findBinding } from '../session/binding-adapter.js';
import { killProcessGroup } from '../supervision/process-group.js';
import type { FailureOutcome, Outcome } from '../target.js';
import { loadFiles } from './load.js';
import type {
  ExecutionsReply,
  CrashReply,
  LoadReply,
  MutantSelection,
  WorkerReply,
  WorkerRequest,
  WorkerSetup,
} from './messages.js';
import { PacketReader, PacketWriter } from './ipc-codec.js';
import { removeProbeCalls } from './probe-code.js';
import { Probes, PROBES_GLOBAL } from './probes.js';
import { createStackLocator, type ErrorLocation } from './stack-locator.js';

/** Step limit of a case per millisecond of its timeout. */
const STEPS_PER_MS = 50_000;
/** Fraction of the timeout after which the executions completed so far are sent to the host. */
const TIME_SLICE_FRACTION = 1 / 20;
/** Maximum duration of one `drainEventLoop` call, and of all calls together. */
const MAX_WAIT_MS = 1000;
const TOTAL_WAIT_MS = 6000;

const sendReply = process.send!.bind(process) as (reply: WorkerReply) => void;
const channel = process.channel!;
// Captured before the module can replace them with fake timers.
const { setTimeout, clearTimeout, setImmediate } = globalThis;
const getTime = performance.now.bind(performance);

class ModuleSession {
  private readonly recorder: Recorder;
  private readonly probes: Probes;
  private readonly locateError: (thrown: unknown) => ErrorLocation;
  private callImplementation: CallAdapter | undefined;
  /**
   * The failure that interrupted the current case. It is kept even if the module catches the error that `interruptCase`
   * throws.
   */
  private interruption: FailureOutcome | undefined;
  /** Resolves the pending `awaitOutcome` promise. */
  private endOutcomeWait: (() => void) | undefined;
  private remainingWaitMs = TOTAL_WAIT_MS;
  private isolateCases = true;
  /** The mutants whose code ran while the module was loaded. */
  private loadTimeMutants: readonly number[] = [];

  constructor(private readonly setup: WorkerSetup) {
    this.recorder = new Recorder(setup.flow);
    this.probes = new Probes(this.recorder, Math.ceil(setup.timeout * STEPS_PER_MS), () =>
      this.interruptCase({
        kind: 'timeout',
        cause: 'step-limit',
        message: `did not finish within ${this.probes.stepLimit.toLocaleString('en')} steps`,
      }),
    );
    this.locateError = createStackLocator(setup.files);
    Object.defineProperty(globalThis, PROBES_GLOBAL, { value: this.probes });
    process.exit = (code) => this.interruptCase({ kind: 'error', message: `called process.exit(${code ?? ''})` });
    process.abort = () => this.interruptCase({ kind: 'error', message: 'called process.abort()' });
    process.on('uncaughtException', (thrown) => this.recordAsynchronousError('an uncaught exception', thrown));
    process.on('unhandledRejection', (thrown) => this.recordAsynchronousError('an unhandled rejection', thrown));
  }

  private interruptCase(failure: FailureOutcome): never {
    const error = new Error(failure.message);
    this.interruption ??= { ...failure, ...this.locateError(error) };
    throw error;
  }

  private recordAsynchronousError(errorDescription: string, thrown: unknown): void {
    const attribution = this.remainingWaitMs > 0 ? '' : ', or an earlier case did';
    this.interruption ??= {
      kind: 'error',
      message: `left ${errorDescription}${attribution}: ${formatThrownValue(thrown)}`,
      ...this.locateError(thrown),
    };
    // Without `isolateCases` the error cannot be attributed to a case, so the host is told to run the cases again
    // individually.
    if (this.isolateCases) this.endOutcomeWait?.();
    else sendReply({ kind: 'crashed', failure: this.interruption });
  }

  /** Waits for pending timers and promises, so that their errors are attributed to the cases that created them. */
  private async drainEventLoop(): Promise<void> {
    await new Promise(setImmediate);
    // The timers and sockets of a live system outlive a call.
    if (this.remainingWaitMs <= 0 || 'operations' in this.setup.signature) return;
    const startTime = getTime();
    const isDrained = await new Promise<boolean>((resolve) => {
      const endWait = (isIdle: boolean): void => {
        channel.ref();
        process.off('beforeExit', onIdle);
        timers.forEach(clearTimeout);
        resolve(isIdle);
      };
      const onIdle = (): void => endWait(true);
      // With the IPC channel unreferenced, Node emits `beforeExit` when the event loop is empty.
      channel.unref();
      process.once('beforeExit', onIdle);
      const timers = [
        setTimeout(() => sendReply({ kind: 'heartbeat' }), 2).unref(),
        setTimeout(() => endWait(false), Math.min(MAX_WAIT_MS, this.setup.timeout / 2)).unref(),
      ];
    });
    const waitedMs = getTime() - startTime;
    // A handle that is still active, such as an interval or a server, may never close, so later waits are disabled.
    if (!isDrained) this.remainingWaitMs = 0;
    else if (waitedMs > 2) this.remainingWaitMs -= waitedMs;
  }

  async loadModule(): Promise<LoadReply> {
    const { files, signature } = this.setup;
    const { name } = files[0]!;
    const convertThrown = (thrown: unknown): FailureOutcome => {
      const outcome = toThrownOutcome(thrown);
      return { ...outcome, message: removeProbeCalls(outcome.message), ...this.locateError(thrown) };
    };
    try {
      const { exports } = await loadFiles(files);
      await this.drainEventLoop();
      if (!this.interruption)
        this.callImplementation =
          'operations' in signature
            ? createSessionAdapter(findBinding(exports, signature, name), signature, convertThrown)
            : createCallAdapter(findExport(exports, signature.name, name), signature, convertThrown);
    } catch (thrown) {
      if (thrown instanceof VibratoError) return { kind: 'load-failed', code: thrown.code, message: thrown.message };
      this.interruption ??= convertThrown(thrown);
    }
    this.recorder.finishTrace();
    this.loadTimeMutants = this.takeReachedMutants();
    if (!this.interruption) return { kind: 'ready' };
    const { message, file, line }: ErrorLocation & { message: string } = this.interruption;
    const reason = message.replace(/\nRequire stack:.*/s, '') + (file ? ` (${file}:${line})` : '');
    return { kind: 'load-failed', code: 'module-not-loaded', message: `cannot load ${name}: it ${reason}` };
  }

  private takeReachedMutants(): number[] {
    const reached = [...this.probes.reachedMutants];
    this.probes.reachedMutants.clear();
    return reached;
  }

  /** Activates a mutant in a new instance of the module, so that it starts with no state from another mutant. */
  private async activateMutant({ id, stepLimitFactor }: MutantSelection): Promise<LoadReply> {
    const { probes } = this;
    let reply: LoadReply = { kind: 'ready' };
    const stepLimit = Math.ceil(this.setup.timeout * STEPS_PER_MS);
    if (id !== probes.activeMutant) {
      Object.assign(probes, { activeMutant: id, stepLimit });
      this.isolateCases = true;
      reply = await this.loadModule();
    }
    probes.stepLimit = Math.ceil(stepLimit * stepLimitFactor);
    return reply;
  }

  /** Waits for `pending` or for an asynchronous error, after which `pending` may never settle. */
  private awaitOutcome(pending: Promise<Outcome>): Promise<Outcome> {
    return new Promise((resolve) => {
      this.endOutcomeWait = () => resolve(this.interruption!);
      void pending.then(resolve);
    });
  }

  /** Runs a prefix of `cases`: at least one case, then more until the time slice ends. */
  async handleRequest({ cases, isolateCases, mutant }: WorkerRequest): Promise<ExecutionsReply | CrashReply> {
    const loadReply = mutant && (await this.activateMutant(mutant));
    if (loadReply?.kind === 'load-failed')
      return { kind: 'crashed', failure: { kind: 'error', message: loadReply.message } };
    const { timeout } = this.setup;
    const reader = new PacketReader(cases);
    const writer = new PacketWriter();
    this.isolateCases = isolateCases;
    this.probes.resetUsage();
    const startCpuUsage = process.cpuUsage();
    let time = getTime();
    const deadline = isolateCases ? time : time + timeout * TIME_SLICE_FRACTION;
    do {
      const startTime = time;
      const callResult = this.callImplementation!(reader.readValues());
      const outcome = callResult instanceof Promise ? await this.awaitOutcome(callResult) : callResult;
      time = getTime();
      let elapsedMs = time - startTime;
      // A synchronous call is measured in CPU time, so that scheduling delay does not count toward its limit usage.
      if (elapsedMs > 1 && callResult === outcome)
        elapsedMs = Math.min(elapsedMs, process.cpuUsage(startCpuUsage).user / 1000);
      const limitUsage = Math.max(this.probes.resetUsage(), elapsedMs / timeout);
      let trace = this.recorder.finishTrace();
      if (mutant) trace = { ...trace, branches: [...this.loadTimeMutants, ...this.takeReachedMutants()] };
      if (isolateCases) await this.drainEventLoop();
      writer.writeExecution(this.interruption ?? outcome, trace, limitUsage);
      this.interruption = undefined;
    } while (!reader.isExhausted && time < deadline);
    if (!isolateCases) await this.drainEventLoop();
    if (this.interruption) return { kind: 'crashed', failure: this.interruption };
    return { kind: 'executed', executions: writer.toPacket() };
  }
}

// `process.send` is removed so that the module cannot detect or write to the IPC channel.
delete process.send;
process.on('disconnect', () => killProcessGroup(process.pid));
new Worker(createRequire(import.meta.url).resolve('#workers/reaper'), {
  workerData: process.ppid,
  execArgv: [],
}).unref();
process.once('message', (setup: WorkerSetup) => {
  const session = new ModuleSession(setup);
  process.on('message', (request: WorkerRequest) => void session.handleRequest(request).then(sendReply));
  void session.loadModule().then(sendReply);
});
