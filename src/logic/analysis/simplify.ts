import {
  and,
  arithmetic,
  compare,
  getConjuncts,
  constant,
  getDisjuncts,
  FALSE,
  isComparison,
  isConstant,
  isOperation,
  SWAPPED_COMPARISONS,
  not,
  numeral,
  or,
  TRUE,
} from '../terms/build.js';
import { BUILTINS } from '../values/builtins.js';
import { evaluateTerm } from '../evaluate.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../limits.js';
import { isIntegral, LinearForms, scaleLinearForm, createSumTerm, type LinearForm, type Summand } from './linear.js';
import {
  abs,
  ceiling,
  compareNumbers,
  divide,
  floor,
  fromBigInt,
  isInteger,
  negate,
  getFractionParts,
  type Num,
} from '../values/number.js';
import { removeRedundantConjuncts } from './redundancy.js';
import { TermInterner } from '../terms/hash-consing.js';
import type { Comparison, Operation, Term, Variable } from '../terms/term.js';
import { hasChoice, hasHook, isOfKind, isTotal } from './totality.js';
import { getFreeVariables, mapChildren, hasFreeVariable, rewriteTerm } from '../terms/traverse.js';
import { getNestedValues } from '../values/value.js';

/** A constant is not folded if it has more nested values than this, because the original term is more readable. */
const MAX_FOLDED_VALUE_SIZE = 32;

/**
 * Returns an algebraically simplified term with the same value as `term` in every environment, including undefinedness.
 */
export function simplifyTerm(term: Term): Term {
  const simplifier = new Simplifier();
  return rewriteTerm(term, (node, visit) => {
    if (
      node.kind === 'let' &&
      !(simplifier.isDefinedAndDeterministic(node.value) && isOfKind(node.value, node.variable.type.kind))
    ) {
      simplifier.partialVariables.push(node.variable);
    }
    return simplifier.simplifyNode(mapChildren(node, visit));
  });
}

function foldConstant(term: Term): Term | undefined {
  if (term.kind === 'constant' || getFreeVariables(term).size > 0 || hasHook(term) || hasChoice(term)) return undefined;
  const value = tryWithinStepLimit((closedTerm) => evaluateTerm(closedTerm, new Map()), term);
  if (
    value === undefined ||
    value instanceof EvaluationLimitError ||
    getNestedValues(value).length > MAX_FOLDED_VALUE_SIZE
  )
    return undefined;
  return constant(value, term.type);
}

function computeRationalGcd(a: Num, b: Num): Num {
  return a === 0 ? abs(b) : abs(divide(a, fromBigInt(getFractionParts(divide(a, b) ?? 1)[0]))!);
}

class Simplifier {
  /** The `let` variables that may be undefined. */
  readonly partialVariables: Variable[] = [];
  private readonly forms = new LinearForms(new TermInterner());

  isDefinedAndDeterministic(term: Term): boolean {
    return isTotal(term) && !hasFreeVariable(term, this.partialVariables) && !hasChoice(term);
  }

  /** Simplifies the root node of `term`, whose children are already simplified. */
  simplifyNode(term: Term): Term {
    if (term.kind === 'let' && !hasFreeVariable(term.body, [term.variable])) return term.body;
    return (
      foldConstant(term) ??
      (term.kind === 'operation' && !hasHook(term) ? this.simplifyOperation(term) : undefined) ??
      term
    );
  }

  private simplifyOperation(term: Operation): Term | undefined {
    const [a, b, c] = term.args as [Term, Term, Term];
    if (isComparison(term)) return this.simplifyComparison(term.op, a, b);
    if (isOperation(term, '+', '-', '*', '/', 'negate')) {
      const form = this.forms.getForm(term);
      const summands = form && this.getNonzeroSummands(form);
      return summands && (isIntegral(form) || term.type.kind === 'real')
        ? createSumTerm(summands, form.constant)
        : undefined;
    }
    if (term.op === 'if') {
      if (isConstant(a, true) || isConstant(a, false)) return isConstant(a, true) ? b : c;
      if (isOfKind(a, 'bool') && isConstant(b, true) && isConstant(c, false)) return a;
      if (isConstant(b, false) && isConstant(c, true)) return not(a);
      return this.isDefinedAndDeterministic(a) && this.forms.interner.getId(b) === this.forms.interner.getId(c)
        ? b
        : undefined;
    }
    if (!term.args.every((arg) => isOfKind(arg, 'bool'))) return undefined;
    if (term.op === 'not') return not(a);
    if (term.op === '=>') return a.kind === 'constant' || b.kind === 'constant' ? or(not(a), b) : undefined;
    if (term.op === 'and') return this.simplifyConjunction(getConjuncts(term));
    const dual = term.op === 'or' ? this.simplifyConjunction(getDisjuncts(term).map(not)) : undefined;
    return dual && or(...getConjuncts(dual).map(not));
  }

