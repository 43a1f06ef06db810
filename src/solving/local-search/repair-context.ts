import type { ExactInterval } from '../../logic/analysis/interval.js';
import type { Term } from '../../logic/terms/term.js';
import type { Value } from '../../logic/values/value.js';
import type { InputNode } from '../input-model/input-node.js';
import type { Mutator } from '../input-model/mutator.js';
import type { ProvenanceScope } from '../input-model/provenance-scope.js';
import type { Random } from '../random.js';

/**
 * Propagates a target for a term's value backward to the input variables, and changes one of them. Each method returns
 * true if it changed a variable. A change is one local search move: it may miss the target or violate another
 * condition.
 */
export interface RepairContext {
  readonly random: Random;
  readonly mutator: Mutator;
  propagateTruth(term: Term, truth: boolean, scope: ProvenanceScope): boolean;
  propagateRange(term: Term, range: ExactInterval, scope: ProvenanceScope): boolean;
  propagateValue(term: Term, value: Value, scope: ProvenanceScope): boolean;
  /** Moves the element count of the collection `term` toward `size`. */
  propagateSize(term: Term, size: number, scope: ProvenanceScope): boolean;
  /** Changes the value of `term` to any other value. */
  perturbValue(term: Term, scope: ProvenanceScope): boolean;
  drawValue(node: InputNode): Value;
}

/** Calls `moves` in random order until one returns true. Returns false if none does. */
export function tryInRandomOrder(random: Random, ...moves: (() => boolean)[]): boolean {
  return random.toShuffled(moves).some((move) => move());
}
