import { compilePredicate } from '../../../logic/evaluate.js';
import type { Value } from '../../../logic/values/value.js';
import { createPredicateOracle } from '../../../oracle/oracle.js';
import type { EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import { createChainedInputResolver } from '../../../scenarios/chained-runs.js';
import type { Relation } from '../../../sofl/specification.js';
import { encodeInputs } from '../../../targets/text-binding.js';
import type { ReferenceRun } from '../../programs/test-program.js';
import type { IoValue, RelationStatus } from '../../result.js';
import { decodeProgramOutput, isTestableClass, type AnalyzedProgram } from './analyzed-program.js';
import { moveExtremesFirst, sampleInputs } from './sample-inputs.js';
import { createSymbolicRun, solveMappings } from './solve-mappings.js';

/** Input values for a relation, with the reference run and the equivalence class for each relation parameter. */
export interface RunTuple {
  readonly values: readonly Value[];
  readonly runs: readonly ReferenceRun[];
  readonly classes: readonly (EquivalenceClass | undefined)[];
}

export interface RelationConfirmation {
  readonly relation: Relation;
  readonly status: RelationStatus;
  /** The tuples that satisfy the relation, grouped by their classes. */
  readonly tuplesByMapping: readonly (readonly RunTuple[])[];
  readonly tupleCount: number;
  readonly counterexample?: RunTuple;
  /**
   * Evaluates the output relation on `outputs`, one per run of `tuple`. Returns undefined if the verdict is
   * inconclusive.
   */
  readonly evaluateRelation: (tuple: RunTuple, outputs: readonly (readonly IoValue[])[]) => boolean | undefined;
}

const SAMPLED_TUPLE_COUNT = 100;
const MAX_OBSERVED_CLASSES = 8;

/**
 * ECPMR phases 2 and 3: confirms or refutes `relation` on the reference interpreter, and groups its input tuples by
 * class. If `candidateTuples` is set, only those that satisfy the precondition are tried, without sampling or a proof.
 */
export function confirmRelation(
  relation: Relation,
  analyzedProgram: AnalyzedProgram,
  seed: number,
  candidateTuples?: readonly (readonly Value[])[],
): RelationConfirmation {
  const { runs, process } = relation;
  const variables = runs.flatMap(({ inputVariables }) => inputVariables);
  const judgeResults = createPredicateOracle(
    relation.post,
    variables,
    runs.flatMap(({ resultVariables }) => resultVariables),
  );
  const evaluateRelation: RelationConfirmation['evaluateRelation'] = ({ values }, outputs) => {
    const results = outputs.map((output) => decodeProgramOutput(process, output));
    const verdict = results.every((item) => item !== undefined)
      ? judgeResults(values, results.flat()).kind
      : 'inconclusive';
    return verdict === 'inconclusive' ? undefined : verdict === 'pass';
  };

  const classes = analyzedProgram.classes.filter(isTestableClass);
  const symbolicRuns = runs.map((run) =>
    classes.flatMap((equivalenceClass) => createSymbolicRun(equivalenceClass, run, process.rest) ?? []),
  );
  const { models, proved: provedOnClasses } = candidateTuples
    ? { models: candidateTuples.filter(compilePredicate(relation.pre, variables)), proved: false }
    : solveMappings(relation, variables, symbolicRuns);
  const proved = provedOnClasses && analyzedProgram.bounds.length === 0 && symbolicRuns[0]!.length === classes.length;
  const seen = new Set<string>();
  const encodeRunInputs = (values: readonly Value[], runIndex: number): ReturnType<typeof encodeInputs> => {
    const { length } = runs[runIndex]!.inputVariables;
    return encodeInputs(process, values.slice(runIndex * length, (runIndex + 1) * length));
  };
  const isChained = runs.some(({ chain }) => chain);
  const resolveChainedInputs = createChainedInputResolver(relation);
  /** Computes the chained inputs from the outputs of the reference interpreter. */
  const resolveRuns = (generatedValues: readonly Value[]): readonly Value[] | undefined => {
    let values: readonly Value[] | undefined = generatedValues;
    const results: Value[] = [];
    for (let runIndex = 1; values && runIndex < runs.length; runIndex++) {
      const previous = analyzedProgram.runReference(encodeRunInputs(values, runIndex - 1));
      const decoded = previous && decodeProgramOutput(process, previous.expected);
      if (!decoded) return undefined;
      results.push(...decoded);
      values = resolveChainedInputs(values, runIndex, results);
    }
    return values;
  };
  const evaluateSample = (generatedValues: readonly Value[]): { tuple: RunTuple; verdict: boolean } | undefined => {
    const values = isChained ? resolveRuns(generatedValues) : generatedValues;
    if (!values) return undefined;
    const inputs = runs.map((_, i) => encodeRunInputs(values, i));
    const referenceRuns = inputs.map((input) => analyzedProgram.runReference(input));
    if (seen.has(JSON.stringify(inputs)) || !referenceRuns.every((run) => run !== undefined)) return undefined;
    const tuple = { values, runs: referenceRuns, classes: referenceRuns.map((run) => analyzedProgram.findClass(run)) };
    const verdict = evaluateRelation(
      tuple,
      referenceRuns.map(({ expected }) => expected),
    );
    if (verdict === undefined) return undefined;
    seen.add(JSON.stringify(inputs));
    return { tuple, verdict };
  };
  function* generateJudgedTuples(): Generator<{ tuple: RunTuple; verdict: boolean }> {
    yield* models.flatMap((values) => evaluateSample(values) ?? []);
    if (candidateTuples) return;
    const observedTerms = symbolicRuns.flatMap((item) =>
      item.slice(0, MAX_OBSERVED_CLASSES).map(({ condition }) => condition),
    );
    yield* sampleInputs(variables, relation.pre, { count: SAMPLED_TUPLE_COUNT, seed, observedTerms, evaluateSample });
  }

  const tuplesByMapping = new Map<string, RunTuple[]>();
  for (const { tuple, verdict } of generateJudgedTuples()) {
    if (!verdict)
      return {
        relation,
        status: 'refuted',
        tuplesByMapping: [],
        tupleCount: seen.size,
        counterexample: tuple,
        evaluateRelation,
      };
    const key = tuple.classes.map((equivalenceClass) => equivalenceClass?.id).join();
    tuplesByMapping.getOrInsert(key, []).push(tuple);
  }
  return {
    relation,
    status: seen.size === 0 ? 'untested' : proved ? 'proved' : 'tested',
    tuplesByMapping: [...tuplesByMapping.values()].map((tuples) =>
      moveExtremesFirst(tuples, ({ runs: referenceRuns }) => referenceRuns.flatMap(({ input }) => input)),
    ),
    tupleCount: seen.size,
    evaluateRelation,
  };
}
