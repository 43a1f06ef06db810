// The random parameters that all choices of one construction share (swarm testing).
import type { Random } from '../random.js';

/** Ratios of the width of the window of numbers to the target size. A ratio below 1 forces duplicates. */
const SPREADS = [0, 0.3, 1, 1, 2, 2, 4, 10, 100];
const FAN_OUTS = [1, 1, 1, 2, 2, 3];
const REACHES = [0, 0, 0, 1, 1, 2];

/**
 * Makes the scalars of the element at an index refer to the positions that follow that index. A relation then forms a
 * chain, a cycle if `isCyclic`, and diamonds if `fanOut` or `reach` is above its minimum.
 */
export interface LinkPattern {
  /** Number of consecutive elements that start at the same position. */
  readonly fanOut: number;
  /** Maximum number of positions that a reference skips. */
  readonly reach: number;
  readonly isCyclic: boolean;
  /** Reorders the positions, so that a path does not follow the order of the values. */
  readonly permutation: readonly number[];
}

export interface Layout {
  /** The target size of each outermost collection and recursive value. */
  readonly size: number;
  readonly spread: number;
  /** The fraction of the window that is below 0, if the range allows it. */
  readonly negativeFraction: number;
  /** If true, numbers come from the distribution of their node where the constraints allow it. */
  readonly usesNodeDistribution: boolean;
  /** If true, the numbers of one element are near each other. */
  readonly isClustered: boolean;
  /** If true, all outermost collections aim at `size`, and not at a size of their own. */
  readonly hasEqualSizes: boolean;
  /** If true, a sequence is a permutation of an earlier one of the same type. */
  readonly reusesElements: boolean;
  /** If true, recursive values grow in depth. */
  readonly isDeep: boolean;
  /** Maximum difference between the depths of the children of a new recursive value. */
  readonly depthDifference: number;
  readonly links: LinkPattern | undefined;
}

function drawLinkPattern(random: Random, size: number): LinkPattern {
  const positions = Array.from({ length: size }, (_, i) => i);
  return {
    fanOut: random.pickElement(FAN_OUTS),
    reach: random.pickElement(REACHES),
    isCyclic: random.nextBoolean(),
    permutation: random.pickElement([[], positions.toReversed(), random.toShuffled(positions)]),
  };
}

export function drawLayout(random: Random, size: number): Layout {
  return {
    size,
    spread: random.pickElement(SPREADS),
    negativeFraction: random.pickElement([0, 0, 0.5, 0.5, 1]),
    usesNodeDistribution: random.nextBoolean(0.2),
    isClustered: random.nextBoolean(0.7),
    hasEqualSizes: random.nextBoolean(),
    reusesElements: random.nextBoolean(0.2),
    isDeep: random.nextBoolean(0.25),
    depthDifference: random.pickElement([0, 1, 1, Infinity, Infinity]),
    links: random.nextBoolean() ? drawLinkPattern(random, size) : undefined,
  };
}
