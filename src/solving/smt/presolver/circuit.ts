// Translation of an SMT formula to an and-inverter graph over linear inequalities.
import * as exact from '../../../logic/values/number.js';
import type { Num } from '../../../logic/values/number.js';
import type { Expr } from '../formulas/formula.js';
import {
  addScaledCoefficients,
  type Coefficients,
  getCoefficientsKey,
  type Inequality,
  isAtLeastAsTight,
  type LinearVariable,
  negateInequality,
  normalizeInequality,
} from './inequalities.js';

/** Twice the index of a node, plus 1 if it is negated. */
export type Literal = number;

export interface CircuitNode {
  /** The conjuncts, if the node is a gate. */
  readonly inputs?: readonly Literal[];
  /** If the node is an arithmetic atom, what it states when it is true (index 0) and when it is false (index 1). */
  readonly inequalities?: readonly [Inequality, Inequality];
  /** The indices of all atoms that bound the same sum. */
  readonly siblings?: readonly number[];
  /** The indices of the gates that have this node as an input. */
  readonly parents: number[];
}

interface LinearSum {
  readonly coefficients: Coefficients;
  readonly constant: Num;
}

/** Node 0 is the empty conjunction. */
export const TRUE_LITERAL: Literal = 0;

export function negateLiteral(literal: Literal): Literal {
  return literal ^ 1;
}

function createConstant(constant: Num): LinearSum {
  return { coefficients: [], constant };
}

const ZERO = createConstant(0);

/** Returns `a + factor * b`. */
function addScaled(a: LinearSum, b: LinearSum, factor: Num): LinearSum {
  return {
    coefficients: addScaledCoefficients(a.coefficients, b.coefficients, factor),
    constant: exact.add(a.constant, exact.multiply(b.constant, factor)),
  };
}

/**
 * An over-approximation of formulas: quantifiers, function applications and nonlinear terms become unconstrained
 * variables. Every model of a formula extends to a model of its literal and `definitions`.
 */
export class Circuit {
  readonly nodes: CircuitNode[] = [{ inputs: [], parents: [] }];
  /** Literals that define the auxiliary variables and state the intervals of integer terms. */
  readonly definitions: Literal[] = [];
  readonly booleanUnknowns = new Map<string, Literal>();
  readonly numericUnknowns = new Map<string, LinearVariable>();
  /** True while nothing has been abstracted, so that a model of the circuit is also one of the formulas. */
  isExact: boolean = true;
  private readonly literals = new Map<Expr, Literal>();
  private readonly sums = new Map<Expr, LinearSum>();
  private readonly quotients = new Map<string, LinearSum>();
  private readonly atomsBySum = new Map<string, number[]>();
  private variableCount = 0;

  translateFormula(expr: Expr): Literal {
    return this.literals.getOrInsertComputed(expr, () => this.createLiteral(expr));
  }

  private createLiteral({ kind, name, args, value }: Expr): Literal {
    if (kind === 'literal') return value ? TRUE_LITERAL : negateLiteral(TRUE_LITERAL);
    const translateOperands = (): Literal[] => args.map((arg) => this.translateFormula(arg));
    switch (kind === 'operator' ? name : '') {
      case 'not':
        return negateLiteral(translateOperands()[0]!);
      case 'and':
        return this.addGate(translateOperands());
      case 'or':
        return this.addDisjunction(...translateOperands());
      case 'ite':
        return this.addConditional(...(translateOperands() as [Literal, Literal, Literal]));
      case '<=':
        return this.addAtom(this.translateTerm(args[0]!), this.translateTerm(args[1]!));
      case '=':
        if (args[0]!.sort !== 'Bool')
          return this.addEquation(this.translateTerm(args[0]!), this.translateTerm(args[1]!));
    }
    const literal = this.addNode({ parents: [] });
    if (kind === 'unknown' && args.length === 0) this.booleanUnknowns.set(name, literal);
    else this.isExact = false;
    return literal;
  }

  private translateTerm(expr: Expr): LinearSum {
    return this.sums.getOrInsertComputed(expr, () => this.createSum(expr));
  }

