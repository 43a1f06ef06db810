import type { TestOptions } from '../conformance/options.js';
import type { ProcessResult } from '../conformance/result.js';
import type { CaseData, ResultData } from '../scenarios/case-json.js';
import type { IncompleteReason } from '../scenarios/incomplete.js';
import type { Diagnostic } from '../source/diagnostic.js';
import type { SourceFile } from '../source/source-file.js';
import type { MutationOperator } from './mutant.js';

export interface MutateOptions extends Pick<
  TestOptions,
  | 'process'
  | 'shard'
  | 'cases'
  | 'seed'
  | 'strategy'
  | 'extremes'
  | 'suite'
  | 'timeout'
  | 'tolerance'
  | 'signal'
  | 'onProgress'
> {
  /** The run fails if `score` is lower. */
  readonly minScore?: number | undefined;
}

export const MUTANT_STATUSES = ['killed', 'timeout', 'underspecified', 'survived', 'equivalent'] as const;

export type MutantStatus = (typeof MUTANT_STATUSES)[number];

/** An input on which a mutant differs from the original. */
export interface Witness extends CaseData {
  readonly process: string;
  /** The metamorphic relation whose case the input belongs to. */
  readonly relation?: string | undefined;
  readonly original: ResultData | null;
  /** Null if the mutant returned no result. */
  readonly mutant: ResultData | null;
  /** The violated condition or the error. Null if the specification allows the mutant's result. */
  readonly fault: string | null;
}

export interface MutantResult {
  readonly id: number;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The position after the replaced text. */
  readonly endLine: number;
  readonly endColumn: number;
  readonly operator: MutationOperator;
  readonly original: string;
  /** Empty if a statement is deleted. */
  readonly replacement: string;
  readonly status: MutantStatus;
  /** False if no scored case executes the replaced code. */
  readonly reached: boolean;
  /** The number of scored cases that ran on the mutant. */
  readonly caseCount: number;
  /** For `survived`, an input that the suite lacks and that kills the mutant. */
  readonly witness?: Witness | undefined;
}

export interface MutationResult {
  readonly ok: boolean;
  readonly seed: number;
  readonly specification: readonly string[];
  readonly implementation: string;
  readonly diagnostics: readonly Diagnostic[];
  /** Killed and timed-out mutants as a percentage of those that are not `equivalent`. Null if there is none. */
  readonly score: number | null;
  readonly minScore: number | null;
  readonly counts: Readonly<Record<MutantStatus, number>>;
  /** The number of scored cases. */
  readonly caseCount: number;
  /** Empty if the original fails or the run is interrupted. */
  readonly mutants: readonly MutantResult[];
  /** The files that have mutants. */
  readonly sources: readonly SourceFile[];
  /** The test results of the processes on which the original fails. */
  readonly failedProcesses: readonly ProcessResult[];
  /** What the cases do not test in the original. It does not affect `ok`. */
  readonly incomplete: readonly IncompleteReason[];
  readonly interrupted: boolean;
}
