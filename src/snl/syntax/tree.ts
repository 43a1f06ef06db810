import type { Span } from '../../source/source-file.js';

/**
 * A node of the immutable SNL syntax tree. The tree does not record parentheses or the grouping of declarations. Only
 * the parser sets `span`. A node may be shared between several parents.
 */
export interface SyntaxNode {
  readonly span?: Span;
}

export type BaseType = SyntaxNode & { readonly kind: 'integer' | 'char' };
export type ArrayType = SyntaxNode & {
  readonly kind: 'array';
  readonly low: number;
  readonly high: number;
  readonly of: BaseType;
};
export type RecordType = SyntaxNode & {
  readonly kind: 'record';
  readonly fields: readonly Declaration<BaseType | ArrayType>[];
};
export type TypeName = SyntaxNode & { readonly kind: 'named'; readonly name: string };
export type TypeExpression = BaseType | ArrayType | RecordType | TypeName;

/** The declaration of a type, a variable or a field. `span` covers the name. */
export interface Declaration<T = TypeExpression> extends SyntaxNode {
  readonly name: string;
  readonly type: T;
}

export interface Parameter extends Declaration {
  /** True for a `var` parameter. */
  readonly byReference: boolean;
}

/** A procedure or the main program. `span` covers the name. */
export interface Routine extends SyntaxNode {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly types: readonly Declaration[];
  readonly variables: readonly Declaration[];
  readonly procedures: readonly Routine[];
  readonly body: readonly Statement[];
}

/** The outermost routine, which has no parameters. */
export type Program = Routine;

export type ArithmeticOperator = '+' | '-' | '*' | '/';

/** `name`, `name[index]`, `name.field` or `name.field[index]`. */
export type VariableAccess = SyntaxNode & {
  readonly kind: 'variable';
  readonly name: string;
  readonly field?: string;
  readonly index?: Expression;
};
export type BinaryExpression = SyntaxNode & {
  readonly kind: 'binary';
  readonly op: ArithmeticOperator;
  readonly left: Expression;
  readonly right: Expression;
};
export type Expression =
  /** `value` is never negative, because SNL has no unary minus. */
  | (SyntaxNode & { readonly kind: 'number'; readonly value: number })
  /** A character literal, which is a common extension of the strict grammar. */
  | (SyntaxNode & { readonly kind: 'character'; readonly value: string })
  | VariableAccess
  | BinaryExpression;

export interface Condition extends SyntaxNode {
  readonly op: '<' | '=';
  readonly left: Expression;
  readonly right: Expression;
}

export type Statement = SyntaxNode &
  (
    | { readonly kind: 'assign'; readonly target: VariableAccess; readonly value: Expression }
    | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[] }
    | {
        readonly kind: 'if';
        readonly condition: Condition;
        readonly then: readonly Statement[];
        readonly else: readonly Statement[];
      }
    | { readonly kind: 'while'; readonly condition: Condition; readonly body: readonly Statement[] }
    /** The checker accepts only an identifier without a field or index as `target`. */
    | { readonly kind: 'read'; readonly target: VariableAccess }
    | { readonly kind: 'write'; readonly value: Expression }
    /** The `value` of `return(e)` is type-checked, but never evaluated or printed. */
    | { readonly kind: 'return'; readonly value?: Expression }
  );

// prettier-ignore
export const KEYWORDS: readonly string[] = [
  'program', 'type', 'var', 'procedure', 'integer', 'char', 'array', 'of', 'record', 'begin', 'end',
  'if', 'then', 'else', 'fi', 'while', 'do', 'endwh', 'read', 'write', 'return',
];
