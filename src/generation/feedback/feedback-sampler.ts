// Coverage-guided generation, as in greybox fuzzing: rare-target mutation and branch-distance search.
import type { StringComparison, Trace } from '../../flow/graph.js';
import { combineHashes, hashValues } from '../../logic/values/hash.js';
import { getItems } from '../../logic/values/items.js';
import type { Value } from '../../logic/values/value.js';
import type { CaseHashSet } from '../case-hash-set.js';
import type { CompiledSpace } from '../model/compiled-space.js';
import type { Sample } from '../model/input-space.js';
import {
  COMPARISON_STRIDE,
  bisectBoundary,
  getBranchDistances,
  solveComparisons,
  substituteOperands,
  type SearchTask,
  type TracedRun,
} from './branch-distance-search.js';
import { insertLiteral, satisfyStringComparison } from './literal-substitution.js';

/** Maximum number of runs from which a search is started for one comparison. */
const MAX_SEARCHES_PER_COMPARISON = 4;
const MAX_STORED_TRACES = 20_000;
const SAMPLES_PER_TARGET = 8;
const STRICT_ATTEMPTS = 24;
/** A case within this branch distance of a comparison whose operands were never equal is kept for mutation. */
const NEAR_EQUALITY_DISTANCE = 3;
const BOUNDARY_DISTANCES = [0, 1, -1];
const ALL_DISTANCES_MASK = 2 ** BOUNDARY_DISTANCES.length - 1;
/** Distinguishes the keys of boundary targets from those of paths and branches. */
const BOUNDARY_KEY_FLAG = 1 << 31;
/** Divides the hit count of a boundary target whose operands were never equal. */
const NEVER_EQUAL_HIT_DIVISOR = 32;
/** Number of targets compared when selecting a rare one. */
const TOURNAMENT_SIZES = {
  maxLarge: 128,
  largePerTarget: 2,
  small: 6,
} as const;
/** Probabilities of the independent choices in a mutation. */
const PROBABILITIES = {
  largeTournament: 0.7,
  copyAndMutate: 0.25,
  /** The first `STRICT_ATTEMPTS` must keep the partition and collection sizes of the parent. */
  strictMutation: 0.7,
  secondMutation: 0.3,
} as const;
/** Added to the hit count of a target each time it is selected for mutation. */
const HITS_PER_ATTEMPT = 0.3;
/** Mutation attempts that accept any valid new sample. */
const RELAXED_ATTEMPTS = 8;
/** A target with this many hits stores no further samples. */
const MAX_HITS_FOR_STORING = 200;
/** Numbers of runs that determine when the searches for a comparison start. */
const SEARCH_SCHEDULE = {
  /** From the first run that reaches the comparison to its first search. */
  initialDelay: 24,
  /** After this many runs, `initialDelay` no longer applies. */
  warmup: 100,
  /** From the first search to the second. It doubles after each search. */
  retryDelay: 100,
} as const;

/** Limits on the searches for one string comparison, whose pattern may be different in every run. */
const STRING_SEARCH_LIMITS = {
  perPattern: 3,
  perSite: 40,
  /** After `perSite` searches, one more is allowed for each this many runs. */
  runsPerExtraSearch: 100,
} as const;
/** Number of cases for each literal of the dictionary. Every second one splices the literal into a string. */
const CASES_PER_LITERAL = 4;

/** The search state of one comparison in the implementation. */
interface ComparisonState {
  /** Bit `i` is set if `BOUNDARY_DISTANCES[i]` has been observed. */
  coveredDistanceMask: number;
  searchCount: number;
  nextSearchRun: number;
}

function hasBeenEqual({ coveredDistanceMask }: ComparisonState): boolean {
  return (coveredDistanceMask & 1) === 1;
}

/**
 * Returns the hit count of a target, reduced if its comparison has never had equal operands. Lower scores are mutated
 * first.
 */
