import { and, constant, numeral, operation, or, reference } from '../../logic/terms/build.js';
import { printType } from '../../logic/terms/print.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { BOOL, getUnionMembers, NEVER, UNIVERSAL } from '../../logic/terms/type.js';
import { subtract, type Num } from '../../logic/values/number.js';
import type { Span } from '../../source/source-file.js';
import { createSpellingVariant, CompileError } from '../diagnostic-collector.js';
import { MAX_DEPTH, MAX_ITEMS } from '../limits.js';
import type { VisibleName } from '../source-index.js';
import { isUnspacedScript } from '../syntax/prose.js';
import { toQualifiedName, type Expr, type ExprOf, type Name, type QualifiedName } from '../syntax/tree.js';
import type { CheckContext } from './context.js';
import { getDeclaredNames, indexExpression, indexField } from './index-names.js';
import { getBuiltinNames, lowerCall, lowerApply, lowerModify, selectField } from './lower-application.js';
import { lowerBinder, lowerConditional, lowerConjuncts, lowerLet } from './lower-binders.js';
import { lowerComparison } from './lower-comparison.js';
import { createNotAStoreError } from './name-errors.js';
import { applyBuiltin, createBoundTest, type TypedBuiltin } from './operators.js';
import type { ClauseEnvironment, MissingBranchValue, Scope } from './scope.js';
import { lowerCharacterRange } from './standard-library.js';
import type { DeclaredSymbol } from './symbol.js';
import { joinTypes, hasTypeOverlap } from './type-algebra.js';

/** The expression depth charged for resolving a forward reference, which uses about as much stack as this many levels. */
const LEVELS_PER_CONSTANT = 4;

/** The implementation of `Scope`. It dispatches on the kind of each expression. */
export class ExpressionScope implements Scope {
  constructor(
    readonly context: CheckContext,
    readonly symbol: DeclaredSymbol,
    readonly environment: ClauseEnvironment = {},
    private readonly boundVariables: ReadonlyMap<string, Variable> = new Map(),
  ) {}

  bindVariables(variables: readonly Variable[]): Scope {
    const boundVariables = new Map(this.boundVariables);
    for (const variable of variables) boundVariables.set(variable.name, variable);
    return new ExpressionScope(this.context, this.symbol, this.environment, boundVariables);
  }

  getVariableNames(): string[] {
    return [...this.boundVariables.keys(), ...(this.environment.names ?? [])];
  }

  private getVisibleNames(): VisibleName[] {
    const kind = 'variable';
    return [
      ...this.getVariableNames().map((name): VisibleName => ({
        name,
        kind,
        type: this.boundVariables.get(name)?.type,
      })),
      ...getDeclaredNames(this.symbol.module, 'value'),
      ...getBuiltinNames().map((name): VisibleName => ({ name, kind: 'function' })),
    ];
  }

  hasVariable(name: string): boolean {
    return this.boundVariables.has(name) || this.environment.names?.includes(name) === true;
  }

  isValueName({ text }: Name): boolean {
    const declared = this.symbol.module.findSymbol('value', text);
    return this.hasVariable(text) || (declared !== undefined && !declared.hasKind('function'));
  }

  isUndeclared(name: Name): boolean {
    const { text } = name;
    const callable = this.symbol.module.findSymbol('value', text) ?? this.symbol.module.findSymbol('process', text);
    return !this.isValueName(name) && !callable;
  }

  runAtDepth<T>(levels: number, span: Span, lower: () => T): T {
    try {
      this.increaseDepth(levels, span);
      return lower();
    } finally {
      this.context.depth -= levels;
    }
  }

  private increaseDepth(levels: number, span: Span): void {
    if ((this.context.depth += levels) <= MAX_DEPTH) return;
    const hint = 'move part of it into a function';
    throw new CompileError('too-deep', `this expression has more than ${MAX_DEPTH} levels`, span, hint);
  }

  requireItemLimit<T extends { readonly span: Span }>(items: readonly T[]): readonly T[] {
    if (items.length <= MAX_ITEMS) return items;
    throw new CompileError('too-long', `this list has more than ${MAX_ITEMS} items`, items[MAX_ITEMS]!.span);
  }

  lowerExpressions(exprs: readonly Expr[]): Term[] {
    const terms: Term[] = [];
    for (const expr of this.requireItemLimit(exprs)) terms.push(this.lowerExpression(expr));
    return terms;
  }

  lowerPredicate(expr: Expr, missingBranch?: MissingBranchValue): Term {
    return this.symbol.runWithRecovery(operation('undefined', BOOL), () => {
      const isProse = expr.kind === 'name' && isUnspacedScript(expr.name.text) && this.isUndeclared(expr.name);
      const term = this.lowerExpression(isProse ? { kind: 'prose', span: expr.span } : expr, missingBranch);
      if (getUnionMembers(term.type).some(({ kind }) => kind === 'sign'))
        return { ...createBoundTest(term), span: expr.span };
      if (hasTypeOverlap(term.type, BOOL) && term.type.kind !== 'nil') return term;
      throw new CompileError('not-a-predicate', `expected a condition, but this is ${printType(term.type)}`, expr.span);
    });
  }

  lowerExpression(expr: Expr, missingBranch?: MissingBranchValue): Term {
    try {
      this.increaseDepth(1, expr.span);
      const { index } = this.context;
      index?.addContext(expr.kind === 'name' ? expr.name.span : expr.span, () => this.getVisibleNames());
      const term = { ...this.lowerByKind(expr, missingBranch), span: expr.span };
      if (index) indexExpression(index, expr, term);
      return term;
    } finally {
      this.context.depth--;
    }
  }

