import type { CaseData, NamedValues, ResultData } from '../../scenarios/case-json.js';

const MAX_DISPLAYED_CHARACTERS = 2000;

export type StatusLevel = 'success' | 'error' | 'warning' | 'neutral';

/** A label and its text. Each reporter renders rows in its own format. */
export interface ReportRow {
  readonly label: string;
  readonly text: string;
  readonly level?: StatusLevel;
  /** True for a shell command, which must not be truncated or wrapped. */
  readonly verbatim?: boolean;
}

export interface RunSummary {
  readonly level: StatusLevel;
  readonly outcome: string;
  readonly text: string;
}

/** Returns an array with one row, or an empty array if `text` is falsy. */
export function createRows(label: string, text: string | null | undefined | false, level?: StatusLevel): ReportRow[] {
  return text ? [{ label, text: truncateText(text), level }] : [];
}

export function createRepeatRow(command: string): ReportRow {
  return { label: 'repeat', text: command, verbatim: true };
}

export function truncateText(text: string, maxLength: number = MAX_DISPLAYED_CHARACTERS): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).replace(/\p{Cs}$/u, '')}...` : text;
}

/**
 * Inserts thousands separators. `toLocaleString` is avoided because its initialization takes longer than most reports.
 */
export function formatNumber(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatCount(value: number, noun: string): string {
  return `${formatNumber(value)} ${noun}${value === 1 ? '' : /(s|ch)$/.test(noun) ? 'es' : 's'}`;
}

export function joinWithCommas(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(', ');
}

/** Returns the first `limit` elements of `items`, and the number of elements omitted. */
export function truncateList<Item>(items: readonly Item[], limit: number): { displayed: Item[]; omittedCount: number } {
  return { displayed: items.slice(0, limit), omittedCount: Math.max(0, items.length - limit) };
}

function formatJsonValue(json: unknown): string {
  if (Array.isArray(json)) return `[${json.map(formatJsonValue).join(', ')}]`;
  if (typeof json !== 'object' || json === null) return JSON.stringify(json ?? null);
  const fields = Object.entries(json).map(([name, value]) => `${name}: ${formatJsonValue(value)}`);
  return `{${fields.join(', ')}}`;
}

export function formatBindings(named: NamedValues): string[] {
  return Object.entries(named).map(([name, value]) => `${name} = ${formatJsonValue(value)}`);
}

function formatWithState(values: NamedValues, state: NamedValues): string {
  const parts = [formatBindings(values).join(', '), ...formatBindings(state).map((store) => `store ${store}`)];
  return parts.filter(Boolean).join('; ') || 'nothing';
}

export function formatCase({ inputs, state, unlisted }: CaseData): string {
  return formatWithState(inputs, { ...state, ...unlisted });
}

export function formatResult({ outputs, state }: ResultData): string {
  return formatWithState(outputs, state);
}

export function formatTermValues(values: readonly { readonly term: string; readonly value: string }[]): string {
  return values.map(({ term, value }) => `${term} is ${value}`).join(', ');
}

/** Formats `rows` as `label: text` lines. A row without a label is an indented continuation. */
export function formatRows(rows: readonly ReportRow[]): string {
  return rows.map(({ label, text }) => (label ? `${label}: ${text}` : `  ${text}`)).join('\n');
}
