// The Vibration Method: seeds and boundary goals, greedy prioritization of their variants, then random walks.
import type { Trace } from '../flow/graph.js';
import type { Value } from '../logic/values/value.js';
import { CaseHashSet } from './case-hash-set.js';
import { FeedbackSampler } from './feedback/feedback-sampler.js';
import { GrowthSampler, isSmallSample } from './growth/growth-sampler.js';
import { CompiledSpace } from './model/compiled-space.js';
import type { InputSpace, Sample, SamplingOptions, Strategy } from './model/input-space.js';
import { OutputSearch } from './output-search.js';
import { RandomWalkSampler } from './random-walk-sampler.js';
import { SeedCorpus } from './seed-corpus.js';
import { FeatureExtractor } from './selection/feature-extractor.js';
import { GreedyPrioritizer } from './selection/greedy-prioritizer.js';

/**
 * Number of variants scored per case, for case indices below each limit. After the last limit, only random walks are
 * used.
 */
const CANDIDATES_PER_CASE: readonly (readonly [caseLimit: number, variantCount: number])[] = [
  [120, 40],
  [400, 10],
  [1200, 4],
];
/** A mutation of a recursive value is rarely valid and is expensive to repair, so fewer are tried. */
const RECURSIVE_VARIANT_DIVISOR = 4;
/** Number of initial samples that do not use feedback. */
const FEEDBACK_WARMUP = {
  base: 40,
  perPartition: 2,
} as const;
/** Number of samples, beyond one for each disjunct, that precede the first constructed one. */
const GROWTH_WARMUP = 10;
/** From this sample index on, rare-target mutation supplies one sample in `LATE_MUTATION_INTERVAL`. */
const FREQUENT_MUTATION_LIMIT = 5000;
const LATE_MUTATION_INTERVAL = 16;
/** Attempts to find one new output-driven sample. */
const OUTPUT_SAMPLE_ATTEMPTS = 50;
/** Output-driven samples are added to the corpus until it has this many entries. */
const MAX_CORPUS_SIZE = 10_000;

/**
 * Generates distinct valid samples of a space, in order of decreasing coverage gain. The order does not depend on how
 * many are requested.
 */
export class VibrationSampler {
  readonly compiledSpace: CompiledSpace;
  readonly corpus: SeedCorpus;
  private readonly strategy: Strategy;
  private readonly emittedCases = new CaseHashSet();
  /** Samples emitted first and unmodified, stored in reverse order. */
  private readonly initialSamples: Sample[];
  private readonly prioritizer: GreedyPrioritizer | undefined;
  private readonly randomWalkSampler: RandomWalkSampler;
  private readonly outputSearches: readonly OutputSearch[];
  private readonly growthSampler: GrowthSampler | undefined;
  private readonly growthStartIndex: number;
  /** The samples of `options.sampleCache` that have not been emitted, in reverse order. */
  private readonly cachedSamples: Sample[] | undefined;
  private readonly usesFeedback: boolean;
  private feedback: FeedbackSampler | undefined;
  private sampleCount: number = 0;

