import { getRunStatus, type RunStatus } from '../scenarios/incomplete.js';

/** A value that a program reads or writes: an integer, or a character as a string. */
export type IoValue = number | string;

export const FINDING_KINDS = [
  'wrong-output',
  'rejected',
  'accepted-invalid',
  'crash',
  'timeout',
  'missing-check',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export const ORACLES = ['relation', 'reference', 'specification'] as const;
export type Oracle = (typeof ORACLES)[number];

/** One run of one program. Non-integer output tokens appear in `actual` as strings. */
export interface ReportedRun {
  readonly program: string;
  readonly input: readonly IoValue[];
  readonly expected: readonly IoValue[];
  readonly actual: readonly IoValue[];
}

/** A metamorphic relation violated by compiled slices, with one run per relation parameter. */
export interface ViolatedRelation {
  readonly name: string;
  /** Name of the program that the relation describes. */
  readonly origin: string;
  readonly pre: string;
  readonly post: string;
  readonly runs: readonly (ReportedRun & { readonly name: string; readonly class: string })[];
}

/** One failure bucket, with the smallest failing program found for it. */
export interface Finding extends ReportedRun {
  readonly kind: FindingKind;
  /** One-line summary of the fault. */
  readonly title: string;
  /** The oracles that detected the failure. Empty if no program was run, as for `rejected` and `accepted-invalid`. */
  readonly oracles: readonly Oracle[];
  /** The compiler's error message, the missing run-time check, or the violated defining condition. */
  readonly detail?: string;
  readonly relation?: ViolatedRelation;
  /** The properties of `program` whose removal, one at a time, makes it pass. */
  readonly needs?: readonly string[];
  /** True if only slices failed, while their whole programs passed on the same inputs. */
  readonly onlyInSlices?: boolean;
  /** The user's file or the generated program that first failed. */
  readonly origin: string;
  /** Number of failing programs in this bucket. */
  readonly occurrences: number;
}

/**
 * `accepted` is the passing status for a compiler with no run step. `blocked` means that the feature's probes fail
 * because of a fault in another feature. `differs` is a deviation from the reference on unspecified behaviour, and is
 * not a finding.
 */
export type FeatureStatus = 'right' | 'accepted' | 'wrong' | 'rejected' | 'blocked' | 'differs' | 'untested';

export interface FeatureRow {
  readonly id: string;
  /** A heading, such as "Expressions". Rows of one group are adjacent. */
  readonly group: string;
  readonly name: string;
  readonly status: FeatureStatus;
  readonly programs: number;
  /** Zero-based indexes into `CompilerResult.findings`. */
  readonly findings: readonly number[];
  readonly note?: string;
}

/**
 * `proved`: the relation holds for all inputs with defined behaviour. `untested`: no input satisfying `pre` was found.
 */
export type RelationStatus = 'proved' | 'tested' | 'refuted' | 'untested';

export interface RelationSummary {
  readonly name: string;
  readonly pre: string;
  readonly post: string;
  readonly status: RelationStatus;
  /** Number of input tuples checked on the reference interpreter. */
  readonly tuples: number;
}

/**
 * Results of a relation on one tuple of equivalence classes: intra-class if all `classes` are equal, otherwise
 * inter-class.
 */
export interface ClassMapping {
  /** A class id for each run of the relation. */
  readonly classes: readonly string[];
  /** Number of tuples run on compiled slices. `broken` counts those that violated the relation. */
  readonly tuples: number;
  readonly broken: number;
}

export interface RelationReport extends RelationSummary {
  readonly origin: 'specification' | 'inferred';
  /** For status `refuted`: runs of the reference interpreter that violate the relation. */
  readonly counterexample?: readonly {
    readonly name: string;
    readonly input: readonly IoValue[];
    readonly output: readonly IoValue[];
  }[];
  readonly mappings: readonly ClassMapping[];
}

export interface ClassReport {
  /** Class identifier: `C1`, `C2`, and so on. */
  readonly id: string;
  readonly condition: string;
  readonly outputs: readonly string[];
  /** The run-time check that fails on inputs of this class, if any. */
  readonly stopsAt?: string;
  readonly slice: string;
  readonly compiled: boolean;
  readonly runs: number;
  readonly failed: number;
}

export const PHASES = ['collect', 'confirm', 'partition', 'slice', 'run', 'check'] as const;

/** Results of the six ECPMR phases for one program. */
export interface ProgramReport {
  readonly name: string;
  readonly origin: 'given' | 'written';
  readonly program: string;
  /** One entry for each of `PHASES`, in order, such as "4 of 6 relations confirmed". */
  readonly phases: readonly { readonly phase: (typeof PHASES)[number]; readonly summary: string }[];
  readonly relations: readonly RelationReport[];
  readonly classes: readonly ClassReport[];
  /** A description of each bound that excluded part of the input space. */
  readonly bounds: readonly string[];
  /** Zero-based indexes into `CompilerResult.findings`. */
  readonly findings: readonly number[];
}

/** A program or phase that was requested but not tested. Unlike an `IncompleteReason`, it belongs to no process. */
export interface UntestedItem {
  readonly reason: string;
  /** The path of the given program that `reason` is about. */
  readonly program?: string;
}

export interface CompilerVerdict {
  /** True only if `status` is `passed`. */
  readonly ok: boolean;
  readonly status: RunStatus;
  readonly incomplete: readonly UntestedItem[];
}

export function getVerdict(
  failureCount: number,
  incomplete: readonly UntestedItem[],
  interrupted: boolean,
): CompilerVerdict {
  return { ...getRunStatus(failureCount > 0, [...incomplete, ...(interrupted ? ['interrupted'] : [])]), incomplete };
}

export interface CompilerResult extends CompilerVerdict {
  readonly seed: number;
  /**
   * Number of programs and slices tested. Reduction candidates are counted only in `reductions`, not in `programs` or
   * `runs`.
   */
  readonly programs: number;
  readonly runs: number;
  readonly reductions: number;
  /** False for a compiler front end, which is tested only on accepting and rejecting programs. */
  readonly runsPrograms: boolean;
  readonly interrupted: boolean;
  readonly oracles: readonly Oracle[];
  readonly findings: readonly Finding[];
  /** Number of findings omitted because their kind is in the `ignore` option. */
  readonly ignored: number;
  readonly features: readonly FeatureRow[];
  readonly ecpmr: readonly ProgramReport[];
  /** Number of findings that only a slice showed. Absent if `ecpmr` is empty. */
  readonly sliceOnlyFindings?: number;
  /** Detected compiler behaviour, and skipped work with its reason. */
  readonly notes: readonly string[];
}

export interface InferredRelation extends RelationSummary {
  readonly kind: 'shift' | 'reflection' | 'scaling' | 'permutation' | 'prefix';
  readonly status: 'proved' | 'tested';
}

export interface InferenceResult {
  readonly file: string;
  readonly seed: number;
  readonly relations: readonly InferredRelation[];
  /** A specification that declares the program as a process, with these relations. */
  readonly specification: string;
  /** Each bound that truncated the search, and the reason if no relation was found. */
  readonly notes: readonly string[];
}
