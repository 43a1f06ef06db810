import { createRatio, floor, fromDouble, toDouble, type Num } from '../../logic/values/number.js';
import { RecordValue, compareValues, createMapValue, createSetValue, type Value } from '../../logic/values/value.js';
import type { Random } from '../random.js';
import { SEPARATOR_PATTERN } from './alphabet.js';
import { MAX_COLLECTION_SIZE, canHoldText, type InputNode } from './input-node.js';
import { drawCharacter, drawNearDuplicate, drawTypedString } from './text-generator.js';
import { drawPatternText } from './pattern-sampler.js';

/**
 * From this depth on, collections are empty and unions use a member without children, so that values of recursive types
 * are finite.
 */
const MAX_DEPTH = 7;
/** Denominators of generated reals, chosen uniformly. */
const REAL_SCALES = [1, 1, 10, 100];
/** A real range narrower than this gets a denominator that gives it `NARROW_REAL_DIGITS` significant digits. */
const NARROW_REAL_WIDTH = 2;
const NARROW_REAL_DIGITS = 2;
/** Beyond this depth a record is `nil`, which ends a recursive type that has no finite value. */
const MAX_RECORD_DEPTH = 4 * MAX_DEPTH;
/** Deeper collections are generated smaller. */
const MAX_SHALLOW_DEPTH = 2;
/** The maximum size drawn is at least this much above the minimum size. */
const MIN_SIZE_SPAN = 2;
/** A size bound of at most this multiple of the typical size is sampled up to `maxMagnitude`. */
const WIDE_SIZE_RANGE_FACTOR = 2;
const WINDOW_WIDTH_PER_ELEMENT = 2;
/** Maximum width, minus 1, of a field between two separators. */
const MAX_EXTRA_FIELD_WIDTH = 4;
const NEAR_DUPLICATE_ATTEMPTS = 3;
const SMALL_INTEGER_MAGNITUDE = 10;
/** Probabilities of the independent choices of the generator. */
const PROBABILITIES = {
  /** A string that is matched against a pattern is generated from it. */
  patternText: 0.9,
  /** Such a string is a match, and not a near miss. */
  patternMatch: 0.7,
  /** A character with a finite domain comes from the constant pool. */
  pooledCharacterChoice: 0.25,
  /** Any other character comes from the constant pool. */
  pooledCharacter: 0.5,
  /** A collection, record or union comes from the constant pool. */
  pooledCompoundValue: 0.1,
  /** A string comes from `drawTypedString`, and not from independent characters. */
  typedString: 0.25,
  /** A string in a collection is a near duplicate of the previous one. */
  nearDuplicateElement: 0.15,
  /** A collection deeper than `MAX_SHALLOW_DEPTH` has a typical size. */
  typicalDeepSize: 0.97,
  typicalSize: 0.85,
  /** The integer elements of a collection come from one narrow window. */
  narrowWindow: 0.2,
} as const;
/** Thresholds on one uniform draw that selects the structure of a sequence. */
const SEQUENCE_THRESHOLDS = {
  periodicBelow: 0.1,
  ascendingBelow: 0.4,
  descendingBelow: 0.45,
  separatedAbove: 0.6,
} as const;
/** Maps a draw below `SEQUENCE_THRESHOLDS.periodicBelow` to a period of 1 to 3. */
const PERIOD_PER_DRAW = 30;
/** Thresholds on one uniform draw that selects the distribution of an integer. */
const INTEGER_THRESHOLDS = {
  /** Within 1 of a pooled constant. */
  nearConstantBelow: 0.1,
  /** An endpoint of the typical range. */
  typicalEndpointBelow: 0.16,
  /** Uniform up to `maxMagnitude`. */
  maxRangeAbove: 0.6,
  /** An endpoint of that range. */
  maxEndpointBelow: 0.62,
  /** Uniform up to `SMALL_INTEGER_MAGNITUDE`. */
  smallRangeAbove: 0.65,
  /** Uniform in a range of log-uniform width. */
  logUniformAbove: 0.8,
} as const;

/** Generates random values for input nodes. A value has the type of its node, but may violate the type's invariants. */
export class ValueGenerator {
  constructor(readonly random: Random) {}

