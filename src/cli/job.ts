import { parentPort } from 'node:worker_threads';
import type { SingleBar } from 'cli-progress';
import { renderBlocks, type Block } from '../reports/terminal/text.js';
import { VibratoError } from '../source/vibrato-error.js';
import { getTerminalStream, isTerminal, STDERR, writeStderr } from './streams.js';

/** The progress bar appears only after this delay. */
const BAR_DELAY_MS = 500;

export interface JobControl {
  readonly signal: AbortSignal;
  readonly onProgress: (done: number, total: number, label: string) => void;
}

let bar: SingleBar | undefined;

function clearBar(): void {
  bar?.stop();
  bar = undefined;
}

/** Clears the progress bar, then writes `blocks` to standard error. */
export function writeNote(blocks: readonly Block[]): void {
  clearBar();
  writeStderr(blocks);
}

let interruptSignal: AbortSignal | undefined;

/** Returns the signal that aborts when the main thread reports SIGINT. */
export function getInterruptSignal(): AbortSignal {
  if (interruptSignal) return interruptSignal;
  const controller = new AbortController();
  parentPort?.once('message', () => {
    if (isTerminal(STDERR)) writeNote(['Stopping.']);
    controller.abort(new VibratoError('interrupted', 'interrupted before the command finished'));
  });
  return (interruptSignal = controller.signal);
}

/** Returns a progress callback that draws the bar synchronously, because timers do not fire during synchronous work. */
async function createProgressCallback(signal: AbortSignal): Promise<JobControl['onProgress']> {
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = '{bar} {percentage}%  {label}';
  const options = { format, stream: getTerminalStream(STDERR), barsize: 24, clearOnComplete: true, linewrap: true };
  const startTime = performance.now();
  return (done, total, text) => {
    if (signal.aborted || performance.now() - startTime < BAR_DELAY_MS) return;
    const label = renderBlocks([text], { colour: false, columns: Infinity }).trimEnd();
    if (!bar) (bar = new SingleBar(options, Presets.shades_classic)).start(total, done, { label });
    bar.setTotal(total);
    bar.update(done, { label });
  };
}

/**
 * Runs `work` with a signal that SIGINT aborts. Shows a progress bar if `showProgress` is true and standard error is a
 * terminal.
 */
export async function runJob<Result>(
  work: (job: JobControl) => Promise<Result>,
  showProgress: boolean = true,
): Promise<Result> {
  const signal = getInterruptSignal();
  const onProgress = showProgress && isTerminal(STDERR) ? await createProgressCallback(signal) : (): void => {};
  try {
    return await work({ signal, onProgress });
  } finally {
    clearBar();
  }
}
