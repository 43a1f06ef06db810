// Coverage features of a call in its sequence. A feature is a hash whose two low bits select its weight.
import type { Trace } from '../../flow/graph.js';
import { combineHashes, hashValue } from '../../logic/values/hash.js';
import { getItems } from '../../logic/values/items.js';
import { areValuesEqual, isEnumLiteral, isSeq, MapValue, RecordValue, type Value } from '../../logic/values/value.js';
import { getKeyVariables, type Call } from '../model/keys.js';
import type { SystemModel } from '../model/system-model.js';
import type { SearchNode } from './search-node.js';
import type { Prediction } from './simulator.js';

export const FEATURE_COUNT = 2 ** 18;
const WEIGHT_CLASSES = { minor: 0, normal: 1, boundary: 2, required: 3 } as const;
const WEIGHTS = [0.25, 1, 2, 4];
/** The number of earlier calls that the history features consider. */
const HISTORY_WINDOW = 64;
/** An operand up to this value is likely a counter, each of whose values deserves a case. */
const MAX_COUNTER_OPERAND = 4;
const MAX_ENTITIES = 2;
/** The number of elements of a collection that its shape considers. */
const MAX_SHAPE_ELEMENTS = 32;

export function getFeatureWeight(feature: number): number {
  return WEIGHTS[feature & 3]!;
}

/** Returns true for a scenario, a boundary or a path, as opposed to a feature of the history or the state's shape. */
export function isPrimaryFeature(feature: number): boolean {
  return (feature & 3) >= WEIGHT_CLASSES.boundary;
}

/** Returns true for a scenario, a small counter value, or a comparison within 1 of its boundary. */
export function isRequiredFeature(feature: number): boolean {
  return (feature & 3) === WEIGHT_CLASSES.required;
}

function createFeature(weightClass: number, kind: number, a: number, b: number = 0, c: number = 0): number {
  return (combineHashes(combineHashes(combineHashes(kind, a), b), c) & (FEATURE_COUNT - 4)) | weightClass;
}

/** Is exact up to 5, and then separates each power of two, its successor, and the counts up to the next power. */
function toCountBucket(count: number): number {
  if (count <= 5) return count;
  const exponent = 31 - Math.clz32(count);
  return 3 * exponent + Math.min(2, count - 2 ** exponent);
}

/** Is exact from -2 to 2, and logarithmic in base 4 beyond. */
function toDistanceBucket(difference: number): number {
  const magnitude = Math.ceil(Math.abs(difference));
  return Math.sign(difference) * (magnitude <= 2 ? magnitude : 2 + Math.ceil(Math.log2(magnitude) / 2));
}

/** Returns an order-independent hash of how often each boolean or enumeration value occurs in `elements`. */
function hashComposition(elements: readonly Value[]): number {
  let hash = 0;
  for (let i = 0; i < elements.length && i < MAX_SHAPE_ELEMENTS; i++) {
    const element = elements[i]!;
    const fields = element instanceof RecordValue ? element.fields : [element];
    for (let j = 0; j < fields.length; j++)
      if (fields[j] === true || isEnumLiteral(fields[j])) hash = (hash + combineHashes(j, hashValue(fields[j]!))) | 0;
  }
  return hash;
}

function getEntities(model: SystemModel, { operation: { process }, inputs, outputs }: Call): number[] {
  const keys = getKeyVariables(model);
  const entities: number[] = [];
  const addEntity = (value: Value, isKey: boolean): void => {
    if (isKey && value !== null && entities.length < MAX_ENTITIES) entities.push(hashValue(value));
  };
  inputs.forEach((value, i) => addEntity(value, keys.has(process.inputs[i]!)));
  outputs.forEach((value, i) => addEntity(value, keys.has(process.outputs[i]!)));
  return entities;
}

/** Adds the scenarios that preceded this one, on the same entity and on any, and how often each occurred. */
function addHistoryFeatures(
  features: number[],
  parent: SearchNode,
  scenario: number,
  entities: readonly number[],
  changesState: boolean,
): void {
  const { minor, normal, boundary } = WEIGHT_CLASSES;
  let count = 0;
  let remaining = HISTORY_WINDOW;
  let lastChange: SearchNode | undefined;
  for (let at: SearchNode | undefined = parent; at && remaining-- > 0; at = at.parent) {
    if (at.scenarioNumber === scenario) count++;
    if (at.changesState) lastChange ??= at;
  }
  features.push(createFeature(changesState ? boundary : minor, 1, scenario, toCountBucket(count)));
  features.push(createFeature(minor, 2, scenario, parent.scenarioNumber));
  features.push(createFeature(minor, 3, scenario, lastChange?.scenarioNumber));
  for (const entity of entities) {
    let [last, secondLast, sameCount, lastCount] = [-1, -1, 0, 0];
    remaining = HISTORY_WINDOW;
    for (let at: SearchNode | undefined = parent; at && remaining-- > 0; at = at.parent) {
      if (!at.entities.includes(entity)) continue;
      if (last < 0) last = at.scenarioNumber;
      else if (secondLast < 0) secondLast = at.scenarioNumber;
      if (at.scenarioNumber === scenario) sameCount++;
      if (at.scenarioNumber === last) lastCount++;
    }
    features.push(createFeature(normal, 4, scenario, last));
    features.push(createFeature(minor, 5, scenario, last, secondLast));
    features.push(createFeature(changesState ? boundary : minor, 6, scenario, toCountBucket(sameCount)));
    features.push(createFeature(minor, 7, scenario, last, toCountBucket(lastCount)));
  }
}

