import type { Value } from '../logic/values/value.js';
import { isCallEnabled, trackCall, UNINITIALIZED } from '../stateful/model/state-tracker.js';
import { toInputValues, type ModelState, type Operation, type SystemModel } from '../stateful/model/system-model.js';
import type { RecordedOutcome } from './call-checker.js';

/** Infers the stores of one system from `Init` and the calls that it has received. */
export class HiddenState {
  /** The possible states, or the reason why they are unknown. */
  private states: readonly ModelState[] | string = 'no call of Init precedes it';

  constructor(private readonly model: SystemModel) {}

  /** Makes the state unknown until the next call of `Init`. */
  invalidateState(reason: string): void {
    this.states = reason;
  }

  /**
   * Advances the state by one call. Returns its input values in a state that explains `outcome`, if one does, or the
   * reason why the state is unknown. A call that is outside every scenario and throws is assumed to change nothing.
   */
  applyCall(operation: Operation, inputs: readonly Value[], outcome: RecordedOutcome | undefined): Value[] | string {
    const { model } = this;
    const { name } = operation.process;
    const states = operation.index === 0 ? UNINITIALIZED : this.states;
    if (typeof states === 'string') return `the state is unknown, since ${states}`;
    const isWriter = operation.writeIndexes.length > 0;
    const isEnabled = isCallEnabled(states, operation, inputs);
    if (!isEnabled || (outcome && outcome.kind !== 'returned' && outcome.kind !== 'partial')) {
      if (isWriter && (isEnabled || outcome?.kind !== 'error'))
        this.invalidateState(`a call of ${name} ${isEnabled ? 'failed' : 'was outside its scenarios'}`);
      const disabledState = states.find((state) => !isCallEnabled([state], operation, inputs));
      return toInputValues(operation, inputs, disabledState ?? states[0]!);
    }
    const observed: (Value | undefined)[] = [];
    const outputCount = operation.process.outputs.length;
    if (outcome?.kind === 'partial')
      operation.readIndexes.forEach((index, i) => (observed[index] = outcome.observed[i]));
    if (outcome?.kind === 'returned')
      operation.writeIndexes.forEach((index, i) => (observed[index] = outcome.results[outputCount + i]));
    // The tracker enumerates the elements that are undefined.
    const outputs =
      outcome?.kind === 'partial'
        ? outcome.outputs
        : (outcome?.results.slice(0, outputCount) ?? Array.from<Value>({ length: outputCount }));
    const call = { operation, inputs, outputs, observed, avoidsSolver: true };
    const verdict = trackCall(model, states, call);
    if (verdict.kind === 'pass') this.states = verdict.states;
    else if (isWriter) this.invalidateState(verdict.kind === 'fail' ? `a call of ${name} failed` : verdict.reason);
    if (verdict.kind === 'inconclusive' && states.length > 1) return `the state is unknown, since ${verdict.reason}`;
    const state = states.length > 1 ? states.find((each) => trackCall(model, [each], call).kind === 'pass') : undefined;
    return toInputValues(operation, inputs, state ?? states[0]!);
  }
}
