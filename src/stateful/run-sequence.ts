import type { Trace } from '../flow/graph.js';
import type { Value } from '../logic/values/value.js';
import { toFault, type Fault } from '../oracle/judge-call.js';
import type { Observation } from '../targets/session/session-protocol.js';
import type { SessionTarget } from '../targets/session/session-target.js';
import { KeyRenaming, type Call } from './model/keys.js';
import { isCallEnabled, trackCall, UNINITIALIZED } from './model/state-tracker.js';
import { toInputValues, type ModelState, type SystemModel } from './model/system-model.js';
import { getTransitionRelation } from './model/transition-relation.js';
import type { CallSource } from './search/sequence-planner.js';

export interface ExecutedCall extends Call {
  /** One of the states that were possible before the call. */
  readonly stateBefore: ModelState;
  readonly scenarioIndex: number;
  readonly trace: Trace | undefined;
}

export interface SequenceFault {
  readonly kind: 'fail';
  readonly fault: Fault;
  readonly expectedResults?: readonly Value[] | undefined;
  /** Undefined if the call returned no result. */
  readonly observed: Observation | undefined;
  /** True if the call exhausted a limit or ended the process, which makes it expensive to repeat. */
  readonly isExpensive: boolean;
}

/** `calls` starts with `Init`. A verdict of `fail` or `inconclusive` concerns the last call. */
export interface SequenceRun {
  readonly calls: readonly ExecutedCall[];
  readonly verdict:
    | { readonly kind: 'pass' | 'interrupted' }
    | { readonly kind: 'inconclusive'; readonly reason: string }
    | SequenceFault;
}

export type FailedRun = SequenceRun & { readonly verdict: SequenceFault };

export function isFailedRun(run: SequenceRun): run is FailedRun {
  return run.verdict.kind === 'fail';
}

/** Runs the calls of `source` on a new system, until one does not pass. */
export async function runSequence(model: SystemModel, target: SessionTarget, source: CallSource): Promise<SequenceRun> {
  const calls: ExecutedCall[] = [];
  let states = UNINITIALIZED;
  for (let call = source.nextCall(states); call; call = source.nextCall(states)) {
    const { operation, inputs } = call;
    const stateBefore = states[0]!;
    const { outcome, trace } = await target.callOperation(operation.index, inputs);
    if (outcome.kind === 'skipped') return { calls, verdict: { kind: 'interrupted' } };
    const findScenarioIndex = (): number =>
      getTransitionRelation(operation).findScenarioIndex(toInputValues(operation, inputs, stateBefore));
    if (outcome.kind !== 'returned') {
      const scenarioIndex = findScenarioIndex();
      calls.push({ operation, inputs, outputs: [], stateBefore, scenarioIndex, trace });
      const fault = toFault({ ...outcome, kind: outcome.kind }, operation.form.scenarios[scenarioIndex]);
      const isExpensive = 'cause' in outcome && outcome.cause !== undefined && outcome.cause !== 'stack-overflow';
      return { calls, verdict: { kind: 'fail', fault, observed: undefined, isExpensive } };
    }
    const { outputs, observed } = outcome;
    const verdict = trackCall(model, states, { operation, inputs, outputs, observed });
    const scenarioIndex = verdict.kind === 'pass' ? verdict.scenarioIndex : findScenarioIndex();
    calls.push({ operation, inputs, outputs, stateBefore, scenarioIndex, trace });
    if (verdict.kind === 'fail') return { calls, verdict: { ...verdict, observed, isExpensive: false } };
    if (verdict.kind === 'inconclusive') return { calls, verdict };
    ({ states } = verdict);
    source.recordResult({ outputs, states, scenarioIndex, trace });
  }
  return { calls, verdict: { kind: 'pass' } };
}

/**
 * Returns a source that replays `script`, with the keys that the system returns in place of the recorded ones. It omits
 * a call that is not enabled, and passes it to `onOmitted`.
 */
export function createReplaySource(
  model: SystemModel,
  script: readonly Call[],
  onOmitted?: (index: number) => void,
): CallSource {
  const renaming = new KeyRenaming(model);
  let index = -1;
  return {
    nextCall(states) {
      while (++index < script.length) {
        const call = script[index]!;
        const inputs = [renaming.renameInputs(call), call.inputs].find((each) =>
          isCallEnabled(states, call.operation, each),
        );
        if (inputs) return { ...call, inputs };
        onOmitted?.(index);
        if (index === 0) break;
      }
      return undefined;
    },
    recordResult: ({ outputs }) => renaming.recordOutputs(script[index]!, outputs),
  };
}
