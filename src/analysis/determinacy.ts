// Decides whether the specification allows two different results for some valid input.
import { findDirectDefinition } from '../logic/analysis/definitions.js';
import { hasChoice } from '../logic/analysis/totality.js';
import { and, compare, getConjuncts, or, reference } from '../logic/terms/build.js';
import { formatAssignments } from '../logic/terms/print.js';
import type { Variable } from '../logic/terms/term.js';
import { hasFreeVariable, substituteVariables } from '../logic/terms/traverse.js';
import { areValuesEqual, type Value } from '../logic/values/value.js';
import { createResultEnumerator, createResultPairFinder } from '../oracle/expected-results.js';
import { createOracle } from '../oracle/oracle.js';
import type { Scenario } from '../scenarios/scenario.js';
import { createAssertion, type AnalysisContext, type InputValues } from './analysis-context.js';

/** Number of small inputs for which results are enumerated. */
const MAX_ENUMERATED_INPUTS = 24;

interface Witness {
  readonly inputValues: InputValues;
  readonly resultPair: readonly (readonly Value[])[];
}

/** Returns true if a chain of equations in `defining` computes every one of `results` from the inputs. */
function definesAllResults({ defining }: Scenario, results: readonly Variable[]): boolean {
  const conjuncts = getConjuncts(defining);
  let unknowns = results;
  while (unknowns.length > 0) {
    const definition = conjuncts
      .map((conjunct) => findDirectDefinition(conjunct, unknowns))
      .find((candidate) => candidate && !hasFreeVariable(candidate.value, unknowns));
    if (!definition) return false;
    unknowns = unknowns.filter((unknown) => unknown !== definition.unknown);
  }
  return true;
}

function findEnumeratedWitness(context: AnalysisContext): Witness | undefined {
  const findResultPair = createResultPairFinder(context.form);
  const inputs = context.getSmallInputs().slice(0, MAX_ENUMERATED_INPUTS);
  const inputValues = context.findInput(inputs, (values) => findResultPair(values) !== undefined);
  return inputValues && { inputValues, resultPair: findResultPair(inputValues)! };
}

/** Enumeration makes only the canonical choice for `get`, so the results of other inputs are tried as alternatives. */
function findChoiceWitness(context: AnalysisContext): Witness | undefined {
  const [findResult, judgeResults] = [createResultEnumerator(context.form), createOracle(context.form)];
  const resultsByInput = new Map<InputValues, Value[]>();
  context.findInput(context.getSmallInputs(), (inputValues) => {
    const expected = findResult(inputValues);
    if (expected.kind === 'result') resultsByInput.set(inputValues, expected.results);
    return resultsByInput.size >= MAX_ENUMERATED_INPUTS;
  });
  const findAlternative = (inputValues: InputValues): Value[] | undefined =>
    resultsByInput
      .values()
      .find(
        (other) =>
          !areValuesEqual(other, resultsByInput.get(inputValues)!) && judgeResults(inputValues, other).kind === 'pass',
      );
  const inputValues = context.findInput([...resultsByInput.keys()], (values) => findAlternative(values) !== undefined);
  return inputValues && { inputValues, resultPair: [resultsByInput.get(inputValues)!, findAlternative(inputValues)!] };
}

/** Solves for an input and two copies of the results (self-composition). Records an undecided query in `context`. */
function solveForWitness(context: AnalysisContext, scenarios: readonly Scenario[]): Witness | undefined {
  const { inputVariables, results, process } = context.form;
  const otherResults = results.map((result) => ({ ...result }));
  const copies = new Map(results.map((result, i) => [result, reference(otherResults[i]!)]));
  const allowed = and(or(...scenarios.map(({ guard, defining }) => and(guard, defining))), ...process.obligations);
  const differs = or(...[...copies].map(([result, copy]) => compare('<>', reference(result), copy)));
  const solverResult = context.checkSat(
    [createAssertion(and(context.validInputCondition, allowed, substituteVariables(allowed, copies), differs))],
    { extraVariables: [...results, ...otherResults] },
  );
  context.recordUndecided('underdetermined', solverResult);
  if (solverResult.kind !== 'sat') return undefined;
  const values = [...solverResult.values];
  return {
    inputValues: values.splice(0, inputVariables.length),
    resultPair: [values.splice(0, results.length), values],
  };
}

/** Reports a valid input for which two different results are allowed. `checkOverlaps` must have run. */
export function checkDeterminacy(context: AnalysisContext, scenarios: readonly Scenario[]): void {
  const { results } = context.form;
  const isNondeterministic = scenarios.some(({ guard, defining }) => hasChoice(guard) || hasChoice(defining));
  const areDisjoint = context.getVerdict('overlap').verdict === 'proved';
  if (results.length === 0) return;
  if (!isNondeterministic && areDisjoint && scenarios.every((scenario) => definesAllResults(scenario, results))) return;
  const witness =
    findEnumeratedWitness(context) ??
    (isNondeterministic ? findChoiceWitness(context) : solveForWitness(context, scenarios));
  if (!witness) {
    const reason = 'the result may depend on a nondeterministic choice';
    if (isNondeterministic) context.recordUndecided('underdetermined', { kind: 'unknown', reason });
    return;
  }
  const [first, second] = witness.resultPair.map((values) => formatAssignments(results, values));
  const matching = scenarios.filter(({ guard }) => context.evaluateTerm(guard, witness.inputValues) === true);
  context.reportFinding('underdetermined', `one input has two allowed results: ${first}; and ${second}`, {
    ...witness,
    scenarios: matching,
    at: matching.map(({ defining }) => defining),
    hint: 'a test accepts both; strengthen the postcondition unless that is intended',
  });
}
