import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { createSourceFile, type SourceFile } from './source-file.js';
import { VibratoError } from './vibrato-error.js';

const MEGABYTE = 2 ** 20;
const MAX_SOURCE_BYTES = 4 * MEGABYTE;

/** Returns the operating system's description of `error`, such as "no space left on device". */
export function describeSystemError(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** Decodes `bytes` as UTF-8, or as UTF-16 after a byte order mark, which `TextDecoder` does not detect. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Throws `VibratoError` if `byteCount`, the size of the file `name`, exceeds `maxBytes`. */
export function assertSourceSize(name: string, byteCount: number, maxBytes: number = MAX_SOURCE_BYTES): void {
  if (byteCount > maxBytes)
    throw new VibratoError('file-too-large', `${name} is larger than the limit of ${maxBytes / MEGABYTE} MB`);
}

export function readSource(path: string, maxBytes?: number): SourceFile {
  try {
    assertSourceSize(path, statSync(path).size, maxBytes);
    return createSourceFile(path, decodeText(readFileSync(path)));
  } catch (error) {
    if (error instanceof VibratoError) throw error;
    throw new VibratoError('unreadable-file', `cannot read ${path}: ${describeSystemError(error)}`);
  }
}
