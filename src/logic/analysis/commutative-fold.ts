import { getConjuncts, isComparison, isConstant, isOperation, isVariable, letIn, reference } from '../terms/build.js';
import { BUILTINS } from '../values/builtins.js';
import { TermInterner } from '../terms/hash-consing.js';
import type { Func, Term, Variable } from '../terms/term.js';
import {
  createSubtermTest,
  getChildren,
  inlineFunction,
  isRecursive,
  memoizeByIdentity,
  hasFreeVariable,
  rewriteTerm,
  substituteVariables,
} from '../terms/traverse.js';
import { NEVER } from '../terms/type.js';
import { MapValue, SetValue } from '../values/value.js';

/** The commutative, associative operators of a fold. `min` and `max` are written as conditionals. */
const FOLD_OPERATORS = ['+', '*', 'union', 'inter', 'and', 'or', 'min', 'max'] as const;
type FoldOperator = (typeof FOLD_OPERATORS)[number];

export function isChoice(term: Term): boolean {
  return isOperation(term, 'get') || (term.kind === 'bound' && term.binder === 'choose');
}

const containsChoice = createSubtermTest(isChoice);
const containsRecursion = createSubtermTest((term) => term.kind === 'call' && isRecursive(term.func));

function isEmptyCollectionLiteral(term: Term): boolean {
  if (term.kind !== 'constant') return isOperation(term, 'set', 'map') && term.args.length === 0;
  const { value } = term;
  return (value instanceof SetValue ? value.items : value instanceof MapValue ? value.keys : undefined)?.length === 0;
}

/** Returns true if `term` contains a nondeterministic choice, excluding the bodies of called functions. */
function containsDirectChoice(term: Term): boolean {
  return isChoice(term) || getChildren(term).some(containsDirectChoice);
}

/** Inlines the `let`s of `root`, and the deterministic functions that it applies to the result of a recursive call. */
function inlineHelpers(root: Term): Term {
  return rewriteTerm(root, (term) => {
    if (term.kind === 'let')
      return inlineHelpers(substituteVariables(term.body, new Map([[term.variable, term.value]])));
    if (term.kind !== 'call' || isRecursive(term.func) || containsChoice(term.func.body)) return undefined;
    return term.args.some(containsRecursion) ? inlineHelpers(inlineFunction(term.func, term.args)) : undefined;
  });
}

/**
 * Recognizes a function that folds a set or map with one commutative, associative operator, such as a sum or a maximum.
 * The order of its choices cannot affect its value, so this returns its body with the canonical choice fixed. Returns
 * `undefined` for any other function.
 */
export const getCommutativeFoldBody = memoizeByIdentity((func: Func): Term | undefined => {
  if (!containsChoice(func.body) || !isRecursive(func)) return undefined;
  if (!func.parameters.some((collection) => new FoldMatcher(func, collection).isFold())) return undefined;
  const selectFirstElement = (set: Term, typedTerm: Term): Term => ({
    kind: 'hook',
    run: BUILTINS.get,
    args: [set],
    type: typedTerm.type,
  });
  return rewriteTerm(func.body, (term, visit) => {
    if (isOperation(term, 'get')) return selectFirstElement(term.args[0]!, term);
    if (term.kind !== 'bound' || term.binder !== 'choose') return undefined;
    const { variable, domain } = term.bindings[0]!;
    return letIn(variable, selectFirstElement(domain!, reference(variable)), visit(term.yields[0]!));
  });
});

/** Matches the body of `func` against the forms of a fold over its parameter `collection`. */
class FoldMatcher {
  /** Stands for the chosen member of `collection`. */
  private readonly member: Variable = { name: 'member', type: NEVER };
  private readonly interner = new TermInterner();

  constructor(
    private readonly func: Func,
    private readonly collection: Variable,
  ) {}

  isFold(): boolean {
    const body = inlineHelpers(this.replaceChoice(this.func.body));
    if (containsDirectChoice(body)) return false;
    const emptyCase = this.matchBaseCase(body, 0);
    if (emptyCase && (containsChoice(emptyCase.base) || hasFreeVariable(emptyCase.base, [this.member]))) return false;
    const singletonCase = this.matchBaseCase(emptyCase?.step ?? body, 1);
    if (singletonCase)
      return FOLD_OPERATORS.some((op) => {
        const [element, rest] = this.matchCombination(op, singletonCase.step) ?? [];
        return element && this.isRecursiveCall(rest!) && this.areEqual(element, singletonCase.base);
      });
    const step = emptyCase?.step ?? body;
    return this.isExtremumSearch(step) || (!!emptyCase && FOLD_OPERATORS.some((op) => this.isCombinedBy(op, step)));
  }

  /**
   * Replaces the choice from `collection` with `member`. A choosing `let` is replaced only if it is the one choice that
   * an activation makes, since it is independent of any other.
   */
  private replaceChoice(term: Term): Term {
    if (isOperation(term, 'if') && !containsDirectChoice(term.args[0]!))
      return { ...term, args: term.args.map((arg) => this.replaceChoice(arg)) };
    const [binding, secondBinding] =
      term.kind === 'bound' && term.binder === 'choose' && isConstant(term.condition, true) ? term.bindings : [];
    if (term.kind === 'bound' && binding?.domain && !secondBinding && this.isMemberSet(binding.domain))
      return letIn(binding.variable, reference(this.member), term.yields[0]!);
    return rewriteTerm(term, (node) =>
      isOperation(node, 'get') && this.isMemberSet(node.args[0]!) ? reference(this.member) : undefined,
    );
  }

