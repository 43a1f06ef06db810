// A slice ends with a comment that holds its checksum, so that a later run can tell whether the file has been edited.
import { crc32 } from 'node:zlib';

const CHECKSUM_COMMENT = /\{ slice checksum \w+ \}\n$/;

export function appendSliceChecksum(programText: string): string {
  return `${programText}{ slice checksum ${crc32(programText).toString(16)} }\n`;
}

/** Returns true if `fileText` is a slice that has not been edited, except for its line endings. */
export function isUneditedSlice(fileText: string): boolean {
  const text = fileText.replaceAll('\r\n', '\n');
  return appendSliceChecksum(text.replace(CHECKSUM_COMMENT, '')) === text;
}
