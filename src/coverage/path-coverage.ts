import type { Branch, ProgramFlow, Trace } from '../flow/graph.js';
import type { Value } from '../logic/values/value.js';
import type { CaseData } from '../scenarios/case-json.js';
import { getPosition } from '../source/source-file.js';
import { type Coverage, type PathResult, type CoverageStatus, countStatuses } from './result.js';
import { buildRoutineCoverage } from './routine-coverage.js';

/** Tracks which representative paths and branches are covered, and which are proved infeasible. */
export class PathCoverage {
  /** Indexed by branch id. */
  readonly branches: Branch[] = [];
  private readonly examples = new Map<number, readonly Value[]>();
  private readonly fromSpecification = new Set<number>();
  private readonly coveredBranches = new Set<number>();
  private readonly infeasible = new Set<number>();
  private casesNeeded: number = 0;

  constructor(readonly flow: ProgramFlow) {
    for (const { edges } of flow.graphs) for (const { branch } of edges) if (branch) this.branches[branch.id] = branch;
  }

  recordTrace(
    inputValues: readonly Value[],
    { paths, branches }: Trace,
    isFeedbackDirected: boolean,
    caseNumber: number,
  ): void {
    if (this.fromSpecification.size === this.flow.paths.length) return;
    for (const branch of branches) this.coveredBranches.add(branch);
    for (const path of paths) {
      if (!isFeedbackDirected) this.fromSpecification.add(path);
      if (this.examples.has(path)) continue;
      this.examples.set(path, inputValues);
      this.casesNeeded = caseNumber;
    }
  }

  get uncovered(): number[] {
    return this.flow.paths.map(({ id }) => id).filter((id) => !this.examples.has(id));
  }

  /** One input for each covered path. */
  get witnesses(): (readonly Value[])[] {
    return [...new Set(this.examples.values())];
  }

  markInfeasible(infeasible: readonly number[]): void {
    for (const path of infeasible) this.infeasible.add(path);
  }

  private getPathStatus(path: number): CoverageStatus {
    return this.examples.has(path) ? 'covered' : this.infeasible.has(path) ? 'infeasible' : 'unknown';
  }

  /**
   * Returns the statuses indexed by branch id. A branch is infeasible if every path through it is, provided that its
   * routine's path set is not reduced.
   */
  getBranchStatuses(): CoverageStatus[] {
    const { paths, graphs, reduced } = this.flow;
    const feasiblePaths = paths.filter(
      ({ id, graph }) => this.getPathStatus(id) !== 'infeasible' || reduced.includes(graphs[graph]!.routine),
    );
    const feasibleBranches = new Set(feasiblePaths.flatMap(({ branches }) => branches));
    return Array.from(this.branches, (_, id) =>
      this.coveredBranches.has(id) ? 'covered' : feasibleBranches.has(id) ? 'unknown' : 'infeasible',
    );
  }

  buildSummary(
    toCaseData: (inputValues: readonly Value[]) => CaseData,
  ): Pick<Coverage, 'paths' | 'branches' | 'routines'> {
    const branchStatuses = this.getBranchStatuses();
    const pathsByGraph = Map.groupBy(this.flow.paths, ({ graph }) => graph);
    const list = this.flow.paths.map(({ id, graph, branches }): PathResult => {
      const example = this.examples.get(id);
      return {
        routine: this.flow.graphs[graph]!.routine,
        file: this.flow.graphs[graph]!.nodes[0]!.span.file.name,
        status: this.getPathStatus(id),
        branches: branches
          .map((branch) => this.branches[branch]!)
          .map(({ id: branch, label, span }) => ({
            id: branch,
            label,
            file: span.file.name,
            ...getPosition(span.file, span.start),
          })),
        ...(example && { example: toCaseData(example) }),
      };
    });
    return {
      paths: {
        ...countStatuses(list.map(({ status }) => status)),
        fromSpecification: this.fromSpecification.size,
        casesNeeded: this.casesNeeded,
        list,
      },
      branches: countStatuses(branchStatuses.filter((_, id) => this.branches[id])),
      routines: this.flow.graphs.map((graph, i) =>
        buildRoutineCoverage(
          graph,
          (pathsByGraph.get(i) ?? []).map(({ id }) => this.getPathStatus(id)),
          branchStatuses,
        ),
      ),
    };
  }
}
