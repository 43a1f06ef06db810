import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JobOptions } from '../concurrency/job-options.js';
import { escapeControlCharacters } from '../reports/escape-control-characters.js';
import type { Specification } from '../sofl/specification.js';
import { generateSequences } from '../stateful/generate-sequences.js';
import { buildSystemModel } from '../stateful/model/system-model.js';
import { sequenceToJson } from '../stateful/sequence-json.js';
import { DEFAULT_SEED, DEFAULT_SEQUENCES, type GenerateOptions, type SuiteListeners } from '../suites/options.js';
import type { SavedSequence } from '../suites/saved-suite.js';

type SequenceSuiteOptions = GenerateOptions & JobOptions & SuiteListeners;

/** Yields the call sequences for `specification` in their JSON form, until `options.signal` aborts. */
export async function* generateSavedSequences(
  specification: Specification,
  options: SequenceSuiteOptions,
): AsyncGenerator<SavedSequence> {
  let count = 0;
  for (const calls of generateSequences(buildSystemModel(specification, options), options)) {
    yield sequenceToJson(calls);
    options.onProgress?.(++count, options.sequences ?? DEFAULT_SEQUENCES, 'sequences');
    await nextTurn();
    options.signal?.throwIfAborted();
  }
}

/** Yields the text of a JSON suite of call sequences, one per line. */
export async function* generateSequenceSuite(
  specification: Specification,
  options: SequenceSuiteOptions,
): AsyncGenerator<string> {
  let prefix = `{\n  "format": "vibrato-suite",\n  "version": 2,\n  "seed": ${options.seed ?? DEFAULT_SEED},\n  "processes": [],\n  "sequences": [\n`;
  for await (const sequence of generateSavedSequences(specification, options)) {
    yield `${prefix}    ${escapeControlCharacters(JSON.stringify(sequence))}`;
    prefix = ',\n';
  }
  yield '\n  ]\n}\n';
}
