import type { CompilerOptions } from './options.js';
import { getVerdict, type CompilerResult } from './result.js';

/** Calls `runTest` with a signal that also aborts after `timeLimit` seconds. A result that this cuts off is incomplete. */
export async function applyTimeLimit(
  { timeLimit, signal }: Pick<CompilerOptions, 'timeLimit' | 'signal'>,
  runTest: (signal: AbortSignal | undefined) => Promise<CompilerResult>,
): Promise<CompilerResult> {
  if (timeLimit === undefined) return runTest(signal);
  const controller = new AbortController();
  using _timer = setTimeout(() => controller.abort(), timeLimit * 1000);
  const result = await runTest(AbortSignal.any([controller.signal, ...(signal ? [signal] : [])]));
  if (!result.interrupted || signal?.aborted) return result;
  const incomplete = [...result.incomplete, { reason: `the run stopped at the time limit of ${timeLimit} s` }];
  return { ...result, interrupted: false, ...getVerdict(result.findings.length, incomplete, false) };
}
