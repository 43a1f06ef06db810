import type { IOrAlt } from 'chevrotain';
import { parseDecimal } from '../../logic/values/number.js';
import { BOOL, CHAR, NAT, NAT0, NIL, REAL, STRING, type Type } from '../../logic/terms/type.js';
import type { Value } from '../../logic/values/value.js';
import { CompileError } from '../diagnostic-collector.js';
import { EXPECTED } from './base-parser.js';
import { applyPrecedence, type ExpressionSegment } from './precedence.js';
import {
  hasTokenCategory,
  Character,
  EnumLiteral,
  Identifier,
  isFixedToken,
  Numeral,
  Operator,
  StringLiteral,
} from './tokens.js';
import type { Spelling, Token } from './tokens.js';
import type { Arm, BindingNode, Definition, Expr, ExprOf, TypeNode } from './tree.js';
import { TypeParser } from './type-parser.js';

/**
 * The tokens that can be operators but terminate the expression in the enclosing construct, such as the `in` of a
 * `let`.
 */
type StopToken = Spelling | readonly Spelling[] | undefined;

/** The operators that end the sequence in `[e | x in s & p]`. */
const GENERATOR_STOPS: readonly Spelling[] = ['&', 'and', 'or', '=>', '<=>'];

function parseLiteralToken({ tokenType, text }: Token): { value: Value; type: Type } {
  if (tokenType === StringLiteral) return { value: Array.from(text), type: STRING };
  if (tokenType === Character) return { value: text, type: CHAR };
  if (tokenType === EnumLiteral) return { value: `<${text}>`, type: { kind: 'enum', literals: [`<${text}>`] } };
  if (tokenType !== Numeral)
    return text === 'nil' ? { value: null, type: NIL } : { value: text === 'true', type: BOOL };
  const value = parseDecimal(text)!;
  return { value, type: text.includes('.') ? REAL : value === 0 ? NAT0 : NAT };
}

export class ExpressionParser extends TypeParser {
  /** The stores that are declared with a `#`, which an expression may repeat. */
  protected externalNames: ReadonlySet<string> = new Set();

  protected parseExpression(index: number, stop?: StopToken): Expr {
    return this.subrule(index, this.expression, { ARGS: [stop] });
  }

  private isAtOperator(stop: StopToken): boolean {
    if (!hasTokenCategory(this.peekToken(), Identifier)) return stop === undefined || !this.isAt(...[stop].flat());
    // A word such as `union` may instead start the next declaration, after a missing semicolon.
    return (
      !isFixedToken(this.peekToken(2), ':', '=') &&
      !(this.peekToken().startsLine && isFixedToken(this.peekToken(2), '('))
    );
  }

  private readonly expression = this.RULE('expression', (stop?: StopToken): Expr => {
    const segments: ExpressionSegment[] = [];
    const parseSegment = (index: number, operator?: Token): void => {
      const prefixes: Token[] = [];
      this.many(index, () => prefixes.push(this.subrule(index, this.prefix)));
      segments.push({ operator, prefixes, operand: this.subrule(index, this.operand, { ARGS: [stop] }) });
    };
    this.parseNested(() => {
      parseSegment(0);
      this.MANY2({ GATE: () => this.isAtOperator(stop), DEF: () => parseSegment(1, this.CONSUME(Operator) as Token) });
    });
    return this.ACTION(() => applyPrecedence(segments, this.file));
  });

  private readonly prefix = this.RULE('prefix', (): Token => this.OR(this.createAlternatives('not', '-')));

