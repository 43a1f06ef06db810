// The satisfiability (feasibility) proof obligation: every valid input that satisfies a guard has an allowed result.
import { compilePredicate } from '../logic/evaluate.js';
import { and, not, or, reference } from '../logic/terms/build.js';
import { printTerm, printType, printValue } from '../logic/terms/print.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { hasFreeVariable, mapChildren, rewriteTerm, substituteVariables } from '../logic/terms/traverse.js';
import { REAL, type Type } from '../logic/terms/type.js';
import { conformsToType, stripInvariants } from '../logic/values/type-membership.js';
import type { Value } from '../logic/values/value.js';
import { createResultEnumerator } from '../oracle/expected-results.js';
import { solveExpectedResult } from '../oracle/solve-result.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import type { Assertion } from '../solving/smt/assertion.js';
import { type InputValues, createAssertion, type AnalysisContext } from './analysis-context.js';
import { type FeasibilityCondition, eliminateOutputs } from './eliminate-outputs.js';
import { findUndefinedSubterm } from './explain-undefined.js';
import { reportUndefined } from './guards.js';

type SatisfiabilityFault = 'unsatisfiable' | 'undefined' | 'invariant';

const FAULT_KINDS: readonly SatisfiabilityFault[] = ['invariant', 'undefined', 'unsatisfiable'];

/**
 * Maximum number of small inputs per scenario that are passed to the solver because enumeration could not decide
 * whether a result exists.
 */
const MAX_UNDECIDED_INPUTS = 6;

/** Reports valid inputs that satisfy a guard but have no allowed result, with the reason. */
export function checkSatisfiability(context: AnalysisContext, scenarios: readonly Scenario[]): void {
  const { form } = context;
  const { obligations } = form.process;
  const feasibilityConditions = new Map(
    scenarios.map((scenario) => [
      scenario,
      eliminateOutputs(and(scenario.defining, ...obligations), form.results, form.inputVariables, ({ type }) => type),
    ]),
  );
  const mayOverlap = context.getVerdict('overlap').verdict !== 'proved';
  const anyScenarioFeasible = or(
    ...scenarios.map((scenario) => and(scenario.guard, feasibilityConditions.get(scenario)!.term)),
  );
  for (const scenario of scenarios) {
    const scenarioFeasibility = feasibilityConditions.get(scenario)!;
    // Other scenarios matter only for inputs on which this one has no result, and they make the query much larger.
    const scenarioInfeasible: Assertion[] = [
      createAssertion(and(context.validInputCondition, scenario.guard)),
      { term: scenarioFeasibility.term, is: 'untrue' },
    ];
    const withOthers = mayOverlap && scenarioFeasibility.isExact;
    if (withOthers && context.isUnsat(scenarioInfeasible)) continue;
    new SatisfiabilityChecker(context, scenario).checkScenario(
      withOthers ? { ...scenarioFeasibility, term: anyScenarioFeasible } : scenarioFeasibility,
    );
  }
}

/** Returns a form with only `scenario`, the result types mapped by `widen`, and no obligations. */
function widenResultTypes(form: ScenarioForm, scenario: Scenario, widen: (type: Type) => Type): ScenarioForm {
  const results = form.results.map((result): Variable => ({ ...result, type: widen(result.type) }));
  const defining = substituteVariables(
    scenario.defining,
    new Map(form.results.map((result, i) => [result, reference(results[i]!)])),
  );
  return {
    ...form,
    results,
    scenarios: [{ ...scenario, defining }],
    process: { ...form.process, obligations: [], stores: [] },
  };
}

/** Returns `term` with the invariants removed from the types of the records that it constructs. */
function relaxRecordInvariants(term: Term): Term {
  return rewriteTerm(term, (node, visit) => {
    const type = stripInvariants(node.type);
    const buildsRecord = node.kind === 'record' || node.kind === 'modify';
    return buildsRecord && type !== node.type ? { ...mapChildren(node, visit), type } : undefined;
  });
}

class SatisfiabilityChecker {
  private readonly form: ScenarioForm;
  private readonly testCondition: Term;
  private readonly relaxedForm: ScenarioForm;
  /** True on the inputs for which the defining condition is satisfiable if invariants are ignored. */
  private readonly relaxed: Term;
  private readonly hasInvariants: boolean;
  private undecidedCount = 0;
  private readonly faults = new WeakMap<InputValues, SatisfiabilityFault | undefined>();

  constructor(
    private readonly context: AnalysisContext,
    private readonly scenario: Scenario,
  ) {
    const form = (this.form = context.form);
    this.testCondition = and(context.validInputCondition, scenario.guard);
    const defining = relaxRecordInvariants(scenario.defining);
    this.relaxedForm = widenResultTypes(form, { ...scenario, defining }, stripInvariants);
    this.relaxed = eliminateOutputs(defining, form.results, form.inputVariables, ({ type }) =>
      stripInvariants(type),
    ).term;
    this.hasInvariants =
      form.process.obligations.length > 0 ||
      defining !== scenario.defining ||
      form.results.some(({ type }) => stripInvariants(type) !== type);
  }

