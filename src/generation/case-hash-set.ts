import { hashValues } from '../logic/values/hash.js';
import type { Value } from '../logic/values/value.js';

/** Initial number of slots. Every capacity must be a power of 2. */
const INITIAL_CAPACITY = 1024;
const GROWTH_FACTOR = 4;

/**
 * An open-addressing set of 32-bit case hashes, at four bytes per slot so that millions fit in memory. A hash collision
 * rejects a new case (about 1 in 4,000 at one million cases); a duplicate is never accepted.
 */
export class CaseHashSet {
  private slots = new Int32Array(INITIAL_CAPACITY);
  count: number = 0;

  has(values: readonly Value[]): boolean {
    return this.slots[this.findSlot(hashValues(values) || 1)] !== 0;
  }

  /** Adds the hash of `values`. Returns false if it was already present. */
  add(values: readonly Value[]): boolean {
    const hash = hashValues(values) || 1;
    const slot = this.findSlot(hash);
    if (this.slots[slot] !== 0) return false;
    this.slots[slot] = hash;
    if (++this.count * 2 > this.slots.length) this.growTable();
    return true;
  }

  private findSlot(hash: number): number {
    const mask = this.slots.length - 1;
    let slot = hash & mask;
    while (this.slots[slot] !== 0 && this.slots[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  private growTable(): void {
    const oldSlots = this.slots;
    this.slots = new Int32Array(oldSlots.length * GROWTH_FACTOR);
    for (let i = 0; i < oldSlots.length; i++)
      if (oldSlots[i] !== 0) this.slots[this.findSlot(oldSlots[i]!)] = oldSlots[i]!;
  }
}
