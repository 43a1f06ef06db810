// Derives constraints from a predicate by evaluating it on partial values, as the generator language Luck does.
import { chargeSteps } from '../../logic/limits.js';
import { NEGATED_COMPARISONS, isComparison, isOperation } from '../../logic/terms/build.js';
import type { Bound, Comparison, Operation, Term } from '../../logic/terms/term.js';
import { isRecursive } from '../../logic/terms/traverse.js';
import { PartialEvaluator, createScope, type Scope } from './partial-evaluator.js';
import { toInequality } from './partial-operations.js';
import {
  Blocked,
  Hole,
  PartialCollection,
  isGround,
  isNumericValue,
  isStuck,
  toCollection,
  type Outcome,
  type PartialValue,
} from './partial-value.js';
import type { ValueConstraints } from './value-constraints.js';

/** The requirement that `term` has the value `truth` in `scope`. */
interface Literal {
  readonly term: Term;
  readonly truth: boolean;
  readonly scope: Scope | undefined;
}

/** Returns true if random values are unlikely to give `term` the value `truth`, because it then needs an equality. */
function needsEquality(term: Term, truth: boolean): boolean {
  if (term.kind === 'let') return needsEquality(term.body, truth);
  if (term.kind === 'call') return isRecursive(term.func) || needsEquality(term.func.body, truth);
  if (term.kind === 'bound') return needsEquality(term.condition, truth);
  if (term.kind !== 'operation') return false;
  if (isOperation(term, 'not', '=>', 'and', 'or', 'if'))
    return term.args.some((arg, i) => needsEquality(arg, i === 0 && isOperation(term, 'not', '=>') ? !truth : truth));
  return truth ? isOperation(term, '=', 'inset', 'subset', 'psubset', 'permutation') : term.op === '<>';
}

export class PredicateConstraints {
  private readonly evaluator: PartialEvaluator;

  constructor(private readonly constraints: ValueConstraints) {
    this.evaluator = new PartialEvaluator(constraints.store);
  }

  /** Posts the constraints under which `term` has the value `truth`. Returns false on a conflict. */
  assumeTerm(term: Term, truth: boolean, scope: Scope | undefined): boolean {
    chargeSteps(1);
    return this.constraints.store.runGoal(() => this.decomposeTerm(term, truth, scope));
  }

  private assumeLiteral({ term, truth, scope }: Literal): boolean {
    return this.assumeTerm(term, truth, scope);
  }

  private decomposeTerm(term: Term, truth: boolean, scope: Scope | undefined): Outcome<boolean> {
    const { evaluator } = this;
    if (term.kind === 'let') return this.assumeTerm(term.body, truth, evaluator.enterLet(term, scope));
    if (term.kind === 'operation') return this.decomposeOperation(term, truth, scope);
    if (term.kind === 'call') {
      const args = evaluator.evaluateTerms(term.args, scope);
      return isStuck(args) ? args : this.assumeTerm(term.func.body, truth, createScope(term.func.parameters, args));
    }
    if (
      term.kind === 'bound' &&
      (term.binder === 'forall' || term.binder === 'exists') &&
      term.bindings.every(({ domain }) => domain)
    )
      return this.decomposeQuantifier(term, truth, scope);
    return this.checkTerm(term, truth, scope);
  }

  private checkTerm(term: Term, truth: boolean, scope: Scope | undefined): Outcome<boolean> {
    const value = this.evaluator.evaluateTerm(term, scope);
    return isStuck(value) ? value : this.constraints.postEquality(value, truth);
  }

  private decomposeQuantifier(term: Bound, truth: boolean, scope: Scope | undefined): Outcome<boolean> {
    const instances = this.evaluator.getInstances(term, scope);
    if (isStuck(instances)) return instances;
    const assumeInstance = (instance: Scope | undefined): boolean => this.assumeTerm(term.condition, truth, instance);
    if ((term.binder === 'forall') === truth) return instances.every(assumeInstance);
    return this.constraints.postChoice({
      optionCount: instances.length,
      tryOption: (index) => assumeInstance(instances[index]),
    });
  }

  private decomposeOperation(term: Operation, truth: boolean, scope: Scope | undefined): Outcome<boolean> {
    const [first, second] = term.args as [Term, Term];
    switch (term.op) {
      case 'not':
        return this.assumeTerm(first, !truth, scope);
      case 'and':
      case 'or':
      case '=>': {
        const literals = term.args.map((arg, i) => ({
          term: arg,
          truth: term.op === '=>' && i === 0 ? !truth : truth,
          scope,
        }));
        return (term.op === 'and') === truth
          ? literals.every((literal) => this.assumeLiteral(literal))
          : this.assumeClause(literals);
      }
      case 'if':
      case '<=>': {
        const condition = this.evaluator.evaluateTruth(first, scope);
        if (isStuck(condition)) return condition;
        return term.op === 'if'
          ? this.assumeTerm(term.args[condition ? 1 : 2]!, truth, scope)
          : this.assumeTerm(second, condition === truth, scope);
      }
      case 'inset':
        return this.decomposeMembership(first, second, truth, scope);
      case 'subset':
      case 'permutation':
      case 'psubset': {
        if (!truth) break;
        const subset = toCollection(this.evaluator.evaluateTerm(first, scope));
        if (isStuck(subset)) return subset;
        const superset = toCollection(this.evaluator.evaluateTerm(second, scope));
        if (isStuck(superset)) return superset;
        return term.op === 'permutation'
          ? this.constraints.postPermutation(subset, superset)
          : this.constraints.postInclusion(subset, superset);
      }
      case 'sorted': {
        const sequence = toCollection(this.evaluator.evaluateTerm(first, scope));
        if (isStuck(sequence)) return sequence;
        const { items } = sequence;
        if (!truth || !items.every(isNumericValue)) break;
        return items
          .slice(1)
          .every((item, i) => this.constraints.store.postInequality(toInequality('<=', items[i]!, item)));
      }
      default:
        break;
    }
    if (!isComparison(term)) return this.checkTerm(term, truth, scope);
    return (
      this.decomposeComparison(truth ? term.op : NEGATED_COMPARISONS[term.op], term, scope) ??
      this.checkTerm(term, truth, scope)
    );
  }

