import { getItems } from '../../logic/values/items.js';
import { add, createRatio, isNum, multiply, subtract, toDouble, type Num } from '../../logic/values/number.js';
import {
  MapValue,
  RecordValue,
  SetValue,
  binarySearch,
  compareValues,
  isSeq,
  type Value,
} from '../../logic/values/value.js';
import type { Random } from '../random.js';
import { insertEntry, removeEntry } from './edit-entries.js';
import { MAX_COLLECTION_SIZE, matchesNodeKind, resolveUnionMember, type InputNode } from './input-node.js';
import { REAL_SCALE, roundToScale } from './round-number.js';
import { ValueGenerator, clampToNode } from './value-generator.js';

/** Probabilities of the independent choices in a mutation. */
const PROBABILITIES = {
  /** A string with a pattern is redrawn, because repeated edits drift away from its matches. */
  redrawPatternText: 0.5,
  /** The offset of a real is divided by `REAL_SCALE`. */
  fractionalOffset: 0.5,
  /** The second element of a two-element edit is the successor of the first. */
  adjacentElement: 0.5,
  /** A new element is copied from a related node. */
  copyNewElement: 0.3,
  /** A copied value is used without an edit. */
  exactCopy: 0.6,
  /** A union value is redrawn, possibly from another member. */
  redrawUnion: 0.3,
  /** A minimal edit of a sequence changes only its end. */
  editSequenceEnd: 0.6,
  /** A pooled constant is spliced into a sequence. */
  spliceConstant: 0.15,
  /** An inserted element duplicates an existing one. */
  insertDuplicate: 0.15,
  /** An element is inserted at its sorted position. */
  insertInOrder: 0.6,
  /** Truncation keeps the prefix and not the suffix. */
  keepPrefix: 0.7,
  /** A sum-preserving edit moves an amount of 1. */
  unitTransfer: 0.5,
  /** The sequence is sorted after a sum-preserving edit. */
  sortAfterTransfer: 0.5,
  /** A copy comes from `comparedNodes` and not from `sameTypeNodes`. */
  copyFromComparedNode: 0.85,
  /** A string edit yields a near duplicate, if the string was copied and if it was not. */
  nearDuplicateOfCopy: 0.5,
  nearDuplicate: 0.1,
  /** A new string element is a near duplicate of an existing one. */
  insertNearDuplicate: 0.25,
  /** A string is replaced with an edited copy of a related one, in addition to `VALUE_THRESHOLDS.copyOtherBelow`. */
  copyString: 0.12,
  /** A string is redrawn, in addition to `VALUE_THRESHOLDS.redrawCompoundAbove`. */
  redrawString: 0.08,
} as const;
/** Thresholds on one uniform draw that selects between copying, editing and redrawing a value. */
const VALUE_THRESHOLDS = {
  copyNumberBelow: 0.2,
  copyOtherBelow: 0.08,
  redrawCompoundAbove: 0.94,
  redrawScalarAbove: 0.55,
} as const;
/** A collection grows if the draw that selects its edit is below this threshold. */
const GROWTH_THRESHOLDS = {
  /** A set or map without a size bound that has reached its typical size. */
  largeUnbounded: 0.12,
  default: 0.22,
} as const;
/** Numbers of elements that `editSequenceEnd` removes, chosen uniformly. */
const END_REMOVAL_COUNTS = [0, 0, 1, 1, 2];
const MAX_APPENDED_ELEMENTS = 2;
/** Thresholds on one uniform draw that selects the edit of a sequence that does not grow. */
const SEQUENCE_THRESHOLDS = {
  repeatSliceBelow: 0.27,
  truncateBelow: 0.32,
  removeBelow: 0.4,
  copyElementBelow: 0.45,
  swapBelow: 0.49,
  preserveSumBelow: 0.6,
  mutateAndSortAbove: 0.9,
} as const;
const MAX_REPEATED_SLICE_LENGTH = 3;
/** Thresholds on one uniform draw that selects the edit of a set or map that does not grow. */
const SET_OR_MAP_THRESHOLDS = {
  removeBelow: 0.4,
  mutateMapValueAbove: 0.5,
} as const;
/** Thresholds on one uniform draw that selects the crossover operator. Scaling takes the rest. */
const CROSSOVER_THRESHOLDS = {
  swapBelow: 0.2,
  affineBelow: 0.7,
} as const;
/** Maximum magnitudes of the numerator and denominator of the factor in an affine combination. */
const AFFINE_FACTOR_LIMITS = {
  numerator: 4,
  denominator: 3,
} as const;
/** Maximum numerator and denominator of a scaling factor. */
const MAX_SCALING_TERM = 9;

