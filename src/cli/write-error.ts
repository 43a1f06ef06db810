import { describeSystemError } from '../source/read-source.js';
import { VibratoError } from '../source/vibrato-error.js';

export function createWriteError(target: string, error: unknown): VibratoError {
  const isClosedPipe = (error as NodeJS.ErrnoException).code === 'EPIPE';
  if (isClosedPipe) return new VibratoError('closed-pipe', `${target} was closed before everything was written`);
  return new VibratoError('unwritable-file', `cannot write ${target}: ${describeSystemError(error)}`);
}
