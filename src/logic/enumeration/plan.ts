import type { Term, Variable } from '../terms/term.js';
import type { Type } from '../terms/type.js';
import type { Value } from '../values/value.js';

export type CompiledCode = (values: readonly (Value | undefined)[]) => Value | undefined;

/**
 * The compiler interface. The compiler and the planner are mutually recursive: binders over infinite types call the
 * planner.
 */
export interface CompilerBackend {
  compileToCode(term: Term, variables: readonly Variable[]): CompiledCode;
  getTypeCheck(type: Type): (value: Value | undefined) => boolean;
}

/** The state of one execution of a plan. */
export interface EnumerationRun {
  /** Values by slot: the known variables, then the unknowns, then the plan's auxiliary variables. */
  readonly values: (Value | undefined)[];
  /** Receives each solution, and returns true to stop the enumeration. */
  readonly visit: (values: readonly (Value | undefined)[]) => boolean;
  /** True if the caller needs a complete enumeration, so that heuristic candidates are skipped. */
  readonly exhaustive: boolean;
  /** Maximum number of candidates that each unbounded enumeration tries in this round. */
  candidateLimit: number;
  /** Total number of candidates that unbounded enumerations have tried. */
  candidateCount: number;
  /** True if no solution was skipped. */
  complete: boolean;
  /** True if the condition is false, and not undefined, for every pruned candidate. */
  isTwoValued: boolean;
  /** Cached values of the known variables and subterms, used as heuristic candidates. */
  valuePool: readonly Value[] | undefined;
}

/** One step of a plan. It returns true to stop the enumeration. */
export type PlanStep = (run: EnumerationRun) => boolean;

/** Specifies a search for values of `unknowns` that satisfy all `goals`. `next` runs for each solution. */
export interface EnumerationProblem {
  readonly unknowns: readonly Variable[];
  readonly goals: readonly Term[];
  /** The goals and variables whose consequences have already been added to `goals`. */
  readonly expanded: ReadonlySet<Term | Variable>;
  readonly next: PlanStep;
}

/** The planner operations that the planning rules use. */
export interface PlanningContext extends Pick<CompilerBackend, 'getTypeCheck'> {
  planProblem(problem: EnumerationProblem): PlanStep;
  compileTerm(term: Term): CompiledCode;
  getSlot(variable: Variable): number;
  /** Creates an auxiliary variable of `type` for a component of `parent`. */
  createComponentVariable(parent: Variable, type: Type): Variable;
  /**
   * Returns a function that assigns a candidate to `unknown` and, if it belongs to the unknown's type, solves the rest
   * of `problem`.
   */
  planAssignment(
    problem: EnumerationProblem,
    unknown: Variable,
  ): (run: EnumerationRun, value: Value | undefined) => boolean;
  /**
   * Substitutes `value` for `unknown`, solves for the remaining unknowns and `addedUnknowns`, and then assigns
   * `unknown`.
   */
  planSubstitution(
    problem: EnumerationProblem,
    unknown: Variable,
    value: Term,
    addedUnknowns: readonly Variable[],
  ): PlanStep;
  getValuePool(run: EnumerationRun): readonly Value[];
}

export const INITIAL_CANDIDATE_LIMIT = 6;

/** Maximum total number of candidates of unbounded enumerations in one search. */
export const MAX_CANDIDATES = 5000;

export function tryAllCandidates(
  run: EnumerationRun,
  candidates: Iterable<Value>,
  tryCandidate: (run: EnumerationRun, value: Value) => boolean,
): boolean {
  for (const candidate of candidates) if (tryCandidate(run, candidate)) return true;
  return false;
}

/** Records that candidates were skipped. Returns true, which stops the enumeration, if `run.exhaustive` is set. */
export function markIncomplete(run: EnumerationRun): boolean {
  run.complete = false;
  return run.exhaustive;
}

/** Tries the first `run.candidateLimit` of `candidates`, which cannot be enumerated completely. */
export function tryUnboundedCandidates(
  run: EnumerationRun,
  candidates: Iterable<Value>,
  tryCandidate: (run: EnumerationRun, value: Value) => boolean,
): boolean {
  if (markIncomplete(run)) return true;
  let remainingCount = run.candidateLimit;
  for (const candidate of candidates) {
    if (run.candidateCount++ >= MAX_CANDIDATES || tryCandidate(run, candidate)) return true;
    if (--remainingCount === 0) break;
  }
  return false;
}

/**
 * Records that an operand of a goal is undefined, so the goal is neither true nor false for any candidate. Returns
 * false.
 */
export function markUndefined(run: EnumerationRun): boolean {
  run.isTwoValued = false;
  return false;
}

export function removeItem<T>(list: readonly T[], item: T): T[] {
  return list.filter((other) => other !== item);
}

/**
 * Returns `problem` with the additional `goals`, which are consequences of `source`, and marks `source` as expanded.
 */
export function addGoals(
  problem: EnumerationProblem,
  source: Term | Variable,
  goals: readonly Term[],
): EnumerationProblem {
  return { ...problem, goals: [...problem.goals, ...goals], expanded: new Set([...problem.expanded, source]) };
}

export function replaceGoal(problem: EnumerationProblem, oldGoal: Term, ...goals: Term[]): EnumerationProblem {
  return { ...problem, goals: [...goals, ...removeItem(problem.goals, oldGoal)] };
}
