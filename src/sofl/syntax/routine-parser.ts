import type { IOrAlt } from 'chevrotain';
import type { Span } from '../../source/source-file.js';
import { CompileError, DiagnosticCollector } from '../diagnostic-collector.js';
import { ExpressionParser } from './expression-parser.js';
import { findProseIndex, findRemarkStart } from './prose.js';
import { hasTokenCategory, Identifier, isFixedToken, CommentClause, type Spelling } from './tokens.js';
import type { ConditionClauses, Body, Expr, Ports, ScenarioNode, StoreUse, TypedName } from './tree.js';

export const ROUTINE_STARTS = ['process', 'function', 'relation', 'module', 'end_module', 'class'] as const;
export const ROUTINE_ENDS = ['end_process', 'end_function', 'end_relation'] as const;

/** Matches a scenario that follows a line break. */
const FURTHER_SCENARIO = /(\n\s*\|\||\|\|\s*\n)[^|]*&&/;

function createRemarkError(span: Span): CompileError {
  return new CompileError('misplaced-remark', 'this remark is part of a formula', span, "enclose it in '/*' and '*/'");
}

/** The rules for processes, functions and relations. */
export class RoutineParser extends ExpressionParser {
  protected diagnostics = new DiagnosticCollector();

  private isAtClauseEnd(stop: Spelling | undefined): boolean {
    if (this.isAt('&&', '||', 'pre', 'post', 'FSF', 'local', 'decom', 'explicit', ...ROUTINE_ENDS, ...ROUTINE_STARTS))
      return true;
    if (this.isAt('end')) return isFixedToken(this.peekToken(2), ';') || this.peekToken().startsLine;
    return this.isAtEnd() || this.peekToken().tokenType === CommentClause || (stop !== undefined && this.isAt(stop));
  }

  /**
   * Parses an expression or, failing that, prose up to the token at which `isAtProseEnd` returns true. If the text is
   * neither, restores the position of the expression parser, so that the formula's syntax error is reported.
   */
  protected parseFormulaOrProse(
    parse: () => Expr,
    isAtProseEnd: () => boolean,
    isComplete: (expr: Expr) => boolean,
  ): Expr {
    const first = this.currIdx + 1;
    const result = this.tryParse(parse);
    if (this.RECORDING_PHASE || (!(result instanceof CompileError) && isComplete(result))) return result as Expr;
    const formulaEndIndex = this.currIdx;
    for (this.currIdx = first - 1; !isAtProseEnd();) this.currIdx++;
    const tokens = this.tokens.slice(first, this.currIdx + 1);
    const proseIndex = findProseIndex(tokens, this.declaredNames);
    if (proseIndex >= 0) {
      const remarkStart = findRemarkStart(tokens, proseIndex);
      if (remarkStart) throw createRemarkError(this.getSpanFrom(remarkStart));
      for (const token of tokens) token.variant = undefined;
      return { kind: 'prose', span: this.getSpanFrom(tokens[0]!) };
    }
    this.currIdx = formulaEndIndex;
    if (result instanceof CompileError) throw result;
    return result;
  }

  private parsePredicate(index: number, stop?: Spelling): Expr {
    // A keyword such as `post` does not start a clause if it is between two identifiers, after the start of a line.
    const isInSentence = (): boolean =>
      this.isAt('pre', 'post', 'local', 'explicit') &&
      !this.peekToken().startsLine &&
      [0, 2].every((offset) => hasTokenCategory(this.peekToken(offset), Identifier));
    const isBeforeRemark = (): boolean =>
      this.isAt(';') && [2, 3].every((offset) => hasTokenCategory(this.peekToken(offset), Identifier));
    const condition = this.parseFormulaOrProse(
      () => this.parseExpression(index, stop),
      () => this.isAtClauseEnd(stop) && !isInSentence(),
      () => this.isAtClauseEnd(stop) || (this.isAt(';', 'end') && !isBeforeRemark()),
    );
    this.skipExtraSemicolons(index);
    return condition;
  }

  protected skipExtraSemicolons(index: number): void {
    this.many(40 + index, () =>
      this.recordVariant(this.consumeFixed(';', 40 + index), 'loose-separator', "this ';' is not needed", ''),
    );
  }

