// Swarm testing: each random program uses a random subset of the language features.
import { Random } from '../../solving/random.js';
import { avoidCauses } from '../diagnosis/cause.js';
import { reportFailure } from '../diagnosis/triage-failure.js';
import type { CompilerTestFailure } from '../differential-oracle.js';
import { GENERATED_PROGRAM_EFFORT, startEcpmr, type EcpmrResult, type PendingEcpmr } from '../ecpmr/run-ecpmr.js';
import { isDetected } from '../failure-buckets.js';
import { FEATURE_IDS } from '../features/catalog.js';
import { generateSwarmProgram } from '../programs/generate-swarm-program.js';
import type { TestProgram } from '../programs/test-program.js';
import { createReferenceDetection, type CompilerTestContext } from '../test-context.js';

/**
 * Programs are generated in fixed-size batches, so that the features they avoid do not depend on the number of cores.
 */
const BATCH_SIZE = 16;
/** The number of sliced programs that run concurrently. It is fixed for the same reason, and they are checked in order. */
const ECPMR_WINDOW_SIZE = 8;
/** Further failures of a compiler that needs more reductions add little information, and are only counted. */
const MAX_REDUCTIONS = 8;
const MAX_AVOIDANCE_ATTEMPTS = 4;
/** The fraction of the random programs and their slices that goes to ECPMR, and the most programs that it takes. */
const ECPMR_FRACTION = 0.75;
const MAX_ECPMR_PROGRAMS = 50;

/**
 * Generates a program without the known causes. A cause with confirmed properties is removed by a rewrite, and of a
 * cause with several features only one is omitted, so that the parts that work stay in use.
 */
function generateProgram({ buckets, excludedFeatures }: CompilerTestContext, random: Random): TestProgram | undefined {
  const { causes } = buckets;
  for (let attempt = 0; attempt < MAX_AVOIDANCE_ATTEMPTS; attempt++) {
    const avoided = causes.flatMap(({ features, properties }) =>
      properties.length === 0 && features.length > 0 ? random.pickElement(features.slice(0, 2)) : [],
    );
    const excluded = FEATURE_IDS.filter((id) => excludedFeatures.has(id));
    const testProgram = generateSwarmProgram(random, new Set([...avoided, ...excluded]));
    if (!testProgram) return undefined;
    const rewritten = avoidCauses(causes, testProgram);
    if (rewritten) return rewritten;
  }
  return undefined;
}

/** Tests random programs until they and their slices number `count`. The first ones go through ECPMR. */
export async function runSwarmTests(
  context: CompilerTestContext,
  count: number,
  ecpmrResults: EcpmrResult[],
): Promise<void> {
  const { harness } = context;
  const random = new Random(context.seed);
  let [usedCount, generatedCount, reductionCount, skippedCount] = [0, 0, 0, 0];
  const mayReduce = (): boolean => reductionCount++ < MAX_REDUCTIONS;

  const pendingPrograms: PendingEcpmr[] = [];
  const checkOldestProgram = async (): Promise<void> => {
    const { checkResults, compilationCount } = pendingPrograms.shift()!;
    ecpmrResults.push(await checkResults());
    await harness.advanceProgress('swarm tests', compilationCount);
  };
  const maxProgramCost = 1 + GENERATED_PROGRAM_EFFORT.maxClasses;
  const minEcpmrCount = count >= 2 * MAX_ECPMR_PROGRAMS ? MAX_ECPMR_PROGRAMS : 0;
  while (
    harness.runsPrograms &&
    generatedCount < MAX_ECPMR_PROGRAMS &&
    usedCount + maxProgramCost <= count * (generatedCount < minEcpmrCount ? 1 : ECPMR_FRACTION)
  ) {
    const testProgram = generateProgram(context, random);
    if (!testProgram && ++skippedCount > MAX_ECPMR_PROGRAMS) break;
    if (!testProgram) continue;
    const program = { name: `mix ${++generatedCount}`, origin: 'written', ...testProgram } as const;
    const pending = await startEcpmr(context, program, { ...GENERATED_PROGRAM_EFFORT, mayReduce });
    usedCount += pending.compilationCount;
    if (pendingPrograms.push(pending) === ECPMR_WINDOW_SIZE) await checkOldestProgram();
  }
  while (pendingPrograms.length > 0) await checkOldestProgram();

  const testRandomProgram = async (): Promise<CompilerTestFailure | undefined> => {
    const testProgram = generateProgram(context, random);
    const testResult = testProgram && (await harness.runTest(testProgram));
    await harness.advanceProgress('swarm tests');
    return testResult?.failures[0];
  };
  while (usedCount < count && reductionCount <= MAX_REDUCTIONS) {
    const batch = Array.from({ length: Math.min(BATCH_SIZE, count - usedCount) }, testRandomProgram);
    usedCount += batch.length;
    for (const failure of await Promise.all(batch)) {
      const origin = `mix ${++generatedCount}`;
      if (failure && isDetected(failure, createReferenceDetection(context, failure, origin)))
        await reportFailure(context, failure, { origin, mayReduce });
    }
  }
  if (reductionCount > MAX_REDUCTIONS) {
    harness.notes.push(
      `Swarm testing stopped after ${usedCount} of ${count} programs: the limit of ${MAX_REDUCTIONS} reductions was reached.`,
    );
    await harness.advanceProgress('swarm tests', count - usedCount);
  }
}
