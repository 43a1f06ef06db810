// Equivalence checking by bounded model checking of a miter: both programs run on the same symbolic input.
import { and, FALSE, not, or } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import type { CheckedProgram } from '../../snl/check/ir.js';
import { BoundedUnrolling } from '../../snl/symbolic/bounded-unrolling.js';
import { negateCondition, tryWithinComplexityLimit } from '../../snl/symbolic/expression-builder.js';
import { PATH_QUERY_BUDGET_FACTOR } from '../../snl/symbolic/path-search.js';
import { encodeWithFirstBound } from '../../snl/symbolic/state-merging.js';
import { readStreamItem } from '../../snl/symbolic/stream.js';
import type { Signature } from '../../sofl/specification.js';
import { getSolverStepCount, runSolverSession } from '../../solving/smt/solve.js';
import { enumerateSizes } from '../../targets/snl/symbolic/enumerate-sizes.js';
import { FixedSizeInputs } from '../../targets/snl/symbolic/fixed-size-inputs.js';
import { UnknownSizeInputs } from '../../targets/snl/symbolic/unknown-size-inputs.js';
import type { EquivalenceResult } from '../mutant.js';

/** Bounds on the iterations of each loop. The next one is used if an encoding exceeds the complexity limit. */
const UNROLLING_BOUNDS = [32, 8, 3];
const SOLVER_STEPS_PER_MUTANT = 300_000;
const QUERY_OPTIONS = { budgetFactor: PATH_QUERY_BUDGET_FACTOR, skipValidation: true } as const;
const UNDECIDED: EquivalenceResult = { isEquivalent: false, inputs: [] };

function encodeNormalTermination({ end, overflows, otherFaults }: BoundedUnrolling): Term {
  return and(end?.guard.term ?? FALSE, not(or(...overflows, ...otherFaults)));
}

/** Returns a term that is true if two runs that terminate normally differ in their reads or their output. */
function encodeOutputDifference(original: BoundedUnrolling, mutant: BoundedUnrolling): Term {
  const { builder } = original;
  if (!original.end || !mutant.end) return FALSE;
  builder.resetStepCount();
  const itemDifferences = original.output.map(({ present, position, value, type }) => {
    const other = readStreamItem(builder, mutant.output, position, type);
    return builder.and(
      present,
      negateCondition(builder.and(other.found, builder.compareIntegers('=', value, other.value))),
    ).term;
  });
  return or(
    negateCondition(builder.compareIntegers('=', original.end.read, mutant.end.read)).term,
    negateCondition(builder.compareIntegers('=', original.end.written, mutant.end.written)).term,
    ...itemDifferences,
  );
}

function compareOnFixedSizes(
  originalProgram: CheckedProgram,
  mutantProgram: CheckedProgram,
  symbolicInputs: FixedSizeInputs,
  solverStepLimit: number,
): EquivalenceResult {
  return runSolverSession(symbolicInputs.variables, symbolicInputs.pre, (checkSat): EquivalenceResult => {
    const isFeasible = (condition: Term): boolean | undefined => {
      const kind = getSolverStepCount() < solverStepLimit ? checkSat(condition, QUERY_OPTIONS).kind : 'unknown';
      return kind === 'sat' || kind === 'unsat' ? kind === 'sat' : undefined;
    };
    let original!: BoundedUnrolling;
    const mutant = encodeWithFirstBound(UNROLLING_BOUNDS, (builder, bound) => {
      const input = symbolicInputs.createInputStream(builder);
      original = new BoundedUnrolling(builder, originalProgram, input, bound, isFeasible);
      builder.resetStepCount();
      return new BoundedUnrolling(builder, mutantProgram, input, bound, isFeasible);
    });
    const outputDifference = mutant && tryWithinComplexityLimit(() => encodeOutputDifference(original, mutant));
    if (!outputDifference) return UNDECIDED;
    const [originalTerminates, mutantTerminates] = [encodeNormalTermination(original), encodeNormalTermination(mutant)];
    const result = checkSat(and(originalTerminates, or(not(mutantTerminates), outputDifference)), {
      ...QUERY_OPTIONS,
      preferSmall: true,
    });
    if (result.kind === 'sat')
      return { isEquivalent: false, inputs: [symbolicInputs.decodeInputValues(result.values)] };
    const isEquivalent =
      result.kind === 'unsat' &&
      original.isExhaustive &&
      mutant.isExhaustive &&
      isFeasible(and(not(originalTerminates), mutantTerminates)) === false;
    return { isEquivalent, inputs: [] };
  });
}

/**
 * Returns a function that compares a mutant with `original` on the inputs that satisfy `pre`. A proof needs every
 * collection size and every loop iteration to be covered.
 */
export function createEquivalenceChecker(
  original: CheckedProgram,
  signature: Signature,
  pre: Term,
): (mutant: CheckedProgram) => EquivalenceResult {
  const { combinations, isComplete } = enumerateSizes(new UnknownSizeInputs(signature, pre));
  return (mutant) => {
    const solverStepLimit = getSolverStepCount() + SOLVER_STEPS_PER_MUTANT;
    let isEquivalent = isComplete;
    for (const sizes of combinations) {
      if (getSolverStepCount() >= solverStepLimit) return UNDECIDED;
      const result = compareOnFixedSizes(original, mutant, new FixedSizeInputs(signature, pre, sizes), solverStepLimit);
      if (result.inputs.length > 0) return result;
      isEquivalent &&= result.isEquivalent;
    }
    return { isEquivalent, inputs: [] };
  };
}
