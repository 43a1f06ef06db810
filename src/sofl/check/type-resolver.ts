import { createFieldAccess, reference } from '../../logic/terms/build.js';
import type { Func, Term, Variable } from '../../logic/terms/term.js';
import {
  BOOL,
  CHAR,
  INT,
  NAT,
  NAT0,
  NIL,
  REAL,
  STRING,
  UNIVERSAL,
  type Field,
  type Type,
} from '../../logic/terms/type.js';
import { createSpellingVariant, CompileError, type DiagnosticCollector } from '../diagnostic-collector.js';
import { MAX_NESTING } from '../limits.js';
import type { Name, QualifiedName, TypedName, TypeNode } from '../syntax/tree.js';
import { requireDistinctNames } from './name-errors.js';
import type { NilInference } from './nil-inference.js';
import type { SpecificationSymbolTable } from './symbol-table.js';
import type { DeclaredSymbol } from './symbol.js';
import { joinTypes } from './type-algebra.js';

// prettier-ignore
const BASIC_TYPES_BY_NAME: ReadonlyMap<string, Type> = new Map<string, Type>([
  ['nat0', NAT0], ['nat', NAT], ['int', INT], ['real', REAL], ['bool', BOOL], ['char', CHAR], ['string', STRING],
  ['sign', { kind: 'sign' }], ['given', { kind: 'given' }], ['universal', UNIVERSAL], ['nil', NIL],
]);
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['boolean', 'bool'],
  ['signal', 'sign'],
  ['integer', 'int'],
]);

/**
 * Returns true if `target` is reachable from `start` through `getSuccessors`, or if the search exceeds `MAX_NESTING`
 * levels.
 */
function canReach(target: Type, start: readonly Type[], getSuccessors: (type: Type) => readonly Type[]): boolean {
  let level = new Set(start);
  for (let depth = 0; level.size > 0; depth++) {
    if (level.has(target) || depth > MAX_NESTING) return true;
    level = new Set([...level].flatMap(getSuccessors));
  }
  return false;
}

/** Lifts `func`, an invariant of the record type with `baseFields`, to the subtype with `fields`. */
function liftInvariantToSubtype(func: Func, baseFields: readonly Field[], fields: readonly Field[]): Func {
  const parameter: Variable = { name: 'whole', type: { kind: 'record', tuple: false, fields } };
  const baseRecord: Term = {
    kind: 'record',
    type: { kind: 'record', tuple: false, fields: baseFields },
    args: baseFields.map((field) => createFieldAccess(reference(parameter), field)),
  };
  return {
    name: func.name,
    parameters: [parameter],
    result: BOOL,
    body: { kind: 'call', func, args: [baseRecord], type: BOOL },
  };
}

/**
 * Resolves type syntax to types. A declared type with an error resolves to `universal`, so that its uses report no
 * further errors.
 */
export class TypeResolver {
  private readonly namedTypes = new Map<DeclaredSymbol, Type>();
  private readonly enumerations = new Map<string, Type>();

  constructor(
    private readonly symbolTable: SpecificationSymbolTable,
    private readonly nilInference: NilInference,
    private readonly diagnostics: DiagnosticCollector,
  ) {}

  /**
   * Resolves all type declarations. Each named type is allocated first and then mutated, which allows recursive types
   * and forward references.
   */
  declareTypes(invariants: ReadonlyMap<DeclaredSymbol, readonly Func[]>): void {
    const symbols = this.symbolTable.getSymbolsOfKind('type');
    for (const symbol of symbols) this.namedTypes.set(symbol, { kind: 'universal', name: symbol.name });
    const updateType = (symbol: DeclaredSymbol, properties: object): Type =>
      Object.assign(this.namedTypes.get(symbol)!, properties, { name: symbol.name });
    const parents = new Map<DeclaredSymbol, DeclaredSymbol>();
    for (const symbol of symbols) {
      if (!symbol.body) continue;
      const { type, base } = symbol.body;
      const path = base ?? (type.kind === 'named' ? type.path : undefined);
      const parent = path && this.symbolTable.resolveSymbol('type', path, symbol);
      if (parent) parents.set(symbol, parent);
      else if (base) symbol.reportError(this.symbolTable.createUnresolvedError('type', 'type', base, symbol));
      if (parent && !base) continue;
      const structure = this.resolveType(type, symbol);
      this.nilInference.registerTarget(updateType(symbol, structure), this.nilInference.getDeclarationNode(structure));
    }
    const declaredStructures = new Map(
      symbols.map((symbol): [DeclaredSymbol, Type] => [symbol, { ...this.namedTypes.get(symbol)! }]),
    );
    for (const symbol of symbols)
      symbol.runWithRecovery(undefined, () =>
        updateType(symbol, this.getInheritedProperties(symbol, parents, declaredStructures, invariants)),
      );
    for (const symbol of symbols) this.breakCycles(symbol);
  }

