// Stochastic local search in the style of WalkSAT, with moves found by backward propagation through the violated
// condition.
import {
  EvaluationLimitError,
  MAX_EVALUATION_STEPS,
  meter,
  runWithStepBudget,
  tryWithinStepLimit,
} from '../../logic/limits.js';
import type { ExactInterval } from '../../logic/analysis/interval.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getChildren } from '../../logic/terms/traverse.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import { areValuesEqual, type Value } from '../../logic/values/value.js';
import { MAX_COLLECTION_SIZE, matchesNodeKind, type InputNode } from '../input-model/input-node.js';
import type { Mutator } from '../input-model/mutator.js';
import { ProvenanceScope } from '../input-model/provenance-scope.js';
import type { Random } from '../random.js';
import { propagateRange } from './propagate-range.js';
import { propagateTruth } from './propagate-truth.js';
import { propagateSize, propagateValue } from './propagate-value.js';
import type { RepairContext } from './repair-context.js';

/** Maximum number of terms that one move visits. */
const FUEL_PER_MOVE = 150;
/** The search stops after this many rounds in which propagation found no move. */
const MAX_FAILED_MOVES = 3;
const MAX_CANDIDATE_REPAIR_STEPS = 200_000;
/** Probability that a round repairs the first violated condition and not the last. */
const SOURCE_ORDER_PROBABILITY = 0.7;
/** Attempts to perturb an input variable by mutation. */
const MUTATION_ATTEMPTS = 3;
/** Attempts to perturb any other term by drawing a new value. */
const REDRAW_ATTEMPTS = 2;

/**
 * While a condition is not true, propagates its target value backward to an input variable and changes that variable.
 */
export class LocalSearchSolver implements RepairContext {
  readonly random: Random;
  private values: readonly Value[] = [];
  private fuel: number = 0;
  private fixedValues: ReadonlyMap<Variable, Value> | undefined;

  constructor(
    private readonly variables: readonly Variable[],
    private readonly roots: readonly InputNode[],
    readonly mutator: Mutator,
  ) {
    this.random = mutator.random;
  }

  /**
   * Returns values near `start` that satisfy all `conditions`, or `undefined` if none are found in `maxRounds`. Earlier
   * conditions are usually repaired first. `fixedValues` replace those of `start`, and no move changes them.
   */
  repairValues(
    conditions: readonly Term[],
    start: readonly Value[],
    maxRounds: number,
    fixedValues?: ReadonlyMap<Variable, Value>,
  ): readonly Value[] | undefined {
    this.fixedValues = fixedValues;
    this.values = this.applyFixedValues(start, fixedValues);
    let failedMoveCount = 0;
    for (let round = 0; round <= maxRounds && failedMoveCount < MAX_FAILED_MOVES; round++) {
      const scope = ProvenanceScope.fromInputs(this.variables, this.roots, this.values);
      const orderedConditions = this.random.nextBoolean(SOURCE_ORDER_PROBABILITY)
        ? conditions
        : conditions.toReversed();
      const { steps } = meter;
      const violated = orderedConditions.find((condition) => scope.evaluateTerm(condition) !== true);
      // Each move would evaluate the condition up to the limit again.
      if (meter.steps > Math.min(meter.ceiling, steps + MAX_EVALUATION_STEPS)) return undefined;
      if (!violated) {
        return this.values.every((value, i) => conformsToType(value, this.variables[i]!.type))
          ? this.values
          : undefined;
      }
      this.fuel = FUEL_PER_MOVE;
      if (this.propagateTruth(violated, true, scope)) continue;
      failedMoveCount++;
      this.fuel = FUEL_PER_MOVE;
      this.perturbValue(violated, scope);
    }
    return undefined;
  }

  /** Like `repairValues`, for an optional candidate: the search ends after `MAX_CANDIDATE_REPAIR_STEPS`. */
  repairCandidate(
    conditions: readonly Term[],
    start: readonly Value[],
    maxRounds: number,
  ): readonly Value[] | undefined {
    const values = runWithStepBudget(MAX_CANDIDATE_REPAIR_STEPS, () =>
      tryWithinStepLimit(() => this.repairValues(conditions, start, maxRounds), undefined),
    );
    return values instanceof EvaluationLimitError ? undefined : values;
  }

