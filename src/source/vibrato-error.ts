import type { Diagnostic } from './diagnostic.js';

/** An expected error that prevents a command from completing; `message` states the cause. The CLI exits with code 2. */
export class VibratoError extends Error {
  override readonly name = 'VibratoError';

  constructor(
    readonly code: string,
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}
