import { CaseHashSet } from '../generation/case-hash-set.js';
import { CompiledSpace } from '../generation/model/compiled-space.js';
import { createInputSpace } from '../generation/samples.js';
import { compare, constant, reference } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { conformsToType } from '../logic/values/type-membership.js';
import type { Value } from '../logic/values/value.js';
import { shrinkValue } from './candidates.js';
import { shrinkJointly } from './joint-candidates.js';
import { getComplexity, isSimpler } from './order.js';

/** Maximum number of cases run while shrinking one failure. `MAX_CANDIDATES` limits the candidates generated. */
const MAX_RUNS = 1500;
const MAX_CANDIDATES = 60_000;
/** Local search rounds for repairing an invalid candidate with its changed variable fixed. */
const REPAIR_ROUNDS_KEEPING_CHANGE = 8;
/** Local search rounds for repairing it with every variable free. */
const FALLBACK_REPAIR_ROUNDS = 4;
/** After an improvement, the search resumes this many candidates before the successful one. */
const RESUME_OFFSET = 4;

/** Generates shrink candidates that satisfy a condition. */
export class Shrinker {
  private readonly compiledSpace: CompiledSpace;

  /** The magnitude limit is disabled, because the failing case may already exceed it. */
  constructor(variables: readonly Variable[], condition: Term) {
    this.compiledSpace = new CompiledSpace(createInputSpace(variables, condition), {
      seed: 1,
      ignoreMagnitudeLimit: true,
    });
  }

  /**
   * Yields valid cases that are strictly simpler than `values`. Yields `undefined` for each rejected candidate, so that
   * callers can bound the work.
   */
  *getShrinkCandidates(values: readonly Value[]): Generator<readonly Value[] | undefined> {
    const { compiledSpace } = this;
    const { roots } = compiledSpace.inputModel;
    const currentComplexity = getComplexity(roots, values);
    const isValid = (candidate: readonly Value[]): boolean =>
      candidate.every((value, i) => conformsToType(value, roots[i]!.type)) &&
      compiledSpace.findPartitionIndex(candidate) >= 0;
    const filterCandidate = (candidate: readonly Value[] | undefined): readonly Value[] | undefined =>
      candidate && isSimpler(getComplexity(roots, candidate), currentComplexity) && isValid(candidate)
        ? candidate
        : undefined;
    for (const candidate of this.shrinkEach(values)) yield filterCandidate(candidate);
    for (const candidate of shrinkJointly(roots, values)) yield filterCandidate(candidate);
    for (const candidate of this.shrinkEach(values)) {
      if (isValid(candidate)) continue;
      // Fix the changed variable, and repair the others to restore validity.
      const changedIndex = candidate.findIndex((value, i) => value !== values[i]);
      if (changedIndex < 0) continue;
      const { type } = roots[changedIndex]!;
      const keepChange = compare(
        '=',
        reference(compiledSpace.space.variables[changedIndex]!),
        constant(candidate[changedIndex]!, type),
      );
      yield filterCandidate(
        compiledSpace.goalSolver.repairInputs([keepChange], candidate, REPAIR_ROUNDS_KEEPING_CHANGE) ??
          compiledSpace.goalSolver.repairInputs([], candidate, FALLBACK_REPAIR_ROUNDS),
      );
    }
  }

  private *shrinkEach(values: readonly Value[]): Generator<Value[]> {
    for (const [i, node] of this.compiledSpace.inputModel.roots.entries()) {
      for (const other of shrinkValue(node, values[i]!)) yield values.with(i, other);
    }
  }
}

/**
 * Greedily shrinks `failingValues` to a local minimum that satisfies `condition` and `stillFails`, in at most `maxRuns`
 * runs.
 */
export async function shrinkInputs(
  variables: readonly Variable[],
  condition: Term,
  failingValues: readonly Value[],
  stillFails: (values: readonly Value[]) => Promise<boolean>,
  maxRuns: number = MAX_RUNS,
): Promise<readonly Value[]> {
  const shrinker = new Shrinker(variables, condition);
  const triedCases = new CaseHashSet();
  let best = failingValues;
  let candidateCount = 0;
  // After an improvement, resume near the same candidate index; restart from 0 only when the candidates are exhausted.
  for (let skipCount = 0, improved = true; improved || skipCount > 0;) {
    if (!improved) skipCount = 0;
    improved = false;
    let candidateIndex = 0;
    for (const candidate of shrinker.getShrinkCandidates(best)) {
      if (++candidateCount > MAX_CANDIDATES || triedCases.count >= maxRuns) return best;
      if (candidateIndex++ < skipCount || !candidate || !triedCases.add(candidate) || !(await stillFails(candidate)))
        continue;
      [best, improved, skipCount] = [candidate, true, Math.max(0, candidateIndex - RESUME_OFFSET)];
      break;
    }
  }
  return best;
}
