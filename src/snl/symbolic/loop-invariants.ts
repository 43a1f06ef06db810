// Loop invariant inference with the Houdini algorithm, over candidates from the octagon domain.
import { and, FALSE, not, operation, or, reference, TRUE } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { getFreeVariables } from '../../logic/terms/traverse.js';
import { BOOL } from '../../logic/terms/type.js';
import { runSolverSession } from '../../solving/smt/solve.js';
import {
  createConstantInteger,
  type ExpressionBuilder,
  negateCondition,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';
import { PATH_QUERY_BUDGET_FACTOR } from './path-search.js';

const MAX_PAIRED_VARIABLES = 5;
const MAX_CONSTANTS = 6;

/** A predicate on the values of the integer variables that a loop modifies. */
export type CandidateInvariant = (values: readonly SymbolicInteger[]) => SymbolicBoolean;

/** The values of the modified variables, on the runs where `guard` holds. */
export interface GuardedValues {
  readonly guard: SymbolicBoolean;
  readonly values: readonly SymbolicInteger[];
}

/**
 * Returns candidates that bound a variable, or the sum or difference of two, by its value in `initialValues` or by a
 * constant.
 */
export function generateCandidateInvariants(
  builder: ExpressionBuilder,
  initialValues: readonly SymbolicInteger[],
  constants: Iterable<number>,
): CandidateInvariant[] {
  const limits = [...new Set([0, 1, ...constants])].slice(0, MAX_CONSTANTS).map(createConstantInteger);
  const invariants: CandidateInvariant[] = [];
  const addBoundCandidates = (
    measure: (values: readonly SymbolicInteger[]) => SymbolicInteger,
    bounds: readonly SymbolicInteger[],
  ): void => {
    for (const bound of [measure(initialValues), ...bounds]) {
      invariants.push((values) => negateCondition(builder.compareIntegers('<', measure(values), bound)));
      invariants.push((values) => negateCondition(builder.compareIntegers('<', bound, measure(values))));
    }
  };
  for (const i of initialValues.keys()) {
    addBoundCandidates((values) => values[i]!, limits);
    for (let j = 0; j < i && i < MAX_PAIRED_VARIABLES; j++) {
      addBoundCandidates((values) => builder.applyArithmetic('-', values[i]!, values[j]!), [createConstantInteger(0)]);
      addBoundCandidates((values) => builder.applyArithmetic('+', values[i]!, values[j]!), []);
    }
  }
  return invariants;
}

/**
 * Returns the largest subset of `invariants` that provably holds for `after`, assuming that it holds for `before`. Each
 * counterexample removes the candidates that it violates, until the query is `unsat`.
 */
export function filterProvableInvariants(
  assumption: Term,
  invariants: readonly CandidateInvariant[],
  after: GuardedValues,
  before?: readonly SymbolicInteger[],
): CandidateInvariant[] {
  const candidates = invariants
    .map((invariant) => ({
      invariant,
      hypothesis: before ? invariant(before).term : TRUE,
      goal: invariant(after.values).term,
    }))
    .filter(({ goal }) => goal !== FALSE)
    .map((candidate, i) => ({ ...candidate, index: i, indicator: { name: `holds${i}`, type: BOOL } }));
  const definitions = candidates.map(({ indicator, goal }) => operation('<=>', BOOL, reference(indicator), goal));
  const base = and(assumption, after.guard.term, ...definitions);
  const variables = new Set([
    ...candidates.map(({ indicator }) => indicator),
    ...getFreeVariables(and(base, ...candidates.map(({ hypothesis }) => hypothesis))),
  ]);
  return runSolverSession([...variables], base, (checkSat) => {
    for (let remaining = candidates; ;) {
      const violation = or(...remaining.map(({ indicator }) => not(reference(indicator))));
      const result = checkSat(and(...remaining.map(({ hypothesis }) => hypothesis), violation), {
        budgetFactor: PATH_QUERY_BUDGET_FACTOR,
      });
      if (result.kind !== 'sat') return result.kind === 'unsat' ? remaining.map(({ invariant }) => invariant) : [];
      remaining = remaining.filter(({ index }) => result.values[index] === true);
    }
  });
}
