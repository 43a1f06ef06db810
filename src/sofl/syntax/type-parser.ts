import type { IOrAlt } from 'chevrotain';
import { BaseParser, EXPECTED } from './base-parser.js';
import { BASIC_TYPES, hasTokenCategory, EnumLiteral, Identifier, isFixedToken } from './tokens.js';
import type { Name, QualifiedName, TypedName, TypeNode } from './tree.js';

export class TypeParser extends BaseParser {
  /** Returns true if the next tokens can only be a type and not a set expression. A `|` counts only if `allowUnion`. */
  protected isAtCompoundType(allowUnion: boolean): boolean {
    const first = this.isAt('(') ? 2 : 1;
    if (isFixedToken(this.peekToken(first), 'set', 'seq', 'map', 'composed')) return true;
    if (!hasTokenCategory(this.peekToken(first), Identifier)) return false;
    return isFixedToken(this.peekToken(first + 1), '*') || (allowUnion && isFixedToken(this.peekToken(first + 1), '|'));
  }

  protected readonly path = this.RULE('name', (): QualifiedName => {
    const start = this.peekToken();
    const first = this.consumeName();
    const second = this.OPTION({
      GATE: () => hasTokenCategory(this.peekToken(2), Identifier),
      DEF: () => (this.consumeFixed('.'), this.consumeName(1)),
    });
    return { module: second && first, name: second ?? first, span: this.getSpanFrom(start) };
  });

  protected readonly type = this.RULE('type', (): TypeNode => {
    const start = this.peekToken();
    const members = [this.SUBRULE(this.product)];
    this.MANY({
      // A `|` before `name:` starts the next port, not a union member.
      GATE: () =>
        !this.isAtTypedNames(2) ||
        (isFixedToken(this.peekToken(2), ...BASIC_TYPES) && isFixedToken(this.peekToken(3), ',')),
      DEF: () => (this.consumeFixed('|'), members.push(this.SUBRULE1(this.product))),
    });
    return members.length > 1 ? { kind: 'union', members, span: this.getSpanFrom(start) } : members[0]!;
  });

  protected readonly product = this.RULE('product', (): TypeNode => {
    const start = this.peekToken();
    const members = [this.SUBRULE(this.simpleType)];
    this.MANY(() => (this.consumeFixed('*'), members.push(this.SUBRULE1(this.simpleType))));
    return members.length > 1 ? { kind: 'product', members, span: this.getSpanFrom(start) } : members[0]!;
  });

  private readonly simpleType = this.RULE('simpleType', (): TypeNode => {
    const start = this.peekToken();
    const toNamedType = (path: QualifiedName): TypeNode => ({ kind: 'named', path, span: path.span });
    return this.parseNested(() =>
      this.OR<IOrAlt<TypeNode>[]>({
        ERR_MSG: EXPECTED.type,
        IGNORE_AMBIGUITIES: true,
        DEF: [
          { GATE: () => isFixedToken(this.peekToken(2), '('), ALT: () => this.SUBRULE(this.struct) },
          { ALT: () => toNamedType(this.SUBRULE(this.basicType)) },
          { ALT: () => toNamedType(this.SUBRULE(this.path)) },
          { ALT: () => this.SUBRULE(this.enumeration) },
          { ALT: () => this.SUBRULE(this.composed) },
          {
            ALT: () => {
              this.consumeFixed('(');
              const inner = this.SUBRULE(this.type);
              this.consumeFixed(')');
              return inner;
            },
          },
          {
            ALT: () => {
              const kind = this.OR1(this.createAlternatives('set', 'seq')).text as 'set' | 'seq';
              this.consumeFixed('of');
              return { kind, of: this.SUBRULE(this.simpleType), span: this.getSpanFrom(start) };
            },
          },
          {
            ALT: (): TypeNode => {
              this.consumeFixed('map');
              const key = this.SUBRULE1(this.type);
              this.consumeFixed('to');
              return { kind: 'map', key, value: this.SUBRULE1(this.simpleType), span: this.getSpanFrom(start) };
            },
          },
        ],
      }),
    );
  });

  private readonly basicType = this.RULE('basicType', (): QualifiedName => {
    const token = this.OR(this.createAlternatives(...BASIC_TYPES, 'nil'));
    const span = this.getSpan(token);
    return { module: undefined, name: { text: token.text, span }, span };
  });

  private readonly enumeration = this.RULE('enumeration', (): TypeNode => {
    const start = this.consumeFixed('{');
    const literals = this.parseCommaList(0, (i) => this.subrule(i, this.enumerator));
    this.consumeFixed('}');
    return { kind: 'enum', literals, span: this.getSpanFrom(start) };
  });

  private readonly enumerator = this.RULE('enumerator', (): Name => {
    const token = this.peekToken();
    if (token.tokenType !== EnumLiteral)
      this.recordVariant(token, 'bare-literal', `'${token.text}' is read as '<${token.text}>'`, `<${token.text}>`);
    return this.OR({
      ERR_MSG: EXPECTED.literal,
      DEF: [{ ALT: () => this.consumeName(0, EnumLiteral) }, { ALT: () => this.consumeName() }],
    });
  });

  private readonly composed = this.RULE('composed', (): TypeNode => {
    const start = this.consumeFixed('composed');
    this.consumeFixed('of');
    const groups: TypedName[][] = [];
    this.AT_LEAST_ONE(() => {
      groups.push(this.SUBRULE(this.typedNames));
      this.OPTION(() => this.OR(this.createAlternatives(';', ',')));
    });
    this.consumeFixed('end');
    return { kind: 'record', fields: groups.flat(), span: this.getSpanFrom(start) };
  });

  private readonly struct = this.RULE('struct', (): TypeNode => {
    const start = this.consumeFixed('struct');
    this.recordVariant(start, 'type-spelling', "'struct(...)' is read as 'composed of ... end'");
    this.consumeFixed('(');
    const fields = this.SUBRULE(this.parameters);
    this.consumeFixed(')');
    return { kind: 'record', fields, span: this.getSpanFrom(start) };
  });

  protected readonly typedNames = this.RULE('typedNames', (): TypedName[] => {
    const names = this.parseCommaList(0, (i) => this.consumeName(i));
    this.consumeFixed(':');
    const rest = this.OPTION({
      GATE: () =>
        isFixedToken(this.peekToken(2), 'seq', 'string') ||
        (hasTokenCategory(this.peekToken(2), Identifier) && !this.isAtTypedNames(2)),
      DEF: () => this.consumeFixed('rest'),
    });
    const type = this.SUBRULE(this.type);
    return names.map((name) => ({ name, type, rest: rest !== undefined }));
  });

  protected readonly parameters = this.RULE('parameters', (): TypedName[] => {
    const groups = [this.SUBRULE(this.typedNames)];
    this.MANY({
      GATE: () => this.isAt(',') || this.isAtTypedNames(this.isAt(';') ? 2 : 1),
      DEF: () => {
        if (!this.isAt(',')) this.recordVariant(this.peekToken(), 'loose-separator', "parameters are separated by ','");
        this.OPTION(() => this.OR(this.createAlternatives(',', ';')));
        groups.push(this.SUBRULE1(this.typedNames));
      },
    });
    return groups.flat();
  });
}