  /** Assumes one of `literals`: by unit propagation, or by a choice if random values would satisfy none. */
  private assumeClause(literals: readonly Literal[]): boolean {
    const openLiterals: Literal[] = [];
    const blockingHoles: Hole[] = [];
    for (const literal of literals) {
      if (openLiterals.length === 0 && literal === literals.at(-1)) return this.assumeLiteral(literal);
      const outcome = this.evaluator.evaluateTruth(literal.term, literal.scope);
      if (outcome === literal.truth) return true;
      if (!(outcome instanceof Blocked)) continue;
      openLiterals.push(literal);
      blockingHoles.push(outcome.hole);
      // The later literals are often defined only for one shape, so they wait for it.
      if (outcome.hole.size || outcome.hole.node.kind === 'union') {
        this.constraints.store.watchHoles([outcome.hole], () => this.assumeClause(literals));
        return true;
      }
    }
    if (openLiterals.length <= 1) return openLiterals.some((literal) => this.assumeLiteral(literal));
    if (openLiterals.every(({ term, truth }) => needsEquality(term, truth)))
      return this.constraints.postChoice({
        optionCount: openLiterals.length,
        tryOption: (index) => this.assumeLiteral(openLiterals[index]!),
      });
    this.constraints.store.watchHoles(blockingHoles, () => this.assumeClause(openLiterals));
    return true;
  }

  private decomposeMembership(
    itemTerm: Term,
    setTerm: Term,
    truth: boolean,
    scope: Scope | undefined,
  ): Outcome<boolean> {
    const { constraints, evaluator } = this;
    const item = evaluator.evaluateTerm(itemTerm, scope);
    if (isStuck(item)) return item;
    if (truth && isOperation(setTerm, 'setRange') && isNumericValue(item)) {
      const ends = evaluator.evaluateTerms(setTerm.args, scope);
      return isStuck(ends)
        ? ends
        : ends.every((end, i) => constraints.store.postInequality(toInequality(i === 0 ? '>=' : '<=', item, end)));
    }
    const set = toCollection(evaluator.evaluateTerm(setTerm, scope));
    if (isStuck(set)) return set;
    return truth
      ? constraints.postMembership(item, set)
      : set.items.every((member) => constraints.postDisequality(item, member));
  }

  /** Returns `undefined` if no rule applies. */
  private decomposeComparison(op: Comparison, { args }: Operation, scope: Scope | undefined): Outcome<boolean> {
    const { constraints, evaluator } = this;
    const reformulated =
      op === '='
        ? (this.decomposeSetEquation(args[0]!, args[1]!, scope) ?? this.decomposeSetEquation(args[1]!, args[0]!, scope))
        : undefined;
    if (reformulated !== undefined) return reformulated;
    const operands = evaluator.evaluateTerms(args, scope);
    if (isStuck(operands)) return operands ?? false;
    const [left, right] = operands as [PartialValue, PartialValue];
    if (op === '=') return constraints.postEquality(left, right);
    if (op === '<>') return constraints.postDisequality(left, right);
    if (!operands.every(isNumericValue) || operands.every(isGround)) return undefined;
    return constraints.store.postInequality(toInequality(op, left, right));
  }

  /** Handles `card(s) = n` where `s` is built from `n` items, and `inter(a, b) = {}`, as disequalities. */
  private decomposeSetEquation(left: Term, right: Term, scope: Scope | undefined): Outcome<boolean> {
    if (!isOperation(left, 'card', 'inter')) return undefined;
    const [first, second] = left.args.map((arg) => toCollection(this.evaluator.evaluateTerm(arg, scope)));
    if (!(first instanceof PartialCollection)) return undefined;
    const other = this.evaluator.evaluateTerm(right, scope);
    if (left.op === 'card') {
      if (first.isDistinct || typeof other !== 'number' || other < first.items.length) return undefined;
      return other === first.items.length && this.constraints.postAllDifferent(first.items);
    }
    const intersection = toCollection(other);
    if (!(second instanceof PartialCollection) || isStuck(intersection) || intersection.items.length > 0)
      return undefined;
    return first.items.every((a) => second.items.every((b) => this.constraints.postDisequality(a, b)));
  }
}