/**
 * Mutation and crossover operators on input values. Results are well typed, but may violate the precondition and
 * invariants.
 */
export class Mutator extends ValueGenerator {
  private currentInputs: readonly Value[] = [];

  constructor(
    private readonly roots: readonly InputNode[],
    random: Random,
  ) {
    super(random);
  }

  drawInputs(): Value[] {
    return this.roots.map((node) => this.drawValue(node));
  }

  /** Returns `values` with the variable at `index` mutated. By default `index` is random. */
  mutateInputs(values: readonly Value[], index: number = this.random.nextInt(0, values.length - 1)): Value[] {
    const changed = values.slice();
    this.currentInputs = values;
    if (index < values.length && index >= 0) changed[index] = this.mutateValue(this.roots[index]!, values[index]!);
    return changed;
  }

  /**
   * Replaces one variable with a minimally edited copy of a related value, for code that compares the two. Falls back
   * to `mutateInputs`.
   */
  copyAndMutate(values: readonly Value[]): Value[] {
    const node = this.random.pickElement(this.roots);
    this.currentInputs = values;
    const copied = node && this.copyRelatedValue(node);
    return copied === undefined
      ? this.mutateInputs(values)
      : values.with(node.index, this.editValue(node, copied, true));
  }

  /** Returns a random value for `node`, or a value copied from a related node in `values`. */
  drawRelatedValue(node: InputNode, values: readonly Value[]): Value {
    this.currentInputs = values;
    return this.drawOrCopyValue(node);
  }

  private drawOrCopyValue(node: InputNode): Value {
    return (
      (this.random.nextBoolean(PROBABILITIES.copyNewElement) ? this.copyRelatedValue(node) : undefined) ??
      this.drawValue(node, 1)
    );
  }

  private drawNewElement(node: InputNode, sibling: Value | undefined): Value {
    return this.tryNearDuplicate(node, sibling, PROBABILITIES.insertNearDuplicate) ?? this.drawOrCopyValue(node);
  }

  private mutateValue(node: InputNode, value: Value): Value {
    const { random } = this;
    if (node.isString) {
      const copied = random.nextBoolean(PROBABILITIES.copyString) ? this.copyRelatedValue(node) : undefined;
      if (copied !== undefined) return this.editValue(node, copied, true);
      if (random.nextBoolean(PROBABILITIES.redrawString)) return this.drawValue(node);
    }
    const randomDraw = random.nextFloat();
    if (node.patterns.length > 0 && random.nextBoolean(PROBABILITIES.redrawPatternText)) return this.drawValue(node);
    if (randomDraw < (node.isNumeric ? VALUE_THRESHOLDS.copyNumberBelow : VALUE_THRESHOLDS.copyOtherBelow)) {
      const copied = this.copyRelatedValue(node);
      if (copied !== undefined)
        return random.nextBoolean(PROBABILITIES.exactCopy) ? copied : this.editValue(node, copied, true);
    }
    return randomDraw >
      (node.children.length > 0 ? VALUE_THRESHOLDS.redrawCompoundAbove : VALUE_THRESHOLDS.redrawScalarAbove) ||
      node.choices
      ? this.drawValue(node)
      : this.editValue(node, value, false);
  }

  private editValue(node: InputNode, value: Value, isMinimalEdit: boolean): Value {
    const probability = isMinimalEdit ? PROBABILITIES.nearDuplicateOfCopy : PROBABILITIES.nearDuplicate;
    const nearDuplicate = this.tryNearDuplicate(node, value, probability);
    if (nearDuplicate !== undefined) return nearDuplicate;
    switch (node.kind) {
      case 'int':
      case 'real':
        return this.offsetNumber(node, value as Num, isMinimalEdit ? this.random.nextSign() : this.drawOffset(node));
      case 'union':
        return this.random.nextBoolean(PROBABILITIES.redrawUnion)
          ? this.drawValue(node)
          : this.mutateValue(resolveUnionMember(node, value), value);
      case 'record': {
        if (!(value instanceof RecordValue)) return this.drawValue(node);
        const i = this.random.nextInt(0, value.fields.length - 1);
        return new RecordValue(
          value.names,
          value.fields.with(i, this.mutateValue(node.children[i]!, value.fields[i]!)),
        );
      }
      case 'seq':
        if (isMinimalEdit && this.random.nextBoolean(PROBABILITIES.editSequenceEnd))
          return this.editSequenceEnd(node, value as readonly Value[]);
        return this.editSequence(node, value as readonly Value[]);
      case 'set':
      case 'map':
        return this.editSetOrMap(node, value as SetValue | MapValue);
      default:
        return this.drawValue(node);
    }
  }

