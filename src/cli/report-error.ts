import { CommanderError } from 'commander';
import { formatJson } from '../reports/escape-control-characters.js';
import { renderError } from '../reports/terminal/diagnostic.js';
import { VibratoError } from '../source/vibrato-error.js';
import { EXIT_CODES } from './exit-code.js';
import { hasWrittenStdout, writeStdout, writeStderr } from './streams.js';

function toVibratoError(error: unknown): VibratoError {
  if (error instanceof VibratoError) return error;
  if (error instanceof CommanderError) {
    const message = error.code === 'commander.help' ? 'missing command' : error.message.replace(/^error: /, '');
    return new VibratoError('usage', `${message}\nAdd --help to see the options and examples.`);
  }
  const cause = error instanceof Error ? (process.env.VIBRATO_DEBUG && error.stack) || error.message : String(error);
  return new VibratoError(
    'internal',
    `${cause}\nThis is an internal error in Vibrato. Set VIBRATO_DEBUG=1 to print the stack trace.`,
  );
}

/** Writes `error` to standard error, and also to standard output as JSON if `json` is true. Returns the exit code. */
export async function reportError(error: unknown, json: boolean): Promise<number> {
  const vibratoError = toVibratoError(error);
  const { code, message, diagnostics } = vibratoError;
  writeStderr(renderError(vibratoError));
  // A failure to write standard output is ignored: the original error has already been reported.
  if (json && !hasWrittenStdout())
    await writeStdout(formatJson({ ok: false, error: { code, message }, diagnostics })).catch(() => {});
  return code === 'interrupted' ? EXIT_CODES.interrupted : EXIT_CODES.error;
}
