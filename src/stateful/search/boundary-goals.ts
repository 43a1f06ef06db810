// Branch-distance search over sequences: for each comparison on each path, the sequence that comes closest to its boundary.
import { combineHashes } from '../../logic/values/hash.js';
import type { Random } from '../../solving/random.js';
import type { SearchNode } from './search-node.js';

const TOURNAMENT_SIZE = 8;

interface Goal {
  node: SearchNode;
  distance: number;
  /** The mutations since `distance` last decreased. */
  attemptCount: number;
  /** True if the system has run a sequence at `distance`. */
  isExecuted: boolean;
}

function getGoalKey({ pathHash, scenarioNumber, comparisons }: SearchNode, offset: number): number {
  return combineHashes(pathHash ^ scenarioNumber, comparisons[offset]!) >> 2;
}

export class BoundaryGoals {
  private readonly goalsByKey = new Map<number, Goal>();
  private readonly goals: Goal[] = [];

  constructor(private readonly random: Random) {}

  /** Records the comparisons of `node` from index `start`. Only calls that change the state have goals. */
  addNode(node: SearchNode, start: number): void {
    const { comparisons, changesState } = node;
    for (let i = start; changesState && i < comparisons.length; i += 2) {
      const key = getGoalKey(node, i);
      const distance = Math.abs(comparisons[i + 1]!);
      const goal = this.goalsByKey.get(key);
      if (goal && distance < goal.distance) Object.assign(goal, { node, distance, attemptCount: 0, isExecuted: false });
      else if (goal && distance === goal.distance && node.depth <= goal.node.depth) goal.node = node;
      else if (!goal)
        this.goals.push(this.goalsByKey.getOrInsert(key, { node, distance, attemptCount: 0, isExecuted: false }));
    }
  }

  /** Returns the node of a goal that is away from its boundary and was seldom mutated. */
  pickOpenNode(): SearchNode | undefined {
    let best: Goal | undefined;
    for (let i = 0; i < TOURNAMENT_SIZE && this.goals.length > 0; i++) {
      const goal = this.random.pickElement(this.goals);
      if (goal.distance > 1 && goal.attemptCount < (best?.attemptCount ?? Infinity)) best = goal;
    }
    if (best) best.attemptCount++;
    return best?.node;
  }

  /** Returns the deepest of a few nodes that the system has not run, since random calls seldom reach those. */
  takeUnexecutedNode(): SearchNode | undefined {
    const pending = this.goals.filter(({ isExecuted }) => !isExecuted);
    const { node } =
      Array.from({ length: Math.min(pending.length, 3) }, () => this.random.pickElement(pending)).sort(
        (a, b) => b.node.depth - a.node.depth,
      )[0] ?? {};
    for (const goal of pending) goal.isExecuted = goal.node === node;
    return node;
  }

  /** Marks the goals that an executed call reached as closely as the best simulation. */
  recordExecution(node: SearchNode): void {
    const { comparisons } = node;
    for (let i = 0; i < comparisons.length; i += 2) {
      const goal = this.goalsByKey.get(getGoalKey(node, i));
      if (goal && Math.abs(comparisons[i + 1]!) <= goal.distance) goal.isExecuted = true;
    }
  }
}
