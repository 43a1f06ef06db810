// Lets synchronous code on any thread see that the command was interrupted, while its event loop is blocked.
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const FLAG_KEY = 'vibrato:interruptFlag';

/** Creates the flag for all worker threads that start afterwards. Returns the function that sets it. */
export function createInterruptFlag(): () => void {
  const flag = new Int32Array(new SharedArrayBuffer(4));
  setEnvironmentData(FLAG_KEY, flag);
  return () => void Atomics.store(flag, 0, 1);
}

/** Returns true if the command-line process has received SIGINT. Always false in the library. */
export function isInterrupted(): boolean {
  const flag = getEnvironmentData(FLAG_KEY) as Int32Array | undefined;
  return flag !== undefined && Atomics.load(flag, 0) === 1;
}
