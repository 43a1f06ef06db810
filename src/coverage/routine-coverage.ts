import type { FlowGraph } from '../flow/graph.js';
import { getPosition } from '../source/source-file.js';
import type { CoverageStatus, RoutineCoverage } from './result.js';

/** Returns the indexes of the nodes that are reachable from the entry through unconditional edges and covered branches. */
function findExecutedNodes({ edges }: FlowGraph, branchStatuses: readonly CoverageStatus[]): Set<number> {
  const edgesBySource = Map.groupBy(edges, ({ from }) => from);
  const executed = new Set([0]);
  for (const node of executed)
    for (const { to, branch } of edgesBySource.get(node) ?? [])
      if (!branch || branchStatuses[branch.id] === 'covered') executed.add(to);
  return executed;
}

/** Returns the coverage of the routine of `graph`. `branchStatuses` is indexed by branch id. */
export function buildRoutineCoverage(
  graph: FlowGraph,
  paths: readonly CoverageStatus[],
  branchStatuses: readonly CoverageStatus[],
): RoutineCoverage {
  const positions = graph.nodes.map(({ span }) => getPosition(span.file, span.start));
  const branches = graph.edges.flatMap(({ from, branch }) =>
    branch
      ? { line: positions[from]!.line, condition: from, label: branch.label, status: branchStatuses[branch.id]! }
      : [],
  );
  const isEntered = paths.includes('covered') || branches.some(({ status }) => status === 'covered');
  const executed = isEntered ? findExecutedNodes(graph, branchStatuses) : new Set();
  const statements = graph.nodes.flatMap(({ kind }, i): RoutineCoverage['statements'] =>
    kind === 'exit' ? [] : [{ line: positions[i]!.line, status: executed.has(i) ? 'covered' : 'unknown' }],
  );
  return { name: graph.routine, file: graph.nodes[0]!.span.file.name, ...positions[0]!, paths, branches, statements };
}

export function getRoutineKey({ name, file, line, column }: RoutineCoverage): string {
  return JSON.stringify([name, file, line, column]);
}

/** An item is covered if either process covers it, and infeasible only if it is so for both. */
function mergeStatuses(a: CoverageStatus, b: CoverageStatus): CoverageStatus {
  return a === b ? a : a === 'covered' || b === 'covered' ? 'covered' : 'unknown';
}

function mergeItems<Item extends { readonly status: CoverageStatus }>(a: readonly Item[], b: readonly Item[]): Item[] {
  return a.map((item, i) => ({ ...item, status: mergeStatuses(item.status, b[i]!.status) }));
}

/** Returns each distinct element of `routines` by `getRoutineKey`, with the union of its coverage. */
export function mergeRoutines(routines: readonly RoutineCoverage[]): Map<string, RoutineCoverage> {
  const merged = new Map<string, RoutineCoverage>();
  for (const routine of routines) {
    const key = getRoutineKey(routine);
    const { paths, branches, statements } = merged.get(key) ?? routine;
    merged.set(key, {
      ...routine,
      paths: paths.map((status, i) => mergeStatuses(status, routine.paths[i]!)),
      branches: mergeItems(branches, routine.branches),
      statements: mergeItems(statements, routine.statements),
    });
  }
  return merged;
}
