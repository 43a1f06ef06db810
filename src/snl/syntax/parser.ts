import {
  EmbeddedActionsParser,
  type IParserErrorMessageProvider,
  type IToken,
  type TokenType,
  type IOrAlt,
} from 'chevrotain';
import type { SourceFile, Span } from '../../source/source-file.js';
import { MAX_NESTING } from '../limits.js';
import type * as Syntax from './tree.js';
import { createTokenVocabulary, type TokenVocabulary } from './tokens.js';

export class NestingLimitError extends Error {
  constructor(readonly token: IToken) {
    super();
  }
}

export class ErrorLimitError extends Error {}

const MAX_SYNTAX_ERRORS = 20;

export const OPERAND_LABEL = 'a number, a name or an expression in parentheses';

const EXPECTED_BY_RULE = new Map([
  ['factor', OPERAND_LABEL],
  ['condition', "'<' or '='"],
  ['namedStatement', "':=' or '('"],
  ['baseType', "'integer' or 'char'"],
  ['fieldType', "'integer', 'char' or an array type"],
  ['type', 'a type'],
]);

/** Each message contains only the expected text; `diagnoseSyntaxError` adds the actual token. */
const ERROR_MESSAGE_PROVIDER: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL!,
  buildNotAllInputParsedMessage: () => "'.'",
  buildNoViableAltMessage: ({ ruleName }) => EXPECTED_BY_RULE.get(ruleName) ?? 'a statement',
  buildEarlyExitMessage: ({ ruleName }) => (ruleName === 'recordType' ? 'a field' : 'a declaration'),
};

/**
 * Parses the SNL grammar with the extensions that are common in source files. If `errors` is not empty, the tree is
 * incomplete and must not be used.
 */
export class SnlParser extends EmbeddedActionsParser {
  private file: SourceFile = { name: '', text: '' };
  private depth = 0;

  constructor(readonly vocabulary: TokenVocabulary = createTokenVocabulary()) {
    super(vocabulary.all, {
      maxLookahead: 1,
      recoveryEnabled: true,
      skipValidations: true,
      errorMessageProvider: ERROR_MESSAGE_PROVIDER,
    });
    this.performSelfAnalysis();
  }

  parseTokens(file: SourceFile, tokens: IToken[]): Syntax.Program {
    this.file = file;
    this.input = tokens;
    return this.program();
  }

  /**
   * Error recovery does not insert an identifier or a bracket, because that would move the error to a later, misleading
   * location.
   */
  override canTokenTypeBeInsertedInRecovery(type: TokenType): boolean {
    return [';', 'then', 'do', 'of'].includes(type.name);
  }

  /**
   * Consumes the keyword or symbol `text`. Chevrotain requires a distinct `index` for each use of one token type in a
   * rule.
   */
  private consumeFixed(text: string, index: number = 0): IToken {
    return this.consume(index, this.vocabulary.getFixedType(text));
  }

  private consumeOneOf<T extends string>(...texts: T[]): T {
    return this.or(
      1,
      texts.map((text) => ({ ALT: (): T => this.consumeFixed(text).image as T })),
    );
  }

  private consumeName(): { name: string; span: Span } {
    const token = this.CONSUME(this.vocabulary.identifier);
    return { name: token.image, span: this.getSpanFrom(token) };
  }

  /** Consumes one or more semicolons. */
  private consumeSemicolons(): void {
    this.consumeFixed(';', 8);
    this.many(9, () => this.consumeFixed(';', 9));
  }

  private peekToken(): IToken {
    return this.ACTION(() => this.LA(1));
  }

  private getSpanFrom(first: IToken): Span {
    return this.ACTION(() => {
      const last = this.LA(0);
      return { file: this.file, start: first.startOffset, end: last.startOffset + last.image.length };
    });
  }

  private parseNested<T>(parse: () => T): T {
    if (this.depth >= MAX_NESTING) throw new NestingLimitError(this.LA(1));
    if (this.errors.length >= MAX_SYNTAX_ERRORS) throw new ErrorLimitError();
    this.depth++;
    try {
      return parse();
    } finally {
      this.depth--;
    }
  }

  private parseDeclaredNames<T>(declarations: Syntax.Declaration<T>[], type: T): void {
    const names = this.SUBRULE(this.names);
    this.ACTION(() => names?.forEach((name) => declarations.push({ ...name, type })));
  }

  private parseLeftAssociative(
    operand: () => Syntax.Expression,
    ...ops: Syntax.ArithmeticOperator[]
  ): Syntax.Expression {
    const first = this.peekToken();
    let left = this.SUBRULE(operand);
    this.MANY(() => {
      const op = this.consumeOneOf(...ops);
      left = { kind: 'binary', op, left, right: this.SUBRULE1(operand), span: this.getSpanFrom(first) };
    });
    return left;
  }