/** Returns the node for `call` after `parent`, with the scenario, boundary, state shape and history features. */
export function createSearchNode(
  model: SystemModel,
  parent: SearchNode | undefined,
  call: Call,
  { scenarioIndex, state, pathHash, comparisons, operands, preconditionLength }: Omit<Prediction, 'outputs'>,
): SearchNode {
  const { minor, normal, boundary } = WEIGHT_CLASSES;
  const { operation, inputs, outputs } = call;
  const scenario = operation.firstScenarioNumber + scenarioIndex;
  const features = [createFeature(WEIGHT_CLASSES.required, 0, scenario, Number(state === undefined))];
  const changesState =
    !parent || !state || operation.writeIndexes.some((index) => !areValuesEqual(state[index]!, parent.state![index]!));
  const addFeature = (feature: number): void => {
    if (!features.includes(feature)) features.push(feature);
  };
  for (let i = 0; i < comparisons.length; i += 2) {
    const bucket = toDistanceBucket(comparisons[i + 1]!);
    const isNear = Math.abs(bucket) <= 1;
    const isInPrecondition = i < preconditionLength;
    addFeature(
      createFeature(
        isNear && !isInPrecondition ? WEIGHT_CLASSES.required : normal,
        8,
        scenario,
        comparisons[i],
        bucket,
      ),
    );
    const operand = operands[i / 2]!;
    if (
      changesState &&
      !isInPrecondition &&
      Number.isInteger(operand) &&
      operand >= 0 &&
      operand <= MAX_COUNTER_OPERAND
    )
      addFeature(createFeature(WEIGHT_CLASSES.required, 17, scenario, comparisons[i], operand));
    if (isNear && !isInPrecondition)
      addFeature(createFeature(bucket === 0 ? boundary : normal, 9, scenario ^ pathHash, comparisons[i], bucket));
  }
  features.push(createFeature(boundary, 10, scenario, pathHash));
  for (const [i, value] of [...inputs, ...outputs].entries())
    if (typeof value === 'number')
      features.push(
        createFeature(normal, 11, scenario, i, Math.sign(value) * toCountBucket(Math.min(Math.abs(value), 34))),
      );
    else if (typeof value === 'boolean' || (isSeq(value) && value.length === 0))
      features.push(createFeature(normal, 12, scenario, i, Number(value === true)));
  let size = 0;
  for (const index of state ? operation.readIndexes : []) {
    const value = state![index]!;
    const elements = value instanceof MapValue ? value.values : getItems(value);
    if (elements.length === 0) continue;
    features.push(createFeature(normal, 13, scenario, index, toCountBucket(elements.length)));
    features.push(createFeature(minor, 14, scenario, index, hashComposition(elements)));
  }
  for (const value of state ?? []) size += getItems(value).length;
  const entities = getEntities(model, call);
  if (parent) addHistoryFeatures(features, parent, scenario, entities, changesState);
  const depth = parent ? parent.depth + 1 : 0;
  return {
    operation,
    inputs,
    outputs,
    parent,
    depth,
    state,
    scenarioNumber: scenario,
    changesState,
    size,
    entities,
    pathHash,
    comparisons,
    features,
  };
}

/** Returns the features of the implementation's paths and comparisons in one call. */
export function getTraceFeatures({ scenarioNumber }: SearchNode, { paths, comparisons }: Trace): number[] {
  const features = paths.map((path) => createFeature(WEIGHT_CLASSES.boundary, 15, path, scenarioNumber));
  for (let i = 0; i < comparisons.length; i += 3) {
    const bucket = toDistanceBucket(comparisons[i + 1]! - comparisons[i + 2]!);
    features.push(
      createFeature(
        Math.abs(bucket) <= 1 ? WEIGHT_CLASSES.boundary : WEIGHT_CLASSES.normal,
        16,
        comparisons[i]!,
        bucket,
      ),
    );
  }
  return features;
}
