import { letIn, reference } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getChildren, getReachableTerms, mapChildren } from '../../logic/terms/traverse.js';

/** Repeated subterms of up to this many nodes are more readable inline than bound to a name. */
const MAX_REPEATED_SIZE = 24;

/**
 * Common subexpression elimination: binds large repeated subterms of `root` with `let`. Without it, the printed size
 * can double with each loop iteration.
 */
export function extractCommonSubterms(root: Term): Term {
  const useCounts = new Map<Term, number>();
  for (const term of getReachableTerms(root))
    for (const child of getChildren(term)) useCounts.set(child, (useCounts.get(child) ?? 0) + 1);
  const bindings: (readonly [Variable, Term])[] = [];
  const cache = new Map<Term, Term>();
  const sizes = new Map<Term, number>();
  const rewriteTerm = (term: Term): Term => {
    if (cache.has(term)) return cache.get(term)!;
    let result = mapChildren(term, rewriteTerm);
    sizes.set(
      result,
      getChildren(result).reduce((sum, child) => sum + (sizes.get(child) ?? 1), 1),
    );
    if (sizes.get(result)! > MAX_REPEATED_SIZE && (useCounts.get(term) ?? 0) > 1) {
      const variable = { name: `part_${bindings.length + 1}`, type: term.type };
      bindings.push([variable, result]);
      result = reference(variable);
    }
    cache.set(term, result);
    return result;
  };
  const body = rewriteTerm(root);
  return bindings.reduceRight((inner, [variable, value]) => letIn(variable, value, inner), body);
}
