// Swarm testing in phases: each phase has its own operation mix, value distribution and objective.
import type { Variable } from '../../logic/terms/term.js';
import { isNumeric } from '../../logic/terms/type.js';
import type { Value } from '../../logic/values/value.js';
import type { Random } from '../../solving/random.js';
import { KeyRenaming, type Call } from '../model/keys.js';
import type { Operation, SystemModel } from '../model/system-model.js';
import type { BoundaryGoals } from './boundary-goals.js';
import type { FeatureArchive, FeatureCounts } from './feature-archive.js';
import { createSearchNode, isPrimaryFeature } from './features.js';
import type { InputSampler, ValueProfile } from './input-sampler.js';
import { getPath, omitIdleCalls, type SearchNode } from './search-node.js';
import type { Simulator } from './simulator.js';

const ALPHABET_SIZES = [1, 2, 3, 3, 5, 8, 16, 64];
const MAX_INVALID_DRAWS = 12;
const MAX_LOOP_LENGTH = 6;
const SOLVER_PROBABILITY = 0.004;
const VIBRATION_PROBABILITY = 0.3;
/** The probability that a call that changed the state is followed by one that can reveal the change. */
const REVEAL_PROBABILITIES = { probe: 0.85, other: 0.08 } as const;
/** The probability that a replay or a rare change is followed by a `probe` phase. */
const PROBE_PROBABILITIES = { withClock: 0.75, other: 0.4 } as const;
/** Factors on the score of a candidate that serves the objective of its phase. */
const BIASES = { resize: 30, change: 6, weakChange: 2 } as const;
/** The fraction of sequences that omit operations. One that moves a clock often clears the state, so it is omitted most. */
const SWARM_PROBABILITY = 0.55;
const OMISSION_PROBABILITIES = { clock: 0.7, other: 0.15 } as const;
const MAX_PROBED_COUNT = 3;
const MAX_OPERATION_WEIGHT = 8;
/** The calls at the end of a sequence that are chosen to reveal the state. */
const FINAL_REVEAL_COUNT = 2;

/**
 * `mix` prefers novel calls, `progress` those that change the state, and `grow` and `drain` those that change its size.
 * `loop` repeats the last calls, and `splice` replays an archived sequence from the current state. `probe` aims
 * at the numbers that the last calls stored, such as a deadline, and observes after each change.
 */
const PHASE_KINDS = [
  'mix',
  'mix',
  'progress',
  'progress',
  'grow',
  'drain',
  'loop',
  'loop',
  'loop',
  'splice',
  'splice',
  'probe',
] as const;
type PhaseKind = (typeof PHASE_KINDS)[number];

export interface SearchContext {
  readonly model: SystemModel;
  readonly random: Random;
  readonly simulator: Simulator;
  readonly sampler: InputSampler;
  readonly archive: FeatureArchive;
  readonly goals: BoundaryGoals;
  /** For each operation, the number of simulated calls and of those that changed the state. */
  readonly changeRates: readonly { callCount: number; changeCount: number }[];
}

export interface PolicyOptions {
  /** The counts that define novelty. */
  readonly counts: FeatureCounts;
  readonly maxDepth: number;
  /** The calls to replay first. */
  readonly script?: readonly Call[];
}

/** Returns true if `operation` takes only numbers and writes a numeric store, as the advance of a clock does. */
function movesScalarStore({ stores }: SystemModel, { process: { inputs }, writeIndexes }: Operation): boolean {
  return (
    inputs.length > 0 &&
    inputs.every(({ type }) => isNumeric(type)) &&
    writeIndexes.some((index) => isNumeric(stores[index]!.type))
  );
}

