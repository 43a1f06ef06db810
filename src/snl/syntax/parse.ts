import { EOF, Lexer, type IRecognitionException, type IToken } from 'chevrotain';
import { createDiagnostic, suggestSimilarName, type Diagnostic } from '../../source/diagnostic.js';
import type { SourceFile, Span } from '../../source/source-file.js';
import { MAX_NESTING, MAX_TOKENS } from '../limits.js';
import { NestingLimitError, OPERAND_LABEL, SnlParser, ErrorLimitError } from './parser.js';
import { IDENTIFIER_LABEL, INTEGER_LABEL } from './tokens.js';
import { KEYWORDS, type Program } from './tree.js';

export interface ParseResult {
  /** Undefined if `diagnostics` contains an error. */
  readonly program: Program | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

const STATEMENT_STARTS = ['Identifier', 'if', 'while', 'read', 'write', 'return'];
const BLOCK_TERMINATORS = ["'end'", "'else'", "'fi'", "'endwh'"];

let cachedFrontEnd: { readonly parser: SnlParser; readonly lexer: Lexer } | undefined;

function createFrontEnd(): NonNullable<typeof cachedFrontEnd> {
  const parser = new SnlParser();
  // `safeMode` disables the lexer's first-character optimization, whose setup takes longer than tokenizing a program.
  const options = { positionTracking: 'onlyOffset', skipValidations: true, safeMode: true } as const;
  return { parser, lexer: new Lexer(parser.vocabulary.all, options) };
}

function getTokenSpan(file: SourceFile, token: IToken): Span {
  const start = token.tokenType === EOF ? file.text.trimEnd().length : token.startOffset;
  return { file, start, end: start + token.image.length };
}

function diagnoseInvalidToken(text: string, span: Span): Diagnostic {
  const createError = (code: string, message: string, hint?: string): Diagnostic =>
    createDiagnostic('error', code, message, span, hint);
  if (text.startsWith('{')) return createError('unclosed-comment', "this comment has no closing '}'");
  if (/^['"]/.test(text)) {
    return createError('invalid-character-literal', 'a literal is one ASCII character between single quotes');
  }
  const first = String.fromCodePoint(text.codePointAt(0)!);
  const code = `U+${first.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  const hints = new Map([
    ['>', "SNL compares only with '<' and '='; swap the operands"],
    [':', "assignment is written ':='"],
  ]);
  const normalized = first.normalize('NFKC');
  const hint =
    hints.get(first) ??
    (normalized !== first && /^[!-~]$/.test(normalized) ? `did you mean '${normalized}'?` : undefined);
  return createError('invalid-character', `${/\p{C}/u.test(first) ? code : `'${first}'`} is not part of SNL`, hint);
}

/**
 * Returns an error if `file` was not UTF-8. In GBK, Shift JIS or Big5, the second byte of a character in a comment can
 * be a `}`, which ends the comment early.
 */
function diagnoseEncoding(file: SourceFile): Diagnostic[] {
  const start = file.text.indexOf('\ufffd');
  const message = 'the file has bytes here that are not UTF-8, which can cause the errors that follow';
  return start < 0
    ? []
    : [createDiagnostic('error', 'bad-encoding', message, { file, start, end: start + 1 }, 'save the file as UTF-8')];
}

function getSyntaxHint(expected: string, actual: IToken, previous: IToken | undefined): string | undefined {
  if (actual.image === '-' && [OPERAND_LABEL, INTEGER_LABEL].includes(expected))
    return 'SNL has no unary minus; write 0 - x';
  if (actual.image === 'fi' && expected === "'else'") return "every 'if' needs an 'else'";
  if (actual.image === '=' && expected.startsWith("':='")) return "assignment is written ':='";
  if (expected === IDENTIFIER_LABEL && KEYWORDS.includes(actual.image)) return `'${actual.image}' is a keyword`;
  const identifiers = [actual, previous].filter(
    (token) => token?.tokenType.name === 'Identifier' && token.image.length > 3,
  );
  return identifiers.map((token) => suggestSimilarName(token!.image, KEYWORDS)).find(Boolean);
}

function diagnoseSyntaxError(file: SourceFile, error: IRecognitionException & { previousToken?: IToken }): Diagnostic {
  const { token, previousToken, message } = error;
  const span = getTokenSpan(file, token);
  if (token.tokenType.name === 'Invalid') return diagnoseInvalidToken(token.image, span);
  const actual = token.tokenType === EOF ? 'the end of the file' : `'${token.image.slice(0, 40)}'`;
  let expected = message;
  if (BLOCK_TERMINATORS.includes(message) && !error.context.ruleStack.includes('recordType')) {
    const isAtStatementStart = [';', 'begin', 'then', 'else', 'do'].includes(previousToken?.image ?? '');
    if (isAtStatementStart) expected = `a statement or ${message}`;
    else if (STATEMENT_STARTS.includes(token.tokenType.name)) expected = `';' or ${message}`;
  }
  const hint = getSyntaxHint(message, token, previousToken);
  return createDiagnostic('error', 'syntax-error', `expected ${expected}, but found ${actual}`, span, hint);
}

/** Parses `file`. Invalid source text produces diagnostics, not an exception. */
export function parseProgram(file: SourceFile): ParseResult {
  const { parser, lexer } = (cachedFrontEnd ??= createFrontEnd());
  const { tokens } = lexer.tokenize(file.text);
  // Tokens after `end.` are ignored, because source files often have notes and sample input there.
  const finalPeriodIndex = tokens.findIndex((token, i) => token.image === '.' && tokens[i - 1]?.image === 'end');
  const ignored = finalPeriodIndex < 0 ? [] : tokens.splice(finalPeriodIndex + 1);
  let program: Program | undefined;
  if (tokens.length > MAX_TOKENS) {
    const message = `a program may have at most ${MAX_TOKENS} tokens`;
    return {
      program,
      diagnostics: [createDiagnostic('error', 'program-too-long', message, getTokenSpan(file, tokens[MAX_TOKENS]!))],
    };
  }
  try {
    program = parser.parseTokens(file, tokens);
  } catch (error) {
    if (error instanceof NestingLimitError) {
      const message = `statements, brackets and procedures may be nested at most ${MAX_NESTING} deep`;
      return {
        program,
        diagnostics: [createDiagnostic('error', 'nested-too-deeply', message, getTokenSpan(file, error.token))],
      };
    }
    if (!(error instanceof ErrorLimitError)) throw error;
  }
  // Drop likely cascading errors: all but the first on a line, and any at the end of the file after the first error.
  const errors = parser.errors
    .filter(({ token, name }, i) => i === 0 || (token.tokenType !== EOF && name !== 'NotAllInputParsedException'))
    .map((error) => diagnoseSyntaxError(file, error))
    .filter(({ line }, i, all) => line !== all[i - 1]?.line);
  if (errors.length > 0) return { program: undefined, diagnostics: [...diagnoseEncoding(file), ...errors] };
  const createWarning = (code: string, message: string, token: IToken): Diagnostic[] => [
    createDiagnostic('warning', code, message, getTokenSpan(file, token)),
  ];
  if (finalPeriodIndex < 0)
    return { program, diagnostics: createWarning('missing-period', "a program ends with 'end.'", tokens.at(-1)!) };
  return {
    program,
    diagnostics: ignored[0] ? createWarning('text-after-end', "text after 'end.' is ignored", ignored[0]) : [],
  };
}