  private readonly program = this.RULE('program', (): Syntax.Program => {
    this.consumeFixed('program');
    const name = this.consumeName();
    const block = this.SUBRULE(this.block);
    this.OPTION(() => this.consumeFixed('.'));
    return { ...name, parameters: [], ...block };
  });

  private readonly block = this.RULE('block', (): Omit<Syntax.Routine, 'name' | 'parameters'> => {
    const types = this.OPTION(() => this.SUBRULE(this.typeSection)) ?? [];
    const variables = this.OPTION1(() => this.SUBRULE(this.variableSection)) ?? [];
    const procedures: Syntax.Routine[] = [];
    this.MANY(() => procedures.push(this.parseNested(() => this.SUBRULE(this.procedure))));
    this.consumeFixed('begin');
    const body = this.SUBRULE(this.statements);
    this.consumeFixed('end');
    return { types, variables, procedures, body };
  });

  private readonly typeSection = this.RULE('typeSection', (): Syntax.Declaration[] => {
    const types: Syntax.Declaration[] = [];
    this.consumeFixed('type');
    this.AT_LEAST_ONE(() => {
      const name = this.consumeName();
      this.consumeFixed('=');
      types.push({ ...name, type: this.SUBRULE(this.type) });
      this.consumeSemicolons();
    });
    return types;
  });

  private readonly variableSection = this.RULE('variableSection', (): Syntax.Declaration[] => {
    const variables: Syntax.Declaration[] = [];
    this.consumeFixed('var');
    this.AT_LEAST_ONE(() => {
      this.parseDeclaredNames(variables, this.SUBRULE(this.type));
      this.consumeSemicolons();
    });
    return variables;
  });

