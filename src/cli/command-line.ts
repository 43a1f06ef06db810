import { basename, relative } from 'node:path';
import { escapeControlCharacters } from '../reports/escape-control-characters.js';

type Flags = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

/**
 * Escapes `character` for use inside single quotes. A control character becomes an ANSI-C string, such as `$'\x1b'`.
 */
function escapeQuotedCharacter(character: string): string {
  if (character === "'") return "'\\''";
  if (character >= ' ' && escapeControlCharacters(character) === character) return character;
  return `'$'${Array.from(Buffer.from(character), (byte) => `\\x${byte.toString(16)}`).join('')}''`;
}

function quoteArgument(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${Array.from(argument, escapeQuotedCharacter).join('')}'`;
}

/**
 * Returns the arguments that start Vibrato in the same way as the current process: `npx vibrato`, `vibrato` or `node
 * SCRIPT`.
 */
function getLauncherArguments(): string[] {
  const script = process.argv[1]!;
  if (basename(script) === 'vibrato') return script.includes('node_modules') ? ['npx', 'vibrato'] : ['vibrato'];
  const relativePath = relative('.', script);
  return ['node', relativePath.startsWith('..') ? script : relativePath];
}

/** Returns a shell-quoted Vibrato command line with `args`, `flags` and, after `--`, `command`. */
export function formatCommandLine(
  args: readonly string[],
  flags: Flags,
  command: readonly string[] = [],
  launcher: readonly string[] = getLauncherArguments(),
): string {
  const options = Object.entries(flags).flatMap(([key, value]) => {
    const name = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === undefined || value === false) return [];
    return value === true ? [name] : [name, String(value)];
  });
  return [...launcher, ...args, ...options, ...(command.length > 0 ? ['--', ...command] : [])]
    .map(quoteArgument)
    .join(' ');
}
