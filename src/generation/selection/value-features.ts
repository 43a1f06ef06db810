import { combineHashes, hashValue } from '../../logic/values/hash.js';
import { getItems } from '../../logic/values/items.js';
import { isNum, toDouble, type Num } from '../../logic/values/number.js';
import { MapValue, RecordValue, areValuesEqual, compareValues, isSeq, type Value } from '../../logic/values/value.js';
import { resolveUnionMember, type InputNode } from '../../solving/input-model/input-node.js';
import { getDistance } from '../distance.js';
import { FEATURE_WEIGHTS, type FeatureVector } from './feature-vector.js';
import { getCoarseClass, getFineClass } from './number-classes.js';
import { addFieldFeatures } from './text-features.js';

/** Maximum number of elements of a collection whose features are added. */
const MAX_ELEMENTS = 24;
/** The same limit for a collection inside another collection. */
const MAX_NESTED_ELEMENTS = 2;
/** Number of consecutive sequence lengths that share their features for the index of a member. */
const LENGTHS_PER_CLASS = 4;
/** Offsets that keep the hash keys of different feature kinds distinct. */
const KEY_OFFSETS = {
  sizeOrder: 10,
  prefix: 20,
  commonPrefixLength: 30,
  equalLength: 40,
  elementOrder: 100,
  memberIndex: 300,
} as const;
/** Upper limits on the quantities that are distinguished as separate features. */
const CLASS_LIMITS = {
  commonPrefixLength: 8,
  equalLength: 16,
  distance: 3,
  pairwiseInteger: 16,
  collectionSize: 32,
} as const;

/** Adds the features of `values`: sizes, range endpoints, ordering of elements, and relations between variables. */
export function addVariableFeatures(
  features: FeatureVector,
  roots: readonly InputNode[],
  values: readonly Value[],
  salt: number,
): void {
  roots.forEach((node, i) => {
    addValueFeatures(features, node, values[i]!, salt, true);
    if (!node.choices)
      features.addFeature(combineHashes(combineHashes(salt, node.id), hashValue(values[i]!)), FEATURE_WEIGHTS.novelty);
    for (const other of node.sameTypeNodes) {
      if (other.parent || other.index >= i || node.choices) continue;
      const key = combineHashes(combineHashes(salt, node.id), ~other.id);
      const isRelated = node.comparedNodes.includes(other) || !node.isNumeric;
      addRelationFeatures(features, key, values[i]!, values[other.index]!, isRelated);
      if (node.isString) addFieldFeatures(features, key, values[i] as string[], values[other.index] as string[]);
    }
    for (const { parent } of node.comparedNodes)
      if (parent?.kind === 'seq' && !parent.parent && !node.choices)
        addMemberIndexFeatures(features, combineHashes(salt, ~node.id), values[i]!, values[parent.index] as Value[]);
  });
}

/** Adds the index at which `member` occurs once in `items`, alone and with the length, on which a search depends. */
function addMemberIndexFeatures(features: FeatureVector, key: number, member: Value, items: readonly Value[]): void {
  const isMember = (item: Value): boolean => areValuesEqual(item, member);
  const index = items.findIndex(isMember);
  if (index < 0 || index >= CLASS_LIMITS.collectionSize || items.findLastIndex(isMember) !== index) return;
  const indexKey = combineHashes(key, KEY_OFFSETS.memberIndex + index);
  features.addFeature(indexKey, FEATURE_WEIGHTS.variableRelation);
  features.addFeature(
    combineHashes(indexKey, Math.ceil(items.length / LENGTHS_PER_CLASS)),
    FEATURE_WEIGHTS.variableRelation,
  );
}

function addRelationFeatures(features: FeatureVector, key: number, a: Value, b: Value, isRelated: boolean): void {
  const relation = isNum(a) ? Math.sign(compareValues(a, b)) : Math.min(CLASS_LIMITS.distance, getDistance(a, b));
  features.addPartitionFeature(
    combineHashes(key, relation),
    isRelated ? FEATURE_WEIGHTS.variableRelation : FEATURE_WEIGHTS.detail,
  );
  if (isNum(a)) return;
  const [itemsA, itemsB] = [getItems(a), getItems(b)];
  if (isSeq(a)) {
    const prefixLength = itemsA.findIndex((item, i) => i >= itemsB.length || !areValuesEqual(item, itemsB[i]!));
    const isPrefix = prefixLength < 0 || prefixLength === itemsB.length;
    features.addPartitionFeature(
      combineHashes(
        key,
        isPrefix
          ? KEY_OFFSETS.prefix + Math.sign(itemsA.length - itemsB.length)
          : KEY_OFFSETS.commonPrefixLength + Math.min(prefixLength, CLASS_LIMITS.commonPrefixLength),
      ),
      FEATURE_WEIGHTS.value,
    );
    if (itemsA.length === itemsB.length)
      features.addFeature(
        combineHashes(key, KEY_OFFSETS.equalLength + Math.min(itemsA.length, CLASS_LIMITS.equalLength)),
        FEATURE_WEIGHTS.value,
      );
  }
  const sizeOrderKey = combineHashes(key, KEY_OFFSETS.sizeOrder + Math.sign(itemsA.length - itemsB.length));
  features.addPartitionFeature(sizeOrderKey, FEATURE_WEIGHTS.value);
  features.addPairwiseFeature(sizeOrderKey);
}