  private readonly names = this.RULE('names', (): { name: string; span: Span }[] | undefined => {
    const names: { name: string; span: Span }[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: this.vocabulary.getFixedType(','), DEF: () => names.push(this.consumeName()) });
    return names;
  });

  private readonly type = this.RULE('type', (): Syntax.TypeExpression =>
    this.OR<IOrAlt<Syntax.TypeExpression>[]>([
      { ALT: () => this.SUBRULE(this.fieldType) },
      { ALT: () => this.SUBRULE(this.recordType) },
      { ALT: () => ({ kind: 'named', ...this.consumeName() }) },
    ]),
  );

  private readonly fieldType = this.RULE('fieldType', (): Syntax.BaseType | Syntax.ArrayType =>
    this.OR([{ ALT: () => this.SUBRULE(this.baseType) }, { ALT: () => this.SUBRULE(this.arrayType) }]),
  );

  private readonly baseType = this.RULE('baseType', (): Syntax.BaseType => ({
    kind: this.consumeOneOf('integer', 'char'),
  }));

  private readonly arrayType = this.RULE('arrayType', (): Syntax.ArrayType => {
    const first = this.consumeFixed('array');
    this.consumeFixed('[');
    const low = Number(this.CONSUME(this.vocabulary.integer).image);
    this.consumeFixed('..');
    const high = Number(this.CONSUME1(this.vocabulary.integer).image);
    this.consumeFixed(']');
    this.consumeFixed('of');
    return { kind: 'array', low, high, of: this.SUBRULE(this.baseType), span: this.getSpanFrom(first) };
  });

  private readonly recordType = this.RULE('recordType', (): Syntax.RecordType => {
    const fields: Syntax.RecordType['fields'][number][] = [];
    const first = this.consumeFixed('record');
    this.AT_LEAST_ONE(() => {
      this.parseDeclaredNames(fields, this.SUBRULE(this.fieldType));
      this.consumeSemicolons();
    });
    this.consumeFixed('end');
    return { kind: 'record', fields, span: this.getSpanFrom(first) };
  });

  private readonly procedure = this.RULE('procedure', (): Syntax.Routine => {
    const groups: Syntax.Parameter[][] = [];
    this.consumeFixed('procedure');
    const name = this.consumeName();
    this.consumeFixed('(');
    this.MANY_SEP({ SEP: this.vocabulary.getFixedType(';'), DEF: () => groups.push(this.SUBRULE(this.parameters)) });
    this.consumeFixed(')');
    this.consumeSemicolons();
    const block = this.SUBRULE(this.block);
    this.MANY1(() => this.consumeFixed(';'));
    return { ...name, parameters: groups.flat(), ...block };
  });

  private readonly parameters = this.RULE('parameters', (): Syntax.Parameter[] => {
    const declared: Syntax.Declaration[] = [];
    const byReference = this.OPTION(() => this.consumeFixed('var')) !== undefined;
    this.parseDeclaredNames(declared, this.SUBRULE(this.type));
    return declared.map((parameter) => ({ ...parameter, byReference }));
  });

  private readonly statements = this.RULE('statements', (): Syntax.Statement[] => {
    const statements: Syntax.Statement[] = [];
    const parseStatement = (index: number): unknown =>
      this.option(index, () => statements.push(this.parseNested(() => this.subrule(index, this.statement))));
    parseStatement(0);
    this.MANY(() => {
      this.consumeFixed(';');
      parseStatement(1);
    });
    return statements;
  });

  private readonly statement = this.RULE('statement', (): Syntax.Statement => {
    const first = this.peekToken();
    const statement = this.OR<IOrAlt<Syntax.Statement>[]>([
      { ALT: () => this.SUBRULE(this.namedStatement) },
      { ALT: () => this.SUBRULE(this.ifStatement) },
      { ALT: () => this.SUBRULE(this.whileStatement) },
      { ALT: () => (this.consumeFixed('read'), { kind: 'read', target: this.parseParenthesized(this.variable, 1) }) },
      {
        ALT: () => (this.consumeFixed('write'), { kind: 'write', value: this.parseParenthesized(this.expression, 2) }),
      },
      {
        ALT: () => {
          this.consumeFixed('return');
          const value = this.OPTION(() => this.parseParenthesized(this.expression, 3));
          return { kind: 'return', ...(value && { value }) };
        },
      },
    ]);
    return { ...statement, span: this.getSpanFrom(first) };
  });

  private parseParenthesized<T>(rule: () => T, index: number): T {
    this.consumeFixed('(', index);
    const inner = this.parseNested(() => this.subrule(index, rule));
    this.consumeFixed(')', index);
    return inner;
  }

  private readonly namedStatement = this.RULE('namedStatement', (): Syntax.Statement => {
    const target = this.SUBRULE(this.variable);
    return this.OR<IOrAlt<Syntax.Statement>[]>([
      { ALT: () => (this.consumeFixed(':='), { kind: 'assign', target, value: this.SUBRULE(this.expression) }) },
      {
        GATE: () => this.LA(0).tokenType === this.vocabulary.identifier && target?.field === undefined,
        ALT: () => {
          const args: Syntax.Expression[] = [];
          this.consumeFixed('(');
          this.MANY_SEP({
            SEP: this.vocabulary.getFixedType(','),
            DEF: () => args.push(this.SUBRULE1(this.expression)),
          });
          this.consumeFixed(')');
          return { kind: 'call', name: target?.name, args };
        },
      },
    ]);
  });

  private readonly ifStatement = this.RULE('ifStatement', (): Syntax.Statement => {
    this.consumeFixed('if');
    const condition = this.SUBRULE(this.condition);
    this.consumeFixed('then');
    const then = this.SUBRULE(this.statements);
    this.consumeFixed('else');
    const elseStatements = this.SUBRULE1(this.statements);
    this.consumeFixed('fi');
    return { kind: 'if', condition, then, else: elseStatements };
  });

  private readonly whileStatement = this.RULE('whileStatement', (): Syntax.Statement => {
    this.consumeFixed('while');
    const condition = this.SUBRULE(this.condition);
    this.consumeFixed('do');
    const body = this.SUBRULE(this.statements);
    this.consumeFixed('endwh');
    return { kind: 'while', condition, body };
  });

  private readonly condition = this.RULE('condition', (): Syntax.Condition => {
    const first = this.peekToken();
    const left = this.SUBRULE(this.expression);
    const op = this.consumeOneOf('<', '=');
    return { op, left, right: this.SUBRULE1(this.expression), span: this.getSpanFrom(first) };
  });

  private readonly expression = this.RULE('expression', (): Syntax.Expression =>
    this.parseLeftAssociative(this.term, '+', '-'),
  );

  private readonly term = this.RULE('term', (): Syntax.Expression => this.parseLeftAssociative(this.factor, '*', '/'));

  private readonly factor = this.RULE('factor', (): Syntax.Expression =>
    this.OR<IOrAlt<Syntax.Expression>[]>([
      { ALT: () => this.SUBRULE(this.variable) },
      { ALT: () => this.parseParenthesized(this.expression, 0) },
      {
        ALT: () => {
          const token = this.CONSUME(this.vocabulary.integer);
          return { kind: 'number', value: Number(token.image), span: this.getSpanFrom(token) };
        },
      },
      {
        ALT: () => {
          const token = this.CONSUME(this.vocabulary.character);
          return { kind: 'character', value: token.image.charAt(1), span: this.getSpanFrom(token) };
        },
      },
    ]),
  );

  private readonly variable = this.RULE('variable', (): Syntax.VariableAccess => {
    const first = this.CONSUME(this.vocabulary.identifier);
    const field = this.OPTION(() => (this.consumeFixed('.'), this.CONSUME1(this.vocabulary.identifier).image));
    const index = this.OPTION1(() => {
      this.consumeFixed('[');
      const inner = this.parseNested(() => this.SUBRULE(this.expression));
      this.consumeFixed(']');
      return inner;
    });
    const span = this.getSpanFrom(first);
    return { kind: 'variable', name: first.image, ...(field && { field }), ...(index && { index }), span };
  });
}
