import { combineHashes, hashValue, hashValues } from '../../logic/values/hash.js';
import type { Value } from '../../logic/values/value.js';
import { classifyCharacter, SEPARATOR_PATTERN } from '../../solving/input-model/alphabet.js';
import type { InputNode } from '../../solving/input-model/input-node.js';
import { PROTOTYPE_KEYS } from '../../solving/input-model/text-generator.js';
import { mapValueSlots } from '../../solving/input-model/value-slots.js';
import { FEATURE_WEIGHTS, type FeatureVector } from './feature-vector.js';

/** Properties of a whole string on which text handling commonly depends. */
const STRING_PATTERNS: readonly RegExp[] = [
  /^\s+\S/,
  /\S\s+$/,
  /^\s+$/,
  /\S\s\S/,
  /\S\s\s+\S/,
  /^\d+$/,
  /^0\d/,
  new RegExp(`^(?:${PROTOTYPE_KEYS.join('|')})$`),
  /^__proto__$/,
];

/** Normal forms under which programs compare strings by mistake. */
const NORMALIZERS: readonly ((text: string) => string)[] = [
  (text) => text.toLowerCase(),
  (text) => text.trim(),
  (text) => text.normalize(),
  (text) => text.replace(/(?<!\d)0+(?=\d)/g, ''),
];

/** Keeps the hash keys of these features distinct from those of other kinds. */
const KEY_TAG = 200;
/** Larger field counts and indices share one feature. */
const MAX_FIELD_COUNT = 4;

/**
 * Adds the character classes and `STRING_PATTERNS` that occur at each node of `values`, and a feature for each normal
 * form under which two different strings are equal.
 */
export function addTextFeatures(features: FeatureVector, roots: readonly InputNode[], values: readonly Value[]): void {
  const keys = new Set<number>();
  const texts = new Set<string>();
  mapValueSlots(roots, values, (node, value) => {
    if (!node.isString && node.kind !== 'char') return undefined;
    const characters = node.isString ? (value as string[]) : [value as string];
    const addKey = (part: number): unknown => keys.add(combineHashes(combineHashes(KEY_TAG, node.id), part));
    for (const name of new Set(characters.map(classifyCharacter))) addKey(hashValue(name));
    const text = characters.join('');
    STRING_PATTERNS.forEach((pattern, i) => pattern.test(text) && addKey(i));
    texts.add(text);
    return value;
  });
  for (const [i, normalize] of texts.size > 1 ? NORMALIZERS.entries() : [])
    if (new Set(texts.values().map(normalize)).size < texts.size) keys.add(combineHashes(KEY_TAG, ~i));
  for (const key of keys) features.addFeature(key, FEATURE_WEIGHTS.textClass);
}

/**
 * Adds, under `key`, how the fields of the strings `a` and `b` relate: which has more, at which one they first differ,
 * and whether the strings have the same layout.
 */
export function addFieldFeatures(
  features: FeatureVector,
  key: number,
  a: readonly string[],
  b: readonly string[],
): void {
  const [fieldsA, fieldsB] = [a.join('').split(SEPARATOR_PATTERN), b.join('').split(SEPARATOR_PATTERN)];
  if (fieldsA.length + fieldsB.length === 2) return;
  const addParts = (...parts: number[]): void =>
    features.addPartitionFeature(hashValues(parts, combineHashes(key, KEY_TAG)), FEATURE_WEIGHTS.variableRelation);
  const countOrder = Math.sign(fieldsA.length - fieldsB.length);
  const differenceIndex = Math.min(
    MAX_FIELD_COUNT,
    fieldsA.findIndex((field, i) => field !== fieldsB[i]),
  );
  addParts(countOrder);
  const hasSameLayout = countOrder === 0 && fieldsA.every((field, i) => field.length === fieldsB[i]!.length);
  if (hasSameLayout && fieldsA.every((field) => field.length === 1))
    addParts(Math.min(MAX_FIELD_COUNT, fieldsA.length), Math.sign(differenceIndex));
  else if (hasSameLayout) addParts(0, differenceIndex);
}
