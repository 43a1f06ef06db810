import { readSync, writeSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { describeSystemError } from '../source/read-source.js';
import { VibratoError } from '../source/vibrato-error.js';
import { createWriteError } from './write-error.js';

// Synchronous standard input and output. The SNL interpreter runs a program in one call, so the event loop cannot serve
// streams.

const CHUNK_BYTES = 2 ** 16;
const RETRY_DELAY_MS = 2;

/**
 * Calls `transfer` until it does not fail with EAGAIN, which occurs if another process made the descriptor
 * non-blocking.
 */
function retryOnEagain(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_DELAY_MS);
    }
  }
}

function readChunk(): Uint8Array {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    return buffer.subarray(
      0,
      retryOnEagain(() => readSync(0, buffer)),
    );
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EOF') return buffer.subarray(0, 0);
    throw new VibratoError('unreadable-file', `cannot read standard input: ${describeSystemError(error)}`);
  }
}

/**
 * Lazily yields the whitespace-separated tokens of standard input. `beforeRead` is called before each blocking read, so
 * that a prompt can be flushed.
 */
export function* readInputTokens(beforeRead: () => void): Generator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let partialToken = '';
  for (let isAtEnd = false; !isAtEnd;) {
    beforeRead();
    const chunk = readChunk();
    isAtEnd = chunk.length === 0;
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    const tokens = (partialToken + decoder.decode(chunk, { stream: !isAtEnd })).split(/\s+/);
    // No valid token exceeds `CHUNK_BYTES`, so a longer one is yielded for the caller to reject, and is not buffered.
    partialToken = isAtEnd || tokens.at(-1)!.length > CHUNK_BYTES ? '' : tokens.pop()!;
    yield* tokens.filter(Boolean);
  }
}

/** Writes all of `text` to standard output (`descriptor` 1) or standard error (2). */
export function writeFully(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  try {
    for (let offset = 0; offset < bytes.length;) offset += retryOnEagain(() => writeSync(descriptor, bytes, offset));
  } catch (error) {
    throw createWriteError(descriptor === 1 ? 'standard output' : 'standard error', error);
  }
}

export class BufferedOutput {
  private pending: string = '';

  write(text: string): void {
    this.pending += text;
    if (this.pending.length >= CHUNK_BYTES) this.flush();
  }

  flush(): void {
    const text = this.pending;
    this.pending = '';
    writeFully(1, text);
  }
}
