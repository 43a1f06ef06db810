// A query planner for constraint enumeration: it compiles a predicate into a backtracking search over its unknowns.
import { and, getConjuncts, getDisjuncts, isOperation, reference } from '../terms/build.js';
import { tryWithinStepLimit, EvaluationLimitError, chargeSteps } from '../limits.js';
import { inlineHeadLet } from '../analysis/normal-form.js';
import type { Term, Variable } from '../terms/term.js';
import type { Definition } from '../analysis/definitions.js';
import { hasHook } from '../analysis/totality.js';
import {
  getChildren,
  getFreeVariables,
  inlineFunction,
  memoizeByIdentity,
  hasFreeVariable,
} from '../terms/traverse.js';
import { BOOL, INT, isNumeric, STRING, type Type } from '../terms/type.js';
import { getNestedValues, SetValue, type Value } from '../values/value.js';
import { planIndexed, planSet } from './collections.js';
import {
  planConcatenationSplit,
  planKnownCondition,
  planCaseSplit,
  planUnfolding,
  planExistential,
} from './connectives.js';
import { planDiophantine } from './diophantine.js';
import { getLiteralValues } from './finite.js';
import { planNarrowing } from './narrowing.js';
import { planBinderWitness } from './witnesses.js';
import { isLikelyBounded, planNumber } from './numbers.js';
import {
  findEvaluableDefinition,
  isDefinitionOf,
  findLinearDefinitions,
  rewriteMembership,
  projectInequalities,
  getRangeGoals,
  substituteUnknown,
} from './rewrites.js';
import {
  replaceGoal,
  addGoals,
  markIncomplete,
  markUndefined,
  tryUnboundedCandidates,
  removeItem,
  type CompilerBackend,
  type CompiledCode,
  type PlanningContext,
  type EnumerationProblem,
  type EnumerationRun,
  type PlanStep,
} from './plan.js';
import { planPermutation } from './permutations.js';

/** Maximum nesting depth of the values that the planner constructs for recursive types. */
const MAX_COMPONENT_DEPTH = 10;
const MAX_POOL_SIZE = 256;
const CHARACTERS = 'abcxyzABCXYZ0129 .,-_@#!/:defghijklmnopqrstuvwDEFGHIJKLMNOPQRSTUVW345678';

export interface EnumerationOptions {
  /**
   * If true, a candidate is pruned only where a goal is false, and the visitor evaluates the condition itself. Binders
   * need this to distinguish false from undefined. Otherwise, exactly the solutions are visited.
   */
  readonly lenient?: boolean;
  /** Maps an unknown to the variable whose value is tried first if no equation defines the unknown. */
  readonly preferred?: ReadonlyMap<Variable, Variable>;
}

function flattenGoal(goal: Term, unknowns: readonly Variable[]): Term[] {
  const head = hasFreeVariable(goal, unknowns) ? inlineHeadLet(goal) : goal;
  return isOperation(head, 'and')
    ? getConjuncts(head).flatMap((conjunct) => flattenGoal(conjunct, unknowns))
    : getConjuncts(head);
}

/**
 * Compiles a predicate into steps that enumerate the values of its unknowns. `applyRule` tries the rules in order of
 * selectivity.
 */
export class Planner implements PlanningContext {
  private readonly variables: Variable[];
  private readonly depths = new Map<Variable, number>();
  private readonly codes = new Map<Term, CompiledCode>();
  private poolCodes: CompiledCode[] | undefined;

  constructor(
    private readonly backend: CompilerBackend,
    private readonly knownVariables: readonly Variable[],
    unknowns: readonly Variable[],
    private readonly condition: Term,
    private readonly options: EnumerationOptions,
  ) {
    this.variables = [...knownVariables, ...unknowns];
  }

  getTypeCheck(type: Type): (value: Value | undefined) => boolean {
    return this.backend.getTypeCheck(type);
  }

  getSlot(variable: Variable): number {
    const slot = this.variables.indexOf(variable);
    return slot >= 0 ? slot : this.variables.push(variable) - 1;
  }

  createComponentVariable(parent: Variable, type: Type): Variable {
    const variable = { name: parent.name, type };
    this.depths.set(variable, (this.depths.get(parent) ?? 0) + 1);
    return variable;
  }

