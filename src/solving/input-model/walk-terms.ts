import type { Func, Term } from '../../logic/terms/term.js';
import { getChildren } from '../../logic/terms/traverse.js';
import type { ProvenanceScope } from './provenance-scope.js';

const MAX_VISITS = 50_000;

/**
 * Calls `visit` on each subterm of `root` in each scope where it is evaluated, entering calls but not recursive ones.
 * `visit` may return the subterms to descend into. Returns false if a recursive call or `MAX_VISITS` cut the traversal
 * short.
 */
export function walkTerms(
  root: Term,
  outermost: ProvenanceScope,
  visit: (term: Term, scope: ProvenanceScope) => readonly Term[] | void,
): boolean {
  const activeFunctions = new Set<Func>();
  let visitCount = 0;
  let isComplete = true;
  const walkTerm = (term: Term, scope: ProvenanceScope): void => {
    if (++visitCount > MAX_VISITS) return;
    const selectedChildren = visit(term, scope);
    const inner = term.kind === 'bound' ? scope.addBindings(term.bindings) : scope;
    for (const child of selectedChildren ?? (term.kind === 'let' ? [term.value] : getChildren(term)))
      walkTerm(child, inner);
    const func = term.kind === 'call' ? term.func : undefined;
    if (func && activeFunctions.has(func)) isComplete = false;
    else if (func) {
      activeFunctions.add(func);
      walkTerm(...scope.inlineTerm(term)!);
      activeFunctions.delete(func);
    } else if (term.kind === 'let' || (selectedChildren && term.kind === 'variable')) {
      const body = scope.inlineTerm(term);
      if (body) walkTerm(...body);
    }
  };
  walkTerm(root, outermost);
  return isComplete && visitCount <= MAX_VISITS;
}
