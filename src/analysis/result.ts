import type { CaseData, ResultData, ScenarioData } from '../scenarios/case-json.js';
import type { ProcessStatus } from '../sofl/specification.js';
import type { Diagnostic } from '../source/diagnostic.js';

export type FindingKind =
  'gap' | 'overlap' | 'dead' | 'unsatisfiable' | 'undefined' | 'invariant' | 'unconstrained' | 'underdetermined';

/** A fault in a specification, as a diagnostic whose `code` equals its `kind`. */
export interface Finding extends Diagnostic {
  readonly kind: FindingKind;
  /** The ids of the affected scenarios; empty if the finding concerns the whole process. */
  readonly scenarios: readonly string[];
  /** Absent for `dead` and `unconstrained`, which have no single witness input. */
  readonly witness?: CaseData & {
    /** For `underdetermined`: two different results that are both allowed. */
    readonly results?: readonly ResultData[];
  };
  /** The witness as SOFL, such as `x = 0, ~s = {}`. */
  readonly example?: string;
  /** For an overlap: whether one scenario allows a result that the other does not. */
  readonly disagree?: 'yes' | 'no' | 'unknown';
}

/** The outcome of the analysis for one kind of fault. */
export type AnalysisVerdict =
  /** No such fault exists, for inputs of any size. */
  | { readonly verdict: 'proved' }
  /** Such a fault exists, and is listed in `findings`. */
  | { readonly verdict: 'refuted' }
  /** No such fault exists with collection sizes and recursion depths up to `size`. */
  | { readonly verdict: 'bounded'; readonly size: number }
  | { readonly verdict: 'unknown'; readonly reason: string };

export type FindingCheck = { readonly kind: FindingKind } & AnalysisVerdict;

export interface ProcessCheck {
  readonly name: string;
  readonly module: string;
  readonly file: string;
  readonly line: number;
  readonly status: ProcessStatus;
  /** Why the process is not testable. */
  readonly reason?: string;
  readonly scenarios: readonly ScenarioData[];
  /** One for each kind of finding; empty if the process is not testable. */
  readonly checks: readonly FindingCheck[];
  readonly findings: readonly Finding[];
}

export interface PrintedRelation {
  readonly name: string;
  /** The process of the first run. */
  readonly process: string;
  readonly runs: readonly string[];
  /** The process of each of `runs`. */
  readonly runProcesses: readonly string[];
  readonly pre: string;
  readonly post: string;
}

export interface CheckResult {
  /** True if no diagnostic and no finding is an error. */
  readonly ok: boolean;
  /** Diagnostics from parsing and type checking. Findings are listed with their process. */
  readonly diagnostics: readonly Diagnostic[];
  readonly processes: readonly ProcessCheck[];
  readonly relations: readonly PrintedRelation[];
}
