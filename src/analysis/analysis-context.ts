import { backend } from '../logic/compiler/compiler.js';
import { planEnumeration } from '../logic/enumeration/enumerate.js';
import { evaluateTerm, getEvaluationStepCount } from '../logic/evaluate.js';
import { tryWithinStepLimit, type EvaluationLimitError } from '../logic/limits.js';
import { and } from '../logic/terms/build.js';
import { formatAssignments } from '../logic/terms/print.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { getReachableTerms } from '../logic/terms/traverse.js';
import type { Value } from '../logic/values/value.js';
import { inputsToJson, resultsToJson } from '../scenarios/case-json.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { type Assertion, createModelValidator } from '../solving/smt/assertion.js';
import { type AssertionOptions, solveAssertions, getSolverStepCount } from '../solving/smt/solve.js';
import type { SolverResult } from '../solving/solver-result.js';
import { createDiagnostic, type Severity } from '../source/diagnostic.js';
import type { Span } from '../source/source-file.js';
import type { FindingCheck, Finding, FindingKind, AnalysisVerdict } from './result.js';

/** Solver budget of one query, relative to the default. It is low because nearly every fault has a small witness. */
export const QUERY_BUDGET_FACTOR = 0.1;
/** Solver steps for one process. Later queries use only the evaluator. */
const MAX_SOLVER_STEPS = 20_000_000;
/** Maximum number of small inputs that are evaluated when the solver does not decide a query. */
const MAX_SAMPLES = 200;
/** Maximum number of evaluator steps spent on those inputs, for one process. */
const MAX_SAMPLE_STEPS = 10_000_000;

const SEVERITIES: Readonly<Record<FindingKind, Severity>> = {
  gap: 'warning',
  overlap: 'warning',
  dead: 'warning',
  unsatisfiable: 'error',
  undefined: 'error',
  invariant: 'error',
  unconstrained: 'warning',
  underdetermined: 'notice',
};

export type InputValues = readonly Value[];

interface QueryOptions extends AssertionOptions {
  /** Further unknowns, appended to the input variables. */
  readonly extraVariables?: readonly Variable[];
  /** Filters the small inputs before `confirm` is called, for when `confirm` is too slow to run on all of them. */
  readonly prefilter?: (inputValues: InputValues) => boolean;
}

interface FindingDetails {
  readonly scenarios?: readonly Scenario[];
  readonly inputValues?: InputValues;
  /** Two different results that are allowed for `inputValues`. */
  readonly resultPair?: readonly (readonly Value[])[];
  /** Terms whose span locates the finding, in order of preference. */
  readonly at?: readonly Term[];
  readonly hint?: string;
  readonly disagree?: Finding['disagree'];
}

export function createAssertion(term: Term): Assertion {
  return { term, is: 'true' };
}

/** The solver budget, verdicts and findings of the analysis of one process. */
export class AnalysisContext {
  readonly findings: Finding[] = [];
  /** The conjunction of the assumptions and the precondition. */
  readonly validInputCondition: Term;
  private readonly verdicts = new Map<FindingKind, AnalysisVerdict>();
  private readonly solverStepLimit = getSolverStepCount() + MAX_SOLVER_STEPS;
  private sampleSteps = 0;
  private samples: InputValues[] | undefined;

  constructor(
    readonly form: ScenarioForm,
    private readonly strict: boolean,
  ) {
    this.validInputCondition = and(form.assumption, form.pre);
  }

  /** The verdict for each kind of finding: `proved`, unless `recordUndecided` or `reportFinding` recorded another. */
  get checks(): FindingCheck[] {
    return (Object.keys(SEVERITIES) as FindingKind[]).map((kind) => ({ kind, ...this.getVerdict(kind) }));
  }

  getVerdict(kind: FindingKind): AnalysisVerdict {
    return this.verdicts.get(kind) ?? { verdict: 'proved' };
  }

