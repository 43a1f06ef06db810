import { readFileSync } from 'node:fs';

/** Returns the fenced code blocks of docs/language.md whose info string is `info`. */
export function readCodeBlocks(info: string) {
  const page = readFileSync(new URL('../../docs/language.md', import.meta.url), 'utf8');
  return [...page.matchAll(/^```(.*)\n([^]*?)^```$/gm)].filter((block) => block[1] === info).map((block) => block[2]);
}
