import { MUTANT_STATUSES, type MutantResult, type MutantStatus, type MutationResult } from '../../mutation/result.js';
import {
  createRows,
  formatCase,
  formatCount,
  formatNumber,
  formatResult,
  joinWithCommas,
  truncateText,
  type ReportRow,
  type RunSummary,
  type StatusLevel,
} from './format.js';

const MAX_CODE_CHARACTERS = 100;

export const MUTANT_LEVELS: Readonly<Record<MutantStatus, StatusLevel>> = {
  killed: 'success',
  timeout: 'success',
  underspecified: 'error',
  survived: 'warning',
  equivalent: 'neutral',
};

function formatCode(code: string): string {
  return truncateText(code.replace(/\s*\n\s*/g, ' '), MAX_CODE_CHARACTERS);
}

export function formatMutantLocation({ file, line, column }: MutantResult): string {
  return `${file}:${line}:${column}`;
}

export function formatMutation({ original, replacement }: MutantResult): string {
  return replacement ? `${formatCode(original)} → ${formatCode(replacement)}` : `delete ${formatCode(original)}`;
}

/** Returns the mutants that need the user's attention, those with a witness first. */
export function getUndetectedMutants({ mutants }: MutationResult): MutantResult[] {
  return mutants
    .filter(({ status }) => status === 'underspecified' || status === 'survived')
    .sort((a, b) => Number(!a.witness) - Number(!b.witness));
}

export function explainMutantStatus({ status, witness, reached }: MutantResult): string {
  if (status === 'underspecified') return `the specification of ${witness!.process} allows both results`;
  if (status === 'equivalent') return 'proved to give the same results on all valid inputs';
  if (status !== 'survived') return `a case of ${witness!.process} fails`;
  if (witness) return `the suite lacks a case of ${witness.process} that kills it`;
  return reached ? 'no differing input was found' : 'no case reaches it';
}

export function getWitnessRows({ witness }: MutantResult): ReportRow[] {
  if (!witness) return [];
  return [
    ...createRows('relation', witness.relation),
    ...createRows('input', formatCase(witness)),
    ...createRows('original', witness.original && formatResult(witness.original)),
    ...createRows('mutant', witness.mutant && formatResult(witness.mutant)),
    ...createRows('fault', witness.fault),
  ];
}

export function summarizeMutationRun({
  ok,
  interrupted,
  failedProcesses,
  score,
  minScore,
  counts,
  mutants,
  caseCount,
}: MutationResult): RunSummary {
  if (interrupted)
    return { level: 'warning', outcome: 'Interrupted', text: 'the run ended before all mutants were tested' };
  if (failedProcesses.length > 0)
    return { level: 'error', outcome: 'Failed', text: 'the original implementation fails, so there is no score' };
  const statuses = MUTANT_STATUSES.map((status) => counts[status] > 0 && `${formatNumber(counts[status])} ${status}`);
  const totals =
    mutants.length > 0
      ? `${formatCount(mutants.length, 'mutant')} on ${formatCount(caseCount, 'case')}: ${joinWithCommas(...statuses)}`
      : 'the implementation has no code to mutate';
  const outcome = score === null ? 'No score' : `Score ${score}%`;
  if (ok) return { level: counts.underspecified + counts.survived > 0 ? 'warning' : 'success', outcome, text: totals };
  const cause =
    (score ?? 0) < (minScore ?? 0) ? `below the minimum of ${minScore}%` : 'a selected process has an error';
  return { level: 'error', outcome, text: `${cause}; ${totals}` };
}