/** `isSingleValued` is false inside a collection, where one node has many values. */
function addValueFeatures(
  features: FeatureVector,
  declaredNode: InputNode,
  value: Value,
  salt: number,
  isSingleValued: boolean,
): void {
  const node = resolveUnionMember(declaredNode, value);
  const key = combineHashes(salt, node.id);
  if (value instanceof RecordValue) {
    value.fields.forEach(
      (field, i) => node.children[i] && addValueFeatures(features, node.children[i], field, salt, isSingleValued),
    );
  } else if (node.sizeNode) {
    addCollectionFeatures(features, node, value, salt, isSingleValued);
  } else {
    const isNumber = isNum(value) && !node.choices;
    const coarseKey = combineHashes(
      key,
      isNumber ? getCoarseClass(node, toDouble(value as Num)) : node.kind === 'char' ? 0 : hashValue(value),
    );
    features.addFeature(
      combineHashes(key, isNumber ? getFineClass(node, toDouble(value as Num)) : hashValue(value) + 1),
      isSingleValued
        ? FEATURE_WEIGHTS.value
        : node.kind === 'char'
          ? FEATURE_WEIGHTS.scale
          : FEATURE_WEIGHTS.fineElement,
    );
    features.addPartitionFeature(coarseKey, isSingleValued ? FEATURE_WEIGHTS.value : FEATURE_WEIGHTS.coarseElement);
    if (isSingleValued) features.addPairwiseFeature(coarseKey);
    if (
      isSingleValued &&
      node.high === Infinity &&
      typeof value === 'number' &&
      value > 1 &&
      value <= CLASS_LIMITS.pairwiseInteger
    )
      features.addPairwiseFeature(combineHashes(key, value));
  }
}

function addCollectionFeatures(
  features: FeatureVector,
  node: InputNode,
  value: Value,
  salt: number,
  isSingleValued: boolean,
): void {
  const items = getItems(value);
  const key = combineHashes(salt, node.id);
  addValueFeatures(features, node.sizeNode!, items.length, salt, isSingleValued);
  if (isSingleValued)
    features.addPartitionFeature(
      combineHashes(key, Math.min(items.length, CLASS_LIMITS.collectionSize)),
      FEATURE_WEIGHTS.detail,
    );
  const start = features.keys.length;
  for (let i = 0; i < Math.min(items.length, isSingleValued ? MAX_ELEMENTS : MAX_NESTED_ELEMENTS); i++) {
    addValueFeatures(features, node.children[0]!, items[i]!, salt, false);
    if (value instanceof MapValue) addValueFeatures(features, node.children[1]!, value.values[i]!, salt, false);
  }
  // Normalize the element weights by length, or the longest collection would always have the highest gain.
  const { high, typicalMagnitude } = node.sizeNode!;
  if (value instanceof MapValue && high === Infinity)
    features.sizePenalty += items.length * (1 + node.children[1]!.children.length);
  const weightDivisor = Math.sqrt(
    items.length * (high === Infinity ? Math.max(1, items.length / typicalMagnitude) : 1),
  );
  for (let i = start; i < features.keys.length; i++) features.weights[i]! /= weightDivisor;
  if (isSingleValued && isSeq(value)) {
    for (const constantValue of node.constantPool)
      features.addPartitionFeature(
        combineHashes(combineHashes(key, hashValue(constantValue)), classifyOccurrence(getItems(constantValue), value)),
        FEATURE_WEIGHTS.variableRelation,
      );
  }
  if (isSingleValued && isSeq(value) && value.length > 1) {
    const orderMask = value
      .slice(1)
      .reduce<number>((mask, item, i) => mask | (2 << (Math.sign(compareValues(item, value[i]!)) + 1)), 0);
    features.addPartitionFeature(combineHashes(key, KEY_OFFSETS.elementOrder + orderMask), FEATURE_WEIGHTS.value);
    features.addPairwiseFeature(combineHashes(key, KEY_OFFSETS.elementOrder + orderMask));
  }
}

/** Classifies the first occurrence of `needle` in `haystack`: -1 absent, 0 interior, 1 prefix, 2 suffix, 3 both. */
function classifyOccurrence(needle: readonly Value[], haystack: readonly Value[]): number {
  const index = haystack.findIndex((_, start) =>
    needle.every((item, i) => start + i < haystack.length && areValuesEqual(item, haystack[start + i]!)),
  );
  return index < 0 || needle.length === 0
    ? -1
    : (index === 0 ? 1 : 0) + (index + needle.length === haystack.length ? 2 : 0);
}
