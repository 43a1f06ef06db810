import type { Value } from '../../logic/values/value.js';
import type { AttemptResult, CaseRunner } from '../supervision/supervised-runner.js';
import type { Execution } from '../target.js';
import { PacketReader, PacketWriter } from './ipc-codec.js';
import type { MutantSelection, WorkerSetup } from './messages.js';
import { ModuleProcess } from './module-process.js';

/** Runs cases in a `ModuleProcess`, many per IPC request, and replaces the process after it crashes. */
export class ModuleRunner implements CaseRunner {
  readonly maxCasesPerAttempt: number = 1024;
  private worker: ModuleProcess | undefined;

  constructor(private readonly setup: WorkerSetup) {}

  /** Starts a process and loads the module in it. Throws a `VibratoError` if the module cannot be loaded. */
  async startProcess(): Promise<ModuleProcess> {
    return (this.worker = await ModuleProcess.start(this.setup));
  }

  async attemptCases(
    cases: readonly (readonly Value[])[],
    timeoutMs: number,
    isolateCases: boolean,
    mutant?: MutantSelection,
  ): Promise<AttemptResult> {
    const worker = this.worker ?? (await this.startProcess());
    const writer = new PacketWriter();
    for (const inputValues of cases) writer.writeValues(inputValues);
    const reply = await worker.sendRequest({ cases: writer.toPacket(), isolateCases, mutant }, timeoutMs);
    if (reply.kind === 'crashed') {
      this.worker = undefined;
      const trace = { paths: [], branches: [], comparisons: [] };
      return { kind: 'crashed', execution: { outcome: reply.failure, trace } };
    }
    const executions: Execution[] = [];
    const reader = new PacketReader(reply.executions);
    while (!reader.isExhausted) executions.push(reader.readExecution());
    return { kind: 'executed', executions };
  }

  async close(): Promise<void> {
    await this.worker?.stop();
  }
}
