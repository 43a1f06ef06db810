// Contextual keyword recognition. Identifiers such as `type`, `end` or `Post` are common, and prose can contain any
// word, so the adjacent tokens determine whether a word is a keyword.
import { createSpellingVariant } from '../diagnostic-collector.js';
import { CLAUSE, DETERMINER } from './lexical-context.js';
import {
  hasTokenCategory,
  getEndOffset,
  FIXED_TOKEN_TYPES,
  Identifier,
  isFixedToken,
  Operator,
  setTokenType,
  type Token,
} from './tokens.js';

const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['forevery', 'forall'],
  ['forsome', 'exists'],
  ['sequence', 'seq'],
  ['fsf', 'FSF'],
]);

/** Maps each plural that is mistaken for a section keyword to that keyword. The parser reports it, and continues. */
const SECTION_PLURALS: ReadonlyMap<string, string> = new Map([
  ['consts', 'const'],
  ['constants', 'const'],
  ['types', 'type'],
  ['vars', 'var'],
  ['variables', 'var'],
]);

const ROUTINE_END = /^end_(process|function|relation|module)$/i;
const NOUN_KEYWORD = /^(type|process|function|relation|module|class|post|local|end|case|explicit)$/;
const BASIC_TYPE = /^(nat0?|int|real|bool|char|string|seq|set|map)$/;

/** Returns the identifiers that appear to be declared in `tokens`, by a heuristic scan before parsing. */
export function findDeclaredNames(tokens: readonly Token[]): string[] {
  const declaredNames: string[] = [];
  let isBeforeColon = false;
  for (let i = tokens.length - 1; i > 0; i--) {
    const [previous, token, next] = [tokens[i - 1]!, tokens[i]!, tokens[i + 1]];
    if (isFixedToken(token, ',')) continue;
    const isWord = token.tokenType === Identifier;
    isBeforeColon = isWord && (isFixedToken(next, ':') || (isBeforeColon && isFixedToken(next, ',')));
    const isClause =
      CLAUSE.test(token.text) && !isFixedToken(previous, '(', ',') && !BASIC_TYPE.test(tokens[i + 2]?.text ?? '');
    const isTypedName = isBeforeColon && !isClause && !/^(true|false|nil)$/i.test(token.text);
    const isDefinition =
      isFixedToken(next, '=', '/') && (token.startsLine || /^(;|const|type|let)$/i.test(previous.text));
    const isRoutineName = isFixedToken(next, '(') && /^(process|function|relation)$/i.test(previous.text);
    if (isWord && (isTypedName || isDefinition || isRoutineName)) declaredNames.push(token.text);
  }
  return declaredNames;
}

/** Returns the names of the stores that `tokens` declare or list with a `#`. */
export function findExternalNames(tokens: readonly Token[]): string[] {
  return tokens
    .filter((_, i) => isFixedToken(tokens[i - 1], '#') && /^(ext|rd|wr)$/i.test(tokens[i - 2]?.text ?? ''))
    .map(({ text }) => text);
}

/**
 * Returns true if `word`, which is both a keyword and a declared name, can only be an identifier between `previous` and
 * `next`.
 */
function isIdentifierPosition(word: string, previous: Token | undefined, next: Token | undefined): boolean {
  if (isFixedToken(next, ':', ',', ')', ']', '}', '.', '&&', '||'))
    return word !== 'others' || !isFixedToken(next, '&&');
  if (isFixedToken(next, '->')) return word !== 'default' || isFixedToken(previous, ',');
  if (hasTokenCategory(next, Operator) && !isFixedToken(next, '-')) return true;
  const operandFollows = !/^(and|or|inset|notin|in|then|else|div|rem|mod|pre|post|end(_\w+)?)$/.test(next?.text ?? '');
  if (/^(not|if|let|case|forall|exists|map)$/.test(word) && operandFollows && !isFixedToken(next, ';')) return false;
  if (next?.text === 'of') return false;
  return (
    hasTokenCategory(previous, Operator) ||
    isFixedToken(previous, '(', '[', '{', ',', '~', 'rd', 'wr', 'process', 'function')
  );
}

/** Returns true if the tokens around index `i` are valid for the keyword `word`. */
function isKeywordPosition(word: string, tokens: readonly Token[], i: number, previous: Token | undefined): boolean {
  const [token, next, third] = [tokens[i]!, tokens[i + 1], tokens[i + 2]];
  const isNameNext = next?.tokenType === Identifier;
  const isAtDeclarationStart = !previous || isFixedToken(previous, ';', '.', 'end') || previous.text.startsWith('end_');
  switch (word) {
    case 'process':
    case 'function':
    case 'relation':
      return isAtDeclarationStart || (isNameNext && (isFixedToken(third, '(') || third?.text === 'equal'));
    case 'module':
    case 'class':
      return (
        (isAtDeclarationStart && !isFixedToken(next, ':')) ||
        (isNameNext && token.startsLine && (isFixedToken(third, ';', '/') || third?.startsLine === true))
      );
    case 'set':
    case 'seq':
    case 'composed':
      return next?.text.toLowerCase() === 'of';
    case 'modify':
      return isFixedToken(next, '(');
    case 'local':
      return isNameNext && isFixedToken(third, ':', ',');
    case 'default':
      return isFixedToken(next, '->', ':');
    default:
      return true;
  }
}

