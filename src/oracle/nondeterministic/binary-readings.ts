// A double stands for its shortest decimal, but code such as `toFixed` rounds its exact binary value. The two differ
// at a tie: 1.045 is stored as 1.04499999999999992...
import { isOperation } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { BUILTINS } from '../../logic/values/builtins.js';
import { createRatio, fromBigInt, isNum, toDouble, type Num } from '../../logic/values/number.js';
import type { Value } from '../../logic/values/value.js';
import type { ShadowValue } from './shadow-value.js';

function getBinaryValue(double: number): Num {
  let [numerator, denominator] = [double, 1n];
  for (; !Number.isInteger(numerator); numerator *= 2) denominator *= 2n;
  return createRatio(fromBigInt(BigInt(numerator)), fromBigInt(denominator));
}

/**
 * Returns the values of the real `term` when one of its non-constant subterms has the binary value of its double, and
 * the arithmetic around that subterm is exact.
 */
export function getBinaryReadings(term: Term, getOutcomes: (term: Term) => readonly ShadowValue[]): Value[] {
  if (term.type.kind !== 'real' || term.kind === 'constant') return [];
  const doubles = getOutcomes(term).flatMap(({ rounded }) => (isNum(rounded) ? toDouble(rounded) : []));
  const readings: Value[] = doubles.filter(Number.isFinite).map(getBinaryValue);
  if (!isOperation(term, '+', '-', '*', '/', 'negate')) return readings;
  const operands = term.args.map((arg) => getOutcomes(arg)[0]?.exact);
  if (!operands.every(isNum)) return readings;
  const applyOperator = BUILTINS[term.op as keyof typeof BUILTINS];
  return readings.concat(
    term.args.flatMap((arg, i) =>
      getBinaryReadings(arg, getOutcomes).flatMap(
        (reading) => applyOperator(...operands.with(i, reading as Num)) ?? [],
      ),
    ),
  );
}
