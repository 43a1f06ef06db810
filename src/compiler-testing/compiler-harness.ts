import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { createRunner } from '../snl/runtime/run.js';
import { detectDialect, type DialectRewrite } from './dialect.js';
import { compareWithReference, type CompilerTestFailure } from './differential-oracle.js';
import type { CompileFailure } from './driver/compile-job.js';
import type { CompilerDriver } from './driver/driver.js';
import type { Observation } from './driver/output.js';
import { FEATURES } from './features/catalog.js';
import { createProbeProgram, type Feature, type FeatureProbe } from './features/feature.js';
import type { CompilerOptions } from './options.js';
import { findImplementationDefined } from './programs/implementation-defined.js';
import { parseValidProgram, runWithLimits, type ReferenceRun, type TestProgram } from './programs/test-program.js';

export interface ProgramTestResult {
  readonly compiled: boolean;
  /** True if a simulator size limit or an inconclusive timeout prevented a verdict on some run. */
  readonly undecided: boolean;
  /** One entry per executed run, with its parsed output and its failure, if any. */
  readonly results: readonly {
    run: ReferenceRun;
    observation: Observation;
    failure: CompilerTestFailure | undefined;
  }[];
  readonly failures: readonly CompilerTestFailure[];
}

export interface NegativeTestFailure {
  readonly kind: CompileFailure['kind'] | 'accepted-invalid';
  readonly message: string;
}

const SINGLE_CHARACTER_PROBE: FeatureProbe = ['var char c; begin read(c); write(5); write(c); write(7) end', ['k']];

function hasCharacters({ input, expected }: ReferenceRun): boolean {
  return [...input, ...expected].some((ioValue) => typeof ioValue === 'string');
}

/** Runs test programs on one compiler, rewritten to that compiler's dialect, and counts programs, runs and progress. */
export class CompilerHarness {
  readonly counts = { programs: 0, runs: 0, reductions: 0 };
  readonly runsPrograms: boolean;
  /** Number of programs with at least one run that has no verdict. */
  undecidedCount = 0;
  private readonly progress = { done: 0, total: 0 };
  private readonly resultCache = new Map<string, Promise<ProgramTestResult>>();
  private dialect: readonly DialectRewrite[] = [];
  /**
   * Maximum input length of a run that uses characters. Many simulators read the first character correctly, but return
   * the newline as the second.
   */
  private maxCharacterInputs = Infinity;

  constructor(
    readonly driver: CompilerDriver,
    readonly notes: string[],
    private readonly options: Pick<CompilerOptions, 'onProgress' | 'signal'>,
  ) {
    this.runsPrograms = driver.setup.run !== undefined;
  }

  async detectDialectAndLimits(): Promise<void> {
    const [dialect, multipleCharacterDeviation, singleCharacterDeviation] = await Promise.all([
      detectDialect(this.driver),
      this.findDeviation(FEATURES.character, FEATURES.character.probes[0]!),
      this.findDeviation(FEATURES.character, SINGLE_CHARACTER_PROBE),
    ]);
    this.dialect = dialect;
    this.maxCharacterInputs =
      multipleCharacterDeviation === undefined ? Infinity : Number(singleCharacterDeviation === undefined);
    this.notes.push(...dialect.map(({ note }) => note));
  }

  /** Returns `text` with all dialect rewrites applied, or unchanged if `verbatim` is set. */
  applyDialect({ text, verbatim }: Pick<TestProgram, 'text' | 'verbatim'>): string {
    return verbatim ? text : this.dialect.reduce((rewrittenText, { apply }) => apply(rewrittenText), text);
  }

  addProgressSteps(steps: number): void {
    this.progress.total += steps;
  }

  /**
   * Reports `steps` completed steps, then yields to the event loop so that an abort signal is detected between long
   * synchronous steps.
   */
  async advanceProgress(label: string, steps: number = 1): Promise<void> {
    this.progress.done += steps;
    this.options.onProgress?.(this.progress.done, this.progress.total, label);
    await setImmediate();
    this.options.signal?.throwIfAborted();
  }

  async runTest(testProgram: TestProgram, useShortTimeout: boolean = false): Promise<ProgramTestResult> {
    const testResult = await this.runUncountedTest(testProgram, useShortTimeout);
    this.counts.programs++;
    this.undecidedCount += Number(testResult.undecided);
    this.counts.runs += testResult.results.length;
    return testResult;
  }

  /** Like `runUncountedTest`, but compiles a program only once for the same inputs. */
  runCachedTest(testProgram: TestProgram, useShortTimeout: boolean): Promise<ProgramTestResult> {
    const { text, verbatim, runs } = testProgram;
    const key = JSON.stringify([text, verbatim, useShortTimeout, runs.map(({ input }) => input)]);
    return this.resultCache.getOrInsertComputed(key, () => this.runUncountedTest(testProgram, useShortTimeout));
  }

  /** Tests a variant of a failing program, and counts it in `counts.reductions`. */
  runExperiment(testProgram: TestProgram, useShortTimeout: boolean = true): Promise<ProgramTestResult> {
    this.counts.reductions++;
    return this.runCachedTest(testProgram, useShortTimeout);
  }

