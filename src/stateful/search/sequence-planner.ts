// Go-Explore over the model: return to an archived state, then explore from it. The system runs the most novel paths.
import type { Trace } from '../../flow/graph.js';
import { getEvaluationStepCount } from '../../logic/evaluate.js';
import type { Value } from '../../logic/values/value.js';
import { Random } from '../../solving/random.js';
import type { Call } from '../model/keys.js';
import { isCallEnabled } from '../model/state-tracker.js';
import type { ModelState, SystemModel } from '../model/system-model.js';
import { BoundaryGoals } from './boundary-goals.js';
import { CallPolicy, type SearchContext } from './call-policy.js';
import { FeatureArchive, FeatureCounts } from './feature-archive.js';
import { createSearchNode, getTraceFeatures } from './features.js';
import { InputSampler, type ValueProfile } from './input-sampler.js';
import { getPath, omitIdleCalls, type SearchNode } from './search-node.js';
import { Simulator } from './simulator.js';

/** Calls of model exploration for each call that the system may run. */
const EXPLORATION_RATIO = 1.5;
/** The exploration before the first sequence is worth this many sequences. */
const INITIAL_EXPLORATION_FACTOR = 30;
/** Evaluator steps allowed per simulated call, on average. A costlier model gets fewer candidates. */
const STEPS_PER_SIMULATION = 150;
const MUTATION_PROBABILITIES = { model: 0.4, system: 0.3, init: 0.25 } as const;
const GOAL_PROBABILITIES = { model: 0.4, system: 0.4 } as const;
const REVISIT_PROBABILITY = 0.25;
const INIT_PROFILE = { alphabetSize: 6, reuseProbability: 0, smallProbability: 0 } as const;
const MUTATION_PROFILE = { alphabetSize: 6, reuseProbability: 0.2, smallProbability: 0.6 } as const;
const MAX_ROLLOUT_LENGTH = 12;
const CANDIDATE_COUNTS = { model: 2, system: 4, path: 4 } as const;
/** The probability that a sequence starts by replaying an archived one. */
const REPLAY_PROBABILITY = 0.75;
/** The fraction of a sequence that such a replay may take. */
const MAX_REPLAY_FRACTION = 0.7;

/** A call that the system completed and the oracle accepted. */
export interface AcceptedCall {
  readonly outputs: readonly Value[];
  readonly states: readonly ModelState[];
  readonly scenarioIndex: number;
  readonly trace?: Trace | undefined;
}

/** Provides the calls of one sequence, each after the result of the previous one is known. */
export interface CallSource {
  /** Returns a call that is enabled in each of `states`, or undefined to end the sequence. The first is to `Init`. */
  nextCall(states: readonly ModelState[]): Call | undefined;
  recordResult(result: AcceptedCall): void;
}

export class SequencePlanner {
  private readonly context: SearchContext;
  private readonly simulatedCounts = new FeatureCounts();
  private readonly executedCounts = new FeatureCounts();
  private readonly pendingScripts: (readonly Call[])[] = [];
  private sequenceCount = 0;

  constructor(
    model: SystemModel,
    seed: number,
    private readonly maxCalls: number,
  ) {
    const random = new Random(seed);
    const sampler = new InputSampler(model, random);
    this.context = {
      model,
      random,
      sampler,
      simulator: new Simulator(),
      goals: new BoundaryGoals(random),
      archive: new FeatureArchive(random),
      changeRates: model.operations.map(() => ({ callCount: 1, changeCount: 1 })),
    };
  }

  private mutateCall(
    { operation, inputs, outputs, parent }: SearchNode,
    profile: ValueProfile = MUTATION_PROFILE,
  ): Call {
    const { random, sampler } = this.context;
    const index = random.nextInt(0, inputs.length - 1);
    const drawn = sampler.drawInputs(operation, parent, profile);
    return {
      operation,
      outputs,
      inputs: inputs.map((value, i) => (i === index || random.nextBoolean(0.2) ? drawn[i]! : value)),
    };
  }

