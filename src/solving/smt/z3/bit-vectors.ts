import { areIntervalsEqual, intersectIntervals, type Interval } from '../../../logic/analysis/interval.js';
import type { Integer } from '../../../logic/values/number.js';
import { collectNodes, type Expr, isNonlinear } from '../formulas/formula.js';
import { inferImpliedIntervals } from '../formulas/implied-intervals.js';
import { ARITHMETIC_PRINTER, type TheoryPrinter } from './smtlib-printer.js';

/** Maximum width in bits. Bit-blasting a wider multiplication is too slow. */
const MAX_WIDTH = 160;

/** Cost of bit-blasting each operator, in steps per pair of bits. Z3 does not count this work. */
const CIRCUIT_STEPS: Readonly<Record<string, number>> = { '*': 2, mod: 4, div: 8 };

export interface BitVectorEncoding {
  readonly printer: TheoryPrinter;
  /** True if the encoding covers the full interval of every unknown, so that `unsat` also holds over the integers. */
  readonly isExact: boolean;
  readonly setupSteps: number;
}

/** Returns the number of bits that represent both `value` and `-value` in two's complement. */
function getBitWidth(value: Integer): number {
  return BigInt(value < 0 ? -value : value).toString(2).length + 1;
}

function printBitVector(value: Integer, width: number): string {
  return `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
}

/**
 * Encodes the integer `formula` in signed bit-vectors wide enough to exclude overflow, or returns undefined if that is
 * not possible. Each unknown is restricted to within `maxMagnitude` of the value nearest zero in its interval.
 */
export function encodeAsBitVectors(formula: Expr, maxMagnitude: number): BitVectorEncoding | undefined {
  const implied = inferImpliedIntervals(formula);
  const intervals = new Map<Expr, Interval>();
  const widths = new Map<Expr, number>();
  let isExact = true;
  for (const expr of collectNodes([formula])) {
    if (expr.sort === 'Real' || expr.kind === 'bound' || (expr.kind === 'unknown' && expr.args.length > 0))
      return undefined;
    if (expr.sort === 'Bool') continue;
    if (expr.kind === 'unknown') {
      const full = implied.get(expr.name) ?? expr;
      const center = Math.max(full.low, Math.min(full.high, 0));
      const interval = intersectIntervals(full, { low: center - maxMagnitude, high: center + maxMagnitude });
      isExact &&= areIntervalsEqual(interval, full);
      intervals.set(expr, interval);
    }
    widths.set(expr, computeWidth(expr));
    if (widths.get(expr)! > MAX_WIDTH) return undefined;
  }

  function computeWidth(expr: Expr): number {
    const interval = intervals.get(expr);
    if (interval) return Math.max(getBitWidth(interval.low), getBitWidth(interval.high));
    if (expr.kind === 'literal') return getBitWidth(expr.value as Integer);
    const operands = expr.args.map((arg) => widths.get(arg) ?? 0);
    if (expr.name === '*') return operands[0]! + operands[1]!;
    return Math.max(...operands) + (expr.name === 'ite' ? 0 : 1);
  }

  function printNode(expr: Expr, texts: readonly string[]): string {
    if (expr.kind === 'literal' && expr.sort === 'Int') return printBitVector(expr.value as Integer, widths.get(expr)!);
    const width = widths.get(expr) ?? expr.args.reduce((maxWidth, arg) => Math.max(maxWidth, widths.get(arg) ?? 0), 0);
    const args = expr.args.map((arg, i) =>
      arg.sort === 'Int' ? `((_ sign_extend ${width - widths.get(arg)!}) ${texts[i]})` : texts[i]!,
    );
    const [a, b] = args;
    const printAbs = (text = ''): string => `(ite (bvslt ${text} ${printBitVector(0, width)}) (bvneg ${text}) ${text})`;
    switch (expr.name) {
      case '+':
        return `(bvadd ${a} ${b})`;
      case '*':
        return `(bvmul ${a} ${b})`;
      case '<=':
        return `(bvsle ${a} ${b})`;
      case 'abs':
        return printAbs(a);
      case 'mod':
        return `(bvsmod ${a} ${printAbs(b)})`;
      case 'div':
        return `(bvsdiv (bvsub ${a} (bvsmod ${a} ${printAbs(b)})) ${b})`;
      default:
        return ARITHMETIC_PRINTER.printNode(expr, args);
    }
  }

  const printer: TheoryPrinter = {
    printNode,
    printSort: (expr) => (expr.sort === 'Int' ? `(_ BitVec ${widths.get(expr)})` : expr.sort),
    printRangeConstraint(expr, text) {
      const [interval, width] = [intervals.get(expr), widths.get(expr)!];
      if (!interval) return 'true';
      return `(and (bvsle ${printBitVector(interval.low, width)} ${text}) (bvsle ${text} ${printBitVector(interval.high, width)}))`;
    },
  };
  const setupSteps = [...widths].reduce(
    (sum, [expr, width]) =>
      sum + (CIRCUIT_STEPS[expr.name] ?? 0) * width * (isNonlinear(expr) || expr.name !== '*' ? width : 1),
    0,
  );
  return { printer, isExact, setupSteps };
}
