import type { Term, Variable } from '../../../logic/terms/term.js';
import { getFreeVariables } from '../../../logic/terms/traverse.js';
import { chargeEncodingSteps } from '../formulas/formula.js';
import type { SymbolicValue } from './symbolic-value.js';

/**
 * Maps variables to symbolic values. Each term is encoded once, in the outermost scope that binds all its free
 * variables.
 */
export class EncodingScope {
  private readonly cache = new Map<Term, SymbolicValue>();

  constructor(
    private readonly translateTerm: (term: Term, scope: EncodingScope) => SymbolicValue,
    private readonly values: ReadonlyMap<Variable, SymbolicValue>,
    private readonly outer?: EncodingScope,
  ) {}

  bindVariables(values: Iterable<readonly [Variable, SymbolicValue]>): EncodingScope {
    return new EncodingScope(this.translateTerm, new Map(values), this);
  }

  lookUpVariable(variable: Variable): SymbolicValue {
    const value = this.values.get(variable) ?? this.outer?.lookUpVariable(variable);
    if (!value) throw new Error(`The variable ${variable.name} is free but is not being solved for`);
    return value;
  }

  encodeTerm(term: Term): SymbolicValue {
    let value = this.cache.get(term);
    if (value) return value;
    chargeEncodingSteps(1);
    value = this.outer && !this.bindsFreeVariable(term) ? this.outer.encodeTerm(term) : this.translateTerm(term, this);
    this.cache.set(term, value);
    return value;
  }

  private bindsFreeVariable(term: Term): boolean {
    const free = getFreeVariables(term);
    for (const variable of this.values.keys()) if (free.has(variable)) return true;
    return false;
  }
}
