// A large suite is scanned once for the byte ranges of its cases, which are then parsed one block at a time.
import { statSync } from 'node:fs';
import schema from '../../schemas/suite.schema.json' with { type: 'json' };
import { createSchemaCheck } from '../source/read-json.js';
import { readChunks } from '../source/read-stream.js';
import { VibratoError } from '../source/vibrato-error.js';
import { readSuite, type SavedCase, type SavedProcess, type SavedSuite } from './saved-suite.js';

const MIN_STREAMED_BYTES = 4 * 2 ** 20;
const BLOCK_BYTES = 2 ** 16;
/** The nesting depth of the elements of `cases`: in the suite, `processes`, a process and the array. */
const CASE_DEPTH = 4;
const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Returns the text of the suite at `path`, with each array of cases emptied and followed by its `caseIndex`. */
function scanSuite(path: string): string {
  const parts: Buffer[] = [];
  let [depth, chunkOffset, count] = [0, 0, 0];
  let [isInString, isEscaped] = [false, false];
  let separators: number[] | undefined;
  for (const chunk of readChunks(path)) {
    let copyStart = 0;
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i];
      if (isInString) {
        if (isEscaped) isEscaped = false;
        else if (byte === BACKSLASH) isEscaped = true;
        else if (byte === QUOTE) isInString = false;
      } else if (byte === QUOTE) {
        isInString = true;
      } else if (byte === COMMA) {
        if (depth === CASE_DEPTH && separators && chunkOffset + i - separators.at(-1)! > BLOCK_BYTES)
          separators.push(chunkOffset + i);
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        if (separators && depth === CASE_DEPTH) count++;
        if (++depth !== CASE_DEPTH || byte !== OPEN_ARRAY) continue;
        parts.push(Buffer.from(chunk.subarray(copyStart, i)));
        copyStart = i;
        if (/"cases"\s*:\s*$/.test(Buffer.concat(parts.slice(-2)).toString())) separators = [chunkOffset + i];
      } else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && depth-- === CASE_DEPTH && separators) {
        separators.push(chunkOffset + i);
        parts.push(Buffer.from(`[],"caseIndex":${JSON.stringify({ path, count, separators })}`));
        [separators, count, copyStart] = [undefined, 0, i + 1];
      }
    }
    if (!separators) parts.push(Buffer.from(chunk.subarray(copyStart)));
    chunkOffset += chunk.length;
  }
  return new TextDecoder().decode(Buffer.concat(parts));
}

/** Like `readSuite`, but leaves the cases of a large suite in the file. Read them with `iterateSavedCases`. */
export function openSuite(path: string, minStreamedBytes: number = MIN_STREAMED_BYTES): SavedSuite {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < minStreamedBytes) return readSuite(path);
  let suite: unknown;
  try {
    suite = JSON.parse(scanSuite(path));
  } catch {
    // `readSuite` locates a syntax error, and decodes UTF-16.
    return readSuite(path);
  }
  createSchemaCheck(schema, path)(suite);
  return suite as SavedSuite;
}

/** Yields the cases of `saved`. Throws `VibratoError` on reaching a block with a malformed case. */
export function* iterateSavedCases({ name, cases, caseIndex }: SavedProcess): Generator<SavedCase> {
  yield* cases;
  if (!caseIndex) return;
  const { path, separators } = caseIndex;
  const checkCase = createSchemaCheck(schema.definitions.case, path);
  let caseCount = 0;
  for (let i = 1; i < separators.length; i++) {
    const chunks = Array.from(readChunks(path, separators[i - 1]! + 1, separators[i]), (chunk) => Buffer.from(chunk));
    let block: SavedCase[];
    try {
      block = JSON.parse(`[${Buffer.concat(chunks).toString()}]`);
    } catch (error) {
      const location = `the cases of ${name} from number ${caseCount + 1}`;
      throw new VibratoError('invalid-json', `${path} is not JSON in ${location}: ${(error as Error).message}`);
    }
    for (const savedCase of block) {
      checkCase(savedCase, `case ${++caseCount} of ${name}: `);
      yield savedCase;
    }
  }
}
