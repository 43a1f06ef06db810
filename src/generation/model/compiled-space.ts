import { and, getConjuncts, reference } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { getInvariantPredicate } from '../../logic/values/type-membership.js';
import type { Value } from '../../logic/values/value.js';
import { ValueConstructor } from '../../solving/constructive/value-constructor.js';
import { inferHints } from '../../solving/input-model/infer-hints.js';
import type { InputModel } from '../../solving/input-model/input-node.js';
import { Mutator } from '../../solving/input-model/mutator.js';
import { ProvenanceScope } from '../../solving/input-model/provenance-scope.js';
import { LocalSearchSolver } from '../../solving/local-search/local-search-solver.js';
import { Random } from '../../solving/random.js';
import { GoalSolver } from './goal-solver.js';
import type { InputSpace, SamplingOptions } from './input-space.js';
import { InputValidator } from './input-validator.js';
import { getMagnitudeLimit } from './magnitude-guard.js';

/** An `InputSpace` compiled for search: its input model, mutator, validator and goal solver. */
export class CompiledSpace {
  readonly random: Random;
  readonly extremes: number | undefined;
  readonly inputModel: InputModel;
  /** Maps the variables to their input nodes, without values. */
  readonly scope: ProvenanceScope;
  readonly mutator: Mutator;
  readonly valueConstructor: ValueConstructor;
  readonly goalSolver: GoalSolver;
  /** The conjuncts that every case satisfies: the type invariants of the variables, and the condition of the space. */
  readonly conditions: readonly Term[];
  private readonly validator: InputValidator;

  constructor(
    readonly space: InputSpace,
    {
      seed,
      extremes,
      isTokenBased,
      ignoreMagnitudeLimit,
      onLimitExceeded,
    }: SamplingOptions & { readonly ignoreMagnitudeLimit?: boolean },
  ) {
    const { variables, partitions } = space;
    const condition = and(...variables.map((variable) => getInvariantPredicate(reference(variable))), space.condition);
    const otherTerms = partitions.flatMap(({ guard, resultSubterms }) => [guard, ...resultSubterms]);
    this.conditions = getConjuncts(condition);
    this.extremes = extremes;
    this.random = new Random(seed);
    this.inputModel = inferHints(
      variables,
      partitions.length === 1 ? and(condition, partitions[0]!.guard) : condition,
      otherTerms,
      extremes,
      isTokenBased ? 'token' : extremes === undefined ? 'text' : 'unicode',
    );
    this.mutator = new Mutator(this.inputModel.roots, this.random);
    this.scope = ProvenanceScope.fromInputs(variables, this.inputModel.roots);
    const magnitudeLimit = ignoreMagnitudeLimit
      ? Infinity
      : getMagnitudeLimit(this.inputModel, [condition, ...otherTerms], extremes);
    this.validator = new InputValidator({ ...space, condition }, this.scope, magnitudeLimit, onLimitExceeded);
    const localSearch = new LocalSearchSolver(variables, this.inputModel.roots, this.mutator);
    this.valueConstructor = new ValueConstructor(variables, this.inputModel, this.mutator);
    this.goalSolver = new GoalSolver(variables, this.conditions, localSearch, this.valueConstructor, this.validator);
  }

  /** Returns the index of the partition of `values`, or -1 if they are invalid. See `InputValidator`. */
  findPartitionIndex(values: readonly Value[], likelyPartitionIndex: number = 0): number {
    return this.validator.findPartitionIndex(values, likelyPartitionIndex);
  }

  /** Like `findPartitionIndex`, for a random candidate that may be rejected because it is expensive to evaluate. */
  findCandidatePartitionIndex(values: readonly Value[], likelyPartitionIndex: number): number {
    return this.validator.findCandidatePartitionIndex(values, likelyPartitionIndex);
  }

  isSatisfied(term: Term, values: readonly Value[]): boolean {
    return ProvenanceScope.fromInputs(this.space.variables, this.inputModel.roots, values).evaluateTerm(term) === true;
  }
}
