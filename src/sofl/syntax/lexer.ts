import { createToken, Lexer, type IToken, type TokenType } from 'chevrotain';
import { getLineNumber, type SourceFile, type Span } from '../../source/source-file.js';
import { createSpellingVariant, CompileError, type DiagnosticCollector } from '../diagnostic-collector.js';
import { canStartEnumLiteral, canStartCommentClause } from './lexical-context.js';
import {
  Character,
  getEndOffset,
  EnumLiteral,
  FIXED_TOKEN_TYPES,
  Identifier,
  Numeral,
  CommentClause,
  setTokenType,
  InvalidToken,
  StringLiteral,
} from './tokens.js';
import type { Token } from './tokens.js';

// prettier-ignore
const SYMBOL_VARIANTS: Readonly<Record<string, string>> = {
  '!=': '<>', '/=': '<>', '≠': '<>', '∧': 'and', '∨': 'or', '¬': 'not', '⇒': '=>', '⇔': '<=>', '≤': '<=', '≥': '>=',
  '∈': 'inset', '∉': 'notin', '∀': 'forall', '∃': 'exists', '—>': '->', '–>': '->', '−>': '->', '-->': '->', '→': '->',
  '–': '-', '−': '-', '∗': '*', '∗∗': '**', '×': '*', '..': '...', '…': '...', '∼': '~', '˜': '~',
};

type ContextPredicate = (text: string, offset: number, previousTokens: readonly IToken[]) => boolean;

/**
 * Creates a token type that matches `pattern` through a custom function, because Chevrotain drops the Unicode flag of a
 * regular expression.
 */
function createLexerRule(name: string, pattern: RegExp, group?: string, isApplicable?: ContextPredicate): TokenType {
  const exec = (text: string, offset: number, previousTokens: IToken[]): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    return isApplicable?.(text, offset, previousTokens) === false ? null : pattern.exec(text);
  };
  return createToken({ name, pattern: exec, line_breaks: false, ...(group && { group }) });
}

let lexer: Lexer | undefined;

