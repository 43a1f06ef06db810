import {
  areIntervalsDisjoint,
  areIntervalsEqual,
  encloseNumbers,
  intersectIntervals,
  type Interval,
  joinIntervals,
} from '../../logic/analysis/interval.js';
import { FALSE, not, numeral, operation, reference, TRUE } from '../../logic/terms/build.js';
import type { Comparison, Term, Variable } from '../../logic/terms/term.js';
import { BOOL, INT } from '../../logic/terms/type.js';
import type { IrOperator } from '../check/ir.js';
import { OPERATORS } from '../check/semantics.js';

/** The SMT encoder, the evaluator and the printer traverse terms recursively, so depth is limited by the call stack. */
const MAX_TERM_DEPTH = 600;
/** Larger coefficients and constants are kept in terms, where arithmetic has arbitrary precision. */
const MAX_COEFFICIENT = 2 ** 26;
const MAX_CONSTANT = 2 ** 40;
const MAX_LINEAR_TERMS = 64;

/** Thrown when symbolic execution exceeds its step budget or a depth limit. */
export class ComplexityLimitError extends Error {}

export function tryWithinComplexityLimit<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof ComplexityLimitError) return undefined;
    throw error;
  }
}

/**
 * An integer in linear normal form: `constant` plus the sum of each term times its coefficient. `[low, high]` contains
 * it on all runs that have not faulted. `concrete` is its value in a concolic run, and is meaningless in other runs.
 */
export interface SymbolicInteger extends Interval {
  readonly constant: number;
  readonly coefficients: ReadonlyMap<Term, number>;
  readonly concrete: number;
}

export interface SymbolicBoolean {
  readonly term: Term;
  readonly concrete: boolean;
}

export const SYMBOLIC_TRUE: SymbolicBoolean = { term: TRUE, concrete: true };
export const SYMBOLIC_FALSE: SymbolicBoolean = { term: FALSE, concrete: false };

const NO_COEFFICIENTS: ReadonlyMap<Term, number> = new Map();

export function createConstantInteger(value: number): SymbolicInteger {
  return { constant: value, coefficients: NO_COEFFICIENTS, low: value, high: value, concrete: value };
}

export function isConstantInteger({ coefficients }: SymbolicInteger): boolean {
  return coefficients.size === 0;
}

/** Returns `integer` with its interval intersected with `range`. */
export function narrowInteger(integer: SymbolicInteger, range: Interval): SymbolicInteger {
  const narrowed = intersectIntervals(integer, range);
  if (areIntervalsEqual(narrowed, integer)) return integer;
  return narrowed.low === narrowed.high ? createConstantInteger(narrowed.low) : { ...integer, ...narrowed };
}

const negations = new WeakMap<Term, Term>();

export function negateCondition({ term, concrete }: SymbolicBoolean): SymbolicBoolean {
  if (!negations.has(term)) negations.set(term, not(term)).set(negations.get(term)!, term);
  return { term: negations.get(term)!, concrete: !concrete };
}

function computeResultInterval(op: IrOperator, a: SymbolicInteger, b: SymbolicInteger): Interval {
  const divisors = op === 'quot' ? [-1, 1].filter((unit) => b.low <= unit && unit <= b.high) : [];
  const rights = [b.low, b.high, ...divisors].filter((right) => op !== 'quot' || right !== 0);
  const corners = rights.flatMap((right) => [OPERATORS[op](a.low, right), OPERATORS[op](a.high, right)]);
  return encloseNumbers(corners);
}

/**
 * Builds hash-consed symbolic integers and conditions. Comparisons that the intervals decide are folded to constants.
 */
export class ExpressionBuilder {
  private readonly terms = new Map<string, Term>();
  private readonly termInfo = new Map<Term, { readonly id: number; readonly depth: number }>();
  private readonly references = new Map<Variable, Term>();

  stepCount = 0;

  constructor(private readonly budget: number) {}

  /** Resets `stepCount`, so that a query on the built expressions has the full budget. */
  resetStepCount(): void {
    this.stepCount = 0;
  }

  chargeSteps(steps: number = 1): void {
    if ((this.stepCount += steps) > this.budget) throw new ComplexityLimitError();
  }

