// Separates failures that depend on a program's exact text from those of its syntax tree.
import { printProgram } from '../../snl/syntax/print.js';
import { getFailingProgram, type CompilerTestFailure } from '../differential-oracle.js';
import type { FailureBucket } from '../failure-buckets.js';
import type { FeatureId } from '../features/catalog.js';
import type { TestProgram } from '../programs/test-program.js';
import type { CompilerTestContext } from '../test-context.js';
import type { Diagnosis } from './cause.js';
import { createFeatureDiagnosis } from './diagnose-failure.js';
import { formatFindingTitle } from './finding-title.js';

interface TextVariation {
  readonly description: string;
  readonly feature?: FeatureId;
  /** True if the SNL textbook does not require the property, so that a failure on it is not a finding. */
  readonly isUnspecified?: true;
  readonly apply: (text: string) => string;
}

const COMMENT = /\{[^}]*\}/g;
const RETURN_STATEMENT = /\breturn\b(\s*\([^;]*?\)(?=\s*(;|end|else|fi)))?/g;

/** Returns the failure of the pretty-printed program of the verbatim `failure`, or undefined if that passes. */
export async function findReprintedFailure(
  { harness }: CompilerTestContext,
  failure: CompilerTestFailure,
): Promise<CompilerTestFailure | undefined> {
  const { checked, runs } = getFailingProgram(failure);
  return (await harness.runExperiment({ checked, runs, text: printProgram(checked.main.source) }, false)).failures[0];
}

/** Returns the bucket of a `failure` of the source text that is known to be in `feature`. */
export function findTextFeatureBucket(
  { buckets }: CompilerTestContext,
  failure: CompilerTestFailure,
  feature: FeatureId,
): FailureBucket {
  return buckets.findOrCreateBucket(failure, createFeatureDiagnosis(failure, feature));
}

/**
 * Returns the bucket of a `failure` that disappears when its program is pretty-printed or, if the text fails because
 * of a construct that the textbook does not specify, a description of that construct.
 */
export async function diagnoseTextFailure(
  context: CompilerTestContext,
  failure: CompilerTestFailure,
): Promise<FailureBucket | string> {
  const { harness, buckets } = context;
  const original = getFailingProgram(failure);
  const returnForm = harness.applyDialect({ text: 'return' });
  const variations: TextVariation[] = [
    { description: "the file's encoding or line endings", apply: (text) => text },
    { description: 'comments', feature: 'comments', apply: (text) => text.replace(COMMENT, ' ') },
    {
      description: 'its form of return',
      isUnspecified: true,
      apply: (text) => text.replace(RETURN_STATEMENT, returnForm),
    },
    { description: 'an underscore in a name', isUnspecified: true, apply: (text) => text.replaceAll('_', 'U') },
    { description: 'whitespace', feature: 'layout', apply: (text) => `${text.replace(/\s+/g, ' ').trim()}\n` },
    {
      description: 'unnamed types',
      feature: 'unnamed-type',
      apply: (text) => harness.applyDialect({ text: text.replace(RETURN_STATEMENT, 'return') }),
    },
  ];
  // The variations accumulate, so that the last one applied is needed even if the text has several faulty properties.
  let variant: TestProgram = original;
  let confirmed: TextVariation | undefined;
  for (const variation of variations) {
    const text = variation.apply(variant.text);
    if (text === variant.text && (!variant.bytes || Buffer.from(text).equals(variant.bytes))) continue;
    variant = { ...variant, text, bytes: undefined };
    if (!harness.hasPassed(await harness.runExperiment(variant, false))) continue;
    confirmed = variation;
    break;
  }
  if (confirmed?.isUnspecified) return confirmed.description;
  if (confirmed?.feature) return findTextFeatureBucket(context, failure, confirmed.feature);
  const description = confirmed?.description ?? 'the text as given, although it passes when pretty-printed';
  const diagnosis: Diagnosis = {
    cause: { features: [], properties: [], workarounds: [] },
    title: formatFindingTitle(failure, { conditions: [description] }),
    needs: [description],
    featureRowIds: [],
  };
  return buckets.findOrCreateBucket(failure, diagnosis);
}
