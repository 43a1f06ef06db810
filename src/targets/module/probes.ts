import type { StringComparison } from '../../flow/graph.js';
import type { Activation, Recorder } from '../../flow/recorder.js';
import { getStringKeys } from './container-keys.js';

/** Name of the global variable that holds the `Probes` instance for instrumented code. */
export const PROBES_GLOBAL = '$vibrato';
/** Comparisons are recorded only during this many steps of a case, to bound the overhead in long executions. */
const MAX_COMPARISON_STEPS = 10_000;
/** Longer strings are not recorded. */
const MAX_RECORDED_STRING_LENGTH = 256;
/** A lookup is recorded as a comparison with this many keys. Successive runs take successive keys. */
const KEYS_PER_LOOKUP = 4;
const STRING_TESTS: Readonly<Record<StringComparison['kind'], (subject: string, pattern: string) => boolean>> = {
  equal: (subject, pattern) => subject === pattern,
  prefix: (subject, pattern) => subject.startsWith(pattern),
  suffix: (subject, pattern) => subject.endsWith(pattern),
  substring: (subject, pattern) => subject.includes(pattern),
};
/** Approximate number of call frames that fit in a worker's stack. */
const TYPICAL_STACK_DEPTH = 20_000;

/** The mutant ID that selects the original code of a mutant schema. */
export const NO_MUTANT = -1;

/** The runtime that instrumented code calls. A step is one function call or one loop iteration. */
export class Probes {
  activeMutant: number = NO_MUTANT;
  /** The mutants whose code was reached while none was active. */
  readonly reachedMutants: Set<number> = new Set();
  private stepCount = 0;
  private depth = 0;
  private maxDepth = 0;
  private readonly lookupCounts = new Map<number, number>();

  constructor(
    private readonly recorder: Recorder,
    public stepLimit: number,
    private readonly onStepLimit: () => never,
  ) {}

  /** Resets the counters, and returns the fraction of the step limit or stack depth used since the previous reset. */
  resetUsage(): number {
    const limitUsage = Math.max(this.stepCount / this.stepLimit, this.maxDepth / TYPICAL_STACK_DEPTH);
    this.stepCount = this.depth = this.maxDepth = 0;
    return limitUsage;
  }

  countStep(): void {
    if (++this.stepCount > this.stepLimit) this.onStepLimit();
  }

  isMutantActive(id: number): boolean {
    if (this.activeMutant === NO_MUTANT) this.reachedMutants.add(id);
    return id === this.activeMutant;
  }

  enterFunction(graph: number): Activation {
    this.countStep();
    if (++this.depth > this.maxDepth) this.maxDepth = this.depth;
    return this.recorder.enterRoutine(graph);
  }

  takeBranch(activation: Activation, branch: number): Activation {
    return this.recorder.takeBranch(activation, branch);
  }

  exitFunction(activation: Activation): void {
    this.depth--;
    this.recorder.exitRoutine(activation);
  }

  /** Returns `value`. Instrumented code passes further arguments for their side effects. */
  returnFirst<T>(value: T): T {
    return value;
  }

  /**
   * Records the comparison at `site` and returns `right`. Only numbers and bigints are recorded, so no user-defined
   * conversion such as `valueOf` runs twice.
   */
  recordComparison<T>(site: number, left: unknown, right: T): T {
    if (this.stepCount > MAX_COMPARISON_STEPS) return right;
    const a = typeof left === 'bigint' ? Number(left) : left;
    const b = typeof right === 'bigint' ? Number(right) : right;
    if (Number.isFinite(a) && Number.isFinite(b)) this.recorder.recordComparison(site, a as number, b as number);
    return right;
  }

  /** Like `recordComparison`, for a test of equality whose operands may also be strings. */
  recordEquality<T>(site: number, left: unknown, right: T): T {
    if (typeof left !== 'string' || typeof right !== 'string') return this.recordComparison(site, left, right);
    this.recordFailedTest(site, 'equal', left, right);
    return right;
  }

  /** Records the search for `key` in `container`, which is a string, a collection or an object, and returns `key`. */
  recordSearch<T>(site: number, kind: StringComparison['kind'], container: unknown, key: T): T {
    if (typeof key !== 'string' || this.stepCount > MAX_COMPARISON_STEPS) return key;
    if (typeof container === 'string') this.recordFailedTest(site, kind, container, key);
    else if (!this.recorder.hasStringComparison(site)) {
      const keys = getStringKeys(container);
      const start = this.lookupCounts.get(site) ?? 0;
      this.lookupCounts.set(site, start + KEYS_PER_LOOKUP);
      for (let i = 0; i < Math.min(keys.length, KEYS_PER_LOOKUP); i++)
        this.recordFailedTest(site, 'equal', key, keys[(start + i) % keys.length]!);
    }
    return key;
  }

  private recordFailedTest(site: number, kind: StringComparison['kind'], subject: string, pattern: string): void {
    if (this.stepCount > MAX_COMPARISON_STEPS || subject.length + pattern.length > MAX_RECORDED_STRING_LENGTH) return;
    if (!STRING_TESTS[kind](subject, pattern)) this.recorder.recordStringComparison({ site, kind, subject, pattern });
  }
}
