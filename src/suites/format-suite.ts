import type { Case } from '../generation/case-generator.js';
import type { Value } from '../logic/values/value.js';
import { inputsToJson, resultsToJson } from '../scenarios/case-json.js';
import type { Signature } from '../sofl/specification.js';
import type { SavedCase, SavedSuite } from './saved-suite.js';

/** The nesting depth of a scenario or case: in the suite, `processes`, a process and an array. */
const LINE_DEPTH = 4;

export function toSavedCase(
  signature: Signature,
  { scenario, origin, inputValues }: Case,
  expected: readonly Value[] | undefined,
): SavedCase {
  const data = { scenario: scenario?.id ?? null, origin, ...inputsToJson(signature, inputValues) };
  return expected ? { ...data, expected: resultsToJson(signature, expected) } : data;
}

function formatValue(value: unknown, depth: number): string {
  if (depth === LINE_DEPTH || typeof value !== 'object' || value === null) return JSON.stringify(value);
  const lineBreak = `\n${'  '.repeat(depth)}`;
  const isArray = Array.isArray(value);
  const lines = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${lineBreak}  ${isArray ? '' : `${JSON.stringify(key)}: `}${formatValue(item, depth + 1)}`);
  return isArray ? `[${lines.join()}${lineBreak}]` : `{${lines.join()}${lineBreak}}`;
}

/** Returns the text of `suite` in the layout of `generate`, with one case per line. */
export function formatSuite(suite: SavedSuite): string {
  return `${formatValue(suite, 0)}\n`;
}
