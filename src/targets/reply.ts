import { inspect } from 'node:util';
import {
  createObject,
  getProperty,
  ValueReader,
  ShapeError,
  serializeValue,
  type Notation,
} from '../logic/values/codec.js';
import { printValue } from '../logic/terms/print.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import type { Value } from '../logic/values/value.js';
import { isStoreModified } from '../oracle/read-only-store.js';
import { mayHaveSeveralReadings } from '../oracle/union-readings.js';
import { getResultVariables, type Signature, type Store } from '../sofl/specification.js';
import type { Outcome } from './target.js';

const MAX_DISPLAYED_LENGTH = 400;

export function truncateText(text: string): string {
  return text.length > MAX_DISPLAYED_LENGTH ? `${text.slice(0, MAX_DISPLAYED_LENGTH)}...` : text;
}

/** Formats a JavaScript `value` on one line, truncated to `MAX_DISPLAYED_LENGTH` characters. */
export function inspectValue(value: unknown): string {
  return truncateText(inspect(value, { depth: 4, breakLength: Infinity, compact: true }));
}

/** Describes the `change` of a store that a call must not change. `isListed` is true if it is in the `ext` list. */
export function describeChangedStore(name: string, isListed: boolean, change: string): string {
  const subject = isListed ? `the read-only store '${name}'` : `the store '${name}', which is not in the 'ext' list,`;
  return `${subject} was changed ${truncateText(change)}`;
}

/** Returns the stores that a call receives, in the order of their input values. Those outside `ext` are read-only. */
const getPassedStores: (signature: Signature) => readonly Store[] = memoizeByIdentity(
  ({ stores, unlisted }: Signature) => [
    ...stores,
    ...unlisted.map((before) => ({ name: before.name, before, after: undefined })),
  ],
);

const mayHaveUnionResult = memoizeByIdentity((signature: Signature) =>
  mayHaveSeveralReadings(getResultVariables(signature)),
);

/** Returns a function that serializes the pre-state in `inputValues` to a new object, keyed by store name. */
export function createStateSerializer(
  signature: Signature,
  notation: Notation,
): (inputValues: readonly Value[]) => Record<string, unknown> {
  const { inputs } = signature;
  const stores = getPassedStores(signature);
  const names = stores.map(({ name }) => name);
  return (inputValues) =>
    createObject(
      names,
      stores.map(({ before }, i) => serializeValue(inputValues[inputs.length + i]!, before.type, notation)),
    );
}

/**
 * Decodes the result of a call: `outputs` in declaration order, and `state` by store name. A read-only store that is
 * absent from `state` counts as unchanged. `getActual` supplies the `actual` field of a `malformed` outcome.
 */
export function readReply(
  notation: Notation,
  signature: Signature,
  inputValues: readonly Value[],
  outputs: readonly unknown[],
  state: Record<string, unknown>,
  getActual: () => unknown,
): Extract<Outcome, { kind: 'returned' | 'malformed' }> {
  const reader = new ValueReader(notation);
  const results: Value[] = [];
  const data: unknown[] = [];
  let role = 'output';
  let name = '';
  let rawValue: unknown;
  try {
    for (const output of signature.outputs) {
      name = output.name;
      rawValue = outputs[results.length];
      results.push(reader.readValue(rawValue, output.type));
      data.push(rawValue);
    }
    role = 'store';
    let inputIndex = signature.inputs.length;
    for (const store of getPassedStores(signature)) {
      const before = inputValues[inputIndex++]!;
      name = store.name;
      rawValue = getProperty(state, name);
      if (rawValue === undefined && !store.after) continue;
      const { type } = store.before;
      const after = reader.readValue(rawValue, type);
      if (store.after) {
        results.push(after);
        data.push(rawValue);
      } else if (isStoreModified(before, after, type, notation)) {
        const message = describeChangedStore(name, signature.stores.includes(store), `to ${printValue(after, type)}`);
        return { kind: 'malformed', message, actual: getActual() };
      }
    }
    // Only JSON needs `raw`: every reading of native data can be recovered from `results`.
    return notation === 'json' && mayHaveUnionResult(signature)
      ? { kind: 'returned', results, raw: { notation, data } }
      : { kind: 'returned', results };
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    const problem = rawValue === undefined ? ' is missing' : `: ${error.message}`;
    return { kind: 'malformed', message: `${role} '${name}'${problem}`, actual: getActual() };
  }
}
