import type { CaseData } from '../scenarios/case-json.js';
import type { SavedProcess, SavedSuite } from '../suites/saved-suite.js';
import type { TestResult } from './result.js';

function pickCaseData({ inputs, state, unlisted }: CaseData): CaseData {
  return { inputs, state, ...(unlisted && { unlisted }) };
}

/** Converts the shrunk failures of a test result to a suite that can be replayed. */
export function buildFailureSuite({ seed, processes, sequences }: TestResult): SavedSuite {
  if (sequences) {
    const saved = sequences.failures.map(({ init, calls }) => ({ init, calls }));
    return { format: 'vibrato-suite', version: 2, seed, processes: [], sequences: saved };
  }
  const saved = processes.map(({ name, module, scenarios, failures }): SavedProcess => {
    const relations = failures.flatMap(({ relation, runs }) =>
      relation && runs ? [{ relation, runs: runs.map(pickCaseData) }] : [],
    );
    const cases = failures
      .filter(({ relation }) => !relation)
      .map((failure) => ({
        scenario: failure.scenario,
        origin: 'vibration' as const,
        ...pickCaseData(failure),
        expected: failure.expected ?? undefined,
      }));
    return {
      name,
      module,
      scenarios: scenarios.map(({ id, test, defines }) => ({ id, test, defines })),
      cases,
      ...(relations.length > 0 && { relations }),
    };
  });
  return { format: 'vibrato-suite', version: 1, seed, processes: saved };
}