  /** Returns the properties that the alias or subtype `symbol` inherits from its base types. */
  private getInheritedProperties(
    symbol: DeclaredSymbol<'type'>,
    parents: ReadonlyMap<DeclaredSymbol, DeclaredSymbol>,
    declaredStructures: ReadonlyMap<DeclaredSymbol, Type>,
    invariants: ReadonlyMap<DeclaredSymbol, readonly Func[]>,
  ): object {
    const ancestry = [symbol];
    while (parents.has(ancestry[0]!)) {
      if (ancestry.unshift(parents.get(ancestry[0]!) as DeclaredSymbol<'type'>) > MAX_NESTING)
        throw this.createCircularTypeError(symbol);
    }
    const isAlias = (type: DeclaredSymbol<'type'>): boolean => parents.has(type) && !type.body?.base;
    const root = ancestry.findLastIndex((type) => !isAlias(type));
    const ownInvariants = ancestry.slice(root).flatMap((type) => invariants.get(type) ?? []);
    const structures = ancestry.filter((type) => !isAlias(type)).map((type) => declaredStructures.get(type)!);
    const { nilInference } = this;
    nilInference.registerTarget(
      this.namedTypes.get(symbol)!,
      nilInference.getDeclarationNode(this.namedTypes.get(ancestry[root]!)),
    );
    const properties = { ...structures.at(-1), ...(ownInvariants.length > 0 && { invariants: ownInvariants }) };
    if (structures.length === 1) return properties;
    if (structures.some(({ kind }) => kind === 'universal')) return UNIVERSAL;
    const { span } = ancestry[root]!.body!.base!;
    if (structures.some((type) => type.kind !== 'record' || type.tuple)) {
      throw new CompileError(
        'bad-base-type',
        'only a composed type can extend another, which must be composed too',
        span,
      );
    }
    const fields = structures.flatMap((type) => (type.kind === 'record' ? type.fields : []));
    requireDistinctNames(
      fields.map(({ name }) => ({ text: name, span })),
      'a field',
    );
    const getFieldsUpTo = (end: number): Field[] =>
      ancestry
        .slice(0, end + 1)
        .flatMap((type) => (isAlias(type) ? [] : (declaredStructures.get(type) as Type & { kind: 'record' }).fields));
    const baseInvariants = ancestry
      .slice(0, root)
      .flatMap((base, i) =>
        (invariants.get(base) ?? []).map((func) => liftInvariantToSubtype(func, getFieldsUpTo(i), fields)),
      );
    return {
      ...properties,
      fields,
      ...(baseInvariants.length > 0 && { invariants: [...baseInvariants, ...ownInvariants] }),
    };
  }

  private createCircularTypeError({ name, declaration }: DeclaredSymbol): CompileError {
    const message = `type ${name} is defined by itself, or through more than ${MAX_NESTING} other names`;
    return new CompileError('circular-type', message, declaration.name.span);
  }

  private breakCycles(symbol: DeclaredSymbol): void {
    const type = this.namedTypes.get(symbol)!;
    const getDirectMembers = (candidate: Type): readonly Type[] =>
      candidate.kind === 'union' ? candidate.members : [];
    if (canReach(type, getDirectMembers(type), getDirectMembers)) {
      symbol.reportError(this.createCircularTypeError(symbol));
      Object.assign(type, UNIVERSAL);
    }
    // A record that contains itself through required fields has a finite value only if that field is nullable.
    const getFieldTypes = (candidate: Type): Type[] =>
      candidate.kind === 'record' ? candidate.fields.map((field) => field.type) : [];
    for (const field of type.kind === 'record' ? type.fields : []) {
      if (canReach(type, [field.type], getFieldTypes)) this.nilInference.markNullable(field, field.type);
    }
  }