/** Chooses the calls of one sequence, each as the best of several candidates that are simulated on the model. */
export class CallPolicy {
  private kind: PhaseKind = 'mix';
  private remainingCalls = 0;
  /** The operations that the phases of this sequence choose from. */
  private readonly enabledOperations: readonly Operation[];
  private operations: readonly Operation[];
  private profile: ValueProfile;
  private script: Call[];
  private pinnedInputs = new Map<Variable, Value>();
  /** The call that the current `probe` phase follows. */
  private probedNode: SearchNode | undefined;
  private scriptedCall: Call | undefined;
  private renaming: KeyRenaming;

  constructor(
    private readonly context: SearchContext,
    private readonly options: PolicyOptions,
  ) {
    this.script = options.script?.toReversed() ?? [];
    this.renaming = new KeyRenaming(context.model);
    const { model, random } = context;
    const all = model.operations.slice(1);
    const isSwarm = random.nextBoolean(SWARM_PROBABILITY);
    const enabled = all.filter(
      (operation) =>
        !isSwarm || !random.nextBoolean(OMISSION_PROBABILITIES[movesScalarStore(model, operation) ? 'clock' : 'other']),
    );
    this.operations = this.enabledOperations = enabled.length > 0 ? enabled : all;
    this.profile = this.drawProfile(context.random.pickElement(ALPHABET_SIZES));
  }

  /**
   * Returns the predicted node of the next call after `node`, or of `Init` if `node` is undefined. `isEnabled` can reject
   * a call. Returns undefined if no valid call was found.
   */
  chooseCall(
    node: SearchNode | undefined,
    candidateCount: number,
    isEnabled: (call: Call) => boolean = () => true,
  ): SearchNode | undefined {
    const { model, random } = this.context;
    if (node && this.scriptedCall) this.renaming.recordOutputs(this.scriptedCall, node.outputs);
    if (node && this.script.length === 0 && (this.remainingCalls-- <= 0 || this.deservesProbe(node)))
      this.startPhase(node);
    const isEnding = node !== undefined && this.script.length > 0 && this.kind !== 'mix' && this.isNearEnd(node);
    while ((this.scriptedCall = isEnding ? undefined : this.script.pop())) {
      const candidate = this.simulateCall(
        node,
        this.scriptedCall.operation,
        this.renaming.renameInputs(this.scriptedCall),
      );
      if (candidate && isEnabled(candidate)) return candidate;
      if (!node) this.script = [];
    }
    if (!node) return this.pickCandidate(node, model.operations.slice(0, 1), candidateCount, isEnabled);
    const all = model.operations.slice(1);
    if (all.length === 0) return undefined;
    const isRevealing =
      this.isNearEnd(node) ||
      (node.changesState &&
        node !== this.probedNode &&
        random.nextBoolean(REVEAL_PROBABILITIES[this.kind === 'probe' ? 'probe' : 'other']));
    const observers = all.filter(({ process }) => process.outputs.length > 0);
    const readers = observers.filter(({ writeIndexes }) => writeIndexes.length === 0);
    const revealing = readers.length > 0 && random.nextBoolean(0.6) ? readers : observers;
    const operations = isRevealing && revealing.length > 0 ? revealing : this.operations;
    return (
      this.pickCandidate(node, operations, this.kind === 'probe' ? 1 : candidateCount, isEnabled) ??
      this.pickCandidate(node, all, candidateCount, isEnabled)
    );
  }

  get isReplaying(): boolean {
    return this.script.length > 0;
  }

  /** Returns true if the call of `node` changed the state in a way that has seldom occurred. */
  private deservesProbe({ changesState, features, depth }: SearchNode): boolean {
    if (!changesState || depth === 0 || this.kind === 'grow' || this.kind === 'drain' || this.kind === 'probe')
      return false;
    return features.some(
      (feature) => isPrimaryFeature(feature) && this.options.counts.getCount(feature) <= MAX_PROBED_COUNT,
    );
  }

  private isNearEnd({ depth }: SearchNode): boolean {
    return this.options.maxDepth - depth <= Math.min(FINAL_REVEAL_COUNT, this.options.maxDepth / 10);
  }

