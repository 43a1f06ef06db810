import { hasChoice } from '../../logic/analysis/totality.js';
import { isOperation, reference } from '../../logic/terms/build.js';
import { TermInterner } from '../../logic/terms/hash-consing.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { rewriteTerm } from '../../logic/terms/traverse.js';
import { BOOL } from '../../logic/terms/type.js';
import { solveCondition } from './solve.js';

/**
 * Returns true if `condition` is unsatisfiable when each atom is replaced with a Boolean variable, as in `P and not P`.
 * This works even if `P` cannot be encoded. It is sound in three-valued logic: a condition that is true with an
 * undefined atom is also true for both truth values of that atom.
 */
export function isBooleanAbstractionUnsat(condition: Term): boolean {
  if (hasChoice(condition)) return false;
  const interner = new TermInterner('identity');
  const atoms = new Map<number, Variable>();
  const abstraction = rewriteTerm(condition, (term) => {
    if (term.kind === 'constant' || isOperation(term, 'and', 'or', 'not', '=>', '<=>')) return undefined;
    const key = interner.getId(term);
    return reference(atoms.getOrInsertComputed(key, () => ({ name: `atom${atoms.size}`, type: BOOL })));
  });
  return solveCondition(abstraction, [...atoms.values()]).kind === 'unsat';
}
