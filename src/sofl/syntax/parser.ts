import type { SourceFile } from '../../source/source-file.js';
import { CompileError, type DiagnosticCollector } from '../diagnostic-collector.js';
import { findDeclaredNames, findExternalNames, classifyKeywords } from './keywords.js';
import { tokenizeFile } from './lexer.js';
import { ROUTINE_ENDS, ROUTINE_STARTS, RoutineParser } from './routine-parser.js';
import { removeSkippedBlocks } from './skipped-blocks.js';
import { hasTokenCategory, Identifier, isFixedToken, type Token } from './tokens.js';
import type { Body, Declaration, DeclarationKind, Expr, FileNode, ModuleNode, Name } from './tree.js';

const SECTIONS = ['const', 'type', 'var', 'inv', 'behav'] as const;
/** Maximum number of tokens that error recovery reads ahead to find the end of a record type. */
const MAX_RECOVERY_LOOKAHEAD = 2000;

/**
 * The rules for files, modules and sections, with panic-mode recovery: a syntax error invalidates only the declaration
 * that contains it.
 */
export class SoflParser extends RoutineParser {
  private declarations: Declaration[] = [];
  private classes: Name[] = [];

  constructor(validate: boolean = false) {
    super(validate);
    this.performSelfAnalysis();
  }

  parseFile(
    file: SourceFile,
    tokens: Token[],
    declaredNames: ReadonlySet<string>,
    diagnostics: DiagnosticCollector,
  ): FileNode {
    this.file = file;
    this.tokens = tokens;
    this.declaredNames = declaredNames;
    this.externalNames = new Set(findExternalNames(tokens));
    this.diagnostics = diagnostics;
    this.classes = [];
    // Chevrotain pads its input with end-of-file sentinels while it parses.
    this.input = [...tokens];
    const modules = this.specification();
    for (const token of tokens) if (token.variant) diagnostics.addVariant(token.variant, this.getSpan(token));
    return { modules, classes: this.classes };
  }

  private isAtMember(): boolean {
    return this.isAtEnd() || this.isAt(...SECTIONS, ...ROUTINE_STARTS, 'end');
  }

  /** Unless `isAtStart` returns true, reports that `expected` is missing and skips tokens until it does. */
  private synchronizeTo(expected: string, isAtStart: () => boolean): void {
    if (this.RECORDING_PHASE || this.isAtEnd() || isAtStart()) return;
    this.diagnostics.addError(this.createUnexpectedTokenError(expected));
    this.skipUntil(isAtStart);
  }

  private readonly specification = this.RULE('specification', (): ModuleNode[] => {
    const modules: ModuleNode[] = [];
    const isAtUnit = (): boolean => this.isAt('module', 'class', 'process', 'function', ...SECTIONS);
    if (!this.RECORDING_PHASE && this.isAtEnd()) this.diagnostics.addError(this.createUnexpectedTokenError("'module'"));
    this.synchronizeTo("'module'", isAtUnit);
    const parseUnit = (): void => {
      if (this.RECORDING_PHASE)
        this.OR([{ ALT: () => this.SUBRULE(this.module) }, { ALT: () => this.SUBRULE(this.class) }]);
      else if (this.isAt('class')) this.SUBRULE(this.class);
      else modules.push(this.SUBRULE(this.module));
      this.MANY1(() => this.OR1(this.createAlternatives(';', '.')));
      this.synchronizeTo("'module'", isAtUnit);
    };
    if (this.RECORDING_PHASE) this.AT_LEAST_ONE(parseUnit);
    while (!this.isAtEnd()) parseUnit();
    return modules;
  });

  private readonly class = this.RULE('class', (): void => {
    const keyword = this.consumeFixed('class');
    this.ACTION(() => {
      this.diagnostics.addDiagnostic(
        'notice',
        'class-skipped',
        `class ${this.peekToken().text} is skipped`,
        this.getSpan(keyword),
      );
      if (!this.isAtEnd()) this.classes.push({ text: this.peekToken().text, span: this.getSpan(this.peekToken()) });
      this.skipUntil(() => this.isAt('end_class', 'module', 'class', 'end_module', 'process'));
    });
    const terminator = this.tryParse(() => this.consumeFixed('end_class'));
    if (terminator instanceof CompileError && !isFixedToken(this.peekToken(-1), 'end'))
      this.diagnostics.addError(terminator);
  });

  private readonly module = this.RULE('module', (): ModuleNode => {
    const declarations: Declaration[] = (this.declarations = []);
    let name: Name = { text: '', span: this.getSpan(this.peekToken()) };
    let parent: Name | undefined;
    const hasNoHeader = !this.isAt('module');
    const header = this.tryParse(() => {
      this.consumeFixed('module');
      name = this.consumeName();
      parent = this.OPTION(() => (this.consumeFixed('/'), this.consumeName(1)));
      this.consumeEntryEnd(() => false);
    });
    if (header instanceof CompileError) {
      this.diagnostics.addError(header);
      this.skipUntil(() => this.isAtMember());
    }
    const expectMember = (): void =>
      this.synchronizeTo("'process', 'function' or 'end_module'", () => this.isAtMember());
    expectMember();
    this.MANY(() => (this.SUBRULE(this.member), expectMember()));
    const terminator = this.tryParse(() => this.consumeTerminator('end_module'));
    if (terminator instanceof CompileError && !hasNoHeader) this.diagnostics.addError(terminator);
    return { name, parent, declarations };
  });

