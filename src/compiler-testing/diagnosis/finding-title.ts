import type { CompilerTestFailure } from '../differential-oracle.js';
import { FEATURES, type FeatureId } from '../features/catalog.js';

export interface TitleParts {
  /** A feature that the failure needs, and that worked in no variant of the reduced program. */
  readonly brokenFeature?: FeatureId | undefined;
  /** Noun phrases for what else the failure needs. */
  readonly conditions: readonly string[];
  /** How the compiler's dialect spells `return`. */
  readonly returnForm?: string;
}

function describeSymptom({ kind, isCompileFailure }: CompilerTestFailure): string {
  const component = isCompileFailure ? 'The compiler' : 'The compiled program';
  if (kind === 'rejected') return 'A valid program is rejected';
  if (kind === 'crash') return `${component} crashes`;
  return kind === 'timeout' ? `${component} does not terminate` : 'Wrong output';
}

/** Describes what was seen, for a failure whose cause is not confirmed. */
function describeObservation({ kind, run, actual, detail }: CompilerTestFailure): string {
  if (kind !== 'wrong-output')
    return detail ? `"${detail.split('\n')[0]}" (cause not confirmed)` : 'cause not confirmed';
  const index = run!.expected.findIndex((value, i) => value !== actual[i]);
  const difference =
    index < 0 ? 'more values than expected' : `${actual[index] ?? 'nothing'} instead of ${run!.expected[index]}`;
  return `${difference} (cause not confirmed)`;
}

export function formatFindingTitle(
  failure: CompilerTestFailure,
  { brokenFeature, conditions, returnForm = 'return' }: TitleParts,
): string {
  const feature = brokenFeature && FEATURES[brokenFeature];
  const isMiscompiled = failure.kind === 'wrong-output' || failure.kind === 'missing-check';
  const [first = describeObservation(failure), ...others] = [...(feature ? [feature.name] : []), ...conditions];
  const head = (isMiscompiled && feature?.failureTitle) || `${describeSymptom(failure)}: ${first}`;
  const title = others.length > 0 ? `${head}, together with ${others.join(' and ')}` : head;
  return /\breturn\b/.test(failure.testProgram.text) ? title.replace(/\breturn\b/, returnForm) : title;
}
