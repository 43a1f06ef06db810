// Path enumeration in an acyclic control-flow graph by depth-first search, with a greedy edge cover for large graphs.
import type { FlowGraph, ProgramFlow, RepresentativePath } from './graph.js';

/** Maximum number of paths enumerated for one routine. A routine with more gets an edge cover instead. */
export const MAX_PATHS = 4096;

const ENTRY = 0;
const EXIT = 1;

/** Adjacency lists, indexed by node, of the edges that lie on some path from entry to exit. */
interface Adjacency {
  readonly outgoing: readonly number[][];
  readonly incoming: readonly number[][];
  /** The number of paths from entry to exit. It is exact up to 2^53, far above `MAX_PATHS`. */
  readonly pathCount: number;
}

function buildAdjacency({ nodes, edges }: FlowGraph): Adjacency {
  const edgesByNode = nodes.map((): number[] => []);
  const inDegrees = nodes.map(() => 0);
  edges.forEach(({ from, to }, edge) => {
    edgesByNode[from]!.push(edge);
    inDegrees[to]!++;
  });
  const topologicalOrder = [...nodes.keys()].filter((node) => inDegrees[node] === 0);
  const reachable = new Set([ENTRY]);
  for (const node of topologicalOrder) {
    for (const edge of edgesByNode[node]!) {
      const { to } = edges[edge]!;
      if (reachable.has(node)) reachable.add(to);
      if (--inDegrees[to]! === 0) topologicalOrder.push(to);
    }
  }
  const exitPathCounts = nodes.map((_, node): number => (node === EXIT ? 1 : 0));
  for (const node of topologicalOrder.toReversed())
    for (const edge of edgesByNode[node]!) exitPathCounts[node]! += exitPathCounts[edges[edge]!.to]!;
  const outgoing = edgesByNode.map((nodeEdges, node) =>
    nodeEdges.filter((edge) => reachable.has(node) && exitPathCounts[edges[edge]!.to]! > 0),
  );
  const incoming = nodes.map((): number[] => []);
  for (const edge of outgoing.flat()) incoming[edges[edge]!.to]!.push(edge);
  return { outgoing, incoming, pathCount: exitPathCounts[ENTRY]! };
}

function enumeratePaths({ edges }: FlowGraph, { outgoing }: Adjacency): number[][] {
  const paths: number[][] = [];
  const path: number[] = [];
  const pending = outgoing[ENTRY]!.map((edge) => ({ edge, depth: 0 })).toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    path.length = next.depth;
    path.push(next.edge);
    const { to } = edges[next.edge]!;
    if (to === EXIT) paths.push([...path]);
    else for (const edge of outgoing[to]!.toReversed()) pending.push({ edge, depth: path.length });
  }
  return paths;
}

/**
 * Returns paths that cover every edge: each uncovered edge is extended to the entry and the exit along the least used
 * edges.
 */
function computeEdgeCover({ edges }: FlowGraph, { outgoing, incoming }: Adjacency): number[][] {
  const useCounts = edges.map(() => 0);
  const findLeastUsedEdge = (candidates: readonly number[]): number =>
    candidates.reduce((a, b) => (useCounts[b]! < useCounts[a]! ? b : a));
  const paths: number[][] = [];
  for (const edge of outgoing.flat()) {
    if (useCounts[edge]! > 0) continue;
    const path = [edge];
    for (let node = edges[edge]!.from; node !== ENTRY; node = edges[path.at(-1)!]!.from) {
      path.push(findLeastUsedEdge(incoming[node]!));
    }
    path.reverse();
    for (let node = edges[edge]!.to; node !== EXIT; node = edges[path.at(-1)!]!.to) {
      path.push(findLeastUsedEdge(outgoing[node]!));
    }
    for (const usedEdge of path) useCounts[usedEdge]!++;
    paths.push(path);
  }
  return paths;
}

/**
 * Computes the representative paths of `graphs`: every path from entry to exit, with each loop skipped or entered once.
 */
export function createProgramFlow(graphs: readonly FlowGraph[]): ProgramFlow {
  const paths: RepresentativePath[] = [];
  const reduced: string[] = [];
  graphs.forEach((graph, index) => {
    const adjacency = buildAdjacency(graph);
    const isEnumerable = adjacency.pathCount <= MAX_PATHS;
    if (!isEnumerable) reduced.push(graph.routine);
    for (const edges of (isEnumerable ? enumeratePaths : computeEdgeCover)(graph, adjacency)) {
      const branches = edges.flatMap((edge) => graph.edges[edge]!.branch?.id ?? []);
      paths.push({ id: paths.length, graph: index, edges, branches });
    }
  });
  return { graphs, paths, reduced };
}
