import type { Pattern } from '../../logic/patterns/pattern.js';
import { BOOL, INT, NAT0, STRING, getUnionMembers, type Type } from '../../logic/terms/type.js';
import { isNum } from '../../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  internFieldNames,
  isEnumLiteral,
  isSeq,
  type Value,
} from '../../logic/values/value.js';
import { isInAlphabet, type Alphabet } from './alphabet.js';

/** Maximum number of elements in a generated collection. */
export const MAX_COLLECTION_SIZE = 2000;
/** Initial `typicalMagnitude` and `maxMagnitude` of a node, by what it represents. */
export const DEFAULT_MAGNITUDES = {
  number: { typical: 100, max: 1_000_000 },
  givenType: { typical: 8, max: 100 },
  collectionSize: { typical: 6, max: 20 },
  /** The size of a collection at least two levels below its variable. */
  nestedCollectionSize: { typical: 3, max: 8 },
} as const;

export type InputNodeKind = 'int' | 'real' | 'choice' | 'char' | 'seq' | 'set' | 'map' | 'record' | 'union';

/**
 * A node in the type tree of an input variable, with the range, constants and related nodes inferred from the
 * specification. All elements of a collection share one node. These are search hints: only the evaluator decides
 * validity.
 */
export class InputNode {
  readonly kind: InputNodeKind;
  low: number = -Infinity;
  high: number = Infinity;
  /** The magnitude of most generated values where the range is unbounded. `maxMagnitude` is that of the largest. */
  typicalMagnitude: number = DEFAULT_MAGNITUDES.number.typical;
  maxMagnitude: number = DEFAULT_MAGNITUDES.number.max;
  /** All values of the node, if it has a small finite domain. */
  choices: readonly Value[] | undefined = undefined;
  /** For a character without `choices`, the characters that are drawn in addition to `constantPool`. */
  alphabet: Alphabet = 'text';
  /** Constants that the specification compares with this node. */
  constantPool: Value[] = [];
  /** Patterns that the specification matches this string against. */
  readonly patterns: Pattern[] = [];
  /** Nodes that the specification compares with this node. */
  comparedNodes: InputNode[] = [];
  /** Other nodes whose values can be assigned to this node. */
  sameTypeNodes: InputNode[] = [];
  /** A record's fields, a union's members, a collection's element, or a map's key and value. */
  children: InputNode[] = [];
  sizeNode: InputNode | undefined = undefined;
  fieldNames: readonly string[] = [];

  /** `index` is the index in `parent.children`, or the variable index for a root, or -1 for a size node. */
  constructor(
    readonly id: number,
    readonly type: Type,
    readonly parent: InputNode | undefined,
    readonly index: number,
  ) {
    this.kind = getNodeKind(type);
    if (type.kind === 'int') this.low = type.min ?? -Infinity;
    if (type.kind === 'given') {
      this.low = 1;
      this.setMagnitudes(DEFAULT_MAGNITUDES.givenType);
    }
    if (type.kind === 'record') this.fieldNames = internFieldNames(type.fields);
    if (type.kind === 'enum') this.choices = type.literals;
    if (type.kind === 'bool') this.choices = [false, true];
    if (type.kind === 'sign') this.choices = [true];
    if (type.kind === 'nil' || type.kind === 'never') this.choices = [null];
  }

  setMagnitudes({ typical, max }: { readonly typical: number; readonly max: number }): void {
    this.typicalMagnitude = typical;
    this.maxMagnitude = max;
  }

  get isString(): boolean {
    return this.kind === 'seq' && this.children[0]!.kind === 'char';
  }

  get isNumeric(): boolean {
    return this.kind === 'int' || this.kind === 'real';
  }
}

function getNodeKind(type: Type): InputNodeKind {
  switch (type.kind) {
    case 'given':
      return 'int';
    case 'universal':
      return 'union';
    case 'enum':
    case 'bool':
    case 'sign':
    case 'nil':
    case 'never':
      return 'choice';
    default:
      return type.kind;
  }
}

function getChildTypes(type: Type): readonly Type[] {
  if (type.kind === 'record') return type.fields.map((field) => field.type);
  if (type.kind === 'union') return getUnionMembers(type);
  if (type.kind === 'map') return [type.key, type.value];
  if (type.kind === 'universal') return [INT, BOOL, STRING];
  return 'of' in type ? [type.of] : [];
}

export interface InputModel {
  /** The root node of each variable. */
  readonly roots: readonly InputNode[];
  readonly nodes: readonly InputNode[];
}

/** Builds a tree of `InputNode`s for each of `types`. */
export function buildInputModel(types: readonly Type[]): InputModel {
  const nodes: InputNode[] = [];
  const createNode = (type: Type, parent: InputNode | undefined, index: number): InputNode => {
    // A recursive type reuses the ancestor node of the same type.
    for (let ancestor = parent; ancestor; ancestor = ancestor.parent) if (ancestor.type === type) return ancestor;
    const node = new InputNode(nodes.length, type, parent, index);
    nodes.push(node);
    node.children = getChildTypes(type).map((child, i) => createNode(child, node, i));
    if (node.kind === 'seq' || node.kind === 'set' || node.kind === 'map') {
      node.sizeNode = createNode(NAT0, node, -1);
      node.sizeNode.setMagnitudes(DEFAULT_MAGNITUDES[parent?.parent ? 'nestedCollectionSize' : 'collectionSize']);
    }
    return node;
  };
  return { roots: types.map((type, i) => createNode(type, undefined, i)), nodes };
}

/** Returns the member of the union `node` that matches `value`, or `node` itself if it is not a union. */
export function resolveUnionMember(node: InputNode, value: Value): InputNode {
  if (node.kind !== 'union') return node;
  return node.children.find((child) => matchesNodeKind(child, value)) ?? node.children[0]!;
}

/**
 * Returns true if the representation of `value` matches `node.kind`. Only the first element of a collection is checked.
 */
export function matchesNodeKind(node: InputNode, value: Value): boolean {
  switch (node.kind) {
    case 'int':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'real':
      return isNum(value);
    case 'choice':
      return node.choices!.includes(value);
    case 'char':
      return typeof value === 'string' && !isEnumLiteral(value);
    case 'seq':
      return isSeq(value) && (value.length === 0 || matchesNodeKind(node.children[0]!, value[0]!));
    case 'set':
      return (
        value instanceof SetValue && (value.items.length === 0 || matchesNodeKind(node.children[0]!, value.items[0]!))
      );
    case 'map':
      return value instanceof MapValue;
    case 'record':
      return value instanceof RecordValue && value.names === node.fieldNames;
    case 'union':
      return node.children.some((child) => matchesNodeKind(child, value));
  }
}

/** Returns true if `node` is a string or a character, and `text` is within its size range and its alphabet. */
export function canHoldText(node: InputNode, text: string): boolean {
  const characterNode = node.isString ? node.children[0]! : node;
  if (characterNode.kind !== 'char') return false;
  const characters = Array.from(text);
  const { low, high } = node.sizeNode ?? { low: 1, high: 1 };
  const { choices, alphabet } = characterNode;
  return (
    characters.length >= low &&
    characters.length <= high &&
    (choices ? characters.every((character) => choices.includes(character)) : isInAlphabet(text, alphabet))
  );
}
