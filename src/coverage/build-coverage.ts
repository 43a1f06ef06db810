import { countStatuses, type Coverage, type CoverageStatus, type StatusCounts } from './result.js';
import type { ScenarioStatuses } from './scenario-coverage.js';

function getOverallStatus({ unknown }: StatusCounts): CoverageStatus {
  return unknown === 0 ? 'covered' : 'unknown';
}

/** Returns the covered percentage of the items that are not proved infeasible, rounded down to one decimal. */
export function getCoveredPercent({ covered, infeasible, total }: StatusCounts): number {
  return total === infeasible ? 100 : Math.floor((1000 * covered) / (total - infeasible)) / 10;
}

/** Builds the coverage of one process. The path summary is omitted for a black box. */
export function buildCoverage(
  statuses: ScenarioStatuses,
  code: Pick<Coverage, 'paths' | 'branches' | 'routines'> = { paths: null, branches: null },
): Coverage {
  return evaluateCriteria(
    { scenarios: countStatuses(statuses.scenarios), disjuncts: statuses.disjuncts, ...code },
    statuses,
  );
}

/** Adds the verdicts of scenario-path coverage (SPC) and Criterion 2 to `counts`. */
export function evaluateCriteria(
  counts: Omit<Coverage, 'conditions' | 'spc' | 'criterion2' | 'percent'>,
  { gap, invalid }: Pick<ScenarioStatuses, 'gap' | 'invalid'>,
): Coverage {
  const { scenarios, disjuncts, paths } = counts;
  const conditions = {
    scenarios: getOverallStatus(scenarios),
    gap,
    invalid,
    paths: paths ? getOverallStatus(paths) : 'unknown',
  };
  const spc = scenarios.covered > 0 && Object.values(conditions).every((status) => status !== 'unknown');
  const criterion2 = spc && disjuncts?.unknown === 0;
  const percent = Math.min(getCoveredPercent(scenarios), paths ? getCoveredPercent(paths) : 100);
  return { ...counts, conditions, spc, criterion2, percent };
}