  compileTerm(term: Term): CompiledCode {
    for (const variable of getFreeVariables(term)) this.getSlot(variable);
    return this.codes.getOrInsertComputed(term, () => this.backend.compileToCode(term, this.variables));
  }

  /** Returns a step that plans `problem` on its first execution, because most branches are never executed. */
  planProblem(problem: EnumerationProblem): PlanStep {
    let step: PlanStep | undefined;
    return (run) => (step ??= this.planEagerly(problem))(run);
  }

  planAssignment(
    problem: EnumerationProblem,
    unknown: Variable,
  ): (run: EnumerationRun, value: Value | undefined) => boolean {
    return this.createAssignment(
      unknown,
      this.planProblem({ ...problem, unknowns: removeItem(problem.unknowns, unknown) }),
    );
  }

  getValuePool(run: EnumerationRun): readonly Value[] {
    if (!this.poolCodes) {
      const terms = new Set([this.condition]);
      const isKnown = (term: Term): boolean =>
        [...getFreeVariables(term)].every((freeVariable) => this.knownVariables.includes(freeVariable));
      for (const term of terms) if (!isKnown(term)) for (const child of getChildren(term)) terms.add(child);
      const poolTerms = [...terms].filter(
        (term) => isKnown(term) && term.type.kind !== 'bool' && term.kind !== 'variable' && !hasHook(term),
      );
      this.poolCodes = [...poolTerms, ...this.knownVariables.map(reference)].map((term) => this.compileTerm(term));
    }
    if (run.valuePool) return run.valuePool;
    const values = this.poolCodes
      .map((code) => tryWithinStepLimit(code, run.values))
      .filter((v) => v !== undefined && !(v instanceof EvaluationLimitError));
    return (run.valuePool = [...new Set(getNestedValues(values as Value[]).slice(1, MAX_POOL_SIZE))]);
  }

  private createAssignment(
    unknown: Variable,
    next: PlanStep,
  ): (run: EnumerationRun, value: Value | undefined) => boolean {
    const [slot, checkType] = [this.getSlot(unknown), this.backend.getTypeCheck(unknown.type)];
    return (run, value) => {
      chargeSteps(2);
      run.values[slot] = value;
      return checkType(value) && next(run);
    };
  }

  private planEagerly(original: EnumerationProblem): PlanStep {
    const { unknowns } = original;
    const allGoals = [...new Set(original.goals.flatMap((goal) => flattenGoal(goal, unknowns)))];
    chargeSteps(20 * allGoals.length);
    const problem = { ...original, goals: allGoals.filter((goal) => hasFreeVariable(goal, unknowns)) };
    const step = unknowns.length === 0 ? original.next : this.applyRule(problem);
    const { lenient } = this.options;
    // In lenient mode, goals with hooks are skipped here, so that each hook runs only once per candidate, in the
    // visitor.
    const tests = allGoals.filter((goal) => !hasFreeVariable(goal, unknowns) && !(lenient && hasHook(goal)));
    if (tests.length === 0) return step;
    const test = this.compileTerm(and(...tests));
    return lenient ? (run) => test(run.values) !== false && step(run) : (run) => test(run.values) === true && step(run);
  }

