import {
  DEFAULT_SEED,
  DEFAULT_SEQUENCES,
  DEFAULT_STEPS,
  type GenerateOptions,
  type SuiteListeners,
} from '../suites/options.js';
import { createIncompleteReason } from '../scenarios/incomplete.js';
import type { Scenario } from '../scenarios/scenario.js';
import { VibratoError } from '../source/vibrato-error.js';
import { analyzeScenarios, UNREACHED_REMEDY } from './reachability.js';
import type { Call } from './model/keys.js';
import { trackCall, UNINITIALIZED } from './model/state-tracker.js';
import type { SystemModel } from './model/system-model.js';
import { SequencePlanner } from './search/sequence-planner.js';

/** Yields sequences with no implementation: each call has the outputs that the model predicts. Each starts with `Init`. */
export function* generateSequences(
  model: SystemModel,
  {
    sequences = DEFAULT_SEQUENCES,
    steps = DEFAULT_STEPS,
    seed = DEFAULT_SEED,
    onIncomplete,
  }: GenerateOptions & Pick<SuiteListeners, 'onIncomplete'>,
): Generator<readonly Call[]> {
  const planner = new SequencePlanner(model, seed, steps);
  const covered = new Set<Scenario>();
  for (let index = 0; index < sequences; index++) {
    const source = planner.planSequence();
    const calls: Call[] = [];
    let states = UNINITIALIZED;
    for (let call = source.nextCall(states); call; call = source.nextCall(states)) {
      calls.push(call);
      const verdict = call.outputs.length === call.operation.process.outputs.length && trackCall(model, states, call);
      if (!verdict || verdict.kind !== 'pass') break;
      ({ states } = verdict);
      covered.add(call.operation.form.scenarios[verdict.scenarioIndex]!);
      source.recordResult({ ...verdict, outputs: call.outputs });
    }
    if (calls.length === 0) throw new VibratoError('nothing-to-test', 'no input of Init satisfies its precondition');
    yield calls;
  }
  for (const {
    operation: { process },
    scenario,
    isInfeasible,
  } of analyzeScenarios(model, (each) => !covered.has(each))) {
    const message = `no sequence reaches ${scenario.id} of ${process.name}`;
    if (!isInfeasible) onIncomplete?.(createIncompleteReason('untested-scenario', process, message, UNREACHED_REMEDY));
  }
}
