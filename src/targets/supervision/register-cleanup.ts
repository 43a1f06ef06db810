import { onExit } from 'signal-exit';
import { publishResource, releaseResource, type Resource } from './resources.js';

/** Releases `resource` when the process exits or gets a fatal signal, unless the returned function is called first. */
export function registerCleanup(resource: Resource): () => void {
  publishResource(resource, true);
  // Paths are removed last, after the processes that write to them have been killed.
  const removeExitHandler = onExit(() => releaseResource(resource), { alwaysLast: typeof resource === 'string' });
  return () => {
    removeExitHandler();
    publishResource(resource, false);
  };
}