  private applyRule(problem: EnumerationProblem): PlanStep {
    const { unknowns, goals } = problem;
    const applyToGoals = (rule: (goal: Term) => PlanStep | undefined | false): PlanStep | undefined =>
      findFirstResult(goals, rule);
    const applyToUnknowns = (rule: (unknown: Variable) => PlanStep | undefined | false): PlanStep | undefined =>
      findFirstResult(unknowns, rule);
    const constrained = unknowns.filter((unknown) => goals.some((goal) => hasFreeVariable(goal, [unknown])));
    const definesUnknown = (alternative: Term): boolean =>
      flattenGoal(alternative, unknowns).some((conjunct) => findEvaluableDefinition(conjunct, unknowns));
    const direct = findFirstResult(goals, (goal) => findEvaluableDefinition(goal, unknowns));
    const linear = direct ? [] : findLinearDefinitions(problem);
    // A store that an equation defines in terms of other unknowns is not enumerated: it is computed once they are
    // known.
    const independent = constrained.filter(
      (unknown) => !this.options.preferred?.has(unknown) || !goals.some((goal) => isDefinitionOf(unknown, goal)),
    );
    const enumerable = independent.length > 0 ? independent : constrained;
    const definition = direct ?? linear.find(({ value }) => !hasFreeVariable(value, unknowns));
    return (
      (definition && this.planDefinition(problem, definition)) ??
      applyToGoals((goal) => planKnownCondition(this, problem, goal)) ??
      applyToGoals((goal) => !this.options.lenient && planPermutation(this, problem, goal)) ??
      applyToGoals((goal) => !this.options.lenient && planBinderWitness(this, problem, goal)) ??
      applyToUnknowns((unknown) => this.planInvariants(problem, unknown)) ??
      applyToGoals((goal) => getDisjuncts(goal).every(definesUnknown) && planCaseSplit(this, problem, goal)) ??
      applyToUnknowns(
        (unknown) =>
          (enumerable.includes(unknown) || !constrained.includes(unknown)) && this.planPreferredValue(problem, unknown),
      ) ??
      findFirstResult(constrained, (unknown) => this.planFiniteChoice(problem, unknown)) ??
      applyToGoals((goal) => !this.options.lenient && planExistential(this, problem, goal, true)) ??
      (linear[0] &&
        this.planSubstitution(replaceGoal(problem, linear[0].goal), linear[0].unknown, linear[0].value, [])) ??
      applyToGoals((goal) => planDiophantine(this, problem, goal)) ??
      applyToUnknowns((unknown) => isLikelyBounded(problem, unknown) && planNumber(this, problem, unknown)) ??
      applyToGoals((goal) => planExistential(this, problem, goal, false) ?? planUnfolding(this, problem, goal)) ??
      applyToGoals((goal) => planConcatenationSplit(this, problem, goal)) ??
      applyToUnknowns((unknown) => planNarrowing(this, problem, unknown)) ??
      findFirstResult(constrained, (unknown) => this.planDecomposition(problem, unknown)) ??
      applyToGoals((goal) => planCaseSplit(this, problem, goal)) ??
      applyToUnknowns((unknown) => this.planProjection(problem, unknown)) ??
      this.planByType(problem, enumerable.find(({ type }) => !isNumeric(type)) ?? enumerable[0] ?? unknowns[0]!)
    );
  }

  private planDefinition(problem: EnumerationProblem, definition: Definition): PlanStep {
    const value = this.compileTerm(definition.value);
    const tryCandidate = this.planAssignment(replaceGoal(problem, definition.goal), definition.unknown);
    return (run) => {
      const candidate = value(run.values);
      return candidate === undefined ? markUndefined(run) : tryCandidate(run, candidate);
    };
  }

  planSubstitution(
    problem: EnumerationProblem,
    unknown: Variable,
    value: Term,
    addedUnknowns: readonly Variable[],
  ): PlanStep {
    const [code, assign] = [this.compileTerm(value), this.createAssignment(unknown, problem.next)];
    return this.planProblem({
      unknowns: [...addedUnknowns, ...removeItem(problem.unknowns, unknown)],
      goals: [
        ...problem.goals.map((goal) => substituteUnknown(goal, unknown, value)),
        ...getRangeGoals(unknown, value),
      ],
      expanded: problem.expanded,
      next: (run) => {
        const candidate = code(run.values);
        return candidate === undefined && value.kind !== 'record' ? markUndefined(run) : assign(run, candidate);
      },
    });
  }

  /** Adds the invariants of the type of `unknown` to the goals, because they often bound it. */
  private planInvariants(problem: EnumerationProblem, unknown: Variable): PlanStep | undefined {
    const { invariants } = unknown.type;
    if (!invariants?.length || problem.expanded.has(getInvariantsKey(unknown))) return undefined;
    return this.planProblem(
      addGoals(
        problem,
        getInvariantsKey(unknown),
        invariants.map((invariant) => inlineFunction(invariant, [reference(unknown)])),
      ),
    );
  }

  private planPreferredValue(problem: EnumerationProblem, unknown: Variable): PlanStep | undefined {
    const preferred = this.options.preferred?.get(unknown);
    if (!preferred || problem.expanded.has(preferred)) return undefined;
    const [tryCandidate, otherwise] = [
      this.planAssignment(problem, unknown),
      this.planProblem(addGoals(problem, preferred, [])),
    ];
    const slot = this.getSlot(preferred);
    return (run) => (!run.exhaustive && tryCandidate(run, run.values[slot])) || otherwise(run);
  }