  drawValue(node: InputNode, depth: number = 0): Value {
    const { random } = this;
    if (node.choices)
      return random.pickElement(
        node.kind === 'char' && node.constantPool.length > 0 && random.nextBoolean(PROBABILITIES.pooledCharacterChoice)
          ? node.constantPool
          : node.choices,
      );
    if (node.isNumeric) return this.drawNumber(node, node.low, node.high);
    if (node.patterns.length > 0 && random.nextBoolean(PROBABILITIES.patternText)) {
      const text = drawPatternText(
        random.pickElement(node.patterns),
        random.nextBoolean(PROBABILITIES.patternMatch),
        random,
      );
      if (text) return text;
    }
    if (
      node.constantPool.length > 0 &&
      random.nextBoolean(node.kind === 'char' ? PROBABILITIES.pooledCharacter : PROBABILITIES.pooledCompoundValue)
    )
      return random.pickElement(node.constantPool);
    if (node.isString && !node.children[0]!.choices && random.nextBoolean(PROBABILITIES.typedString)) {
      const text = drawTypedString(random);
      if (canHoldText(node, text)) return Array.from(text);
    }
    switch (node.kind) {
      case 'char':
        return drawCharacter(random, node.alphabet);
      case 'record':
        if (depth > MAX_RECORD_DEPTH) return null;
        return new RecordValue(
          node.fieldNames,
          node.children.map((child) => this.drawValue(child, depth + 1)),
        );
      case 'union': {
        const leafMember = depth >= MAX_DEPTH && node.children.find((child) => child.children.length === 0);
        return this.drawValue(leafMember || random.pickElement(node.children), depth + 1);
      }
      default:
        return this.drawCollection(node, depth >= MAX_DEPTH ? 0 : this.drawSize(node.sizeNode!, depth), depth + 1);
    }
  }

  /** With `probability`, returns a near duplicate of `value` if `node` is a string that can hold it. */
  protected tryNearDuplicate(node: InputNode, value: Value | undefined, probability: number): Value | undefined {
    if (!node.isString || value === undefined || !this.random.nextBoolean(probability)) return undefined;
    const original = (value as string[]).join('');
    for (let attempt = 0; attempt < NEAR_DUPLICATE_ATTEMPTS; attempt++) {
      const text = drawNearDuplicate(this.random, original, this.pickSeparator(node.children[0]!));
      if (text !== original && canHoldText(node, text)) return Array.from(text);
    }
    return undefined;
  }

  /** Returns a separator among the choices or constants of `node`, if it is a character that has one. */
  private pickSeparator({ kind, choices, constantPool }: InputNode): string | undefined {
    const characters = (kind !== 'char' ? [] : constantPool.length > 0 ? constantPool : (choices ?? [])) as string[];
    return this.random.pickElement(characters.filter((character) => SEPARATOR_PATTERN.test(character)));
  }

  private drawSize(node: InputNode, depth: number): number {
    const useTypicalSize =
      this.random.nextBoolean(depth > MAX_SHALLOW_DEPTH ? PROBABILITIES.typicalDeepSize : PROBABILITIES.typicalSize) &&
      node.high > WIDE_SIZE_RANGE_FACTOR * node.typicalMagnitude;
    const high = Math.min(
      node.high,
      Math.max(
        node.low + MIN_SIZE_SPAN,
        useTypicalSize ? node.typicalMagnitude >> (depth > MAX_SHALLOW_DEPTH ? 1 : 0) : node.maxMagnitude,
      ),
    );
    return Math.min(MAX_COLLECTION_SIZE, this.random.nextInt(node.low, high));
  }

  private drawCollection(node: InputNode, size: number, depth: number): Value {
    const { random } = this;
    const element = node.children[0]!;
    const items: Value[] = [];
    // Drawing from a narrow window yields duplicate and adjacent elements, which independent draws rarely do.
    const windowStart =
      element.kind === 'int' && !element.choices && random.nextBoolean(PROBABILITIES.narrowWindow)
        ? this.drawInteger(element, element.low, element.high)
        : undefined;
    for (let i = 0; i < size; i++) {
      items.push(
        windowStart === undefined
          ? (this.tryNearDuplicate(element, items.at(-1), PROBABILITIES.nearDuplicateElement) ??
              this.drawValue(element, depth))
          : Math.min(element.high, windowStart + random.nextInt(0, WINDOW_WIDTH_PER_ELEMENT * size)),
      );
    }
    if (node.kind === 'set') return createSetValue(items);
    if (node.kind === 'map') return createMapValue(items.map((key) => [key, this.drawValue(node.children[1]!, depth)]));
    const shapeDraw = random.nextFloat();
    if (shapeDraw > SEQUENCE_THRESHOLDS.separatedAbove && element.constantPool.length > 0 && !element.isNumeric)
      return this.insertSeparators(items, this.pickSeparator(element) ?? random.pickElement(element.constantPool));
    if (shapeDraw < SEQUENCE_THRESHOLDS.periodicBelow)
      return items.map((_, i) => items[i % (1 + Math.floor(shapeDraw * PERIOD_PER_DRAW))]!);
    if (shapeDraw < SEQUENCE_THRESHOLDS.ascendingBelow && element.kind !== 'char') return sortAscending(items, element);
    return shapeDraw < SEQUENCE_THRESHOLDS.descendingBelow ? items.sort(compareValues).reverse() : items;
  }