  private readonly operand = this.RULE('operand', (stop?: StopToken): Expr => {
    const start = this.peekToken();
    let of = this.OR<IOrAlt<Expr>[]>({
      ERR_MSG: EXPECTED.expression,
      DEF: [
        { ALT: () => this.SUBRULE(this.literal) },
        {
          ALT: (): Expr => {
            const old = this.OPTION(() => this.consumeFixed('~')) !== undefined;
            this.OPTION1({
              GATE: () => this.externalNames.has(this.peekToken(2).text),
              DEF: () =>
                this.recordVariant(
                  this.consumeFixed('#'),
                  'hash-prefix',
                  "a store needs its '#' only where it is declared",
                ),
            });
            if (this.isAt('struct') && isFixedToken(this.peekToken(2), '(') && !this.declaredNames.has('struct')) {
              const hint = "write 'mk_Name(a, b)', with the name of a record type and its field values in order";
              throw new CompileError(
                'struct-as-value',
                "'struct(...)' is a type, not a value",
                this.getSpan(start),
                hint,
              );
            }
            return { kind: 'name', old, name: this.consumeName(), span: this.getSpanFrom(start) };
          },
        },
        {
          ALT: () => {
            this.consumeFixed('(');
            const inner = this.parseExpression(0);
            this.consumeFixed(')');
            return { ...inner, span: this.getSpanFrom(start) };
          },
        },
        {
          ALT: (): Expr => ({
            kind: 'operator',
            op: 'undefined',
            operands: [],
            span: this.getSpan(this.consumeFixed('undefined')),
          }),
        },
        {
          // Before an operand, `!` is more likely a mistake for `not` than the signal literal.
          GATE: () => !hasTokenCategory(this.peekToken(2), Identifier) && !isFixedToken(this.peekToken(2), '(', '~'),
          ALT: (): Expr => ({
            kind: 'literal',
            value: true,
            type: { kind: 'sign' },
            span: this.getSpan(this.consumeFixed('!')),
          }),
        },
        { ALT: () => this.SUBRULE(this.modification) },
        { ALT: () => this.SUBRULE(this.setOrMap) },
        { ALT: () => this.SUBRULE(this.sequence) },
        { ALT: () => this.SUBRULE(this.quantified, { ARGS: [stop] }) },
        { ALT: () => this.SUBRULE(this.conditional, { ARGS: [stop] }) },
        { ALT: () => this.SUBRULE(this.letIn, { ARGS: [stop] }) },
        { ALT: () => this.SUBRULE(this.caseOf) },
      ],
    });
    this.MANY({
      GATE: () => !this.isAt('.') || hasTokenCategory(this.peekToken(2), Identifier),
      DEF: () => {
        of = this.OR1<IOrAlt<Expr>[]>([
          {
            ALT: () => (
              this.consumeFixed('.'),
              { kind: 'field', of, field: this.consumeName(1), span: this.getSpanFrom(start) }
            ),
          },
          { ALT: () => ({ kind: 'apply', of, args: this.SUBRULE(this.arguments), span: this.getSpanFrom(start) }) },
        ]);
      },
    });
    return of;
  });

  private readonly literal = this.RULE('literal', (): Expr => {
    const kinds = [Numeral, Character, StringLiteral, EnumLiteral].map((type) => ({
      ALT: () => this.CONSUME(type) as Token,
    }));
    const token = this.OR([...kinds, ...this.createAlternatives('true', 'false', 'nil')]);
    return { kind: 'literal', ...parseLiteralToken(token), span: this.getSpan(token) };
  });

  private readonly arguments = this.RULE('arguments', (): Expr[] =>
    this.OR([
      {
        ALT: () => {
          this.consumeFixed('(');
          const args = this.OPTION(() => this.SUBRULE(this.items, { ARGS: [this.parseExpression(0)] }).items);
          this.consumeFixed(')');
          return args ?? [];
        },
      },
      {
        ALT: () => {
          this.recordVariant(this.consumeFixed('['), 'square-index', "'m[k]' is read as 'm(k)'");
          const index = this.parseExpression(1);
          this.consumeFixed(']');
          return [index];
        },
      },
    ]),
  );