  private drawProfile(alphabetSize: number): ValueProfile {
    const { random } = this.context;
    return {
      alphabetSize,
      pinnedInputs: this.pinnedInputs,
      reuseProbability: random.pickElement([0.5, 0.75, 0.9]),
      smallProbability: random.pickElement([0.2, 0.5, 0.8]),
    };
  }

  private startPhase(node: SearchNode): void {
    const { model, random, archive } = this.context;
    const { counts, maxDepth } = this.options;
    const remainingDepth = maxDepth - node.depth;
    const all = this.enabledOperations;
    const usualSuccessor =
      node.depth === 0 || (this.kind === 'loop' && random.nextBoolean())
        ? 'grow'
        : this.kind === 'grow'
          ? 'drain'
          : undefined;
    const successor = usualSuccessor && random.nextBoolean(0.6) ? usualSuccessor : random.pickElement(PHASE_KINDS);
    if (random.nextBoolean(0.3)) this.pinnedInputs = new Map();
    const kind =
      (this.scriptedCall ?? this.deservesProbe(node)) &&
      random.nextBoolean(
        PROBE_PROBABILITIES[all.some((operation) => movesScalarStore(model, operation)) ? 'withClock' : 'other'],
      )
        ? 'probe'
        : successor;
    const subset = all
      .filter(() => random.nextBoolean(kind === 'mix' ? 0.6 : 0.8))
      .flatMap((operation) => Array<Operation>(this.getOperationWeight(operation, kind)).fill(operation));
    this.kind = kind;
    this.probedNode = kind === 'probe' && random.nextBoolean(0.8) ? node : undefined;
    this.operations = subset.length > 0 ? subset : all;
    this.remainingCalls = random.nextInt(
      kind === 'grow' || kind === 'drain' ? Math.ceil(maxDepth / 8) : 3,
      kind === 'probe' ? 4 : Math.ceil(maxDepth * (kind === 'grow' || kind === 'drain' ? 0.4 : 0.25)) + 2,
    );
    this.profile = this.drawProfile(
      random.nextBoolean(0.8) ? this.profile.alphabetSize : random.pickElement(ALPHABET_SIZES),
    );
    this.renaming = new KeyRenaming(model);
    if (kind === 'probe') this.profile = { ...this.profile, reuseProbability: 0.95, isProbing: true };
    if (kind === 'grow')
      this.profile = {
        ...this.profile,
        alphabetSize: maxDepth,
        reuseProbability: 0.1,
        trend: random.pickElement([0, 0, 0, 0, 1, -1]),
      };
    if (kind === 'loop' && node.depth > 0) {
      const body = this.pickLoopBody(node);
      const repeatCount = random.nextInt(1, Math.ceil(Math.min(remainingDepth, maxDepth * 0.4) / body.length));
      this.script = Array.from({ length: repeatCount }, () => body)
        .flat()
        .reverse();
    }
    const spliced =
      kind !== 'splice'
        ? undefined
        : random.nextBoolean(0.3)
          ? archive.pickRarestChange(counts)
          : archive.pickRareNode(counts, remainingDepth);
    if (spliced) this.script = omitIdleCalls(getPath(spliced)).slice(1).reverse();
    if (this.script.length > 0) this.remainingCalls = 0;
  }

  /** Returns the last calls up to `node`: one, a few, or the life cycle of the entity that changed last. */
  private pickLoopBody(node: SearchNode): SearchNode[] {
    const { random } = this.context;
    const recent = getPath(node, Math.min(node.depth, 4 * MAX_LOOP_LENGTH));
    const changes = recent.filter(({ changesState }) => changesState);
    const entity = changes.findLast(({ entities }) => entities.length > 0)?.entities[0];
    if (entity !== undefined && random.nextBoolean(0.4))
      return changes.filter(({ entities }) => entities.includes(entity));
    const calls = random.nextBoolean(0.75) ? omitIdleCalls(recent) : recent;
    return calls.slice(random.nextBoolean(0.25) ? -1 : -random.nextInt(2, MAX_LOOP_LENGTH));
  }

