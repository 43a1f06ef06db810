// Hash-consing (value numbering) of terms.
import { printTerm } from './print.js';
import type { Term } from './term.js';
import { getChildren, getFreeVariables, getReachableTerms } from './traverse.js';
import { getValueKey } from '../values/value.js';

/** Assigns the same id to structurally equal terms over the same variables and functions. */
export class TermInterner {
  private readonly idsByKey = new Map<unknown, number>();
  private readonly idsByTerm = new Map<Term, number>();

  /**
   * `binderEquality` selects how terms that bind variables are compared: by printed text or, much more cheaply, by
   * identity.
   */
  constructor(private readonly binderEquality: 'text' | 'identity' = 'text') {}

  getId(term: Term): number {
    if (!this.idsByTerm.has(term)) this.idsByTerm.set(term, this.internKey(`${term.kind} ${this.computeKey(term)}`));
    return this.idsByTerm.get(term)!;
  }

  private internKey(key: unknown): number {
    return this.idsByKey.getOrInsert(key, this.idsByKey.size);
  }

  private computeKey(term: Term): string {
    if (term.kind === 'bound' || term.kind === 'let') {
      if (this.binderEquality === 'identity') return String(this.internKey(term));
      // Two copies of a binder bind distinct `Variable` objects, so they are matched by their printed text.
      const subtermIds = [...getReachableTerms(term)].flatMap((subterm) =>
        subterm.kind === 'constant' ? this.getId(subterm) : this.internKey(getNodeLabel(subterm, true)),
      );
      return `${[...getFreeVariables(term)].map((freeVariable) => this.internKey(freeVariable)).join()} ${[...new Set(subtermIds)].join()} ${printTerm(term)}`;
    }
    const label = term.kind === 'constant' ? getValueKey(term.value) : this.internKey(getNodeLabel(term, false));
    return [label, ...getChildren(term).map((child) => this.getId(child))].join();
  }
}

/** Returns the data that distinguishes `term` from other nodes with the same kind and children. */
function getNodeLabel(term: Term, ignoreVariableIdentity: boolean): unknown {
  switch (term.kind) {
    case 'variable':
      return ignoreVariableIdentity || term.variable;
    case 'operation':
      return term.op;
    case 'call':
      return term.func;
    case 'field':
    case 'modify':
      return term.name;
    case 'is':
      return term.tested;
    case 'hook':
      return term;
    default:
      return term.kind === 'record' ? term.type : term.kind;
  }
}