  /** Parses the rest of a list or a range, after its `first` item. */
  private readonly items = this.RULE('moreItems', (first: Expr): { items: Expr[]; range: boolean } => {
    const items = [first];
    const range = this.OR({
      IGNORE_AMBIGUITIES: true,
      DEF: [
        {
          GATE: () => this.isAt('...') || isFixedToken(this.peekToken(2), '...'),
          ALT: () => {
            this.OPTION(() => this.consumeFixed(','));
            this.consumeFixed('...');
            this.OPTION1(() => this.consumeFixed(',', 1));
            items.push(this.parseExpression(0));
            return true;
          },
        },
        { ALT: () => (this.MANY(() => (this.consumeFixed(',', 2), items.push(this.parseExpression(1)))), false) },
      ],
    });
    return { items, range };
  });

  private readonly modification = this.RULE('modification', (): Expr => {
    const start = this.consumeFixed('modify');
    this.consumeFixed('(');
    const of = this.parseExpression(0);
    this.consumeFixed(',');
    const changes = this.parseCommaList(0, (i): Definition => {
      const name = this.or(i, {
        ERR_MSG: EXPECTED.field,
        DEF: [{ ALT: () => this.consumeName(i) }, { ALT: () => this.consumeName(i, Numeral) }],
      });
      this.consumeFixed('->', i);
      return { name, value: this.parseExpression(i) };
    });
    this.consumeFixed(')');
    return { kind: 'modify', of, changes, span: this.getSpanFrom(start) };
  });

  private parseCollection(kind: 'set' | 'seq', first: Expr): Expr {
    const { span } = first;
    return this.OR2<IOrAlt<Expr>[]>([
      { ALT: () => ({ kind: 'binder', binder: kind, ...this.SUBRULE(this.filter), yields: [first], span }) },
      {
        ALT: () => {
          const { items, range } = this.SUBRULE(this.items, { ARGS: [first] });
          return { kind: 'display', op: range ? `${kind}Range` : kind, items, span };
        },
      },
    ]);
  }

  private parseMaplets(key: Expr): Expr {
    this.consumeFixed('->', 1);
    const items = [key, this.parseExpression(1)];
    const { span } = key;
    return this.OR3<IOrAlt<Expr>[]>([
      { ALT: () => ({ kind: 'binder', binder: 'map', ...this.SUBRULE1(this.filter), yields: items, span }) },
      {
        ALT: () => {
          this.MANY(() => {
            this.consumeFixed(',');
            items.push(this.parseExpression(2));
            this.consumeFixed('->', 2);
            items.push(this.parseExpression(3));
          });
          return { kind: 'display', op: 'map', items, span };
        },
      },
    ]);
  }

  private readonly setOrMap = this.RULE('setOrMap', (): Expr => {
    const start = this.consumeFixed('{');
    const content = this.OPTION(() =>
      this.OR<IOrAlt<Expr>[]>([
        { ALT: () => ({ kind: 'display', op: 'map', items: [], span: this.getSpan(this.consumeFixed('->')) }) },
        {
          ALT: () => {
            const first = this.parseExpression(0);
            return this.OR1([
              { ALT: () => this.parseMaplets(first) },
              { ALT: () => this.parseCollection('set', first) },
            ]);
          },
        },
      ]),
    );
    this.consumeFixed('}');
    return { ...(content ?? { kind: 'display', op: 'set', items: [] }), span: this.getSpanFrom(start) };
  });

  private readonly sequence = this.RULE('sequence', (): Expr => {
    const start = this.consumeFixed('[');
    const content = this.OPTION(() => {
      const first = this.parseExpression(0);
      return this.OR<IOrAlt<Expr>[]>({
        IGNORE_AMBIGUITIES: true,
        DEF: [
          {
            GATE: () => hasTokenCategory(this.peekToken(2), Identifier) && isFixedToken(this.peekToken(3), 'in'),
            ALT: (): Expr => ({
              kind: 'binder',
              binder: 'seq',
              bindings: [],
              ...this.SUBRULE(this.generator),
              yields: [first],
              span: first.span,
            }),
          },
          { ALT: () => this.parseCollection('seq', first) },
        ],
      });
    });
    this.consumeFixed(']');
    return { ...(content ?? { kind: 'display', op: 'seq', items: [] }), span: this.getSpanFrom(start) };
  });

