// The intermediate representation. Types and terms are declared together because they are mutually recursive: a term
// has a type, and the invariants of a type are terms.
import type { Span } from '../../source/source-file.js';
import type { Value } from '../values/value.js';

interface TypeDeclaration {
  /** The declared name of the type in the specification. */
  readonly name?: string;
  /** Unary predicates. A value belongs to the type only if it satisfies all of them. */
  readonly invariants?: readonly Func[];
}

export interface Field {
  readonly name: string;
  readonly type: Type;
}

/**
 * Aliases are expanded, so a recursive type is a cyclic object graph, and a traversal of types needs a depth limit. A
 * string is a `seq` of `char`. A tuple is a record whose fields are named 1, 2 and so on. A type admits `nil` only as a
 * member of a union.
 */
export type Type = TypeDeclaration &
  (
    | { readonly kind: 'int'; readonly min?: 0 | 1 }
    | { readonly kind: 'real' | 'bool' | 'char' | 'given' | 'sign' | 'universal' | 'nil' }
    /** The element type of an empty collection. */
    | { readonly kind: 'never' }
    /** `literals` include their angle brackets, as enumeration values do. */
    | { readonly kind: 'enum'; readonly literals: readonly string[] }
    | { readonly kind: 'set' | 'seq'; readonly of: Type }
    | { readonly kind: 'map'; readonly key: Type; readonly value: Type }
    | { readonly kind: 'record'; readonly fields: readonly Field[]; readonly tuple: boolean }
    | { readonly kind: 'union'; readonly members: readonly Type[] }
  );

/** Variables are compared by identity; `name` is only for display. A free variable ranges over `type`. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
}

/** A pure function. A call is undefined if an argument is, or if an argument or the result is outside its type. */
export interface Func {
  readonly name: string;
  readonly parameters: readonly Variable[];
  readonly result: Type;
  /**
   * Its only free variables are `parameters`. It is assigned after construction, so that functions can be recursive.
   */
  body: Term;
}

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=';

/** Non-strict operators: each has its own rule for undefined operands. `and` and `or` are variadic. */
export type Connective = 'and' | 'or' | 'not' | '=>' | '<=>' | 'if';

/** The built-ins that Vibrato adds to SOFL. `sum`, `min` and `max` take one set or sequence. */
// prettier-ignore
export type LibraryBuiltin =
  | 'sum' | 'min' | 'max' | 'reverse' | 'count' | 'sorted' | 'permutation' | 'ord' | 'chr' | 'lower' | 'upper'
  /** Its second operand is a constant: a valid regular expression. */
  | 'matches'
  /** -1, 0 or 1 as the first string precedes, equals or follows the second. */
  | 'textOrder'
  /** The sequence of the characters between two characters. */
  | 'charRange';

/**
 * SOFL's built-in operators, with SOFL's argument order. Each is undefined if an operand is undefined or has the wrong
 * type.
 */
// prettier-ignore
export type Builtin =
  | Comparison
  | LibraryBuiltin
  | '+' | '-' | '*' | '/' | '**' | 'negate' | 'div' | 'mod' | 'abs' | 'floor'
  /** Integer division that truncates toward zero, as SNL's does. */
  | 'quot'
  | 'inset' | 'card' | 'get' | 'union' | 'inter' | 'diff' | 'subset' | 'psubset' | 'dunion' | 'dinter' | 'power'
  | 'len' | 'index' | 'slice' | 'hd' | 'tl' | 'elems' | 'inds' | 'conc' | 'dconc'
  | 'lookup' | 'dom' | 'rng' | 'domrt' | 'domrb' | 'rngrt' | 'rngrb' | 'override' | 'comp' | 'inverse'
  /**
   * Collection literals. `map` takes alternating keys and values, and is undefined if a key has two different values.
   */
  | 'set' | 'seq' | 'map' | 'setRange' | 'seqRange'
  /** Always undefined. It represents a `case` with no matching arm, or a call that violates a precondition. */
  | 'undefined';

export type Operator = Connective | Builtin;

/** `variable` ranges over the set `domain` or, without one, over its type. `domain` may refer to earlier bindings. */
export interface Binding {
  readonly variable: Variable;
  readonly domain: Term | undefined;
}

/**
 * The kind of a `Bound` term. For `forall`, `exists` and `unique`, `condition` is the body and `yields` is empty. For
 * `set`, `seq` and `map`, `condition` is the filter and `yields` is the element, or the key and the value. For
 * `choose`, `condition` constrains the choice and `yields` is the result, which is undefined if no value satisfies
 * `condition`.
 */
export type Binder = 'forall' | 'exists' | 'unique' | 'set' | 'seq' | 'map' | 'choose';

interface Typed {
  readonly type: Type;
  readonly span?: Span;
}

/** A constant value. `name` is set for a declared constant, and is used only for printing. */
export type Constant = Typed & { readonly kind: 'constant'; readonly value: Value; readonly name?: string };
export type Reference = Typed & { readonly kind: 'variable'; readonly variable: Variable };
export type Operation = Typed & { readonly kind: 'operation'; readonly op: Operator; readonly args: readonly Term[] };
export type Call = Typed & { readonly kind: 'call'; readonly func: Func; readonly args: readonly Term[] };
/** Constructs a record of `type` from `args`, which are the field values in declaration order. */
export type MakeRecord = Typed & { readonly kind: 'record'; readonly args: readonly Term[] };
export type FieldAccess = Typed & { readonly kind: 'field'; readonly of: Term; readonly name: string };
export type Modify = Typed & { readonly kind: 'modify'; readonly of: Term; readonly name: string; readonly to: Term };
export type TypeTest = Typed & { readonly kind: 'is'; readonly of: Term; readonly tested: Type };
/**
 * Equivalent to `body` with `value` substituted for `variable`: an undefined `value` has an effect only where it is
 * used.
 */
export type Let = Typed & {
  readonly kind: 'let';
  readonly variable: Variable;
  readonly value: Term;
  readonly body: Term;
};
export type Bound = Typed & {
  readonly kind: 'bound';
  readonly binder: Binder;
  readonly bindings: readonly Binding[];
  readonly condition: Term;
  readonly yields: readonly Term[];
};
/**
 * Calls `run` with the values of `args`, if all are defined. Used for instrumentation; never printed or sent to the
 * solver.
 */
export type Hook = Typed & {
  readonly kind: 'hook';
  readonly run: (...values: Value[]) => Value | undefined;
  readonly args: readonly Term[];
};

/**
 * Terms are immutable and may share subterms, so they form a directed acyclic graph. Traversals of large terms must
 * memoize by identity.
 */
export type Term =
  Constant | Reference | Operation | Call | MakeRecord | FieldAccess | Modify | TypeTest | Let | Bound | Hook;
