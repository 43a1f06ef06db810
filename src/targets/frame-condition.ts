import { printValue } from '../logic/terms/print.js';
import { getProperty, serializeValue, ShapeError, ValueReader, type Notation } from '../logic/values/codec.js';
import { hashValues } from '../logic/values/hash.js';
import type { Value } from '../logic/values/value.js';
import { isStoreModified } from '../oracle/read-only-store.js';
import type { FrameStore } from '../sofl/specification.js';
import { describeChangedStore, inspectValue } from './reply.js';

/** Passes sample values of `frameStores` to a call, and checks that the call did not change them. */
export class FrameCondition {
  private readonly stores: readonly (Omit<FrameStore, 'samples'> & { readonly samples: readonly Value[] })[];

  constructor(
    frameStores: readonly FrameStore[],
    private readonly notation: Notation,
  ) {
    this.stores = frameStores.map((store) => ({
      ...store,
      samples: store.samples.map((sample) => new ValueReader('json').readValue(sample, store.type)),
    }));
  }

  /** The sample is selected by the hash of the case, so that a repeated case gets the same values. */
  private getSampleIndex(inputValues: readonly Value[]): number {
    return this.stores.length === 0 ? 0 : hashValues(inputValues) >>> 8;
  }

  /** Returns `state` with the frame stores added. */
  extendState(state: Record<string, unknown>, inputValues: readonly Value[]): Record<string, unknown> {
    if (this.stores.length === 0) return state;
    const index = this.getSampleIndex(inputValues);
    const entries = this.stores.map(({ name, type, samples }) => [
      name,
      serializeValue(samples[index % samples.length]!, type, this.notation),
    ]);
    return { ...state, ...Object.fromEntries(entries) };
  }

  /** Returns a message if `state`, the state after the call, has another value for a frame store. */
  findViolation(state: Record<string, unknown>, inputValues: readonly Value[]): string | undefined {
    const index = this.getSampleIndex(inputValues);
    for (const { name, type, samples } of this.stores) {
      const data = getProperty(state, name);
      if (data === undefined) continue;
      const before = samples[index % samples.length]!;
      try {
        const after = new ValueReader(this.notation).readValue(data, type);
        if (!isStoreModified(before, after, type, this.notation)) continue;
      } catch (error) {
        if (!(error instanceof ShapeError)) throw error;
      }
      return describeChangedStore(name, false, `from ${printValue(before, type)} to ${inspectValue(data)}`);
    }
    return undefined;
  }
}