  /**
   * Enumerates `unknown` over the literal values of its type, or over a known set that a goal requires it to belong to.
   */
  private planFiniteChoice(problem: EnumerationProblem, unknown: Variable): PlanStep | undefined {
    const literalValues = getLiteralValues(unknown.type);
    if (literalValues) {
      const tryCandidate = this.planAssignment(problem, unknown);
      return (run) => literalValues.some((value) => tryCandidate(run, value));
    }
    return findFirstResult(problem.goals, (goal) => {
      const [item, set] = isOperation(goal, 'inset') ? goal.args : [];
      if (
        item?.kind !== 'variable' ||
        item.variable !== unknown ||
        hasFreeVariable(set!, problem.unknowns) ||
        hasHook(set!)
      )
        return undefined;
      const constraint = rewriteMembership(item, set!);
      if (constraint) return this.planProblem(replaceGoal(problem, goal, constraint));
      const [members, tryCandidate] = [
        this.compileTerm(set!),
        this.planAssignment(replaceGoal(problem, goal), unknown),
      ];
      return (run: EnumerationRun) => {
        const value = members(run.values);
        return value instanceof SetValue ? value.items.some((member) => tryCandidate(run, member)) : markUndefined(run);
      };
    });
  }

  private planProjection(problem: EnumerationProblem, unknown: Variable): PlanStep | undefined {
    const goals =
      isNumeric(unknown.type) && !problem.expanded.has(unknown) ? projectInequalities(problem, unknown) : [];
    return goals.length > 0 ? this.planProblem(addGoals(problem, unknown, goals)) : undefined;
  }

  /** Decomposes `unknown`: a record is enumerated field by field, and a union member by member. */
  private planDecomposition(problem: EnumerationProblem, unknown: Variable): PlanStep | undefined {
    const { type } = unknown;
    if ((this.depths.get(unknown) ?? 0) > MAX_COMPONENT_DEPTH) return markIncomplete;
    if (type.kind === 'record') {
      const fields = type.fields.map((field) => this.createComponentVariable(unknown, field.type));
      return this.planSubstitution(problem, unknown, { kind: 'record', type, args: fields.map(reference) }, fields);
    }
    if (type.kind !== 'union' && type.kind !== 'universal') return undefined;
    const members =
      type.kind === 'union'
        ? type.members.toSorted((a, b) => Number(b.kind === 'nil') - Number(a.kind === 'nil'))
        : [INT, BOOL, STRING];
    const steps = members.map((member) => {
      const variable = this.createComponentVariable(unknown, member);
      return this.planSubstitution(problem, unknown, reference(variable), [variable]);
    });
    return (run) => steps.some((step) => step(run)) || (type.kind === 'universal' && markIncomplete(run));
  }

  private planByType(problem: EnumerationProblem, unknown: Variable): PlanStep {
    const { type } = unknown;
    const step = this.planFiniteChoice(problem, unknown) ?? this.planDecomposition(problem, unknown);
    if (step) return step;
    if (type.kind === 'set') return planSet(this, problem, unknown, type.of);
    if (type.kind === 'seq') return planIndexed(this, problem, unknown, undefined, type.of);
    if (type.kind === 'map') return planIndexed(this, problem, unknown, type.key, type.value);
    if (type.kind !== 'char') return planNumber(this, problem, unknown);
    const tryCandidate = this.planAssignment(problem, unknown);
    return (run) =>
      tryUnboundedCandidates(
        run,
        new Set([...this.getValuePool(run).filter((value) => typeof value === 'string'), ...Array.from(CHARACTERS)]),
        tryCandidate,
      );
  }
}

function findFirstResult<T, R>(items: readonly T[], find: (item: T) => R | undefined | false): R | undefined {
  for (const item of items) {
    const result = find(item);
    if (result) return result;
  }
  return undefined;
}

/** Returns the key in `EnumerationProblem.expanded` that marks a variable's invariants as added. */
const getInvariantsKey = memoizeByIdentity(reference);
