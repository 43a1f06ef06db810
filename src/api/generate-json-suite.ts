import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JobOptions } from '../concurrency/job-options.js';
import { runTaskPerProcess, type ProcessTask } from '../concurrency/worker-pool.js';
import { selectUsableProcesses } from '../scenarios/select-processes.js';
import type { Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import { DEFAULT_CASES, DEFAULT_SEED, type GenerateOptions, type SuiteListeners } from '../suites/options.js';
import { CASES_PER_CHUNK, serializeProcess, type GenerationSummary } from '../suites/serialize-process.js';

/** Above this number of cases per process, the suite is streamed from the main thread and not buffered in a worker. */
const MAX_BUFFERED_CASES = 20_000;

export const SUITE_TASK: ProcessTask<GenerateOptions, GenerationSummary & { readonly text: string }> = {
  name: 'suite',
  minProcessesPerThread: 3,
  run(_, process, options) {
    const summary: GenerationSummary = { validCount: 0, notes: [], incomplete: [] };
    return { text: [...serializeProcess(process, options, summary)].join(''), ...summary };
  },
};

/** Yields the text of a JSON suite for `specification`, in chunks. */
export async function* generateJsonSuite(
  specification: Specification,
  options: GenerateOptions & JobOptions & SuiteListeners,
): AsyncGenerator<string> {
  const {
    cases = DEFAULT_CASES.generate,
    seed = DEFAULT_SEED,
    strategy,
    extremes,
    signal,
    onProgress,
    onNote,
  } = options;
  const settings = { cases, seed, strategy, extremes };
  const { usable, skipped } = selectUsableProcesses(specification, options);
  for (const { name, reason } of skipped) onNote(`${name} is skipped: ${reason}`);
  const summary: GenerationSummary = { validCount: 0, notes: [], incomplete: [] };
  const generateChunks = async function* (): AsyncGenerator<string> {
    let done = 0;
    if (cases <= MAX_BUFFERED_CASES) {
      for await (const { text, validCount, notes, incomplete } of runTaskPerProcess(
        SUITE_TASK,
        specification,
        usable,
        settings,
        options,
      )) {
        summary.validCount += validCount;
        summary.notes.push(...notes);
        summary.incomplete.push(...incomplete);
        yield (done++ === 0 ? '' : ',\n') + text;
      }
      return;
    }
    for (const [i, process] of usable.entries()) {
      if (i > 0) yield ',\n';
      for (const text of serializeProcess(process, settings, summary)) {
        yield text;
        onProgress?.((done += CASES_PER_CHUNK), cases * usable.length, process.name);
        if (signal) await nextTurn();
        signal?.throwIfAborted();
      }
    }
  };
  // Output is buffered until there is a valid case, so that a failed command does not write a partial suite.
  let pending = `{\n  "format": "vibrato-suite",\n  "version": 1,\n  "seed": ${seed},\n  "processes": [\n`;
  for await (const chunk of generateChunks()) {
    pending += chunk;
    for (const note of summary.notes.splice(0)) onNote(note);
    if (summary.validCount === 0) continue;
    yield pending;
    pending = '';
  }
  signal?.throwIfAborted();
  if (summary.validCount === 0)
    throw new VibratoError('nothing-to-test', 'no scenario has a case, so there is no suite to write');
  for (const reason of summary.incomplete) options.onIncomplete?.(reason);
  yield '\n  ]\n}\n';
}
