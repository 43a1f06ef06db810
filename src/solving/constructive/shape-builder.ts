// Chooses the shape of the inputs: the sizes of collections, the members of unions, and the subvalues of recursive types.
import { chargeSteps } from '../../logic/limits.js';
import { RecordValue, type Value } from '../../logic/values/value.js';
import { MAX_COLLECTION_SIZE, type InputNode } from '../input-model/input-node.js';
import type { Random } from '../random.js';
import type { Layout } from './layout.js';
import { Hole, PartialCollection, PartialRecord, type PartialValue } from './partial-value.js';
import { getShapeComponents, type Shape, type ShapePool } from './shape-pool.js';
import type { ValueConstraints } from './value-constraints.js';

/** Reals are multiples of a power of 2, so that their sums are exact in a double. */
const REAL_UNITS = { wide: 1 / 4, narrow: 1 / 64, maxNarrowWidth: 4 } as const;
/** The sizes of nested collections, chosen uniformly. */
const NESTED_SIZES = [0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5];
/** The sizes of a collection of children in a new recursive value, chosen uniformly. */
const CHILD_COUNTS = [1, 1, 2, 2, 2, 3, 3, 3, 4, 5];
/** The divisors of the target size that give the size of a child of a new recursive value, chosen uniformly. */
const CHILD_SIZE_DIVISORS = [1, 1.5, 2, 2, 3];
/** A recursive value is a new root over pooled shapes, a pooled shape with one part replaced, or a pooled shape. */
const GROWTH_THRESHOLDS = { composeBelow: 0.65, graftBelow: 0.9 } as const;
/** Number of levels by which constraints may force a new recursive value to exceed its planned depth. */
const MAX_EXTRA_DEPTH = 3;
/** Probability that a child has the shape of its previous sibling, which satisfies any constraint that they agree. */
const REPEAT_PROBABILITY = 0.3;
const SHAPE_STEPS = 4;

/** An element of an outermost collection, or one subvalue of a recursive value. Its scalars are labelled together. */
export interface Element {
  /** The index in the outermost collection, or -1. */
  readonly index: number;
  readonly collectionSize: number;
  /** Elements are labelled in ascending order of this random number. */
  readonly order: number;
  scalarCount: number;
}

/** Where a hole is in the inputs. */
interface Context {
  readonly element?: Element | undefined;
  /** Inside a new recursive value: the depth of its children. */
  readonly childDepth?: number | undefined;
}

export class ScalarHole extends Hole {
  /** The number of scalars of `element` that precede this one. */
  readonly ordinal: number;

  constructor(
    node: InputNode,
    readonly element: Element | undefined,
  ) {
    super(node);
    this.ordinal = element && node.kind !== 'choice' ? element.scalarCount++ : 0;
  }
}

export class ShapeBuilder {
  readonly scalars: ScalarHole[] = [];
  /** Number of collection elements and recursive subvalues. */
  elementCount: number = 0;
  private readonly pendingShapes: (readonly [Hole, Context])[] = [];
  private readonly collections: (readonly [InputNode, PartialCollection])[] = [];
  /** Number of positions of the current pooled shape that precede the one to replace. */
  private graftCountdown: number = -1;
  private previousChild: { readonly node: InputNode; readonly shape: Shape } | undefined;

  constructor(
    private readonly constraints: ValueConstraints,
    private readonly pool: ShapePool,
    private readonly layout: Layout,
    private readonly random: Random,
  ) {}

  createValue(node: InputNode, context: Context = {}): PartialValue {
    chargeSteps(SHAPE_STEPS);
    if (!this.pool.isRecursive(node)) return this.createOuterLayer(node, context);
    if (context.childDepth === undefined)
      return this.growValue(node, context.element ? this.random.pickElement(NESTED_SIZES) : this.layout.size);
    const { previousChild } = this;
    const isRepeated =
      previousChild?.node === node && context.childDepth > 0 && this.random.nextBoolean(REPEAT_PROBABILITY);
    const shape = isRepeated ? previousChild.shape : this.pool.pickByDepth(node, context.childDepth);
    this.previousChild = shape && { node, shape };
    return shape ? this.copyShape(node, shape.value) : this.createRoot(node, context.childDepth - 1);
  }

  /** Expands every collection and union, including those that this creates. Returns false on a conflict. */
  expandShapes(): boolean {
    for (const [hole, context] of this.pendingShapes)
      if ((context.childDepth ?? 0) < -MAX_EXTRA_DEPTH) return false;
      else if (
        hole.value === undefined &&
        !(hole.size ? this.expandCollection(hole, context) : this.expandUnion(hole, context))
      )
        return false;
    return true;
  }

  private createElement(index: number = -1, collectionSize: number = 0): Element {
    this.elementCount++;
    this.constraints.store.recordUndo(() => this.elementCount--);
    return { index, collectionSize, order: this.random.nextFloat(), scalarCount: 0 };
  }

