// The format of the package `mutation-testing-report-schema`, which Stryker's viewer and dashboard read.
import type { MutantResult, MutantStatus, MutationResult } from '../mutation/result.js';
import { formatRows } from './view-model/format.js';
import { explainMutantStatus, getWitnessRows } from './view-model/mutation.js';

/** The scores from which a viewer displays a file as good and as acceptable. */
const THRESHOLDS = { high: 80, low: 60 };

const REPORT_STATUSES: Readonly<Record<MutantStatus, string>> = {
  killed: 'Killed',
  timeout: 'Timeout',
  underspecified: 'Survived',
  survived: 'Survived',
  equivalent: 'Ignored',
};

function getLanguage(file: string): string {
  return /\.[cm]?tsx?$/i.test(file) ? 'typescript' : /\.[cm]?jsx?$/i.test(file) ? 'javascript' : 'snl';
}

function toReportMutant(mutant: MutantResult): object {
  const { id, operator, replacement, line, column, endLine, endColumn, status, reached, caseCount } = mutant;
  return {
    id: String(id),
    mutatorName: operator,
    replacement,
    location: { start: { line, column }, end: { line: endLine, column: endColumn } },
    status: status === 'survived' && !reached ? 'NoCoverage' : REPORT_STATUSES[status],
    statusReason: `${status}: ${explainMutantStatus(mutant)}\n${formatRows(getWitnessRows(mutant))}`.trimEnd(),
    testsCompleted: caseCount,
  };
}

export function toMutationTestingReport({ sources, mutants }: MutationResult): object {
  const files = sources.map(({ name, text }) => [
    name,
    {
      language: getLanguage(name),
      source: text,
      mutants: mutants.filter(({ file }) => file === name).map(toReportMutant),
    },
  ]);
  return {
    schemaVersion: '2',
    thresholds: THRESHOLDS,
    framework: { name: 'Vibrato' },
    files: Object.fromEntries(files),
  };
}
