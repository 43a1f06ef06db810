// Random characters, and the strings and string edits that expose faults in text handling.
import type { Random } from '../random.js';
import { type Alphabet, isInAlphabet, SEPARATOR_PATTERN } from './alphabet.js';

const LOWERCASE_LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';

/** Groups of characters, each with its relative frequency. */
const CHARACTER_GROUPS: readonly (readonly [characters: string, weight: number])[] = [
  [LOWERCASE_LETTERS, 66],
  ['ABCMXYZ', 7],
  [DIGITS, 10],
  ['_-.', 3],
  ['!"#$%&\'()*+,/:;<=>?@[\\]^`{|}~', 4],
  [' ', 5],
  ['\t\n\n\r\u00a0', 2],
  // Several change their length under case conversion or Unicode normalization.
  ['ééÉñüßİıЖжλ中€\u0301', 3],
  ['😀😀𝒜𠮷', 3],
];

/** The keys that every plain JavaScript object inherits, and that are therefore found in one used as a dictionary. */
export const PROTOTYPE_KEYS: readonly string[] = ['constructor', 'toString', 'valueOf', '__proto__', 'hasOwnProperty'];

/** Strings that programs convert to other types by mistake, or that string functions interpret as patterns. */
const RESERVED_STRINGS = ['0', '00', '-1', '1e3', '0x10', '1.0', 'NaN', 'null', 'undefined', 'false', '$&', '.*', '\\'];
const PADDINGS = [' ', ' ', ' ', '  ', '\t', '\n', '\r\n'];
const WORD_SEPARATORS = [' ', ' ', ' ', '  ', '\n', '\r\n', '\t', ', ', '-', '_'];
const MAX_WORD_LENGTH = 4;
const MAX_WORD_COUNT = 4;
const MAX_NUMERAL = 100_000;

/** For each alphabet, its character groups, each repeated in proportion to its weight. */
const groupTables = new Map<Alphabet, string[][]>();

export function drawCharacter(random: Random, alphabet: Alphabet): string {
  const table = groupTables.getOrInsertComputed(alphabet, () =>
    CHARACTER_GROUPS.flatMap(([characters, weight]) =>
      isInAlphabet(characters, alphabet) ? Array<string[]>(weight).fill(Array.from(characters)) : [],
    ),
  );
  return random.pickElement(random.pickElement(table));
}

function drawWord(random: Random): string {
  let word = '';
  for (let length = random.nextInt(1, MAX_WORD_LENGTH); length > 0; length--)
    word += LOWERCASE_LETTERS[random.nextInt(0, LOWERCASE_LETTERS.length - 1)];
  return word;
}

function toggleCase(text: string): string {
  return text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase();
}

/** Replaces one ASCII letter or digit with another of its class, which preserves the format of `text`. */
function replaceWithinClass(text: string, random: Random): string {
  const match = random.pickElement([...text.matchAll(/[a-z\d]/g)]);
  if (!match) return text;
  const replacement = random.pickElement(Array.from(DIGITS.includes(match[0]) ? DIGITS : LOWERCASE_LETTERS));
  return text.slice(0, match.index) + replacement + text.slice(match.index + 1);
}

/** Edits whose result a case-insensitive, trimmed, numeric, prefix or field-wise comparison confuses with `text`. */
const NEAR_DUPLICATE_EDITS: readonly ((text: string, random: Random, separator: string) => string)[] = [
  replaceWithinClass,
  replaceWithinClass,
  (text, _, separator) => text + separator + (/\d$/.test(text) ? '0' : 'a'),
  (text, _, separator) => text + separator + text.split(separator).at(-1),
  (text, _, separator) => text.split(separator).slice(0, -1).join(separator),
  toggleCase,
  (text) => text.replace(/\p{L}/u, toggleCase),
  (text, random) => text + random.pickElement(PADDINGS),
  (text, random) => random.pickElement(PADDINGS) + text,
  (text, random) => text + (random.pickElement(Array.from(text)) ?? 'a'),
  (text, random) => text + random.pickElement(['s', '0', '1']),
  (text) => text.replace(/.$/su, ''),
  (text) => text.replace(/\d+|^/, '0$&'),
  (text) => (text === text.normalize('NFD') ? text.replace(/e|$/, 'é') : text.normalize('NFD')),
];

/**
 * Returns a near duplicate of `text`, which may have characters outside its alphabet. `defaultSeparator` is used if
 * `text` has no separator.
 */
export function drawNearDuplicate(random: Random, text: string, defaultSeparator: string = ' '): string {
  return random.pickElement(NEAR_DUPLICATE_EDITS)(text, random, SEPARATOR_PATTERN.exec(text)?.[0] ?? defaultSeparator);
}

/** Returns words with separators, a near duplicate of a word, a numeral, whitespace, or a reserved string. */
export function drawTypedString(random: Random): string {
  switch (random.pickElement(['phrase', 'phrase', 'word', 'numeral', 'blank', 'prototype', 'reserved'] as const)) {
    case 'phrase': {
      const words = [drawWord(random)];
      for (let count = random.nextInt(2, MAX_WORD_COUNT); count > 1; count--)
        words.push(random.nextBoolean() ? drawWord(random) : drawNearDuplicate(random, random.pickElement(words)));
      return words.join(random.pickElement(WORD_SEPARATORS));
    }
    case 'word':
      return drawNearDuplicate(random, drawWord(random));
    case 'numeral':
      return String(random.nextLogUniform(MAX_NUMERAL));
    case 'blank':
      return random.pickElement(PADDINGS);
    case 'prototype':
      return random.pickElement(PROTOTYPE_KEYS);
    case 'reserved':
      return random.pickElement(RESERVED_STRINGS);
  }
}
