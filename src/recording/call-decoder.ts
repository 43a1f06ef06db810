import { getProperty, ShapeError, ValueReader } from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';
import { parseInputs } from '../scenarios/case-json.js';
import type { Specification } from '../sofl/specification.js';
import { VibratoError } from '../source/vibrato-error.js';
import { buildSystemModel, isInitProcess, type SystemModel } from '../stateful/model/system-model.js';
import { readReply } from '../targets/reply.js';
import type { CallChecker, RecordedOutcome } from './call-checker.js';
import { HiddenState } from './hidden-state.js';
import type { LoggedCall } from './read-calls.js';

export interface DecodedCall {
  /** A string is the reason why the inputs or the state are unknown. */
  readonly inputValues: readonly Value[] | string;
  /** Undefined if no result was recorded. */
  readonly outcome: RecordedOutcome | undefined;
}

function decodeOutcome(
  { process, stores, statelessSignature }: CallChecker,
  call: LoggedCall,
  inputValues: readonly Value[] | undefined,
): RecordedOutcome | undefined {
  const { outputs, stateAfter = {}, error } = call;
  if (outputs === undefined && error !== undefined) return { kind: 'error', message: error };
  if (outputs === undefined && (process.outputs.length > 0 || !call.stateAfter)) return undefined;
  const outputData = process.outputs.map(({ name }) => getProperty(outputs!, name));
  if (inputValues && process.stores.every(({ name, after }) => !after || Object.hasOwn(stateAfter, name)))
    return readReply('json', process, inputValues, outputData, stateAfter, () => outputs);
  const outcome = readReply('json', statelessSignature, [], outputData, {}, () => outputs);
  if (outcome.kind !== 'returned') return outcome;
  const observed = stores.map(({ name, type }) =>
    Object.hasOwn(stateAfter, name) ? new ValueReader('json').readComponent(stateAfter[name], type, name) : undefined,
  );
  return { kind: 'partial', outputs: outcome.results, observed };
}

/** Decodes the calls of one log, in order, and infers the state of those that have none. */
export class CallDecoder {
  private system: { readonly model: SystemModel; readonly state: HiddenState } | string | undefined;

  constructor(
    private readonly specification: Specification,
    private readonly tolerance: number | undefined,
  ) {}

  /** Returns the reason if `call` does not match the signature of its process. */
  decodeCall(checker: CallChecker, call: LoggedCall): DecodedCall | string {
    if (call.skipped !== undefined) return { inputValues: call.skipped, outcome: undefined };
    const { process, stores, statelessSignature } = checker;
    try {
      if (stores.length === 0 || (call.state && Object.keys(call.state).length > 0)) {
        if (process.stores.some(({ after }) => after)) this.invalidateState('an earlier call has a state of its own');
        const inputValues = parseInputs(process, { inputs: call.inputs, state: call.state, unlisted: call.state });
        return { inputValues, outcome: decodeOutcome(checker, call, inputValues) };
      }
      const system = (this.system ??= this.createSystem(isInitProcess(process)));
      if (typeof system === 'string') return system;
      const operation = system.model.operations.find((candidate) => candidate.process === process);
      if (!operation) return `it has no field 'state'`;
      const outcome = decodeOutcome(checker, call, undefined);
      return {
        inputValues: system.state.applyCall(operation, parseInputs(statelessSignature, call), outcome),
        outcome,
      };
    } catch (error) {
      if (error instanceof ShapeError) return error.message;
      throw error;
    }
  }

  /** Makes the inferred state unknown until the next call of `Init`. */
  invalidateState(reason: string): void {
    if (typeof this.system === 'object') this.system.state.invalidateState(reason);
  }

  /** Unless `startsWithInit`, the log starts after an `Init` that has no inputs. */
  private createSystem(startsWithInit: boolean): NonNullable<CallDecoder['system']> {
    try {
      const model = buildSystemModel(this.specification, { tolerance: this.tolerance });
      const state = new HiddenState(model);
      const init = model.operations[0]!;
      if (!startsWithInit && init.process.inputs.length === 0) state.applyCall(init, [], undefined);
      return { model, state };
    } catch (error) {
      if (!(error instanceof VibratoError)) throw error;
      return `it has no field 'state', and the specification has no single Init that writes every store`;
    }
  }
}
