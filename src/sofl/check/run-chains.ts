// Relations in which the input of a run is computed from the outputs of earlier runs.
import { and, getConjuncts, isOperation } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { getFreeVariables, hasFreeVariable } from '../../logic/terms/traverse.js';
import { CompileError } from '../diagnostic-collector.js';
import type { ChainedInput, RelationRun } from '../specification.js';

/** A run whose `Process` is not built yet. */
export type LoweredRun = Omit<RelationRun, 'process'>;

/**
 * Splits the `pre` of a relation into a condition on its generated inputs, and the `chain` of each run that has a
 * conjunct `run.input = e` in which `e` depends on the outputs of earlier runs. `validities` has the precondition of
 * each run.
 */
export function splitRunChains(
  runs: readonly LoweredRun[],
  validities: readonly Term[],
  pre: Term,
): { runs: LoweredRun[]; pre: Term } {
  const computedVariables = runs.flatMap(({ resultVariables }) => resultVariables);
  const remaining = new Set(getConjuncts(pre));
  const knownVariables = new Set<Variable>();
  const chainedRuns = runs.map((run, i): LoweredRun => {
    const isKnown = (term: Term): boolean =>
      getFreeVariables(term)
        .values()
        .every((variable) => knownVariables.has(variable));
    const inputs: ChainedInput[] = [];
    for (const conjunct of remaining) {
      for (const [target, value] of (isOperation(conjunct, '=') ? [conjunct.args, conjunct.args.toReversed()] : []) as [
        Term,
        Term,
      ][]) {
        if (target.kind !== 'variable' || !run.inputVariables.includes(target.variable)) continue;
        if (
          computedVariables.includes(target.variable) ||
          !isKnown(value) ||
          !hasFreeVariable(value, computedVariables)
        )
          continue;
        inputs.push({ variable: target.variable, value });
        computedVariables.push(target.variable);
        remaining.delete(conjunct);
      }
    }
    for (const variable of run.inputVariables) knownVariables.add(variable);
    // A condition on computed values is tested when they are known, before this run.
    const conditions = [...remaining].filter((term) => isKnown(term) && hasFreeVariable(term, computedVariables));
    for (const condition of conditions) remaining.delete(condition);
    for (const variable of run.resultVariables) knownVariables.add(variable);
    return inputs.length + conditions.length > 0
      ? { ...run, chain: { inputs, condition: and(validities[i]!, ...conditions) } }
      : run;
  });
  const unresolved = [...remaining].find((term) => hasFreeVariable(term, computedVariables));
  if (unresolved)
    throw new CompileError(
      'output-in-condition',
      "the 'pre' of a relation cannot use the outputs of its last run",
      unresolved.span ?? pre.span!,
      'runs are executed in the order of their declaration',
    );
  return { runs: chainedRuns, pre: and(...validities, ...remaining) };
}