  private drawOffset(node: InputNode): number {
    return (
      this.random.nextSign() *
      (1 + this.random.nextLogUniform(Math.floor(Math.min(node.high - node.low, node.typicalMagnitude) / 2)))
    );
  }

  private offsetNumber(node: InputNode, value: Num, offset: number): Num {
    const moved = add(
      roundToScale(value, REAL_SCALE),
      node.kind === 'real' && this.random.nextBoolean(PROBABILITIES.fractionalOffset)
        ? createRatio(offset, REAL_SCALE)
        : offset,
    );
    const isUnbounded = (offset > 0 ? node.high : -node.low) === Infinity;
    return isUnbounded && Math.abs(toDouble(moved)) > node.maxMagnitude ? value : clampToNode(node, moved);
  }

  private shouldGrow(node: InputNode, size: number, randomDraw: number): boolean {
    const { high, maxMagnitude, low, typicalMagnitude } = node.sizeNode!;
    // Unbounded sets and maps grow less often, or random walks would drift to large collections that are slow to run
    // and hard to read.
    const growthThreshold =
      high === Infinity && size >= typicalMagnitude && node.kind !== 'seq'
        ? GROWTH_THRESHOLDS.largeUnbounded
        : GROWTH_THRESHOLDS.default;
    return (
      size === 0 ||
      size < low ||
      (randomDraw < growthThreshold && size < Math.min(high, maxMagnitude, MAX_COLLECTION_SIZE))
    );
  }

  /**
   * Edits only the last elements of `items`: a sequence comparison executes the most iterations when its operands share
   * a long prefix.
   */
  private editSequenceEnd(node: InputNode, items: readonly Value[]): Value {
    const { random } = this;
    const prefix = items.slice(0, Math.max(0, items.length - random.pickElement(END_REMOVAL_COUNTS)));
    return [
      ...prefix,
      ...Array.from({ length: random.nextInt(0, MAX_APPENDED_ELEMENTS) }, () =>
        this.drawOrCopyValue(node.children[0]!),
      ),
    ];
  }

  private editSequence(node: InputNode, items: readonly Value[]): Value {
    const { random } = this;
    const element = node.children[0]!;
    const randomDraw = random.nextFloat();
    const i = random.nextInt(0, items.length - 1);
    if (node.constantPool.length > 0 && random.nextBoolean(PROBABILITIES.spliceConstant)) {
      const index = random.pickElement([0, i, items.length]);
      return items.toSpliced(
        index,
        random.pickElement([0, items.length >> 1]),
        ...getItems(random.pickElement(node.constantPool)),
      );
    }
    if (this.shouldGrow(node, items.length, randomDraw)) {
      const item =
        items.length > 0 && random.nextBoolean(PROBABILITIES.insertDuplicate)
          ? items[i]!
          : this.drawNewElement(element, items[i]);
      const keepsOrder = element.kind !== 'char' && random.nextBoolean(PROBABILITIES.insertInOrder);
      const index = keepsOrder ? binarySearch(items, item) : random.nextInt(0, items.length);
      return items.toSpliced(index < 0 ? ~index : index, 0, item);
    }
    if (randomDraw < SEQUENCE_THRESHOLDS.repeatSliceBelow && items.length < node.sizeNode!.maxMagnitude)
      return items.toSpliced(i, 0, ...items.slice(i, i + random.nextInt(1, MAX_REPEATED_SLICE_LENGTH)));
    if (randomDraw < SEQUENCE_THRESHOLDS.truncateBelow)
      return random.nextBoolean(PROBABILITIES.keepPrefix) ? items.slice(0, i) : items.slice(i);
    if (randomDraw < SEQUENCE_THRESHOLDS.removeBelow) return items.toSpliced(i, 1);
    const j = random.nextBoolean(PROBABILITIES.adjacentElement)
      ? (i + 1) % items.length
      : random.nextInt(0, items.length - 1);
    if (randomDraw < SEQUENCE_THRESHOLDS.copyElementBelow) return items.with(i, items[j]!);
    if (randomDraw < SEQUENCE_THRESHOLDS.swapBelow) return items.with(i, items[j]!).with(j, items[i]!);
    if (randomDraw < SEQUENCE_THRESHOLDS.preserveSumBelow && element.isNumeric && !element.choices) {
      // Add to one element what is subtracted from another, which preserves a constraint on the sum.
      const moved = this.offsetNumber(
        element,
        items[i] as Num,
        random.nextBoolean(PROBABILITIES.unitTransfer) ? random.nextSign() : this.drawOffset(element),
      );
      const other = clampToNode(element, subtract(add(items[j] as Num, items[i] as Num), moved));
      const changed = items.with(i, moved).with(j, other);
      return random.nextBoolean(PROBABILITIES.sortAfterTransfer) ? changed.sort(compareValues) : changed;
    }
    const changed = items.with(i, this.mutateValue(element, items[i]!));
    return randomDraw > SEQUENCE_THRESHOLDS.mutateAndSortAbove && element.isNumeric
      ? changed.sort(compareValues)
      : changed;
  }