  private getTermInfo(term: Term): { readonly id: number; readonly depth: number } {
    let info = this.termInfo.get(term);
    if (!info) {
      const args = term.kind === 'operation' ? term.args : [];
      const depth = 1 + Math.max(0, ...args.map((arg) => this.getTermInfo(arg).depth));
      if (depth > MAX_TERM_DEPTH) throw new ComplexityLimitError();
      this.chargeSteps();
      info = { id: this.termInfo.size, depth };
      this.termInfo.set(term, info);
    }
    return info;
  }

  private internTerm(key: string, build: () => Term): Term {
    return this.terms.getOrInsertComputed(key, build);
  }

  private applyOperator(op: IrOperator | Comparison | 'div' | 'if' | 'and' | 'or', ...args: Term[]): Term {
    const type = op === 'if' || op === 'div' || Object.hasOwn(OPERATORS, op) ? INT : BOOL;
    return this.internTerm(`${op} ${args.map((arg) => this.getTermInfo(arg).id).join()}`, () =>
      operation(op, type, ...args),
    );
  }

  private internNumeral(value: number): Term {
    return this.internTerm(String(value), () => numeral(value));
  }

  toTerm({ constant, coefficients }: Pick<SymbolicInteger, 'constant' | 'coefficients'>): Term {
    const scaleTerm = (term: Term, coefficient: number): Term =>
      coefficient === 1 ? term : this.applyOperator('*', this.internNumeral(coefficient), term);
    const ordered = [...coefficients].sort(
      ([a, m], [b, n]) => Math.sign(n) - Math.sign(m) || this.getTermInfo(a).id - this.getTermInfo(b).id,
    );
    const isConstantFirst = ordered.length === 0 || ordered[0]![1] < 0;
    let sum = isConstantFirst ? this.internNumeral(constant) : scaleTerm(...ordered.shift()!);
    for (const [term, coefficient] of ordered)
      sum = this.applyOperator(coefficient > 0 ? '+' : '-', sum, scaleTerm(term, Math.abs(coefficient)));
    return isConstantFirst || constant === 0
      ? sum
      : this.applyOperator(constant > 0 ? '+' : '-', sum, this.internNumeral(Math.abs(constant)));
  }

  private createAtom(term: Term, { low, high }: Interval, concrete: number): SymbolicInteger {
    return low === high
      ? createConstantInteger(low)
      : { constant: 0, coefficients: new Map([[term, 1]]), low, high, concrete };
  }

  createVariable(variable: Variable, range: Interval, concrete: number = range.low): SymbolicInteger {
    const term = this.references.getOrInsertComputed(variable, () => reference(variable));
    return this.createAtom(term, range, concrete);
  }

  /** Returns `m * a + n * b`, or undefined if a coefficient, the constant or the number of terms exceeds its limit. */
  private combineLinearly(
    m: number,
    a: SymbolicInteger,
    n: number,
    b: SymbolicInteger,
  ): Pick<SymbolicInteger, 'constant' | 'coefficients'> | undefined {
    const coefficients = new Map<Term, number>();
    for (const [term, coefficient] of a.coefficients) coefficients.set(term, m * coefficient);
    for (const [term, coefficient] of b.coefficients)
      coefficients.set(term, (coefficients.get(term) ?? 0) + n * coefficient);
    for (const [term, coefficient] of coefficients) {
      if (coefficient === 0) coefficients.delete(term);
      else if (Math.abs(coefficient) > MAX_COEFFICIENT) return undefined;
    }
    const constant = m * a.constant + n * b.constant + 0;
    return Math.abs(constant) <= MAX_CONSTANT && coefficients.size <= MAX_LINEAR_TERMS
      ? { constant, coefficients }
      : undefined;
  }

  /** For `quot`, `b` must not be zero, because every term that contains the quotient would be undefined. */
  applyArithmetic(op: IrOperator, a: SymbolicInteger, b: SymbolicInteger): SymbolicInteger {
    const concrete = OPERATORS[op](a.concrete, b.concrete);
    if (isConstantInteger(a) && isConstantInteger(b)) return createConstantInteger(concrete);
    const range = computeResultInterval(op, a, b);
    let sum: ReturnType<ExpressionBuilder['combineLinearly']>;
    if (op === '+' || op === '-') sum = this.combineLinearly(1, a, op === '+' ? 1 : -1, b);
    else if (op === '*' && isConstantInteger(a)) sum = this.combineLinearly(a.constant, b, 0, a);
    else if (isConstantInteger(b) && (op === '*' || Math.abs(b.constant) === 1))
      sum = this.combineLinearly(b.constant, a, 0, b);
    if (sum) return sum.coefficients.size === 0 ? createConstantInteger(sum.constant) : { ...sum, ...range, concrete };
    // Specifications use `div`. Using it where it equals `quot` lets the solver match program terms with specification
    // terms.
    const operator = op === 'quot' && a.low >= 0 && b.low > 0 ? 'div' : op;
    return this.createAtom(this.applyOperator(operator, this.toTerm(a), this.toTerm(b)), range, concrete);
  }

