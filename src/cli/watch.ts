import { createHash } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { existsSync, readFileSync, realpathSync, statSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RunHistory } from '../conformance/run-history.js';
import { VibratoError } from '../source/vibrato-error.js';
import { isModulePath } from '../targets/module/extensions.js';
import { EXIT_CODES } from './exit-code.js';
import type { JsonFlag } from './flags.js';
import { getInterruptSignal } from './job.js';
import { reportError } from './report-error.js';
import { resetStdoutState, writeStderr } from './streams.js';

/** An editor may save a file in several steps, so a run starts this long after the first change. */
const DEBOUNCE_MS = 20;

interface WatchFlags extends JsonFlag {
  readonly impl?: string;
  readonly binding?: string;
  readonly suite?: string;
}

function isRegularFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function hashFiles(paths: readonly string[]): string {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`\0${path}\0`).update(isRegularFile(path) ? readFileSync(path) : '\0');
  return hash.digest('hex');
}

/** Returns the project files that `path` imports, or `undefined` if one of them cannot be parsed. */
async function findImportedFiles(path: string): Promise<string[] | undefined> {
  if (!isModulePath(path)) return [];
  try {
    const sources = await (await import('../targets/module/compile.js')).loadProjectSources(path);
    const imports = sources.flatMap(({ dependencies }) => dependencies);
    return imports.filter((file) => file.source ?? !file.path.includes('node_modules')).map((file) => file.path);
  } catch (error) {
    if (error instanceof VibratoError) return undefined;
    throw error;
  }
}

/** Resolves when the files at `paths` no longer have the content `hash`, or when `signal` aborts. */
async function waitForChange(paths: readonly string[], hash: string, signal: AbortSignal): Promise<void> {
  using watchers = new DisposableStack();
  let onEvent = (): void => {};
  watchers.use(addAbortListener(signal, () => onEvent()));
  // Directories are watched, because an editor may replace a file instead of writing to it.
  const targets = paths.map((path) => (existsSync(path) ? realpathSync(path) : resolve(path)));
  for (const [directory, files] of Map.groupBy(targets, (path) => dirname(path))) {
    if (!existsSync(directory)) continue;
    const names = new Set(files.map((file) => basename(file)));
    const watcher = watch(directory, (_, name) => (name === null || names.has(name)) && onEvent());
    watchers.defer(() => watcher.close());
  }
  while (!signal.aborted && hashFiles(paths) === hash) {
    await new Promise<void>((resolveEvent) => (onEvent = resolveEvent));
    await sleep(DEBOUNCE_MS);
  }
}

/** Calls `runCommand` now and after each change to its input files, until the user interrupts it. */
export async function watchCommand(
  runCommand: (flags: object) => Promise<number>,
  specificationFiles: readonly string[],
  flags: WatchFlags,
  externalCommand: readonly string[],
): Promise<number> {
  const signal = getInterruptSignal();
  const history = new RunHistory();
  const entryFiles = [flags.impl, flags.binding, flags.suite, ...externalCommand.filter(isRegularFile)].filter(
    (path) => path !== undefined,
  );
  let implementationFiles = entryFiles;
  let implementationHash: string | undefined;
  while (!signal.aborted) {
    // The files that an external command reads are unknown, so its results are never reused.
    if (hashFiles(implementationFiles) !== implementationHash || externalCommand.length > 0) {
      history.invalidateResults();
      const imports = await Promise.all(entryFiles.map(findImportedFiles));
      const knownFiles = imports.flatMap((files) => files ?? implementationFiles);
      implementationFiles = [...new Set([...entryFiles, ...knownFiles])];
      implementationHash = hashFiles(implementationFiles);
    }
    const watchedFiles = [...specificationFiles, ...implementationFiles];
    const hash = hashFiles(watchedFiles);
    history.reuseCount = 0;
    resetStdoutState();
    // One thread keeps the solver and the compiled code warm from run to run.
    await runCommand({ ...flags, history, jobs: 1 }).catch((error: unknown) => {
      if (error instanceof VibratoError && ['usage', 'output-conflict'].includes(error.code)) throw error;
      return reportError(error, flags.json ?? false);
    });
    const reuseNote =
      history.reuseCount > 0 ? `Unchanged processes that were not run again: ${history.reuseCount}. ` : '';
    if (!signal.aborted) writeStderr(['', `${reuseNote}Watching for changes. Press Ctrl-C to stop.`, '']);
    await waitForChange(watchedFiles, hash, signal);
  }
  return EXIT_CODES.interrupted;
}
