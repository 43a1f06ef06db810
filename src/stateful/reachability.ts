// Decides whether a reachable state enables a scenario, by explicit-state model checking and by induction.
import { hasChoice, isTotal } from '../logic/analysis/totality.js';
import { backend } from '../logic/compiler/compiler.js';
import { planEnumeration } from '../logic/enumeration/enumerate.js';
import { getEvaluationStepCount } from '../logic/evaluate.js';
import { EvaluationLimitError, tryWithinStepLimit } from '../logic/limits.js';
import { and, getConjuncts, not, reference } from '../logic/terms/build.js';
import type { Term, Variable } from '../logic/terms/term.js';
import { getFreeVariables, hasFreeVariable, substituteVariables } from '../logic/terms/traverse.js';
import { getValueKey, type Value } from '../logic/values/value.js';
import { getTestCondition } from '../scenarios/derive.js';
import type { Scenario } from '../scenarios/scenario.js';
import { solveCondition } from '../solving/smt/solve.js';
import type { Call } from './model/keys.js';
import { applyWrites, toInputValues, type ModelState, type Operation, type SystemModel } from './model/system-model.js';
import { getTransitionRelation } from './model/transition-relation.js';

export const UNREACHED_REMEDY = 'raise --steps or --sequences, or state an invariant that excludes the scenario';
const MAX_TRANSITIONS = 50_000;
const MAX_EVALUATION_STEPS = 5_000_000;
const QUERY_BUDGET_FACTOR = 0.1;

interface StateSpace {
  /** True if every reachable state was visited, so that a scenario with no witness is infeasible. */
  readonly isComplete: boolean;
  /** A shortest sequence for each scenario that was reached. */
  readonly witnesses: ReadonlyMap<Scenario, readonly Call[]>;
}

interface VisitedState {
  readonly state: ModelState;
  readonly origin?: { readonly parent: VisitedState; readonly call: Call };
}

function getCalls(visited: VisitedState): Call[] {
  const calls: Call[] = [];
  for (let { origin } = visited; origin; { origin } = origin.parent) calls.push(origin.call);
  return calls.reverse();
}

/** Searches the states breadth-first, and stops at the first input or result that cannot be enumerated. */
function exploreStateSpace({ operations }: SystemModel): StateSpace {
  const witnesses = new Map<Scenario, readonly Call[]>();
  const incomplete = { isComplete: false, witnesses };
  if (operations.some(({ form }) => form.scenarios.some((scenario) => hasChoice(getTestCondition(form, scenario)))))
    return incomplete;
  const enumerators = operations.map(({ form, process: { inputs } }) =>
    planEnumeration(backend, form.inputVariables.slice(inputs.length), inputs, and(form.assumption, form.pre)),
  );
  const stepLimit = getEvaluationStepCount() + MAX_EVALUATION_STEPS;
  const visitedStates = new Map<string, VisitedState>([['', { state: [] }]]);
  let transitionCount = 0;
  const isOverBudget = (): boolean => ++transitionCount > MAX_TRANSITIONS || getEvaluationStepCount() > stepLimit;
  for (const parent of visitedStates.values()) {
    for (const operation of parent.origin ? operations.slice(1) : operations.slice(0, 1)) {
      const { process, form } = operation;
      const relation = getTransitionRelation(operation);
      const stateValues = toInputValues(operation, [], parent.state);
      const inputLists: Value[][] = [];
      const collectInputs = (slots: readonly (Value | undefined)[]): boolean => {
        inputLists.push(slots.slice(stateValues.length, form.inputVariables.length) as Value[]);
        return isOverBudget();
      };
      const run = tryWithinStepLimit(
        (values) => enumerators[operation.index]!(values, collectInputs, true),
        stateValues,
      );
      if (run instanceof EvaluationLimitError || !run.complete || isOverBudget()) return incomplete;
      for (const inputs of inputLists) {
        const inputValues = inputs.concat(stateValues);
        form.scenarios.forEach((scenario, i) => {
          if (!witnesses.has(scenario) && relation.isInScenario(inputValues, i))
            witnesses.set(scenario, [...getCalls(parent), { operation, inputs, outputs: [] }]);
        });
        const reason = relation.enumerateResults(inputValues, [], (results) => {
          const state = applyWrites(operation, parent.state, results, process.outputs.length);
          const call = { operation, inputs, outputs: results.slice(0, process.outputs.length) };
          visitedStates.getOrInsert(getValueKey(state), { state, origin: { parent, call } });
          return isOverBudget();
        });
        if (reason !== undefined || isOverBudget()) return incomplete;
      }
    }
  }
  return { isComplete: true, witnesses };
}

