import { appendFileSync } from 'node:fs';
import { createObject, getProperty, isObject, ShapeError } from '../logic/values/codec.js';
import type { Value } from '../logic/values/value.js';
import type { CompletedCall, Fault } from '../oracle/judge-call.js';
import { inputsToJson, parseInputs, resultsToJson, type CaseData, type ResultData } from '../scenarios/case-json.js';
import type { Signature } from '../sofl/specification.js';
import { describeSystemError } from '../source/read-source.js';
import { VibratoError } from '../source/vibrato-error.js';
import { isInitProcess, type Operation } from '../stateful/model/system-model.js';
import { createCallAdapter, isThenable, toThrownOutcome } from '../targets/function/call-adapter.js';
import type { CallChecker, RecordedOutcome } from './call-checker.js';
import type { HiddenState } from './hidden-state.js';
import type { LoggedCall } from './read-calls.js';

/** A system whose stores are private. */
export interface MonitoredSystem {
  readonly state: HiddenState;
  readonly operations: readonly Operation[];
  /** The operations of the calls that have not finished. */
  readonly pending: Operation[];
}

export interface MonitorSettings {
  /** The name of the process in the log. */
  readonly name: string;
  readonly log: string | undefined;
  readonly mapError: ((error: unknown) => unknown) | undefined;
  readonly createViolation: (fault: Fault, call: CaseData, result: ResultData | undefined, cause: unknown) => Error;
}

/** Judges and logs the calls of one process as they happen. */
export class CallMonitor {
  private readonly signature: Signature;

  constructor(
    private readonly checker: CallChecker,
    private readonly settings: MonitorSettings,
  ) {
    this.signature = { ...checker.process, frameStores: [] };
  }

  /**
   * Returns the result of `invoke`, which makes the call with `args`, or throws if it violates the specification.
   * `getSystem` is used if the process has stores and `args` has no state object after the inputs.
   */
  observeCall(args: readonly unknown[], invoke: () => unknown, getSystem: () => MonitoredSystem): unknown {
    const { process, stores, statelessSignature } = this.checker;
    const state = args[process.inputs.length];
    const hasState = isObject(state) && stores.some(({ name }) => getProperty(state, name) !== undefined);
    const system = stores.length > 0 && !hasState ? getSystem() : undefined;
    const operation = system?.operations.find((candidate) => candidate.process === process);
    const signature = system ? statelessSignature : this.signature;
    // Decoded before the call, which may modify its arguments.
    const values = this.decodeArguments(signature, args, hasState ? state : undefined);
    if (system?.pending.some((other) => other.writeIndexes.length + operation!.writeIndexes.length > 0))
      system.state.invalidateState('two calls overlapped');
    system?.pending.push(operation!);

    const finishCall = (returned: unknown, thrown?: { readonly error: unknown }): unknown => {
      system?.pending.splice(system.pending.indexOf(operation!), 1);
      if (typeof values === 'string') {
        if (!thrown && operation?.writeIndexes.length)
          system!.state.invalidateState(`a call of ${process.name} had invalid arguments`);
        this.appendCall({ inputs: {}, skipped: values });
      } else {
        const result = thrown ? this.settings.mapError?.(thrown.error) : returned;
        const outcome =
          thrown && result === undefined ? toThrownOutcome(thrown.error) : readResult(signature, values, result, state);
        const recorded =
          system && outcome.kind === 'returned' ? { kind: 'partial', outputs: outcome.results, observed: [] } : outcome;
        const inputValues = system ? system.state.applyCall(operation!, values, recorded as RecordedOutcome) : values;
        if (typeof inputValues === 'string')
          this.appendCall({ inputs: inputsToJson(signature, values).inputs, skipped: inputValues });
        else this.checkCall(inputValues, recorded as RecordedOutcome, thrown?.error);
      }
      if (thrown) throw thrown.error;
      return returned;
    };
    let returned: unknown;
    try {
      returned = invoke();
    } catch (error) {
      return finishCall(undefined, { error });
    }
    return isThenable(returned)
      ? returned.then(
          (value) => finishCall(value),
          (error: unknown) => finishCall(undefined, { error }),
        )
      : finishCall(returned);
  }

  private decodeArguments(signature: Signature, args: readonly unknown[], state: unknown): Value[] | string {
    try {
      const inputs = createObject(
        signature.inputs.map(({ name }) => name),
        args,
      );
      return parseInputs(signature, { inputs, state, unlisted: state }, 'native');
    } catch (error) {
      if (error instanceof ShapeError) return `the arguments do not match the signature: ${error.message}`;
      throw error;
    }
  }

  private checkCall(inputValues: readonly Value[], outcome: RecordedOutcome, cause: unknown): void {
    const { checker } = this;
    const call = inputsToJson(checker.process, inputValues);
    const result =
      outcome.kind === 'returned'
        ? resultsToJson(checker.process, outcome.results)
        : outcome.kind === 'partial'
          ? resultsToJson(checker.statelessSignature, outcome.outputs)
          : undefined;
    const isUninitialized = isInitProcess(checker.process) && outcome.kind !== 'returned';
    this.appendCall({
      inputs: call.inputs,
      state: isUninitialized ? undefined : { ...call.state, ...call.unlisted },
      outputs: result?.outputs,
      stateAfter: outcome.kind === 'returned' ? result!.state : undefined,
      error: 'message' in outcome ? outcome.message : undefined,
    });
    const testCase = checker.classifyInputs(inputValues);
    const verdict = typeof testCase === 'string' ? undefined : checker.judgeOutcome(testCase, outcome);
    if (verdict?.kind === 'fail') throw this.settings.createViolation(verdict.fault, call, result, cause);
  }

  /** Each line is one write in append mode, so the lines of parallel workers do not interleave. */
  private appendCall(fields: Omit<LoggedCall, 'process'>): void {
    const { log, name } = this.settings;
    if (log === undefined) return;
    try {
      appendFileSync(log, `${JSON.stringify({ process: name, ...fields })}\n`);
    } catch (error) {
      throw new VibratoError('unwritable-file', `cannot write ${log}: ${describeSystemError(error)}`);
    }
  }
}

/** Decodes `returned` and the modified `state` by the calling convention of modules. */
function readResult(
  signature: Signature,
  inputValues: readonly Value[],
  returned: unknown,
  state: unknown,
): CompletedCall['outcome'] {
  const replayCall = (...args: unknown[]): unknown => {
    const stateCopy = args[signature.inputs.length] as Record<string, unknown> | undefined;
    for (const name of Object.keys(stateCopy ?? {})) stateCopy![name] = getProperty(state as object, name);
    return returned;
  };
  return createCallAdapter(replayCall, signature)(inputValues) as CompletedCall['outcome'];
}
