// A worker thread in the module's process. It kills the process group when the parent process has exited, even if the
// main thread is blocked.
import { workerData } from 'node:worker_threads';
import { killProcessGroup } from '../supervision/process-group.js';

const POLL_INTERVAL_MS = 100;

setInterval(() => {
  if (process.ppid !== workerData) killProcessGroup(process.pid);
}, POLL_INTERVAL_MS);