  /** Returns true if the program was judged and did not fail. */
  hasPassed({ compiled, undecided, results, failures }: ProgramTestResult): boolean {
    return compiled && !undecided && failures.length === 0 && (results.length > 0 || !this.runsPrograms);
  }

  /**
   * Like `runTest`, but does not update `counts`. A timeout under `useShortTimeout` must be confirmed before it is
   * reported.
   */
  private async runUncountedTest(testProgram: TestProgram, useShortTimeout: boolean): Promise<ProgramTestResult> {
    const runs = testProgram.runs.filter(
      (run) => !hasCharacters(run) || Math.max(1, run.input.length) <= this.maxCharacterInputs,
    );
    const text = this.applyDialect(testProgram);
    const { undecided, compileFailure, observations } = await this.driver.runJob(
      { text, bytes: testProgram.bytes, runs },
      useShortTimeout,
    );
    if (undecided) return { compiled: false, undecided, results: [], failures: [] };
    const failedToCompile =
      compileFailure && (this.driver.setup.compile || !(await this.canStartProgram(testProgram, runs)));
    if (failedToCompile) {
      const isReportable =
        compileFailure.kind !== 'rejected' || findImplementationDefined(testProgram.checked).length === 0;
      // Attaching a run makes reduction preserve defined behaviour. A combined compile-and-run command needs the run's
      // input even to reproduce a compile failure.
      const run = (this.driver.setup.compile ? testProgram.runs : runs).find(({ stopsAt }) => !stopsAt);
      const failure = {
        kind: compileFailure.kind,
        testProgram,
        run,
        actual: [],
        detail: compileFailure.message,
        isCompileFailure: true,
      };
      const failures = isReportable && (run || this.driver.setup.compile) ? [failure] : [];
      return { compiled: false, undecided: false, results: [], failures };
    }
    const results = observations.map((observation, i) => {
      return { run: runs[i]!, observation, failure: compareWithReference(testProgram, runs[i]!, observation) };
    });
    const isTooLarge = observations.some(({ termination }) => termination === 'too-large');
    return {
      compiled: true,
      undecided: isTooLarge,
      results,
      failures: results.flatMap(({ failure }) => failure ?? []),
    };
  }

  /**
   * Describes how the compiled `probe` deviates from the reference interpreter on unspecified behaviour. Returns
   * undefined if they agree.
   */
  async findDeviation(feature: Feature, probe: FeatureProbe): Promise<string | undefined> {
    const { text, checked } = createProbeProgram(feature, probe);
    const input = probe[1]!;
    const { output: expected, fault } = runWithLimits(createRunner(checked), input);
    const { compileFailure, observations } = await this.driver.runJob({ text, runs: [{ input, expected }] }, true);
    const { values = [], termination = 'error' } = observations[0] ?? {};
    if (!this.runsPrograms) return undefined;
    if (fault)
      return values.length > 0 || termination === 'limit-exceeded'
        ? 'the reference stops with an error, but the compiled program continues'
        : undefined;
    if (compileFailure) return 'the compiler rejects it';
    return isDeepStrictEqual(values, expected) && termination === 'normal'
      ? undefined
      : 'its output differs from the reference output';
  }

  /**
   * Compiles the invalid program `text`. Returns undefined if the compiler rejects it or prints a diagnostic, and
   * otherwise the failure. `bytes` are the contents of a given file; any other program first writes 1.
   */
  async runNegativeTest(text: string, bytes?: Uint8Array): Promise<NegativeTestFailure | 'undecided' | undefined> {
    const hasCompileStep = this.driver.setup.compile !== undefined;
    const runs = hasCompileStep ? [] : [{ input: [1], expected: [1] }];
    const { undecided, compileFailure, diagnosticLine, observations } = await this.driver.runJob({ text, bytes, runs });
    this.counts.programs++;
    this.undecidedCount += Number(!!undecided);
    if (undecided) return 'undecided';
    if (compileFailure) return compileFailure.kind === 'rejected' ? undefined : compileFailure;
    const [run] = observations;
    const ranWithoutDiagnostic =
      (bytes !== undefined || run?.values[0] === 1) &&
      run?.termination === 'normal' &&
      run.diagnosticLine === undefined;
    return (hasCompileStep ? diagnosticLine === undefined : ranWithoutDiagnostic)
      ? { kind: 'accepted-invalid', message: '' }
      : undefined;
  }

  /**
   * For a combined compile-and-run command: inserts a `write` as the first statement, to distinguish a compile failure
   * from an early run-time error.
   */
  private async canStartProgram(testProgram: TestProgram, runs: readonly ReferenceRun[]): Promise<boolean> {
    const text = this.applyDialect(testProgram);
    // The instrumented text would not preserve the encoding and line endings of a given file.
    if (testProgram.bytes && !Buffer.from(text).equals(testProgram.bytes)) return false;
    const bodyStart = parseValidProgram(text).body[0]?.span!.start;
    if (bodyStart === undefined) return false;
    const instrumentedText = `${text.slice(0, bodyStart)}write(1);\n  ${text.slice(bodyStart)}`;
    const { compileFailure } = await this.driver.runJob({
      text: instrumentedText,
      runs: [{ input: runs[0]!.input, expected: [1] }],
    });
    return compileFailure === undefined;
  }
}