  private createSum(expr: Expr): LinearSum {
    if (expr.kind === 'literal') return createConstant(expr.value as Num);
    const [a, b, c] = expr.args as [Expr, Expr, Expr];
    const operator = expr.kind === 'operator' && expr.name;
    if (operator === 'to_real') return this.translateTerm(a);
    if (operator === '+') return addScaled(this.translateTerm(a), this.translateTerm(b), 1);
    if (operator === '*' && b.kind === 'literal') return addScaled(ZERO, this.translateTerm(a), b.value as Num);
    if ((operator === 'div' || operator === 'mod') && b.kind === 'literal') {
      const [dividend, divisor] = [this.translateTerm(a), b.value as Num];
      const getRemainder = (quotient: LinearSum): LinearSum => addScaled(dividend, quotient, exact.negate(divisor));
      const quotient = this.quotients.getOrInsertComputed(`${a.id} ${b.id}`, () => {
        const variable = this.createVariable(true);
        this.defineRange(getRemainder(variable), exact.abs(divisor));
        return variable;
      });
      return operator === 'div' ? quotient : getRemainder(quotient);
    }
    // The operands are translated first, so that a defined variable is eliminated before those that define it.
    const [x, y] = (operator === 'ite' ? [b, c] : operator === 'abs' || operator === 'to_int' ? [a] : []).map((arg) =>
      this.translateTerm(arg),
    ) as [LinearSum, LinearSum];
    const variable = this.createVariable(expr.sort === 'Int');
    const defineConditional = (condition: Literal, whenTrue: LinearSum, whenFalse: LinearSum): unknown =>
      this.definitions.push(
        this.addConditional(condition, this.addEquation(variable, whenTrue), this.addEquation(variable, whenFalse)),
      );
    if (operator === 'ite') defineConditional(this.translateFormula(a), x, y);
    else if (operator === 'abs') defineConditional(this.addAtom(ZERO, x), x, addScaled(ZERO, x, -1));
    else if (operator === 'to_int') this.defineRange(addScaled(x, variable, -1), 1);
    else if (expr.kind === 'unknown' && !a) this.numericUnknowns.set(expr.name, variable.coefficients[0]![0]);
    else this.isExact = false;
    if (expr.sort === 'Int' && expr.low > -Infinity)
      this.definitions.push(this.addAtom(createConstant(expr.low), variable));
    if (expr.sort === 'Int' && expr.high < Infinity)
      this.definitions.push(this.addAtom(variable, createConstant(expr.high)));
    return variable;
  }

  /** Later variables have lower ids, so they are eliminated first. */
  private createVariable(isInteger: boolean): LinearSum {
    const variable: LinearVariable = { id: --this.variableCount, isInteger };
    return { coefficients: [[variable, 1]], constant: 0 };
  }

  /** States that `0 <= sum < limit`. */
  private defineRange(sum: LinearSum, limit: Num): void {
    this.definitions.push(this.addAtom(ZERO, sum), negateLiteral(this.addAtom(createConstant(limit), sum)));
  }

  private addNode(node: CircuitNode): Literal {
    return 2 * (this.nodes.push(node) - 1);
  }

  private addGate(inputs: readonly Literal[]): Literal {
    for (const input of inputs) this.nodes[input >> 1]!.parents.push(this.nodes.length);
    return this.addNode({ inputs, parents: [] });
  }

  private addDisjunction(...inputs: Literal[]): Literal {
    return negateLiteral(this.addGate(inputs.map(negateLiteral)));
  }

  private addConditional(condition: Literal, whenTrue: Literal, whenFalse: Literal): Literal {
    return this.addGate([
      this.addDisjunction(negateLiteral(condition), whenTrue),
      this.addDisjunction(condition, whenFalse),
    ]);
  }

  private addEquation(a: LinearSum, b: LinearSum): Literal {
    return this.addGate([this.addAtom(a, b), this.addAtom(b, a)]);
  }

  /** Returns the literal for `a <= b`. Equivalent and complementary inequalities share one node. */
  private addAtom(a: LinearSum, b: LinearSum): Literal {
    const { coefficients, constant } = addScaled(a, b, -1);
    if (coefficients.length === 0) return TRUE_LITERAL + Number(exact.compareNumbers(constant, 0) > 0);
    const stated = normalizeInequality({ coefficients, bound: exact.subtract(0, constant), isStrict: false });
    const negation = negateInequality(stated);
    const isNegated = exact.compareNumbers(coefficients[0]![1], 0) < 0;
    const inequalities = isNegated ? ([negation, stated] as const) : ([stated, negation] as const);
    const siblings = this.atomsBySum.getOrInsert(getCoefficientsKey(inequalities[0].coefficients), []);
    let index = siblings.find((sibling) => {
      const other = this.nodes[sibling]!.inequalities![0];
      return isAtLeastAsTight(other, inequalities[0]) && isAtLeastAsTight(inequalities[0], other);
    });
    if (index === undefined) siblings.push((index = this.addNode({ inequalities, siblings, parents: [] }) >> 1));
    return 2 * index + Number(isNegated);
  }
}
