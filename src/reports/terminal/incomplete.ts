import type { IncompleteReason } from '../../scenarios/incomplete.js';
import { createRows, formatNumber, truncateList } from '../view-model/format.js';
import { getIncompleteRows } from '../view-model/incomplete.js';
import { renderRows, type Block } from './text.js';

const MAX_LISTED_REASONS = 10;

export function renderIncompleteReasons(reasons: readonly IncompleteReason[]): Block[] {
  const { displayed, omittedCount } = truncateList(reasons, MAX_LISTED_REASONS);
  const omittedRows = createRows('', omittedCount > 0 && `and ${formatNumber(omittedCount)} more; --json lists them`);
  return renderRows([...displayed.flatMap(getIncompleteRows), ...omittedRows], '');
}