  checkScenario(feasibility: FeasibilityCondition): void {
    const { context, relaxed } = this;
    const noResult: Assertion[] = [createAssertion(this.testCondition), { term: feasibility.term, is: 'untrue' }];
    const reasons: Record<SatisfiabilityFault, Assertion> = {
      invariant: createAssertion(relaxed),
      undefined: { term: relaxed, is: 'undefined' },
      unsatisfiable: createAssertion(not(relaxed)),
    };
    const findFault = (
      assertions: readonly Assertion[],
      kinds: readonly SatisfiabilityFault[],
    ): SatisfiabilityFault | undefined => {
      const solverResult = context.checkSat(assertions, {
        validate: (inputValues) => kinds.some((kind) => kind === this.getFault(inputValues)),
        prefilter: (inputValues) => this.mayLackResult(inputValues),
      });
      if (solverResult.kind === 'sat') return this.reportFault(solverResult.values);
      const isHeuristic = solverResult.kind === 'unknown' && !feasibility.isExact;
      for (const kind of kinds.filter((each) => each !== 'invariant' || this.hasInvariants))
        context.recordUndecided(
          kind,
          isHeuristic
            ? { kind: 'unknown', reason: `${this.scenario.id} describes a collection without an equation for it` }
            : solverResult,
        );
      return undefined;
    };
    // Most scenarios have no fault of any kind, which a single query proves.
    const first = findFault(noResult, FAULT_KINDS);
    for (const kind of first ? FAULT_KINDS : []) if (kind !== first) findFault([...noResult, reasons[kind]], [kind]);
  }

  private mayLackResult(inputValues: InputValues): boolean {
    if (
      this.context.evaluateTerm(this.testCondition, inputValues) !== true ||
      this.undecidedCount >= MAX_UNDECIDED_INPUTS
    )
      return false;
    const { kind } = createResultEnumerator(this.form)(inputValues);
    if (kind === 'unknown') this.undecidedCount++;
    return kind !== 'result';
  }

  /** Returns the fault at the concrete `inputValues`, independently of the solver's encoding. Memoized. */
  private getFault(inputValues: InputValues): SatisfiabilityFault | undefined {
    return this.faults.getOrInsertComputed(inputValues, () => this.classifyFault(inputValues));
  }

  private classifyFault(inputValues: InputValues): SatisfiabilityFault | undefined {
    if (
      this.context.evaluateTerm(this.testCondition, inputValues) !== true ||
      solveExpectedResult(this.form, inputValues).kind !== 'none'
    )
      return undefined;
    if (this.hasInvariants && solveExpectedResult(this.relaxedForm, inputValues).kind === 'result') return 'invariant';
    return this.context.evaluateTerm(this.relaxed, inputValues) === undefined ? 'undefined' : 'unsatisfiable';
  }

  private reportFault(inputValues: InputValues): SatisfiabilityFault {
    const { context, scenario } = this;
    const kind = this.getFault(inputValues)!;
    const details = { inputValues, scenarios: [scenario], at: [scenario.defining, scenario.guard] };
    if (kind === 'undefined') reportUndefined(context, this.relaxed, `in ${scenario.id}`, inputValues, [scenario]);
    else if (kind === 'invariant')
      context.reportFinding(
        kind,
        `the result of ${scenario.id} ${this.describeInvariantViolation(inputValues)}`,
        details,
      );
    else
      context.reportFinding(kind, `no result meets the defining condition of ${scenario.id}`, {
        ...details,
        hint: this.findRangeHint(inputValues),
      });
    return kind;
  }

  private describeInvariantViolation(inputValues: InputValues): string {
    const { results } = solveExpectedResult(this.relaxedForm, inputValues) as { results: Value[] };
    const { form } = this;
    const violatedObligation = form.process.obligations.find(
      (term) => !compilePredicate(term, [...form.inputVariables, ...form.results])([...inputValues, ...results]),
    );
    // State invariants have only stores, so an obligation on outputs is the constraint of the output ports.
    if (violatedObligation && hasFreeVariable(violatedObligation, form.process.outputs)) {
      const boundNames = form.process.outputs
        .filter((output, i) => results[i] !== null && hasFreeVariable(violatedObligation, [output]))
        .map(({ name }) => `'${name}'`);
      return `has ${boundNames.join(' and ') || 'no output'}, but a call returns the outputs of exactly one port; in a signature, '|' separates ports, and ',' separates outputs that are returned together`;
    }
    if (violatedObligation) return `breaks the invariant '${printTerm(violatedObligation)}'`;
    const values = [...inputValues, ...results];
    const env = new Map([...form.inputVariables, ...form.results].map((variable, i) => [variable, values[i]]));
    const typeError =
      describeIllTypedResult(form.results, results) ??
      `'${printTerm(findUndefinedSubterm(this.scenario.defining, env).term)}' is outside its type`;
    return `breaks a type's invariant: ${typeError}`;
  }

  /** Returns a hint if the defining condition determines a number that is outside the result's integer type. */
  private findRangeHint(inputValues: InputValues): string | undefined {
    const wide = widenResultTypes(this.form, this.scenario, (type) => (type.kind === 'int' ? REAL : type));
    const expected = createResultEnumerator(wide)(inputValues);
    return expected.kind === 'result' ? describeIllTypedResult(this.form.results, expected.results) : undefined;
  }
}

function describeIllTypedResult(results: readonly Variable[], values: readonly Value[]): string | undefined {
  const i = results.findIndex(({ type }, index) => !conformsToType(values[index]!, type));
  const result = results[i];
  return (
    result &&
    `${result.name} would be ${printValue(values[i]!, result.type)}, which is not of type ${printType(result.type)}`
  );
}
