import { createRequire } from 'node:module';

const PRINTABLE_ASCII = /^[ -~]*$/;

let stringWidth: typeof import('string-width').default | undefined;

/**
 * Returns the width of `text` in monospace columns. `string-width` is loaded only for text that is not printable ASCII,
 * because importing it compiles large regular expressions.
 */
export function getStringWidth(text: string): number {
  if (PRINTABLE_ASCII.test(text)) return text.length;
  stringWidth ??= (createRequire(import.meta.url)('string-width') as typeof import('string-width')).default;
  return stringWidth(text);
}