function isUnsatisfiable(condition: Term): boolean {
  const options = { budgetFactor: QUERY_BUDGET_FACTOR };
  return !hasChoice(condition) && solveCondition(condition, [...getFreeVariables(condition)], options).kind === 'unsat';
}

function getPreStateVariables({ form, process }: Operation): readonly Variable[] {
  return form.inputVariables.slice(process.inputs.length);
}

/** Returns true if `condition`, a total predicate on the pre-state of `owner`, is false after `Init` and stays false. */
function isInductivelyFalse({ operations, stores }: SystemModel, owner: Operation, condition: Term): boolean {
  const instantiateCondition = (getVariable: (storeIndex: number) => Variable): Term =>
    substituteVariables(
      condition,
      new Map(
        getPreStateVariables(owner).map((variable, i) => [variable, reference(getVariable(owner.readIndexes[i]!))]),
      ),
    );
  return operations.every((operation) => {
    const { form, process, readIndexes, writeIndexes } = operation;
    const getBefore = (index: number): Variable =>
      getPreStateVariables(operation)[readIndexes.indexOf(index)] ?? stores[index]!;
    const postState = form.results.slice(process.outputs.length);
    const after = instantiateCondition((index) => postState[writeIndexes.indexOf(index)] ?? getBefore(index));
    if (operation.index > 0 && !hasFreeVariable(after, postState)) return true;
    const hypothesis = operation.index > 0 ? not(instantiateCondition(getBefore)) : and();
    return isUnsatisfiable(and(hypothesis, form.assumption, form.pre, process.post, ...process.obligations, after));
  });
}

/** Returns true if the invariants exclude `scenario`, or if its conditions on the state alone are inductively false. */
function proveUnreachable(model: SystemModel, operation: Operation, scenario: Scenario): boolean {
  const { form, process } = operation;
  if (isUnsatisfiable(getTestCondition(form, scenario))) return true;
  const stateConditions = getConjuncts(and(form.pre, scenario.guard)).filter(
    (conjunct) => !hasFreeVariable(conjunct, process.inputs) && isTotal(conjunct),
  );
  const candidates = stateConditions.length > 1 ? [...stateConditions, and(...stateConditions)] : stateConditions;
  return operation.index > 0 && candidates.some((condition) => isInductivelyFalse(model, operation, condition));
}

export interface ScenarioAnalysis {
  readonly operation: Operation;
  readonly scenario: Scenario;
  readonly isInfeasible: boolean;
  /** A sequence that ends in the scenario, if one was found. */
  readonly witness: readonly Call[] | undefined;
}

/** Looks for a witness or a proof of infeasibility for each scenario that satisfies `isSelected`. */
export function analyzeScenarios(model: SystemModel, isSelected: (scenario: Scenario) => boolean): ScenarioAnalysis[] {
  let stateSpace: StateSpace | undefined;
  return model.operations.flatMap((operation) =>
    operation.form.scenarios.filter(isSelected).map((scenario) => {
      const { isComplete, witnesses } = (stateSpace ??= exploreStateSpace(model));
      const witness = witnesses.get(scenario);
      return {
        operation,
        scenario,
        witness,
        isInfeasible: !witness && (isComplete || proveUnreachable(model, operation, scenario)),
      };
    }),
  );
}
