// Negation normal form and disjunctive normal form of three-valued predicates.
import { and, getConjuncts, getDisjuncts, ifThenElse, isOperation, not, or, createTypeTest } from '../terms/build.js';
import type { Call, Term } from '../terms/term.js';
import { isOfKind, isTotal } from './totality.js';
import { inlineFunction, rewriteTerm, substituteVariables } from '../terms/traverse.js';
import { isSubtype } from '../terms/type.js';

/** Returns the negation of `term`, pushed one level into its connective, quantifier or `let`. */
export function pushNegation(term: Term): Term {
  if (term.kind === 'let') return { ...term, body: not(term.body) };
  if (term.kind === 'bound' && (term.binder === 'forall' || term.binder === 'exists')) {
    return { ...term, binder: term.binder === 'forall' ? 'exists' : 'forall', condition: not(term.condition) };
  }
  if (term.kind !== 'operation') return not(term);
  const [a, b, c] = term.args as [Term, Term, Term];
  switch (term.op) {
    case 'and':
      return or(...term.args.map(not));
    case 'or':
      return and(...term.args.map(not));
    case '=>':
      return and(a, not(b));
    case '<=>':
      return or(and(a, not(b)), and(not(a), b));
    case 'if':
      return ifThenElse(a, not(b), not(c));
    default:
      return not(term);
  }
}

/** Returns a predicate equivalent to `term` whose root is not `=>`, `<=>` or the negation of a compound predicate. */
export function normalizeHead(term: Term): Term {
  if (!isOperation(term, 'not', '=>', '<=>')) return term;
  const [a, b] = term.args as [Term, Term];
  if (term.op === '=>') return normalizeHead(or(not(a), b));
  if (term.op === '<=>') return normalizeHead(or(and(a, b), and(not(a), not(b))));
  const pushed = pushNegation(a);
  return isOperation(pushed, 'not') && pushed.args[0] === a ? term : normalizeHead(pushed);
}

/** Like `normalizeHead`, but also inlines a `let` at the root. All uses of the variable share its value term. */
export function inlineHeadLet(term: Term): Term {
  const head = normalizeHead(term);
  return head.kind === 'let'
    ? inlineHeadLet(substituteVariables(head.body, new Map([[head.variable, head.value]])))
    : head;
}

/**
 * Returns `term` with `not` applied only to atoms, and without `=>` and `<=>`. The value is preserved, including
 * undefinedness.
 */
export function toNegationNormalForm(term: Term): Term {
  const negations = new Map<Term, Term>();
  return rewriteTerm(term, (node, visit) => {
    // Reusing one negation per subterm preserves sharing in the term graph.
    if (isOperation(node, 'not')) {
      const first = negations.getOrInsert(node.args[0]!, node);
      if (first !== node) return visit(first);
    }
    const head = normalizeHead(node);
    if (head !== node) return visit(head);
    if (isOperation(head, 'and', 'or')) return (head.op === 'and' ? and : or)(...head.args.map(visit));
    if (isOperation(head, 'if')) return { ...head, args: head.args.map(visit) };
    if (head.kind === 'let') return { ...head, body: visit(head.body) };
    return head.kind === 'bound' ? { ...head, condition: visit(head.condition) } : head;
  });
}

/**
 * Returns conjunctions of atoms, at least one of which is true exactly where `term` is true. Expands `if` and `let`.
 * Returns `undefined` if there would be more than `limit` conjunctions.
 */
export function toDisjunctiveNormalForm(term: Term, limit: number): Term[] | undefined {
  const cache = new Map<Term, Term[] | undefined>();
  const expandTerm = (node: Term): Term[] | undefined => {
    if (!cache.has(node)) cache.set(node, expandHead(inlineHeadLet(node)));
    return cache.get(node);
  };
  const expandHead = (head: Term): Term[] | undefined => {
    if (isOperation(head, 'if')) {
      const [condition, whenTrue, whenFalse] = head.args as [Term, Term, Term];
      return expandTerm(or(and(condition, whenTrue), and(not(condition), whenFalse)));
    }
    if (!isOperation(head, 'and', 'or')) return getDisjuncts(head);
    let form = head.op === 'and' ? [and()] : [];
    for (const operand of head.op === 'and' ? getConjuncts(head) : getDisjuncts(head)) {
      const next = expandTerm(operand);
      if (!next || (head.op === 'and' ? form.length * next.length : form.length + next.length) > limit)
        return undefined;
      form = head.op === 'and' ? form.flatMap((left) => next.map((right) => and(left, right))) : [...form, ...next];
    }
    return form;
  };
  const form = expandTerm(term);
  return form && form.length <= limit ? form : undefined;
}

/**
 * Returns the conjunction of the call's argument type checks and its inlined body. `transformBody` is applied to the
 * body, for example to negate it.
 */
export function inlineCall({ func, args }: Call, transformBody: (body: Term) => Term): Term {
  const checks = args.flatMap((arg, i) => {
    const { type } = func.parameters[i]!;
    return isTotal(arg) && isOfKind(arg, arg.type.kind) && isSubtype(arg.type, type) ? [] : createTypeTest(arg, type);
  });
  return and(...checks, transformBody(inlineFunction(func, args)));
}
