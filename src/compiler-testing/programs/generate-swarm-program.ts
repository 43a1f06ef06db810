import { checkProgram } from '../../snl/check/check-program.js';
import type { CheckedProgram } from '../../snl/check/ir.js';
import { createRunner } from '../../snl/runtime/run.js';
import { listStatements, removeUnusedDeclarations, replaceStatements } from '../../snl/syntax/traverse.js';
import type { Program, Statement } from '../../snl/syntax/tree.js';
import type { Random } from '../../solving/random.js';
import { FEATURE_IDS, type FeatureId } from '../features/catalog.js';
import { findFeatureUses, getUsedFeatures } from '../features/usage.js';
import { findImplementationDefined } from './implementation-defined.js';
import { generateRandomProgram } from './program-generator.js';
import { reuseNames } from './reuse-names.js';
import { createTestProgram, parseValidProgram, runWithLimits, type TestProgram } from './test-program.js';

const INPUT_COUNT = 3;
const MAX_REPAIR_ROUNDS = 25;
const MAX_GENERATION_ATTEMPTS = 20;
const MIN_OUTPUTS = 2;
/** Nearly every other feature depends on these, so they are omitted only if they are faulty. */
const BASIC_FEATURES: readonly FeatureId[] = ['addition', 'subtraction', 'read', 'type-name', 'low-bound'];

/** Returns, for each of `inputs`, the innermost statement at which the run first faults or has unspecified behaviour. */
function findUndefinedStatements(checked: CheckedProgram, inputs: readonly (readonly number[])[]): Statement[] {
  const runner = createRunner(checked);
  const statements = listStatements(checked.main.source);
  return inputs.flatMap((input) => {
    const { fault, unspecifiedBehaviors } = runWithLimits(runner, input);
    const offset = (unspecifiedBehaviors[0] ?? fault)?.span.start ?? NaN;
    return statements.findLast(({ span }) => span && span.start <= offset && offset < span.end) ?? [];
  });
}

/** Deletes statements until none uses an avoided feature and every run is defined. */
function repairProgram(
  start: Program,
  inputs: readonly (readonly number[])[],
  avoided: ReadonlySet<FeatureId>,
): Program {
  let program = removeUnusedDeclarations(start);
  for (let round = 0; round < MAX_REPAIR_ROUNDS; round++) {
    const checked = checkProgram(program).program!;
    const avoidedStatements = findFeatureUses(checked).flatMap(
      ({ feature, statement }) => (avoided.has(feature) && statement) || [],
    );
    const deletedStatements = new Set([...avoidedStatements, ...findImplementationDefined(checked)]);
    if (deletedStatements.size === 0)
      for (const statement of findUndefinedStatements(checked, inputs)) deletedStatements.add(statement);
    if (deletedStatements.size === 0) break;
    program = removeUnusedDeclarations(
      replaceStatements(program, (statement) => (deletedStatements.has(statement) ? [] : undefined)),
    );
  }
  return program;
}

/**
 * Generates a program from a random subset of the features that excludes `avoided`, with inputs on which it
 * terminates with defined behaviour. Returns undefined if `MAX_GENERATION_ATTEMPTS` attempts fail.
 */
export function generateSwarmProgram(random: Random, avoided: ReadonlySet<FeatureId>): TestProgram | undefined {
  for (let attempt = 0; attempt < MAX_GENERATION_ATTEMPTS; attempt++) {
    const featureProbability = random.pickElement([0.45, 0.65, 0.85]);
    const features = FEATURE_IDS.filter(
      (id) => !avoided.has(id) && (BASIC_FEATURES.includes(id) || random.nextBoolean(featureProbability)),
    );
    const { text, generateInput } = generateRandomProgram(random, new Set(features));
    const inputs = Array.from({ length: INPUT_COUNT }, generateInput);
    const program = repairProgram(parseValidProgram(text), inputs, avoided);
    const reusesNames = features.includes('shadowing') && !avoided.has('same-procedure-name');
    const renamed = reusesNames ? reuseNames(checkProgram(program).program!, random) : program;
    const testProgram = createTestProgram(renamed, inputs)!;
    const runs = testProgram.runs.filter(
      (run) => !run.stopsAt && !getUsedFeatures(testProgram.checked, run).some((feature) => avoided.has(feature)),
    );
    const isPortable = findImplementationDefined(testProgram.checked).length === 0;
    if (isPortable && runs.some(({ expected }) => expected.length >= MIN_OUTPUTS)) return { ...testProgram, runs };
  }
  return undefined;
}
