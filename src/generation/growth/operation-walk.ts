// Validity-preserving steps from one case to the next: new arguments, and the process's own operation.
import { printType } from '../../logic/terms/print.js';
import { getUnionMembers, type Type } from '../../logic/terms/type.js';
import { getItems } from '../../logic/values/items.js';
import { add, isNum } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import type { InputNode } from '../../solving/input-model/input-node.js';
import { getValueSlots } from '../../solving/input-model/value-slots.js';
import type { CompiledSpace } from '../model/compiled-space.js';

/** Probability that an argument is taken from the elements of the other inputs, and not drawn. */
const ELEMENT_PROBABILITY = 0.8;
/** An index into a collection is halved up to this many times, so that the first indices are also frequent. */
const MAX_INDEX_SHIFT = 8;
const ELEMENT_OFFSETS = [0, 0, 1, -1];

function getTypeKey(type: Type): string {
  return getUnionMembers(type)
    .filter(({ kind }) => kind !== 'nil')
    .map((member) => printType(member))
    .join();
}

export class OperationWalk {
  /** For each input, the index of the result that can replace it, or -1. */
  private readonly resultIndices: readonly number[];

  /** The scalars that are inputs, or fields of an input that is not recursive. */
  private readonly argumentNodes: readonly InputNode[];

  constructor(private readonly compiledSpace: CompiledSpace) {
    const { space, inputModel, valueConstructor } = compiledSpace;
    this.argumentNodes = inputModel.roots
      .flatMap((root) =>
        root.kind === 'record' && !valueConstructor.pool.containsRecursion(root) ? root.children : [root],
      )
      .filter((node) => node.children.length === 0 || node.isString);
    const resultKeys: (string | undefined)[] = space.outputs?.variables.map(({ type }) => getTypeKey(type)) ?? [];
    // Stores are last among both the inputs and the results, so they are matched from the end.
    this.resultIndices = inputModel.roots
      .toReversed()
      .map((node) => {
        const index = node.children.length > 0 && !node.isString ? resultKeys.lastIndexOf(getTypeKey(node.type)) : -1;
        if (index >= 0) resultKeys[index] = undefined;
        return index;
      })
      .reverse();
  }

  /** True if the process returns or stores a value that can be its next input. */
  get hasOperation(): boolean {
    return this.resultIndices.some((index) => index >= 0);
  }

  get hasArgument(): boolean {
    return this.argumentNodes.length > 0;
  }

  /** Returns `values` with a new value for one scalar outside the collections, if any. The result may be invalid. */
  varyArgument(values: readonly Value[]): readonly Value[] {
    const { random, mutator, inputModel } = this.compiledSpace;
    const node = random.pickElement(this.argumentNodes);
    if (!node) return values;
    const sourceNodes = node.comparedNodes.length > 0 ? node.comparedNodes : node.sameTypeNodes;
    const slots = getValueSlots(inputModel.roots, values);
    const sources = slots.filter((slot) => sourceNodes.includes(slot.node) && !this.argumentNodes.includes(slot.node));
    const isIndex = node.comparedNodes.some(({ index }) => index < 0);
    const source = !isIndex && random.nextBoolean(ELEMENT_PROBABILITY) ? random.pickElement(sources)?.value : undefined;
    const collectionNode = node.comparedNodes.find(({ index }) => index < 0)?.parent;
    const collection = collectionNode && slots.find((slot) => slot.node === collectionNode)?.value;
    let argument =
      source ??
      (collection
        ? random.nextInt(0, getItems(collection).length) >> random.nextLogUniform(MAX_INDEX_SHIFT)
        : mutator.drawValue(node));
    if (isNum(argument) && node.type.kind !== 'given') argument = add(argument, random.pickElement(ELEMENT_OFFSETS));
    return slots.find((slot) => slot.node === node)?.replaceValue(argument) ?? values;
  }

  /** Returns `values` with the `results` of the process in place of the inputs that they can replace. */
  applyResults(values: readonly Value[], results: readonly Value[]): readonly Value[] {
    return this.resultIndices.map((resultIndex, i) => (resultIndex < 0 ? values[i] : results[resultIndex]) as Value);
  }
}
