import { stripVTControlCharacters } from 'node:util';
import { MAX_OUTPUT_BYTES } from '../supervision/subprocess.js';
import type { Execution, FailureOutcome } from '../target.js';

const MAX_STDERR_LINES = 8;
const MAX_STDERR_CHARACTERS = 800;

export const OUTPUT_LIMIT_FAILURE: FailureOutcome = {
  kind: 'error',
  cause: 'output-limit',
  message: `wrote more than the limit of ${MAX_OUTPUT_BYTES / 2 ** 20} MB for one case`,
};

/** Returns an execution whose outcome is `failure`, with the last lines of `stderr` appended to its message. */
export function appendStderr(failure: FailureOutcome, stderr: string): Execution {
  const lines = stripVTControlCharacters(stderr).trimEnd().slice(-MAX_STDERR_CHARACTERS).split(/\r?\n/);
  const tail = lines.slice(-MAX_STDERR_LINES).join('\n');
  return {
    outcome:
      tail === '' ? failure : { ...failure, message: `${failure.message}\nits standard error ends with:\n${tail}` },
  };
}
