import { isTotal } from '../logic/analysis/totality.js';
import { and, FALSE, not, operation, or } from '../logic/terms/build.js';
import type { Term } from '../logic/terms/term.js';
import { BOOL } from '../logic/terms/type.js';
import type { Scenario } from '../scenarios/scenario.js';
import type { SolverResult } from '../solving/solver-result.js';
import { QUERY_BUDGET_FACTOR, type InputValues, createAssertion, type AnalysisContext } from './analysis-context.js';
import { findUndefinedSubterm, describeUndefinedSubterm } from './explain-undefined.js';
import type { Finding } from './result.js';

/** Maximum number of overlapping scenario pairs reported for one process. */
const MAX_OVERLAPS = 10;
/** The overlap query contains all guards, so its solver budget is scaled by their number divided by this constant. */
const GUARDS_PER_BUDGET_UNIT = 20;

/** Reports dead scenarios, and returns the others. Returns undefined if the precondition is unsatisfiable. */
export function checkDeadScenarios(context: AnalysisContext): Scenario[] | undefined {
  const { form, validInputCondition } = context;
  const knownInputs = [...context.getSmallInputs()];
  const isDead = (guard: Term, subject: string): boolean => {
    if (context.findInput(knownInputs, (inputValues) => context.evaluateTerm(guard, inputValues) === true))
      return false;
    const solverResult = context.checkSat([createAssertion(validInputCondition), createAssertion(guard)], {
      anyChoice: true,
      preferSmall: false,
      expectUnsat: false,
      budgetFactor: 0.5,
    });
    if (solverResult.kind === 'sat') knownInputs.push(solverResult.values);
    context.recordUndecided(
      'dead',
      solverResult.kind === 'bounded'
        ? { kind: 'unknown', reason: `no input up to size ${solverResult.size} meets ${subject}` }
        : solverResult,
    );
    return solverResult.kind === 'unsat';
  };
  const dead = new Set(form.scenarios.filter(({ id, guard }) => isDead(guard, id)));
  if (dead.size === form.scenarios.length && isDead(and(), 'the precondition')) {
    const { assumptions } = form.process;
    const contradiction = assumptions.find((_, i) =>
      context.isUnsat([createAssertion(and(...assumptions.slice(0, i + 1)))]),
    );
    if (contradiction) {
      context.reportFinding('invariant', 'no state meets this invariant and those before it', { at: [contradiction] });
      return undefined;
    }
    const subject = form.process.assumptions.length > 0 ? 'the precondition and the invariants' : 'the precondition';
    context.reportFinding('dead', `no input meets ${subject}`, {
      at: [validInputCondition === form.assumption ? validInputCondition : form.pre],
    });
    return undefined;
  }
  for (const scenario of dead)
    context.reportFinding('dead', `no valid input meets the guard of ${scenario.id}`, {
      scenarios: [scenario],
      at: [scenario.guard, scenario.defining],
    });
  return form.scenarios.filter((scenario) => !dead.has(scenario));
}

export function checkGap(context: AnalysisContext): void {
  const solverResult = context.checkSat([
    createAssertion(context.validInputCondition),
    createAssertion(not(buildGuardDisjunction(context))),
  ]);
  context.recordUndecided('gap', solverResult);
  if (solverResult.kind === 'sat')
    context.reportFinding('gap', 'a valid input meets no guard', {
      inputValues: solverResult.values,
      hint: 'add a scenario for it, or rule it out in the precondition',
    });
}

/**
 * Reports an input on which the precondition is undefined, and one on which a guard is undefined and no other guard is
 * true.
 */
export function checkUndefinedGuards(context: AnalysisContext): void {
  const { form, validInputCondition } = context;
  for (const [assumed, term, where] of [
    [form.assumption, form.pre, 'in the precondition'],
    [validInputCondition, buildGuardDisjunction(context), 'in a guard'],
  ] as const) {
    if (isTotal(term)) continue;
    const solverResult = context.checkSat([createAssertion(assumed), { term, is: 'undefined' }]);
    context.recordUndecided('undefined', solverResult);
    if (solverResult.kind !== 'sat') continue;
    const inputValues = solverResult.values;
    const scenarios =
      term === form.pre
        ? []
        : form.scenarios.filter(({ guard }) => context.evaluateTerm(guard, inputValues) === undefined);
    reportUndefined(context, term, where, inputValues, scenarios);
  }
}

