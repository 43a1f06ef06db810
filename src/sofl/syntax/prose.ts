import { findMisspeltInfix, isForeignOperator } from './remedies.js';
import { hasTokenCategory, getEndOffset, Identifier, isFixedToken, Operator, type Token } from './tokens.js';

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

export function isUnspacedScript(word: string): boolean {
  return UNSPACED_SCRIPT.test(word);
}

function isBalanced(tokens: readonly Token[]): boolean {
  const open: number[] = [];
  for (const token of tokens) {
    if (isFixedToken(token, '(', '[', '{')) open.push('([{'.indexOf(token.text));
    else if (isFixedToken(token, ')', ']', '}') && open.pop() !== ')]}'.indexOf(token.text)) return false;
    else if (token.error?.code.startsWith('unclosed')) return false;
  }
  return open.length === 0;
}

function isBareWord(token: Token | undefined, next: Token | undefined): boolean {
  if (isFixedToken(token, 'exists')) return !isFixedToken(next, '[', '!', '(') && !hasTokenCategory(next, Identifier);
  return (
    isFixedToken(token, 'type', 'map', 'end', 'others') ||
    (hasTokenCategory(token, Identifier) && !hasTokenCategory(token, Operator))
  );
}

function isRelationalOperator(token: Token): boolean {
  return isFixedToken(token, '=', '<>', '<', '<=', '>', '>=', '==', ':=', 'inset', 'notin');
}

/** Returns, for each of `tokens`, whether the atomic predicate that contains it has a relational operator. */
function markComparisons(tokens: readonly Token[]): boolean[] {
  const atoms: Token[][] = [[]];
  for (const token of tokens) {
    if (isFixedToken(token, 'and', 'or', '=>', '<=>', 'then', 'else')) atoms.push([]);
    atoms.at(-1)!.push(token);
  }
  return atoms.flatMap((atom) => Array<boolean>(atom.length).fill(atom.some(isRelationalOperator)));
}

/**
 * Returns the index of the first word that shows that `tokens`, which failed to parse, are natural-language text.
 * Returns -1 if they are a formula with a mistake.
 */
export function findProseIndex(tokens: readonly Token[], declaredNames: ReadonlySet<string>): number {
  if (!isBalanced(tokens)) return -1;
  const unspacedIndex = tokens.findIndex(
    ({ tokenType, text }) => tokenType === Identifier && isUnspacedScript(text) && !declaredNames.has(text),
  );
  if (unspacedIndex >= 0) return unspacedIndex;
  const isBareByIndex = tokens.map((token, i) => isBareWord(token, tokens[i + 1]));
  const isInComparison = markComparisons(tokens);
  const isUnknown = (i: number): boolean => {
    const [word, next] = [tokens[i]!, tokens[i + 1]];
    const isCalled = isFixedToken(next, '(') && next!.startOffset === getEndOffset(word);
    return !declaredNames.has(word.text) && !isCalled && !isForeignOperator(word);
  };
  // Two adjacent known words are a missing operator. In a comparison, so is one unknown word, as in `y = abs x`.
  const pairIndexes = [...tokens.keys()].filter(
    (i) =>
      isBareByIndex[i] &&
      isBareByIndex[i + 1] &&
      (isInComparison[i] ? isUnknown(i) && isUnknown(i + 1) : isUnknown(i) || isUnknown(i + 1)),
  );
  const [first] = pairIndexes;
  if (first === undefined) return -1;
  const isSoleMisspelling = (index: number): boolean =>
    isUnknown(index) &&
    pairIndexes.every((i) => i === index || i + 1 === index) &&
    findMisspeltInfix(tokens[index]!.text) !== undefined &&
    tokens.some((token) => isRelationalOperator(token) || isFixedToken(token, '{', '('));
  return isSoleMisspelling(first) || isSoleMisspelling(first + 1) ? -1 : first;
}

/**
 * Returns the first token of a remark, if the prose at `proseIndex` follows a comparison and is separated from it by
 * `--`, `#`, `%`, `;`, parentheses or a line break.
 */
export function findRemarkStart(tokens: readonly Token[], proseIndex: number): Token | undefined {
  let index = proseIndex;
  while (!tokens[index]!.startsLine && hasTokenCategory(tokens[index - 1], Identifier)) index--;
  const getText = (offset: number): string => tokens[index + offset]?.text ?? '';
  if (getText(-1) === '-' && getText(-2) === '-') index -= 2;
  else if (/^[#%;]$/.test(getText(-1)) || (getText(-1) === '(' && isFixedToken(tokens.at(-1), ')'))) index--;
  else if (!tokens[index]!.startsLine) return undefined;
  const [last, start] = [tokens[index - 1], tokens[index]!];
  const endsOperand =
    !hasTokenCategory(last, Operator) && !isFixedToken(last, 'not', 'if', 'then', 'else', '|', ',', '(', '[', '{');
  const isSuffix = last !== undefined && start.text !== ';' && start.startOffset === getEndOffset(last);
  return endsOperand && !isSuffix && markComparisons(tokens.slice(0, index)).at(-1) ? start : undefined;
}
