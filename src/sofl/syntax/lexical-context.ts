// Context predicates for the two lexer rules that depend on previous tokens. Those tokens are not classified yet, so
// only their `image` is used.
import type { IToken } from 'chevrotain';
import { getEndOffset } from './tokens.js';

const BEFORE_OPERAND = /^(and|or|not|inset|notin|in|if|then|else|elseif|case|of|pre|post|inv|fsf)$/i;
export const DETERMINER = /^(the|this|that|each|every|any|no|its|an|their)$/i;
export const CLAUSE = /^(pre|post|fsf|decom)$/i;

function isOperandExpected(previousTokens: readonly IToken[]): boolean {
  const image = previousTokens.at(-1)?.image ?? '';
  return BEFORE_OPERAND.test(image) || /^[^\p{L}\p{N}_)\]}）］｝"'“”‘’]+$/u.test(image);
}

/**
 * Returns true if a `<` at `offset` can start an enumeration literal. After an operand, only the label of a `case` arm
 * can be one.
 */
export function canStartEnumLiteral(text: string, offset: number, previousTokens: readonly IToken[]): boolean {
  return (
    text[offset] === '<' &&
    (isOperandExpected(previousTokens) || /^<\w+>\s*(->|,)/.test(text.slice(offset, offset + 80)))
  );
}

type RoutineSection = 'outside' | 'heading' | 'clauses';

/** The scan state of each token array, so that each token is scanned once. */
const scanStates = new WeakMap<readonly IToken[], { scannedCount: number; section: RoutineSection }>();

function getCurrentSection(tokens: readonly IToken[]): RoutineSection {
  let { scannedCount, section } = scanStates.get(tokens) ?? { scannedCount: 0, section: 'outside' };
  for (; scannedCount < tokens.length; scannedCount++) {
    const { image } = tokens[scannedCount]!;
    if (/^(end_(process|function|module)|composed)$/i.test(image)) section = 'outside';
    else if (image === '(' && /^(process|function)$/i.test(tokens[scannedCount - 2]?.image ?? '')) section = 'heading';
    else if (section === 'heading' && CLAUSE.test(image)) section = 'clauses';
  }
  scanStates.set(tokens, { scannedCount, section });
  return section;
}

/**
 * Returns true if the word at `offset` is the keyword `comment`, which starts the free text at the end of a process,
 * and not an identifier.
 */
export function canStartCommentClause(text: string, offset: number, previousTokens: readonly IToken[]): boolean {
  if (text.slice(offset, offset + 7).toLowerCase() !== 'comment') return false;
  const section = getCurrentSection(previousTokens);
  const followingText = text.slice(offset + 7, offset + 80);
  if (section === 'outside' || /^(\w|\s*(=|<>|\)|,|inset\b|notin\b)|[.(]\w)/.test(followingText)) return false;
  const previous = previousTokens.at(-1)!;
  if (/^([,(|~=]|rd|wr)$/.test(previous.image)) return false;
  if (!text.slice(getEndOffset(previous), offset).includes('\n') && previous.image !== ';') {
    const isArticle = /^a$/i.test(previous.image) && !/^[-+*/<>=]+$/.test(previousTokens.at(-2)!.image);
    if (isArticle || DETERMINER.test(previous.image) || isOperandExpected(previousTokens)) return false;
  }
  const isParameter = /^\s*:\s*(\w+ of )?\w+\s*(\)|[,|]\s*\w+\s*:|(ext|pre|post|FSF)\b)/.test(followingText);
  return section === 'clauses' || !isParameter;
}
