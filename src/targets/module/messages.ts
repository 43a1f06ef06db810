import type { ProgramFlow } from '../../flow/graph.js';
import type { Signature } from '../../sofl/specification.js';
import type { SystemSignature } from '../session/session-protocol.js';
import type { FailureOutcome } from '../target.js';
import type { Packet } from './ipc-codec.js';

export type ModuleFormat = 'module' | 'commonjs';

/** A project file, instrumented and transpiled to JavaScript in `format`. */
export interface CompiledFile {
  readonly path: string;
  /** The path that is displayed in messages. */
  readonly name: string;
  readonly format: ModuleFormat;
  readonly code: string;
  /** `undefined` if `code` has the same line numbers as the source file. */
  readonly sourceMap: string | undefined;
  /** The resolution of each import specifier. For a file outside the project, Node's own resolution has priority. */
  readonly imports: ReadonlyMap<string, { readonly url: string; readonly isProjectFile: boolean }>;
}

/** The first message to a worker. `files[0]` is the module under test. */
export interface WorkerSetup {
  readonly files: readonly CompiledFile[];
  readonly flow: ProgramFlow;
  /** With a `SystemSignature`, each case is one request to a live system. */
  readonly signature: Signature | SystemSignature;
  readonly timeout: number;
}

/** Selects one mutant of a mutant schema. With `NO_MUTANT`, the `branches` of each trace are the mutants reached. */
export interface MutantSelection {
  readonly id: number;
  /** The fraction of the usual step limit that applies. */
  readonly stepLimitFactor: number;
}

export interface WorkerRequest {
  readonly mutant?: MutantSelection | undefined;
  readonly cases: Packet;
  /** True after a worker has crashed: the worker then replies after each case. */
  readonly isolateCases: boolean;
}

/** Resets the host's timeout while the worker waits for the module's pending timers and promises. */
export interface HeartbeatReply {
  readonly kind: 'heartbeat';
}

export type LoadReply =
  { readonly kind: 'ready' } | { readonly kind: 'load-failed'; readonly code: string; readonly message: string };

/** The executions of a prefix of the request's cases. */
export interface ExecutionsReply {
  readonly kind: 'executed';
  readonly executions: Packet;
}

/** The worker must be restarted. A worker sends this itself when it cannot attribute a failure to one case. */
export interface CrashReply {
  readonly kind: 'crashed';
  readonly failure: FailureOutcome;
}

export type WorkerReply = HeartbeatReply | LoadReply | ExecutionsReply | CrashReply;
