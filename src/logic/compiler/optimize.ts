// Common subexpression elimination, and memoization of functions with multiple recursion.
import { isOperation, operation } from '../terms/build.js';
import { hashValues } from '../values/hash.js';
import { chargeSteps } from '../limits.js';
import { TermInterner } from '../terms/hash-consing.js';
import type { Call, Func, Term } from '../terms/term.js';
import { getChildren, getReachableTerms, mapChildren, memoizeByIdentity, rewriteTerm } from '../terms/traverse.js';
import { areValuesEqual, isSeq, type Value } from '../values/value.js';
import type { Callable } from './compilation-unit.js';

/** The number of calls within one outermost call after which results are memoized. */
const CALLS_BEFORE_MEMOIZING = 200;
/** Steps charged for a cache lookup, in addition to two for each element of a sequence that is hashed. */
const STEPS_PER_LOOKUP = 32;

/** Returns `root` with structurally equal subterms shared, so that each is evaluated once. */
export function optimizeTerm(root: Term): Term {
  const interner = new TermInterner('identity');
  const termsById = new Map<number, Term>();
  return rewriteTerm(root, (node, visit) => {
    const term = expandDistributedUnion(mapChildren(node, visit));
    return termsById.getOrInsert(interner.getId(term), term);
  });
}

function expandDistributedUnion(term: Term): Term {
  const sets = isOperation(term, 'dunion') && isOperation(term.args[0]!, 'set') ? term.args[0].args : [];
  return sets.length > 1 ? sets.reduce((a, b) => operation('union', term.type, a, b)) : term;
}

const getReachableFunctions = memoizeByIdentity(
  (func: Func) => new Set([...getReachableTerms(func.body)].flatMap((term) => (term.kind === 'call' ? term.func : []))),
);

/** Returns true if `term`, a subterm of the body of `func`, is a call that can lead to another call of `func`. */
export function isRecursiveCall(term: Term, func: Func): term is Call {
  return term.kind === 'call' && getReachableFunctions(term.func).has(func);
}

/**
 * Returns true if one call of `func` can make several recursive calls, as Fibonacci does, which takes exponential time.
 */
export const hasMultipleRecursion = memoizeByIdentity((func: Func): boolean => {
  const countRecursiveCalls: (term: Term) => number = memoizeByIdentity((term: Term) => {
    const counts = getChildren(term).map(countRecursiveCalls);
    if (isOperation(term, 'if')) return counts[0]! + Math.max(...counts.slice(1));
    const childCallCount = counts.reduce((a, b) => a + b, 0);
    if (term.kind !== 'bound') return childCallCount + Number(isRecursiveCall(term, func));
    // A choosing `let` evaluates its result once.
    return 2 * childCallCount - (term.binder === 'choose' ? counts.at(-1)! : 0);
  });
  return countRecursiveCalls(func.body) > 1;
});

/** Memoizes `run` for the duration of the outermost call, once that has made `CALLS_BEFORE_MEMOIZING` nested calls. */
export function memoizeCalls(run: Callable['run']): Callable['run'] {
  let cache: Map<number, readonly [args: Value[], answer: Value | undefined]> | undefined;
  let callCount = 0;
  return (...args) => {
    if (!cache) {
      [cache, callCount] = [new Map(), 0];
      try {
        return run(...args);
      } finally {
        cache = undefined;
      }
    }
    if (callCount++ < CALLS_BEFORE_MEMOIZING) return run(...args);
    chargeSteps(STEPS_PER_LOOKUP + args.reduce<number>((size, arg) => size + (isSeq(arg) ? 2 * arg.length : 0), 0));
    const hash = hashValues(args);
    const cached = cache.get(hash);
    if (cached && areValuesEqual(cached[0], args)) return cached[1];
    const result = run(...args);
    cache.set(hash, [args, result]);
    return result;
  };
}
