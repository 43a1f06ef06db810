import type { ProgramFlow, RepresentativePath } from '../../flow/graph.js';

/**
 * Searches for an activation of `routine` that takes `branches` in order. Returns true if it is proved that none
 * exists.
 */
type InfeasibilityQuery = (routine: number, branches: readonly number[]) => boolean;

function containsBranches(path: RepresentativePath, branches: readonly number[]): boolean {
  let next = 0;
  for (const branch of path.branches) if (branch === branches[next]) next++;
  return next === branches.length;
}

/**
 * Chooses the feasibility queries for uncovered paths. Most infeasible paths share a few causes, each a small set of
 * mutually exclusive branches. The planner therefore queries a minimal subsequence of a path's branches that no covered
 * path contains: a model adds coverage, and `unsat` eliminates every path that contains the subsequence.
 */
export class PathQueryPlanner {
  readonly uncoveredPaths: Set<number>;
  /** For each branch, a bit mask of the covered paths that contain it. */
  private readonly coveredPathsByBranch = new Map<number, bigint>();
  private readonly coveredPathsByGraph: bigint[];
  private readonly firstPathIdByGraph: number[] = [];

  constructor(
    private readonly flow: ProgramFlow,
    targetPaths: readonly number[],
  ) {
    this.coveredPathsByGraph = flow.graphs.map(() => 0n);
    for (const { id, graph } of flow.paths) this.firstPathIdByGraph[graph] ??= id;
    this.uncoveredPaths = new Set(flow.paths.keys());
    const targets = new Set(targetPaths);
    this.markCovered([...this.uncoveredPaths].filter((path) => !targets.has(path)));
  }

  /** Marks `paths` as covered. Returns true if any of them was uncovered. */
  markCovered(paths: readonly number[]): boolean {
    const newlyCovered = paths.filter((path) => this.uncoveredPaths.delete(path));
    for (const path of newlyCovered) {
      const { graph, branches } = this.flow.paths[path]!;
      const bit = 1n << BigInt(path - this.firstPathIdByGraph[graph]!);
      this.coveredPathsByGraph[graph]! |= bit;
      for (const branch of branches)
        this.coveredPathsByBranch.set(branch, (this.coveredPathsByBranch.get(branch) ?? 0n) | bit);
    }
    return newlyCovered.length > 0;
  }

  private findUncoveredSubsequence({ graph, branches }: RepresentativePath): number[] {
    const pathMasks = branches.map((branch) => this.coveredPathsByBranch.get(branch) ?? 0n);
    const prefixMasks = [this.coveredPathsByGraph[graph]!];
    for (const paths of pathMasks) prefixMasks.push(prefixMasks.at(-1)! & paths);
    const subsequence: number[] = [];
    let selectedMask = prefixMasks[0]!;
    for (let i = branches.length - 1; i >= 0; i--) {
      if ((prefixMasks[i]! & selectedMask) === 0n) continue;
      subsequence.push(branches[i]!);
      selectedMask &= pathMasks[i]!;
    }
    return subsequence.reverse();
  }

  /** Queries the `candidates`, uncovered branches first, and returns those that are proved infeasible. */
  queryPaths(candidates: readonly number[], isInfeasible: InfeasibilityQuery): Set<number> {
    const paths = candidates.map((path) => this.flow.paths[path]!);
    const queriedKeys = new Set<string>();
    const excluded = this.flow.graphs.map((): (readonly number[])[] => []);
    const isExcluded = (path: RepresentativePath): boolean =>
      excluded[path.graph]!.some((subsequence) => containsBranches(path, subsequence));
    const querySubsequence = (path: RepresentativePath, subsequence: readonly number[]): boolean => {
      const key = `${path.graph} ${subsequence.join()}`;
      if (queriedKeys.has(key) || !this.uncoveredPaths.has(path.id) || isExcluded(path)) return false;
      queriedKeys.add(key);
      if (isInfeasible(path.graph, subsequence)) excluded[path.graph]!.push(subsequence);
      return true;
    };
    for (const path of paths)
      for (const branch of path.branches) if (!this.coveredPathsByBranch.has(branch)) querySubsequence(path, [branch]);
    for (const path of paths) {
      while (
        this.uncoveredPaths.has(path.id) &&
        !isExcluded(path) &&
        querySubsequence(path, this.findUncoveredSubsequence(path))
      );
      querySubsequence(path, path.branches);
    }
    return new Set(paths.filter(isExcluded).map(({ id }) => id));
  }
}
