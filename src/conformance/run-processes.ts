// Cases run concurrently for speed, but they may share an external store. A failure therefore counts only if it occurs
// with no other case running.
import type { JobOptions } from '../concurrency/job-options.js';
import { getThreadCount, runTaskPerProcess, type ProcessTask } from '../concurrency/worker-pool.js';
import type { Process, Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import type { SavedProcess } from '../suites/saved-suite.js';
import { openTarget, supportsMultipleProcesses, type Implementation } from '../targets/open-target.js';
import type { TestOptions } from './options.js';
import type { ProcessResult } from './result.js';
import { findSavedProcess } from './suite-selection.js';
import { testProcess } from './test-process.js';

interface TestSettings {
  readonly implementation: Implementation;
  readonly options: TestOptions;
  readonly saved: readonly SavedProcess[] | undefined;
  /** Maximum number of cases of one process that run at a time. */
  readonly maxConcurrency?: number | undefined;
}

async function runProcess(
  specification: Specification,
  process: Process,
  settings: TestSettings,
  job: JobOptions,
): Promise<ProcessResult> {
  const { implementation, options, saved, maxConcurrency } = settings;
  const { timeout, include, exclude } = options;
  const targetOptions = { timeout, include, exclude, signal: job.signal, maxConcurrency };
  const target = await openTarget(implementation, process, targetOptions);
  const openProcessTarget = supportsMultipleProcesses(implementation)
    ? (other: Process) => openTarget(implementation, other, targetOptions)
    : undefined;
  const savedProcess = saved && findSavedProcess(process, saved);
  const testOptions = { ...options, ...job, openProcessTarget };
  const result = await testProcess(specification, process, target, savedProcess, testOptions).finally(() =>
    target.close(),
  );
  const isConcurrent = maxConcurrency !== 1 && 'command' in implementation && implementation.protocol === 'text';
  if (!isConcurrent || !result.failures.some(({ flaky }) => flaky)) return result;
  const serialResult = await runProcess(specification, process, { ...settings, maxConcurrency: 1 }, job);
  const note = 'a failure did not reproduce with no other case running, so the cases were repeated one at a time';
  return { ...serialResult, notes: [...serialResult.notes, note] };
}

export const TEST_TASK: ProcessTask<TestSettings, ProcessResult> = {
  name: 'test',
  minProcessesPerThread: 3,
  run(specification, process, settings, job) {
    const runTest = (): Promise<ProcessResult> => runProcess(specification, process, settings, job);
    return settings.options.history?.reuseOrRun(specification, process, ({ ok }) => !ok, runTest) ?? runTest();
  },
};

/** Tests `processes` on worker threads, each up to its first failure, and returns the results that have none. */
async function runConcurrently(
  specification: Specification,
  processes: readonly Process[],
  settings: TestSettings,
  job: JobOptions,
): Promise<Map<Process, ProcessResult>> {
  const results = new Map<Process, ProcessResult>();
  const bailSettings = { ...settings, options: { ...settings.options, bail: true } };
  let index = 0;
  try {
    for await (const result of runTaskPerProcess(TEST_TASK, specification, processes, bailSettings, job)) {
      const process = processes[index++]!;
      if (!result.incomplete.some(({ kind }) => kind === 'stopped-early')) results.set(process, result);
      else if (settings.options.bail) break;
    }
  } catch (error) {
    // A module may fail to load only because another copy holds a lock or a port. Any other error occurs again.
    if (!(error instanceof VibratoError)) throw error;
  }
  return results;
}

/** Returns the result of each of `processes`, except those that an interruption or the option `bail` prevented. */
export async function runProcesses(
  specification: Specification,
  processes: readonly Process[],
  settings: TestSettings,
  job: JobOptions,
): Promise<Map<Process, ProcessResult>> {
  const isParallel = 'file' in settings.implementation && getThreadCount(TEST_TASK, processes.length, job.jobs) > 1;
  const results = isParallel
    ? await runConcurrently(specification, processes, settings, job)
    : new Map<Process, ProcessResult>();
  const getLastFailureCount = (process: Process): number =>
    settings.options.history?.getLastResult(process)?.failed ?? 0;
  const remaining = processes
    .filter((process) => !results.has(process))
    .sort((a, b) => getLastFailureCount(b) - getLastFailureCount(a));
  const serialSettings = { ...settings, maxConcurrency: job.jobs };
  let index = 0;
  for await (const result of runTaskPerProcess(TEST_TASK, specification, remaining, serialSettings, {
    ...job,
    jobs: 1,
  })) {
    const process = remaining[index++]!;
    results.set(process, result);
    if (!settings.options.bail || result.failed === 0) continue;
    // Later results are discarded, so that the report does not depend on the number of threads.
    for (const laterProcess of processes.slice(processes.indexOf(process) + 1)) results.delete(laterProcess);
    break;
  }
  return results;
}