function createLexer(): Lexer {
  const rules = [
    createLexerRule('space', /[\s\u200b\cZ]+/y, Lexer.SKIPPED),
    createLexerRule('blockComment', /\/[*∗][^]*?[*∗]\//y, 'blockComments'),
    createLexerRule('openComment', /\/[*∗][^]*/y),
    createLexerRule('lineComment', /\/\/.*/y, 'lineComments'),
    createLexerRule(
      'remark',
      /comment\b[^]*?(?=\bend_(?:process|function|module)\b|\bend +process *(?:;|$)|^[ \t]*end *;|^[ \t]*process +\w+ *\(|(?![^]))/imy,
      undefined,
      canStartCommentClause,
    ),
    createLexerRule('word', /[\p{L}_\ufffd][\p{L}\p{M}\p{N}_\ufffd]*/uy),
    createLexerRule('number', /\d+(?:\.\d+)?/y),
    createLexerRule('string', /"[^"\n]*"|[“”][^"“”\n]*["“”]|"[^"\n”]*”/y),
    createLexerRule('character', /(?<![\p{L}\p{N}])['‘’](?:.|[^'‘’\n]{2,80})['‘’]/uy),
    createLexerRule('enumLiteral', /<[^<>=\n,;&|()[\]{}"]+>/y, undefined, canStartEnumLiteral),
    createLexerRule('symbol', /<=>|\.\.\.?|-->|[-—–−]>|[=<]>|[<>=:!/]=|\*\*|∗∗|&&|\|\||[^]/uy),
  ];
  return new Lexer(rules, { positionTracking: 'onlyOffset', safeMode: true, skipValidations: true });
}

function markInvalid(token: Token, span: Span, code: string, message: string, hint?: string): void {
  setTokenType(token, InvalidToken);
  token.error = new CompileError(code, message, span, hint);
}

function classifyQuoted(token: Token): void {
  token.text = token.image.slice(1, -1);
  const isSingleQuoted = token.tokenType.name === 'character';
  const isCharacter = isSingleQuoted && /^.$/u.test(token.text);
  setTokenType(token, isCharacter ? Character : StringLiteral);
  const replacement = isCharacter ? `'${token.text}'` : `"${token.text}"`;
  if (!/^(["']).*\1$/s.test(token.image)) {
    token.variant = { code: 'typographic-character', message: 'curly quotes are read as straight ones', replacement };
  } else if (isSingleQuoted && !isCharacter) {
    token.variant = {
      code: 'single-quoted-string',
      message: `${token.image} is read as the string "${token.text}"`,
      replacement,
    };
  }
}

function classifySymbol(token: Token, span: Span): void {
  const { image } = token;
  token.text = SYMBOL_VARIANTS[image] ?? image.replace(/[！-～]/, (wide) => wide.normalize('NFKC'));
  const type = FIXED_TOKEN_TYPES.get(token.text);
  if (type) {
    setTokenType(token, type);
    const code = /^[!/.]|-->|[≠∧∨¬⇒⇔≤≥∈∉∀∃]/.test(image) ? 'operator-spelling' : 'typographic-character';
    if (token.text !== image) token.variant = createSpellingVariant(code, image, token.text);
  } else if (/["“”]/.test(image)) markInvalid(token, span, 'unclosed-string', 'this string is not closed on its line');
  else if (/['‘’]/.test(image)) markInvalid(token, span, 'bad-character-literal', "a character is written like 'k'");
  else {
    const code = `U+${image.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
    markInvalid(
      token,
      span,
      'stray-character',
      `${/\p{C}/u.test(image) ? code : `'${image}'`} is not a valid character in SOFL`,
    );
  }
}

function classifyToken(token: Token, span: Span): void {
  const ruleName = token.tokenType.name;
  token.text = token.image;
  if (ruleName === 'remark') setTokenType(token, CommentClause);
  else if (ruleName === 'openComment') markInvalid(token, span, 'unclosed-comment', "this comment has no closing '*/'");
  else if (token.image.includes('\ufffd')) {
    markInvalid(token, span, 'bad-encoding', 'the file has bytes here that are not UTF-8', 'save the file as UTF-8');
  } else if (ruleName === 'word') {
    token.text = token.image.normalize();
    setTokenType(token, Identifier);
  } else if (ruleName === 'enumLiteral') {
    token.text = token.image.slice(1, -1).trim().replace(/\s+/g, ' ').normalize();
    setTokenType(token, EnumLiteral);
  } else if (ruleName === 'number') setTokenType(token, Numeral);
  else if (ruleName === 'symbol') classifySymbol(token, span);
  else classifyQuoted(token);
}

/** Tokenizes `file`. Every word becomes an identifier; `classifyKeywords` converts the keywords afterwards. */
export function tokenizeFile(file: SourceFile, diagnostics: DiagnosticCollector): Token[] {
  const { tokens, groups } = (lexer ??= createLexer()).tokenize(file.text);
  const getSpan = (token: IToken): Span => ({ file, start: token.startOffset, end: getEndOffset(token) });
  for (const comment of groups.lineComments!) {
    diagnostics.addVariant(
      {
        code: 'line-comment',
        message: "'//' is read as a comment to the end of the line",
        replacement: `/*${comment.image.slice(2).replaceAll('*/', '* /')} */`,
      },
      getSpan(comment),
    );
  }
  for (const { image, startOffset } of groups.blockComments!) {
    const innerIndex = image.slice(2, -2).search(/\/[*∗]/);
    if (innerIndex < 0) continue;
    const line = getLineNumber({ file, start: startOffset + 2 + innerIndex, end: startOffset + 4 + innerIndex });
    diagnostics.addDiagnostic(
      'warning',
      'nested-comment',
      `this comment contains another '/*' on line ${line}, and comments do not nest`,
      { file, start: startOffset, end: startOffset + 2 },
      "is its closing '*/' missing?",
    );
  }
  return (tokens as Token[]).map((token, i) => {
    token.startsLine = i === 0 || file.text.slice(getEndOffset(tokens[i - 1]!), token.startOffset).includes('\n');
    classifyToken(token, getSpan(token));
    return token;
  });
}
