import { and, compare, FALSE, not, numeral, or, TRUE } from '../../../logic/terms/build.js';
import type { Term } from '../../../logic/terms/term.js';
import { BoundedUnrolling } from '../../../snl/symbolic/bounded-unrolling.js';
import { encodeWithFirstBound } from '../../../snl/symbolic/state-merging.js';
import { type CheckSat, runSolverSession } from '../../../solving/smt/solve.js';
import type { CollectionSizes } from './collection-sizes.js';
import type { ExplorationContext } from './exploration-context.js';
import { FixedSizeInputs } from './fixed-size-inputs.js';
import { encodeViolation } from './violation.js';

/** Bounds on the iterations of each loop. The next smaller one is used if an encoding exceeds the complexity limit. */
const UNROLLING_BOUNDS = [32, 8, 3, 1];

export interface UnrollingResult {
  /** The bound that was used, or 0 if even the smallest exceeded the complexity limit. */
  readonly bound: number;
  /** The uncovered paths that no input of these sizes traverses. Absent if some run may exceed `bound`. */
  readonly infeasible?: ReadonlySet<number>;
}

function queryPathsAndFailures(
  context: ExplorationContext,
  symbolicInputs: FixedSizeInputs,
  encoding: BoundedUnrolling,
  checkSat: CheckSat,
): Set<number> {
  const { builder, end, overflows, otherFaults, output } = encoding;
  const terminatesNormally = and(end?.guard.term ?? FALSE, not(or(...overflows, ...otherFaults)));
  const infeasible = context.planner.queryPaths([...context.planner.uncoveredPaths], (routine, branches) => {
    const encodePath = (): Term => encoding.encodeBranchSequence(routine, branches);
    const result = context.runQuery(checkSat, encodePath);
    if (result.kind === 'sat' && !context.executeModel(symbolicInputs, result.values)) {
      const faultFreeResult = context.runQuery(checkSat, () => and(encodePath(), terminatesNormally), true);
      if (faultFreeResult.kind === 'sat') context.executeModel(symbolicInputs, faultFreeResult.values);
    }
    return result.kind === 'unsat';
  });
  context.searchForFailure(symbolicInputs, checkSat, 'fault', () => or(...otherFaults));
  context.searchForFailure(symbolicInputs, checkSat, 'overflow', () => or(...overflows));
  if (!end) return infeasible;
  context.searchForFailure(symbolicInputs, checkSat, 'result', () => {
    const violationCondition = encodeViolation(
      builder,
      context.subject.signature,
      symbolicInputs.substituteInputs(context.contract.post),
      output,
      end.written,
    );
    return and(
      terminatesNormally,
      or(compare('<>', builder.toTerm(end.read), numeral(symbolicInputs.inputs.length)), violationCondition),
    );
  });
  return infeasible;
}

/**
 * Solves for uncovered paths and failures over all inputs with the collection `sizes`, unrolling loops at most
 * `maxBound` times.
 */
export function runBoundedSearch(
  context: ExplorationContext,
  sizes: CollectionSizes,
  maxBound: number,
): UnrollingResult {
  const { program, signature } = context.subject;
  const symbolicInputs = new FixedSizeInputs(signature, context.contract.pre, sizes);
  return runSolverSession(symbolicInputs.variables, symbolicInputs.pre, (checkSat) => {
    const isFeasible = (condition: Term): boolean | undefined => context.isFeasible(checkSat, condition);
    if (isFeasible(TRUE) === false) return { bound: maxBound, infeasible: context.planner.uncoveredPaths };
    const encoding = encodeWithFirstBound(
      UNROLLING_BOUNDS.filter((bound) => bound <= maxBound),
      (builder, bound) =>
        new BoundedUnrolling(builder, program, symbolicInputs.createInputStream(builder), bound, isFeasible),
    );
    if (!encoding) return { bound: 0 };
    const infeasible = queryPathsAndFailures(context, symbolicInputs, encoding, checkSat);
    return { bound: encoding.bound, ...(encoding.isExhaustive && { infeasible }) };
  });
}