  private exploreModel(callBudget: number): void {
    const { random, archive, goals } = this.context;
    const { maxCalls, simulatedCounts: counts } = this;
    const stepLimit = getEvaluationStepCount() + callBudget * CANDIDATE_COUNTS.model * STEPS_PER_SIMULATION;
    for (let remaining = callBudget; remaining > 0 && getEvaluationStepCount() < stepLimit; remaining--) {
      const goalNode = random.nextBoolean(GOAL_PROBABILITIES.model) ? goals.pickOpenNode() : undefined;
      let node = goalNode ?? (random.nextBoolean(0.95) ? archive.pickRareNode(counts, maxCalls - 1) : undefined);
      let script: Call[] = [];
      if (node && (goalNode || random.nextBoolean(MUTATION_PROBABILITIES.model))) {
        // Vibration over a sequence: one call gets another input, or is repeated with one, and the rest is replayed.
        const suffix = getPath(node, 1 + random.nextLogUniform(node.depth + 1));
        const [first] = suffix as [SearchNode];
        const isInserted = first.parent !== undefined && random.nextBoolean(0.3);
        script = [this.mutateCall(first), ...suffix.slice(isInserted ? 0 : 1)];
        node = first.parent;
        if (node && random.nextBoolean(MUTATION_PROBABILITIES.init)) {
          // The new input may need another configuration, such as a larger capacity.
          const [init, ...prefix] = omitIdleCalls(getPath(node));
          script = [this.mutateCall(init!, INIT_PROFILE), ...prefix, ...script];
          node = undefined;
        }
      }
      const policy = new CallPolicy(this.context, { counts, maxDepth: maxCalls, script });
      for (
        let length = script.length > 0 ? 0 : random.nextInt(1, MAX_ROLLOUT_LENGTH);
        length > 0 || policy.isReplaying;
        length--, remaining--
      ) {
        if (node && (!node.state || node.depth >= maxCalls)) break;
        node = policy.chooseCall(node, CANDIDATE_COUNTS.model);
        if (!node) break;
        counts.recordFeatures(node.features);
      }
    }
  }

  /** Makes the next sequence start with `script`. */
  addScript(script: readonly Call[]): void {
    this.pendingScripts.push(script);
  }

  private pickScript(): readonly Call[] {
    const { random, archive, goals } = this.context;
    const pending = this.pendingScripts.shift();
    if (pending) return pending;
    const required = archive.takeRequiredNode(this.executedCounts);
    if (required) return getPath(required);
    const goalNode = random.nextBoolean(GOAL_PROBABILITIES.system) ? goals.takeUnexecutedNode() : undefined;
    if (goalNode) return omitIdleCalls(getPath(goalNode));
    const rarest = random.nextBoolean(REVISIT_PROBABILITY) ? archive.pickRarestChange(this.executedCounts) : undefined;
    if (rarest) return omitIdleCalls(getPath(rarest));
    if (!random.nextBoolean(REPLAY_PROBABILITY)) return [];
    const maxDepth = this.maxCalls * (random.nextBoolean(0.85) ? MAX_REPLAY_FRACTION : 1);
    const path = archive.pickNovelPath(this.executedCounts, maxDepth, CANDIDATE_COUNTS.path);
    const script: Call[] = random.nextBoolean() ? omitIdleCalls(path) : path;
    if (path[0] && random.nextBoolean(MUTATION_PROBABILITIES.system)) script[0] = this.mutateCall(path[0]);
    return script;
  }

  private recordTrace(node: SearchNode, trace: Trace): void {
    const { archive, sampler } = this.context;
    const features = getTraceFeatures(node, trace);
    archive.addNode(node, features);
    if (features.some((feature) => this.executedCounts.getCount(feature) === 0))
      trace.comparisons.forEach((operand, i) => i % 3 > 0 && sampler.addCodeConstant(operand));
    this.executedCounts.recordFeatures(features);
  }

  planSequence(): CallSource {
    const { maxCalls, executedCounts: counts, context } = this;
    this.exploreModel(maxCalls * EXPLORATION_RATIO * (this.sequenceCount++ === 0 ? INITIAL_EXPLORATION_FACTOR : 1));
    const policy = new CallPolicy(context, { counts, maxDepth: maxCalls, script: this.pickScript() });
    let node: SearchNode | undefined;
    let predicted: SearchNode | undefined;
    let stepBalance = 0;
    return {
      nextCall: (states) => {
        if (node && node.depth >= maxCalls) return undefined;
        const initialSteps = getEvaluationStepCount();
        stepBalance += CANDIDATE_COUNTS.system * STEPS_PER_SIMULATION;
        predicted = policy.chooseCall(
          node,
          stepBalance > 0 ? CANDIDATE_COUNTS.system : 1,
          ({ operation, inputs }) => states.length === 1 || isCallEnabled(states, operation, inputs),
        );
        stepBalance -= getEvaluationStepCount() - initialSteps;
        if (!predicted) return undefined;
        counts.recordFeatures(predicted.features);
        context.goals.recordExecution(predicted);
        return predicted;
      },
      recordResult: ({ outputs, states, scenarioIndex, trace }) => {
        const { operation, inputs } = predicted!;
        const actual = {
          scenarioIndex,
          state: states[0],
          pathHash: 0,
          comparisons: [],
          operands: [],
          preconditionLength: 0,
        };
        node = {
          ...createSearchNode(context.model, node, { operation, inputs, outputs }, actual),
          features: predicted!.features,
        };
        if (trace) this.recordTrace(node, trace);
      },
    };
  }
}
