import { hasChoice } from '../logic/analysis/totality.js';
import { backend } from '../logic/compiler/compiler.js';
import type { CompiledCode } from '../logic/enumeration/plan.js';
import { tryWithinStepLimit, EvaluationLimitError } from '../logic/limits.js';
import { and, or, reference, createTypeTest } from '../logic/terms/build.js';
import { printTerm } from '../logic/terms/print.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { memoizeByIdentity } from '../logic/terms/traverse.js';
import { getInvariantPredicate, stripInvariants } from '../logic/values/type-membership.js';
import type { Value } from '../logic/values/value.js';
import type { Scenario, ScenarioForm } from '../scenarios/scenario.js';
import { createResultEnumerator, type ExpectedResult } from './expected-results.js';
import { mayRound } from './nondeterministic/binders.js';
import { NondeterministicInterpreter } from './nondeterministic/interpreter.js';
import { addTolerance } from './tolerance.js';
import { explainViolation, findUndefinedOperand, type Violation } from './violation.js';

export type OracleVerdict =
  | { readonly kind: 'pass'; readonly scenario: Scenario }
  /** If `expected` is `unknown`, the search found no allowed result, so the fault may be in the specification. */
  | ({ readonly kind: 'wrong-result'; readonly scenario: Scenario; readonly expected: ExpectedResult } & Violation)
  | { readonly kind: 'spec-fault'; readonly scenario: Scenario | undefined; readonly reason: string }
  | { readonly kind: 'inconclusive'; readonly scenario: Scenario | undefined; readonly reason: string }
  | { readonly kind: 'unspecified'; readonly why: 'invalid' | 'gap' };

export type PredicateVerdict =
  | { readonly kind: 'pass' }
  | ({ readonly kind: 'wrong-result' } & Violation)
  | { readonly kind: 'inconclusive'; readonly reason: string };

type Values = readonly Value[];

function bindValues(variables: readonly Variable[], values: Values): Map<Variable, Value> {
  return new Map(variables.map((variable, i) => [variable, values[i]!]));
}

/**
 * Returns undefined if `predicate` can be true, `'refuted'` if it cannot, or the `reason` why the evaluation was
 * incomplete.
 */
function refutePredicate(
  predicate: Term,
  interpreter: NondeterministicInterpreter,
): 'refuted' | { readonly reason: string } | undefined {
  const holds = tryWithinStepLimit((term) => interpreter.mayHold(term), predicate);
  if (holds === true) return undefined;
  const reason = holds instanceof EvaluationLimitError ? holds.message : interpreter.incompleteReason;
  return reason === undefined ? 'refuted' : { reason };
}

/**
 * Returns an oracle for an arbitrary `predicate`, with the same tolerance for rounding and nondeterministic choice as
 * `createOracle`.
 */
export function createPredicateOracle(
  predicate: Term,
  inputVariables: readonly Variable[],
  resultVariables: readonly Variable[],
  tolerance: number = 0,
): (inputValues: Values, results: Values) => PredicateVerdict {
  const compiledPredicate = backend.compileToCode(addTolerance(predicate, resultVariables, tolerance), [
    ...inputVariables,
    ...resultVariables,
  ]);
  return (inputValues, results) => {
    if (tryWithinStepLimit(compiledPredicate, inputValues.concat(results)) === true) return { kind: 'pass' };
    const interpreter = new NondeterministicInterpreter(
      bindValues(inputVariables, inputValues),
      bindValues(resultVariables, results),
      tolerance,
    );
    const refutation = refutePredicate(predicate, interpreter);
    if (refutation === 'refuted')
      return { kind: 'wrong-result', ...explainViolation(predicate, resultVariables, interpreter) };
    return refutation ? { kind: 'inconclusive', ...refutation } : { kind: 'pass' };
  };
}

/** Finds an allowed result for the inputs of a failing call. Calls with the same `cause` fail in the same way. */
export type ResultSearch = (inputValues: Values, cause: string) => ExpectedResult;

