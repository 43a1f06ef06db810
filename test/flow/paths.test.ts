import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FlowEdge, FlowGraph } from '../../src/flow/graph.js';
import { MAX_PATHS, createProgramFlow } from '../../src/flow/paths.js';
import { Recorder } from '../../src/flow/recorder.js';
import { createRunParameters } from '../support/runs.js';

const span = { file: { name: '', text: '' }, start: 0, end: 0 };

/** Returns a graph of consecutive conditions, with `branchCounts[i]` branches at condition `i`. */
function createChainGraph(branchCounts: number[], firstBranch = 0): FlowGraph {
  let id = firstBranch;
  const edges: FlowEdge[] = [{ from: 0, to: branchCounts.length > 0 ? 2 : 1 }];
  branchCounts.forEach((branchCount, i) => {
    const to = i === branchCounts.length - 1 ? 1 : i + 3;
    for (let branchIndex = 0; branchIndex < branchCount; branchIndex++)
      edges.push({ from: i + 2, to, branch: { id: id++, label: '', span } });
  });
  const nodes = Array.from({ length: branchCounts.length + 2 }, () => ({
    kind: 'statement' as const,
    label: '',
    span,
  }));
  return { routine: 'r', nodes, edges };
}

const createBinaryBranchCounts = (count: number) => Array.from({ length: count }, () => 2);

test('all paths are enumerated up to MAX_PATHS', () => {
  expect(createProgramFlow([createChainGraph([2, 2])]).paths.map(({ branches }) => branches)).toEqual([
    [0, 2],
    [0, 3],
    [1, 2],
    [1, 3],
  ]);
  expect(createProgramFlow([createChainGraph(createBinaryBranchCounts(12))]).paths).toHaveLength(MAX_PATHS);
});

test('a graph with more than MAX_PATHS paths gets an edge cover', () => {
  const graph = createChainGraph([...createBinaryBranchCounts(3000), 5]);
  const { paths, reduced } = createProgramFlow([graph]);
  expect([paths.length, reduced]).toEqual([5, ['r']]);
  expect(new Set(paths.flatMap(({ edges }) => edges)).size).toBe(graph.edges.length);
});

test('a trace contains exactly the paths that are subsequences of an activation that exited', async () => {
  // The inputs reach enough distinct states for the automaton to clear its state cache several times.
  const flow = createProgramFlow([createChainGraph(createBinaryBranchCounts(12)), createChainGraph([3], 24)]);
  const recorder = new Recorder(flow);
  const activation = fc.record({
    taken: fc.array(fc.nat(23), { minLength: 100, maxLength: 160 }),
    exits: fc.boolean(),
  });
  let traversedCount = 0;
  const property = fc.property(fc.noBias(fc.array(activation, { maxLength: 2 })), (activations) => {
    let states = activations.map(() => recorder.enterRoutine(0));
    for (let i = 0; i < 160; i++) {
      states = states.map((state, j) =>
        i < activations[j]!.taken.length ? recorder.takeBranch(state, activations[j]!.taken[i]!) : state,
      );
    }
    states.forEach((state, j) => activations[j]!.exits && recorder.exitRoutine(state));
    const expected = flow.paths.filter(({ branches }) =>
      activations.some(
        ({ taken, exits }) =>
          exits && taken.reduce((n, branch) => n + Number(branch === branches[n]), 0) === branches.length,
      ),
    );
    const trace = recorder.finishTrace();
    traversedCount += expected.length;
    expect(trace.paths).toEqual(expected.map(({ id }) => id));
    expect(new Set(trace.branches)).toEqual(new Set(activations.flatMap(({ taken }) => taken)));
  });
  await fc.assert(property, createRunParameters(200));
  expect(traversedCount).toBeGreaterThan(100);
});

test('a comparison site records its closest operands and is reset after each run', () => {
  const recorder = new Recorder(createProgramFlow([createChainGraph([])]));
  for (const left of [1, 9, 30]) recorder.recordComparison(4, left, 10);
  expect([recorder.finishTrace().comparisons, recorder.finishTrace().comparisons]).toEqual([[4, 9, 10], []]);
});