  private editSetOrMap(node: InputNode, value: SetValue | MapValue): Value {
    const { random } = this;
    const keys = getItems(value);
    const randomDraw = random.nextFloat();
    const i = random.nextInt(0, keys.length - 1);
    const isMap = value instanceof MapValue;
    if (this.shouldGrow(node, keys.length, randomDraw)) {
      return insertEntry(
        value,
        this.drawNewElement(node.children[0]!, keys[i]),
        isMap ? this.drawOrCopyValue(node.children[1]!) : null,
      );
    }
    if (randomDraw < SET_OR_MAP_THRESHOLDS.removeBelow) return removeEntry(value, i);
    if (isMap && randomDraw > SET_OR_MAP_THRESHOLDS.mutateMapValueAbove)
      return new MapValue(keys, value.values.with(i, this.mutateValue(node.children[1]!, value.values[i]!)));
    return insertEntry(
      removeEntry(value, i),
      this.mutateValue(node.children[0]!, keys[i]!),
      isMap ? value.values[i]! : null,
    );
  }

  private copyRelatedValue(node: InputNode): Value | undefined {
    const { random } = this;
    const sources =
      node.comparedNodes.length > 0 && random.nextBoolean(PROBABILITIES.copyFromComparedNode)
        ? node.comparedNodes
        : node.sameTypeNodes;
    if (sources.length === 0 || node.choices) return undefined;
    const value = this.sampleNodeValue(random.pickElement(sources));
    if (value === undefined) return undefined;
    return node.isNumeric
      ? isNum(value)
        ? clampToNode(node, value)
        : undefined
      : matchesNodeKind(node, value)
        ? value
        : undefined;
  }

  /** Returns a random one of the values that `currentInputs` has at `node`. */
  private sampleNodeValue(node: InputNode): Value | undefined {
    if (!node.parent) return this.currentInputs[node.index];
    const parentValue = this.sampleNodeValue(node.parent);
    if (parentValue === undefined) return undefined;
    if (node.parent.kind === 'union') return matchesNodeKind(node, parentValue) ? parentValue : undefined;
    if (parentValue instanceof RecordValue) return parentValue.fields[node.index];
    if (node.index < 0) return getItems(parentValue).length;
    return this.random.pickElement(
      parentValue instanceof MapValue && node.index === 1 ? parentValue.values : getItems(parentValue),
    );
  }

  /**
   * Changes several numbers at once, using operators that tend to preserve equations: an affine combination of `values`
   * and `other`, scaling by a common factor, or swapping two variables.
   */
  crossOver(values: readonly Value[], other: readonly Value[]): Value[] {
    const { random, roots } = this;
    const randomDraw = random.nextFloat();
    const first = random.pickElement(roots);
    const second = first && random.pickElement(first.sameTypeNodes);
    if (
      randomDraw < CROSSOVER_THRESHOLDS.swapBelow &&
      second &&
      !second.parent &&
      !first.isNumeric === !second.isNumeric
    ) {
      const convertValue = (node: InputNode, from: InputNode): Value =>
        node.isNumeric ? clampToNode(node, values[from.index] as Num) : values[from.index]!;
      return values.with(first.index, convertValue(first, second)).with(second.index, convertValue(second, first));
    }
    const factor =
      randomDraw < CROSSOVER_THRESHOLDS.affineBelow
        ? createRatio(
            random.nextInt(-AFFINE_FACTOR_LIMITS.numerator, AFFINE_FACTOR_LIMITS.numerator),
            random.nextInt(1, AFFINE_FACTOR_LIMITS.denominator),
          )
        : createRatio(random.nextInt(1, MAX_SCALING_TERM), random.nextInt(1, MAX_SCALING_TERM));
    const combineValues = (node: InputNode, a: Value, b: Value | undefined): Value => {
      if (isSeq(a) && isSeq(b) && node.kind === 'seq')
        return a.map((item, i) => combineValues(node.children[0]!, item, b[i]));
      if (!node.isNumeric || !isNum(b)) return a;
      const moved =
        randomDraw < CROSSOVER_THRESHOLDS.affineBelow
          ? add(a as Num, multiply(factor, subtract(b, a as Num)))
          : multiply(a as Num, factor);
      return Math.abs(toDouble(moved)) > node.maxMagnitude ? a : clampToNode(node, roundToScale(moved, REAL_SCALE));
    };
    return values.map((value, i) => combineValues(roots[i]!, value, other[i]));
  }
}
