import { createToken, Lexer, type TokenType } from 'chevrotain';
import { KEYWORDS } from './tree.js';

export const IDENTIFIER_LABEL = 'a name';
export const INTEGER_LABEL = 'a number';

const SYMBOLS = [':=', '..', '.', ',', ';', '(', ')', '[', ']', '+', '-', '*', '/', '<', '='];

export interface TokenVocabulary {
  readonly all: TokenType[];
  /** Returns the token type of the keyword or symbol `text`. */
  readonly getFixedType: (text: string) => TokenType;
  readonly identifier: TokenType;
  readonly integer: TokenType;
  readonly character: TokenType;
  /** Matches text that is not a valid token. No rule consumes it, so it is reported only if the parser reaches it. */
  readonly invalid: TokenType;
}

export function createTokenVocabulary(): TokenVocabulary {
  const createSkippedType = (name: string, pattern: RegExp): TokenType =>
    createToken({ name, pattern, group: Lexer.SKIPPED });
  const identifier = createToken({ name: 'Identifier', label: IDENTIFIER_LABEL, pattern: /[A-Za-z_]\w*/ });
  const integer = createToken({ name: 'Integer', label: INTEGER_LABEL, pattern: /\d+/ });
  const character = createToken({ name: 'Character', label: 'a character', pattern: /'[ -~]'/ });
  const invalid = createToken({ name: 'Invalid', pattern: /\{[^}]*|'[^'\n]*'|"[^"\n]*"|[\u0080-\uffff]+|[^]/ });
  const createFixedEntry = (text: string, longerAlternatives: TokenType[]): [string, TokenType] => [
    text,
    createToken({ name: text, label: `'${text}'`, pattern: text, longer_alt: longerAlternatives }),
  ];
  const fixedTypes = new Map([
    // Longest keywords first, so that `endwh` is matched before `end`.
    ...KEYWORDS.toSorted((a, b) => b.length - a.length).map((word) => createFixedEntry(word, [identifier])),
    ...SYMBOLS.map((symbol) => createFixedEntry(symbol, [])),
  ]);
  const space = createSkippedType('Space', /\s+/);
  const comment = createSkippedType('Comment', /\{[^}]*\}|(?:#|\/\/)[^\n]*/);
  const all = [space, comment, ...fixedTypes.values(), identifier, integer, character, invalid];
  return { all, getFixedType: (text) => fixedTypes.get(text)!, identifier, integer, character, invalid };
}
