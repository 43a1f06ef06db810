import type { CaseData } from '../scenarios/case-json.js';
import type { SavedProcess, SavedSuite } from './saved-suite.js';

function getCaseKey({ inputs, state, unlisted }: CaseData): string {
  return JSON.stringify([inputs, state, unlisted]);
}

/** Returns `existing`, followed by the elements of `added` whose keys it does not have. */
export function appendDistinct<T>(existing: readonly T[], added: readonly T[], getKey: (item: T) => string): T[] {
  const keys = new Set(existing.map(getKey));
  return [...existing, ...added.filter((item) => !keys.has(getKey(item)))];
}

function mergeProcesses(existing: SavedProcess, added: SavedProcess): SavedProcess {
  const relations = appendDistinct(existing.relations ?? [], added.relations ?? [], ({ relation, runs }) =>
    JSON.stringify([relation, runs.map(getCaseKey)]),
  );
  return {
    ...existing,
    ...added,
    cases: appendDistinct(existing.cases, added.cases, getCaseKey),
    ...(relations.length > 0 && { relations }),
  };
}

/** Returns a suite with every process and case of `existing`, in order, followed by the new ones of `added`. */
export function mergeSuites(existing: SavedSuite | undefined, added: SavedSuite): SavedSuite {
  if (!existing) return added;
  const processes = [...existing.processes];
  for (const process of added.processes) {
    const index = processes.findIndex(
      ({ name, module }) => name === process.name && (module ?? process.module) === process.module,
    );
    if (index < 0) processes.push(process);
    else processes[index] = mergeProcesses(processes[index]!, process);
  }
  const sequences = appendDistinct(existing.sequences ?? [], added.sequences ?? [], (sequence) =>
    JSON.stringify(sequence),
  );
  return { ...existing, ...added, processes, ...(sequences.length > 0 && { version: 2, sequences }) };
}
