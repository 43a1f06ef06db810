import type { ProcessResult, SequenceResult } from '../../conformance/result.js';
import { formatNumber } from '../view-model/format.js';
import { formatSequenceCounts } from '../view-model/sequences.js';
import { formatStatusCounts, getSystemRows, RUN_STATUS_LEVELS } from '../view-model/test.js';
import { applyStyle, renderRows, renderTextTable, type Block } from './text.js';

/** Renders the calls of each process, then the coverage of the whole system. */
export function renderSystemSummary(processes: readonly ProcessResult[], sequences: SequenceResult): Block[] {
  const header = ['process', 'calls', 'failed', 'scenarios'].map((title) => applyStyle('dim', title));
  const rows = processes.map(({ name, ok, status, cases, failed, coverage }) => [
    applyStyle(ok ? undefined : RUN_STATUS_LEVELS[status], name),
    formatNumber(cases),
    applyStyle(failed > 0 ? 'error' : undefined, formatNumber(failed)),
    formatStatusCounts(coverage.scenarios),
  ]);
  return [
    ...renderTextTable([header, ...rows]),
    '',
    [applyStyle('bold', 'System'), `: ${formatSequenceCounts(sequences)}`],
    ...renderRows(getSystemRows(sequences)),
  ];
}
