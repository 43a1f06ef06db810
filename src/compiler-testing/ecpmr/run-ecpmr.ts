// ECPMR: compiler testing with equivalence class partitioning and metamorphic relations, in six phases.
import { printTerm } from '../../logic/terms/print.js';
import { sliceProgram } from '../../snl/paths/slice.js';
import type { Specification } from '../../sofl/specification.js';
import { findTriggeredCauses } from '../diagnosis/cause.js';
import type { CompilerTestFailure } from '../differential-oracle.js';
import type { FailureBucket } from '../failure-buckets.js';
import { createTestProgram, type ReferenceRun } from '../programs/test-program.js';
import type { ProgramReport, RelationReport, RelationSummary } from '../result.js';
import type { CompilerTestContext } from '../test-context.js';
import { checkRelation, type CompiledSlice } from './check-relation.js';
import type { CollectedProgram } from './collect-programs.js';
import { buildClassReport, summarizePhases } from './phase-report.js';
import { getRunKey, planRuns, type RunPlan } from './plan-runs.js';
import { AnalyzedProgram } from './relations/analyzed-program.js';
import { confirmRelation, type RelationConfirmation } from './relations/confirm-relation.js';
import { inferProgramRelations } from './relations/infer-relations.js';
import { SpecificationOracle } from './specification-oracle.js';
import { triageFailures, type TriageItem } from './triage-failures.js';

/** A `ProgramReport` with failure buckets instead of finding indexes, which are assigned at the end of the test. */
export type EcpmrResult = Omit<ProgramReport, 'findings'> & {
  readonly buckets: readonly FailureBucket[];
};

export interface EcpmrOptions {
  readonly specification?: Specification | undefined;
  readonly maxInputCount: number;
  readonly maxClasses?: number;
  /** Infers at most one relation, from few samples. */
  readonly isQuick?: boolean;
  readonly mayReduce?: () => boolean;
}

/** The limits for a random program. They keep its cost near that of two programs without slices. */
export const GENERATED_PROGRAM_EFFORT = { maxInputCount: 4, maxClasses: 2, isQuick: true } satisfies EcpmrOptions;

interface CheckedRelation {
  readonly confirmation: RelationConfirmation;
  readonly summary: RelationSummary & Pick<RelationReport, 'origin'>;
}

/**
 * Returns the relations that `specification` declares for the program, each checked on the reference, or inferred
 * relations if it declares none.
 */
function selectRelations(
  { process }: CollectedProgram,
  { specification, isQuick }: EcpmrOptions,
  analyzedProgram: AnalyzedProgram,
  seed: number,
): CheckedRelation[] {
  const declared = specification?.relations.filter((relation) => relation.process === process) ?? [];
  if (declared.length === 0) {
    return inferProgramRelations(analyzedProgram, seed, isQuick).relations.map(
      ({ confirmation, summary: { name, pre, post, status, tuples } }) => ({
        confirmation,
        summary: { name, pre, post, status, tuples, origin: 'inferred' },
      }),
    );
  }
  return declared.map((relation) => {
    const confirmation = confirmRelation(relation, analyzedProgram, seed);
    const { name, pre, post } = relation;
    const { status, tupleCount: tuples } = confirmation;
    return {
      confirmation,
      summary: { name, pre: printTerm(pre), post: printTerm(post), status, tuples, origin: 'specification' },
    };
  });
}

/** A program whose slices are queued on the driver. */
export interface PendingEcpmr {
  readonly compilationCount: number;
  /** Waits for the slices and runs phase 6. It updates the failure buckets, so calls must not overlap. */
  readonly checkResults: () => Promise<EcpmrResult>;
}

/** The input of phase 6. */
interface EcpmrExecution {
  readonly analyzedProgram: AnalyzedProgram;
  readonly checkedRelations: readonly CheckedRelation[];
  readonly specificationOracle: SpecificationOracle | undefined;
  readonly runPlan: RunPlan;
  readonly hasPlannedRuns: boolean;
  /** The whole program, followed by the slice of each class. */
  readonly slices: readonly CompiledSlice[];
}

