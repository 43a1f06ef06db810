import type { FailureOutcome } from '../target.js';
import { Watchdog } from './watchdog.js';

export const DEFAULT_TIMEOUT_MS = 2000;
/** Startup time allowed to a persistent process, in addition to the timeout of its first case. */
export const STARTUP_TIMEOUT_MS = 10_000;

export function createTimeoutFailure(timeoutMs: number): FailureOutcome {
  return { kind: 'timeout', cause: 'time-limit', message: `did not finish within ${timeoutMs / 1000} s` };
}

/** Resolves with the value of `pending`, or with `undefined` if a `Watchdog` of `timeoutMs` expires first. */
export async function awaitWithTimeout<T>(pending: Promise<T>, timeoutMs: number): Promise<T | undefined> {
  const { promise: expired, resolve } = Promise.withResolvers<undefined>();
  using _watchdog = new Watchdog(timeoutMs, () => resolve(undefined));
  return await Promise.race([pending, expired]);
}

/** Converts `fraction` to `Execution.limitUsage`: capped at 1, and `undefined` below 0.01. */
export function toLimitUsage(fraction: number): number | undefined {
  return fraction < 0.01 ? undefined : Math.min(1, fraction);
}
