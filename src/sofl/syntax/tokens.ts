import { createToken, Lexer, type IToken, type TokenType } from 'chevrotain';
import type { CompileError, SyntaxVariant } from '../diagnostic-collector.js';

export interface Token extends IToken {
  /** The standard spelling of a keyword or symbol, or the content of an identifier or literal. */
  text: string;
  startsLine: boolean;
  /** The syntax variant to report for this token. It is cleared if the parser skips the token. */
  variant?: SyntaxVariant;
  /** The lexical error of an `InvalidToken`. */
  error?: CompileError;
}

function createTokenType(name: string, label: string, ...categories: TokenType[]): TokenType {
  return createToken({ name, label, categories, pattern: Lexer.NA });
}

export const Identifier = createTokenType('identifier', 'a name');
export const Operator = createTokenType('operator', 'an operator');
export const Numeral = createTokenType('number', 'a number');
export const Character = createTokenType('character', 'a character');
export const StringLiteral = createTokenType('string', 'a string');
export const EnumLiteral = createTokenType('enumLiteral', 'an enumeration literal');
/** The keyword `comment` with the free text that follows it. */
export const CommentClause = createTokenType('commentText', "'comment'");
export const InvalidToken = createTokenType('stray', 'a stray character');

/**
 * Binary operators, from the lowest precedence to the highest. Prefix `not` is between `and` and the comparisons, and
 * prefix `-` is the highest.
 */
export const OPERATOR_LEVELS = [
  ['<=>'],
  ['=>'],
  ['or'],
  ['and', '&'],
  ['=', '<>', '<', '<=', '>', '>=', 'inset', 'notin', '==', ':=', 'in', 'subset', 'psubset'],
  ['+', '-', 'union', 'diff'],
  ['*', '/', 'div', 'rem', 'mod', 'inter'],
  ['**'],
] as const;

export const BASIC_TYPES = [
  'nat0',
  'nat',
  'int',
  'real',
  'bool',
  'char',
  'string',
  'sign',
  'given',
  'universal',
] as const;

/** Soft keywords, which are also valid wherever an identifier is. */
const SOFT_KEYWORDS = [
  'union',
  'inter',
  'diff',
  'subset',
  'psubset',
  'to',
  'of',
  'equal',
  'rest',
  'struct',
  ...BASIC_TYPES,
] as const;

// prettier-ignore
const PUNCTUATION_AND_KEYWORDS = [
  '...', '->', '&&', '||', '(', ')', '[', ']', '{', '}', ',', ';', ':', '.', '|', '~', '#', '!',
  'module', 'end_module', 'const', 'type', 'var', 'inv', 'behav', 'process', 'end_process', 'ext', 'rd', 'wr', 'pre',
  'post', 'FSF', 'others', 'local', 'decom', 'explicit', 'function', 'end_function', 'undefined', 'class', 'end_class',
  'relation', 'end_relation', 'set', 'seq', 'map', 'composed', 'end', 'not', 'forall', 'exists', 'if', 'then', 'else',
  'let', 'case', 'default', 'end_case', 'modify', 'true', 'false', 'nil',
] as const;

export type Spelling =
  (typeof OPERATOR_LEVELS)[number][number] | (typeof SOFT_KEYWORDS)[number] | (typeof PUNCTUATION_AND_KEYWORDS)[number];

const operators: readonly string[] = OPERATOR_LEVELS.flat();
const softKeywords: readonly string[] = SOFT_KEYWORDS;

/** The token type of each keyword and symbol. */
export const FIXED_TOKEN_TYPES: ReadonlyMap<string, TokenType> = new Map(
  [...new Set([...operators, ...softKeywords, ...PUNCTUATION_AND_KEYWORDS])].map((text) => {
    const categories = [
      ...(operators.includes(text) ? [Operator] : []),
      ...(softKeywords.includes(text) ? [Identifier] : []),
    ];
    return [text, createTokenType(`'${text}'`, `'${text}'`, ...categories)];
  }),
);

export const VOCABULARY = [
  Identifier,
  Operator,
  Numeral,
  Character,
  StringLiteral,
  EnumLiteral,
  CommentClause,
  InvalidToken,
  ...FIXED_TOKEN_TYPES.values(),
];

export function isFixedToken(token: Token | undefined, ...spellings: readonly Spelling[]): boolean {
  return (
    token !== undefined &&
    spellings.includes(token.text as Spelling) &&
    token.tokenType === FIXED_TOKEN_TYPES.get(token.text)
  );
}

export function hasTokenCategory(token: Token | undefined, category: TokenType): boolean {
  return token !== undefined && (token.tokenType === category || token.tokenType.CATEGORIES!.includes(category));
}

export function setTokenType(token: Token, type: TokenType): void {
  token.tokenType = type;
  token.tokenTypeIdx = type.tokenTypeIdx!;
}

export function getEndOffset(token: IToken): number {
  return token.startOffset + token.image.length;
}
