import type {
  FindingCheck,
  CheckResult,
  Finding,
  FindingKind,
  PrintedRelation,
  ProcessCheck,
} from '../../analysis/result.js';
import type { Diagnostic, Severity } from '../../source/diagnostic.js';
import {
  joinWithCommas,
  formatCount,
  createRows,
  formatCase,
  type ReportRow,
  type StatusLevel,
  type RunSummary,
} from './format.js';

export type CheckReport = CheckResult & { readonly interrupted: boolean };

export const SEVERITY_LEVELS: Readonly<Record<Severity, StatusLevel>> = {
  error: 'error',
  warning: 'warning',
  notice: 'neutral',
};

/** The display name of each finding kind. */
export const FINDING_LABELS: Readonly<Record<FindingKind, string>> = {
  gap: 'gap',
  overlap: 'overlap',
  dead: 'dead scenario',
  unsatisfiable: 'input without a result',
  undefined: 'undefined value',
  invariant: 'broken invariant',
  unconstrained: 'unmentioned output',
  underdetermined: 'input with two results',
};

export function getCheckFindingRows({ example, witness }: Finding): ReportRow[] {
  return createRows('for', example ?? (witness && formatCase(witness)));
}

export function describeCheckOutcome(check: FindingCheck): { text: string; level: StatusLevel } {
  switch (check.verdict) {
    case 'proved':
      return { text: 'proved absent', level: 'success' };
    case 'refuted':
      return { text: 'found', level: 'error' };
    case 'bounded':
      return { text: `none up to size ${check.size}`, level: 'neutral' };
    case 'unknown':
      return { text: `unknown (${check.reason})`, level: 'warning' };
  }
}

/** Returns one row per distinct outcome, listing the `checks` that have it. */
export function getCheckRows({ checks }: ProcessCheck): ReportRow[] {
  return [...Map.groupBy(checks, (check) => describeCheckOutcome(check).text)].flatMap(([outcome, group]) =>
    createRows(
      outcome,
      group.map(({ kind }) => FINDING_LABELS[kind]).join(', '),
      describeCheckOutcome(group[0]!).level,
    ),
  );
}

export function formatProcessStatus({ status, reason, scenarios }: ProcessCheck): string {
  return status === 'testable' ? formatCount(scenarios.length, 'scenario') : `not testable: ${reason ?? status}`;
}

export function summarizeCheckRun({ ok, interrupted, diagnostics, processes }: CheckReport): RunSummary {
  const allDiagnostics: Diagnostic[] = [...diagnostics, ...processes.flatMap(({ findings }) => findings)];
  const [errorCount = 0, warningCount = 0] = ['error', 'warning'].map(
    (countedSeverity) => allDiagnostics.filter(({ severity }) => severity === countedSeverity).length,
  );
  const testableCount = processes.filter(({ status }) => status === 'testable').length;
  const undecidedCount = processes
    .flatMap(({ checks }) => checks)
    .filter(({ verdict }) => verdict === 'unknown').length;
  const text = joinWithCommas(
    formatCount(errorCount, 'error'),
    formatCount(warningCount, 'warning'),
    `${testableCount} of ${formatCount(processes.length, 'process')} testable`,
    undecidedCount > 0 && `${formatCount(undecidedCount, 'search')} undecided`,
  );
  if (interrupted) return { level: 'warning', outcome: 'Interrupted', text: `so far, ${text}` };
  return ok ? { level: 'success', outcome: 'Passed', text } : { level: 'error', outcome: 'Failed', text };
}

/** Lists the runs of a relation by process, with `separator` before the name of each process. */
export function formatRelationRuns({ runs, runProcesses }: PrintedRelation, separator: string): string {
  const runsByProcess = Map.groupBy(runs, (_, i) => runProcesses[i]!);
  return [...runsByProcess].map(([process, names]) => names.join(', ') + separator + process).join('; ');
}