  /** An operation that seldom changes the state is drawn more often, so that all of them make progress. */
  private getOperationWeight(operation: Operation, kind: PhaseKind): number {
    const { model, changeRates } = this.context;
    if (kind === 'probe') return movesScalarStore(model, operation) ? 2 * MAX_OPERATION_WEIGHT : 1;
    const { index, writeIndexes } = operation;
    const { callCount, changeCount } = changeRates[index]!;
    return kind === 'mix' || writeIndexes.length === 0
      ? 1
      : Math.min(MAX_OPERATION_WEIGHT, Math.round(callCount / changeCount));
  }

  private simulateCall(
    node: SearchNode | undefined,
    operation: Operation,
    inputs: readonly Value[] | undefined,
  ): SearchNode | undefined {
    const { model, simulator, archive, goals } = this.context;
    const prediction = inputs && simulator.predictCall(node?.state ?? [], operation, inputs, (node?.depth ?? 0) + 1);
    if (!prediction) return undefined;
    const candidate = createSearchNode(model, node, { operation, inputs, outputs: prediction.outputs }, prediction);
    archive.addNode(candidate);
    goals.addNode(candidate, prediction.preconditionLength);
    return candidate;
  }

  private scoreCandidate(candidate: SearchNode): number {
    const { kind } = this;
    const growth = Math.sign(candidate.size - (candidate.parent?.size ?? 0));
    const isResizing = kind === 'grow' || kind === 'drain';
    let bias = 1;
    if (isResizing && growth === (kind === 'grow' ? 1 : -1)) bias = BIASES.resize;
    else if (kind === 'mix' || kind === 'probe') bias = candidate.changesState ? BIASES.weakChange : 1;
    else if (candidate.changesState && (!isResizing || growth === 0)) bias = BIASES.change;
    const { counts } = this.options;
    // The first feature is the scenario. Dividing by its count evens out the frequencies of the scenarios.
    const novelty = Math.sqrt(counts.getNovelty(candidate.features) / (1 + counts.getCount(candidate.features[0]!)));
    return bias * novelty * (0.1 + this.context.random.nextFloat());
  }

  private pickCandidate(
    node: SearchNode | undefined,
    operations: readonly Operation[],
    candidateCount: number,
    isEnabled: (call: Call) => boolean,
  ): SearchNode | undefined {
    const { random, sampler, changeRates } = this.context;
    let best: SearchNode | undefined;
    let last: SearchNode | undefined;
    let bestScore = -1;
    for (let validCount = 0, invalidCount = 0; validCount < candidateCount && invalidCount <= MAX_INVALID_DRAWS;) {
      const vibrated = last && random.nextBoolean(VIBRATION_PROBABILITY) ? sampler.vibrateInputs(last) : undefined;
      const operation: Operation = vibrated ? last!.operation : random.pickElement(operations);
      const scenarioCount = operation.form.scenarios.length;
      const needsSolver =
        (!best && invalidCount >= MAX_INVALID_DRAWS - 3) || (node && random.nextBoolean(SOLVER_PROBABILITY));
      const inputs =
        vibrated ??
        (needsSolver && scenarioCount > 0
          ? sampler.solveInputs(operation, random.nextInt(0, scenarioCount - 1), node)
          : sampler.drawInputs(operation, node, this.profile));
      last = this.simulateCall(node, operation, inputs);
      if (!last || !isEnabled(last)) {
        invalidCount++;
        continue;
      }
      validCount++;
      changeRates[operation.index]!.callCount++;
      if (last.changesState) changeRates[operation.index]!.changeCount++;
      const score = this.scoreCandidate(last);
      if (score > bestScore) [best, bestScore] = [last, score];
    }
    return best;
  }
}
