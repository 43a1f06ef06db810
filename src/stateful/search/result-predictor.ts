import { backend } from '../../logic/compiler/compiler.js';
import { planEnumeration } from '../../logic/enumeration/enumerate.js';
import { tryWithinStepLimit } from '../../logic/limits.js';
import { and, getConjuncts, isOperation } from '../../logic/terms/build.js';
import type { Term, Variable } from '../../logic/terms/term.js';
import { hasFreeVariable } from '../../logic/terms/traverse.js';
import { getUnionMembers } from '../../logic/terms/type.js';
import type { Value } from '../../logic/values/value.js';
import { createResultEnumerator } from '../../oracle/expected-results.js';
import type { Scenario, ScenarioForm } from '../../scenarios/scenario.js';
import { getSortName } from '../model/keys.js';

type Values = readonly (Value | undefined)[];
type ValueSource = (values: Values, callNumber: number) => Value | undefined;

function isReferenceTo(term: Term | undefined, variable: Variable): boolean {
  return term?.kind === 'variable' && term.variable === variable;
}

/**
 * Returns a likely value of an output that enumeration would search long for: nil for the output of another port, and
 * a new key for one that `defining` requires to be outside a set.
 */
function createOutputGuess(output: Variable, defining: Term): ValueSource | undefined {
  if (!hasFreeVariable(defining, [output]))
    return getUnionMembers(output.type).some(({ kind }) => kind === 'nil') ? () => null : undefined;
  const isFresh = getConjuncts(defining).some((conjunct) => {
    const membership = isOperation(conjunct, 'not') ? conjunct.args[0]! : conjunct;
    return membership !== conjunct && isOperation(membership, 'inset') && isReferenceTo(membership.args[0], output);
  });
  const sort = isFresh && getSortName(output.type);
  if (sort === 'string') return (_, callNumber) => Array.from(`#${callNumber}`);
  return sort === 'int' || sort === 'given' ? (_, callNumber) => callNumber : undefined;
}

/**
 * Returns a function that finds one result of `scenario`. It computes the results that an equation defines from the
 * equation as `instrumentTerm` rewrites it, and enumerates only the others.
 */
export function createResultPredictor(
  form: ScenarioForm,
  scenario: Scenario,
  instrumentTerm: (term: Term) => Term,
): (inputValues: readonly Value[], callNumber: number) => readonly Value[] | undefined {
  const { process, inputVariables, results } = form;
  const known = [...inputVariables];
  const sources: ValueSource[] = [];
  const getUnknowns = (): Variable[] => results.filter((result) => !known.includes(result));
  for (const output of process.outputs) {
    const guess = createOutputGuess(output, scenario.defining);
    if (!guess) continue;
    known.push(output);
    sources.push(guess);
  }
  const constraints = getConjuncts(scenario.defining).filter((conjunct) => {
    const [left, right] = isOperation(conjunct, '=') ? conjunct.args : [];
    const unknowns = getUnknowns();
    const defined = unknowns.find((unknown) => isReferenceTo(left, unknown));
    if (!defined || hasFreeVariable(right!, unknowns)) return true;
    sources.push(backend.compileToCode(instrumentTerm(right!), [...known]));
    known.push(defined);
    return false;
  });
  const unknowns = getUnknowns();
  const enumerate = planEnumeration(backend, known, unknowns, and(...constraints, ...process.obligations));
  const slots = results.map((result) => [...known, ...unknowns].indexOf(result));
  const enumerateResult = createResultEnumerator(form);

  return (inputValues, callNumber) => {
    let predicted: Value[] | undefined;
    tryWithinStepLimit((values: (Value | undefined)[]) => {
      for (const source of sources) values.push(source(values, callNumber));
      if (!values.includes(undefined))
        enumerate(values, (solution) => Boolean((predicted = slots.map((slot) => solution[slot]!))));
    }, inputValues.slice());
    if (predicted) return predicted;
    const expected = enumerateResult(inputValues, scenario);
    return expected.kind === 'result' ? expected.results : undefined;
  };
}
