import type { Process } from '../sofl/specification.js';
import { getLineNumber, getPosition, type Span } from '../source/source-file.js';

export type RunStatus = 'passed' | 'failed' | 'incomplete';

const REMEDIES = {
  'informal-process': 'write its conditions as formulas, or exclude it with --process',
  'untested-process': "correct the conditions that 'vibrato check' reports",
  'untested-scenario': "raise --cases, or run 'vibrato check' to see whether an input satisfies its test condition",
  'untested-relation': 'raise --cases, or weaken its input relation',
  inconclusive: 'bound the inputs in the precondition, or raise --timeout if the implementation is slow',
  'evaluation-limit': 'lower the bounds in the precondition, or use a formula that is cheaper to evaluate',
  'stopped-early': 'remove the cause, and run the command again',
  'stale-case': 'generate the suite again, or delete the stale cases from it',
  'removed-process': 'rename the process in the suite, or generate the suite again',
  'invalid-call': 'correct or delete the line',
} as const;

/** A part of the specification that a run did not test. */
export interface IncompleteReason {
  readonly kind: keyof typeof REMEDIES;
  readonly process: string;
  /** The location of the process or relation. For `removed-process`, it is the start of the suite, and for `invalid-call` the line of the log. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
  readonly remedy: string;
}

export function createIncompleteReason(
  kind: IncompleteReason['kind'],
  { name, span }: { readonly name: string; readonly span: Span },
  message: string,
  remedy: string = REMEDIES[kind],
): IncompleteReason {
  return { kind, process: name, file: span.file.name, ...getPosition(span.file, span.start), message, remedy };
}

function getProcessReason(process: Process): IncompleteReason[] {
  const { name, status, hasPostcondition, reason } = process;
  if (status === 'informal') return [createIncompleteReason('informal-process', process, `${name} is informal`)];
  if (status !== 'unspecified' || !hasPostcondition) return [];
  const message = `the postcondition of ${name} cannot be evaluated (${reason})`;
  const remedy = 'define what it depends on, or exclude it with --process';
  return [createIncompleteReason('untested-process', process, message, remedy)];
}

/** Returns a reason for each of `processes`, and for each of their invariants, that is not fully formal. */
export function getInformalReasons(processes: readonly Process[]): IncompleteReason[] {
  const processesByInvariant = new Map<Span, string>();
  for (const { name, ignoredInvariants } of processes)
    for (const span of ignoredInvariants) processesByInvariant.getOrInsert(span, name);
  const invariantReasons = Array.from(processesByInvariant, ([span, name]) =>
    createIncompleteReason(
      'informal-process',
      { name, span },
      `the invariant on line ${getLineNumber(span)} is ignored`,
      "write it as a formula over stores, move it to a 'pre' or 'post', or make it a comment",
    ),
  );
  return [...processes.flatMap(getProcessReason), ...invariantReasons];
}

/** Returns the `ok` and `status` fields of a result. A failure has priority over the reasons in `incomplete`. */
export function getRunStatus(hasFailed: boolean, incomplete: readonly unknown[]): { ok: boolean; status: RunStatus } {
  const status = hasFailed ? 'failed' : incomplete.length > 0 ? 'incomplete' : 'passed';
  return { ok: status === 'passed', status };
}
