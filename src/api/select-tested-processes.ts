import type { TestOptions } from '../conformance/options.js';
import type { ProcessResult } from '../conformance/result.js';
import { findSavedProcess } from '../conformance/suite-selection.js';
import { formatProcessNames, selectUsableProcesses } from '../scenarios/select-processes.js';
import type { Process, Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import type { SavedProcess } from '../suites/saved-suite.js';
import { supportsMultipleProcesses, type Implementation } from '../targets/open-target.js';
import type { TestSubject } from './select-live-implementation.js';

export interface TestedProcesses {
  readonly selected: ReturnType<typeof selectUsableProcesses>;
  /** The processes to run: the usable ones of `selected` that are in scope. */
  readonly usable: readonly Process[];
  /** True if the process has a postcondition or a relation. */
  readonly isUsable: (process: Process) => boolean;
  /** False if a suite is replayed and has no case for the process. */
  readonly isInScope: (process: Process) => boolean;
}

export function describeImplementation(implementation: TestSubject): string {
  if ('binding' in implementation)
    return typeof implementation.binding === 'string' ? implementation.binding : 'a binding';
  if ('file' in implementation) return implementation.file;
  return 'command' in implementation ? implementation.command.join(' ') : implementation.function.name || 'a function';
}

/** Selects the processes to test by single calls. Throws if there is none, or more than `implementation` supports. */
export function selectTestedProcesses(
  specification: Specification,
  implementation: Implementation,
  options: TestOptions,
  saved: readonly SavedProcess[] | undefined,
): TestedProcesses {
  const hasRelation = new Set(specification.relations.map(({ process }) => process));
  const isUsable = (process: Process): boolean =>
    process.status === 'testable' || (process.status === 'unspecified' && hasRelation.has(process));
  const selected = selectUsableProcesses(specification, options, isUsable);
  const isInScope = (process: Process): boolean => !saved || findSavedProcess(process, saved) !== undefined;
  const usable = selected.usable.filter(isInScope);
  if (usable.length === 0)
    throw new VibratoError(
      'nothing-to-test',
      `nothing to test: ${options.suite} has no case for ${formatProcessNames(selected.usable)}`,
    );
  if (usable.length > 1 && !supportsMultipleProcesses(implementation)) {
    throw new VibratoError(
      'ambiguous-process',
      `${describeImplementation(implementation)} implements one process; choose it with --process from ${formatProcessNames(usable)}`,
    );
  }
  return { selected, usable, isUsable, isInScope };
}

function explainNothingJudged({ unjudged, scenarios, relations, incomplete }: ProcessResult): string {
  if (unjudged[0]) return unjudged[0].reason;
  const cause = incomplete.find(({ kind }) => kind === 'stopped-early' || kind === 'evaluation-limit');
  if (cause) return cause.message;
  if (scenarios.length + relations.length === 0 && incomplete[0]) return incomplete[0].message;
  const isInfeasible = scenarios.length > 0 && scenarios.every(({ status }) => status === 'infeasible');
  return isInfeasible ? 'no input meets any test condition' : 'no valid input was found';
}

export function createNothingJudgedError(processes: readonly ProcessResult[]): VibratoError {
  const reasons = processes.map((process) => `${process.name}: ${explainNothingJudged(process)}`);
  return new VibratoError('nothing-to-test', `no case could be judged; ${reasons.slice(0, 5).join('; ')}`);
}
