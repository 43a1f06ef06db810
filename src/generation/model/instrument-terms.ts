import type { Func, Term } from '../../logic/terms/term.js';
import { mapChildren } from '../../logic/terms/traverse.js';

/**
 * Returns the replacement for `term`, whose subterms are already instrumented. `original` is the same term before
 * instrumentation.
 */
export type ProbeInserter = (term: Term, original: Term, enclosingFunction: Func | undefined) => Term;

/** Returns a function that copies a term, and the functions it calls, with `insertProbe` applied to every subterm. */
export function createTermInstrumenter(insertProbe: ProbeInserter): (term: Term) => Term {
  const instrumentedTerms = new Map<Term, Term>();
  const instrumentedFunctions = new Map<Func, Func>();
  const instrumentFunction = (func: Func): Func => {
    let copy = instrumentedFunctions.get(func);
    if (!copy) {
      instrumentedFunctions.set(func, (copy = { ...func }));
      copy.body = instrumentTerm(func.body, func);
    }
    return copy;
  };
  const instrumentTerm = (term: Term, enclosingFunction: Func | undefined): Term => {
    // The evaluator derives the candidates for a variable without a domain from the binder's predicates, so they must
    // not be instrumented.
    if (term.kind === 'bound' && term.bindings.some(({ domain }) => !domain))
      return insertProbe(term, term, enclosingFunction);
    let result = instrumentedTerms.get(term);
    if (!result) {
      const inner = mapChildren(term, (child) => instrumentTerm(child, enclosingFunction));
      result = insertProbe(
        inner.kind === 'call' ? { ...inner, func: instrumentFunction(inner.func) } : inner,
        term,
        enclosingFunction,
      );
      instrumentedTerms.set(term, result);
    }
    return result;
  };
  return (term) => instrumentTerm(term, undefined);
}
