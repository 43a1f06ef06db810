import { removeUnusedDeclarations, replaceStatements } from '../../snl/syntax/traverse.js';
import type { FeatureId } from '../features/catalog.js';
import { findFeatureUses, getUsedFeatures } from '../features/usage.js';
import type { TestProgram } from '../programs/test-program.js';
import { applyVariation, createVariantProgram, hasProperty, type Variation } from './variation.js';

/** What a program must contain to trigger one fault. */
export interface Cause {
  readonly features: readonly FeatureId[];
  /** The confirmed properties that identify the fault, beyond `features`. */
  readonly properties: readonly Variation[];
  /** Every variation that made the reduced program pass. */
  readonly workarounds: readonly Variation[];
  /** True if the simplest probe of the only feature fails, so that a passing use of it shows little. */
  readonly isFundamental?: boolean;
}

export interface Diagnosis {
  readonly cause: Cause;
  readonly title: string;
  /** Descriptions of the properties without which the reduced program passes. */
  readonly needs: readonly string[];
  /** IDs of the feature table rows to mark as failing. */
  readonly featureRowIds: readonly string[];
}

/** Returns the features that the program or any of its runs uses. */
export function getProgramFeatures({ checked, runs }: TestProgram): FeatureId[] {
  return [...new Set((runs.length > 0 ? runs : [undefined]).flatMap((run) => getUsedFeatures(checked, run)))];
}

export function includesAll<T>(superset: readonly T[], subset: readonly T[]): boolean {
  return subset.every((item) => superset.includes(item));
}

/** Returns those of `causes` that `testProgram` may trigger. An empty cause matches no program. */
export function findTriggeredCauses(causes: readonly Cause[], testProgram: TestProgram): Cause[] {
  const usedFeatures = causes.some(({ features }) => features.length > 0) ? getProgramFeatures(testProgram) : [];
  return causes.filter(
    ({ features, properties }) =>
      features.length + properties.length > 0 &&
      includesAll(usedFeatures, features) &&
      properties.every((property) => hasProperty(property, testProgram)),
  );
}

/** Yields variants of `testProgram` that may avoid `cause`: by a confirmed variation, or else without some runs or statements. */
function* generateWorkarounds(cause: Cause, testProgram: TestProgram): Generator<TestProgram | undefined> {
  for (const variation of cause.workarounds)
    if (hasProperty(variation, testProgram)) yield applyVariation(variation, testProgram);
  const runs = testProgram.runs.filter(
    (run) => findTriggeredCauses([cause], { ...testProgram, runs: [run] }).length === 0,
  );
  if (runs.length > 0) yield { ...testProgram, runs };
  const uses = findFeatureUses(testProgram.checked);
  for (const id of cause.features) {
    const deleted = new Set(uses.flatMap(({ feature, statement }) => (feature === id && statement) || []));
    const edited = replaceStatements(testProgram.checked.main.source, (item) => (deleted.has(item) ? [] : undefined));
    yield createVariantProgram(testProgram, { program: removeUnusedDeclarations(edited) });
  }
}

/**
 * Rewrites `testProgram` so that it triggers none of `causes`, through variants that satisfy `isAcceptable`. Returns
 * `testProgram` itself if it triggers none, and undefined if there is no such rewrite.
 */
export function avoidCauses(
  causes: readonly Cause[],
  testProgram: TestProgram,
  isAcceptable: (variant: TestProgram) => boolean = () => true,
): TestProgram | undefined {
  let current: TestProgram | undefined = testProgram;
  // One workaround may introduce another cause, so each cause gets two rounds.
  for (let round = 0; current && round <= 2 * causes.length; round++) {
    const [cause]: Cause[] = findTriggeredCauses(causes, current);
    if (!cause) return current;
    current = generateWorkarounds(cause, current).find(
      (variant) => variant && findTriggeredCauses([cause], variant).length === 0 && isAcceptable(variant),
    );
  }
  return undefined;
}
