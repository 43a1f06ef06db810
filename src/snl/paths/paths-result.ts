import type { FlowGraph, RepresentativePath } from '../../flow/graph.js';

import { getLineNumber, type SourceFile } from '../../source/source-file.js';
import {
  partitionInputs,
  type EquivalenceClass,
  type FaultingInput,
  type PartitionOptions,
  type FaultLocation,
} from './equivalence-classes.js';
import { buildSnlFlow } from '../runtime/flow-graph.js';
import { requireProgram } from '../load.js';
import type { IoToken } from '../check/semantics.js';

import { printProgramTerm } from './print-term.js';
import { printProgram } from '../syntax/print.js';
import { createRunner } from '../runtime/run.js';
import { appendSliceChecksum } from './slice-checksum.js';
import { sliceProgram } from './slice.js';

export interface ClassResult {
  readonly id: string;
  /** The variables for the values that the class reads, in order. A `char` variable denotes a code point. */
  readonly inputs: readonly { readonly name: string; readonly type: 'integer' | 'char' }[];
  /** `condition` and `outputs` use SOFL syntax, except that `/` is SNL's truncating division. */
  readonly condition: string;
  readonly outputs: readonly string[];
  /** The input of a representative member. */
  readonly input: readonly IoToken[];
  /** The fault that terminates the run of every member; null if the runs terminate normally. */
  readonly fault: FaultLocation | null;
}

export interface PathResult {
  readonly id: string;
  readonly routine: string;
  readonly branches: readonly { readonly line: number; readonly condition: string; readonly label: string }[];
  /** `infeasible` only if the partition is complete and no class traverses the path. */
  readonly status: 'covered' | 'infeasible' | 'unknown';
  /** The ids of the classes that traverse the path. */
  readonly classes: readonly string[];
}

interface ExplorationSummary {
  readonly file: string;
  /**
   * True if every input that does not overflow is in a class. If false, `bounds` lists the bounds that were reached.
   */
  readonly complete: boolean;
  readonly bounds: readonly string[];
}

export interface PathsResult extends ExplorationSummary {
  readonly paths: readonly PathResult[];
  /** The routines with too many paths to enumerate. For these, `paths` has a subset that covers every edge. */
  readonly reduced: readonly string[];
  readonly classes: readonly (ClassResult & { readonly output: readonly IoToken[] })[];
  readonly faults: readonly FaultingInput[];
}

export interface SlicesResult extends ExplorationSummary {
  /** `text` is a complete program. It writes one of `markers` if it takes a branch that its class does not take. */
  readonly slices: readonly (ClassResult & { readonly text: string; readonly markers: readonly number[] })[];
}

function toClassResult({ id, inputs, condition, outputs, input, fault }: EquivalenceClass): ClassResult {
  return {
    id,
    inputs: inputs.map(({ variable, type }) => ({ name: variable.name, type })),
    condition: printProgramTerm(condition),
    outputs: outputs.map(({ term }) => printProgramTerm(term)),
    input,
    fault: fault ?? null,
  };
}

function getPathBranches({ edges }: RepresentativePath, graph: FlowGraph): PathResult['branches'] {
  const conditions = new Map<number, string>();
  return edges.flatMap((edge) => {
    const { from, branch } = graph.edges[edge]!;
    if (!branch) return [];
    // A `leave` edge starts at the end of the loop body, so its label is taken from the earlier `enter` edge of the
    // same condition.
    const condition = conditions.getOrInsert(branch.span.start, graph.nodes[from]!.label);
    return [{ line: getLineNumber(branch.span), condition, label: branch.label }];
  });
}

/** Computes the result of `vibrato snl paths`. Throws `VibratoError` if the program has errors. */
export function listPaths(file: SourceFile, options?: PartitionOptions): PathsResult {
  const program = requireProgram(file);
  const flow = buildSnlFlow(program);
  const { classes, faults, bounds } = partitionInputs(program, options);
  const runner = createRunner(program, flow);
  const runs = classes.map(({ input }) => runner(input));
  const classIdsByPath = flow.paths.map((): string[] => []);
  runs.forEach(({ trace }, i) => trace!.paths.forEach((path) => classIdsByPath[path]!.push(classes[i]!.id)));
  const complete = bounds.length === 0;
  return {
    file: file.name,
    complete,
    bounds,
    paths: flow.paths.map((path) => ({
      id: `P${path.id + 1}`,
      routine: flow.graphs[path.graph]!.routine,
      branches: getPathBranches(path, flow.graphs[path.graph]!),
      status: classIdsByPath[path.id]!.length > 0 ? 'covered' : complete ? 'infeasible' : 'unknown',
      classes: classIdsByPath[path.id]!,
    })),
    reduced: flow.reduced,
    classes: classes.map((equivalenceClass, i) => ({ ...toClassResult(equivalenceClass), output: runs[i]!.output })),
    faults,
  };
}

/** Computes the result of `vibrato snl slice`. Throws `VibratoError` if the program has errors. */
export function listSlices(file: SourceFile, options?: PartitionOptions): SlicesResult {
  const program = requireProgram(file);
  const { classes, bounds } = partitionInputs(program, { ...options, seekOverflow: false });
  const slices = classes.map((equivalenceClass) => {
    const { program: sliced, markers } = sliceProgram(program, equivalenceClass);
    return { ...toClassResult(equivalenceClass), text: appendSliceChecksum(printProgram(sliced)), markers };
  });
  return { file: file.name, complete: bounds.length === 0, bounds, slices };
}
