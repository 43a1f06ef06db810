import { stripVTControlCharacters } from 'node:util';

const MAX_MESSAGE_LENGTH = 300;
const MAX_MESSAGE_LINES = 3;
const ERROR_WORDS =
  /error|exception|fail|fault|illegal|invalid|undeclared|undefined|expected|mismatch|duplicate|out of|by zero|错|失败|非法|越界|未声明|未定义|重复|不匹配|\uFFFD/i;

export function splitNonEmptyLines(text: string): string[] {
  return stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '');
}

/** Returns the lines of `text` that contain an English or Chinese error keyword, or undecodable bytes. */
export function findDiagnosticLines(text: string): string[] {
  return splitNonEmptyLines(text).filter((line) => ERROR_WORDS.test(line));
}

/**
 * Returns up to `MAX_MESSAGE_LINES` lines of `text` from the first diagnostic line, which is often only a heading, or
 * else the last two lines.
 */
export function summarizeErrors(text: string, baselineDiagnostics: ReadonlySet<string> = new Set()): string {
  const lines = splitNonEmptyLines(text).filter((line) => !baselineDiagnostics.has(line) && /[\p{L}\d]/u.test(line));
  const first = lines.findIndex((line) => ERROR_WORDS.test(line));
  // Mask addresses and process IDs, which vary between runs, to keep results deterministic.
  return (first < 0 ? lines.slice(-2) : lines.slice(first, first + MAX_MESSAGE_LINES))
    .join('\n')
    .replace(/[ \t]+/g, ' ')
    .replace(/0x[\da-f]{9,}|==\d+==/gi, '…')
    .slice(0, MAX_MESSAGE_LENGTH);
}
