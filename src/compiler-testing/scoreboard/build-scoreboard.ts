import { FEATURE_IDS, FEATURES } from '../features/catalog.js';
import { listFeatures, type FeatureLabel } from '../features/select-features.js';
import { getVerdict, type CompilerResult, type CompilerVerdict, type FeatureStatus } from '../result.js';

/** One compiler's `result`, or the `error` that prevented its test. */
export interface CompilerOutcome {
  /** The path of its configuration file. */
  readonly name: string;
  readonly result?: CompilerResult;
  readonly error?: { readonly code: string; readonly message: string };
}

export interface ScoreboardRow extends CompilerOutcome {
  /** One status for each of `Scoreboard.features`. */
  readonly statuses: readonly FeatureStatus[];
  readonly workingCount: number;
  /** `workingCount` as a fraction of the features. Null if there is no `result` or no feature. */
  readonly share: number | null;
}

export interface Scoreboard extends CompilerVerdict {
  readonly seed: number;
  readonly interrupted: boolean;
  /** The features with specified behaviour that were tested on at least one compiler. */
  readonly features: readonly FeatureLabel[];
  readonly compilers: readonly ScoreboardRow[];
}

export function buildScoreboard(outcomes: readonly CompilerOutcome[], seed: number, interrupted: boolean): Scoreboard {
  const results = outcomes.flatMap(({ result }) => result ?? []);
  const testedIds = new Set(
    results.flatMap(({ features }) => features.filter(({ status }) => status !== 'untested').map(({ id }) => id)),
  );
  const unspecifiedIds = new Set<string>(FEATURE_IDS.filter((id) => FEATURES[id].isUnspecified));
  const features = listFeatures().filter(({ id }) => testedIds.has(id) && !unspecifiedIds.has(id));
  // Acceptance does not show that a feature works, so it counts only in a comparison of front ends.
  const workingStatuses = results.some(({ runsPrograms }) => runsPrograms) ? ['right'] : ['right', 'accepted'];
  const compilers = outcomes.map(({ name, ...outcome }): ScoreboardRow => {
    const rows = features.map(({ id }) => outcome.result?.features.find((row) => row.id === id));
    const workingCount = rows.filter(
      (row) => row && (workingStatuses.includes(row.status) || row.note === 'ignored'),
    ).length;
    const share = outcome.result && features.length > 0 ? workingCount / features.length : null;
    return { name, share, workingCount, statuses: rows.map((row) => row?.status ?? 'untested'), ...outcome };
  });
  const failureCount = outcomes.filter(({ result }) => !result || result.status === 'failed').length;
  const incomplete = outcomes.flatMap(
    ({ name, result }) => result?.incomplete.map((item) => ({ ...item, reason: `${name}: ${item.reason}` })) ?? [],
  );
  return { ...getVerdict(failureCount, incomplete, interrupted), seed, interrupted, features, compilers };
}
