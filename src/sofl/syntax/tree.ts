import type { Binder } from '../../logic/terms/term.js';
import type { Type } from '../../logic/terms/type.js';
import type { Value } from '../../logic/values/value.js';
import type { Span } from '../../source/source-file.js';
import type { CompileError } from '../diagnostic-collector.js';

interface Node {
  readonly span: Span;
}

export interface Name extends Node {
  readonly text: string;
}

/** A name with an optional module qualifier: `Name` or `Module.Name`. */
export interface QualifiedName extends Node {
  readonly module: Name | undefined;
  readonly name: Name;
}

/** A parameter, field or local variable. */
export interface TypedName {
  readonly name: Name;
  readonly type: TypeNode;
  readonly rest?: boolean;
}

export type TypeNode = Node &
  (
    | { readonly kind: 'named'; readonly path: QualifiedName }
    | { readonly kind: 'enum'; readonly literals: readonly Name[] }
    | { readonly kind: 'set' | 'seq'; readonly of: TypeNode }
    | { readonly kind: 'map'; readonly key: TypeNode; readonly value: TypeNode }
    | { readonly kind: 'record'; readonly fields: readonly TypedName[] }
    | { readonly kind: 'product' | 'union'; readonly members: readonly TypeNode[] }
  );

export interface BindingNode {
  readonly name: Name;
  readonly domain: Expr;
}

export interface Definition {
  readonly name: Name;
  readonly value: Expr;
}

export interface Arm {
  /** The single condition of an `if` arm, or the values of a `case` arm. */
  readonly tests: readonly Expr[];
  readonly result: Expr;
}

type CollectionLiteralKind = 'set' | 'seq' | 'map' | 'setRange' | 'seqRange';

export type Expr = Node &
  (
    | { readonly kind: 'literal'; readonly value: Value; readonly type: Type }
    | { readonly kind: 'name'; readonly name: Name; readonly old: boolean }
    | { readonly kind: 'operator'; readonly op: string; readonly operands: readonly Expr[] }
    /** One comparison, or a chain such as `a <= b < c`. */
    | { readonly kind: 'comparison'; readonly ops: readonly Name[]; readonly operands: readonly Expr[] }
    | { readonly kind: 'field'; readonly of: Expr; readonly field: Name }
    | { readonly kind: 'apply'; readonly of: Expr; readonly args: readonly Expr[] }
    | { readonly kind: 'modify'; readonly of: Expr; readonly changes: readonly Definition[] }
    | { readonly kind: 'display'; readonly op: CollectionLiteralKind; readonly items: readonly Expr[] }
    | {
        readonly kind: 'binder';
        readonly binder: Binder;
        readonly bindings: readonly BindingNode[];
        readonly condition: Expr | undefined;
        readonly yields: readonly Expr[];
        /** The `x in s` of `[e | x in s & p]`, which is also the first operand of `condition`. */
        readonly generator?: BindingNode;
      }
    | { readonly kind: 'let'; readonly definitions: readonly Definition[]; readonly body: Expr }
    /** A `case` expression if `subject` is defined, and otherwise an `if` with its `else if` arms. */
    | {
        readonly kind: 'choice';
        readonly subject: Expr | undefined;
        readonly arms: readonly Arm[];
        readonly otherwise: Expr | undefined;
      }
    /** A binding domain whose syntax is valid only as a type. */
    | { readonly kind: 'type'; readonly type: TypeNode }
    | { readonly kind: 'prose' }
  );

export type ExprOf<Kind extends Expr['kind']> = Expr & { readonly kind: Kind };

export interface ScenarioNode extends Node {
  /** Undefined for the `others` scenario. */
  readonly test: Expr | undefined;
  readonly defining: Expr;
}

export interface ConditionClauses {
  readonly pre?: Expr;
  readonly post?: Expr;
  readonly locals?: readonly TypedName[];
  readonly scenarios?: readonly ScenarioNode[];
}

export interface StoreUse {
  readonly name: Name;
  readonly isWritable: boolean;
  readonly type: TypeNode | undefined;
}

export type Ports = readonly (readonly TypedName[])[];

