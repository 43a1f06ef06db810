import { TRUE } from '../../logic/terms/build.js';
import type { Func, Variable } from '../../logic/terms/term.js';
import { BOOL, type Type } from '../../logic/terms/type.js';
import { findFreeNames, getConjunctNodes, toQualifiedName, type Expr, type ExprOf, type Name } from '../syntax/tree.js';
import type { SpecificationSymbolTable } from './symbol-table.js';
import type { DeclaredSymbol } from './symbol.js';

/** A conjunct of an invariant that constrains the values of the named type `type`. */
interface TypeInvariant {
  readonly type: DeclaredSymbol;
  readonly parameter: Name;
  readonly condition: Expr;
  readonly func: Func & { parameters: Variable[] };
}

/**
 * Classifies each conjunct of each invariant as a type invariant or a state invariant. It uses only syntax, because
 * types must be complete before any expression is checked.
 */
export class InvariantClassification {
  /** Maps each invariant to its conjuncts that constrain a type. */
  readonly typeInvariants = new Map<DeclaredSymbol, TypeInvariant[]>();
  /** Maps each invariant to its other conjuncts. */
  readonly stateConditions = new Map<DeclaredSymbol, Expr[]>();
  /** Maps each type to its invariant functions, whose bodies are placeholders until the invariant is lowered. */
  readonly funcsByType = new Map<DeclaredSymbol, Func[]>();
  /** Maps each function to the type invariants that call it, directly or transitively. */
  private readonly callers = new Map<DeclaredSymbol, Set<Func>>();

  constructor(private readonly symbolTable: SpecificationSymbolTable) {
    for (const symbol of symbolTable.getSymbolsOfKind('invariant')) {
      this.typeInvariants.set(symbol, []);
      this.stateConditions.set(symbol, []);
      if (symbol.body) this.classifyConjuncts(symbol, symbol.body.condition);
      for (const { type, func, condition } of this.typeInvariants.get(symbol)!) {
        this.funcsByType.getOrInsert(type, []).push(func);
        type.dependencies.add(symbol);
        this.recordCallees(func, symbol, condition);
      }
    }
  }

  private findTypeSymbol(symbol: DeclaredSymbol, domain: Expr): DeclaredSymbol | undefined {
    const path = toQualifiedName(domain);
    if (!path || symbol.module.findSymbol('value', (path.module ?? path.name).text)) return undefined;
    return this.symbolTable.resolveSymbol('type', path, symbol);
  }

  private classifyConjuncts(symbol: DeclaredSymbol, condition: Expr): void {
    for (const expr of getConjunctNodes(condition)) {
      const quantifiesOverTypes =
        expr.kind === 'binder' &&
        expr.binder === 'forall' &&
        expr.bindings.every(({ domain }) => this.findTypeSymbol(symbol, domain));
      if (quantifiesOverTypes)
        for (const conjunct of getConjunctNodes(expr.condition!))
          this.classifyQuantifiedConjunct(symbol, expr, conjunct);
      else this.stateConditions.get(symbol)!.push(expr);
    }
  }

  /**
   * The body of a quantifier extends to the end of the invariant, so the conjunct `condition` may use none of its
   * bindings.
   */
  private classifyQuantifiedConjunct(symbol: DeclaredSymbol, quantifier: ExprOf<'binder'>, condition: Expr): void {
    const names = new Set(findFreeNames([condition]).map(({ name }) => name.text));
    const bindings = quantifier.bindings.filter(({ name }) => names.delete(name.text));
    const usesState = [...names].some((name) => symbol.module.findSymbol('value', name)?.hasKind('store'));
    // A condition that compares two values of a type, such as uniqueness of a key, is not a type invariant: it is false
    // over all values, so the type would be empty.
    const comparesValues = bindings.some(({ domain }) => names.has(toQualifiedName(domain)!.name.text));
    if (bindings.length === 0) this.classifyConjuncts(symbol, condition);
    else if (bindings.length > 1 || usesState || comparesValues)
      this.stateConditions.get(symbol)!.push({ ...quantifier, condition, bindings });
    else {
      const { name, domain } = bindings[0]!;
      const type = this.findTypeSymbol(symbol, domain)!;
      const func = { name: `inv_${type.name}`, parameters: [], result: BOOL, body: TRUE };
      this.typeInvariants.get(symbol)!.push({ type, parameter: name, condition, func });
    }
  }

  private recordCallees(invariant: Func, symbol: DeclaredSymbol, condition: Expr): void {
    const reached = new Map<DeclaredSymbol, (Expr | undefined)[]>([[symbol, [condition]]]);
    for (const [caller, exprs] of reached) {
      for (const { name } of findFreeNames(exprs)) {
        const callee = caller.module.findSymbol('value', name.text);
        if (!callee?.hasKind('function') || !callee.body || reached.has(callee)) continue;
        const { pre, post, body, scenarios = [] } = callee.body;
        reached.set(callee, [pre, post, body, ...scenarios.flatMap(({ test, defining }) => [test, defining])]);
        this.callers.getOrInsert(callee, new Set()).add(invariant);
      }
    }
  }

  /**
   * Returns `type` without its invariants if one of them calls `callee`, because checking the argument of `callee`
   * would recurse infinitely.
   */
  removeInvariantsCalling(callee: DeclaredSymbol, type: Type): Type {
    const callers = this.callers.get(callee);
    return type.invariants?.some((func) => callers?.has(func)) ? { ...type, invariants: undefined } : type;
  }
}
