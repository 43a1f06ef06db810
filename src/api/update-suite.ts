import { isSameProcess } from '../conformance/suite-selection.js';
import { hasSelectedError, selectUsableProcesses, selectsAllProcesses } from '../scenarios/select-processes.js';
import type { Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import type { GenerateOptions, SuiteListeners } from '../suites/options.js';
import type { SavedProcess, SavedSuite } from '../suites/saved-suite.js';
import { updateProcess } from '../suites/update-process.js';

/**
 * Returns `existing` with each selected process updated for `specification`. A process that the specification lacks is
 * removed, unless a selection or an error may be the cause. The default seed is that of `existing`.
 */
export function updateSuite(
  specification: Specification,
  existing: SavedSuite,
  options: GenerateOptions & SuiteListeners,
): SavedSuite {
  if (options.sequences ?? options.steps ?? (existing.processes.length === 0 && existing.sequences?.length))
    throw new VibratoError('usage', '--update applies to single cases, not to call sequences');
  const { usable, skipped } = selectUsableProcesses(specification, options);
  for (const { name, reason } of skipped) options.onNote(`${name} is skipped: ${reason}`);
  const isComplete = selectsAllProcesses(options) && !hasSelectedError(specification, options);
  const processes: SavedProcess[] = [];
  for (const saved of existing.processes) {
    if (!isComplete || specification.processes.some((process) => isSameProcess(process, saved))) processes.push(saved);
    else options.onNote(`${saved.name} is not in the specification, so its cases were removed`);
  }
  const seed = options.seed ?? existing.seed;
  for (const process of usable) {
    const index = processes.findIndex((saved) => isSameProcess(process, saved));
    processes[index < 0 ? processes.length : index] = updateProcess(process, processes[index], { ...options, seed });
  }
  return { ...existing, seed, processes };
}