  checkSat(
    assertions: readonly Assertion[],
    { extraVariables = [], prefilter, ...options }: QueryOptions = {},
  ): SolverResult {
    const variables = [...this.form.inputVariables, ...extraVariables];
    const solverResult: SolverResult =
      getSolverStepCount() < this.solverStepLimit
        ? solveAssertions(assertions, variables, {
            budgetFactor: QUERY_BUDGET_FACTOR,
            preferSmall: true,
            expectUnsat: true,
            ...options,
          })
        : { kind: 'unknown', reason: 'the process used up its share of solver steps' };
    if (solverResult.kind === 'sat' || solverResult.kind === 'unsat' || extraVariables.length > 0) return solverResult;
    const confirm = options.validate ?? createModelValidator(assertions, variables);
    const values = this.findInput(
      this.getSmallInputs(),
      (inputValues) => (prefilter?.(inputValues) ?? true) && confirm(inputValues),
    );
    return values ? { kind: 'sat', values } : solverResult;
  }

  /**
   * Returns the first of `inputs` that satisfies `test`. No input is tested after `MAX_SAMPLE_STEPS` evaluator steps.
   */
  findInput(inputs: readonly InputValues[], test: (inputValues: InputValues) => boolean): InputValues | undefined {
    return inputs.find((inputValues) => {
      const before = getEvaluationStepCount();
      const passes = this.sampleSteps < MAX_SAMPLE_STEPS && test(inputValues);
      this.sampleSteps += getEvaluationStepCount() - before;
      return passes;
    });
  }

  isUnsat(assertions: readonly Assertion[]): boolean {
    return this.checkSat(assertions, { validate: () => false }).kind === 'unsat';
  }

  /** Evaluates `term` with the input variables bound to `inputValues`. */
  evaluateTerm(term: Term, inputValues: InputValues): Value | undefined | EvaluationLimitError {
    return tryWithinStepLimit(
      () => evaluateTerm(term, { get: (variable) => inputValues[this.form.inputVariables.indexOf(variable)] }),
      undefined,
    );
  }

  /** Weakens the verdict for `kind` if `solverResult` is `unknown` or `bounded`. A `refuted` verdict is kept. */
  recordUndecided(kind: FindingKind, solverResult: SolverResult): void {
    const previous = this.getVerdict(kind);
    if (previous.verdict === 'refuted' || previous.verdict === 'unknown') return;
    if (solverResult.kind === 'unknown') this.verdicts.set(kind, { verdict: 'unknown', reason: solverResult.reason });
    if (solverResult.kind === 'bounded' && (previous.verdict === 'proved' || solverResult.size < previous.size))
      this.verdicts.set(kind, { verdict: 'bounded', size: solverResult.size });
  }

  reportFinding(
    kind: FindingKind,
    message: string,
    { scenarios = [], inputValues, resultPair, at = [], hint, disagree }: FindingDetails,
  ): void {
    const { process } = this.form;
    const severity = this.strict && (kind === 'gap' || kind === 'overlap') ? 'error' : SEVERITIES[kind];
    const example = inputValues && formatAssignments(this.form.inputVariables, inputValues);
    const results = resultPair?.map((values) => resultsToJson(process, values));
    this.verdicts.set(kind, { verdict: 'refuted' });
    this.findings.push({
      kind,
      ...createDiagnostic(severity, kind, message, findFirstSpan(at) ?? process.span, hint),
      scenarios: scenarios.map(({ id }) => id),
      ...(inputValues && { witness: { ...inputsToJson(process, inputValues), ...(results && { results }) } }),
      ...(example && { example }),
      ...(disagree && { disagree }),
    });
  }

  /** Returns up to `MAX_SAMPLES` valid inputs, simplest first. */
  getSmallInputs(): InputValues[] {
    if (this.samples) return this.samples;
    const samples: InputValues[] = (this.samples = []);
    const { inputVariables } = this.form;
    const search = planEnumeration(backend, [], inputVariables, this.validInputCondition);
    tryWithinStepLimit(
      () => search([], (values) => samples.push(values.slice(0, inputVariables.length) as Value[]) >= MAX_SAMPLES),
      undefined,
    );
    return samples;
  }
}

/** Returns the first span among `terms` and their subterms, since a derived term has no span of its own. */
function findFirstSpan(terms: readonly Term[]): Span | undefined {
  return [...getReachableTerms(...terms)].find(({ span }) => span)?.span;
}
