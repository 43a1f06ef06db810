import type { TestOptions } from '../conformance/options.js';
import type { ProcessResult, SequenceFailure, SequenceResult } from '../conformance/result.js';
import { ShapeError } from '../logic/values/codec.js';
import { createIncompleteReason, type IncompleteReason } from '../scenarios/incomplete.js';
import type { Scenario } from '../scenarios/scenario.js';
import { DEFAULT_SEED, DEFAULT_SEQUENCES, DEFAULT_STEPS } from '../suites/options.js';
import type { SavedSequence } from '../suites/saved-suite.js';
import type { SessionTarget } from '../targets/session/session-target.js';
import { buildSystemResult } from './build-system-result.js';
import { describeFailure } from './describe-failure.js';
import type { SystemModel } from './model/system-model.js';
import { analyzeScenarios } from './reachability.js';
import { createReplaySource, runSequence, type SequenceRun } from './run-sequence.js';
import { SequencePlanner } from './search/sequence-planner.js';
import { mergeBucket, SequenceCollector, type SequenceBucket } from './sequence-collector.js';
import { parseSequence } from './sequence-json.js';
import { shrinkSequence } from './shrink-sequence.js';

/** The run ends after this many sequences that hang or exhaust another limit. */
const MAX_EXPENSIVE_FAILURES = 8;
const MAX_SHRUNK_FAILURES = 8;
/** After this fraction of the sequences, the scenarios that are still uncovered are analyzed. */
const ANALYSIS_FRACTION = 0.8;

/** One run of call sequences against a live system. */
class SystemTest {
  private readonly collector: SequenceCollector;
  private readonly infeasible = new Set<Scenario>();
  private readonly reasons: IncompleteReason[] = [];

  constructor(
    private readonly model: SystemModel,
    private readonly target: SessionTarget,
    private readonly options: TestOptions,
  ) {
    this.collector = new SequenceCollector(model, target.flow);
  }

  private addReason(kind: IncompleteReason['kind'], message: string): void {
    this.reasons.push(createIncompleteReason(kind, this.model.operations[0]!.process, message));
  }

  /** Records `run`, the sequence at `index` of `total`. Returns false if no further sequence is to run. */
  private recordRun(run: SequenceRun, index: number, total: number): boolean {
    const { collector, options } = this;
    collector.recordRun(run);
    options.onProgress?.(index + 1, total, 'sequences');
    const stopReason =
      (options.signal?.aborted && 'it was interrupted') ||
      (options.bail && run.verdict.kind === 'fail' && 'a sequence failed, with --bail') ||
      (collector.expensiveFailureCount >= MAX_EXPENSIVE_FAILURES &&
        `${MAX_EXPENSIVE_FAILURES} sequences exceeded a limit`);
    if (stopReason && index + 1 < total) this.addReason('stopped-early', `the run ended early (${stopReason})`);
    return !stopReason;
  }

  /** Proves the uncovered scenarios infeasible where it can, and gives `planner` a sequence for those it reaches. */
  private analyzeUncovered(planner: SequencePlanner, maxCalls: number): void {
    const { buckets, scenarioCounts } = this.collector;
    // A failure cuts sequences short, which explains uncovered scenarios without a proof.
    if (buckets.size > 0) return;
    for (const { scenario, witness, isInfeasible } of analyzeScenarios(
      this.model,
      (each) => !scenarioCounts.has(each),
    )) {
      if (witness && witness.length - 1 <= maxCalls) planner.addScript(witness);
      if (isInfeasible) this.infeasible.add(scenario);
    }
  }

  async runGeneratedSequences(): Promise<void> {
    const { sequences = DEFAULT_SEQUENCES, steps = DEFAULT_STEPS, seed = DEFAULT_SEED } = this.options;
    const planner = new SequencePlanner(this.model, seed, steps);
    for (let index = 0; index < sequences; index++) {
      const run = await runSequence(this.model, this.target, planner.planSequence());
      if (!this.recordRun(run, index, sequences)) break;
      if (index === Math.floor(sequences * ANALYSIS_FRACTION)) this.analyzeUncovered(planner, steps);
    }
  }

  async replaySequences(saved: readonly SavedSequence[]): Promise<void> {
    for (const [index, sequence] of saved.entries()) {
      try {
        const script = parseSequence(this.model, sequence);
        let omittedIndex: number | undefined;
        const source = createReplaySource(this.model, script, (callIndex) => (omittedIndex ??= callIndex));
        const run = await runSequence(this.model, this.target, source);
        if (omittedIndex !== undefined)
          this.addReason('stale-case', `sequence ${index + 1} is stale (call ${omittedIndex} meets no test condition)`);
        if (!this.recordRun(run, index, saved.length)) break;
      } catch (error) {
        if (!(error instanceof ShapeError)) throw error;
        this.addReason('stale-case', `sequence ${index + 1} is stale (${error.message})`);
      }
    }
  }

  /** Shrinks the shortest failures, and merges those that turn out to have one cause. */
  private async shrinkFailures(): Promise<SequenceFailure[]> {
    const sortBuckets = (buckets: Iterable<SequenceBucket>): SequenceBucket[] =>
      [...buckets].sort((a, b) => Number(a.flaky) - Number(b.flaky) || a.run.calls.length - b.run.calls.length);
    const shrunkBuckets = new Map<string, SequenceBucket>();
    for (const [i, bucket] of sortBuckets(this.collector.buckets.values()).entries()) {
      const isShrunk = i < (bucket.run.verdict.isExpensive ? 1 : MAX_SHRUNK_FAILURES) && !this.options.signal?.aborted;
      const run = isShrunk ? await shrinkSequence(this.model, this.target, bucket.run) : bucket.run;
      mergeBucket(shrunkBuckets, { ...bucket, run: run ?? bucket.run, flaky: !run && !this.options.signal?.aborted });
    }
    return sortBuckets(shrunkBuckets.values()).map(({ run, ...occurrences }) =>
      describeFailure(this.model, run, occurrences),
    );
  }

  async buildResult(isReplay: boolean): Promise<SystemResult> {
    const findings = { failures: await this.shrinkFailures(), infeasible: this.infeasible, isReplay };
    return { ...buildSystemResult(this.collector, findings), reasons: this.reasons };
  }
}

export interface SystemResult {
  readonly processes: readonly ProcessResult[];
  readonly sequences: SequenceResult;
  /** The reasons that no element of `processes` lists. */
  readonly reasons: readonly IncompleteReason[];
}

/** Tests `target` with generated sequences, or replays `saved`. */
export async function testSystem(
  model: SystemModel,
  target: SessionTarget,
  options: TestOptions,
  saved?: readonly SavedSequence[],
): Promise<SystemResult> {
  const test = new SystemTest(model, target, options);
  await (saved ? test.replaySequences(saved) : test.runGeneratedSequences());
  return test.buildResult(saved !== undefined);
}
