import type { Signature } from '../../sofl/specification.js';
import { findJavaScriptRepresentationError } from '../representability.js';
import { superviseRunner, type CaseRunner } from '../supervision/supervised-runner.js';
import { awaitWithTimeout, createTimeoutFailure, toLimitUsage } from '../supervision/timeouts.js';
import { isStackOverflow, MIN_SIZE_RELATED_LIMIT_USAGE } from '../limit-usage.js';
import type { Execution, Outcome, Target, TargetOptions } from '../target.js';
import { createCallAdapter, type CallAdapter } from './call-adapter.js';
import { runWithReducedStack } from './stack-usage.js';

async function awaitExecution(pending: Promise<Outcome>, timeoutMs: number): Promise<Execution> {
  const startTime = performance.now();
  const outcome = await awaitWithTimeout(pending, timeoutMs);
  if (!outcome) return { outcome: createTimeoutFailure(timeoutMs) };
  return { outcome, limitUsage: toLimitUsage((performance.now() - startTime) / timeoutMs) };
}

export function createInProcessRunner(callImplementation: CallAdapter): CaseRunner {
  let hasOverflowed = false;
  return {
    async attemptCases([inputValues], timeoutMs) {
      const outcome = callImplementation(inputValues!);
      const execution = outcome instanceof Promise ? await awaitExecution(outcome, timeoutMs) : { outcome };
      hasOverflowed ||= isStackOverflow(execution.outcome);
      // Uninstrumented code reports no call depth, so its stack usage is measured by a second call.
      if (hasOverflowed && execution.outcome.kind === 'returned') {
        const pending = runWithReducedStack(MIN_SIZE_RELATED_LIMIT_USAGE, () => callImplementation(inputValues!));
        if (isStackOverflow((await awaitExecution(Promise.resolve(pending), timeoutMs)).outcome))
          return { kind: 'executed', executions: [{ ...execution, limitUsage: MIN_SIZE_RELATED_LIMIT_USAGE }] };
      }
      return { kind: 'executed', executions: [execution] };
    },
  };
}

/**
 * Creates an uninstrumented target that calls `implementation` in this process. `options.timeout` applies to a returned
 * promise; it cannot interrupt synchronous code.
 */
export function createFunctionTarget(
  implementation: Function,
  signature: Signature,
  options: TargetOptions = {},
): Target {
  const runner = createInProcessRunner(createCallAdapter(implementation, signature));
  return {
    capabilities: { hasDeterministicLimits: false, hasExpensiveExecutions: false, supportsInstrumentation: false },
    flow: undefined,
    maxInteger: Number.MAX_SAFE_INTEGER,
    findRepresentationError: findJavaScriptRepresentationError,
    ...superviseRunner(runner, options),
  };
}
