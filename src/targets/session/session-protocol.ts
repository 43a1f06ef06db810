// A request to a live system is encoded as a case, so that the case runners can execute it. Its input values are the
// index of the operation, then the inputs. Its results are the outputs, then the observed stores.
import { getProperty, isObject, ShapeError, ValueReader, type Notation } from '../../logic/values/codec.js';
import type { Variable } from '../../logic/terms/term.js';
import type { Value } from '../../logic/values/value.js';
import type { Signature } from '../../sofl/specification.js';
import { suggestSimilarName } from '../../source/diagnostic.js';
import { inspectValue } from '../reply.js';
import type { Outcome } from '../target.js';

/** A request for this operation index disposes the previous system and creates a new one. */
export const INIT_INDEX = 0;
/** A request for this operation index only disposes the system. */
export const DISPOSE_INDEX = -1;

/** The interface that a live system must provide. */
export interface SystemSignature {
  /** The name of the SOFL module, without the prefix `SYSTEM_`. */
  readonly className: string;
  /** True if the implementation is a class with no binding. */
  readonly isClass: boolean;
  /** `Init`, then the other processes. None has stores, because the state is private. */
  readonly operations: readonly Signature[];
  readonly stores: readonly Variable[];
}

/** The observed value of each store, by store index; undefined for a store that was not observed. */
export type Observation = readonly (Value | undefined)[];

/** Returns the outcome of a request that returned `outputs`, after which the system showed the stores in `state`. */
export function encodeSessionOutcome(
  outputs: readonly Value[],
  state: unknown,
  stores: readonly Variable[],
  notation: Notation,
): Outcome {
  const createMalformed = (message: string): Outcome => ({ kind: 'malformed', message, actual: inspectValue(state) });
  if (state === undefined || state === null) return { kind: 'returned', results: [outputs, []] };
  if (!isObject(state)) return createMalformed(`expected an object keyed by store name, found ${inspectValue(state)}`);
  const names = stores.map(({ name }) => name);
  const unknownName = Object.keys(state).find((name) => !names.includes(name));
  if (unknownName !== undefined) {
    const hint = suggestSimilarName(unknownName, names) ?? `the stores are ${names.join(', ')}`;
    return createMalformed(`the observed state has '${unknownName}', which is not a store; ${hint}`);
  }
  try {
    const observed = stores.map(({ name, type }) =>
      Object.hasOwn(state, name) ? [new ValueReader(notation).readComponent(getProperty(state, name), type, name)] : [],
    );
    return { kind: 'returned', results: [outputs, observed] };
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    return createMalformed(`the observed state, ${error.message}`);
  }
}

export function decodeSessionResults(results: readonly Value[]): { outputs: readonly Value[]; observed: Observation } {
  const [outputs, observed] = results as [readonly Value[], readonly (readonly Value[])[]];
  return { outputs, observed: observed.map(([value]) => value) };
}