  protected readonly process = this.RULE('process', (): Body<'process'> => {
    this.consumeFixed('process');
    this.consumeName();
    const body = this.OR<IOrAlt<Body<'process'>>[]>({
      ERR_MSG: "'('",
      DEF: [
        {
          ALT: () => (
            this.consumeFixed('equal'),
            { inputs: [], outputs: [], stores: [], alias: this.SUBRULE(this.path) }
          ),
        },
        {
          ALT: () => {
            this.consumeFixed('(');
            const inputs = this.OPTION(() => this.SUBRULE(this.ports)) ?? [];
            this.consumeFixed(')');
            const outputs = this.OPTION1({
              GATE: () => this.isAtTypedNames() || !this.peekToken().startsLine,
              DEF: () => this.SUBRULE1(this.ports),
            });
            this.skipExtraSemicolons(0);
            const stores = this.OPTION2(() => this.SUBRULE(this.stores)) ?? [];
            return {
              inputs,
              outputs: outputs ?? [],
              stores,
              ...this.SUBRULE(this.behaviour),
              ...this.SUBRULE(this.tail),
            };
          },
        },
      ],
    });
    this.skipExtraSemicolons(1);
    this.consumeTerminator('end_process');
    return body;
  });

  private readonly ports = this.RULE('ports', (): Ports => {
    const ports = [this.SUBRULE(this.parameters)];
    this.MANY(() => (this.consumeFixed('|'), ports.push(this.SUBRULE1(this.parameters))));
    return ports;
  });

  private readonly stores = this.RULE('stores', (): StoreUse[] => {
    const groups: StoreUse[][] = [];
    this.consumeFixed('ext');
    this.MANY(() => {
      this.OPTION(() =>
        this.recordVariant(this.consumeFixed('ext', 1), 'repeated-ext', "one 'ext' is enough for all the stores", ''),
      );
      const isWritable = this.OR({ ERR_MSG: "'rd' or 'wr'", DEF: this.createAlternatives('rd', 'wr') }).text === 'wr';
      this.AT_LEAST_ONE({
        GATE: () => isFixedToken(this.peekToken(0), 'rd', 'wr', ',') || this.isAtTypedNames(),
        DEF: () => {
          const names = this.parseCommaList(
            0,
            (i) => (this.option(i, () => this.consumeFixed('#', i)), this.consumeName(i)),
            () => hasTokenCategory(this.peekToken(2), Identifier),
          );
          const type = this.OPTION1(() => (this.consumeFixed(':'), this.SUBRULE(this.type)));
          groups.push(names.map((name) => ({ name, isWritable, type })));
          this.OPTION2(() =>
            this.recordVariant(
              this.OR1(this.createAlternatives(',', ';')),
              'loose-separator',
              'stores need no separator',
            ),
          );
        },
      });
    });
    return groups.flat();
  });

  private readonly conditions = this.RULE('conditions', (stop?: Spelling): ConditionClauses => {
    const parseClause = (keyword: Spelling, index: number): Expr | undefined =>
      this.option(index, () => {
        this.consumeFixed(keyword);
        this.option(index + 2, () =>
          this.recordVariant(this.consumeFixed(':', index), 'loose-separator', `'${keyword}' needs no ':'`, ''),
        );
        return this.ACTION(() => this.isAtClauseEnd(stop) && !this.isAt('&&', '||')) === true
          ? undefined
          : this.parsePredicate(index, stop);
      });
    return { pre: parseClause('pre', 0), post: parseClause('post', 1) };
  });

  private readonly behaviour = this.RULE('behaviour', (stop?: Spelling): ConditionClauses => {
    const conditions = this.SUBRULE(this.conditions, { ARGS: [stop] });
    const form = this.OPTION({
      GATE: () => !conditions.post,
      DEF: () => {
        const groups: TypedName[][] = [];
        this.MANY(() => {
          this.consumeFixed('local');
          this.AT_LEAST_ONE(() => {
            groups.push(this.SUBRULE(this.typedNames));
            this.OPTION1(() => this.OR(this.createAlternatives(';', ',')));
          });
        });
        const keyword = this.consumeFixed('FSF');
        if (!this.OPTION2(() => this.consumeFixed(':')))
          this.recordVariant(keyword, 'missing-colon', "a ':' is assumed after 'FSF'", 'FSF:');
        return { locals: groups.flat(), scenarios: this.SUBRULE(this.scenarios, { ARGS: [stop] }) };
      },
    });
    return { ...conditions, ...form };
  });

