import type { Node } from 'oxc-parser';
import type { Branch, FlowEdge, FlowGraph, FlowNode } from '../../flow/graph.js';
import type { SourceFile, Span } from '../../source/source-file.js';
import type { OffsetRange } from './source-edits.js';

const MAX_LABEL_LENGTH = 60;

/** A control-flow edge whose destination node has not been added yet. */
export interface DanglingEdge {
  readonly from: number;
  readonly branch?: Branch;
}

/** Returns the outgoing edge of a node for `branch`, or an empty array if the node is unreachable. */
type OutEdgeFactory = (branch?: Branch) => DanglingEdge[];

/** The next graph, branch and comparison-site IDs, shared by all files of a program. */
export interface IdCounters {
  graphs: number;
  branches: number;
  sites: number;
}

/** Builds the control-flow graph of one function. */
export class CfgBuilder {
  private readonly nodes: FlowNode[];
  private readonly edges: FlowEdge[] = [];
  private readonly branches = new Map<string, Branch>();

  constructor(
    private readonly routine: string,
    { start, end }: OffsetRange,
    private readonly file: SourceFile,
    private readonly counters: IdCounters,
  ) {
    this.nodes = [
      { kind: 'entry', label: routine, span: { file, start, end: start + 1 } },
      { kind: 'exit', label: 'end', span: { file, start: end - 1, end } },
    ];
  }

  private toSpan({ start, end }: OffsetRange): Span {
    return { file: this.file, start, end };
  }

  /** Returns the source text of a range on one line, truncated to `MAX_LABEL_LENGTH` characters. */
  getExcerpt({ start, end }: OffsetRange): string {
    const text = this.file.text
      .slice(start, Math.min(end, start + 4 * MAX_LABEL_LENGTH))
      .replace(/\s+/g, ' ')
      .replace(/[ ;]+$/, '');
    return text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 3)}...` : text;
  }

  /**
   * Returns the branch for `owner` and `label`, memoized because a `finally` block is visited once per way of entering
   * it.
   */
  getBranch(owner: Node, label: string, range: OffsetRange = owner): Branch {
    const key = `${owner.type} ${owner.start} ${owner.end} ${label}`;
    return this.branches.getOrInsertComputed(key, () => ({
      id: this.counters.branches++,
      label,
      span: this.toSpan(range),
    }));
  }

  /** Adds a node as the destination of `edges`. If `edges` is empty, the node is unreachable and is not added. */
  addNode(
    edges: readonly DanglingEdge[],
    kind: 'statement' | 'condition',
    range: OffsetRange,
    label: string = this.getExcerpt(range),
  ): OutEdgeFactory {
    const from = edges.length === 0 ? undefined : this.nodes.push({ kind, label, span: this.toSpan(range) }) - 1;
    if (from !== undefined) this.connectEdges(edges, from);
    return (branch) => (from === undefined ? [] : [{ from, ...(branch && { branch }) }]);
  }

  private connectEdges(edges: readonly DanglingEdge[], to: number): void {
    for (const edge of edges) this.edges.push({ ...edge, to });
  }

  buildGraph(edges: readonly DanglingEdge[]): FlowGraph {
    this.connectEdges(edges, 1);
    return { routine: this.routine, nodes: this.nodes, edges: this.edges };
  }
}
