// Releases process groups and temporary paths when the process ends. A terminated worker thread runs no exit handlers,
// so each thread also publishes what it holds, and the main thread of the command line releases what is left.
import { rmSync } from 'node:fs';
import {
  BroadcastChannel,
  getEnvironmentData,
  receiveMessageOnPort,
  setEnvironmentData,
  type MessagePort,
} from 'node:worker_threads';
import { killProcessGroup } from './process-group.js';

/** The ID of a process group, or the path of a temporary file or directory. */
export type Resource = number | string;

interface PathMessage {
  readonly path: string;
  readonly isHeld: boolean;
}

const PATH_CHANNEL_NAME = 'vibrato:paths';
/** Process groups are published in shared memory, because receiving the first broadcast costs about 50 ms. */
const PROCESS_TABLE_KEY = 'vibrato:processGroups';
/** Far more than the number of subprocesses that run at a time. */
const PROCESS_TABLE_SIZE = 16_384;

let pathChannel: BroadcastChannel | undefined;

export function releaseResource(resource: Resource): void {
  if (typeof resource === 'number') killProcessGroup(resource);
  // A killed process may still be writing to the directory, so `ENOTEMPTY` is retried.
  else rmSync(resource, { recursive: true, force: true, maxRetries: 3 });
}

/** Tells the main thread, if it tracks resources, that this thread has acquired or released `resource`. */
export function publishResource(resource: Resource, isHeld: boolean): void {
  const processTable = getEnvironmentData(PROCESS_TABLE_KEY) as Int32Array | undefined;
  if (!processTable) return;
  if (typeof resource === 'number') {
    const [oldValue, newValue] = isHeld ? [0, resource] : [resource, 0];
    processTable.some((_, slot) => Atomics.compareExchange(processTable, slot, oldValue, newValue) === oldValue);
  } else {
    pathChannel ??= new BroadcastChannel(PATH_CHANNEL_NAME).unref();
    pathChannel.postMessage({ path: resource, isHeld } satisfies PathMessage);
  }
}

/** Tracks the resources of all worker threads. Returns a function that releases those that are still held. */
export function trackWorkerResources(): () => void {
  const processTable = new Int32Array(new SharedArrayBuffer(PROCESS_TABLE_SIZE * Int32Array.BYTES_PER_ELEMENT));
  setEnvironmentData(PROCESS_TABLE_KEY, processTable);
  const channel = new BroadcastChannel(PATH_CHANNEL_NAME).unref();
  const paths = new Set<string>();
  const recordMessage = ({ path, isHeld }: PathMessage): unknown => (isHeld ? paths.add(path) : paths.delete(path));
  channel.onmessage = ({ data }) => void recordMessage(data as PathMessage);
  return () => {
    for (let pending; (pending = receiveMessageOnPort(channel as unknown as MessagePort));)
      recordMessage(pending.message);
    for (const resource of [...processTable.filter((pid) => pid !== 0), ...paths]) releaseResource(resource);
  };
}
