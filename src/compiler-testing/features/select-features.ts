import { suggestSimilarName } from '../../source/diagnostic.js';
import { VibratoError } from '../../source/vibrato-error.js';
import type { FeatureFilter } from '../options.js';
import type { FeatureRow } from '../result.js';
import { FEATURE_GROUPS } from './catalog.js';
import { STATIC_RULES } from './static-errors.js';

export type FeatureLabel = Pick<FeatureRow, 'id' | 'group' | 'name'>;

/** Returns every feature and static rule, in the order of the feature table. */
export function listFeatures(): FeatureLabel[] {
  return [
    ...Object.entries(FEATURE_GROUPS).flatMap(([group, features]) =>
      Object.entries(features).map(([id, { name }]) => ({ id, group, name })),
    ),
    ...STATIC_RULES.map(({ id, name }) => ({ id, group: 'Static errors', name })),
  ];
}

function toFilterName(name: string): string {
  return name.toLowerCase().replaceAll(' ', '-');
}

/** Returns the IDs that `names` select. A name is a feature's ID, or a group such as `static-errors`. */
function resolveFeatureNames(names: readonly string[]): string[] {
  const all = listFeatures();
  return names.map(toFilterName).flatMap((name) => {
    const matches = all.filter(({ id, group }) => id === name || toFilterName(group) === name);
    if (matches.length > 0) return matches.map(({ id }) => id);
    const choices = [...new Set(all.flatMap(({ id, group }) => [toFilterName(group), id]))];
    const hint = suggestSimilarName(name, choices) ?? `the features and groups are ${choices.join(', ')}`;
    throw new VibratoError('unknown-feature', `unknown feature '${name}'; ${hint}`);
  });
}

/** Returns the IDs of the features and static rules that are not in `features`, or are in `skipFeatures`. */
export function getExcludedFeatures({ features, skipFeatures = [] }: FeatureFilter): Set<string> {
  const allIds = new Set(listFeatures().map(({ id }) => id));
  const selected = new Set(features ? resolveFeatureNames(features) : allIds).difference(
    new Set(resolveFeatureNames(skipFeatures)),
  );
  if (selected.size === 0) throw new VibratoError('nothing-to-test', 'the feature filters exclude every feature');
  return allIds.difference(selected);
}