  constructor(
    space: InputSpace,
    private readonly options: SamplingOptions,
  ) {
    this.cachedSamples = options.sampleCache?.length ? options.sampleCache.toReversed() : undefined;
    const requestedStrategy = options.strategy ?? 'all';
    this.usesFeedback = requestedStrategy === 'all' || requestedStrategy === 'vibration';
    // Cached samples replace the work of every strategy but `input`, which only finds the seeds.
    const strategy = (this.strategy = this.cachedSamples ? 'input' : requestedStrategy);
    const compiledSpace = (this.compiledSpace = new CompiledSpace(space, options));
    const corpus = (this.corpus = new SeedCorpus(compiledSpace));
    const firstSamples = corpus.inputsByPartition.flatMap(([values], partitionIndex): Sample[] =>
      values ? [{ values, partitionIndex, origin: 'input' }] : [],
    );
    const partitionSeedCount = corpus.entries.length;
    corpus.coverDisjuncts();
    this.initialSamples =
      strategy === 'input'
        ? [...firstSamples, ...corpus.entries.slice(partitionSeedCount), ...corpus.entries]
        : strategy === 'all'
          ? firstSamples.slice(0, 1)
          : [];

    this.growthStartIndex = space.partitions.reduce(
      (count, { disjuncts }) => count + Math.max(1, disjuncts.length),
      GROWTH_WARMUP,
    );
    if (strategy === 'all' || strategy === 'vibration') {
      const partitionIndices = firstSamples.map(({ partitionIndex }) => partitionIndex);
      this.growthSampler = new GrowthSampler(compiledSpace, this.emittedCases, partitionIndices);
      for (const { values, partitionIndex } of this.growthSampler.createSeeds())
        corpus.addEntry(values, partitionIndex, 'vibration');
    }

    const { outputs } = space;
    const isOutputDriven = outputs && (strategy === 'all' || strategy === 'output');
    this.outputSearches = isOutputDriven
      ? space.partitions.map((_, partitionIndex) => new OutputSearch(compiledSpace, outputs, partitionIndex))
      : [];
    for (const { partitionIndex, values: first } of isOutputDriven ? firstSamples : []) {
      const outputDrivenInputs = [
        ...this.outputSearches[partitionIndex]!.coverOutputRange(corpus.inputsByPartition[partitionIndex]!),
      ];
      for (const values of outputDrivenInputs) corpus.addEntry(values, partitionIndex, 'output');
      if (strategy === 'output')
        this.initialSamples.push({ values: outputDrivenInputs[0] ?? first, partitionIndex, origin: 'output' });
    }
    const goals = strategy === 'all' || strategy === 'vibration' ? corpus.coverBoundaries() : undefined;
    for (const { partitionIndex } of isOutputDriven ? firstSamples : []) {
      for (const values of this.outputSearches[partitionIndex]!.maximizeOutputSize(
        corpus.inputsByPartition[partitionIndex]!,
      ))
        corpus.entries.push({ values, partitionIndex, origin: 'output', isExtreme: true });
    }
    if (strategy === 'output') this.initialSamples.push(...corpus.entries.filter(({ origin }) => origin === 'output'));

    if (goals) {
      this.prioritizer = new GreedyPrioritizer(
        compiledSpace,
        new FeatureExtractor(compiledSpace),
        goals,
        this.emittedCases,
      );
      for (const seed of corpus.entries)
        this.prioritizer.addCandidate(strategy === 'all' ? seed : { ...seed, origin: strategy });
    }
    this.randomWalkSampler = new RandomWalkSampler(
      compiledSpace,
      this.emittedCases,
      strategy === 'all' ? 'vibration' : strategy,
    );
    for (const { values, partitionIndex } of corpus.entries)
      this.randomWalkSampler.addStartValues(values, partitionIndex);
    this.initialSamples.reverse();
  }

  /** Returns the next sample, or `undefined` if no new one is found. */
  nextSample(): Sample | undefined {
    const sampleIndex = this.sampleCount++;
    const feedbackSample = this.feedback && this.nextFeedbackSample(this.feedback, sampleIndex);
    if (feedbackSample) return { ...feedbackSample, isFeedbackDirected: true };
    const sample = this.nextCachedSample() ?? this.nextSpecificationSample(sampleIndex);
    if (sample && !this.cachedSamples) this.options.sampleCache?.push(sample);
    return sample;
  }

  private nextCachedSample(): Sample | undefined {
    for (let sample; (sample = this.cachedSamples?.pop());) if (this.emittedCases.add(sample.values)) return sample;
    return undefined;
  }

