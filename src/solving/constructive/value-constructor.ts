// Constructive generation by narrowing: the predicate is evaluated on inputs with holes, which yields constraints. The
// shape is chosen first, and then the scalars, with constraint propagation after each choice.
import type { EvaluationLimitError } from '../../logic/limits.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { combineHashes } from '../../logic/values/hash.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import type { Value } from '../../logic/values/value.js';
import type { InputModel } from '../input-model/input-node.js';
import { ProvenanceScope } from '../input-model/provenance-scope.js';
import type { ValueGenerator } from '../input-model/value-generator.js';
import type { Query } from '../solver.js';
import { tryWithinBudget } from '../step-budget.js';
import { ConstraintStore } from './constraint-store.js';
import { Labeller } from './labeller.js';
import { drawLayout } from './layout.js';
import { createScope } from './partial-evaluator.js';
import { isStuck, mapOutcomes, toGroundValue } from './partial-value.js';
import { PredicateConstraints } from './predicate-constraints.js';
import { ShapeBuilder } from './shape-builder.js';
import { ShapePool } from './shape-pool.js';
import { ValueConstraints } from './value-constraints.js';

/** Builds values of `variables` that satisfy given conditions, at a given size. */
export class ValueConstructor {
  readonly pool: ShapePool;

  constructor(
    private readonly variables: readonly Variable[],
    private readonly inputModel: InputModel,
    readonly generator: ValueGenerator,
  ) {
    this.pool = new ShapePool(inputModel.nodes, generator.random);
  }

  /** True if some variable contains a collection or has a recursive type. */
  get hasStructure(): boolean {
    return this.pool.hasRecursiveType || this.inputModel.nodes.some(({ sizeNode }) => sizeNode);
  }

  /**
   * Makes one attempt at values of about `size` that satisfy `conditions`, and validates them with the evaluator.
   * Returns the error if that takes more than `maxSteps` steps.
   */
  constructValues(
    conditions: readonly Term[],
    size: number,
    maxSteps: number,
    fixedValues?: Query['fixedValues'],
  ): readonly Value[] | EvaluationLimitError | undefined {
    const { variables, generator } = this;
    const { roots } = this.inputModel;
    return tryWithinBudget(maxSteps, () => {
      const store = new ConstraintStore();
      const constraints = new ValueConstraints(store, generator.random);
      const predicates = new PredicateConstraints(constraints);
      const layout = drawLayout(generator.random, size);
      const shapes = new ShapeBuilder(constraints, this.pool, layout, generator.random);
      const partials = variables.map((variable, i) =>
        fixedValues?.has(variable) ? (fixedValues.get(variable) as Value) : shapes.createValue(roots[i]!),
      );
      const scope = createScope(variables, partials);
      const isConsistent =
        store.tryChange(() => conditions.every((condition) => predicates.assumeTerm(condition, true, scope))) &&
        shapes.expandShapes() &&
        new Labeller(constraints, shapes.scalars, layout, shapes.elementCount, generator).labelHoles();
      const values = isConsistent ? mapOutcomes(partials, toGroundValue) : undefined;
      if (isStuck(values) || !this.areValid(values, conditions)) return undefined;
      this.addShapes(values);
      return values;
    });
  }

  /**
   * Makes the recursive parts of the valid `values` available to later constructions. Returns a hash for each pair of
   * the outermost constructor and that of one of its children.
   */
  addShapes(values: readonly Value[]): number[] {
    return this.inputModel.roots
      .filter((node) => this.pool.containsRecursion(node))
      .flatMap((node) => {
        const { rootHash, childHashes } = this.pool.addShapes(node, values[node.index]!);
        return childHashes.map((childHash) => combineHashes(rootHash, childHash));
      });
  }

  private areValid(values: readonly Value[], conditions: readonly Term[]): boolean {
    const scope = ProvenanceScope.fromInputs(this.variables, this.inputModel.roots, values);
    return (
      this.variables.every(({ type }, i) => conformsToType(values[i]!, type)) &&
      conditions.every((condition) => scope.evaluateTerm(condition) === true)
    );
  }
}
