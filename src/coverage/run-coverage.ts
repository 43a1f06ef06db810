import { evaluateCriteria, getCoveredPercent } from './build-coverage.js';
import { countStatuses, type Coverage, type CoverageStatus, type RoutineCoverage, type RunCoverage } from './result.js';
import { getRoutineKey, mergeRoutines } from './routine-coverage.js';

/** Percentages from 0 to 100, below which a run fails. Infeasible items are excluded. */
export interface CoverageMinimums {
  /** For `coverage.percent` of each process. */
  readonly minCoverage?: number | undefined;
  /** For the scenarios of all processes together. */
  readonly minScenarios?: number | undefined;
  /** For the branches of all measured files together. */
  readonly minBranches?: number | undefined;
}

function getBranchStatuses(routines: readonly RoutineCoverage[]): CoverageStatus[] {
  return routines.flatMap(({ branches }) => branches.map(({ status }) => status));
}

/** Returns the coverage of all of `coverages`, in which each routine counts once. */
export function buildRunCoverage(coverages: readonly Coverage[]): RunCoverage {
  const routines = [...mergeRoutines(coverages.flatMap((coverage) => coverage.routines ?? [])).values()];
  const sumScenarios = (key: keyof Coverage['scenarios']): number =>
    coverages.reduce((sum, { scenarios }) => sum + scenarios[key], 0);
  return {
    scenarios: {
      covered: sumScenarios('covered'),
      infeasible: sumScenarios('infeasible'),
      unknown: sumScenarios('unknown'),
      total: sumScenarios('total'),
    },
    paths: routines.length > 0 ? countStatuses(routines.flatMap(({ paths }) => paths)) : null,
    branches: routines.length > 0 ? countStatuses(getBranchStatuses(routines)) : null,
    routines,
  };
}

/** Returns `coverage`, the coverage of one process, with each of its routines covered as in the whole `run`. */
export function applySharedCoverage({ routines, ...coverage }: Coverage, run: RunCoverage): Coverage {
  if (!routines || !coverage.paths) return coverage;
  const routinesByKey = mergeRoutines(run.routines);
  const shared = routines.map((routine) => routinesByKey.get(getRoutineKey(routine))!);
  const statuses = shared.flatMap(({ paths }) => paths);
  const list = coverage.paths.list.map((path, i) => ({ ...path, status: statuses[i]! }));
  const paths = { ...coverage.paths, ...countStatuses(statuses), list };
  return evaluateCriteria(
    { ...coverage, paths, branches: countStatuses(getBranchStatuses(shared)) },
    coverage.conditions,
  );
}

/** Returns a message for each of `minScenarios` and `minBranches` that `run` misses. */
export function findShortfalls(run: RunCoverage, { minScenarios, minBranches }: CoverageMinimums): string[] {
  const checks = [
    ['scenario', run.scenarios, minScenarios],
    ['branch', run.branches, minBranches],
  ] as const;
  return checks.flatMap(([name, counts, minimum = 0]) => {
    if ((counts ? getCoveredPercent(counts) : 0) >= minimum) return [];
    return counts
      ? `${name} coverage is ${getCoveredPercent(counts)}%, below the required ${minimum}%`
      : `${name} coverage must be ${minimum}%, but no source file was measured`;
  });
}