  compareIntegers(op: '<' | '=', a: SymbolicInteger, b: SymbolicInteger): SymbolicBoolean {
    if (op === '<' ? a.high < b.low : a.low === b.high && a.high === b.low) return SYMBOLIC_TRUE;
    if (op === '<' ? a.low >= b.high : areIntervalsDisjoint(a, b)) return SYMBOLIC_FALSE;
    const concrete = op === '<' ? a.concrete < b.concrete : a.concrete === b.concrete;
    const difference = this.combineLinearly(1, a, -1, b);
    if (!difference) return { term: this.applyOperator(op, this.toTerm(a), this.toTerm(b)), concrete };
    const { constant, coefficients } = difference;
    if (coefficients.size === 0) return (op === '<' ? constant < 0 : constant === 0) ? SYMBOLIC_TRUE : SYMBOLIC_FALSE;
    const buildSide = (sign: number, offset: number): Term =>
      this.toTerm({
        constant: offset + 0,
        coefficients: new Map(
          [...coefficients].flatMap(([t, coefficient]) => (coefficient * sign > 0 ? [[t, coefficient * sign]] : [])),
        ),
      });
    if ([...coefficients.values()].some((coefficient) => coefficient > 0))
      return { term: this.applyOperator(op, buildSide(1, 0), buildSide(-1, -constant)), concrete };
    return {
      term: this.applyOperator(op === '<' ? '>' : op, buildSide(-1, 0), this.internNumeral(constant)),
      concrete,
    };
  }

  isInInterval(integer: SymbolicInteger, { low, high }: Interval): SymbolicBoolean {
    if (low === high) return this.compareIntegers('=', integer, createConstantInteger(low));
    return this.and(
      negateCondition(this.compareIntegers('<', integer, createConstantInteger(low))),
      negateCondition(this.compareIntegers('<', createConstantInteger(high), integer)),
    );
  }

  private createJunction(op: 'and' | 'or', a: SymbolicBoolean, b: SymbolicBoolean): SymbolicBoolean {
    const [neutral, absorbing] = op === 'and' ? [TRUE, FALSE] : [FALSE, TRUE];
    if (a.term === absorbing || b.term === neutral || a.term === b.term) return a;
    if (b.term === absorbing || a.term === neutral) return b;
    return {
      term: this.applyOperator(op, a.term, b.term),
      concrete: op === 'and' ? a.concrete && b.concrete : a.concrete || b.concrete,
    };
  }

  and(a: SymbolicBoolean, b: SymbolicBoolean): SymbolicBoolean {
    return this.createJunction('and', a, b);
  }

  or(a: SymbolicBoolean, b: SymbolicBoolean): SymbolicBoolean {
    return this.createJunction('or', a, b);
  }

  /** If-then-else. Summands common to `a` and `b` are factored out, so that later additions can cancel them. */
  ite(condition: SymbolicBoolean, a: SymbolicInteger, b: SymbolicInteger): SymbolicInteger {
    if (a === b || condition.term === TRUE) return a;
    if (condition.term === FALSE) return b;
    const range = joinIntervals(a, b);
    if (range.low === range.high) return createConstantInteger(range.low);
    const coefficients = new Map(
      [...a.coefficients].filter(([term, coefficient]) => b.coefficients.get(term) === coefficient),
    );
    const buildRemainder = (operand: SymbolicInteger): Term =>
      this.toTerm({
        constant: operand.constant,
        coefficients: new Map([...operand.coefficients].filter(([term]) => !coefficients.has(term))),
      });
    const [left, right] = [buildRemainder(a), buildRemainder(b)];
    const concrete = condition.concrete ? a.concrete : b.concrete;
    if (left === right) return { ...a, ...range, concrete };
    const choice = this.applyOperator('if', condition.term, left, right);
    const coefficient = (coefficients.get(choice) ?? 0) + 1;
    if (coefficient === 0) coefficients.delete(choice);
    else coefficients.set(choice, coefficient);
    return coefficients.size === 0 ? createConstantInteger(0) : { constant: 0, coefficients, ...range, concrete };
  }
}
