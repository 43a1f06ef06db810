import { and, reference, TRUE } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getFreeVariables } from '../../logic/terms/traverse.js';
import { CompileError } from '../diagnostic-collector.js';
import type { StoreGroup } from '../specification.js';
import { findFreeNames, type Expr } from '../syntax/tree.js';
import { evaluateClosedTerm } from './constants.js';
import type { CheckContext } from './context.js';
import type { InvariantClassification } from './invariant-classification.js';
import { resolveAsType } from './lower-binders.js';
import { ExpressionScope } from './lower-expression.js';
import type { Scope } from './scope.js';
import type { DeclaredSymbol } from './symbol.js';
import { requireFiniteDomains } from './total-application.js';

/** A conjunct of a state invariant. The free variables of `term` are the variables of `stores`. */
export interface StateInvariant {
  readonly term: Term;
  readonly stores: readonly DeclaredSymbol<'store'>[];
}

/** Returns true if `expr` names no store, and its undeclared names are all parameters of the module's processes. */
function isOverDataFlows(scope: Scope, expr: Expr): boolean {
  const { module } = scope.symbol;
  const undeclaredNames = findFreeNames([expr], false).filter(
    (use) => scope.isUndeclared(use.name) && !resolveAsType(scope, use),
  );
  const isParameter = (text: string): boolean =>
    module.names.process
      .values()
      .some(
        (process) =>
          process.hasKind('process') &&
          process.body !== undefined &&
          [...process.body.inputs, ...process.body.outputs].flat().some(({ name }) => name.text === text),
      );
  return (
    undeclaredNames.length > 0 &&
    undeclaredNames.every(({ name }) => isParameter(name.text)) &&
    !findFreeNames([expr]).some(({ name }) => module.findSymbol('value', name.text)?.hasKind('store'))
  );
}

export class InvariantChecker {
  private readonly groupsByStore = new Map<DeclaredSymbol, StoreGroup>();
  private readonly byStore = new Map<DeclaredSymbol, StateInvariant[]>();

  constructor(
    private readonly context: CheckContext,
    private readonly classification: InvariantClassification,
  ) {}

  lowerDeclaration(symbol: DeclaredSymbol<'invariant'>): void {
    const { context } = this;
    for (const { type, parameter, condition, func } of this.classification.typeInvariants.get(symbol)!) {
      const variable = {
        name: parameter.text,
        type: { ...context.types.getDeclaredType(type), invariants: undefined },
      };
      context.index?.addDeclaration(parameter, variable, 'variable', variable.type);
      func.parameters.push(variable);
      func.body = new ExpressionScope(context, symbol).bindVariables([variable]).lowerPredicate(condition, TRUE);
      requireFiniteDomains(func.body);
    }
    for (const expr of this.classification.stateConditions.get(symbol)!) this.lowerStateInvariant(symbol, expr);
    if (symbol.status === 'informal') {
      context.diagnostics.addDiagnostic(
        'warning',
        'informal-invariant',
        'this invariant is prose, so test cases need not satisfy it',
        symbol.declaration.span,
      );
      symbol.module.ignoredInvariants.push(symbol.declaration.span);
      symbol.untestableReason = undefined;
    }
  }

  private lowerStateInvariant(symbol: DeclaredSymbol, expr: Expr): void {
    const { context } = this;
    const stores = new Map<Variable, DeclaredSymbol<'store'>>();
    const scope = new ExpressionScope(context, symbol, {
      resolveStore: (store, { old, span }) => {
        if (old)
          throw new CompileError(
            'old-value-in-invariant',
            "an invariant refers to a single state, so it cannot use '~'",
            span,
          );
        stores.set(context.storeVariables.getVariable(store), store);
        return reference(context.storeVariables.getVariable(store));
      },
    });
    if (isOverDataFlows(scope, expr)) {
      const message = 'this invariant is on the inputs or outputs of a process, not on stores, so it is ignored';
      const hint = "state it in the 'pre' or 'post' of that process, or with ports";
      symbol.module.ignoredInvariants.push(expr.span);
      return context.diagnostics.addDiagnostic('warning', 'data-flow-invariant', message, expr.span, hint);
    }
    const term = scope.lowerPredicate(expr, TRUE);
    if (symbol.untestableReason) return;
    requireFiniteDomains(term);
    const invariant = { term, stores: [...getFreeVariables(term)].map((variable) => stores.get(variable)!) };
    for (const store of invariant.stores) {
      store.dependencies.add(symbol);
      this.byStore.getOrInsert(store, []).push(invariant);
    }
    if (stores.size > 0) return;
    if (term.kind === 'bound' && term.bindings.some(({ domain }) => !domain)) {
      const message = 'this invariant is neither on a store nor on single values of a named type, so it has no effect';
      context.diagnostics.addDiagnostic(
        'warning',
        'unused-invariant',
        message,
        expr.span,
        "quantify over a store's members instead",
      );
    } else if (context.scheduler.lowerDependencies(symbol) && evaluateClosedTerm(term) === false) {
      context.diagnostics.addDiagnostic(
        'warning',
        'false-invariant',
        'this invariant is false in every state',
        expr.span,
      );
    }
  }

  /**
   * Makes the stores that an invalid invariant mentions depend on it. If it mentions no store, uses the types that it
   * mentions, or else all stores of its module.
   */
  linkInvalidInvariants(): void {
    for (const symbol of this.context.symbolTable.getSymbolsOfKind('invariant')) {
      if (!symbol.untestableReason) continue;
      const names =
        symbol.declaration.tokenTexts ?? findFreeNames([symbol.body!.condition]).map(({ name }) => name.text);
      const stores = names
        .flatMap((word) => symbol.module.findSymbol('value', word) ?? [])
        .filter((candidate) => candidate.hasKind('store'));
      const types = names.flatMap((word) => symbol.module.findSymbol('type', word) ?? []);
      const moduleStores = [...symbol.module.names.value.values()].filter((candidate) => candidate.hasKind('store'));
      for (const dependent of [stores, types, moduleStores].find(({ length }) => length > 0) ?? [])
        dependent.dependencies.add(symbol);
    }
  }

  /** Returns the group of `store`. All stores of a group get the same object. */
  getStoreGroup(store: DeclaredSymbol<'store'>): StoreGroup {
    if (!this.groupsByStore.has(store)) {
      const connected = this.findConnectedInvariants([store]);
      const stores = [...new Set([store, ...connected.flatMap((invariant) => invariant.stores)])];
      const variables = stores.map((member) => this.context.storeVariables.getVariable(member));
      const group = { variables, invariant: and(...connected.map(({ term }) => term)) };
      for (const member of stores) this.groupsByStore.set(member, group);
    }
    return this.groupsByStore.get(store)!;
  }

  /**
   * Returns the state invariants that are transitively connected to `listedStores` through shared stores, in source
   * order.
   */
  findConnectedInvariants(listedStores: readonly DeclaredSymbol[]): StateInvariant[] {
    const stores = new Set(listedStores);
    const connected = new Set<StateInvariant>();
    for (const store of stores) {
      for (const invariant of this.byStore.get(store) ?? []) {
        if (!connected.has(invariant)) for (const other of invariant.stores) stores.add(other);
        connected.add(invariant);
      }
    }
    return [...connected].sort((a, b) => a.term.span!.start - b.term.span!.start);
  }
}