function getHitScore({ hitCount, nearComparison }: CoverageTarget): number {
  return nearComparison && !hasBeenEqual(nearComparison) ? hitCount / NEVER_EQUAL_HIT_DIVISOR : hitCount;
}

/** A path, branch or comparison boundary of the implementation, with some of the samples that reached it. */
interface CoverageTarget {
  hitCount: number;
  readonly samples: Sample[];
  /** For a boundary target, its comparison. */
  readonly nearComparison: ComparisonState | undefined;
}

interface ScheduledTask {
  readonly search: SearchTask;
  /** The trace of the last case that `search` yielded. */
  lastTrace: Trace | undefined;
}

/**
 * Generates samples from execution traces. It vibrates the implementation's comparisons, bisects between cases that
 * take different branches without a differing comparison, and mutates cases that reach rarely hit targets.
 */
export class FeedbackSampler {
  private readonly comparisons = new Map<number, ComparisonState>();
  private readonly targets = new Map<number, CoverageTarget>();
  private readonly targetList: CoverageTarget[] = [];
  private readonly traces = new Map<number, Trace>();
  private readonly readyTasks: ScheduledTask[] = [];
  private readonly waitingTasks = new Map<number, ScheduledTask>();
  private readonly lastRunByPartition = new Map<number, TracedRun>();
  /** The number of searches started for each string comparison site, and for each of its patterns. */
  private readonly stringSearchCounts = new Map<number | string, number>();
  private runCount: number = 0;
  private dictionaryAttemptCount: number = 0;

  constructor(
    private readonly compiledSpace: CompiledSpace,
    private readonly emittedCases: CaseHashSet,
    private readonly dictionary: readonly (string | number)[] = [],
  ) {}

  recordTrace(sample: Sample, trace: Trace): void {
    const shouldStore = ++this.runCount <= MAX_STORED_TRACES;
    if (shouldStore || this.waitingTasks.size > 0) {
      const hash = hashValues(sample.values);
      const task = this.waitingTasks.get(hash);
      if (shouldStore) this.traces.set(hash, trace);
      if (task) this.readyTasks.push({ ...task, lastTrace: trace });
      this.waitingTasks.delete(hash);
    }
    const run = { values: sample.values, trace };
    const newBranches = trace.branches.filter((branch) => this.recordHit(2 * branch + 1, sample));
    for (const path of trace.paths) this.recordHit(2 * path, sample);
    this.recordComparisons(sample, run);
    for (const comparison of trace.stringComparisons ?? []) this.searchStringComparison(sample, comparison);
    const previous = this.lastRunByPartition.get(sample.partitionIndex);
    if (previous && newBranches.length > 0)
      this.scheduleSearch(this.searchBranchBoundary(run, previous, newBranches[0]!));
    if (shouldStore) this.lastRunByPartition.set(sample.partitionIndex, run);
  }

  /** Returns the next case that a ready search task yields, or `undefined` if there is none. */
  nextSearchCase(): Sample | undefined {
    for (let task = this.readyTasks.pop(); task; task = this.readyTasks.pop()) {
      for (let step = task.search.next(task.lastTrace); !step.done;) {
        const hash = hashValues(step.value);
        const partitionIndex = this.compiledSpace.findPartitionIndex(step.value);
        if (this.emittedCases.add(step.value)) {
          this.waitingTasks.set(hash, task);
          return { values: step.value, partitionIndex, origin: 'vibration' };
        }
        step = task.search.next(this.traces.get(hash));
      }
    }
    return undefined;
  }