  private readonly scenarios = this.RULE('scenarios', (stop?: Spelling): ScenarioNode[] => {
    const scenarios: ScenarioNode[] = [];
    const parseScenario = (index: number): number =>
      scenarios.push(this.subrule(index, this.scenario, { ARGS: [stop] }));
    parseScenario(0);
    this.MANY(() => (this.consumeFixed('||'), parseScenario(1)));
    // A `comment` clause extends to the end of the process, so it would hide the remaining scenarios.
    const next = this.peekToken();
    if (next.tokenType === CommentClause && FURTHER_SCENARIO.test(next.image))
      throw createRemarkError(this.getSpan({ ...next, image: 'comment' }));
    return scenarios;
  });

  private readonly scenario = this.RULE('scenario', (stop?: Spelling): ScenarioNode => {
    const start = this.peekToken();
    const isOthers = this.isAt('others') && isFixedToken(this.peekToken(2), '&&');
    let test: Expr | undefined;
    // Prose can start with any token, so Chevrotain's lookahead is used only while it records the grammar.
    const alternatives = [
      { ALT: () => void this.consumeFixed('others') },
      { ALT: () => void (test = this.parsePredicate(0)) },
    ];
    if (this.RECORDING_PHASE) this.OR(alternatives);
    else alternatives[isOthers ? 0 : 1]!.ALT();
    this.consumeFixed('&&');
    return { test, defining: this.parsePredicate(1, stop), span: this.getSpanFrom(start) };
  });

  private readonly tail = this.RULE('tail', (): Pick<Body<'process'>, 'decom' | 'explicit'> => {
    const decom = this.OPTION(() => {
      this.consumeFixed('decom');
      this.OPTION1(() => this.consumeFixed(':'));
      const name = this.consumeName();
      this.skipExtraSemicolons(0);
      return name;
    });
    const explicit = this.OPTION2(() => this.SUBRULE(this.explicit));
    this.OPTION3(() => this.CONSUME(CommentClause));
    return { decom, explicit };
  });

  private readonly explicit = this.RULE('explicit', (): boolean => {
    const keyword = this.consumeFixed('explicit');
    this.ACTION(() => {
      this.diagnostics.addDiagnostic(
        'notice',
        'explicit-skipped',
        "the 'explicit' body is skipped",
        this.getSpan(keyword),
      );
      const isAtRoutineEnd = (): boolean =>
        this.isAt('end') &&
        isFixedToken(this.peekToken(isFixedToken(this.peekToken(2), ';') ? 3 : 2), ...ROUTINE_STARTS);
      this.skipUntil(
        () =>
          this.isAt(...ROUTINE_ENDS, ...ROUTINE_STARTS) ||
          this.peekToken().tokenType === CommentClause ||
          isAtRoutineEnd(),
      );
    });
    return true;
  });

  protected readonly function = this.RULE('function', (): Body<'function'> => {
    this.consumeFixed('function');
    this.consumeName();
    this.consumeFixed('(');
    const parameters = this.OPTION(() => this.SUBRULE(this.parameters)) ?? [];
    this.consumeFixed(')');
    this.consumeFixed(':');
    const result = this.SUBRULE(this.type);
    this.skipExtraSemicolons(0);
    const behaviour = this.OR<IOrAlt<ConditionClauses>[]>([
      { ALT: () => ({ scenarios: this.SUBRULE(this.scenarios, { ARGS: ['=='] }) }) },
      { ALT: () => this.SUBRULE(this.behaviour, { ARGS: ['=='] }) },
    ]);
    const body = this.OPTION1(() => (this.consumeFixed('=='), this.parsePredicate(1)));
    this.skipExtraSemicolons(2);
    this.SUBRULE(this.tail);
    this.consumeTerminator('end_function');
    return { parameters, result, ...behaviour, body };
  });

  protected readonly relation = this.RULE('relation', (): Body<'relation'> => {
    this.consumeFixed('relation');
    this.consumeName();
    this.consumeFixed('(');
    const runs = this.SUBRULE(this.parameters);
    this.consumeFixed(')');
    this.skipExtraSemicolons(0);
    const conditions = this.SUBRULE(this.conditions);
    this.consumeTerminator('end_relation');
    return { runs, ...conditions };
  });
}
