import { addAbortListener } from 'node:events';
import type { ProgramFlow, Trace } from '../../flow/graph.js';
import { createProgramFlow } from '../../flow/paths.js';
import type { Value } from '../../logic/values/value.js';
import { JsonRunner } from '../command/json-runner.js';
import { getExportNames } from '../function/call-adapter.js';
import { createInProcessRunner } from '../function/function-target.js';
import type { FileFilter } from '../module/file-filter.js';
import { ModuleRunner } from '../module/module-runner.js';
import type { CaseRunner } from '../supervision/supervised-runner.js';
import { DEFAULT_TIMEOUT_MS } from '../supervision/timeouts.js';
import type { Execution, FailureOutcome, TargetOptions } from '../target.js';
import { createSessionAdapter, findBinding, type Binding } from './binding-adapter.js';
import { createJsonSessionCodec } from './json-session-codec.js';
import {
  decodeSessionResults,
  DISPOSE_INDEX,
  INIT_INDEX,
  type Observation,
  type SystemSignature,
} from './session-protocol.js';

/** `binding` is the path of a module that runs in a child process, or an object or class that runs in this one. */
export type LiveImplementation =
  | { readonly binding: string | Binding | Function }
  | { readonly file: string }
  | { readonly command: readonly string[] };

export interface SessionExecution {
  readonly outcome:
    { readonly kind: 'returned'; readonly outputs: readonly Value[]; readonly observed: Observation } | FailureOutcome;
  readonly trace?: Trace | undefined;
}

/** A system with private state. After a failed call, the next call must be to `Init`. */
export interface SessionTarget {
  /** The control-flow graphs and paths; undefined if the implementation is not instrumented. */
  readonly flow: ProgramFlow | undefined;
  /** Calls an operation. `Init` replaces the system with a new one. The outcome is `skipped` after an abort. */
  callOperation(operationIndex: number, inputs: readonly Value[]): Promise<SessionExecution>;
  close(): Promise<void>;
}

const ABORTED: Execution = { outcome: { kind: 'skipped', message: 'the run was interrupted' } };
const EXITED: Execution = { outcome: { kind: 'error', message: 'exited with code 0 before it answered' } };

async function openRunner(
  implementation: LiveImplementation,
  signature: SystemSignature,
  timeout: number,
  filter: FileFilter,
): Promise<{ runner: CaseRunner; flow?: ProgramFlow | undefined }> {
  if ('command' in implementation) {
    const runner = new JsonRunner(implementation.command, createJsonSessionCodec(signature));
    await runner.startProcess();
    return { runner };
  }
  const source = 'file' in implementation ? implementation.file : implementation.binding;
  if (typeof source !== 'string') {
    const binding = findBinding(
      { default: source },
      { ...signature, isClass: typeof source === 'function' },
      'the binding',
    );
    return { runner: createInProcessRunner(createSessionAdapter(binding, signature)) };
  }
  const { compileModule } = await import('../module/compile.js');
  const methodNames = signature.operations.flatMap(({ name }) => getExportNames(name));
  const { files, graphs } = await compileModule(source, methodNames, {
    ...filter,
    isBinding: 'binding' in implementation,
  });
  const flow = createProgramFlow(graphs);
  const runner = new ModuleRunner({ files, flow, signature, timeout });
  await runner.startProcess();
  return { runner, flow: graphs.length > 0 ? flow : undefined };
}

export async function openSessionTarget(
  implementation: LiveImplementation,
  systemSignature: Omit<SystemSignature, 'isClass'>,
  { timeout = DEFAULT_TIMEOUT_MS, signal, include, exclude }: TargetOptions = {},
): Promise<SessionTarget> {
  const signature = { ...systemSignature, isClass: 'file' in implementation };
  const { runner, flow } = await openRunner(implementation, signature, timeout, { include, exclude });
  let abortPendingRequest: (() => void) | undefined;
  const abortListener = signal && addAbortListener(signal, () => abortPendingRequest?.());

  const sendRequest = async (request: readonly Value[]): Promise<Execution> => {
    if (signal?.aborted) return ABORTED;
    const { promise, resolve, reject } = Promise.withResolvers<Execution | undefined>();
    abortPendingRequest = () => resolve(ABORTED);
    runner
      .attemptCases([request], timeout, true)
      .then((result) => resolve(result.kind === 'executed' ? result.executions[0] : result.execution), reject);
    // A command that exits has lost its state, which matters for every request but `Init`.
    return (await promise) ?? (request[0] === INIT_INDEX ? sendRequest(request) : EXITED);
  };

  return {
    flow,
    async callOperation(operationIndex, inputs) {
      const { outcome, trace } = await sendRequest([operationIndex, ...inputs]);
      if (outcome.kind !== 'returned') return { outcome, trace };
      return { outcome: { kind: 'returned', ...decodeSessionResults(outcome.results) }, trace };
    },
    async close() {
      try {
        if (!('command' in implementation)) await sendRequest([DISPOSE_INDEX]);
      } finally {
        abortListener?.[Symbol.dispose]();
        await runner.close?.();
      }
    },
  };
}
