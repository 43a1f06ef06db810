/**
 * The characters that random values may contain. `token` is visible ASCII, for targets that read whitespace-delimited
 * tokens. `text` adds whitespace and the Basic Multilingual Plane, and `unicode` adds the astral planes.
 */
export type Alphabet = 'token' | 'text' | 'unicode';

/** Characters that string functions treat alike. */
type CharacterClass =
  'lowercase' | 'uppercase' | 'digit' | 'punctuation' | 'space' | 'lineBreak' | 'otherSpace' | 'nonAscii' | 'astral';

const CLASS_PATTERNS: readonly (readonly [CharacterClass, RegExp])[] = [
  ['lowercase', /[a-z]/],
  ['uppercase', /[A-Z]/],
  ['digit', /\d/],
  ['punctuation', /[!-~]/],
  ['space', / /],
  ['lineBreak', /[\n\r]/],
  ['otherSpace', /\s/],
  ['astral', /[^\0-\uffff]/u],
];

const classCache = new Map<string, CharacterClass>();

export function classifyCharacter(character: string): CharacterClass {
  return classCache.getOrInsertComputed(
    character,
    () => CLASS_PATTERNS.find(([, pattern]) => pattern.test(character))?.[0] ?? 'nonAscii',
  );
}

const ALPHABET_PATTERNS: Readonly<Record<Alphabet, RegExp>> = {
  token: /^[!-~]*$/,
  text: /^[^\p{Cs}\u{10000}-\u{10ffff}]*$/u,
  unicode: /^\P{Cs}*$/u,
};

export function isInAlphabet(text: string, alphabet: Alphabet): boolean {
  return ALPHABET_PATTERNS[alphabet].test(text);
}

/** Returns true if `codePoint` is in the `token` alphabet, which every target can carry. */
export function isPrintable(codePoint: number): boolean {
  return codePoint > 0 && isInAlphabet(String.fromCharCode(Math.min(codePoint, 0xffff)), 'token');
}

/** Matches a character that separates the fields of a date, path, version or sentence. */
export const SEPARATOR_PATTERN: RegExp = /[^\p{L}\p{N}]/u;
