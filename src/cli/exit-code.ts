import type { RunStatus } from '../scenarios/incomplete.js';

export const EXIT_CODES = { ok: 0, failure: 1, error: 2, incomplete: 3, interrupted: 130 } as const;

/** The fields of a command's result that determine its exit code. */
export interface CommandOutcome {
  readonly ok: boolean;
  readonly status?: RunStatus;
  readonly interrupted?: boolean;
}

export function getExitCode({ ok, status, interrupted }: CommandOutcome, allowIncomplete: boolean = false): number {
  if (interrupted) return EXIT_CODES.interrupted;
  if (status === 'incomplete') return allowIncomplete ? EXIT_CODES.ok : EXIT_CODES.incomplete;
  return ok ? EXIT_CODES.ok : EXIT_CODES.failure;
}
