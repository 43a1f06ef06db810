// Bottom-up generation for recursive types: the subvalues of valid inputs are the parts of larger ones.
import { combineHashes, hashValue } from '../../logic/values/hash.js';
import type { Value } from '../../logic/values/value.js';
import { resolveUnionMember, type InputNode } from '../input-model/input-node.js';
import { getComponents } from '../input-model/value-slots.js';
import type { Random } from '../random.js';

/** Maximum number of shapes with the same depth and `rootHash`. A new shape then replaces a random one. */
const SHAPES_PER_CLASS = 12;
/** Ratio of the successive depths that `pickBySize` examines. */
const DEPTH_RATIO = 0.9;

/** `size` and `depth` count only subvalues of a recursive type. The hashes ignore numbers and strings. */
interface ShapeMeasures {
  readonly size: number;
  readonly depth: number;
  readonly hash: number;
  /** Also ignores the nested subvalues of a recursive type. */
  readonly rootHash: number;
  /** The `rootHash` of each outermost subvalue of a recursive type. */
  readonly childHashes: readonly number[];
}

export interface Shape extends ShapeMeasures {
  readonly value: Value;
}

/** Returns the direct components of `value`, each with its node. The member of a union counts as its component. */
export function getShapeComponents(node: InputNode, value: Value): (readonly [InputNode, Value])[] {
  return node.kind === 'union' ? [[resolveUnionMember(node, value), value]] : getComponents(node, value);
}

/** The shapes of the recursive types of an input model, by node and depth. */
export class ShapePool {
  /** Has a key for each node that is its own descendant. */
  private readonly shapesByNode = new Map<InputNode, Map<number, Shape[]>[]>();
  /** The nodes that are, or have as a descendant, a recursive node. */
  private readonly enclosingNodes = new Set<InputNode>();

  constructor(
    nodes: readonly InputNode[],
    private readonly random: Random,
  ) {
    for (const node of nodes)
      for (const child of node.children.filter(({ id }) => id <= node.id)) {
        this.shapesByNode.set(child, []);
        for (let ancestor: InputNode | undefined = node; ancestor; ancestor = ancestor.parent)
          this.enclosingNodes.add(ancestor);
      }
  }

  get hasRecursiveType(): boolean {
    return this.shapesByNode.size > 0;
  }

  isRecursive(node: InputNode): boolean {
    return this.shapesByNode.has(node);
  }

  containsRecursion(node: InputNode): boolean {
    return this.enclosingNodes.has(node);
  }

  /** Adds the subvalues of the valid `value` that have a recursive type, and returns the measures of `value`. */
  addShapes(node: InputNode, value: Value): ShapeMeasures {
    const components = getShapeComponents(node, value);
    const label = node.kind === 'choice' ? hashValue(value) : combineHashes(node.id, components.length);
    const measures = { size: 0, depth: 0, hash: label, rootHash: label, childHashes: [] as number[] };
    for (const [child, part] of components) {
      const { size, depth, hash, rootHash, childHashes } = this.addShapes(child, part);
      measures.size += size;
      measures.depth = Math.max(measures.depth, depth);
      measures.hash = combineHashes(measures.hash, hash);
      if (!this.isRecursive(child)) measures.rootHash = combineHashes(measures.rootHash, rootHash);
      for (const childHash of this.isRecursive(child) ? [rootHash] : childHashes) measures.childHashes.push(childHash);
    }
    const classesByDepth = value === null ? undefined : this.shapesByNode.get(node);
    if (!classesByDepth) return measures;
    const shape = { ...measures, value, size: measures.size + 1, depth: measures.depth + 1 };
    const shapes = (classesByDepth[measures.depth] ??= new Map()).getOrInsertComputed(shape.rootHash, () => []);
    if (!shapes.some(({ hash }) => hash === shape.hash))
      shapes[shapes.length < SHAPES_PER_CLASS ? shapes.length : this.random.nextInt(0, SHAPES_PER_CLASS - 1)] = shape;
    return shape;
  }

  /** Returns a random shape of `depth`, if there is one. Each class of root is equally likely. */
  pickByDepth(node: InputNode, depth: number): Shape | undefined {
    const classes = this.shapesByNode.get(node)![depth - 1];
    return classes && this.random.pickElement(this.random.pickElement([...classes.values()]));
  }

  /** Returns a shape with about `size` subvalues. With `isDeep`, prefers one whose depth is close to its size. */
  pickBySize(node: InputNode, size: number, isDeep: boolean): Shape | undefined {
    const maxDepth = Math.min(Math.ceil(size), this.shapesByNode.get(node)!.length);
    const getError = (shape: Shape): number =>
      Math.abs(Math.log(shape.size / size)) + (isDeep ? Math.log(shape.size / shape.depth) : 0);
    let best: Shape | undefined;
    for (let depth = maxDepth; depth > 0; depth = Math.floor(depth * DEPTH_RATIO)) {
      const shape = this.pickByDepth(node, depth);
      if (shape && (!best || getError(shape) < getError(best))) best = shape;
    }
    return best;
  }
}
