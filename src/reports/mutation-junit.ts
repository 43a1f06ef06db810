import type { MutationResult } from '../mutation/result.js';
import { renderJunit } from './junit.js';
import { formatRows } from './view-model/format.js';
import {
  explainMutantStatus,
  formatMutation,
  getUndetectedMutants,
  getWitnessRows,
  summarizeMutationRun,
} from './view-model/mutation.js';

/** Renders one test case per mutant. An undetected mutant fails if the score is below the minimum, and is otherwise skipped. */
export function renderMutationJunit(result: MutationResult): string {
  const undetected = new Set(getUndetectedMutants(result));
  const suites = [...Map.groupBy(result.mutants, ({ file }) => file)].map(([name, mutants]) => ({
    name,
    cases: mutants.map((mutant) => {
      const caseName = `${mutant.line}:${mutant.column} ${formatMutation(mutant)}`;
      if (!undetected.has(mutant)) return { name: caseName };
      const message = `${mutant.status}: ${explainMutantStatus(mutant)}`;
      const text = formatRows(getWitnessRows(mutant));
      return result.ok
        ? { name: caseName, skipped: message, output: text }
        : { name: caseName, failures: [{ type: mutant.status, message, text }] };
    }),
  }));
  return renderJunit('mutate', { ...summarizeMutationRun(result), level: result.ok ? 'success' : 'error' }, suites);
}
