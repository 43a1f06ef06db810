// Runs a command in a worker thread. Signal handlers run only on the main thread's event loop, which generation and
// solving would block for seconds.
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createInterruptFlag } from '../source/interruption.js';
import { trackWorkerResources } from '../targets/supervision/resources.js';
import { EXIT_CODES } from './exit-code.js';

/** Time that an interrupted command has to report its partial result before its thread is terminated. */
const REPORT_TIMEOUT_MS = 1500;
/** Time to wait for the thread to terminate. It cannot while it is blocked in a system call. */
const TERMINATION_TIMEOUT_MS = 300;
/**
 * Under npx, one Ctrl-C delivers SIGINT twice: from the terminal, and forwarded by npm. A signal within this interval
 * is a duplicate.
 */
const DUPLICATE_SIGINT_MS = 200;

/**
 * Runs the module at `entryUrl` in a worker thread, with `process.argv` as its `workerData`, and resolves with its exit
 * code. On SIGINT the thread receives a message. On SIGTERM or SIGHUP the process ends by that signal. No subprocess or
 * temporary file outlives the process.
 */
export function superviseCommand(entryUrl: URL): Promise<number> {
  const setInterruptFlag = createInterruptFlag();
  const releaseResources = trackWorkerResources();
  const worker = new Worker(entryUrl, { workerData: process.argv });
  const { promise, resolve, reject } = Promise.withResolvers<number>();
  let interruptTime: number | undefined;
  let isTerminating = false;

  const terminateCommand = async (signal: NodeJS.Signals): Promise<void> => {
    isTerminating = true;
    const timeout = sleep(TERMINATION_TIMEOUT_MS, false, { ref: false });
    const hasTerminated = await Promise.race([worker.terminate().then(() => true), timeout]);
    releaseResources();
    if (signal === 'SIGINT' && hasTerminated) return resolve(EXIT_CODES.interrupted);
    // `process.exit` would wait for the thread, so the process is replaced with one that only sets the exit code.
    if (signal === 'SIGINT') process.execve?.('/bin/sh', ['sh', '-c', `exit ${EXIT_CODES.interrupted}`]);
    process.removeAllListeners(signal).kill(process.pid, signal);
  };

  process.on('SIGINT', () => {
    if (interruptTime === undefined) {
      interruptTime = performance.now();
      setInterruptFlag();
      worker.postMessage('interrupt');
      setTimeout(() => void terminateCommand('SIGINT'), REPORT_TIMEOUT_MS).unref();
    } else if (performance.now() - interruptTime > DUPLICATE_SIGINT_MS) void terminateCommand('SIGINT');
  });
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => void terminateCommand(signal));
  worker.on('error', reject).on('exit', (exitCode) => {
    if (isTerminating) return;
    releaseResources();
    resolve(exitCode);
  });
  return promise;
}
