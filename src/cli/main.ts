#!/usr/bin/env node
import { isMainThread, workerData } from 'node:worker_threads';
import { superviseCommand } from './supervise-command.js';

/**
 * Commands that write no temporary file, start no process and have no partial result, so that the default action of a
 * signal suffices. They run on the main thread, which starts sooner.
 */
const UNSUPERVISED_COMMAND = /^(?:$|-|help|init|lsp|snl(?: (?!slice|suite)|$))/;

if (!isMainThread) process.argv = workerData as string[];
const args = process.argv.slice(2);

async function handleError(error: unknown): Promise<void> {
  const { reportError } = await import('./report-error.js');
  const ownArguments = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  process.exitCode = await reportError(error, ownArguments.includes('--json'));
}

process.on('uncaughtException', (error) => void handleError(error).finally(() => process.exit()));
// With this listener, a write past the file size limit fails with EFBIG. Without it, signal-exit terminates the process
// on SIGXFSZ.
process.on('SIGXFSZ', () => {});

try {
  if (isMainThread && !UNSUPERVISED_COMMAND.test(args.join(' ')))
    process.exitCode = await superviseCommand(new URL(import.meta.url));
  else await (await import('./program.js')).runCli(args);
} catch (error) {
  // Commander throws with exit code 0 after it has printed the help or the version.
  if ((error as { exitCode?: number } | undefined)?.exitCode !== 0) await handleError(error);
}
// Cases that an interrupt abandoned would keep the thread alive until their timeouts.
if (!isMainThread) process.exit();