  /**
   * With probability 1/2, returns a case that contains the next literal of the dictionary. Returns `undefined` once each
   * literal has had `CASES_PER_LITERAL` attempts.
   */
  nextDictionaryCase(): Sample | undefined {
    const { compiledSpace, dictionary, targetList } = this;
    const { random } = compiledSpace;
    const attemptLimit = targetList.length > 0 ? CASES_PER_LITERAL * dictionary.length : 0;
    if (this.dictionaryAttemptCount >= attemptLimit || random.nextBoolean()) return undefined;
    while (this.dictionaryAttemptCount < attemptLimit) {
      const attemptIndex = this.dictionaryAttemptCount++;
      const parent = random.pickElement(random.pickElement(targetList).samples);
      const isSpliced = Math.floor(attemptIndex / dictionary.length) % 2 === 1;
      const values = insertLiteral(
        compiledSpace,
        parent.values,
        dictionary[attemptIndex % dictionary.length]!,
        isSpliced,
      );
      if (values && this.emittedCases.add(values))
        return { values, partitionIndex: compiledSpace.findPartitionIndex(values), origin: 'vibration' };
    }
    return undefined;
  }

  /** Returns a mutation of a sample that reached a rarely hit target, chosen by tournament selection. */
  mutateRareSample(): Sample | undefined {
    const { compiledSpace, targetList } = this;
    const { random, mutator } = compiledSpace;
    let rarest = random.pickElement(targetList);
    if (!rarest) return undefined;
    for (
      let i = random.nextBoolean(PROBABILITIES.largeTournament)
        ? Math.min(TOURNAMENT_SIZES.maxLarge, TOURNAMENT_SIZES.largePerTarget * targetList.length)
        : TOURNAMENT_SIZES.small;
      i > 0;
      i--
    ) {
      const other = random.pickElement(targetList);
      if (getHitScore(other) < getHitScore(rarest)) rarest = other;
    }
    // Each attempt counts as a partial hit, or a target that mutations never reach again would always be selected.
    rarest.hitCount += HITS_PER_ATTEMPT;
    const parent = random.pickElement(rarest.samples);
    const useCopy = random.nextBoolean(PROBABILITIES.copyAndMutate);
    // A variant with different collection sizes or in another partition is unlikely to reach the target.
    const strictAttempts = random.nextBoolean(PROBABILITIES.strictMutation) ? STRICT_ATTEMPTS : 0;
    for (let attempt = 0; attempt < strictAttempts + RELAXED_ATTEMPTS; attempt++) {
      let values: readonly Value[] = useCopy
        ? mutator.copyAndMutate(parent.values)
        : mutator.mutateInputs(parent.values);
      if (random.nextBoolean(PROBABILITIES.secondMutation)) values = mutator.mutateInputs(values);
      const isStrict = attempt < strictAttempts;
      if (isStrict && values.some((value, i) => getItems(value).length !== getItems(parent.values[i]).length)) continue;
      const partitionIndex = compiledSpace.findCandidatePartitionIndex(values, parent.partitionIndex);
      if ((isStrict ? partitionIndex === parent.partitionIndex : partitionIndex >= 0) && this.emittedCases.add(values))
        return { values, partitionIndex, origin: 'vibration' };
    }
    return undefined;
  }

  /** Records that `sample` reached the target `key`. Returns true if the target is new. */
  private recordHit(key: number, sample: Sample, nearComparison?: ComparisonState): boolean {
    const existingTarget = this.targets.get(key);
    if (existingTarget) {
      existingTarget.hitCount++;
      if (existingTarget.hitCount < MAX_HITS_FOR_STORING)
        existingTarget.samples[
          existingTarget.samples.length < SAMPLES_PER_TARGET
            ? existingTarget.samples.length
            : Math.floor(existingTarget.hitCount) % SAMPLES_PER_TARGET
        ] = sample;
      return false;
    }
    const target = { hitCount: 1, samples: [sample], nearComparison };
    this.targets.set(key, target);
    this.targetList.push(target);
    return true;
  }

