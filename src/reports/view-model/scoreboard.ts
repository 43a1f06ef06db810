import type { Scoreboard, ScoreboardRow } from '../../compiler-testing/scoreboard/build-scoreboard.js';
import { summarizeVerdict } from './compiler.js';
import { formatCount, joinWithCommas, type RunSummary } from './format.js';

/** Rounds down to one decimal, so that 100 means that every feature works. */
export function formatSharePercent({ share, workingCount, statuses }: ScoreboardRow): string {
  return share === null ? '' : String(Math.floor((1000 * workingCount) / statuses.length) / 10);
}

export function getRowStatus({ result }: ScoreboardRow): string {
  return result?.status ?? 'not driven';
}

export const SUMMARY_HEADINGS = ['Compiler', 'Status', 'Share', 'Working', 'Findings'];

export function getSummaryCells(row: ScoreboardRow): string[] {
  const { name, share, workingCount, statuses, result } = row;
  const scores = share === null ? ['', ''] : [`${formatSharePercent(row)}%`, `${workingCount}/${statuses.length}`];
  return [name, getRowStatus(row), ...scores, String(result?.findings.length ?? '')];
}

export function summarizeScoreboard(scoreboard: Scoreboard): RunSummary {
  const { compilers, features, seed } = scoreboard;
  const counts = joinWithCommas(
    ...Array.from(Map.groupBy(compilers, getRowStatus), ([status, rows]) => `${rows.length} ${status}`),
  );
  return summarizeVerdict(
    scoreboard,
    `${formatCount(compilers.length, 'compiler')} on ${formatCount(features.length, 'feature')}: ${counts} (seed ${seed})`,
  );
}
