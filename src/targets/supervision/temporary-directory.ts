import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeSystemError } from '../../source/read-source.js';
import { VibratoError } from '../../source/vibrato-error.js';
import { registerCleanup } from './register-cleanup.js';

export interface TemporaryDirectory extends Disposable {
  readonly path: string;
  readonly remove: () => void;
}

/** Creates a directory that is removed on `remove` or disposal, or when this process exits or gets a fatal signal. */
export function createTemporaryDirectory(): TemporaryDirectory {
  let directory: ReturnType<typeof mkdtempDisposableSync>;
  try {
    directory = mkdtempDisposableSync(join(tmpdir(), 'vibrato-'));
  } catch (error) {
    throw new VibratoError(
      'no-temporary-folder',
      `cannot create a directory in ${tmpdir()}: ${describeSystemError(error)}`,
    );
  }
  const cancelCleanup = registerCleanup(directory.path);
  const remove = (): void => {
    directory.remove();
    cancelCleanup();
  };
  return { path: directory.path, remove, [Symbol.dispose]: remove };
}