  private nextSpecificationSample(sampleIndex: number): Sample | undefined {
    const grownSample = this.nextGrownSample(sampleIndex);
    if (grownSample) return grownSample;
    if (sampleIndex >= CANDIDATES_PER_CASE.at(-1)![0] && this.strategy !== 'output' && this.initialSamples.length === 0)
      return this.randomWalkSampler.nextSample();
    const isRecursive = this.compiledSpace.valueConstructor.pool.hasRecursiveType;
    const variantCount = CANDIDATES_PER_CASE.find(([caseLimit]) => sampleIndex < caseLimit)?.[1] ?? 0;
    const sample =
      this.nextInitialSample() ??
      this.prioritizer?.nextSample(isRecursive ? variantCount / RECURSIVE_VARIANT_DIVISOR : variantCount) ??
      this.nextOutputDrivenSample() ??
      this.randomWalkSampler.nextSample();
    if (sample) this.randomWalkSampler.addStartValues(sample.values, sample.partitionIndex);
    return sample;
  }

  /**
   * Marks externally generated `values` as emitted and returns their partition index, or -1 if they are invalid or were
   * already emitted.
   */
  registerInputs(values: readonly Value[]): number {
    const partitionIndex = this.compiledSpace.findPartitionIndex(values);
    return partitionIndex >= 0 && this.emittedCases.add(values) ? partitionIndex : -1;
  }

  /** Records the implementation's `trace` for `sample`, so that later samples can target its branches. */
  recordTrace(sample: Sample, trace: Trace): void {
    if (this.usesFeedback)
      (this.feedback ??= new FeedbackSampler(
        this.compiledSpace,
        this.emittedCases,
        this.options.dictionary,
      )).recordTrace(sample, trace);
  }

  /**
   * Feedback supplies at most every second sample and none of the first ones, so that the specification is always
   * covered.
   */
  private nextFeedbackSample(feedback: FeedbackSampler, sampleIndex: number): Sample | undefined {
    if (
      sampleIndex % 2 === 0 ||
      sampleIndex < FEEDBACK_WARMUP.base + FEEDBACK_WARMUP.perPartition * this.compiledSpace.space.partitions.length
    )
      return undefined;
    return (
      feedback.nextSearchCase() ??
      feedback.nextDictionaryCase() ??
      (sampleIndex < FREQUENT_MUTATION_LIMIT || sampleIndex % LATE_MUTATION_INTERVAL === 1
        ? feedback.mutateRareSample()
        : undefined)
    );
  }

  /** Constructed samples follow those that cover the partitions and their disjuncts. */
  private nextGrownSample(sampleIndex: number): Sample | undefined {
    const sample = sampleIndex >= this.growthStartIndex ? this.growthSampler?.nextSample(sampleIndex) : undefined;
    for (const novelSample of this.growthSampler?.novelSamples.splice(0) ?? [])
      this.prioritizer?.addCandidate({ ...novelSample, isExtreme: true });
    if (sample && isSmallSample(sample)) this.randomWalkSampler.addStartValues(sample.values, sample.partitionIndex);
    return sample;
  }

  private nextInitialSample(): Sample | undefined {
    for (let sample = this.initialSamples.pop(); sample; sample = this.initialSamples.pop()) {
      if (!this.emittedCases.add(sample.values)) continue;
      this.prioritizer?.recordSample(sample);
      return { values: sample.values, partitionIndex: sample.partitionIndex, origin: sample.origin };
    }
    return undefined;
  }

  private nextOutputDrivenSample(): Sample | undefined {
    const { compiledSpace, corpus } = this;
    for (
      let attempt = 0;
      this.strategy === 'output' && attempt < OUTPUT_SAMPLE_ATTEMPTS && corpus.entries.length > 0;
      attempt++
    ) {
      const start = compiledSpace.random.pickElement(corpus.entries);
      const values = this.outputSearches[start.partitionIndex]?.sampleInputs(start.values);
      const partitionIndex = values ? compiledSpace.findCandidatePartitionIndex(values, start.partitionIndex) : -1;
      if (!values || partitionIndex < 0 || !this.emittedCases.add(values)) continue;
      if (corpus.entries.length < MAX_CORPUS_SIZE) corpus.addEntry(values, start.partitionIndex, 'output');
      return { values, partitionIndex, origin: 'output' };
    }
    return undefined;
  }
}
