import { getReachableTerms } from '../../../logic/terms/traverse.js';
import { isInteger } from '../../../logic/values/number.js';
import type { EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import type { InferredRelation } from '../../result.js';

/** One follow-up input: `scale` times the source input at index `from`, plus `offset`. */
export interface AffineInput {
  readonly from: number;
  readonly scale: number;
  readonly offset: number;
}

/** A mapping from the inputs of a source run to the inputs of a follow-up run. */
export interface InputTransform {
  readonly kind: Exclude<InferredRelation['kind'], 'prefix'>;
  readonly inputs: readonly AffineInput[];
}

export function applyTransform({ inputs }: InputTransform, input: readonly number[]): number[] {
  return inputs.map(({ from, scale, offset }) => scale * input[from]! + offset + 0);
}

const MAX_BOUNDARY_CONSTANTS = 4;

/** Returns distinct nonzero integer constants of the path conditions, at which behaviour changes. */
function findBoundaryConstants(classes: readonly EquivalenceClass[]): number[] {
  const terms = getReachableTerms(...classes.map(({ condition }) => condition));
  const constants = [...terms].flatMap((term) =>
    term.kind === 'constant' && isInteger(term.value) ? Number(term.value) : [],
  );
  return [...new Set(constants)].filter((value) => value !== 0).slice(0, MAX_BOUNDARY_CONSTANTS);
}

/** Returns candidate transforms for `inputCount` inputs, simplest first within each kind. */
export function generateTransforms(classes: readonly EquivalenceClass[], inputCount: number): InputTransform[] {
  const indexes = Array.from({ length: inputCount }, (_, i) => i);
  // The first input is often a count of the remaining inputs, so one group excludes it.
  const groups =
    inputCount > 1 ? [indexes, ...(inputCount > 2 ? [indexes.slice(1)] : []), ...indexes.map((i) => [i])] : [indexes];
  const createAffineTransforms = (
    kind: InputTransform['kind'],
    scale: number,
    offsets: readonly number[],
  ): InputTransform[] =>
    [...new Set(offsets)].flatMap((offset) =>
      groups.map((group) => ({
        kind,
        inputs: indexes.map((from) => (group.includes(from) ? { from, scale, offset } : { from, scale: 1, offset: 0 })),
      })),
    );
  const createPermutation = (order: readonly number[]): InputTransform => ({
    kind: 'permutation',
    inputs: order.map((from) => ({ from, scale: 1, offset: 0 })),
  });
  const boundaries = findBoundaryConstants(classes);
  return [
    ...createAffineTransforms('shift', 1, [-1, ...boundaries.map((boundary) => -Math.abs(boundary))]),
    ...createAffineTransforms('reflection', -1, [
      ...boundaries.flatMap((boundary) => [2 * boundary, 2 * boundary - 1, 2 * boundary + 1]),
      0,
    ]),
    ...createAffineTransforms('scaling', 2, [0]),
    ...(inputCount > 2 ? [createPermutation([...indexes.slice(1), 0])] : []),
    ...indexes.flatMap((i) => indexes.slice(i + 1).map((j) => createPermutation(indexes.with(i, j).with(j, i)))),
  ];
}
