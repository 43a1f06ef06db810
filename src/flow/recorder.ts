import { PathAutomaton, type Activation } from './automaton.js';
import type { ProgramFlow, RepresentativePath, StringComparison, Trace } from './graph.js';

export type { Activation };

/** Maximum number of string comparisons of one site in a trace. */
const MAX_STRING_COMPARISONS_PER_SITE = 8;

/**
 * Records one `Trace` per run. An `Activation` is an immutable state that the routine keeps in a local variable:
 * `enterRoutine` returns the first state, `takeBranch` returns the next one, and `exitRoutine` consumes the last.
 * Recursion, exceptions and interleaved async calls therefore need no stack. An activation that never exits traverses
 * no path, but its branches count as taken.
 */
export class Recorder {
  private readonly automata: readonly PathAutomaton[];
  /** Indexed by branch id: the slot of the branch in its routine's automaton, or -1 if it lies on no path. */
  private readonly slots: Int32Array;
  private readonly isBranchTaken: Uint8Array;
  private branches: number[] = [];
  /** The number of the current run. Stamping entries with it is much cheaper than clearing a set after each run. */
  private runNumber = 1;
  /** Indexed by path id: the number of the last run that traversed the path. */
  private readonly lastRunByPath: Float64Array;
  private paths: number[] = [];
  /** Indexed by site id: the offset of the site's triple in `comparisons`, or -1. */
  private readonly offsets: number[] = [];
  private comparisons: number[] = [];
  private stringComparisonsBySite: Map<number, StringComparison[]> | undefined;

  constructor({ graphs, paths }: ProgramFlow) {
    const pathsByGraph = graphs.map((): RepresentativePath[] => []);
    for (const path of paths) pathsByGraph[path.graph]!.push(path);
    this.automata = pathsByGraph.map((graphPaths) => new PathAutomaton(graphPaths));
    const branchCount = graphs
      .flatMap(({ edges }) => edges)
      .reduce((n, { branch }) => Math.max(n, (branch?.id ?? -1) + 1), 0);
    this.lastRunByPath = new Float64Array(paths.length);
    this.isBranchTaken = new Uint8Array(branchCount);
    this.slots = new Int32Array(branchCount).fill(-1);
    for (const { slots } of this.automata) for (const [branch, slot] of slots) this.slots[branch] = slot;
  }

  enterRoutine(graph: number): Activation {
    return this.automata[graph]!.start;
  }

  /** Returns the state after `branch`, which must belong to the routine of `activation`. */
  takeBranch(activation: Activation, branch: number): Activation {
    if (this.isBranchTaken[branch] === 0) {
      this.isBranchTaken[branch] = 1;
      this.branches.push(branch);
    }
    const slot = this.slots[branch]!;
    return slot < 0
      ? activation
      : (activation.transitions[slot] ?? activation.automaton.computeTransition(activation, slot));
  }

  exitRoutine(activation: Activation): void {
    if (activation.lastExitRun === this.runNumber) return;
    activation.lastExitRun = this.runNumber;
    for (const path of activation.automaton.getTraversedPaths(activation)) {
      if (this.lastRunByPath[path] !== this.runNumber) this.paths.push(path);
      this.lastRunByPath[path] = this.runNumber;
    }
  }

  /** Records the operands of the comparison at `site`, keeping the closest pair. `left` and `right` must be finite. */
  recordComparison(site: number, left: number, right: number): void {
    const { offsets, comparisons } = this;
    while (offsets.length <= site) offsets.push(-1);
    const offset = offsets[site]!;
    if (offset < 0) {
      offsets[site] = comparisons.length;
      comparisons.push(site, left, right);
    } else if (Math.abs(left - right) < Math.abs(comparisons[offset + 1]! - comparisons[offset + 2]!)) {
      comparisons[offset + 1] = left;
      comparisons[offset + 2] = right;
    }
  }

  hasStringComparison(site: number): boolean {
    return this.stringComparisonsBySite?.has(site) ?? false;
  }

  /** Records `comparison`. At its limit, a site replaces its last one, which is where a loop over characters stops. */
  recordStringComparison(comparison: StringComparison): void {
    const recorded = (this.stringComparisonsBySite ??= new Map<number, StringComparison[]>()).getOrInsert(
      comparison.site,
      [],
    );
    if (!recorded.some(({ pattern }) => pattern === comparison.pattern))
      recorded[Math.min(recorded.length, MAX_STRING_COMPARISONS_PER_SITE - 1)] = comparison;
  }

  /** Returns the trace recorded since the previous call, and starts the next run. */
  finishTrace(): Trace {
    const { paths, branches, comparisons } = this;
    for (const branch of branches) this.isBranchTaken[branch] = 0;
    for (let offset = 0; offset < comparisons.length; offset += 3) this.offsets[comparisons[offset]!] = -1;
    this.branches = [];
    this.comparisons = [];
    this.paths = [];
    this.runNumber++;
    if (paths.some((path, i) => i > 0 && path < paths[i - 1]!)) paths.sort((a, b) => a - b);
    if (!this.stringComparisonsBySite) return { paths, branches, comparisons };
    const stringComparisons = [...this.stringComparisonsBySite.values()].flat();
    this.stringComparisonsBySite = undefined;
    return { paths, branches, comparisons, stringComparisons };
  }
}