  private recordComparisons(sample: Sample, run: TracedRun): void {
    const { comparisons } = run.trace;
    let dueSites: number[] | undefined;
    for (let i = 0; i < comparisons.length; i += COMPARISON_STRIDE) {
      const site = comparisons[i]!;
      const branchDistance = comparisons[i + 1]! - comparisons[i + 2]!;
      let comparison = this.comparisons.get(site);
      if (!comparison)
        this.comparisons.set(
          site,
          (comparison = {
            coveredDistanceMask: 0,
            searchCount: 0,
            nextSearchRun: this.runCount + SEARCH_SCHEDULE.initialDelay,
          }),
        );
      if (Math.abs(branchDistance) <= 1)
        comparison.coveredDistanceMask |= 1 << BOUNDARY_DISTANCES.indexOf(Math.sign(branchDistance));
      if (Math.abs(branchDistance) <= (hasBeenEqual(comparison) ? 1 : NEAR_EQUALITY_DISTANCE))
        this.recordHit(
          combineHashes(site, Math.sign(branchDistance) * Math.ceil(Math.abs(branchDistance))) | BOUNDARY_KEY_FLAG,
          sample,
          comparison,
        );
      const isNew = comparison.searchCount === 0 && this.runCount > SEARCH_SCHEDULE.warmup;
      if (
        comparison.coveredDistanceMask === ALL_DISTANCES_MASK ||
        comparison.searchCount >= MAX_SEARCHES_PER_COMPARISON ||
        !Number.isFinite(branchDistance)
      )
        continue;
      if (this.runCount < comparison.nextSearchRun && !isNew) continue;
      comparison.nextSearchRun = this.runCount + SEARCH_SCHEDULE.retryDelay * 2 ** comparison.searchCount++;
      (dueSites ??= []).push(site);
    }
    if (dueSites) this.scheduleSearch(this.vibrateComparisons(run, dueSites));
  }

  private searchStringComparison({ values }: Sample, comparison: StringComparison): void {
    const { stringSearchCounts } = this;
    const { site, pattern } = comparison;
    const patternKey = `${site} ${pattern}`;
    const [siteCount, patternCount] = [stringSearchCounts.get(site) ?? 0, stringSearchCounts.get(patternKey) ?? 0];
    const { perPattern, perSite, runsPerExtraSearch } = STRING_SEARCH_LIMITS;
    if (patternCount >= perPattern || siteCount >= perSite + this.runCount / runsPerExtraSearch) return;
    stringSearchCounts.set(site, siteCount + 1).set(patternKey, patternCount + 1);
    const search = satisfyStringComparison(this.compiledSpace, values, comparison);
    // The first search at a site is the most likely to reach new code, so it precedes the waiting tasks.
    if (siteCount === 0) this.readyTasks.push({ search, lastTrace: undefined });
    else this.scheduleSearch(search);
  }

  private scheduleSearch(search: SearchTask): void {
    this.readyTasks.unshift({ search, lastTrace: undefined });
  }

  private readonly getUncoveredDistances = (site: number): number[] =>
    BOUNDARY_DISTANCES.filter(
      (_, i) => !((this.comparisons.get(site)?.coveredDistanceMask ?? ALL_DISTANCES_MASK) & (1 << i)),
    );

  private *vibrateComparisons(run: TracedRun, sites: readonly number[]): SearchTask {
    for (const site of sites) yield* substituteOperands(this.compiledSpace, run, site, this.getUncoveredDistances);
    if (sites.some((site) => this.getUncoveredDistances(site).length > 0))
      yield* solveComparisons(this.compiledSpace, run, this.getUncoveredDistances);
  }

  private *searchBranchBoundary(run: TracedRun, other: TracedRun, branch: number): SearchTask {
    const [distances, otherDistances] = [getBranchDistances(run.trace), getBranchDistances(other.trace)];
    const hasFlippedComparison = [...distances].some(
      ([site, branchDistance]) =>
        otherDistances.has(site) && Math.sign(otherDistances.get(site)!) !== Math.sign(branchDistance),
    );
    if (!hasFlippedComparison)
      yield* bisectBoundary(this.compiledSpace, run, other.values, ({ branches }) => branches.includes(branch));
  }
}
