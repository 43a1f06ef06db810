import { arithmetic, isConstant, isOperation, numeral, operation } from '../terms/build.js';
import { add, isNum, multiply, type Num } from '../values/number.js';
import type { Comparison, Term, Variable } from '../terms/term.js';
import { isOfKind } from '../analysis/totality.js';
import { hasFreeVariable } from '../terms/traverse.js';
import { REAL } from '../terms/type.js';

const MAX_DEGREE = 6;

/** Coefficients in ascending order of degree. No coefficient contains the polynomial's variable. */
type Polynomial = readonly Term[];

export function getConstantNumber(term: Term): Num | undefined {
  return term.kind === 'constant' && isNum(term.value) ? term.value : undefined;
}

export function addTerms(a: Term, b: Term): Term {
  const [x, y] = [getConstantNumber(a), getConstantNumber(b)];
  if (x !== undefined && y !== undefined) return numeral(add(x, y));
  return x === 0 ? b : y === 0 ? a : arithmetic('+', a, b);
}

export function multiplyTerms(a: Term, b: Term): Term {
  const [x, y] = [getConstantNumber(a), getConstantNumber(b)];
  if (x !== undefined && y !== undefined) return numeral(multiply(x, y));
  return x === 1 ? b : y === 1 ? a : arithmetic('*', a, b);
}

function addPolynomials(p: Polynomial, q: Polynomial): Polynomial {
  return p.length < q.length
    ? addPolynomials(q, p)
    : p.map((coefficient, i) => (q[i] ? addTerms(coefficient, q[i]) : coefficient));
}

function multiplyPolynomials(p: Polynomial, q: Polynomial): Polynomial {
  // A placeholder zero coefficient stays the constant 0, so that it does not depend on the variables of the other
  // factor.
  const multiplyCoefficients = (a: Term, b: Term): Term =>
    q.length > 1 && isConstant(b, 0) ? b : p.length > 1 && isConstant(a, 0) ? a : multiplyTerms(a, b);
  return p
    .map((a, i) => [...Array<Term>(i).fill(numeral(0)), ...q.map((b) => multiplyCoefficients(a, b))])
    .reduce<Polynomial>(addPolynomials, []);
}

function toPolynomial(
  term: Term,
  variable: Variable,
  cache: Map<Term, Polynomial | undefined>,
): Polynomial | undefined {
  if (!hasFreeVariable(term, [variable])) return [term];
  if (term.kind === 'variable') return [numeral(0), numeral(1)];
  if (!isOperation(term, '+', '-', '*', '/', '**', 'negate')) return undefined;
  if (!cache.has(term)) {
    const operands = term.args.map((arg) => toPolynomial(arg, variable, cache));
    const result = operands.includes(undefined)
      ? undefined
      : applyPolynomialOperator(term.op, operands as [Polynomial, Polynomial]);
    cache.set(term, result && result.length <= MAX_DEGREE + 1 ? result : undefined);
  }
  return cache.get(term);
}

function applyPolynomialOperator(
  op: '+' | '-' | '*' | '/' | '**' | 'negate',
  [p, q]: [Polynomial, Polynomial],
): Polynomial | undefined {
  switch (op) {
    case '+':
      return addPolynomials(p, q);
    case '-':
      return addPolynomials(p, multiplyPolynomials([numeral(-1)], q));
    case 'negate':
      return multiplyPolynomials([numeral(-1)], p);
    case '*':
      return multiplyPolynomials(p, q);
    case '/':
      return q.length === 1 ? p.map((coefficient) => operation('/', REAL, coefficient, q[0]!)) : undefined;
    case '**': {
      const exponent = q.length === 1 && getConstantNumber(q[0]!);
      const isSmallExponent = typeof exponent === 'number' && exponent >= 1 && exponent <= MAX_DEGREE;
      return isSmallExponent ? Array<Polynomial>(exponent).fill(p).reduce(multiplyPolynomials) : undefined;
    }
  }
}

/** The constraint `polynomial op 0`. */
export interface PolynomialConstraint {
  readonly op: Comparison & ('=' | '<' | '<=');
  readonly polynomial: Polynomial;
}

/**
 * Returns the constraints on the numeric `variable` if `goal` compares polynomials in it. `abs(p) <= k` yields two
 * constraints.
 */
export function getPolynomialConstraints(goal: Term, variable: Variable): PolynomialConstraint[] {
  if (!isOperation(goal, '=', '<', '<=', '>', '>=') || !hasFreeVariable(goal, [variable])) return [];
  // Equality with a non-numeric value such as `nil` is false, whereas the difference would be undefined.
  if (goal.op === '=' && !goal.args.every((arg) => isOfKind(arg, 'int', 'real') || hasFreeVariable(arg, [variable])))
    return [];
  const [low, high] = (goal.op.startsWith('>') ? goal.args.toReversed() : goal.args) as [Term, Term];
  const op = goal.op === '>' ? '<' : goal.op === '>=' ? '<=' : goal.op;
  const polynomial = toPolynomial(arithmetic('-', low, high), variable, new Map());
  if (polynomial) return [{ op, polynomial }];
  const [magnitude, limit] = op === '=' && isOperation(high, 'abs') ? [high, low] : [low, high];
  if (!isOperation(magnitude, 'abs')) return [];
  return [magnitude.args[0]!, multiplyTerms(numeral(-1), magnitude.args[0]!)].flatMap((side) =>
    getPolynomialConstraints({ ...goal, op: op === '<' ? op : '<=', args: [side, limit] }, variable),
  );
}