  /** Returns the summands with a nonzero factor, or `undefined` if a cancelled summand may be undefined. */
  private getNonzeroSummands({ summands }: LinearForm): Summand[] | undefined {
    const all = [...summands.values()];
    return all.every(({ term, factor }) => factor !== 0 || this.isDefinedAndDeterministic(term))
      ? all.filter(({ factor }) => factor !== 0)
      : undefined;
  }

  private simplifyComparison(op: Comparison, left: Term, right: Term): Term | undefined {
    const difference = this.forms.getDifference(left, right);
    const summands =
      difference && !hasFreeVariable(compare(op, left, right), this.partialVariables)
        ? this.getNonzeroSummands(difference)
        : undefined;
    if (!difference || !summands) return undefined;
    if (summands.length === 0) return BUILTINS[op](difference.constant, 0) ? TRUE : FALSE;
    const factors = summands.map(({ factor }) => factor);
    const isNegated = factors.every((factor) => compareNumbers(factor, 0) < 0);
    const divisor = factors.length === 1 || factors.every(isInteger) ? factors.reduce(computeRationalGcd, 0) : 1;
    const form = scaleLinearForm(difference, divide(isNegated ? -1 : 1, divisor)!);
    let relation = isNegated ? SWAPPED_COMPARISONS[op] : op;
    let limit = negate(form.constant);
    if (isIntegral(form) && !isInteger(limit)) {
      if (op === '=' || op === '<>')
        return summands.every(({ term }) => this.isDefinedAndDeterministic(term))
          ? op === '='
            ? FALSE
            : TRUE
          : undefined;
      [relation, limit] = relation.startsWith('<') ? ['<=', floor(limit)] : ['>=', ceiling(limit)];
    }
    const getSummandsWithSign = (sign: number): Summand[] =>
      [...form.summands.values()]
        .filter(({ factor }) => compareNumbers(factor, 0) === sign)
        .map(({ term, factor }) => ({ term, factor: abs(factor) }));
    return compare(relation, createSumTerm(getSummandsWithSign(1), 0), createSumTerm(getSummandsWithSign(-1), limit));
  }

  private simplifyConjunction(atoms: readonly Term[]): Term | undefined {
    if (atoms.some(hasChoice) || atoms.some((atom) => hasFreeVariable(atom, this.partialVariables)))
      return and(...atoms);
    // Only total atoms can reduce the conjunction to false: contradictory atoms are undefined where their operands are.
    const totalAtoms = removeRedundantConjuncts(
      atoms.filter((atom) => this.isDefinedAndDeterministic(atom)),
      this.forms,
    );
    return totalAtoms ? and(...this.mergeOpposingBounds(removeRedundantConjuncts(atoms, this.forms) ?? atoms)) : FALSE;
  }

  /** Replaces a lower and an upper bound that admit exactly one value with an equation. */
  private mergeOpposingBounds(atoms: readonly Term[]): Term[] {
    const indexByEquation = new Map<number, number>();
    const result = [...atoms];
    atoms.forEach((atom, i) => {
      const equation = this.getBoundaryEquation(atom);
      if (!equation) return;
      const key = this.forms.interner.getId(equation);
      const otherIndex = indexByEquation.get(key);
      if (otherIndex !== undefined && (atoms[otherIndex] as Operation).op[0] !== (atom as Operation).op[0])
        [result[otherIndex], result[i]] = [equation, TRUE];
      indexByEquation.set(key, i);
    });
    return result;
  }

  /** Returns the equation that holds at the extreme value that the inequality `atom` admits. */
  private getBoundaryEquation(atom: Term): Term | undefined {
    if (!isOperation(atom, '<', '<=', '>', '>=')) return undefined;
    const [left, right] = atom.args as [Term, Term];
    const strict = atom.op.length === 1;
    if (strict && (left.type.kind !== 'int' || right.type.kind !== 'int')) return undefined;
    return this.simplifyComparison('=', left, arithmetic('+', right, numeral(!strict ? 0 : atom.op === '<' ? -1 : 1)));
  }
}