  private createOuterLayer(node: InputNode, context: Context): PartialValue {
    if (node.kind === 'record')
      return new PartialRecord(
        node.fieldNames,
        node.children.map((child) => this.createValue(child, this.drawChildContext(child, context))),
      );
    if (this.isScalar(node, context)) return this.createScalar(node, context.element);
    const hole = new Hole(node);
    if (node.sizeNode) hole.size = this.setRange(new Hole(node.sizeNode), MAX_COLLECTION_SIZE);
    this.constraints.store.appendItem(this.pendingShapes, [hole, context]);
    return hole;
  }

  /** A string is drawn whole, unless it is an outermost collection that must be longer than drawn strings are. */
  private isScalar(node: InputNode, { element }: Context): boolean {
    if (node.isString) return !!element || this.layout.size <= node.sizeNode!.maxMagnitude;
    return node.children.length === 0;
  }

  private createScalar(node: InputNode, element: Element | undefined): PartialValue {
    if (node.choices?.length === 1) return node.choices[0]!;
    const hole = new ScalarHole(node, element);
    if (node.isNumeric) this.setRange(hole, Math.max(node.maxMagnitude, MAX_COLLECTION_SIZE));
    this.constraints.store.appendItem(this.scalars, hole);
    return hole;
  }

  private setRange(hole: Hole, maxMagnitude: number): Hole {
    const { low, high, kind } = hole.node;
    if (kind === 'real') hole.unit = high - low <= REAL_UNITS.maxNarrowWidth ? REAL_UNITS.narrow : REAL_UNITS.wide;
    hole.low = Math.ceil((Number.isFinite(low) ? low : -maxMagnitude) / hole.unit) * hole.unit + 0;
    hole.high = Math.floor((Number.isFinite(high) ? high : maxMagnitude) / hole.unit) * hole.unit + 0;
    if (hole.low === hole.high && kind === 'int') hole.value = hole.low;
    return hole;
  }

  /** Lowers the depth of one child of a new recursive value by up to `depthDifference`. */
  private drawChildContext(child: InputNode, context: Context): Context {
    const { childDepth } = context;
    const isChildPosition =
      this.pool.isRecursive(child) || (child.kind === 'union' && this.pool.containsRecursion(child));
    if (childDepth === undefined || childDepth <= 0 || !isChildPosition || this.random.nextBoolean()) return context;
    const difference = Math.min(childDepth, this.layout.isDeep ? Infinity : this.layout.depthDifference);
    return {
      ...context,
      childDepth: childDepth - (this.layout.isDeep ? difference : this.random.nextInt(0, difference)),
    };
  }

  /** Returns a new value of the recursive `node` whose children have about `childDepth`. */
  private createRoot(node: InputNode, childDepth: number): PartialValue {
    return this.createOuterLayer(node, { element: this.createElement(), childDepth });
  }

  private growValue(node: InputNode, size: number): PartialValue {
    const { random, pool } = this;
    const { isDeep } = this.layout;
    const draw = random.nextFloat();
    const isComposed = draw < GROWTH_THRESHOLDS.composeBelow && !isDeep;
    const shape = pool.pickBySize(
      node,
      isComposed ? (size - 1) / random.pickElement(CHILD_SIZE_DIVISORS) : size,
      isDeep,
    );
    if (!shape || isComposed) return this.createRoot(node, shape?.depth ?? 0);
    if (draw >= GROWTH_THRESHOLDS.graftBelow && shape.size >= size) return this.copyShape(node, shape.value);
    const graftDepth = (): number =>
      pool.pickBySize(node, 1 + random.nextInt(0, Math.max(0, size - shape.size)), isDeep)?.depth ?? 0;
    const positionCount = this.countGraftPositions(node, shape.value);
    this.graftCountdown = random.nextInt(0, positionCount - 1);
    return this.copyShape(node, shape.value, undefined, (position) =>
      this.createValue(position, { childDepth: graftDepth() + random.nextInt(0, 1) }),
    );
  }

  /** Returns true if `value` is a leaf of a recursive value, which a larger shape can replace. */
  private isGraftPosition(node: InputNode, value: Value): boolean {
    if (!this.pool.isRecursive(node) && !(node.kind === 'union' && this.pool.containsRecursion(node))) return false;
    const hasSubvalue = (parent: InputNode, part: Value): boolean =>
      getShapeComponents(parent, part).some(
        ([child, item]) =>
          this.pool.isRecursive(child) ||
          (this.pool.containsRecursion(child) && (child.kind === 'union' || hasSubvalue(child, item))),
      );
    return !hasSubvalue(node, value);
  }

  private countGraftPositions(node: InputNode, value: Value): number {
    if (!this.pool.containsRecursion(node)) return 0;
    if (this.isGraftPosition(node, value)) return 1;
    return getShapeComponents(node, value).reduce(
      (count, component) => count + this.countGraftPositions(...component),
      0,
    );
  }

