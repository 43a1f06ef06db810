// Encodes the connectives of three-valued (Kleene) logic, and the conditional.
import type { Operation } from '../../../logic/terms/term.js';
import { and, conjoinAll, disjoinAll, ite, or, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import { mergeValues } from './merge.js';
import { EncodingScope } from './scope.js';
import {
  createBooleanValue,
  createValue,
  findCase,
  guardValue,
  isFalse,
  isTrue,
  type SymbolicValue,
  UNDEFINED,
} from './symbolic-value.js';

export function propagateCutoffs(value: SymbolicValue, operands: readonly SymbolicValue[]): SymbolicValue {
  const cutoffs = [value, ...operands].flatMap(({ cutoff }) => cutoff ?? []);
  return cutoffs.length === 0 ? value : { ...value, cutoff: disjoinAll(cutoffs) };
}

function encodeNegation(value: SymbolicValue): SymbolicValue {
  const match = findCase(value, 'bool');
  return propagateCutoffs(
    match
      ? createValue({ kind: 'bool', truth: match.item.falsity, falsity: match.item.truth }, match.guard)
      : UNDEFINED,
    [value],
  );
}

/** Encodes a three-valued `or`. `operands` are encoded lazily, and not after one that folds to true. */
function encodeDisjunction(operands: readonly (() => SymbolicValue)[]): SymbolicValue {
  const values: SymbolicValue[] = [];
  for (const operand of operands) {
    values.push(operand());
    if (isTrue(values.at(-1)!) === SMT_TRUE) return createBooleanValue(SMT_TRUE);
  }
  const truth = disjoinAll(values.map(isTrue));
  const twoValued = values.every((value) => findCase(value, 'bool')?.guard === SMT_TRUE);
  return propagateCutoffs(
    twoValued ? createBooleanValue(truth) : createBooleanValue(truth, conjoinAll(values.map(isFalse))),
    values,
  );
}

export function encodeConnective({ op, args }: Operation, scope: EncodingScope): SymbolicValue {
  const encodeOperand = (i: number): SymbolicValue => scope.encodeTerm(args[i]!);
  switch (op) {
    case 'not':
      return encodeNegation(encodeOperand(0));
    case 'or':
      return encodeDisjunction(args.map((_, i) => () => encodeOperand(i)));
    case 'and':
      return encodeNegation(encodeDisjunction(args.map((_, i) => () => encodeNegation(encodeOperand(i)))));
    case '=>':
      return encodeDisjunction([() => encodeNegation(encodeOperand(0)), () => encodeOperand(1)]);
    case '<=>': {
      const [a, b] = [findCase(encodeOperand(0), 'bool'), findCase(encodeOperand(1), 'bool')];
      const equivalence =
        a && b
          ? guardValue(and(a.guard, b.guard), createBooleanValue(ite(a.item.truth, b.item.truth, b.item.falsity)))
          : UNDEFINED;
      return propagateCutoffs(equivalence, [encodeOperand(0), encodeOperand(1)]);
    }
    default: {
      const condition = encodeOperand(0);
      const match = findCase(condition, 'bool');
      if (!match) return propagateCutoffs(UNDEFINED, [condition]);
      const { truth } = match.item;
      const [a, b] = [
        truth === SMT_FALSE ? UNDEFINED : encodeOperand(1),
        truth === SMT_TRUE ? UNDEFINED : encodeOperand(2),
      ];
      const cutoff = or(
        condition.cutoff ?? SMT_FALSE,
        and(match.guard, ite(truth, a.cutoff ?? SMT_FALSE, b.cutoff ?? SMT_FALSE)),
      );
      return { cases: guardValue(match.guard, mergeValues(truth, a, b)).cases, cutoff };
    }
  }
}
