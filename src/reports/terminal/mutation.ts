import type { MutantResult, MutationResult } from '../../mutation/result.js';
import { formatNumber, truncateList } from '../view-model/format.js';
import {
  explainMutantStatus,
  formatMutantLocation,
  formatMutation,
  getUndetectedMutants,
  getWitnessRows,
  MUTANT_LEVELS,
  summarizeMutationRun,
} from '../view-model/mutation.js';
import { formatFailureTitle, getFailureRows, type TestReportContext } from '../view-model/test.js';
import { renderDiagnostics } from './diagnostic.js';
import { renderIncompleteReasons } from './incomplete.js';
import { applyStyle, joinParagraphs, renderHeading, renderRows, renderRunSummary, type Block } from './text.js';

const MAX_LISTED_WITNESSES = 10;
const MAX_LISTED_SURVIVORS = 20;

function renderOmittedMutants(count: number): Block[] {
  return count > 0 ? [applyStyle('dim', `and ${formatNumber(count)} more; --html and --json list them`)] : [];
}

function renderWitness(mutant: MutantResult): Block[] {
  return [
    ...renderHeading(MUTANT_LEVELS[mutant.status], mutant.status, mutant.operator, explainMutantStatus(mutant)),
    ...renderRows([
      { label: 'at', text: formatMutantLocation(mutant) },
      { label: 'change', text: formatMutation(mutant) },
      ...getWitnessRows(mutant),
    ]),
  ];
}

function renderSurvivors(survivors: readonly MutantResult[]): Block[][] {
  return [...Map.groupBy(survivors, explainMutantStatus)].map(([explanation, mutants]) => {
    const { displayed, omittedCount } = truncateList(mutants, MAX_LISTED_SURVIVORS);
    return [
      applyStyle('bold', applyStyle('warning', 'survived'), `: ${explanation}`),
      ...renderRows(displayed.map((mutant) => ({ label: formatMutantLocation(mutant), text: formatMutation(mutant) }))),
      ...renderOmittedMutants(omittedCount),
    ];
  });
}

export function renderMutationText(result: MutationResult, context: TestReportContext): Block[] {
  const undetected = getUndetectedMutants(result);
  const { displayed, omittedCount } = truncateList(
    undetected.filter(({ witness }) => witness),
    MAX_LISTED_WITNESSES,
  );
  const failures = result.failedProcesses.flatMap((process) =>
    process.failures.map((failure) => [
      ...renderHeading('error', 'error', failure.kind, formatFailureTitle(process, failure)),
      ...renderRows(getFailureRows(process, failure, context)),
    ]),
  );
  return joinParagraphs(
    renderDiagnostics(result.diagnostics),
    ...failures,
    ...displayed.map(renderWitness),
    renderOmittedMutants(omittedCount),
    ...renderSurvivors(undetected.filter(({ witness }) => !witness)),
    renderIncompleteReasons(result.incomplete),
    [renderRunSummary(summarizeMutationRun(result))],
  );
}