  /** Copies `value` with a new hole for each scalar that is not an enumeration value or a Boolean. */
  private copyShape(
    node: InputNode,
    value: Value,
    outerElement?: Element,
    createGraft?: (node: InputNode) => PartialValue,
  ): PartialValue {
    chargeSteps(SHAPE_STEPS);
    if (createGraft && this.isGraftPosition(node, value)) {
      if (this.graftCountdown-- === 0) return createGraft(node);
      createGraft = undefined;
    }
    if (node.kind === 'choice' || value === null) return value;
    const element = this.pool.isRecursive(node) ? this.createElement() : outerElement;
    if (this.isScalar(node, { element })) return this.createScalar(node, element);
    const parts = getShapeComponents(node, value).map(([child, part]) =>
      this.copyShape(child, part, element, createGraft),
    );
    if (node.kind === 'union') return parts[0]!;
    if (value instanceof RecordValue) return new PartialRecord(value.names, parts);
    const values = node.kind === 'map' ? parts.splice(parts.length / 2) : [];
    const collection = new PartialCollection(
      node.kind as PartialCollection['kind'],
      parts,
      node.kind !== 'seq',
      values,
    );
    this.requireDistinctItems(collection);
    return collection;
  }

  private requireDistinctItems(collection: PartialCollection): boolean {
    if (!collection.isDistinct) return true;
    for (const item of collection.items) if (item instanceof PartialRecord) item.owner = collection;
    return this.constraints.postAllDifferent(collection.items);
  }

  private expandUnion(hole: Hole, context: Context): boolean {
    const { store } = this.constraints;
    const needsRecursion = context.childDepth === undefined ? this.layout.size > 0 : context.childDepth > 0;
    const members = this.random.toShuffled(hole.node.children);
    const isPreferred = (member: InputNode): boolean => this.pool.containsRecursion(member) === needsRecursion;
    return [...members.filter(isPreferred), ...members.filter((member) => !isPreferred(member))].some((member) =>
      store.tryChange(() => store.bindHole(hole, this.createValue(member, context))),
    );
  }

  /** Returns the sizes to try for `hole`: a random one, and then those that an equation between sizes may need. */
  private getCandidateSizes(hole: Hole, { element, childDepth }: Context): number[] {
    const { random, layout } = this;
    const { low, high } = hole.size!;
    const { links } = layout;
    let size =
      layout.hasEqualSizes || this.collections.length === 0
        ? layout.size
        : random.nextInt(layout.size >> 1, layout.size);
    if (links && hole.node.children[0]!.kind === 'record')
      size = Math.max(0, layout.size - (links.isCyclic ? 0 : 1 + links.reach)) * links.fanOut;
    else if (links) size = layout.size;
    if (element) size = links && element.index >= 0 ? links.fanOut : random.pickElement(NESTED_SIZES);
    if (element && element.index >= 0 && links && !links.isCyclic)
      size = Math.min(size, Math.max(0, element.collectionSize - element.index - 1 - links.reach));
    if (childDepth !== undefined && this.pool.containsRecursion(hole.node))
      size = childDepth > 0 ? random.pickElement(CHILD_COUNTS) : 0;
    const otherSizes = this.collections
      .slice(-2)
      .flatMap(([, { items }]) => [items.length, items.length + 1, items.length - 1]);
    const sizes = [size, ...otherSizes, element?.collectionSize ?? size + 1, size >> 1, 2, 1, 0];
    return [...new Set(sizes.map((each) => Math.max(low, Math.min(high, each))))];
  }

  private expandCollection(hole: Hole, context: Context): boolean {
    const { store } = this.constraints;
    return this.getCandidateSizes(hole, context).some((size) =>
      store.tryChange(() => {
        const collection = this.createCollection(hole.node, size, context);
        store.appendItem(this.collections, [hole.node, collection]);
        return (
          store.narrowHole(hole.size!, size, size) &&
          this.requireDistinctItems(collection) &&
          store.bindHole(hole, collection)
        );
      }),
    );
  }

  private createCollection(node: InputNode, size: number, context: Context): PartialCollection {
    const kind = node.kind as PartialCollection['kind'];
    const source =
      kind === 'seq' &&
      this.layout.reusesElements &&
      !context.element &&
      this.collections.find(([other, { items }]) => node.sameTypeNodes.includes(other) && items.length === size);
    if (source) return new PartialCollection(kind, this.random.toShuffled(source[1].items));
    const contexts = Array.from({ length: size }, (_, index) =>
      context.element ? context : { ...context, element: this.createElement(index, size) },
    );
    const [items, values] = node.children.map((child) =>
      contexts.map((each) => this.createValue(child, this.drawChildContext(child, each))),
    );
    return new PartialCollection(kind, items!, kind !== 'seq', values);
  }
}
