import { AssertionError } from 'node:assert';
import { createRows, formatResult, formatRows, formatTermValues } from '../reports/view-model/format.js';
import { getCallRows, getStateDiffRows } from '../reports/view-model/sequences.js';
import { buildSystemModel } from '../stateful/model/system-model.js';
import type { Specification } from '../sofl/specification.js';
import type { ToleranceOption } from '../suites/options.js';
import type { SavedSequence } from '../suites/saved-suite.js';
import type { LiveImplementation } from '../targets/session/session-target.js';
import { loadSpecification, type Source } from './load-specification.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { validateImplementation } from './validate-options.js';

const getSystemModel = memoizeByIdentity((specification: Specification) => buildSystemModel(specification));

/** Runs one call sequence on a new system. Throws an `AssertionError` if it fails, is stale or is inconclusive. */
export async function replaySequence(
  source: Specification | Source | readonly Source[],
  implementation: LiveImplementation,
  sequence: SavedSequence,
  { tolerance = 0 }: ToleranceOption = {},
): Promise<void> {
  validateImplementation(implementation);
  const specification = typeof source === 'object' && 'diagnostics' in source ? source : loadSpecification(source);
  const { runSystemTest } = await import('./test-sequences.js');
  const { sequences, processes, reasons } = await runSystemTest(
    { ...getSystemModel(specification), tolerance },
    implementation,
    {},
    [sequence],
  );
  const [failure] = sequences.failures;
  const [reason] = [...reasons, ...processes.flatMap(({ incomplete }) => incomplete)];
  if (failure) {
    const rows = [
      ...getCallRows(failure),
      ...createRows('allowed', failure.expected && formatResult({ ...failure.expected, state: {} })),
      ...createRows('violated', failure.violated),
      ...createRows('where', formatTermValues(failure.values)),
      ...createRows('cause', failure.message),
      ...getStateDiffRows(failure),
    ];
    throw new AssertionError({ message: `${failure.process} failed\n${formatRows(rows)}` });
  }
  if (reason) throw new AssertionError({ message: `${reason.message}; ${reason.remedy}` });
}
