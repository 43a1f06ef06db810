import type { ProgramResult } from '../../targets/supervision/subprocess.js';
import type { IoValue } from '../result.js';
import type { Observation } from './output.js';
import type { Compilation } from './workspace.js';

export interface RunCase {
  readonly input: readonly IoValue[];
  readonly expected: readonly IoValue[];
}

export interface CompileJob {
  readonly text: string;
  /** The contents of the source file, if they are not the UTF-8 encoding of `text`. */
  readonly bytes?: Uint8Array;
  readonly runs: readonly RunCase[];
}

export interface CompileFailure {
  readonly kind: 'rejected' | 'crash' | 'timeout';
  readonly message: string;
}

export interface CompileJobResult {
  /** True if the job timed out, but the control job was also too slow for the timeout to be conclusive. */
  readonly undecided?: true;
  /** Set if compilation failed. */
  readonly compileFailure?: CompileFailure;
  /** An error-like line in the compiler's output, which may be present without a `compileFailure`. */
  readonly diagnosticLine?: string;
  /** One per run, up to and including the first run that exceeded a limit. */
  readonly observations: readonly Observation[];
}

/** Compiler behaviour detected during calibration. */
export interface CompilerProfile {
  /** Error-like lines that are printed for every program, such as "0 errors". */
  readonly baselineDiagnostics: ReadonlySet<string>;
  /** True if a diagnostic line is the compiler's only indication of rejection. */
  readonly rejectsByDiagnosticOnly: boolean;
  /** True if compiled programs return a nonzero exit code on success. */
  readonly hasArbitraryExitCode: boolean;
  /** Timeout for one compilation or one run. */
  readonly timeoutMs: number;
  readonly shortTimeoutMs: number;
  /** A job that is known to pass, timed to distinguish a slow machine from non-termination. */
  readonly controlJob: CompileJob;
}

export interface JobExecution {
  readonly compilation?: Compilation;
  readonly runs: readonly ProgramResult[];
}
