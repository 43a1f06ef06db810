import { EmbeddedActionsParser, EOF, isRecognitionException } from 'chevrotain';
import type { IParserErrorMessageProvider, IRecognitionException, TokenType } from 'chevrotain';
import { getLineNumber, type SourceFile, type Span } from '../../source/source-file.js';
import { MAX_NESTING } from '../limits.js';
import { CompileError } from '../diagnostic-collector.js';
import { findRemedy } from './remedies.js';
import {
  hasTokenCategory,
  getEndOffset,
  FIXED_TOKEN_TYPES,
  Identifier,
  isFixedToken,
  CommentClause,
  VOCABULARY,
  type Spelling,
  type Token,
} from './tokens.js';
import type { Name } from './tree.js';

/** Each message contains only the expected text; `createUnexpectedTokenError` builds the full message. */
const ERROR_MESSAGE_PROVIDER: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL!,
  buildNotAllInputParsedMessage: () => "'module'",
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription!,
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? Identifier.LABEL!,
};

/** The `ERR_MSG` of each construct that has its own error code. */
export const EXPECTED = {
  expression: 'an expression',
  type: 'a type',
  domain: 'a type or a set',
  field: 'a field',
  literal: 'a literal such as <Idle>',
} as const;

const CODES_BY_EXPECTED: ReadonlyMap<string, string> = new Map([
  [EXPECTED.expression, 'missing-expression'],
  [EXPECTED.type, 'missing-type'],
  [EXPECTED.domain, 'missing-type'],
  [EXPECTED.field, 'missing-field'],
  [EXPECTED.literal, 'missing-literal'],
]);

const OPENING_BRACKETS: Readonly<Record<string, string>> = { "')'": '(', "']'": '[', "'}'": '{' };

/** Helpers shared by the grammar rules: lookahead, spans, syntax variants and errors. */
export class BaseParser extends EmbeddedActionsParser {
  protected file: SourceFile = { name: '', text: '' };
  protected tokens: readonly Token[] = [];
  protected declaredNames: ReadonlySet<string> = new Set();
  private nestingDepth = 0;
  /** Chevrotain's index of the last token consumed. */
  declare protected currIdx: number;

  constructor(validate: boolean) {
    super(VOCABULARY, { maxLookahead: 1, skipValidations: !validate, errorMessageProvider: ERROR_MESSAGE_PROVIDER });
  }

  protected peekToken(offset: number = 1): Token {
    return this.LA(offset) as Token;
  }

  protected isAt(...spellings: readonly Spelling[]): boolean {
    return isFixedToken(this.peekToken(), ...spellings);
  }

  protected isAtEnd(): boolean {
    return this.peekToken().tokenType === EOF;
  }

  /** Returns true if a list of the form `a, b:` starts at the lookahead position `offset`. */
  protected isAtTypedNames(offset: number = 1): boolean {
    while (hasTokenCategory(this.peekToken(offset), Identifier) && isFixedToken(this.peekToken(offset + 1), ','))
      offset += 2;
    return hasTokenCategory(this.peekToken(offset), Identifier) && isFixedToken(this.peekToken(offset + 1), ':');
  }

  /**
   * Consumes the keyword or symbol `spelling`. Chevrotain requires a distinct `index` for each use of one token type in
   * a rule.
   */
  protected consumeFixed(spelling: Spelling, index: number = 0): Token {
    return this.consume(index, FIXED_TOKEN_TYPES.get(spelling)!) as Token;
  }

  protected consumeName(index: number = 0, type: TokenType = Identifier): Name {
    const token = this.consume(index, type) as Token;
    return { text: token.text, span: this.getSpan(token) };
  }

  /** Returns one `OR` alternative for each of `spellings`. */
  protected createAlternatives(...spellings: readonly Spelling[]): { ALT: () => Token }[] {
    return spellings.map((spelling) => ({ ALT: () => this.consumeFixed(spelling) }));
  }

