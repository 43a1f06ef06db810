import { statSync } from 'node:fs';
import { isObject } from '../logic/values/codec.js';
import type { NamedValues } from '../scenarios/case-json.js';
import { suggestSimilarName } from '../source/diagnostic.js';
import { MAX_LINE_LENGTH, readLines } from '../source/read-stream.js';
import { iterateSavedCases, openSuite } from '../suites/streamed-suite.js';

/** One line of a call log. Values are in their JSON form. */
export interface LoggedCall {
  /** The name of the process, unqualified or as `Module.Process`. */
  readonly process: string;
  readonly inputs: NamedValues;
  /** The stores before the call. If absent, they follow from `Init` and the earlier calls of the file. */
  readonly state?: NamedValues | undefined;
  readonly outputs?: NamedValues | undefined;
  readonly stateAfter?: NamedValues | undefined;
  /** Why the call has no outputs, such as what it threw. */
  readonly error?: string | undefined;
  /** Why the monitor could not judge the call. */
  readonly skipped?: string | undefined;
}

export interface CallEntry {
  /** 1-based. It is 1 for every case of a suite. */
  readonly line: number;
  /** A string describes a line that is not a call. */
  readonly call: LoggedCall | string;
}

const OBJECT_FIELDS = ['inputs', 'state', 'outputs', 'stateAfter'];
const STRING_FIELDS = ['process', 'error', 'skipped'];
const FIELDS = new Set([...OBJECT_FIELDS, ...STRING_FIELDS]);

/** Returns the call on the line `text`, or the reason why there is none. A field that is null counts as absent. */
function parseCall(text: string): LoggedCall | string {
  if (text.length > MAX_LINE_LENGTH) return `it is longer than ${MAX_LINE_LENGTH} characters`;
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    return `it is not JSON (${(error as Error).message}); a log has one object on each line`;
  }
  if (!isObject(data)) return 'it is not an object; a log has one object on each line';
  for (const [name, value] of Object.entries(data)) {
    if (!FIELDS.has(name)) {
      // Other fields are ignored, but a misspelled result would leave the call unjudged.
      const isMisspelled = /^(outputs?|state_?after)$/i.test(name);
      if (isMisspelled)
        return `it has an unknown field '${name}'; ${suggestSimilarName(name, [...FIELDS]) ?? `the fields are ${[...FIELDS].join(', ')}`}`;
    } else if (value === null) data[name] = undefined;
    else if (OBJECT_FIELDS.includes(name) && !isObject(value))
      return `'${name}' must be an object, keyed by variable name`;
    else if (STRING_FIELDS.includes(name) && typeof value !== 'string') return `'${name}' must be a string`;
  }
  if (data.process === undefined || data.inputs === undefined)
    return `it has no field '${data.process === undefined ? 'process' : 'inputs'}'`;
  return data as unknown as LoggedCall;
}

function isSuiteFile(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const firstLine = readLines(path).find((line) => line.trim() !== '');
  if (firstLine === undefined || typeof parseCall(firstLine) !== 'string') return false;
  return readLines(path).some(
    (line) => /"format"\s*:\s*"vibrato-suite"/.test(line) && typeof parseCall(line) === 'string',
  );
}

/** Yields the inputs of the suite at `path`. Its expected results are not observations, so they are omitted. */
function* readSuiteCalls(path: string): Generator<LoggedCall> {
  const { processes, sequences = [] } = openSuite(path);
  for (const saved of processes) {
    const process = saved.module === undefined ? saved.name : `${saved.module}.${saved.name}`;
    for (const { inputs, state, unlisted } of iterateSavedCases(saved))
      yield { process, inputs, state: { ...state, ...unlisted } };
  }
  for (const { init, calls } of sequences) {
    yield { process: 'Init', inputs: init };
    for (const { process, inputs } of calls) yield { process, inputs };
  }
}

/** Yields the calls of `path`, which is a JSON suite or a log in JSON Lines. */
export function* readCalls(path: string): Generator<CallEntry> {
  if (isSuiteFile(path)) return yield* readSuiteCalls(path).map((call) => ({ line: 1, call }));
  let line = 0;
  for (const text of readLines(path)) {
    line++;
    // `trim` also removes the byte order mark of a log that was appended to another.
    if (text.trim() !== '') yield { line, call: parseCall(text.trim()) };
  }
}