  private readonly generator = this.RULE('generator', (): Pick<ExprOf<'binder'>, 'generator' | 'condition'> => {
    this.consumeFixed('|');
    const start = this.peekToken();
    const name = this.consumeName();
    const operator = { text: 'inset', span: this.getSpan(this.consumeFixed('in')) };
    const domain = this.parseExpression(0, GENERATOR_STOPS);
    const member: Expr = { kind: 'name', name, old: false, span: name.span };
    const operands: Expr[] = [
      { kind: 'comparison', ops: [operator], operands: [member, domain], span: this.getSpanFrom(start) },
    ];
    this.OPTION(() => (this.OR(this.createAlternatives('&', 'and')), operands.push(this.parseExpression(1))));
    return {
      generator: { name, domain },
      condition: { kind: 'operator', op: 'and', operands, span: this.getSpanFrom(start) },
    };
  });

  private readonly filter = this.RULE('filter', (): { bindings: BindingNode[]; condition: Expr | undefined } => {
    this.consumeFixed('|');
    return this.OR({
      ERR_MSG: EXPECTED.expression,
      IGNORE_AMBIGUITIES: true,
      DEF: [
        {
          GATE: () => this.isAtTypedNames(),
          ALT: () => ({
            bindings: this.SUBRULE(this.bindings),
            condition: this.OPTION(() => (this.consumeFixed('&'), this.parseExpression(0))),
          }),
        },
        { ALT: () => ({ bindings: [], condition: this.parseExpression(1) }) },
      ],
    });
  });

  private readonly bindings = this.RULE('bindings', (): BindingNode[] =>
    this.parseCommaList(0, (i) => this.subrule(i, this.binding, { ARGS: ['&'] })).flat(),
  );

  private readonly binding = this.RULE('binding', (stop?: StopToken): BindingNode[] => {
    const names = this.parseCommaList(0, (i) => this.consumeName(i));
    const consumeMembership = (index: number): void => {
      const token = this.or(
        index,
        ['in', 'inset'].map((text) => ({ ALT: () => this.consumeFixed(text as Spelling, index) })),
      );
      this.recordVariant(token, 'membership-binder', `a binding is written 'x: S', without '${token.image}'`);
    };
    this.OR1({
      ERR_MSG: "':'",
      DEF: [
        { ALT: () => (this.consumeFixed(':'), this.OPTION(() => consumeMembership(2))) },
        { ALT: () => consumeMembership(3) },
      ],
    });
    const toTypeExpression = (type: TypeNode): Expr => ({ kind: 'type', type, span: type.span });
    const domain = this.OR<IOrAlt<Expr>[]>({
      ERR_MSG: EXPECTED.domain,
      IGNORE_AMBIGUITIES: true,
      DEF: [
        // In a `let`, `|` starts the condition, so the domain cannot be a union type.
        {
          GATE: () => stop !== 'in' && this.isAtCompoundType(true),
          ALT: () => toTypeExpression(this.SUBRULE(this.type)),
        },
        { GATE: () => this.isAtCompoundType(false), ALT: () => toTypeExpression(this.SUBRULE(this.product)) },
        { ALT: () => this.parseExpression(0, stop) },
      ],
    });
    return names.map((name) => ({ name, domain }));
  });

  private readonly quantified = this.RULE('quantified', (stop?: StopToken): Expr => {
    const start = this.peekToken();
    const binder = this.OR<IOrAlt<'forall' | 'exists' | 'unique'>[]>([
      { ALT: () => (this.consumeFixed('forall'), 'forall') },
      { ALT: () => (this.consumeFixed('exists'), this.OPTION(() => this.consumeFixed('!')) ? 'unique' : 'exists') },
    ]);
    this.consumeFixed('[');
    const bindings = this.SUBRULE(this.bindings);
    const closingBracket = this.consumeFixed(']');
    if (!this.isAt('|', 'forall', 'exists'))
      this.recordVariant(closingBracket, 'missing-bar', "a '|' is assumed after the bindings", '] |');
    this.OPTION1(() => this.consumeFixed('|'));
    return {
      kind: 'binder',
      binder,
      bindings,
      condition: this.parseExpression(0, stop),
      yields: [],
      span: this.getSpanFrom(start),
    };
  });

