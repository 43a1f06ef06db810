import type { CaseData } from '../scenarios/case-json.js';

/** `infeasible` is reported only when it is proved. */
export type CoverageStatus = 'covered' | 'infeasible' | 'unknown';

export interface StatusCounts {
  readonly covered: number;
  readonly infeasible: number;
  readonly unknown: number;
  readonly total: number;
}

export interface PathResult {
  readonly routine: string;
  readonly file: string;
  readonly status: CoverageStatus;
  readonly branches: readonly {
    readonly id: number;
    readonly label: string;
    readonly file: string;
    readonly line: number;
    readonly column: number;
  }[];
  /** The first case that traversed it. */
  readonly example?: CaseData;
}

export interface RoutineCoverage {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly paths: readonly CoverageStatus[];
  /** The branches of one decision have the same `condition`. */
  readonly branches: readonly {
    readonly line: number;
    readonly condition: number;
    readonly label: string;
    readonly status: CoverageStatus;
  }[];
  /** The nodes of the flow graph, starting with its entry. */
  readonly statements: readonly { readonly line: number; readonly status: CoverageStatus }[];
}

export interface RunCoverage {
  readonly scenarios: StatusCounts;
  /** Null for a black box, as is `branches`. */
  readonly paths: StatusCounts | null;
  readonly branches: StatusCounts | null;
  readonly routines: readonly RoutineCoverage[];
}

export interface MissedRequirement {
  readonly kind: 'scenario' | 'disjunct' | 'boundary' | 'gap' | 'invalid';
  readonly scenario: string | null;
  /** The condition on the inputs, as SOFL. */
  readonly condition: string;
  /** An input that satisfies `condition`. */
  readonly example: CaseData;
}

export interface Coverage {
  /** @internal In the order of `paths.list`. `buildTestResult` moves them to `RunCoverage`. */
  readonly routines?: readonly RoutineCoverage[] | undefined;
  readonly scenarios: StatusCounts;
  /** Null if the test conditions have too many disjuncts to enumerate. */
  readonly disjuncts: StatusCounts | null;
  /** Null for a black box. */
  readonly paths:
    | (StatusCounts & {
        /** The number of paths covered by cases generated without feedback from the implementation. */
        readonly fromSpecification: number;
        /** The number of the last case that covered a new path. */
        readonly casesNeeded: number;
        readonly list: readonly PathResult[];
      })
    | null;
  readonly branches: StatusCounts | null;
  /**
   * The four conditions of scenario-path coverage (SPC). `infeasible` means that no such case exists, so the condition
   * holds vacuously.
   */
  readonly conditions: {
    readonly scenarios: CoverageStatus;
    readonly gap: CoverageStatus;
    readonly invalid: CoverageStatus;
    readonly paths: CoverageStatus;
  };
  /** True only if SPC is shown to hold, so always false for a black box. */
  readonly spc: boolean;
  readonly criterion2: boolean;
  /** The lower of the scenario and path coverage percentages, excluding infeasible items, from 0 to 100. */
  readonly percent: number;
}

export function countStatuses(statuses: readonly CoverageStatus[]): StatusCounts {
  const countStatus = (targetStatus: CoverageStatus): number =>
    statuses.filter((status) => status === targetStatus).length;
  return {
    covered: countStatus('covered'),
    infeasible: countStatus('infeasible'),
    unknown: countStatus('unknown'),
    total: statuses.length,
  };
}
