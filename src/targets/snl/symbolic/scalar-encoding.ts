import type { Interval } from '../../../logic/analysis/interval.js';
import { compare, constant, ifThenElse, numeral, operation } from '../../../logic/terms/build.js';
import type { Term } from '../../../logic/terms/term.js';
import { CHAR, INT, STRING, type Type } from '../../../logic/terms/type.js';
import { CHARACTER_RANGE, INTEGER_RANGE } from '../../../snl/check/semantics.js';
import type { SymbolicInput } from '../../../snl/symbolic/concolic.js';

/** Returns the SNL type and the interval of the single token that encodes a value of the scalar `type`. */
export function getScalarEncoding(type: Type): Interval & Pick<SymbolicInput, 'type'> {
  if (type.kind === 'char') return { ...CHARACTER_RANGE, type: 'char' };
  if (type.kind === 'bool') return { low: 0, high: 1, type: 'integer' };
  if (type.kind === 'enum') return { low: 0, high: type.literals.length - 1, type: 'integer' };
  const minimum = type.kind === 'int' ? type.min : 1;
  return { low: minimum ?? INTEGER_RANGE.low, high: INTEGER_RANGE.high, type: 'integer' };
}

/**
 * Returns the term for the value of `type` that `cell` encodes. `cell` must lie in the interval of
 * `getScalarEncoding(type)`.
 */
export function decodeScalar(cell: Term, type: Type): Term {
  if (type.kind === 'bool') return compare('=', cell, numeral(1));
  if (type.kind === 'enum') {
    const literals = type.literals.map((literal) => constant(literal, type));
    return literals.reduceRight((rest, literal, i) => ifThenElse(compare('=', cell, numeral(i)), literal, rest));
  }
  if (type.kind !== 'char') return cell;
  const { low, high } = CHARACTER_RANGE;
  const visible = Array.from({ length: high - low + 1 }, (_, i) => String.fromCharCode(low + i));
  return operation('index', CHAR, constant(visible, STRING), operation('-', INT, cell, numeral(low - 1)));
}
