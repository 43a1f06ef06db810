// Constraints between partial values: unification, membership, inclusion and all-different.
import { getValueKey } from '../../logic/values/value.js';
import type { Random } from '../random.js';
import type { ConstraintStore } from './constraint-store.js';
import { testEquality, toInequality } from './partial-operations.js';
import {
  Blocked,
  Hole,
  PartialCollection,
  isGround,
  isNumericValue,
  isRecord,
  isStuck,
  resolveValue,
  toCollection,
  toGroundValue,
  type Outcome,
  type PartialValue,
} from './partial-value.js';

/** A choice that is made after the shapes are known: `tryOption` must succeed for one index below `optionCount`. */
export interface ChoicePoint {
  readonly optionCount: number;
  readonly tryOption: (index: number) => boolean;
  /** For a membership: the value that is chosen, and the candidates. The chosen one is labelled before `tryOption`. */
  readonly membership?: { readonly item: PartialValue; readonly candidates: readonly PartialValue[] };
}

/** Every method that returns a Boolean returns false on a conflict. */
export class ValueConstraints {
  readonly choicePoints: ChoicePoint[] = [];

  constructor(
    readonly store: ConstraintStore,
    private readonly random: Random,
  ) {}

  postChoice(choicePoint: ChoicePoint): boolean {
    this.store.appendItem(this.choicePoints, choicePoint);
    return choicePoint.optionCount > 0;
  }

  postEquality(left: PartialValue, right: PartialValue): boolean {
    return this.store.runGoal(() => this.unifyValues(resolveValue(left), resolveValue(right)));
  }

  postDisequality(left: PartialValue, right: PartialValue): boolean {
    return this.store.runGoal(() => {
      const isEqual = testEquality(left, right);
      return isStuck(isEqual) ? isEqual : !isEqual;
    });
  }

  postAllDifferent(items: readonly PartialValue[]): boolean {
    const usedKeys = new Set<string>();
    return items.every((item) =>
      this.store.runGoal(() => {
        const value = toGroundValue(item);
        if (isStuck(value)) return value;
        const key = getValueKey(value);
        if (usedKeys.has(key)) return false;
        usedKeys.add(key);
        this.store.recordUndo(() => usedKeys.delete(key));
        return true;
      }),
    );
  }

  postMembership(item: PartialValue, { items: candidates }: PartialCollection): boolean {
    return (
      candidates.includes(item) ||
      this.postChoice({
        optionCount: candidates.length,
        tryOption: (index) => this.postEquality(item, candidates[index]!),
        membership: { item, candidates },
      })
    );
  }

  postInclusion(subset: PartialCollection, superset: PartialCollection): boolean {
    if (subset.isDistinct && subset.items.length > superset.items.length) return false;
    return subset.items.every((item) => this.postMembership(item, superset));
  }

  postPermutation(a: PartialCollection, b: PartialCollection): boolean {
    return this.unifyItems(this.random.toShuffled(a.items), b.items);
  }

  private unifyValues(a: PartialValue, b: PartialValue): Outcome<boolean> {
    if (a === b) return true;
    if (isGround(a) && isGround(b)) return testEquality(a, b);
    if (isNumericValue(a) && isNumericValue(b))
      return this.store.postInequality(toInequality('<=', a, b)) && this.store.postInequality(toInequality('>=', a, b));
    if (a instanceof Hole) return this.unifyHole(a, b);
    if (b instanceof Hole) return this.unifyHole(b, a);
    if (isRecord(a) && isRecord(b)) return a.names === b.names && this.unifyItems(a.fields, b.fields);
    const [first, second] = [toCollection(a), toCollection(b)];
    if (isStuck(first) || isStuck(second) || first.kind !== second.kind) return false;
    if (first.kind === 'seq') return this.unifyItems(first.items, second.items);
    return first.kind === 'set' ? this.unifySets(first, second) : testEquality(a, b);
  }

  private unifyHole(hole: Hole, other: PartialValue): Outcome<boolean> {
    if (hole.node.isNumeric) return other instanceof Hole && other.node.kind === 'union' && new Blocked(other);
    if (!hole.size) return this.store.bindHole(hole, other);
    // A collection hole gets its own elements, so that the constraints of its type apply to them.
    const collection = toCollection(other);
    if (!(collection instanceof PartialCollection)) return collection;
    const { length } = collection.items;
    const minSize = collection.kind === 'seq' || collection.isDistinct ? length : Math.min(1, length);
    return this.store.narrowHole(hole.size, minSize, length) && new Blocked(hole);
  }

  private unifyItems(a: readonly PartialValue[], b: readonly PartialValue[]): boolean {
    return a.length === b.length && a.every((item, i) => this.postEquality(item, b[i]!));
  }

  /** Maps the longer list of items onto the shorter one by a random surjection. */
  private unifySets(a: PartialCollection, b: PartialCollection): boolean {
    const [shorter, longer] = a.items.length <= b.items.length ? [a, b] : [b, a];
    const count = shorter.items.length;
    if (longer.items.length > count && (count === 0 || longer.isDistinct)) return false;
    return this.random.toShuffled(longer.items).every((item, i) => this.postEquality(item, shorter.items[i % count]!));
  }
}
