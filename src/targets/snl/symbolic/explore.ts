import { compilePredicate } from '../../../logic/evaluate.js';
import { and } from '../../../logic/terms/build.js';
import { getFreeVariables } from '../../../logic/terms/traverse.js';
import type { Value } from '../../../logic/values/value.js';
import { LoopAbstraction } from '../../../snl/symbolic/loop-abstraction.js';
import { encodeWithFirstBound } from '../../../snl/symbolic/state-merging.js';
import { type CheckSat, solveCondition } from '../../../solving/smt/solve.js';
import type { Contract, ExplorationResult } from '../../target.js';
import { runBoundedSearch } from './bounded-search.js';
import type { CollectionSizes } from './collection-sizes.js';
import { runConcolicSearch } from './concolic-search.js';
import { enumerateSizes } from './enumerate-sizes.js';
import { ExplorationContext, type ExplorationSubject } from './exploration-context.js';
import { FixedSizeInputs } from './fixed-size-inputs.js';
import { UnknownSizeInputs } from './unknown-size-inputs.js';

const UNROLLING_STEP_BUDGET = 5_000_000;
/**
 * The remaining budget is capped at this value once unrolling can no longer prove a path infeasible, and only searches
 * for inputs.
 */
const INPUT_SEARCH_STEP_BUDGET = 600_000;
const ABSTRACTION_STEP_BUDGET = 3_000_000;
/** Numbers of unconditional loop iterations that the abstraction executes exactly, in the order tried. */
const UNCONDITIONAL_ITERATION_BOUNDS = [64, 0];

/** Returns the `paths` that the over-approximation of all runs proves infeasible. */
function proveInfeasibleByAbstraction(
  context: ExplorationContext,
  symbolicInputs: UnknownSizeInputs,
  paths: readonly number[],
): Set<number> {
  const { program, signature } = context.subject;
  const encoding = encodeWithFirstBound(
    UNCONDITIONAL_ITERATION_BOUNDS,
    (builder, iterationBound) =>
      new LoopAbstraction(
        builder,
        program,
        symbolicInputs.createInputStream(builder),
        symbolicInputs.pre,
        iterationBound,
      ),
  );
  if (!encoding) return new Set();
  const hasOnlyScalarInputs = symbolicInputs.collections.size === 0 && signature.unlisted.length === 0;
  const fixedSizeInputs = hasOnlyScalarInputs ? new FixedSizeInputs(signature, context.contract.pre, []) : undefined;
  const checkSat: CheckSat = (term, options) =>
    solveCondition(
      and(symbolicInputs.pre, term),
      [...new Set([...symbolicInputs.variables, ...getFreeVariables(term)])],
      options,
    );
  context.resetBudget(ABSTRACTION_STEP_BUDGET);
  return context.planner.queryPaths(paths, (routine, branches) => {
    const result = context.runQuery(
      checkSat,
      () => encoding.encodeBranchSequence(routine, branches),
      hasOnlyScalarInputs,
    );
    // A model of the over-approximation can be spurious, but a valid input from it may reach a path beyond the
    // unrolling bound.
    if (
      result.kind === 'sat' &&
      fixedSizeInputs &&
      compilePredicate(fixedSizeInputs.pre, fixedSizeInputs.variables)(result.values)
    ) {
      context.executeModel(fixedSizeInputs, result.values.slice(0, fixedSizeInputs.inputs.length));
    }
    return result.kind === 'unsat';
  });
}

interface UnrollingSummary {
  /** The uncovered paths that no valid input traverses. */
  readonly proved: Set<number>;
  /** The collection sizes for which every query was decided. */
  readonly decidedSizes: readonly CollectionSizes[];
  readonly bounds: readonly string[];
  readonly isUndecided: boolean;
}

/**
 * Runs a bounded search for each combination of collection sizes. It finds inputs, and proves paths infeasible if no
 * run exceeds the bound.
 */
function unrollEachSize(context: ExplorationContext, symbolicInputs: UnknownSizeInputs): UnrollingSummary {
  const { combinations, isComplete } = enumerateSizes(symbolicInputs);
  const bounds = isComplete ? [] : ['the solver tried only some sizes of the collections in the input'];
  const decidedSizes: CollectionSizes[] = [];
  let proved = new Set(isComplete ? context.planner.uncoveredPaths : []);
  let [maxBound, smallestBound] = [Infinity, Infinity];
  context.resetBudget(UNROLLING_STEP_BUDGET);
  for (const sizes of combinations) {
    if (proved.size === 0) context.capBudget(INPUT_SEARCH_STEP_BUDGET);
    if (context.isBudgetExhausted || (context.planner.uncoveredPaths.size === 0 && !context.hasFailureBudget)) {
      if (isComplete) bounds.push("the solver's budget did not reach the larger sizes of the collections in the input");
      proved.clear();
      break;
    }
    const { undecidedCount } = context;
    const { bound, infeasible } = runBoundedSearch(context, sizes, maxBound);
    maxBound = bound;
    proved = new Set([...proved].filter((path) => infeasible?.has(path)));
    if (!infeasible) smallestBound = bound;
    else if (context.undecidedCount === undecidedCount) decidedSizes.push(sizes);
  }
  if (smallestBound === 0)
    bounds.push('the program is too large to solve for all its runs at once, so single runs were followed');
  else if (smallestBound < Infinity)
    bounds.push(`the solver unrolled loops and recursion to a depth of ${smallestBound}, and only sampled longer runs`);
  return { proved, decidedSizes, bounds, isUndecided: context.undecidedCount > 0 };
}

/**
 * Solves for inputs that traverse `targetPaths`, fault or violate the postcondition, and proves paths infeasible. If
 * bounded unrolling is inconclusive, it applies loop abstraction for proofs, and then concolic search for inputs.
 */
export function exploreProgram(
  subject: ExplorationSubject,
  contract: Contract,
  targetPaths: readonly number[],
  executedInputs: readonly (readonly Value[])[],
): ExplorationResult {
  const context = new ExplorationContext(subject, contract, targetPaths);
  const symbolicInputs = new UnknownSizeInputs(subject.signature, contract.pre);
  const { proved, decidedSizes, bounds, isUndecided } = unrollEachSize(context, symbolicInputs);
  const getUndecidedPaths = (): number[] => [...context.planner.uncoveredPaths].filter((path) => !proved.has(path));
  if (bounds.length > 0 || isUndecided) {
    if (getUndecidedPaths().length > 0)
      for (const path of proveInfeasibleByAbstraction(context, symbolicInputs, getUndecidedPaths())) proved.add(path);
    runConcolicSearch(context, [...executedInputs, ...context.inputs], decidedSizes, getUndecidedPaths().length > 0);
  }
  const undecidedMessage =
    getUndecidedPaths().length > 0
      ? 'the solver left some questions about paths or results undecided'
      : 'the solver did not decide for every input whether it can fail';
  return {
    inputs: context.inputs,
    infeasible: [...proved].sort((a, b) => a - b),
    bounds: isUndecided ? [...bounds, undecidedMessage] : bounds,
  };
}
