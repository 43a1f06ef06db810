// Confirms the cause of a reduced failure, by varying its program one property at a time.
import { isDeepStrictEqual } from 'node:util';
import { listStatements } from '../../snl/syntax/traverse.js';
import { getFailureFeatures, getFailingProgram, type CompilerTestFailure } from '../differential-oracle.js';
import { FEATURE_IDS, FEATURES, type FeatureId } from '../features/catalog.js';
import { createProbeProgram } from '../features/feature.js';
import { getUsedFeatures } from '../features/usage.js';
import type { TestProgram } from '../programs/test-program.js';
import type { CompilerTestContext } from '../test-context.js';
import { avoidCauses, findTriggeredCauses, getProgramFeatures, type Diagnosis } from './cause.js';
import { formatFindingTitle } from './finding-title.js';
import { confirmStatementCount } from './statement-count.js';
import { applyVariation, describeProperty, hasProperty, type Variation } from './variation.js';
import { VARIATIONS } from './variations.js';

/** The probe that produced a failure. `isFirst` is true for the simplest probe of `feature`. */
export interface ProbeOrigin {
  readonly feature: FeatureId;
  readonly isFirst: boolean;
}

interface Experiment {
  readonly variation: Variation;
  readonly passed: boolean;
  /** True if the varied program has the same expected output. */
  readonly preservesOutput: boolean;
  /** The features that the varied program uses. */
  readonly features: readonly FeatureId[];
}

const MAX_CAUSE_FEATURES = 3;
/** A miscompiled random program that stays longer depends on register or memory allocation, which any variation shifts. */
const MAX_DIAGNOSED_STATEMENTS = 9;
const RUNTIME_CHECK_FEATURES: readonly FeatureId[] = ['index-check', 'division-check'];

/** Returns the features that precede `id` in the catalog and are used by every probe of `id`. */
function getPrerequisiteFeatures(id: FeatureId): FeatureId[] {
  const uses = FEATURES[id].probes.map((probe) =>
    getUsedFeatures(createProbeProgram(FEATURES[id], probe).checked, undefined),
  );
  return FEATURE_IDS.slice(0, FEATURE_IDS.indexOf(id)).filter((other) => uses.every((used) => used.includes(other)));
}

/** Runs each applicable variation of `failure`. A variant that fails in another way is inconclusive, and is omitted. */
async function runExperiments(
  { harness, buckets }: CompilerTestContext,
  failure: CompilerTestFailure,
): Promise<Experiment[]> {
  const testProgram = getFailingProgram(failure);
  const triggered = findTriggeredCauses(buckets.causes, testProgram);
  const otherCauses = buckets.causes.filter((cause) => !triggered.includes(cause));
  const usedFeatures = new Set(getFailureFeatures(failure));
  const isFailing = async (variant: TestProgram): Promise<boolean> =>
    (await harness.runExperiment(variant)).failures.length > 0;
  const count = await confirmStatementCount(testProgram, isFailing);
  if (count) return [{ variation: count, passed: true, preservesOutput: false, features: [] }];
  const experiments = VARIATIONS.filter((variation) => hasProperty(variation, testProgram)).map(async (variation) => {
    const varied = applyVariation(variation, testProgram);
    if (!varied) return [];
    const keepsFeatures = (other: TestProgram): boolean =>
      new Set(getProgramFeatures(other)).isSupersetOf(new Set(getProgramFeatures(varied)).intersection(usedFeatures));
    const variant = avoidCauses(otherCauses, varied, keepsFeatures) ?? varied;
    const testResult = await harness.runExperiment(variant);
    const passed = harness.hasPassed(testResult);
    const isSame = testResult.failures.some(({ kind }) => kind === failure.kind);
    const isConclusive = passed || (isSame && findTriggeredCauses(otherCauses, variant).length === 0);
    const preservesOutput = isDeepStrictEqual(variant.runs[0]?.expected, failure.run?.expected);
    return isConclusive ? { variation, passed, preservesOutput, features: getProgramFeatures(variant) } : [];
  });
  return (await Promise.all(experiments)).flat();
}

/**
 * Extends `initial` with the latest `candidates` in the catalog, until no passing program uses all the features.
 * Returns undefined if that is impossible.
 */
function findDistinguishingFeatures(
  { buckets }: CompilerTestContext,
  initial: readonly FeatureId[],
  candidates: readonly FeatureId[],
): FeatureId[] | undefined {
  const features = [...initial];
  while (features.length === 0 || buckets.countPassingPrograms(features) > 0) {
    const countWith = (id: FeatureId): number => buckets.countPassingPrograms([...features, id]);
    const [next] = candidates
      .filter((id) => !features.includes(id))
      .toReversed()
      .sort((a, b) => countWith(a) - countWith(b));
    if (!next || features.length === MAX_CAUSE_FEATURES) return undefined;
    features.push(next);
  }
  return features;
}

/**
 * Returns true if a passing `experiment` may have hidden a miscompilation instead of removing its cause: it changed the
 * values or the path, or it does not also repair the `unreduced` program, as when it only moves a variable in memory.
 */
