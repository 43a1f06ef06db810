import type { InputNode } from '../../solving/input-model/input-node.js';

/** Offsets that keep the class numbers of different kinds distinct. */
const CLASS_OFFSETS = {
  magnitude: 100,
  fineUnbounded: 1000,
  fineBounded: 2000,
} as const;
/** Smaller nonzero magnitudes share the class of this one. */
const MIN_MAGNITUDE = 0.01;
/** In an integer range of at most this width, every value is its own class. */
const MAX_EXACT_RANGE_WIDTH = 128;
/** In a wider range, every integer up to this magnitude is its own class. */
const EXACT_MAGNITUDES = {
  sizeOrUnbounded: 20,
  bounded: 2,
} as const;
const FINE_BUCKET_COUNT = 32;
/** Class numbers. Those of `bounded`, `positive` and `negative` are the highest of a range. */
const COARSE_CLASSES = {
  positiveExtreme: -8,
  negativeExtreme: -9,
  upperBound: -13,
  zero: -10,
  one: -11,
  lowerBound: -12,
  bounded: -20,
  negative: -35,
  positive: -30,
} as const;
/** A `maxMagnitude` above this is a limit of the target's integers, and has a class for each sign. */
const EXTREME_MAGNITUDE = 2 ** 30;
const COARSE_BUCKET_COUNT = 4;
/** The multiples of `typicalMagnitude` that separate the coarse classes of an unbounded number. */
const COARSE_MAGNITUDE_FACTORS = [0.5, 1, 10];

/** Returns 0 for 0, and otherwise a class for the sign and binary order of magnitude of `value`. */
export function getMagnitudeClass(value: number): number {
  return value === 0
    ? 0
    : Math.sign(value) * (CLASS_OFFSETS.magnitude + Math.ceil(Math.log2(Math.max(MIN_MAGNITUDE, Math.abs(value)))));
}

/** Classifies a node's `value` as itself if it is a small integer, and otherwise by magnitude or by bucket of the range. */
export function getFineClass({ low, high, kind, index }: InputNode, value: number): number {
  if (
    kind === 'int' &&
    (high - low <= MAX_EXACT_RANGE_WIDTH ||
      Math.abs(value) <=
        (index < 0 || high - low === Infinity ? EXACT_MAGNITUDES.sizeOrUnbounded : EXACT_MAGNITUDES.bounded))
  )
    return value;
  if (high - low === Infinity) return CLASS_OFFSETS.fineUnbounded + getMagnitudeClass(value);
  return CLASS_OFFSETS.fineBounded + Math.floor((FINE_BUCKET_COUNT * (value - low)) / (high - low));
}

/** Classifies a node's `value` as an endpoint, 0 or 1, by bucket of a bounded range, or by its ratio to `typicalMagnitude`. */
export function getCoarseClass({ low, high, typicalMagnitude, maxMagnitude }: InputNode, value: number): number {
  if (Math.abs(value) === maxMagnitude && maxMagnitude > EXTREME_MAGNITUDE)
    return value > 0 ? COARSE_CLASSES.positiveExtreme : COARSE_CLASSES.negativeExtreme;
  if (value === high) return COARSE_CLASSES.upperBound;
  if (value === 0) return COARSE_CLASSES.zero;
  if (value === 1) return COARSE_CLASSES.one;
  if (value === low) return COARSE_CLASSES.lowerBound;
  if (high - low < Infinity)
    return COARSE_CLASSES.bounded - Math.floor((COARSE_BUCKET_COUNT * (value - low)) / (high - low));
  const magnitude = Math.abs(value);
  let bucket = 0;
  for (const factor of COARSE_MAGNITUDE_FACTORS) if (magnitude > factor * typicalMagnitude) bucket++;
  return (value < 0 ? COARSE_CLASSES.negative : COARSE_CLASSES.positive) - bucket;
}
