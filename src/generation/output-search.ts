import { findDirectDefinition } from '../logic/analysis/definitions.js';
import { getEvaluationStepCount } from '../logic/evaluate.js';
import {
  and,
  compare,
  constant,
  getConjuncts,
  isOperation,
  numeral,
  operation,
  reference,
} from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { NAT0, createSetType, getUnionMembers, type Type } from '../logic/terms/type.js';
import { add, isNum, multiply, type Num } from '../logic/values/number.js';
import type { Value } from '../logic/values/value.js';
import { buildInputModel } from '../solving/input-model/input-node.js';
import { Mutator } from '../solving/input-model/mutator.js';
import { ProvenanceScope } from '../solving/input-model/provenance-scope.js';
import { LocalSearchSolver } from '../solving/local-search/local-search-solver.js';
import type { CompiledSpace } from './model/compiled-space.js';
import type { OutputModel } from './model/input-space.js';

const REPAIR_ROUNDS = 12;
/** Number of attempts to move a result further toward each extreme. */
const EXTREME_ITERATIONS = 5;
/** Maximum mutations and evaluator steps for maximizing the size of one result collection. */
const HILL_CLIMB_LIMITS = { mutations: 600, steps: 1_000_000 };
/** Growth of the required improvement from one of these attempts to the next. */
const EXTREME_STEP_FACTOR = 4;
/** Maximum nesting of the record fields that are projected. */
const MAX_PROJECTION_DEPTH = 2;
/** The values that each numeric projection is solved for. */
const TARGET_NUMBERS = [0, 1, -1];

/** Returns the scalar projections of the result `term`: the term itself, its fields, or its size. */
function getProjections(term: Term, type: Type, depth: number = 0): Term[] {
  const [member, ...others] = getUnionMembers(type).filter(({ kind }) => kind !== 'nil');
  if (!member || others.length > 0 || depth > MAX_PROJECTION_DEPTH) return [];
  if (member.kind === 'record') {
    return member.fields.flatMap(({ name, type: field }) =>
      getProjections({ kind: 'field', of: term, name, type: field }, field, depth + 1),
    );
  }
  if (member.kind === 'map') return [operation('card', NAT0, operation('dom', createSetType(member.key), term))];
  if (member.kind === 'seq' || member.kind === 'set')
    return [operation(member.kind === 'seq' ? 'len' : 'card', NAT0, term)];
  return [{ ...term, type: member }];
}

function isSizeProjection(projection: Term): boolean {
  return isOperation(projection, 'len', 'card');
}

/**
 * Output-driven generation for one partition: chooses target results, and solves the defining condition for inputs by
 * local search.
 */
export class OutputSearch {
  private readonly variables: readonly Variable[];
  private readonly localSearch: LocalSearchSolver;
  private readonly createScope: (values: readonly Value[]) => ProvenanceScope;
  /** Each projection of each result, with the constraints that relate it to the inputs. */
  private readonly projections: readonly {
    readonly term: Term;
    readonly constraints: readonly Term[];
    readonly isCopy: boolean;
  }[];

  constructor(
    private readonly compiledSpace: CompiledSpace,
    private readonly outputs: OutputModel,
    private readonly partitionIndex: number,
  ) {
    const roots = buildInputModel(
      [...compiledSpace.space.variables, ...outputs.variables].map(({ type }) => type),
    ).roots.map((node, i) => compiledSpace.inputModel.roots[i] ?? node);
    this.variables = [...compiledSpace.space.variables, ...outputs.variables];
    this.localSearch = new LocalSearchSolver(this.variables, roots, new Mutator(roots, compiledSpace.random));
    this.createScope = (values) => ProvenanceScope.fromInputs(this.variables, roots, values);
    const defining = getConjuncts(outputs.definingConditions[partitionIndex]!);
    const definitions = defining.map((conjunct) => findDirectDefinition(conjunct, outputs.variables));
    this.projections = outputs.variables.flatMap((variable) => {
      const equation = definitions.find((definition) => definition?.unknown === variable)?.value;
      if (equation?.kind === 'constant') return [];
      return getProjections(equation ?? reference(variable), variable.type).map((term) => ({
        term,
        constraints: equation ? [] : defining,
        isCopy: equation?.kind === 'variable',
      }));
    });
  }

  /**
   * Yields inputs for which each projection takes each enumeration value, 0, 1, -1, and extreme values in both
   * directions.
   */
  *coverOutputRange(starts: readonly (readonly Value[])[]): Generator<readonly Value[]> {
    for (const { term, constraints } of this.projections) {
      const node = buildInputModel([term.type]).roots[0]!;
      for (const value of node.choices ?? (node.isNumeric ? TARGET_NUMBERS.filter((n) => n >= node.low) : [])) {
        const solution = this.solveGoal(
          compare('=', term, constant(value, term.type)),
          constraints,
          this.compiledSpace.random.pickElement(starts),
        );
        if (solution) yield solution.inputValues;
      }
      for (const direction of node.isNumeric && !isSizeProjection(term) ? [1, -1] : [])
        yield* this.searchExtreme(term, constraints, direction, starts);
    }
  }