  /**
   * Overwrites elements of `items` with `separator` at short random intervals, as in a date, path or version string.
   */
  private insertSeparators(items: Value[], separator: Value): Value[] {
    const maxFieldWidth = 1 + this.random.nextLogUniform(MAX_EXTRA_FIELD_WIDTH);
    for (
      let index = this.random.nextInt(1, maxFieldWidth);
      index < items.length - 1;
      index += 1 + this.random.nextInt(1, maxFieldWidth)
    )
      items[index] = separator;
    return items;
  }

  /** Returns a random number in [`low`, `high`], which must lie within the range of `node`. */
  drawNumber(node: InputNode, low: number, high: number): Num {
    if (node.kind === 'int') return fromDouble(this.drawInteger(node, low, high));
    const width = Math.min(high - low, node.typicalMagnitude);
    if (width === 0) return fromDouble(low);
    const scale =
      width < NARROW_REAL_WIDTH
        ? 10 ** Math.ceil(NARROW_REAL_DIGITS - Math.log10(width))
        : this.random.pickElement(REAL_SCALES);
    const units = this.drawInteger(node, Math.ceil(low * scale), Math.floor(high * scale), scale);
    return scale === 1 ? fromDouble(units) : createRatio(units, scale);
  }

  private drawInteger(node: InputNode, low: number, high: number, scale: number = 1): number {
    const { random } = this;
    const randomDraw = random.nextFloat();
    if (randomDraw < INTEGER_THRESHOLDS.nearConstantBelow && node.constantPool.length > 0) {
      const nearConstant =
        Math.round(toDouble(random.pickElement(node.constantPool) as Num) * scale) + random.nextInt(-1, 1);
      if (nearConstant >= low && nearConstant <= high) return nearConstant + 0;
    }
    const anchor = Math.max(low, Math.min(high, 0)) + 0;
    const isBounded = high - low < Infinity;
    let span = isBounded ? high - low : node.typicalMagnitude * scale;
    if (randomDraw > INTEGER_THRESHOLDS.logUniformAbove)
      span = random.nextLogUniform(isBounded ? span : Math.max(0, node.maxMagnitude * scale - Math.abs(anchor)));
    else if (randomDraw > INTEGER_THRESHOLDS.smallRangeAbove && !isBounded) span = SMALL_INTEGER_MAGNITUDE;
    else if (randomDraw > INTEGER_THRESHOLDS.maxRangeAbove && !isBounded)
      span = Math.max(0, node.maxMagnitude * scale - Math.abs(anchor));
    const from = Math.max(low, anchor - span);
    const to = Math.min(high, anchor + span);
    const isEndpoint =
      (randomDraw > INTEGER_THRESHOLDS.nearConstantBelow && randomDraw < INTEGER_THRESHOLDS.typicalEndpointBelow) ||
      (randomDraw > INTEGER_THRESHOLDS.maxRangeAbove && randomDraw < INTEGER_THRESHOLDS.maxEndpointBelow);
    // Adding 0 converts -0 to 0.
    return (isEndpoint ? (random.nextBoolean() ? from : to) : random.nextInt(from, to)) + 0;
  }
}

/**
 * Sorts `items`. If they are records, the fields that are compared with each other are sorted jointly, which yields
 * disjoint ascending intervals.
 */
function sortAscending(items: Value[], element: InputNode): Value[] {
  const comparedFields =
    element.kind === 'record' ? element.children.filter((child) => isComparedWithSibling(child, element)) : [];
  if (comparedFields.length < 2) return items.sort(compareValues);
  const records = items as RecordValue[];
  const numbers = records
    .flatMap(({ fields }) => comparedFields.map(({ index }) => fields[index]!))
    .sort(compareValues);
  let nextIndex = 0;
  return records.map(({ names, fields }) => {
    return new RecordValue(
      names,
      fields.map((field, i) => {
        const child = element.children[i]!;
        return comparedFields.includes(child) ? clampToNode(child, numbers[nextIndex++] as Num) : field;
      }),
    );
  });
}

function isComparedWithSibling(field: InputNode, record: InputNode): boolean {
  return field.isNumeric && field.comparedNodes.some(({ parent }) => parent === record);
}

/** Clamps `value` to the range of `node`, and rounds it down if `node` is an integer. */
export function clampToNode(node: InputNode, value: Num): Num {
  const approximation = toDouble(value);
  if (approximation < node.low) return fromDouble(node.low);
  if (approximation > node.high) return fromDouble(node.high);
  return node.kind === 'int' ? floor(value) : value;
}