/** Runs ECPMR phases 2 to 4 on one program, and starts phase 5 without waiting for it. */
export async function startEcpmr(
  context: CompilerTestContext,
  collected: CollectedProgram,
  options: EcpmrOptions,
): Promise<PendingEcpmr> {
  const { harness, oracles, seed } = context;
  const { name, checked, process, source } = collected;
  await harness.advanceProgress(`classes and relations of ${name}`, 0);
  const analyzedProgram = new AnalyzedProgram(checked, options.maxClasses);
  await harness.advanceProgress(`classes and relations of ${name}`, 0);
  const checkedRelations =
    harness.runsPrograms && oracles.includes('relation')
      ? selectRelations(collected, options, analyzedProgram, seed)
      : [];
  const isSpecified = process?.status === 'testable' && harness.runsPrograms && oracles.includes('specification');
  const specificationOracle = isSpecified ? new SpecificationOracle(process, analyzedProgram, seed) : undefined;
  const runPlan = planRuns(
    analyzedProgram,
    checkedRelations.map(({ confirmation }) => confirmation),
    [...(specificationOracle?.runs ?? []), collected.runs ?? []],
    options.maxInputCount,
    seed,
  );
  await harness.advanceProgress(`slices of ${name}`, 0);

  // A known cause would only fail again. The runs of a given program are all kept, so that its report is complete.
  const wholeProgram = createTestProgram(checked.main.source, [])!;
  const triggersKnownCause = (run: ReferenceRun): boolean =>
    findTriggeredCauses(context.buckets.confirmedCauses, { ...wholeProgram, runs: [run] }).length > 0;
  const plannedRuns = [...runPlan.runs.values()].filter((run) => !options.isQuick || !triggersKnownCause(run));
  // A slice that equals the whole program or another slice is compiled once with all its inputs.
  const slicePrograms = [undefined, ...analyzedProgram.classes].map((equivalenceClass) => {
    const runs = plannedRuns.filter((run) => !equivalenceClass || analyzedProgram.findClass(run) === equivalenceClass);
    const program = equivalenceClass ? sliceProgram(checked, equivalenceClass).program : checked.main.source;
    const testProgram = createTestProgram(
      program,
      runs.map(({ input }) => input),
    )!;
    return {
      equivalenceClass,
      testProgram: source && !equivalenceClass ? { ...testProgram, ...source, verbatim: true } : testProgram,
    };
  });
  const groups = [
    ...Map.groupBy(slicePrograms, ({ testProgram }) => `${testProgram.verbatim} ${testProgram.text}`).values(),
  ];
  const resultsBySlice = new Map(
    groups.flatMap((group) => {
      const runs = new Map(group.flatMap(({ testProgram }) => testProgram.runs.map((run) => [getRunKey(run), run])));
      const testResult = harness.runTest({ ...group[0]!.testProgram, runs: [...runs.values()] });
      return group.map((slice) => [slice, testResult] as const);
    }),
  );
  const pendingSlices = Promise.all(
    slicePrograms.map(async (slice): Promise<CompiledSlice> => {
      const testResult = await resultsBySlice.get(slice)!;
      const runKeys = new Set(slice.testProgram.runs.map(getRunKey));
      return {
        ...slice,
        testResult: { ...testResult, results: testResult.results.filter(({ run }) => runKeys.has(getRunKey(run))) },
      };
    }),
  );
  // An abort may reject `pendingSlices` before `checkResults` is called, which then rethrows the error.
  pendingSlices.catch(() => undefined);
  const plan = {
    analyzedProgram,
    checkedRelations,
    specificationOracle,
    runPlan,
    hasPlannedRuns: plannedRuns.length > 0,
  };
  return {
    compilationCount: groups.length,
    checkResults: async () => checkExecution(context, collected, { ...plan, slices: await pendingSlices }, options),
  };
}

/** ECPMR phase 6: judges the runs of one program and its slices, and triages their failures. */
async function checkExecution(
  context: CompilerTestContext,
  { name, origin, process }: CollectedProgram,
  { analyzedProgram, checkedRelations, specificationOracle, runPlan, hasPlannedRuns, slices }: EcpmrExecution,
  options: EcpmrOptions,
): Promise<EcpmrResult> {
  const { harness, oracles } = context;
  const wholeResult = slices[0]!.testResult;
  if (origin === 'given' && wholeResult.failures.length === 0 && !harness.hasPassed(wholeResult)) {
    const explanation = wholeResult.undecided
      ? "it exceeded the simulator's size limit or the timeout"
      : hasPlannedRuns && !wholeResult.compiled
        ? 'the compiler rejects it, and it uses a construct that the textbook does not specify'
        : `it has no run with defined behaviour: ${analyzedProgram.explainUndefinedRuns() ?? 'no input could be passed to the compiled program'}`;
    context.incomplete.push({ reason: `${name} was not tested, since ${explanation}`, program: name });
  }

  const checks = checkedRelations.map(({ confirmation }) =>
    checkRelation(confirmation, runPlan, slices, (testProgram) => harness.applyDialect(testProgram)),
  );
  const createTriageItem = (failure: CompilerTestFailure): TriageItem => {
    const relation = checks.map(({ violations }) => violations.get(failure)).find(Boolean);
    const detail = failure.isCompileFailure
      ? undefined
      : specificationOracle?.findViolation(failure.run!, failure.actual);
    const detectedBy = { relation: !!relation, reference: !failure.isCompileFailure, specification: !!detail };
    return {
      failure,
      detection: {
        origin: name,
        oracles: oracles.filter((oracle) => detectedBy[oracle]),
        ...(relation && { relation: { ...relation, origin: name } }),
        ...(detail && { detail }),
        isSliceOnly: wholeResult.results.some(
          (result) => !result.failure && (!failure.run || getRunKey(result.run) === getRunKey(failure.run)),
        ),
      },
    };
  };
  // Triage the slices first: they are smaller starting points for reduction than the whole program.
  const buckets = await triageFailures(
    context,
    [...new Set(slices.toReversed().flatMap(({ testResult }) => testResult.failures))].map(createTriageItem),
    options.mayReduce,
  );
  const nonconformingInput = specificationOracle?.findNonconformingInput([...runPlan.runs.values()]);
  if (nonconformingInput)
    harness.notes.push(`${name} itself violates ${process!.name} on the input ${nonconformingInput.join(' ')}.`);

  const relations = checkedRelations.map(
    ({ summary, confirmation: { relation, counterexample } }, i): RelationReport => {
      const runs = counterexample?.runs.map(({ input, expected }, run) => ({
        name: relation.runs[run]!.name,
        input,
        output: expected,
      }));
      return { ...summary, ...(runs && { counterexample: runs }), mappings: checks[i]!.mappings };
    },
  );
  const classes = slices.flatMap((slice) =>
    slice.equivalenceClass
      ? buildClassReport(slice.equivalenceClass, harness.applyDialect(slice.testProgram), slice)
      : [],
  );
  const report = {
    name,
    origin,
    program: harness.applyDialect(slices[0]!.testProgram),
    relations,
    classes,
    bounds: analyzedProgram.bounds,
  };
  const phases = summarizePhases(report, slices, buckets.length);
  return { ...report, phases, buckets };
}