  /**
   * Yields inputs that maximize the size of each computed result collection. Hill climbing by small mutations keeps the
   * values small.
   */
  *maximizeOutputSize(starts: readonly (readonly Value[])[]): Generator<readonly Value[]> {
    const { compiledSpace, partitionIndex } = this;
    for (const { term } of this.projections.filter(
      (projection) => isSizeProjection(projection.term) && !projection.isCopy,
    )) {
      const getOutputSize = (inputValues: readonly Value[]): number => {
        const results =
          compiledSpace.findCandidatePartitionIndex(inputValues, partitionIndex) === partitionIndex &&
          this.outputs.computeResults(inputValues, partitionIndex);
        return results ? Number(this.createScope([...inputValues, ...results]).evaluateTerm(term) ?? -1) : -1;
      };
      const stepLimit = getEvaluationStepCount() + HILL_CLIMB_LIMITS.steps;
      let best = { inputValues: starts[0]!, size: -1 };
      for (let i = 0; i < HILL_CLIMB_LIMITS.mutations && getEvaluationStepCount() < stepLimit; i++) {
        const inputValues = starts[i] ?? compiledSpace.mutator.mutateInputs(best.inputValues);
        const size = getOutputSize(inputValues);
        if (size >= best.size && size >= 0) best = { inputValues, size };
      }
      if (best.size > 0) yield best.inputValues;
    }
  }

  /** Returns inputs that produce a randomly chosen result, or `undefined`. */
  sampleInputs(start: readonly Value[]): readonly Value[] | undefined {
    const { random, mutator } = this.compiledSpace;
    const projection = random.pickElement(this.projections);
    const currentValues = projection && this.appendResults(start);
    const currentValue = currentValues && this.createScope(currentValues).evaluateTerm(projection.term);
    if (!projection || currentValue === undefined)
      return (
        currentValues && this.compiledSpace.goalSolver.repairCandidate([], mutator.mutateInputs(start), REPAIR_ROUNDS)
      );
    const node = buildInputModel([projection.term.type]).roots[0]!;
    const targetValue = isNum(currentValue)
      ? add(currentValue, random.nextSign() * (1 + random.nextLogUniform(Math.ceil(Math.abs(Number(currentValue))))))
      : mutator.drawValue(node);
    return this.solveGoal(
      compare('=', projection.term, constant(targetValue, projection.term.type)),
      projection.constraints,
      mutator.mutateInputs(start),
    )?.inputValues;
  }

  private *searchExtreme(
    term: Term,
    constraints: readonly Term[],
    direction: number,
    starts: readonly (readonly Value[])[],
  ): Generator<readonly Value[]> {
    let best = this.solveGoal(and(), constraints, this.compiledSpace.random.pickElement(starts));
    for (
      let iteration = 0, step = 1;
      best && iteration < EXTREME_ITERATIONS;
      iteration++, step *= EXTREME_STEP_FACTOR
    ) {
      const currentValue = this.createScope(best.allValues).evaluateTerm(term);
      if (!isNum(currentValue)) return;
      const createImprovementGoal = (margin: Num): Term =>
        compare(direction > 0 ? '>' : '<', term, numeral(add(currentValue, multiply(direction, margin))));
      const next: OutputSolution | undefined =
        this.solveGoal(createImprovementGoal(step), constraints, best.inputValues) ??
        this.solveGoal(createImprovementGoal(0), constraints, best.inputValues);
      if (!next) break;
      best = next;
    }
    if (best) yield best.inputValues;
  }

  private appendResults(inputValues: readonly Value[]): Value[] {
    const results =
      this.compiledSpace.findCandidatePartitionIndex(inputValues, this.partitionIndex) === this.partitionIndex
        ? this.outputs.computeResults(inputValues, this.partitionIndex)
        : undefined;
    return [
      ...inputValues,
      ...(results ??
        buildInputModel(this.outputs.variables.map(({ type }) => type)).roots.map((node) =>
          this.compiledSpace.mutator.drawValue(node),
        )),
    ];
  }

  private solveGoal(goal: Term, constraints: readonly Term[], start: readonly Value[]): OutputSolution | undefined {
    const { compiledSpace, partitionIndex } = this;
    const conditions = [
      ...getConjuncts(goal),
      ...constraints,
      ...getConjuncts(compiledSpace.space.partitions[partitionIndex]!.guard),
      ...compiledSpace.conditions,
    ];
    const allValues = this.localSearch.repairCandidate(conditions, this.appendResults(start), REPAIR_ROUNDS);
    const inputValues = allValues && compiledSpace.goalSolver.repairInputs([], allValues.slice(0, start.length), 0);
    return inputValues && { allValues, inputValues };
  }
}

interface OutputSolution {
  readonly inputValues: readonly Value[];
  /** The input values followed by the result values. */
  readonly allValues: readonly Value[];
}
