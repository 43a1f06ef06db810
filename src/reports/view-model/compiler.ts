import type {
  ViolatedRelation,
  CompilerResult,
  CompilerVerdict,
  IoValue,
  FeatureRow,
  FeatureStatus,
  Finding,
  RelationReport,
  RelationStatus,
  ReportedRun,
} from '../../compiler-testing/result.js';
import {
  joinWithCommas,
  formatCount,
  createRows,
  formatNumber,
  createRepeatRow,
  truncateList,
  type ReportRow,
  type StatusLevel,
  type RunSummary,
} from './format.js';

export interface CompilerReportContext {
  /** The compiler's command line, or the path of its configuration file. */
  readonly compiler: string;
  /** The command line that reproduces the run. */
  readonly repeatCommand: string;
}

const MAX_INCOMPLETE_REASONS = 3;

export const FEATURE_LEVELS: Readonly<Record<FeatureStatus, StatusLevel>> = {
  right: 'success',
  accepted: 'success',
  wrong: 'error',
  rejected: 'error',
  blocked: 'warning',
  differs: 'warning',
  untested: 'neutral',
};

const RELATION_LEVELS: Readonly<Record<RelationStatus, StatusLevel>> = {
  proved: 'success',
  tested: 'success',
  refuted: 'warning',
  untested: 'neutral',
};

export function formatIoValues(values: readonly IoValue[]): string {
  return values.map((value) => JSON.stringify(value)).join(' ') || 'nothing';
}

/**
 * Returns the input, expected and actual rows of a run. If `expectsError` is true, the expected output ends in a
 * run-time error.
 */
export function getRunRows({ input, expected, actual }: ReportedRun, expectsError: boolean = false): ReportRow[] {
  const inputRows = createRows('input', input.length > 0 && formatIoValues(input));
  if (expected.length + actual.length === 0) return inputRows;
  const errorText = `${expected.length > 0 ? `${formatIoValues(expected)}, then ` : ''}a run-time error`;
  return [
    ...inputRows,
    ...createRows('expected', expectsError ? errorText : formatIoValues(expected), 'success'),
    ...createRows(
      'actual',
      formatIoValues(actual),
      formatIoValues(actual) === formatIoValues(expected) ? undefined : 'error',
    ),
  ];
}

/** Includes `origin`, because the relation holds for the original program and not for the reduced one. */
function formatRelation({ name, origin, pre, post }: ViolatedRelation): string {
  return `${name} of ${origin}: if ${pre}, then ${post}`;
}

export function getCompilerFindingRows(finding: Finding, { repeatCommand }: CompilerReportContext): ReportRow[] {
  const { kind, detail, needs, onlyInSlices, oracles, relation, origin, occurrences } = finding;
  return [
    ...(kind === 'rejected' || kind === 'accepted-invalid' ? [] : getRunRows(finding, kind === 'missing-check')),
    ...createRows('detail', detail?.trim()),
    ...createRows('needs', needs?.join('; ')),
    ...createRows('relation', relation && formatRelation(relation)),
    ...createRows('oracles', oracles.join(', ')),
    ...createRows(
      'seen',
      `in ${formatCount(occurrences, 'program')}, first in ${onlyInSlices ? 'a slice of ' : ''}${origin}`,
    ),
    createRepeatRow(repeatCommand),
  ];
}

export function formatFeatureCounts(features: readonly FeatureRow[]): string {
  return [...Map.groupBy(features, ({ status }) => status)]
    .map(([status, rows]) => `${formatNumber(rows.length)} ${status}`)
    .join(', ');
}

export function formatFeatureNote({ findings, note }: FeatureRow): string {
  return [findings.length > 0 && `finding ${findings.map((index) => index + 1).join(', ')}`, note]
    .filter(Boolean)
    .join('; ');
}

/** Describes the status of a relation on the source program, and its result on the compiled slices. */
export function describeRelationOutcome({ status, counterexample, mappings }: RelationReport): {
  text: string;
  level: StatusLevel;
} {
  const sumMappings = (key: 'tuples' | 'broken'): number =>
    mappings.reduce((total, mapping) => total + mapping[key], 0);
  const runs = counterexample?.map(
    ({ name, input, output }) => `${name} on ${formatIoValues(input)} outputs ${formatIoValues(output)}`,
  );
  if (runs) return { text: `${status}: ${runs.join(', ')}`, level: RELATION_LEVELS[status] };
  if (sumMappings('tuples') === 0) return { text: status, level: RELATION_LEVELS[status] };
  const compiled =
    sumMappings('broken') > 0 ? `violated it in ${formatNumber(sumMappings('broken'))} of` : 'satisfied it in';
  const text = `${status}; the slices ${compiled} ${formatCount(sumMappings('tuples'), 'tuple')}`;
  return { text, level: sumMappings('broken') > 0 ? 'error' : 'success' };
}

/** Returns the last line of a report: the verdict, `counts`, and what was not tested. */
export function summarizeVerdict(
  { status, incomplete, interrupted }: CompilerVerdict & { readonly interrupted: boolean },
  counts: string,
): RunSummary {
  const { displayed, omittedCount } = truncateList(incomplete, MAX_INCOMPLETE_REASONS);
  const text = [
    counts,
    ...displayed.map(({ reason }) => reason),
    ...(omittedCount > 0 ? [`and ${formatNumber(omittedCount)} more, which --json lists`] : []),
  ].join('; ');
  if (interrupted) return { level: 'warning', outcome: 'Interrupted', text: `so far, ${text}` };
  if (status === 'incomplete') return { level: 'warning', outcome: 'Incomplete', text };
  return status === 'passed'
    ? { level: 'success', outcome: 'Passed', text }
    : { level: 'error', outcome: 'Failed', text };
}

export function summarizeCompilerRun(result: CompilerResult): RunSummary {
  const { findings, programs, runs, runsPrograms, ignored, seed, sliceOnlyFindings } = result;
  const counts = joinWithCommas(
    `${formatCount(findings.length, 'finding')} in ${formatCount(programs, 'program')}`,
    runsPrograms ? formatCount(runs, 'run') : 'compiled but not run',
    findings.length > 0 &&
      sliceOnlyFindings !== undefined &&
      `${formatNumber(sliceOnlyFindings)} shown only by a slice`,
    ignored > 0 && `${formatNumber(ignored)} ignored`,
  );
  return summarizeVerdict(result, `${counts} (seed ${seed})`);
}
