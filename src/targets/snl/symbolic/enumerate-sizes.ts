import { and, arithmetic, compare, numeral, or, reference, TRUE } from '../../../logic/terms/build.js';
import type { Term } from '../../../logic/terms/term.js';
import { runSolverSession } from '../../../solving/smt/solve.js';
import type { CollectionSizes } from './collection-sizes.js';
import type { UnknownSizeInputs } from './unknown-size-inputs.js';

/** Maximum total number of elements in the collections of one case. */
const MAX_ELEMENTS = 64;
const MAX_SIZE_COMBINATIONS = 150;
/** Number of combinations kept if the enumeration is incomplete. Larger sizes rarely add coverage. */
const SAMPLED_SIZE_COMBINATIONS = 10;

export interface SizeEnumeration {
  /** In ascending order of total size. */
  readonly combinations: readonly CollectionSizes[];
  /** True if `combinations` includes the sizes of every input that satisfies the precondition. */
  readonly isComplete: boolean;
}

/**
 * Enumerates the combinations of collection sizes that the precondition allows. Returns none if collections are nested.
 */
export function enumerateSizes(symbolicInputs: UnknownSizeInputs): SizeEnumeration {
  const collections = [...symbolicInputs.collections.values()];
  if (collections.length === 0) return { combinations: [[]], isComplete: true };
  if (collections.some(({ width }) => width === undefined)) return { combinations: [], isComplete: false };
  const sizes = collections.map(({ size }) => reference(size));
  const variableIndexes = collections.map(({ size }) => symbolicInputs.variables.indexOf(size));
  const total = sizes.reduce((sum, size) => arithmetic('+', sum, size));
  return runSolverSession(symbolicInputs.variables, symbolicInputs.pre, (checkSat) => {
    const canTotalExceed = (limit: number): boolean => checkSat(compare('>', total, numeral(limit))).kind !== 'unsat';
    const maxCount = canTotalExceed(MAX_ELEMENTS) ? SAMPLED_SIZE_COMBINATIONS : MAX_SIZE_COMBINATIONS;
    const combinations: CollectionSizes[] = [];
    const createIncompleteResult = (): SizeEnumeration => ({
      combinations: combinations.slice(0, SAMPLED_SIZE_COMBINATIONS),
      isComplete: false,
    });
    for (let sum = 0; sum <= MAX_ELEMENTS; sum++) {
      for (let blockingClauses: Term = TRUE; ;) {
        const result = checkSat(and(compare('=', total, numeral(sum)), blockingClauses));
        if (result.kind === 'unsat') break;
        if (result.kind !== 'sat' || combinations.length >= maxCount) return createIncompleteResult();
        const combination = variableIndexes.map((index) => Number(result.values[index]));
        combinations.push(combination);
        blockingClauses = and(
          blockingClauses,
          or(...sizes.map((size, i) => compare('<>', size, numeral(combination[i]!)))),
        );
      }
      if (!canTotalExceed(sum)) return { combinations, isComplete: true };
    }
    return createIncompleteResult();
  });
}