/**
 * Returns the oracle of `form`. `tolerance` is the relative error that reals may have in addition to rounding. The
 * oracle's `searchResult` defaults to enumeration.
 */
export function createOracle(
  form: ScenarioForm,
  tolerance: number = 0,
): (inputValues: Values, results: Values, searchResult?: ResultSearch) => OracleVerdict {
  const oracle = new Oracle(form, tolerance);
  const enumerateResult: ResultSearch = (inputValues) => createResultEnumerator(form)(inputValues);
  return (inputValues, results, searchResult = enumerateResult) =>
    oracle.judgeResults(inputValues, results, searchResult);
}

class Oracle {
  private readonly valid: Term;
  /** The types, invariants and obligations that the results must satisfy in every scenario. */
  private readonly wellFormed: Term;
  private readonly allowed: Term;
  private readonly someGuard: Term;
  private readonly isValid: CompiledCode;
  private readonly guards: CompiledCode[];
  private readonly compileAcceptance: (scenario: Scenario) => CompiledCode;

  constructor(
    private readonly form: ScenarioForm,
    private readonly tolerance: number,
  ) {
    const { process, inputVariables, results, scenarios } = form;
    const outputs = results.map(reference);
    const typed = outputs.map((output) => createTypeTest(output, output.type));
    const shaped = outputs.map((output) =>
      and(createTypeTest(output, stripInvariants(output.type)), getInvariantPredicate(output)),
    );
    this.valid = and(form.assumption, form.pre);
    this.wellFormed = and(...shaped, ...process.obligations);
    // Uses the original postcondition, because derivation duplicates a choosing `let`, and the copies could choose
    // differently.
    this.allowed = and(process.post, this.wellFormed);
    this.someGuard = or(...scenarios.map(({ guard }) => guard));
    this.isValid = backend.compileToCode(this.valid, inputVariables);
    this.guards = scenarios.map(({ guard }) => backend.compileToCode(guard, inputVariables));
    this.compileAcceptance = memoizeByIdentity(({ defining }: Scenario) =>
      backend.compileToCode(and(...typed, addTolerance(and(defining, ...process.obligations), results, tolerance)), [
        ...inputVariables,
        ...results,
      ]),
    );
  }

  judgeResults(inputValues: Values, results: Values, searchResult: ResultSearch): OracleVerdict {
    const valid = tryWithinStepLimit(this.isValid, inputValues);
    if (valid instanceof EvaluationLimitError)
      return { kind: 'inconclusive', scenario: undefined, reason: valid.message };
    if (valid !== true) return { kind: 'unspecified', why: 'invalid' };
    const values = inputValues.concat(results);
    const { scenarios } = this.form;
    for (let i = 0; i < scenarios.length; i++) {
      const scenario = scenarios[i]!;
      if (
        tryWithinStepLimit(this.guards[i]!, inputValues) === true &&
        tryWithinStepLimit(this.compileAcceptance(scenario), values) === true
      )
        return { kind: 'pass', scenario };
    }
    return this.judgeNondeterministically(inputValues, results, searchResult);
  }

  /** Judges `results` that the compiled predicates rejected, allowing for every choice and for rounding. */
  private judgeNondeterministically(inputValues: Values, results: Values, searchResult: ResultSearch): OracleVerdict {
    const { form } = this;
    const [before, after] = [bindValues(form.inputVariables, inputValues), bindValues(form.results, results)];
    const truths = this.guards.map((guard) => tryWithinStepLimit(guard, inputValues));
    const matching = form.scenarios.filter((_, i) => truths[i] === true);
    const interpreter = new NondeterministicInterpreter(before, after, this.tolerance);
    const refutation = refutePredicate(this.allowed, interpreter);
    const mayHold = (predicate: Term): boolean => !refutePredicate(predicate, interpreter);
    const [scenario] = matching;
    if (!refutation) {
      const satisfied = [...matching, ...form.scenarios].find(({ guard, defining }) => mayHold(and(guard, defining)));
      const credited = satisfied && (matching.includes(satisfied) ? satisfied : (scenario ?? satisfied));
      if (credited) return { kind: 'pass', scenario: credited };
    } else if (
      refutation !== 'refuted' &&
      (scenario || truths.some((truth) => truth instanceof EvaluationLimitError))
    ) {
      return { kind: 'inconclusive', scenario, ...refutation };
    }
    if (!scenario) return this.judgeWithoutScenario(truths, interpreter);
    const unspecified = this.findUnspecifiedReason(before);
    if (unspecified) return { kind: 'inconclusive', scenario, reason: unspecified };
    return this.classifyFailure(scenario, inputValues, interpreter, searchResult);
  }

