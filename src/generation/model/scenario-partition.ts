import { TRUE, and, constant, getConjuncts, ifThenElse, isOperation, not } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { getChildren, getFreeVariables, substituteVariables } from '../../logic/terms/traverse.js';
import { NIL } from '../../logic/terms/type.js';
import type { Scenario, ScenarioForm } from '../../scenarios/scenario.js';
import { getDisjuncts, getTestRequirements } from '../../scenarios/test-requirements.js';
import type { Partition } from './input-space.js';

const MAX_RESULT_SUBTERMS = 64;

/**
 * Returns the partition of `scenario`. Its `resultSubterms` are the maximal input-only subterms of the defining
 * condition.
 */
export function createScenarioPartition(form: ScenarioForm, scenario: Scenario): Partition {
  const { guard, defining } = scenario;
  const inputVariables = new Set(form.inputVariables);
  const isInputOnly = (term: Term): boolean =>
    [...getFreeVariables(term)].every((variable) => inputVariables.has(variable));
  const resultSubterms: Term[] = [];
  const visited = new Set<Term>();
  const collectSubterms = (term: Term, pathCondition: Term): void => {
    if (resultSubterms.length >= MAX_RESULT_SUBTERMS || visited.has(term)) return;
    visited.add(term);
    if (isInputOnly(term)) {
      resultSubterms.push(ifThenElse(pathCondition, term, constant(null, NIL)));
    } else if (term.kind === 'let' && isInputOnly(term.value)) {
      collectSubterms(substituteVariables(term.body, new Map([[term.variable, term.value]])), pathCondition);
    } else if (isOperation(term, 'if', '=>') && isInputOnly(term.args[0]!)) {
      const [condition, ...arms] = term.args as [Term, ...Term[]];
      collectSubterms(condition, pathCondition);
      arms.forEach((arm, i) => collectSubterms(arm, and(pathCondition, i === 0 ? condition : not(condition))));
    } else {
      for (const child of getChildren(term)) collectSubterms(child, pathCondition);
    }
  };
  collectSubterms(defining, TRUE);
  const disjuncts = getTestRequirements(form).scenarios.get(scenario)!.disjuncts ?? getDisjuncts(guard) ?? [];
  return {
    guard,
    disjuncts,
    resultSubterms,
    isDeterministic: getConjuncts(defining).every((part) => isOperation(part, '=')),
  };
}
