// State estimation by the subset construction: the set of model states that agree with the calls observed so far.
import { printValue } from '../../logic/terms/print.js';
import type { Type } from '../../logic/terms/type.js';
import { hashValues } from '../../logic/values/hash.js';
import { conformsToType } from '../../logic/values/type-membership.js';
import { areValuesEqual, type Value } from '../../logic/values/value.js';
import { ExpectedResultFinder } from '../../oracle/expected-result-finder.js';
import { createResultEnumerator } from '../../oracle/expected-results.js';
import { judgeCall, type Fault } from '../../oracle/judge-call.js';
import { hasReals, unifyCloseReals } from '../../oracle/tolerance.js';
import { applyWrites, toInputValues, type ModelState, type Operation, type SystemModel } from './system-model.js';
import { getTransitionRelation } from './transition-relation.js';

/** With more possible states than this, a sequence is inconclusive. */
export const MAX_STATES = 256;
/** The model is exact, while the implementation's state accumulates the rounding errors of all earlier calls. */
const ACCUMULATED_ROUNDING = 1e-9;
/** The set of states before `Init`. */
export const UNINITIALIZED: readonly ModelState[] = [[]];

export interface ObservedCall {
  readonly operation: Operation;
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
  /** The stores after the call, by store index; undefined for a store that was not observed. */
  readonly observed?: readonly (Value | undefined)[];
  /** If true, a rejection is explained without the SMT solver. */
  readonly avoidsSolver?: boolean;
}

export type TrackingVerdict =
  | { readonly kind: 'pass'; readonly states: readonly ModelState[]; readonly scenarioIndex: number }
  | { readonly kind: 'inconclusive'; readonly reason: string }
  /** `expectedResults` is one allowed result in the first of the states, if one was found. */
  | { readonly kind: 'fail'; readonly fault: Fault; readonly expectedResults?: readonly Value[] | undefined };

/** A set of states, in insertion order. */
export class StateSet {
  readonly states: ModelState[] = [];
  private readonly statesByHash = new Map<number, ModelState[]>();

  addState(state: ModelState): void {
    // A single state, which is the common case, is never hashed.
    if (this.states.length === 1 && this.statesByHash.size === 0)
      this.statesByHash.set(hashValues(this.states[0]!), [this.states[0]!]);
    const bucket = this.states.length === 0 ? [] : this.statesByHash.getOrInsert(hashValues(state), []);
    if (bucket.some((other) => areValuesEqual(other, state))) return;
    bucket.push(state);
    this.states.push(state);
  }
}

function isClose(a: Value, b: Value, type: Type, tolerance: number): boolean {
  if (areValuesEqual(a, b)) return true;
  return (
    hasReals(type) &&
    areValuesEqual(
      ...(unifyCloseReals([a, b], [type, type], {
        relative: tolerance + ACCUMULATED_ROUNDING,
        errorBound: ACCUMULATED_ROUNDING,
      }) as [Value, Value]),
    )
  );
}

/** Returns true if the call satisfies a test condition in each of `states`, so that its result is specified. */
export function isCallEnabled(states: readonly ModelState[], operation: Operation, inputs: readonly Value[]): boolean {
  const relation = getTransitionRelation(operation);
  return states.every((state) => relation.findScenarioIndex(toInputValues(operation, inputs, state)) >= 0);
}

/** Returns the index of an observed store that the operation does not write and that differs from `state`, or -1. */
function findChangedStore(
  { stores, tolerance }: SystemModel,
  state: ModelState,
  { operation, observed = [] }: ObservedCall,
): number {
  return observed.findIndex(
    (value, i) =>
      value !== undefined &&
      !operation.writeIndexes.includes(i) &&
      !isClose(value, state[i]!, stores[i]!.type, tolerance),
  );
}

function getKnownResults({ operation, outputs, observed = [] }: ObservedCall): (Value | undefined)[] {
  return [...outputs, ...operation.writeIndexes.map((index) => observed[index])];
}

/**
 * Returns the states that can follow `states` after `call`, which must be enabled in them. The verdict is `fail` only if
 * it is proved that there is none.
 */
