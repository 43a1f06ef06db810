import type { Process, Specification } from '../sofl/specification.js';
import { suggestSimilarName, isError } from '../source/diagnostic.js';
import { VibratoError } from '../source/vibrato-error.js';

const MAX_LISTED_NAMES = 20;

export interface ProcessSelection {
  /** One or more process names, each unqualified or as `Module.Process`. The default is every process. */
  readonly process?: string | readonly string[] | undefined;
  /** Selects every `count`th process, starting at the 1-based `index`. */
  readonly shard?: { readonly index: number; readonly count: number } | undefined;
}

export interface SkippedProcess {
  readonly name: string;
  readonly reason: string;
}

export function formatProcessNames(processes: readonly { readonly name: string }[]): string {
  const names = processes.slice(0, MAX_LISTED_NAMES).map(({ name }) => name);
  return (
    names.join(', ') + (processes.length > MAX_LISTED_NAMES ? ` and ${processes.length - MAX_LISTED_NAMES} more` : '')
  );
}

function findProcessesByName({ processes, diagnostics }: Specification, name: string): Process[] {
  const found = processes.filter((process) => process.name === name || `${process.module}.${process.name}` === name);
  if (found.length > 0) return found;
  const known =
    processes.length > 0 ? `the processes are ${formatProcessNames(processes)}` : 'the specification has none';
  const hint =
    suggestSimilarName(
      name,
      processes.map((process) => process.name),
    ) ?? known;
  throw new VibratoError('unknown-process', `there is no process '${name}'; ${hint}`, diagnostics.filter(isError));
}

function selectShard<Item>(items: readonly Item[], { shard }: ProcessSelection): Item[] {
  return items.filter((_, i) => !shard || i % shard.count === shard.index - 1);
}

/** Returns the processes that `selection` names, before sharding. */
export function getRequestedProcesses(specification: Specification, { process }: ProcessSelection): readonly Process[] {
  const names = [process ?? []].flat();
  if (names.length === 0) return specification.processes;
  const requested = new Set(names.flatMap((name) => findProcessesByName(specification, name)));
  return specification.processes.filter((candidate) => requested.has(candidate));
}

/**
 * Returns true if a process in `selection` has an error. If no process is named, every error counts, since it may have
 * prevented a process from being parsed.
 */
export function hasSelectedError(specification: Specification, selection: ProcessSelection): boolean {
  if (selectsAllProcesses(selection)) return specification.diagnostics.some(isError);
  return getRequestedProcesses(specification, selection).some(({ status }) => status === 'invalid');
}

export function selectsAllProcesses({ process }: ProcessSelection): boolean {
  return [process ?? []].flat().length === 0;
}

/** Returns the processes in `selection`, whatever their status, in source order. */
export function selectProcesses(specification: Specification, selection: ProcessSelection): Process[] {
  return selectShard(getRequestedProcesses(specification, selection), selection);
}

/**
 * Splits the selected processes into those that satisfy `isUsable` and the rest, each with a reason. Throws
 * `nothing-to-test` if none is usable.
 */
export function selectUsableProcesses(
  specification: Specification,
  selection: ProcessSelection,
  isUsable: (process: Process) => boolean = ({ status }) => status === 'testable',
): { usable: Process[]; skipped: SkippedProcess[] } {
  const requested = getRequestedProcesses(specification, selection);
  const usable = selectShard(requested.filter(isUsable), selection);
  const skipped = requested
    .filter((process) => !isUsable(process))
    .map(({ name, status, reason }) => ({ name, reason: reason ?? status }));
  if (usable.length > 0) return { usable, skipped };
  const errors = specification.diagnostics.filter(isError);
  const reasons = skipped.slice(0, MAX_LISTED_NAMES).map(({ name, reason }) => `${name}: ${reason}`);
  const cause =
    skipped.length < requested.length
      ? 'this shard has no process'
      : reasons.join('; ') || (errors.length > 0 ? 'the specification has errors' : 'the specification has no process');
  throw new VibratoError('nothing-to-test', `nothing to test: ${cause}`, errors);
}

/**
 * Returns the testable process called `name`, or the only one if `name` is undefined. Throws `ambiguous-process` if
 * several match.
 */
export function selectSingleProcess(specification: Specification, name: string | undefined): Process {
  const { usable } = selectUsableProcesses(specification, { process: name });
  if (usable.length === 1) return usable[0]!;
  throw new VibratoError('ambiguous-process', `name one process of ${formatProcessNames(usable)}`);
}
