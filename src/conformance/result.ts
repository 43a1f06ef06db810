import type { Coverage, CoverageStatus, MissedRequirement, RunCoverage, StatusCounts } from '../coverage/result.js';
import type { CaseData, ResultData, ScenarioData } from '../scenarios/case-json.js';
import type { IncompleteReason, RunStatus } from '../scenarios/incomplete.js';
import type { SkippedProcess } from '../scenarios/select-processes.js';
import type { Diagnostic } from '../source/diagnostic.js';
import type { SourceFile } from '../source/source-file.js';
import type { SavedSequence } from '../suites/saved-suite.js';

export interface TestResult {
  /** True only for the status `passed`. */
  readonly ok: boolean;
  readonly status: RunStatus;
  /** Everything that the specification states and the run did not test. A failed run can have reasons too. */
  readonly incomplete: readonly IncompleteReason[];
  readonly seed: number;
  readonly specification: readonly string[];
  /** The file, the command line or the function's name. */
  readonly implementation: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly processes: readonly ProcessResult[];
  /** Present only for a live system. Each call is then one case of its process. */
  readonly sequences?: SequenceResult;
  /** Over all processes. Code that several of them share counts once. */
  readonly coverage: RunCoverage;
  /** A message for each of `minScenarios` and `minBranches` that the run missed. */
  readonly shortfalls: readonly string[];
  readonly skipped: readonly SkippedProcess[];
  readonly interrupted: boolean;
}

export interface ProcessResult {
  readonly name: string;
  readonly module: string;
  readonly ok: boolean;
  readonly status: RunStatus;
  readonly incomplete: readonly IncompleteReason[];
  /** The sum of `passed`, `failed`, `inconclusive` and `unchecked`. A tuple of runs for a relation is one case. */
  readonly cases: number;
  readonly passed: number;
  readonly failed: number;
  readonly inconclusive: number;
  /** Present only for recorded calls: the number that have no result to judge. They count for coverage. */
  readonly unchecked?: number;
  /** Present only for recorded calls: the requirements that an input can satisfy, and that no call does. */
  readonly missed?: readonly MissedRequirement[];
  /** Present only for recorded calls: the boundaries for which an input is known. */
  readonly boundaries?: StatusCounts;
  /** One for each failure bucket. */
  readonly failures: readonly Failure[];
  /** Cases with no verdict, grouped by reason. Only the kind `inconclusive` counts in `cases`. */
  readonly unjudged: readonly UnjudgedCases[];
  /** The implementation's behaviour on inputs that violate the precondition or satisfy no guard. */
  readonly outside: readonly (CaseData & { readonly origin: 'gap' | 'invalid'; readonly behaviour: string })[];
  readonly scenarios: readonly ScenarioResult[];
  readonly relations: readonly RelationResult[];
  readonly coverage: Coverage;
  /** Messages about bounds that truncated a search or the run, and other limits of the result. */
  readonly notes: readonly string[];
  /** Present only with the option `detail`. */
  readonly detail?: ReportData;
}

export interface Failure extends CaseData {
  readonly kind: 'wrong-result' | 'error' | 'timeout' | 'spec-fault';
  readonly scenario: string | null;
  /** The returned result; null if the call returned none. */
  readonly actual: ResultData | null;
  /** The false part of the defining condition or of the output relation. */
  readonly violated: string | null;
  /** The values of the terms in `violated`, as SOFL. */
  readonly values: readonly { readonly term: string; readonly value: string }[];
  /** One result that the specification allows. */
  readonly expected: ResultData | null;
  /** The error message, for failures that `violated` does not describe. */
  readonly message: string | null;
  readonly file?: string;
  readonly line?: number;
  /** For a metamorphic relation, its name and all of its runs. `inputs` and `state` are those of the first run. */
  readonly relation?: string;
  readonly runs?: readonly (CaseData & {
    readonly name: string;
    readonly process: string;
    readonly actual: ResultData | null;
  })[];
  /** The number of cases in this failure bucket, and the 1-based number of the first. */
  readonly count: number;
  readonly firstCase: number;
  /** True if a rerun did not reproduce the failure, which is then not shrunk. */
  readonly flaky: boolean;
}

export interface SequenceResult {
  readonly count: number;
  /** Excludes the calls of `Init` and those made while shrinking. */
  readonly callCount: number;
  /** Shortest first. */
  readonly failures: readonly SequenceFailure[];
  /** The coverage of the whole system. */
  readonly coverage: Coverage;
  /** How often one scenario directly followed another. Each is named by its process and id, as in `Put S2`. */
  readonly transitions: readonly { readonly from: string; readonly to: string; readonly count: number }[];
}

/** A shrunk sequence. The fields of `Failure` describe its last call; `count` and `firstCase` refer to sequences. */
export interface SequenceFailure extends Failure, SavedSequence {
  readonly process: string;
  /** The stores that the last call changes or that differ from the model, as SOFL. Null stands for an unknown value. */
  readonly stateDiff: readonly {
    readonly store: string;
    readonly before: string | null;
    readonly expected: string | null;
    readonly observed: string | null;
  }[];
}

export interface UnjudgedCases {
  /**
   * `set-aside`: not representable in the target. `stale`: a saved case that is not valid under the current
   * specification.
   */
  readonly kind: 'inconclusive' | 'set-aside' | 'stale';
  readonly reason: string;
  readonly count: number;
  /** The first cases of the group. For a stale case, `number` is its 1-based position in the suite. */
  readonly examples: readonly (CaseData & { readonly number: number })[];
}

export interface ScenarioResult extends ScenarioData {
  readonly status: CoverageStatus;
  /** The number of cases generated for the scenario. */
  readonly cases: number;
  readonly failed: number;
}

export interface RelationResult {
  readonly name: string;
  readonly pre: string;
  readonly post: string;
  readonly cases: number;
  readonly failed: number;
}

/** The data that the HTML report renders. */
export interface ReportData {
  readonly sources: readonly SourceFile[];
  /** Indexed by branch id. `source` indexes `sources`; `start` and `end` are offsets into its text. */
  readonly branches: readonly {
    readonly label: string;
    readonly status: CoverageStatus;
    readonly source: number;
    readonly start: number;
    readonly end: number;
  }[];
  readonly graphs: readonly {
    readonly routine: string;
    readonly nodes: readonly { readonly kind: string; readonly label: string; readonly line: number }[];
    readonly edges: readonly { readonly from: number; readonly to: number; readonly branch?: number }[];
  }[];
  /** The graph index and edge indexes of each path, in the order of `coverage.paths.list`. */
  readonly paths: readonly { readonly graph: number; readonly edges: readonly number[] }[];
  readonly vibrations: readonly VibrationData[];
}

/** The distance of one atom over the first cases of one scenario. */
export interface VibrationData {
  readonly scenario: string;
  readonly atom: string;
  /** `paths` index `coverage.paths.list`, and are empty for a black box. */
  readonly points: readonly {
    readonly case: number;
    readonly distance: number;
    readonly paths: readonly number[];
    readonly failed: boolean;
  }[];
}
