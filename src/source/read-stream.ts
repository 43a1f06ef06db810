import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { describeSystemError } from './read-source.js';
import { VibratoError } from './vibrato-error.js';

const CHUNK_BYTES = 2 ** 16;
export const MAX_LINE_LENGTH = 2 ** 24;

/** Yields the bytes of `path` from offset `start` to `end`. Each chunk is overwritten by the next. */
export function* readChunks(path: string, start?: number, end: number = Infinity): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    for (let offset = start ?? 0; offset < end;) {
      // A pipe can be read only from its current position.
      const position = start === undefined ? null : offset;
      const byteCount = readSync(descriptor, buffer, 0, Math.min(CHUNK_BYTES, end - offset), position);
      if (byteCount === 0) return;
      offset += byteCount;
      yield buffer.subarray(0, byteCount);
    }
  } catch (error) {
    throw new VibratoError('unreadable-file', `cannot read ${path}: ${describeSystemError(error)}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Yields the lines of `path`, decoded as by `decodeText`. A line longer than `MAX_LINE_LENGTH` is truncated above it. */
export function* readLines(path: string): Generator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let pending = '';
  let endsWithReturn = false;
  for (const chunk of readChunks(path)) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    const text = decoder.decode(chunk, { stream: true });
    const [first, ...rest] = (endsWithReturn ? text.replace(/^\n/, '') : text).split(/\r\n?|\n/);
    endsWithReturn = text.endsWith('\r');
    if (pending.length <= MAX_LINE_LENGTH) pending += first;
    for (const line of rest) {
      yield pending;
      pending = line;
    }
  }
  pending += decoder?.decode() ?? '';
  if (pending !== '') yield pending;
}