export function reportUndefined(
  context: AnalysisContext,
  term: Term,
  where: string,
  inputValues: InputValues,
  scenarios: readonly Scenario[],
): void {
  const subterm = findUndefinedSubterm(
    term,
    new Map(context.form.inputVariables.map((variable, i) => [variable, inputValues[i]])),
  );
  context.reportFinding('undefined', `${where}, ${describeUndefinedSubterm(subterm)}`, {
    inputValues,
    scenarios,
    at: [subterm.term, subterm.call ?? term],
  });
}

function buildGuardDisjunction({ form }: AnalysisContext): Term {
  return or(...form.scenarios.map(({ guard }) => guard));
}

/** Reports pairs of `scenarios` whose guards overlap. Each solver query finds one pair that is not yet reported. */
export function checkOverlaps(context: AnalysisContext, scenarios: readonly Scenario[]): void {
  const reported = new Map(scenarios.map((scenario) => [scenario, new Set<Scenario>()]));
  const findUnreportedPair = (inputValues: InputValues): [Scenario, Scenario] | undefined => {
    const matching = scenarios.filter(({ guard }) => context.evaluateTerm(guard, inputValues) === true);
    for (const [i, second] of matching.entries()) {
      const first = matching.slice(0, i).find((earlier) => !reported.get(second)!.has(earlier));
      if (first) return [first, second];
    }
    return undefined;
  };
  for (let count = 0; count < MAX_OVERLAPS; count++) {
    const solverResult = context.checkSat(
      [createAssertion(context.validInputCondition), createAssertion(buildOverlapCondition(reported))],
      {
        budgetFactor: QUERY_BUDGET_FACTOR * Math.max(1, scenarios.length / GUARDS_PER_BUDGET_UNIT),
        validate: (inputValues) =>
          context.evaluateTerm(context.validInputCondition, inputValues) === true &&
          findUnreportedPair(inputValues) !== undefined,
      },
    );
    context.recordUndecided('overlap', solverResult);
    if (solverResult.kind !== 'sat') return;
    const [first, second] = findUnreportedPair(solverResult.values)!;
    reported.get(second)!.add(first);
    reportOverlap(context, first, second, solverResult.values);
  }
}

/**
 * Returns a term that is true if a guard and an earlier guard both hold, excluding the `reported` pairs. Subterms are
 * shared, so its size is linear in the number of guards.
 */
function buildOverlapCondition(reported: ReadonlyMap<Scenario, ReadonlySet<Scenario>>): Term {
  const scenarios = [...reported.keys()];
  let earlier = FALSE;
  const overlaps = scenarios.map((scenario, i) => {
    const knownInputs = reported.get(scenario)!;
    const unreportedGuards =
      knownInputs.size === 0
        ? earlier
        : or(...scenarios.slice(0, i).flatMap((other) => (knownInputs.has(other) ? [] : other.guard)));
    earlier = operation('or', BOOL, earlier, scenario.guard);
    return operation('and', BOOL, scenario.guard, unreportedGuards);
  });
  return or(...overlaps.slice(1));
}

const DISAGREEMENT_MESSAGES: Readonly<Record<NonNullable<Finding['disagree']>, string>> = {
  yes: 'and their results can disagree',
  no: 'but they always allow the same results',
  unknown: 'and it is not known whether their results can disagree',
};

function reportOverlap(context: AnalysisContext, first: Scenario, second: Scenario, inputValues: InputValues): void {
  const { form, validInputCondition } = context;
  const both = and(validInputCondition, first.guard, second.guard, ...form.process.obligations);
  const findDisagreement = (a: Scenario, b: Scenario): SolverResult =>
    context.checkSat([createAssertion(both), createAssertion(a.defining), { term: b.defining, is: 'untrue' }], {
      extraVariables: form.results,
    });
  const forward = findDisagreement(first, second);
  const last = forward.kind === 'sat' ? forward : findDisagreement(second, first);
  const disagree = last.kind === 'sat' ? 'yes' : forward.kind === 'unsat' && last.kind === 'unsat' ? 'no' : 'unknown';
  context.reportFinding(
    'overlap',
    `the guards of ${first.id} and ${second.id} can hold together, ${DISAGREEMENT_MESSAGES[disagree]}`,
    {
      scenarios: [first, second],
      inputValues: last.kind === 'sat' ? last.values.slice(0, inputValues.length) : inputValues,
      at: [second.guard, second.defining],
      disagree,
    },
  );
}