  private readonly member = this.RULE('member', (): void => {
    const createRoutineAlternative = <Kind extends DeclarationKind>(
      kind: Kind,
      rule: () => Body<Kind>,
    ): { ALT: () => void } => ({
      ALT: () =>
        this.parseDeclaration(
          kind,
          () => [this.peekToken(2)],
          () => this.SUBRULE(rule),
          () => this.skipRoutine(),
        ),
    });
    this.OR([
      { ALT: () => this.parseSection(1, 'const', 'constant', this.constant) },
      { ALT: () => this.parseSection(2, 'type', 'type', this.typeDefinition) },
      { ALT: () => this.parseSection(3, 'var', 'store', this.store) },
      { ALT: () => this.parseSection(4, 'inv', 'invariant', this.invariant) },
      { ALT: () => this.SUBRULE(this.diagram) },
      { ALT: () => this.SUBRULE(this.class) },
      createRoutineAlternative('process', this.process),
      createRoutineAlternative('function', this.function),
      createRoutineAlternative('relation', this.relation),
    ]);
    this.OPTION(() => this.consumeFixed(';'));
    this.skipExtraSemicolons(0);
  });

  private parseSection<Kind extends DeclarationKind>(
    index: number,
    keyword: (typeof SECTIONS)[number],
    kind: Kind,
    rule: () => Body<Kind>,
  ): void {
    const token = this.consumeFixed(keyword);
    if (!this.RECORDING_PHASE && token.image.toLowerCase() !== keyword) {
      const message = `'${token.image}' is not a section keyword`;
      this.diagnostics.addError(
        new CompileError('unknown-section', message, this.getSpan(token), `did you mean '${keyword}'?`, keyword),
      );
    }
    const parseEntry = (): void => {
      this.parseDeclaration(
        kind,
        () => (kind === 'invariant' ? [this.peekToken()] : this.peekEntryNames()),
        () => this.subrule(index, rule),
        () => this.skipEntry(kind),
      );
    };
    // Lookahead is bypassed, so that an unexpected token invalidates only the entry that starts with it.
    if (this.RECORDING_PHASE) this.many(index, parseEntry);
    while (!this.isAtMember() && !this.isAt(';')) parseEntry();
  }

  private peekEntryNames(): Token[] {
    let offset = 1;
    while (isFixedToken(this.peekToken(offset), 'ext', '#')) offset++;
    const names = [this.peekToken(offset)];
    for (; isFixedToken(this.peekToken(offset + 1), ','); offset += 2) names.push(this.peekToken(offset + 2));
    return names;
  }

  private parseDeclaration<Kind extends DeclarationKind>(
    kind: Kind,
    peekNames: () => Token[],
    parse: () => Body<Kind>,
    skip: () => void,
  ): void {
    if (this.RECORDING_PHASE) return void parse();
    const [first, start, tokens] = [this.currIdx + 1, this.peekToken(), peekNames()];
    const result = this.tryParse(parse);
    let content: Pick<Declaration, 'body' | 'error' | 'tokenTexts'>;
    if (result instanceof CompileError) {
      this.diagnostics.addError(result);
      this.currIdx = first;
      skip();
      content = { error: result, tokenTexts: this.tokens.slice(first, this.currIdx + 1).map(({ text }) => text) };
    } else content = { body: result };
    const span = this.getSpanFrom(start);
    for (const token of tokens) {
      if (kind !== 'invariant' && !hasTokenCategory(token, Identifier)) continue;
      this.declarations.push({ kind, name: { text: token.text, span: this.getSpan(token) }, span, ...content });
    }
  }

  private skipRoutine(): void {
    this.skipUntil(() => isFixedToken(this.peekToken(0), ...ROUTINE_ENDS) || this.isAt(...ROUTINE_STARTS));
  }

  /** Returns the index of the token that closes the record type that starts at `startIndex`, or else `startIndex`. */
  private findRecordEnd(startIndex: number): number {
    let depth = 0;
    for (const [offset, token] of this.tokens.slice(startIndex, startIndex + MAX_RECOVERY_LOOKAHEAD).entries()) {
      if (isFixedToken(token, ...SECTIONS, ...ROUTINE_STARTS)) break;
      if (isFixedToken(token, 'composed', '(')) depth++;
      else if (isFixedToken(token, 'end', ')') && --depth === 0) return startIndex + offset;
    }
    return startIndex;
  }

