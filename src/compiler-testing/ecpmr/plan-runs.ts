import { and, getConjuncts } from '../../logic/terms/build.js';
import type { Value } from '../../logic/values/value.js';
import { toInputTokens, type EquivalenceClass } from '../../snl/paths/equivalence-classes.js';
import type { ReferenceRun } from '../programs/test-program.js';
import { isTestableClass, type AnalyzedProgram } from './relations/analyzed-program.js';
import type { RelationConfirmation, RunTuple } from './relations/confirm-relation.js';
import { isLinear, moveExtremesFirst, sampleInputs } from './relations/sample-inputs.js';

/** The runs and relation tuples selected for execution on the compiled program. */
export interface RunPlan {
  /** Keyed by `getRunKey`. */
  readonly runs: ReadonlyMap<string, ReferenceRun>;
  readonly tuples: ReadonlySet<RunTuple>;
}

const INPUTS_PER_CLASS = 24;
const MAX_OVERFLOW_CONDITIONS = 12;

export function getRunKey({ input }: ReferenceRun): string {
  return JSON.stringify(input);
}

function generateClassRuns(
  equivalenceClass: EquivalenceClass,
  analyzedProgram: AnalyzedProgram,
  count: number,
  seed: number,
): ReferenceRun[] {
  const variables = equivalenceClass.inputs.map(({ variable }) => variable);
  // Only linear overflow conditions are cheap to solve. Inputs that violate the others are discarded by the reference
  // interpreter.
  const overflowConditions = getConjuncts(equivalenceClass.domain).filter(isLinear).slice(0, MAX_OVERFLOW_CONDITIONS);
  const evaluateSample = (values: readonly Value[]): ReferenceRun | undefined =>
    analyzedProgram.runReference(toInputTokens(equivalenceClass.inputs, values as number[]));
  const vibrated =
    variables.length > 0
      ? sampleInputs(variables, and(equivalenceClass.condition, ...overflowConditions), {
          count,
          seed,
          evaluateSample,
        })
      : [];
  return [evaluateSample(equivalenceClass.values) ?? [], ...vibrated].flat();
}

/**
 * Selects inputs round-robin from each class, each list in `additionalRuns` and each relation mapping, up to
 * `maxInputCount`.
 */
export function planRuns(
  analyzedProgram: AnalyzedProgram,
  confirmations: readonly RelationConfirmation[],
  additionalRuns: readonly (readonly ReferenceRun[])[],
  maxInputCount: number,
  seed: number,
): RunPlan {
  const runGroups = [
    ...analyzedProgram.classes
      .filter(isTestableClass)
      .map((equivalenceClass) =>
        generateClassRuns(equivalenceClass, analyzedProgram, Math.min(INPUTS_PER_CLASS, maxInputCount), seed),
      ),
    ...additionalRuns,
  ];
  const queues: (readonly (RunTuple | ReferenceRun)[])[] = [
    ...runGroups.map((runs) => moveExtremesFirst(runs, ({ input }) => input)),
    ...confirmations.flatMap(({ tuplesByMapping }) => tuplesByMapping),
  ];
  const [runs, tuples] = [new Map<string, ReferenceRun>(), new Set<RunTuple>()];
  for (let round = 0; queues.some(({ length }) => round < length); round++) {
    for (const item of queues.flatMap((queue) => queue[round] ?? [])) {
      const newRuns = ('runs' in item ? item.runs : [item]).filter((run) => !runs.has(getRunKey(run)));
      if (runs.size + newRuns.length > maxInputCount) continue;
      for (const run of newRuns) runs.set(getRunKey(run), run);
      if ('runs' in item) tuples.add(item);
    }
  }
  return { runs, tuples };
}