  private readonly conditional = this.RULE('conditional', (stop?: StopToken): Expr => {
    const start = this.peekToken();
    const parseArm = (index: number): Arm => {
      this.consumeFixed('if', index);
      const tests = [this.parseExpression(2 * index)];
      this.consumeFixed('then', index);
      return { tests, result: this.parseExpression(2 * index + 1, stop) };
    };
    const arms = [parseArm(0)];
    this.MANY({
      GATE: () => isFixedToken(this.peekToken(2), 'if'),
      DEF: () => (this.consumeFixed('else'), arms.push(parseArm(1))),
    });
    const otherwise = this.OPTION(() => (this.consumeFixed('else', 1), this.parseExpression(4, stop)));
    return { kind: 'choice', subject: undefined, arms, otherwise, span: this.getSpanFrom(start) };
  });

  private readonly letIn = this.RULE('let', (stop?: StopToken): Expr => {
    const start = this.consumeFixed('let');
    const parseBody = (index: number): Expr => (this.consumeFixed('in', index), this.parseExpression(index, stop));
    return this.OR<IOrAlt<Expr>[]>({
      ERR_MSG: Identifier.LABEL,
      IGNORE_AMBIGUITIES: true,
      DEF: [
        {
          GATE: () => this.isAtTypedNames(),
          ALT: (): Expr => {
            const bindings = this.parseCommaList(0, (i) => this.subrule(i, this.binding, { ARGS: ['in'] })).flat();
            const condition = this.OPTION(() => (this.consumeFixed('|'), this.parseExpression(2, 'in')));
            return {
              kind: 'binder',
              binder: 'choose',
              bindings,
              condition,
              yields: [parseBody(0)],
              span: this.getSpanFrom(start),
            };
          },
        },
        {
          ALT: (): Expr => {
            const definitions = this.parseCommaList(1, (i) => ({
              name: this.consumeName(i),
              value: (this.consumeFixed('=', i), this.parseExpression(i, 'in')),
            }));
            return { kind: 'let', definitions, body: parseBody(1), span: this.getSpanFrom(start) };
          },
        },
      ],
    });
  });

  private readonly caseOf = this.RULE('case', (): Expr => {
    const start = this.consumeFixed('case');
    const subject = this.parseExpression(0);
    this.consumeFixed('of');
    const arms: Arm[] = [];
    this.MANY(() => {
      const tests = this.parseCommaList(0, (i) => this.parseExpression(i));
      this.consumeFixed('->');
      arms.push({ tests, result: this.parseExpression(1) });
      if (!this.isAt(';', 'end_case', 'end'))
        this.recordVariant(
          this.peekToken(0),
          'loose-separator',
          "a ';' is assumed after this",
          `${this.peekToken(0).image};`,
        );
      this.MANY1(() => this.consumeFixed(';'));
    });
    const otherwise = this.OPTION(() => {
      this.consumeFixed('default');
      this.consumeFixed('->', 1);
      const result = this.parseExpression(2);
      this.MANY2(() => this.consumeFixed(';', 1));
      return result;
    });
    this.consumeTerminator('end_case');
    return { kind: 'choice', subject, arms, otherwise, span: this.getSpanFrom(start) };
  });

  protected consumeTerminator(spelling: Spelling): void {
    const token = this.OR9({ ERR_MSG: `'${spelling}'`, DEF: this.createAlternatives(spelling, 'end') });
    const message = `'${token.image}' is read as '${spelling}'`;
    if (token.text === 'end') this.ACTION(() => (token.variant = { code: 'terminator-spelling', message }));
  }
}