  protected parseCommaList<T>(index: number, parseItem: (index: number) => T, hasNextItem?: () => boolean): T[] {
    const items = [parseItem(2 * index + 20)];
    this.many(index + 20, {
      GATE: hasNextItem,
      DEF: () => {
        this.consumeFixed(',', index + 20);
        items.push(parseItem(2 * index + 21));
      },
    });
    return items;
  }

  protected getSpan(first: Token, last: Token = first): Span {
    return { file: this.file, start: first.startOffset, end: this.RECORDING_PHASE ? 0 : getEndOffset(last) };
  }

  protected getSpanFrom(first: Token): Span {
    return this.getSpan(first, this.peekToken(0));
  }

  protected recordVariant(token: Token, code: string, message: string, replacement?: string): void {
    if (!this.RECORDING_PHASE && token.tokenType !== EOF) token.variant ??= { code, message, replacement };
  }

  protected parseNested<T>(parse: () => T): T {
    try {
      if (++this.nestingDepth <= MAX_NESTING) return parse();
      const message = `this is nested more than ${MAX_NESTING} deep`;
      throw new CompileError(
        'too-deep',
        message,
        this.getSpan(this.peekToken()),
        'move part of it into a function or a named type',
      );
    } finally {
      this.nestingDepth--;
    }
  }

  protected createUnexpectedTokenError(expected: string, index: number = this.currIdx + 1): CompileError {
    const [previous, token] = [this.tokens[index - 1], this.tokens[index]];
    if (!token) {
      const span = previous ? this.getSpan(previous) : { file: this.file, start: 0, end: 0 };
      return new CompileError('unexpected-end', `expected ${expected} but found the end of the file`, span);
    }
    if (token.error) return token.error;
    const actual = `'${token.tokenType === CommentClause ? 'comment' : token.image.slice(0, 40)}'`;
    const openingBracket = this.findOpeningBracket(OPENING_BRACKETS[expected], index);
    if (openingBracket) {
      const line = getLineNumber(this.getSpan(token));
      const message = `this '${openingBracket.text}' is not closed: expected ${expected} but found ${actual} on line ${line}`;
      const isClause =
        token.tokenType === CommentClause || /^(end|;|post|pre|FSF|decom|explicit)/.test(token.tokenType.name.slice(1));
      if (isClause) return new CompileError('unclosed-bracket', message, this.getSpan(openingBracket));
    }
    if (isFixedToken(token, ')', ']', '}') && /^'(end|;|&&)/.test(expected)) {
      return new CompileError(
        'unopened-bracket',
        `this ${actual} has no matching opening bracket`,
        this.getSpan(token),
      );
    }
    const afterFormula = /^'(end_(process|function|relation)|&&)/.test(expected) && token.tokenType === Identifier;
    const hint =
      findRemedy(expected, previous, token, this.declaredNames) ??
      (afterFormula ? "is an operator such as 'and' missing before it?" : undefined);
    const code = expected.startsWith("'end_")
      ? 'missing-terminator'
      : (CODES_BY_EXPECTED.get(expected) ?? 'unexpected-token');
    return new CompileError(code, `expected ${expected} but found ${actual}`, this.getSpan(token), hint);
  }

  private findOpeningBracket(spelling: string | undefined, endIndex: number): Token | undefined {
    for (let i = endIndex - 1, depth = 0; spelling && i >= 0; i--) {
      if (isFixedToken(this.tokens[i], ')', ']', '}')) depth++;
      else if (isFixedToken(this.tokens[i], '(', '[', '{') && depth-- === 0) return this.tokens[i];
    }
    return undefined;
  }

  /** Returns the result of `parse`, or the syntax error that it throws. */
  protected tryParse<T>(parse: () => T): T | CompileError {
    try {
      return parse();
    } catch (error) {
      if (error instanceof CompileError) return error;
      if (!isRecognitionException(error as Error)) throw error;
      return this.createUnexpectedTokenError((error as IRecognitionException).message);
    }
  }

  /** Skips tokens until `shouldStop` returns true. The syntax variants of skipped tokens are not reported. */
  protected skipUntil(shouldStop: () => boolean): void {
    while (!this.isAtEnd() && !shouldStop()) this.tokens[++this.currIdx]!.variant = undefined;
  }
}