  /** Returns random values with `fixedValues` in place. Some of the others are copied from parts of the fixed ones. */
  drawStartValues(fixedValues?: ReadonlyMap<Variable, Value>): readonly Value[] {
    const values = this.applyFixedValues(this.mutator.drawInputs(), fixedValues);
    if (!fixedValues) return values;
    return this.roots.map((node, i) =>
      fixedValues.has(this.variables[i]!) ? values[i]! : this.mutator.drawRelatedValue(node, values),
    );
  }

  private applyFixedValues(
    values: readonly Value[],
    fixedValues: ReadonlyMap<Variable, Value> | undefined,
  ): readonly Value[] {
    return fixedValues
      ? this.variables.map((variable, i) =>
          fixedValues.has(variable) ? (fixedValues.get(variable) as Value) : values[i]!,
        )
      : values;
  }

  private isFixed(node: InputNode): boolean {
    return this.fixedValues?.has(this.variables[node.index]!) ?? false;
  }

  propagateTruth(term: Term, truth: boolean, scope: ProvenanceScope): boolean {
    return this.fuel-- > 0 && propagateTruth(this, term, truth, scope);
  }

  propagateRange(term: Term, range: ExactInterval, scope: ProvenanceScope): boolean {
    return this.fuel-- > 0 && propagateRange(this, term, range, scope);
  }

  propagateSize(term: Term, size: number, scope: ProvenanceScope): boolean {
    return this.fuel-- > 0 && size >= 0 && size <= MAX_COLLECTION_SIZE && propagateSize(this, term, size, scope);
  }

  propagateValue(term: Term, value: Value, scope: ProvenanceScope): boolean {
    if (this.fuel-- <= 0) return false;
    const provenance = term.kind === 'variable' ? scope.getProvenance(term.variable) : undefined;
    if (provenance?.kind !== 'input') return propagateValue(this, term, value, scope);
    const { node } = provenance;
    if (this.isFixed(node) || !isAssignable(node, value) || areValuesEqual(value, this.values[node.index]!))
      return false;
    this.values = this.values.with(node.index, value);
    return true;
  }

  perturbValue(term: Term, scope: ProvenanceScope): boolean {
    if (this.fuel-- <= 0 || term.kind === 'constant') return false;
    const provenance = term.kind === 'variable' ? scope.getProvenance(term.variable) : undefined;
    if (provenance?.kind === 'input') {
      if (this.isFixed(provenance.node)) return false;
      const { index } = provenance.node;
      return retryMove(MUTATION_ATTEMPTS, () =>
        this.propagateValue(term, this.mutator.mutateInputs(this.values, index)[index]!, scope),
      );
    }
    const node = this.random.pickElement(scope.resolveNodes(term));
    if (node && retryMove(REDRAW_ATTEMPTS, () => this.propagateValue(term, this.drawValue(node), scope))) return true;
    if (provenance)
      return provenance.kind === 'alias'
        ? this.perturbValue(provenance.term, provenance.scope)
        : !!provenance.domain && this.perturbValue(provenance.domain, scope);
    return this.random.toShuffled(getChildren(term)).some((child) => this.perturbValue(child, scope));
  }

  drawValue(node: InputNode): Value {
    return this.mutator.drawRelatedValue(node, this.values);
  }
}

/** Calls `move` until it returns true, at most `maxAttempts` times. Returns false if it never does. */
function retryMove(maxAttempts: number, move: () => boolean): boolean {
  for (let attempt = 0; attempt < maxAttempts; attempt++) if (move()) return true;
  return false;
}

function isAssignable(node: InputNode, value: Value): boolean {
  if (node.isNumeric && typeof value === 'number') return value >= node.low && value <= node.high;
  return matchesNodeKind(node, value);
}
