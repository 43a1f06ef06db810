import type { FailureBucket } from '../failure-buckets.js';
import { FEATURE_GROUPS } from '../features/catalog.js';
import { STATIC_RULES } from '../features/static-errors.js';
import type { FeatureRow, FeatureStatus } from '../result.js';
import type { FeatureStats } from '../test-context.js';

const STATIC_GROUP = 'Static errors';

/**
 * Builds one row per feature and static rule. `getFindingIndexes` maps buckets to indexes into the findings, omitting
 * ignored ones.
 */
export function buildFeatureTable(
  featureStats: ReadonlyMap<string, FeatureStats>,
  reported: readonly FailureBucket[],
  getFindingIndexes: (buckets: readonly FailureBucket[]) => number[],
  runsPrograms: boolean,
): FeatureRow[] {
  const buildRow = (group: string, id: string, name: string): FeatureRow => {
    const { programs = 0, passed = 0, buckets: probeBuckets = new Set(), differs } = featureStats.get(id) ?? {};
    const createRow = (status: FeatureStatus, buckets: readonly FailureBucket[] = [], note?: string): FeatureRow => {
      return { id, group, name, status, programs, findings: getFindingIndexes(buckets), ...(note && { note }) };
    };
    const ownBuckets = reported.filter(({ featureRowIds }) => featureRowIds.has(id));
    if (ownBuckets.length > 0) {
      const status = ownBuckets.every(({ finding }) => finding.kind === 'rejected') ? 'rejected' : 'wrong';
      if (getFindingIndexes(ownBuckets).length === 0) return createRow(status, ownBuckets, 'ignored');
      return createRow(status, ownBuckets, passed > 0 ? `${passed} of its programs passed` : undefined);
    }
    const otherBuckets = reported.filter((bucket) => probeBuckets.has(bucket));
    const passingStatus = runsPrograms || group === STATIC_GROUP ? 'right' : 'accepted';
    if (otherBuckets.length > 0 && passed === 0) return createRow('blocked', otherBuckets);
    if (otherBuckets.length > 0)
      return createRow(passingStatus, [], `${programs - passed} of its programs were blocked`);
    if (differs) return createRow('differs', [], differs);
    if (passed === 0 || probeBuckets.size > 0) return createRow('untested');
    return createRow(passingStatus);
  };
  return [
    ...Object.entries(FEATURE_GROUPS).flatMap(([group, features]) =>
      Object.entries(features).map(([id, { name }]) => buildRow(group, id, name)),
    ),
    ...STATIC_RULES.map(({ id, name }) => buildRow(STATIC_GROUP, id, name)),
  ];
}
