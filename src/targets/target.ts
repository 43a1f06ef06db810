import type { ProgramFlow, Trace } from '../flow/graph.js';
import type { Term } from '../logic/terms/term.js';
import type { Value } from '../logic/values/value.js';
import type { RawResults } from '../oracle/union-readings.js';
import type { FileFilter } from './module/file-filter.js';

/** The resource limit that ended a case, or `startup-failure` if the program failed before it had ever replied. */
export type FailureCause =
  'time-limit' | 'step-limit' | 'memory-limit' | 'output-limit' | 'stack-overflow' | 'startup-failure';

export type Outcome =
  /** `results` have the structure of their types. The oracle checks their ranges and invariants. */
  | { readonly kind: 'returned'; readonly results: readonly Value[]; readonly raw?: RawResults }
  /** The result is invalid: it has the wrong type or arity, cannot be parsed, or modifies an `rd` store. */
  | { readonly kind: 'malformed'; readonly message: string; readonly actual: unknown; readonly cause?: FailureCause }
  /** The number of values that the program read or wrote differs from the number in the signature. */
  | { readonly kind: 'mismatch'; readonly message: string }
  | {
      readonly kind: 'error' | 'timeout';
      readonly message: string;
      readonly file?: string;
      readonly line?: number;
      readonly cause?: FailureCause;
    }
  /** The case was not executed, because its batch had reached `MAX_LIMIT_FAILURES_PER_BATCH`. */
  | { readonly kind: 'skipped'; readonly message: string };

export type FailureOutcome = Exclude<Outcome, { readonly kind: 'returned' }>;

export interface TargetOptions extends FileFilter {
  /** Timeout per case, in milliseconds. */
  readonly timeout?: number;
  /** Maximum number of cases that run at a time. The default depends on the kind of target. */
  readonly maxConcurrency?: number | undefined;
  /** On abort, the running batch and all later ones are `skipped`, and the implementation is not started again. */
  readonly signal?: AbortSignal | undefined;
}

export interface Execution {
  readonly outcome: Outcome;
  /** `undefined` if the implementation is not instrumented. */
  readonly trace?: Trace;
  /** Fraction of the step, depth or time limit that a completed execution used. May be `undefined` below 0.01. */
  readonly limitUsage?: number;
}

/** `pre` is a predicate over the input variables of a signature; `post` is one over its input and result variables. */
export interface Contract {
  readonly pre: Term;
  readonly post: Term;
}

export interface ExplorationResult {
  /**
   * Inputs that satisfy `pre` and either traverse a target path or are predicted to raise an error or violate `post`.
   */
  readonly inputs: readonly (readonly Value[])[];
  /** IDs of the paths that are proved infeasible under `pre`. */
  readonly infeasible: readonly number[];
  /** A description of each bound that truncated the search. */
  readonly bounds: readonly string[];
}

/** The properties of a target on which the test runner bases its budgets and notes. */
export interface TargetCapabilities {
  /** True if a case is limited by a step count instead of elapsed time, so that a `timeout` outcome is cheap. */
  readonly hasDeterministicLimits: boolean;
  /** True if each case costs a process start or a round trip to another process. */
  readonly hasExpensiveExecutions: boolean;
  /** True if this kind of target records paths. `flow` is still `undefined` if no function could be instrumented. */
  readonly supportsInstrumentation: boolean;
}

/** An implementation of one process. */
export interface Target {
  readonly capabilities: TargetCapabilities;
  /** The control-flow graphs and paths; `undefined` if the implementation is not instrumented. */
  readonly flow: ProgramFlow | undefined;
  /** Maximum integer magnitude that the target accepts. */
  readonly maxInteger: number;
  /** True if the target reads whitespace-delimited tokens, so that only visible ASCII characters are generated. */
  readonly isTokenBased?: boolean;
  /** The string and number literals of the implementation, if its source is known. */
  readonly literals?: readonly (string | number)[];
  /** True if `findRepresentationError` can reject a case because of its `results`. */
  readonly restrictsResults?: boolean;
  /** Returns the reason why the target cannot represent `inputValues` or their `results`, or `undefined` if it can. */
  findRepresentationError(inputValues: readonly Value[], results?: readonly Value[]): string | undefined;
  /**
   * Returns one execution per element of `cases`, in order. A failing case does not reject the promise. A
   * `timeoutFactor` below 1 shortens the time limit, but not a step limit.
   */
  runCases(cases: readonly (readonly Value[])[], timeoutFactor?: number): Promise<Execution[]>;
  /** Searches the program symbolically for inputs that traverse `targetPaths`, starting from `executedInputs`. */
  explorePaths?(
    contract: Contract,
    targetPaths: readonly number[],
    executedInputs: readonly (readonly Value[])[],
  ): ExplorationResult;
  close(): Promise<void>;
}

export function exceededTimeLimit({ outcome }: Execution): boolean {
  return 'cause' in outcome && outcome.cause === 'time-limit';
}
