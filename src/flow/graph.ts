import type { Span } from '../source/source-file.js';

export interface FlowNode {
  readonly kind: 'entry' | 'exit' | 'statement' | 'condition';
  readonly label: string;
  readonly span: Span;
}

/** One outgoing edge of a condition. Ids start at 0 and are unique within the program. */
export interface Branch {
  readonly id: number;
  /** Such as `then`, `else`, `case 3`; for a loop `skip`, `enter` and `leave`. */
  readonly label: string;
  /** The source range of the condition or arm, for highlighting. */
  readonly span: Span;
}

export interface FlowEdge {
  /** Indexes into the graph's nodes. */
  readonly from: number;
  readonly to: number;
  /** Absent on an unconditional edge, which a run does not report. */
  readonly branch?: Branch;
}

/**
 * The acyclic control-flow graph of one routine, in which loops are modelled as conditionals. A loop condition has the
 * branches `skip` and `enter`, and the loop body ends in the branch `leave`. A run reports `enter` for each iteration
 * and `leave` after the last one.
 */
export interface FlowGraph {
  readonly routine: string;
  /** The entry is node 0 and the exit node 1. */
  readonly nodes: readonly FlowNode[];
  readonly edges: readonly FlowEdge[];
}

export interface RepresentativePath {
  /** The index of this path in `ProgramFlow.paths`. */
  readonly id: number;
  /** The index of the routine's graph in `ProgramFlow.graphs`. */
  readonly graph: number;
  /** Indexes into that graph's edges, from entry to exit. */
  readonly edges: readonly number[];
  /** The ids of the branches in `edges`. */
  readonly branches: readonly number[];
}

export interface ProgramFlow {
  readonly graphs: readonly FlowGraph[];
  readonly paths: readonly RepresentativePath[];
  /** Names of the routines with more than `MAX_PATHS` paths. For these, `paths` holds only an edge cover. */
  readonly reduced: readonly string[];
}

/** A test of whether `subject` equals `pattern`, or has it as a prefix, suffix or substring. */
export interface StringComparison {
  readonly site: number;
  readonly kind: (typeof STRING_COMPARISON_KINDS)[number];
  readonly subject: string;
  readonly pattern: string;
}

export const STRING_COMPARISON_KINDS = ['equal', 'prefix', 'suffix', 'substring'] as const;

/** The coverage data recorded during one run. */
export interface Trace {
  /** Ids of the representative paths that the run traversed. */
  readonly paths: readonly number[];
  /** Ids of the distinct branches that the run took. */
  readonly branches: readonly number[];
  /**
   * Numeric comparisons, as flat triples of site id, left operand and right operand. A site id is a small integer that
   * is the same in every run. A site that executed several times reports the operands with the smallest difference.
   */
  readonly comparisons: readonly number[];
  /** Some of the string comparisons and key lookups that were false. */
  readonly stringComparisons?: readonly StringComparison[] | undefined;
}