  private judgeWithoutScenario(truths: readonly unknown[], interpreter: NondeterministicInterpreter): OracleVerdict {
    const limit = truths.find((truth) => truth instanceof EvaluationLimitError);
    if (limit) return { kind: 'inconclusive', scenario: undefined, reason: limit.message };
    const faulty = this.form.scenarios.find((_, i) => truths[i] !== false);
    if (faulty)
      return {
        kind: 'spec-fault',
        scenario: undefined,
        reason: `the guard of ${faulty.id} is undefined: ${printTerm(faulty.guard)}`,
      };
    const { post } = this.form.process;
    const values = tryWithinStepLimit((term) => interpreter.getTruthValues(term, interpreter.scope), post);
    // A `case` expression with no arm for the input is undefined.
    const noArm =
      this.form.process.declaredScenarios === undefined &&
      !(values instanceof EvaluationLimitError) &&
      values.every((truth) => truth === undefined);
    return noArm
      ? { kind: 'spec-fault', scenario: undefined, reason: 'the postcondition is undefined' }
      : { kind: 'unspecified', why: 'gap' };
  }

  /**
   * Returns a reason if the input values satisfy no test condition when evaluated in doubles, in which case any result
   * is allowed.
   */
  private findUnspecifiedReason(before: ReadonlyMap<Variable, Value>): string | undefined {
    const specified = and(this.form.pre, this.someGuard);
    if (!mayRound(specified)) return undefined;
    const doubles = new NondeterministicInterpreter(before, new Map(), this.tolerance, 'double');
    return refutePredicate(specified, doubles) && 'in double arithmetic the case meets no test condition';
  }

  private classifyFailure(
    scenario: Scenario,
    inputValues: Values,
    interpreter: NondeterministicInterpreter,
    searchResult: ResultSearch,
  ): OracleVerdict {
    const { form } = this;
    const violation = explainViolation(and(scenario.defining, this.wellFormed), form.results, interpreter);
    const expected = searchResult(inputValues, `${scenario.id} ${violation.violated}`);
    const createSpecFault = (reason: string): OracleVerdict => ({ kind: 'spec-fault', scenario, reason });
    if (expected.kind === 'result') return { kind: 'wrong-result', scenario, ...violation, expected };
    const undefinedOperand = findUndefinedOperand(scenario.defining, form.results, interpreter);
    if (
      undefinedOperand &&
      (expected.kind === 'none' || form.scenarios.length === 1 || !this.mayOverlap(scenario, inputValues))
    ) {
      return createSpecFault(`the defining condition is undefined: ${printTerm(undefinedOperand)} has no value`);
    }
    if (expected.kind === 'none')
      return createSpecFault(
        `no result meets the defining condition, the types and the invariants; this one breaks ${violation.violated}`,
      );
    return { kind: 'wrong-result', scenario, ...violation, expected };
  }

  private mayOverlap(scenario: Scenario, inputValues: Values): boolean {
    return this.form.scenarios.some(
      (other, i) =>
        other !== scenario && (hasChoice(other.guard) || tryWithinStepLimit(this.guards[i]!, inputValues) !== false),
    );
  }
}
