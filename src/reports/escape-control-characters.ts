/**
 * Matches characters that can control a terminal, reorder bidirectional text or make XML invalid. Tab and line feed are
 * excluded.
 */
const CONTROL_CHARACTERS = /(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/gu;

/**
 * Replaces each control character in `text` with `\uXXXX`, which preserves the value of a JSON or JavaScript string
 * literal.
 */
export function escapeControlCharacters(text: string): string {
  return text.replace(CONTROL_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function formatJson(data: unknown): string {
  return `${escapeControlCharacters(JSON.stringify(data, null, 2))}\n`;
}
