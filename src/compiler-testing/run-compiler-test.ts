import { VibratoError } from '../source/vibrato-error.js';
import { CompilerHarness } from './compiler-harness.js';
import { reportIncidentalFailures } from './diagnosis/triage-failure.js';
import { openDriver } from './driver/open-driver.js';
import { loadBuiltinPrograms } from './ecpmr/builtin-programs.js';
import { collectPrograms, type ProgramCollection } from './ecpmr/collect-programs.js';
import { startEcpmr, type EcpmrResult } from './ecpmr/run-ecpmr.js';
import { FailureBuckets, type FailureBucket } from './failure-buckets.js';
import { probeFeatures } from './feature-tests/feature-probes.js';
import { buildFeatureTable } from './feature-tests/feature-table.js';
import { runNegativeTests, testInvalidPrograms } from './feature-tests/negative-tests.js';
import { runSwarmTests } from './feature-tests/swarm-tests.js';
import { FEATURE_GROUPS, type FeatureId } from './features/catalog.js';
import { getExcludedFeatures } from './features/select-features.js';
import { DEFAULT_GENERATED_PROGRAMS, type CompilerOptions } from './options.js';
import { getVerdict, ORACLES, type CompilerResult } from './result.js';
import { scheduleCatalogPrograms, type CompilerTestContext } from './test-context.js';

/** Fractions of the generated programs reserved for swarm testing and for ECPMR, even when the total is small. */
const SWARM_FRACTION = 0.2;
const ECPMR_FRACTION = 0.05;
/** Default maximum number of ECPMR inputs for a user's program, and for a built-in program. */
const USER_PROGRAM_CASES = 60;
const BUILTIN_PROGRAM_CASES = 24;

/**
 * Runs feature probes, negative tests, ECPMR and swarm tests in that order, so that faults found in simple programs
 * explain later failures.
 */
async function runStages(
  context: CompilerTestContext,
  { valid: userPrograms, invalid }: ProgramCollection,
  generatedCount: number,
  options: CompilerOptions,
  ecpmrResults: EcpmrResult[],
): Promise<void> {
  const { harness } = context;
  const builtinPrograms =
    userPrograms.length + invalid.length === 0 && harness.runsPrograms && context.excludedFeatures.size === 0
      ? loadBuiltinPrograms(Math.floor(generatedCount * ECPMR_FRACTION))
      : [];
  const slots = scheduleCatalogPrograms()
    .filter((id) => !context.excludedFeatures.has(id))
    .slice(0, generatedCount - builtinPrograms.length - Math.floor(generatedCount * SWARM_FRACTION));
  const getProgramCount = (id: string): number => slots.filter((slot) => slot === id).length;
  harness.addProgressSteps(generatedCount + userPrograms.length + invalid.length);
  await harness.detectDialectAndLimits();
  for (const group of Object.values(FEATURE_GROUPS))
    await probeFeatures(context, Object.keys(group) as FeatureId[], getProgramCount);
  await reportIncidentalFailures(context);
  await runNegativeTests(context, getProgramCount);
  await testInvalidPrograms(context, invalid);
  for (const program of [...userPrograms, ...builtinPrograms]) {
    const cases = options.cases ?? (program.origin === 'given' ? USER_PROGRAM_CASES : BUILTIN_PROGRAM_CASES);
    const pending = await startEcpmr(context, program, { specification: options.specification, maxInputCount: cases });
    ecpmrResults.push(await pending.checkResults());
    await harness.advanceProgress(`slices of ${program.name}`);
  }
  await runSwarmTests(context, generatedCount - builtinPrograms.length - slots.length, ecpmrResults);
  await reportIncidentalFailures(context);
}

/**
 * Tests the compiler behind the driver that `createDriver` returns, groups the failures into buckets, and reports one
 * reduced program per bucket. `options` must already be validated.
 */
export async function runCompilerTest(
  options: CompilerOptions,
  createDriver: typeof openDriver = openDriver,
): Promise<CompilerResult> {
  const { programs = [], seed = 1, oracles = ORACLES, ignore = [], signal } = options;
  const excludedFeatures = getExcludedFeatures(options);
  const notes: string[] = [];
  const userPrograms = collectPrograms(programs, options.specification);
  const incomplete = [...userPrograms.skipped];
  const generatedCount = options.written ?? (programs.length > 0 ? 0 : DEFAULT_GENERATED_PROGRAMS);
  if (generatedCount + programs.length === 0)
    throw new VibratoError('nothing-to-test', 'no program was given, and the number of programs to generate is 0');

  const ecpmrResults: EcpmrResult[] = [];
  let context: CompilerTestContext | undefined;
  try {
    const harness = new CompilerHarness(await createDriver(options, notes), notes, options);
    context = {
      harness,
      buckets: new FailureBuckets(harness),
      featureStats: new Map(),
      oracles,
      seed,
      excludedFeatures,
      incidentalFailures: [],
      incomplete,
    };
    await runStages(context, userPrograms, generatedCount, options, ecpmrResults);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await context?.harness.driver.close();
  }

  const {
    counts = { programs: 0, runs: 0, reductions: 0 },
    runsPrograms = true,
    undecidedCount = 0,
  } = context?.harness ?? {};
  if (undecidedCount > 0) {
    const reason = "they exceeded the simulator's size limit, or the timeout was too short even for a trivial program";
    notes.push(`${undecidedCount} of the programs were not judged in full: ${reason}.`);
  }
  const interrupted = signal?.aborted ?? false;
  const reported = context?.buckets.all.filter(({ finding }) => finding.occurrences > 0) ?? [];
  const isUnjudged = runsPrograms ? counts.runs === 0 : undecidedCount === counts.programs;
  if (!interrupted && isUnjudged && reported.length + programs.length === 0) {
    throw new VibratoError('nothing-to-test', ['no compiled program was judged', ...notes].join('\n'));
  }
  const unignored = reported.filter(({ finding }) => !ignore.includes(finding.kind));
  const getFindingIndexes = (buckets: readonly FailureBucket[]): number[] =>
    buckets.map((bucket) => unignored.indexOf(bucket)).filter((index) => index >= 0);
  const sliceOnlyFindings = unignored.filter(({ finding }) => finding.onlyInSlices).length;
  return {
    ...getVerdict(unignored.length, incomplete, interrupted),
    seed,
    ...counts,
    runsPrograms,
    interrupted,
    oracles,
    findings: unignored.map(({ finding }) => finding),
    ignored: reported.length - unignored.length,
    features: buildFeatureTable(context?.featureStats ?? new Map(), reported, getFindingIndexes, runsPrograms),
    ecpmr: ecpmrResults.map(({ buckets, ...report }) => ({
      ...report,
      findings: getFindingIndexes(buckets),
    })),
    ...(ecpmrResults.length > 0 && { sliceOnlyFindings }),
    notes,
  };
}