export function trackCall(model: SystemModel, states: readonly ModelState[], call: ObservedCall): TrackingVerdict {
  const { operation, inputs, outputs } = call;
  const { results: variables } = operation.form;
  const relation = getTransitionRelation(operation);
  const known = getKnownResults(call);
  const successors = new StateSet();
  let firstScenarioIndex: number | undefined;
  let reason: string | undefined;
  const isWellTyped = known.every((value, i) => value === undefined || conformsToType(value, variables[i]!.type));
  for (const state of isWellTyped ? states : []) {
    if (findChangedStore(model, state, call) >= 0) continue;
    const inputValues = toInputValues(operation, inputs, state);
    let isMatched = false;
    const addSuccessor = (results: readonly Value[], scenarioIndex: number): boolean => {
      isMatched = true;
      firstScenarioIndex ??= scenarioIndex;
      successors.addState(applyWrites(operation, state, results, outputs.length));
      return successors.states.length > MAX_STATES;
    };
    const exactReason = relation.enumerateResults(inputValues, known, addSuccessor);
    reason ??= exactReason;
    if (!isMatched && known.some((value, i) => value !== undefined && hasReals(variables[i]!.type))) {
      // The implementation rounds, so the exact reals are computed and then compared within the tolerance.
      const exactlyKnown = known.map((value, i) => (hasReals(variables[i]!.type) ? undefined : value));
      const roundedReason = relation.enumerateResults(
        inputValues,
        exactlyKnown,
        (results, scenarioIndex) =>
          known.every(
            (value, i) => value === undefined || isClose(value, results[i]!, variables[i]!.type, model.tolerance),
          ) && addSuccessor(results, scenarioIndex),
      );
      reason ??= roundedReason;
    }
    if (successors.states.length > MAX_STATES)
      return { kind: 'inconclusive', reason: `more than ${MAX_STATES} states agree with the outputs` };
  }
  if (reason !== undefined) return { kind: 'inconclusive', reason };
  if (firstScenarioIndex !== undefined)
    return { kind: 'pass', states: successors.states, scenarioIndex: firstScenarioIndex };
  return explainRejection(model, states[0]!, call);
}

/** Returns the verdict of the single-call oracle on `call` in `state`, with allowed values for the hidden stores. */
function explainRejection(model: SystemModel, state: ModelState, call: ObservedCall): TrackingVerdict {
  const { operation, inputs, outputs, observed = [] } = call;
  const { form } = operation;
  const relation = getTransitionRelation(operation);
  const inputValues = toInputValues(operation, inputs, state);
  const scenario = form.scenarios[relation.findScenarioIndex(inputValues)];
  let expectedResults: readonly Value[] | undefined;
  relation.enumerateResults(inputValues, outputs, (results) => Boolean((expectedResults = results)));
  const enumerated = expectedResults ? undefined : createResultEnumerator(form)(inputValues);
  if (enumerated?.kind === 'result') expectedResults = enumerated.results;
  const changedIndex = findChangedStore(model, state, call);
  if (changedIndex >= 0) {
    const { name, type } = model.stores[changedIndex]!;
    const values = [
      { term: name, value: printValue(observed[changedIndex]!, type) },
      { term: `~${name}`, value: printValue(state[changedIndex]!, type) },
    ];
    const fault: Fault = { kind: 'wrong-result', scenario, violated: `${name} = ~${name}`, values, message: null };
    return { kind: 'fail', fault, expectedResults };
  }
  const hidden = expectedResults ?? [...outputs, ...operation.writeIndexes.map((index) => state[index] ?? null)];
  const results = getKnownResults(call).map((value, i) => (value === undefined ? hidden[i]! : value));
  const verdict = judgeCall(
    form,
    { inputValues, outcome: { kind: 'returned', results }, scenario },
    call.avoidsSolver ? undefined : new ExpectedResultFinder(form),
    model.tolerance,
  );
  if (verdict.kind === 'fail') return { ...verdict, expectedResults };
  const reason = verdict.kind === 'inconclusive' ? verdict.reason : 'the next state depends on rounding or on a choice';
  return { kind: 'inconclusive', reason };
}
