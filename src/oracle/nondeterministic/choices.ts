import { getCommutativeFoldBody } from '../../logic/analysis/commutative-fold.js';
import { inlineHeadLet, inlineCall } from '../../logic/analysis/normal-form.js';
import { hasChoice } from '../../logic/analysis/totality.js';
import {
  and,
  compare,
  isOperation,
  letIn,
  createQuantifier,
  reference,
  createTypeTest,
} from '../../logic/terms/build.js';
import { TermInterner } from '../../logic/terms/hash-consing.js';
import type { Func, Term } from '../../logic/terms/term.js';
import {
  getBoundVariables,
  getChildren,
  isRecursive,
  memoizeByIdentity,
  hasFreeVariable,
  rewriteTerm,
} from '../../logic/terms/traverse.js';
import { rewritePositive } from '../tolerance.js';

/**
 * Binds each nondeterministic subterm of `root` that occurs more than once to a `let` variable. Subterms with equal
 * `getKey` are one choice.
 */
function bindChoices(root: Term, getKey: (term: Term) => unknown): Term {
  const collectChoices: (term: Term) => Map<unknown, Term> = memoizeByIdentity((term: Term) => {
    const inner = getChildren(term)
      .filter(hasChoice)
      .flatMap((child) => [...collectChoices(child)]);
    const own =
      term.kind === 'call' || term.kind === 'bound' || isOperation(term, 'get') ? [[getKey(term), term] as const] : [];
    return new Map(
      [...inner, ...own].filter(([, choice]) => choice === term || !hasFreeVariable(choice, getBoundVariables(term))),
    );
  });
  return rewriteTerm(root, (term, visit) => {
    if (!hasChoice(term)) return term;
    const parts = getChildren(term).map((child) =>
      hasChoice(child) ? collectChoices(child) : new Map<unknown, Term>(),
    );
    // Only one arm of a conditional is evaluated.
    const earlier = isOperation(term, 'if') ? parts.slice(0, 1) : parts;
    const [key, choice] =
      earlier.flatMap((part, i) =>
        [...part].filter(([id]) => collectChoices(term).has(id) && parts.slice(i + 1).some((later) => later.has(id))),
      )[0] ?? [];
    if (!choice) return undefined;
    const variable = { name: 'choice', type: choice.type };
    const body = rewriteTerm(term, (node) =>
      !hasChoice(node) ? node : getKey(node) === key ? reference(variable) : undefined,
    );
    return letIn(variable, visit(choice), visit(body));
  });
}

/**
 * Returns the body of `func` in which all occurrences of `get(s)` denote one element, as `get(s) + Sum(diff(s,
 * {get(s)}))` requires.
 */
export const getBodyWithBoundChoices = memoizeByIdentity((func: Func): Term => {
  const interner = new TermInterner();
  return (
    getCommutativeFoldBody(func) ??
    bindChoices(func.body, (term) => (isOperation(term, 'get') ? interner.getId(term) : term))
  );
});

/**
 * Rewrites `e = (let x: T | P in y)` to `exists[x: T] | P and e = y`, which can be evaluated without enumerating the
 * choices.
 */
function rewriteChoiceEquation(atom: Term): Term {
  if (!isOperation(atom, '=')) return atom;
  for (const [other, side] of [atom.args, atom.args.toReversed()] as [Term, Term][]) {
    if (hasChoice(other)) continue;
    if (side.kind === 'bound' && side.binder === 'choose') {
      return createQuantifier('exists', side.bindings, and(side.condition, compare('=', other, side.yields[0]!)));
    }
    if (side.kind === 'call' && hasChoice(side) && !side.args.some(hasChoice) && !isRecursive(side.func)) {
      const buildCondition = (body: Term): Term =>
        and(createTypeTest(other, side.func.result), rewriteChoiceEquation(compare('=', other, inlineHeadLet(body))));
      if (side.func.body.kind === 'bound') return inlineCall(side, buildCondition);
    }
    if (isOperation(side, 'if') && hasChoice(side)) {
      return {
        ...side,
        type: atom.type,
        args: side.args.map((arg, i) => (i === 0 ? arg : rewriteChoiceEquation(compare('=', other, arg)))),
      };
    }
  }
  return atom;
}

/**
 * Rewrites `let x: T | P in Q` to `exists[x: T] | P and Q`, which is true exactly if some choice makes the former true.
 */
function rewriteChoiceAsExists(part: Term): Term {
  if (part.kind !== 'bound' || part.binder !== 'choose') return rewriteChoiceEquation(part);
  return createQuantifier(
    'exists',
    part.bindings,
    and(part.condition, rewritePositive(part.yields[0]!, rewriteChoiceAsExists)),
  );
}

/**
 * Returns a predicate that can be true exactly if `predicate` can, with shared choices bound and choosing `let`s
 * rewritten to quantifiers.
 */
export const normalizeChoices = memoizeByIdentity((predicate: Term): Term =>
  hasChoice(predicate)
    ? rewritePositive(
        bindChoices(predicate, (term) => term),
        rewriteChoiceAsExists,
      )
    : predicate,
);
