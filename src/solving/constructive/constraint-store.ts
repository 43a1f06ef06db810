// A finite-domain constraint store: bounds propagation of linear inequalities, suspended goals (residuation), and a
// trail for backtracking.
import { chargeSteps } from '../../logic/limits.js';
import { fromDouble } from '../../logic/values/number.js';
import {
  Blocked,
  getLowerBound,
  type Hole,
  type Inequality,
  type LinearSum,
  type Outcome,
  type PartialValue,
} from './partial-value.js';

/** Absorbs the rounding error of sums of doubles. */
export const EPSILON = 1e-7;
/** Propagation that takes more sweeps follows a cycle of strict inequalities, and counts as a conflict. */
const MAX_SWEEPS = 2500;
/**
 * A goal that is blocked by scalars this often reads most of the input. It is dropped, which leaves it to the
 * validation of the complete values.
 */
const MAX_SUSPENSIONS = 8;

/** Posts constraints and returns true, returns false or `undefined` on a conflict, or is blocked without an effect. */
export type Goal = () => Outcome<boolean>;

/** Every method that returns a Boolean returns false on a conflict. */
export class ConstraintStore {
  private readonly trail: (() => void)[] = [];
  private resumedGoals: (() => boolean)[] = [];
  private queuedInequalities: Inequality[] = [];
  private inequalityCount: number = 0;

  /** Registers `undo`, which runs if the enclosing `tryChange` fails. */
  recordUndo(undo: () => void): void {
    this.trail.push(undo);
  }

  /** Appends `item` to `list` until the enclosing `tryChange` fails. */
  appendItem<T>(list: T[], item: T): void {
    list.push(item);
    this.trail.push(() => list.pop());
  }

  /** Applies `change` and propagates it. On a conflict, restores the previous state. */
  tryChange(change: () => boolean): boolean {
    const trailLength = this.trail.length;
    if (change() && this.propagate()) return true;
    while (this.trail.length > trailLength) this.trail.pop()!();
    for (const inequality of this.queuedInequalities) inequality.isQueued = false;
    this.queuedInequalities = [];
    this.resumedGoals = [];
    return false;
  }

  /** Runs `goal` now, and again whenever the hole that blocked it is bound. */
  runGoal(goal: Goal, suspensionCount: number = 0): boolean {
    const outcome = goal();
    if (!(outcome instanceof Blocked)) return outcome === true;
    const { hole } = outcome;
    const count = suspensionCount + (hole.node.children.length === 0 ? 1 : 0);
    if (count <= MAX_SUSPENSIONS) this.appendItem(hole.watchers, () => this.runGoal(goal, count));
    return true;
  }

  /** Calls `resume` once, when the first of `holes` is bound. */
  watchHoles(holes: readonly Hole[], resume: () => boolean): void {
    let isResumed = false;
    const resumeOnce = (): boolean => {
      if (isResumed) return true;
      isResumed = true;
      this.trail.push(() => (isResumed = false));
      return resume();
    };
    for (const hole of holes) this.appendItem(hole.watchers, resumeOnce);
  }

  bindHole(hole: Hole, value: PartialValue): true {
    hole.value = value;
    this.trail.push(() => (hole.value = undefined));
    for (const watcher of hole.watchers) this.resumedGoals.push(watcher);
    return true;
  }

  /** Intersects the range of the numeric `hole` with [`from`, `to`]. */
  narrowHole(hole: Hole, from: number, to: number): boolean {
    const { low, high, unit } = hole;
    const newLow = Math.max(low, Math.ceil(from / unit - EPSILON) * unit);
    const newHigh = Math.min(high, Math.floor(to / unit + EPSILON) * unit);
    if (!(newLow <= newHigh)) return false;
    if (newLow === low && newHigh === high) return true;
    hole.low = newLow + 0;
    hole.high = newHigh + 0;
    this.trail.push(() => {
      hole.low = low;
      hole.high = high;
    });
    for (const inequality of hole.inequalities) this.queueInequality(inequality);
    return newLow < newHigh || this.bindHole(hole, fromDouble(hole.low));
  }

  /** Posts `sum <= 0`. */
  postInequality(sum: LinearSum): boolean {
    if (getLowerBound(sum, -1) >= -EPSILON) return true;
    const inequality = { id: this.inequalityCount++, sum, isQueued: false };
    if (sum.holes.length <= 1) return this.reviseBounds(inequality);
    for (const hole of sum.holes) this.appendItem(hole.inequalities, inequality);
    this.queueInequality(inequality);
    return true;
  }

  private queueInequality(inequality: Inequality): void {
    if (inequality.isQueued) return;
    inequality.isQueued = true;
    this.queuedInequalities.push(inequality);
  }

  private reviseBounds({ sum }: Inequality): boolean {
    chargeSteps(1 + (sum.holes.length >> 2));
    const slack = -getLowerBound(sum, 1);
    if (!(slack >= -EPSILON)) return false;
    return sum.holes.every((hole, i) => {
      const width = slack / sum.coefficients[i]!;
      if (Math.abs(width) >= hole.high - hole.low) return true;
      return sum.coefficients[i]! > 0
        ? this.narrowHole(hole, hole.low, hole.low + width)
        : this.narrowHole(hole, hole.high + width, hole.high);
    });
  }

  private propagate(): boolean {
    for (let sweep = 0; this.resumedGoals.length + this.queuedInequalities.length > 0;) {
      const goals = this.resumedGoals;
      this.resumedGoals = [];
      if (!goals.every((resume) => resume())) return false;
      if (goals.length > 0) continue;
      // Sweeps alternate in direction, as in Yen's variant of Bellman-Ford, so that a chain converges in two of them.
      const direction = sweep % 2 === 0 ? 1 : -1;
      const inequalities = this.queuedInequalities.sort((a, b) => direction * (a.id - b.id));
      this.queuedInequalities = [];
      let isConsistent = ++sweep <= MAX_SWEEPS;
      for (const inequality of inequalities) {
        inequality.isQueued = false;
        isConsistent &&= this.reviseBounds(inequality);
      }
      if (!isConsistent) return false;
    }
    return true;
  }
}
