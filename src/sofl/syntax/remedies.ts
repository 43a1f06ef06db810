// Hints for syntax errors that come from the notation of another language.
import { distance } from 'fastest-levenshtein';
import { suggestSimilarName } from '../../source/diagnostic.js';
import { FIXED_TOKEN_TYPES, Identifier, isFixedToken, Numeral, type Token } from './tokens.js';

const KEYWORD_SPELLINGS = [...FIXED_TOKEN_TYPES.keys()].filter((text) => /^\w{2}/.test(text));
const INFIX_WORDS = ['and', 'or', 'inset', 'notin', 'then', 'else', 'div', 'mod'];

/** Maps each operator word of other languages to its SOFL equivalent. */
const FOREIGN_OPERATORS: ReadonlyMap<string, string> = new Map([
  ['implies', 'a => b'],
  ['iff', 'a <=> b'],
  ['xor', 'not (a <=> b)'],
  ['elif', 'else if'],
  ['andalso', 'and'],
  ['orelse', 'or'],
  ['equals', 'a = b'],
  ['modulo', 'a mod b'],
  ['intersect', 'inter(a, b)'],
  ['subseteq', 'subset(a, b)'],
]);

export function isForeignOperator({ text }: Token): boolean {
  return FOREIGN_OPERATORS.has(text.toLowerCase());
}

/** Returns the infix keyword of which `word` is a likely misspelling: at edit distance 1, or an anagram. */
export function findMisspeltInfix(word: string): string | undefined {
  const sortLetters = (text: string): string => Array.from(text).sort().join('');
  return INFIX_WORDS.find(
    (infix) => word.length > 1 && (distance(word, infix) === 1 || sortLetters(word) === sortLetters(infix)),
  );
}

/** Returns a hint for a syntax error at `token`, which follows `previous`, where the parser expected `expected`. */
export function findRemedy(
  expected: string,
  previous: Token | undefined,
  token: Token,
  declaredNames: ReadonlySet<string>,
): string | undefined {
  const isUndeclared = (word: Token | undefined): word is Token =>
    word?.tokenType === Identifier && !declaredNames.has(word.text);
  if ([previous, token].some((word) => isUndeclared(word) && /^returns?$/i.test(word.text)))
    return "SOFL has no 'returns'; write 'process P(x: int) y: int' or 'function F(x: int): int'";
  if (expected === "'['" && isFixedToken(previous, 'exists', '!'))
    return "write 'bound(x)' to test that a signal or an input is present, or 'exists[x: S] | p' to quantify";
  if (expected === "':'" && isFixedToken(token, '=')) return `a type follows a colon, as in '${previous!.text}: int'`;
  if (isFixedToken(token, '&&', '||'))
    return "'&&' and '||' only separate scenarios after 'FSF:'; a predicate uses 'and' and 'or'";
  if (isFixedToken(token, '!')) return "negation is written 'not'";
  if (isFixedToken(token, '#')) return "'#' only marks an external store; a size is written 'len(s)' or 'card(s)'";
  if (isUndeclared(token) && isForeignOperator(token))
    return `SOFL has no '${token.text}'; write '${FOREIGN_OPERATORS.get(token.text.toLowerCase())}'`;
  const isArgument = token.tokenType === Numeral || declaredNames.has(token.text) || isFixedToken(token, '~');
  if (isUndeclared(previous) && isArgument && !token.startsLine && /^'(end|then|;|&&|[)\]}])/.test(expected))
    return `the arguments of a function are in parentheses, as in '${previous.text}(x)'`;
  if (token.tokenType !== Identifier || FIXED_TOKEN_TYPES.has(token.text) || token.text.length < 2) return undefined;
  const infix = findMisspeltInfix(token.text);
  return infix ? `did you mean '${infix}'?` : suggestSimilarName(token.text, KEYWORD_SPELLINGS);
}
