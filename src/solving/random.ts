import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

const DISCARDED_OUTPUT_COUNT = 16;
/** Number of distinct outputs of the generator. */
const OUTPUT_RANGE = 2 ** 32;
/** Wider integer ranges use two outputs, so that every integer is reachable. */
const MAX_SINGLE_OUTPUT_RANGE = 2 ** 30;

/** A seeded pseudorandom number generator (xoroshiro128+). */
export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // Discard the first outputs, which are correlated for consecutive seeds.
    for (let i = 0; i < DISCARDED_OUTPUT_COUNT; i++) this.generator.next();
  }

  /** Returns a uniform number in [0, 1). */
  nextFloat(): number {
    return (this.generator.next() >>> 0) / OUTPUT_RANGE;
  }

  /** Returns a uniform integer in [`low`, `high`]. */
  nextInt(low: number, high: number): number {
    const count = high - low + 1;
    const fraction =
      count > MAX_SINGLE_OUTPUT_RANGE ? this.nextFloat() + this.nextFloat() / OUTPUT_RANGE : this.nextFloat();
    return Math.min(high, low + Math.floor(fraction * count));
  }

  /** Returns a log-uniform integer in [0, `high`]. */
  nextLogUniform(high: number): number {
    return Math.min(high, Math.floor(Math.exp(Math.log(high + 2) * this.nextFloat())) - 1);
  }

  /** Returns true with the given `probability`. */
  nextBoolean(probability: number = 0.5): boolean {
    return this.nextFloat() < probability;
  }

  /** Returns -1 or 1 with equal probability. */
  nextSign(): number {
    return this.generator.next() < 0 ? -1 : 1;
  }

  /** Returns a uniformly chosen element of `items`, or `undefined` at run time if `items` is empty. */
  pickElement<T>(items: readonly T[]): T {
    return items[Math.floor(this.nextFloat() * items.length)]!;
  }

  /** Returns a random permutation of `items` (Fisher-Yates shuffle). */
  toShuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.nextInt(0, i);
      [result[i], result[j]] = [result[j]!, result[i]!];
    }
    return result;
  }
}