export interface DeclarationBodies {
  constant: { readonly value: Expr };
  type: { readonly base: QualifiedName | undefined; readonly type: TypeNode };
  store: { readonly external: boolean; readonly type: TypeNode | undefined };
  invariant: { readonly condition: Expr };
  process: ConditionClauses & {
    readonly inputs: Ports;
    readonly outputs: Ports;
    readonly stores: readonly StoreUse[];
    readonly alias?: QualifiedName;
    readonly explicit?: boolean;
    readonly decom?: Name;
  };
  function: ConditionClauses & {
    readonly parameters: readonly TypedName[];
    readonly result: TypeNode;
    readonly body?: Expr;
  };
  relation: ConditionClauses & { readonly runs: readonly TypedName[] };
}

export type DeclarationKind = keyof DeclarationBodies;
export type Body<Kind extends DeclarationKind> = DeclarationBodies[Kind];

/** A declaration with a syntax error has no `body`. It has `error` instead, and the text of its tokens in `tokenTexts`. */
export interface Declaration<Kind extends DeclarationKind = DeclarationKind> extends Node {
  readonly kind: Kind;
  readonly name: Name;
  readonly body?: Body<Kind>;
  readonly error?: CompileError;
  readonly tokenTexts?: readonly string[];
}

export interface ModuleNode {
  readonly name: Name;
  readonly parent: Name | undefined;
  readonly declarations: readonly Declaration[];
}

export interface FileNode {
  readonly modules: readonly ModuleNode[];
  readonly classes: readonly Name[];
}

function getSubexpressions(expr: Expr): readonly (Expr | undefined)[] {
  switch (expr.kind) {
    case 'operator':
    case 'comparison':
      return expr.operands;
    case 'field':
      return [expr.of];
    case 'apply':
      return [expr.of, ...expr.args];
    case 'modify':
      return [expr.of, ...expr.changes.map(({ value }) => value)];
    case 'display':
      return expr.items;
    case 'binder':
      return [...expr.bindings.map(({ domain }) => domain), expr.condition, ...expr.yields];
    case 'let':
      return [...expr.definitions.map(({ value }) => value), expr.body];
    case 'choice':
      return [expr.subject, ...expr.arms.flatMap(({ tests, result }) => [...tests, result]), expr.otherwise];
    default:
      return [];
  }
}

/**
 * Returns the free occurrences of names in `roots`. The scope of a binder is approximated to include its own domains
 * and definitions. If `includeCallees` is false, the `f` of `f(x)` is omitted.
 */
export function findFreeNames(roots: readonly (Expr | undefined)[], includeCallees: boolean = true): ExprOf<'name'>[] {
  const free: ExprOf<'name'>[] = [];
  const queue = roots.map((expr): [Expr | undefined, readonly string[]] => [expr, []]);
  for (const [expr, bound] of queue) {
    if (!expr) continue;
    if (expr.kind === 'name' && !bound.includes(expr.name.text)) free.push(expr);
    const bindings = expr.kind === 'binder' ? expr.bindings : expr.kind === 'let' ? expr.definitions : [];
    const innerBound = bindings.length > 0 ? [...bound, ...bindings.map(({ name }) => name.text)] : bound;
    const isCalleeOmitted = !includeCallees && expr.kind === 'apply' && expr.of.kind === 'name';
    for (const child of isCalleeOmitted ? expr.args : getSubexpressions(expr)) queue.push([child, innerBound]);
  }
  return free;
}

export function getConjunctNodes(expr: Expr): readonly Expr[] {
  return expr.kind === 'operator' && expr.op === 'and' ? expr.operands.flatMap(getConjunctNodes) : [expr];
}

/**
 * Converts an expression of the form `Name` or `Module.Name` to a qualified name. Returns undefined for any other form.
 */
export function toQualifiedName(expr: Expr): QualifiedName | undefined {
  const { span } = expr;
  if (expr.kind === 'name') return { module: undefined, name: expr.name, span };
  return expr.kind === 'field' && expr.of.kind === 'name'
    ? { module: expr.of.name, name: expr.field, span }
    : undefined;
}