  /** Skips an entry that has a syntax error: past its semicolon, or up to a line that starts the next entry. */
  private skipEntry(kind: DeclarationKind): void {
    let openBlockCount = 0;
    let recordEndIndex = -1;
    this.skipUntil(() => {
      if (isFixedToken(this.peekToken(0), 'composed', 'case')) openBlockCount++;
      if (isFixedToken(this.peekToken(0), 'end', 'end_case')) openBlockCount--;
      if (this.currIdx > recordEndIndex && isFixedToken(this.peekToken(0), 'composed', 'struct'))
        recordEndIndex = this.findRecordEnd(this.currIdx);
      if (this.currIdx < recordEndIndex) return false;
      const canStartEntry = this.peekToken().startsLine || isFixedToken(this.peekToken(0), ';');
      const isAtDefinition = kind !== 'invariant' && canStartEntry && isFixedToken(this.peekToken(2), '=');
      return (
        this.isAt(...SECTIONS, ...ROUTINE_STARTS) ||
        isAtDefinition ||
        (openBlockCount <= 0 && isFixedToken(this.peekToken(0), ';'))
      );
    });
  }

  private consumeEntryEnd(isAtNextEntry: () => boolean): void {
    if (!this.OPTION9(() => this.consumeFixed(';')) && !this.RECORDING_PHASE) {
      if (!this.isAtMember() && !isAtNextEntry()) throw this.createUnexpectedTokenError("';'");
      this.recordVariant(
        this.peekToken(0),
        'loose-separator',
        "a ';' is assumed after this",
        `${this.peekToken(0).image};`,
      );
    }
    this.skipExtraSemicolons(0);
  }

  private readonly constant = this.RULE('constant', (): Body<'constant'> => {
    this.consumeName();
    this.consumeFixed('=');
    const value = this.parseExpression(0);
    this.consumeEntryEnd(() => isFixedToken(this.peekToken(2), '='));
    return { value };
  });

  private readonly typeDefinition = this.RULE('typeDefinition', (): Body<'type'> => {
    this.consumeName();
    const base = this.OPTION(() => (this.consumeFixed('/'), this.SUBRULE(this.path)));
    this.consumeFixed('=');
    const type = this.SUBRULE(this.type);
    this.consumeEntryEnd(() => isFixedToken(this.peekToken(2), '=', '/'));
    return { base, type };
  });

  private readonly store = this.RULE('store', (): Body<'store'> => {
    const external = this.OPTION(() => this.consumeFixed('ext')) !== undefined;
    const hasHashPrefix = this.OPTION1(() => this.consumeFixed('#')) !== undefined;
    const start = this.peekToken();
    if (this.parseCommaList(0, (i) => this.consumeName(i)).length > 1) {
      this.recordVariant(start, 'shared-declaration', "'a, b: T' is read as 'a: T; b: T'");
    }
    const type = this.OPTION2(() => (this.consumeFixed(':'), this.SUBRULE(this.type)));
    if (!type && !external) throw this.createUnexpectedTokenError("':'");
    this.consumeEntryEnd(() => this.isAt('ext') || this.isAtTypedNames());
    return { external: external && !hasHashPrefix, type };
  });

  private readonly invariant = this.RULE('invariant', (): Body<'invariant'> => {
    const isAtProseEnd = (): boolean =>
      this.isAtEnd() || this.isAt(';', ...ROUTINE_STARTS) || (this.isAtMember() && this.peekToken().startsLine);
    const isAtNextEntry = (): boolean =>
      this.peekToken().startsLine &&
      (hasTokenCategory(this.peekToken(), Identifier) || this.isAt('forall', 'exists', 'not', 'if'));
    const isComplete = (expr: Expr): boolean =>
      this.isAt(';') || this.isAtMember() || (expr.kind !== 'name' && isAtNextEntry());
    const condition = this.parseFormulaOrProse(() => this.parseExpression(0), isAtProseEnd, isComplete);
    this.consumeEntryEnd(isAtNextEntry);
    return { condition };
  });

  private readonly diagram = this.RULE('diagram', (): void => {
    this.consumeFixed('behav');
    this.ACTION(() =>
      this.skipUntil(
        () => this.isAt(';', ...ROUTINE_STARTS) || (this.isAt(...SECTIONS) && this.peekToken().startsLine),
      ),
    );
  });
}

let parser: SoflParser | undefined;

export function parseFiles(files: readonly SourceFile[], diagnostics: DiagnosticCollector): FileNode[] {
  const tokens = files.map((file) => removeSkippedBlocks(tokenizeFile(file, diagnostics), file, diagnostics));
  const declaredNames = new Set(tokens.flatMap(findDeclaredNames));
  return files.map((file, i) =>
    (parser ??= new SoflParser()).parseFile(
      file,
      classifyKeywords(tokens[i]!, file.text, declaredNames),
      declaredNames,
      diagnostics,
    ),
  );
}
