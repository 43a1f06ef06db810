// Standard output and error, written by descriptor: in a worker thread, `process.stdout` hides terminals and errors.
import { isatty, WriteStream } from 'node:tty';
import { formatJson } from '../reports/escape-control-characters.js';
import { renderBlocks, type Block, type RenderOptions } from '../reports/terminal/text.js';
import { writeFully } from './blocking-io.js';

export const STDOUT = 1;
export const STDERR = 2;
type Descriptor = typeof STDOUT | typeof STDERR;

const terminalStreams = new Map<Descriptor, WriteStream>();
let isStdoutWritten = false;

/** Returns the stream of `descriptor`, which must be a terminal. */
export function getTerminalStream(descriptor: Descriptor): WriteStream {
  return terminalStreams.getOrInsertComputed(descriptor, () => new WriteStream(descriptor).on('error', () => {}));
}

export function isTerminal(descriptor: Descriptor): boolean {
  return isatty(descriptor) && process.env.TERM !== 'dumb';
}

function getRenderOptions(descriptor: Descriptor): RenderOptions {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  const colour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTerminal(descriptor));
  return { colour, columns: (isatty(descriptor) && getTerminalStream(descriptor).columns) || Infinity };
}

/** Starts the output of another run, for which `hasWrittenStdout` is false. */
export function resetStdoutState(): void {
  isStdoutWritten = false;
}

export function hasWrittenStdout(): boolean {
  return isStdoutWritten;
}

/** Writes `text` to standard output, and blocks until it has been accepted. */
export async function writeStdout(text: string): Promise<void> {
  isStdoutWritten = true;
  writeFully(STDOUT, text);
}

export function printResult(json: boolean | undefined, result: unknown, text: () => readonly Block[]): Promise<void> {
  return writeStdout(json ? formatJson(result) : renderBlocks(text(), getRenderOptions(STDOUT)));
}

/** Renders `blocks` and writes them to standard error. */
export function writeStderr(blocks: readonly Block[]): void {
  const text = blocks.length > 0 ? renderBlocks(blocks, getRenderOptions(STDERR)) : '';
  try {
    writeFully(STDERR, text);
  } catch {
    // There is no stream left on which to report the error.
  }
}