  /** Matches a conditional that tests whether the collection, which has at least `size` members, has exactly `size`. */
  private matchBaseCase(term: Term, size: 0 | 1): { base: Term; step: Term } | undefined {
    if (!isOperation(term, 'if')) return undefined;
    const [test, whenTrue, whenFalse] = term.args as [Term, Term, Term];
    if (!isComparison(test)) return undefined;
    const [subject, limit] = test.args as [Term, Term];
    const isSizeTest = isOperation(subject, 'card') && this.isMemberSet(subject.args[0]!) && isConstant(limit, size);
    const isEmptinessTest =
      isEmptyCollectionLiteral(limit) && (size === 0 ? this.isMemberSet(subject) : this.isRemainder(subject));
    if (!isSizeTest && !isEmptinessTest) return undefined;
    if (test.op === '=' || test.op === '<=') return { base: whenTrue, step: whenFalse };
    return test.op === '<>' || test.op === '>' ? { base: whenFalse, step: whenTrue } : undefined;
  }

  /** Returns true if `term` is the recursive call, combined by `op` with any number of element terms. */
  private isCombinedBy(op: FoldOperator, term: Term): boolean {
    if (isOperation(term, 'if') && this.isElementTerm(term.args[0]!))
      return term.args.slice(1).every((arm) => this.isCombinedBy(op, arm));
    const [, rest] = this.matchCombination(op, this.removeFilter(term)) ?? [];
    return rest ? this.isCombinedBy(op, rest) : this.isRecursiveCall(term);
  }

  /** Reduces `if P(member) and C then a else F(rest)`, which skips the members that fail `P`, to `if C ...`. */
  private removeFilter(term: Term): Term {
    if (!isOperation(term, 'if') || !this.isRecursiveCall(term.args[2]!)) return term;
    const tests = getConjuncts(term.args[0]!).filter((test) => !this.isElementTerm(test));
    return tests.length === 1 ? { ...term, args: term.args.with(0, tests[0]!) } : term;
  }

  /** Matches `op` applied to element terms and one other term. Returns the element part, then the other term. */
  private matchCombination(op: FoldOperator, term: Term): [element: Term, rest: Term] | undefined {
    const operands =
      op === 'min' || op === 'max' ? this.matchExtremum(op, term) : isOperation(term, op) ? term.args : [];
    const { elements = [], others = [] } = Object.groupBy(operands, (operand) =>
      this.isElementTerm(operand) ? 'elements' : 'others',
    );
    if (others.length !== 1 || elements.length === 0) return undefined;
    return [elements.length === 1 ? elements[0]! : ({ ...term, args: elements } as Term), others[0]!];
  }

  /** Returns `[a, b]` if `term` is a conditional that computes `op(a, b)`, and otherwise an empty array. */
  private matchExtremum(op: 'min' | 'max', term: Term): readonly Term[] {
    if (!isOperation(term, 'if')) return [];
    const [test, ...arms] = term.args as [Term, Term, Term];
    if (!isOperation(test, '<', '<=', '>', '>=')) return [];
    const selected = test.op.startsWith(op === 'max' ? '>' : '<') ? test.args : test.args.toReversed();
    return arms.every((arm, i) => this.areEqual(arm, selected[i]!)) ? arms : [];
  }

  /** Matches `if forall[y: s] | y <= member then member else F(rest)`, which discards members until the extremum. */
  private isExtremumSearch(term: Term): boolean {
    if (!isOperation(term, 'if')) return false;
    const [test, whenTrue, whenFalse] = term.args as [Term, Term, Term];
    if (test.kind !== 'bound' || test.binder !== 'forall' || test.bindings.length > 1) return false;
    const { variable, domain } = test.bindings[0]!;
    const { condition } = test;
    return (
      domain !== undefined &&
      this.isMemberSet(domain) &&
      isOperation(condition, '<=', '>=') &&
      [variable, this.member].every((operand) => condition.args.some((arg) => isVariable(arg, operand))) &&
      this.isMember(whenTrue) &&
      this.isRecursiveCall(whenFalse)
    );
  }

  private areEqual(a: Term, b: Term): boolean {
    return this.interner.getId(a) === this.interner.getId(b);
  }

  private isMember(term: Term): boolean {
    return isVariable(term, this.member);
  }

  private isMemberSet(term: Term): boolean {
    return isVariable(isOperation(term, 'dom') ? term.args[0] : term, this.collection);
  }

  /**
   * Returns true if `root` depends on the collection only through the chosen member and, for a map, the value at that
   * key.
   */
  private isElementTerm(root: Term): boolean {
    const elementTerm = rewriteTerm(root, (term) =>
      isOperation(term, 'lookup') && isVariable(term.args[0], this.collection) && this.isMember(term.args[1]!)
        ? reference(this.member)
        : undefined,
    );
    return !hasFreeVariable(elementTerm, [this.collection]) && !containsChoice(elementTerm);
  }

  private isRemainder(term: Term): boolean {
    if (!isOperation(term, 'diff', 'domrb')) return false;
    const [from, removed] = (term.op === 'diff' ? term.args : term.args.toReversed()) as [Term, Term];
    return (
      isVariable(from, this.collection) &&
      isOperation(removed, 'set') &&
      removed.args.length === 1 &&
      this.isMember(removed.args[0]!)
    );
  }

  private isRecursiveCall(term: Term): boolean {
    const { parameters } = this.func;
    return (
      term.kind === 'call' &&
      term.func === this.func &&
      term.args.every((arg, i) =>
        parameters[i] === this.collection ? this.isRemainder(arg) : isVariable(arg, parameters[i]!),
      )
    );
  }
}