  getDeclaredType(symbol: DeclaredSymbol): Type {
    return this.namedTypes.get(symbol)!;
  }

  /** Resolves `path` to a declared or basic type, and records the dependency in `dependent`. */
  findType(path: Omit<QualifiedName, 'span'>, dependent: DeclaredSymbol): Type | undefined {
    const symbol = this.symbolTable.resolveSymbol('type', path, dependent);
    if (!path.module)
      this.symbolTable.index?.addContext(path.name.span, () =>
        [...BASIC_TYPES_BY_NAME.keys()].map((name) => ({ name, kind: 'type' })),
      );
    if (symbol || path.module) return symbol && this.namedTypes.get(symbol);
    const { text, span } = path.name;
    const standard = SYNONYMS.get(text.toLowerCase()) ?? text.toLowerCase();
    if (BASIC_TYPES_BY_NAME.has(standard) && standard !== text) {
      const code = SYNONYMS.has(text.toLowerCase()) ? 'type-spelling' : 'keyword-case';
      this.diagnostics.addVariant(createSpellingVariant(code, text, standard), span);
    }
    return BASIC_TYPES_BY_NAME.get(standard);
  }

  createUnresolvedError(path: QualifiedName, dependent: DeclaredSymbol): CompileError {
    return this.symbolTable.createUnresolvedError('type', 'type', path, dependent, [...BASIC_TYPES_BY_NAME.keys()]);
  }

  /** Returns the join of the enumerations that declare `literal`, if any. */
  getLiteralType(literal: string): Type | undefined {
    return this.enumerations.get(literal);
  }

  private declareEnumeration(names: readonly Name[]): Type {
    const type: Type = { kind: 'enum', literals: [...new Set(names.map(({ text }) => `<${text}>`))] };
    for (const name of names) this.symbolTable.index?.addDeclaration(name, `<${name.text}>`, 'literal', type);
    const joined = new Map<Type | undefined, Type>([[undefined, type]]);
    for (const literal of type.literals) {
      const existing = this.enumerations.get(literal);
      this.enumerations.set(
        literal,
        joined.getOrInsertComputed(existing, () => joinTypes([existing!, type])),
      );
    }
    return type;
  }

  /** Resolves the parameter or field `node`. Its type includes `nil` if it was inferred to be nullable. */
  resolveVariable(
    node: TypedName,
    dependent: DeclaredSymbol,
    kind: 'variable' | 'field' = 'variable',
  ): Variable & Field {
    const { nilInference } = this;
    const variable = nilInference.registerTarget(
      { name: node.name.text, type: nilInference.applyNullability(node, this.resolveType(node.type, dependent)) },
      node,
    );
    this.symbolTable.index?.addDeclaration(node.name, variable, kind, variable.type);
    return variable;
  }

  resolveType(node: TypeNode, dependent: DeclaredSymbol): Type {
    return dependent.runWithRecovery(UNIVERSAL, (): Type => {
      const { nilInference } = this;
      const resolveElementType = (of: TypeNode): Type =>
        nilInference.applyNullability(of, this.resolveType(of, dependent));
      switch (node.kind) {
        case 'named': {
          const type = this.findType(node.path, dependent);
          if (!type) throw this.createUnresolvedError(node.path, dependent);
          return type;
        }
        case 'enum':
          return this.declareEnumeration(node.literals);
        case 'set':
        case 'seq':
          return nilInference.registerTarget({ kind: node.kind, of: resolveElementType(node.of) }, node.of);
        case 'map':
          return nilInference.registerTarget(
            { kind: 'map', key: this.resolveType(node.key, dependent), value: resolveElementType(node.value) },
            node.value,
          );
        case 'record':
          requireDistinctNames(
            node.fields.map(({ name }) => name),
            'a field',
          );
          return {
            kind: 'record',
            tuple: false,
            fields: node.fields.map((field) => this.resolveVariable(field, dependent, 'field')),
          };
        case 'product': {
          const fields = node.members.map((member, i) =>
            nilInference.registerTarget({ name: `${i + 1}`, type: resolveElementType(member) }, member),
          );
          return { kind: 'record', tuple: true, fields };
        }
        case 'union':
          return { kind: 'union', members: node.members.map((member) => this.resolveType(member, dependent)) };
      }
    });
  }
}