async function isCoincidence(
  { harness }: CompilerTestContext,
  { variation, preservesOutput }: Experiment,
  unreduced: CompilerTestFailure,
): Promise<boolean> {
  if (unreduced.isCompileFailure || variation.identifiesCause) return false;
  const variant = preservesOutput && applyVariation(variation, getFailingProgram(unreduced));
  return !variant || !harness.hasPassed(await harness.runExperiment(variant));
}

/** Returns the features, beyond any confirmed property, that separate `suspects` from the passing probes. */
function selectCauseFeatures(
  context: CompilerTestContext,
  suspects: readonly FeatureId[],
  probed: FeatureId | undefined,
): FeatureId[] | undefined {
  const implied = suspects.flatMap(getPrerequisiteFeatures);
  const candidates = suspects.filter((id) => !implied.includes(id));
  return findDistinguishingFeatures(context, probed ? [probed] : [], candidates) ?? (probed && [probed]);
}

/** Diagnoses `failure`, which is the result of reducing `unreduced`. */
export async function diagnoseFailure(
  context: CompilerTestContext,
  failure: CompilerTestFailure,
  unreduced: CompilerTestFailure,
  probe?: ProbeOrigin,
): Promise<Diagnosis> {
  const usedFeatures = getFailureFeatures(failure);
  const check = failure.kind === 'missing-check' && usedFeatures.find((id) => RUNTIME_CHECK_FEATURES.includes(id));
  if (check) return createFeatureDiagnosis(failure, check);

  const experiments = await runExperiments(context, failure);
  const isAllocationDependent =
    !probe &&
    !failure.isCompileFailure &&
    listStatements(failure.testProgram.checked.main.source).length > MAX_DIAGNOSED_STATEMENTS &&
    !experiments.some(({ variation }) => variation.features.includes('many-statements'));
  if (isAllocationDependent) {
    const cause = { features: usedFeatures.toReversed(), properties: [], workarounds: [] };
    return { cause, title: formatFindingTitle(failure, { conditions: [] }), needs: [], featureRowIds: [] };
  }
  // A feature is innocent if the failure survives its removal.
  const suspects = usedFeatures.filter((id) =>
    experiments.every(({ passed, features }) => passed || features.includes(id)),
  );
  // Reduction may turn the probed feature into a related one, as when it inlines a procedure that has a `return`.
  const related = experiments.flatMap(({ passed, variation: { identifiesCause, features } }) =>
    passed && identifiesCause && probe && features.includes(probe.feature) ? features : [],
  );
  const probed = probe && [probe.feature, ...related].find((id) => suspects.includes(id));
  // A property that can be removed while keeping the probed feature shows that the feature is not broken as a whole.
  const isRestriction = ({ features }: Experiment): boolean => !probed || features.includes(probed);
  const confirmed: Experiment[] = [];
  for (const experiment of experiments.filter(({ passed }) => passed))
    if (!isRestriction(experiment) || !(await isCoincidence(context, experiment, unreduced)))
      confirmed.push(experiment);
  const isAboutProbed = ({ variation }: Experiment): boolean => !!probed && variation.features.includes(probed);
  const identifying = confirmed.find(
    (item) =>
      item.variation.identifiesCause && (isRestriction(item) || isAboutProbed(item) || item.features.length === 0),
  );
  const selected = identifying ? [identifying] : confirmed.filter(isRestriction);
  const properties = selected.map(({ variation }) => variation);

  const isFundamental = properties.length === 0 && !!probed && probe.isFirst;
  const needsProbed = probed && !identifying && !selected.some(isAboutProbed) ? [probed] : [];
  const features =
    isFundamental || properties.length > 0 ? needsProbed : selectCauseFeatures(context, suspects, probed);
  const brokenFeature = selected.every((item) => isAboutProbed(item) && !isRestriction(item)) ? probed : undefined;
  const blamed = [...(features ?? []), ...properties.flatMap((property) => property.features.slice(0, 1))];
  const isProbedBlamed = probed && (!identifying || isAboutProbed(identifying));
  const workarounds = [...new Set([...properties, ...confirmed.map(({ variation }) => variation)])];
  const describeVariation = (variation: Variation): string => describeProperty(variation, getFailingProgram(failure));
  return {
    cause: { features: features ?? suspects.toReversed(), properties, workarounds, isFundamental },
    title: formatFindingTitle(failure, {
      brokenFeature,
      conditions: [
        ...(features ?? []).filter((id) => id !== brokenFeature).map((id) => FEATURES[id].name),
        ...(brokenFeature ? [] : properties.map(describeVariation)),
      ],
      returnForm: context.harness.applyDialect({ text: 'return' }),
    }),
    needs: workarounds.map(describeVariation),
    featureRowIds: isProbedBlamed ? [probed] : blamed.length > 0 || !probe ? blamed : [probe.feature],
  };
}

/** Returns the diagnosis of a failure that is known to be in `feature`. */
export function createFeatureDiagnosis(failure: CompilerTestFailure, feature: FeatureId): Diagnosis {
  return {
    cause: { features: [feature], properties: [], workarounds: [] },
    title: formatFindingTitle(failure, { brokenFeature: feature, conditions: [] }),
    needs: [],
    featureRowIds: [feature],
  };
}