  private lowerByKind(expr: Expr, missingBranch: MissingBranchValue): Term {
    switch (expr.kind) {
      case 'literal':
        return constant(
          expr.value,
          (expr.type.kind === 'enum' && this.context.types.getLiteralType(expr.value as string)) || expr.type,
        );
      case 'name':
        return this.lowerName(expr);
      case 'operator':
        return this.lowerOperator(expr, missingBranch);
      case 'comparison':
        return lowerComparison(this, expr);
      case 'field':
        return this.lowerField(expr);
      case 'apply':
        return lowerApply(this, expr);
      case 'modify':
        return lowerModify(this, expr);
      case 'display':
        return this.lowerCollectionLiteral(expr);
      case 'binder':
        return lowerBinder(this, expr, missingBranch);
      case 'let':
        return lowerLet(this, expr, missingBranch);
      case 'choice':
        return lowerConditional(this, expr, missingBranch);
      case 'type':
        throw new CompileError('type-as-value', 'a type cannot be used as a value', expr.span);
      case 'prose':
        this.symbol.markUntestable({ kind: 'prose', span: expr.span });
        return operation('undefined', NEVER);
    }
  }

  private lowerName(expr: ExprOf<'name'>): Term {
    const variable = this.boundVariables.get(expr.name.text);
    if (variable && expr.old) throw createNotAStoreError(expr.name);
    if (variable) return reference(variable);
    return this.hasVariable(expr.name.text)
      ? this.environment.resolveVariable!(expr)
      : this.lowerSymbolReference(toQualifiedName(expr)!, expr.old);
  }

  private lowerSymbolReference(path: QualifiedName, old: boolean): Term {
    const { context, symbol, environment } = this;
    const { name, span } = path;
    const found = context.symbolTable.resolveSymbol('value', path, symbol);
    if (found?.hasKind('store')) {
      if (environment.resolveStore) return environment.resolveStore(found, { old, span });
      throw new CompileError(
        'store-out-of-place',
        `${symbol.label} cannot use the store '${name.text}'`,
        span,
        'only processes and invariants can access stores',
      );
    }
    if (found && old) throw createNotAStoreError(name);
    if (found?.hasKind('constant'))
      return this.runAtDepth(LEVELS_PER_CONSTANT, span, () => context.references.getConstantTerm(found, span));
    if (found?.hasKind('function')) return lowerCall(this, context.references.getFunction(found), [], span);
    const enumeration = !path.module && context.types.getLiteralType(`<${name.text}>`);
    if (enumeration) {
      context.diagnostics.addVariant(createSpellingVariant('bare-literal', name.text, `<${name.text}>`), span);
      return constant(`<${name.text}>`, enumeration);
    }
    // The name may be a literal of an enumeration whose declaration has a syntax error.
    const unparsedType = context.symbolTable
      .getSymbolsOfKind('type')
      .find(({ declaration }) => declaration.tokenTexts?.includes(name.text));
    if (unparsedType) {
      symbol.dependencies.add(unparsedType);
      return operation('undefined', UNIVERSAL);
    }
    if (context.symbolTable.resolveSymbol('type', path, symbol))
      throw new CompileError('type-as-value', `'${name.text}' is a type, not a value`, span);
    throw context.symbolTable.createUnresolvedError('value', 'name', path, symbol, [
      ...this.getVariableNames(),
      'true',
      'false',
    ]);
  }

  private lowerField(expr: ExprOf<'field'>): Term {
    const { of, field } = expr;
    if (of.kind === 'name') {
      const { text } = of.name;
      if (this.environment.namesAreRuns && this.hasVariable(text) && !this.boundVariables.has(text))
        return this.environment.resolveVariable!(of, field);
      if (!this.isValueName(of.name) && this.context.symbolTable.findModule(text))
        return this.lowerSymbolReference(toQualifiedName(expr)!, of.old);
    }
    const record = this.lowerExpression(of);
    if (this.context.index) indexField(this.context.index, record.type, field);
    return selectField(record, field);
  }

  private lowerOperator({ op, operands, span }: ExprOf<'operator'>, missingBranch: MissingBranchValue): Term {
    const [left, right] = operands as [Expr, Expr];
    switch (op) {
      case 'and':
        return and(...lowerConjuncts(this, this.requireItemLimit(operands), missingBranch));
      case 'or':
        return or(...this.requireItemLimit(operands).map((operand) => this.lowerPredicate(operand, missingBranch)));
      case 'not':
        return operation(op, BOOL, this.lowerPredicate(left));
      case '=>':
      case '<=>':
        return this.runAtDepth(2, span, () =>
          operation(
            op,
            BOOL,
            this.lowerPredicate(left),
            this.lowerPredicate(right, op === '=>' ? missingBranch : undefined),
          ),
        );
      case 'undefined':
        return operation(op, NEVER);
      default:
        if (op === 'negate' && left.kind === 'literal' && (left.type.kind === 'int' || left.type.kind === 'real')) {
          return numeral(subtract(0, left.value as Num));
        }
        return applyBuiltin(op === 'rem' ? 'mod' : (op as TypedBuiltin), this.lowerExpressions(operands), span);
    }
  }

  private lowerCollectionLiteral({ op, items, span }: ExprOf<'display'>): Term {
    const terms = this.lowerExpressions(items);
    const types = terms.map(({ type }) => type);
    if (op === 'set' || op === 'seq') return operation(op, { kind: op, of: joinTypes(types) }, ...terms);
    if (op !== 'map') return lowerCharacterRange(op, terms) ?? applyBuiltin(op, terms, span);
    const [key, value] = [0, 1].map((side) => joinTypes(types.filter((_, i) => i % 2 === side)));
    return operation(op, { kind: op, key: key!, value: value! }, ...terms);
  }
}