function resolveKeyword(
  tokens: readonly Token[],
  i: number,
  previous: Token | undefined,
  declaredNames: ReadonlySet<string>,
): string | undefined {
  const { text, startOffset, startsLine } = tokens[i]!;
  const lower = text.toLowerCase();
  const isBeforeEntry = tokens[i + 1]?.tokenType === Identifier && isFixedToken(tokens[i + 2], '=', ':', '/');
  if (SECTION_PLURALS.has(lower) && isBeforeEntry && !declaredNames.has(text))
    return startsLine || isFixedToken(previous, ';') ? SECTION_PLURALS.get(lower) : undefined;
  const word = SYNONYMS.get(lower) ?? lower;
  if (!FIXED_TOKEN_TYPES.has(word)) return undefined;
  // Non-standard spellings of basic types and set functions stay identifiers, so that user declarations take
  // precedence.
  if (FIXED_TOKEN_TYPES.get(word)!.CATEGORIES!.includes(Identifier))
    return word === text || (/^(of|to|equal|struct)$/.test(word) && !declaredNames.has(text)) ? word : undefined;
  const isField = isFixedToken(previous, '.') && getEndOffset(previous!) === startOffset;
  const isNoun =
    !startsLine &&
    previous?.tokenType === Identifier &&
    DETERMINER.test(previous.text) &&
    !declaredNames.has(previous.text);
  if ((isField || (isNoun && NOUN_KEYWORD.test(word))) && !ROUTINE_END.test(word)) return undefined;
  if (declaredNames.has(text) && word !== 'FSF') {
    const beforeOf = /^(set|seq)$/.test(word) && tokens[i + 1]?.text === 'of';
    if (word === 'modify' || (word !== text ? !beforeOf : isIdentifierPosition(word, previous, tokens[i + 1])))
      return undefined;
  }
  return isKeywordPosition(word, tokens, i, previous) ? word : undefined;
}

/** Matches a multi-word keyword at index `i`. Returns its standard spelling and its token count. */
function matchKeywordPhrase(tokens: readonly Token[], i: number): [string, number] | undefined {
  const getWord = (offset: number): string =>
    tokens[i + offset]?.tokenType === Identifier ? tokens[i + offset]!.text.toLowerCase() : '';
  if (getWord(0) === 'functional' && /^scenarios?$/.test(getWord(1)) && getWord(2) === 'form') return ['FSF', 3];
  if (getWord(0) === 'not' && /^in(set)?$/.test(getWord(1))) return ['notin', 2];
  if (getWord(0) !== 'end' || !FIXED_TOKEN_TYPES.has(`end_${getWord(1)}`) || tokens[i + 1]!.startsLine)
    return undefined;
  const startsNextRoutine = getWord(2) !== '' && !tokens[i + 2]!.startsLine && isFixedToken(tokens[i + 3], '(');
  return startsNextRoutine && getWord(1) !== 'case' ? undefined : [`end_${getWord(1)}`, 2];
}

function convertToKeyword(token: Token, word: string): Token {
  const { image } = token;
  const code =
    image.toLowerCase() === word.toLowerCase()
      ? 'keyword-case'
      : word.startsWith('end_')
        ? 'terminator-spelling'
        : 'keyword-spelling';
  if (image !== word && !SECTION_PLURALS.has(image.toLowerCase()))
    token.variant = createSpellingVariant(code, image, word);
  token.text = word;
  setTokenType(token, FIXED_TOKEN_TYPES.get(word)!);
  return token;
}

/** Returns `tokens` with identifiers converted to keywords according to their context and `declaredNames`. */
export function classifyKeywords(tokens: readonly Token[], text: string, declaredNames: ReadonlySet<string>): Token[] {
  const result: Token[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    const phrase = matchKeywordPhrase(tokens, i);
    if (phrase) {
      i += phrase[1] - 1;
      result.push(
        convertToKeyword({ ...token, image: text.slice(token.startOffset, getEndOffset(tokens[i]!)) }, phrase[0]),
      );
    } else if (token.tokenType !== Identifier) result.push(token);
    else if (/^else?if$/i.test(token.text)) {
      const variant = createSpellingVariant('keyword-spelling', token.image, 'else if');
      for (const word of ['else', 'if']) result.push({ ...convertToKeyword({ ...token }, word), variant });
    } else {
      const word = resolveKeyword(tokens, i, result.at(-1), declaredNames);
      result.push(word ? convertToKeyword(token, word) : token);
    }
  }
  return result;
}
