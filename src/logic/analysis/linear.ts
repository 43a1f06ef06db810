import { arithmetic, isOperation, numeral, operation } from '../terms/build.js';
import { abs, add, compareNumbers, divide, isInteger, isNum, multiply, type Num } from '../values/number.js';
import type { TermInterner } from '../terms/hash-consing.js';
import type { Term } from '../terms/term.js';
import { isOfKind } from './totality.js';

export interface Summand {
  readonly term: Term;
  /**
   * The coefficient, which is 0 if `term` cancels. Such a summand is kept, because the sum is undefined wherever `term`
   * is.
   */
  readonly factor: Num;
}

/** A linear combination of terms plus a constant. `summands` is keyed by term id, in order of first occurrence. */
export interface LinearForm {
  readonly summands: ReadonlyMap<number, Summand>;
  readonly constant: Num;
}

export function scaleLinearForm({ summands, constant }: LinearForm, multiplier: Num): LinearForm {
  return {
    summands: new Map(
      [...summands].map(([key, { term, factor }]) => [key, { term, factor: multiply(factor, multiplier) }]),
    ),
    constant: multiply(constant, multiplier),
  };
}

function addLinearForms(a: LinearForm, b: LinearForm): LinearForm {
  const summands = new Map(a.summands);
  for (const [key, { term, factor }] of b.summands) {
    summands.set(key, { term, factor: add(summands.get(key)?.factor ?? 0, factor) });
  }
  return { summands, constant: add(a.constant, b.constant) };
}

export function isIntegral({ summands }: LinearForm): boolean {
  return [...summands.values()].every(({ term, factor }) => term.type.kind === 'int' && isInteger(factor));
}

/** Converts terms to linear forms, and caches the form of each shared subterm. */
export class LinearForms {
  private readonly cache = new Map<Term, LinearForm | undefined>();

  constructor(readonly interner: TermInterner) {}

  /** Returns the linear form of `term`, or `undefined` if `term` may be non-numeric. */
  getForm(term: Term): LinearForm | undefined {
    if (!this.cache.has(term)) this.cache.set(term, this.computeForm(term));
    return this.cache.get(term);
  }

  getDifference(left: Term, right: Term): LinearForm | undefined {
    const [a, b] = [this.getForm(left), this.getForm(right)];
    return a && b && addLinearForms(a, scaleLinearForm(b, -1));
  }

  private computeForm(term: Term): LinearForm | undefined {
    if (term.kind === 'constant') return isNum(term.value) ? { summands: new Map(), constant: term.value } : undefined;
    if (!isOfKind(term, 'int', 'real')) return undefined;
    const atomicForm: LinearForm = {
      summands: new Map([[this.interner.getId(term), { term, factor: 1 }]]),
      constant: 0,
    };
    if (!isOperation(term, '+', '-', '*', '/', 'negate')) return atomicForm;
    const [a, b = a] = term.args.map((arg) => this.getForm(arg));
    if (!a || !b || (term.args.length === 2 && !this.getForm(term.args[1]!))) return atomicForm;
    switch (term.op) {
      case '+':
        return addLinearForms(a, b);
      case '-':
        return addLinearForms(a, scaleLinearForm(b, -1));
      case 'negate':
        return scaleLinearForm(a, -1);
      case '*':
        return a.summands.size === 0
          ? scaleLinearForm(b, a.constant)
          : b.summands.size === 0
            ? scaleLinearForm(a, b.constant)
            : atomicForm;
      case '/':
        return b.summands.size === 0 && b.constant !== 0 ? scaleLinearForm(a, divide(1, b.constant)!) : atomicForm;
    }
  }
}

function summandToTerm({ term, factor }: Summand): Term {
  const inverse = divide(1, factor)!;
  if (factor === 1) return term;
  if (factor === -1) return operation('negate', arithmetic('-', term, term).type, term);
  return isInteger(inverse)
    ? operation('/', numeral(factor).type, term, numeral(inverse))
    : arithmetic('*', numeral(factor), term);
}

/**
 * Builds a sum in conventional order: positive summands, then negative ones, then `constant`, which comes first if it
 * is the only positive part.
 */
export function createSumTerm(summands: readonly Summand[], constant: Num): Term {
  const isPositive = ({ factor }: Summand): boolean => compareNumbers(factor, 0) > 0;
  const [added, subtracted] = [summands.filter(isPositive), summands.filter((summand) => !isPositive(summand))];
  const sign = compareNumbers(constant, 0);
  const constantFirst = added.length === 0 && (sign > 0 || subtracted.length === 0);
  let total = constantFirst ? numeral(constant) : summandToTerm(added.shift() ?? subtracted.shift()!);
  for (const summand of added) total = arithmetic('+', total, summandToTerm(summand));
  for (const { term, factor } of subtracted)
    total = arithmetic('-', total, summandToTerm({ term, factor: abs(factor) }));
  return constantFirst || sign === 0 ? total : arithmetic(sign > 0 ? '+' : '-', total, numeral(abs(constant)));
}
