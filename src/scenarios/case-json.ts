import { and } from '../logic/terms/build.js';
import { printTerm } from '../logic/terms/print.js';
import type { Variable } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import type { Type } from '../logic/terms/type.js';
import {
  isObject,
  createObject,
  getProperty,
  ValueReader,
  serializeValue,
  type Notation,
  ShapeError,
} from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';
import type { Signature } from '../sofl/specification.js';
import type { ScenarioForm } from './scenario.js';

/** Values in their JSON form, keyed by variable name. */
export type NamedValues = Readonly<Record<string, unknown>>;

export interface CaseData {
  readonly inputs: NamedValues;
  /** The stores of the `ext` list, before the call. */
  readonly state: NamedValues;
  /** Stores that are not in the `ext` list but share an invariant with a store that is. */
  readonly unlisted?: NamedValues;
}

export interface ResultData {
  readonly outputs: NamedValues;
  /** The `wr` stores, after the call. */
  readonly state: NamedValues;
}

export interface ScenarioData {
  readonly id: string;
  /** The precondition and the guard. The invariants, which every case satisfies, are omitted. */
  readonly test: string;
  readonly defines: string;
}

/** A contiguous range of a value list, from index `start`, that is serialized as the object under `key`. */
interface Section {
  readonly key: string;
  readonly start: number;
  readonly names: readonly string[];
  readonly types: readonly Type[];
}

function createSection(key: string, start: number, variables: readonly Variable[]): Section {
  return { key, start, names: variables.map(({ name }) => name), types: variables.map(({ type }) => type) };
}

const getLayout = memoizeByIdentity(({ inputs, outputs, stores, unlisted }: Signature) => {
  const state = stores.map(({ name, before }) => ({ name, type: before.type }));
  return {
    inputs: createSection('inputs', 0, inputs),
    before: createSection('state', inputs.length, state),
    unlisted: createSection('unlisted', inputs.length + stores.length, unlisted),
    outputs: createSection('outputs', 0, outputs),
    after: createSection(
      'state',
      outputs.length,
      stores.flatMap(({ name, after }) => (after ? { name, type: after.type } : [])),
    ),
  };
});

function writeSection({ start, names, types }: Section, values: readonly Value[], notation: Notation): NamedValues {
  return createObject(
    names,
    types.map((type, i) => serializeValue(values[start + i]!, type, notation)),
  );
}

function readSection({ key, names, types }: Section, json: object, notation: Notation): Value[] {
  const fields = getProperty(json, key) ?? {};
  if (!isObject(fields)) throw new ShapeError('expected an object', key);
  try {
    return names.map((name, i) => new ValueReader(notation).readComponent(getProperty(fields, name), types[i]!, name));
  } catch (error) {
    throw error instanceof ShapeError ? error.prependPath(key) : error;
  }
}

export function inputsToJson(
  signature: Signature,
  inputValues: readonly Value[],
  notation: Notation = 'json',
): CaseData {
  const { inputs, before, unlisted } = getLayout(signature);
  const json = {
    inputs: writeSection(inputs, inputValues, notation),
    state: writeSection(before, inputValues, notation),
  };
  return unlisted.names.length === 0 ? json : { ...json, unlisted: writeSection(unlisted, inputValues, notation) };
}

export function resultsToJson(
  signature: Signature,
  results: readonly Value[],
  notation: Notation = 'json',
): ResultData {
  const { outputs, after } = getLayout(signature);
  return { outputs: writeSection(outputs, results, notation), state: writeSection(after, results, notation) };
}

/**
 * Reads the inputs and pre-state from `json`. An absent section is empty, and an absent value is nil. Throws
 * `ShapeError` on a type mismatch.
 */
export function parseInputs(
  signature: Signature,
  json: Partial<Record<keyof CaseData, unknown>>,
  notation: Notation = 'json',
): Value[] {
  const { inputs, before, unlisted } = getLayout(signature);
  return [inputs, before, unlisted].flatMap((part) => readSection(part, json, notation));
}

/** Reads the outputs and post-state from `json`. Throws `ShapeError` on a type mismatch. */
export function parseResults(
  signature: Signature,
  json: Partial<Record<keyof ResultData, unknown>>,
  notation: Notation = 'json',
): Value[] {
  const { outputs, after } = getLayout(signature);
  return [outputs, after].flatMap((part) => readSection(part, json, notation));
}

export function describeScenarios(form: ScenarioForm): ScenarioData[] {
  return form.scenarios.map((scenario) => ({
    id: scenario.id,
    test: printTerm(and(form.pre, scenario.guard)),
    defines: printTerm(scenario.defining),
  }));
}
