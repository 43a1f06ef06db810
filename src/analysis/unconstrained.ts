import { and, compare, reference } from '../logic/terms/build.js';
import { hasFreeVariable, substituteVariables } from '../logic/terms/traverse.js';
import type { Scenario } from '../scenarios/scenario.js';
import { createAssertion, type AnalysisContext } from './analysis-context.js';

/**
 * Reports each result that a scenario does not mention, and for which ports and invariants allow more than one value.
 */
export function checkUnconstrained(context: AnalysisContext, scenarios: readonly Scenario[]): void {
  const { results, process } = context.form;
  for (const result of results) {
    const other = { ...result };
    const obligations = and(...process.obligations);
    const allowsTwoValues = and(
      obligations,
      substituteVariables(obligations, new Map([[result, reference(other)]])),
      compare('<>', reference(result), reference(other)),
    );
    const unconstraining = scenarios.filter(({ guard, defining }) => {
      if (hasFreeVariable(defining, [result])) return false;
      const solverResult = context.checkSat(
        [createAssertion(and(context.validInputCondition, guard, defining, allowsTwoValues))],
        {
          extraVariables: [...results, other],
          preferSmall: false,
          expectUnsat: false,
        },
      );
      context.recordUndecided('unconstrained', solverResult);
      return solverResult.kind === 'sat';
    });
    const [first] = unconstraining;
    if (!first) continue;
    const isStore = !process.outputs.includes(result);
    const where =
      unconstraining.length === scenarios.length ? 'the postcondition' : unconstraining.map(({ id }) => id).join(', ');
    context.reportFinding(
      'unconstrained',
      `the ${isStore ? 'store' : 'output'} '${result.name}' is left unconstrained by ${where}`,
      {
        scenarios: unconstraining,
        at: [first.defining, first.guard],
        hint: isStore ? `write '${result.name} = ~${result.name}' if it stays as it was` : undefined,
      },
    );
  }
}
