import { compilePredicate } from '../../logic/evaluate.js';
import { MAX_EVALUATION_STEPS, meter, runWithStepBudget } from '../../logic/limits.js';
import type { Term } from '../../logic/terms/term.js';
import type { Value } from '../../logic/values/value.js';
import type { ProvenanceScope } from '../../solving/input-model/provenance-scope.js';
import { createPowerApproximator } from './approximate-powers.js';
import { CandidateBudget } from './candidate-budget.js';
import type { InputSpace, SamplingOptions } from './input-space.js';
import { MAGNITUDE_LIMIT_FACTOR, MagnitudeMonitor, mayExceedLimit } from './magnitude-guard.js';

/** A result subterm is no longer monitored after `MAX_MONITORED_SMALL_CASES` cases that all stay within this magnitude. */
const SMALL_MAGNITUDE = 1000;
const MAX_MONITORED_SMALL_CASES = 20_000;
/** A result subterm is monitored for good once it takes more steps than this. */
const MAX_CHEAP_STEPS = 5000;
/** After this many candidates that were all cheap, the budget is skipped until one is not. */
const MIN_CHEAP_CANDIDATES = 2000;
/** Factor on a candidate's step limit for the condition, which large valid structures must still be able to pass. */
const CONDITION_STEP_FACTOR = 16;

type InputPredicate = (values: readonly Value[]) => boolean;

/** Decides whether inputs satisfy a condition within the magnitude limit, and which partition they belong to. */
export class InputValidator {
  private readonly magnitudeMonitor = new MagnitudeMonitor();
  private readonly budget = new CandidateBudget();
  /** True while the step limit is lowered, so that exceeding it excludes no input for good. */
  private isLimitLowered: boolean = false;
  /** The number of candidates so far, or `-Infinity` once one has taken more than `MAX_CHEAP_STEPS`. */
  private cheapCandidateCount: number = 0;
  private readonly isValid: InputPredicate;
  private readonly guards: readonly InputPredicate[];
  private readonly monitoredSubterms: readonly (readonly InputPredicate[])[];

  /** `magnitudeLimit` bounds the intermediate integers of `condition`, the guards and the result subterms. */
  constructor(
    { variables, condition, partitions }: InputSpace,
    scope: ProvenanceScope,
    private magnitudeLimit: number,
    onLimitExceeded?: SamplingOptions['onLimitExceeded'],
  ) {
    const needsMonitoring = (term: Term): boolean => mayExceedLimit(term, scope, magnitudeLimit);
    const compileMonitored = (term: Term): InputPredicate => {
      const evaluate = this.magnitudeMonitor.compileMonitored(term, variables, (values) => {
        if (!this.isLimitLowered) onLimitExceeded?.(values);
      });
      return (values) => evaluate(values) === true;
    };
    const compileCondition = (term: Term): InputPredicate =>
      needsMonitoring(term) ? compileMonitored(term) : compilePredicate(term, variables);
    const approximatePowers = createPowerApproximator();
    this.isValid = compileCondition(condition);
    this.guards = partitions.map(({ guard }) => compileCondition(guard));
    this.monitoredSubterms = partitions.map(({ resultSubterms }) =>
      resultSubterms
        .filter(needsMonitoring)
        .map((subterm) => this.monitorUntilStable(compileMonitored(approximatePowers(subterm)))),
    );
  }

  /**
   * Wraps `evaluateMonitored` so that it is skipped after many cases whose intermediate values all stayed small, as
   * with most recursive functions.
   */
  private monitorUntilStable(evaluateMonitored: InputPredicate): InputPredicate {
    let belowLimitCount = 0;
    return (values) => {
      if (belowLimitCount >= MAX_MONITORED_SMALL_CASES) return true;
      const { steps } = meter;
      const isSatisfied = evaluateMonitored(values);
      belowLimitCount =
        this.magnitudeMonitor.maxMagnitude > SMALL_MAGNITUDE || meter.steps - steps > MAX_CHEAP_STEPS
          ? -Infinity
          : belowLimitCount + 1;
      return isSatisfied;
    };
  }

  /**
   * Returns the index of the partition of `values`, trying `likelyPartitionIndex` first, or -1 if they are invalid or
   * exceed the magnitude limit.
   */
  findPartitionIndex(values: readonly Value[], likelyPartitionIndex: number = 0): number {
    this.magnitudeMonitor.maxMagnitude = 0;
    return this.isValid(values) ? this.matchGuards(values, likelyPartitionIndex) : -1;
  }

  /** Like `findPartitionIndex`, for a random candidate. It also returns -1 if `values` exceed the `CandidateBudget`. */
  findCandidatePartitionIndex(values: readonly Value[], likelyPartitionIndex: number): number {
    if (this.cheapCandidateCount >= MIN_CHEAP_CANDIDATES) {
      const { steps } = meter;
      const partitionIndex = this.findPartitionIndex(values, likelyPartitionIndex);
      if (meter.steps - steps > MAX_CHEAP_STEPS) this.cheapCandidateCount = -Infinity;
      return partitionIndex;
    }
    const { steps } = meter;
    const maxSteps = this.budget.nextStepLimit();
    this.magnitudeMonitor.maxMagnitude = 0;
    const isValid = this.evaluateCandidate(CONDITION_STEP_FACTOR * maxSteps, () => this.isValid(values));
    const partitionIndex = isValid
      ? this.evaluateCandidate(maxSteps, () => this.matchGuards(values, likelyPartitionIndex))
      : -1;
    if (isValid !== false) this.budget.recordCandidate(isValid === undefined || partitionIndex === undefined);
    this.cheapCandidateCount += meter.steps - steps > MAX_CHEAP_STEPS ? -Infinity : 1;
    return partitionIndex ?? -1;
  }

  /** Returns the result of `evaluate`, or `undefined` if it takes more than `maxSteps`. */
  private evaluateCandidate<R>(maxSteps: number, evaluate: () => R): R | undefined {
    const stepLimit = meter.steps + maxSteps;
    this.isLimitLowered = maxSteps < MAX_EVALUATION_STEPS;
    const result = runWithStepBudget(maxSteps, evaluate);
    this.isLimitLowered = false;
    return meter.steps > stepLimit ? undefined : result;
  }

  private matchGuards(values: readonly Value[], likelyPartitionIndex: number): number {
    const { guards, magnitudeMonitor } = this;
    for (
      let i = 0, partitionIndex = likelyPartitionIndex;
      i < guards.length;
      i++, partitionIndex = partitionIndex + 1 < guards.length ? partitionIndex + 1 : 0
    ) {
      if (!guards[partitionIndex]!(values)) continue;
      for (const subterm of this.monitoredSubterms[partitionIndex]!) subterm(values);
      return magnitudeMonitor.maxMagnitude <= this.magnitudeLimit ? partitionIndex : -1;
    }
    return -1;
  }

  /**
   * Returns true if `values` are valid, after raising the magnitude limit if they exceed it by a finite amount. The new
   * limit applies to all later inputs.
   */
  admitInputs(values: readonly Value[]): boolean {
    if (this.findPartitionIndex(values) >= 0) return true;
    const { maxMagnitude } = this.magnitudeMonitor;
    if (maxMagnitude < Infinity)
      this.magnitudeLimit = Math.max(this.magnitudeLimit, MAGNITUDE_LIMIT_FACTOR * maxMagnitude);
    return this.findPartitionIndex(values) >= 0;
  }
}
